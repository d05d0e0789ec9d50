"""The menu and tool bar commands for class labels: choose the class of the points that a click on
the plot adds, relabel the selected points, and add or remove a class."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QActionGroup, QIcon, QPainter, QPixmap

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.layers.markers import Marker
from marginlab.gui.look.theme import Theme
from marginlab.gui.state.commands import add_item
from marginlab.solver.scene.class_edits import with_another_class, without_class
from marginlab.solver.scene.scene import Scene
from marginlab.solver.tasks import NEGATIVE, POSITIVE


def as_item(name: str) -> str:
    """Returns a user's text escaped for a menu item, where & and tabs have a meaning."""
    return " ".join(name.replace("&", "&&").split())


def _icon(theme: Theme, code: int) -> QIcon:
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
        self.sides: dict[int, QAction] = {}
        group = QActionGroup(window)
        for code, name, sign, key in (
            (POSITIVE, "positive", "+1", "P"),
            (NEGATIVE, "negative", "−1", "N"),
        ):
            tip = f"A left click adds a point of class {sign}"
            choose = partial(self._choose, code)
            action = add(f"class.{name}", f"Class {sign}", choose, key, tip=tip, checkable=True)
            action.setIconVisibleInMenu(False)
            self.sides[code] = group.addAction(action)
        self.to_add = commands.add_list("class.chosen", "Class to Add")
        self.to_add.menuAction().setToolTip("The class that a left click adds (C)")
        self.next = add("class.next", "Next Class", lambda: self._choose(self.plot.code + 1), "C")
        self.new = add("class.new", "New Class", self._add, "Shift+C", tip="Add a class, up to 50")
        remove = commands.edit("Remove class", lambda scene: without_class(scene, plot.code))
        tip = "Remove the class and its points"
        self.remove = add("class.remove", "Remove Class", remove, tip=tip)
        self.change_to = commands.add_list("points.class", "Change Class")
        self._shown: object = None
        commands.bind(self.change_to.menuAction().setEnabled, lambda _: len(document.selection) > 0)
        document.changed.connect(self._refresh)
        document.appearance.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, code: int, *_: object) -> None:
        self.plot.code = code % len(self.document.scene.data.classes)
        self.plot.redraw()
        self._refresh()

    def _add(self) -> None:
        if self.document.edit("New class", with_another_class):
            self._choose(-1)
            self.document.tell(f"A click now adds class {self.document.scene.data.classes[-1]}.")

    def _relabel(self, code: int) -> None:
        def change(scene: Scene) -> Scene:
            return scene.but(data=scene.data.labelled(self.document.selection, code))

        self.document.edit("Change class", change)

    def _refresh(self) -> None:
        scene, theme = self.document.scene, self.document.appearance.theme
        names, several = scene.data.classes, len(scene.class_pairs) > 1
        self.plot.code = code = min(self.plot.code, len(names) - 1 if several else POSITIVE)
        if (shown := (names, several, code, theme, scene.data.task)) == self._shown:
            return
        self._shown, classes = shown, scene.data.task.has_classes
        for side, action in self.sides.items():
            action.setIcon(_icon(theme, side))
            action.setChecked(side == code)
            action.setVisible(classes and not several)
        self.new.setEnabled(classes)
        menus = (self.to_add.menuAction(), self.change_to.menuAction())
        for action in (*menus, self.next, self.remove):
            action.setVisible(several)
        self.remove.setText(f"Remove Class {as_item(names[code])}")
        self.to_add.setIcon(_icon(theme, code))
        shortened = names[code] if len(names[code]) <= 11 else f"…{names[code][-10:]}"
        self.to_add.menuAction().setIconText(as_item(shortened))
        for menu, run in ((self.to_add, self._choose), (self.change_to, self._relabel)):
            for old in menu.actions():  # one of them may be running
                menu.removeAction(old)
                old.deleteLater()
            for each, name in enumerate(names if several else ()):
                add_item(menu, as_item(name), partial(run, each)).setIcon(_icon(theme, each))
