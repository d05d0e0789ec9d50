"""The dialog in which a teacher marks (grades) students' homework: it compares a table of their
answers with the worksheet's answer key, and shows each student's score."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QTableView

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.frame import Sketch
from marginlab.solver.homework.marking import PART_NAMES, MarkSheet, StudentMarks
from marginlab.solver.homework.marking_files import mark_files, marks_csv
from marginlab.solver.homework.worksheets import exercise_scene

from .dialog_widgets import FileField, ReadOnlyTable
from .file_writer import FileWriter
from .progress import JobStatusBox


class MarkingDialog(QDialog):
    """A modeless table of marks. A click on a student draws their answer on the main plot."""

    def __init__(self, window: BaseWindow, writer: FileWriter) -> None:
        super().__init__(window)
        self.setWindowTitle("Mark Answers")
        self._window, self._writer = window, writer
        self.key = FileField("Key file", "The .json file that was written with the sheets")
        hint = "A table with id, and any of w, b, alpha and margin"
        self.answers = FileField("Answers file", hint)
        self.table = ReadOnlyTable("Marks", "Click a row to see that student's answer on the plot")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        self.table.selectionModel().currentRowChanged.connect(self._plot_student_answer)
        self.detail = plain_label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.save = buttons.addButton("&Save Marks…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setAutoDefault(False)
        self.save.clicked.connect(self._save_marks)
        mark_button = buttons.addButton("&Mark", QDialogButtonBox.ButtonRole.ActionRole)
        mark_button.setDefault(True)
        mark_button.clicked.connect(self._start_marking)
        self.summary = JobStatusBox(writer.worker, self.save, self._show_marks)
        self.summary.setFixedHeight(150)
        rows = QFormLayout(self)
        for name, field in (("&Key", self.key), ("&Answers", self.answers)):
            rows.addRow(name, field)
            field.changed.connect(self._start_marking)
        for widget in (self.summary, self.table, self.detail, buttons):
            rows.addRow(widget)
        self.resize(640, 540)
        corner = window.geometry().topRight()  # so that the plot stays in view
        self.move(corner.x() - self.width(), corner.y() + 80)
        writer.worker.start_process()
        self._start_marking()

    def _start_marking(self) -> None:
        self.table.cells.set_rows([], [])
        self.detail.clear()
        self._inputs = [path for path in (self.key.path, self.answers.path) if path]
        if len(self._inputs) == 2:
            self.summary.start(partial(mark_files, *self._inputs), "Marking…", quick=False)
        else:
            self.summary.show_text("Choose the key and the table of answers.", ready=False)

    def _show_marks(self, marks: MarkSheet) -> None:
        self.marks, parts = marks, marks.students[0].parts
        theme = self._window.document.appearance.theme
        rows = [
            [*each.student, *(_verdict(each, p) for p in parts), f"{each.score:.0%}", each.feedback]
            for each in marks.students
        ]

        def colour(row: int, column: int) -> QColor | None:
            if part := dict(enumerate(parts, 2)).get(column):
                return QColor(theme.good if marks.students[row].is_right(part) else theme.bad)
            return None

        self.table.cells.colour = colour
        headings = ["ID", "Name", *(PART_NAMES[part] for part in parts), "Score", "Feedback"]
        self.table.cells.set_rows(headings, rows)
        self.table.setColumnHidden(1, not any(each.student.name for each in marks.students))
        self.summary.show_text("\n".join(marks.summary()))

    def _plot_student_answer(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        each, document = self.marks.students[index.row()], self._window.document
        typed = each.submissions[-1].answers if each.submissions else {}
        answers = "   ".join(f"{PART_NAMES[part]}: {text[:200]}" for part, text in typed.items())
        self.detail.setText(f"{answers}\n{each.feedback}".strip())
        self._window.area.panels["study"].hide()  # its view would draw over the student's answer
        document.open(exercise_scene(each.problem), f"Exercise of {each.student.id}")
        if drawing := each.boundary_to_draw():
            document.set_sketch(Sketch(*drawing))

    def _save_marks(self) -> None:
        self._writer.export_csv(Path("marks.csv"), marks_csv(self.marks), self._inputs)


def _verdict(marks: StudentMarks, part: str) -> str:
    if part not in marks.marks:
        return "blank"
    if not marks.marks[part].is_readable:
        return "unreadable"
    return "right" if marks.is_right(part) else "wrong"
