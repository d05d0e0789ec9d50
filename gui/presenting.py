"""Presenting: full screen, large type, and only the chosen panels.

A lesson chooses panels too, so both borrow the window's layout here, and it is given back when
neither needs it.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from solver.lessons.lesson import PANELS

from .widgets import add_action, described

if TYPE_CHECKING:
    from .window import MainWindow

_STUDY_SHARE = 0.46
_ROOM_FOR_ALL = 130
"""The width, in digits, that holds the plot, a study tab and the side panel."""


class Presenting(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.active = window, False
        self._lesson_panels: Collection[str] | None = None
        self._layout: QByteArray | None = None
        self._state = window.windowState()

        menu = window.menus["View"]
        menu.addSeparator()
        tip = "Full screen, with large type and thick lines"
        keys = ("F5", "Shift+F5", "F11")  # a clicker's start button sends one of the first two
        self.action = add_action(menu, "Pr&esent", self._set, *keys, tip=tip, checkable=True)
        self.action.setAutoRepeat(False)
        choices = menu.addMenu("Panels to Prese&nt")
        self.chosen = {}
        for name in PANELS:
            dock = window.docks[name]
            self.chosen[name] = add_action(
                choices, dock.windowTitle(), self._arrange, checkable=True
            )
            dock.toggleViewAction().triggered.connect(partial(self._remember, name))
        self.chosen["side"].setChecked(True)

        # The menu bar is hidden, and an interactive whiteboard has no keys.
        self.menus = QToolButton(window.plot, autoRaise=True)
        self.menus.setText("☰")
        described(self.menus, "Menus", "The menus. Esc or F5 stops presenting")
        self.menus.setMenu(QMenu(self.menus))
        self.menus.menu().addActions(window.menuBar().actions())
        self.menus.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menus.hide()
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
        appearance.set_presenting(on)
        font = QFont()
        if on:
            font.setPointSizeF(font.pointSizeF() * appearance.theme.scale)
            self._state = window.windowState()
        window.setFont(font)
        for bar in (window.menuBar(), window.tool_bar, window.status_bar):
            bar.setVisible(not on)
        self.menus.adjustSize()
        self.menus.setVisible(on)
        self._arrange()
        if on:
            window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
            window.installEventFilter(self)
        else:
            window.removeEventFilter(self)
            window.setWindowState(self._state)

    def borrow_layout(self) -> None:
        if self._layout is None:
            self._layout = self.window.saveState()

    def _give_back_layout(self) -> None:
        if self._layout is not None:
            # An overlay's tool bar goes by the scene, not by the layout.
            hidden = {bar: bar.isHidden() for bar in self.window.findChildren(QToolBar)}
            self.window.restoreState(self._layout)
            for bar, was_hidden in hidden.items():
                bar.setHidden(was_hidden)
            self._layout = None

    def _remember(self, name: str, shown: bool) -> None:
        if self.active and self._lesson_panels is None:
            self.chosen[name].setChecked(shown)

    def _arrange(self, *_: object) -> None:
        window, panels = self.window, self._lesson_panels
        if panels is None and not self.active:
            self._give_back_layout()
            return
        if panels is None:
            panels = [name for name, action in self.chosen.items() if action.isChecked()]
        width = window.screen().size().width() if self.active else window.width()
        narrow = width < _ROOM_FOR_ALL * window.fontMetrics().horizontalAdvance("0")
        studying = window.study.current is not None
        window.docks["side"].setVisible("side" in panels and not (studying and narrow))
        window.docks["table"].setVisible("table" in panels)
        side = window.side.minimumSizeHint().width()
        docks = [window.docks["study"], window.docks["side"]]
        study = round(_STUDY_SHARE * (width - side * window.docks["side"].isVisible()))
        window.resizeDocks(docks, [study, side], Qt.Orientation.Horizontal)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The desktop has its own ways out of full screen.
        if event.type() == QEvent.Type.WindowStateChange and not self.window.isFullScreen():
            self.leave()
        elif event.type() == QEvent.Type.Resize:
            self._arrange()
        return False
