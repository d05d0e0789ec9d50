"""The legend, in the corner where it hides the fewest points."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from ..frame import Frame
from ..plot.canvas import Canvas
from .layer import Key

HIDDEN = "no_legend"

_SIZES = (12, 11, 10)  # of the type, tried in turn
_INSET, _PAD, _SYMBOL = 8, 4, 32
_WIDTH_STEP = 24  # so that the box doesn't shiver as its numbers change
_MOST_COUNTED = 1000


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
    groups, size = _fitted(basics, [*overlays, notes], room.height() / canvas.scale)
    if not groups:
        return
    s, metrics = canvas.scale, canvas.use_font(size)
    pitch, indent = _pitch(size) * s, _SYMBOL * s if any(k.draw for g in groups for k in g) else 8
    widest = max(metrics.horizontalAdvance(key.text) for group in groups for key in group)
    width = math.ceil((widest + indent + 2 * _PAD) / _WIDTH_STEP) * _WIDTH_STEP
    height = pitch * sum(map(len, groups)) + 2 * _PAD * s * len(groups)
    box = _clearest(canvas, frame, room, QSizeF(min(width, room.width()), height))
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
    basics: list[Key], others: list[list[Key]], height: float
) -> tuple[list[list[Key]], int]:
    """The groups that there is room for, and the size of their type."""

    def fits(groups: list[list[Key]], size: int) -> bool:
        return sum(len(group) * _pitch(size) + 2 * _PAD for group in groups) <= height

    others = [group for group in others if group]
    everything = [basics, *others] if basics else others
    for groups in (everything, others):
        for size in _SIZES:
            if fits(groups, size):
                return groups, size
    more = [Key("… more than there is room for")]
    while others and not fits([*others, more], _SIZES[-1]):
        others.pop()
    return [*others, more], _SIZES[-1]


def _clearest(canvas: Canvas, frame: Frame, room: QRectF, size: QSizeF) -> QRectF:
    """The top left corner, unless another hides far fewer points: the box must not hop about."""
    X = frame.scene.X
    x, y = canvas.viewport.to_pixels(X[:: len(X) // _MOST_COUNTED + 1]).T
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
