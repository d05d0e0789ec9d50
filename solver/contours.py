"""The curves f = −1, 0 and +1 of a curved boundary, within a view."""

from dataclasses import dataclass
from typing import cast

import contourpy
import numpy as np

from .arrays import Floats
from .boundary import Boundary, Expansion
from .scene import View


@dataclass(frozen=True)
class Contours:
    lines: dict[int, list[Floats]]
    """The curves at each of the levels −1, 0 and 1."""
    positive: list[Floats]
    """Closed curves that bound f > 0 by the even–odd rule."""
    band: list[Floats]
    """The same for −1 < f < 1."""


def grid(view: View, columns: int, rows: int) -> tuple[Floats, Floats]:
    return np.linspace(view.left, view.right, columns), np.linspace(view.bottom, view.top, rows)


def contours(f: Boundary, view: View, columns: int, rows: int) -> Contours:
    xs, ys = grid(view, columns, rows)
    if isinstance(f, Expansion):
        reach = f.kernel.gamma**-0.5
        xs, ys = _refined(xs, f.vectors[:, 0], reach), _refined(ys, f.vectors[:, 1], reach)
    values = np.ma.masked_invalid(f.on_grid(xs, ys))  # a typed Φ may be undefined in places
    tracer = contourpy.contour_generator(xs, ys, values, line_type="Separate")

    def region(low: float, high: float) -> list[Floats]:
        polygons, offsets = cast("tuple[list[Floats], list[list[int]]]", tracer.filled(low, high))
        return [
            c for p, cuts in zip(polygons, offsets, strict=True) for c in np.split(p, cuts[1:-1])
        ]

    lines = {level: cast("list[Floats]", tracer.lines(level)) for level in (-1, 0, 1)}
    return Contours(lines, region(0, np.inf), region(-1, 1))


def _refined(nodes: Floats, centres: Floats, reach: float) -> Floats:
    """Add grid lines where a support vector's bump is narrow enough to slip between them."""
    step = nodes[1] - nodes[0]
    if reach > 4 * step:
        return nodes
    extra = (centres[:, None] + reach * np.linspace(-2, 2, 9)).ravel()
    _, distinct = np.unique(np.round((extra - nodes[0]) / (step / 4)), return_index=True)
    return np.union1d(nodes, extra[distinct].clip(nodes[0], nodes[-1]))
