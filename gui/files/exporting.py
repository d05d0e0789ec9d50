"""The figure, the table, the points and the script, as files or on the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage

from marginlab.gui.jobs.background import Task
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import counted
from marginlab.solver.cli.commands import FIGURE_FORMATS
from marginlab.solver.files.exporting import TEXT_FORMATS, export_text
from marginlab.solver.files.spreadsheet import table_tsv

from .dialogs import ask_size, ask_to_write, file_name
from .figure import Size, figure_bytes, figure_image, write_figure
from .unsaved import as_seen
from .writing import MOST_POINTS_HERE, Writing

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_ENDINGS = {".csv": " table.csv", ".libsvm": " points.libsvm"}
"""These must not suggest the name of the very file that was opened."""
_MOST_DRAWN_HERE = 150


class Exporting(QObject):
    def __init__(self, window: MainWindow, writing: Writing) -> None:
        super().__init__(window)
        self.window, self.document, self._writing = window, window.document, writing
        self._size: Size | None = None
        self._waiting: list[Callable[[Frame], object]] = []
        self._copied = ""
        self._copying = Task(writing.worker)
        self._copying.done.connect(self._to_clipboard)
        self._copying.failed.connect(lambda error: self.document.complain(str(error)))
        self.document.changed.connect(self._run_waiting)

    def ask(self, extension: str) -> None:
        def ask_where() -> None:
            name = file_name(self.document.origin.title, _ENDINGS.get(extension, extension))
            ask_to_write(self.window, "Export", name, (*FIGURE_FORMATS, *TEXT_FORMATS), self.export)

        def sized(size: Size) -> None:
            self._size = None if size == self._size_shown() else size
            self._writing.worker.warm_up()
            ask_where()

        if extension in FIGURE_FORMATS:
            ask_size(self.window, self._size_shown(), self._size, sized)
        else:
            ask_where()

    def export(self, path: Path) -> None:
        def write(frame: Frame) -> None:
            done = partial(self.document.tell, f"Exported {path.name}.")
            if path.suffix.lower() in FIGURE_FORMATS:
                size = self._size or self._size_shown()
                self._writing.start(partial(write_figure, frame, path, size), path, False, done)
            else:
                solution = None if frame.concealed else frame.solution
                job = partial(export_text, frame.scene, solution, path)
                self._writing.start(job, path, len(frame.scene.y) <= MOST_POINTS_HERE, done)

        self._once_solved(write)

    def copy_table(self) -> None:
        """In the order shown: the selected rows if there are several, else all."""

        def copy(frame: Frame) -> None:
            model, several = self.window.table.points, len(frame.selection) > 1
            rows = model.order[model.lines_of(frame.selection)] if several else model.order
            self._copied = f"Copied {counted(len(rows), 'selected row' if several else 'row')}."
            job = partial(table_tsv, frame.scene, frame.optimum, rows)
            self._copy(job, len(rows) <= MOST_POINTS_HERE)

        self._once_solved(copy)

    def copy_figure(self) -> None:
        def copy(frame: Frame) -> None:
            scene, size = frame.scene, self._size or self._size_shown()
            self._copied = f"Copied the figure, {size[0]} × {size[1]} pixels."
            plain = scene.kernel.linear and not scene.overlays and self._size is None
            if plain and len(scene.y) <= _MOST_DRAWN_HERE:
                self._copying.cancel()
                self._to_clipboard(figure_image(frame, size))
            else:
                self._copy(partial(figure_bytes, frame, ".png", size), False)

        self._once_solved(copy)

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
        plot = self.window.plot.viewport()
        zoom = 2000 / max(plot.width(), plot.height())
        return round(zoom * plot.width()), round(zoom * plot.height())

    def _once_solved(self, run: Callable[[Frame], object]) -> None:
        """What leaves the window must not be a stale answer, or lack one that is on its way."""
        self._waiting.append(run)
        self._run_waiting()
        if self._waiting:
            self.document.tell("Waiting for the solution…")

    def _run_waiting(self) -> None:
        while self._waiting and not self.document.solving.busy:
            scene = as_seen(self.window, self.document.history.now)
            self._waiting.pop(0)(replace(self.document.frame(), scene=scene, hovered=None))
