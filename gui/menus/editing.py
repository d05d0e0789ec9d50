"""Undo, the commands on points, and the plot's tools."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from marginlab.gui.look.widgets import Field
from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.panels.status_bar import StatusBar
from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.tools import Tool
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene

from .classes import ClassCommands, as_item

_KEY = QKeySequence.StandardKey


def _undo_text(verb: str, label: str) -> str:
    return f"{verb} {as_item(label)}".strip()


def _used_for(use: Use, scene: Scene, rows: Rows) -> Scene:
    return scene.with_data(scene.data.used_for(rows, use))


class Editing:
    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        plot: PlotView,
        table: PointsTable,
        notices: NoticeBar,
        status_bar: StatusBar,
    ) -> None:
        self.workspace, self.document, self.plot = workspace, workspace.document, plot
        self._table, self._notices, self._status_bar = table, notices, status_bar
        document, add = self.document, commands.add
        self.undo = add("edit.undo", "&Undo", document.undo, _KEY.Undo, tip="Undo")
        self.redo = add(
            "edit.redo", "&Redo", document.redo, _KEY.Redo, "Ctrl+Y", "Ctrl+Shift+Z", tip="Redo"
        )
        self.add_row = add(
            "points.type",
            "T&ype a Point",
            self._add_row,
            "Ctrl+Return",
            "Ins",
            tip="Add a row to the table, then type x₁, Tab, x₂, Tab and the label",
        )
        edit = self._edit_selection
        self.flip = add("points.flip", "&Flip Label", edit("Flip label", Scene.flipped), "F")
        delete = add("points.delete", "&Delete", edit("Delete", Scene.without), "Del", "Backspace")
        move = edit("Move to test set", partial(_used_for, Use.TEST))
        tip = "Test points are drawn hollow, and are not used for training"
        test = add("points.test", "Move to Test Set", move, "T", tip=tip, keywords="split")
        move = edit("Move to training set", partial(_used_for, Use.TRAINING))
        text, tip = "Move to Tra&ining Set", "Train on these points again"
        train = add("points.train", text, move, "Shift+T", tip=tip, keywords="split")
        self.on_selection = [self.flip, delete, test, train]
        self.classes = ClassCommands(workspace, commands, plot)
        keys = ("Ctrl+Shift+Backspace", "Ctrl+Shift+Del")
        add(
            "points.clear",
            "De&lete All Points",
            self._clear,
            *keys,
            tip="Remove every point",
            keywords="clear empty",
        )
        add("select.all", "Select &All", lambda: document.select(self._all_rows()), _KEY.SelectAll)
        add("select.next", "Select Ne&xt Point", partial(self._step, 1), "J")
        add("select.previous", "Select Pre&vious Point", partial(self._step, -1), "Shift+J")
        add("select.none", "Cancel or Des&elect", self._escape, "Esc")
        self._add_tools(commands)

        self.popup = QMenu(workspace.window)
        self.popup.addActions([*self.on_selection, commands["points.class"]])
        self.plot.menu_requested.connect(lambda at: self.popup.popup(at.toPoint()))
        table.points.typed.connect(plot.mention_if_unseen)
        document.changed.connect(self._refresh)
        document.pointed.connect(self._refresh)
        self._refresh()

    def _add_tools(self, commands: Commands) -> None:
        group, self.tools = QActionGroup(self.workspace), {}
        for tool in Tool:
            choose, tip = partial(self._choose, tool), tool.hint.removesuffix(".")
            action = commands.add(
                tool.command,
                tool.title,
                choose,
                tool.key,
                tip=tip,
                checkable=True,
                keywords=tool.name,
            )
            self.tools[tool] = group.addAction(action)
        self.tools[Tool.POINT].setChecked(True)
        snap = partial(setattr, self.plot, "snap")
        self.snap = commands.add(
            "edit.snap", "Snap to &Grid", snap, "G", tip="Snap points to the grid", checkable=True
        )

    def _choose(self, tool: Tool, _: bool) -> None:
        self.plot.tool = tool
        self.plot.viewport().setCursor(tool.cursor)
        self._show_hint()
        self.plot.redraw()

    def _show_hint(self) -> None:
        back = "" if self.plot.tool is Tool.POINT else " Press V to edit points again."
        self._status_bar.hint.setText(self.plot.tool.hint_for(self.document.scene.data) + back)

    def _all_rows(self) -> Rows:
        return np.arange(len(self.document.scene.data))

    def _edit_selection(
        self, label: str, change: Callable[[Scene, Rows], Scene]
    ) -> Callable[[], object]:
        """Returns a command that makes this change to the points that are then selected."""
        return partial(self.document.edit, label, lambda s: change(s, self.document.selection))

    def _clear(self) -> None:
        self.document.edit("Clear", lambda scene: scene.without(self._all_rows()))

    def _add_row(self) -> None:
        self.plot.setFocus()  # finishes the cell that is being typed
        self.workspace.docks["table"].show()
        self._table.add_row(self.plot.class_for(left=True))

    def _step(self, by: int) -> None:
        if count := len(self.document.scene.data):
            selection = self.document.selection
            self.document.select([(selection[0] + by) % count if len(selection) else 0])
            self.plot.setFocus()

    def _escape(self) -> None:
        """Cancel one thing: a drag, a computation, a notice, typing, or else the selection."""
        document = self.document
        if self.plot.abandon_gesture():
            return
        if document.solving.busy:
            document.solving.cancel()
        elif document.stop_work:
            document.stop_work()
        elif self._notices.isVisible():
            self._notices.hide()
        elif isinstance(field := self.workspace.window.focusWidget(), Field):
            field.revert()
            self.plot.setFocus()  # where letters and digits are shortcuts again
        elif len(document.selection):
            document.select([])
        else:
            self.workspace.escaped.emit()

    def _refresh(self) -> None:
        history = self.document.history
        self.undo.setEnabled(len(history.past) > 1)
        self.undo.setText(_undo_text("&Undo", history.now.label if self.undo.isEnabled() else ""))
        self.redo.setEnabled(bool(history.future))
        self.redo.setText(_undo_text("&Redo", history.future[-1].label if history.future else ""))
        for action in self.on_selection:
            action.setEnabled(len(self.document.selection) > 0)
        self.flip.setVisible(self.document.scene.data.task.has_classes)
        self._show_hint()
