"""The Lagrangian, the KKT conditions and the two routes, with a problem's own numbers."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.methods import MethodTooSlow
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum, Solution

from .statement import Statement

_DUST = 1e-13  # of a sum's terms


@dataclass(frozen=True)
class Lagrangian:
    """L = ½‖w‖² + the penalty − Σαₙ(mₙ − 1 + ξₙ) − Σrₙξₙ, term by term."""

    regulariser: float
    penalty: float
    margin_term: float
    slack_term: float

    @property
    def value(self) -> float:
        return self.regulariser + self.penalty - self.margin_term - self.slack_term


class BiasRule(Enum):
    HARD = "midway between the nearest points of the two classes"
    FREE = "from a support vector with 0 < α < C"
    INTERVAL = "the midpoint of what KKT allows"
    SQUARED = "from any support vector, whose slack is α/(2C)"
    NONE = "the model has no bias"


@dataclass(frozen=True)
class Bias:
    """How b follows from w."""

    rule: BiasRule
    rows: tuple[int, ...]
    """The points that decide it: the nearest of class −1 and +1; one free support vector; or
    those that set the interval's lower and upper end. None without a bias."""
    scores: tuple[float, ...]
    """w·x for each of those."""
    interval: tuple[float, float]
    b: float


@dataclass(frozen=True)
class Condition:
    name: str
    formula: str
    residual: float
    """The worst violation; 0 where it holds exactly."""


@dataclass(frozen=True, eq=False)
class Duality:
    optimum: Optimum
    lagrangian: Lagrangian
    support: Rows
    coefficients: Floats
    """αₙyₙ for each support vector."""
    w_terms: Floats | None
    """αₙyₙΦ(xₙ) for each support vector; None where the coordinates of Φ cannot be listed."""
    w_sum: Floats | None
    balance: float
    """Σαₙyₙ."""
    surplus: Floats
    """mₙ − 1 + ξₙ for every point."""
    r: Floats | None
    """Cₙ − αₙ for every point; None where α has no upper bound."""
    bias: Bias
    conditions: tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class Comparison:
    """One problem, solved from cold by each formulation."""

    primal: Solution | None
    dual: Solution
    refusal: str = ""
    """Why the primal is missing."""
    gap: float | None = None
    """|P from the primal − D from the dual|."""
    disagreement: float | None = None
    """The largest difference between their f, over the points."""


def explain(optimum: Optimum) -> Duality:
    problem, alpha, xi = optimum.problem, optimum.alpha, optimum.xi
    family, says = problem.kernel.family, Statement(problem)
    # The optimum's own mₙ are rounded to exactly 1, which would hide the residuals.
    f = optimum.boundary(problem.X)
    surplus = problem.y * f - 1 + xi
    r = problem.bounds - alpha if says.boxed else None
    support = np.flatnonzero(optimum.support)
    coefficients = (alpha * problem.y)[support]
    listed = family.explicit
    terms = coefficients[:, None] * family.features(problem.X[support]) if listed else None

    w = optimum.boundary.weights  # an expansion is that sum by definition
    drift = 0.0 if w is None or terms is None else np.abs(w - terms.sum(axis=0))
    slopes: dict[str, Floats | float] = {"w": drift, "b": abs(coefficients.sum())}
    if problem.squared:
        slopes["ξ"] = np.abs(alpha - 2 * problem.costs * xi)
    checks: list[tuple[str, str, Floats | float]] = [
        *(("stationarity", text, slopes[unknown]) for unknown, text in says.stationarity.items()),
        ("primal feasibility", "mₙ ≥ 1" + " − ξₙ" * says.soft, -surplus),
        ("dual feasibility", "αₙ ≥ 0", -alpha),
        ("complementary slackness", f"αₙ({says.surplus}) = 0", np.abs(alpha * surplus)),
    ]
    if r is not None:
        checks += [
            ("primal feasibility", "ξₙ ≥ 0", -xi),
            ("dual feasibility", f"rₙ = {says.C} − αₙ ≥ 0", -r),
            ("complementary slackness", "rₙξₙ = 0", np.abs(r * xi)),
        ]
    conditions = tuple(Condition(n, text, max(0.0, float(np.max(v)))) for n, text, v in checks)
    exact = np.maximum(0, optimum.margins - 1)
    lagrangian = Lagrangian(
        regulariser=optimum.norm**2 / 2,
        penalty=optimum.penalty,
        margin_term=float(alpha @ exact),
        slack_term=0.0 if r is None else float(r @ xi),
    )
    return Duality(
        optimum=optimum,
        lagrangian=lagrangian,
        support=support,
        coefficients=coefficients,
        w_terms=terms,
        w_sum=None if terms is None else tidy_sum(terms),
        balance=float(tidy_sum(coefficients)),
        surplus=exact,
        r=r,
        bias=_bias(optimum, f - optimum.b),
        conditions=conditions,
    )


def tidy_sum(terms: Floats) -> Floats:
    """The sum of the rows, with 0 where they cancel but for rounding."""
    total = terms.sum(axis=0)
    return np.where(np.abs(total) <= _DUST * np.abs(terms).sum(axis=0), 0.0, total)


def _bias(optimum: Optimum, scores: Floats) -> Bias:
    y, free = optimum.problem.y, optimum.support & ~optimum.bounded
    rows: list[np.intp]
    if not optimum.problem.bias:
        rule, rows = BiasRule.NONE, []
    elif optimum.problem.squared:
        rule, rows = BiasRule.SQUARED, [free.argmax()]
    elif optimum.problem.C is not None and free.any():
        rule, rows = BiasRule.FREE, [free.argmax()]
    elif optimum.problem.C is None:
        nearest = [np.where(y == label, y * scores, np.inf).argmin() for label in (-1, 1)]
        rule, rows = BiasRule.HARD, nearest
    else:
        # b = y − w·x puts a point on its margin; its α says on which side of that b must stay.
        level, floor = y - scores, (y > 0) != optimum.bounded
        ends = [np.where(floor, level, -np.inf).argmax(), np.where(floor, np.inf, level).argmin()]
        rule, rows = BiasRule.INTERVAL, ends
    dust = _DUST * np.abs(scores).max()
    values = tuple(float(scores[row]) if abs(scores[row]) > dust else 0.0 for row in rows)
    return Bias(rule, tuple(map(int, rows)), values, optimum.b_range, optimum.b)


def both_routes(problem: Problem, method: str | None = None) -> Comparison:
    """SMO has no primal form, so beside it the primal gets the default method."""
    dual = solve(problem, "dual", method)
    try:
        primal = solve(problem, "primal", None if method == "smo" else method)
    except MethodTooSlow as refusal:
        return Comparison(None, dual, str(refusal))
    if primal.optimum is None or dual.optimum is None:
        return Comparison(primal, dual)
    gap = abs(primal.optimum.primal_objective - dual.optimum.dual_objective)
    apart = primal.optimum.boundary(problem.X) - dual.optimum.boundary(problem.X)
    return Comparison(primal, dual, gap=gap, disagreement=float(np.abs(apart).max()))
