"""The File menu's commands that make material for a class: handouts and slides from a lesson, an
animated GIF, a worked solution and worksheets. It also has the command that marks homework."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QKeySequence, QPageLayout
from PySide6.QtWidgets import QCheckBox

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form, safe_file_name
from marginlab.gui.lessons.player import LessonPlayer
from marginlab.gui.look.pages import DPI, print_pages
from marginlab.solver import InputError, solve
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.printing import PrintOptions
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import ANY_KIND, WORKED_SOLUTION_NEEDS

from .file_writer import FileWriter
from .progress import run_with_progress_bar

_SIZES = {"Medium": (960, 600), "Small": (640, 400), "Slide": (1280, 720), "Large": (1920, 1080)}
_LAYOUTS = {
    "Handout": PrintOptions(),
    "Slides": PrintOptions(slides=True),
    "Slides, with one page for each section": PrintOptions(slides=True, per_section=True),
}

# The modules that do the work are imported late, to keep the start quick.


class MaterialCommands:
    def __init__(self, window: BaseWindow, player: LessonPlayer, writer: FileWriter) -> None:
        self.window, self._player, self._writer = window, player, writer
        tip = "A sweep of C or γ, the solver's steps or the feature map, as a GIF"
        writer.add_export("figure.gif", "&Animation…", self._export_animation, [ANY_KIND], tip=tip)
        ask = partial(self._ask_for_layout, "Handout or Slides", self._export_lesson)
        tip = "The lesson as a PDF: a handout or slides"
        export = window.commands.add("material.export", "Handout or Slides…", ask, tip=tip)
        ask = partial(self._ask_for_layout, "Print Lesson", self._print_lesson)
        keys, tip = QKeySequence.StandardKey.Print, "Print the lesson, as a handout or as slides"
        printing = window.commands.add("material.print", "Print Lesson…", ask, keys, tip=tip)

        def update_enabled() -> None:
            export.setEnabled(player.lesson is not None)
            printing.setEnabled(player.lesson is not None)

        player.changed.connect(update_enabled)
        update_enabled()

    def _export_animation(self) -> None:
        from marginlab.solver.lessons.animations import ANIMATIONS, check_animation

        from .animation import animation_gif

        def export() -> None:
            with self.window.document.showing_errors():
                check_animation(scene, kind.value, size.value)  # each has needs of its own
                job = partial(animation_gif, scene, kind.value, size.value)
                self._writer.export(self._writer.default_name(f" {kind.value}.gif"), job)

        scene, form = self.window.scene_with_zoom(), Form(self.window, "Animation")
        kinds = {title: name for name, title in ANIMATIONS.items()}
        kind = form.add_choice("&Animate", kinds, "What moves")
        sizes = {f"{name}: {size[0]} × {size[1]}": size for name, size in _SIZES.items()}
        size = form.add_choice("&Size", sizes, "In pixels")
        form.open_then(export)

    def _ask_for_layout(self, title: str, then: Callable[[Lesson, PrintOptions], object]) -> None:
        form, lesson = Form(self.window, title), self._player.current_lesson
        kind = form.add_choice("&Form", _LAYOUTS, "Each leaves out the notes and the things to try")
        tip = "Without them, each question has a gap, and a key follows at the end"
        answers = form.add("&Answers", QCheckBox(), tip)
        answers.setChecked(True)
        self._writer.worker.start_process()
        form.open_then(lambda: then(lesson, replace(kind.value, answers=answers.isChecked())))

    def _export_lesson(self, lesson: Lesson, options: PrintOptions) -> None:
        from .handout import lesson_pdf

        ending = " slides" if options.slides else " handout"
        ending += ".pdf" if options.answers else " with key.pdf"
        job = partial(lesson_pdf, lesson, options)
        self._writer.export(safe_file_name(lesson.title, ending), job)

    def _print_lesson(self, lesson: Lesson, options: PrintOptions) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from .handout import lesson_pages

        def send(pages: list[bytes]) -> None:
            chosen = printer.pageRanges()
            wanted = [p for n, p in enumerate(pages, 1) if chosen.isEmpty() or chosen.contains(n)]
            if not wanted:
                raise InputError(f"Nothing was printed: the last page is {len(pages)}.")
            print_pages(printer, wanted)
            self.window.document.show_notice("Sent to the printer.")

        printer, ways = QPrinter(QPrinter.PrinterMode.HighResolution), QPageLayout.Orientation
        printer.setDocName(lesson.title)
        printer.setPageOrientation(ways.Landscape if options.slides else ways.Portrait)
        printer.setFullPage(not options.slides)  # a handout has margins of its own
        dialog = QPrintDialog(printer, self.window)
        accepted = dialog.exec()  # its `open` wants a slot by name
        dialog.deleteLater()
        if accepted:
            paper = QSizeF(printer.pageLayout().paintRectPixels(DPI).size())
            job = partial(lesson_pages, lesson, options, paper)
            run_with_progress_bar(self.window, self._writer.worker, "Printing", job, send)


def add_homework_commands(window: BaseWindow, writer: FileWriter) -> None:
    def export_solution() -> None:
        def export() -> None:
            name = writer.default_name(f" worked{extension.value}")
            writer.export(name, partial(_worked_solution_file, window.document.scene, name))

        form, formats = Form(window, "Worked Solution"), {"PDF": ".pdf", "LaTeX": ".tex"}
        extension = form.add_choice("&Format", formats, "A PDF to print, or LaTeX to edit")
        form.open_then(export)

    def make_worksheets() -> None:
        from .worksheet_dialog import WorksheetForm

        WorksheetForm(writer)

    def show_marking() -> None:
        from .marking_dialog import MarkingDialog

        dialog = window.findChild(MarkingDialog) or MarkingDialog(window, writer)
        dialog.show()
        dialog.activateWindow()

    add, tip = writer.add_export, "Every step for these points, as PDF or LaTeX"
    add("paper.worked", "&Worked Solution…", export_solution, WORKED_SOLUTION_NEEDS, tip=tip)
    tip = "A different exercise for each student, to print or for Moodle, with a key"
    words = "homework roster class variants Moodle"
    add("paper.worksheets", "Wor&ksheets…", make_worksheets, [ANY_KIND], tip=tip, keywords=words)
    tip, words = "Mark a class's answers against a worksheet's key", "homework grade students"
    window.commands.add("homework.mark", "&Mark Answers…", show_marking, tip=tip, keywords=words)


def _worked_solution_file(scene: Scene, name: Path) -> bytes:
    from marginlab.solver.homework.printout_files import worked_solution_bytes

    from .homework_pdf import printout_pdf

    return worked_solution_bytes(solve(scene.problem()), name, printout_pdf)
