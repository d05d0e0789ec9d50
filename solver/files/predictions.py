"""Predicts each row of a data file with a trained model, and adds the results as new columns."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.learning.probability import platt_scaling
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.problem import MAX_COORDINATE

from .cells import csv_text, escape_formulas, is_number, number_text
from .import_source import read_with_schema
from .reading import errors_name_file
from .schema_matching import match_columns


@dataclass(frozen=True)
class Predictions:
    """A data file's table with the columns of results added, all as text."""

    heading: list[str]
    rows: list[list[str]]
    """The file's own cells, and then the results. Those are empty where a row cannot be read."""
    first_result: int
    """The index of the column “predicted”."""
    warnings: list[str]

    def as_csv(self, decimal_comma: bool = False) -> str:
        """The table as text. A spreadsheet that writes 0,5 expects semicolons between cells."""
        rows = ([_csv_cell(c, decimal_comma) for c in row] for row in (self.heading, *self.rows))
        return csv_text(rows, ";" if decimal_comma else ",")


def predict_file(trained: TrainedModel, path: Path, probability: bool = False) -> Predictions:
    """Predict each row of the file. `probability` adds that of class +1, by Platt scaling."""
    data, table = trained.data, read_with_schema(trained.data, path, labelled=False)
    with errors_name_file(path):
        found = match_columns(data, table, labelled=False)
        complete, gaps = found.complete_rows(data.task, labelled=False)
        X, unseen = found.feature_matrix(complete)
    X = data.scaling(X) if data.scaling else X
    usable = (np.abs(X) <= MAX_COORDINATE).all(axis=1)
    huge = table.skip_warnings(complete[~usable], f"A value is larger than {MAX_COORDINATE:g}.")
    warnings = [f"{path.name}: {w}" for w in (*found.table.all_warnings(), *gaps, *unseen, *huge)]

    decisions = trained.predict(X[usable])
    f = decisions.f[:, 0]
    if data.task.has_classes:
        names, decided = _class_names(trained), decisions.is_decided.tolist()
        given = zip(decisions.classes.tolist(), decided, strict=True)
        predicted = [names[code] if known else "" for code, known in given]
    else:  # a target, or else +1 for an inlier and −1 for an outlier
        signs = np.where(np.isnan(f), np.nan, 2 * decisions.classes - 1)
        predicted = _number_texts(f if data.task.has_targets else signs)
    results = {"predicted": predicted}
    if not trained.is_multiclass:
        results["f"] = _number_texts(f)
    if probability:
        results["probability"] = _number_texts(platt_scaling(data, trained.model)(f))

    lines = [table.line_numbers[row] for row in complete[usable].tolist()]
    by_line = dict(zip(lines, zip(*results.values(), strict=True), strict=True))
    blank, last, rows = ("",) * len(results), len(table.columns) - 1, []
    for line, cells in table.cells_by_line().items():  # surplus cells share the last column
        own = [*cells, *[""] * last][:last]
        rows.append([*own, ",".join(cells[last:]), *by_line.get(line, blank)])
    heading = [column.name for column in table.columns] if table.has_heading else table.names
    return Predictions([*heading, *results], rows, last + 1, warnings)


def _class_names(trained: TrainedModel) -> list[str]:
    """Each of the model's classes as the training file writes it."""
    data, schema = trained.data, trained.data.effective_schema
    own = {"−1": "-1", "+1": "1"}
    if schema.threshold is not None and len(data.classes) == 2:
        own |= dict(zip(data.classes, ("-1", "1"), strict=True))
    pairs = zip(data.classes, schema.classes, strict=False)
    own |= {shown: labels[0] for shown, labels in pairs if len(labels) == 1}
    return [own.get(name, name) for name in trained.classes]


def _number_texts(values: Floats) -> list[str]:
    """Twelve digits of each: beyond them lies only rounding, as in 6.999999999999999."""
    return [number_text(float(f"{v:.12g}")) if np.isfinite(v) else "" for v in values.tolist()]


def _csv_cell(text: str, decimal_comma: bool) -> str:
    if not is_number(text) or text.lstrip().startswith(("=", "@")):
        return escape_formulas(text)
    return text.replace(".", ",") if decimal_comma and "," not in text else text
