"""The tool bar: what a newcomer should see without opening a menu."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import described
from marginlab.gui.state.commands import Commands

Buttons = Mapping[str, tuple[str, str]]
"""Each command or menu, with its label and the name of its Lucide icon, if it draws none."""

LEFT: list[Buttons] = [
    {
        "gallery.examples": ("Examples", "shapes"),
        "gallery.lessons": ("Lessons", "graduation-cap"),
    },
    {
        "class.positive": ("Class +1", ""),
        "class.negative": ("Class −1", ""),
        "class.chosen": ("", ""),
    },
    {
        "tool.point": ("Points", "mouse-pointer-click"),
        "tool.brush": ("Brush", "spray-can"),
        "tool.pan": ("Pan", "hand"),
        "chalk.new_point": ("Query", "circle-question-mark"),
    },
    {
        "points.type": ("Type", "keyboard"),
        "edit.snap": ("Snap", "magnet"),
    },
    {
        "edit.undo": ("Undo", "undo-2"),
        "edit.redo": ("Redo", "redo-2"),
        "zoom.fit": ("Fit", "scan"),
    },
]
RIGHT: list[Buttons] = [
    {
        "pins.keep": ("Compare", "pin"),
        "overlays": ("Overlays", "layers"),
        "gallery.study": ("Study", "microscope"),
        "tab.homework": ("Homework", "notebook-pen"),
    },
    {
        "teach": ("Teach", "pen-line"),
        "help.search": ("Search", "search"),
        "view.present": ("Present", "presentation"),
    },
]


class ToolBar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(20, 20))
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.buttons: dict[str, QToolButton] = {}

    def fill(self, commands: Commands, menus: Mapping[str, QMenu]) -> None:
        for groups in (LEFT, RIGHT):
            if groups is RIGHT:
                gap = QWidget()
                gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.addWidget(gap)
            for group in groups:
                if group is not groups[0]:
                    self.addSeparator()
                for name, (label, picture) in group.items():
                    if name in menus:
                        self._add_menu(name, label, picture, menus[name])
                    else:
                        self._add_command(name, label, picture, commands)

    def _add_command(self, name: str, label: str, picture: str, commands: Commands) -> None:
        action = commands[name]
        if label:
            action.setIconText(label)
        if picture:
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)
        self.addAction(action)
        button = self._keep(name, self.widgetForAction(action))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _add_menu(self, name: str, label: str, picture: str, menu: QMenu) -> None:
        action = self.addAction(icon(picture), label)
        action.setMenu(menu)
        button = self._keep(name, self.widgetForAction(action))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        described(button, label, label)

    def _keep(self, name: str, button: QWidget) -> QToolButton:
        assert isinstance(button, QToolButton)
        self.buttons[name] = button
        return button
