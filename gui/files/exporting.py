"""The commands that export the plot, the table, the data or a Python script, to a file or the
clipboard. Each works on a `Frame`: a snapshot of the data, the settings and the solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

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
from .figure_size import ask_size, sharp_size
from .progress import ReportedTask
from .writing import MOST_POINTS_ON_GUI_THREAD, Writing

_EXPORTS: dict[str, tuple[Any, ...]] = {
    "figure.png": ("Figure as &PNG…", ".png", [ANY_KIND], "Ctrl+E"),
    "figure.pdf": ("Figure as P&DF…", ".pdf", [ANY_KIND]),
    "figure.svg": ("Figure as &SVG…", ".svg", [ANY_KIND]),
    "table.csv": ("Table as &CSV…", " table.csv", [ANY_KIND], "Ctrl+Shift+E"),
    "table.tex": ("Table as &LaTeX…", ".tex", [ANY_KIND]),
    "code.libsvm": ("Points for L&IBSVM…", " points.libsvm", [ANY_KIND]),
    "code.py": ("P&ython Script for scipy…", ".py", [ANY_KIND]),
}
"""Each command's text, the ending of the name that it suggests, its needs and any shortcut. No
suggestion may be the name of the very file that was opened."""
_MOST_POINTS_DRAWN_ON_GUI_THREAD = (
    150  # on the GUI thread; a larger figure is drawn in the background
)
_NOT_COPIED = "Nothing was copied."
_UNSOLVED = "The scene is not solved, so this has the points with no solution."


class Exporting:
    """The export and copy commands. Each waits for the solution if it is still being found."""

    def __init__(self, window: BaseWindow, writing: Writing) -> None:
        self.window, self.document, self._writing = window, window.document, writing
        self._size: Size | None = None
        """The figure's size, unless it follows the plot's shape."""
        self._waiting: list[tuple[Frame, Callable[[Frame], object], str]] = []
        self._copying = ReportedTask(writing.worker, self.document)
        self.document.changed.connect(self._run_waiting)

        for name, (text, ending, needs, *keys) in _EXPORTS.items():
            writing.add_export(name, text, partial(self._ask, ending), needs, *keys)
        text, ask = "Python Script for scikit-learn…", partial(self._ask, ".py", "sklearn")
        tip = "The same data, split, scaling and model, as code to carry on from"
        writing.add_export("code.sklearn", text, ask, SKLEARN_NEEDS, tip=tip)
        add, tip = window.commands.add, "Copy it for a spreadsheet"
        add("clipboard.table", "&Copy Table", self._copy, QKeySequence.StandardKey.Copy, tip=tip)
        copy = partial(self._once_solved, self._copy_figure, _NOT_COPIED)
        add("clipboard.figure", "Copy Fi&gure", copy, "Ctrl+Shift+C", tip="Copy the plot")

    def _ask(self, ending: str, library: str = "scipy") -> None:
        def ask_where() -> None:
            export, formats = partial(self.export, library=library), FIGURE_FORMATS + TEXT_FORMATS
            self._writing.ask_where(self._writing.suggest(ending), export, formats)

        def sized(size: Size) -> None:
            self._size = None if size == self._size_shown() else size
            self._writing.worker.start_process()
            ask_where()

        if ending in FIGURE_FORMATS:
            ask_size(self.window, self._size_shown(), self._size or self._size_shown(), sized)
        else:
            ask_where()

    def export(self, path: Path, library: str = "scipy") -> None:
        """Write the format that the path's extension names."""
        self._once_solved(partial(self._write, path, library), f"{path.name} was not exported.")

    def _write(self, path: Path, library: str, frame: Frame) -> None:
        def done(remarks: Sequence[str] | None) -> None:
            self._tell(frame, f"Exported {path.name}.", *(remarks or ()))

        if path.suffix.lower() in FIGURE_FORMATS:
            size = self._size or self._size_shown()
            self._writing.start(partial(write_figure, frame, path, size), path, False, done)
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
        self._writing.start(job, path, len(frame.scene.data) <= MOST_POINTS_ON_GUI_THREAD, done)

    def _copy(self) -> None:
        """Copy selected text, or else the table. A text field takes the shortcut for itself."""
        focus = QApplication.focusWidget()
        if isinstance(focus, QTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif isinstance(focus, QLabel) and focus.hasSelectedText():
            QGuiApplication.clipboard().setText(focus.selectedText())
        else:
            self._once_solved(self._copy_table, _NOT_COPIED)

    def _copy_table(self, frame: Frame) -> None:
        """Copy the selected rows if there are several, or else all rows, in the order shown."""
        model, several = self.window.table.points, len(frame.selection) > 1
        rows = model.order[model.lines_of(frame.selection)] if several else model.order
        text = f"Copied {counted(len(rows), 'selected row' if several else 'row')}."
        comma = uses_decimal_comma()
        job = partial(table_csv, frame.scene, frame.answer, rows, comma, frame.usable_model)
        self._start_copying(frame, job, len(rows) <= MOST_POINTS_ON_GUI_THREAD, text)

    def _copy_figure(self, frame: Frame) -> None:
        scene, size = frame.scene, self._size or self._size_shown()
        plain = scene.model.kernel.is_linear and not scene.display.overlays and self._size is None
        quick = plain and len(scene.data) <= _MOST_POINTS_DRAWN_ON_GUI_THREAD
        text = f"Copied the figure, {size[0]} × {size[1]} pixels."
        self._start_copying(frame, partial(figure_bytes, frame, ".png", size), quick, text)

    def _start_copying(self, frame: Frame, job: Job, quick: bool, message: str) -> None:
        """Put the text or the PNG that the job returns on the clipboard."""

        def copy(content: str | bytes) -> None:
            if isinstance(content, str):
                QGuiApplication.clipboard().setText(content)
            else:
                QGuiApplication.clipboard().setImage(QImage.fromData(content))
            self._tell(frame, message)

        self._copying.run(job, quick, copy)
        if self._copying.busy:
            self.document.show_notice("Copying…")

    def _tell(self, frame: Frame, *sentences: str) -> None:
        text = " ".join(sentences)
        self.document.show_notice(text if frame.solution else f"{text} {_UNSOLVED}")

    def _size_shown(self) -> Size:
        return sharp_size(self.window.plot.viewport().size())

    def may_close(self) -> bool:
        if self._waiting:
            self.document.show_notice("An export is waiting for the solution. Esc cancels it.")
        return not self._waiting

    def _once_solved(self, run: Callable[[Frame], object], failure: str) -> None:
        """Call `run` with the scene as it is now, and its solution; or else say `failure`."""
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
