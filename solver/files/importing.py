"""From a table and the user's choices to a schema, and by that schema to a scene."""

from dataclasses import dataclass, replace
from typing import Final, Literal

import numpy as np

from marginlab.solver.basics.arrays import Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number, show
from marginlab.solver.scene.data import SIGNS, UNLABELLED, Data, Use, plain_features
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import THE_REST, Scene
from marginlab.solver.scene.schema import ColumnRole, Schema, SchemaColumn
from marginlab.solver.scene.tasks import CLASSIFICATION, NOVELTY, REGRESSION, LearningTask

from . import roles
from .cells import fold, is_number, plain_number, quoted, tidy, to_number
from .coordinates import check_range, complete_rows, coordinates
from .dataset import ColumnName, Dataset, listed
from .later_rows import LEVEL_MARK, labels_of, with_test_rows

MEDIAN: Final = "median"
LOPSIDED = 10
"""With one axis this many times longer, the points look like a line at equal aspect."""

_NEGATIVE_WORDS = {"-", "no", "n", "false", "negative", "neg"}
_OTHER_TASKS = (
    "A continuous label is a target for regression (--type epsilon-svr), or makes two classes at "
    "a threshold (--threshold median)."
)


@dataclass(frozen=True)
class ImportChoice:
    """What the user has decided. The rest is inferred, or else asked for."""

    features: tuple[ColumnName, ...] | None = None
    label: ColumnName | None = None
    positive: str | None = None
    """None takes the larger of two classes, and keeps more than two apart."""
    negative: str | None = None
    """None takes all the rest."""
    standardize: bool = False
    task: LearningTask = CLASSIFICATION
    threshold: float | Literal["median"] | None = None
    ids: tuple[int, ...] | None = None
    """The ID columns, numbered from 1."""


@dataclass(frozen=True)
class Imported:
    scene: Scene
    reasons: dict[int, str]
    """Why each column is not used, by its index."""
    warnings: tuple[str, ...]
    choice: ImportChoice
    """The choice with nothing left to infer; columns are numbers from 1."""

    @property
    def summary(self) -> str:
        return summary(self.scene.data, self.reasons)


class Ambiguous(InputError):
    """Only the user can decide. `suggestion` is the choice with this question answered."""

    def __init__(self, message: str, suggestion: ImportChoice) -> None:
        super().__init__(message)
        self.suggestion = suggestion


def parse_threshold(text: str) -> float | Literal["median"]:
    return MEDIAN if fold(text) == MEDIAN else parse_number(text)


def to_scene(dataset: Dataset, choice: ImportChoice = ImportChoice()) -> Imported:
    features, label, reasons = _columns(dataset, choice)
    uses = np.zeros(len(dataset.lines), np.int8) if dataset.uses is None else dataset.uses
    new = uses == Use.NEW_POINT
    text = [i for i in features if not dataset.columns[i].is_numeric]
    numeric = [i for i in features if dataset.columns[i].is_numeric]
    by_name = choice.task is CLASSIFICATION and choice.threshold is None
    labelled = np.ones(len(new), bool)
    if label is not None:
        column = dataset.columns[label]
        labelled = column.classes.codes >= 0 if by_name else np.isfinite(column.numbers)
    complete, gaps = complete_rows(dataset, numeric, text, labelled | new)
    if not (complete & labelled).any():
        raise InputError(" ".join(["No row is complete.", *gaps[-1:]]))

    schema = _schema(dataset, features, label, reasons)
    classes: tuple[str, ...] = SIGNS
    if label is not None and by_name:
        schema, classes, choice = _with_classes(schema, dataset, complete & labelled, choice)
    elif label is not None and choice.threshold is not None:
        values = dataset.columns[label].numbers[complete & labelled]
        at = float(np.median(values) if choice.threshold == MEDIAN else choice.threshold)
        schema, classes = replace(schema, threshold=at), (f"≤ {show(at)}", f"> {show(at)}")
    labels, _ = labels_of(schema, classes, choice.task, dataset, label)
    rows = np.flatnonzero(complete & (new | ~np.isnan(labels)))

    columns = list(schema.columns)
    for i in text:
        found = dataset.columns[i].classes
        levels = tuple(found.names[code] for code in np.unique(found.codes[rows]).tolist())
        columns[i] = replace(columns[i], levels=levels)
    schema = replace(schema, columns=tuple(columns))
    X, _ = coordinates(schema, dataset, features, rows)
    check_range(X, dataset, rows)
    data = Data.of(X[:0], np.empty(0), choice.task, classes=classes, schema=schema)
    data = replace(data, features=_feature_names(schema, exact=bool(dataset.features)))
    if label is not None and choice.task is REGRESSION:
        data = replace(data, target_name=dataset.columns[label].name or data.target_name)
    data = data.added(X, np.where(new, data.no_label, labels)[rows], uses[rows])

    warnings = [*dataset.notes(), *gaps, *_lone_classes(dataset, data, rows.tolist())]
    if test := dataset.test:
        try:
            data, more = with_test_rows(data, test)
            warnings += [f"The test set: {each}" for each in more]
        except InputError as error:  # nobody asked for the file's own test set
            warnings.append(f"Left out the test set, {listed(test.variables)}. {error}")
    settled = replace(
        choice,
        features=tuple(i + 1 for i in features),
        label=None if label is None else label + 1,
        ids=tuple(i + 1 for i in schema.with_role(ColumnRole.ID)),
    )
    scene = Scene.for_data(data.standardized(choice.standardize))
    return Imported(scene, reasons, tuple(warnings), settled)


def is_lopsided(scene: Scene) -> bool:
    """Whether the features' scales differ so widely that standardising is worth offering."""
    spans = np.ptp(scene.data.X, axis=0) if len(scene.data) else np.zeros(1)
    return bool(LOPSIDED * spans[spans > 0].min(initial=np.inf) < spans.max())


def _columns(
    dataset: Dataset, choice: ImportChoice
) -> tuple[list[int], int | None, dict[int, str]]:
    """The features' indices, the label's, and why each other column is not used."""
    if choice.task is not CLASSIFICATION and (choice.positive or choice.negative):
        raise InputError(f"In {choice.task.text}, there are no classes to choose from.")
    if choice.threshold is not None and (
        choice.task is not CLASSIFICATION or choice.positive or choice.negative
    ):
        raise InputError("A threshold makes two classes by itself, and is only for classification.")
    reasons = roles.unusable_columns(dataset)
    if choice.ids is not None:
        reasons = {i: why for i, why in reasons.items() if why != roles.ID}
        reasons |= {number - 1: roles.ID for number in choice.ids}
    chosen = roles.chosen_features(dataset, choice.features or [roles.ALL])
    named = set(chosen)
    free = [i for i in range(len(dataset.columns)) if i not in reasons and i not in named]
    label = _label(dataset, choice, free)

    usual, why_not = roles.usual_features(dataset, label, reasons)
    rest = [i for i in usual if i not in named]
    features = [*dict.fromkeys(j for i in chosen for j in (rest if i is None else [i]))]
    reasons = dict.fromkeys(usual, roles.NOT_CHOSEN) | why_not | reasons
    if label is not None and choice.task is NOVELTY:
        reasons[label], label = roles.NO_LABELS, None
    used = {*features, label}
    reasons = {i: reasons[i] for i in sorted(reasons) if i not in used}
    if not features:
        unused = " ".join(f"Column {dataset.describe([i])}: {why}." for i, why in reasons.items())
        raise InputError(f"There are no features (--features chooses). {unused[:500]}".strip())
    return features, label, reasons


def _label(dataset: Dataset, choice: ImportChoice, free: list[int]) -> int | None:
    columns = dataset.columns
    if choice.task is NOVELTY and choice.label is None:
        label = roles.declared_label(dataset, free)
        # Of two unlabelled columns, the second may be called y, or hold only ±1.
        paired = len(free) == 2 and not choice.features and label != dataset.label
        return None if label is None or (paired and columns[label].name in ("", "y")) else label
    by_name = choice.task is CLASSIFICATION and choice.threshold is None
    if choice.label is not None:
        label = dataset.find(choice.label)
        if label in roles.chosen_features(dataset, choice.features or ()):
            raise InputError(
                f"Column {dataset.describe([label])} cannot be a feature and the label."
            )
    else:
        candidates = roles.label_candidates(dataset, free, by_name)
        if not candidates and len(free) == 1 and not choice.features:
            return free[0]  # and there are no features, which is the first thing to say
        if (wanted := choice.positive or choice.negative) and len(candidates) > 1:
            fitting = [i for i in candidates if not roles.is_continuous(columns[i])]
            fitting = [i for i in fitting if columns[i].classes.find(wanted) is not None]
            candidates = fitting or candidates
        if len(candidates) != 1:
            raise _label_question(dataset, choice, candidates)
        label = candidates[0]
    if not by_name and choice.task is not NOVELTY and not columns[label].is_numeric:
        raise InputError(
            f"Column {dataset.describe([label])} holds text. A target, or a label with a "
            "threshold, must hold numbers (--label chooses)."
        )
    if by_name and not (choice.positive or choice.negative) and roles.is_continuous(columns[label]):
        raise Ambiguous(
            f"Column {dataset.describe([label])} does not look like classes (--label chooses). "
            f"{_OTHER_TASKS} {_without_label(dataset)}",
            replace(choice, label=label + 1, task=REGRESSION),
        )
    return label


def _label_question(dataset: Dataset, choice: ImportChoice, candidates: list[int]) -> Ambiguous:
    if not candidates:
        return Ambiguous(
            f"No column looks like a label. The columns are "
            f"{dataset.describe(range(len(dataset.columns)))} (--label chooses). "
            f"{_without_label(dataset)}",
            ImportChoice(choice.features, standardize=choice.standardize, task=NOVELTY),
        )
    question = (
        f"Columns {dataset.describe(sorted(candidates), limit=100)} could each be the label. "
        "Choose one (--label NAME or NUMBER)."
    )
    continuous = any(roles.is_continuous(dataset.columns[i]) for i in candidates)
    if continuous and choice.task is CLASSIFICATION and choice.threshold is None:
        question += f" {_OTHER_TASKS}"
    return Ambiguous(question, replace(choice, label=candidates[-1] + 1))


def _without_label(dataset: Dataset) -> str:
    ways = (
        "The labels can be in a second file (--labels FILE), and novelty detection needs none "
        "(--type one-class)."
    )
    return " ".join([ways, *dataset.warnings]) if dataset.variables else ways


def _schema(
    dataset: Dataset, features: list[int], label: int | None, reasons: dict[int, str]
) -> Schema:
    def role(i: int) -> ColumnRole:
        if i in reasons:
            return ColumnRole.ID if reasons[i] == roles.ID else ColumnRole.UNUSED
        return ColumnRole.LABEL if i == label else ColumnRole.FEATURE

    return Schema(
        tuple(SchemaColumn(column.name, role(i)) for i, column in enumerate(dataset.columns)),
        tuple(features),
        has_heading=dataset.has_heading,
        labels_apart=dataset.labels_apart,
        sheet=dataset.sheet,
        arrays=dataset.variables,
        encoding=dataset.encoding,
        delimiter=dataset.style.delimiter,
        thousands=dataset.style.thousands,
        first_index=dataset.indices.start if dataset.indices else None,
    )


def _with_classes(
    schema: Schema, dataset: Dataset, rows: Mask, choice: ImportChoice
) -> tuple[Schema, tuple[str, ...], ImportChoice]:
    """The schema with its classes, their names, and the choice that gives them."""
    column = dataset.columns[label := schema.label or 0]
    classes = column.classes
    codes = np.unique(classes.codes[rows]).tolist()
    present = list(column.levels) or [classes.names[code] for code in codes]
    known = f"Column {dataset.describe([label])} has the classes {listed([*map(quoted, present)])}"

    def spelled(*names: str) -> tuple[str, ...]:
        """As the file writes them: “+1” or “1.0”, where the class's name is “1”."""
        firsts = (int(np.argmax(classes.codes == classes.find(name))) for name in names)
        pairs = zip(names, firsts, strict=True)
        plain = column.levels or len(names) > 1
        return tuple(tidy(column.text(n)) if is_number(s) and not plain else s for s, n in pairs)

    def find(name: str | None) -> str | None:
        if name is not None and (code := classes.find(name)) is not None:
            return classes.names[code]
        if name is not None:
            raise InputError(f"There is no class {quoted(name)}. {known} (--label chooses).")
        return None

    positive, negative = find(choice.positive), find(choice.negative)
    if positive is not None and positive == negative:
        raise InputError("The positive class and the negative class must differ.")
    if positive is None and negative is None and 2 < len(present) <= MAX_CLASSES:
        return replace(schema, classes=tuple(map(spelled, present))), tuple(present), choice
    others = [name for name in present if name != negative]
    if positive is None and len(present) > 2:
        raise Ambiguous(
            f"{known} (--label chooses). Choose the one that is +1 (--positive), and for −1 all "
            f"the rest or just one (--negative). The limit without that is {MAX_CLASSES} classes.",
            replace(choice, label=label + 1, positive=others[0]),
        )
    if positive is None and others and (len(present) == 2 or negative or _is_positive(others[0])):
        positive = others[-1]
    against = [name for name in present if name != positive] if negative is None else [negative]
    sides = (tuple(against), () if positive is None else (positive,))
    names = tuple(
        THE_REST if len(side) > 1 else side[0] if side and not _is(side[0], sign) else sign
        for side, sign in zip(sides, SIGNS, strict=True)
    )
    left_out = tuple(name for name in present if name != positive and name not in against)
    settled = replace(choice, positive=positive, negative=against[0] if len(against) == 1 else None)
    labels = tuple(spelled(*side) for side in sides)
    return replace(schema, classes=labels, left_out=left_out), column.levels or names, settled


def _is(name: str, sign: str) -> bool:
    return to_number(name) == to_number(sign)


def _is_positive(name: str) -> bool:
    """Whether a class with no other to compare it to is +1."""
    return not (to_number(name) <= 0 or fold(name) in _NEGATIVE_WORDS)


def _feature_names(schema: Schema, exact: bool) -> tuple[str, ...]:
    """The columns' names. x₁, x₂… stand in where there are none and no column is in doubt."""
    plain = plain_features(schema.width)
    obvious = len(schema.columns) <= 4 or schema.features == tuple(range(len(schema.features)))
    names: list[str] = []
    for i in schema.features:
        name, levels = schema.columns[i].name, schema.columns[i].levels
        if levels:
            names += [f"{schema.title(i)}{LEVEL_MARK}{level}" for level in levels]
        elif not exact and (fold(name) == fold(plain[len(names)]) if name else obvious):
            names.append(plain[len(names)])
        else:
            names.append(schema.title(i))
    return tuple(names)


def _lone_classes(dataset: Dataset, data: Data, rows: list[int]) -> list[str]:
    """Warnings about classes of one point, as a mistyped label makes a class of its own."""
    codes, firsts, counts = np.unique(data.labels, return_index=True, return_counts=True)
    return [
        f"Only {dataset.unit} {dataset.lines[rows[first]]} has the class "
        f"{quoted(data.classes[code])}: check its spelling."
        for code, first, count in zip(codes, firsts, counts, strict=True)
        if count == 1 < counts.max() and code != UNLABELLED and len(data.classes) > 2
    ]


def summary(data: Data, reasons: dict[int, str]) -> str:
    """Which columns the data come from, which class is +1, and why the others are not used."""
    if (schema := data.schema) is None:
        return ""

    def columns(*indices: int) -> str:
        names = [(i + 1, schema.columns[i].name) for i in indices]
        titles = listed([f"{number} ({name})" if name else number for number, name in names], 100)
        return f"column {titles}" if len(names) == 1 else f"columns {titles}"

    size = counted(len(data.rows_for(Use.TRAINING)), "point")
    if tests := len(data.rows_for(Use.TEST)):
        size += f" and {counted(tests, 'test point')}"
    if data.scaling:
        size += ", standardised"
    if len(schema.features) == schema.width <= 2:
        pairs = zip(("x₁", "x₂"), schema.features, strict=False)
        parts = [", ".join(f"{x} is {columns(i)}" for x, i in pairs)]
    elif len(schema.features) > 20:
        parts = [counted(schema.width, "feature")]
    else:
        parts = [f"{counted(schema.width, 'feature')} from {columns(*schema.features)}"]
    if schema.label is not None and data.task is REGRESSION:
        parts.append(f"the target is {columns(schema.label)}")
    elif schema.label is not None:
        parts.append(f"in {columns(schema.label)}, {_classes_in_words(schema)}")
    sentences = [f"{size}: {'; '.join(parts)}."]
    for reason in dict.fromkeys(reasons.values()):
        unused = [i for i, why in reasons.items() if why == reason]
        sentences.append(f"Not used: {columns(*unused)}: {reason}.")
    return " ".join(sentences)


def _classes_in_words(schema: Schema) -> str:
    if schema.threshold is not None:
        return f"values above {schema.threshold:.15g} are +1 and the rest are −1"
    if len(schema.classes) > 2:
        return f"the classes are {listed([_class_name(names[0]) for names in schema.classes])}"
    sides = [(names, sign) for names, sign in zip(schema.classes, SIGNS, strict=True) if names]
    return listed(
        [
            f"{_class_name(names[0])} is {sign}" if len(names) == 1 else f"the rest are {sign}"
            for names, sign in reversed(sides)
        ]
    )


def _class_name(label: str) -> str:
    return quoted(plain_number(to_number(label)) if is_number(label) else label)
