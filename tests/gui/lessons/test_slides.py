"""What the class sees when a lecture is interrupted, and what a student is told."""

import json
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from marginlab.gui.layers.lesson_marks import LessonMarks
from marginlab.gui.lessons.text_column import ItemRole
from marginlab.solver.lessons.lesson import SLIDERS
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.files.dialogs import control, dialog, name_file, open_file
from tests.gui.lessons.writing import add_section, add_slide, board, button, titles

VERSION_2 = Path(__file__).parents[2] / "fixtures" / "lessons" / "version2.marginlesson"
FOUR = {"hard": True, "points": [[0, 0, -1], [2, 2, -1], [2, 0, 1], [3, 0, 1]]}


@pytest.fixture
def play(user, tmp_path):
    def play(*slides):
        section = {"title": "T", "slides": slides, "scene": FOUR}
        lesson = {"format": "marginlab-lesson", "version": 3, "title": "L", "sections": [section]}
        (path := tmp_path / "l.marginlesson").write_text(json.dumps(lesson), encoding="utf-8")
        open_file(user, path)
        return user.window.lessons

    return play


def cards(user, role):
    return [
        c for c, _ in user.window.lessons.panel.text_view.column.positions if c.item.role is role
    ]


def test_a_drag_moves_the_numbers_and_dims_a_line_until_the_scene_is_restored(user):
    open_file(user, VERSION_2)
    user.keys("PgDown")
    before, place = board(user), user.pixel(button(user, "reset"))
    user.drag((2, 0), (3, -0.5))
    assert board(user).startswith(before.replace("0.707", "1.06"))
    assert cards(user, ItemRole.FORMULA)[0].item.dimmed
    assert not cards(user, ItemRole.SENTENCE)[0].item.dimmed
    user.click(place)
    assert board(user) == before and not cards(user, ItemRole.FORMULA)[0].item.dimmed


def test_a_line_keeps_its_values_and_a_question_its_choices_when_the_lesson_moves_on(user):
    open_file(user, VERSION_2)
    user.drag((2, 2), (2, 1))
    shown = board(user)
    user.keys("PgDown", "PgDown")
    assert not cards(user, ItemRole.RIGHT_CHOICE)
    user.keys("PgDown")
    assert "0.707" not in shown and board(user).startswith(shown) and "widen it?" in board(user)
    assert [card.rich_text.plain_text.split() for card in cards(user, ItemRole.RIGHT_CHOICE)] == [
        ["B", "Yes", "✓"]
    ]


def test_while_presenting_the_arrows_turn_the_page_and_b_blanks_the_screen(user, play):
    ask = {"kind": "number", "text": "?", "answer": "1"}
    lessons = play({"say": "a", "selection": [1]}, {"ask": ask}, {"say": "b"})
    user.keys("F5")
    user.click((2, 0))
    tool, black = user.plot.tool, user.window.slide_keys.black_screen
    user.keys("Right", "Right", "B")
    assert lessons.index == 2 and user.document.scene.data.same_as(lessons.slide.scene.data)
    assert black.isVisible() and user.window.grab().toImage().pixelColor(500, 300).value() == 0
    user.keys("PgUp")
    assert not black.isVisible() and lessons.index == 2 and user.plot.tool is tool
    user.keys("Left", "Left")
    assert lessons.index == 0
    user.window.presenting.leave()


@pytest.mark.parametrize(("key", "index"), [("Left", 0), ("Right", 2)])
def test_a_clicker_works_while_a_reply_has_the_focus(user, play, key, index):
    lessons = play({"say": "a"}, {"ask": {"kind": "number", "text": "?", "answer": "1"}}, {})
    field, black = lessons.panel.reply.field, user.window.slide_keys.black_screen
    user.keys("F5", "Right", "W")
    assert user.window.commands["player.numbers"].isChecked() and not field.text()
    user.click(field)
    user.keys(".")
    assert black.isVisible() and field.hasFocus()
    user.keys(".", "1", ".", "5", "Return", "B")
    assert black.isVisible() and field.text() == "1.5"
    user.keys("B", "2", "5")
    field.setCursorPosition(1)
    user.keys(key)
    assert lessons.index == index
    user.window.presenting.leave()


def test_the_keys_work_in_the_speakers_window_too(user, play):
    lessons, speaker = play({"say": "a"}, {"say": "b"}, {"say": "c"}), user.window.speaker
    user.menu("playing.speaker")
    speaker.activateWindow()
    assert QTest.qWaitForWindowActive(speaker)
    user.keys("Right", "Space", "Left", "B")
    assert lessons.index == 1 and user.window.slide_keys.black_screen.isVisible()


def test_every_slider_that_a_file_can_name_changes_the_scene(user, play):
    start = {"reset": True, "set": {"own_line": [1, 0, -1], "rho": 0.5}}
    lessons = play(*(start | {"slider": name} for name in SLIDERS))
    for slide in lessons.lesson.slides:
        before = lessons.panel.reply.value_label.text()
        user.focus(lessons.panel.reply.slider)
        user.keys("Down")
        assert not user.document.scene.same_as(slide.scene), slide.slider
        assert lessons.panel.reply.value_label.text() != before
        user.menu("player.next")


def test_every_slider_can_be_moved_after_other_data_is_opened(user, play):
    lessons = play(*({"reset": True, "slider": name} for name in SLIDERS))
    for slide in lessons.lesson.slides:
        user.document.open(example_scene(Recipe("trend", 8)), "One feature")
        user.focus(lessons.panel.reply.slider)
        user.keys("Down")
        assert user.document.scene.display.own_line is None
        assert user.notice.startswith("⚠") or slide.slider != "scale"
        user.menu("player.next")


def test_the_pen_writes_over_the_algebra(user, play):
    sheet = play({"math": "a = b"}, {"say": "c"}).panel.text_view
    user.keys("PgDown", "D")
    clean, start = sheet.grab().toImage(), sheet.mapTo(user.window, QPoint(20, 70))
    user.drag(start, start + QPoint(90, 0))
    assert sheet.grab().toImage() != clean
    user.keys("E")
    assert sheet.grab().toImage() == clean


def test_each_layout_gives_its_width_and_the_next_button_stays(user, play):
    lessons = play(
        {"say": "a"}, {"say": "b", "layout": "text"}, {"layout": "picture"}, {"say": "c"}
    )
    panel, width, place = lessons.panel, user.window.width(), user.pixel(button(user, "next"))
    assert panel.width() < width / 2
    user.click(place)
    assert panel.text_view.width() > 0.9 * width
    user.click(place)
    assert not panel.text_view.isVisible() and user.plot.width() > 0.9 * width
    user.click(place)
    assert lessons.index == 3 and panel.text_view.isVisible() and panel.width() < width / 2


def test_equations_are_numbered_and_marks_follow_the_scene(user, play):
    marks = [{"at": "projection(x[4])", "to": "x[4]", "label": "$d$"}, {"at": "x[9]"}]
    play(
        {"math": "a", "label": "p"},
        {"say": r"By \eqref{q}.", "math": "b", "label": "q", "set": {"marks": marks}},
    )
    user.keys("PgDown")
    assert "By (2)." in board(user)
    layer = next(layer for layer in user.plot.layers if isinstance(layer, LessonMarks))
    assert [mark.at.tolist() for mark in layer.result] == [pytest.approx([2, 1])]
    user.drag((3, 0), (3, 1))
    assert layer.result[0].to == pytest.approx(user.document.scene.data.X[3])


def test_each_wrong_reply_gets_its_own_reason(user, play):
    mistakes = [{"reply": "width", "why": "TWICE"}]
    number = {
        "kind": "number",
        "text": "?",
        "answer": "margin",
        "hint": "HINT",
        "mistakes": mistakes,
    }
    line = {"kind": "line", "text": "?", "answer": "own_margin > 0.7", "hint": "WIDER"}
    lines = [
        {"ask": line, "show": ["own_line"], "set": {"own_line": w}}
        for w in ([1, 0, -1], [1, -1, -0.5])
    ]
    reply = play({"ask": number}, *lines).panel.reply
    for typed, reason in (("1.41", "TWICE"), ("0.7", "digits"), ("-0.71", "sign"), ("3", "HINT")):
        user.fill(reply.field, typed)
        assert reason in cards(user, ItemRole.WRONG)[0].item.text
    for reason in ("misclassifies 1 point", "WIDER"):
        user.keys("PgDown")
        user.click(reply.check_button)
        assert reason in cards(user, ItemRole.WRONG)[0].item.text


def test_after_a_restart_a_lesson_shows_its_progress_and_resumes(user, new_user):
    user.menu("lesson.kernels")
    user.keys("Shift+PgDown", "PgDown")
    other = new_user()
    assert "%" in other.window.commands["lesson.kernels"].text()
    other.menu("lesson.kernels")
    place = other.pixel(button(other, "next"))
    other.click(other.window.notices.button)
    assert other.pixel(button(other, "next")) == place
    assert other.window.lessons.index == user.window.lessons.index > 1


def test_an_image_is_stored_in_the_lesson(user, tmp_path):
    Image.new("RGB", (90, 60), "#00ff00").save(image := tmp_path / "my photo.jpg")
    user.keys("Ctrl+L")
    editor = dialog()
    control("Insert an image").click()
    name_file(user, image)
    image.unlink()
    editor.ok.click()
    user.activate()
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "mine")
    open_file(user, tmp_path / "mine.marginlesson")
    panel = user.window.lessons.panel
    box = panel.text_view.column.positions[1][1]
    colour = (
        panel.text_view.grab().toImage().pixelColor(round(box.left() + 20), round(box.bottom() - 9))
    )
    assert colour.green() > 240 > 20 > colour.red()


def test_the_outline_has_thumbnails_and_moves_slides_and_sections(user):
    add_section(user, "a", Text="one")
    add_slide(user, Text="two")
    add_section(user, "b", Text="three")
    user.menu("author.outline")
    outline, lessons = user.window.outline, user.window.lessons

    def drop(source, target):
        outline.setCurrentItem(source)
        outline.move_current_to(outline.visualItemRect(target).topLeft() + QPoint(5, 2))

    picture = outline.topLevelItem(0).child(0).icon(0).pixmap(144, 96).toImage()
    assert len({picture.pixel(x, 48) for x in range(144)}) > 3
    drop(outline.topLevelItem(0).child(0), outline.topLevelItem(1).child(0))
    assert [(s.title, s.say) for s in lessons.lesson.slides] == [
        ("a", "two"),
        ("b", "one"),
        ("", "three"),
    ]
    drop(outline.topLevelItem(1), outline.topLevelItem(0))
    assert titles(user) == ["b", "a"] and lessons.slide.say == "one"


@pytest.mark.parametrize("picture", ["duality/matrices", "kernels/gram"])
def test_a_matrix_in_a_picture_has_the_lessons_type_size(user, play, picture):
    lessons = play({"say": "Look.", "picture": picture})
    view, size = lessons.picture_stack.currentWidget().view, lessons.panel.type_size
    matrix = view.map if picture == "kernels/gram" else view.constraints
    assert matrix.isVisible() and matrix.fontInfo().pixelSize() == size
    assert size > user.window.fontInfo().pixelSize()
    assert lessons.picture_stack.rect().contains(
        matrix.mapTo(lessons.picture_stack, matrix.rect().bottomRight())
    )
