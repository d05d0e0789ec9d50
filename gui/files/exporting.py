"""The commands that export the plot, a chart, the table, the data or a Python script, to a file or
the clipboard. A `Frame` is a snapshot of the data, the settings and the solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QSpinBox, QTextEdit, QWidget

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import counted
from marginlab.solver.cli.arguments import SIZE_RANGE
from marginlab.solver.files.exporting import FIGURE_FORMATS, TEXT_FORMATS, export_text_file
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.scripts.sklearn_script import SKLEARN_NEEDS
from marginlab.solver.study.needs import ANY_KIND

from .charts import ChartPicture
from .figure import Size, figure_bytes, write_figure
from .file_writer import MAX_POINTS_ON_GUI_THREAD, FileWriter
from .progress import NotifyingJobRunner, OnResult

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
_LONGER_SIDE = 2000  # pixels, which is sharp on a slide
_PRESETS = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}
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
            _ask_figure_size(self.window, self._default_size(), self._figure_size(), set_size)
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
        text = f"Copied the figure, {size[0]} × {size[1]} pixels."
        job = partial(figure_bytes, frame, ".png", size)
        self._start_copying(frame, job, is_simple and is_small, text)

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
        return _default_figure_size(self.window.plot.viewport().size())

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


def add_chart_commands(window: BaseWindow, writer: FileWriter) -> None:
    def copy() -> None:
        with window.document.showing_errors():
            picture = ChartPicture(window)
            size = _default_figure_size(picture.natural_size)
            QGuiApplication.clipboard().setImage(QImage.fromData(picture.to_bytes(".png", size)))
            window.document.show_notice(f"Copied the chart, {size[0]} × {size[1]} pixels.")

    def ask_for_size() -> None:
        size = _default_figure_size(ChartPicture(window).natural_size)
        _ask_figure_size(window, size, size, ask_for_path)

    def ask_for_path(size: Size) -> None:
        name = writer.default_name(f" {window.study.current}.png")
        writer.ask_for_path(name, partial(write, size), FIGURE_FORMATS)

    def write(size: Size, path: Path) -> None:
        writer.write_bytes({path: ChartPicture(window).to_bytes(path.suffix.lower(), size)})

    tip = "Copy the study view's charts as a picture"
    action = window.commands.add("clipboard.chart", "Copy C&hart", copy, "Ctrl+Shift+H", tip=tip)
    window.study.add_button(action, "copy")
    tip = "Save the study view's charts as a PNG, a PDF or an SVG"
    action = writer.add_export("figure.chart", "Study C&hart…", ask_for_size, [ANY_KIND], tip=tip)
    window.study.add_button(action, "download")


def _default_figure_size(shape: QSize | QSizeF) -> Size:
    """Returns a size with the aspect ratio of `shape`, whose longer side is `_LONGER_SIDE`."""
    zoom = _LONGER_SIDE / max(shape.width(), shape.height())
    return round(zoom * shape.width()), round(zoom * shape.height())


def _ask_figure_size(parent: QWidget, shown: Size, initial: Size, then: OnResult) -> None:
    """Ask for a size, and give it to `then`. The size `shown` on the screen is one preset."""

    def add_spin_box(name: str) -> QSpinBox:
        box = QSpinBox(minimum=SIZE_RANGE[0], maximum=SIZE_RANGE[1], singleStep=100, suffix=" px")
        box.valueChanged.connect(lambda: shape.select((width.value(), height.value())))
        return form.add(name, box, "Text and lines grow with the figure")

    def show_size(size: Size) -> None:
        width.setValue(size[0])
        height.setValue(size[1])

    form, sizes = Form(parent, "Figure Size"), {"As on the screen": shown, **_PRESETS}
    shape = form.add_choice("&Shape", sizes, "A usual size to start from")
    shape.setPlaceholderText("Your own")
    shape.activated.connect(lambda: show_size(shape.value))
    width, height = add_spin_box("&Width"), add_spin_box("&Height")
    show_size(initial)
    form.open_then(lambda: then((width.value(), height.value())))


def uses_decimal_comma() -> bool:
    """Whether the user's spreadsheet expects 0,5 for a half."""
    return QLocale().decimalPoint() == ","
