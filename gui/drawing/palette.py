"""Gives each class, saved boundary or other line on the plot its own colour and dash pattern."""

from PySide6.QtGui import QColor, QPen

from marginlab.gui.look.theme import Theme
from marginlab.solver.scene.scene import Scene

_ON_LIGHT = ("#00875f", "#b8308f", "#8a6d00", "#5553d6", "#008591", "#8c4a2f", "#5f7f00", "#60666e")
_ON_DARK = ("#4fd1a1", "#f58bcb", "#e3d44f", "#a5a8ff", "#5fdbe6", "#d9a58a", "#b2d95a", "#b9c0c9")
_DASHES: tuple[tuple[float, ...], ...] = ((), (6, 2), (6, 2, 1, 2), (2.5, 1.5), (9, 2, 1, 2, 1, 2))


def series_colour(theme: Theme, index: int) -> str:
    """One of a cycle of colours, which all differ from those of the classes +1 and −1."""
    colours = _ON_DARK if QColor(theme.paper).lightness() < 128 else _ON_LIGHT
    return colours[index % len(colours)]


def class_colour(theme: Theme, code: int) -> str:
    """The colours repeat after ten classes; `Marker` then gives each of them another shape."""
    code %= 2 + len(_ON_LIGHT)
    return (theme.negative, theme.positive)[code] if code < 2 else series_colour(theme, code - 2)


def sign_colours(theme: Theme, scene: Scene) -> tuple[str, str]:
    """The colours of the classes that are −1 and +1 in the problem that is shown."""
    if len(scene.class_pairs) == 1:
        return theme.negative, theme.positive
    pair = scene.class_pair
    negative = theme.muted if pair.negative is None else class_colour(theme, pair.negative)
    return negative, class_colour(theme, pair.positive)


def dashed(pen: QPen, index: int) -> QPen:
    """The pen with one of a cycle of dash patterns, of which the first is solid."""
    pen = QPen(pen)
    pen.setDashPattern(_DASHES[index % len(_DASHES)])
    return pen
