"""The answer, in large type. It is painted, as labels would be laid out on every drag."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from marginlab.gui.look.lettering import Lettering
from marginlab.gui.look.widgets import described
from marginlab.gui.state.document import Document
from marginlab.solver.text.figures import Figure

_SMALLEST = 0.85


def headline(figures: Mapping[str, Figure]) -> dict[str, Figure]:
    """The three figures that the card shows. The second is the one that tells most of the task."""
    if "line" not in figures:
        return {}
    second = next(name for name in ("margin", "r2", "outliers", "errors") if name in figures)
    return {name: figures[name] for name in ("line", second, "support")}


class AnswerCard(QWidget):
    """Sizes are in lines of the window's own type."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._appearance = document.appearance
        self.figures: Mapping[str, Figure] = {}
        self.setAccessibleName("Answer")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.exact = QPushButton("Exact values", self)
        self.exact.setObjectName("exact")
        self.exact.setCheckable(True)
        described(self.exact, "Exact values", "Write 5/18 or √2/2 where that is the very value")
        self.exact.clicked.connect(document.set_fractions)

    def show_figures(self, figures: Mapping[str, Figure]) -> None:
        if figures != self.figures:
            self.figures = figures
            self.setAccessibleDescription("; ".join(": ".join(each) for each in figures.values()))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, round(7.5 * self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        gap = round(0.4 * self.fontMetrics().height())
        self.exact.adjustSize()
        self.exact.move(self.width() - self.exact.width() - gap, gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = self._appearance.theme, self.fontMetrics().height()
        left, room = 0.6 * line, self.width() - 1.2 * line
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(theme.ink, 0.15))
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            places = (
                (QRectF(left, 0.6 * line, room, 3.0 * line), 1.45),
                (QRectF(left, 4.0 * line, 0.49 * room, 3.1 * line), 1.7),
                (QRectF(left + 0.52 * room, 4.0 * line, 0.5 * room, 3.1 * line), 1.7),
            )
            for index, (label, text) in enumerate(self.figures.values()):
                place, size = places[index]
                painter.setPen(QColor(theme.muted))
                self._write(painter, place.adjusted(0, 0, 0, line - place.height()), label, 0.9)
                painter.setPen(QColor(theme.ink))
                gap = 0.7 * line if index == 1 else 0  # or two numbers would read as one
                self._write(painter, place.adjusted(0, 1.1 * line, -gap, 0), text, size)

    def _write(self, painter: QPainter, place: QRectF, text: str, size: float) -> None:
        """A long text gets smaller type, in steps so that it does not tremble during a drag."""
        fits = place.width() / max(self.fontMetrics().horizontalAdvance(text), 1)
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * max(min(size, fits // 0.15 * 0.15), _SMALLEST))
        painter.setFont(font)
        letters = Lettering(painter)
        width = min(letters.width(text), int(place.width()))
        top = round(place.center().y() - painter.fontMetrics().height() / 2)
        letters.write_up_to(int(place.left()) + width, top, text, width)
