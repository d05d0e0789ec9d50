"""The commands that print and export a lesson, and export an animation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QKeySequence, QPageLayout
from PySide6.QtWidgets import QCheckBox

from marginlab.gui.desktop.dialogs import Form, file_name
from marginlab.gui.lessons.player import Player
from marginlab.gui.look.pages import DPI, print_pages
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError
from marginlab.solver.lessons.printing import PrintOptions

from .unsaved import as_seen
from .writing import Writing

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_SIZES = {"Medium": (960, 600), "Small": (640, 400), "Slide": (1280, 720), "Large": (1920, 1080)}
_FORMS = {
    "Handout": PrintOptions(),
    "Slides": PrintOptions(slides=True),
    "Slides, with one page for each section": PrintOptions(slides=True, per_section=True),
}

# The modules that do the work are imported late, to keep the start quick.


class Materials:
    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        plot: PlotView,
        player: Player,
        writing: Writing,
    ) -> None:
        self.workspace, self.window, self.document = workspace, workspace.window, workspace.document
        self._plot, self._player, self._writing = plot, player, writing
        tip = "A sweep of C or γ, the solver's steps or the lift, as a GIF"
        commands.add("export.figure.gif", "&Animation…", self._ask_animation, tip=tip)
        tip = "The lesson as a PDF: a handout or slides"
        export = commands.add("material.export", "Handout or Slides…", self._ask_lesson, tip=tip)
        keys, tip = QKeySequence.StandardKey.Print, "Print the lesson, as a handout or as slides"
        printing = commands.add("material.print", "Print Lesson…", self._ask_print, keys, tip=tip)

        def follow() -> None:
            for action in (export, printing):
                action.setEnabled(player.lesson is not None)

        player.changed.connect(follow)
        follow()

    def _ask_animation(self) -> None:
        from marginlab.solver.lessons.animations import ANIMATIONS, check_animation

        scene = as_seen(self.workspace, self._plot, self.document.history.now)
        form = Form(self.window, "Animation")
        kind = form.add_choice(
            "&Animate", {t: name for name, t in ANIMATIONS.items()}, "What moves"
        )
        sizes = {f"{name}: {size[0]} × {size[1]}": size for name, size in _SIZES.items()}
        chosen_size = form.add_choice("&Size", sizes, "In pixels")

        def ask_where() -> None:
            from .animation import animation_gif

            what, size = kind(), chosen_size()
            try:
                check_animation(scene, what, size)
            except InputError as error:
                self.document.complain(str(error))
            else:
                name = file_name(self.document.origin.title, f" {what}.gif")
                self._writing.export(self.window, name, partial(animation_gif, scene, what, size))

        form.ask(ask_where)

    def _ask_form(self, title: str, then: Callable[[PrintOptions], object]) -> None:
        form, answers = Form(self.window, title), QCheckBox()
        answers.setChecked(True)
        kind = form.add_choice("&Form", _FORMS, "Each leaves out the notes and the things to try")
        tip = "Without them, each question has a gap, and a key follows at the end"
        form.add("&Answers", answers, tip)
        self._writing.worker.warm_up()
        form.ask(lambda: then(replace(kind(), answers=answers.isChecked())))

    def _ask_lesson(self) -> None:
        from .handout import lesson_pdf

        lesson = self._player.place[0]

        def ask_where(options: PrintOptions) -> None:
            ending = " slides" if options.slides else " handout"
            ending += ".pdf" if options.answers else " with key.pdf"
            job = partial(lesson_pdf, lesson, options)
            self._writing.export(self.window, file_name(lesson.title, ending), job)

        self._ask_form("Handout or Slides", ask_where)

    def _ask_print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        def ask_printer(options: PrintOptions) -> None:
            printer, ways = QPrinter(QPrinter.PrinterMode.HighResolution), QPageLayout.Orientation
            printer.setDocName(self._player.place[0].title)
            printer.setPageOrientation(ways.Landscape if options.slides else ways.Portrait)
            printer.setFullPage(not options.slides)  # a handout has margins of its own
            dialog = QPrintDialog(printer, self.window)
            accepted = dialog.exec()  # its `open` wants a slot by name
            dialog.deleteLater()
            if accepted:
                self._print(printer, options)

        self._ask_form("Print Lesson", ask_printer)

    def _print(self, printer: "QPrinter", options: PrintOptions) -> None:
        from .handout import lesson_pages

        def send(pages: list[bytes]) -> None:
            chosen = printer.pageRanges()
            wanted = [p for n, p in enumerate(pages, 1) if chosen.isEmpty() or chosen.contains(n)]
            if not wanted:
                raise InputError(f"Nothing was printed: the last page is {len(pages)}.")
            print_pages(printer, wanted)
            self.document.tell("Sent to the printer.")

        paper = QSizeF(printer.pageLayout().paintRectPixels(DPI).size())
        job = partial(lesson_pages, self._player.place[0], options, paper)
        self._writing.with_progress(self.window, "Printing", job, send)
