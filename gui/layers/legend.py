"""The legend, in the top left corner."""

from PySide6.QtCore import QPointF, QRectF, Qt

from ..frame import Frame
from ..plot.canvas import Canvas
from .layer import Key

HIDDEN = "no_legend"


def paint_legend(canvas: Canvas, frame: Frame, keys: list[Key]) -> None:
    if HIDDEN in frame.scene.overlays:
        keys = []
    if not canvas.viewport.view.equal_aspect:
        keys = [*keys, Key("Unequal axes: angles and distances are distorted")]
    if not keys:
        return
    area, s, metrics = canvas.viewport.rect, canvas.scale, canvas.use_font(12)
    height, indent = 19 * s, 32 * s
    width = max(metrics.horizontalAdvance(k.text) + (indent if k.draw else 8) for k in keys) + 8
    box = QRectF(
        area.left() + 8, area.top() + 8, min(width, area.width() - 16), height * len(keys) + 8
    )
    canvas.card(box)
    for index, key in enumerate(keys):
        line = QRectF(box.left(), box.top() + 4 + index * height, box.width() - 4, height)
        if key.draw:
            key.draw(QPointF(line.left() + indent / 2, line.center().y()))
        line.setLeft(line.left() + (indent if key.draw else 8))
        text = metrics.elidedText(
            " ".join(key.text.split()), Qt.TextElideMode.ElideRight, line.width()
        )
        canvas.text(line, text, canvas.theme.ink, Qt.AlignmentFlag.AlignVCenter)
