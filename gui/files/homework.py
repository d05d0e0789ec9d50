"""The File menu's homework commands: export a worked solution, make worksheets for students, and
mark (grade) their answers."""

from functools import partial
from pathlib import Path

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.solver import solve
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import ANY_KIND, WORKED_SOLUTION_NEEDS

from .file_writer import FileWriter

# The modules that do the work are imported late, to keep the start quick.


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
