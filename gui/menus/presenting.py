"""Presenting mode, for a projector: full screen, large text, and only the chosen panels."""

import math

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.plot.tools import Tool
from marginlab.gui.state.workspace import Borrower
from marginlab.solver.lessons.lesson import PANELS

_PALETTE = """tool.pointer tool.point tool.new_point tool.pen tool.text ink.erase
    answer.hide answer.next boundaries.save edit.undo"""
"""The commands that stand beside the plot while presenting."""


def scale_for(screen: QSize) -> float:
    """Returns the factor by which type and lines grow on a screen of this size.

    A sharper projector is no larger, so half of its extra pixels go to the type.
    """
    sharpness = max(1, min(screen.width() / 1024, screen.height() / 768))
    return 1.45 * math.sqrt(sharpness)


class Presenting(QObject):
    def __init__(self, window: BaseWindow, tool_bar: QToolBar) -> None:
        super().__init__(window)
        self.window, self.workspace, self._tool_bar = window, window.workspace, tool_bar
        self.active, self._tool, commands = False, window.plot.tool, window.commands
        self._state, self._font = window.windowState(), window.font()

        tip = "Full screen, with large type and thick lines"
        keys = ("F5", "Shift+F5", "F11")  # a clicker's start button sends one of the first two
        self.action = commands.add(
            "view.present", "Presenting &Mode", self._set, *keys, tip=tip, checkable=True
        )
        self.action.setAutoRepeat(False)
        self.chosen = {}
        for name in PANELS:
            dock = window.docks[name]
            self.chosen[name] = commands.add(
                f"to_present.{name}", dock.action.text(), self._show_chosen_panels, checkable=True
            )
            dock.action.triggered.connect(lambda *_, name=name: self._remember(name))
        self.chosen["side"].setChecked(True)

        self.palette = QToolBar("Presenter’s tools", movable=False)
        self.palette.setObjectName("palette")
        # The menu bar is hidden, and an interactive whiteboard has no keys.
        self.menus = QToolButton(autoRaise=True)
        self.menus.setIcon(icon("menu"))
        with_tip(self.menus, "Menus", "Show the menus. Esc or F5 stops presenting")
        self._popup = QMenu(self.menus)
        self.menus.clicked.connect(self._show_menus)
        self.palette.iconSizeChanged.connect(self.menus.setIconSize)
        self.palette.addWidget(self.menus)
        self.palette.addActions([commands[name] for name in _PALETTE.split()])
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.palette)
        self.palette.hide()
        window.installEventFilter(self)
        self.workspace.escaped.connect(self.leave)
        self.workspace.closed.connect(self.leave)

    def leave(self) -> None:
        self._set(False)

    def _show_menus(self) -> None:
        self._popup.addActions(self.window.menuBar().actions())
        self._popup.popup(self.menus.mapToGlobal(QPoint()))

    def _set(self, on: bool) -> None:
        if on == self.active:
            return
        window = self.window
        self._borrow_layout()
        self.active = on
        self.action.setChecked(on)
        for bar in (window.menuBar(), self._tool_bar, window.statusBar()):
            bar.setVisible(not on)
        if on:
            self._state, self._font = window.windowState(), QApplication.font()
        self._scale_type(scale_for(window.screen().size()) if on else 1.0)
        self.palette.setVisible(on)
        # One stray click must not add a point to the lecture's data.
        tool, self._tool = Tool.POINTER if on else self._tool, window.plot.tool
        window.commands[tool.command].trigger()
        if on:
            window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
            self.workspace.arrange()
        else:
            window.setWindowState(self._state)
            self.workspace.give_back_layout(Borrower.PRESENTING)

    def _scale_type(self, scale: float) -> None:
        font = QFont(self._font)
        font.setPointSizeF(font.pointSizeF() * scale)
        QApplication.setFont(font)  # a window's own font misses menus, tips and styled widgets
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        self.palette.setIconSize(QSize(15, 15) * scale)
        self.workspace.document.appearance.set_scale(scale)

    def _borrow_layout(self) -> None:
        panels = [name for name, action in self.chosen.items() if action.isChecked()]
        self.workspace.borrow_layout(Borrower.PRESENTING, panels)

    def _remember(self, name: str) -> None:
        if self.active and Borrower.LESSON not in self.workspace.borrowers:
            self.chosen[name].setChecked(self.workspace.docks[name].action.isChecked())
            self._borrow_layout()

    def _show_chosen_panels(self, *_: object) -> None:
        if self.active:
            self._borrow_layout()
            self.workspace.arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and not self.window.isFullScreen():
            self.leave()  # the desktop has its own ways out of full screen
        return False
