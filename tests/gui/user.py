"""Drives a real window with real mouse and key events."""

import time
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.window import MainWindow
from marginlab.solver.learning.trained_model import train
from marginlab.solver.study.own_boundary import score_own_boundary
from marginlab.solver.text.points_table import ColumnKind, ResultsTable
from tests.gate import once_open

LEFT, RIGHT, MIDDLE = Qt.LeftButton, Qt.RightButton, Qt.MiddleButton


Column = IntEnum("Column", "NUMBER X1 X2 Y MARGIN ALPHA XI SUPPORT ROLE", start=0)
"""Where the columns stand for two classes in the plane."""


class User:
    def __init__(self, qtbot=None):
        self.qtbot, self.window = qtbot, MainWindow()
        self.document, self.plot = self.window.document, self.window.plot
        self._held = ()
        self.window.show()
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)

    def leave(self):
        self.window.close_guards.clear()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)

    def wait_until(self, condition):
        """The limit only ends a test that hangs."""
        deadline = time.monotonic() + 120
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.002)  # unlike Qt's own waits, this lets other threads run Python
            QApplication.processEvents()

    def settle(self):
        """Wait for the solution, the overlays, the tabs and the files, unless they are held."""

        def idle():
            tasks = self.window.findChildren(JobRunner)
            busy = any(task.busy and task.worker not in self._held for task in tasks)
            return not (busy or self.window.lessons.live_text.is_lagging)

        self.wait_until(idle)
        self.wait_until(idle)  # painting the answer can begin more work

    @contextmanager
    def holding(self, *workers):
        """Jobs begun inside the block stay in their worker, unfinished, until it ends.

        With no worker named, it is the solution that is held.
        """
        self._held, start = workers or (self.document.solver.worker,), JobRunner.start

        def start_held(task, job, *args, **options):
            if task.worker in self._held:
                start(task, partial(once_open, gate, job), try_on_gui_thread=False)
            else:
                start(task, job, *args, **options)

        with TemporaryDirectory() as folder:
            gate = Path(folder, "open")
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(JobRunner, "start", start_held)
                yield
            self._held = ()
            gate.touch()
            self.settle()

    def pixel(self, target):
        """A place in the window, from a point of the plane, a widget, or a place in the window."""
        if isinstance(target, QPoint):
            return target
        if hasattr(target, "mapTo"):
            return target.mapTo(self.window, target.rect().center())
        x, y = self.plot.mapping().to_pixels(target)
        return self.plot.viewport().mapTo(self.window, QPoint(round(x), round(y)))

    def move(self, target):
        QTest.mouseMove(self.window.windowHandle(), self.pixel(target))

    def press(self, target, button=LEFT, modifier=Qt.NoModifier):
        QTest.mousePress(self.window.windowHandle(), button, modifier, self.pixel(target))

    def release(self, target, button=LEFT, modifier=Qt.NoModifier):
        QTest.mouseRelease(self.window.windowHandle(), button, modifier, self.pixel(target))
        self.settle()

    def click(self, target, button=LEFT, modifier=Qt.NoModifier):
        at = self.pixel(target)
        self.press(at, button, modifier)
        self.release(at, button, modifier)

    def drag(self, start, end, button=LEFT, modifier=Qt.NoModifier, steps=4):
        start, end = self.pixel(start), self.pixel(end)
        self.press(start, button, modifier)
        for step in range(1, steps + 1):
            self.move(start + (end - start) * (step / steps))
        self.release(end, button, modifier)

    def keys(self, *shortcuts):
        for shortcut in shortcuts:
            combination = QKeySequence(shortcut)[0]
            target = QApplication.focusWindow() or self.window.windowHandle()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def focus(self, widget):
        """Put the keyboard on a control, in whichever window it is."""
        widget.activateWindow()
        assert QTest.qWaitForWindowActive(widget.window())
        widget.setFocus()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def fill(self, field, text):
        self.click(field)
        self.keys("Ctrl+A")
        self.type(text)
        self.keys("Return")

    def choose(self, box, text):
        """Pick from a combo box's list."""
        box.showPopup()
        view = box.view()
        view.setCurrentIndex(box.model().index(box.findText(text, Qt.MatchStartsWith), 0))
        QTest.keyClick(view, Qt.Key_Return)
        self.activate()
        self.settle()

    def action(self, *path):
        """A menu item and its menu, by its command's identifier or by the start of its title.

        Any titles before the last only choose among items of that title, so a test goes on
        working when its item moves to another menu.
        """
        *way, last = path
        command = self.window.commands.get(last)

        def items(menu, titles):
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
            for action in menu.actions():
                title = action.text().replace("&", "")
                if action is command or title.startswith(last):
                    passed = sum(any(each.startswith(step) for each in titles) for step in way)
                    yield (passed, -len(titles)), menu, action
                if action.menu():
                    yield from items(action.menu(), [*titles, title])

        found = list(items(self.window.menuBar(), []))
        assert found, f"No menu has {path}"
        return max(found, key=lambda item: item[0])[1:]

    def menu(self, *path):
        """Click a menu item."""
        menu, action = self.action(*path)
        assert action.isEnabled()
        if not QApplication.mouseButtons():
            self.move(QPoint(2, 2))  # Qt drops a click where the mouse was as the menu opened
        place = menu.actions().index(action)  # some menus make their items anew as they open
        menu.popup(self.window.mapToGlobal(QPoint(20, 20)))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[place]).center())
        if not QApplication.activeModalWidget():
            self.activate()
        self.settle()

    def cell(self, line, column):
        table = self.window.table
        rect = table.visualRect(table.model().index(line, column))
        return table.viewport().mapTo(self.window, rect.center())

    def column(self, column):
        """By its place or its heading."""
        model = self.window.table.model()
        if isinstance(column, str):
            column = [each.heading for each in model.columns].index(column)
        return [model.index(line, column).data() for line in range(model.rowCount())]

    def numbers(self, column):
        return np.array([float(text.replace("−", "-")) for text in self.column(column)])

    @property
    def results(self):
        return dict(self.window.side.results.shown.values())

    @property
    def status(self):
        return self.window.side.results.status.text()

    @property
    def notice(self):
        bar = self.window.notices
        return bar.label.text() if bar.isVisible() else ""

    def assert_table_is_fresh(self):
        """The table shows what a cold solve of the scene gives."""
        scene, shown = self.document.scene, self.window.table.model().table
        trained = None if self.document.frame().hides_optimum else train(scene.data, scene.model)
        optimum = trained and trained.solutions[scene.class_pair].answer
        whole = trained if trained and trained.answers and not trained.failure else None
        fresh = ResultsTable(scene, optimum, whole, score_own_boundary(scene), file_units=True)
        fresh.hide(scene.display)
        for seen, column in zip(shown.columns, fresh.columns, strict=True):
            assert (seen.key, seen.values is None) == (column.key, column.values is None)
            if column.values is not None:
                scale = (
                    np.nanmax(column.values, initial=0) if column.kind == ColumnKind.ALPHA else 1
                )
                assert np.allclose(
                    seen.values, column.values, rtol=1e-6, atol=1e-6 * scale, equal_nan=True
                ), column.heading
