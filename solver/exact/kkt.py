"""The exact optimum: solve the equations that the certified roles give, then verify KKT.

Nothing else is taken from the floats. If the roles are wrong, the verification fails.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.solution import Optimum

from .elimination import multipliers, nearest, reduced, solved
from .exact_problem import ExactProblem
from .field import Number, Numbers
from .values import NoExactForm


@dataclass(frozen=True, eq=False)
class ExactOptimum:
    """An optimum in the numbers of its model."""

    model: ExactProblem
    alpha: Numbers
    scores: Numbers
    """w·Φ(xₙ)."""
    b_range: tuple[Number, Number]
    margins: Numbers
    directions: dict[int, Numbers]
    """For each row whose α can be chosen, how all of α changes with it."""

    @property
    def b(self) -> Number:
        return (self.b_range[0] + self.b_range[1]) / 2

    @property
    def xi(self) -> Numbers:
        sign = self.model.field.sign
        return np.array([(1 - m) * (1 if sign(m - 1) < 0 else 0) for m in self.margins], object)

    @property
    def norm_squared(self) -> Number:
        return (self.alpha * self.model.y).dot(self.scores)

    @property
    def sums(self) -> Numbers:
        """Σαₙyₙ times each column of Z: w, but for the coordinates' roots."""
        beta = self.alpha * self.model.y
        return np.array([self.model.field.total(beta * z) for z in self.model.Z.T], object)

    @property
    def dual(self) -> Number:
        ridge = (self.alpha * self.alpha).dot(self.model.ridge)
        return self.alpha.sum() - (self.norm_squared + ridge) / 2

    @property
    def penalty(self) -> Number:
        xi, costs = self.xi, self.model.costs
        return 0 if costs is None else costs.dot(xi * xi if self.model.problem.squared else xi)


def solve_exactly(model: ExactProblem, optimum: Optimum) -> ExactOptimum:
    """The optimal α of least norm, and the middle of the optimal b."""
    field, y = model.field, model.y
    alpha = _from_roles(model, optimum)
    scores = model.scores(alpha)
    low, high = _verified_b(model, alpha, scores)
    margins = y * (scores + (low + high) / 2)
    directions = {}
    # Only the α of points on the margin can differ between optima. Squared slack allows none to.
    on = [n for n in range(model.n) if not margins[n] - 1]
    if on and not model.problem.squared:
        A, upper = reduced(field, _invariants(model, on))[0], [model.upper[n] for n in on]
        if len(A) < len(on):
            alpha[on] = nearest(field, A, alpha[on], upper, alpha[on] * 0)
            movable = _movable(model, A, alpha[on], upper)
            directions = _directions(model, A[:, movable], [on[i] for i in movable])
    return ExactOptimum(model, alpha, scores, (low, high), margins, directions)


def from_floats(model: ExactProblem, optimum: Optimum) -> ExactOptimum:
    """The certified answer as it is, in a model of floats."""
    problem, alpha = model.problem, optimum.alpha.astype(object)
    low, high = (0.0 if abs(b) < 1e-12 else b for b in optimum.b_range)
    margins = np.where(np.abs(optimum.margins) < 1e-12, 0.0, optimum.margins)
    scores = (problem.y * margins - (low + high) / 2) * bool(optimum.norm)
    return ExactOptimum(
        model, alpha, scores.astype(object), (low, high), margins.astype(object), {}
    )


def _from_roles(model: ExactProblem, optimum: Optimum) -> Numbers:
    """α is 0 or Cₙ where it is in floats. The others put their points on the margin."""
    field, y, problem = model.field, model.y, model.problem
    bounded = optimum.alpha >= problem.bounds
    free = np.flatnonzero((optimum.alpha > 0) & ~bounded).tolist()
    alpha = y * 0
    alpha[bounded] = np.array(model.upper, object)[bounded]
    if not free:
        return alpha
    if problem.squared and 0 < len(model.coordinates) < len(free):
        alpha[free] = _by_ridge_regression(model, free)
        return alpha
    # Row n: Σₘ αₘyₘKₙₘ + b = yₙ. Subtracting the first row from the others removes b.
    A = (model.gram(free, free) + np.diag(model.ridge[free])) * y[free]
    system = np.column_stack([A, (y - model.scores(alpha))[free]])
    if problem.bias:
        system = np.vstack([system[1:] - system[0], [*y[free], -alpha.dot(y)]])
    rows, pivots = reduced(field, system)
    if len(free) in pivots:
        raise _tied()
    A, c = rows[:, :-1], rows[:, -1]
    if len(pivots) < len(free):  # of many solutions, one near the floats' is within the bounds
        near = np.array([field.number(1) * p / q for p, q in _ratios(optimum.alpha[free])], object)
        c = near + A.T.dot(multipliers(field, A, c - A.dot(near)))
    alpha[free] = c
    return alpha


def _ratios(values: Numbers) -> list[tuple[int, int]]:
    return [value.as_integer_ratio() for value in values.tolist()]


def _by_ridge_regression(model: ExactProblem, rows: list[int]) -> Numbers:
    """With squared slack αₙ = 2Cₙξₙ, so f is the ridge regression of y on the support vectors:
    one equation for each coordinate, where the dual has one for each point."""
    field, y, ridge = model.field, model.y[rows], model.ridge[rows]
    Z, penalties = model.Z[rows], [field.number(1) / square for square in model.squares]
    if model.problem.bias:
        Z, penalties = np.column_stack([Z, y * y]), [*penalties, 0]
    field.spend(Z.size * Z.shape[1], Z[0])
    weighted = Z.T / ridge
    fit = solved(field, weighted.dot(Z) + np.diag(np.array(penalties, object)), weighted.dot(y))
    return np.asarray((1 - y * Z.dot(fit)) / ridge)


def _verified_b(model: ExactProblem, alpha: Numbers, scores: Numbers) -> tuple[Number, Number]:
    """The least and the greatest b with which α meets every KKT condition."""
    sign, y = model.field.sign, model.y
    if model.problem.bias and alpha.dot(y):
        raise _tied()
    lows, highs = ([], []) if model.problem.bias else ([y[0] * 0], [y[0] * 0])
    # votes[n] is the b that would put point n on its margin, or with squared slack ξₙ inside it.
    votes = y * (1 - alpha * model.ridge) - scores
    for n, upper in enumerate(model.upper):
        room = 1 if upper is None else sign(upper - alpha[n])
        if sign(alpha[n]) < 0 or room < 0:
            raise _tied()
        outside, inside = (lows, highs) if model.problem.y[n] > 0 else (highs, lows)
        if room:
            outside.append(votes[n])
        if alpha[n]:
            inside.append(votes[n])
    low, high = model.field.greatest(lows), model.field.least(highs)
    if sign(low - high) > 0:
        raise _tied()
    return low, high


def _tied() -> NoExactForm:
    return NoExactForm(
        "Some points tie to within rounding but not exactly, so their roles do not pass the exact "
        "KKT check. Type them as fractions or roots, such as 1/3 or sqrt(3)/2."
    )


def _invariants(model: ExactProblem, rows: list[int]) -> Numbers:
    """An A such that a change in the α of these rows keeps w and Σαy just when it keeps Aα."""
    y = model.y[rows]
    table = model.Z[rows].T if model.coordinates else model.gram(rows, rows)
    return np.vstack([table * y, y]) if model.problem.bias else np.asarray(table * y)


def _movable(
    model: ExactProblem, A: Numbers, alpha: Numbers, upper: list[Number | None]
) -> list[int]:
    """The places of α that are not at one same bound in every optimum."""
    stuck = {
        i for i, top in enumerate(upper) if not alpha[i] or not (top is None or top - alpha[i])
    }
    while stuck:
        # Pull them all inwards. If any can move, the nearest optimum has one that did.
        pull = np.array([(i in stuck) * (-1 if a else 1) for i, a in enumerate(alpha)], object)
        pulled = nearest(model.field, A, alpha, upper, alpha + pull)
        if not (moved := {i for i in stuck if pulled[i] - alpha[i]}):
            break
        stuck -= moved
    return [i for i in range(len(alpha)) if i not in stuck]


def _directions(model: ExactProblem, A: Numbers, rows: list[int]) -> dict[int, Numbers]:
    echelon, pivots = reduced(model.field, A)
    directions = {}
    for i in sorted(set(range(len(rows))) - set(pivots)):
        direction = directions[rows[i]] = model.y * 0
        direction[rows[i]] += 1
        direction[[rows[j] for j in pivots]] = -echelon[:, i]
    return directions
