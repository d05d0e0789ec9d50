"""Presenting: full screen, large type, and only the chosen panels.

A lesson chooses panels too, so both borrow the window's layout here, and it is given back when
neither needs it.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QLayout, QMenu, QToolBar, QToolButton, QWidget

from marginlab.gui.look.widgets import add_action, described
from marginlab.solver.lessons.lesson import PANELS

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_STUDY_SHARE = 0.46
_MOST_ROWS = 6
_ROOM_FOR_ALL = 120
"""The width, in digits, that holds the plot, a study tab and the side panel."""


def scale_for(screen: QSize) -> float:
    """A sharper projector is no larger, so half of its extra pixels go to the type."""
    sharpness = max(1, min(screen.width() / 1024, screen.height() / 768))
    return 1.45 * math.sqrt(sharpness)


class Presenting(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.active = window, False
        self._lesson_panels: Collection[str] | None = None
        self._layout: QByteArray | None = None
        self._borrowed = self._resizing = False
        self._state, self._size, self._font = window.windowState(), window.size(), window.font()

        menu = window.menus["View"]
        menu.addSeparator()
        tip = "Full screen, with large type and thick lines"
        keys = ("F5", "Shift+F5", "F11")  # a clicker's start button sends one of the first two
        self.action = add_action(
            menu, "Presenting &Mode", self._set, *keys, tip=tip, checkable=True
        )
        self.action.setAutoRepeat(False)
        choices = menu.addMenu("Panels to Prese&nt")
        self.chosen = {}
        for name in PANELS:
            dock = window.docks[name]
            self.chosen[name] = add_action(
                choices, dock.windowTitle(), self._make_room, checkable=True
            )
            dock.toggleViewAction().triggered.connect(lambda *_, name=name: self._remember(name))
        self.chosen["side"].setChecked(True)

        # The menu bar is hidden, and an interactive whiteboard has no keys.
        self.menus = QToolButton(window.plot, autoRaise=True)
        self.menus.setText("☰")
        described(self.menus, "Menus", "The menus. Esc or F5 stops presenting")
        popup = QMenu(self.menus)
        popup.addActions(window.menuBar().actions())
        self.menus.clicked.connect(lambda: popup.popup(self.menus.mapToGlobal(QPoint())))
        self.menus.hide()
        window.docks["study"].visibilityChanged.connect(self._make_room)
        window.installEventFilter(self)
        window.escaped.connect(self.leave)
        window.closed.connect(self.leave)

    def leave(self) -> None:
        self._set(False)

    def show_lesson_panels(self, panels: Collection[str] | None) -> None:
        """A step's panels, or None when the lesson is over."""
        self.borrow_layout()
        self._lesson_panels = panels
        self._arrange()

    def _set(self, on: bool) -> None:
        if on == self.active:
            return
        window, appearance = self.window, self.window.document.appearance
        self.borrow_layout()
        self.active = on
        self.action.setChecked(on)
        for bar in (window.menuBar(), window.tool_bar, window.status_bar):
            bar.setVisible(not on)
        self._hold_size(True)
        if on:
            self._state, self._font = window.windowState(), QApplication.font()
            self._size = window.size()
        appearance.set_scale(scale_for(window.screen().size()) if on else 1.0)
        self._scale_type(appearance.theme.scale)
        self.menus.setVisible(on)
        if on:
            window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        else:
            window.setWindowState(self._state)
            # The window gets its size back later, and its panels must then get theirs.
            self._resizing = window.size() != self._size
        self._arrange()
        self._hold_size(on)

    def _hold_size(self, held: bool) -> None:
        """Panels in large type, if only for a moment, would push the window off the screen."""
        if layout := self.window.layout():
            limit = QLayout.SizeConstraint
            layout.setSizeConstraint(limit.SetNoConstraint if held else limit.SetDefaultConstraint)
        if held:
            self.window.setMinimumSize(0, 0)

    def _scale_type(self, scale: float) -> None:
        font = QFont(self._font)
        font.setPointSizeF(font.pointSizeF() * scale)
        QApplication.setFont(font)  # a window's own font misses menus, tips and styled widgets
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        self.menus.resize(QSize(26, 26) * scale)
        for widget in self.window.findChildren(QWidget):
            if sheet := widget.styleSheet():  # it keeps the font that it was styled with
                widget.setStyleSheet(sheet)
        # Qt would learn the new least sizes too late for the layout that follows.
        for dock in self.window.docks.values():
            if layout := dock.layout():
                layout.invalidate()
                layout.activate()

    def borrow_layout(self) -> None:
        if not self._borrowed:
            self._borrowed, self._layout = True, self.window.saveState()

    def _give_back_layout(self) -> None:
        if self._layout is not None:
            # An overlay's tool bar goes by the scene, not by the layout.
            hidden = {bar: bar.isHidden() for bar in self.window.findChildren(QToolBar)}
            self.window.restoreState(self._layout)
            for bar, was_hidden in hidden.items():
                bar.setHidden(was_hidden)
        self._borrowed = False

    def _remember(self, name: str) -> None:
        if self.active and self._lesson_panels is None:
            self.chosen[name].setChecked(self.window.docks[name].toggleViewAction().isChecked())

    def _make_room(self, *_: object) -> None:
        if self.active:
            self._arrange()

    def _arrange(self, resized: bool = False) -> None:
        window, panels = self.window, self._lesson_panels
        if panels is None and not self.active:
            if self._borrowed or resized:
                self._give_back_layout()
            return
        if panels is None:
            panels = [name for name, action in self.chosen.items() if action.isChecked()]
        width = window.width()
        narrow = width < _ROOM_FOR_ALL * window.fontMetrics().horizontalAdvance("0")
        studying = window.study.current is not None
        window.docks["side"].setVisible("side" in panels and not (studying and narrow))
        window.docks["table"].setVisible("table" in panels)
        side = window.side.minimumSizeHint().width()
        docks = [window.docks["study"], window.docks["side"]]
        study = round(_STUDY_SHARE * (width - side * window.docks["side"].isVisible()))
        window.resizeDocks(docks, [study, side], Qt.Orientation.Horizontal)
        rows = min(len(window.document.scene.y), _MOST_ROWS) + 1.3  # with the heading
        table = round(rows * (window.fontMetrics().height() + 8))
        window.resizeDocks([window.docks["table"]], [table], Qt.Orientation.Vertical)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.WindowStateChange and not self.window.isFullScreen():
            self.leave()  # the desktop has its own ways out of full screen
        elif kind == QEvent.Type.Resize and (self.active or self._resizing):
            self._resizing = False
            self._arrange(resized=True)
        return False
