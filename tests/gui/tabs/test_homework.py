"""Exact values, the working, a check of one's own answer, and practice."""

import shutil
import subprocess

import pytest

from marginlab.solver.exact.answer import exact_answer
from marginlab.solver.scene import parts
from tests.gui.files import dialogs
from tests.gui.user import Column


def homework(user, view):
    user.menu("tab.homework")
    page = user.window.study.pages["homework"]
    user.click(page.choice.buttons[view])
    return page.views[view]


def said(form, name):
    return form.remarks[name].text() if form.remarks[name].isVisible() else ""


def test_exact_values_wait_for_a_drag_to_pause(user):
    assert not user.document.fractions and user.document.study_worker.process is None
    user.menu("View", "Exact Values")
    assert user.results["Margin 1/‖w‖"] == "√2/2"
    assert user.column(Column.ALPHA) == ["1/2", "1/2", "1", "0"]
    user.document.exactness._pause.setInterval(10**6)
    user.drag((3, 0), (3.5, 0.5))
    assert user.results["Margin 1/‖w‖"] == "0.7071"
    user.document.exactness._pause.start(0)
    user.wait_until(lambda: user.results["Margin 1/‖w‖"] == "√2/2")


def test_the_working_is_revealed_step_by_step(user, tmp_path):
    working = homework(user, "working")
    text = working.steps.accessibleDescription
    assert "1. The problem" in text() and "2." not in text()
    for _ in range(7):
        user.click(working.next)
    assert "8. The weights" in text() and "The margin." not in text()
    assert user.document.sketch.rows == (0, 1, 2)
    user.click(working.next)
    assert user.document.sketch.rows == (0,)
    user.click(working.back)
    assert "9." not in text()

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
        assert b"11. The KKT" in subprocess.check_output(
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
    user.type("0")
    assert said(form, "alpha") == "" and user.document.sketch is None
    user.fill(form.fields["line"], "2, -2, -2")
    user.fill(form.fields["margin"], "1.414")
    assert "wrong scale" in said(form, "line") and "width" in said(form, "margin")
    user.fill(form.fields["alpha"], ".5 .5 1 0")
    assert said(form, "alpha") == "Right." and user.document.scene is scene
    user.drag((2, 0), (2.5, 0))
    assert "Your α gives" in said(form, "alpha")


@pytest.mark.parametrize("kind", ["hard", "soft", "kernel"])
def test_practice_hides_the_answer_until_it_is_right(user, kind):
    practice = homework(user, "practice")
    user.click(practice.kind.buttons[kind])
    document, form = user.document, practice.form
    assert document.scene.model.hard == (kind != "soft")
    answer = exact_answer(document.solution.optimum)
    user.fill(form.fields["alpha"], ", ".join(each.text for each in answer.alpha))
    user.fill(form.fields["margin"], answer.margin.text)
    user.fill(form.fields["line"], "x1 + 100")
    assert document.scene.display.hidden == parts.ANSWER
    user.fill(form.fields["line"], ", ".join(each.text for each in (*answer.w, answer.b)))
    assert not document.scene.display.hidden
    user.click(practice.new)
    assert document.scene.display.hidden and not form.fields["alpha"].text()
    user.click(form.veil)
    assert not document.scene.display.hidden


def test_worksheets_keep_a_key_that_is_not_theirs(user, tmp_path):
    (key := tmp_path / "quiz-key.tex").write_text("mine")
    user.click(homework(user, "practice").worksheets)
    dialogs.pick(user, "Format", "LaTeX")
    dialogs.answer(user, "OK")
    dialogs.name_file(user, tmp_path / "quiz.tex")
    assert "quiz-key.tex" in user.notice and key.read_text() == "mine"
    assert not (tmp_path / "quiz.tex").exists()
