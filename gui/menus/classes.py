"""The menu and tool bar commands for class labels: choose the class of the points that a click on
the plot adds, relabel the selected points, and add or remove a class."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QActionGroup, QIcon, QPainter, QPixmap

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.layers.markers import Marker
from marginlab.gui.look.theme import Theme
from marginlab.gui.look.widgets import menu_escaped
from marginlab.solver.scene.class_edits import with_another_class, without_class
from marginlab.solver.tasks import NEGATIVE, POSITIVE


def _marker_icon(theme: Theme, code: int) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        Marker(theme, 23).draw(painter, QPointF(32, 32), code)
    return QIcon(picture)


class ClassCommands:
    """The class commands. Two classes have a button each; more share one drop-down list."""

    def __init__(self, window: BaseWindow) -> None:
        document, commands, plot = window.document, window.commands, window.plot
        self.document, self.plot, add = document, plot, commands.add
        self._sign_actions: dict[int, QAction] = {}
        group = QActionGroup(window)
        signs = [(POSITIVE, "positive", "+1", "P"), (NEGATIVE, "negative", "−1", "N")]
        for code, name, sign, key in signs:
            tip = f"A left click adds a point of class {sign}"
            choose = partial(self._choose_class, code)
            action = add(f"class.{name}", f"Class {sign}", choose, key, tip=tip, checkable=True)
            action.setIconVisibleInMenu(False)
            self._sign_actions[code] = group.addAction(action)
        self._add_menu = commands.add_submenu("class.chosen", "Class to Add")
        self._add_menu.menuAction().setToolTip("The class that a left click adds (C)")
        self._next_action = add("class.next", "Next Class", self._choose_next, "C")
        tip = "Add a class, up to 50"
        self._new_action = add("class.new", "New Class", self._add_class, "Shift+C", tip=tip)
        remove = commands.undoable("Remove class", lambda s: without_class(s, plot.class_code))
        tip = "Remove the class and its points"
        self._remove_action = add("class.remove", "Remove Class", remove, tip=tip)
        self._relabel_menu = commands.add_submenu("points.class", "Change Class")
        self._shown_state: object = None
        enable = self._relabel_menu.menuAction().setEnabled
        commands.bind(enable, lambda _: len(document.selection) > 0)
        document.changed.connect(self._refresh)
        document.appearance.changed.connect(self._refresh)
        self._refresh()

    def _choose_class(self, code: int, *_: object) -> None:
        self.plot.class_code = code % len(self.document.scene.data.classes)
        self.plot.redraw()
        self._refresh()

    def _choose_next(self) -> None:
        self._choose_class(self.plot.class_code + 1)

    def _add_class(self) -> None:
        if self.document.edit("New class", with_another_class):
            self._choose_class(-1)
            name = self.document.scene.data.classes[-1]
            self.document.show_notice(f"A click now adds class {name}.")

    def _relabel(self, code: int) -> None:
        rows = self.document.selection
        self.document.edit("Change class", lambda s: s.but(data=s.data.with_labels(rows, code)))

    def _refresh(self) -> None:
        """Update the actions. A class's `code` is its index in the list of classes."""
        scene, theme = self.document.scene, self.document.appearance.theme
        names, several = scene.data.classes, len(scene.class_pairs) > 1
        last_code = len(names) - 1 if several else POSITIVE
        self.plot.class_code = code = min(self.plot.class_code, last_code)
        if (shown := (names, several, code, theme, scene.data.task)) == self._shown_state:
            return
        self._shown_state, classes = shown, scene.data.task.has_classes
        for side, action in self._sign_actions.items():
            action.setIcon(_marker_icon(theme, side))
            action.setChecked(side == code)
            action.setVisible(classes and not several)
        self._new_action.setEnabled(classes)
        menus = (self._add_menu, self._relabel_menu)
        for action in (*(m.menuAction() for m in menus), self._next_action, self._remove_action):
            action.setVisible(several)
        self._remove_action.setText(f"Remove Class {menu_escaped(names[code])}")
        self._add_menu.setIcon(_marker_icon(theme, code))
        shortened = names[code] if len(names[code]) <= 11 else f"…{names[code][-10:]}"
        self._add_menu.menuAction().setIconText(menu_escaped(shortened))
        for menu, run in zip(menus, (self._choose_class, self._relabel), strict=True):
            for old in menu.actions():  # one of them may be running
                menu.removeAction(old)
                old.deleteLater()
            for each, name in enumerate(names if several else ()):
                item = menu.addAction(menu_escaped(name), partial(run, each))
                item.setIcon(_marker_icon(theme, each))
