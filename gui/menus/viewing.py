"""The View menu's commands: zooming, the plot's display options, the panels and the theme."""

from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import settings
from marginlab.solver.scene.parts import Part

_SCHEMES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
_ZOOM = 1.4  # the factor of one step
_KEY = QKeySequence.StandardKey


def add_view_commands(window: BaseWindow) -> None:
    """Add the commands, and apply the colour scheme that was saved."""
    document, commands, plot = window.document, window.commands, window.plot
    add, edit = commands.add, commands.undoable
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
    switch = edit("Legend", lambda s, on: (s.with_revealed if on else s.with_hidden)(Part.LEGEND))
    add("view.legend", "&Legend", switch, checked=lambda s: s.display.shows(Part.LEGEND))
    window.table.add_commands(commands)
    commands.register("panel.side", window.area.panels["side"].action, "Ctrl+1")
    commands.register("panel.table", window.area.panels["table"].action, "Ctrl+2")

    def choose_scheme(scheme: str, _: bool) -> None:
        document.appearance.set_scheme(scheme)
        settings().setValue("theme", scheme)

    group, saved = QActionGroup(window), str(settings().value("theme"))
    for name, text in _SCHEMES.items():
        action = add(f"theme.{name}", text, partial(choose_scheme, name), checkable=True)
        group.addAction(action).setChecked(name in ("system", saved))
    if saved in _SCHEMES:
        document.appearance.set_scheme(saved)
