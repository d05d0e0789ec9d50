"""Test rows, new rows and typed points. Each passes through the training data's schema."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number
from marginlab.solver.problem import checked_points
from marginlab.solver.scene.data import NEGATIVE, POSITIVE, SIGNS, Data, Use, plain_features
from marginlab.solver.scene.scene import THE_REST
from marginlab.solver.scene.schema import ColumnRole, Schema, SchemaColumn
from marginlab.solver.scene.tasks import CLASSIFICATION, NOVELTY, REGRESSION, LearningTask

from . import roles
from .cells import fold, is_number, quoted
from .coordinates import check_range, check_size, complete_rows, coordinates
from .dataset import Dataset, class_key, listed
from .libsvm import widened

LEVEL_MARK = " = "
"""Between a text column's name and one of its values, in a feature's name."""


@dataclass(frozen=True, eq=False)
class LaterRows:
    dataset: Dataset
    rows: Rows
    """The table's rows that have a value for every feature."""
    X: Floats
    """Their coordinates, in the file's own units."""
    label: int | None
    """The table's label column, if it has one."""
    warnings: list[str]


def schema_of(data: Data) -> Schema:
    """The data's own schema. Points that came from no table get one from their names."""
    if data.schema:
        return data.schema
    columns = []
    parts = [name.partition(LEVEL_MARK) for name in data.features]
    for (name, is_text), run in groupby(parts, lambda part: part[:2]):
        levels = tuple(level for *_, level in run)
        for own in [levels] if is_text else [()] * len(levels):
            columns.append(SchemaColumn(name, ColumnRole.FEATURE, own))
    features = tuple(range(len(columns)))
    if data.task is not NOVELTY:
        name = data.target_name if data.task is REGRESSION else "y"
        columns.append(SchemaColumn(name, ColumnRole.LABEL))
    named = data.features != plain_features(len(data.features))
    return Schema(tuple(columns), features, has_heading=named)


def read_rows(data: Data, dataset: Dataset, labelled: bool) -> LaterRows:
    """The table's rows as points like the data's. Raises InputError if its columns do not match."""
    schema = schema_of(data)
    warnings: list[str] = []
    if dataset.standardised and data.scaling:
        raise InputError(
            "Its features are standardised already. Give them in the file's own units."
        )
    dataset = dataset.with_style(schema.delimiter, schema.thousands)
    if dataset.features and schema.width == len(dataset.features) > len(schema.features):
        # An exported table holds a text column as the 0/1 features that it gave.
        columns = tuple(SchemaColumn(name, ColumnRole.FEATURE) for name in data.features)
        schema = Schema(columns, tuple(range(len(columns))))
    if dataset.indices:
        dataset, places, warnings = _by_index(schema, dataset)
        label = dataset.label
    else:
        places, label = _places(data, schema, dataset, labelled)
    is_text = [bool(schema.columns[i].levels) for i in schema.features]
    text = [place for place, flag in zip(places, is_text, strict=True) if flag]
    numeric = [place for place, flag in zip(places, is_text, strict=True) if not flag]
    has_label = None
    if labelled and label is not None:
        has_label = dataset.columns[label].classes.codes >= 0
    complete, gaps = complete_rows(dataset, numeric, text, has_label)
    X, unseen = coordinates(schema, dataset, places, rows := np.flatnonzero(complete))
    return LaterRows(dataset, rows, X, label, [*dataset.notes(), *warnings, *gaps, *unseen])


def with_test_rows(data: Data, dataset: Dataset) -> tuple[Data, list[str]]:
    """The data with the table's rows as its test set, in place of any other; and warnings."""
    found = read_rows(data, dataset, labelled=data.task is not NOVELTY)
    dataset, warnings, label = found.dataset, found.warnings, found.label
    if data.task is not NOVELTY and (label is None or dataset.columns[label].is_empty):
        raise InputError(
            "It has no labels. They can be in a second file (--test-labels FILE). "
            "Predict takes rows that have none."
        )
    schema = schema_of(data)
    labels, unknown = labels_of(schema, data.classes, data.task, dataset, label)
    if unknown:
        news = f"No training point has the class {listed([*map(quoted, unknown)])}."
        if data.classes[NEGATIVE] == THE_REST:
            warnings.append(f"{news} Those rows are among the rest.")
        elif schema.left_out or data.task is REGRESSION or _has_every_class(data, dataset, label):
            warnings.append(f"{news} Those rows are left out.")
        else:
            raise InputError(f"{news} The classes are {listed([*map(quoted, data.classes)])}.")
    if not (kept := ~np.isnan(labels[found.rows])).any():
        raise InputError(" ".join(["It has no complete row of these classes.", *warnings]))
    rows, X = found.rows[kept], found.X[kept]
    check_range(X, dataset, rows)
    data = data.subset(np.flatnonzero(data.uses != Use.TEST))
    check_size(len(data) + len(rows), schema.width)
    return data.added(X, labels[rows], Use.TEST, file_units=True), warnings


def labels_of(
    schema: Schema, classes: Sequence[str], task: LearningTask, dataset: Dataset, label: int | None
) -> tuple[Floats, list[str]]:
    """Each row's class code or target, NaN to leave it out; and the labels that are unknown."""
    if label is None or task is NOVELTY:
        return np.full(len(dataset.lines), float(POSITIVE)), []
    column = dataset.columns[label]
    if task is REGRESSION or (schema.threshold is not None and not column.levels):
        values = column.numbers if task is REGRESSION else column.numbers > (schema.threshold or 0)
        unknown = ~np.isfinite(column.numbers) & (column.classes.codes >= 0)
        if unknown.any():
            row = int(unknown.argmax())
            raise InputError(
                f"{dataset.unit.capitalize()} {dataset.lines[row]} has "
                f"{quoted(column.text(row))} in column {dataset.describe([label])}, "
                "which must hold numbers."
            )
        return np.where(np.isfinite(column.numbers), values, np.nan), []
    own: list[tuple[str, float]] = [(name, np.nan) for name in schema.left_out]
    own += [(name, code) for code, names in enumerate(schema.classes) for name in names]
    shown: list[tuple[str, float]] = [(name, code) for code, name in enumerate(classes)]
    # Later entries win. An exported table has the names that are shown, and other files their own.
    pairs = own + shown if column.levels else shown + own
    known = {column.classes.find(name): code for name, code in pairs}
    other = NEGATIVE if classes[NEGATIVE] == THE_REST else np.nan
    names = column.classes.names
    codes = np.array([*(known.get(i, other) for i in range(len(names))), np.nan])
    return codes[column.classes.codes], [name for i, name in enumerate(names) if i not in known]


def class_code(data: Data, name: str) -> int:
    """The class that the file, or else the scene, calls by this name. Of two, ±1 will do too."""
    own = [
        (names[0], code) for code, names in enumerate(schema_of(data).classes) if len(names) == 1
    ]
    shown = [(each, code) for names in (data.classes, SIGNS) for code, each in enumerate(names)]
    for each, code in own + (shown if len(data.classes) == 2 else shown[:-2]):
        if class_key(each) == class_key(name):
            return code
    classes = listed([*map(quoted, data.classes)])
    raise InputError(f"There is no class {quoted(name)}. The classes are {classes}.")


def typed_point(data: Data, cells: Sequence[str]) -> list[float]:
    """A point in the file's own units, from a value for each column or for each feature."""
    schema = schema_of(data)
    if len(cells) == schema.width and all(map(is_number, cells)):
        return [parse_number(cell) for cell in cells]
    if len(cells) != len(schema.features):
        raise InputError(
            f"A point needs {counted(len(schema.features), 'value')}, for "
            f"{listed([*map(schema.title, schema.features)])}, not {len(cells)}."
        )
    point: list[float] = []
    for cell, i in zip(cells, schema.features, strict=True):
        if not (levels := schema.columns[i].levels):
            point.append(parse_number(cell))
        elif fold(cell) in map(fold, levels):
            point += [float(fold(level) == fold(cell)) for level in levels]
        else:
            raise InputError(f"{schema.title(i)} is one of {listed(levels)}, not {quoted(cell)}.")
    return point


def parse_point(data: Data, text: str) -> list[float]:
    """`typed_point` for one line, such as “1, 2”, “(1/2; 0,5)” or “1 2”."""
    text, schema = text.strip(), schema_of(data)
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    for between in (r";", r"\t", r",\s", r"\s", r","):
        cells = [cell.strip() for cell in re.split(between, text) if cell.strip()]
        if len(cells) in (len(schema.features), schema.width):
            return list(checked_points([typed_point(data, cells)], [1])[0][0])
    raise InputError(
        f"Type {counted(len(schema.features), 'value')}: one for each feature, with commas between."
    )


def _has_every_class(data: Data, dataset: Dataset, label: int | None) -> bool:
    """Whether points with no schema may have been taken from a table with more classes."""
    found = dataset.columns[label or 0].classes
    return not data.schema and all(found.find(name) is not None for name in data.classes)


def _places(
    data: Data, schema: Schema, dataset: Dataset, labelled: bool
) -> tuple[list[int], int | None]:
    """The table's column for each feature, and for the label.

    They are matched by name where both tables have a heading, and otherwise by position.
    """
    if dataset.has_heading:
        places = _by_name(schema, dataset)
        shown = [i for name in data.features if (i := dataset.named(name)) is not None]
        all_shown = len(set(shown)) == len(schema.features) == schema.width
        if all_shown and not places.keys() >= set(schema.features):  # the axes were renamed
            places |= dict(zip(schema.features, shown, strict=True))
        absent = [quoted(schema.title(i)) for i in schema.features if i not in places]
        if not absent:
            features = [places[i] for i in schema.features]
            label = places.get(schema.label) if schema.label is not None else None
            if label is None or label in features or dataset.label is not None:
                label = _own_label(data, dataset, features, guess=labelled and not data.schema)
            return features, label
        if schema.has_heading:
            raise InputError(
                f"It has no column {listed(absent)}, which the training data have. "
                f"Its columns are {dataset.describe(range(len(dataset.columns)))}."
            )
    return _by_position(data, schema, dataset, labelled)


def _by_name(schema: Schema, dataset: Dataset) -> dict[int, int]:
    """The second column with a name goes with the second of that name, and so on."""

    def keys(names: list[str]) -> list[tuple[str, int]]:
        seen: Counter[str] = Counter()
        return [(name, seen.update([name]) or seen[name]) for name in names]

    ours, theirs = ([column.name for column in each.columns] for each in (schema, dataset))
    places: dict[int, int] = {}
    # “X” and “x” are one name, unless either table has both.
    exact = any(len({*map(fold, names)}) < len({*names}) for names in (ours, theirs))
    spell = str if exact else fold
    found = {key: place for place, key in enumerate(keys([*map(spell, theirs)]))}
    for i, key in enumerate(keys([*map(spell, ours)])):
        if key in found and (key[0] or schema.has_heading):
            places[i] = found[key]
    return places


def _own_label(data: Data, dataset: Dataset, features: list[int], guess: bool) -> int | None:
    """The label of a table that does not call it as the training data do."""
    taken = {*features, *roles.unusable_columns(dataset)}
    free = [i for i in range(len(dataset.columns)) if i not in taken]
    if dataset.label in free:
        return dataset.label
    if not (guess or (data.schema and data.schema.labels_apart)):
        return None
    candidates = roles.label_candidates(dataset, free, data.task is CLASSIFICATION)
    return candidates[0] if len(candidates) == 1 else None


def _by_position(
    data: Data, schema: Schema, dataset: Dataset, labelled: bool
) -> tuple[list[int], int | None]:
    label, everything = schema.label, list(range(len(schema.columns)))
    unusable = roles.unusable_columns(dataset)
    theirs = list(range(len(dataset.columns)))
    filled = [i for i in theirs if i not in unusable]
    declared = dataset.label
    if not data.schema and labelled and declared is None:  # nothing says where the label stands
        declared = _own_label(data, dataset, [], guess=True)
    # The table has all the training file's columns or only those that are used, and perhaps
    # lacks the label.
    layouts = [everything, sorted(i for i in everything if i == label or i in schema.features)]
    if not labelled:
        layouts += [[i for i in layout if i != label] for layout in layouts]
    for columns in (theirs, filled):
        found = {}
        for layout in (each for each in layouts if len(each) == len(columns)):
            order = columns
            if label in layout and declared in columns:
                order = [i for i in columns if i != declared]
                order.insert(layout.index(label), declared)
            places = dict(zip(layout, order, strict=True))
            found[tuple(places[i] for i in schema.features)] = places.get(
                -1 if label is None else label
            )
        if len(found) == 1:
            [(features, place)] = found.items()
            return list(features), place
    raise InputError(
        f"It has {counted(len(theirs), 'column')}, and the training data have "
        f"{len(everything):,}, so it is not clear which is which. Give both files a heading. "
        "Labels can be in a second file (--test-labels FILE)."
    )


def _by_index(schema: Schema, dataset: Dataset) -> tuple[Dataset, list[int], list[str]]:
    """A LIBSVM file leaves out zeros, so its indices, and not its width, say which is which."""
    if (first := schema.first_index) is None:
        offsets, first = list(range(len(schema.features))), dataset.indices.start
        count = len(offsets)
    else:
        offsets, count = list(schema.features), schema.label or len(schema.columns) - 1
    own, dataset = dataset.indices, widened(dataset, range(first, first + count))
    warnings = []
    if extra := [i for i in own if not first <= i < first + count]:
        warnings.append(f"The training data have no index {listed(extra)}, so that is not used.")
    return dataset, [first - dataset.indices.start + offset for offset in offsets], warnings
