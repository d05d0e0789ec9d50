"""Everything that a user sets up and saves. An edit makes a new scene."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.problem import Problem, checked_C, checked_points
from marginlab.solver.routes import check_route


@dataclass(frozen=True)
class Names:
    """What the axes and the classes are called. Always plain text."""

    x1: str = "x₁"
    x2: str = "x₂"
    positive: str = "+1"
    negative: str = "−1"

    def of_class(self, label: float) -> str:
        """“+1”, or “setosa (+1)” where the class has a name of its own."""
        name, sign = (self.positive, "+1") if label > 0 else (self.negative, "−1")
        return sign if name == sign else f"{name} ({sign})"


@dataclass(frozen=True)
class View:
    """The part of the plane that is shown."""

    left: float
    right: float
    bottom: float
    top: float
    equal_aspect: bool = True


@dataclass(frozen=True)
class Recipe:
    """How an example was generated, so that fresh test points can be drawn the same way."""

    shape: str
    size: int = 40
    noise: float = 0.3
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Scene:
    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    y: Floats = field(default_factory=lambda: np.empty(0))
    hard: bool = False
    C: float = 1.0
    """The soft margin's C; it is remembered while the margin is hard."""
    formulation: str = "dual"
    method: str | None = None
    """None is the default: SLSQP, or with a kernel the fastest."""
    kernel: Kernel = LINEAR
    names: Names = Names()
    overlays: frozenset[str] = frozenset()
    own_line: tuple[float, float, float] | None = None
    """(w₁, w₂, b) of the user's own line."""
    jitter: float = 0.5
    """The robustness overlay's noise, as a share of the points' spread."""
    recipe: Recipe | None = None
    view: View | None = None
    """None fits the points."""

    def __post_init__(self) -> None:
        X, y = checked_points(self.X, self.y)
        if X.shape[1] != 2:
            raise InputError(f"X must have the shape (n, 2), not {X.shape}.")
        self.kernel.family.check_features(X.shape[1])
        # Scenes share the arrays that an edit left alone, which keeps unlimited undo small.
        for name, checked in (("X", X), ("y", y)):
            given = getattr(self, name)
            if not (isinstance(given, np.ndarray) and _is_frozen_like(given, checked)):
                object.__setattr__(self, name, checked)
        object.__setattr__(self, "C", checked_C(self.C))
        check_route(self.formulation, self.method)

    def problem(self) -> Problem:
        return Problem(self.X, self.y, None if self.hard else self.C, self.kernel)

    def poses_same_problem(self, other: "Scene") -> bool:
        """Whether a solution of one scene, found by its route, is a solution of the other."""
        settings = ("hard", "C", "formulation", "method", "kernel")
        return all(getattr(self, s) == getattr(other, s) for s in settings) and all(
            a is b or np.array_equal(a, b) for a, b in ((self.X, other.X), (self.y, other.y))
        )

    def same_as(self, other: "Scene") -> bool:
        rest = ("names", "overlays", "own_line", "jitter", "recipe", "view")
        return self.poses_same_problem(other) and all(
            getattr(self, name) == getattr(other, name) for name in rest
        )

    def with_overlay(self, name: str, on: bool) -> Self:
        return replace(self, overlays=self.overlays | {name} if on else self.overlays - {name})

    def with_C(self, C: float) -> Self:
        """A soft margin with this C, or the hard margin for infinity."""
        return (
            replace(self, hard=True) if math.isinf(C) and C > 0 else replace(self, hard=False, C=C)
        )

    def with_formulation(self, formulation: str) -> Self:
        """SMO cannot take the primal, so that choice returns to the default method."""
        stranded = formulation == "primal" and self.method == "smo"
        return replace(self, formulation=formulation, method=None if stranded else self.method)

    def with_method(self, method: str | None) -> Self:
        formulation = "dual" if method == "smo" else self.formulation
        return replace(self, formulation=formulation, method=method)

    def added(self, points: ArrayLike, label: float) -> Self:
        new = np.reshape(points, (-1, 2))
        return replace(self, X=np.vstack([self.X, new]), y=np.append(self.y, [label] * len(new)))

    def moved(self, rows: Rows, points: ArrayLike) -> Self:
        X = self.X.copy(order="F")
        X[rows] = points
        return replace(self, X=X)

    def without(self, rows: Rows) -> Self:
        X, y = np.delete(self.X, rows, axis=0), np.delete(self.y, rows)
        # Points placed on an emptied plot owe nothing to the example's generator.
        return replace(self, X=X, y=y, recipe=self.recipe if len(y) else None)

    def flipped(self, rows: Rows) -> Self:
        y = self.y.copy()
        y[rows] *= -1
        return replace(self, y=y)


def _is_frozen_like(given: Floats, checked: Floats) -> bool:
    return not given.flags.writeable and (given.shape, given.dtype) == (
        checked.shape,
        checked.dtype,
    )
