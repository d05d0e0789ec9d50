"""The one QP that the engine solves, whether features are listed or only K is known:

    maximise  Σyₙβₙ − ½‖Σβₙzₙ‖² − ½ΣDₙβₙ²   over βₙ = αₙyₙ, with 0 ≤ αₙ ≤ Cₙ and, if it has a
    bias, Σβₙ = 0.

Everything is said through votes. Point n votes for the b that would put it on its margin,
tₙ = yₙ − w·zₙ − Dₙβₙ. α is optimal when no point whose β can rise votes higher than a point whose
β can fall; b may be anything in between. Without a bias, b = 0 must lie between them.

Votes and b are counted from the `anchor`, the label of the heavier class. A small C leaves b so
close to it that 1 + (b − 1) would round away everything that decides the roles.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Rows, largest, smallest
from marginlab.solver.boundary import Boundary
from marginlab.solver.problem import Problem

TOUCH = 1e-10
"""Things closer than this share of the data's radius are in the same place."""

System = Callable[[Floats, Floats, float], tuple[Floats, Floats, float]]
"""(pull, residual, surplus) → (δβ, δw, δb), where on some rows, and for some diagonal R,

    δw = pull + Σδβₙzₙ,   δw·zₙ + δb + Rₙδβₙ = residualₙ,   Σδβₙ = surplus (or δb = 0).
"""


@dataclass
class State:
    """α, with the w and the votes that go with it."""

    alpha: Floats
    w: Floats
    """In the space's own form: weights, or the coefficients β of an expansion."""
    votes: Floats


class Face(Protocol):
    """Points that are pinned to their margins."""

    basis: Rows

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        """The basis's α, and w, that put the basis on the margin while the other α stay."""

    def express(self, row: int) -> tuple[Floats, float]:
        """The combination of the basis that is nearest to a point, and the squared distance."""

    def errors(self, alpha: Floats) -> tuple[Floats, float]:
        """How far rounding may have moved each of the basis's settled α, and f."""


class Space(ABC):
    dimension: int | None
    """The number of features, where they are listed."""
    peak: float
    """The size of the largest zₙ·zₘ."""
    least_ridge: float
    """The least diagonal that rounding leaves of any use in `system`."""

    def __init__(self, problem: Problem, scale: float) -> None:
        self.problem = problem
        self.y, self.bias = problem.y, problem.bias
        self.scale = scale
        """The unit of length: here w′ = scale·w and α′ = scale²·α."""
        self.C = problem.bounds * scale**2
        self.diagonal = 1 / (2 * scale**2 * problem.costs) if problem.squared else None
        self.anchor = 0.0
        if self.bias and problem.bound < np.inf:
            lead = float(self.y.sum() if problem.weights is None else self.y @ problem.weights)
            self.anchor = float(np.sign(round(lead, 9)))
        self.target = self.y - self.anchor

    def state(self, alpha: Floats, w: Floats | None = None) -> State:
        w = self.weights(alpha) if w is None else w
        return State(alpha, w, self.votes(alpha, self.scores(w)))

    def votes(self, alpha: Floats, scores: Floats) -> Floats:
        votes = self.target - scores
        return votes if self.diagonal is None else votes - self.diagonal * alpha * self.y

    def free(self, alpha: Floats) -> Rows:
        return ((alpha > 0) & (alpha < self.C)).nonzero()[0]

    def movable_votes(self, state: State) -> tuple[Floats, Floats]:
        """The votes of points whose β can rise (else −∞), and of those whose β can fall (+∞)."""
        positive, above, below = self.y > 0, state.alpha > 0, state.alpha < self.C
        rises = (positive & below) | (~positive & above)
        falls = (positive & above) | (~positive & below)
        return np.where(rises, state.votes, -np.inf), np.where(falls, state.votes, np.inf)

    def interval(self, rising: Floats, falling: Floats) -> tuple[float, float]:
        """The least and the greatest b that these votes allow. Short of the optimum they cross."""
        low, high = largest(rising), smallest(falling)
        return (low, high) if self.bias else (max(low, 0), min(high, 0))

    def b(self, state: State, basis: Rows) -> float:
        """The b that a settled basis agrees on."""
        return float(state.votes[basis[0]]) if self.bias else 0.0

    def face(self, rows: Rows) -> Face:
        return RefinedFace(self, rows)

    def weights(self, alpha: Floats) -> Floats:
        """w = Σαyz."""
        return self.combine(alpha * self.y)

    def scores(self, w: Floats) -> Floats:
        """w·zₙ for every point, for a w that is near the last one."""
        return self.product(w)

    @abstractmethod
    def combine(self, beta: Floats) -> Floats:
        """Σβz."""

    @abstractmethod
    def product(self, w: Floats) -> Floats:
        """w·zₙ for every point."""

    @abstractmethod
    def square(self, w: Floats, scores: Floats) -> float:
        """‖w‖², given its scores."""

    @abstractmethod
    def norm(self, state: State) -> float:
        """‖w‖."""

    @abstractmethod
    def tie(self, state: State, basis: Rows) -> float:
        """How far two votes may differ and still be equal."""

    @abstractmethod
    def system(self, rows: Rows, ridge: Floats) -> System:
        """The equations that pin these points to their margins, factorised."""

    @abstractmethod
    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        """The shortest α within bounds on these points that has the same Σαyz and Σαy, and
        whether it is the only one. None if there is none."""

    @abstractmethod
    def gram(self, rows: Rows) -> Floats:
        """zᵢ·zⱼ among these points."""

    @abstractmethod
    def coordinates(self) -> Floats:
        """Z, with a row for each point, such that ZZᵀ is K as far as the problem can tell."""

    @abstractmethod
    def from_coordinates(self, w: Floats) -> Floats:
        """Weights on `coordinates` in the space's own form."""

    @abstractmethod
    def to_coordinates(self, w: Floats) -> Floats:
        """The reverse."""

    @abstractmethod
    def boundary(self, state: State, b: float) -> Boundary:
        """f in the user's units."""


class RefinedFace:
    """Pins any points, independent or not, by iterative refinement. A trace of ridge lets the
    equations be factorised; where they have no solution, it makes the step so long that some α
    meets a bound."""

    def __init__(self, space: Space, rows: Rows) -> None:
        self.space, self.basis = space, rows
        self.diagonal = np.zeros(len(rows)) if space.diagonal is None else space.diagonal[rows]
        ridge = np.maximum(self.diagonal, space.least_ridge)
        self.solve: System = (
            space.system(rows, ridge) if len(rows) else lambda pull, none, _: (none, pull, 0.0)
        )
        self.left: tuple[Floats, Floats, float] | None = None
        """What `settle` left of the equations."""

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, rows = self.space, self.basis
        beta = alpha * space.y
        w, b, worst = space.combine(beta), 0.0, np.inf
        for turn in range(6):
            scores = space.scores(w)[rows]
            residual = space.target[rows] - scores - self.diagonal * beta[rows] - b
            size = np.abs(residual).max(initial=0)
            self.left = (space.combine(beta) - w, residual, -float(beta.sum()))
            if turn > bool(space.dimension) and not 8 * EPS * min(space.peak, 1) < size < worst / 4:
                break
            step, dw, db = self.solve(*self.left)
            beta[rows] += step
            w, b, worst = w + dw, b + db, size
        return beta[rows] * space.y[rows], w

    def express(self, row: int) -> tuple[Floats, float]:
        space, unit = self.space, np.zeros(len(self.space.y))
        unit[row] = -1
        shares, apart, _ = self.solve(space.combine(unit), np.zeros(len(self.basis)), 1.0)
        distance = space.square(apart, space.product(apart)) + float(self.diagonal @ shares**2)
        distance += 0 if space.diagonal is None else space.diagonal[row]
        return shares, max(distance, space.least_ridge)

    def errors(self, alpha: Floats) -> tuple[Floats, float]:
        return np.abs(self.solve(*self.left)[0]) if self.left else np.zeros(0), 0.0
