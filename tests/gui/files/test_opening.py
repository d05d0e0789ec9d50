from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from marginlab.gui.desktop.user_storage import settings
from marginlab.gui.files.import_dialog import ImportDialog
from marginlab.solver.cli.arguments import parse
from marginlab.solver.files.scenefile import save_scene
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.scene import DisplayNames, Scene
from tests.gui.files.dialogs import (
    answer,
    control,
    dialog,
    drop,
    export,
    name_file,
    open_file,
    pick,
    roles,
    set_role,
)
from tests.gui.user import Column

COURSES = Path(__file__).parents[4] / "shared/datasets"
PETS = "height,weight,kind\n0,0,cat\n2,2,cat\n2,0,dog\n3,0,dog\n"
FLOWERS = "a,b,c,kind\n" + "".join(
    f"{i + 0.5},{i * i / 8},{1.5 - i},{('rose', 'tulip', 'violet')[i // 3]}\n" for i in range(9)
)
SALARIES = "age,salary,label\n25,30000,0\n30,42000,0\n45,90000,1\n52,81000,1\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def launch(user, *words):
    user.window.start(parse([str(word) for word in words]))
    user.settle()


def recent_files(user):
    menu = user.action("File", "Open Recent")[1].menu()
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions()[:-2]]


def test_an_obvious_file_opens_at_once_and_says_how(user, file):
    open_file(user, file(PETS))
    assert dialog() is None
    assert "column 1 (height)" in user.notice and "“dog” is +1" in user.notice
    assert user.column(Column.Y) == ["cat (−1)"] * 2 + ["dog (+1)"] * 2
    assert user.window.table.model().headerData(Column.X2, Qt.Horizontal).strip() == "weight"
    assert user.window.windowTitle().startswith("data.csv") and not user.window.isWindowModified()
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z")
    assert user.document.scene.same_as(four_points())


def test_skipped_rows_are_named_in_a_notice_that_stays(user, file):
    drop(user, file(PETS + "4,,dog\n"))
    assert "line 6" in user.notice and user.window.notices.button.isVisible()
    assert len(user.document.scene.data) == 4


@pytest.mark.parametrize(
    "text", ["", "only words\nand more words\n", '{"points": [[1, 2', '{"version": 99}']
)
def test_a_bad_file_is_refused_by_name_and_changes_nothing(user, file, text):
    before = user.document.history.current
    drop(user, file(text, "bad.txt"))
    assert user.notice.startswith("⚠ bad.txt: ") and dialog() is None
    assert user.document.history.current is before and recent_files(user) == []


def test_an_ambiguous_file_is_previewed_and_can_be_chosen_from_again(user, file):
    assert not user.action("File", "Choose Columns")[1].isEnabled()
    drop(user, file(FLOWERS))
    assert isinstance(dialog(), ImportDialog) and user.document.scene.same_as(four_points())
    assert dialog().preview.frame().scene.data.X.shape == (9, 3)
    assert roles() == ["Feature x₁", "Feature x₂", "Feature x₃", "Label"]
    set_role(user, "Unused", 2)
    pick(user, "Class +1", "violet")
    pick(user, "Against", "tulip")
    assert len(dialog().preview.frame().scene.training.y) == 6
    answer(user, "Open")
    scene = user.document.scene
    assert scene.names == DisplayNames("a", "c", "violet", "tulip")
    assert scene.data.X.tolist() == [[i + 0.5, 1.5 - i] for i in range(3, 9)]

    user.document.edit("C", lambda scene: scene.with_C(7))
    user.menu("File", "Choose Columns")
    set_role(user, "Feature", 1)  # now it is the second
    pick(user, "Class +1", "tulip")  # the neighbour's, so the two swap
    answer(user, "Open")
    assert user.document.scene.names == DisplayNames("c", "a", "tulip", "violet")
    assert user.document.scene.model.C == 7


def test_an_impossible_choice_says_why_and_cancel_changes_nothing(user, file):
    drop(user, file(FLOWERS))
    answer(user, "No Features")
    assert "at least one column" in dialog().status.toPlainText() and not dialog().ok.isEnabled()
    set_role(user, "Feature", 2)
    assert dialog().ok.isEnabled() and dialog().preview.frame().scene.data.features == ("b",)
    answer(user, "All Numbers")
    assert dialog().preview.frame().scene.data.features == ("a", "b", "c")
    answer(user, "Cancel")
    assert len(user.document.history.past) == 1


def test_every_feature_and_class_opens_and_takes_test_points_and_typed_ones(user, file):
    drop(user, file(FLOWERS))
    answer(user, "Open")
    assert user.column("class") == user.column("predicted") and len(user.column("c")) == 9
    assert "3 problems, one against one" in user.status

    user.menu("File", "Open Test Points")
    name_file(user, file("kind,c,b\nrose,1,2\n", "wrong.csv"))
    assert "no column “a”" in user.notice and len(user.document.scene.data) == 9
    first = dict(zip("abc", user.document.scene.data.X[0], strict=True))
    rows = "".join(
        f"{kind},{first['c']},{first['b']},{first['a']}\n" for kind in ("rose", "violet")
    )
    user.menu("File", "Open Test Points")
    name_file(user, file(f"kind,c,b,a\n{rows}", "test.csv"))
    assert user.column("role")[-2:] == ["test, right", "test, wrong"]
    assert user.results["Test errors"] == "1 of 2"

    user.menu("Edit", "Type a Point")
    for cell, key in zip("123v456?", ["Tab", "Tab", "Tab", "Return"] * 2, strict=True):
        user.type(cell)
        user.keys(key)
    data = user.document.scene.data
    assert data.X[-2:].tolist() == [[1, 2, 3], [4, 5, 6]]
    assert user.column("class")[11:13] == ["violet", "?"] and user.column("role")[12] == "new point"


def test_labels_from_a_second_file(user, file):
    drop(user, file("0.5,1.25\n1.5,0.25\n2.5,3.75\n3.5,2.25\n"))
    assert "second file" in dialog().question.text()
    QTest.mouseClick(control("Choose: Labels file"), Qt.LeftButton)
    name_file(user, file("no\nno\nyes\nyes\n", "labels.txt"))
    answer(user, "Open")
    assert user.document.scene.training.y.tolist() == [-1, -1, 1, 1]


def test_a_continuous_label_offers_regression_or_a_threshold(user, file):
    drop(user, file("".join(f"{i}.25,{i * i}.5,{i}.5\n" for i in range(9))))
    assert roles()[-1] == "Target" and "--" not in dialog().question.text()
    assert dialog().preview.frame().projection.places.tolist() == [
        [i + 0.25, i + 0.5] for i in range(9)
    ]
    QTest.keyClicks(control("Threshold"), "6.5")
    user.settle()
    answer(user, "Open")
    assert user.document.scene.training.y.tolist() == [-1] * 7 + [1] * 2


def test_lopsided_data_opens_unscaled_and_standardising_is_offered(user, file):
    drop(user, file(SALARIES))

    def all_seen():
        pixels = user.plot.point_pixels()
        return user.plot.mapping().in_view(pixels).all() and np.ptp(pixels, axis=0).min() > 100

    assert user.document.scene.data.X[0].tolist() == [25, 30000]
    assert all_seen() and not user.plot.mapping().view.equal_aspect
    user.click(user.window.notices.button)
    assert np.allclose(user.document.scene.data.X.std(axis=0), 1)
    assert all_seen() and user.plot.mapping().view.equal_aspect
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z")
    assert user.document.scene.data.X[0].tolist() == [25, 30000] and all_seen()
    user.menu("Edit", "Standardise")
    assert np.allclose(user.document.scene.data.X.mean(axis=0), 0)


def test_a_large_file_is_read_in_the_background(user, file):
    rows = "".join(f"{i % 71}.5,{i % 53}.25,{i % 7}.5,{'abc'[i % 3]}\n" for i in range(4000))
    path = file(rows)
    user.window.opener.open(path)
    assert user.notice == "Reading data.csv…"
    user.click(user.window.notices.button)
    assert dialog() is None and len(user.document.history.past) == 1
    drop(user, path)
    pick(user, "Against", "b")
    answer(user, "Open")
    assert len(user.document.scene.data) == 2667
    user.keys("Ctrl+Shift+O")
    QTest.keyClick(control("Against"), Qt.Key_Down)
    assert not dialog().ok.isEnabled()  # the preview is of the choice before
    answer(user, "Cancel")
    drop(user, path)  # its answer comes after the one that was abandoned
    assert dialog().status.toPlainText().startswith("Read 4,000 points")


def test_a_file_that_changed_is_read_again(user, file):
    drop(user, file(PETS))
    drop(user, file(PETS + "5,5,cat\n"))
    assert len(user.document.scene.data) == 5


def test_options_apply_to_a_table_a_scene_and_the_first_example(user, file, tmp_path):
    launch(user, "--C", "3", "--formulation", "primal")
    scene = user.document.scene
    assert (scene.model.hard, scene.model.C, scene.model.formulation) == (False, 3, "primal")
    assert not user.window.isWindowModified()

    launch(user, file(FLOWERS), "--features", "c,a", "--positive", "violet", "--hard")
    assert user.document.scene.names == DisplayNames("c", "a", "violet", "the rest")
    assert user.document.scene.model.hard and dialog() is None

    save_scene(four_points(), tmp_path / "s.marginlab")
    launch(user, tmp_path / "s.marginlab", "--kernel", "rbf")
    assert user.document.scene.model.kernel.name == "rbf" and user.window.isWindowModified()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["."], "cannot be read"),
        (["--C", "-2"], "greater than 0"),
        (["--label", "3"], "data file"),
        (["data.csv", "--C", "-1"], "greater than 0"),
        (["data.csv", "--label", "colour"], "no column “colour”"),
    ],
)
def test_a_bad_command_line_leaves_the_first_scene(user, file, monkeypatch, words, cause):
    monkeypatch.chdir(file(PETS).parent)
    launch(user, *words)
    assert cause in user.notice and user.document.scene.same_as(four_points())


def test_pasted_and_dropped_cells_open_as_unsaved_work(user):
    QApplication.clipboard().setText("x\ty\tlabel\r\n0,5\t1\t1\r\n2\t3,5\t-1\r\n")
    user.keys("Ctrl+V")
    assert user.document.scene.data.X.tolist() == [[0.5, 1], [2, 3.5]]
    assert user.window.isWindowModified()
    assert drop(user, PETS) and len(user.document.scene.data) == 4
    assert "Undo returns to your unsaved “Pasted cells”" in user.notice
    assert not drop(user, QUrl("https://example.invalid/data.csv"))
    QApplication.clipboard().clear()
    user.keys("Ctrl+V")
    assert "no cells" in user.notice and len(user.document.scene.data) == 4


def test_a_cell_being_typed_keeps_its_own_copy_and_paste(user):
    user.click(user.cell(3, Column.X1))
    user.keys("Return", "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == "3"
    user.keys("End", "Ctrl+V", "Return")
    assert user.document.scene.data.X[3, 0] == 33


def test_new_is_empty_and_can_be_undone(user):
    user.keys("Ctrl+N")
    assert (
        user.document.scene.same_as(Scene().but(hard=True)) and not user.window.isWindowModified()
    )
    user.keys("Ctrl+Z")
    assert user.document.scene.same_as(four_points())


def test_axes_and_classes_can_be_renamed(user):
    user.menu("Edit", "Rename")
    for name, text in (("Horizontal axis", "<b>mass"), ("Positive class", "R&D")):
        control(name).selectAll()
        QTest.keyClicks(control(name), text)
    control("Vertical axis").clear()
    answer(user, "OK")
    assert user.document.scene.names == DisplayNames("<b>mass", "x₂", "R&D", "−1")
    assert "R&D (+1)" in user.column(Column.Y)


def test_recent_files_are_shared_newest_first(user, new_user, file):
    drop(user, file(PETS, "R&D.csv"))
    drop(user, gone := file(SALARIES, "gone.csv"))
    gone.unlink()
    other = new_user()
    assert [text.split()[1] for text in recent_files(other)] == ["gone.csv", "R&&D.csv"]
    other.menu("File", "Open Recent", "1")
    assert "cannot be read" in other.notice
    other.menu("File", "Open Recent", "2")
    assert other.document.scene.names.positive == "dog"
    other.menu("File", "Open Recent", "Clear")
    assert recent_files(user) == []


@pytest.mark.parametrize("junk", [7, b"\xff", [3, "", "a\0b"], {"a": 1}])
def test_damaged_settings_are_ignored(user, file, junk):
    for key in ("files/recent", "files/folder"):
        settings().setValue(key, junk)
    assert recent_files(user) == []
    open_file(user, file(PETS))
    assert len(recent_files(user)) == 1


def test_a_lesson_file_goes_to_the_player_and_data_ends_a_built_in_lesson(user, file):
    lesson = next((Path(__file__).parents[3] / "resources" / "lessons").glob("*.marginlesson"))
    user.menu("Lessons", "Lecture A")
    drop(user, file(PETS))
    assert (
        user.window.workspace.stashed_work is None and user.document.scene.names.positive == "dog"
    )
    drop(user, lesson)
    assert user.window.lessons.path == lesson


def test_a_folder_that_has_gone_is_not_offered_as_a_file(user, tmp_path):
    settings().setValue("files/folder", str(tmp_path / "gone"))
    user.menu("File", "Open…")
    assert dialog().findChild(QLineEdit, "fileNameEdit").text() == ""
    dialog().reject()


@pytest.mark.skipif(not COURSES.is_dir(), reason="the course files are absent")
def test_a_course_file_shows_its_published_support_rows(user):
    launch(user, COURSES / "testSet.txt", "--hard")
    flags = [user.window.table.points.index(n, Column.SUPPORT).data() for n in range(100)]
    assert [n + 1 for n, flag in enumerate(flags) if flag == "yes"] == [18, 30, 56]


def test_no_export_replaces_a_file_that_the_scene_came_from(user, file):
    launch(user, file(PETS), "--test", file(PETS, "test.csv"))
    for path in (file(PETS), file(PETS, "test.csv")):
        export(user, path)
        assert path.read_text() == PETS and user.notice.startswith("⚠")
