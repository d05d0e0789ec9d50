"""Exact values, the working, a check of one's own answer, and practice."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QProgressDialog

from marginlab.gui.files.marking_dialog import MarkingDialog
from marginlab.gui.panels.overlay_bars import FormulaBar
from marginlab.solver.exact.answer import exact_answer
from marginlab.solver.scene import parts
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.own_boundary import score_own_boundary
from marginlab.solver.tasks import CLASSIFICATION
from tests.gui.files import dialogs
from tests.gui.plot_text import texts
from tests.gui.tabs.reading import on_line, reached
from tests.gui.user import Column


def homework(user, view):
    user.menu("tab.homework")
    page = user.window.study.pages["homework"]
    user.click(page.choice.buttons[view])
    return page.view


def said(form, name):
    return form.remarks[name].text() if form.remarks[name].isVisible() else ""


def test_exact_values_wait_for_a_drag_to_pause(user):
    assert not user.document.fractions and user.document.study_worker.process is None
    user.menu("View", "Exact Values")
    assert user.results["Margin 1/‖w‖"] == "√2/2"
    assert user.column(Column.ALPHA) == ["1/2", "1/2", "1", "0"]
    user.document.exact_values._pause.setInterval(10**6)
    user.drag((3, 0), (3.5, 0.5))
    assert user.results["Margin 1/‖w‖"] == "0.7071"
    user.document.exact_values._pause.start(0)
    user.wait_until(lambda: user.results["Margin 1/‖w‖"] == "√2/2")


def test_the_working_is_revealed_step_by_step(user, tmp_path):
    working = homework(user, "working")
    text = working.steps.accessibleDescription
    assert "1. The problem" in text() and "2." not in text()
    for _ in range(8):
        user.click(working.next)
    assert "9. The weights" in text() and "The margin." not in text()
    assert user.document.sketch.rows == (0, 1, 2)
    user.click(working.next)
    assert user.document.sketch.rows == (0,)
    user.click(working.back)
    assert "10." not in text()

    user.focus(user.plot)
    user.keys("1")  # Your Line hides the optimum
    assert "4. The dual" in text() and "The roles" not in text()
    user.click(working.next)
    assert "The roles" in text() and user.document.optimum

    user.click(working.save)
    dialogs.answer(user, "OK")
    dialogs.name_file(user, tmp_path / "working.pdf")
    assert user.notice == "Exported working.pdf."
    if shutil.which("pdftotext"):
        assert b"12. The KKT" in subprocess.check_output(
            ["pdftotext", tmp_path / "working.pdf", "-"]
        )
    user.keys("Ctrl+3")
    assert user.document.sketch is None


def test_an_answer_is_judged_as_typed(user):
    form, scene = homework(user, "check").form, user.document.scene
    user.fill(form.fields["alpha"], "1, 1")
    assert "4 numbers" in said(form, "alpha") and form.fields["alpha"].text() == "1, 1"
    user.fill(form.fields["alpha"], "1, 0, 1, 0")
    assert "at point 2" in said(form, "alpha") and user.document.sketch.rows == (1,)
    assert [line.points for line in form.sheet.lines if line.bold and line.is_mistake] == [(1,)]
    user.type("0")
    assert said(form, "alpha") == "" and user.document.sketch is None
    user.fill(form.fields["line"], "2, -2, -2")
    user.fill(form.fields["margin"], "1.414")
    assert "wrong scale" in said(form, "line") and "width" in said(form, "margin")
    user.fill(form.fields["alpha"], ".5 .5 1 0")
    assert said(form, "alpha") == "Right." and user.document.scene.has_same_problems(scene)
    user.drag((2, 0), (2.5, 0))
    assert "Your α gives" in said(form, "alpha")


@pytest.mark.parametrize("kind", ["hard", "soft", "kernel", "svr"])
def test_practice_hides_the_answer_until_it_is_right(user, kind):
    practice = homework(user, "practice")
    user.click(practice.kind.buttons[kind])
    document, form = user.document, practice.form
    assert document.scene.model.hard == (kind in ("hard", "kernel"))
    assert ("K(x, x′) = (1 + x·x′)²" in practice.words.text()) == (kind == "kernel")
    answer = exact_answer(document.solution.optimum)
    user.fill(
        form.fields["alpha"], ", ".join(each.text for each in answer.alpha + answer.alpha_star)
    )
    if kind != "svr":
        user.fill(form.fields["margin"], answer.margin.text)
    user.fill(form.fields["line"], "x1 + 100")
    assert document.scene.display.hidden == parts.ANSWER_PARTS
    user.fill(form.fields["line"], ", ".join(each.text for each in (*answer.w, answer.b)))
    assert not document.scene.display.hidden
    user.click(practice.new)
    assert document.scene.display.hidden and not form.fields["alpha"].text()
    user.click(form.reveal_button)
    assert not document.scene.display.hidden


def test_worksheets_keep_a_key_that_is_not_theirs(user, tmp_path):
    (key := tmp_path / "quiz-key.tex").write_text("mine")
    user.click(homework(user, "practice").worksheets)
    dialogs.pick(user, "Format", "LaTeX")
    dialogs.answer(user, "OK")
    dialogs.name_file(user, tmp_path / "quiz.tex")
    assert "quiz-key.tex" in user.notice and key.read_text() == "mine"
    assert not (tmp_path / "quiz.tex").exists()


def test_points_are_typed_or_pasted_on_one_line(user):
    line = homework(user, "check").points
    user.fill(line, "(1,1,+), (2,0")
    assert "brackets" in user.notice and line.text() == "(1,1,+), (2,0"
    user.fill(line, "(100, 1/2, +), (200,sqrt(4),-1)")
    data = user.document.scene.training
    assert (data.X.tolist(), data.y.tolist()) == ([[100, 0.5], [200, 2]], [1, -1])
    viewport = user.plot.mapping()
    assert viewport.in_view(viewport.to_pixels(data.X)).all()
    QGuiApplication.clipboard().setText("(1,1)−, (2,2)−, (2,3)+")
    user.menu("clipboard.paste")
    assert user.document.scene.training.y.tolist() == [-1, -1, 1]
    user.menu("edit.undo")
    assert len(user.document.scene.data) == 2


def test_an_answer_for_regression_is_drawn(user):
    user.document.open(Scene.of([[0], [1], [4]], [0, 1, 3], type="epsilon-svr", epsilon=0.5), "Fit")
    form = homework(user, "check").form
    user.fill(form.fields["line"], "x/2 + 1")
    assert not form.verdicts["line"].is_optimal and not form.fields["margin"].isVisible()
    assert "from your w, b" in texts(user) and "choose two features" not in texts(user)
    user.fill(form.fields["line"], "0.5, 0.5")
    assert form.verdicts["line"].is_optimal


def retype(line, text):
    line.selectAll()
    QTest.keyClicks(line, str(text))


def test_a_class_is_set_and_marked(user, tmp_path):
    (roster := tmp_path / "class.csv").write_text("id,name\n007,A\n008,B\n009,C\n")
    user.menu("export.paper.worksheets")
    retype(dialogs.control("Variants"), 1500)
    assert "1,000" in dialogs.control("Remarks").text()
    assert dialogs.control("Variants").text() == "1500" and not dialogs.dialog().ok.isEnabled()
    dialogs.answer(user, "Choose")
    dialogs.name_file(user, roster)
    dialogs.pick(user, "Format", "LaTeX")
    dialogs.answer(user, "OK")
    dialogs.name_file(user, tmp_path / "quiz.tex")
    user.wait_until((key := tmp_path / "quiz-key.json").exists)
    variants = json.loads(key.read_text())
    assert [each["id"] for each in variants] == ["007", "008", "009"]

    exact = variants[0]["exact"]
    (answers := tmp_path / "answers.csv").write_text(
        f"id,w,b\n007,{' '.join(exact['w'])},{exact['b']}\n008,9 8,7\n"
    )
    homework(user, "working")
    user.menu("homework.mark")
    dialog = user.window.findChild(MarkingDialog)
    QTest.mouseClick(dialog.key.browse, Qt.LeftButton)
    dialogs.name_file(user, key)
    retype(dialog.answers.line, answers)
    QTest.keyClick(dialog.answers.line, Qt.Key_Return)
    user.settle()
    assert [each.score for each in dialog.marks.students] == [1, 0, 0]
    assert "009" in dialog.summary.toPlainText()
    row = dialog.table.visualRect(dialog.table.model().index(1, 0))
    QTest.mouseClick(dialog.table.viewport(), Qt.LeftButton, pos=row.topLeft() + QPoint(5, 5))
    user.settle()
    assert user.document.scene.data.X.tolist() == [each[:2] for each in variants[1]["points"]]
    drawn = user.document.sketch.boundary
    assert (drawn.weights.tolist(), drawn.b) == ([9, 8], 7)
    for name in ("answers.csv", "marks.csv"):
        QTest.mouseClick(dialog.save, Qt.LeftButton)
        dialogs.name_file(user, tmp_path / name)
    assert answers.read_text().startswith("id,w,b\n")
    assert "007,true,true,1.0" in (tmp_path / "marks.csv").read_text()


def test_a_long_export_can_be_cancelled(user, tmp_path):
    user.menu("export.paper.worksheets")
    retype(dialogs.control("Variants"), 1000)
    dialogs.pick(user, "Kind", "Kernel")
    dialogs.answer(user, "OK")
    files = dialogs.dialog()
    files.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "quiz.pdf"))
    files.accept()
    bar = user.window.findChild(QProgressDialog)
    user.wait_until(lambda: bar.maximum() == 1000)
    dialogs.answer(user, "Cancel")
    assert not list(tmp_path.glob("quiz*"))


def test_a_line_of_the_check_selects_its_own_point_beside_a_test_set(user):
    data = user.document.scene.data.with_use(np.array([0]), Use.TEST)
    user.document.open(user.document.scene.but(data=data), "Split")
    form = homework(user, "check").form
    user.fill(form.fields["line"], "1, -1, -1")
    first = [line.cells[0] for line in form.sheet.lines].index("1")
    user.click(on_line(user, reached(form.sheet), first))
    assert user.document.selection.tolist() == [1]


def test_a_hyperplane_is_measured_with_no_training_set(user):
    scene = Scene.empty(CLASSIFICATION).but(overlays=frozenset({"own_formula"}))
    user.document.open(
        scene.but(
            data=scene.data.with_points([[5, 6]], scene.data.task.missing_label, Use.NEW_POINT)
        ),
        "Sums",
    )
    user.settle()
    user.fill(user.window.findChild(FormulaBar).field, "2x1 + 3x2 - 7")
    assert f"{2 / 13**0.5:.4f}" in texts(user)
    assert score_own_boundary(user.document.scene).distances.tolist() == pytest.approx(
        [21 / 13**0.5]
    )


def test_the_worksheet_form_has_room_for_its_remarks(user, tmp_path):
    rows = "".join(f"s{n},李\n" for n in range(12))
    (roster := tmp_path / "class.csv").write_text(f"id,name\n{rows}", "utf-8")
    user.menu("export.paper.worksheets")
    assert dialogs.control("Workings in the key").isChecked()
    dialogs.answer(user, "Choose")
    dialogs.name_file(user, roster)
    dialogs.pick(user, "Format", "LaTeX")
    user.settle()
    remarks = dialogs.control("Remarks")
    assert "s0" in remarks.text() and remarks.height() >= remarks.heightForWidth(remarks.width())
    assert not dialogs.control("Workings in the key").isChecked()
    dialogs.answer(user, "Cancel")
