"""Converts a table's rows to X and y by a `Schema`, which records the training file's feature and
label columns. Test files, prediction files and typed points are all matched to it here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number
from marginlab.solver.basics.user_text import clean_text, comma_list, match_key, option_hint, quoted
from marginlab.solver.problem import MAX_COORDINATE, checked_points
from marginlab.solver.scene.class_pair import THE_REST
from marginlab.solver.scene.data import SIGN_NAMES, Data, Use, Uses, default_feature_names
from marginlab.solver.scene.schema import Schema
from marginlab.solver.tasks import NEGATIVE, POSITIVE, LearningTask

from . import column_roles
from .cells import is_missing, is_number
from .libsvm import with_zero_columns
from .limits import check_data_size
from .raw_table import RawTable, class_key


@dataclass(frozen=True, eq=False)
class MatchedTable:
    """A table, with the positions in it of the schema's feature columns and label column."""

    table: RawTable
    schema: Schema
    features: Sequence[int]
    """The table's column for each of `schema.features`."""
    label: int | None

    def complete_rows(self, task: LearningTask, labelled: Mask | bool) -> tuple[Rows, list[str]]:
        """The rows that have every feature, and a label where they should be `labelled`; and
        warnings that name the other rows."""
        table, pairs = self.table, zip(self.features, self.schema.features, strict=True)
        needed: list[tuple[int, bool, Mask | bool]] = [
            (place, not self.schema.columns[i].levels, True) for place, i in pairs
        ]
        if self.label is not None:
            needed.append((self.label, self._label_is_a_number(task), labelled))
        complete = np.ones(table.n_rows, bool)
        invalid: dict[int, str] = {}
        for place, numeric, where in needed:
            column = table.columns[place]
            filled = np.isfinite(column.numbers) if numeric else column.categories.codes >= 0
            complete[gaps := np.flatnonzero(~filled & where)] = False
            cells = {row: column.text(row) for row in gaps.tolist() if row not in invalid}
            bad = {cell for cell in set(cells.values()) if not is_missing(cell)}
            invalid |= {row: cell for row, cell in cells.items() if cell in bad}

        missing = [n for n in np.flatnonzero(~complete).tolist() if n not in invalid]
        examples = [quoted(cell) for cell in dict.fromkeys(invalid[n] for n in sorted(invalid))]
        reason = "{} are not finite numbers." if examples[1:] else "{} is not a finite number."
        warnings = table.skip_warnings(missing, "A value is missing.")
        warnings += table.skip_warnings(sorted(invalid), reason.format(comma_list(examples, 3)))
        return np.flatnonzero(complete), warnings

    def feature_matrix(self, rows: Rows) -> tuple[Floats, list[str]]:
        """X (len(rows), schema.feature_count) in the file's own units, and warnings."""
        check_data_size(len(rows), self.schema.feature_count)
        X, warnings, start = np.zeros((len(rows), self.schema.feature_count), order="F"), [], 0
        for i, place in zip(self.schema.features, self.features, strict=True):
            column, levels = self.table.columns[place], self.schema.columns[i].levels
            block = X[:, start : (start := start + (len(levels) or 1))]
            if not levels:
                block[:, 0] = column.numbers[rows]
                continue
            for x, level in zip(block.T, levels, strict=True):
                x[:] = column.categories.codes[rows] == column.categories.code_of(level)
            if len(unseen := rows[~block.any(axis=1)]):
                examples = comma_list([*dict.fromkeys(quoted(column.text(n)) for n in unseen)], 3)
                warnings.append(
                    f"No training point has {examples} in column {self.table.describe(place)}. "
                    "In those rows, all the features from that column are 0."
                )
        return X, warnings

    def label_values(self, data: Data) -> tuple[Floats, list[str]]:
        """Each row's class code or target, NaN to leave it out; and the labels that are unknown."""
        if self.label is None or not data.task.has_labels:
            return np.full(self.table.n_rows, float(POSITIVE)), []
        column, schema = self.table.columns[self.label], self.schema
        if self._label_is_a_number(data.task):
            x, at = column.numbers, schema.threshold
            return x if at is None else (x > at).astype(np.float64), []
        own = [(name, code) for code, names in enumerate(schema.classes) for name in names]
        shown = [(name, code) for code, name in enumerate(data.classes)]
        # Later entries win. An exported table has the names that are shown; others have their own.
        pairs = own + shown if column.levels else shown + own
        found = column.categories
        known: dict[int | None, float] = {found.code_of(name): np.nan for name in schema.left_out}
        known |= {found.code_of(name): code for name, code in pairs}
        other = NEGATIVE if data.classes[NEGATIVE] == THE_REST else np.nan
        codes = np.array([*(known.get(i, other) for i in range(len(found.names))), np.nan])
        return codes[found.codes], [name for i, name in enumerate(found.names) if i not in known]

    def add_rows_to(self, data: Data, rows: Rows, uses: Uses | Use) -> tuple[Data, list[str]]:
        """The data with these complete rows, and warnings."""
        X, warnings = self.feature_matrix(rows)
        if (huge := np.abs(X).max(axis=1, initial=0) > MAX_COORDINATE).any():
            row, table = int(huge.argmax()), self.table
            raise InputError(
                f"{table.row_noun.capitalize()} {table.line_numbers[rows[row]]} has the value "
                f"{max(X[row], key=abs):g}; coordinates can be up to {MAX_COORDINATE:g} in size."
            )
        labels, _ = self.label_values(data)
        return data.with_points(X, labels[rows], uses, file_units=True), warnings

    def _label_is_a_number(self, task: LearningTask) -> bool:
        """Whether it is a target or has a threshold. An exported table has class names."""
        exported = self.label is not None and self.table.columns[self.label].levels
        return task.has_targets or (self.schema.threshold is not None and not exported)


def with_test_rows(data: Data, table: RawTable) -> tuple[Data, list[str]]:
    """The data with the table's rows as its test set, in place of any other; and warnings."""
    found = match_columns(data, table, labelled=data.task.has_labels)
    if data.task.has_labels and (found.label is None or found.table.columns[found.label].is_empty):
        raise InputError(
            f"It has no labels. They can be in a second file{option_hint('--test-labels FILE')}. "
            "Predict takes rows that have none."
        )
    rows, gaps = found.complete_rows(data.task, data.task.has_labels)
    labels, unknown = found.label_values(data)
    warnings = [*found.table.all_warnings(), *gaps]
    if unknown:
        news = f"No training point has the class {comma_list([*map(quoted, unknown)])}."
        if data.classes[NEGATIVE] == THE_REST:
            warnings.append(f"{news} Those rows are among the rest.")
        elif found.schema.left_out or set(labels) >= set(range(len(data.classes))):
            warnings.append(f"{news} Those rows are left out.")
        else:
            raise InputError(f"{news} The classes are {comma_list([*map(quoted, data.classes)])}.")
    if not len(rows := rows[~np.isnan(labels[rows])]):
        raise InputError(" ".join(["It has no complete row of these classes.", *warnings]))
    data = data.subset(np.flatnonzero(data.uses != Use.TEST))
    check_data_size(len(data) + len(rows), found.schema.feature_count)
    data, more = found.add_rows_to(data, rows, Use.TEST)
    return data, warnings + more


def match_columns(data: Data, table: RawTable, labelled: bool) -> MatchedTable:
    """Find the training data's columns in another table: by name, or else by position."""
    schema = data.effective_schema
    table = table.with_number_style(schema.delimiter, schema.thousands)
    if table.libsvm_indices:
        return _match_by_libsvm_index(schema, table)
    # The features may also go by the names that are shown, as they do in an exported table.
    schemas, shown = [schema], schema.with_numeric_features(data.features)
    if table.feature_columns or data.features != default_feature_names(len(data.features)):
        schemas.insert(0 if table.feature_columns else 1, shown)
    for each in schemas if table.has_heading else ():
        if (places := _columns_by_name(each, table)).keys() >= set(each.features):
            features = [places[i] for i in each.features]
            label = table.label_column
            if label is None and each.label_column is not None:
                label = places.get(each.label_column)
            if label is None and labelled and (schema.labels_apart or not data.schema):
                label = _sole_label_candidate(data, table, features)
            return MatchedTable(table, each, features, label)
    if table.has_heading and schema.has_heading:
        found = _columns_by_name(schema, table)
        absent = [quoted(schema.column_title(i)) for i in schema.features if i not in found]
        raise InputError(
            f"It has no column {comma_list(absent)}, which the training data have. "
            f"Its columns are {table.describe()}."
        )
    label = table.label_column
    if labelled and not data.schema:  # points that came from no table do not say where it stands
        label = _sole_label_candidate(data, table, [])
    return _match_by_position(schema, table, label, labelled)


def _sole_label_candidate(data: Data, table: RawTable, features: list[int]) -> int | None:
    free = [i for i in column_roles.usable_columns(table) if i not in features]
    candidates = column_roles.label_candidates(table, free, data.task.has_classes)
    return candidates[0] if len(candidates) == 1 else None


def _columns_by_name(schema: Schema, table: RawTable) -> dict[int, int]:
    """The table's column for each of the schema's that it has: of that very name, or else of that
    name however it is typed. The second column of a name goes with the second, and so on."""
    places: dict[int, int] = {}
    for spell in (clean_text, match_key):
        free: dict[str, list[int]] = {}
        for place in sorted(set(range(len(table.columns))) - set(places.values())):
            free.setdefault(spell(table.columns[place].name), []).append(place)
        for i, column in enumerate(schema.columns):
            named = column.name or schema.has_heading
            if named and i not in places and (alike := free.get(spell(column.name))):
                places[i] = alike.pop(0)
    return places


def _match_by_position(
    schema: Schema, table: RawTable, label: int | None, labelled: bool
) -> MatchedTable:
    """Match a table that has all the training columns or those used, perhaps less the label."""
    everything, trained_label = list(range(len(schema.columns))), schema.label_column
    used = [i for i in everything if i == trained_label or i in schema.features]
    layouts = [[i for i in each if i != trained_label] for each in (everything, used)]
    if label is None:
        layouts = [everything, *([used] if labelled else []), *layouts]
    theirs = [range(len(table.columns)), usable := column_roles.usable_columns(table)]
    for columns, layout in product(theirs, layouts):
        places = dict(zip(layout, own := [i for i in columns if i != label], strict=False))
        if len(own) == len(layout):
            features = [places[i] for i in schema.features]
            if not table.has_heading or set(features) <= set(usable):  # a named ID is no feature
                found = label if trained_label is None else places.get(trained_label, label)
                return MatchedTable(table, schema, features, found)
    raise InputError(
        f"It has {counted(len(table.columns), 'column')}, and the training data have "
        f"{len(everything):,}, so it is not clear which is which. Give both files a heading. "
        f"Labels can be in a second file{option_hint('--test-labels FILE')}."
    )


def _match_by_libsvm_index(schema: Schema, table: RawTable) -> MatchedTable:
    """Match a LIBSVM file by its indices. It leaves out zeros, so its width says nothing."""
    first, offsets = schema.first_index, schema.features
    count = schema.label_column or len(schema.columns) - 1
    if first is None:  # the training data were in another format
        first, offsets, count = table.libsvm_indices.start, tuple(range(len(offsets))), len(offsets)
    if extra := [i for i in table.libsvm_indices if not first <= i < first + count]:
        warning = f"The training data have no index {comma_list(extra)}, so that is not used."
        table = replace(table, warnings=(*table.warnings, warning))
    table = with_zero_columns(table, range(first, first + count))
    places = [first - table.libsvm_indices.start + offset for offset in offsets]
    return MatchedTable(table, schema, places, table.label_column)


def class_code(data: Data, name: str) -> int:
    """The class that the file, or else the scene, calls by this name. Of two, ±1 will do too."""
    own = [names[0] if len(names) == 1 else THE_REST for names in data.effective_schema.classes]
    for names in (own, data.classes, SIGN_NAMES if len(data.classes) == 2 else ()):
        if class_key(name) in (keys := [*map(class_key, names)]):
            return keys.index(class_key(name))
    classes = comma_list([*map(quoted, data.classes)])
    raise InputError(f"There is no class {quoted(name)}. The classes are {classes}.")


def point_from_cells(data: Data, cells: Sequence[str]) -> list[float]:
    """A point in the file's own units, from a value for each column or for each feature."""
    schema = data.effective_schema
    if len(cells) == schema.feature_count and all(map(is_number, cells)):
        return [parse_number(cell) for cell in cells]
    if len(cells) != len(schema.features):
        raise InputError(
            f"A point needs {counted(len(schema.features), 'value')}, for "
            f"{comma_list([*map(schema.column_title, schema.features)])}, not {len(cells)}."
        )
    point: list[float] = []
    for cell, i in zip(cells, schema.features, strict=True):
        title, levels = schema.column_title(i), schema.columns[i].levels
        if levels and class_key(cell) not in map(class_key, levels):
            raise InputError(f"{title} is one of {comma_list(levels)}, not {quoted(cell)}.")
        one_hot = [float(class_key(level) == class_key(cell)) for level in levels]
        point += one_hot or [parse_number(cell)]
    return point


def parse_point(data: Data, text: str) -> list[float]:
    """`point_from_cells` for one line, such as “1, 2”, “(1/2; 0,5)” or “1 2”."""
    text, schema = re.sub(r"^\((.*)\)$", r"\1", text.strip()), data.effective_schema
    for between in (r";", r"\t", r",\s", r"\s", r","):
        cells = [cell.strip() for cell in re.split(between, text) if cell.strip()]
        if len(cells) in (len(schema.features), schema.feature_count):
            return list(checked_points([point_from_cells(data, cells)], [1])[0][0])
    values = counted(len(schema.features), "value")
    raise InputError(f"Type {values}: one for each feature, with commas between.")
