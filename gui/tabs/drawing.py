"""The base classes of the study views' pictures."""

from PySide6.QtGui import QKeyEvent, QMouseEvent

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.pointing import arrow, extends_selection, pixel_of
from marginlab.gui.plot.surface import Gesture, Surface
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.display import View

from .linked_points import LinkedPoints


class StudyPicture(Surface):
    """Where it shows the document's points, they can be hovered over and selected."""

    shift_step = 0
    """How many steps an arrow key takes with Shift. With 0, the arrow keys are not used."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0, *view: View
    ) -> None:
        """It is so many `lines` of text high. `view` is for a picture that has axes."""
        super().__init__(document.appearance.theme, *view)
        self.document, self.linked_points = document, LinkedPoints()
        self.edit_token = object()
        """For `Document.edit`, so that one drag, or one held key, is one step of Undo."""
        described(self, name, tip)
        self.follow(document.appearance)
        self.stand_in_column(lines, stretch)

    def row_at(self, pixel: Floats | None) -> int | None:
        """The row of the data that is drawn at this pixel."""
        return self.linked_points.row_at(self.document, pixel)

    def select_at(self, pixel: Floats, event: QMouseEvent) -> None:
        """Select the point there, or nothing, as a click in the main plot does."""
        rows = set() if (row := self.row_at(pixel)) is None else {row}
        kept = self.document.selection.tolist() if extends_selection(event) else []
        self.document.select(sorted(rows.symmetric_difference(kept)))

    def begin(self, event: QMouseEvent) -> Gesture | None:
        if len(self.linked_points.pixels):
            self.select_at(pixel_of(event), event)
        return None

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(self.row_at(pixel))

    def step(self, by: Rows) -> None:
        """An arrow key asks for so many steps to the right and down."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.shift_step or (by := arrow(event, self.shift_step)) is None:
            event.ignore()
            return
        if not event.isAutoRepeat():
            self.edit_token = object()
        self.step(by)


class Drawing(StudyPicture):
    """A picture with no axes. A subclass gives `draw`."""

    extent = View(-1.2, 1.2, -1.2, 1.2)
    """The part of the plane that it shows."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0
    ) -> None:
        super().__init__(document, name, tip, lines, stretch)
        self.add_drawing(self.draw)

    def mapping(self) -> Viewport:
        return Viewport.showing(self.extent, self.whole)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError
