"""From a file's columns to a scene: the features, the label, and the classes to tell apart."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.data import NEGATIVE, POSITIVE, SIGNS, UNLABELLED, Data, Use
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import THE_REST, Scene

from .cells import fold, quoted, to_number
from .columns import choose_columns
from .dataset import Classes, ColumnName, Dataset, listed
from .features import complete_rows, coordinates, features_of, names_of
from .held_out import Layout, layout_like, with_test
from .variables import left_out

LOPSIDED = 10
"""With one axis this many times longer, the points look like a line at equal aspect."""

_NEGATIVE_WORDS = {"-", "no", "n", "false", "negative", "neg"}


@dataclass(frozen=True)
class Choice:
    """What the user has decided. The rest is inferred where only one reading is sensible."""

    features: tuple[ColumnName, ...] | None = None
    label: ColumnName | None = None
    positive: str | None = None
    """None is the larger of two classes, and tells more than two all apart."""
    negative: str | None = None
    """None is all the rest."""
    standardize: bool = False


@dataclass(frozen=True)
class Imported:
    scene: Scene
    summary: str
    warnings: tuple[str, ...]
    lopsided: bool
    """The features' scales differ wildly, so standardising is worth offering."""
    choice: Choice
    """The choice with nothing left to infer; columns are numbers from 1."""


class Ambiguous(InputError):
    """Only the user can decide. `suggestion` is a complete choice to start from."""

    def __init__(self, message: str, suggestion: Choice) -> None:
        super().__init__(message)
        self.suggestion = suggestion


@dataclass(frozen=True)
class _Sorting:
    """What becomes of the label's values."""

    codes: dict[str, int]
    """For each value, its class in the data, or UNLABELLED to leave it out."""
    positive: str | None = None
    negative: str | None = None
    rest: bool = False
    """Whether −1 is several values together."""

    @property
    def several(self) -> bool:
        return max(self.codes.values()) > POSITIVE

    @property
    def others(self) -> int | None:
        """For a test point's value that no training point has. None refuses it."""
        leaves_out = UNLABELLED in self.codes.values()
        return NEGATIVE if self.rest else UNLABELLED if leaves_out else None


def to_scene(dataset: Dataset, choice: Choice = Choice()) -> Imported:
    columns, label, questions, doubts = choose_columns(
        dataset, choice.features or (), choice.label, choice.positive is not None
    )
    classes = dataset.columns[label].classes
    uses = np.zeros(len(dataset.lines), np.int8) if dataset.uses is None else dataset.uses
    numbers = [i for i in columns if dataset.columns[i].is_numeric]
    words = [i for i in columns if not dataset.columns[i].is_numeric]
    labelled, asked = classes.codes >= 0, uses == Use.NEW_POINT
    complete, gaps = complete_rows(dataset, numbers, words, labelled | asked)
    warnings = [*dataset.warnings, *doubts, *gaps]

    column = dataset.describe([label])
    origin = f"The label is column {column}{' (--label chooses)' * (choice.label is None)}."
    sorting = _sort_classes(classes, complete & labelled, choice, questions, origin)
    settled = Choice(
        tuple(i + 1 for i in columns),
        label + 1,
        sorting.positive,
        sorting.negative,
        choice.standardize,
    )
    if questions:
        raise Ambiguous(" ".join(questions), settled)

    codes = np.array([sorting.codes.get(name, UNLABELLED) for name in classes.names])
    labels = np.where(labelled & ~asked, codes[classes.codes], UNLABELLED)
    rows = np.flatnonzero(complete & (asked | (labels != UNLABELLED)))
    features = features_of(dataset, columns, rows)
    data = Data(
        coordinates(dataset, features, rows),
        labels[rows],
        uses[rows],
        names_of(dataset, features),
        _class_names(dataset, sorting),
    )
    if sorting.several:
        warnings += _lone_classes(dataset, data, rows.tolist())
    if dataset.test:
        data = _tested(data, dataset, dataset.test, Layout(features, label), sorting, warnings)
    scene = Scene(data.standardized() if choice.standardize else data)
    summary = _summary(dataset, settled, sorting, scene.data)
    return Imported(scene, summary, tuple(warnings), is_lopsided(scene), settled)


def is_lopsided(scene: Scene) -> bool:
    """A feature that never varies has no scale to compare."""
    spans = np.ptp(scene.data.X, axis=0) if len(scene.data) else np.zeros(1)
    return bool(LOPSIDED * spans[spans > 0].min(initial=np.inf) < spans.max())


def _sort_classes(
    classes: Classes, rows: Mask, choice: Choice, questions: list[str], origin: str
) -> _Sorting:
    present = [classes.names[code] for code in np.unique(classes.codes[rows]).tolist()]
    if not present:
        raise InputError(f"No row has a label. {origin}")
    names = listed([*map(quoted, present)])

    def find(name: str | None) -> str | None:
        code = None if name is None else classes.find(name)
        if name is not None and code is None:
            raise InputError(f"There is no class {quoted(name)}. The classes are {names}. {origin}")
        return None if code is None else classes.names[code]

    positive, negative = find(choice.positive), find(choice.negative)
    if positive is not None and positive == negative:
        raise InputError("The positive class and the negative class must differ.")
    if positive is None and negative is None and 2 < len(present) <= MAX_CLASSES:
        return _Sorting({name: code for code, name in enumerate(present)})
    others = [name for name in present if name != negative]
    if positive is None and others:
        positive = others[-1]
        if len(present) > 2:
            positive = others[0]
            limit = f", and up to {MAX_CLASSES} can be told apart" * (negative is None)
            questions.append(
                f"There are {len(present):,} classes: {names}{limit}. Choose the one that is +1 "
                f"(--positive), and for −1 all the rest or just one (--negative). {origin}"
            )
        elif len(present) == 1 and negative is None and _is_negative(positive):
            positive = None
    against = [name for name in present if name != positive] if negative is None else [negative]
    codes = dict.fromkeys(present, UNLABELLED) | dict.fromkeys(against, NEGATIVE)
    codes |= {} if positive is None else {positive: POSITIVE}
    return _Sorting(codes, positive, against[0] if len(against) == 1 else None, len(against) > 1)


def _is_negative(name: str) -> bool:
    """Whether a class with no other to compare it to is −1."""
    return to_number(name) <= 0 or fold(name) in _NEGATIVE_WORDS


def _class_names(dataset: Dataset, sorting: _Sorting) -> tuple[str, ...]:
    if sorting.several:
        return tuple(sorting.codes)
    negative, positive = (
        plain if name is None or to_number(name) == sign else name
        for name, sign, plain in zip(
            (sorting.negative, sorting.positive), (-1, 1), SIGNS, strict=True
        )
    )
    if dataset.class_names and (negative, positive) == SIGNS:
        positive, negative = dataset.class_names
    return THE_REST if sorting.rest else negative, positive


def _lone_classes(dataset: Dataset, data: Data, rows: list[int]) -> list[str]:
    """A slip of the finger in a label makes a class of its own."""
    codes, firsts, counts = np.unique(data.labels, return_index=True, return_counts=True)
    return [
        f"Only {dataset.unit} {dataset.lines[rows[first]]} has the class "
        f"{quoted(data.classes[code])}: check its spelling."
        for code, first, count in zip(codes, firsts, counts, strict=True)
        if count == 1 < counts.max() and code != UNLABELLED
    ]


def _tested(
    data: Data,
    dataset: Dataset,
    test: Dataset,
    layout: Layout,
    sorting: _Sorting,
    warnings: list[str],
) -> Data:
    """A test file that does not fit is refused. A file's own test set is only left out."""
    name = test.title or "The test set"
    try:
        like = layout_like(dataset, layout, test)
        data, more = with_test(data, test, like, sorting.codes, sorting.others)
    except InputError as error:
        if test.title:
            raise InputError(f"The test file {name} does not match. {error}") from None
        warnings.append(f"{left_out(dataset, test.variables)} {error}")
        return data
    warnings += [f"{name}: {text}" for text in (*test.warnings, *more)]
    return data


def _summary(dataset: Dataset, choice: Choice, sorting: _Sorting, data: Data) -> str:
    def columns(*names: ColumnName) -> str:
        return f"column{'s' * (len(names) > 1)} {dataset.describe([*map(dataset.find, names)])}"

    chosen, tests = choice.features or (), len(data.rows_for(Use.TEST))
    if len(chosen) == len(data.features) <= 2:
        features = ", ".join(
            f"{x} is {columns(n)}" for x, n in zip(("x₁", "x₂"), chosen, strict=False)
        )
    else:
        features = f"{counted(len(data.features), 'feature')} from {columns(*chosen)}"
    sides = [(sorting.positive, "+1"), (sorting.negative, "−1")]
    signs = [f"{quoted(name)} is {sign}" for name, sign in sides if name is not None]
    classes = listed(signs + ["the rest are −1"] * sorting.rest)
    if sorting.several:
        classes = f"the classes are {listed([*map(quoted, data.classes)])}"
    size = counted(len(data.rows_for(Use.TRAINING)), "point")
    size += f" and {counted(tests, 'test point')}" * bool(tests)
    size += ", standardised" * choice.standardize
    return f"{size}: {features}; in {columns(choice.label or 0)}, {classes}."
