"""The legend, in the corner where it hides the fewest points."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from solver.arrays import Floats

from ..frame import Frame
from ..plot.canvas import Canvas
from .layer import Key
from .overlay import GuardedKey

HIDDEN = "no_legend"

_SIZES = (12, 11, 10)  # of the type, tried in turn
_INSET, _PAD, _SYMBOL = 8, 4, 32
_WIDTH_STEP = 24  # so that the box doesn't shiver as its numbers change
_MOST_COUNTED = 1000
_BASICS_UP_TO = 0.6  # of the plot's height


def paint_legend(
    canvas: Canvas, frame: Frame, basics: list[Key], overlays: list[list[Key]]
) -> None:
    """Each overlay's keys are a group under a rule. The basic keys give way if room is short."""
    notes = []
    if not canvas.viewport.view.equal_aspect:
        notes = [Key("Unequal axes: angles and distances are distorted")]
    if HIDDEN in frame.scene.overlays:
        basics, overlays = [], []
    room = canvas.viewport.rect.adjusted(_INSET, _INSET, -_INSET, -_INSET)
    share = _BASICS_UP_TO if canvas.on_screen and any(overlays) else 1
    groups, size = _fitted(basics, [*overlays, notes], room.height() / canvas.scale, share)
    if not groups:
        return
    s, metrics = canvas.scale, canvas.use_font(size)
    pitch, indent = _pitch(size) * s, _SYMBOL * s if any(k.draw for g in groups for k in g) else 8
    widest = max(metrics.horizontalAdvance(key.text) for group in groups for key in group)
    width = math.ceil((widest + indent + 2 * _PAD) / _WIDTH_STEP) * _WIDTH_STEP
    height = pitch * sum(map(len, groups)) + 2 * _PAD * s * len(groups)
    X = frame.scene.X[:: len(frame.scene.X) // _MOST_COUNTED + 1]
    guarded = [key.places for group in groups for key in group if isinstance(key, GuardedKey)]
    box = _clearest(
        canvas, np.vstack([X, *guarded]), room, QSizeF(min(width, room.width()), height)
    )
    canvas.card(box)
    line = QRectF(box.left() + indent, box.top(), box.width() - indent - _PAD, pitch)
    for group in groups:
        if group is not groups[0]:
            canvas.painter.setPen(canvas.theme.tint(canvas.theme.ink, 0.15))
            canvas.painter.drawLine(QLineF(box.left(), line.top(), box.right(), line.top()))
        line.translate(0, _PAD * s)
        for key in group:
            if key.draw:
                key.draw(QPointF(box.left() + indent / 2, line.center().y()))
            text = " ".join(key.text.split())
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            canvas.text(line, text, canvas.theme.ink, Qt.AlignmentFlag.AlignVCenter)
            line.translate(0, pitch)
        line.translate(0, _PAD * s)


def _pitch(size: int) -> int:
    return 2 * size - 6


def _fitted(
    basics: list[Key], others: list[list[Key]], height: float, share: float
) -> tuple[list[list[Key]], int]:
    """The groups that there is room for, and the size of their type."""

    def needs(groups: list[list[Key]], size: int) -> float:
        return sum(len(group) * _pitch(size) + 2 * _PAD for group in groups)

    groups = [group for group in others if group]
    if basics and (not groups or needs([basics, *groups], _SIZES[0]) <= share * height):
        groups.insert(0, basics)
    for size in _SIZES:
        if needs(groups, size) <= height:
            return groups, size
    more = [Key("… and more, in a taller plot")]
    while groups and needs([*groups, more], size) > height:
        groups[-1] = groups[-1][:-1]
        groups = [group for group in groups if group]
    return [*groups, more], size


def _clearest(canvas: Canvas, X: Floats, room: QRectF, size: QSizeF) -> QRectF:
    """The top left corner, unless another hides far fewer points: the box must not hop about."""
    x, y = canvas.viewport.to_pixels(X).T
    reach = 10 * canvas.scale

    def cost(box: QRectF) -> float:
        across = np.abs(x - box.center().x()) < box.width() / 2 + reach
        hidden = np.count_nonzero(
            across & (np.abs(y - box.center().y()) < box.height() / 2 + reach)
        )
        return float(hidden) if box.topLeft() == room.topLeft() else 2.0 * hidden + len(x) / 100

    corners = [
        QRectF(QPointF(left, top), size)
        for top in (room.top(), room.bottom() - size.height())
        for left in (room.left(), room.right() - size.width())
    ]
    return min(corners, key=cost)
