"""The panel beside the plot, with the model's settings above the results of training."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from marginlab.gui.state.document import Document

from .results import ResultsPanel
from .settings import SettingsPanel

_WIDTH_IN_DIGITS = (32, 42)
"""The panel's least width and its preferred width, in digits."""


class SidePanel(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.settings, self.results = SettingsPanel(document), ResultsPanel(document)
        content = QWidget()
        column = QVBoxLayout(content)
        column.setSpacing(6)
        column.addWidget(self.settings)
        column.addWidget(self.results)
        column.addStretch()
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * _WIDTH_IN_DIGITS[1], 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * _WIDTH_IN_DIGITS[0], 100)
