"""What lies in the space of the features, carried from one standardisation to another."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary, Hyperplane, Precise

from .data import Data
from .display import Display
from .ink import Place, Stroke
from .scaling import Scaling


def conversion(old: Scaling | None, new: Scaling | None) -> tuple[Floats, Floats]:
    """(a, c), such that a point at x in the old units is at a·x + c in the new ones.

    None stands for the file's own units. At most one of the two may be None.
    """
    (m, s), (n, t) = ((each.mean, each.std) if each else (0, 1) for each in (old, new))
    return np.divide(s, t), np.subtract(m, n) / t


@lru_cache(maxsize=16)  # the same object each time, so that its contours are kept
def rescaled(f: Boundary, old: Scaling | None, new: Scaling | None) -> Boundary:
    """The same decision function, for points that are given in the new units."""
    if old == new:
        return f
    a, c = conversion(new, old)
    if f.kernel.linear and f.weights is not None:
        return Hyperplane(a * f.weights, float(f.b + c @ f.weights))

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return f.on_grid(a[0] * xs + c[0], a[1] * ys + c[1])

    return Precise(lambda X: f(a * X + c), on_grid, None, f.b, f.kernel)


def rescaled_display(display: Display, old: Data, new: Data) -> Display:
    """With the ink and the user's line beside the same points as before, and the view fitted.

    Ink on a projection, which has no features for axes, stays where it is.
    """
    if old.scaling == new.scaling:
        return display
    a, c = conversion(old.scaling, new.scaling)
    display = replace(display, view=None)
    if len(a) == 1:  # the vertical axis is no feature
        a, c = np.append(a, 1), np.append(c, 0)
    elif new.task.has_targets or (len(a) > 2 and (display.solid or not display.axes)):
        return display
    elif len(a) > 2 and display.axes:
        a, c = a[list(display.axes)], c[list(display.axes)]
    if len(new.features) == 2 and display.own_line:
        w = display.own_line[:2] / a
        b = display.own_line[2] - w @ c
        display = replace(display, own_line=(float(w[0]), float(w[1]), float(b)))

    def moved(place: Place) -> Place:
        x, y = (a * place + c).tolist()
        return x, y

    return replace(
        display,
        strokes=tuple(Stroke(tuple(map(moved, each.places))) for each in display.strokes),
        notes=tuple(replace(note, at=moved(note.at)) for note in display.notes),
    )
