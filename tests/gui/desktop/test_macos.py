"""What Cocoa does to a program, done to it on any system."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.gui.user import Column
from tests.program import FOUR_POINTS, FROM_CHECKOUT, ROOT, run, scripted


def test_an_argument_that_comes_again_as_an_event_keeps_its_options(home):
    body = """
        from PySide6.QtCore import Qt
        from PySide6.QtGui import QFileOpenEvent
        from PySide6.QtTest import QTest
        from marginlab.gui.jobs.background import JobRunner

        def after(*files):
            for file in files:
                app.sendEvent(app, QFileOpenEvent(file))
            while any(task.busy for task in window.findChildren(JobRunner)):
                QTest.qWait(20)
            return window.document.origin

        first = after()
        print(after("points.txt", "rbf") is first, window.document.scene.model.kernel.name)
        print(after("points.txt") is first, repr(window.notices.label.text()))
        app.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
        print(after("./--hard").title)
    """
    command = scripted([*FROM_CHECKOUT, "points.txt", "--kernel", "rbf", "--hard"], home, body)
    for name in ("points.txt", "--hard"):
        (home / name).write_text(FOUR_POINTS)
    result = run(command, home, QT_QPA_PLATFORM="offscreen")
    echoed, asked_for, later = result.stdout.splitlines()
    assert (echoed, later) == ("True rbf", "--hard")
    assert asked_for.startswith("False") and "rbf" not in asked_for


def test_a_process_that_only_draws_takes_no_place_in_the_dock(home):
    code = f"""if True:
        import sys; sys.path.insert(0, {str(ROOT)!r}); import solver
        from marginlab.gui.look.pages import start_headless_qt
        from PySide6.QtWidgets import QApplication
        sys.platform = "darwin"
        start_headless_qt()
        print(QApplication.platformName(), QApplication.font().family())
    """
    assert run([sys.executable, "-c", code], home).stdout == "offscreen MarginLab Sans\n"


def test_a_menu_that_asks_with_no_text_leaves_a_digit_to_the_table(user):
    def kept(key, modifier=Qt.NoModifier):
        event = QKeyEvent(QEvent.ShortcutOverride, key, modifier)
        event.ignore()
        QApplication.sendEvent(QApplication.focusWidget(), event)
        return event.isAccepted()

    user.click(user.cell(0, Column.X1))
    assert kept(Qt.Key_3) and not kept(Qt.Key_3, Qt.AltModifier) and not kept(Qt.Key_F)
    user.click(user.cell(0, Column.ALPHA))
    assert not kept(Qt.Key_3)
