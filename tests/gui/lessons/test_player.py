from dataclasses import replace
from pathlib import Path

import pytest

from marginlab.gui.lessons.library import BUILT_IN_LESSONS
from marginlab.solver import solve
from marginlab.solver.basics.installation import installed_path
from marginlab.solver.lessons.lessonfile import load_lesson, save_lesson
from tests.gui.files.dialogs import drop, open_file
from tests.gui.lessons.writing import board, button

FIXTURE = Path(__file__).parents[2] / "fixtures" / "lessons" / "version1.marginlesson"


def start(user, menu_text="Lecture A"):
    user.menu("Lessons", menu_text)
    return user.window.lessons


def shown(user):
    return {name for name, dock in user.window.area.panels.items() if dock.isVisible()}


def test_every_lesson_that_is_shipped_is_in_the_menu():
    assert {file.stem for file in installed_path("resources/lessons").iterdir()} == set(
        BUILT_IN_LESSONS
    )


def test_a_lesson_gives_back_the_work_its_history_and_the_layout(user):
    user.click((1, 1.5))
    user.keys("Ctrl+2", "Alt+2")
    work, panels = user.document.scene, shown(user)
    lessons = start(user)
    user.keys("Ctrl+Z")
    assert user.document.scene is lessons.lesson.slides[0].scene
    start(user, "Lecture B")
    user.click(button(user, "leave"))
    assert user.document.scene is work and user.window.isWindowModified()
    assert shown(user) == panels and user.window.study.current == "duality"
    user.keys("PgDown", "A", "Ctrl+Z")
    assert len(user.document.scene.data) == 4


def test_undo_returns_to_the_edited_section_with_its_text(user):
    lessons = start(user)
    user.click((3, 3))
    edited = user.document.scene
    user.keys("Shift+PgDown", "Ctrl+Z")
    assert user.document.scene is edited and lessons.panel.slide_button.text().startswith(
        "Slide 1."
    )
    user.menu("Lessons", "Leave")
    user.click(user.window.notices.button)
    assert user.document.scene.has_same_problems(edited) and user.window.isWindowModified()


def test_a_section_sets_its_tab_panels_and_selection_and_its_text_stays_text(user):
    open_file(user, FIXTURE)
    user.menu("Lessons", "Go to Section", "2.  <b>Everything</b>  more")
    assert user.action("Lessons", "Go to Section", "2.")[1].text().endswith("</b> && more")
    assert "<b>Everything</b> & more\nText stays <i>text</i>: α < C." in board(user)
    assert shown(user) == {"lesson", "side", "table", "study"} and user.window.study.view == "kkt"
    assert user.document.selection.tolist() == [1, 3]
    user.keys("PgDown")
    assert board(user).endswith("What is the margin?")
    user.keys("A")
    assert board(user).endswith("Margin 1/‖w‖ = 0.7071")
    user.keys("PgDown", "A")
    assert board(user).endswith("α of point 3 = 1")
    user.keys("PgDown", "A")
    assert board(user).endswith("Select one point.")
    user.click((3, 0))
    assert board(user).endswith("Role of point 4: beyond the margin")


def test_an_answer_follows_the_scene_until_it_is_reset(user):
    open_file(user, FIXTURE)
    user.keys("PgDown", "PgDown", "A", "Esc")
    user.click((2, 0))
    user.keys("Del")
    assert board(user).endswith("Margin 1/‖w‖ = 1.061")
    user.menu("Lessons", "Restore the Scene")
    assert board(user).endswith("Margin 1/‖w‖ = 0.7071")


def test_a_broken_file_changes_nothing(user, tmp_path):
    lessons = start(user)
    (path := tmp_path / "cut.marginlesson").write_bytes(FIXTURE.read_bytes()[:200])
    drop(user, path)
    assert "cut.marginlesson: The file is damaged" in user.notice
    assert lessons.lesson.title.startswith("Lecture A")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [(r"\frac{", "cannot be typeset"), (r"\frac{1}{" * 30 + "x" + "}" * 30, "nests more than")],
    ids=["unfinished", "deep"],
)
def test_a_bad_formula_or_a_long_text_leaves_the_plot_usable(user, tmp_path, formula, reason):
    lesson = load_lesson(FIXTURE)
    section = replace(lesson.slides[0], math=formula, say="line\n" * 400 + "w" * 900)
    save_lesson(lesson.with_slides(0, 1, section), tmp_path / "long")
    size, panel = user.window.size(), user.window.lessons.panel
    drop(user, tmp_path / "long")
    assert reason in board(user) and panel.scroll_area.verticalScrollBar().isVisible()
    assert user.window.size() == size and user.plot.height() > 250


def test_the_next_button_stays_under_the_mouse(user):
    lessons = start(user)
    place = user.pixel(button(user, "next"))
    for index in range(1, 16):  # every kind of control under the board
        user.click(place)
        assert lessons.index == index


def go_to(user, lesson, title, slide=1):
    lessons = start(user, lesson)
    number = [each.title for each in lessons.lesson.slides if each.title].index(title) + 1
    user.menu("Lessons", "Go to Section", f"{number}.")
    user.keys(*["PgDown"] * (slide - 1))
    return lessons


def test_points_glide_through_solved_scenes_unless_motion_is_off(user, monkeypatch):
    monkeypatch.setattr(
        "marginlab.gui.lessons.slide_transition._MAX_SOLVE_SECONDS", 1e6
    )  # or a busy machine jumps
    lessons = go_to(user, "Lecture A", "Convex hulls", 3)
    lessons.transition.animation.setDuration(10**8)  # so that the test moves it, and not the clock
    user.keys("PgDown")
    lessons.transition.animation.setCurrentTime(3 * 10**7)
    frame = lessons.transition.overlay.frame()
    assert 0.45 < frame.scene.data.X[5, 0] < user.document.scene.data.X[5, 0] == 1.75
    assert frame.optimum.margin == pytest.approx(solve(frame.scene.problem()).optimum.margin)
    user.menu("Lessons", "Smooth Motion")
    user.keys("PgUp")
    assert lessons.transition.overlay is None and user.document.scene.data.X[5, 0] == 0.45


def test_the_lift_rises_only_with_motion_on_and_has_no_settings_of_its_own(user):
    lessons = go_to(user, "Kernels", "The feature space", 2)
    page = lessons.picture_stack.currentWidget().view
    assert page.picture.isVisible() and not (page.heights.isVisible() or page.notes.isVisible())
    page.animation.setDuration(10**8)
    for moves in (True, False):
        user.keys("PgUp", "PgDown")
        assert (page.animation.state() == page.animation.State.Running) == moves
        user.menu("Lessons", "Smooth Motion")


def test_the_speaker_sees_the_notes_and_the_answer_that_the_class_does_not(user):
    go_to(user, "Lecture A", "Linearly separable data", 3)
    user.menu("Lessons", "Speaker's Notes")
    speaker = user.window.speaker
    assert speaker.isWindow() and "Take a vote" in speaker.notes.column().text
    assert "One that is far" in speaker.next_text.column().text
    assert not speaker.picture.pixmap().isNull() and speaker.clock.text()
    assert "Take a vote" not in board(user) and "One that is far" not in board(user)
    user.focus(speaker)
    user.keys("PgDown")
    assert "One that is far" in board(user)
    assert speaker.next_text.column().text.startswith("Next: The geometric margin")


def test_a_line_of_algebra_takes_the_scenes_numbers_on_request(user):
    go_to(user, "Lecture B", "What stationarity means", 2)
    assert "1 + 1 − 2" not in board(user)
    user.keys("W")
    assert "1 + 1 − 2 = 0" in board(user)


def test_the_keys_of_a_slide_show_turn_the_slides_unless_a_point_is_to_be_moved(user):
    lessons = start(user)
    user.keys("Right", "Space", "Left")
    assert lessons.index == 1
    user.keys("Shift+PgDown")
    index, before = lessons.index, user.document.scene.data.X[0]
    user.click(before)
    user.keys("Right")
    assert lessons.index == index and user.document.scene.data.X[0, 0] > before[0]
