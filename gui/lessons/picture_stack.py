"""During a lesson, shows a slide's tables, formulas or charts in the place of the main plot."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractScrollArea, QStackedWidget, QWidget

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.state.document import Document
from marginlab.gui.tabs.study_tab import StudyTab
from marginlab.gui.tabs.study_view import StudyView
from marginlab.solver.lessons.lesson import DICHOTOMIES

from .dichotomies import DichotomiesView


def new_study_view(document: Document, name: str) -> StudyTab | DichotomiesView:
    """Returns the widget for the study tab of this name, or for the figure of dichotomies."""
    return DichotomiesView(document) if name == DICHOTOMIES else StudyTab(document, name)


def place_over_plot(widget: QWidget, plot: QAbstractScrollArea) -> None:
    """Place the widget over the plot's picture, but under its other children."""
    widget.setParent(plot)
    widget.setGeometry(plot.rect())
    widget.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
    widget.setCursor(Qt.CursorShape.ArrowCursor)
    widget.lower()
    plot.viewport().lower()


class PictureStack(QStackedWidget):
    """Lies over the plot, and shows the study tab (tables and charts) that a slide asks for."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__()
        self.document, self._plot = window.document, window.plot
        self.pages: dict[str, StudyTab | DichotomiesView] = {}
        self.setAutoFillBackground(True)
        self.setContentsMargins(14, 14, 14, 8)
        place_over_plot(self, self._plot)
        self.hide()
        self._plot.installEventFilter(self)

    def show_picture(self, picture: str) -> None:
        """Show the view that `picture` names, as "tab/view". An empty name uncovers the plot."""
        name, _, view = picture.partition("/")
        if name:
            if name not in self.pages:
                self.pages[name] = new_study_view(self.document, name)
                self.addWidget(self.pages[name])
            self.setCurrentWidget(self.pages[name])
            self.pages[name].show_without_controls(view)
        self.setVisible(bool(name))
        self.lower()  # the lesson's buttons may lie over the plot too
        self._plot.viewport().lower()

    def set_type_size(self, pixels: int) -> None:
        """Set the size of the type in the picture's formulas, tables and charts."""
        font = QFont()
        font.setPixelSize(pixels)
        for page in self.pages.values():
            page.set_lesson_font(font)

    def play_animation(self) -> None:
        if isinstance(page := self.currentWidget(), StudyView):
            page.play_animation()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._plot and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._plot.rect())
        return False
