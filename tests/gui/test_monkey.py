"""Hundreds of random gestures, settings, undos, lesson steps and file operations.

`--seed` gives other monkeys, `--long` many more of them, and `--moves` makes each last longer. A
failure prints the moves that led to it. The monkey itself is in monkey/.
"""

from functools import cached_property
from itertools import count, islice

import pytest
from PySide6.QtCore import Qt

from marginlab.gui.jobs.background import Task, Worker
from tests.gui.files import dialogs
from tests.gui.monkey.checks import cells
from tests.gui.monkey.moves import Monkey
from tests.gui.monkey.tables import write_files
from tests.gui.user import Column, User

PATIENCE = 150
"""How often it looks whether the work is done."""


class HastyUser(User):
    """It stops a study view's long work, such as a grid search, once there is some to show."""

    @cached_property
    def workers(self):
        return self.window.findChildren(Worker)

    def settle(self):
        polls = count()

        def idle():
            if self.document.stop_work and next(polls) > PATIENCE:
                self.document.stop_work()
            busy = any(task.busy for each in self.workers for task in each.findChildren(Task))
            return not (busy or self.window.lessons.narration.lagging)

        self.wait_until(idle)
        self.wait_until(idle)  # painting the answer can begin more work


@pytest.fixture
def user(app, qtbot):
    yield (user := HastyUser(qtbot))
    user.leave()


def pytest_generate_tests(metafunc):
    options = metafunc.config.option
    metafunc.parametrize("seed", range(options.seed, options.seed + (75 if options.long else 3)))


def test_monkey(user, seed, tmp_path, caplog, pytestconfig):
    (folder := tmp_path / "files").mkdir()
    write_files(folder)
    start, table = user.document.scene, cells(user)
    monkey = Monkey(user, seed, folder)
    for step, move in enumerate(islice(monkey.moves(), pytestconfig.option.moves)):
        print(step, move.__name__)
        move()
        monkey.tidy_up()
        monkey.check()
        assert not [record for record in caplog.records if record.levelname == "ERROR"]

    # Undo leads all the way back.
    if user.window.lessons.lesson:
        user.menu("Lessons", "Leave")
        if dialogs.dialog():  # the monkey has written in the lesson
            dialogs.answer(user, "Discard")
    user.window.study.open(None)
    user.focus(user.plot)
    for _ in user.document.history.past[1:]:
        user.keys("Ctrl+Z")
    assert user.document.scene is start
    user.document.set_fractions(False)
    user.window.table.sortByColumn(Column.NUMBER, Qt.AscendingOrder)
    assert cells(user) == table
    user.window.presenting.leave()
