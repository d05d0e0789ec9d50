"""The table's columns, shared by the window, the command line and the exports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import Fractions, show_fixed
from marginlab.solver.exact.scoring import Scores
from marginlab.solver.learning.trained_model import TrainedModel, snapped
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum, Role


class Kind(StrEnum):
    """What a column holds."""

    NUMBER = "number"
    FEATURE = "feature"
    Y = "y"
    GIVEN = "given"
    F = "f"
    MARGIN = "margin"
    DISTANCE = "distance"
    ALPHA = "alpha"
    XI = "xi"
    SUPPORT = "support"
    ROLE = "role"


Key = tuple[Kind, int, bool]
"""What stays the same of a column while others come and go."""

HEADINGS = {
    Kind.NUMBER: "#",
    Kind.Y: "y",
    Kind.GIVEN: "predicted",
    Kind.F: "f(x)",
    Kind.MARGIN: "y·f(x)",
    Kind.DISTANCE: "distance",
    Kind.ALPHA: "α",
    Kind.XI: "ξ",
    Kind.SUPPORT: "support vector",
    Kind.ROLE: "role",
}
PARTS = {
    Kind.FEATURE: Part.COORDINATES,
    Kind.Y: Part.Y,
    Kind.GIVEN: Part.PREDICTION,
    Kind.F: Part.F,
    Kind.MARGIN: Part.F,
    Kind.ALPHA: Part.ALPHA,
    Kind.XI: Part.XI,
    Kind.SUPPORT: Part.SUPPORT,
    Kind.ROLE: Part.ROLE,
}
"""The name under which a column is hidden."""

_SUPPORT = ("no", "yes", "yes, bounded")
_ROLES = (*(role.text for role in Role), "test, right", "test, wrong", "test", "query")
_TEST_RIGHT, _TEST_WRONG, _TEST, _NEW_POINT = range(len(Role), len(_ROLES))


@dataclass(frozen=True, eq=False)
class Column:
    kind: Kind
    heading: str
    values: NDArray[Any] | None
    """One for each row, or None while there is no answer. NaN leaves a cell empty."""
    words: Sequence[str] = ()
    """What the values stand for, where they are not quantities."""
    feature: int = 0
    """Which, for a feature's column."""
    own: bool = False
    """Whether it scores the user's own boundary, not the optimum."""
    hidden: bool = False

    @property
    def key(self) -> Key:
        return self.kind, self.feature, self.own

    def text(self, row: int, fractions: Fractions = False) -> str:
        if self.hidden:
            return HIDDEN_NUMBER
        if self.values is None or math.isnan(value := self.values.item(row)):
            return ""
        if self.words:
            return self.words[int(value)]
        return str(value) if self.kind == Kind.NUMBER else show_fixed(value, fractions)


class Table:
    """A scene's rows beside their part in the optimum that is shown, which may be missing."""

    def __init__(
        self,
        scene: Scene,
        optimum: Optimum | None,
        trained: TrainedModel | None = None,
        own: Scores | None = None,
    ) -> None:
        """`machine` gives the class that several problems vote for."""
        data = scene.data
        self.scene, self.size, self.several = scene, len(data), len(scene.class_pairs) > 1
        self.columns = [
            _column(Kind.NUMBER, np.arange(1, self.size + 1)),
            *(
                Column(Kind.FEATURE, name, data.X[:, i], feature=i)
                for i, name in enumerate(data.features)
            ),
            self._classes(),
        ]
        if self.several:
            given = trained.verdicts.classes if trained else None
            self.columns.append(_column(Kind.GIVEN, given, data.classes))
        if own:
            scores = {Kind.F: own.f, Kind.MARGIN: own.margins, Kind.DISTANCE: own.distances}
            self.columns += [
                Column(kind, f"your {HEADINGS[kind]}", values, own=True)
                for kind, values in (scores | {Kind.XI: own.xi}).items()
            ]
        if optimum or not own:
            self.columns += self._results(optimum, trained)

    def find(self, kind: Kind) -> Column | None:
        """The first of this kind that is not about the user's own boundary."""
        return next((c for c in self.columns if c.kind == kind and not c.own), None)

    def hide(self, display: Display) -> None:
        """A hidden column has no values either, or sorting would give them away."""
        if display.hidden:
            self.columns = [
                c
                if c.own or c.kind not in PARTS or display.shows(PARTS[c.kind])
                else replace(c, values=None, hidden=True)
                for c in self.columns
            ]

    def _classes(self) -> Column:
        data, names = self.scene.data, self.scene.names
        codes = np.where(data.labels < 0, len(data.classes), data.labels)
        if self.several:
            return Column(Kind.Y, "class", codes, (*data.classes, HIDDEN_NUMBER))
        class_pair, words = self.scene.class_pair, [*data.classes, HIDDEN_NUMBER]
        for code in range(len(data.classes)):
            if code == class_pair.positive or class_pair.negative in (code, None):
                words[code] = names.of_class(1 if code == class_pair.positive else -1)
        return _column(Kind.Y, codes, tuple(words))

    def _results(self, optimum: Optimum | None, trained: TrainedModel | None) -> list[Column]:
        data, rows = self.scene.data, self.scene.training.rows
        everyone = len(rows) == self.size

        def spread(values: NDArray[Any]) -> NDArray[Any]:
            """From the problem's points to the data's rows."""
            if everyone:
                return values
            whole = np.full(self.size, np.nan)
            whole[rows] = values
            return whole

        found: dict[Kind, NDArray[Any]] = {}
        if optimum:
            found = {
                Kind.MARGIN: spread(
                    np.where(optimum.roles == Role.ON_BOUNDARY, 0.0, optimum.margins)
                ),
                Kind.ALPHA: spread(optimum.alpha),
                Kind.XI: spread(optimum.xi),
                Kind.SUPPORT: spread(optimum.support.view(np.int8) + optimum.bounded),
                Kind.ROLE: spread(optimum.roles),
            }
        if not everyone:
            roles = found.setdefault(Kind.ROLE, np.full(self.size, np.nan))
            tests, y = data.uses == Use.TEST, data.signs(self.scene.class_pair)
            roles[tests], roles[data.uses == Use.NEW_POINT] = _TEST, _NEW_POINT
            if optimum:
                found[Kind.F] = f = self._f(optimum, y * found[Kind.MARGIN])
                found[Kind.MARGIN] = np.where(y, y * f + 0.0, np.nan)
                wrong = trained.wrong if trained else ~(y * f > 0)
                judged = tests if trained else tests & (y != 0) & (not self.several)
                roles[judged] = np.where(wrong[judged], _TEST_WRONG, _TEST_RIGHT)
        kinds = [Kind.F] * bool((data.uses == Use.NEW_POINT).any())
        kinds += [Kind.MARGIN, Kind.ALPHA, Kind.XI, Kind.SUPPORT, Kind.ROLE]
        words = {Kind.SUPPORT: _SUPPORT, Kind.ROLE: _ROLES}
        return [_column(kind, found.get(kind), words.get(kind, ())) for kind in kinds]

    def _f(self, optimum: Optimum, certified: Floats) -> Floats:
        """At the test and query rows too. Another class's training rows take no part."""
        others = self.scene.data.uses != Use.TRAINING
        if others.any():
            certified[others] = snapped(optimum, optimum.boundary(self.scene.data.X[others]))
        return np.where(np.isfinite(certified), certified, np.nan)


def _column(kind: Kind, values: NDArray[Any] | None, words: Sequence[str] = ()) -> Column:
    return Column(kind, HEADINGS[kind], values, words)
