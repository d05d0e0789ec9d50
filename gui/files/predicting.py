"""File > Predict: applies the trained model to each row of a file, shows the predictions, and saves
them as CSV beside the file's own columns."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form, ask_to_open, safe_file_name
from marginlab.gui.look.widgets import with_tip
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import comma_list
from marginlab.solver.files.predictions import Predictions, predict_file
from marginlab.solver.learning.trained_model import TrainedModel

from .dialog_widgets import ReadOnlyTable
from .exporting import uses_decimal_comma
from .file_writer import FileWriter
from .import_job import is_quick_to_read
from .progress import JobStatusBox


def add_predict_command(window: BaseWindow, writer: FileWriter) -> None:
    def ask() -> None:
        if trained := window.document.frame().usable_model:
            ask_to_open(window, partial(PredictionsDialog, writer, trained))
        else:
            window.document.show_error("There is no trained model to predict with yet.")

    tip = "Predict each row of a file of new points, and save the results beside its columns"
    words = "classify new rows unlabelled"
    window.commands.add("file.predict", "&Predict…", ask, tip=tip, keywords=words)


class PredictionsDialog(Form):
    def __init__(self, writer: FileWriter, model: TrainedModel, path: Path) -> None:
        super().__init__(writer.window, f"Predictions for {path.name}", ok="Save…")
        self._writer, self._model, self._path = writer, model, path
        writer.document.origin.input_files.add(path)
        self.table = ReadOnlyTable("Predictions", "The model's prediction, and then the file's row")
        self.status = JobStatusBox(writer.worker, self.ok, self._show_predictions)
        self.finished.connect(self.status.runner.cancel)
        self.rows.addRow(self.table)
        self.rows.addRow(self.status)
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
        self.status.start(job, "Predicting…", is_quick_to_read(self._path) and not probability)

    def _show_predictions(self, predictions: Predictions) -> None:
        self._predictions, first = predictions, predictions.first_result
        # The results come first here, where many columns would push them out of sight.
        heading, *rows = (r[first:] + r[:first] for r in (predictions.heading, *predictions.rows))
        self.table.cells.set_rows(heading, rows)
        counts = Counter(row[0] for row in rows if row[0])
        sentences = [f"Predicted {counted(counts.total(), 'row')} of {len(rows):,}."]
        if counts and not self._model.data.task.has_targets:
            totals = comma_list([f"“{name}” ({n:,})" for name, n in sorted(counts.items())])
            sentences.append(f"The predictions are {totals}.")
        self.status.show_text(" ".join([*sentences, *predictions.warnings]))

    def _save(self) -> None:
        name = self._path.parent / safe_file_name(self._path.name, " predictions.csv")
        self._writer.export_csv(name, self._predictions.as_csv(uses_decimal_comma()))
