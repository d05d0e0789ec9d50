"""Lays out an exercise's points on a grid, with or without the answer, for LaTeX or Qt.

It is in black and white, for a photocopier. Lengths are in printer's points, and y runs upwards.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import contourpy
import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

_GRID_NODES = 81  # along each side of the grid on which curves are traced
_GRID_OFFSETS = (1e-4, 3e-4)  # of a square: a level that passes through nodes is traced raggedly
_BLANK_SIZE, _SOLVED_SIZE = 260, 210  # of the longer side: a grid to draw on is the larger
_GRID_GREY, _AXIS_GREY = 0.82, 0.45


class Polyline(NamedTuple):
    vertices: Floats
    width: float = 0.5
    grey: float = 0.0
    """From 0 for black to 1 for white."""
    dashed: bool = False


class Caption(NamedTuple):  # a tick's value, an axis's name or a point's number
    x: float
    y: float
    text: str
    side: str
    """The label's side that is at (x, y): t, b, l or r, or a corner such as bl."""


class Dot(NamedTuple):
    """A data point. It is filled for class +1 or in regression, and boxed if a support vector."""

    x: float
    y: float
    filled: bool
    boxed: bool


class Diagram(NamedTuple):
    width: float
    height: float
    """Of the grid, whose lower left corner is (0, 0). Its labels lie outside it."""
    strokes: list[Polyline]
    dots: list[Dot]
    labels: list[Caption]


def build_diagram(problem: Problem, optimum: Optimum | None = None) -> Diagram | None:
    """The problem's diagram. None unless there are two features, or one feature and a target."""
    X = np.column_stack([problem.X, problem.y]) if problem.is_regression else problem.X
    if X.shape[1] != 2:
        return None
    xs, ys = _grid_lines(X)
    corner, extent = np.array([xs[0], ys[0]]), np.array([np.ptp(xs), np.ptp(ys)])
    scale = (_SOLVED_SIZE if optimum else _BLANK_SIZE) / extent.max()
    width, height = (extent * scale).tolist()
    across, up = ("x", "t") if problem.is_regression else ("x₁", "x₂")
    labels = [Caption(width + 6, 0, across, "l"), Caption(0, height + 6, up, "b")]
    strokes, dots = [], []

    def grid_line(value: float, *ends: tuple[float, float]) -> Polyline:
        return Polyline(np.array(ends), grey=_GRID_GREY if value else _AXIS_GREY)

    label_step = 1 + max(len(f"{value:g}") for value in xs) // 3  # so that labels do not touch
    for k, (value, x) in enumerate(zip(xs, (xs - xs[0]) * scale, strict=True)):
        strokes.append(grid_line(value, (x, 0), (x, height)))
        if k % label_step == 0:
            labels.append(Caption(x, -4, f"{value:g}", "t"))
    for value, y in zip(ys, (ys - ys[0]) * scale, strict=True):
        strokes.append(grid_line(value, (0, y), (width, y)))
        labels.append(Caption(-4, y, f"{value:g}", "r"))
    for level, vertices in _contour_lines(optimum, xs, ys) if optimum else ():
        places = (vertices - corner) * scale
        strokes.append(Polyline(places, 0.5 if level else 1, dashed=level != 0))
    for n, (x, y) in enumerate(((X - corner) * scale).tolist()):
        filled = problem.is_regression or problem.y[n] > 0
        dots.append(Dot(x, y, filled, bool(optimum and optimum.support[n])))
        labels.append(Caption(x + 7, y + 4, str(n + 1), "bl"))
    return Diagram(width, height, strokes, dots, labels)


def _grid_lines(X: Floats) -> list[Floats]:
    """The grid lines' places on each axis, at a round spacing, to two beyond the points."""
    span = float(np.ptp(X, axis=0).max()) or 1.0
    power = 10.0 ** math.floor(math.log10(span / 10))
    step = next(k * power for k in (1, 2, 5, 10, 20) if span <= 10 * k * power)
    if span <= 10 and not (X % 1).any():
        step = 1
    first, last = np.floor(X.min(axis=0) / step) - 2, np.ceil(X.max(axis=0) / step) + 2
    return [step * np.arange(a, b + 1) for a, b in zip(first, last, strict=True)]


def _contour_lines(optimum: Optimum, xs: Floats, ys: Floats) -> Iterator[tuple[int, Floats]]:
    """The vertices of each piece of f's curve, with 0, and of the margins or the tube, with ±1."""
    problem, (first, last) = optimum.problem, np.multiply(_GRID_OFFSETS, xs[1] - xs[0])
    across, up = (np.linspace(axis[0] + first, axis[-1] - last, _GRID_NODES) for axis in (xs, ys))
    if problem.is_regression:  # the tube's curves are levels of t − f
        heights, unit = up[:, None] - optimum.boundary(across[:, None]), problem.epsilon
    else:
        heights, unit = optimum.boundary.on_grid(across, up), 1
    tracer = contourpy.contour_generator(across, up, heights)
    for level in (-1, 0, 1) if optimum.norm or problem.is_regression else ():
        yield from ((level, np.asarray(piece)) for piece in tracer.lines(level * unit))
