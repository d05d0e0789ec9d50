"""The View menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from marginlab.gui.layers.legend import HIDDEN
from marginlab.gui.look.widgets import add_action
from marginlab.solver.scene.scene import Names
from marginlab.solver.text.table import Column, headings

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_ZOOM = 1.4


class Viewing:
    def __init__(self, window: MainWindow) -> None:
        self.window, plot, document = window, window.plot, window.document
        menu = window.menus["View"]
        add = partial(add_action, menu)
        add("Zoom &In", lambda: plot.zoom(_ZOOM), QKeySequence.StandardKey.ZoomIn, "Ctrl+=")
        add("Zoom &Out", lambda: plot.zoom(1 / _ZOOM), QKeySequence.StandardKey.ZoomOut)
        self.fit = add("&Fit", plot.fit, "Ctrl+0", tip="Show all the points")
        self.equal = add(
            "&Equal Axes", plot.fit, tip="Keep distances and right angles true", checkable=True
        )
        menu.addSeparator()
        self.fractions = add(
            "F&ractions",
            document.set_fractions,
            "Ctrl+/",
            tip="Write 5/18, not 0.2778, where that is the exact value",
            checkable=True,
        )
        self.legend = add("&Legend", self._show_legend, checkable=True)
        sort = menu.addMenu("&Sort Table By")
        for column, heading in zip(Column, headings(Names()), strict=True):
            add_action(sort, heading, partial(self._sort, column))
        menu.addSeparator()
        for name, key in (("side", "Ctrl+1"), ("table", "Ctrl+2")):
            action = window.docks[name].toggleViewAction()
            action.setShortcut(key)
            menu.addAction(action)
            window.addAction(action)
        window.tool_bar.addActions([self.fit, self.fractions])
        document.view_requested.connect(self._refresh)
        document.changed.connect(self._refresh)
        self._refresh()

    def _show_legend(self, on: bool) -> None:
        self.window.document.edit("Legend", lambda scene: scene.with_overlay(HIDDEN, not on))

    def _sort(self, column: Column) -> None:
        """As a click on the heading does: again, and the order turns round."""
        header = self.window.table.horizontalHeader()
        order = type(header.sortIndicatorOrder())
        again = header.sortIndicatorSection() == column
        turned = again and header.sortIndicatorOrder() == order.AscendingOrder
        header.setSortIndicator(column, order.DescendingOrder if turned else order.AscendingOrder)

    def _refresh(self) -> None:
        document = self.window.document
        self.equal.setChecked(document.view is None or document.view.equal_aspect)
        self.fractions.setChecked(document.fractions)
        self.legend.setChecked(HIDDEN not in document.scene.overlays)
