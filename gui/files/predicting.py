"""File > Predict: applies the trained model to each row of a file, shows the predictions, and saves
them as CSV beside the file's own columns."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form, ask_to_open, safe_file_name
from marginlab.gui.look.widgets import with_tip
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import comma_list
from marginlab.solver.files.predictions import Predictions, predict_file
from marginlab.solver.learning.trained_model import TrainedModel

from .controls import CellsTable
from .exporting import uses_decimal_comma
from .import_job import is_small
from .progress import JobReport
from .writing import Writing


def add_predict_command(window: BaseWindow, writing: Writing) -> None:
    def ask() -> None:
        if trained := window.document.frame().usable_model:
            ask_to_open(window, partial(PredictionsDialog, window, writing, trained))
        else:
            window.document.show_error("There is no trained model to predict with yet.")

    tip = "Predict each row of a file of new points, and save the results beside its columns"
    words = "classify new rows unlabelled"
    window.commands.add("file.predict", "&Predict…", ask, tip=tip, keywords=words)


class PredictionsDialog(Form):
    def __init__(self, window: QWidget, writing: Writing, model: TrainedModel, path: Path) -> None:
        super().__init__(window, f"Predictions for {path.name}", ok="Save…")
        self._writing, self._model, self._path = writing, model, path
        writing.document.origin.input_files.add(path)
        self.table = CellsTable("Predictions", "The model's prediction, and then the file's row")
        self.note = JobReport(writing.worker, self.ok, self._show)
        self.finished.connect(self.note.task.cancel)
        self.rows.addRow(self.table)
        self.rows.addRow(self.note)
        if model.data.task.has_classes and not model.is_multiclass:
            probability = QCheckBox("Add the &probability of class +1")
            with_tip(probability, "Probability", "Estimated from f by Platt scaling")
            probability.clicked.connect(self._predict)
            self.rows.addRow(probability)
        self.resize(760, 480)
        self.open_then(self._save)
        self._predict(False)

    def _predict(self, probability: bool) -> None:
        job = partial(predict_file, self._model, self._path, probability)
        self.note.start(job, "Predicting…", quick=is_small(self._path) and not probability)

    def _show(self, predictions: Predictions) -> None:
        self._predictions, first = predictions, predictions.first_result
        # The results come first here, where many columns would push them out of sight.
        heading, *rows = (r[first:] + r[:first] for r in (predictions.heading, *predictions.rows))
        self.table.cells.show(heading, rows)
        counts = Counter(row[0] for row in rows if row[0])
        text = f"Predicted {counted(counts.total(), 'row')} of {len(rows):,}"
        if counts and not self._model.data.task.has_targets:
            text += ": " + comma_list([f"{n:,} as “{name}”" for name, n in sorted(counts.items())])
        self.note.show_text(" ".join([f"{text}.", *predictions.warnings]))

    def _save(self) -> None:
        name = self._path.parent / safe_file_name(self._path.name, " predictions.csv")
        self._writing.export_csv(name, self._predictions.as_csv(uses_decimal_comma()))
