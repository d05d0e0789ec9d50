"""The commands that write a worked solution, and worksheets with their key."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSpinBox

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
        tip = "Exercises to print, in any number of variants, with a key"
        commands.add("export.paper.worksheets", "Wor&ksheets…", self._ask_worksheets, tip=tip)

    def _ask_worked(self) -> None:
        from marginlab.solver.exact.worked_solution import check_size

        scene, form = self.document.scene, Form(self.window, "Worked Solution")
        try:
            check_size(scene.problem())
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

        formats = _add_formats(form)
        form.ask(ask_where)

    def _ask_worksheets(self) -> None:
        from marginlab.solver.exact.worksheets import KINDS, MAX_VARIANTS

        form, kind = Form(self.window, "Worksheets"), QComboBox()
        for name, title in KINDS.items():
            kind.addItem(title, name)
        variants, seed = QSpinBox(minimum=1, maximum=MAX_VARIANTS), QSpinBox(maximum=999_999)
        form.add("&Kind", kind, "The kind of exercise")
        form.add("&Variants", variants, "How many different exercises, one to a page")
        form.add("&Seed", seed, "The same seed gives the same exercises on every machine")
        formats = _add_formats(form)

        def ask_where() -> None:
            write = partial(
                self._write_worksheets, kind.currentData(), variants.value(), seed.value()
            )
            name = Path(f"worksheet{formats.currentData()}")
            ask_to_write(self.window, "Worksheets", name, _FORMATS, write)

        form.ask(ask_where)

    def _write_worksheets(self, kind: str, variants: int, seed: int, path: Path) -> None:
        from marginlab.solver.files.papers import key_path, write_worksheet

        from .papers import paper_pdf

        text = f"Exported {path.name}, and its key {key_path(path).name}."
        job = partial(write_worksheet, kind, variants, seed, path, paper_pdf)
        self._writing.start(job, path, False, partial(self.document.tell, text))


def _add_formats(form: Form) -> QComboBox:
    formats = QComboBox()
    for extension, name in _FORMATS.items():
        formats.addItem(name, extension)
    form.add("&Format", formats, "A PDF to print, or LaTeX to edit")
    return formats


def _write_worked(scene: Scene, path: Path) -> None:
    from marginlab.solver.files.papers import write_worked

    from .papers import paper_pdf

    write_worked(solve(scene.problem()), path, paper_pdf)
