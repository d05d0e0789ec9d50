"""Everything that one drawing of the plot shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from marginlab.solver import Solution
from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.numbers import Fractions
from marginlab.solver.boundary import Boundary
from marginlab.solver.learning.machine import Machine
from marginlab.solver.scene.posed import Name
from marginlab.solver.scene.projection import Projection
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum, Status

NO_ROWS: Rows = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Sketch:
    """A boundary that is not the answer, such as one of an optimiser's iterates."""

    boundary: Boundary | None
    label: str
    rows: tuple[int, ...] = ()
    """Points to call attention to."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A *row* is one of the data's. A *point* is one of those that the shown problem trains on.

    The selection counts rows, and a solution counts points.
    """

    scene: Scene
    solution: Solution | None
    """Of the problem that is shown."""
    stale: Solution | None = None
    """An earlier scene's solution, while this one's is being found."""
    selection: Rows = field(default_factory=lambda: NO_ROWS)
    hovered: int | None = None
    sketch: Sketch | None = None
    fractions: Fractions = False
    solutions: Mapping[Name, Solution] = field(default_factory=dict)
    """Of all the scene's problems that have one so far: each pair of classes, and each pin."""

    @cached_property
    def projection(self) -> Projection:
        return Projection.chosen(self.scene.data, self.scene.display.axes)

    @cached_property
    def places(self) -> Floats:
        """Where each row is drawn."""
        return self.projection(self.scene.data.X)

    @cached_property
    def X(self) -> Floats:
        """Where each point is drawn."""
        return self.projection(self.scene.training.X)

    @property
    def y(self) -> Floats:
        return self.scene.training.y

    @property
    def selected_points(self) -> Rows:
        return self.scene.training.points_of(self.selection)

    @property
    def concealed(self) -> bool:
        """While users try a line of their own, the optimum stays hidden until they reveal it."""
        display = self.scene.display
        trying = "own_line" in display.overlays and self.scene.model.kernel.linear
        return trying and not display.revealed

    @property
    def optimum(self) -> Optimum | None:
        """The optimum, if there is one and it may be shown."""
        return self.solution.optimum if self.solution and not self.concealed else None

    @cached_property
    def machine(self) -> Machine | None:
        """All the scene's problems together, once each has an answer that may be shown."""
        if self.concealed or not all(c in self.solutions for c in self.scene.contrasts):
            return None
        machine = Machine(self.scene.data, self.scene.model, self.solutions)
        return machine if machine.status == Status.OPTIMAL else None

    @property
    def hidden(self) -> Mask | None:
        """The rows that are not drawn, while only support vectors are wanted."""
        if "support_only" not in self.scene.display.overlays or not (optimum := self.optimum):
            return None
        hidden = np.zeros(len(self.scene.data), bool)
        hidden[self.scene.training.rows] = ~optimum.support
        return hidden

    @property
    def pointed_at(self) -> Rows:
        """The selected rows and the hovered one."""
        return (
            self.selection if self.hovered is None else np.union1d(self.selection, [self.hovered])
        )
