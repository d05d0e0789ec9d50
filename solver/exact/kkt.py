"""Recomputes a floating-point SVM solution in exact arithmetic, and verifies the KKT conditions.

A *row* is one constraint yₙf(xₙ) ≥ rₙ − ξₙ, where rₙ = 1 in classification. Its *role* is whether
its α is 0, at C or in between. Only the roles are taken from the floats (an `Optimum`). They give
linear equations for α, and wrong roles fail the check. An `ExactProblem` holds the data as
fractions and square roots, with the features in the matrix Z.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.solution import Optimum

from .arithmetic import Arithmetic, Number, Numbers, exact_order, sign
from .elimination import least_norm_multipliers, nearest_feasible, row_reduce, solve_linear_system
from .exact_problem import ExactProblem, exact_problem
from .printable import NoExactForm

_NEGLIGIBLE_B = 1e-12  # a float b this small, beside the size of f, is shown as 0
_NEAR_TIE = (
    "Some points tie to within rounding but not exactly, so their roles do not pass the exact "
    "KKT check. Type them as fractions or roots, such as 1/3 or sqrt(3)/2."
)


@dataclass(frozen=True, eq=False)
class ExactOptimum:
    """An optimum in the arithmetic of its `ExactProblem`. Arrays have an entry for each row."""

    exact: ExactProblem
    alpha: Numbers
    f_without_bias: Numbers
    b_range: tuple[Number, Number]
    surplus: Numbers
    """yₙf(xₙ) − rₙ: 0 on the margin, and negative where there is slack."""
    free_directions: dict[int, Numbers]
    """If α is not unique: for each row whose α can be chosen, how all of α changes with it."""

    @property
    def b(self) -> Number:
        return (self.b_range[0] + self.b_range[1]) / 2

    @property
    def f(self) -> list[Number]:
        """f at each point."""
        f_without_bias = self.f_without_bias[: len(self.exact.problem.y)]
        return [self.exact.arithmetic.sum([each, self.b]) for each in f_without_bias]

    @property
    def xi(self) -> Numbers:
        return np.array([-each if sign(each) < 0 else 0 for each in self.surplus], object)

    @property
    def norm_squared(self) -> Number:
        return (self.alpha * self.exact.y).dot(self.f_without_bias)

    @property
    def unscaled_w(self) -> Numbers:
        """Σαₙyₙ times row n of Z. Multiplying entry j by √`squared_scales[j]` gives wⱼ."""
        beta = self.alpha * self.exact.y
        return np.array([self.exact.arithmetic.sum(beta * z) for z in self.exact.Z.T], object)

    @property
    def dual_objective(self) -> Number:
        ridge = (self.alpha * self.alpha).dot(self.exact.ridge)
        return self.alpha.dot(self.exact.r) - (self.norm_squared + ridge) / 2

    @property
    def slack_penalty(self) -> Number:
        xi, costs = self.xi, self.exact.costs
        return 0 if costs is None else costs.dot(xi * xi if self.exact.problem.squared_loss else xi)


def solve_exactly(optimum: Optimum) -> ExactOptimum:
    """Returns the exact optimum whose α has the least norm, or raises `NoExactForm`."""
    exact = exact_problem(optimum.problem)
    arithmetic, y = exact.arithmetic, exact.y
    alpha = _alpha_from_roles(exact, optimum)
    f_without_bias = exact.f_without_bias(alpha)
    low, high = _verified_b_range(exact, alpha, f_without_bias)
    surplus = y * (f_without_bias + (low + high) / 2) - exact.r
    directions = {}
    # Only the α of points on the margin can differ between optima. Squared slack allows none to.
    tight = [n for n in exact.rows if not surplus[n]]
    if tight and not exact.problem.squared_loss:
        A = row_reduce(arithmetic, _invariance_matrix(exact, tight))[0]
        upper = [exact.upper_bounds[n] for n in tight]
        if len(A) < len(tight):
            alpha[tight] = nearest_feasible(arithmetic, A, alpha[tight], upper, alpha[tight] * 0)
            movable = _movable_alphas(exact, A, alpha[tight], upper)
            directions = _null_space_directions(exact, A[:, movable], [tight[i] for i in movable])
    return ExactOptimum(exact, alpha, f_without_bias, (low, high), surplus, directions)


def in_float_arithmetic(optimum: Optimum) -> ExactOptimum:
    """Wraps the floats of `optimum` as an `ExactOptimum`, for a problem with no exact form."""
    exact = ExactProblem(optimum.problem, Arithmetic(), [])
    answer, general = optimum.candidate, exact.general
    low, high = (0.0 if abs(b) < _NEGLIGIBLE_B * general.f_unit else b for b in optimum.b_range)
    f = general.repeat_for_rows(optimum.f)
    f_without_bias = (f - (low + high) / 2 if optimum.norm else 0 * f).astype(object)
    surplus = np.where(answer.is_tight & (answer.xi == 0), 0.0, general.y * f - general.r)
    alpha, surplus = answer.alpha.astype(object), surplus.astype(object)
    return ExactOptimum(exact, alpha, f_without_bias, (low, high), surplus, {})


def _alpha_from_roles(exact: ExactProblem, optimum: Optimum) -> Numbers:
    """The exact α: 0 or Cₙ where the float is, and elsewhere from the margin equations."""
    arithmetic, y, problem = exact.arithmetic, exact.y, exact.problem
    floats = optimum.candidate.alpha
    bounded = floats >= exact.general.upper_bounds
    free = np.flatnonzero((floats > 0) & ~bounded).tolist()
    alpha = y * 0
    alpha[bounded] = np.array(exact.upper_bounds, object)[bounded]
    if not free:
        return alpha
    if problem.squared_loss and 0 < len(exact.coordinates) < len(free):
        alpha[free] = _alpha_by_ridge_regression(exact, free)
        return alpha
    # Row n: Σₘ αₘyₘKₙₘ + b = yₙrₙ. Subtracting the first row from the others removes b.
    A = (exact.gram(free, free) + np.diag(exact.ridge[free])) * y[free]
    system = np.column_stack([A, (y * exact.r - exact.f_without_bias(alpha))[free]])
    if problem.bias:
        system = np.vstack([system[1:] - system[0], [*y[free], -alpha.dot(y)]])
    rows, pivots = row_reduce(arithmetic, system)
    if len(free) in pivots:
        raise NoExactForm(_NEAR_TIE)
    A, c = rows[:, :-1], rows[:, -1]
    if len(pivots) < len(free):  # of many solutions, one near the floats' is within the bounds
        ratios = (each.as_integer_ratio() for each in floats[free].tolist())
        near = np.array([arithmetic.convert(1) * p / q for p, q in ratios], object)
        c = near + A.T.dot(least_norm_multipliers(arithmetic, A, c - A.dot(near)))
    alpha[free] = c
    return alpha


def _alpha_by_ridge_regression(exact: ExactProblem, rows: list[int]) -> Numbers:
    """α for the squared loss, where αₙ = 2Cₙξₙ and f is the ridge regression of yₙrₙ on the support
    vectors. This needs one equation per feature, where the dual needs one per point."""
    arithmetic, y, r, ridge = exact.arithmetic, exact.y[rows], exact.r[rows], exact.ridge[rows]
    Z, penalties = exact.Z[rows], [1 / square for square in exact.squared_scales]
    if exact.problem.bias:
        Z, penalties = np.column_stack([Z, y * y]), [*penalties, 0]
    arithmetic.count_work(Z.size * Z.shape[1], Z[0])
    weighted = Z.T / ridge
    A = weighted.dot(Z) + np.diag(np.array(penalties, object))
    fit = solve_linear_system(arithmetic, A, weighted.dot(y * r))
    return np.asarray((r - y * Z.dot(fit)) / ridge)


def _verified_b_range(
    exact: ExactProblem, alpha: Numbers, w_dot_x: Numbers
) -> tuple[Number, Number]:
    """The least and greatest b with which α meets the KKT conditions, or raises `NoExactForm`."""
    y = exact.y
    if exact.problem.bias and alpha.dot(y):
        raise NoExactForm(_NEAR_TIE)
    lows, highs = ([], []) if exact.problem.bias else ([y[0] * 0], [y[0] * 0])
    # biases[n] is the b that would put point n on its margin, or with squared slack ξₙ inside it.
    biases = y * (exact.r - alpha * exact.ridge) - w_dot_x
    for n, upper in enumerate(exact.upper_bounds):
        room = 1 if upper is None else sign(upper - alpha[n])
        if sign(alpha[n]) < 0 or room < 0:
            raise NoExactForm(_NEAR_TIE)
        outside, inside = (lows, highs) if exact.general.y[n] > 0 else (highs, lows)
        if room:
            outside.append(biases[n])
        if alpha[n]:
            inside.append(biases[n])
    low, high = max(lows, key=exact_order), min(highs, key=exact_order)
    if sign(low - high) > 0:
        raise NoExactForm(_NEAR_TIE)
    return low, high


def _invariance_matrix(exact: ExactProblem, rows: list[int]) -> Numbers:
    """Returns an A such that changing these rows' α keeps w and Σαy if and only if it keeps Aα."""
    y = exact.y[rows]
    table = exact.Z[rows].T if exact.coordinates else exact.gram(rows, rows)
    return np.vstack([table * y, y]) if exact.problem.bias else np.asarray(table * y)


def _movable_alphas(
    exact: ExactProblem, A: Numbers, alpha: Numbers, upper: list[Number | None]
) -> list[int]:
    """The indices of the α that lie strictly between their bounds in at least one optimum."""
    pinned = {i for i, a in enumerate(alpha) if not a or not (upper[i] is None or upper[i] - a)}
    while pinned:
        # Pull them all inwards. If any can move, the nearest optimum has one that did.
        pull = [(-1 if a else 1) if i in pinned else 0 for i, a in enumerate(alpha)]
        pulled = nearest_feasible(exact.arithmetic, A, alpha, upper, alpha + np.array(pull, object))
        if not (moved := {i for i in pinned if pulled[i] - alpha[i]}):
            break
        pinned -= moved
    return [i for i in range(len(alpha)) if i not in pinned]


def _null_space_directions(exact: ExactProblem, A: Numbers, rows: list[int]) -> dict[int, Numbers]:
    """A basis of A's null space, as changes in all of α. A has a column for each of `rows`."""
    echelon, pivots = row_reduce(exact.arithmetic, A)
    directions = {}
    for i in sorted(set(range(len(rows))) - set(pivots)):
        direction = directions[rows[i]] = exact.y * 0
        direction[rows[i]] += 1
        direction[[rows[j] for j in pivots]] = -echelon[:, i]
    return directions
