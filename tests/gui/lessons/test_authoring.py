from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginlab.solver.lessons.lessonfile import load_lesson
from tests.gui.files.dialogs import answer, control, dialog, name_file, open_file, pick, question


def write(**texts):
    for name, text in texts.items():
        control(name).selectAll()
        QTest.keyClick(control(name), Qt.Key_Delete)
        QTest.keyClicks(control(name), text)


def add_step(user, title, **texts):
    user.keys("Ctrl+L")
    write(Step=title, **texts)
    answer(user, "OK")


def titles(user):
    return [step.title for step in user.window.lessons.lesson.steps]


def test_a_lesson_is_written_saved_and_opened_in_another_window(user, new_user, tmp_path):
    user.click((2, 0))
    user.menu("Lessons", "New Lesson")
    write(Lesson="Mine", Step="Start", Text="Look <here>.", Formula=r"\alpha_n", Try="Drag.")
    answer(user, "Add a Question")
    write(Question="How hard?")
    pick(user, "Answer", "α of")
    answer(user, "OK")
    user.click((1, 1.5))
    user.keys("5")
    user.window.study.open("qp", "matrices")
    add_step(user, "More")
    user.menu("Lessons", "Save Lesson")
    name_file(user, tmp_path / "mine")
    assert not user.window.lessons.unsaved

    other = new_user()
    other.menu("Lessons", "Open Lesson")
    name_file(other, tmp_path / "mine.marginlesson")
    panel = other.window.lessons.panel
    other.keys("A")
    assert (panel.text.text(), panel.formula.latex) == ("Look <here>.", r"\alpha_n")
    assert panel.questions[0].answer.text() == "α of point 3 = 1"
    other.keys("PgDown")
    assert other.document.scene.same_as(user.document.scene) and len(other.document.scene.y) == 5
    assert "hulls" in other.document.scene.overlays and other.window.study.view == "matrices"


def test_steps_are_edited_moved_removed_and_put_back(user):
    for title in "abc":
        add_step(user, title)
    user.menu("Lessons", "Move Step Earlier")
    assert titles(user) == ["a", "c", "b"] and user.window.lessons.index == 1
    for recapture, count in ((False, 4), (True, 5)):
        user.click((1, 1.5))
        user.menu("Lessons", "Edit Step")
        write(Step="d")
        if recapture:
            QTest.keyClick(dialog().recapture, Qt.Key_Space)
        answer(user, "OK")
        assert len(user.window.lessons.lesson.steps[1].scene.y) == count
    user.menu("Lessons", "Remove Step")
    assert titles(user) == ["a", "b"]
    user.click(user.window.notices.button)
    assert titles(user) == ["a", "d", "b"]


def test_the_editor_keeps_what_was_typed_until_it_is_right(user):
    add_step(user, "", Text="Keep me.", Formula=r"\frac{")
    assert "cannot be typeset" in control("Problem").text()
    write(Formula="x")
    answer(user, "OK")
    assert "title is empty" in control("Problem").text() and not user.window.lessons.lesson
    write(Step="Now")
    answer(user, "OK")
    assert user.window.lessons.lesson.steps[0].text == "Keep me."


def test_an_unsaved_lesson_is_asked_about_before_it_is_lost(user, tmp_path):
    add_step(user, "a", Lesson="Mine")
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
    add_step(user, "a")
    user.window.close()
    answer(user, "Discard")
    assert "lesson" in question()
    answer(user, "Discard")
    assert not user.window.isVisible()


def test_opening_the_lesson_that_is_being_saved_shows_the_new_steps(user, tmp_path):
    add_step(user, "a")
    user.menu("Lessons", "Save Lesson")
    name_file(user, path := tmp_path / "mine.marginlesson")
    add_step(user, "b")
    open_file(user, path)
    answer(user, "Save")
    assert titles(user) == ["a", "b"]


def test_a_changed_built_in_lesson_is_never_saved_over_the_original(user, tmp_path):
    user.menu("Lessons", "Cases")
    user.menu("Lessons", "Remove Step")
    user.menu("Lessons", "Save Lesson")
    name_file(user, tmp_path / "short")
    assert [step.title for step in load_lesson(tmp_path / "short.marginlesson").steps] == titles(
        user
    )


def test_data_opens_inside_ones_own_lesson_but_ends_a_built_in_one(user, tmp_path):
    (path := tmp_path / "data.csv").write_text("x1,x2,y\n0,0,-1\n1,2,1\n3,1,1\n")
    user.menu("Lessons", "Cases")
    open_file(user, path)
    assert user.window.lessons.lesson is None
    add_step(user, "a")
    open_file(user, path)
    assert titles(user) == ["a"] and user.document.origin.title == "data.csv"


def test_the_save_key_saves_new_steps(user, tmp_path):
    add_step(user, "a")
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "mine")
    add_step(user, "b")
    user.keys("Ctrl+S")
    assert [step.title for step in load_lesson(tmp_path / "mine.marginlesson").steps] == ["a", "b"]
