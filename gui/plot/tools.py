"""The mouse's tools on the main plot, such as adding points, panning and the pen."""

from enum import Enum

from PySide6.QtCore import Qt

from marginlab.solver.scene.data import Data

_CURSOR = Qt.CursorShape


class Tool(Enum):
    """A mode of the mouse, with its title, its shortcut, its cursor and its hint."""

    POINT = (
        "&Add Points",
        "V",
        _CURSOR.CrossCursor,
        "Click to add a point, right-click for the other class, drag to move, Delete to remove.",
    )
    BRUSH = (
        "&Spray Points",
        "B",
        _CURSOR.ArrowCursor,
        "Drag to spray points, right-drag for the other class.",
    )
    PAN = ("&Move the View", "H", _CURSOR.OpenHandCursor, "Drag to move the view, scroll to zoom.")
    NEW_POINT = (
        "Predict a &New Point",
        "Q",
        _CURSOR.CrossCursor,
        "Click to place a new point, which is not trained on. Drag it to see its prediction.",
    )
    POINTER = (
        "P&ointer",
        "O",
        _CURSOR.ArrowCursor,
        "Point, select and drag. A click adds nothing.",
    )
    PEN = ("&Pen", "D", _CURSOR.CrossCursor, "Drag to draw, right-drag to erase.")
    TEXT = (
        "&Text Label",
        "I",
        _CURSOR.IBeamCursor,
        "Click to write a label or to change one, drag to move it, right-click to erase it.",
    )

    def __init__(self, title: str, key: str, cursor: Qt.CursorShape, hint: str) -> None:
        self.title, self.key, self.cursor, self.hint = title, key, cursor, hint

    @property
    def command(self) -> str:
        """The identifier of the command that chooses it."""
        return f"tool.{self.name.lower()}"

    def hint_for(self, data: Data) -> str:
        """What the status bar says. Without classes, both buttons of the mouse add a point."""
        if self in (Tool.POINT, Tool.BRUSH, Tool.NEW_POINT) and not data.fits_plot:
            return "The plot does not show every feature, so type a point to add it."
        if data.task.has_classes or self not in (Tool.POINT, Tool.BRUSH):
            return self.hint
        if self is Tool.BRUSH:
            return "Drag to spray points."
        return "Click to add a point, drag to move, Delete to remove."

    @property
    def drags_points(self) -> bool:
        return self in (Tool.POINT, Tool.NEW_POINT, Tool.POINTER)
