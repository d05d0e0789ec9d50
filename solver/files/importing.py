"""Turns an imported table of cells into X and y, in a new `Scene` (the document that the user
edits). It infers the feature columns, the label column and the classes, unless the user chose."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Final, Literal

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number, show
from marginlab.solver.basics.user_text import comma_list, match_key, option_hint, quoted
from marginlab.solver.scene.class_pair import THE_REST
from marginlab.solver.scene.data import SIGN_NAMES, Data, Use, default_feature_names
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.schema import LEVEL_SEPARATOR, ColumnRole, Schema, SchemaColumn
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION, UNLABELLED, LearningTask

from . import column_roles as roles
from .cells import class_name, to_number
from .column_roles import UnusedColumns, WhyUnused
from .import_summary import import_summary, unused_columns_text
from .limits import check_data_size
from .raw_table import ColumnName, RawTable
from .schema_matching import MatchedTable, with_test_rows

ALL = "all"
"""In a list of features, this word stands for all the columns that are features by default."""
MEDIAN: Final = "median"

_COLUMN_RANGE = re.compile(r"(\d{1,6})\s*[-–]\s*(\d{1,6})")
_NEGATIVE_WORDS = {"-", "no", "n", "false", "negative", "neg"}


@dataclass(frozen=True)
class ImportChoice:
    """The columns and classes that the user chose. What is None is inferred, or asked for."""

    features: tuple[ColumnName, ...] | None = None
    label: ColumnName | None = None
    positive: str | None = None
    """The class that is +1. None takes the larger of two labels, and keeps more than two apart."""
    negative: str | None = None
    """The class that is −1. None takes all the rest."""
    standardize: bool = False
    task: LearningTask = CLASSIFICATION
    threshold: float | Literal["median"] | None = None
    """A numeric label above this value is class +1, and any other is −1."""
    ids: tuple[int, ...] | None = None
    """The ID columns, numbered from 1."""

    @property
    def wants_classes(self) -> bool:
        """Whether the label names the classes, and is no target or number to be thresholded."""
        return self.task.has_classes and self.threshold is None


@dataclass(frozen=True)
class ImportResult:
    """The result of an import: the scene, and what to tell the user about it."""

    scene: Scene
    unused_columns: UnusedColumns
    warnings: tuple[str, ...]

    @property
    def choice(self) -> ImportChoice:
        return import_choice_of(self.scene.data)

    @property
    def summary(self) -> str:
        return import_summary(self.scene.data, self.unused_columns)


class AmbiguousImport(InputError):
    """An import needs the user to choose. `suggestion` is the choice with the likeliest answer."""

    def __init__(self, message: str, suggestion: ImportChoice) -> None:
        super().__init__(message)
        self.suggestion = suggestion


def parse_threshold(text: str) -> float | Literal["median"]:
    return MEDIAN if match_key(text) == MEDIAN else parse_number(text)


def import_choice_of(data: Data) -> ImportChoice:
    """The choice that reads a table as the data's schema says, with nothing left to infer."""
    schema, positive, negative = data.effective_schema, None, None
    if data.task.has_classes and len(schema.classes) == 2:
        negative, positive = (side[0] if len(side) == 1 else None for side in schema.classes)
    label = schema.label_column if data.task.has_labels else None
    return ImportChoice(
        tuple(i + 1 for i in schema.features),
        None if label is None else label + 1,
        positive,
        negative if positive else None,
        data.scaling is not None,
        data.task,
        schema.threshold if data.task.has_classes else None,
        tuple(i + 1 for i in schema.columns_with_role(ColumnRole.ID)),
    )


def import_table(table: RawTable, choice: ImportChoice = ImportChoice()) -> ImportResult:
    """Infer the `Schema` (each column's role), and convert the rows and any test set by it."""
    features, label, reasons = _assign_roles(table, choice)
    schema = Schema(
        _schema_columns(table, label, reasons, slice(None)),
        tuple(features),
        threshold=None if choice.threshold is None else 0.0,  # until the median is known
        has_heading=table.has_heading,
        labels_apart=table.labels_apart,
        sheet=table.sheet,
        encoding=table.encoding,
        delimiter=table.style.delimiter,
        thousands=table.style.thousands,
        first_index=table.libsvm_indices.start if table.libsvm_indices else None,
    )
    uses = np.zeros(table.n_rows, np.int8) if table.uses is None else table.uses
    matched = MatchedTable(table, schema, features, label)
    rows, gaps = matched.complete_rows(choice.task, uses != Use.NEW_POINT)
    if not len(labelled := rows[uses[rows] != Use.NEW_POINT]):
        raise InputError(" ".join(["No row is complete.", *gaps[-1:]]))

    names: dict[str, object] = {}
    if label is not None and choice.wants_classes:
        schema, names["classes"] = _with_classes(schema, table, label, labelled, choice)
        classes = table.columns[label].categories
        left_out = [classes.names.index(name) for name in schema.left_out]
        rows = rows[~np.isin(classes.codes[rows], left_out)]
    elif label is not None and choice.threshold is not None:
        values = table.columns[label].numbers[labelled]
        at = float(np.median(values) if choice.threshold == MEDIAN else choice.threshold)
        schema, names["classes"] = replace(schema, threshold=at), (f"≤ {show(at)}", f"> {show(at)}")
    elif label is not None:
        names["target_name"] = table.columns[label].name or Data.target_name
    schema = replace(schema, columns=_schema_columns(table, label, reasons, rows))
    check_data_size(len(rows), d := schema.feature_count)
    names["features"] = _feature_names(schema, exact=bool(table.feature_columns))
    data = Data.of(np.empty((0, d)), np.empty(0), choice.task, schema=schema, **names)
    data, _ = replace(matched, schema=schema).add_rows_to(data, rows, uses[rows])

    warnings = [*table.all_warnings(), *gaps, *_lone_class_warnings(table, data, rows)]
    if test := table.test_set:
        try:
            data, more = with_test_rows(data, test)
            warnings += [f"The test set: {each}" for each in more]
        except InputError as error:  # nobody asked for the file's own test set
            warnings.append(f"Left out the test set, {comma_list(test.array_names)}. {error}")
    scene = Scene.for_data(data.standardized(choice.standardize))
    return ImportResult(scene, reasons, tuple(warnings))


def _assign_roles(
    table: RawTable, choice: ImportChoice
) -> tuple[list[int], int | None, UnusedColumns]:
    """The features' indices, the label's, and why each other column is not used."""
    names_a_class = choice.positive or choice.negative
    if names_a_class and not choice.task.has_classes:
        raise InputError(f"In {choice.task.title}, there are no classes to choose from.")
    if choice.threshold is not None and (names_a_class or not choice.task.has_classes):
        raise InputError("A threshold makes two classes by itself, and is only for classification.")
    reasons = roles.unusable_columns(table)
    if choice.ids is not None:
        reasons = {i: why for i, why in reasons.items() if why != WhyUnused.ID}
        reasons |= {number - 1: WhyUnused.ID for number in choice.ids}
    chosen = _chosen_features(table, choice.features or (ALL,))
    free, named = [i for i in range(len(table.columns)) if i not in reasons], set(chosen)
    if choice.label is not None and (both := table.column_index(choice.label)) in named:
        raise InputError(f"Column {table.describe(both)} cannot be a feature and the label.")
    label = _choose_label(table, choice, [i for i in free if i not in named])

    free = [i for i in free if i != label]
    usual = [i for i in roles.default_features(table, free, label) if i not in named]
    features = [*dict.fromkeys(j for i in chosen for j in (usual if i is None else [i]))]
    reasons |= dict.fromkeys(free, WhyUnused.TEXT) | dict.fromkeys(usual, WhyUnused.NOT_CHOSEN)
    reasons |= dict.fromkeys(roles.label_duplicates(table, free, label), WhyUnused.RENAMED_LABEL)
    if label is not None and not choice.task.has_labels:
        reasons[label], label = WhyUnused.NO_LABELS, None
    reasons = {i: reasons[i] for i in sorted(reasons.keys() - {*features, label})}
    if not features:
        unused = unused_columns_text([column.name for column in table.columns], reasons)[:500]
        hint = option_hint("--features chooses")
        raise InputError(f"There are no features{hint}. {unused}".strip())
    return features, label, reasons


def _chosen_features(table: RawTable, names: tuple[ColumnName, ...]) -> list[int | None]:
    """The columns that these names, numbers and runs such as 3-6 give. None stands for ALL."""
    found: list[int | None] = []
    for name in names:
        is_no_heading = isinstance(name, str) and table.index_of_name(name) is None
        word = match_key(str(name)) if is_no_heading else ""
        if ends := _COLUMN_RANGE.fullmatch(word):
            first, last = sorted(table.column_index(int(end)) for end in ends.groups())
            found += range(first, last + 1)
        else:
            found.append(None if word == ALL else table.column_index(name))
    for i, count in Counter(i for i in found if i is not None).items():
        if count > 1:
            raise InputError(f"Column {table.describe(i)} is among the features twice.")
        if table.columns[i].is_empty:
            raise InputError(f"Column {table.describe(i)} is empty, so it is no feature.")
    return found


def _choose_label(table: RawTable, choice: ImportChoice, free: list[int]) -> int | None:
    """The column that was chosen, or else the only candidate. Raises AmbiguousImport to ask."""
    columns, wanted = table.columns, choice.positive or choice.negative
    if choice.label is not None:
        label = table.column_index(choice.label)
    elif not choice.task.has_labels:
        # Of two unlabelled columns, the second may be called y, or hold only ±1.
        marked = roles.marked_labels(table, free)
        if len(free) == 2 and not choice.features:
            declared = table.label_column
            marked = [i for i in marked if i == declared or roles.is_label_name(columns[i].name)]
        return marked[-1] if marked else None
    else:
        candidates = roles.label_candidates(table, free, choice.wants_classes)
        if not candidates and len(free) == 1 and not choice.features:
            return free[0]  # and there are no features, which is the first thing to say
        if wanted and len(candidates) > 1:  # only a column that has this class will do
            fitting = [i for i in candidates if not roles.is_continuous(columns[i])]
            fitting = [i for i in fitting if columns[i].categories.code_of(wanted) is not None]
            candidates = fitting or candidates
        if len(candidates) != 1:
            raise _label_error(table, choice, candidates)
        label = candidates[0]
    column, title, hint = columns[label], table.describe(label), option_hint("--label chooses")
    if choice.task.has_labels and column.is_empty:
        raise InputError(f"The label, column {title}, is empty. {_missing_label_hint()}")
    if choice.task.has_labels and not choice.wants_classes and not column.is_numeric:
        raise InputError(f"Column {title} holds text. A target or a threshold needs numbers{hint}.")
    if choice.wants_classes and not wanted and roles.is_continuous(column):
        doubt = f"Column {title} does not look like classes{hint}. {_continuous_label_hint()}"
        suggestion = replace(choice, label=label + 1, task=REGRESSION)
        raise AmbiguousImport(f"{doubt} {_missing_label_hint()}", suggestion)
    return label


def _label_error(table: RawTable, choice: ImportChoice, candidates: list[int]) -> AmbiguousImport:
    """The question to ask when no column, or more than one, could be the label."""
    hint = option_hint("--label NAME or NUMBER")
    if not candidates:
        doubt = f"No column looks like a label. The columns are {table.describe()}{hint}."
        suggestion = ImportChoice(choice.features, standardize=choice.standardize, task=NOVELTY)
        return AmbiguousImport(f"{doubt} {_missing_label_hint()}", suggestion)
    titles = table.describe(*sorted(candidates), limit=100)
    question = f"Columns {titles} could each be the label. Choose one{hint}."
    if choice.wants_classes and any(roles.is_continuous(table.columns[i]) for i in candidates):
        question += f" {_continuous_label_hint()}"
    return AmbiguousImport(question, replace(choice, label=candidates[-1] + 1))


def _continuous_label_hint() -> str:
    return (
        f"A continuous label is a target for regression{option_hint('--type epsilon-svr')}, "
        f"or makes two classes at a threshold{option_hint('--threshold median')}."
    )


def _missing_label_hint() -> str:
    file, novelty = option_hint("--labels FILE"), option_hint("--type one-class")
    return f"The labels can be in a second file{file}, and novelty detection needs none{novelty}."


def _schema_columns(
    table: RawTable, label: int | None, reasons: UnusedColumns, rows: Rows | slice
) -> tuple[SchemaColumn, ...]:
    """Each column's role, and the values that each text feature has in these rows."""
    columns = []
    for i, column in enumerate(table.columns):
        role = ColumnRole.LABEL if i == label else ColumnRole.FEATURE
        if i in reasons:
            role = ColumnRole.ID if reasons[i] == WhyUnused.ID else ColumnRole.UNUSED
        is_text = role is ColumnRole.FEATURE and not column.is_numeric
        levels = column.categories.names_in_rows(rows) if is_text else ()
        columns.append(SchemaColumn(column.name, role, levels))
    return tuple(columns)


def _with_classes(
    schema: Schema, table: RawTable, label: int, rows: Rows, choice: ImportChoice
) -> tuple[Schema, tuple[str, ...]]:
    """The schema with the labels that stand for each class, and the classes' names."""
    column = table.columns[label]
    present = column.levels or column.categories.names_in_rows(rows)
    shown = str if column.levels else class_name
    classes, hint = comma_list([quoted(shown(n)) for n in present]), option_hint("--label chooses")
    known = f"Column {table.describe(label)} has the classes {classes}{hint}."

    def find(name: str) -> str:
        if (code := column.categories.code_of(name)) is None:
            raise InputError(f"There is no class {quoted(name)}. {known}")
        return column.categories.names[code]

    positive, negative = (name and find(name) for name in (choice.positive, choice.negative))
    if positive and positive == negative:
        raise InputError("The positive class and the negative class must differ.")
    if not (positive or negative) and 2 < len(present) <= MAX_CLASSES:
        return replace(schema, classes=tuple(zip(present))), tuple(map(shown, present))
    others = [name for name in present if name != negative]
    if not positive and len(present) > 2:
        raise AmbiguousImport(
            f"{known} Choose the one that is +1{option_hint('--positive')}, "
            f"and for −1 all the rest or just one{option_hint('--negative')}. "
            f"The limit without that is {MAX_CLASSES} classes.",
            replace(choice, label=label + 1, positive=others[0]),
        )
    if not positive and others:  # a class with no other to compare it to may be −1
        looks_negative = to_number(others[0]) <= 0 or match_key(others[0]) in _NEGATIVE_WORDS
        positive = None if len(present) == 1 and looks_negative and not negative else others[-1]
    against = (negative,) if negative else tuple(name for name in present if name != positive)
    sides = (against, (positive,) if positive else ())
    names = []
    for side, sign in zip(sides, SIGN_NAMES, strict=True):
        own = side and (column.levels or to_number(side[0]) != to_number(sign))
        names.append(THE_REST if len(side) > 1 else shown(side[0]) if own else sign)
    left_out = tuple(name for name in present if name != positive and name not in against)
    return replace(schema, classes=sides, left_out=left_out), tuple(names)


def _feature_names(schema: Schema, exact: bool) -> tuple[str, ...]:
    """The columns' names. x₁, x₂… stand in where there are none and no column is in doubt."""
    plain = default_feature_names(schema.feature_count)
    obvious = len(schema.columns) <= 4 or schema.features == tuple(range(len(schema.features)))
    names: list[str] = []
    for i in schema.features:
        name, levels, default = schema.columns[i].name, schema.columns[i].levels, plain[len(names)]
        is_default = match_key(name) == match_key(default) if name else obvious
        own = default if is_default and not exact else schema.column_title(i)
        names += [f"{schema.column_title(i)}{LEVEL_SEPARATOR}{level}" for level in levels] or [own]
    return tuple(names)


def _lone_class_warnings(table: RawTable, data: Data, rows: Rows) -> list[str]:
    """Warnings about classes of one point, as a mistyped label makes a class of its own."""
    codes, firsts, counts = np.unique(data.labels, return_index=True, return_counts=True)
    return [
        f"Only {table.row_noun} {table.line_numbers[rows[first]]} has the class "
        f"{quoted(data.classes[code])}: check its spelling."
        for code, first, count in zip(codes, firsts, counts, strict=True)
        if count == 1 < counts.max() and code != UNLABELLED and len(data.classes) > 2
    ]
