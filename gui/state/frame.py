"""`Frame`: an immutable snapshot of all that the plot and the panels draw. It holds the *scene*
(the data, the model's settings and the display options), its SVM solution and the selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from marginlab.solver import Solution
from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.numbers import Fractions, show_fixed
from marginlab.solver.boundary import Boundary
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part, part_for_class
from marginlab.solver.scene.projection import Projection, regression_projection
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.slices import PlotFunction
from marginlab.solver.scene.subproblem import ProblemKey
from marginlab.solver.solution import Optimum
from marginlab.solver.study.needs import BIAS, LINEAR, PLANE, first_unmet
from marginlab.solver.study.plot_projection import is_3d_plot, projection_of

if TYPE_CHECKING:
    from marginlab.solver.study.algorithm_run import MeasuredStep

NO_ROWS: Rows = np.empty(0, dtype=np.intp)
OWN_LINE_NEEDS = (LINEAR, PLANE, BIAS)


def is_overview(scene: Scene) -> bool:
    """Whether there are several classes, and no one pair of them has been chosen."""
    class_pairs = scene.class_pairs
    return len(class_pairs) > 1 and not (scene.display.shown and scene.display.shown in class_pairs)


def model_of(
    scene: Scene, solutions: Mapping[ProblemKey, Solution], known: TrainedModel | None
) -> TrainedModel:
    """Returns the trained model. An unchanged `known` one is reused, for its cached predictions."""
    if known and known.model == scene.model and known.solutions is solutions:
        return known if known.data is scene.data else known.with_data(scene.data)
    return TrainedModel(scene.data, scene.model, solutions)


@dataclass(frozen=True, eq=False)
class Sketch:
    """An extra boundary on the plot, such as an optimiser's iterate or a student's answer."""

    boundary: Boundary | None
    label: str
    rows: tuple[int, ...] = ()
    """Points to call attention to."""
    has_margins: bool = True
    """Whether the lines f = ±1 are drawn too."""
    step: "MeasuredStep | None" = None
    """A training algorithm's step. The plot marks its support vectors and errors instead."""

    @classmethod
    def of_step(cls, step: "MeasuredStep", label: str) -> Self:
        return cls(step.boundary, label, tuple(step.iterate.rows.tolist()), step=step)


@dataclass(frozen=True, eq=False)
class Frame:
    """A scene with its solution and selection. A *row* is one of the data's, and a *point* is one
    that the shown problem trains on. The selection counts rows; a solution counts points."""

    scene: Scene
    solution: Solution | None
    """The solution of the binary problem that is shown."""
    stale_solution: Solution | None = None
    """An earlier scene's solution, while this one's is being found."""
    selection: Rows = field(default_factory=lambda: NO_ROWS)
    hovered: int | None = None
    sketch: Sketch | None = None
    fractions: Fractions = False
    """Whether numbers are written as decimals, as fractions or in their exact forms."""
    solutions: Mapping[ProblemKey, Solution] = field(default_factory=dict)
    """The solutions found so far, for each pair of classes and each saved boundary."""
    is_solving: bool = False
    """Whether some solutions are still being found."""
    known_model: TrainedModel | None = None
    """An earlier trained model, whose cached predictions are reused if it is unchanged."""
    frozen_projection: Projection | None = None
    """The projection to 2-D, held fixed during a drag so that the picture does not turn."""

    @cached_property
    def is_overview(self) -> bool:
        return is_overview(self.scene)

    @cached_property
    def projection(self) -> Projection:
        solution = None if self.is_overview else self.solution or self.stale_solution
        if self.scene.data.task.has_targets:
            return regression_projection(self.scene.data, solution.answer if solution else None)
        data, display = self.scene.data, self.scene.display
        return self.frozen_projection or projection_of(data, display, solution, self.is_overview)

    @property
    def is_3d(self) -> bool:
        """Whether the plot is a three-dimensional picture."""
        return is_3d_plot(self.scene.data, self.scene.display)

    @property
    def is_number_line(self) -> bool:
        """Whether the points lie along one axis, and the other is free for the graph of f."""
        return len(self.scene.data.features) == 1 and not self.scene.data.task.has_targets

    @property
    def places(self) -> Floats:
        """The plot coordinates of every row of the data, of shape (rows, 2)."""
        return self.projection.places

    @cached_property
    def X(self) -> Floats:
        """The plot coordinates of the training points, of shape (points, 2)."""
        training = self.scene.training
        return training.X if self.projection.is_identity else self.places[training.rows]

    @property
    def y(self) -> Floats:
        return self.scene.training.y

    @property
    def selected_points(self) -> Rows:
        return self.scene.training.indices_of_rows(self.selection)

    @cached_property
    def has_own_line(self) -> bool:
        """Whether the user is trying a line of their own."""
        on = "own_line" in self.scene.display.overlays
        return on and not self.is_overview and first_unmet(self.scene, OWN_LINE_NEEDS) is None

    @property
    def hides_optimum(self) -> bool:
        """Whether the optimum is hidden because the user is trying a line of their own."""
        return self.has_own_line and not self.scene.display.revealed

    @property
    def optimum(self) -> Optimum | None:
        """The optimum, if there is one and it may be shown."""
        return self.solution.optimum if self.solution and not self.hides_optimum else None

    @property
    def answer(self) -> Optimum | None:
        """The optimum or, where the problem is not convex, an unproved KKT point."""
        return self.solution.answer if self.solution and not self.hides_optimum else None

    @property
    def step(self) -> "MeasuredStep | None":
        """The step of a training algorithm that the plot shows, if it shows one."""
        step = self.sketch.step if self.sketch else None
        # A sketch outlives the adding of a row that does not train.
        return step if step and len(step.misclassified) == len(self.scene.data) else None

    @property
    def drawn_answer(self) -> Optimum | None:
        """The answer whose margins or tube the plot shows."""
        return None if self.is_overview else self.answer

    @cached_property
    def f(self) -> PlotFunction | None:
        """The drawn answer's f, as a function of the place in the plot. A regression has none."""
        answer = self.drawn_answer
        return self.projection.function_in_plot(answer.boundary) if answer else None

    @cached_property
    def model(self) -> TrainedModel | None:
        """All the scene's subproblems together, once each has a solution, even one that failed."""
        scene, solutions = self.scene, self.solutions
        if self.solution and solutions.get(scene.class_pair) is not self.solution:
            solutions = {**solutions, scene.class_pair: self.solution}
        if not all(map(solutions.__contains__, scene.class_pairs)):
            return None
        return model_of(scene, solutions, self.known_model)

    @cached_property
    def usable_model(self) -> TrainedModel | None:
        """The model, if it can predict and may be shown."""
        model = None if self.hides_optimum else self.model
        return model if model and model.answers and not model.failure else None

    @cached_property
    def non_support_rows(self) -> Mask | None:
        """The rows that are hidden while only the support vectors are shown, or else None."""
        if "support_only" not in self.scene.display.overlays:
            return None
        spare = np.zeros(len(self.scene.data), bool)
        if optimum := self.drawn_answer:
            spare[self.scene.training.rows] = ~optimum.support
        elif self.is_overview and self.usable_model:
            rows = self.usable_model.rows_for(Use.TRAINING)
            spare[rows] = ~self.usable_model.support[rows]
        else:
            return None
        return spare

    @cached_property
    def hidden_rows(self) -> Mask | None:
        """The rows that are not drawn."""
        data, names = self.scene.data, self.scene.display.hidden
        codes = [code for code in range(len(data.classes)) if part_for_class(code) in names]
        if not codes:
            return self.non_support_rows
        hidden = np.isin(data.labels, codes)
        return hidden if self.non_support_rows is None else hidden | self.non_support_rows

    def shows(self, *parts: str) -> bool:
        """Whether the user has hidden none of these `Part`s of the display, such as the margins."""
        return self.scene.display.shows(*parts)

    def number_text(self, value: float | str, *parts: str) -> str:
        """Returns an overlay's number as text, or “?” if it or one of these parts is hidden."""
        if not self.shows(Part.KEY_NUMBERS, *parts):
            return HIDDEN_NUMBER
        return value if isinstance(value, str) else show_fixed(value, self.fractions)

    def point_number(self, point: int) -> int:
        """Returns a training point's number in the table, counted from 1."""
        return int(self.scene.training.rows[point]) + 1

    @property
    def highlighted_rows(self) -> Rows:
        """The selected rows and the hovered one."""
        rows, row = self.selection, self.hovered  # np.union1d is slow for a large selection
        return rows if row is None or row in rows else np.insert(rows, rows.searchsorted(row), row)
