"""A table in the window: what is typed, tested or predicted is read as the training rows were."""

import csv

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

from marginlab.gui.state.history import History, Origin, UndoStep
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.ink import TextLabel
from marginlab.solver.scene.saved_boundaries import with_saved_boundary
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.own_boundary import score_own_boundary
from tests.gui.files import dialogs

PATIENTS = "id,age,weight,pulse,label\n" + "".join(
    f"{n},{20 + 5 * n},{9000 - 70 * n * n},{60 + n % 4},{'well' if n < 6 else 'ill'}\n"
    for n in range(1, 11)
)


@pytest.fixture
def patients(user, tmp_path):
    """Opened, standardised, and without the pulse."""
    (path := tmp_path / "patients.csv").write_text(PATIENTS)
    dialogs.drop(user, path)
    assert dialogs.roles() == ["ID", "Feature x₁", "Feature x₂", "Feature x₃", "Label"]
    dialogs.set_role(user, "Unused", 4)
    QTest.keyClick(dialogs.control("Standardise"), " ")
    dialogs.answer(user, "Open")
    return path


def test_what_is_typed_and_shown_is_in_the_files_units(user, patients):
    user.menu("Edit", "Type a Point")
    for cell, key in (("25", "Tab"), ("8930", "Tab"), ("?", "Return")):
        user.type(cell)
        user.keys(key)
    user.keys("Escape")
    user.window.commands["points.new"].trigger()
    QTest.keyClicks(dialogs.control("Coordinates"), "25, 8930")
    dialogs.answer(user, "OK")
    data = user.document.scene.data
    assert data.X[-2:].tolist() == [data.X[0].tolist()] * 2
    assert [float(user.column("weight")[n]) for n in (0, 10, 11)] == [8930] * 3
    user.click(user.window.side.results.scaling_button)
    rows = {label: text.replace("−", "-") for label, text in user.window.side.results.scaling.rows}
    f = 25 * float(rows["w · age"]) + 8930 * float(rows["w · weight"]) + float(rows["b"])
    assert f == approx(user.document.optimum.f[0], abs=1e-5)
    assert float(rows["Mean of age"]) == 47.5


def test_the_training_file_is_a_test_file_after_its_axes_are_renamed(user, patients):
    user.document.edit("Rename", lambda scene: scene.but(features=("weight", "years")))
    user.menu("file.test")
    dialogs.name_file(user, patients)
    data = user.document.scene.data
    assert np.array_equal(data.X[data.rows_for(Use.TEST)], data.X[:10])


def test_predictions_are_shown_and_saved_beside_the_files_own_columns(user, patients, tmp_path):
    (new := tmp_path / "new.csv").write_text("name,weight,age\nA,8930,25\nB,,1\nC,2000,70\n")
    for out in (new, tmp_path / "out.csv"):
        user.menu("file.predict")
        dialogs.name_file(user, new)
        assert [row[0] for row in dialogs.dialog().table.cells.rows] == ["well", "", "ill"]
        dialogs.answer(user, "Save")
        dialogs.name_file(user, out)
    assert "predicted" not in new.read_text()
    rows = list(csv.reader(out.read_text("utf-8-sig").splitlines()))
    assert [row[::3] for row in rows] == [
        ["name", "predicted"],
        ["A", "well"],
        ["B", ""],
        ["C", "ill"],
    ]


def test_standardising_is_a_setting_that_the_rest_of_the_scene_survives(user, patients):
    def change(scene):
        note = TextLabel("first", tuple(scene.data.X[0]))
        scene = scene.but(notes=(note,), own_formula="47 - x1", overlays=frozenset({"own_formula"}))
        return with_saved_boundary(scene).with_C(3)

    user.document.edit("Set up", change)
    before = score_own_boundary(user.document.scene)
    for scaled in (False, True):
        user.menu("data.standardise")
        scene = user.document.scene
        assert (
            user.window.commands["data.standardise"].isChecked()
            == scaled
            == bool(scene.data.scaling)
        )
        assert scene.data.in_file_units[0].tolist() == [25, 8930] and scene.saved_boundaries
        assert scene.display.notes[0].at == approx(scene.data.X[0])
        assert score_own_boundary(scene).f.tolist() == before.f.tolist() == list(range(22, -24, -5))
        user.plot.grab()

    user.menu("file.columns")
    dialogs.pick(user, "Class +1", "ill")
    dialogs.answer(user, "Open")
    scene = user.document.scene
    assert (scene.names.positive, scene.model.C, len(scene.saved_boundaries)) == ("ill", 3, 1)
    assert scene.data.scaling and scene.display.notes and "Undo" not in user.notice

    user.menu("file.columns")
    dialogs.set_role(user, "Feature", 4)
    dialogs.answer(user, "Open")
    assert "saved boundaries" in user.notice and not user.document.scene.saved_boundaries


def test_ink_stays_with_its_point_when_another_moves_to_the_test_set(user, patients):
    user.document.edit("Note", lambda s: s.but(notes=(TextLabel("first", tuple(s.data.X[0])),)))
    user.click(user.cell(1, 0))
    user.window.commands["points.test"].trigger()
    scene = user.document.scene
    assert scene.data.uses[1] == Use.TEST and scene.display.notes[0].at == approx(scene.data.X[0])


def test_a_click_adds_no_point_where_a_coordinate_is_not_shown(user, patients):
    user.menu("file.columns")
    dialogs.set_role(user, "Feature", 4)
    dialogs.answer(user, "Open")
    before = user.document.scene
    user.plot.click_background(np.array([200.0, 100.0]), left=True)
    assert user.document.scene is before and "3 features" in user.notice


def test_the_dialog_asks_for_the_label_and_the_encoding(user, tmp_path):
    text = "性別,長度,類別\n" + "".join(f"{n % 2},{n}.5,{int(n > 2)}\n" for n in range(6))
    (path := tmp_path / "a.csv").write_bytes(text.encode("big5"))
    dialogs.drop(user, path)
    dialogs.pick(user, "Encoding", "Chinese, traditional")
    dialogs.set_role(user, "Label", 1)
    dialogs.answer(user, "Open")
    assert user.document.scene.data.features == ("長度", "類別")


def test_the_dialog_asks_where_the_encoding_is_not_clear(user, tmp_path):
    text = "Größe,Länge,c\n" + "1.5,2,1\n3,4.5,0\n" * 20
    (path := tmp_path / "a.csv").write_text(text, "cp1252")
    dialogs.drop(user, path)
    dialogs.pick(user, "Encoding", "Western (Windows)")
    dialogs.answer(user, "Open")
    assert user.document.scene.data.features == ("Größe", "Länge")


def test_each_of_several_classes_has_a_weight(user, tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b,label\n0,0,p\n1,5,q\n5,1,r\n")
    dialogs.drop(user, path)
    dialogs.answer(user, "Open")
    rows = user.window.side.settings.variants
    user.click(rows.fold)
    user.choose(rows.weighted_class, "r")
    user.fill(rows.class_weight.field, "5")
    _, *with_r = user.document.scene.problems().values()
    assert [each.problem().weights.tolist() for each in with_r] == [[1, 5], [1, 5]]


def test_undo_passes_back_through_the_standardising_of_many_points():
    X = np.random.default_rng(0).normal(50, 9, (1200, 2))
    scene = Scene.of(X, np.resize([1, -1], len(X)))
    origin, rows = Origin("", scene), np.array([0])
    history = History([UndoStep(scene, origin)])
    for on in (True, True, False, False, True, True):
        scene = scene.standardized(on).with_moved(rows, [len(history.past), 1])
        history.push(UndoStep(scene, origin))
    for _ in range(6):
        assert np.array_equal(history.current.scene.data.in_file_units[1:], X[1:])
        history.undo()
    assert np.array_equal(history.current.scene.data.X, X)
