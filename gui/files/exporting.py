"""The commands that export the plot, the table, the data or a Python script, to a file or the
clipboard. Each works on a `Frame`: a snapshot of the data, the settings and the solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QTextEdit

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import counted
from marginlab.solver.files.exporting import FIGURE_FORMATS, TEXT_FORMATS, export_text_file
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.scripts.sklearn_script import SKLEARN_NEEDS
from marginlab.solver.study.needs import ANY_KIND

from .figure import Size, figure_bytes, write_figure
from .figure_size import ask_figure_size, default_figure_size
from .file_writer import MAX_POINTS_ON_GUI_THREAD, FileWriter
from .progress import NotifyingJobRunner

_EXPORTS: dict[str, tuple[str, ...]] = {
    "figure.png": ("Figure as &PNG…", ".png", "Ctrl+E"),
    "figure.pdf": ("Figure as P&DF…", ".pdf"),
    "figure.svg": ("Figure as &SVG…", ".svg"),
    "table.csv": ("Table as &CSV…", " table.csv", "Ctrl+Shift+E"),
    "table.tex": ("Table as &LaTeX…", ".tex"),
    "code.libsvm": ("Points for L&IBSVM…", " points.libsvm"),
    "code.py": ("P&ython Script for scipy…", ".py"),
}
"""Each command's text, the ending of the file name that it suggests, and any shortcut. The endings
ensure that the suggestion is never the data file that was opened."""
_MAX_POINTS_DRAWN_ON_GUI_THREAD = 150
_NOT_COPIED = "Nothing was copied."
_UNSOLVED = "The scene is not solved, so this has the points with no solution."


class ExportCommands:
    """The export and copy commands. Each waits for the solution if it is still being found."""

    def __init__(self, window: BaseWindow, writer: FileWriter) -> None:
        self.window, self.document, self._writer = window, window.document, writer
        self._chosen_size: Size | None = None
        """The size that the user chose for figures, or None to follow the plot's shape."""
        self._waiting: list[tuple[Frame, Callable[[Frame], object], str]] = []
        """The calls to `_when_solved` that still wait: each one's frame, `run` and `failure`."""
        self._copy_runner = NotifyingJobRunner(writer.worker, self.document)
        self.document.changed.connect(self._run_waiting)

        for name, (text, ending, *keys) in _EXPORTS.items():
            writer.add_export(name, text, partial(self._ask_to_export, ending), [ANY_KIND], *keys)
        ask = partial(self._ask_to_export, ".py", "sklearn")
        text = "Python Script for scikit-learn…"
        tip = "The same data, split, scaling and model, as code to carry on from"
        writer.add_export("code.sklearn", text, ask, SKLEARN_NEEDS, tip=tip)
        add, tip = window.commands.add, "Copy it for a spreadsheet"
        add("clipboard.table", "&Copy Table", self._copy, QKeySequence.StandardKey.Copy, tip=tip)
        copy = partial(self._when_solved, self._copy_figure, _NOT_COPIED)
        add("clipboard.figure", "Copy Fi&gure", copy, "Ctrl+Shift+C", tip="Copy the plot")

    def _ask_to_export(self, ending: str, library: str = "scipy") -> None:
        def ask_for_path() -> None:
            export, formats = partial(self.export, library=library), FIGURE_FORMATS + TEXT_FORMATS
            self._writer.ask_for_path(self._writer.default_name(ending), export, formats)

        def set_size(size: Size) -> None:
            self._chosen_size = None if size == self._default_size() else size
            self._writer.worker.start_process()
            ask_for_path()

        if ending in FIGURE_FORMATS:
            ask_figure_size(self.window, self._default_size(), self._figure_size(), set_size)
        else:
            ask_for_path()

    def export(self, path: Path, library: str = "scipy") -> None:
        """Write the format that the path's extension names."""
        self._when_solved(partial(self._write, path, library), f"{path.name} was not exported.")

    def _write(self, path: Path, library: str, frame: Frame) -> None:
        def done(remarks: Sequence[str] | None) -> None:
            self._report_done(frame, f"Exported {path.name}.", *(remarks or ()))

        if path.suffix.lower() in FIGURE_FORMATS:
            draw = partial(write_figure, frame, path, self._figure_size())
            self._writer.start_job(draw, path, False, done)
            return
        job = partial(
            export_text_file,
            frame.scene,
            None if frame.hides_optimum else frame.solution,
            path,
            fractions=frame.fractions,
            decimal_comma=uses_decimal_comma(),
            trained=frame.usable_model,
            inputs=self.document.origin.input_files,
            library=library,
        )
        self._writer.start_job(job, path, len(frame.scene.data) <= MAX_POINTS_ON_GUI_THREAD, done)

    def _copy(self) -> None:
        """Copy selected text, or else the table. A text field takes the shortcut for itself."""
        focus = QApplication.focusWidget()
        if isinstance(focus, QTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif isinstance(focus, QLabel) and focus.hasSelectedText():
            QGuiApplication.clipboard().setText(focus.selectedText())
        else:
            self._when_solved(self._copy_table, _NOT_COPIED)

    def _copy_table(self, frame: Frame) -> None:
        """Copy the selected rows if there are several, or else all rows, in the order shown."""
        model, several = self.window.table.points, len(frame.selection) > 1
        rows = model.order[model.lines_of(frame.selection)] if several else model.order
        text = f"Copied {counted(len(rows), 'selected row' if several else 'row')}."
        comma = uses_decimal_comma()
        job = partial(table_csv, frame.scene, frame.answer, rows, comma, frame.usable_model)
        self._start_copying(frame, job, len(rows) <= MAX_POINTS_ON_GUI_THREAD, text)

    def _copy_figure(self, frame: Frame) -> None:
        scene, size = frame.scene, self._figure_size()
        is_simple = scene.model.kernel.is_linear and not scene.display.overlays
        is_small = len(scene.data) <= _MAX_POINTS_DRAWN_ON_GUI_THREAD and not self._chosen_size
        quick = is_simple and is_small
        text = f"Copied the figure, {size[0]} × {size[1]} pixels."
        self._start_copying(frame, partial(figure_bytes, frame, ".png", size), quick, text)

    def _start_copying(self, frame: Frame, job: Job, quick: bool, message: str) -> None:
        """Put the text or the PNG that the job returns on the clipboard."""

        def copy(content: str | bytes) -> None:
            if isinstance(content, str):
                QGuiApplication.clipboard().setText(content)
            else:
                QGuiApplication.clipboard().setImage(QImage.fromData(content))
            self._report_done(frame, message)

        self._copy_runner.run(job, quick, copy)
        if self._copy_runner.busy:
            self.document.show_notice("Copying…")

    def _report_done(self, frame: Frame, *sentences: str) -> None:
        text = " ".join(sentences)
        self.document.show_notice(text if frame.solution else f"{text} {_UNSOLVED}")

    def _default_size(self) -> Size:
        return default_figure_size(self.window.plot.viewport().size())

    def _figure_size(self) -> Size:
        return self._chosen_size or self._default_size()

    def may_close(self) -> bool:
        if self._waiting:
            self.document.show_notice("An export is waiting for the solution. Esc cancels it.")
        return not self._waiting

    def _when_solved(self, run: Callable[[Frame], object], failure: str) -> None:
        """Call `run` with the present scene once it is solved. If it never is, show `failure`."""
        scene = self.window.scene_with_zoom()
        frame = replace(self.document.frame(), scene=scene, stale_solution=None, hovered=None)
        if self.document.solver.busy:
            self._waiting.append((frame, run, failure))
            self.document.show_notice("Waiting for the solution…")
        else:
            run(frame)

    def _run_waiting(self) -> None:
        document, waiting = self.document, self._waiting
        self._waiting = []
        for frame, run, failure in waiting:
            if not frame.scene.has_same_problems(document.scene):
                document.show_notice(f"{failure} The scene changed before it was solved.")
            elif document.solver.busy:
                self._waiting.append((frame, run, failure))
            elif document.solution is None:
                document.show_error(f"{failure} {document.solver.error}")
            else:
                now = document.frame()
                run(replace(frame, solution=now.solution, solutions=now.solutions))


def uses_decimal_comma() -> bool:
    """Whether the user's spreadsheet expects 0,5 for a half."""
    return QLocale().decimalPoint() == ","
