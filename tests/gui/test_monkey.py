"""Hundreds of random gestures, settings, undos, lesson steps and file operations.

`--seed` gives other monkeys, `--long` many more of them, and `--moves` makes each last longer. A
failure prints the moves that led to it. The monkey itself is in monkey/.
"""

import logging
import time
from itertools import islice
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt, QtMsgType

from marginlab.gui.jobs import background
from tests.gui.files import dialogs
from tests.gui.monkey.checks import cells
from tests.gui.monkey.hasty_user import HastyUser
from tests.gui.monkey.moves import STARTS, Monkey
from tests.gui.monkey.tables import write_files
from tests.gui.user import Column

HARMLESS = ("This plugin does not support", "Mouse event at")
"""How Qt's warnings begin when there is no screen, and when a test's mouse leaves a window."""


@pytest.fixture
def user(app, qtbot, monkeypatch):
    # By the wall clock, a busy machine would send other jobs to the worker than an idle one does.
    monkeypatch.setattr(background, "time", SimpleNamespace(perf_counter=time.process_time))
    yield (user := HastyUser(qtbot))
    user.leave()


def pytest_generate_tests(metafunc):
    options = metafunc.config.option
    count = len(STARTS) * (25 if options.long else 1)
    metafunc.parametrize("seed", range(options.seed, options.seed + count))


def complaints(caplog, qtlog):
    """The errors that MarginLab has logged, and Qt's warnings."""
    errors = [each.message for each in caplog.records if each.levelno >= logging.ERROR]
    warnings = [each.message for each in qtlog.records if each.type == QtMsgType.QtWarningMsg]
    return errors + [text for text in warnings if not text.startswith(HARMLESS)]


def test_monkey(user, seed, tmp_path, caplog, qtlog, pytestconfig):
    (folder := tmp_path / "files").mkdir()
    write_files(folder)
    start, table = user.document.scene, cells(user)
    monkey = Monkey(user, seed, folder)
    monkey.start_with(STARTS[seed % len(STARTS)])
    for step, move in enumerate(islice(monkey.moves(), pytestconfig.option.moves)):
        user.watch(monkey.chance(0.125))
        print("move", step, move.__name__, monkey.situation())
        move()
        monkey.tidy_up()
        monkey.check()
        assert not complaints(caplog, qtlog)

    # Undo leads all the way back.
    if user.window.lessons.lesson:
        user.menu("Lessons", "Leave")
        if dialogs.dialog():  # the monkey has written in the lesson
            dialogs.answer(user, "Discard")
    user.watch(False)
    user.window.study.open(None)
    user.focus(user.plot)
    for _ in user.document.history.past[1:]:
        user.keys("Ctrl+Z")
    assert user.document.scene is start
    user.document.set_fractions(False)
    user.window.table.sortByColumn(Column.NUMBER, Qt.AscendingOrder)
    assert cells(user) == table
    user.window.presenting.leave()
