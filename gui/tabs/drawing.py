"""A study view's picture that has no axes."""

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.document import Document


class Drawing(Surface):
    """A subclass gives `mapping` and `draw`."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0
    ) -> None:
        super().__init__(document.appearance.theme)
        self.document = document
        described(self, name, tip)
        self.follow(document.appearance)
        self.stand_in_column(lines, stretch)
        self.add_drawing(self.draw)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError
