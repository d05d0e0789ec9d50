"""The document's points in a study view's picture, drawn and selected as in the main plot."""

from dataclasses import dataclass, field, fields

import numpy as np

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.layers.points import Highlights, Points
from marginlab.gui.plot.pointing import nearest
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats

_REACH = 11  # pixels
_NOWHERE = 1e30


@dataclass(frozen=True, eq=False)
class RelocatedFrame(Frame):
    """A frame whose rows are drawn somewhere else."""

    at: Floats = field(default_factory=lambda: np.empty((0, 2)))

    @classmethod
    def of(cls, frame: Frame, at: Floats) -> "RelocatedFrame":
        return cls(**{each.name: getattr(frame, each.name) for each in fields(Frame)}, at=at)

    @property
    def places(self) -> Floats:
        return self.at

    @property
    def X(self) -> Floats:
        return self.at[self.scene.training.rows]


class LinkedPoints:
    """Paints the rows, and remembers where, for the mouse. A row at NaN is left out."""

    def __init__(self) -> None:
        self._points = Points()
        self.pixels: Floats = np.empty((0, 2))

    def paint(self, canvas: Canvas, frame: Frame, places: Floats) -> None:
        """Places that are out of date may be of other rows, and then nothing is drawn."""
        fits = len(places) == len(frame.scene.data)
        places = np.nan_to_num(places if fits else places[:0], nan=_NOWHERE)
        if fits:
            placed = RelocatedFrame.of(frame, places)
            self._points.paint(canvas, placed)
            if canvas.on_screen:
                Highlights().paint(canvas, placed)
        self.pixels = canvas.viewport.to_pixels(places)
        if fits and frame.hidden is not None:
            self.pixels[frame.hidden] = _NOWHERE

    def row_at(self, document: Document, pixel: Floats | None) -> int | None:
        if pixel is None or len(self.pixels) != len(document.scene.data):
            return None
        return nearest(self.pixels, pixel, _REACH * document.appearance.theme.scale)
