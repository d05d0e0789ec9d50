"""Everything that one drawing of the plot shows."""

from dataclasses import dataclass, field

import numpy as np

from marginlab.solver import Solution
from marginlab.solver.basics.arrays import Mask, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum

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
    scene: Scene
    solution: Solution | None
    stale: Solution | None = None
    """An earlier scene's solution, while this one's is being found."""
    selection: Rows = field(default_factory=lambda: NO_ROWS)
    hovered: int | None = None
    sketch: Sketch | None = None
    fractions: bool = False

    @property
    def concealed(self) -> bool:
        """While users try a line of their own, the optimum stays hidden until they reveal it."""
        overlays = self.scene.overlays
        return "own_line" in overlays and "reveal" not in overlays and self.scene.kernel.linear

    @property
    def optimum(self) -> Optimum | None:
        """The optimum, if there is one and it may be shown."""
        return self.solution.optimum if self.solution and not self.concealed else None

    @property
    def hidden(self) -> Mask | None:
        """The points that are not drawn, while only support vectors are wanted."""
        optimum = self.optimum
        return ~optimum.support if optimum and "support_only" in self.scene.overlays else None

    @property
    def pointed_at(self) -> Rows:
        """The selected rows and the hovered one."""
        return (
            self.selection if self.hovered is None else np.union1d(self.selection, [self.hovered])
        )
