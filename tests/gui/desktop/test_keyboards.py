"""Shortcuts on other keyboards than the American one."""

import subprocess

import pytest
from PySide6.QtCore import Qt

from tests.program import FROM_CHECKOUT, environment, linux_only, scripted, wait_for
from tests.screen import running, xvfb

# Each command only says that it was called.
REPORT = """
    from PySide6.QtCore import QEventLoop
    for name, action in window.commands.items():
        if action.shortcuts():
            action.setCheckable(False)
            action.triggered.disconnect()
            action.triggered.connect(lambda *_, name=name: print(name, flush=True))
    window.plot.setFocus()
    loop = QEventLoop()
    while not window.isActiveWindow():
        loop.processEvents(QEventLoop.WaitForMoreEvents)
    window.document.blockSignals(True)
    for action in window.commands.values():
        action.setVisible(True)
        action.setEnabled(True)
    print("ready", flush=True)
    loop.exec()
"""
X_NAMES = {
    "+": "plus",
    "-": "minus",
    "/": "slash",
    "?": "question",
    "[": "bracketleft",
    "]": "bracketright",
    "Backspace": "BackSpace",
    "Del": "Delete",
    "Esc": "Escape",
    "PgDown": "Next",
    "PgUp": "Prior",
}


def for_xdotool(shortcut):
    *modifiers, key = shortcut.toString().split("+")
    if not key:
        modifiers, key = modifiers[:-1], "+"
    key = X_NAMES.get(key, key.lower() if len(key) == 1 else key)
    return "+".join([*map(str.lower, modifiers), key])


@linux_only
@pytest.mark.parametrize("layout", ["de", "fr"])
def test_each_shortcut_that_a_menu_shows_runs_its_own_command(user, layout, tmp_path, home):
    keys = {n: for_xdotool(a.shortcut()) for n, a in user.window.commands.items() if a.shortcuts()}
    said = tmp_path / "said.txt"
    with xvfb(tmp_path) as screen, said.open("w") as out:
        env = environment(home, DISPLAY=screen.display)
        subprocess.run(["setxkbmap", layout], env=env, check=True)
        command = scripted(FROM_CHECKOUT, home, REPORT)
        with running(["openbox"], env=env), running(command, env=env, stdout=out):
            wait_for(said.read_text, "the window")
            screen.xdotool("key", *keys.values())
            wait_for(lambda: said.read_text().split()[-1] == list(keys)[-1], "the last key")
    assert said.read_text().split() == ["ready", *keys]


def test_a_mac_laptop_has_a_key_for_each_command(user):
    missing = {Qt.Key_Insert, Qt.Key_Delete}
    keys = {name: action.shortcuts() for name, action in user.window.commands.items()}
    assert not [n for n, each in keys.items() if each and {k[0].key() for k in each} <= missing]
