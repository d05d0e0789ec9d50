"""Traces contours of a nonlinear decision function f for the plot: the decision boundary f = 0, the
margins f = ±1, and the regions between them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias, cast

import contourpy
import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.boundary import KernelSum
from marginlab.solver.kernels import TransformKernel

from .display import ViewRange
from .grid_evaluation import evaluate_on_grid, kernel_values_per_node, rbf_reach, rbf_width
from .slices import PlotFunction

_NEGLIGIBLE_SUM = 1e-11  # beside the largest α, a sum of RBF terms this small is only rounding
_MOST_CROSSINGS = 8  # past this a typed Φ ripples faster than cells can show, so fewer will do
_MOST_CHECKED = 20_000  # vertices of one level that are moved onto the true curve
_MOST_KERNEL_VALUES = 20_000_000  # for one grid: more would hold up the window for over 0.2 s
_FEW_VERTICES = 300  # so few are quicker to draw than to thin
_ContourArrays: TypeAlias = tuple[list[Floats | None], list[np.ndarray | None]]


@dataclass(frozen=True, eq=False)
class Curves:
    """Any number of curves, end to end in one array."""

    points: Floats
    joined: Mask
    """Whether each point is joined to the next."""

    @classmethod
    def from_offsets(cls, points: Floats | None, offsets: np.ndarray | None) -> "Curves":
        if points is None or offsets is None:
            return cls(np.empty((0, 2)), np.empty(0, dtype=bool))
        joined = np.ones(len(points), dtype=bool)
        joined[offsets[1:] - 1] = False
        return cls(points, joined)

    def __add__(self, other: "Curves") -> "Curves":
        return Curves(np.vstack([self.points, other.points]), np.append(self.joined, other.joined))

    def spans(self) -> list[tuple[int, int]]:
        """Where each curve starts and ends in `points`."""
        breaks = (~self.joined[:-1]).nonzero()[0].tolist()
        return list(pairwise([0, *(last + 1 for last in breaks), len(self.points)]))

    def where(self, kept: Mask) -> "Curves":
        return Curves(self.points[kept], (self.joined & np.roll(kept, -1))[kept])

    def simplified(self, unit: Floats) -> "Curves":
        """The curves with fewer vertices, within a tenth of a `unit` (2,) along each axis."""
        curves = self
        for _ in range(3 if len(self.points) > _FEW_VERTICES else 0):
            P, joined = curves.points / unit, curves.joined
            out, chord = P[1:-1:2] - P[:-2:2], P[2::2] - P[:-2:2]
            area = np.abs(out[:, 0] * chord[:, 1] - out[:, 1] * chord[:, 0])
            kept = np.ones(len(P), dtype=bool)
            kept[1:-1:2] = (area >= 0.1 * np.hypot(*chord.T)) | ~(joined[:-2:2] & joined[1:-1:2])
            curves = Curves(curves.points[kept], joined[kept])
        return curves


class Contours:
    """Marching squares on about `columns` × `rows` cells. Each part is traced on demand."""

    def __init__(self, f: PlotFunction, view: ViewRange, columns: int, rows: int) -> None:
        self.f = f
        if (share := _MOST_KERNEL_VALUES / max(columns * rows * kernel_values_per_node(f), 1)) < 1:
            columns, rows = (max(int(count * share**0.5), 16) for count in (columns, rows))
        self._evaluate_grid(view, columns, rows)
        typed = isinstance(f.kernel.family, TransformKernel)
        if typed and _crossing_percentage(self.values) > _MOST_CROSSINGS:
            self._evaluate_grid(view, columns // 3 + 1, rows // 3 + 1)
        self.has_undefined = bool(np.isnan(self.values).any())
        """Whether Φ is undefined somewhere in the view."""
        faint = self._negligible_nodes()
        self.has_unsigned = faint is not None
        """Whether somewhere in the view f is too near 0 to have a sign."""
        self._all = self._signed = self._generator_for(self.values)
        if faint is not None:
            self._signed = self._generator_for(np.where(faint, np.nan, self.values))

    @cached_property
    def lines(self) -> dict[int, Curves]:
        """The curves at each of the levels −1, 0 and 1."""
        return {level: self._trace_level(level).simplified(self._cell / 3) for level in (-1, 0, 1)}

    @cached_property
    def positive_region(self) -> Curves:
        """Closed curves that bound f > 0 by the even–odd rule."""
        return _region_outline(self._signed, 0, np.inf)

    @cached_property
    def signed_region(self) -> Curves:
        """Closed curves that bound the region where f is far enough from 0 to trust its sign."""
        return _region_outline(self._signed, -np.inf, np.inf)

    @cached_property
    def between_margins(self) -> Curves:
        """Closed curves that bound the region between the margins, −1 < f < 1."""
        return _region_outline(self._all, -1, 1)

    def _evaluate_grid(self, view: ViewRange, columns: int, rows: int) -> None:
        self._cell = np.array([(view.right - view.left) / columns, (view.top - view.bottom) / rows])
        self.xs = _grid_lines(self.f, 0, view.left, view.right, columns)
        self.ys = _grid_lines(self.f, 1, view.bottom, view.top, rows)
        self.values = evaluate_on_grid(self.f, self.xs, self.ys)

    def _generator_for(self, values: Floats) -> contourpy.ContourGenerator:
        return _contour_generator(self.xs, self.ys, values)

    def _negligible_nodes(self) -> Mask | None:
        """The nodes at which f is only rounding error, or None if there are none.

        Far from every support vector an RBF's f is b, and symmetry can make b zero.
        """
        f = self.f
        if not (isinstance(f, KernelSum) and len(f.vectors) and rbf_width(f)):
            return None
        sizes = np.abs(f.coefficients)
        floor = _NEGLIGIBLE_SUM * min(1, sizes.max())
        if abs(f.b) > floor:
            return None
        total = replace(f, coefficients=sizes, b=0.0, diameter=math.inf)
        faint = evaluate_on_grid(total, self.xs, self.ys) < 100 * floor
        return faint if faint.any() else None

    def _trace_level(self, level: int) -> Curves:
        curves = _level_curves(self._all if level else self._signed, level)
        if not self.f.kernel.family.has_feature_map or len(curves.points) > _MOST_CHECKED:
            return curves
        if isinstance(self.f.kernel.family, TransformKernel):
            curves = self._refined_by_bisection(curves, level)
        for ridge, beside in self._ridges:
            before, on, after = beside - level
            with np.errstate(invalid="ignore", over="ignore"):
                curves += ridge.where((before * after > 0) & (on * before <= 0.01 * before**2))
        return curves

    def _refined_by_bisection(self, curves: Curves, level: int) -> Curves:
        """Move each vertex along its cell's edge onto the curve. A typed Φ such as 1/x can jump
        over a level without ever equalling it; those vertices are dropped."""
        low, high = curves.points.copy(), curves.points.copy()
        for axis, nodes in enumerate((self.xs, self.ys)):
            at, hair = curves.points[:, axis], 1e-6 * self._cell[axis]
            low[:, axis] = nodes[(nodes.searchsorted(at + hair, "right") - 1).clip(0)]
            high[:, axis] = nodes[nodes.searchsorted(at - hair).clip(max=len(nodes) - 1)]
        low_is_above, misses = self.f(low) > level, []
        bracketed = low_is_above != (self.f(high) > level)
        for _ in range(12):
            middle = (low + high) / 2
            miss = self.f(middle) - level
            moves_low = ((miss > 0) == low_is_above)[:, None]
            low, high = np.where(moves_low, middle, low), np.where(moves_low, high, middle)
            misses.append(np.abs(miss))
        # On the way to a root the miss shrinks; on the way to a pole it grows.
        pole = bracketed & (np.min(misses[-4:], axis=0) > np.max(misses[:2], axis=0))
        points = np.where(bracketed[:, None], middle, curves.points)
        return Curves(points, curves.joined).where(~pole)

    @cached_property
    def _ridges(self) -> list[tuple[Curves, Floats]]:
        """Crests and troughs of f near a level, each with f one cell before it, on it and after it.

        Where f reaches a level and turns back within a cell, no change of sign shows it. Points
        on one line give such margins: f = 2x₁² − 1 only touches −1.
        """
        found, steps = [], np.diag(self._cell)
        for axis, nodes in enumerate((self.xs, self.ys)):
            near = _turns_near_a_level(self.values.swapaxes(0, axis)).swapaxes(0, axis)
            if near.any() and near.sum() < _MOST_CHECKED / 4:
                slope = np.gradient(self.values, nodes, axis=1 - axis)
                ridge = _level_curves(self._generator_for(np.where(near, slope, np.nan)), 0)
                beside = np.array(
                    [[self.f(ridge.points + k * s) for k in (-1, 0, 1)] for s in steps]
                )
                with np.errstate(invalid="ignore"):
                    bends = np.abs(np.diff(beside, 2, axis=1)[:, 0]) * [[1.01], [1]]
                # A slanted ridge crosses both axes; the one that it crosses more squarely keeps it.
                mine = bends[axis] > bends[1 - axis]
                found.append((ridge.where(mine), beside[axis][:, mine]))
        return found


def positive_region(xs: Floats, ys: Floats, values: Floats) -> tuple[Curves, Curves]:
    """The closed curves around where these values on a grid are above 0, and where they are 0."""
    tracer = _contour_generator(xs, ys, values)
    cell = np.array([xs[1] - xs[0], ys[1] - ys[0]])
    return _region_outline(tracer, 0, np.inf), _level_curves(tracer, 0).simplified(cell / 2)


def _contour_generator(xs: Floats, ys: Floats, values: Floats) -> contourpy.ContourGenerator:
    """A contour generator, built directly: contourpy takes longer to check than to trace."""
    x, y = np.empty((2, *values.shape))
    x[:], y[:] = xs, ys[:, None]
    return contourpy.SerialContourGenerator(
        x,
        y,
        values,
        np.isnan(values),
        corner_mask=True,
        line_type=contourpy.LineType.ChunkCombinedOffset,
        fill_type=contourpy.FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )


def _crossing_percentage(values: Floats) -> int:
    """The percentage of neighbouring nodes with a level between them."""
    zones = np.digitize(values, (-1, 0, 1)).astype(np.int8)
    changes = np.count_nonzero(np.diff(zones)) + np.count_nonzero(np.diff(zones, axis=0))
    return int(50 * changes // values.size)


def _turns_near_a_level(values: Floats) -> Mask:
    """The nodes around each place where a row of values turns back close to −1, 0 or 1."""
    rises = values[:, 1:] > values[:, :-1]
    row, column = np.divmod(np.flatnonzero(rises[:, 1:] != rises[:, :-1]), rises.shape[1] - 1)
    before, on, after = (values[row, column + k] for k in range(3))
    close = np.abs(on - on.round().clip(-1, 1)) < np.abs(before - 2 * on + after)
    near = np.zeros(values.shape, dtype=bool)
    near[row[close, None], (column[close, None] + np.arange(-1, 4)).clip(0, rises.shape[1])] = True
    return near


def _level_curves(tracer: contourpy.ContourGenerator, level: float) -> Curves:
    (points,), (offsets,) = cast("_ContourArrays", tracer.lines(level))
    return Curves.from_offsets(points, offsets)


def _region_outline(tracer: contourpy.ContourGenerator, low: float, high: float) -> Curves:
    (points,), (offsets,) = cast("_ContourArrays", tracer.filled(low, high))
    return Curves.from_offsets(points, offsets)


def _grid_lines(f: PlotFunction, axis: int, low: float, high: float, count: int) -> Floats:
    """About `count` lines from low to high, placed where f has something to show."""
    step = (high - low) / count
    # Fixed in the plane, the lines don't shimmer in a pan. One runs just beside each axis,
    # where √x, log x and 1/x end and symmetric boundaries cross.
    first = low - low % step + step * (1 + 2 * axis) / 1000
    nodes = first + step * np.arange(count + 1)
    if isinstance(f, KernelSum) and (width := rbf_width(f)) and width < 3 * step:
        # Narrow RBF peaks would slip between those lines, and f is flat everywhere else.
        reach = rbf_reach(f, width)
        centres = np.sort(f.vectors[:, axis])
        starts, ends = (centres - reach).clip(low, high), (centres + reach).clip(low, high)
        starts[1:] = np.maximum(starts[1:], ends[:-1])
        covered = np.append(0, np.cumsum(ends - starts))
        wanted = np.linspace(0, covered[-1], min(count, math.ceil(8 * covered[-1] / width)) + 1)
        stretch = (covered.searchsorted(wanted) - 1).clip(0)
        gaps = (starts[1:] - ends[:-1] > step).nonzero()[0]
        within = starts[stretch] + (wanted - covered[stretch])
        nodes = np.unique(
            np.concatenate([within, ends[gaps], starts[gaps + 1], nodes[[count // 2]]])
        )
    first, last = nodes.searchsorted((low + step / 1e4, high - step / 1e4))
    return np.concatenate([[low], nodes[first:last], [high]])
