"""The main window: it lays out the views, and each feature adds its own menu items."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from marginlab.solver.scene.examples import four_points

from .desktop.manners import Manners
from .files.menu import Files
from .lessons.player import Lessons
from .menus.editing import Editing
from .menus.examples import FIRST_TITLE, Examples
from .menus.overlays import Overlays
from .menus.presenting import Presenting
from .menus.viewing import Viewing
from .panels.notice import NoticeBar
from .panels.side import SidePanel
from .panels.status_bar import StatusBar
from .panels.table import PointsTable
from .plot.view import PlotView
from .state.document import Document
from .tabs.dock import Study

_AREA = Qt.DockWidgetArea
_MENUS = ("&File", "&Edit", "&View", "E&xamples", "&Overlays", "&Study", "&Lessons", "&Help")


class MainWindow(QMainWindow):
    escaped = Signal()
    """Esc was pressed with nothing left to cancel."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.document = Document(four_points(), FIRST_TITLE, self)
        self.document.appearance.apply()
        self.close_guards: list[Callable[[], bool]] = []
        """The window closes only if each of these agrees."""
        self.menus = {text.replace("&", ""): self.menuBar().addMenu(text) for text in _MENUS}
        self.docks: dict[str, QDockWidget] = {}
        self._lay_out()

        self.editing = Editing(self)
        self.viewing = Viewing(self)
        self.examples = Examples(self)
        self.files = Files(self)
        self.overlays = Overlays(self)
        self.study = Study(self)
        self.presenting = Presenting(self)
        self.lessons = Lessons(self)
        self.manners = Manners(self)

        self.document.changed.connect(self._show_title)
        self._show_title()
        self.plot.setFocus()

    def _lay_out(self) -> None:
        self.resize(1280, 720)
        self.setAnimated(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.tool_bar = self.addToolBar("Tools")
        self.tool_bar.setObjectName("tools")
        self.tool_bar.setMovable(False)
        self.tool_bar.setIconSize(QSize(14, 14))
        self.tool_bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

        self.plot = PlotView(self.document)
        self.setCentralWidget(self.plot)
        self.notices = NoticeBar(self.document, self.plot)
        self.side, self.table = SidePanel(self.document), PointsTable(self.document)
        self.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
        self.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        self.add_dock("side", "Side &Panel", self.side, _AREA.RightDockWidgetArea)
        self.add_dock("table", "&Table", self.table, _AREA.BottomDockWidgetArea)
        self.status_bar = StatusBar(self.document)
        self.setStatusBar(self.status_bar)
        self.plot.cursor_moved.connect(self.status_bar.show_point)

    def add_dock(
        self, name: str, title: str, content: QWidget, area: Qt.DockWidgetArea
    ) -> QDockWidget:
        """A panel with no title bar, which its `toggleViewAction` shows and hides."""
        dock = self.docks[name] = QDockWidget(title, self)
        dock.setObjectName(name)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(content)
        self.addDockWidget(area, dock, Qt.Orientation.Horizontal)
        return dock

    def _show_title(self) -> None:
        title = f"{self.document.origin.title.replace('[*]', '[*][*]')}[*] – MarginLab"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        if self.document.history.now.unsaved != self.isWindowModified():  # setting it is slow
            self.setWindowModified(not self.isWindowModified())

    def closeEvent(self, event: QCloseEvent) -> None:
        if all(agrees() for agrees in self.close_guards):
            self.closed.emit()
            self.document.close()
        else:
            event.ignore()
