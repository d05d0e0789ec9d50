"""The View menu."""

from PySide6.QtGui import QKeySequence

from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.scene.display import LEGEND

_ZOOM = 1.4


class Viewing:
    def __init__(
        self, workspace: Workspace, commands: Commands, plot: PlotView, table: PointsTable
    ) -> None:
        self.document, self._plot = workspace.document, plot
        document, add = self.document, commands.add
        add(
            "zoom.in",
            "Zoom &In",
            lambda: plot.zoom(_ZOOM),
            QKeySequence.StandardKey.ZoomIn,
            "Ctrl+=",
        )
        add("zoom.out", "Zoom &Out", lambda: plot.zoom(1 / _ZOOM), QKeySequence.StandardKey.ZoomOut)
        self.fit = add("zoom.fit", "Zoom to &Fit", plot.fit, "Ctrl+0", tip="Show all the points")
        self.equal = add(
            "zoom.equal",
            "E&qual Axes",
            plot.fit,
            tip="Keep distances and right angles true",
            checkable=True,
        )
        self.fractions = add(
            "view.fractions",
            "E&xact Values",
            document.set_fractions,
            "Ctrl+/",
            tip="Solve exactly, and write 5/18 or √2/2 in place of a decimal",
            checkable=True,
        )
        tip = "Write the settings under the plot, and so in exported figures"
        self.caption = add("view.caption", "&Caption", self._show_caption, tip=tip, checkable=True)
        self.legend = add("view.legend", "&Legend", self._show_legend, checkable=True)
        table.add_commands(commands)
        for name, key in (("side", "Ctrl+1"), ("table", "Ctrl+2")):
            commands.adopt(f"panel.{name}", workspace.docks[name].action, key)
        document.view_requested.connect(self._refresh)
        document.changed.connect(self._refresh)
        self._refresh()

    def _show_caption(self, on: bool) -> None:
        self.document.edit("Caption", lambda scene: scene.but(caption=on))

    def _show_legend(self, on: bool) -> None:
        self.document.edit("Legend", lambda scene: scene.with_hidden(LEGEND, not on))

    def _refresh(self) -> None:
        document = self.document
        self.equal.setChecked(self._plot.view.equal_aspect)
        self.fractions.setChecked(bool(document.fractions))
        self.caption.setChecked(document.scene.display.caption)
        self.legend.setChecked(LEGEND not in document.scene.display.hidden)
