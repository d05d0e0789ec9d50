import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from marginlab.gui.files.recovery import SAVE_DELAY_MS
from marginlab.gui.files.recovery_file import RecoveryFile
from marginlab.gui.state.history import Origin
from marginlab.solver.cli.arguments import parse
from marginlab.solver.files.scenefile import load_scene
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.examples import four_points
from tests.gui.files.dialogs import answer, control, dialog, question, save_as
from tests.gui.lessons.writing import add_section, titles, write
from tests.program import ROOT

WINDOW = """
import sys
from marginlab.gui.app import ensure_application, open_window
from marginlab.solver.cli.arguments import parse
app, window = ensure_application(), open_window()
window.start(parse([]))
window.document.edit("Add", lambda scene: scene.with_points((float(sys.argv[1]), 1 / 3), 1))
app.exec()
"""


@contextmanager
def other_process(x):
    process = subprocess.Popen([sys.executable, "-c", WINDOW, x], cwd=Path(__file__).parents[3])
    try:
        yield
    finally:
        process.kill()
        process.wait()


def launch(user, *words):
    user.window.start(parse(words))
    user.settle()
    return user


def kept(user):
    return sorted(user.window.recovery.folder.glob("*/work.npz"))


def leave_behind(user, *works):
    snapshot = RecoveryFile(user.window.recovery.folder)
    snapshot.write(list(works) or [(four_points().with_C(5), Origin("Mine", None))])
    snapshot.unlock()
    return snapshot.file


def test_work_is_left_alone_while_its_process_lives_and_returns_once_it_is_killed(new_user):
    user = new_user()
    with other_process("7"):
        user.wait_until(lambda: len(kept(user)) == 1)
        theirs = kept(user)
        assert len(launch(user).document.scene.training.y) == 4 and not user.notice
        user.window.close()
        assert kept(user) == theirs
    heir = launch(new_user())
    assert heir.document.scene.data.X[4].tolist() == [7, 1 / 3] and heir.window.isWindowModified()
    assert "did not close" in heir.notice
    heir.assert_table_is_fresh()
    heir.wait_until(lambda: kept(heir) == [heir.window.recovery.own_file.file])
    assert len(launch(new_user()).document.scene.training.y) == 4
    heir.window.close()
    answer(heir, "Discard")
    assert list(heir.window.recovery.folder.iterdir()) == []


def test_buried_and_shelved_work_is_kept_until_it_is_saved(user, tmp_path):
    snapshot = user.window.recovery.own_file

    def titles():
        return [origin.title for _, origin in snapshot.read()[0]] if kept(user) else []

    user.click((1, 1))
    user.keys("Ctrl+N")
    user.click((1, 1))
    user.menu("Lessons", "Lecture A")
    user.wait_until(lambda: titles() == ["Untitled", "Four points"])
    user.menu("Lessons", "Leave")
    user.keys("Ctrl+Z", "Ctrl+Z")
    save_as(user, tmp_path / "a.marginlab")
    user.wait_until(lambda: not kept(user))


def test_everything_about_the_work_returns(user, tmp_path):
    scene = four_points().with_C(5).but(features=("å", "x₂"), view=ViewRange(-9, 9, -1, 1, False))
    leave_behind(
        user,
        (scene, Origin("a", None, tmp_path / "a.marginlab")),
        (four_points(), Origin("b", None)),
    )
    launch(user)
    assert user.document.scene.same_as(scene) and user.plot.mapping().view == scene.display.view
    user.keys("Ctrl+S")
    assert (tmp_path / "a.marginlab").exists()
    user.keys("Ctrl+Z")
    assert user.document.origin.title == "b" and user.window.isWindowModified()


def test_features_classes_test_rows_pins_and_ink_return(user):
    scene = load_scene(Path(__file__).parents[2] / "fixtures/version-2.marginlab")
    leave_behind(user, (scene, Origin("a", None)))
    assert launch(user).document.scene.same_as(scene) and len(scene.saved_boundaries) == 2


def test_two_dead_windows_work_returns_one_at_a_time(user):
    for title in "ab":
        leave_behind(user, (four_points(), Origin(title, None)))
    launch(user)
    assert "Another window" in user.notice
    user.click(user.window.notices.button)
    assert {step.origin.title for step in user.document.history.past[1:]} == {"a", "b"}


def test_a_file_on_the_command_line_opens_over_recovered_work(user, tmp_path):
    leave_behind(user)
    (tmp_path / "d.csv").write_text("0,0,1\n1,1,-1\n")
    launch(user, str(tmp_path / "d.csv"))
    assert len(user.document.scene.data) == 2 and "unsaved “Mine”" in user.notice


def test_a_lock_emptied_by_a_power_cut_hides_nothing(user):
    leave_behind(user).parent.with_suffix(".lock").touch()
    assert launch(user).document.origin.title == "Mine"


def crash(user):
    """Leave the recovery folder as a kill would, and close the window."""
    folder = user.window.recovery.folder
    shutil.copytree(
        folder, copy := folder.with_name("copy"), ignore=shutil.ignore_patterns("*.lock")
    )
    while top := dialog():
        top.done(0)
    user.window.close_guards.clear()
    user.window.close()
    shutil.rmtree(folder)
    copy.rename(folder)


def wait_for_draft(user, condition):
    def written():
        draft = user.window.recovery.own_file.read()[1] if kept(user) else None
        return draft and condition(draft)

    user.wait_until(written)


def test_a_lesson_survives_with_its_changed_scenes_and_what_was_being_typed(user, new_user):
    for title in "ab":
        add_section(user, title, Lesson="Mine")
    user.keys("PgUp")
    user.click((3, 2))
    user.keys("PgDown", "Ctrl+L")
    write(Section="c", Text="Half a sen")
    wait_for_draft(user, lambda draft: draft.lesson.slides[-1].say == "Half a sen")
    crash(user)
    heir = launch(new_user())
    lesson = heir.window.lessons.lesson
    assert (lesson.title, titles(heir)) == ("Mine", ["a", "b", "c"])
    assert lesson.slides[2].say == "Half a sen"
    heir.window.close()
    assert "sections: 1" in question()
    answer(heir, "Cancel")
    heir.keys("Ctrl+Z")
    assert len(heir.document.scene.data) == 5 and heir.window.lessons.index == 0


def test_what_is_typed_after_a_mistake_in_the_editor_survives(user, new_user):
    add_section(user, "a")
    user.keys("Ctrl+B")
    write(Text=(text := "It is {{margn}}. A whole paragraph follows."), Reason="And a reason.")
    wait_for_draft(user, lambda draft: draft.field_texts.get("why") == "And a reason.")
    crash(user)
    heir = launch(new_user())
    assert control("Text").toPlainText() == text
    write(Text="It is {{margin}}.")
    answer(heir, "OK")
    assert [slide.why for slide in heir.window.lessons.lesson.slides] == ["", "And a reason."]


DEADLY = """
import os
from marginlab.gui.app import ensure_application, open_window
from marginlab.solver.cli.arguments import parse
app, window = ensure_application(), open_window()
window.document.changed.connect(lambda: os._exit(3))
window.start(parse([]))
"""


def test_work_that_crashes_the_program_is_recovered_once_and_then_set_aside(user, new_user):
    file = leave_behind(user)
    assert subprocess.run([sys.executable, "-c", DEADLY], cwd=ROOT).returncode == 3
    assert "not opened" in launch(user).notice and user.document.scene.same_as(four_points())
    assert load_scene(file.parent.with_suffix(".crashed") / "scene 1.marginlab").model.C == 5
    assert not launch(new_user()).notice
    user.activate()
    user.click(user.window.notices.button)
    assert user.document.origin.title == "Mine"


@pytest.mark.parametrize("edited", [False, True])
def test_a_later_crash_is_blamed_on_recovered_work_only_until_it_is_edited(user, new_user, edited):
    old, snapshot = leave_behind(user), user.window.recovery.own_file
    launch(user).wait_until(lambda: not old.parent.exists())
    if edited:
        user.click((4, 2))
        user.wait_until(lambda: not snapshot.crash_marker.exists())
    crash(user)
    assert (launch(new_user()).document.origin.title == "Mine") == edited


def flip_a_coordinate(content):
    return content.replace(np.float64(3).tobytes(), np.float64(4).tobytes(), 1)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda c: c[: len(c) // 2], flip_a_coordinate])
def test_a_damaged_file_is_reported_once_and_set_aside(user, new_user, damage):
    file = leave_behind(user)
    file.write_bytes(damage(file.read_bytes()))
    assert "damaged" in launch(user).notice and user.document.scene.same_as(four_points())
    assert not launch(new_user()).notice
    assert [path.suffix for path in file.parents[1].iterdir()] == [".damaged"]


def test_a_folder_that_cannot_be_written_stops_nothing(home, new_user):
    home.mkdir(exist_ok=True)
    (home / "data").write_text("a file where the folder should be")
    user = launch(new_user())
    user.click((1, 1))
    user.wait_until(lambda: "would not survive a crash" in user.notice)
    assert len(user.document.scene.data) == 5


def test_other_things_in_the_folder_are_left_alone(user):
    (notes := user.window.recovery.folder / "notes").mkdir(parents=True)
    assert not launch(user).notice and notes.exists()


def test_nothing_is_written_until_a_drag_ends(user, qtbot):
    user.press((3, 0))
    user.move((3, 1))
    qtbot.wait(SAVE_DELAY_MS + 200)
    assert user.window.isWindowModified() and not kept(user)
    user.release((3, 1))
    user.wait_until(lambda: len(kept(user)) == 1)
