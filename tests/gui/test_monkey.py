"""Hundreds of random gestures, settings, undos, lesson steps and file operations.

`--seed` gives other monkeys, `--long` many more of them, and `--moves` makes each last longer. A
failure prints the moves that led to it. The monkey itself is in monkey/.
"""

from itertools import islice

from PySide6.QtCore import Qt

from tests.gui.files import dialogs
from tests.gui.monkey.checks import cells
from tests.gui.monkey.moves import Monkey
from tests.gui.monkey.tables import write_files
from tests.gui.user import Column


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
