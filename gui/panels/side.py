"""The side panel: settings above, results below."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from marginlab.gui.state.document import Document

from .results import ResultsPanel
from .settings import SettingsPanel


class SidePanel(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.settings, self.results = SettingsPanel(document), ResultsPanel(document)
        content = QWidget()
        self._pickers, self._sections = QVBoxLayout(), QVBoxLayout()
        column = QVBoxLayout(content)
        column.setSpacing(10)
        column.addLayout(self._pickers)
        column.addWidget(self.settings)
        column.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        column.addWidget(self.results)
        column.addLayout(self._sections)
        column.addStretch()
        self.setWidget(content)

    def add_picker(self, widget: QWidget) -> None:
        """Above the settings. It hides itself while the data gives nothing to choose."""
        self._pickers.addWidget(widget)

    def add_section(self, widget: QWidget) -> None:
        """Below the answer. It hides itself while it has nothing to say."""
        self._sections.addWidget(widget)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 38, 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 31, 100)
