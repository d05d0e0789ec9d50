"""The tools with which the user annotates the plot: a freehand pen, an eraser, and a field for
typing a text label."""

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from marginlab.gui.layers.ink import InkLayer
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.ink import MAX_LABEL_LENGTH, Place, Stroke, TextLabel
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene

from .input_events import handle_escape
from .points_plot import PlotGesture, PointsPlot

_MIN_STEP, _ERASER_RADIUS = 2, 12  # pixels
_TINY = 1e-9  # stands in for the squared length of a segment whose ends coincide


class Draw(PlotGesture):
    """A drag of the pen, which adds one stroke."""

    def __init__(self, plot: PointsPlot, at: Floats) -> None:
        super().__init__(plot, at)
        self._before, self._places = self.document.scene.display.strokes, list[Place]()
        self._extend(at)

    def move(self, to: Floats) -> None:
        if np.hypot(*(to - self.position)) >= _MIN_STEP:
            self._extend(to)

    def _extend(self, to: Floats) -> None:
        def change(scene: Scene) -> Scene:
            strokes = (*self._before, Stroke(tuple(self._places), scene.viewpoint))
            return scene.with_revealed(Part.INK).but(strokes=strokes)

        self.position, viewport = to, self.plot.mapping()
        x, y = viewport.round_points(viewport.to_plane(to)).tolist()
        self._places.append((x, y))
        self.edit("Draw", change)


class Erase(PlotGesture):
    """A drag that removes each whole stroke and label that the mouse passes over."""

    def __init__(self, plot: PointsPlot, at: Floats, ink: InkLayer) -> None:
        super().__init__(plot, at)
        self._ink = ink
        self.move(at)

    def move(self, to: Floats) -> None:
        scene, viewport = self.document.scene, self.plot.mapping()

        def touched(stroke: Stroke) -> bool:
            pixels = viewport.to_pixels(stroke.places) - to
            along = np.diff(pixels, axis=0, append=pixels[-1:])
            shares = -(pixels * along).sum(axis=1) / (along**2).sum(axis=1).clip(_TINY)
            nearest = pixels + shares.clip(0, 1)[:, None] * along
            return bool(np.hypot(*nearest.T).min() < _ERASER_RADIUS)

        if scene.display.shows(Part.INK):
            note = self._ink.note_at(scene, to)
            strokes = scene.display.strokes
            strokes = tuple(s for s in strokes if not (scene.shows_ink(s) and touched(s)))
            notes = tuple(each for each in scene.display.notes if each is not note)
            self.edit("Erase", lambda scene: scene.but(strokes=strokes, notes=notes))


class LabelField(QLineEdit):
    """The field for a text label. Enter or leaving keeps the text; an emptied label is deleted."""

    def __init__(self, document: Document, plot: QWidget) -> None:
        super().__init__(plot, maxLength=MAX_LABEL_LENGTH, placeholderText="Type, then Enter")
        self.setAccessibleName("Text label")
        self.setToolTip("Enter keeps the label, and Esc drops it")
        self._document, self._plot = document, plot
        self._editing: tuple[Place, TextLabel | None, object] | None = None
        self.editingFinished.connect(self._finish)
        self.hide()

    def begin(self, pixel: Floats, at: Place, note: TextLabel | None) -> None:
        """Open the field at this pixel, to change `note` or to write a new label for `at`."""
        self._finish()
        self._editing = (at, note, self._document.origin)
        self.setText(note.text if note else "")
        width, height = 30 * self.fontMetrics().horizontalAdvance("0"), self.sizeHint().height()
        left = max(0, min(int(pixel[0]), self._plot.width() - width))
        self.setGeometry(left, int(pixel[1]) - height // 2, width, height)
        self.show()
        self.setFocus()

    def _finish(self, keep: bool = True) -> None:
        editing, self._editing = self._editing, None
        if editing is None:
            return
        (at, old, origin), text = editing, self.text().strip()

        def change(scene: Scene) -> Scene:
            notes = [each for each in scene.display.notes if each != old]
            if text:
                notes.append(TextLabel(text, at, scene.viewpoint))
            return scene.with_revealed(Part.INK).but(notes=tuple(notes))

        if self.hasFocus():
            self._plot.setFocus()
        self.hide()
        if keep and origin is self._document.origin and text != (old.text if old else ""):
            self._document.edit("Text label", change)

    def event(self, event: QEvent) -> bool:
        return handle_escape(event, lambda: self._finish(keep=False)) or super().event(event)
