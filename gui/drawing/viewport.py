"""Converts between a plot's data coordinates and screen pixels, and works out its zoom, pan and
grid lines."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.problem import MAX_COORDINATE
from marginlab.solver.scene.display import ViewRange

_GRID_PIXELS = (30, 46)
"""The least distance between grid lines: in a small plot, and in any other."""


def view_around(X: Floats, equal_aspect: bool = True) -> ViewRange:
    """A view of all the points, with room around them."""
    low, high = (X.min(axis=0), X.max(axis=0)) if len(X) else (np.full(2, -3.0), np.full(2, 3.0))
    middle, half = (low + high) / 2, (high - low) / 2
    longest = half.max() or 2.0
    half = np.maximum(half, 0.3 * longest) if equal_aspect else np.where(half > 0, half, longest)
    half = np.maximum(half * (1.6 if len(X) < 12 else 1.2), 1e-12 * np.abs(middle))
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    return ViewRange(left, right, bottom, top, equal_aspect)


@dataclass(frozen=True)
class Viewport:
    """The range of the plot's two axes (`view`), and the pixels (`rect`) that show it."""

    view: ViewRange
    rect: QRectF

    @classmethod
    def showing(cls, view: ViewRange, rect: QRectF) -> "Viewport":
        """Returns a viewport of all of `view`, widened along one axis if the aspect is equal."""
        if not view.equal_aspect:
            return cls(view, rect)
        unit = cls(view, rect).pixel_size.max()
        x, y = (view.left + view.right) / 2, (view.bottom + view.top) / 2
        dx, dy = unit * rect.width() / 2, unit * rect.height() / 2
        return cls(ViewRange(x - dx, x + dx, y - dy, y + dy), rect)

    @cached_property
    def pixel_size(self) -> Floats:
        """The size of a pixel along each axis."""
        view, rect = self.view, self.rect
        spans: Floats = np.array([view.right - view.left, view.top - view.bottom], float)
        spans /= (max(rect.width(), 1), max(rect.height(), 1))
        spans.flags.writeable = False
        return spans

    @cached_property
    def _transform(self) -> tuple[Floats, Floats, Floats]:
        """The top left corner in the plane, a pixel's signed size, and that corner in pixels."""
        corner, pixel = (self.view.left, self.view.top), (self.rect.left(), self.rect.top())
        return np.array(corner, float), self.pixel_size * (1, -1), np.array(pixel)

    def to_pixels(self, X: ArrayLike) -> Floats:
        corner, step, pixel = self._transform
        pixels: Floats = (np.asarray(X) - corner) / step + pixel
        return pixels

    def to_plane(self, pixels: ArrayLike) -> Floats:
        """Returns the data coordinates of these pixels."""
        corner, step, pixel = self._transform
        places: Floats = (np.asarray(pixels) - pixel) * step + corner
        return places

    def corners(self) -> Floats:
        v = self.view
        return np.array(
            [[v.left, v.bottom], [v.right, v.bottom], [v.right, v.top], [v.left, v.top]]
        )

    def zoomed(self, factor: float, about: Floats) -> ViewRange | None:
        """Returns the view magnified around the point `about`; None if it is too fine or large."""
        return self._view_with_corners(about + (self.corners()[[0, 2]] - about) / factor)

    def panned(self, pixels: Floats) -> ViewRange | None:
        """Returns the view after it is dragged by these pixels; None if it is too far out."""
        return self._view_with_corners(self.corners()[[0, 2]] - pixels * self.pixel_size * (1, -1))

    def _view_with_corners(self, ends: Floats) -> ViewRange | None:
        """The view with these corners; None if it is finer than floating point, or far too
        large."""
        size, reach = ends[1] - ends[0], np.abs(ends).max(axis=0)
        if not ((size > 1e-12 * reach + 1e-30).all() and reach.max() < 100 * MAX_COORDINATE):
            return None
        (left, bottom), (right, top) = ends.tolist()
        return ViewRange(left, right, bottom, top, self.view.equal_aspect)

    def in_view(self, pixels: Floats, beyond: float = 0) -> np.ndarray:
        """Returns a mask of the pixels (n, 2) that are in view, or at most `beyond` outside."""
        x, y, r = pixels[:, 0], pixels[:, 1], self.rect.adjusted(-beyond, -beyond, beyond, beyond)
        return np.asarray((x >= r.left()) & (x <= r.right()) & (y >= r.top()) & (y <= r.bottom()))

    def grid_steps(self, scale: float = 1) -> Floats:
        """The distance between grid lines along each axis: 1, 2 or 5 times a power of ten."""
        sixth = min(self.rect.width(), self.rect.height()) / 6
        least = self.pixel_size * min(max(sixth, _GRID_PIXELS[0] * scale), _GRID_PIXELS[1] * scale)
        decades: Floats = 10.0 ** np.floor(np.log10(least))
        leading: Floats = np.take([1.0, 2, 5, 10], np.searchsorted([1, 2, 5], least / decades))
        return decades * leading

    def grid_lines(self, axis: int, scale: float) -> tuple[list[float], float]:
        """The values of the grid lines along an axis, and the step between them."""
        step, (low, high) = float(self.grid_steps(scale)[axis]), self.corners()[[0, 2], axis]
        return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)], step

    def round_points(self, X: Floats, steps: Floats | None = None) -> Floats:
        """Returns the points snapped to `steps`, if given, and rounded to a pixel's precision."""
        if steps is not None:
            X = np.round(X / steps) * steps
        digits = [-math.floor(math.log10(unit)) for unit in self.pixel_size]
        return np.stack([np.round(X[..., axis], digits[axis]) + 0.0 for axis in (0, 1)], axis=-1)
