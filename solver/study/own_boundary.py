"""The line or formula that the user gives, scored at every row of a scene."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.exact.given import as_curve, as_line, scores, values_of
from marginlab.solver.scene.scene import Scene

from .own_line import line_of


@dataclass(frozen=True, eq=False)
class Scored:
    """NaN stands where a query has no y, or the formula has no value."""

    f: Floats
    margins: Floats
    """yₙf(xₙ)."""
    distances: Floats
    """yₙf(xₙ)/‖w‖, where f is w·Φ(x) + b with the scene's own Φ."""
    xi: Floats
    objective: float | None
    """Over the training points, where there is such a w."""


def formula_of(scene: Scene) -> Hyperplane | None:
    """None where none is typed, or where it does not suit these data."""
    try:
        return as_curve(scene.display.own_formula, len(scene.data.features))
    except InputError:
        return None


def with_formula(scene: Scene, text: str) -> Scene:
    if text := text.strip():
        as_curve(text, len(scene.data.features))
    return scene.but(own_formula=text)


def score_own(scene: Scene) -> Scored | None:
    """Your Formula's scores if it is on, or else Your Line's."""
    overlays, problem = scene.display.overlays, scene.problem
    if "own_formula" in overlays and (f := formula_of(scene)):
        line = as_line(problem(), scene.display.own_formula)
    elif "own_line" in overlays and scene.model.kernel.linear and len(scene.data.features) == 2:
        f = line = line_of(scene)
    else:
        return None
    values, y = values_of(f, scene.data.X), scene.data.signs(scene.class_pair)
    values[~np.isfinite(values)] = np.nan
    margins = np.where(y, y * values + 0.0, np.nan)
    norm = float(np.linalg.norm(line.weights)) if line else None
    objective = scores(problem(), values[scene.training.rows], norm).objective
    return Scored(
        values, margins, margins / (norm or np.nan), np.maximum(0, 1 - margins), objective
    )
