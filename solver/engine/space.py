"""The problem as the engine sees it, whether features are listed or only K is known.

Everything is said through votes. Point n votes for the b that would put it on its margin,
tₙ = yₙ − w·zₙ, so that mₙ − 1 = yₙ(b − tₙ). With βₙ = αₙyₙ, α is optimal when no point whose β
can rise votes higher than a point whose β can fall; b may be anything in between.

Votes and b are counted from the `anchor`, the label of the larger class. A small C leaves b so
close to it that 1 + (b − 1) would round away everything that decides the roles.
"""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

TOUCH = 1e-10
"""Things closer than this share of the data's radius are in the same place."""


@dataclass
class State:
    """α, with the w and the votes that go with it."""

    alpha: Floats
    w: Floats
    """In the space's own form: weights, or the coefficients β of an expansion."""
    votes: Floats


class Face(Protocol):
    """Affinely independent points that are pinned to their margins."""

    basis: Rows

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        """The basis's α, and w, that put the basis on the margin while the other α stay."""

    def express(self, row: int) -> tuple[Floats, float]:
        """The affine combination of the basis nearest to a point, and the squared distance."""


class Space(ABC):
    dimension: int | None
    """The number of features, where they are listed."""

    def __init__(self, problem: Problem, scale: float) -> None:
        self.problem = problem
        self.y = problem.y
        self.scale = scale
        """The unit of length: here w′ = scale·w and α′ = scale²·α."""
        self.C = problem.bound * scale**2
        self.anchor = 0.0 if problem.C is None else float(np.sign(self.y.sum()))
        self.target = self.y - self.anchor

    def state(self, alpha: Floats, w: Floats | None = None) -> State:
        w = self.weights(alpha) if w is None else w
        return State(alpha, w, self.target - self.scores(w))

    def resumed(self, before: Optimum) -> AbstractContextManager[None]:
        """Surrounds a warm solve, for a space that can save work from one edit to the next."""
        return nullcontext()

    def free(self, alpha: Floats) -> Rows:
        return ((alpha > 0) & (alpha < self.C)).nonzero()[0]

    def movable_votes(self, state: State) -> tuple[Floats, Floats]:
        """The votes of points whose β can rise (else −∞), and of those whose β can fall (+∞)."""
        positive, above, below = self.y > 0, state.alpha > 0, state.alpha < self.C
        rises = (positive & below) | (~positive & above)
        falls = (positive & above) | (~positive & below)
        return np.where(rises, state.votes, -np.inf), np.where(falls, state.votes, np.inf)

    @abstractmethod
    def weights(self, alpha: Floats) -> Floats:
        """w = Σαyz."""

    @abstractmethod
    def scores(self, w: Floats) -> Floats:
        """w·zₙ for every point."""

    @abstractmethod
    def norm(self, state: State) -> float:
        """‖w‖."""

    @abstractmethod
    def tie(self, state: State, basis: Rows) -> float:
        """How far two votes may differ and still be equal."""

    @abstractmethod
    def face(self, rows: Rows) -> Face:
        """A face on as many of these points as are independent."""

    @abstractmethod
    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        """The shortest α within bounds on these points that has the same Σαyz and Σαy, and
        whether it is the only one. None if there is none."""

    @abstractmethod
    def gram(self, rows: Rows) -> Floats:
        """zᵢ·zⱼ among these points."""

    @abstractmethod
    def restrict(self, rows: Rows, state: State) -> tuple[Floats, Floats, Floats, Floats]:
        """A working set's Z, r and pull, and the present w in the coordinates of that Z."""

    @abstractmethod
    def extend(self, alpha: Floats, w: Floats) -> State:
        """The state on all points, from α on all points and a working set's w."""

    @abstractmethod
    def boundary(self, state: State, b: float) -> Boundary:
        """f in the user's units."""

    @abstractmethod
    def values(self, boundary: Boundary, alpha: Floats) -> Floats:
        """f on every point, from the boundary and α as they are published."""
