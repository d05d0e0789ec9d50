"""The commands that write a worked solution, and that set and mark a class's homework."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog

from marginlab.gui.desktop.dialogs import Form, file_name
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import solve
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import WORKING, refusal

from .writing import Writing

_FORMATS = {"PDF": ".pdf", "LaTeX": ".tex"}

# The papers' modules are imported late, to keep the start quick.


class Homework:
    def __init__(self, workspace: Workspace, commands: Commands, writing: Writing) -> None:
        self.window, self.document, self._writing = workspace.window, workspace.document, writing
        self._workspace = workspace
        tip = "Every step for these points, as PDF or LaTeX"
        commands.add("export.paper.worked", "&Worked Solution…", self._ask_worked, tip=tip)
        tip = "A different exercise for each student, to print or for Moodle, with a key"
        words = "homework roster class variants Moodle"
        commands.add(
            "export.paper.worksheets", "Wor&ksheets…", self._ask_worksheets, tip=tip, keywords=words
        )
        tip = "Mark a class's answers against a worksheet's key"
        commands.add(
            "homework.mark",
            "&Mark Answers…",
            self._show_marking,
            tip=tip,
            keywords="homework grade students",
        )
        self.marking: QDialog | None = None

    def _ask_worked(self) -> None:
        scene = self.document.scene
        if reason := refusal(scene, "The worked solution", WORKING):
            self.document.complain(reason)
            return

        def ask_where() -> None:
            name = file_name(self.document.origin.title, f" worked{extension()}")
            self._writing.export(self.window, name, partial(_worked_bytes, scene, name))

        form = Form(self.window, "Worked Solution")
        extension = form.add_choice("&Format", _FORMATS, "A PDF to print, or LaTeX to edit")
        form.ask(ask_where)

    def _ask_worksheets(self) -> None:
        from .worksheets import WorksheetForm

        WorksheetForm(self.window, self._writing)

    def _show_marking(self) -> None:
        from .marking import MarkingDialog

        self.marking = self.marking or MarkingDialog(self._workspace, self._writing)
        self.marking.show()
        self.marking.activateWindow()


def _worked_bytes(scene: Scene, name: Path) -> bytes:
    from marginlab.solver.homework.paper_files import worked_bytes

    from .papers import paper_pdf

    return worked_bytes(solve(scene.problem()), name, paper_pdf)
