import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginlab.solver.lessons.lessonfile import load_lesson
from tests.gui.files.dialogs import (
    answer,
    control,
    dialog,
    drop,
    name_file,
    open_file,
    pick,
    question,
)
from tests.gui.lessons.writing import (
    add_section,
    add_slide,
    board,
    titles,
    titles_of,
    turn_to,
    write,
)


def test_a_lesson_is_written_saved_and_opened_in_another_window(user, new_user, tmp_path):
    user.click((2, 0))
    user.menu("Lessons", "New Lesson")
    write(Lesson="Mine", Section="Start", Text="Look <here>.", Formula=r"\alpha_n")
    turn_to("Task")
    write(Try="Drag.")
    turn_to("Question")
    pick(user, "Kind", "A number")
    write(Question="How hard?", Answer="alpha[selected]")
    answer(user, "OK")
    add_slide(user, Text="It is {{alpha[3]}}.")
    user.click((1, 1.5))
    user.keys("5")
    user.window.study.open("duality", "matrices")
    add_section(user, "More")
    user.menu("Lessons", "Save Lesson")
    name_file(user, tmp_path / "mine")
    assert not user.window.lessons.is_unsaved

    other = new_user()
    other.menu("Lessons", "Open Lesson")
    name_file(other, tmp_path / "mine.marginlesson")
    assert board(other) == "Start\nLook <here>.\n\\alpha_n\nTry. Drag.\nHow hard?"
    other.keys("PgDown")
    assert board(other).endswith("It is 1.")
    other.keys("PgDown")
    assert other.document.scene.same_as(user.document.scene) and len(other.document.scene.data) == 5
    assert (
        "hulls" in other.document.scene.display.overlays and other.window.study.view == "matrices"
    )


def test_sections_are_edited_moved_removed_and_put_back(user):
    for title in "abc":
        add_section(user, title)
    user.menu("Lessons", "Move or", "Move Section Earlier")
    assert titles(user) == ["a", "c", "b"] and user.window.lessons.index == 1
    for recapture, count in ((False, 4), (True, 5)):
        user.click((1, 1.5))
        user.menu("Lessons", "Edit Slide")
        write(Section="d")
        if recapture:
            QTest.keyClick(dialog().use_window, Qt.Key_Space)
        answer(user, "OK")
        assert len(user.window.lessons.lesson.slides[1].scene.training.y) == count
    user.menu("Lessons", "Move or", "Remove Section")
    assert titles(user) == ["a", "b"]
    user.click(user.window.notices.button)
    assert titles(user) == ["a", "d", "b"]


def test_the_editor_keeps_what_was_typed_until_it_is_right(user):
    add_section(user, "", Text="Keep me.", Formula=r"\frac{")
    assert "cannot be typeset" in control("Problem").text()
    write(Formula="x")
    answer(user, "OK")
    assert "title is empty" in control("Problem").text() and not user.window.lessons.lesson
    write(Section="Now")
    answer(user, "OK")
    assert user.window.lessons.lesson.slides[0].say == "Keep me."


def test_an_unsaved_lesson_is_asked_about_before_it_is_lost(user, tmp_path):
    add_section(user, "a", Lesson="Mine")
    for item in ("Leave", "Kernels", "New Lesson"):
        user.menu("Lessons", item)
        assert "Mine" in question()
        answer(user, "Cancel")
    user.window.close()
    answer(user, "Save")
    name_file(user, tmp_path / "missing" / "mine")
    assert user.window.isVisible() and "Cannot write" in user.notice
    user.window.close()
    answer(user, "Save")
    name_file(user, tmp_path / "mine")
    assert not user.window.isVisible()
    assert load_lesson(tmp_path / "mine.marginlesson").title == "Mine"


def test_closing_asks_once_about_the_work_and_once_about_the_lesson(user):
    user.click((1, 1.5))
    add_section(user, "a")
    user.window.close()
    answer(user, "Discard")
    assert "lesson" in question()
    answer(user, "Discard")
    assert not user.window.isVisible()


def test_opening_the_lesson_that_is_being_saved_shows_the_new_sections(user, tmp_path):
    add_section(user, "a")
    user.menu("Lessons", "Save Lesson")
    name_file(user, path := tmp_path / "mine.marginlesson")
    add_section(user, "b")
    open_file(user, path)
    answer(user, "Save")
    assert titles(user) == ["a", "b"]


def test_a_changed_built_in_lesson_is_never_saved_over_the_original(user, tmp_path):
    user.menu("Lessons", "Cases")
    user.menu("Lessons", "Move or", "Remove Section")
    user.menu("Lessons", "Save Lesson")
    name_file(user, tmp_path / "short")
    assert titles_of(load_lesson(tmp_path / "short.marginlesson")) == titles(user)


def test_data_opens_inside_ones_own_lesson_but_ends_a_built_in_one(user, tmp_path):
    (path := tmp_path / "data.csv").write_text("x1,x2,y\n0,0,-1\n1,2,1\n3,1,1\n")
    user.menu("Lessons", "Cases")
    open_file(user, path)
    assert user.window.lessons.lesson is None
    add_section(user, "a")
    open_file(user, path)
    assert titles(user) == ["a"] and user.document.origin.title == "data.csv"


def test_the_save_key_saves_new_sections(user, tmp_path):
    add_section(user, "a")
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "mine")
    add_section(user, "b")
    user.keys("Ctrl+S")
    assert titles_of(load_lesson(tmp_path / "mine.marginlesson")) == ["a", "b"]


def counts(path):
    return [len(slide.scene.data) for slide in load_lesson(path).slides]


@pytest.fixture
def path(user, tmp_path):
    """A saved lesson of two sections is open, at its first."""
    for title in "ab":
        add_section(user, title)
    user.keys("PgUp", "Ctrl+S")
    name_file(user, tmp_path / "mine")
    return tmp_path / "mine.marginlesson"


def test_saving_a_new_lesson_keeps_the_points_added_to_a_section(user, tmp_path):
    for title in "ab":
        add_section(user, title)
    user.keys("PgUp")
    user.click((3, 2))
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "mine")
    assert "sections: 1" in user.notice and not user.window.isWindowModified()
    user.keys("PgDown", "Ctrl+Q")
    assert not user.window.isVisible() and counts(tmp_path / "mine.marginlesson") == [5, 4]


def test_in_a_lesson_from_a_file_the_save_key_saves_the_lesson(path, new_user):
    other = new_user()
    drop(other, path)
    other.click((3, 2))
    other.keys("Ctrl+S")
    assert dialog() is None and counts(path) == [5, 4]
    other.keys("PgDown", "PgUp")
    assert len(other.document.scene.data) == 5


@pytest.mark.parametrize(("reply", "expected"), [("Save", [5, 4]), ("Leave It Out", [4, 4])])
def test_saving_asks_about_a_changed_section_that_is_out_of_sight(user, path, reply, expected):
    user.click((3, 2))
    user.keys("PgDown", "Ctrl+S")
    assert "sections: 1" in question()
    answer(user, reply)
    assert counts(path) == expected


def test_leaving_and_closing_ask_about_a_changed_section(user, path):
    user.click((3, 2))
    user.keys("PgDown")
    user.menu("Lessons", "Leave")
    answer(user, "Cancel")
    user.keys("Ctrl+Q")
    assert "sections: 1" in question()
    answer(user, "Save")
    assert not user.window.isVisible() and counts(path) == [5, 4]


def test_a_changed_setting_stays_in_its_slide_and_is_asked_about(user, path):
    user.fill(user.window.side.settings.C, "0.25")
    user.keys("PgDown", "PgUp")
    assert user.document.scene.model.C == 0.25
    user.keys("PgDown", "Ctrl+Q")
    answer(user, "Save")
    changed, other = (slide.scene.model for slide in load_lesson(path).slides)
    assert (changed.C, changed.hard, other.hard) == (0.25, False, True)


def test_a_lesson_that_was_written_here_resumes_after_a_restart(user, path, new_user):
    add_slide(user, Text="More")
    user.keys("Ctrl+S", "Ctrl+Q")
    other = new_user()
    other.menu("File", "Open Recent", "1  mine")
    other.click(other.window.notices.button)
    assert other.window.lessons.index == 1


def test_a_change_that_was_reset_or_became_a_new_section_leaves_its_section_alone(user, path):
    user.click((3, 2))
    add_section(user, "c")
    user.click((3, 1))
    user.menu("Lessons", "Restore the Scene")
    user.keys("Ctrl+S")
    assert dialog() is None and counts(path) == [4, 5, 4]


def test_other_work_begun_within_a_lesson_is_asked_about_after_it(user, path):
    user.keys("Ctrl+N")
    user.click((1, 1))
    user.keys("PgDown")
    user.menu("Lessons", "Leave")
    user.keys("Ctrl+Q")
    assert "“Untitled” (1 point)" in question()


def test_a_lesson_saved_in_another_window_is_not_replaced_in_silence(user, path, new_user):
    other = new_user()
    drop(other, path)
    add_section(other, "c")
    other.keys("Ctrl+S")
    user.activate()
    user.keys("Ctrl+S")
    assert "another window" in question() and len(counts(path)) == 3
    answer(user, "Replace")
    assert len(counts(path)) == 2


def test_esc_in_the_editor_asks_only_if_something_was_typed(user):
    user.keys("Ctrl+L")
    QTest.keyClick(dialog(), Qt.Key_Escape)
    assert dialog() is None
    for reply in ("Discard", "Keep"):
        user.activate()
        user.keys("Ctrl+L")
        write(Text=reply)
        QTest.keyClick(dialog(), Qt.Key_Escape)
        answer(user, "Cancel")
        assert control("Text").toPlainText() == reply
        QTest.keyClick(dialog(), Qt.Key_Escape)
        answer(user, reply)
        assert dialog() is None
    assert [slide.say for slide in user.window.lessons.lesson.slides] == ["Keep"]


def said(user):
    return [slide.say for slide in user.window.lessons.lesson.slides]


def test_slides_are_moved_and_removed_and_the_section_keeps_its_title(user):
    add_section(user, "a", Text="one")
    for text in ("two", "three"):
        add_slide(user, Text=text)
    user.keys("PgUp")
    user.menu("Lessons", "Move or", "Move Slide Earlier")
    assert said(user) == ["two", "one", "three"] and board(user) == "a\ntwo"
    user.menu("Lessons", "Move or", "Remove Slide")
    assert said(user) == ["one", "three"] and titles(user) == ["a"]
    user.click(user.window.notices.button)
    assert said(user) == ["two", "one", "three"]
    add_section(user, "b", Text="four")
    user.menu("Lessons", "Move or", "Move Section Earlier")
    assert said(user) == ["four", "two", "one", "three"] and titles(user) == ["b", "a"]


def test_a_point_added_to_a_slide_is_saved_in_the_later_slides_of_its_section_only(user, path):
    add_slide(user, Text="two")
    add_slide(user, Text="three")
    user.keys("PgUp")
    user.click((3, 2))
    user.keys("Ctrl+S")
    assert counts(path) == [4, 5, 5, 4]


def test_the_preview_has_the_scenes_numbers_and_a_misspelt_name_is_refused(user):
    user.keys("Ctrl+L")
    write(Text="It is {{marign}}.")
    answer(user, "OK")
    assert "marign" in control("Problem").text()
    write(Text="It is {{margin}}.")
    user.wait_until(lambda: "It is 0.707." in control("Preview").accessibleDescription())
    turn_to("Question")
    pick(user, "Kind", "Multiple")
    write(Question="Wide?", **{"Choice 1": "Yes", "Right 1": "margin > 1", "Choice 2": "No"})
    write(**{"Right 2": "margin <= 1", "Why 2": "Just so."})
    answer(user, "OK")
    user.click(user.window.lessons.panel.text_view.choice_buttons[1])
    assert board(user).endswith("Right. Just so.")


def test_editing_a_built_in_slide_without_typing_changes_nothing_in_it(user):
    user.menu("Lessons", "Lecture B")
    lessons = user.window.lessons
    before = lessons.lesson.slides
    kinds = {(b.question and b.question.kind, b.picture, b.slider): n for n, b in enumerate(before)}
    for index in kinds.values():
        lessons.go_to(index)
        user.keys("Ctrl+Shift+L")
        answer(user, "OK")
        assert lessons.slide is not before[index] and vars(lessons.slide) == vars(before[index])


def test_an_open_tab_becomes_the_slides_picture_with_the_view_that_it_shows(user):
    user.menu("Study", "Geometry")
    user.click(user.window.study.pages["geometry"].choice.buttons["sum"])
    user.keys("Ctrl+L")
    write(Section="Shadows")
    turn_to("Picture")
    pick(user, "Picture", "Geometry")
    answer(user, "OK")
    lessons = user.window.lessons
    assert lessons.slide.picture == "geometry/sum" and user.window.study.current is None
    assert (
        lessons.picture_stack.isVisible()
        and lessons.picture_stack.currentWidget().view_name == "sum"
    )


@pytest.mark.parametrize("keys", [("Shift+PgDown", "Shift+PgUp"), ("PgDown", "PgUp")])
def test_points_added_before_and_after_a_visit_to_another_section_are_all_saved(user, path, keys):
    user.click((3, 2))
    user.click((3, 1))
    user.keys(*keys)
    assert len(user.document.scene.data) == 6
    user.click((1, 1.5))
    user.keys("Ctrl+S", "Ctrl+Q")
    assert not user.window.isVisible() and counts(path) == [7, 4]
