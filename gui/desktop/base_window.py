"""The base class of the main window: the open document, the plot, the panels and the command
registry. `gui/window.py` adds the menus, the lessons and the file handling."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow

from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.panels.side_panel import SidePanel
from marginlab.gui.panels.status_bar import StatusBar
from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.main_plot import MainPlot
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Document
from marginlab.gui.state.history import UndoStep
from marginlab.gui.state.panel_area import PanelArea
from marginlab.gui.state.workspace import Workspace
from marginlab.gui.tabs.dock import StudyPanel
from marginlab.solver.scene.scene import Scene


class BaseWindow(QMainWindow):
    """Holds the widgets and the state that components, such as the lesson player, share."""

    def __init__(self, scene: Scene, title: str) -> None:
        super().__init__()
        self.document = Document(scene, title, self)
        self.document.appearance.apply()
        self.resize(1280, 720)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.plot, self.notices = MainPlot(self.document), NoticeBar(self.document)
        self.area = PanelArea(self.plot, self.notices)
        self.setCentralWidget(self.area)
        self.workspace = Workspace(self, self.document, self.area)
        self.side, self.table = SidePanel(self.document), PointsTable(self.document)
        self.area.add("side", "Side &Panel", self.side)
        self.area.add("table", "&Table", self.table)
        self.status_bar = StatusBar()
        self.setStatusBar(self.status_bar)
        self.plot.cursor_moved.connect(self.status_bar.show_readout)
        self.commands = Commands(self, self.document)
        self.study = StudyPanel(self.workspace, self.commands)

    def scene_with_zoom(self, step: UndoStep | None = None) -> Scene:
        """Returns an undo step's scene (by default the current one), with its pan and zoom."""
        step, stashed = step or self.document.history.current, self.workspace.stashed_work
        if step.origin is self.document.origin:
            return step.scene.but(view=self.plot.mapping().view)
        if stashed and step is stashed[0].current:  # the user's own work, during a lesson
            return step.scene.but(view=stashed[1])
        return step.scene
