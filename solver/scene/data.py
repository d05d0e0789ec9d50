"""`Data`, the user's data set: a row for each point, with its features, its label and its *use*,
which says whether it is a training point, a test point or a new point to predict."""

from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginlab.solver import tasks
from marginlab.solver.basics.arrays import ClassCodes, Floats, Rows, same_array
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.problem import MAX_COORDINATE, checked_points
from marginlab.solver.tasks import CLASSIFICATION, UNLABELLED, LearningTask

from .class_pair import ClassPair, TrainingSet
from .recipes import Recipe
from .scaling import Scaling
from .schema import Schema

Uses: TypeAlias = NDArray[np.int8]  # a `Use` for each row

SIGN_NAMES = ("−1", "+1")
_UNEVEN_RATIO = 10
"""The ratio of two features' ranges at which the points look like a line at equal aspect."""


class Use(IntEnum):
    """What a row is used for. A new point has no label, and is only predicted."""

    TRAINING = 0
    TEST = 1
    NEW_POINT = 2


def default_feature_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{subscript(i)}" for i in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Data:
    """An immutable table of n rows. An edit shares the arrays that it leaves alone."""

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """What the model sees and the plot shows, with shape (n, d)."""
    labels: ClassCodes = field(default_factory=lambda: np.empty(0, np.int32))
    """Each row's index in `classes`, or UNLABELLED for a new point. Where the task has no classes,
    every other row is POSITIVE."""
    uses: Uses = field(default_factory=lambda: np.empty(0, np.int8))
    features: tuple[str, ...] = default_feature_names(2)
    classes: tuple[str, ...] = SIGN_NAMES
    """The names of the features, and of the classes."""
    recipe: Recipe | None = None
    """How the points were generated, if they are a built-in example."""
    scaling: Scaling | None = field(default=None, metadata={"key": "standardization"})
    """While it is set, X is exactly `scaling(unscaled)`."""
    task: LearningTask = CLASSIFICATION
    targets: Floats | None = None
    """In regression, each row's target, which is NaN for a new point. Otherwise None."""
    target_name: str = "t"
    schema: Schema | None = None
    """How the rows were read, if they came from a table."""
    unscaled: Floats | None = None
    """Beside a `scaling`, X in the file's own units. It follows any edit of X."""

    def __post_init__(self) -> None:
        X, _ = checked_points(self.X, np.ones(len(self.X)))
        named = {len(self.features), len(self.scaling.mean if self.scaling else self.features)}
        if named != {X.shape[1]}:
            raise InputError(f"The points have {X.shape[1]} features; name and scale each once.")
        if self.schema and self.schema.feature_count != X.shape[1]:  # a view derived other features
            object.__setattr__(self, "schema", None)
        arrays: dict[str, NDArray[Any]] = {
            **self._in_both_units(X),
            "labels": np.array(self.labels, np.int32),
            "uses": np.array(self.uses, np.int8),
        }
        if self.targets is not None:
            arrays["targets"] = np.array(self.targets, np.float64)
        for name, array in arrays.items():
            if not _can_be_shared(getattr(self, name), array):
                array.flags.writeable = False
                object.__setattr__(self, name, array)
        if len(self.classes) < 2:
            raise InputError("There must be names for two classes or more.")
        if not len(self.labels) == len(self.uses) == len(X):
            raise InputError(f"Each of the {len(X):,} points needs one label and one use.")
        known = (self.labels >= 0) & (self.labels < len(self.classes))
        if (wrong := known == (self.uses == Use.NEW_POINT)).any():
            raise InputError(f"Point {wrong.argmax() + 1} must have a label, or be a new point.")
        self._check_task()

    def _in_both_units(self, X: Floats) -> dict[str, Floats]:
        """The fields X and `unscaled`, made to agree. Values that an edit left alone stay exact."""
        old, scaling = self.unscaled, self.scaling
        if old is not None and scaling and old.shape == X.shape:
            if (kept := scaling(old) == X).all():
                return {"X": X, "unscaled": np.array(old, order="F")}
        else:
            object.__setattr__(self, "unscaled", None)
            old, kept = X, False
        if scaling is None:
            return {"X": X}
        unscaled = np.asfortranarray(np.where(kept, old, scaling.inverse(X)))
        object.__setattr__(self, "X", None)
        object.__setattr__(self, "unscaled", None)
        return {"X": np.asfortranarray(scaling(unscaled)), "unscaled": unscaled}

    @property
    def in_file_units(self) -> Floats:
        """The points as they were read or typed, with shape (n, d)."""
        return self.X if self.unscaled is None else self.unscaled

    @property
    def label_values(self) -> NDArray[Any]:
        """Each row's label as the task has it: its target, or else its class's code."""
        return self.labels if self.targets is None else self.targets

    @property
    def effective_schema(self) -> Schema:
        """How later rows are read: by the schema, or else by the features' names."""
        label = self.target_name if self.task.has_targets else "y" if self.task.has_labels else None
        named = self.features != default_feature_names(len(self.features))
        return self.schema or Schema.from_names(self.features, label, named)

    @property
    def has_uneven_scales(self) -> bool:
        """Whether the features' scales differ so widely that standardising is worth offering."""
        spans = np.ptp(self.X, axis=0) if len(self) and not self.scaling else np.zeros(1)
        return bool(_UNEVEN_RATIO * spans[spans > 0].min(initial=np.inf) < spans.max())

    @property
    def fits_plot(self) -> bool:
        """Whether a plot shows every coordinate of a point. A target takes one of its axes."""
        return len(self.features) <= (1 if self.task.has_targets else 2)

    @property
    def axis_names(self) -> tuple[str, ...]:
        """What a plot of X calls each feature."""
        return tuple(f"{name} (standardised)" if self.scaling else name for name in self.features)

    def _check_task(self) -> None:
        classless = len(self.classes) == 2 and tasks.NEGATIVE not in self.labels
        if not self.task.has_classes and not classless:
            raise InputError(f"In {self.task.title}, the points have no classes.")
        if (self.targets is None) == (self.task.has_targets):
            raise InputError("Points have targets in regression, and in no other task.")
        if self.targets is None:
            return
        if self.targets.shape != self.labels.shape:
            raise InputError(f"Each of the {len(self):,} points needs one target.")
        usable = np.abs(self.targets) <= MAX_COORDINATE
        if (wrong := usable == (self.uses == Use.NEW_POINT)).any():
            raise InputError(
                f"Point {wrong.argmax() + 1} has the target {self.targets[wrong.argmax()]:g}. "
                f"A target must be a finite number up to {MAX_COORDINATE:g} in size."
            )

    @classmethod
    def of(
        cls, X: ArrayLike, y: ArrayLike | None, task: LearningTask = CLASSIFICATION, **rest: Any
    ) -> Self:
        """Training points X (n, d). y (n,) is ±1, the targets, or None in novelty detection."""
        signs = y if task.has_classes and y is not None else np.ones(np.shape(X)[:1])
        points, signs = checked_points(X, signs)
        rest.setdefault("features", default_feature_names(points.shape[1]))
        if task.has_targets:
            rest["targets"] = y
        labels = (signs > 0).astype(np.int32)
        return cls(points, labels, np.zeros(len(signs), np.int8), task=task, **rest)

    @classmethod
    def empty(cls, task: LearningTask) -> Self:
        """Data with no rows, and as many features as fill the plot. A target takes one axis."""
        return cls.of(np.empty((0, 1 if task.has_targets else 2)), np.empty(0), task)

    def __len__(self) -> int:
        return len(self.labels)

    def __getstate__(self) -> dict[str, object]:
        """The fields without the caches, which another thread may be filling in."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def has_same_rows(self, other: "Data") -> bool:
        ours, theirs = self.row_arrays, other.row_arrays
        alike = self.task is other.task and ours.keys() == theirs.keys()
        return alike and all(same_array(ours[name], theirs[name]) for name in ours)

    @property
    def row_arrays(self) -> dict[str, NDArray[Any]]:
        """The fields that have an entry for each row, by name."""
        names = ("X", "labels", "uses", "targets", "unscaled")
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    def same_as(self, other: "Data") -> bool:
        """Whether the rows, the names, the scaling and the origin of the data are all equal."""
        rest = ("features", "classes", "recipe", "scaling", "target_name", "schema")
        alike = all(getattr(self, name) == getattr(other, name) for name in rest)
        return alike and self.has_same_rows(other)

    def rows_for(self, use: Use) -> Rows:
        """The indices of the training rows, the test rows or the new points."""
        return self._rows_by_use[use]

    @cached_property
    def _rows_by_use(self) -> list[Rows]:
        found = [(self.uses == use.value).nonzero()[0] for use in Use]
        for rows in found:
            rows.flags.writeable = False
        return found

    def signs(self, class_pair: ClassPair) -> Floats:
        """y = ±1 for each row, or 0 for a new point or a class that is not in the pair."""
        labels, negative = self.labels, class_pair.negative
        against = labels != UNLABELLED if negative is None else labels == negative
        return np.where(labels == class_pair.positive, 1.0, np.where(against, -1.0, 0.0))

    def training(self, class_pair: ClassPair) -> TrainingSet:
        """The training points of the binary problem for this pair of classes."""
        if class_pair not in self._trainings:
            y = self.signs(class_pair)
            rows = np.flatnonzero((self.uses == Use.TRAINING.value) & (y != 0))
            if self.targets is not None:
                y = self.targets
            X, y = (self.X, y) if len(rows) == len(self) else (self.X[rows], y[rows])
            X.flags.writeable = y.flags.writeable = False
            self._trainings[class_pair] = TrainingSet(rows, X, y)
        return self._trainings[class_pair]

    @cached_property
    def _trainings(self) -> dict[ClassPair, TrainingSet]:
        return {}

    def subset(self, rows: Rows) -> Self:
        picked: dict[str, Any] = {name: array[rows] for name, array in self.row_arrays.items()}
        return replace(self, **picked)

    def with_points(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        use: Use | Uses = Use.TRAINING,
        file_units: bool = False,
    ) -> Self:
        """With more rows. `labels` are class codes or targets; new points need none.

        Points from the plot are in the units of X. Typed or read ones are in `file_units`.
        """
        X = np.reshape(points, (-1, len(self.features)))
        if self.scaling:
            X = X if file_units else self.scaling.inverse(X)
            return self.with_scaling(None).with_points(X, labels, use).with_scaling(self.scaling)
        labels = np.where(np.equal(use, Use.NEW_POINT), self.task.missing_label, labels)
        new = {"X": X, "uses": np.full(len(X), use)}
        new |= self.task.label_arrays(np.broadcast_to(labels, len(X)))
        old = self.row_arrays
        joined: dict[str, Any] = {name: np.concatenate([old[name], new[name]]) for name in old}
        return replace(self, **joined)

    def with_moved(self, rows: Rows, points: ArrayLike, file_units: bool = False) -> Self:
        if file_units and self.scaling:
            return self.with_scaling(None).with_moved(rows, points).with_scaling(self.scaling)
        X = self.X.copy(order="K")
        X[rows] = points
        return replace(self, X=X)

    def without_rows(self, rows: Rows) -> Self:
        rest = self.subset(np.delete(np.arange(len(self)), rows))
        # Points placed on an emptied plot owe nothing to an example's generator or a file's units.
        return rest if len(rest) else replace(rest, recipe=None, scaling=None, schema=None)

    def with_labels(self, rows: Rows, labels: ArrayLike) -> Self:
        """With other class codes or targets. A new point that is given a label trains, and a row
        that is given the task's `missing_label` becomes a new point."""
        new: dict[str, Any] = {n: a.copy() for n, a in self.row_arrays.items() if a.ndim == 1}
        for name, values in self.task.label_arrays(np.asarray(labels)).items():
            new[name][rows] = values
        new["uses"][self.uses == Use.NEW_POINT] = Use.TRAINING
        new["uses"][new["labels"] == UNLABELLED] = Use.NEW_POINT
        return replace(self, **new)

    def with_flipped(self, rows: Rows) -> Self:
        """With each of these rows in the next class, if there are classes."""
        if not self.task.has_classes:
            return self
        rows = rows[self.labels[rows] != UNLABELLED]
        return self.with_labels(rows, (self.labels[rows] + 1) % len(self.classes))

    def without_labels(self) -> Self:
        """The same rows, for novelty detection."""
        labels = np.where(self.uses == Use.NEW_POINT, UNLABELLED, tasks.POSITIVE)
        return replace(
            self, task=tasks.NOVELTY, labels=labels, targets=None, classes=SIGN_NAMES, recipe=None
        )

    def with_use(self, rows: Rows, use: Use) -> Self:
        """With these rows used for training or testing. Any standardisation is fitted again."""
        uses = self.uses.copy()
        uses[rows[uses[rows] != Use.NEW_POINT]] = use
        marked = replace(self, uses=uses)
        return marked.standardized() if self.scaling and not marked.has_same_rows(self) else marked

    def standardized(self, on: bool = True) -> Self:
        """In the units that give the training rows mean 0 and standard deviation 1, or else in
        the file's own units again, exactly."""
        if not on:
            return self.with_scaling(None)
        if not len(rows := self.rows_for(Use.TRAINING)):
            return self
        return self.with_scaling(Scaling.fitted(self.in_file_units[rows]))

    def with_scaling(self, scaling: Scaling | None) -> Self:
        if scaling == self.scaling:
            return self
        X = self.in_file_units
        return replace(self, X=scaling(X) if scaling else X, scaling=scaling, unscaled=X)


def _can_be_shared(given: Any, checked: NDArray[Any]) -> bool:
    """Whether `given` is already a read-only array like `checked`, and so needs no copy."""
    is_read_only = isinstance(given, np.ndarray) and not given.flags.writeable
    return is_read_only and (given.shape, given.dtype) == (checked.shape, checked.dtype)
