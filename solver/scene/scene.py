"""`Scene`, the document that a user edits and saves: the data, the SVM's settings (the model) and
the display settings. It is immutable, so each edit returns a new scene."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kinds import types_for
from marginlab.solver.problem import Problem
from marginlab.solver.tasks import LearningTask

from .class_pair import THE_REST, ClassPair, TrainingSet
from .data import Data
from .display import Display
from .ink import Stroke, TextLabel, Viewpoint
from .model import Model
from .parts import Part, hidden_after_revealing
from .subproblem import ProblemKey, Subproblem
from .units import rescaled_display

MAX_SAVED_BOUNDARIES = 4

COMPONENTS = {"data": Data, "model": Model, "display": Display}
_COMPONENT_OF = {each.name: name for name, kind in COMPONENTS.items() for each in fields(kind)}


@dataclass(frozen=True)
class DisplayNames:
    """What the first two features and the problem's two sides are called. Always plain text."""

    x1: str = "x₁"
    x2: str = "x₂"
    positive: str = "+1"
    negative: str = "−1"

    def of_class(self, label: float) -> str:
        """“+1”, or “setosa (+1)” where the class has a name of its own."""
        name, sign = (self.positive, "+1") if label > 0 else (self.negative, "−1")
        return sign if name == sign else f"{name} ({sign})"


@dataclass(frozen=True, eq=False)
class SavedBoundary:
    """A scene that is saved, to compare its answer with later ones."""

    label: str
    scene: "Scene"


@dataclass(frozen=True, eq=False)
class Scene:
    """An immutable document: the data, the model, the display and any saved boundaries."""

    data: Data = field(default_factory=Data)
    model: Model = field(default_factory=Model)
    display: Display = field(default_factory=Display)
    saved_boundaries: tuple[SavedBoundary, ...] = ()

    def __post_init__(self) -> None:
        d, classes = len(self.data.features), len(self.data.classes)
        self.model.kernel.family.check_feature_count(d)
        if self.model.task is not self.data.task:
            raise InputError(
                f"{self.model.type} does {self.model.task.title}, but these points are for "
                f"{self.data.task.title}. Choose one of {', '.join(types_for(self.data.task))}."
            )
        if not self.data.task.has_classes and self.model.class_pair:
            raise InputError(f"In {self.data.task.title}, there are no classes to choose from.")
        if len(self.model.class_weights) not in (2, classes):
            raise InputError("“class_weights” must be a list of 2, or have one for each class.")
        sides = {self.class_pairs[0].positive, self.class_pairs[0].negative}
        if len(sides) < 2 or not sides <= {None, *range(classes)}:
            raise InputError(f"“contrast” must name two of the classes 0 to {classes - 1}.")
        if not all(0 <= axis < d for axis in self.display.axes or ()):
            raise InputError(f"“axes” must be features, numbered from 0 to {d - 1}.")
        if len(self.saved_boundaries) > MAX_SAVED_BOUNDARIES:
            raise InputError(
                f"Up to {MAX_SAVED_BOUNDARIES} boundaries can be saved. Remove one first."
            )
        if len({saved.label for saved in self.saved_boundaries}) < len(self.saved_boundaries):
            raise InputError("Each saved boundary needs a label of its own.")
        for saved in self.saved_boundaries:
            if saved.scene.saved_boundaries or len(saved.scene.data.features) != d:
                raise InputError(f"“{saved.label}” must have {d} features and no boundaries.")
            if saved.scene.data.task is not self.data.task:
                raise InputError(f"“{saved.label}” must be a model for {self.data.task.title}.")

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike | None, **settings: Any) -> Self:
        """Training points X (n, d), with y as for `Data.of`. The setting `type` gives the task."""
        model = Model(type=settings.get("type", Model.type))
        return cls(Data.of(X, y, model.task), model).but(**settings)

    @classmethod
    def for_data(cls, data: Data) -> Self:
        """A scene of these data, with the usual kind of SVM for their task."""
        return cls(data, Model(type=types_for(data.task)[0]))

    @classmethod
    def empty(cls, task: LearningTask) -> Self:
        return cls.for_data(Data.empty(task))

    # The problems that it poses

    @cached_property
    def class_pairs(self) -> list[ClassPair]:
        """The pair of each binary subproblem. Two classes, or none, make a single pair."""
        return self.model.class_pairs(len(self.data.classes))

    @property
    def class_pair(self) -> ClassPair:
        """The pair whose margin, α and ξ are shown."""
        class_pairs, shown = self.class_pairs, self.display.shown
        return shown if shown and shown in class_pairs else class_pairs[0]

    @property
    def subproblem(self) -> Subproblem:
        return Subproblem(self.data, self.model, self.class_pair)

    @property
    def training(self) -> TrainingSet:
        return self.data.training(self.class_pair)

    def problem(self) -> Problem:
        """The problem whose margin, α and ξ are shown, as the solver takes it."""
        return self.subproblem.problem()

    def problems(self) -> dict[ProblemKey, Subproblem]:
        """Every SVM to train: one for each pair of classes, and one for each saved boundary."""
        own = {pair: Subproblem(self.data, self.model, pair) for pair in self.class_pairs}
        return own | {saved.label: saved.scene.subproblem for saved in self.saved_boundaries}

    def has_same_problems(self, other: "Scene") -> bool:
        ours, theirs = self.problems(), other.problems()
        return ours.keys() == theirs.keys() and all(ours[n].same_as(theirs[n]) for n in ours)

    def same_as(self, other: "Scene") -> bool:
        ours, theirs = self.saved_boundaries, other.saved_boundaries
        if (self.model, self.display, len(ours)) != (other.model, other.display, len(theirs)):
            return False
        return self.data.same_as(other.data) and all(
            a.label == b.label and a.scene.same_as(b.scene)
            for a, b in zip(ours, theirs, strict=True)
        )

    @property
    def names(self) -> DisplayNames:
        x1, x2, *_ = *self.data.features[:2], DisplayNames.x2
        classes, class_pair = self.data.classes, self.class_pair
        negative = THE_REST if class_pair.negative is None else classes[class_pair.negative]
        return DisplayNames(x1, x2, classes[class_pair.positive], negative)

    def label_text(self, label: float) -> str:
        """A class's code or a target, as it is typed."""
        return self.data.task.label_text(label, self.data.classes, self.class_pair.positive)

    def parse_label(self, text: str) -> float:
        """The class's code or the target that is typed as this text."""
        return self.data.task.parse_label(text, self.data.classes, self.class_pair.positive)

    def prediction_text(self, f: float) -> str:
        """What the subproblem that is shown predicts at a point with this f."""
        return self.data.task.prediction_text(f, self.names.of_class)

    @property
    def viewpoint(self) -> Viewpoint | None:
        """How the points are plotted. None if there is only one way."""
        d, display = len(self.data.features), self.display
        if d <= 2 or self.data.targets is not None:
            return None
        if display.solid and d == 3:
            return Viewpoint(solid=True)
        if not display.axes and len(self.class_pairs) > 1 and display.shown == self.class_pair:
            return Viewpoint(along_w_of=display.shown)
        return Viewpoint(display.axes)

    def shows_ink(self, ink: Stroke | TextLabel) -> bool:
        """Whether this ink is shown from the present viewpoint."""
        return self.display.shows(Part.INK) and ink.viewpoint in (None, self.viewpoint)

    # Edits

    def but(self, **changes: Any) -> Self:
        """A copy with other values for any fields: its own, or its data's, model's or display's."""
        own = {name: value for name, value in changes.items() if name not in _COMPONENT_OF}
        for part in COMPONENTS:
            if given := {n: v for n, v in changes.items() if _COMPONENT_OF.get(n) == part}:
                own[part] = replace(own.get(part, getattr(self, part)), **given)
        return replace(self, **own)

    def without_ink(self) -> Self:
        """Without the strokes and labels of its viewpoint. Those of other viewpoints stay."""
        seen = (None, self.viewpoint)
        strokes = tuple(stroke for stroke in self.display.strokes if stroke.viewpoint not in seen)
        notes = tuple(note for note in self.display.notes if note.viewpoint not in seen)
        return self.but(strokes=strokes, notes=notes)

    def with_overlay(self, name: str, on: bool) -> Self:
        overlays = self.display.overlays
        return self.but(overlays=overlays | {name} if on else overlays - {name})

    def with_hidden(self, *parts: str) -> Self:
        return self.but(hidden=self.display.hidden.union(map(str, parts)))

    def with_revealed(self, *parts: str) -> Self:
        return self.but(hidden=hidden_after_revealing(self.display.hidden, parts))

    def with_type(self, name: str) -> Self:
        """With another kind of SVM for the same task. The one-class SVM drops the labels."""
        model = self.model.with_type(name)
        if self.data.task.has_labels and not model.task.has_labels:
            data, model = self.data.without_labels(), replace(model, class_pair=None)
            return self.but(data=data, model=model, shown=None, saved_boundaries=())
        return replace(self, model=model)

    def with_C(self, C: float) -> Self:
        return replace(self, model=self.model.with_C(C))

    def with_points(self, points: ArrayLike, labels: ArrayLike) -> Self:
        """With more training points. `labels` are class codes or targets."""
        return replace(self, data=self.data.with_points(points, labels))

    def with_moved(self, rows: Rows, points: ArrayLike) -> Self:
        """With these rows at other points (n, d). In regression, their targets may follow as
        one more column."""
        data, given = self.data, np.asarray(points)
        if data.targets is None or given.shape[-1] == len(data.features):
            return replace(self, data=data.with_moved(rows, given))
        X, targets = data.X.copy(order="K"), data.targets.copy()
        X[rows] = given[..., :-1]
        # A new point has no target to move.
        targets[rows] = np.where(np.isnan(targets[rows]), np.nan, given[..., -1])
        return replace(self, data=replace(data, X=X, targets=targets))

    def without_rows(self, rows: Rows) -> Self:
        return replace(self, data=self.data.without_rows(rows))

    def with_flipped(self, rows: Rows) -> Self:
        return replace(self, data=self.data.with_flipped(rows))

    def standardized(self, on: bool = True) -> Self:
        return self.with_data(self.data.standardized(on))

    def with_data(self, data: Data) -> Self:
        """With data of the same features, whose test set or standardisation may differ."""
        display = rescaled_display(self.display, self.data, data)
        model = self.model.with_updated_gamma(self.data, data)
        return self if data is self.data else replace(self, data=data, model=model, display=display)
