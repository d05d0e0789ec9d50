"""The commands that write a worked solution, and that set and mark a class's homework."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog

from marginlab.gui.desktop.dialogs import Form, ask_to_write, file_name
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError, solve
from marginlab.solver.scene.scene import Scene

from .writing import Writing

_FORMATS = {".pdf": "PDF", ".tex": "LaTeX"}

# The papers' modules are imported late, to keep the start quick.


class Homework:
    def __init__(self, workspace: Workspace, commands: Commands, writing: Writing) -> None:
        self.window, self.document, self._writing = workspace.window, workspace.document, writing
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
        from marginlab.solver.exact.worked_solution import require_workable

        scene, form = self.document.scene, Form(self.window, "Worked Solution")
        try:
            require_workable(scene.problem())
        except InputError as error:
            form.deleteLater()
            self.document.complain(str(error))
            return

        def write(path: Path) -> None:
            done = partial(self.document.tell, f"Exported {path.name}.")
            self._writing.start(partial(_write_worked, scene, path), path, False, done)

        def ask_where() -> None:
            name = file_name(self.document.origin.title, f" worked{formats.currentData()}")
            ask_to_write(self.window, "Export", name, _FORMATS, write)

        formats = QComboBox()
        for extension, name in _FORMATS.items():
            formats.addItem(name, extension)
        form.add("&Format", formats, "A PDF to print, or LaTeX to edit")
        form.ask(ask_where)

    def _ask_worksheets(self) -> None:
        from .worksheets import WorksheetForm

        WorksheetForm(self.window, self._writing)

    def _show_marking(self) -> None:
        from .marking import MarkingDialog

        self.marking = self.marking or MarkingDialog(self.window, self._writing)
        self.marking.show()
        self.marking.activateWindow()


def _write_worked(scene: Scene, path: Path) -> None:
    from marginlab.solver.files.papers import write_worked

    from .papers import paper_pdf

    write_worked(solve(scene.problem()), path, paper_pdf)
