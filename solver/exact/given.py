"""A boundary that the user gives, scored at every point just as it stands."""

import re
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import Formula, parse_formula
from marginlab.solver.problem import Problem

_MAX_FITTED = 500  # coordinates of Φ


@dataclass(frozen=True, eq=False)
class Scores:
    f: Floats
    margins: Floats
    """yₙf(xₙ)."""
    xi: Floats
    """The hinge loss, max(0, 1 − yₙf(xₙ))."""
    distances: Floats | None
    """yₙf(xₙ)/‖w‖. None if w = 0 or there is no w."""
    norm: float | None
    """None, like the objective, for a formula that is not w·Φ(x) + b with this kernel's Φ."""
    objective: float | None
    """½‖w‖², and with a soft margin the price of the slack."""


def scores(problem: Problem, f: Floats, norm: float | None, blur: Floats | float = 0.0) -> Scores:
    """From the values of f. Within `blur` of 0 or ±1 they are taken to be just that."""
    nearest = np.clip(f.round(), -1, 1)
    f = np.where(np.abs(f - nearest) <= blur, nearest, f) + 0.0
    margins = problem.y * f + 0.0
    xi = np.maximum(0, 1 - margins)
    objective = None
    if norm is not None:
        with np.errstate(over="ignore"):
            slack = xi * xi if problem.squared else xi
            objective = norm * norm / 2 + (0 if problem.C is None else float(problem.costs @ slack))
    return Scores(f, margins, xi, margins / norm if norm else None, norm, objective)


def features(problem: Problem) -> Floats:
    """Φ at each point."""
    family = problem.kernel.family
    if not family.explicit:
        raise InputError(f"With the {family.title} kernel, w has no coordinates to type. Give α.")
    return family.features(problem.X)


def score_line(problem: Problem, w: Floats, b: float) -> Scores:
    """f = w·Φ(x) + b."""
    Z = features(problem)
    if len(w) != Z.shape[1]:
        raise InputError(f"w needs {Z.shape[1]} numbers, not {len(w)}.")
    blur = 8 * EPS * (np.abs(Z) @ np.abs(w) + abs(b))
    return scores(problem, Z @ w + b, float(np.linalg.norm(w)), blur)


def parse_boundary(text: str, d: int) -> Formula:
    """Read “x1 + x2 − 4”, “f(x) = …”, or an equation, whose f is its left side less its right."""
    sides = re.sub(r"^\s*f\s*(\([^()]*\))?\s*=", "", text).split("=")
    if len(sides) > 2:
        raise InputError("A boundary has at most one “=”, as in x1^2 + x2^2 = 4.")
    formula, *_ = [parse_formula(side.strip()) for side in sides]  # an error quotes its side
    if len(sides) == 2:
        formula = parse_formula("({})-({})".format(*sides))
    if formula.columns > d:
        raise InputError(f"f cannot use “x{formula.columns}”: the points' last feature is x{d}.")
    return formula


def score_formula(problem: Problem, text: str) -> Scores:
    formula = parse_boundary(text, problem.d)
    f = formula(problem.X)
    if not np.isfinite(f).all():
        raise InputError(f"The formula has no value at point {np.isfinite(f).argmin() + 1}.")
    # How far f moves with the last digits of the coordinates.
    moved = np.nan_to_num(np.abs(formula(problem.X * (1 + 16 * EPS)) - f), posinf=0)
    return scores(problem, f, _norm(problem, formula), np.minimum(moved + 16 * EPS, 1e-9))


def _norm(problem: Problem, formula: Formula) -> float | None:
    """The least ‖w‖ with f = w·Φ(x) + b, found at points scattered all round the data."""
    family = problem.kernel.family
    if not (family.explicit and len(problem.y)):
        return None
    if (size := family.features(problem.X[:1]).shape[1]) > _MAX_FITTED:
        return None
    reach = 2 * np.abs(problem.X).max(axis=0) + 1
    probes = np.random.default_rng(0).uniform(-reach, reach, (8 * size + 60, problem.d))
    Z, f = family.features(probes), formula(probes)
    defined = np.isfinite(Z).all(axis=1)
    Z, f = Z[defined], f[defined]
    if len(f) <= size + 1 or not np.isfinite(f).all():
        return None
    whole = float(np.abs(f).max())
    if problem.bias:
        Z, f = (Z - Z[0])[1:], (f - f[0])[1:]
    w = np.linalg.lstsq(Z, f)[0]
    if np.abs(Z @ w - f).max() > 1e-9 * whole:
        return None
    return float(f"{np.linalg.norm(w):.13g}")
