import csv
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLabel

from marginlab.solver import InputError
from marginlab.solver.files.exporting import export_text_file
from marginlab.solver.kinds import KINDS
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.examples import four_points
from tests.gui.files.dialogs import answer, control, dialog, drop, export, pick
from tests.gui.user import Column


def copied_rows():
    return list(csv.DictReader(QApplication.clipboard().text().splitlines(), delimiter="\t"))


def copied_figure(user):
    user.keys("Ctrl+Shift+C")
    assert user.notice.startswith("Copied the figure")
    return QApplication.clipboard().image()


@pytest.mark.parametrize("extension", [".csv", ".tex", ".libsvm", ".py"])
def test_each_text_format_is_the_command_lines(user, tmp_path, extension):
    user.click((1, 1.5))
    export(user, tmp_path / f"a{extension}")
    export_text_file(user.document.scene, user.document.solution, tmp_path / f"b{extension}")
    assert (tmp_path / f"a{extension}").read_bytes() == (tmp_path / f"b{extension}").read_bytes()
    assert user.notice == f"Exported a{extension}." and user.window.isWindowModified()


def test_the_suggested_name_is_not_the_datas_own(user, tmp_path):
    (tmp_path / "pets.csv").write_text("0,0,1\n1,1,-1\n")
    drop(user, tmp_path / "pets.csv")
    user.keys("Ctrl+Shift+E")
    assert dialog().selectedFiles()[0].endswith("pets table.csv")


def test_figures_are_written_at_the_chosen_size_and_a_failure_is_reported(user, tmp_path):
    export(user, tmp_path / "a.png", (640, 500))
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (640, 500)
    export(user, tmp_path / "a.svg")
    assert 'viewBox="0 0 640 500"' in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert copied_figure(user).size().toTuple() == (640, 500)
    user.window.exporter.export(tmp_path / "nowhere" / "a.pdf")
    user.settle()
    assert "Cannot write" in user.notice
    user.keys("Ctrl+E")
    pick(user, "Shape", "Slide, 16:9")
    assert (control("Width").value(), control("Height").value()) == (1920, 1080)
    answer(user, "Cancel")


def test_the_figure_follows_the_view_but_not_the_theme_or_the_mouse(user):
    plain = copied_figure(user)
    user.document.appearance.set_scheme("dark")
    user.click((2, 2))
    user.move((2, 0))
    assert user.document.hovered is not None and len(user.document.selection)
    assert copied_figure(user) == plain
    user.keys("Ctrl++")
    assert copied_figure(user) != plain


def test_the_copied_table_is_in_the_order_shown_and_pastes_back(user):
    before = user.document.scene
    user.keys("Ctrl+C")
    assert [float(row["α"]) for row in copied_rows()] == pytest.approx([0.5, 0.5, 1, 0])
    user.keys("Ctrl+V")
    assert user.document.origin.title == "Pasted cells"
    assert np.array_equal(user.document.scene.data.X, before.data.X)
    assert np.array_equal(user.document.scene.training.y, before.training.y)
    user.window.table.sortByColumn(Column.NUMBER, Qt.DescendingOrder)
    user.document.select([0, 2])
    user.keys("Ctrl+C")
    assert [row["#"] for row in copied_rows()] == ["3", "1"]


def test_a_hidden_optimum_stays_hidden(user, tmp_path):
    user.document.edit("Own line", lambda scene: scene.with_overlay("own_line", True))
    user.keys("Ctrl+C")
    assert {row["α"] for row in copied_rows()} == {""}
    export(user, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert {row["α"] for row in csv.DictReader(file)} == {""}


def test_copying_waits_for_a_solution_that_is_on_its_way(user):
    QApplication.clipboard().setText("before")
    with user.holding():
        user.click((4, 2))
        user.document.select([0, 1])
        user.keys("Ctrl+C")
        assert user.document.solver.busy and QApplication.clipboard().text() == "before"
    assert [float(row["α"]) for row in copied_rows()] == user.document.optimum.alpha[:2].tolist()


def test_selected_text_that_cannot_be_typed_into_is_copied_instead(user):
    label = QLabel("w = (1, −1)", user.window, textInteractionFlags=Qt.TextSelectableByMouse)
    label.show()
    label.setFocus()
    label.setSelection(0, 5)
    user.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "w = ("


@pytest.mark.parametrize(("key", "why"), [("Ctrl+Z", "scene changed"), ("Esc", "Cancelled")])
def test_an_export_that_waits_never_writes_another_scene_or_no_answer(user, tmp_path, key, why):
    with user.holding():
        user.click((4, 2))
        export(user, path := tmp_path / "a.csv")
        assert user.notice == "Waiting for the solution…"
        user.keys(key)
    assert "a.csv was not exported" in user.notice and why in user.notice and not path.exists()


def test_an_export_outlasts_an_overlay_and_holds_up_closing(user, tmp_path):
    with user.holding():
        user.click((4, 2))
        export(user, path := tmp_path / "a.csv")
        user.keys("5", "Ctrl+Q")
        assert user.window.isVisible() and "waiting" in user.notice
    with path.open(encoding="utf-8") as file:
        alpha = [float(row["α"]) for row in csv.DictReader(file)]
    assert alpha == user.document.optimum.alpha.tolist() and len(alpha) == 5


def test_an_unsolved_scene_is_exported_as_such(user, tmp_path):
    with user.holding():
        user.click((4, 2))
        user.keys("Esc")
    export(user, tmp_path / "a.csv")
    assert "with no solution" in user.notice


def test_an_export_whose_needs_are_not_met_is_refused_before_it_asks_anything(user):
    user.menu("Examples", "Moons")
    user.menu("export.paper.worked")
    assert not dialog() and "12" in user.notice


def test_a_new_kind_of_svm_gets_the_exports_that_apply_to_it(monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, "new", KINDS["c-svc"])
    scene = four_points().but(type="new")
    trained = train(scene.data, scene.model)
    write = partial(export_text_file, scene, trained.solutions[scene.class_pair], trained=trained)
    for extension in (".csv", ".tex", ".libsvm", ".py"):
        write(tmp_path / f"a{extension}")
    with pytest.raises(InputError):
        write(tmp_path / "b.py", library="sklearn")
    assert sorted(path.stem for path in tmp_path.glob("*.*")) == ["a"] * 4
