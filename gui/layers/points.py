"""The points, and the marks on those that are selected or hovered."""

from functools import partial

from PySide6.QtCore import QPointF

from marginlab.gui.drawing.canvas import DOTTED, Canvas, polygon
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame

from .crowd import Crowd
from .layer import Key, Layer
from .markers import BOUNDED, Marker, styles

_MOST_DRAWN_SINGLY = 120
_MOST_RINGED = 300


class Points(Layer):
    def __init__(self) -> None:
        self._crowd = Crowd()

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        scene, painter = frame.scene, canvas.painter
        marker = Marker.for_count(canvas.theme, len(frame.y))
        pixels, codes = canvas.viewport.to_pixels(frame.X), styles(frame.y, frame.optimum)
        if (hidden := frame.hidden) is not None:
            codes[hidden] = -1
        if canvas.on_screen and len(codes) > _MOST_DRAWN_SINGLY:
            self._crowd.paint(canvas, marker, pixels, codes)
        else:
            seen = canvas.viewport.sees(pixels, marker.reach) & (codes >= 0)
            first_class: dict[tuple[int, int], int] = {}
            for (x, y), code in zip(pixels[seen].tolist(), codes[seen].tolist(), strict=True):
                covering = first_class.setdefault((round(x), round(y)), code % 2) != code % 2
                marker.draw(painter, QPointF(x, y), code, covering)

        small = Marker(canvas.theme, 5 * canvas.scale)

        def point(style: int, at: QPointF) -> None:
            small.draw(canvas.painter, at, style)

        def ring(at: QPointF, bounded: bool) -> None:
            small.draw_ring(canvas.painter, at, 7 * canvas.scale, canvas.theme.muted, bounded)

        keys = [Key(scene.names.of_class(y), partial(point, int(y > 0))) for y in (1, -1)]
        if ((codes > 1) & (codes < 2 * BOUNDED)).any():
            keys.append(Key("support vector, sized by α", partial(ring, bounded=False)))
        if (codes >= 2 * BOUNDED).any():
            keys.append(Key("bounded, α = C", partial(ring, bounded=True)))
        return keys


class Highlights(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        X, accent = frame.places, canvas.theme.accent
        radius = Marker.for_count(canvas.theme, len(X)).selected_radius / canvas.scale
        if len(frame.selection) <= _MOST_RINGED:
            canvas.rings(X[frame.selection], radius, canvas.pen(accent, 2.5), faded(accent, 0.18))
        else:
            pixels = canvas.viewport.to_pixels(X[frame.selection])
            canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing, False)
            canvas.painter.setPen(canvas.pen(accent, 3))
            canvas.painter.drawPoints(polygon(pixels[canvas.viewport.sees(pixels)]))
            canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing)
        if frame.hovered is not None:
            canvas.rings(X[frame.hovered], radius + 3, canvas.pen(accent, 2, DOTTED))
        return []
