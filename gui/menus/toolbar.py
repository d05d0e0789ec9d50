"""The main window's tool bar: buttons for the commonest commands, with their icons and labels."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from marginlab.gui.look.icons import icon
from marginlab.gui.state.commands import Commands

_BUTTONS = """gallery.examples gallery.lessons | class.positive class.negative class.chosen tools
    points.type | edit.undo zoom.fit ... overlays gallery.study | help.search view.present"""
"""Each word is a command or a menu. "|" is a separator, and "..." takes up the spare room."""

_ICONS_AND_LABELS = {
    "gallery.examples": ("shapes", "Examples"),
    "gallery.lessons": ("graduation-cap", "Lessons"),
    "tool.point": ("mouse-pointer-click", ""),
    "tool.brush": ("spray-can", ""),
    "tool.pan": ("hand", ""),
    "tool.pointer": ("mouse-pointer-2", ""),
    "tool.new_point": ("circle-question-mark", ""),
    "tool.pen": ("pen-line", ""),
    "tool.text": ("type", ""),
    "ink.erase": ("eraser", ""),
    "points.type": ("keyboard", ""),
    "edit.undo": ("undo-2", "Undo"),
    "zoom.fit": ("scan", ""),
    "answer.hide": ("eye-off", ""),
    "answer.next": ("eye", ""),
    "boundaries.save": ("pin", ""),
    "overlays": ("layers", ""),
    "gallery.study": ("microscope", "Study Views"),
    "help.search": ("search", "Search"),
    "view.present": ("presentation", "Present"),
}
"""The Lucide icon of each button here or on the presenter's tool bar, and any shorter label."""


class ToolBar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(20, 20))
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.buttons: dict[str, QToolButton] = {}

    def fill(self, commands: Commands, menus: Mapping[str, QMenu]) -> None:
        """Add the buttons. Call it once every command and menu exists."""
        actions = dict(commands)
        for name in ("tools", "overlays"):
            actions[name] = QAction(menus[name].menuAction().iconText(), self)
            actions[name].setMenu(menus[name])
        for name, (picture, label) in _ICONS_AND_LABELS.items():
            actions[name].setIcon(icon(picture))
            actions[name].setIconVisibleInMenu(False)
            actions[name].setIconText(label)
        for name in _BUTTONS.split():
            if name == "|":
                self.addSeparator()
            elif name == "...":
                self.addWidget(spacer := QWidget())
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            else:
                self.addAction(actions[name])
                if isinstance(button := self.widgetForAction(actions[name]), QToolButton):
                    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                    self.buttons[name] = button

        def show_tool(chosen: QAction) -> None:
            """Show the chosen tool on the one button that all the mouse's tools share."""
            actions["tools"].setIcon(chosen.icon())
            actions["tools"].setText(chosen.iconText())

        actions["tools"].setToolTip("Choose what the mouse does on the plot")
        if tools := commands["tool.point"].actionGroup():
            tools.triggered.connect(show_tool)
            show_tool(tools.checkedAction())
