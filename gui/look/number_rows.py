"""A widget that lists results as rows of a name and a value, such as the margin and the objective.
It paints the text itself, because QLabels are too slow to update while a point is dragged."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from .text_painter import TextPainter


class NumberRows(QWidget):
    """Rows of a name and a number. It hides itself while it has no rows."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[tuple[str, str]] = []
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or all behind it is repainted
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
        step, palette, area = self.fontMetrics().height() + 5, self.palette(), event.rect()
        rows = list(enumerate(self.rows))[area.top() // step : area.bottom() // step + 1]
        with QPainter(self) as painter:
            painter.fillRect(area, palette.window())
            text, width, values = TextPainter(painter), self.width(), []
            painter.setPen(palette.placeholderText().color())
            for index, (name, value) in rows:
                top, room = index * step + 2, max(width - text.width_of(value) - 6, width // 3)
                if text.width_of(name) > room:
                    name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                text.draw_left_aligned(0, top, name)
                values.append((top, value, width - text.width_of(name) - 6))
            painter.setPen(palette.text().color())
            for top, value, room in values:
                text.draw_right_aligned(width, top, value, room)
