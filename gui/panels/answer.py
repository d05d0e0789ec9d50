"""The box in the side panel that shows the trained SVM's three main results in large text: the
boundary's equation, the margin or another score, and the support vectors."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from marginlab.gui.look.text_painter import TextPainter
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.text.result_rows import ResultRow

_SMALLEST_SIZE, _SIZE_STEP = 0.85, 0.15
"""Sizes of type, as multiples of the window's."""


def main_results(figures: Mapping[str, ResultRow]) -> dict[str, ResultRow]:
    """Returns the card's three results: the equation, the main score and the support vectors."""
    if "line" not in figures:
        return {}
    second = next(name for name in ("margin", "r2", "outliers", "errors") if name in figures)
    return {name: figures[name] for name in ("line", second, "support")}


class AnswerCard(QWidget):
    """Paints three `ResultRow`s (a label and a value each), as QLabels are slow in a drag."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._appearance = document.appearance
        self.figures: Mapping[str, ResultRow] = {}
        self._places: list[tuple[QRect, QRect, float]] = []
        """For each figure: where its label goes, where its value goes, and the value's size."""
        self.setAccessibleName("Answer")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or all behind it is repainted
        self.exact_button = QPushButton("Exact values", self)
        self.exact_button.setObjectName("exact")
        self.exact_button.setCheckable(True)
        with_tip(
            self.exact_button, "Exact values", "Write 5/18 or √2/2 where that is the very value"
        )
        self.exact_button.clicked.connect(document.set_fractions)

    def show_figures(self, figures: Mapping[str, ResultRow]) -> None:
        if figures == self.figures:
            return
        before, self.figures = self.figures, figures
        self.setAccessibleDescription("; ".join(": ".join(each) for each in figures.values()))
        if [each.label for each in figures.values()] != [each.label for each in before.values()]:
            self.update()
            return
        for (_, place, _), old, new in zip(
            self._places, before.values(), figures.values(), strict=False
        ):
            if old != new:
                self.update(place)

    def sizeHint(self) -> QSize:
        return QSize(200, round(7.5 * self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        gap = round(0.4 * self.fontMetrics().height())
        self.exact_button.adjustSize()
        self.exact_button.move(self.width() - self.exact_button.width() - gap, gap)
        line = self.fontMetrics().height()
        left, room = 0.6 * line, self.width() - 1.2 * line
        self._places = [
            (
                QRectF(x, top * line, width, line).toRect(),
                QRectF(x, (top + 1.1) * line, width - gap * line, height * line).toRect(),
                size,
            )
            for x, top, width, height, gap, size in (
                (left, 0.6, room, 1.9, 0, 1.45),
                (left, 4.0, 0.49 * room, 2.0, 0.7, 1.7),  # or two numbers would read as one
                (left + 0.52 * room, 4.0, 0.5 * room, 2.0, 0, 1.7),
            )
        ]
        self._places[0][0].setRight(self.exact_button.x() - gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, region = self._appearance.theme, event.region()
        with QPainter(self) as painter:
            if self.rect().adjusted(4, 4, -4, -4).contains(event.rect()):  # as in a drag
                painter.fillRect(event.rect(), theme.paper)
            else:
                painter.fillRect(event.rect(), self.palette().window())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.tint(theme.ink, 0.15))
                painter.setBrush(QColor(theme.paper))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            for (above, place, size), (label, text) in zip(
                self._places, self.figures.values(), strict=False
            ):
                if region.intersects(above):
                    self._write(painter, above, label, 0.9, theme.muted)
                if region.intersects(place):
                    self._write(painter, place, text, size, theme.ink)

    def _write(self, painter: QPainter, place: QRect, text: str, size: float, colour: str) -> None:
        """Write the text. If long it shrinks, in steps so that it does not flicker in a drag."""
        letters = self._text_painter(painter, size)
        if (width := letters.width_of(text)) > place.width():
            fitting = size * place.width() / width // _SIZE_STEP * _SIZE_STEP
            letters = self._text_painter(painter, max(fitting, _SMALLEST_SIZE))
            width = min(letters.width_of(text), place.width())
        letters.set_colour(colour)
        top = place.center().y() - painter.fontMetrics().height() // 2
        letters.draw_right_aligned(place.left() + width, top, text, width)

    def _text_painter(self, painter: QPainter, size: float) -> TextPainter:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * size)
        painter.setFont(font)
        return TextPainter(painter)
