"""The commands that write a worked solution, and that set and mark a class's homework."""

from functools import partial
from pathlib import Path

from marginlab.gui.desktop.dialogs import Form, file_name
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import solve
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import WORKING, require

from .writing import Writing

# The papers' modules are imported late, to keep the start quick.


def add_homework_commands(workspace: Workspace, commands: Commands, writing: Writing) -> None:
    window, document, add = workspace.window, workspace.document, commands.add

    def ask_for_worked_solution() -> None:
        scene = document.scene

        def export() -> None:
            name = file_name(document.origin.title, f" worked{extension()}")
            writing.export(window, name, partial(_worked_bytes, scene, name))

        with document.reporting():
            require(scene, "The worked solution", *WORKING)
            form, formats = Form(window, "Worked Solution"), {"PDF": ".pdf", "LaTeX": ".tex"}
            extension = form.add_choice("&Format", formats, "A PDF to print, or LaTeX to edit")
            form.ask(export)

    def ask_for_worksheets() -> None:
        from .worksheets import WorksheetForm

        WorksheetForm(window, writing)

    def show_marking() -> None:
        from .marking import MarkingDialog

        dialog = window.findChild(MarkingDialog) or MarkingDialog(workspace, writing)
        dialog.show()
        dialog.activateWindow()

    tip = "Every step for these points, as PDF or LaTeX"
    add("export.paper.worked", "&Worked Solution…", ask_for_worked_solution, tip=tip)
    tip = "A different exercise for each student, to print or for Moodle, with a key"
    words = "homework roster class variants Moodle"
    add("export.paper.worksheets", "Wor&ksheets…", ask_for_worksheets, tip=tip, keywords=words)
    tip, words = "Mark a class's answers against a worksheet's key", "homework grade students"
    add("homework.mark", "&Mark Answers…", show_marking, tip=tip, keywords=words)


def _worked_bytes(scene: Scene, name: Path) -> bytes:
    from marginlab.solver.homework.paper_files import worked_bytes

    from .papers import paper_pdf

    return worked_bytes(solve(scene.problem()), name, paper_pdf)
