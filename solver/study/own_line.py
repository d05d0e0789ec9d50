"""Scores, turns and shifts the line w·x + b = 0 that a student drags on the 2-D plot (Your Line) to
compete with the SVM. mₙ = yₙ(w·xₙ + b) is the functional margin of point n."""

import math
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.scene.scene import Scene

from .boundary_scores import BoundaryScores, score_hyperplane
from .geometry import perpendiculars

_START_TILT = 0.35  # radians; enough that the starting line is plainly not the best
_MAX_RANGE_RATIO = 10  # features whose ranges differ more are each measured in their own
_ROUNDING = 1e-12  # relative: two lines that differ by less are the same
_MAX_SIZE = 1e100  # so that ‖w‖² and the margin stay finite


def from_coefficients(numbers: tuple[float, float, float]) -> Hyperplane:
    """The line w₁x₁ + w₂x₂ + b = 0, from the numbers (w₁, w₂, b) that a scene stores."""
    return Hyperplane(np.array(numbers[:2], dtype=np.float64), numbers[2])


def coefficients_of(line: Hyperplane) -> tuple[float, float, float]:
    return float(line.weights[0]), float(line.weights[1]), float(line.b)


def current_line(scene: Scene) -> Hyperplane:
    """The scene's own line, or one to start from."""
    numbers, training = scene.display.own_line, scene.training
    return from_coefficients(numbers) if numbers else starting_line(training.X, training.y)


def with_line(scene: Scene, line: Hyperplane) -> Scene:
    """The scene with this as Your Line. Numbers that would overflow are refused."""
    numbers = coefficients_of(line)
    too_small = 0 < math.hypot(*numbers[:2]) < 1 / _MAX_SIZE
    if too_small or not all(abs(n) <= _MAX_SIZE for n in numbers):
        raise InputError(
            f"w and b can be up to {_MAX_SIZE:g} in size, and ‖w‖ down to {1 / _MAX_SIZE:g}."
        )
    return scene.but(own_line=numbers)


def score_line(line: Hyperplane, problem: Problem) -> BoundaryScores | None:
    """The line's scores, or None when there are no points.

    With a hard margin, the objective is that of the same line scaled so that min mₙ = 1. It is
    None if the line does not separate the classes.
    """
    if len(problem.y) == 0:
        return None
    scored = score_hyperplane(problem, line.weights, line.b)
    if problem.C is None:
        width = scored.width
        return replace(scored, objective=2 / width / width if width else None)
    return scored


def scaled(line: Hyperplane, k: float) -> Hyperplane:
    """The line (kw, kb), which for k > 0 is the same decision boundary."""
    return Hyperplane(k * line.weights, k * float(line.b))


def canonical(line: Hyperplane, problem: Problem) -> Hyperplane:
    """The line scaled so that its least functional margin is 1."""
    if not ((scores := score_line(line, problem)) and scores.width):
        raise InputError(
            "Only a line that separates the classes can be scaled to a functional margin of 1."
        )
    return scaled(line, 1 / scores.functional_margin)


def scale_between(base: Hyperplane, line: Hyperplane) -> float | None:
    """The k > 0 for which `line` is (kw, kb) of `base`, or None if there is no such k."""
    old, new = np.array(coefficients_of(base)), np.array(coefficients_of(line))
    k = math.hypot(*new) / (math.hypot(*old) or 1)
    return k if k > 0 and np.allclose(k * old, new, rtol=_ROUNDING, atol=0) else None


def starting_line(X: Floats, y: Floats) -> Hyperplane:
    """A line between the classes' means, tilted so that there is something to improve."""
    if len(X) == 0:
        return Hyperplane(np.array([1.0, 0.0]), 0.0)
    positive, negative = ((side if len(side) else X).mean(axis=0) for side in (X[y > 0], X[y < 0]))
    spans = np.ptp(X, axis=0)
    unit = spans if 0 < _MAX_RANGE_RATIO * spans.min() < spans.max() else np.ones(2)
    across = (positive - negative) / unit
    angle = np.arctan2(across[1], across[0]) + _START_TILT
    size = float(np.hypot(*(spans / unit))) or 1.0
    w = np.array([np.cos(angle), np.sin(angle)]) * 4 / size / unit
    return Hyperplane(w, -float(w @ (0.45 * positive + 0.55 * negative)))


def rotated(line: Hyperplane, angle: float, near: Floats, unit: Floats | float = 1) -> Hyperplane:
    """The line turned anticlockwise by `angle` radians, about its place nearest to `near`.

    Both are as they look when a pixel is `unit` long on each axis. ‖w‖ stays as it is.
    """
    seen = Hyperplane(line.weights * unit, line.b)
    if (pivot := perpendiculars(seen, near[None] / unit)) is None:
        return line
    cos, sin = math.cos(angle), math.sin(angle)
    w = np.array([[cos, -sin], [sin, cos]]) @ seen.weights / unit
    w *= math.hypot(*line.weights) / math.hypot(*w)
    return shifted_through(Hyperplane(w, 0), pivot.feet[0] * unit)


def rotated_towards(line: Hyperplane, pivot: Floats, held: Floats, to: Floats) -> Hyperplane:
    """The line turned about `pivot`, so that its point `held` moves towards `to`. ‖w‖ is kept."""
    before, after = ((place - pivot)[::-1] * (-1, 1) for place in (held, to))  # normals
    if not after.any():
        return line
    norm = math.copysign(math.hypot(*line.weights), before @ line.weights)
    return shifted_through(Hyperplane(after * (norm / math.hypot(*after)), 0), pivot)


def nudged_up(line: Hyperplane, step: Floats, sign: int) -> Hyperplane:
    """The line moved up (sign 1) or down (−1) by `step` on each axis. A vertical one goes right."""
    w1, w2 = line.weights
    change = math.copysign(math.hypot(*(line.weights * step)), w2 or w1)
    return Hyperplane(line.weights, line.b - sign * change)


def shifted_through(line: Hyperplane, point: Floats) -> Hyperplane:
    """The parallel line through the point, with the same w."""
    return Hyperplane(line.weights, -float(line.weights @ point))
