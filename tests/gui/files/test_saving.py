from dataclasses import astuple

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from marginlab.solver.files.scenefile import load_scene
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.files.dialogs import answer, dialog, drop, name_file, question, save_as
from tests.gui.user import Column


def close(user):
    user.keys("Ctrl+Q")
    return not user.window.isVisible()


def test_a_reopened_scene_shows_the_same_table_overlays_and_view(user, new_user, tmp_path):
    user.menu("Examples", "Overlapping")
    user.drag(user.document.scene.data.X[0], user.document.scene.data.X[0] + (1.3, 0.2))
    user.document.edit("Overlay", lambda scene: scene.with_overlay("hulls", True).with_C(1 / 3))
    user.keys("Ctrl++")
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "week 3")
    assert user.window.windowTitle().startswith("week 3.marginlab")
    assert not user.window.isWindowModified()

    other = new_user()
    drop(other, tmp_path / "week 3.marginlab")
    assert [other.column(c) for c in Column] == [user.column(c) for c in Column]
    assert other.document.scene.data.X.tobytes() == user.document.scene.data.X.tobytes()
    assert other.document.scene.display.overlays == {"hulls"}
    assert astuple(other.plot.mapping().view) == pytest.approx(astuple(user.plot.mapping().view))


def test_the_first_view_is_kept_although_the_points_have_moved(user, tmp_path):
    user.drag((3, 0), (2.5, 1))
    seen = astuple(user.plot.mapping().view)
    save_as(user, tmp_path / "a.marginlab")
    drop(user, tmp_path / "a.marginlab")
    assert astuple(user.plot.mapping().view) == pytest.approx(seen)


def test_save_writes_to_the_same_file_without_asking(user, tmp_path):
    save_as(user, path := tmp_path / "a.marginlab")
    user.click((1, 1))
    user.keys("Ctrl+S")
    assert dialog() is None and len(load_scene(path).training.y) == 5
    assert close(user)


def test_a_scene_never_replaces_data_or_an_unmentioned_file(user, tmp_path):
    (data := tmp_path / "data.csv").write_text("0,0,1\n1,1,-1\n")
    drop(user, data)
    user.keys("Ctrl+S")
    name_file(user, data)
    assert data.read_text() == "0,0,1\n1,1,-1\n"
    user.click((0.5, 0.2))
    save_as(user, data)
    assert dialog().selectedFiles() == [f"{data.as_posix()}.marginlab"]
    assert len(load_scene(f"{data}.marginlab").training.y) == 2


def test_a_failed_save_says_why_and_keeps_the_window_and_the_mark(user, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    save_as(user, path := folder / "a.marginlab")
    user.click((1, 1))
    path.unlink()
    folder.rmdir()
    assert not close(user)
    answer(user, "Save")
    assert "Cannot write" in user.notice and "No such file" in user.notice
    assert user.window.isVisible() and user.window.isWindowModified()


def test_closing_asks_and_each_answer_is_obeyed(user, new_user, tmp_path):
    user.click((1, 1))
    assert not close(user) and "“Four points” (5 points)" in question()
    answer(user, "Cancel")
    assert not close(user)
    answer(user, "Save")
    answer(user, "Cancel")
    assert not close(user)
    answer(user, "Save")
    name_file(user, tmp_path / "a.marginlab")
    assert not user.window.isVisible() and len(load_scene(tmp_path / "a.marginlab").training.y) == 5

    other = new_user()
    other.click((1, 1))
    close(other)
    answer(other, "Discard")
    assert not other.window.isVisible()


def test_work_under_a_later_scene_is_asked_about(user, tmp_path):
    user.click((1, 1))
    user.keys("Ctrl+N")
    user.click((1, 1))
    close(user)
    answer(user, "Discard")
    assert "Four points" in question()
    answer(user, "Cancel")
    close(user)
    assert "Untitled" in question()  # Cancel took the first answer back
    answer(user, "Discard")
    answer(user, "Save")
    name_file(user, tmp_path / "a.marginlab")
    assert not user.window.isVisible() and len(load_scene(tmp_path / "a.marginlab").training.y) == 5


def test_older_work_does_not_overwrite_its_files_newer_work(user, tmp_path):
    save_as(user, path := tmp_path / "a.marginlab")
    user.click((1, 1))
    drop(user, path)
    close(user)
    answer(user, "Save")
    assert isinstance(dialog(), QFileDialog) and len(load_scene(path).training.y) == 4


def test_everything_can_be_discarded_at_once(user):
    for _ in range(3):
        user.keys("Ctrl+N")
        user.click((1, 1))
    close(user)
    answer(user, "Discard All 3")
    assert not user.window.isVisible()


def test_an_example_left_behind_with_another_C_is_not_asked_about(user):
    user.document.edit("C", lambda scene: scene.with_C(2))
    user.keys("Ctrl+N")
    assert close(user)


def test_work_behind_a_lesson_is_asked_about(user, tmp_path):
    user.click((1, 1))
    mine = user.document.scene
    user.menu("Lessons", "Lecture A")
    close(user)
    assert "lesson" in question()
    answer(user, "Save")
    name_file(user, tmp_path / "a.marginlab")
    assert not user.window.isVisible()
    assert np.array_equal(load_scene(tmp_path / "a.marginlab").data.X, mine.data.X)


def test_a_slow_save_covers_no_later_edit_and_closing_waits_for_it(user, tmp_path):
    path, save = tmp_path / "a.marginlab", user.action("File", "Save")[1]
    user.document.open(example_scene(Recipe("separable", 2000)), path.name, path, saved=False)
    save.trigger()
    user.document.edit("Add", lambda scene: scene.with_points((0, 0), 1))
    user.settle()
    assert len(load_scene(path).training.y) == 2000 and user.window.isWindowModified()
    save.trigger()
    assert not user.window.close() and dialog() is None
    user.settle()
    assert not user.window.isVisible() and len(load_scene(path).training.y) == 2001


def test_a_value_that_is_still_being_typed_is_saved(user, tmp_path):
    save_as(user, path := tmp_path / "a.marginlab")
    user.click(user.cell(3, Column.X1))
    user.keys("Return", "Ctrl+A")
    user.type("7")
    user.keys("Ctrl+S")
    assert load_scene(path).data.X[3, 0] == 7 and not user.window.isWindowModified()


def test_an_unsaved_lesson_and_unsaved_work_are_each_asked_about_once(user):
    user.click((1, 1))
    user.menu("Lessons", "Lecture A")
    user.window.lessons.saved_lesson = None  # as after a change to its steps
    close(user)
    for _ in range(2):
        assert user.window.isVisible()
        answer(user, "Discard")
    assert not user.window.isVisible()


@pytest.mark.parametrize(("reply", "count"), [("Cancel", 5), ("Save As", 5), ("Replace", 4)])
def test_a_scene_saved_in_another_window_is_not_replaced_in_silence(
    user, new_user, tmp_path, reply, count
):
    save_as(user, path := tmp_path / "a.marginlab")
    other = new_user()
    drop(other, path)
    other.click((4, 2))
    other.keys("Ctrl+S")
    assert dialog() is None
    user.activate()
    user.keys("Ctrl+S")
    assert "another window" in question()
    answer(user, reply)
    assert len(load_scene(path).training.y) == count
    assert isinstance(dialog(), QFileDialog) == (reply == "Save As")


def test_new_keeps_the_settings_for_the_points_that_follow(user):
    user.click(user.window.side.settings.formulation.buttons["primal"])
    user.keys("Ctrl+N")
    drop(user, "0 0 1\n1 1 1\n0 1 -1\n1 0 -1\n")
    assert user.document.scene.model.formulation == "primal" and "Not separable" in user.status
    drop(user, "0 0 1\n1 1 -1\n")
    assert "The margin is now soft." in user.notice
