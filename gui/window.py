"""The main window. It creates each component, such as saving or lessons, with its commands."""

from argparse import Namespace

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMessageBox

from marginlab.solver.scene.examples import four_points

from .desktop.base_window import BaseWindow
from .desktop.saved_layout import SavedLayout
from .files.exporting import ExportCommands, add_chart_commands
from .files.file_writer import FileWriter
from .files.opening import FileOpener
from .files.predicting import add_predict_command
from .files.recovery import CrashRecovery
from .files.saving import SceneSaver
from .files.slide_pictures import thumbnail_png
from .files.teaching_materials import MaterialCommands, add_homework_commands
from .lessons.authoring import AuthoringCommands
from .lessons.library import LessonLibrary
from .lessons.outline import OutlineWindow
from .lessons.player import LessonPlayer
from .lessons.slide_keys import SlideKeys
from .lessons.speaker import SpeakerWindow
from .menus.bar import build_menus
from .menus.boundary_comparison import add_saved_boundary_commands
from .menus.editing import EditCommands
from .menus.examples import FOUR_POINTS_TITLE, ExampleCommands
from .menus.galleries import GalleryCommands
from .menus.help import add_help_commands
from .menus.overlays import OverlayCommands
from .menus.presenting import PresentingMode
from .menus.teaching import add_teaching_commands
from .menus.toolbar import ToolBar
from .menus.viewing import add_view_commands


class MainWindow(BaseWindow):
    def __init__(self) -> None:
        super().__init__(four_points(), FOUR_POINTS_TITLE)
        self.tool_bar = ToolBar()
        self.addToolBar(self.tool_bar)
        self._add_plot_components()
        self._add_lesson_components()
        self._add_file_components()
        self.menus = build_menus(self.menuBar(), self.commands)
        self.tool_bar.fill(self.commands, self.menus)
        self.close_guards = [
            self._no_question_is_open,
            self.exporter.may_close,
            self.saver.may_close,
            self.library.may_close,
        ]
        """The window closes only if each of these returns True."""

        self.document.changed.connect(self._update_title)
        self._update_title()
        self.plot.setFocus()

    def _add_plot_components(self) -> None:
        self.editing = EditCommands(self)
        add_view_commands(self)
        self.examples = ExampleCommands(self)
        self.galleries = GalleryCommands(self)
        self.overlays = OverlayCommands(self)
        add_saved_boundary_commands(self)
        add_teaching_commands(self)
        add_help_commands(self)
        self.presenting = PresentingMode(self, self.tool_bar)
        self.saved_layout = SavedLayout(self.workspace)
        tip = "Restore the size of the window and its panels"
        self.commands.add("view.reset", "Reset La&yout", self._reset_layout, tip=tip)

    def _add_lesson_components(self) -> None:
        self.lessons = LessonPlayer(self)
        self.lessons.toolbars_hidden.connect(self.overlays.set_bars_hidden)
        self.speaker = SpeakerWindow(self.lessons, thumbnail_png)
        self.slide_keys = SlideKeys(self.lessons, self.speaker)
        self.library = LessonLibrary(self.lessons)
        self.authoring = AuthoringCommands(self.library)
        self.outline = OutlineWindow(self.authoring, thumbnail_png)

    def _add_file_components(self) -> None:
        self.writer = FileWriter(self)
        self.exporter = ExportCommands(self, self.writer)
        self.opener = FileOpener(self, self.library)
        self.saver = SceneSaver(self, self.library, self.writer)
        self.recovery = CrashRecovery(self, self.library)
        self.materials = MaterialCommands(self, self.lessons, self.writer)
        add_chart_commands(self, self.writer)
        add_homework_commands(self, self.writer)
        add_predict_command(self, self.writer)

    def start(self, args: Namespace) -> None:
        """Bring back any work from a crash, and then do what the command line asks."""
        self.recovery.restore()
        if args.file:
            self.opener.open(args.file, args)
        else:
            self.opener.apply_options(args)

    def _reset_layout(self) -> None:
        self.presenting.leave()
        self.study.open(None)
        self.saved_layout.reset()

    def _update_title(self) -> None:
        self.setWindowTitle(f"{self.document.origin.title.replace('[*]', '[*][*]')}[*] – MarginLab")
        is_unsaved = self.document.history.current.is_unsaved
        if is_unsaved != self.isWindowModified():  # setting it is slow
            self.setWindowModified(is_unsaved)

    def _no_question_is_open(self) -> bool:
        return not any(box.isVisible() for box in self.findChildren(QMessageBox))

    def closeEvent(self, event: QCloseEvent) -> None:
        if all(may_close() for may_close in self.close_guards):
            self.workspace.closed.emit()
            self.document.close()
        else:
            event.ignore()
