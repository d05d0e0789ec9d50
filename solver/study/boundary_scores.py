"""Computes the margins, slacks and primal objective of a decision function f that the user gives,
as w and b or as a typed formula. Nothing is trained or rescaled."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import Problem
from marginlab.solver.scores import hinge_loss

from .rounding import snapped

_MAX_FITTED = 500  # coordinates of Φ
_FIT_NOISE = 1e-11  # what rounding leaves in a least-squares fit, beside the largest f
_SUM_ROUNDING, _LAST_DIGITS = 8 * EPS, 16 * EPS  # relative errors of a sum, and of a coordinate
_MAX_SNAP = 1e-9  # however steep f is, a value farther from 0 or ±1 is left as it is


@dataclass(frozen=True, eq=False)
class BoundaryScores:
    """A decision function's margins, slacks and objective. Each array has one entry for each point,
    which is NaN where the point has no class or no f."""

    f: Floats
    margins: Floats
    """The functional margins yₙf(xₙ). In regression, −|tₙ − f(xₙ)|."""
    xi: Floats
    """The slack that each point needs."""
    norm: float | None
    """‖w‖. None, like the objective, for a formula that is not w·Φ(x) + b with this kernel's Φ."""
    objective: float | None
    """½‖w‖², and with a soft margin the penalty for the slack."""

    @property
    def distances(self) -> Floats:
        """yₙf(xₙ)/‖w‖, or |f(xₙ)|/‖w‖ for a point with no class. NaN if w is 0 or unknown."""
        signed = np.where(np.isnan(self.margins), np.abs(self.f), self.margins)
        return signed / (self.norm or np.nan)

    @property
    def worst_point(self) -> int:
        """The point with the least functional margin."""
        return int(self.margins.argmin())

    @property
    def functional_margin(self) -> float:
        """min yₙf(xₙ), which changes with the scale of (w, b)."""
        return float(self.margins.min())

    @property
    def margin(self) -> float | None:
        """The geometric margin, which is negative if a point is misclassified. None if w = 0."""
        return self.functional_margin / self.norm if self.norm else None

    @property
    def width(self) -> float | None:
        """Twice the geometric margin, or None if the hyperplane does not separate the classes."""
        return 2 * self.margin if self.margin and self.margin > 0 else None

    @property
    def error_rows(self) -> Rows:
        """The points that are misclassified or on the decision boundary."""
        return np.flatnonzero(self.margins <= 0)


def score_values(
    problem: Problem, f: Floats, norm: float | None, rounding: Floats | float = 0.0
) -> BoundaryScores:
    """The scores from f at each point. Within `rounding` of 0 or ±1, f is taken to be just that."""
    f = snapped(f, rounding, f.round().clip(-1, 1))
    if problem.is_regression:
        margins = -np.abs(problem.y - f)
        xi = hinge_loss(margins, -problem.epsilon)
        xi[xi <= rounding + _SUM_ROUNDING * np.abs(problem.y)] = 0
    else:
        margins = problem.y * f + 0.0
        xi = hinge_loss(margins)
    objective = None
    if norm is not None:
        with np.errstate(over="ignore"):
            slack = xi * xi if problem.squared_loss else xi
            objective = norm * norm / 2 + (0 if problem.C is None else float(problem.costs @ slack))
    return BoundaryScores(f, margins, xi, norm, objective)


def feature_matrix(problem: Problem) -> Floats:
    """Φ(x) for each point, of shape (points, coordinates)."""
    family = problem.kernel.family
    if not family.has_feature_map:
        raise InputError(f"With the {family.title} kernel, w has no coordinates to type. Give α.")
    return family.feature_map(problem.X)


def score_hyperplane(problem: Problem, w: Floats, b: float) -> BoundaryScores:
    """The scores of f = w·Φ(x) + b."""
    Z = feature_matrix(problem)
    if len(w) != Z.shape[1]:
        raise InputError(f"w needs {Z.shape[1]} numbers, not {len(w)}.")
    rounding = _SUM_ROUNDING * (np.abs(Z) @ np.abs(w) + abs(b))
    return score_values(problem, Z @ w + b, math.hypot(*w), rounding)


def formula_for_f(text: str, d: int) -> str:
    """f as one formula, from “x1 + x2 − 4”, “f(x) = …” or an equation.

    An equation's f is its left side minus its right side. The points have d features.
    """
    sides = re.sub(r"^\s*f\s*(\([^()]*\))?\s*=", "", text).split("=")
    if len(sides) > 2:
        raise InputError("A boundary has at most one “=”, as in x1^2 + x2^2 = 4.")
    for side in sides:  # so that an error quotes its side
        if (needed := parse_formula(side.strip()).columns) > d:
            raise InputError(f"f cannot use “x{needed}”: the points' last feature is x{d}.")
    formula = "({})-({})".format(*sides) if len(sides) == 2 else sides[0].strip()
    parse_formula(formula)  # the two sides together may be too long
    return formula


@lru_cache(maxsize=16)
def formula_boundary(text: str, d: int) -> Hyperplane:
    """The formula as a `Hyperplane` that can be drawn, with Φ(x) = the formula, w = 1 and b = 0."""
    return Hyperplane(np.ones(1), 0.0, Kernel("transform", phi=formula_for_f(text, d)))


def snapped_values(f: Hyperplane, X: Floats) -> Floats:
    """f at these points. A value within rounding error of 0 or ±1 is replaced by that number."""
    values = f(X)
    with np.errstate(invalid="ignore"):
        moved = np.nan_to_num(np.abs(f(X * (1 + _LAST_DIGITS)) - values), posinf=0)
        rounding = np.minimum(moved + _LAST_DIGITS, _MAX_SNAP)
        return snapped(values, rounding, values.round().clip(-1, 1))


def formula_hyperplane(problem: Problem, text: str) -> Hyperplane | None:
    """The formula as w·Φ(x) + b with the least w, if it is of that form."""
    reach = 2 ** np.ceil(np.log2(2 * np.abs(problem.X).max(axis=0, initial=0) + 1))
    formula = formula_for_f(text, problem.d)
    return _fit_formula(formula, problem.kernel, problem.bias, tuple(reach))


@lru_cache(maxsize=16)
def _fit_formula(
    text: str, kernel: Kernel, bias: bool, reach: tuple[float, ...]
) -> Hyperplane | None:
    """Fit w and b to the formula, at points within ±reach. None if they do not fit it exactly."""
    family, d = kernel.family, len(reach)
    size = family.feature_map(np.ones((1, d))).size if family.has_feature_map else None
    if size is None or size > _MAX_FITTED:
        return None
    probes = np.random.default_rng(0).uniform(-1, 1, (8 * size + 60, d)) * reach
    Z, f = family.feature_map(probes), parse_formula(text)(probes)
    defined = np.isfinite(Z).all(axis=1)
    Z, f = Z[defined], f[defined]
    if len(f) <= size + 1 or not np.isfinite(f).all():
        return None
    # Without a bias, a constant goes into w if Φ has a coordinate for it.
    origins = [(Z[0], f[0])] if bias else [(0 * Z[0], 0.0), (Z[0], f[0])]
    for middle, level in origins:
        w, noise = np.linalg.lstsq(Z - middle, f - level)[0], _FIT_NOISE * np.abs(f).max()
        if np.abs((Z - middle) @ w + level - f).max() <= 100 * noise:
            scale = np.abs(Z).max(axis=0)
            numbers = *np.where(np.abs(w) * scale > noise, w, 0), snapped(level - middle @ w, noise)
            *weights, b = (float(f"{each:.12g}") + 0.0 for each in numbers)
            return Hyperplane(np.array(weights), b, kernel)
    return None
