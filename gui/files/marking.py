"""The dialog that marks a class's answers against a worksheet's key."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from marginlab.gui.desktop.dialogs import ask_to_open, ask_to_write
from marginlab.gui.jobs.background import Task
from marginlab.gui.look.widgets import LineEdit, described, plain_label
from marginlab.gui.state.frame import Sketch
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.overwriting import check_outputs
from marginlab.solver.homework.class_lists import mark_files, marks_csv
from marginlab.solver.homework.marking import PART_NAMES, ClassMarks, StudentMarks
from marginlab.solver.homework.worksheets import scene_of

from .writing import Writing


class FileField(QWidget):
    """A file's path, typed or chosen."""

    changed = Signal()

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.line, self.browse = (
            LineEdit(placeholderText=hint),
            QPushButton("Choose…", autoDefault=False),
        )
        described(self.line, f"{name} file", hint)
        described(self.browse, f"Choose the {name.lower()} file", hint)
        self.line.editingFinished.connect(self.changed)
        self.browse.clicked.connect(lambda: ask_to_open(self.window(), self._chosen))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line)
        row.addWidget(self.browse)
        self.setFocusProxy(self.line)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # or its label's shortcut does nothing

    @property
    def path(self) -> Path | None:
        return Path(text) if (text := self.line.text().strip()) else None

    def _chosen(self, path: Path) -> None:
        self.line.setText(str(path))
        self.changed.emit()


class MarkingDialog(QDialog):
    """It stays open beside the window, where a clicked student's answer is drawn."""

    def __init__(self, workspace: Workspace, writing: Writing) -> None:
        super().__init__(workspace.window)
        self._study_panel = workspace.docks["study"]
        self.setWindowTitle("Mark Answers")
        self.document, self._writing = writing.document, writing
        self.marks: ClassMarks | None = None
        self._inputs: list[Path] = []
        self.key = FileField("Key", "The .json file that was written with the sheets")
        self.answers = FileField("Answers", "A table with id, and any of w, b, alpha and margin")
        self.summary = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.summary.setMaximumHeight(150)
        described(self.summary, "Summary", "What needs your attention, and the commonest slips")
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderHidden(True)
        described(self.table, "Marks", "Click a row to see that student's answer on the plot")
        self.table.currentItemChanged.connect(self._open_student)
        self.detail = plain_label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.save = buttons.addButton("&Save Marks…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.clicked.connect(
            lambda: ask_to_write(self, "Save Marks", Path("marks.csv"), (".csv",), self._write)
        )
        self.save.setAutoDefault(False)
        again = buttons.addButton("&Mark", QDialogButtonBox.ButtonRole.ActionRole)
        again.setDefault(True)
        again.clicked.connect(self._mark)
        buttons.rejected.connect(self.reject)
        rows = QFormLayout(self)
        for name, field in (("&Key", self.key), ("&Answers", self.answers)):
            rows.addRow(name, field)
            field.browse.clicked.connect(writing.worker.warm_up)
            field.changed.connect(self._mark_if_other_files)
        for widget in (self.summary, self.table, self.detail, buttons):
            rows.addRow(widget)
        self._task = Task(writing.worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(lambda error: self.summary.setPlainText(str(error)))
        self._task.progress.connect(lambda progress: self.summary.setPlainText(progress.text))
        self.resize(640, 540)
        corner = workspace.window.geometry().topRight()  # so that the plot stays in view
        self.move(corner.x() - self.width(), corner.y() + 80)
        self._mark()

    @property
    def _paths(self) -> list[Path]:
        return [path for path in (self.key.path, self.answers.path) if path]

    def _mark_if_other_files(self) -> None:
        if self._paths != self._inputs:
            self._mark()

    def _mark(self) -> None:
        self.marks, self._inputs = None, self._paths
        self._task.cancel()
        self.table.clear()
        self.detail.clear()
        self.save.setEnabled(False)
        if len(self._inputs) < 2:
            self.summary.setPlainText("Choose the key and the table of answers.")
        else:
            self.summary.setPlainText("Marking…")
            self._task.start(partial(mark_files, *self._inputs), try_here=False)

    def _show(self, marks: ClassMarks) -> None:
        self.marks, parts = marks, marks.students[0].parts
        self.summary.setPlainText("\n".join(marks.summary()))
        headings = ["ID", "Name", *(PART_NAMES[part] for part in parts), "Score", "Feedback"]
        self.table.setColumnCount(len(headings))
        self.table.setHeaderLabels(headings)
        self.table.setHeaderHidden(False)
        for each in marks.students:
            signs = [_sign(each, part) for part in parts]
            item = QTreeWidgetItem(
                self.table, [*each.student, *signs, f"{each.score:.0%}", each.feedback]
            )
            for column, part in enumerate(parts, 2):
                theme = self.document.appearance.theme
                item.setForeground(column, QColor(theme.good if each.is_right(part) else theme.bad))
        for column in range(len(headings) - 1):
            self.table.resizeColumnToContents(column)
        self.table.setColumnHidden(1, not any(each.student.name for each in marks.students))
        self.save.setEnabled(True)

    def _open_student(self, item: QTreeWidgetItem | None) -> None:
        if not (item and self.marks):
            return
        each = self.marks.students[self.table.indexOfTopLevelItem(item)]
        typed = each.submissions[-1].answers if each.submissions else {}
        answers = "   ".join(f"{PART_NAMES[part]}: {text[:200]}" for part, text in typed.items())
        self.detail.setText(f"{answers}\n{each.feedback}".strip())
        self._study_panel.hide()  # a study view would draw its own sketch in place of this one
        self.document.open(scene_of(each.problem), f"Exercise of {each.student.id}")
        if drawing := each.drawing():
            self.document.set_sketch(Sketch(*drawing))

    def _write(self, path: Path) -> None:
        if self.marks is None:
            return
        try:
            check_outputs(path, self._inputs)
            write_atomically(path, marks_csv(self.marks).encode("utf-8-sig"))  # as Excel wants it
            self.detail.setText(f"Saved {path.name}.")
        except InputError as error:
            self.detail.setText(str(error))


def _sign(marks: StudentMarks, part: str) -> str:
    if part not in marks.marks:
        return "blank"
    if not marks.marks[part].readable:
        return "unreadable"
    return "right" if marks.is_right(part) else "wrong"
