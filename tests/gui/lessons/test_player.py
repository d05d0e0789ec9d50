from dataclasses import replace
from pathlib import Path

import pytest
from latex2mathml.converter import convert
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from marginlab.gui.desktop.shipped import shipped
from marginlab.gui.lessons.library import BUILT_IN
from marginlab.solver.lessons.lessonfile import load_lesson, save_lesson
from tests.gui.files.dialogs import drop, open_file

FIXTURE = Path(__file__).parents[2] / "fixtures" / "lessons" / "version1.marginlesson"


def start(user, menu_text="Lecture A", title=None):
    user.menu("Lessons", menu_text)
    lessons = user.window.lessons
    if title:
        number = 1 + [step.title for step in lessons.lesson.steps].index(title)
        user.menu("Lessons", "Go to Step", f"{number}.")
    return lessons


def shown(user):
    return {name for name, dock in user.window.docks.items() if dock.isVisible()}


def revealed(user):
    return [row.answer.text() for row in user.window.lessons.panel.questions]


def test_every_lesson_that_is_shipped_is_in_the_menu():
    assert {file.stem for file in shipped("resources/lessons").iterdir()} == set(BUILT_IN)


@pytest.mark.parametrize("title", BUILT_IN.values())
def test_a_lesson_is_given_from_start_to_end_with_a_clicker(user, title):
    lessons, window = start(user, title.replace("&", "")), user.window
    overlays = {layer.name for layer in user.plot.layers}
    for step in lessons.lesson.steps:
        assert lessons.panel.title.text() == step.title and user.document.scene is step.scene
        assert step.scene.display.overlays <= overlays
        assert (window.study.current, window.study.view) == (step.tab, step.tab_view) or (
            step.tab_view is None and window.study.current == step.tab
        )
        assert lessons.panel.formula.sizeHint().width() > 20
        assert "\\" not in convert(step.formula)  # an unknown command is set as its own name
        assert not any(revealed(user))
        user.keys("A")
        assert all(text and "…" not in text and "Select" not in text for text in revealed(user))
        assert user.notice == ""
        user.keys("PgDown")
    assert lessons.index == len(lessons.lesson.steps) - 1


def test_a_lesson_gives_back_the_work_its_history_and_the_layout(user):
    user.click((1, 1.5))
    user.keys("Ctrl+2", "Alt+2")
    work, panels = user.document.scene, shown(user)
    lessons = start(user)
    user.keys("Ctrl+Z")
    assert user.document.scene is lessons.lesson.steps[0].scene
    start(user, "Lecture B")
    user.click(lessons.panel.buttons["✕"])
    assert user.document.scene is work and user.window.isWindowModified()
    assert shown(user) == panels and user.window.study.current == "qp"
    user.keys("PgDown", "A", "Ctrl+Z")
    assert len(user.document.scene.data) == 4


def test_an_answer_follows_the_scene_until_the_step_is_reset(user):
    start(user, title="Solve it by hand")
    user.click(user.window.lessons.panel.questions[0].button)
    assert revealed(user) == ["Margin 1/‖w‖ = 0.7071"]
    user.click((2, 0))
    user.keys("Del")
    assert revealed(user) == ["Margin 1/‖w‖ = 1.061"]
    user.keys("A")
    assert revealed(user) == [""]
    user.menu("Lessons", "Reset Step")
    user.keys("A")
    assert revealed(user) == ["Margin 1/‖w‖ = 0.7071"]


def test_undo_returns_to_the_edited_step_with_its_text(user):
    lessons = start(user)
    user.click((3, 3))
    edited = user.document.scene
    user.click(lessons.panel.buttons["▶"])
    user.keys("Ctrl+Z")
    assert user.document.scene is edited and lessons.panel.counter.text().startswith("1/")
    user.menu("Lessons", "Leave")
    user.click(user.window.notices.button)
    assert user.document.scene.poses_same_problems(edited) and user.window.isWindowModified()


def test_a_step_sets_its_tab_panels_and_selection_and_its_text_stays_text(user):
    open_file(user, FIXTURE)
    user.menu("Lessons", "Go to Step", "2.  <b>Everything</b>  more")
    panel = user.window.lessons.panel
    assert user.action("Lessons", "Go to Step", "2.")[1].text().endswith("</b> && more")
    assert {label.textFormat() for label in panel.findChildren(QLabel)} == {Qt.PlainText}
    assert shown(user) == {"lesson", "side", "table", "study"} and user.window.study.view == "kkt"
    assert user.document.selection.tolist() == [1, 3]
    user.keys("A", "A")
    assert revealed(user) == ["Margin 1/‖w‖ = 0.7071", "α of point 3 = 1", ""]
    user.keys("A")
    assert revealed(user)[2] == "Select one point."
    user.click((3, 0))
    assert revealed(user)[2] == "Role of point 4: beyond the margin"


def test_a_broken_file_changes_nothing(user, tmp_path):
    lessons = start(user)
    (path := tmp_path / "cut.marginlesson").write_bytes(FIXTURE.read_bytes()[:200])
    drop(user, path)
    assert "cut.marginlesson: The lesson is damaged" in user.notice
    assert lessons.lesson.title.startswith("Lecture A")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [(r"\frac{", "cannot be typeset"), (r"\frac{1}{" * 30 + "x" + "}" * 30, "nests more than")],
    ids=["unfinished", "deep"],
)
def test_a_bad_formula_or_a_long_text_leaves_the_plot_usable(user, tmp_path, formula, reason):
    lesson = load_lesson(FIXTURE)
    step = replace(lesson.steps[0], formula=formula, text="line\n" * 400 + "w" * 900)
    save_lesson(lesson.spliced(0, 1, step), tmp_path / "long")
    size, panel = user.window.size(), user.window.lessons.panel
    drop(user, tmp_path / "long")
    assert reason in panel.untypeset.text() and panel.verticalScrollBar().isVisible()
    assert user.window.size() == size and user.plot.height() > 250


def test_the_next_button_stays_under_the_mouse(user):
    window = user.window
    lessons = start(user)
    place = user.pixel(lessons.panel.buttons["▶"])
    for index in range(1, len(lessons.lesson.steps)):
        user.click(place)
        assert lessons.index == index
    user.menu("Lessons", "Leave")
    user.keys("1", "8")
    line, jitter = window.overlays.line_bar, window.overlays.jitter_bar
    assert window.tool_bar.y() < line.y() < jitter.y() < user.plot.y()
