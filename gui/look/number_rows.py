"""A widget that lists results as rows of a name and a value, such as the margin and the objective.
It paints the text itself, because QLabels are too slow to update while a point is dragged."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from .cached_text import CachedTextPainter


class NumberRows(QWidget):
    """Rows of a name and a number. It hides itself while it has no rows."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[tuple[str, str]] = []
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_rows(self, rows: list[tuple[str, str]]) -> None:
        if rows == self.rows:
            return
        before, self.rows = self.rows, rows
        self.setAccessibleDescription("; ".join(f"{name}: {value}" for name, value in rows))
        if len(rows) != len(before):
            self.setVisible(bool(rows))
            self.updateGeometry()
        step = self.fontMetrics().height() + 5
        for index, row in enumerate(rows):
            if [row] != before[index : index + 1]:
                self.update(0, index * step, self.width(), step)

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.rows) * (self.fontMetrics().height() + 5))

    def paintEvent(self, event: QPaintEvent) -> None:
        step, palette = self.fontMetrics().height() + 5, self.palette()
        with QPainter(self) as painter:
            letters, width = CachedTextPainter(painter), self.width()
            first, last = event.rect().top() // step, event.rect().bottom() // step
            for index in range(first, min(last + 1, len(self.rows))):
                (name, value), top = self.rows[index], index * step + 2
                if letters.width(name) > (
                    most := max(width - letters.width(value) - 6, width // 3)
                ):
                    name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, most)
                painter.setPen(palette.placeholderText().color())
                letters.draw_left_aligned(0, top, name)
                painter.setPen(palette.text().color())
                letters.draw_right_aligned(width, top, value, width - letters.width(name) - 6)
