"""What a beat shows in the plot's place, where a tab beside the plot would leave both too small."""

from importlib import import_module

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QAbstractScrollArea, QCheckBox, QLabel, QStackedWidget, QWidget

from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.document import Document
from marginlab.gui.tabs.section import Section
from marginlab.gui.tabs.sheet import Sheet
from marginlab.gui.tabs.tab import Tab
from marginlab.solver.lessons.lesson import LABELLINGS

from .labellings import Labellings

_MUTED = QPalette.ColorRole.PlaceholderText


def new_page(document: Document, name: str) -> Tab:
    if name == LABELLINGS:
        return Labellings(document)
    page: Tab = import_module(f"marginlab.gui.tabs.{name}").Page(document)
    return page


def show_bare(page: Tab, view: str, also: tuple[type[QWidget], ...] = ()) -> None:
    """Without the tab's own settings and commentary: the beat chooses, and the beat speaks."""
    page.show_view(view or None)
    for part in page.findChildren(QWidget):
        if not part.isWindow() and part.window() is page.window():
            above = part.parentWidget() is page and not _shows_answers(part)
            remark = isinstance(part, QLabel) and part.foregroundRole() == _MUTED
            if above or remark or isinstance(part, (QCheckBox, *also)):
                wings = QWidget(page, Qt.WindowType.Tool)  # never shown, whatever the tab does
                part.setParent(wings)


def _shows_answers(part: QWidget) -> bool:
    kinds = (Section, Surface, Sheet, Tab)
    return isinstance(part, kinds) or any(part.findChild(kind) for kind in kinds)


def lay_over(widget: QWidget, plot: QAbstractScrollArea) -> None:
    """Above the plot's picture, but under its messages and buttons."""
    widget.setParent(plot)
    widget.setGeometry(plot.rect())
    widget.lower()
    plot.viewport().lower()


class Cover(QStackedWidget):
    def __init__(self, document: Document, plot: QAbstractScrollArea) -> None:
        super().__init__()
        self.document, self._plot = document, plot
        self.pages: dict[str, Tab] = {}
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setContentsMargins(14, 14, 14, 8)
        lay_over(self, plot)
        self.hide()
        plot.installEventFilter(self)

    def show_picture(self, picture: str) -> None:
        """With none, the plot is uncovered."""
        name, _, view = picture.partition("/")
        if name:
            if name not in self.pages:
                self.pages[name] = new_page(self.document, name)
                self.addWidget(self.pages[name])
            self.setCurrentWidget(self.pages[name])
            show_bare(self.pages[name], view)
        self.setVisible(bool(name))

    def unfold(self) -> None:
        if isinstance(page := self.currentWidget(), Tab):
            page.unfold()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._plot and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._plot.rect())
        return False
