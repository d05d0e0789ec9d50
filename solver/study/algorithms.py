"""Textbook training algorithms: the perceptron, subgradient descent, SGD, Pegasos and SMO.

Each starts from w = 0, b = 0 and α = 0, and `step` returns the iterate that follows another. They
are for students to follow by hand, and the real solver uses none of them. N counts the points,
mₙ = yₙf(xₙ) is a functional margin, and P and D are the primal and dual objectives.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.dual import dual
from marginlab.solver.engine.scipy_qp import minimise
from marginlab.solver.methods import METHODS
from marginlab.solver.primal import primal
from marginlab.solver.problem import Problem

from .needs import BIAS, HINGE, LINEAR, SOFT, Need
from .weak_duality import best_b

TIE_TOL = 1e-12
"""Numbers this close, relative to their size, would be equal in a run by hand."""
SMO_TOLERANCE = 1e-8
"""SMO stops when no pair violates the KKT conditions by more than this."""
MAX_SCIPY_SIZE = 200


class WeightUpdate(NamedTuple):
    """The numbers that went into one change of w and b."""

    w: Floats
    b: float
    """w and b, as they were before the step."""
    rate: float
    sum_yx: Floats
    sum_y: float
    """Σyₙxₙ and Σyₙ over the violated points in use, each term times its class weight."""
    any_violated: bool


class PairUpdate(NamedTuple):
    """The numbers that went into one step of SMO, on the pair i, j."""

    old_alphas: tuple[float, float]
    """αᵢ and αⱼ."""
    errors: tuple[float, float]
    """Eᵢ and Eⱼ, where Eₙ = f(xₙ) − yₙ."""
    curvature: float
    """Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ."""
    unclipped: float
    """The αⱼ that maximises D along the equality's line. Infinite if the curvature is not > 0."""
    low: float
    high: float
    """`low` and `high` are the values of αⱼ at which that line leaves the box."""


class Iterate(NamedTuple):
    """An algorithm's state after some steps."""

    number: int
    """How many steps have been taken."""
    visits: int
    """How many points have been visited. A pass is N visits."""
    alpha: Floats
    """One for each point, such that w = ΣαₙyₙΦ(xₙ). NaN where the algorithm has no α."""
    w: Floats | None
    """None with a kernel."""
    b: float
    rows: Rows = np.empty(0, dtype=np.intp)
    """The points that the last step used."""
    update: WeightUpdate | PairUpdate | None = None
    scores: Floats | None = None
    """f − b at each point. Only the algorithms that work on the dual keep it."""


class Algorithm:
    """The base class of the training algorithms. `order` lists the points as each pass visits them,
    and `rate` is the learning rate η."""

    is_dual = False
    """Whether it maximises D(α), and does not minimise P(w, b)."""
    visits_one_by_one = True
    """Whether it visits the points one by one. If not, each step is a whole pass."""

    def __init__(self, problem: Problem, order: Rows, rate: float = 1.0) -> None:
        self.problem, self.order, self.rate = problem, order, rate
        self.X, self.y, self.N = problem.X, problem.y, len(problem.y)
        self.C = problem.C or math.inf

    def first_iterate(self) -> Iterate:
        w = np.zeros(self.problem.d) if self.problem.kernel.is_linear else None
        scores = np.zeros(self.N) if self.is_dual else None
        return Iterate(0, 0, np.zeros(self.N), w, 0.0, scores=scores)

    def step(self, now: Iterate) -> Iterate | None:
        """The next iterate, or None if the algorithm's stopping rule is met."""
        raise NotImplementedError

    def iterates_after(self, now: Iterate) -> Iterator[Iterate]:
        """All the later iterates. There may be no end to them."""
        while following := self.step(now):
            report_progress("The algorithm is taking its steps")
            yield (now := following)

    def pass_number(self, iterate: Iterate) -> int:
        """The pass in which its step was taken, from 1. The start is in pass 0."""
        return -(-iterate.visits // self.N)

    def _next_visit(self, now: Iterate, wanted: Mask) -> tuple[int, int] | None:
        """The next wanted point in the order of visits, and the count of visits on reaching it."""
        if not len(places := wanted[self.order].nonzero()[0]):
            return None
        place = int(places[places.searchsorted(now.visits % self.N) % len(places)])
        return int(self.order[place]), now.visits + (place - now.visits) % self.N + 1


class _PrimalAlgorithm(Algorithm):
    """Each step shrinks w, and then adds a multiple of yₙxₙ for each violated point in use."""

    def __init__(self, problem: Problem, order: Rows, rate: float = 1.0) -> None:
        super().__init__(problem, order, rate)
        self.Z = np.ascontiguousarray(self.y[:, None] * self.X)
        self.weights = np.ones(self.N) if problem.weights is None else problem.weights

    def _margins(self, now: Iterate, rows: Rows | slice = slice(None)) -> Floats:
        return np.asarray(self.Z[rows] @ np.asarray(now.w) + self.y[rows] * now.b)

    def _next_point(self, now: Iterate) -> tuple[Rows, Rows]:
        """The next point in the order of visits; and that point again, if it is violated."""
        rows = self.order[now.visits % self.N :][:1]
        return rows, rows[self._margins(now, rows) < 1 - TIE_TOL]

    def _updated(
        self, now: Iterate, visits: int, rows: Rows, violated: Rows, rate: float, shrink: float,
        gain: float,
    ) -> Iterate:  # fmt: skip
        """w ← shrink·w + gain·Σyₙxₙ and b ← b + gain·Σyₙ, with sums over the `violated` points."""
        old, weights, alpha = np.asarray(now.w), self.weights[violated], shrink * now.alpha
        yx, y = weights @ self.Z[violated], float(weights @ self.y[violated])
        alpha[violated] += gain * weights
        w, b = shrink * old + gain * yx, now.b + gain * y if self.problem.bias else 0.0
        update = WeightUpdate(old, now.b, rate, yx, y, len(violated) > 0)
        return Iterate(now.number + 1, visits, alpha, w, b, rows, update)


class Perceptron(_PrimalAlgorithm):
    """At the next point with mₙ ≤ 0: w ← w + ηyₙxₙ and b ← b + ηyₙ."""

    def __init__(self, problem: Problem, order: Rows, rate: float = 1.0) -> None:
        super().__init__(problem, order, rate)
        self.weights = np.ones(self.N)  # class weights scale C, which the perceptron does not have
        longest = float((self.X**2).sum(axis=1).max())
        self._zero_margin = TIE_TOL * rate * (longest + 1 if problem.bias else longest)

    def misclassified(self, now: Iterate) -> Mask:
        return self._margins(now) <= self._zero_margin

    def step(self, now: Iterate) -> Iterate | None:
        if (found := self._next_visit(now, self.misclassified(now))) is None:
            return None
        rows = np.array(found[:1])
        return self._updated(now, found[1], rows, rows, self.rate, shrink=1, gain=self.rate)


class SubgradientDescent(_PrimalAlgorithm):
    """w ← w − η(w − CΣyₙxₙ) and b ← b + ηCΣyₙ, with sums over the points that have mₙ < 1."""

    visits_one_by_one = False

    def step(self, now: Iterate) -> Iterate:
        rows, rate = (self._margins(now) < 1 - TIE_TOL).nonzero()[0], self.rate
        return self._updated(now, now.visits + self.N, rows, rows, rate, 1 - rate, rate * self.C)


class StochasticDescent(_PrimalAlgorithm):
    """At the next point: w ← w − η(w/N − Cyₙxₙ) and b ← b + ηCyₙ, with C only if mₙ < 1."""

    def step(self, now: Iterate) -> Iterate:
        (rows, violated), rate = self._next_point(now), self.rate
        shrink = 1 - rate / self.N
        return self._updated(now, now.visits + 1, rows, violated, rate, shrink, rate * self.C)


class Pegasos(_PrimalAlgorithm):
    """At the next point: w ← (1 − 1/t)w + ηyₙxₙ and b ← b + ηyₙ, with η only if mₙ < 1.

    Here η = 1/(λt) and λ = 1/(CN) (Shalev-Shwartz, Singer and Srebro, 2007).
    """

    def step(self, now: Iterate) -> Iterate:
        (rows, violated), t = self._next_point(now), now.number + 1
        rate = self.C * self.N / t
        return self._updated(now, now.visits + 1, rows, violated, rate, 1 - 1 / t, rate)


class TextbookSmo(Algorithm):
    """Platt's SMO (1998). i is the next point that violates the KKT conditions in some pair, and j
    is the partner with the largest |Eᵢ − Eⱼ|. The solver's own SMO picks its pairs for speed."""

    is_dual = True

    def step(self, now: Iterate) -> Iterate | None:
        y, scores = self.y, np.asarray(now.scores)
        rising, falling = self._movable_errors(now.alpha, scores + now.b - y)
        up, down = falling.max() - rising, falling - rising.min()
        if (found := self._next_visit(now, np.maximum(up, down) > SMO_TOLERANCE)) is None:
            return None
        i, visits = found
        rows = np.array([i, falling.argmax() if up[i] >= down[i] else rising.argmin()])

        K = self.problem.kernel.family.gram(self.X[rows], self.X)
        update = self._pair_update(now, rows, K[:, rows])
        alpha = now.alpha.copy()
        alpha[rows] = self._clipped_pair(rows, update)
        change = (alpha[rows] - now.alpha[rows]) * y[rows]
        scores = scores + change @ K
        w = None if now.w is None else now.w + change @ self.X[rows]
        b = self._bias(alpha, scores, rows)
        return Iterate(now.number + 1, visits, alpha, w, b, rows, update, scores)

    def _movable_errors(self, alpha: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """Eₙ where αₙyₙ can rise, and ∞ elsewhere; then Eₙ where it can fall, and −∞ elsewhere.

        The KKT conditions hold when no entry of the first is below an entry of the second.
        """
        positive, above, below = self.y > 0, alpha > 0, alpha < self.problem.upper_bounds
        can_rise, can_fall = np.where(positive, below, above), np.where(positive, above, below)
        return np.where(can_rise, errors, np.inf), np.where(can_fall, errors, -np.inf)

    def _pair_update(self, now: Iterate, rows: Rows, K: Floats) -> PairUpdate:
        (ai, aj), (yi, yj) = now.alpha[rows].tolist(), self.y[rows].tolist()
        Ci, Cj = self.problem.upper_bounds[rows].tolist()
        Ei, Ej = (np.asarray(now.scores)[rows] + now.b - self.y[rows]).tolist()
        if yi == yj:
            low, high = max(0, ai + aj - Ci), min(Cj, ai + aj)
        else:
            low, high = max(0, aj - ai), min(Cj, Ci + aj - ai)
        curvature, slope = float(K[0, 0] + K[1, 1] - 2 * K[0, 1]), yj * (Ei - Ej)
        unclipped = aj + slope / curvature if curvature > 0 else math.copysign(math.inf, slope)
        return PairUpdate((ai, aj), (Ei, Ej), curvature, unclipped, low, high)

    def _clipped_pair(self, rows: Rows, update: PairUpdate) -> Floats:
        """The new αᵢ and αⱼ. One that is within rounding of a bound is put on it."""
        (ai, aj), bounds = update.old_alphas, self.problem.upper_bounds[rows]
        new = min(max(update.unclipped, update.low), update.high)
        pair = np.array([ai + self.y[rows].prod() * (aj - new), new])
        rounding = TIE_TOL * max(ai, aj)
        return np.where(pair <= rounding, 0, np.where(pair >= bounds - rounding, bounds, pair))

    def _bias(self, alpha: Floats, scores: Floats, rows: Rows) -> float:
        """The b that puts a free point of the pair on its margin. If neither is free, it is the
        mean of their two values; or, after the last step, the midpoint of the optimal interval."""
        wanted = (self.y - scores)[rows]
        if (free := (alpha[rows] > 0) & (alpha[rows] < self.problem.upper_bounds[rows])).any():
            return float(wanted[free][0])
        rising, falling = self._movable_errors(alpha, scores - self.y)
        if falling.max() - rising.min() <= SMO_TOLERANCE:
            return -float(falling.max() + rising.min()) / 2
        return float(wanted.mean())


class ScipyMethod(Algorithm):
    """One of scipy's methods, on the whole QP as the lectures write it. scipy cannot be paused, so
    it runs to its end first, and `step` reads what it did."""

    visits_one_by_one = False

    def __init__(self, problem: Problem, method: str, on_dual: bool) -> None:
        super().__init__(problem, np.arange(len(problem.y)))
        self.is_dual = on_dual
        if self.N > MAX_SCIPY_SIZE or (problem.d > MAX_SCIPY_SIZE and not on_dual):
            raise InputError(
                f"The steps of {METHODS[method]} are shown for up to {MAX_SCIPY_SIZE} points, and "
                f"in the primal for up to {MAX_SCIPY_SIZE} features. Choose another algorithm."
            )
        if on_dual:
            self.K = problem.kernel.family.gram(self.X, self.X)
            qp = dual(self.K, self.y, problem.costs, problem.squared_loss, problem.bias)
        else:
            qp = primal(self.X, self.y, problem.costs, problem.squared_loss)
            qp = qp if problem.bias else qp.without_variables(np.arange(len(qp.c)) == 0)
        self._history: list[tuple[Floats, Floats]] = []
        with suppress(ValueError, np.linalg.LinAlgError):  # scipy met an overflow of its own
            minimise(qp, method, lambda u, alpha: self._history.append((u.copy(), alpha.copy())))

    def step(self, now: Iterate) -> Iterate | None:
        if now.number == len(self._history):
            return None
        (u, multipliers), number = self._history[now.number], now.number + 1
        if not self.is_dual:
            u = u if self.problem.bias else np.append(0, u)
            return Iterate(number, number * self.N, multipliers, u[1 : 1 + self.problem.d], u[0])
        w = None if now.w is None else (u * self.y) @ self.X
        scores = self.K @ (u * self.y)
        # The dual has no b, so each α is shown with the b that suits it best.
        return Iterate(number, number * self.N, u, w, best_b(self.problem, scores), scores=scores)


TEXTBOOK_METHODS: dict[str, tuple[type[Algorithm], tuple[Need, ...]]] = {
    "perceptron": (Perceptron, (LINEAR,)),
    "subgradient": (SubgradientDescent, (LINEAR, SOFT, HINGE)),
    "sgd": (StochasticDescent, (LINEAR, SOFT, HINGE)),
    "pegasos": (Pegasos, (LINEAR, SOFT, HINGE)),
    "smo": (TextbookSmo, (BIAS, HINGE)),
}
"""The class of each algorithm that is not scipy's, and what it needs of the model."""


def visiting_order(count: int, seed: int | np.random.Generator | None) -> Rows:
    """The table's order of so many points or, with a seed, a random one."""
    return np.arange(count) if seed is None else np.random.default_rng(seed).permutation(count)
