"""Presenting mode, for a projector: full screen, large text, and only the chosen panels."""

import math

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.plot.tools import Tool
from marginlab.gui.state.workspace import LayoutMode
from marginlab.solver.lessons.lesson import PANELS

_PRESENTER_COMMANDS = """tool.pointer tool.point tool.new_point tool.pen tool.text ink.erase
    answer.hide answer.next boundaries.save edit.undo"""
"""The buttons of the tool bar that is shown beside the plot while presenting."""


def presenting_scale(screen: QSize) -> float:
    """Returns the factor by which text and lines grow on a screen of this size.

    A sharper projector is no larger, so the factor grows as the square root of its resolution.
    """
    sharpness = max(1, min(screen.width() / 1024, screen.height() / 768))
    return 1.45 * math.sqrt(sharpness)


class PresentingMode(QObject):
    def __init__(self, window: BaseWindow, tool_bar: QToolBar) -> None:
        super().__init__(window)
        self.window, self.workspace, self._main_bar = window, window.workspace, tool_bar
        self.is_active, self._previous_tool, add = False, window.plot.tool, window.commands.add
        self._normal_state, self._normal_font = window.windowState(), window.font()

        tip = "Full screen, with large type and thick lines"
        keys = ("F5", "Shift+F5", "F11")  # a clicker's start button sends one of the first two
        text = "Presenting &Mode"
        self.action = add("view.present", text, self._set_active, *keys, tip=tip, checkable=True)
        self.action.setAutoRepeat(False)
        self._panel_actions = {}
        for name in PANELS:
            toggle, show = window.area.panels[name].action, self._show_chosen_panels
            toggle.triggered.connect(lambda *_, name=name: self._record_panel_choice(name))
            choice = add(f"to_present.{name}", toggle.text(), show, checkable=True)
            self._panel_actions[name] = choice
        self._panel_actions["side"].setChecked(True)

        self._presenter_bar = QToolBar("Presenter’s tools", movable=False)
        self._presenter_bar.setObjectName("palette")
        # The menu bar is hidden, and an interactive whiteboard has no keys.
        self.menu_button = QToolButton(autoRaise=True)
        self.menu_button.setIcon(icon("menu"))
        with_tip(self.menu_button, "Menus", "Show the menus. Esc or F5 stops presenting")
        self._popup = QMenu(self.menu_button)
        self.menu_button.clicked.connect(self._show_menus)
        self._presenter_bar.iconSizeChanged.connect(self.menu_button.setIconSize)
        self._presenter_bar.addWidget(self.menu_button)
        self._presenter_bar.addActions([window.commands[n] for n in _PRESENTER_COMMANDS.split()])
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self._presenter_bar)
        self._presenter_bar.hide()
        window.installEventFilter(self)
        self.workspace.escape_pressed.connect(self.leave)
        self.workspace.closed.connect(self.leave)

    def leave(self) -> None:
        self._set_active(False)

    def _show_menus(self) -> None:
        self._popup.addActions(self.window.menuBar().actions())
        self._popup.popup(self.menu_button.mapToGlobal(QPoint()))

    def _set_active(self, on: bool) -> None:
        if on == self.is_active:
            return
        window = self.window
        self._borrow_layout()
        self.is_active = on
        self.action.setChecked(on)
        for bar in (window.menuBar(), self._main_bar, window.statusBar()):
            bar.setVisible(not on)
        if on:
            self._normal_state, self._normal_font = window.windowState(), QApplication.font()
        self._scale_fonts(presenting_scale(window.screen().size()) if on else 1.0)
        self._presenter_bar.setVisible(on)
        # One stray click must not add a point to the lecture's data.
        tool = Tool.POINTER if on else self._previous_tool
        self._previous_tool = window.plot.tool
        window.commands[tool.command].trigger()
        if on:
            window.setWindowState(self._normal_state | Qt.WindowState.WindowFullScreen)
            self.workspace.arrange()
        else:
            window.setWindowState(self._normal_state)
            self.workspace.leave_mode(LayoutMode.PRESENTING)

    def _scale_fonts(self, scale: float) -> None:
        font = QFont(self._normal_font)
        font.setPointSizeF(font.pointSizeF() * scale)
        QApplication.setFont(font)  # a window's own font misses menus, tips and styled widgets
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        self._presenter_bar.setIconSize(QSize(15, 15) * scale)
        self.workspace.document.appearance.set_scale(scale)

    def _borrow_layout(self) -> None:
        panels = [name for name, action in self._panel_actions.items() if action.isChecked()]
        self.workspace.enter_mode(LayoutMode.PRESENTING, panels)

    def _record_panel_choice(self, name: str) -> None:
        if self.is_active and LayoutMode.LESSON not in self.workspace.active_modes:
            self._panel_actions[name].setChecked(self.workspace.panels[name].action.isChecked())
            self._borrow_layout()

    def _show_chosen_panels(self, *_: object) -> None:
        if self.is_active:
            self._borrow_layout()
            self.workspace.arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and not self.window.isFullScreen():
            self.leave()  # the desktop has its own ways out of full screen
        return False
