"""Predict: the model's answer for each row of a file, shown and saved beside its own columns."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QTableView, QVBoxLayout, QWidget

from marginlab.gui.desktop.dialogs import Form, ask_to_open, ask_to_write, file_name
from marginlab.gui.jobs.background import Task
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.words import listed
from marginlab.solver.files.predictions import Predictions, predict_file
from marginlab.solver.learning.trained_model import TrainedModel

from .exporting import uses_decimal_comma
from .import_controls import CellsModel
from .import_job import is_small, without_options
from .writing import Writing


def ask_to_predict(window: QWidget, document: Document, writing: Writing) -> None:
    if trained := document.frame().trained:
        ask_to_open(window, partial(PredictionsDialog, window, document, writing, trained))
    else:
        document.complain("There is no trained model to predict with yet.")


class PredictionsDialog(Form):
    def __init__(
        self,
        window: QWidget,
        document: Document,
        writing: Writing,
        trained: TrainedModel,
        path: Path,
    ) -> None:
        super().__init__(window, f"Predictions for {path.name}")
        self._window, self._writing = window, writing
        self._trained, self._path = trained, path
        document.origin.inputs.add(path)
        self.note = plain_label(wrap=True)
        self._task = Task(writing.worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(
            lambda error: self.note.setText(f"⚠ {without_options(str(error))}")
        )
        self.finished.connect(self._task.cancel)
        table = QTableView(wordWrap=False)
        self.cells = CellsModel(table)
        table.setModel(self.cells)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(200)
        table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.cells.modelReset.connect(table.resizeColumnsToContents)
        self.resize(760, 480)
        described(table, "Predictions", "Each row of the file, after the model's prediction for it")
        column = QVBoxLayout(content := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(table, 1)
        column.addWidget(self.note)
        if trained.data.task.has_classes and not trained.several:
            probability = QCheckBox("Add the &probability of class +1")
            described(probability, "Probability", "Estimated from f by Platt scaling")
            probability.clicked.connect(self._predict)
            column.addWidget(probability)
        self.ok.setText("Save…")
        self.ask(self._ask_where, content)
        self._predict(False)

    def _predict(self, probability: bool) -> None:
        self.ok.setEnabled(False)
        self.note.setText("Predicting…")
        job = partial(predict_file, self._trained, self._path, probability)
        self._task.start(job, try_here=is_small(self._path) and not probability)

    def _show(self, predictions: Predictions) -> None:
        self.predictions, first = predictions, predictions.first_result
        # The results come first here, where many columns would push them out of sight.
        heading, *rows = (
            row[first:] + row[:first] for row in (predictions.heading, *predictions.rows)
        )
        self.cells.show(heading, rows)
        counts = Counter(row[0] for row in rows if row[0])
        text = f"Predicted {counted(counts.total(), 'row')} of {len(rows):,}"
        if counts and not self._trained.data.task.has_targets:
            text += ": " + listed([f"{n:,} as “{name}”" for name, n in sorted(counts.items())])
        self.note.setText(without_options(" ".join([f"{text}.", *predictions.warnings]))[:600])
        self.ok.setEnabled(True)

    def _ask_where(self) -> None:
        # Without the byte order mark, Excel garbles names that are not ASCII.
        content = self.predictions.as_csv(uses_decimal_comma()).encode("utf-8-sig", "replace")
        name = self._path.parent / file_name(self._path.name, " predictions.csv")
        ask_to_write(
            self._window,
            "Save Predictions",
            name,
            [".csv"],
            partial(self._writing.write, content=content),
        )
