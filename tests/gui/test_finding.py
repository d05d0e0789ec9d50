"""The tool bar, the galleries and the search box."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginlab.gui.look.gallery import Gallery
from marginlab.gui.menus.galleries import thumbnail_frame
from marginlab.solver.scene.recipes import SHAPES
from marginlab.solver.study.tabs import TABS
from tests.program import ROOT


def gallery(user, name):
    user.click(user.window.tool_bar.buttons[f"gallery.{name}"])
    popup = QApplication.activePopupWidget()
    assert isinstance(popup, Gallery)
    assert user.window.geometry().contains(popup.geometry())
    return {card.title: card for card in popup.cards}


def pick(user, card):
    QTest.mouseClick(card, Qt.LeftButton)
    assert QApplication.activePopupWidget() is None
    user.settle()


def search(user, text):
    user.activate()
    user.keys("Ctrl+F")
    box = QApplication.activePopupWidget()
    QTest.keyClicks(box.field, text)
    return box


def test_each_button_is_in_view_and_labelled_at_1280_wide(user):
    user.menu("Examples", "Three classes")
    bar = user.window.tool_bar
    assert user.window.width() == 1280 >= bar.sizeHint().width()
    shown = [button for button in bar.buttons.values() if button.isVisible()]
    assert all(button.text() and not button.icon().isNull() for button in shown)
    assert {button.text() for button in shown} > {"Examples", "Lessons", "Undo", "Present"}


def test_an_example_is_chosen_from_its_picture(user):
    cards = gallery(user, "examples")
    assert list(cards) == ["Four points", *(title for title, _ in SHAPES.values())]
    pick(user, cards["Rings"])
    assert user.document.scene.data.recipe.shape == "rings"


def test_every_lesson_has_a_picture_with_a_boundary(user):
    cards = gallery(user, "lessons")
    assert len(cards) == len(list(ROOT.glob("resources/lessons/*")))
    for name, make_scene in user.window.commands.gallery_scenes.items():
        if name.startswith("lesson."):
            assert thumbnail_frame(make_scene).solution.status == "optimal", name
    pick(user, cards["Kernels"])
    assert "Kernels" in user.window.lessons.lesson.title


def test_every_study_tab_has_a_card_that_the_keys_reach(user):
    cards = gallery(user, "study")
    assert set(cards) == {tab.title for tab in TABS.values()}
    for key in (Qt.Key_Down, Qt.Key_Right, Qt.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget().focusWidget(), key)
    user.settle()
    (name,) = (name for name, tab in TABS.items() if tab.title == list(cards)[1])
    assert user.window.study.pages[name].isVisible()


def test_the_arrows_go_down_a_column_and_keep_the_card_in_view(user):
    cards = gallery(user, "examples").values()
    popup = QApplication.activePopupWidget()
    for _ in cards:
        QTest.keyClick(popup.focusWidget(), Qt.Key_Down)
        assert popup.focusWidget().visibleRegion().boundingRect() == popup.focusWidget().rect()
    assert popup.focusWidget().pos().toTuple() == max(
        (card.pos().toTuple() for card in cards), key=lambda at: (at[1], -at[0])
    )
    popup.close()


def test_the_search_has_room_for_titles(user):
    box = search(user, "")
    assert box.list.columnWidth(0) > box.width() / 3
    box.close()


def test_each_command_is_found_by_its_name(user):
    box = search(user, "")
    for name, action in user.window.commands.items():
        if action.isVisible() and not action.menu():
            box.field.setText(action.iconText())
            assert action in [item.action for item in box.results], name
    box.close()


@pytest.mark.parametrize(
    ("text", "title"),
    [("RINGS", "Rings"), ("try alpha", "Try α"), ("exp fig pdf", "Figure as PDF…")],
)
def test_the_best_match_comes_first(user, text, title):
    box = search(user, text)
    assert box.results[0].title == title
    box.close()


def test_features_are_found_by_the_words_that_users_know(user):
    box = search(user, "")
    for text, title in {
        "split the data": "1. Split",
        "test set": "1. Split",
        "confusion": "3. Test: Scores",
        "accuracy": "3. Test: Scores",
        "normalize": "Standardise",
        "import excel": "Open…",
        "gaussian": "RBF",
        "query": "Predict a New Point",
        "dark mode": "Dark",
        "pan": "Move the View",
        "screenshot": "Figure as PNG…",
        "fractions": "Exact Values",
        "complementary slackness": "KKT",
    }.items():
        box.field.setText(text)
        assert title in [item.title for item in box.results[:6]], text
    box.close()


def test_a_view_within_a_tab_is_opened_from_the_search(user):
    QTest.keyClick(search(user, "gram matrix").field, Qt.Key_Return)
    user.settle()
    assert (user.window.study.current, user.window.study.view) == ("kernels", "gram")


def test_only_the_first_run_points_to_the_lessons(new_user):
    first, second = new_user(), new_user()
    for user in (first, second):
        user.window.galleries.suggest_lessons_once()
    assert first.notice and not second.notice and not first.window.notices.details.isVisible()
    first.activate()
    first.click(first.window.notices.button)
    assert QApplication.activePopupWidget().accessibleName() == "Lessons"
    QApplication.activePopupWidget().close()


def test_enter_runs_a_command_or_makes_a_choice_of_the_side_panel(user):
    for text in ("moons", "rbf"):
        QTest.keyClick(search(user, text).field, Qt.Key_Return)
        user.settle()
    scene = user.document.scene
    assert (scene.data.recipe.shape, scene.model.kernel.name) == ("moons", "rbf")


def test_a_folded_setting_is_found_and_unfolded_only_when_it_is_used(user):
    user.click(user.window.side.settings.margin.buttons["soft"])
    box, variants = search(user, "squared"), user.window.side.settings.variants
    assert not variants.loss.isVisible()
    QTest.keyClick(box.field, Qt.Key_Return)
    user.settle()
    assert user.document.scene.model.loss == "squared" and variants.fold.is_expanded


@pytest.mark.parametrize(("text", "why"), [("zzz(", "No command"), ("redo", "Not available")])
def test_what_cannot_run_says_so_and_changes_nothing(user, text, why):
    scene, box = user.document.scene, search(user, text)
    QTest.keyClick(box.field, Qt.Key_Return)
    assert (
        box.isVisible() and box.description.text().startswith(why) and user.document.scene is scene
    )
    box.close()
