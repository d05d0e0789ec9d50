"""The commands that replace the data: New, Open, Paste, dropping a file, and Standardise. They open
data files, spreadsheet cells, lessons and scenes (MarginLab's own files, with the points and the
model's settings), and apply the command line's options. Undo returns to what was open before."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence

from marginlab.gui.desktop import recent_files
from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.jobs.background import Job, Worker
from marginlab.gui.lessons.library import LessonLibrary
from marginlab.gui.state.document import Notice
from marginlab.solver.basics.numbers import counted
from marginlab.solver.cli import options
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import ImportChoice, import_choice_of
from marginlab.solver.files.reimporting import lost_work_warning, with_reimported_data
from marginlab.solver.files.scenefile import is_scene_file, load_scene
from marginlab.solver.lessons.lessonfile import is_lesson_file
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model_edits import with_kernel_family, with_model_of
from marginlab.solver.scene.scene import Scene

from .figure import view_of_all_points
from .import_dialog import ImportDialog
from .import_job import ImportAttempt, attempt_import, is_quick_to_read, source_title
from .progress import NotifyingJobRunner, OnResult

_CHOOSE_COLUMNS = "Choose Columns…"


class FileOpener(QObject):
    """The commands that open, import and standardise data. Large files are read by a worker."""

    def __init__(self, window: BaseWindow, library: LessonLibrary) -> None:
        super().__init__(window)
        self.window, self.document, self._library = window, window.document, library
        self._worker = Worker(window)
        self._runner = NotifyingJobRunner(self._worker, self.document)
        window.workspace.closed.connect(self._worker.close)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

        add, keys = window.commands.add, QKeySequence.StandardKey
        tip = "Start with no points, and the same settings"
        add("file.new", "Same &Task and Settings", self._open_empty, keys.New, tip=tip)
        tip = "Open data, a scene or a lesson"
        add("file.open", "&Open…", self._ask_for_file, keys.Open, tip=tip)
        tip = "Points with the same columns and classes, which never train"
        add("file.test", "Open &Test Points…", self._ask_for_test_points, tip=tip)
        tip = "Open rows from a spreadsheet"
        add("clipboard.paste", "Paste Cells", self._paste, keys.Paste, tip=tip)
        recents = window.commands.add_submenu("file.recent", "Open &Recent")
        recents.aboutToShow.connect(partial(recent_files.fill_menu, recents, self.open))
        add(
            "file.columns",
            "&Choose Columns and Classes…",
            self._reimport,
            "Ctrl+Shift+O",
            keywords="import features label threshold sheet encoding schema",
            enabled=lambda scene: scene.data.schema,
        )
        add(
            "data.standardise",
            "S&tandardise",
            self._standardise,
            tip="Give each feature mean 0 and standard deviation 1",
            keywords="standardize scale normalise z-score",
            checked=lambda scene: scene.data.scaling,
        )

    def _open_empty(self) -> None:
        now = self.document.scene
        self._open_scene(with_model_of(Scene.empty(now.data.task), now), "Untitled", Notice(""))

    def _ask_for_file(self) -> None:
        def start_worker_if_needed(name: str) -> None:
            if not is_quick_to_read(Path(name)):  # start it while the user is still deciding
                self._worker.start_process()

        ask_to_open(self.window, self.open).currentChanged.connect(start_worker_if_needed)

    def _paste(self) -> None:
        if content := _file_or_text(QGuiApplication.clipboard().mimeData()):
            self.open(content)
        else:
            self.document.show_error("There are no cells to paste. Copy rows of x₁, x₂ and label.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Open a file or cells that are dropped on the window."""
        if not isinstance(event, QDropEvent) or not (content := _file_or_text(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would empty the spreadsheet's cells
        event.accept()
        if event.type() == QEvent.Type.Drop:  # later, so that the other program is not kept waiting
            QTimer.singleShot(0, self, partial(self.open, content))
        return True

    def open(self, content: Path | str, args: Namespace | None = None) -> None:
        """Open a file of any kind, or pasted text. `args` are the command line's options."""
        if isinstance(content, str):
            self._open_text(content)
        elif is_lesson_file(path := content.absolute()):
            self._runner.cancel()
            self._library.open(path)
        elif is_scene_file(path):
            self._open_scene_file(path, args)
        else:
            source = options.import_source_from(args) if args else ImportSource(path)
            self._import_table(replace(source, content=path), args)

    def _open_text(self, text: str) -> None:
        from marginlab.solver.checking.typed_points import is_line_of_points, with_typed_points

        if not is_line_of_points(text):
            self._import_table(ImportSource(text), None)
            return
        with self.document.showing_errors():
            scene = with_typed_points(self.document.scene, text)
            self.document.open(scene, "Pasted points", saved=False)

    def apply_options(self, args: Namespace) -> None:
        """Apply the command line's options to the first scene, where no file is named."""
        document = self.document
        with document.showing_errors():
            scene, remark = _with_options(document.scene, args, is_table=False)
            if document.history.current.is_unsaved:
                document.edit("Options", lambda _: scene)
            elif not scene.same_as(document.scene):
                document.open(scene, document.origin.title)
                document.forget_history()
            if remark:
                document.show_notice(remark)

    def _reimport(self) -> None:
        """Reopen the import dialog for the current data. The model's settings are kept."""
        document = self.document
        if not (schema := document.scene.data.schema):
            return
        choice = import_choice_of(document.scene.data)

        def apply(first: ImportAttempt, last: ImportAttempt) -> None:
            old, new = document.scene, last.scene.data
            columns = replace(last.choice, standardize=first.choice.standardize)
            if (last.source, columns) == (first.source, first.choice):  # edited points stay
                if last.choice.standardize != choice.standardize:
                    self._standardise(last.choice.standardize)
            elif self._edit_and_zoom("Choose columns", lambda s: with_reimported_data(s, new)):
                original = first.scene.data if first.imported else None
                warning = lost_work_warning(old, document.scene, original)
                document.show_notice(f"{warning} {last.report}".strip())  # its end may be cut off
            self._record_source(last.source)

        def show_dialog(first: ImportAttempt) -> None:
            ImportDialog(self.window, self._worker, first, partial(apply, first))

        def start(source: ImportSource) -> None:
            source = replace(source, sheet=schema.sheet, encoding=schema.encoding)
            self._run_reader(partial(attempt_import, source, choice), source, show_dialog)

        if source := document.origin.source:
            start(source)
        else:  # a saved scene holds the schema, but not the table
            title = "Open the Scene's Data File"
            ask_to_open(self.window, lambda path: start(ImportSource(path)), title)

    def _ask_for_test_points(self) -> None:
        if len(self.document.scene.data):
            ask_to_open(self.window, self._import_test_points)
        else:
            self.document.show_error("Open or place the training points first.")

    def _import_test_points(self, path: Path) -> None:
        document, before = self.document, self.document.scene.data

        def add(found: tuple[Data, tuple[str, ...]]) -> None:
            data, warnings = found
            if document.scene.data is not before:
                document.show_notice(f"{path.name} was not added: the points changed meanwhile.")
            elif document.edit("Open test points", lambda scene: scene.but(data=data)):
                document.origin.input_files.add(path)
                if source := document.origin.source:
                    self._record_source(replace(source, test=path, test_labels=None))
                count = counted(len(data.rows_for(Use.TEST)), "test point")
                document.show_notice(" ".join([f"{count}, drawn hollow.", *warnings]))

        job = partial(ImportSource("", test=path).with_test_file, before)
        self._run_reader(job, ImportSource(path), add)

    def _standardise(self, on: bool = True) -> None:
        self._edit_and_zoom("Standardise", lambda scene: scene.standardized(on))
        if self.document.scene.data.scaling:
            self.document.show_notice(
                "The plot and w now measure each feature in standard deviations from its mean. "
                "The table, and the points that you type, stay in the file's own units."
            )

    def _edit_and_zoom(self, label: str, change: Callable[[Scene], Scene]) -> bool:
        """Make an edit that moves every point, and zoom to show them. Returns whether it was
        made."""

        def fitted(scene: Scene) -> Scene:
            scene = change(scene)
            return scene.but(view=view_of_all_points(scene))

        if done := self.document.edit(label, fitted):
            self.document.show_view(self.document.scene.display.view)
        return done

    def _open_scene(
        self, scene: Scene, title: str, notice: Notice, path: Path | None = None, saved: bool = True
    ) -> None:
        """Replace the current scene, and show the notice unless it is empty."""
        self._runner.cancel()
        self.window.plot.cancel_gesture()
        self._library.leave_built_in_lesson()
        before, text = self.document.history.current, notice.text
        self.document.open(scene, title, path, saved)
        if before.is_unsaved:
            text = f"{text} Undo returns to your unsaved “{before.origin.title}”.".strip()
        if text:
            self.document.notice_posted.emit(replace(notice, text=text))

    def _run_reader(self, job: Job, source: ImportSource, then: OnResult) -> None:
        """Run a job that reads the source, in the background unless that is small."""
        self._runner.run(job, is_quick_to_read(source.content, *source.files), then)
        if self._runner.busy:
            text = f"Reading {source_title(source)}…"
            self.document.show_notice(text, "Cancel", self._runner.cancel)

    def _open_scene_file(self, path: Path, args: Namespace | None) -> None:
        def show(stored: Scene) -> None:
            scene, remark = _with_options(stored, args, is_table=False)
            recent_files.add_file(path)
            self._open_scene(scene, path.name, Notice(remark), path, saved=scene.same_as(stored))
            self.document.origin.stamp = stamp

        stamp = file_stamp(path)
        self._run_reader(partial(load_scene, path), ImportSource(path), show)

    def _import_table(self, source: ImportSource, args: Namespace | None) -> None:
        """Open a table: at once if it is simple, or else through the import dialog."""
        choice = options.import_choice_from(args) if args else ImportChoice()

        def show(attempt: ImportAttempt) -> None:
            now, new = self.document.scene, attempt.scene
            if not len(now.data):  # an empty plot was set up for these points
                new = with_model_of(new, now)
            elif not new.data.task.has_labels and args is None:
                new = with_kernel_family(new, "rbf")  # a hyperplane cannot enclose the points
            with self.document.showing_errors():
                scene, remark = _with_options(new, args, is_table=True)
                if now.model.hard and not scene.model.hard and args is None:
                    remark = "The margin is now soft."
                self._open_imported(attempt, scene, remark)

        def show_or_ask(attempt: ImportAttempt) -> None:
            choose = partial(ImportDialog, self.window, self._worker, attempt, show)
            if attempt.imported is None:
                text = f"{source_title(source)}: {attempt.error}"
                self.document.notice_posted.emit(Notice(text, True, _CHOOSE_COLUMNS, choose))
                return
            data = attempt.scene.data
            many = len(data.features) > 2 or (len(data.classes) > 2 and not choice.positive)
            if attempt.question or (many and not choice.features):
                choose()
            else:
                show(attempt)

        self._run_reader(partial(attempt_import, source, choice), source, show_or_ask)

    def _open_imported(self, attempt: ImportAttempt, scene: Scene, remark: str) -> None:
        assert attempt.imported
        content, notice = attempt.source.content, Notice(f"{attempt.report} {remark}".strip())
        if scene.data.has_uneven_scales:
            scene = scene.but(view=view_of_all_points(scene))
            text = f"{notice.text} The features' scales differ widely."
            notice = Notice(text, button="Standardise", action=self._standardise)
        elif attempt.imported.warnings or attempt.imported.unused_columns:
            # A notice with a button stays until it is dismissed.
            notice = Notice(notice.text, button=_CHOOSE_COLUMNS, action=self._reimport)
        if is_file := isinstance(content, Path):
            recent_files.add_file(Path(content))
        self._open_scene(scene, source_title(attempt.source), notice, saved=is_file)
        self._record_source(attempt.source)

    def _record_source(self, source: ImportSource) -> None:
        self.document.origin.source = source
        self.document.origin.input_files.update(source.files)


def _with_options(scene: Scene, args: Namespace | None, is_table: bool) -> tuple[Scene, str]:
    """Returns the scene with the command line's options applied, and any warnings. `is_table` says
    that it was imported from a table, and so the options for data are applied already."""
    if args is None:
        return scene, ""
    scene, warnings = (scene, []) if is_table else options.apply_data_options(scene, args)
    scene = options.apply_model_options(scene, args)
    return scene, " ".join([*warnings, *options.unused_option_warnings(scene, args)])


def _file_or_text(data: QMimeData | None) -> Path | str:
    """Returns the first file, or else the text. A link to the web is neither."""
    if data and data.hasUrls():
        return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), "")
    return data.text() if data else ""
