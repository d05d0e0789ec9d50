"""The Edit menu: Undo, the commands on points and on the selection, renaming and the tools."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.look.widgets import ValueField, menu_escaped
from marginlab.gui.plot.tools import Tool
from marginlab.gui.state.commands import Commands
from marginlab.solver.scene.data import SIGN_NAMES, Data, Use, default_feature_names
from marginlab.solver.scene.scene import Scene

from .classes import ClassCommands

_KEY = QKeySequence.StandardKey
_MAX_FEATURES_RENAMED = 8


class EditCommands:
    def __init__(self, window: BaseWindow) -> None:
        self.window, self.document, self.plot = window, window.document, window.plot
        commands, add = window.commands, window.commands.add
        self._add_undo_and_redo(commands)
        self._add_point_commands(commands)
        self._add_tool_commands(commands)
        add("select.all", "Select &All", self._select_all, _KEY.SelectAll)
        add("select.next", "Select Ne&xt Point", partial(self._select_next, 1), "J")
        add("select.previous", "Select Pre&vious Point", partial(self._select_next, -1), "Shift+J")
        add("select.none", "Cancel or Des&elect", self._cancel_one_thing, "Esc")
        add("data.rename", "Rena&me Axes and Classes…", partial(_ask_for_names, window))
        window.table.points.typed.connect(self.plot.mention_if_unseen)

    def _add_undo_and_redo(self, commands: Commands) -> None:
        def refresh() -> None:
            past, future = self.document.history.past, self.document.history.future
            undo.setEnabled(len(past) > 1)
            redo.setEnabled(bool(future))
            undo.setText(f"&Undo {menu_escaped(past[-1].label)}" if len(past) > 1 else "&Undo")
            redo.setText(f"&Redo {menu_escaped(future[-1].label)}" if future else "&Redo")

        undo = commands.add("edit.undo", "&Undo", self.document.undo, _KEY.Undo, tip="Undo")
        keys = (_KEY.Redo, "Ctrl+Y", "Ctrl+Shift+Z")
        redo = commands.add("edit.redo", "&Redo", self.document.redo, *keys, tip="Redo")
        self.document.changed.connect(refresh)
        refresh()

    def _add_point_commands(self, commands: Commands) -> None:
        document, edit = self.document, commands.undoable

        def use_for(use: Use, scene: Scene) -> Scene:
            return scene.with_data(scene.data.with_use(document.selection, use))

        tip = "Add a row to the table, then type x₁, Tab, x₂, Tab and the label"
        commands.add("points.type", "T&ype a Point", self._add_row, "Ctrl+Return", "Ins", tip=tip)

        add = partial(commands.add, enabled=lambda _: len(document.selection))
        run = edit("Flip label", lambda scene: scene.with_flipped(document.selection))
        flip = add("points.flip", "&Flip Label", run, "F")
        commands.bind(flip.setVisible, lambda scene: scene.data.task.has_classes)
        run = edit("Delete", lambda scene: scene.without_rows(document.selection))
        delete = add("points.delete", "&Delete", run, "Del", "Backspace")
        run = edit("Move to test set", partial(use_for, Use.TEST))
        tip = "Test points are drawn hollow, and are not used for training"
        test = add("points.test", "Move to Test Set", run, "T", tip=tip, keywords="split")
        run = edit("Move to training set", partial(use_for, Use.TRAINING))
        text, tip = "Move to Tra&ining Set", "Train on these points again"
        train = add("points.train", text, run, "Shift+T", tip=tip, keywords="split")
        self.class_commands = ClassCommands(self.window)
        self.context_menu = QMenu(self.window)
        self.context_menu.addActions([flip, delete, test, train, commands["points.class"]])
        self.plot.menu_requested.connect(lambda at: self.context_menu.popup(at.toPoint()))

        run = edit("Clear", lambda scene: scene.without_rows(np.arange(len(scene.data))))
        keys, tip = ("Ctrl+Shift+Backspace", "Ctrl+Shift+Del"), "Empty the plot of every point"
        commands.add("points.clear", "De&lete All Points", run, *keys, tip=tip, keywords="clear")

    def _add_tool_commands(self, commands: Commands) -> None:
        group, add = QActionGroup(self.window), partial(commands.add, checkable=True)
        for tool in Tool:
            choose, tip = partial(self._choose_tool, tool), tool.hint.removesuffix(".")
            action = add(tool.command, tool.title, choose, tool.key, tip=tip, keywords=tool.name)
            group.addAction(action).setChecked(tool is Tool.POINT)
        commands.bind(self.window.status_bar.hint.setText, self._tool_hint)
        snap = partial(setattr, self.plot, "snap")
        add("edit.snap", "Snap to &Grid", snap, "G", tip="Snap points to the grid")

    def _choose_tool(self, tool: Tool, _: bool) -> None:
        self.plot.tool = tool
        self.plot.viewport().setCursor(tool.cursor)
        self.window.status_bar.hint.setText(self._tool_hint(self.document.scene))
        self.plot.redraw()

    def _tool_hint(self, scene: Scene) -> str:
        hint = self.plot.tool.hint_for(scene.data)
        return hint if self.plot.tool is Tool.POINT else f"{hint} Press V to edit points again."

    def _select_all(self) -> None:
        self.document.select(np.arange(len(self.document.scene.data)))

    def _add_row(self) -> None:
        self.plot.setFocus()  # finishes the cell that is being typed
        self.window.area.panels["table"].show()
        self.window.table.start_new_point(self.plot.class_for_button(left=True))

    def _select_next(self, offset: int) -> None:
        if count := len(self.document.scene.data):
            selection = self.document.selection
            self.document.select([(selection[0] + offset) % count if len(selection) else 0])
            self.plot.setFocus()

    def _cancel_one_thing(self) -> None:
        """Cancel one thing: a drag, a computation, a notice, typing, or else the selection."""
        document = self.document
        if self.plot.cancel_gesture():
            return
        if document.solver.busy:
            document.solver.cancel()
        elif document.stop_work:
            document.stop_work()
        elif self.window.notices.isVisible():
            self.window.notices.hide()
        elif isinstance(field := self.window.focusWidget(), ValueField):
            field.revert()
            self.plot.setFocus()  # where letters and digits are shortcuts again
        elif len(document.selection):
            document.select([])
        else:
            self.window.workspace.escape_pressed.emit()


def _ask_for_names(window: BaseWindow) -> None:
    """Show the form that renames the features, and the classes or the regression target."""
    form, data = Form(window, "Rename Axes and Classes"), window.document.scene.data

    def field(title: str, name: str, default: str) -> QLineEdit:
        tip = "Its name on the plot, in the table and in exports"
        return form.add_text(title, tip, name, default)

    default = default_feature_names(min(len(data.features), _MAX_FEATURES_RENAMED))
    axes = ("&Horizontal axis", "&Vertical axis")
    titles = axes if len(default) == 2 else [f"Feature {x}" for x in default]
    features = [*map(field, titles, data.features, default)]
    target, classes = [], []
    if data.task.has_targets:
        target = [field("&Target", data.target_name, Data.target_name)]
    elif data.task.has_classes and len(data.classes) == 2:
        sides = ("&Positive class", "&Negative class")
        classes = [*map(field, sides, data.classes[::-1], SIGN_NAMES[::-1])][::-1]
    elif data.task.has_classes:
        numbered = [f"Class {number}" for number in range(1, len(data.classes) + 1)]
        classes = [*map(field, numbered, data.classes, numbered)]

    def renamed(scene: Scene) -> Scene:
        return scene.but(
            features=_typed_names(features, data.features),
            classes=_typed_names(classes, data.classes),
            target_name=_typed_names(target, [data.target_name])[0],
        )

    form.open_then(lambda: window.document.edit("Rename", renamed))


def _typed_names(fields: list[QLineEdit], names: Sequence[str]) -> tuple[str, ...]:
    """Returns each field's text, or else its placeholder, and then any `names` with no field."""
    typed = [field.text().strip() or field.placeholderText() for field in fields]
    return (*typed, *names[len(typed) :])
