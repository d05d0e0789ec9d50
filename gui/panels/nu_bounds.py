"""Shows the bounds of ν-SVM: fraction of margin errors ≤ ν ≤ fraction of support vectors."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.text.result_rows import nu_bound_cells


class NuBounds(QWidget):
    """Paints the three numbers, because labels would be laid out again on every drag."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.cells: list[tuple[str, str]] = []
        """From left to right, each value or sign with its caption."""
        tip = "ν is at least the fraction of points with slack, and at most that of support vectors"
        with_tip(self, "What ν bounds", tip)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.document.frame()
        if frame.scene.model.offers("nu"):
            self.cells = nu_bound_cells(frame.scene, frame.answer)
            self.setAccessibleDescription(" ".join(" ".join(cell) for cell in self.cells))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, round(2.3 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = self.document.appearance.theme, self.fontMetrics().height()
        large, small = QFont(self.font()), QFont(self.font())
        large.setBold(True)
        small.setPointSizeF(0.85 * small.pointSizeF())
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        with QPainter(self) as painter:
            for percent, (value, caption) in zip((20, 37, 50, 63, 80), self.cells, strict=False):
                place = QRect(self.width() * percent // 100, 2, 1, line)
                painter.setFont(large)
                painter.setPen(QColor(theme.ink))
                painter.drawText(place, centred, value)
                painter.setFont(small)
                painter.setPen(QColor(theme.muted))
                painter.drawText(place.translated(0, line), centred, caption)
