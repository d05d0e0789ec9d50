"""Labelled numbers. One widget paints them all: a label each would lay out on every drag."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from .lettering import Lettering


class Figures(QWidget):
    """It hides itself while it has no rows."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[tuple[str, str]] = []
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_rows(self, rows: list[tuple[str, str]]) -> None:
        if rows == self.rows:
            return
        resized, self.rows = len(rows) != len(self.rows), rows
        self.setAccessibleDescription("; ".join(f"{name}: {value}" for name, value in rows))
        if resized:
            self.setVisible(bool(rows))
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.rows) * (self.fontMetrics().height() + 5))

    def paintEvent(self, event: QPaintEvent) -> None:
        step, palette = self.fontMetrics().height() + 5, self.palette()
        with QPainter(self) as painter:
            letters = Lettering(painter)
            painter.setPen(palette.placeholderText().color())
            for index, (name, _) in enumerate(self.rows):
                letters.write(0, index * step + 2, name)
            painter.setPen(palette.text().color())
            for index, (name, value) in enumerate(self.rows):
                room = self.width() - letters.width(name) - 6
                letters.write_up_to(self.width(), index * step + 2, value, room)
