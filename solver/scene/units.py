"""When standardisation of the features changes, converts what is drawn on the plot to the new
units: decision functions, pen strokes and labels (*ink*), and the line that the user drew."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary, Hyperplane, PreciseFunction

from .data import Data
from .display import Display
from .ink import Place, Viewpoint
from .scaling import Scaling


def unit_conversion(old: Scaling | None, new: Scaling | None) -> tuple[Floats, Floats]:
    """(a, c), such that a point at x in the old units is at a·x + c in the new ones.

    None stands for the file's own units. At most one of the two may be None.
    """
    (m, s), (n, t) = ((each.mean, each.std) if each else (0, 1) for each in (old, new))
    return np.divide(s, t), np.subtract(m, n) / t


@lru_cache(maxsize=16)  # the same object each time, so that its contours are kept
def rescaled_boundary(f: Boundary, old: Scaling | None, new: Scaling | None) -> Boundary:
    """The same decision function, for points that are given in the new units."""
    if old == new:
        return f
    a, c = unit_conversion(new, old)
    if f.kernel.is_linear and f.weights is not None:
        return Hyperplane(a * f.weights, float(f.b + c @ f.weights))

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return f.on_grid(a[0] * xs + c[0], a[1] * ys + c[1])

    return PreciseFunction(lambda X: f(a * X + c), on_grid, None, f.b, f.kernel)


def rescaled_display(display: Display, old: Data, new: Data) -> Display:
    """The display with its ink and the user's line in the new units, and its zoom reset.

    Ink on a projection, which has no features for axes, stays where it is.
    """
    if old.scaling == new.scaling:
        return display
    a, c = unit_conversion(old.scaling, new.scaling)
    display = replace(display, view=None)
    if len(a) == 2 and not new.task.has_targets and display.own_line:
        w = display.own_line[:2] / a
        b = display.own_line[2] - w @ c
        display = replace(display, own_line=(float(w[0]), float(w[1]), float(b)))

    def moved(place: Place, viewpoint: Viewpoint | None) -> Place:
        if len(a) == 1:  # the vertical axis is no feature
            return float(a[0] * place[0] + c[0]), place[1]
        axes = (0, 1) if len(a) == 2 else (viewpoint or display).axes
        if new.task.has_targets or not axes or max(map(abs, axes)) >= len(a):
            return place
        x, y = (a[list(axes)] * place + c[list(axes)]).tolist()
        return x, y

    strokes = []
    for stroke in display.strokes:
        places = tuple(moved(place, stroke.viewpoint) for place in stroke.places)
        strokes.append(replace(stroke, places=places))
    notes = (replace(note, at=moved(note.at, note.viewpoint)) for note in display.notes)
    return replace(display, strokes=tuple(strokes), notes=tuple(notes))
