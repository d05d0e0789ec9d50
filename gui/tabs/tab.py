"""What a study tab is."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ..document import Document


class Tab(QWidget):
    """It is built when first opened, and hears of changes only while it can be seen."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._listening = False

    def refresh(self) -> None:
        """The scene, its solution or the theme changed."""

    def point(self) -> None:
        """The selection or the hovered point changed."""

    def show_view(self, view: str | None) -> None:
        """Turn to one of the tab's views, if it has several; with None, to the first."""

    def rest(self) -> None:
        """The tab was hidden: cancel its tasks, stop its timers and take back its sketch."""

    def showEvent(self, event: QShowEvent) -> None:
        if not self._listening:
            self._listening = True
            self.document.changed.connect(self.refresh)
            self.document.appearance.changed.connect(self.refresh)
            self.document.pointed.connect(self.point)
            self.refresh()
            self.point()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._listening:
            self._listening = False
            self.document.changed.disconnect(self.refresh)
            self.document.appearance.changed.disconnect(self.refresh)
            self.document.pointed.disconnect(self.point)
            self.rest()
