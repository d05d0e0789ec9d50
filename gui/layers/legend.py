"""The legend, in the corner where it hides the fewest points."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.look.lettering import Lettering
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.display import LEGEND

from .layer import Key
from .overlay import GuardedKey

_SIZES = (12, 11, 10)  # of the type, tried in turn
_NARROW = 560  # a plot this narrow gets the smallest type at once
_INSET, _PAD, _SYMBOL = 8, 4, 32
_WIDTH_STEP = 24  # so that the box doesn't shiver as its numbers change
_MOST_COUNTED = 1000
_GUARDED_WEIGHT = 4  # points that one knob or label counts as
_BASICS_UP_TO = 0.6  # of the plot's height


def paint_legend(
    canvas: Canvas, frame: Frame, basics: list[Key], overlays: list[list[Key]]
) -> QRectF:
    """Returns its box.

    Each overlay's keys are a group under a rule. The basic keys give way if room is short.
    """
    notes = []
    if not canvas.viewport.view.equal_aspect:
        notes = [Key("Unequal axes: angles and distances are distorted")]
    if LEGEND in frame.scene.display.hidden:
        basics, overlays = [], []
    room = canvas.viewport.rect.adjusted(_INSET, _INSET, -_INSET, -_INSET)
    share = _BASICS_UP_TO if canvas.on_screen and any(overlays) else 1
    sizes = _SIZES[-1:] if canvas.on_screen and room.width() < _NARROW else _SIZES
    groups, size = _fitted(basics, [*overlays, notes], sizes, room.height() / canvas.scale, share)
    if not groups:
        return QRectF()
    s, metrics = canvas.scale, canvas.use_font(size)
    lettering, keys = Lettering(canvas.painter), [key for group in groups for key in group]
    pitch, indent = _pitch(size) * s, _SYMBOL * s if any(key.draw for key in keys) else 8
    widest = max(lettering.width(_one_line(key)) for key in keys)
    width = min(math.ceil((widest + indent + 2 * _PAD) / _WIDTH_STEP) * _WIDTH_STEP, room.width())
    height = pitch * len(keys) + 2 * _PAD * s * len(groups)
    box = _clearest(canvas, _places(frame, keys), room, QSizeF(width, height))
    canvas.card(box)
    line = QRectF(box.left() + indent, box.top(), width - indent - _PAD, pitch)
    for group in groups:
        if group is not groups[0]:
            canvas.painter.setPen(canvas.theme.tint(canvas.theme.ink, 0.15))
            canvas.painter.drawLine(QLineF(box.left(), line.top(), box.right(), line.top()))
        line.translate(0, _PAD * s)
        for key in group:
            if key.draw:
                key.draw(QPointF(box.left() + indent / 2, line.center().y()))
            if lettering.width(text := _one_line(key)) > line.width():
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            if canvas.on_screen:
                canvas.painter.setPen(canvas.theme.ink)
                top = line.center().y() - metrics.height() / 2
                lettering.write(round(line.left()), round(top), text)
            else:
                canvas.text(line, text, canvas.theme.ink, Qt.AlignmentFlag.AlignVCenter)
            line.translate(0, pitch)
        line.translate(0, _PAD * s)
    return box


def _one_line(key: Key) -> str:
    return " ".join(key.text.split())


def _pitch(size: int) -> int:
    return 2 * size - 6


def _fitted(
    basics: list[Key], others: list[list[Key]], sizes: tuple[int, ...], height: float, share: float
) -> tuple[list[list[Key]], int]:
    """The groups that there is room for, and the size of their type."""

    def needs(groups: list[list[Key]], size: int) -> float:
        return sum(len(group) * _pitch(size) + 2 * _PAD for group in groups)

    groups = [group for group in others if group]
    if basics and (not groups or needs([basics, *groups], sizes[0]) <= share * height):
        groups.insert(0, basics)
    for size in sizes:
        if needs(groups, size) <= height:
            return groups, size
    more = [Key("… and more, in a taller plot")]
    while groups and needs([*groups, more], size) > height:
        groups[-1] = groups[-1][:-1]
        groups = [group for group in groups if group]
    return [*groups, more], size


def _places(frame: Frame, keys: list[Key]) -> Floats:
    """What not to hide: a sample of the points, and the overlays' knobs and labels."""
    X = frame.places
    guarded = [key.places for key in keys if isinstance(key, GuardedKey)]
    return np.vstack([X[:: len(X) // _MOST_COUNTED + 1], *guarded * _GUARDED_WEIGHT])


def _clearest(canvas: Canvas, places: Floats, room: QRectF, size: QSizeF) -> QRectF:
    """The top left corner, unless another hides far less: the box must not hop about."""
    x, y = canvas.viewport.to_pixels(places).T
    reach = 10 * canvas.scale

    def hides(box: QRectF) -> int:
        box = box.adjusted(-reach, -reach, reach, reach)
        inside = (x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())
        return int(np.count_nonzero(inside))

    usual, *others = (
        QRectF(QPointF(left, top), size)
        for top in (room.top(), room.bottom() - size.height())
        for left in (room.left(), room.right() - size.width())
    )
    bar = (hides(usual) - len(x) / 100) / 2
    return best if bar > 0 and hides(best := min(others, key=hides)) < bar else usual
