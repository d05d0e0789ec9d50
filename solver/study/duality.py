"""The Lagrangian, the KKT conditions, and the primal beside the dual, with a problem's numbers.

Every kind of SVM is taken in the form of solver/general.py. A *row* is one of its constraints, and
regression has two for each point. P and D are the primal and dual objectives; L is the Lagrangian.
"""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.general import Candidate
from marginlab.solver.methods import MethodTooSlow
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum, Solution

from .problem_formulas import ProblemFormulas, formulas_for
from .rounding import snapped

STATIONARITY, PRIMAL = "stationarity", "primal feasibility"
DUAL, COMPLEMENTARY = "dual feasibility", "complementary slackness"
CONDITIONS = STATIONARITY, PRIMAL, DUAL, COMPLEMENTARY


class BiasRule(Enum):
    """The ways in which b follows from the optimal α. Each value explains its rule to a student."""

    HARD = "The boundary is midway between the nearest points x⁺ and x⁻ of the classes."
    FREE = "This support vector's slack is known, so its constraint gives b."
    INTERVAL = (
        "Every α is at one of its bounds, so the KKT conditions only give an interval for b. "
        "Its midpoint is used, or its finite end."
    )
    NONE = "This model has no bias."


class BiasDerivation:
    """Which rule gives b at an optimum, and from which points."""

    def __init__(self, answer: Candidate) -> None:
        general, y = answer.problem, answer.problem.y
        free, count = (answer.alpha > 0) & ~answer.bounded, len(general.X)
        if not general.bias:
            self.rule, groups = BiasRule.NONE, []
        elif general.is_hard_margin:
            self.rule, groups = BiasRule.HARD, [y < 0, y > 0]
        elif free.any():
            self.rule, groups = BiasRule.FREE, [np.arange(len(y)) == free.argmax()]
        else:  # a row's α says on which side of its margin the point must stay
            from_below = (y > 0) != answer.bounded
            self.rule, groups = BiasRule.INTERVAL, [from_below, ~from_below]
        away = np.abs(answer.margins - answer.rho)
        rows = [int(np.where(group, away, np.inf).argmin()) for group in groups if group.any()]
        self.points = tuple(row % count for row in rows)
        """The points that decide it: the nearest of class −1 and +1; one free support vector; or
        those that set the interval's ends."""
        scores = answer.f - answer.boundary.b
        self.scores = snapped(scores, tolerances.ZERO_F * np.abs(scores).max())[list(self.points)]
        """w·Φ(x) for each of those."""
        self.side = int(free.argmax()) // count
        """For a free support vector, 1 if it is α* that is free, and otherwise 0."""


class OptimalityTerms:
    """The Lagrangian's terms, the KKT conditions and the rule for b, at one optimum."""

    def __init__(self, optimum: Optimum) -> None:
        answer, problem, family = optimum.candidate, optimum.problem, optimum.problem.kernel.family
        self.optimum, self.maths, self.bias = optimum, formulas_for(problem), BiasDerivation(answer)
        self.support = np.flatnonzero(optimum.support)
        beta = answer.problem.sum_by_point(answer.alpha * answer.problem.y)
        self.coefficients = beta[self.support]
        """What each support vector is multiplied by in w."""
        self.w_terms: Floats | None = None
        """Each one's term of w, as a row; None where the coordinates of Φ cannot be listed."""
        if family.has_feature_map:
            self.w_terms = self.coefficients[:, None] * family.feature_map(problem.X[self.support])
        active = answer.is_tight | (answer.alpha > 0)
        self.surplus = np.where(active, 0, answer.margins - answer.rho).clip(0)
        """By how much each row's constraint is met; exactly 0 where it is active."""
        self.r = answer.problem.upper_bounds - answer.alpha if self.maths.alpha_max else None
        """Each row's multiplier of ξ ≥ 0; None where α has no upper bound."""
        self.violations: dict[str, dict[str, float]] = {name: {} for name in CONDITIONS}
        """For each of CONDITIONS, the worst violation of each of its formulas."""
        for name, formula, values in _violations(answer, self.maths, self.w_terms):
            self.violations[name][formula] = float(np.max(values, initial=0))

    @property
    def lagrangian_terms(self) -> dict[str, float]:
        """Each term of L, with its sign, and its value."""
        answer, maths, sides = self.optimum.candidate, self.maths, len(self.maths.stars)
        general = answer.problem
        linear = general.delta * answer.boundary.b - (general.alpha_sum or 0) * answer.rho
        terms = {"½‖w‖²": answer.norm**2 / 2, maths.penalty: answer.penalty}
        terms[maths.linear_term] = linear
        products = (answer.alpha * self.surplus).reshape(sides, -1)
        for star, text, product in zip(maths.stars, maths.surpluses, products, strict=True):
            terms[f"− Σαₙ{star}({text})"] = -product.sum()
        if self.r is not None:
            products = (self.r * answer.xi).reshape(sides, -1)
            for star, product in zip(maths.stars, products, strict=True):
                terms[f"− Σrₙ{star}ξₙ{star}"] = -product.sum()
        return {text: float(value) for text, value in terms.items() if text}


def _violations(
    answer: Candidate, maths: ProblemFormulas, w_terms: Floats | None
) -> Iterator[tuple[str, str, Floats | float]]:
    """Each KKT condition's name and formula, and values that are positive where it fails."""
    general, w = answer.problem, answer.boundary.weights
    # Where w cannot be listed, it is that sum by definition.
    yield STATIONARITY, maths.w, 0.0 if w is None or w_terms is None else abs(w - w_terms.sum(0))
    if maths.b_equality:
        yield STATIONARITY, maths.b_equality, abs(float(answer.alpha @ general.y) - general.delta)
    if maths.slack_rule:
        yield STATIONARITY, maths.slack_rule, np.abs(answer.alpha - 2 * general.costs * answer.xi)

    surpluses = answer.margins - answer.rho + answer.xi
    columns = np.array([answer.alpha, answer.xi, general.upper_bounds - answer.alpha, surpluses])
    for side, (alpha, xi, r, surplus) in enumerate(np.split(columns, len(maths.stars), axis=1)):
        star, text = maths.stars[side], maths.surpluses[side]
        yield PRIMAL, f"{text} ≥ 0", -surplus
        yield DUAL, f"αₙ{star} ≥ 0", -alpha
        yield COMPLEMENTARY, f"αₙ{star}({text}) = 0", np.abs(alpha * surplus)
        if maths.alpha_max:
            yield PRIMAL, f"ξₙ{star} ≥ 0", -xi
            yield DUAL, f"rₙ{star} = {maths.alpha_max} − αₙ{star} ≥ 0", -r
            yield COMPLEMENTARY, f"rₙ{star}ξₙ{star} = 0", np.abs(r * xi)

    if general.alpha_sum is not None:
        excess, value = float(answer.alpha.sum()) - general.alpha_sum, nu_variable(answer)
        yield PRIMAL, f"{maths.nu_unknown} ≥ 0", -value
        if general.max_rho:
            yield STATIONARITY, maths.alpha_sum, abs(excess)
        else:
            yield DUAL, maths.alpha_sum, excess
            product = f"{maths.nu_unknown}({maths.alpha_sum.replace('≤', '−')}) = 0"
            yield COMPLEMENTARY, product, abs(value * excess)


def nu_variable(answer: Candidate) -> float:
    """The value of the unknown that a ν problem adds: ρ, or for regression ε = −ρ."""
    return answer.rho if answer.problem.max_rho else -answer.rho


class PrimalAndDual:
    """One problem, solved from the start in the primal and in the dual, by `method`. SMO has no
    primal form, so beside it the primal gets the default method."""

    primal: Solution | None = None
    no_primal_reason = ""
    gap: float | None = None
    """The duality gap: |P from the primal − D from the dual|."""
    max_f_difference: float | None = None
    """The largest difference between their f, over the points."""

    def __init__(self, problem: Problem, method: str | None = None) -> None:
        self.dual = solve(problem, "dual", method)
        try:
            self.primal = solve(problem, "primal", None if method == "smo" else method)
        except MethodTooSlow as refusal:
            self.no_primal_reason = str(refusal)
        if self.primal and self.primal.optimum and self.dual.optimum:
            one, other = self.primal.optimum.candidate, self.dual.optimum.candidate
            self.gap = abs(one.primal_objective - other.dual_objective)
            self.max_f_difference = float(np.abs(one.f - other.f).max())
