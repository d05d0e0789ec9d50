"""Illustrates the VC dimension: finds which labellings (dichotomies) of 3 or 4 points a line can
separate with a geometric margin of at least ρ. R is the radius of the disc that holds them."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane

_ROUNDING = 1e-12  # so that a margin of exactly ρ reaches ρ, whichever way it was rounded


@dataclass(frozen=True, eq=False)
class Dichotomy:
    """One labelling y of the points, its maximum-margin line, and whether the margin is ≥ ρ."""

    y: Floats
    margin: float
    """The largest geometric margin: infinite for one class, and 0 if no line separates."""
    line: Hyperplane | None
    """Scaled to min mₙ = 1. None for one class, and if no line separates."""
    reaches_rho: bool


class Shattering:
    """Every dichotomy of the points X in the unit disc, and whether its margin reaches ρ."""

    def __init__(self, X: Floats, rho: float) -> None:
        if len(X) not in (3, 4):
            raise InputError(f"Shattering is shown for 3 or 4 points, not {len(X)}.")
        if X.shape[1] != 2:
            raise InputError("Shattering is shown for points with two features.")
        if not rho >= 0:
            raise InputError(f"ρ must be 0 or more, not {rho:g}.")
        normals, dichotomies = _candidate_normals(X), []
        for y in map(np.array, product((1.0, -1.0), repeat=len(X))):
            margin, line = _largest_margin(X, y, normals)
            dichotomies.append(Dichotomy(y, margin, line, margin > 0 and margin >= rho - _ROUNDING))
        self.X, self.rho, self.dichotomies = X, rho, tuple(dichotomies)
        self.reached_count = sum(each.reaches_rho for each in dichotomies)
        self.is_shattered = self.reached_count == len(dichotomies)
        self.shattered_up_to = min(each.margin for each in dichotomies) or None
        """The largest ρ that all of them reach; None if even ρ = 0 misses some."""
        is_zero = rho <= _ROUNDING
        self.ratio_ceiling = math.inf if is_zero else max(1, math.ceil((1 - _ROUNDING) / rho**2))
        """⌈R²/ρ²⌉ for R = 1."""
        self.vc_bound = int(min(self.ratio_ceiling, 2)) + 1
        """min(⌈R²/ρ²⌉, d) + 1 for d = 2."""


def regular_polygon(corners: int) -> Floats:
    """Points spread evenly round the unit circle, the first at the top."""
    angles = 2 * np.pi * np.arange(corners) / corners
    return np.column_stack([np.sin(angles), np.cos(angles)])


def clip_to_disc(point: Floats) -> Floats:
    """The nearest point of the unit disc."""
    return point / max(1.0, float(np.hypot(*point)))


def scale_into_disc(X: Floats) -> tuple[Floats, float]:
    """The points, shrunk about the origin if they must be, and what they were divided by."""
    radius = float(np.linalg.norm(X, axis=1).max(initial=1))
    return X / radius, radius


def _candidate_normals(X: Floats) -> Floats:
    """The shortest segment between two hulls joins two corners, or meets an edge at a right
    angle. So w lies along, or across, the step between some two points."""
    steps = (X[:, None] - X).reshape(-1, 2)
    steps = steps[steps.any(axis=1)]
    along = steps / np.hypot(*steps.T)[:, None]
    return np.vstack([along, along[:, ::-1] * [1, -1]])


def _largest_margin(X: Floats, y: Floats, normals: Floats) -> tuple[float, Hyperplane | None]:
    """The best geometric margin, and its line, among the lines with these unit normals."""
    if (y == y[0]).all():
        return math.inf, None
    heights = X @ normals.T
    top, bottom = heights[y > 0].min(axis=0), heights[y < 0].max(axis=0)
    margins = (top - bottom) / 2
    if margins.max(initial=0) <= _ROUNDING:
        return 0.0, None
    k = margins.argmax()
    margin = float(margins[k])
    return margin, Hyperplane(normals[k] / margin, -float(top[k] + bottom[k]) / (2 * margin))
