"""The figure, the table, the points and the script, as files or on the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QGuiApplication, QImage

from marginlab.gui.desktop.dialogs import ask_to_write, file_name
from marginlab.gui.jobs.background import Task
from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.frame import Frame
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.basics.numbers import counted
from marginlab.solver.cli.commands import FIGURE_FORMATS
from marginlab.solver.files.exporting import TEXT_FORMATS, export_text
from marginlab.solver.files.spreadsheet import table_tsv

from .dialogs import ask_size
from .figure import Size, figure_bytes, figure_image, write_figure
from .unsaved import as_seen
from .writing import MOST_POINTS_HERE, Writing

_ENDINGS = {".csv": " table.csv", ".libsvm": " points.libsvm"}
"""These must not suggest the name of the very file that was opened."""
_MOST_DRAWN_HERE = 150


class Exporting(QObject):
    def __init__(
        self, workspace: Workspace, plot: PlotView, table: PointsTable, writing: Writing
    ) -> None:
        super().__init__(workspace)
        self.workspace, self.window, self.document = workspace, workspace.window, workspace.document
        self._plot, self._table, self._writing = plot, table, writing
        self._size: Size | None = None
        self._waiting: list[tuple[Frame, Callable[[Frame], object], str]] = []
        self._copied = ""
        self._copying = Task(writing.worker)
        self._copying.done.connect(self._to_clipboard)
        self._copying.failed.connect(lambda error: self.document.complain(str(error)))
        self.document.changed.connect(self._run_waiting)

    def ask(self, extension: str, library: str = "scipy") -> None:
        def ask_where() -> None:
            name = file_name(self.document.origin.title, _ENDINGS.get(extension, extension))
            export = partial(self.export, library=library)
            ask_to_write(self.window, "Export", name, (*FIGURE_FORMATS, *TEXT_FORMATS), export)

        def sized(size: Size) -> None:
            self._size = None if size == self._size_shown() else size
            self._writing.worker.warm_up()
            ask_where()

        if extension in FIGURE_FORMATS:
            ask_size(self.window, self._size_shown(), self._size, sized)
        else:
            ask_where()

    def export(self, path: Path, library: str = "scipy") -> None:
        def write(frame: Frame) -> None:
            def done(remarks: Sequence[str] | None) -> None:
                self.document.tell(
                    " ".join([f"Exported {path.name}{_lacking(frame)}.", *(remarks or ())])
                )

            if path.suffix.lower() in FIGURE_FORMATS:
                size = self._size or self._size_shown()
                self._writing.start(partial(write_figure, frame, path, size), path, False, done)
            else:
                solution = None if frame.concealed else frame.solution
                job = partial(
                    export_text,
                    frame.scene,
                    solution,
                    path,
                    fractions=frame.fractions,
                    decimal_comma=uses_decimal_comma(),
                    trained=frame.trained,
                    inputs=self.document.origin.inputs,
                    library=library,
                )
                self._writing.start(job, path, len(frame.scene.data) <= MOST_POINTS_HERE, done)

        self._once_solved(write, f"{path.name} was not exported")

    def copy_table(self) -> None:
        """Copy the selected rows if there are several, or else all rows, in the order shown."""

        def copy(frame: Frame) -> None:
            model, several = self._table.points, len(frame.selection) > 1
            rows = model.order[model.lines_of(frame.selection)] if several else model.order
            what = counted(len(rows), "selected row" if several else "row")
            self._copied = f"Copied {what}{_lacking(frame)}."
            job = partial(
                table_tsv, frame.scene, frame.answer, rows, uses_decimal_comma(), frame.trained
            )
            self._copy(job, len(rows) <= MOST_POINTS_HERE)

        self._once_solved(copy, "Nothing was copied")

    def copy_figure(self) -> None:
        def copy(frame: Frame) -> None:
            scene, size = frame.scene, self._size or self._size_shown()
            self._copied = f"Copied the figure, {size[0]} × {size[1]} pixels{_lacking(frame)}."
            plain = scene.model.kernel.linear and not scene.display.overlays and self._size is None
            if plain and len(scene.data) <= _MOST_DRAWN_HERE:
                self._copying.cancel()
                self._to_clipboard(figure_image(frame, size))
            else:
                self._copy(partial(figure_bytes, frame, ".png", size), False)

        self._once_solved(copy, "Nothing was copied")

    def _copy(self, job: Callable[[], object], quick: bool) -> None:
        self._copying.start(job, try_here=quick)
        if self._copying.busy:
            self.document.tell("Copying…")

    def _to_clipboard(self, content: str | bytes | QImage) -> None:
        clipboard = QGuiApplication.clipboard()
        if isinstance(content, str):
            clipboard.setText(content)
        else:
            clipboard.setImage(QImage.fromData(content) if isinstance(content, bytes) else content)
        self.document.tell(self._copied)

    def _size_shown(self) -> Size:
        """The plot's shape, at a size that is sharp on a slide."""
        plot = self._plot.viewport()
        zoom = 2000 / max(plot.width(), plot.height())
        return round(zoom * plot.width()), round(zoom * plot.height())

    def may_close(self) -> bool:
        if self._waiting:
            self.document.tell("An export is waiting for the solution. Esc cancels it.")
        return not self._waiting

    def _once_solved(self, run: Callable[[Frame], object], failure: str) -> None:
        """What leaves the window is the scene as it was asked for, with that scene's answer."""
        scene = as_seen(self.workspace, self._plot, self.document.history.now)
        frame = replace(self.document.frame(), scene=scene, stale=None, hovered=None)
        if self.document.solving.busy:
            self._waiting.append((frame, run, failure))
            self.document.tell("Waiting for the solution…")
        else:
            run(frame)

    def _run_waiting(self) -> None:
        document, waiting = self.document, self._waiting
        self._waiting = []
        for frame, run, failure in waiting:
            if not frame.scene.poses_same_problems(document.scene):
                document.tell(f"{failure}: the scene changed before it was solved.")
            elif document.solving.busy:
                self._waiting.append((frame, run, failure))
            elif document.solution is None:
                document.complain(f"{failure}. {document.solving.trouble}")
            else:
                now = document.frame()
                run(replace(frame, solution=now.solution, solutions=now.solutions))


def _lacking(frame: Frame) -> str:
    return "" if frame.solution else ", with no solution: the scene is not solved"


def uses_decimal_comma() -> bool:
    """Whether the user's spreadsheet expects 0,5 for a half."""
    return QLocale().decimalPoint() == ","
