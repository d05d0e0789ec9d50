"""Scores a decision boundary that the user proposes, at every data point. It is either typed (Your
Formula, in the window) or dragged on the plot (Your Line)."""

import math
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.scores import hinge_loss

from . import boundary_scores as scoring
from .own_line import current_line


def formula_of(scene: Scene) -> Hyperplane | None:
    """Your Formula as a function of the file's own units. None if it is empty or does not suit
    the data."""
    try:
        return scoring.formula_boundary(scene.display.own_formula, len(scene.data.features))
    except InputError:
        return None


def with_formula(scene: Scene, text: str) -> Scene:
    """The scene with this text as Your Formula. InputError says why it is not a formula."""
    if text := text.strip():
        scoring.formula_boundary(text, len(scene.data.features))
    return scene.but(own_formula=text)


def score_own_boundary(scene: Scene) -> scoring.BoundaryScores | None:
    """The scores of Your Formula if it is on, or else of Your Line. The objective is that of the
    training points, and the arrays have an entry for every row."""
    overlays, problem = scene.display.overlays, scene.problem
    if not scene.data.task.has_classes:
        return None
    if "own_formula" in overlays and (f := formula_of(scene)):
        line = scoring.formula_hyperplane(problem(), scene.display.own_formula)
        X, scaling = scene.data.in_file_units, scene.data.scaling
        if line and scaling:  # its w must be in the features that the model sees
            scaled = rescaled_boundary(line, None, scaling)
            line = scaled if isinstance(scaled, Hyperplane) else None
    elif "own_line" in overlays and scene.model.kernel.is_linear and len(scene.data.features) == 2:
        f = line = current_line(scene)
        X = scene.data.X
    else:
        return None
    values, y = scoring.snapped_values(f, X), scene.data.signs(scene.class_pair)
    values[~np.isfinite(values)] = np.nan
    margins = np.where(y, y * values + 0.0, np.nan)
    norm = math.hypot(*line.weights) if line else None
    training = scoring.score_values(problem(), values[scene.training.rows], norm)
    return replace(training, f=values, margins=margins, xi=hinge_loss(margins))
