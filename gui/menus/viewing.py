"""The commands that zoom the plot, and that choose how it and its numbers are shown."""

from functools import partial

from PySide6.QtGui import QKeySequence

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.solver.scene.display import LEGEND

_ZOOM = 1.4
_KEY = QKeySequence.StandardKey


def add_view_commands(window: BaseWindow) -> None:
    document, commands, plot = window.document, window.commands, window.plot
    add, edit = commands.add, commands.edit
    add("zoom.in", "Zoom &In", partial(plot.zoom, _ZOOM), _KEY.ZoomIn, "Ctrl+=")
    add("zoom.out", "Zoom &Out", partial(plot.zoom, 1 / _ZOOM), _KEY.ZoomOut)
    add("zoom.fit", "Zoom to &Fit", plot.fit, "Ctrl+0", tip="Show all the points")
    tip = "Keep distances and right angles true"
    add("zoom.equal", "E&qual Axes", plot.fit, tip=tip, checked=lambda _: plot.view.equal_aspect)
    add(
        "view.fractions",
        "E&xact Values",
        document.set_fractions,
        "Ctrl+/",
        tip="Solve exactly, and write 5/18 or √2/2 in place of a decimal",
        checked=lambda _: document.fractions,
    )
    switch = edit("Caption", lambda scene, on: scene.but(caption=on))
    tip = "Write the settings under the plot, and so in exported figures"
    add("view.caption", "&Caption", switch, tip=tip, checked=lambda scene: scene.display.caption)
    switch = edit("Legend", lambda scene, on: scene.with_hidden(LEGEND, not on))
    add("view.legend", "&Legend", switch, checked=lambda scene: LEGEND not in scene.display.hidden)
    window.table.add_commands(commands)
    commands.adopt("panel.side", window.docks["side"].action, "Ctrl+1")
    commands.adopt("panel.table", window.docks["table"].action, "Ctrl+2")
