"""Points on squared paper, with the answer's curves or without."""

import math
from dataclasses import dataclass, replace

import contourpy
import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

_NODES = 81


@dataclass(frozen=True, eq=False)
class Diagram:
    xs: Floats
    ys: Floats
    """The grid's lines, at one spacing along both axes."""
    points: Floats
    labels: Floats
    support: tuple[int, ...]
    curves: tuple[tuple[int, Floats], ...]
    """Each is 0 for the solid curve or ±1 for a dashed one, and the vertices of a piece of it."""
    axes: tuple[str, str] = ("x₁", "x₂")

    @property
    def size(self) -> float:
        """Of the longer side, in printer's points. A grid to draw on is the larger."""
        return 210 if self.support else 260

    @property
    def label_step(self) -> int:
        """How many of the upright lines share a label, so that labels do not touch."""
        return 1 + max(len(f"{value:g}") for value in self.xs) // 3


def diagram(problem: Problem, optimum: Optimum | None = None) -> Diagram | None:
    """None unless there are two features, or one feature and a target."""
    regression = problem.regression
    X = np.column_stack([problem.X, problem.y]) if regression else problem.X
    if X.shape[1] != 2:
        return None
    span = float(np.ptp(X, axis=0).max()) or 1.0
    power = 10.0 ** math.floor(math.log10(span / 10))
    step = next(k * power for k in (1, 2, 5, 10, 20) if span <= 10 * k * power)
    if span <= 10 and not (X % 1).any():
        step = 1
    xs, ys = (
        step * np.arange(math.floor(x.min() / step) - 2.0, math.ceil(x.max() / step) + 3)
        for x in X.T
    )
    bare = Diagram(xs, ys, X, problem.y, (), ())
    if regression:
        bare = replace(bare, labels=np.ones(len(X)), axes=("x", "t"))
    if optimum is None:
        return bare
    # Beside the grid's lines, since a level that passes through the nodes is traced raggedly.
    across, up = (np.linspace(a[0] + 1e-4 * step, a[-1] - 3e-4 * step, _NODES) for a in (xs, ys))
    if regression:  # the tube's curves are levels of t − f
        heights, unit = up[:, None] - optimum.boundary(across[:, None]), problem.epsilon
    else:
        heights, unit = optimum.boundary.on_grid(across, up), 1
    tracer = contourpy.contour_generator(across, up, heights)
    levels = (-1, 0, 1) if optimum.norm or regression else ()
    curves = tuple((k, np.asarray(piece)) for k in levels for piece in tracer.lines(k * unit))
    return replace(bare, support=tuple(np.flatnonzero(optimum.support).tolist()), curves=curves)
