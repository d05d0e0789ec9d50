"""Works out where a lesson's marks (labelled points, arrows and circles) lie on the plot."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import ProblemKey
from marginlab.solver.solution import Solution

from .expressions import Evaluator
from .quantities import SolvedScene


@dataclass(frozen=True, eq=False)
class PlacedMark:
    """A `PlotMark`, with its places as arrays of shape (2,)."""

    at: Floats
    to: Floats | None
    radius: float | None
    label: str
    colour: str


def placed_marks(scene: Scene, solutions: Mapping[ProblemKey, Solution]) -> list[PlacedMark]:
    """The scene's marks, without those whose expressions give no place in it."""
    evaluator, placed = Evaluator(SolvedScene(scene, solutions)), []

    def numbers(expression: str, count: int) -> Floats:
        return np.asarray(evaluator.evaluate(expression), float).reshape(count)

    for mark in scene.display.marks if len(scene.data.features) <= 2 else ():
        with suppress(ValueError):  # an InputError, or a value of the wrong shape
            to = numbers(mark.to, 2) if mark.to else None
            radius = float(numbers(mark.radius, 1)[0]) if mark.radius else None
            placed.append(PlacedMark(numbers(mark.at, 2), to, radius, mark.label, mark.colour))
    return placed
