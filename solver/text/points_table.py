"""Builds the table that has a row for each data point: its features, label, f(x), α, ξ and role
(where it lies relative to the margin). The window, command line and exports all show it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.basics.numbers import Fractions, show_fixed
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum, Status
from marginlab.solver.study.boundary_scores import BoundaryScores
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION


class ColumnKind(Enum):
    """What a column holds: its heading, the part of a display that hides it, and its tooltip."""

    NUMBER = "#", "", "The point's number on the plot"
    FEATURE = "", Part.COORDINATES, "A value in the file's units, such as 2.5, 2,5, 1/3 or sqrt(2)"
    Y = "y", Part.Y, "The label. Type ? to make this a new point, which is not used for training"
    PREDICTED = "predicted", Part.PREDICTION, "The class that the classifier predicts for the point"
    F = "f(x)", Part.F, "The decision function, whose sign gives the class; or the predicted value"
    MARGIN = "y·f(x)", Part.F, "The functional margin: 1 on the margin, below 0 on the wrong side"
    DISTANCE = "distance", "", "y·f(x)/‖w‖, below 0 on the wrong side"
    RESIDUAL = "residual", Part.F, "The target minus f(x)"
    ALPHA = "α", Part.ALPHA, "The Lagrange multiplier of the point's constraint"
    ALPHA_STAR = "α*", Part.ALPHA, "The Lagrange multiplier of the tube's lower edge"
    XI = "ξ", Part.XI, "The slack: how far the point is past its margin, or above the tube"
    XI_STAR = "ξ*", Part.XI, "The slack below the tube"
    SUPPORT = "support vector", Part.SUPPORT, "Whether α > 0. A bounded α is at its upper bound"
    ROLE = "role", Part.ROLE, "Where the point stands"

    def __init__(self, heading: str, part: str, tip: str) -> None:
        self.heading, self.part, self.tip = heading, part, tip


ColumnKey = tuple[ColumnKind, int, bool]
"""A column's kind, feature and `is_own`, which identify it while other columns come and go."""

_OWN_BOUNDARY_COLUMNS = (ColumnKind.F, ColumnKind.MARGIN, ColumnKind.DISTANCE, ColumnKind.XI)
_SUPPORT_TEXTS = ("no", "yes", "yes, bounded")
RESULT_COLUMNS = {
    CLASSIFICATION: (ColumnKind.MARGIN, ColumnKind.ALPHA, ColumnKind.XI),
    REGRESSION: (
        ColumnKind.F,
        ColumnKind.RESIDUAL,
        ColumnKind.ALPHA,
        ColumnKind.ALPHA_STAR,
        ColumnKind.XI,
        ColumnKind.XI_STAR,
    ),
    NOVELTY: (ColumnKind.F, ColumnKind.ALPHA, ColumnKind.XI),
}
"""Each task's columns of numbers."""


@dataclass(frozen=True, eq=False)
class Column:
    kind: ColumnKind
    heading: str
    values: NDArray[Any] | None
    """One for each row, or None while there is no answer. NaN leaves a cell empty."""
    words: Sequence[str] = ()
    """In a column of codes, such as the roles, the text of each code."""
    feature: int = 0
    """In a feature's column, the index of that feature."""
    is_own: bool = False
    """Whether it scores the user's own boundary, not the optimum."""
    hidden: bool = False

    @property
    def key(self) -> ColumnKey:
        return self.kind, self.feature, self.is_own

    def text(self, row: int, fractions: Fractions = False) -> str:
        if self.hidden:
            return HIDDEN_NUMBER
        if self.values is None or math.isnan(value := self.values.item(row)):
            return ""
        if self.words:
            return self.words[int(value)]
        return str(value) if self.kind == ColumnKind.NUMBER else show_fixed(value, fractions)


class ResultsTable:
    """The columns for all the data's points. Those of results are empty without an optimum."""

    def __init__(
        self,
        scene: Scene,
        optimum: Optimum | None,
        trained: TrainedModel | None = None,
        own: BoundaryScores | None = None,
        file_units: bool = False,
    ) -> None:
        """Build the columns. `trained` predicts among several classes, and judges test points."""
        data = scene.data
        X = data.in_file_units if file_units else data.X
        self.scene, self.size, self.is_multiclass = scene, len(data), len(scene.class_pairs) > 1
        self.is_unproved = bool(trained and trained.status == Status.NOT_CONVEX)
        """Whether the numbers only meet the KKT conditions, as the kernel is not convex."""
        self.columns = [_column(ColumnKind.NUMBER, np.arange(1, self.size + 1))]
        for i, name in enumerate(data.features):
            self.columns.append(Column(ColumnKind.FEATURE, name, X[:, i], feature=i))
        if data.task.has_classes:
            self.columns.append(self._class_column())
        elif data.task.has_targets:
            self.columns.append(Column(ColumnKind.Y, data.target_name, data.targets))
        if self.is_multiclass:
            given = trained.predictions.classes if trained else None
            self.columns.append(_column(ColumnKind.PREDICTED, given, data.classes))
        if own:
            scores = (own.f, own.margins, own.distances, own.xi)
            for kind, values in zip(_OWN_BOUNDARY_COLUMNS, scores, strict=True):
                self.columns.append(Column(kind, f"your {kind.heading}", values, is_own=True))
        if optimum or not own:
            self.columns += self._answer_columns(optimum, trained)

    def find(self, kind: ColumnKind) -> Column | None:
        """The first column of this kind that is not about the user's own boundary."""
        return next((c for c in self.columns if c.kind == kind and not c.is_own), None)

    def hide(self, display: Display) -> None:
        """Hide the columns that the display hides. Their values go, or sorting would show them."""
        for i, column in enumerate(self.columns if display.hidden else ()):
            if not (column.is_own or display.shows(column.kind.part)):
                self.columns[i] = replace(column, values=None, hidden=True)

    def _class_column(self) -> Column:
        data, names = self.scene.data, self.scene.names
        codes = np.where(data.labels < 0, len(data.classes), data.labels)
        if self.is_multiclass:
            return Column(ColumnKind.Y, "class", codes, (*data.classes, HIDDEN_NUMBER))
        class_pair, words = self.scene.class_pair, [*data.classes, HIDDEN_NUMBER]
        for code in range(len(data.classes)):
            if code == class_pair.positive or class_pair.negative in (code, None):
                words[code] = names.of_class(1 if code == class_pair.positive else -1)
        return _column(ColumnKind.Y, codes, tuple(words))

    def _answer_columns(
        self, optimum: Optimum | None, trained: TrainedModel | None
    ) -> list[Column]:
        data, rows = self.scene.data, self.scene.training.rows
        all_rows_train = len(rows) == self.size

        def spread(values: NDArray[Any]) -> NDArray[Any]:
            """A value for each row of the data, from one for each point of the problem."""
            if all_rows_train:
                return values
            whole = np.full(self.size, np.nan)
            whole[rows] = values
            return whole

        found: dict[ColumnKind, NDArray[Any]] = {}
        if optimum:
            solved = {
                ColumnKind.ALPHA: optimum.alpha,
                ColumnKind.ALPHA_STAR: optimum.alpha_star,
                ColumnKind.XI: optimum.xi,
                ColumnKind.XI_STAR: optimum.xi_star,
                ColumnKind.SUPPORT: optimum.support.view(np.int8) + optimum.bounded,
                ColumnKind.ROLE: optimum.roles,
            }
            found = {kind: spread(values) for kind, values in solved.items() if values is not None}
            f = found[ColumnKind.F] = spread(optimum.f_without_rounding)
            if (held_out := data.uses.astype(bool)).any():  # the test points and the new points
                f[held_out] = self._f_at(held_out, optimum, trained)
                f[~np.isfinite(f)] = np.nan
            if data.targets is None and all_rows_train:
                found[ColumnKind.MARGIN] = optimum.margins + 0.0
            elif data.targets is None:
                y = data.signs(self.scene.class_pair)
                found[ColumnKind.MARGIN] = np.where(y, y * f + 0.0, np.nan)
            else:
                found[ColumnKind.RESIDUAL] = data.targets - f
        roles = self.scene.model.kind.role_names
        if not all_rows_train:
            codes = found.setdefault(ColumnKind.ROLE, np.full(self.size, np.nan))
            right, wrong, test, new = range(len(roles), len(roles) + 4)
            roles += (*data.task.test_role_names, "test", "new point")
            codes[data.uses == Use.TEST], codes[data.uses == Use.NEW_POINT] = test, new
            if optimum and trained:
                judged = trained.rows_for(Use.TEST)
                codes[judged] = np.where(trained.is_wrong[judged], wrong, right)
        kinds = [*RESULT_COLUMNS[data.task], ColumnKind.SUPPORT, ColumnKind.ROLE]
        if ColumnKind.F not in kinds and (data.uses == Use.NEW_POINT).any():
            kinds.insert(0, ColumnKind.F)
        words = {ColumnKind.SUPPORT: _SUPPORT_TEXTS, ColumnKind.ROLE: roles}
        return [_column(kind, found.get(kind), words.get(kind, ())) for kind in kinds]

    def _f_at(self, rows: Mask, optimum: Optimum, trained: TrainedModel | None) -> Floats:
        """f of the pair of classes that is shown, at these rows of the data."""
        if trained:
            return trained.predictions.f[rows, trained.class_pairs.index(self.scene.class_pair)]
        return optimum.decision_function(self.scene.data.X[rows])


def _column(kind: ColumnKind, values: NDArray[Any] | None, words: Sequence[str] = ()) -> Column:
    return Column(kind, kind.heading, values, words)
