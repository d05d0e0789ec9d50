"""From a file's columns to a scene: two features, a label, and the class that is +1."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.problem import MAX_COORDINATE
from marginlab.solver.scene.scene import Names, Scene

from .cells import fold, is_missing, quoted, to_number
from .dataset import Classes, ColumnName, Dataset, listed, skipped
from .guessing import guess_features, guess_label, other_labels, row_names, unread_columns
from .variables import left_out
from .vocabulary import axis_of

LOPSIDED = 10
"""With one axis this many times longer, the points look like a line at equal aspect."""

_NEGATIVE_WORDS = {"-", "no", "n", "false", "negative", "neg"}


@dataclass(frozen=True)
class Choice:
    """What the user has decided. The rest is inferred where only one reading is sensible."""

    features: tuple[ColumnName, ...] | None = None
    label: ColumnName | None = None
    positive: str | None = None
    negative: str | None = None
    """None is all the rest."""
    standardize: bool = False


@dataclass(frozen=True)
class Imported:
    scene: Scene
    summary: str
    warnings: tuple[str, ...]
    lopsided: bool
    """The axes' scales differ wildly, so standardising is worth offering."""
    choice: Choice
    """The choice with nothing left to infer; columns are numbers from 1."""


class Ambiguous(InputError):
    """Only the user can decide. `suggestion` is a complete choice to start from."""

    def __init__(self, message: str, suggestion: Choice) -> None:
        super().__init__(message)
        self.suggestion = suggestion


def to_scene(dataset: Dataset, choice: Choice = Choice()) -> Imported:
    questions: list[str] = []
    warnings = list(dataset.warnings)
    if dataset.test:
        warnings.append(left_out(dataset, dataset.test.variables))
    features, label = _choose_columns(dataset, choice, questions, warnings)
    classes = dataset.columns[label].classes
    X = np.zeros((len(dataset.lines), 2))
    X[:, : len(features)] = np.transpose([dataset.columns[i].numbers for i in features])
    complete = np.isfinite(X).all(axis=1) & (classes.codes >= 0)
    warnings += _report_gaps(dataset, features, complete)
    if not complete.any():
        raise InputError(f"No row is complete. {warnings[-1]}")

    column = dataset.describe([label])
    origin = f"The label is column {column}{' (--label chooses)' * (choice.label is None)}."
    positive, negatives = _choose_classes(classes, complete, choice, questions, origin)
    settled = Choice(
        tuple(i + 1 for i in features),
        label + 1,
        None if positive is None else classes.names[positive],
        classes.names[negatives[0]] if len(negatives) == 1 else None,
        choice.standardize,
    )
    if questions:
        raise Ambiguous(" ".join(questions), settled)

    is_positive = classes.codes == positive
    kept = complete & (is_positive | np.isin(classes.codes, negatives))
    _check_size(dataset, X, kept)
    names = _names(dataset, features, settled, rest=len(negatives) > 1)
    scene = Scene.of(X[kept], np.where(is_positive[kept], 1.0, -1.0), names=names)
    if choice.standardize:
        scene = scene.standardized()
    summary = _summary(dataset, settled, len(scene.data), len(negatives) > 1)
    return Imported(scene, summary, tuple(warnings), is_lopsided(scene), settled)


def is_lopsided(scene: Scene) -> bool:
    spans = np.ptp(scene.data.X, axis=0) if len(scene.data) else np.zeros(1)
    return bool(0 < LOPSIDED * spans.min() < spans.max())


def _choose_columns(
    dataset: Dataset, choice: Choice, questions: list[str], warnings: list[str]
) -> tuple[list[int], int]:
    features = [dataset.find(name) for name in choice.features or ()]
    if len(features) > 2 or len(set(features)) < len(features):
        raise InputError("Choose one feature or two different ones (--features 1,2).")
    for i in features:
        if not dataset.columns[i].is_numeric:
            raise InputError(
                f"Column {dataset.describe([i])} holds no numbers to use as a feature."
            )

    guess = None
    if choice.label is not None:
        label = dataset.find(choice.label)
        if label in features:
            raise InputError(
                f"Column {dataset.describe([label])} cannot be a feature and the label."
            )
    elif guess := guess_label(dataset, features):
        label = guess.column
    else:
        raise InputError(
            "No column looks like class labels. Each row should be like: x1, x2, label. "
            f"The columns are {dataset.describe(range(len(dataset.columns)))} (--label chooses)."
        )

    features = features or guess_features(dataset, label)
    if not features and (names := row_names(dataset)):
        raise InputError(
            f"There are no features: column {dataset.describe(names[:1])} only names the rows, "
            f"and column {dataset.describe([label])} holds the labels."
        )
    if not features:
        raise InputError(
            f"Besides the label in column {dataset.describe([label])}, no column holds numbers."
        )
    if guess and not guess.declared:
        others = other_labels(dataset, label, features) if len(features) <= 2 else []
        rivals = [*dict.fromkeys(others if guess.rival is None else [guess.rival, *others])]
        # Where the classes need a question anyway, the column is the first thing to settle.
        unsettled = choice.positive is None and len(dataset.columns[label].classes.names) > 2
        if rivals and (unsettled or not guess.certain):
            questions.append(
                f"Columns {dataset.describe(sorted([label, *rivals]))} could each be the "
                f"label: choose one (--label {label + 1})."
            )
        elif rivals:
            warnings.append(
                f"Column{'s' * (len(rivals) > 1)} {dataset.describe(sorted(rivals))} could also "
                f"be the label (--label {rivals[0] + 1})."
            )
    if len(features) == 1 and not choice.features and (unread := unread_columns(dataset, label)):
        warnings.append(f"Left out column {dataset.describe(unread[:1])}: it holds no numbers.")
    if len(features) > 2:
        questions.append(
            f"With the label in column {dataset.describe([label])}, columns "
            f"{dataset.describe(features)} could be features: choose two "
            f"(--features {features[0] + 1},{features[1] + 1})."
        )
    return features[:2], label


def _choose_classes(
    classes: Classes, complete: Mask, choice: Choice, questions: list[str], origin: str
) -> tuple[int | None, list[int]]:
    """The code of +1, if any class is, and the codes of −1."""
    present: list[int] = np.unique(classes.codes[complete]).tolist()
    names = listed([quoted(classes.names[code]) for code in present])

    def find(name: str | None) -> int | None:
        code = None if name is None else classes.find(name)
        if name is not None and code is None:
            raise InputError(f"There is no class {quoted(name)}. The classes are {names}. {origin}")
        return code

    positive, negative = find(choice.positive), find(choice.negative)
    if positive is not None and positive == negative:
        raise InputError("The positive class and the negative class must differ.")
    others = [code for code in present if code != negative]
    if positive is None and others:
        positive = others[-1]
        if len(present) > 2:
            positive = others[0]
            questions.append(
                f"There are {len(present):,} classes: {names}. Choose the one that is +1 "
                f"(--positive), and for −1 all the rest or just one (--negative). {origin}"
            )
        elif len(present) == 1 and negative is None and _is_negative(classes, positive):
            positive = None
    return positive, [c for c in present if c != positive] if negative is None else [negative]


def _is_negative(classes: Classes, code: int) -> bool:
    """Whether a class with no other to compare it to is −1."""
    name = classes.names[code]
    return to_number(name) <= 0 or fold(name) in _NEGATIVE_WORDS


def _report_gaps(dataset: Dataset, features: list[int], complete: Mask) -> list[str]:
    missing, garbled, examples = [], [], []
    columns = [dataset.columns[i] for i in features]
    for row in np.flatnonzero(~complete).tolist():
        cells = [c.text(row) for c in columns if not np.isfinite(c.numbers[row])]
        if words := [cell for cell in cells if not is_missing(cell)]:
            garbled.append(dataset.lines[row])
            examples.append(words[0])
        else:
            missing.append(dataset.lines[row])
    reports = [skipped(missing, dataset.unit, "a value is missing")] if missing else []
    if garbled:
        words = [quoted(word) for word in dict.fromkeys(examples)]
        reason = "is not a finite number" if len(words) == 1 else "are not finite numbers"
        reports.append(skipped(garbled, dataset.unit, f"{listed(words, 3)} {reason}"))
    return reports


def _check_size(dataset: Dataset, X: Floats, kept: Mask) -> None:
    if (huge := kept & (np.abs(X).max(axis=1) > MAX_COORDINATE)).any():
        row = int(huge.argmax())
        raise InputError(
            f"{dataset.unit.capitalize()} {dataset.lines[row]} has the value "
            f"{max(X[row], key=abs):g}; coordinates can be up to {MAX_COORDINATE:g} in size."
        )


def _names(dataset: Dataset, features: list[int], choice: Choice, rest: bool) -> Names:
    plain = Names()
    axes = [plain.x1, plain.x2]
    for axis, i in enumerate(features):
        name = dataset.columns[i].name
        if axis_of(name) != axis and (name or len(dataset.columns) > 4):
            axes[axis] = dataset.names[i]

    def class_name(name: str | None, sign: int, default: str) -> str:
        return default if name is None or to_number(name) == sign else name

    positive = class_name(choice.positive, 1, plain.positive)
    negative = "the rest" if rest else class_name(choice.negative, -1, plain.negative)
    if dataset.class_names and (positive, negative) == (plain.positive, plain.negative):
        positive, negative = dataset.class_names
    return Names(axes[0], axes[1], positive, negative)


def _summary(dataset: Dataset, choice: Choice, count: int, rest: bool) -> str:
    def column(name: ColumnName | None) -> str:
        return "0" if name is None else f"column {dataset.describe([dataset.find(name)])}"

    x1, x2, *_ = *(choice.features or ()), None
    sides = [(choice.positive, "+1"), (choice.negative, "−1")]
    signs = [f"{quoted(name)} is {sign}" for name, sign in sides if name is not None]
    return (
        f"{counted(count, 'point')}{', standardised' if choice.standardize else ''}: "
        f"x₁ is {column(x1)}, x₂ is {column(x2)}; in {column(choice.label)}, "
        f"{listed(signs + ['the rest are −1'] * rest)}."
    )
