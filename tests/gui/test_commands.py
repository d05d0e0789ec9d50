import sys
from collections import Counter

import pytest
from PySide6.QtWidgets import QMenu


def reachable(holder):
    for action in holder.actions():
        yield action
        if action.menu():
            yield from reachable(action.menu())


def test_every_command_is_in_one_menu_and_no_key_has_two(user):
    commands, shown = user.window.commands, Counter(reachable(user.window.menuBar()))
    assert [name for name, action in commands.items() if shown[action] != 1] == []
    keys = Counter(key.toString() for action in commands.values() for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []


def test_an_identifier_cannot_be_taken_twice(user):
    with pytest.raises(ValueError, match=r"file\.save"):
        user.window.commands.add("file.save", "Keep", print)


def test_a_submenu_is_greyed_while_its_items_are(user):
    _, adjust = user.action("Overlays", "Adjust")
    assert not adjust.isEnabled()
    user.keys("1")
    assert adjust.isEnabled()


def test_the_menus_are_in_reach_while_presenting(user):
    user.keys("F5")
    user.click(user.window.presenting.menu_button)
    popup = user.window.presenting.menu_button.findChild(QMenu)
    assert popup.isVisible() and popup.actions() == user.window.menuBar().actions()
    popup.close()


def test_on_a_mac_no_shortcut_is_a_character_typed_with_option(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        digit = user.window.commands.add("test.digit", "Digit", print, "Alt+3")
        arrow = user.window.commands.add("test.arrow", "Arrow", print, "Alt+Left")
    assert [each.shortcut().toString() for each in (digit, arrow)] == ["Ctrl+Alt+3", "Alt+Left"]
