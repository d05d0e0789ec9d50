"""The main window. It lays out the views and hands each feature what it uses, and no more."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox

from marginlab.solver.scene.examples import four_points

from .files.charts import Charts
from .files.menu import Files
from .files.slide_pictures import thumbnail_png
from .lessons.authoring import Authoring
from .lessons.keys import SlideKeys
from .lessons.library import Library
from .lessons.outline import Outline
from .lessons.player import Player
from .lessons.speaker import Speaker
from .menus.bar import build_menus
from .menus.comparing import add_comparing_commands
from .menus.editing import Editing
from .menus.examples import FIRST_TITLE, Examples
from .menus.galleries import Galleries
from .menus.overlays import Overlays
from .menus.preferences import HelpAndPreferences
from .menus.presenting import Presenting
from .menus.search import add_search
from .menus.teaching import add_teaching_commands
from .menus.toolbar import ToolBar
from .menus.viewing import add_view_commands
from .panels.notice import NoticeBar
from .panels.side import SidePanel
from .panels.status_bar import StatusBar
from .panels.table import PointsTable
from .plot.view import PlotView
from .state.commands import Commands
from .state.document import Document
from .state.panel_area import PanelArea
from .state.workspace import Workspace
from .tabs.dock import Study


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = Document(four_points(), FIRST_TITLE, self)
        self.document.appearance.apply()
        self._lay_out()
        self.commands = Commands(self, self.document)
        self._add_features()
        self.menus = build_menus(self.menuBar(), self.commands)
        self.tool_bar.fill(self.commands, self.menus)
        self.close_guards = [
            self._no_question_is_open,
            self.files.exporting.may_close,
            self.files.saving.may_close,
            self.library.may_close,
        ]
        """The window closes only if each of these agrees."""

        self.document.changed.connect(self._show_title)
        self._show_title()
        self.plot.setFocus()

    def _lay_out(self) -> None:
        self.resize(1280, 720)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.tool_bar = ToolBar()
        self.addToolBar(self.tool_bar)

        self.plot, self.notices = PlotView(self.document), NoticeBar(self.document)
        self.area = PanelArea(self.plot, self.notices)
        self.setCentralWidget(self.area)
        self.workspace = Workspace(self, self.document, self.area)
        self.docks = self.workspace.docks
        self.side, self.table = SidePanel(self.document), PointsTable(self.document)
        self.workspace.add_dock("side", "Side &Panel", self.side)
        self.workspace.add_dock("table", "&Table", self.table)
        self.status_bar = StatusBar()
        self.setStatusBar(self.status_bar)
        self.plot.cursor_moved.connect(self.status_bar.show_readout)

    def _add_features(self) -> None:
        """Create each feature, which adds its own commands."""
        space, commands = self.workspace, self.commands
        plot, table, notices = self.plot, self.table, self.notices
        self.editing = Editing(space, commands, plot, table, notices, self.status_bar)
        add_view_commands(space, commands, plot, table)
        self.examples = Examples(space, commands)
        self.galleries = Galleries(space, commands)
        self.overlays = Overlays(space, commands, plot)
        add_comparing_commands(space, commands)
        add_teaching_commands(space, commands, plot)
        self.study = Study(space, commands)
        add_search(space, commands, self.study)
        self.presenting = Presenting(space, commands, plot, self.tool_bar)
        self.preferences = HelpAndPreferences(space, commands, self.study, self.presenting)
        self.lessons = Player(space, commands, plot, notices, self.study)
        self.lessons.toolbars_hidden.connect(self.overlays.keep_bars_away)
        self.speaker = Speaker(commands, self.lessons, thumbnail_png)
        self.slide_keys = SlideKeys(self.lessons, plot, self.speaker)
        self.library = Library(space, commands, self.lessons)
        self.authoring = Authoring(space, commands, self.library, self.study)
        self.outline = Outline(commands, self.lessons, self.authoring, thumbnail_png)
        self.files = Files(space, commands, plot, table, notices, self.library)
        self.charts = Charts(space, commands, self.study, self.files.writing)

    def _show_title(self) -> None:
        title = f"{self.document.origin.title.replace('[*]', '[*][*]')}[*] – MarginLab"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        if self.document.history.now.unsaved != self.isWindowModified():  # setting it is slow
            self.setWindowModified(not self.isWindowModified())

    def _no_question_is_open(self) -> bool:
        return not any(box.isVisible() for box in self.findChildren(QMessageBox))

    def closeEvent(self, event: QCloseEvent) -> None:
        if all(agrees() for agrees in self.close_guards):
            self.workspace.closed.emit()
            self.document.close()
        else:
            event.ignore()
