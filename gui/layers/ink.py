"""The user's annotations on the plot: pen strokes and text labels."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.ink import TextLabel
from marginlab.solver.scene.scene import Scene

from .layer import DragHandle, Layer, LegendRow

NOTE_FONT_SIZE = 18
_MAX_OVERHANG = 5000  # pixels beyond the view; a stroke that reaches farther must be cut to it


class InkLayer(Layer):
    def __init__(self) -> None:
        self._boxes: dict[TextLabel, QRectF] = {}
        """Where each label was last seen on the screen."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        display, viewport, boxes = frame.scene.display, canvas.viewport, {}
        pen = canvas.pen(canvas.theme.accent, 3)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        for stroke in filter(frame.scene.shows_ink, display.strokes):
            places = np.array(stroke.places)
            if len(places) == 1:
                canvas.circles(places, 1, pen, pen.color())
            elif viewport.in_view(viewport.to_pixels(places), _MAX_OVERHANG).all():
                canvas.curve(places, pen)
            else:
                canvas.segments(places[:-1], places[1:], pen)
        for note in filter(frame.scene.shows_ink, display.notes):
            metrics, pixel = canvas.use_font(NOTE_FONT_SIZE, bold=True), viewport.to_pixels(note.at)
            width, height = metrics.horizontalAdvance(note.text) + 8, metrics.height()
            if viewport.in_view(pixel[None], width)[0]:
                box = boxes[note] = QRectF(pixel[0], pixel[1] - height / 2, width, height)
                canvas.label_boxes.append(box)
                canvas.label_backdrop(box)
                canvas.text(box, note.text, canvas.theme.accent, Qt.AlignmentFlag.AlignCenter)
        if canvas.on_screen:
            self._boxes = boxes
        return []

    def note_at(self, scene: Scene, pixel: Floats) -> TextLabel | None:
        notes = (note for note in reversed(scene.display.notes) if note in self._boxes)
        return next((note for note in notes if self._boxes[note].contains(QPointF(*pixel))), None)

    def handle_at(self, frame: Frame, viewport: Viewport, pixel: Floats) -> DragHandle | None:
        if (note := self.note_at(frame.scene, pixel)) is None:
            return None
        notes, offset = frame.scene.display.notes, note.at - viewport.to_plane(pixel)

        def move(scene: Scene, to: Floats) -> Scene:
            x, y = (to + offset).tolist()
            moved = (replace(note, at=(x, y)) if each is note else each for each in notes)
            return scene.but(notes=tuple(moved))

        return DragHandle("Move label", move)
