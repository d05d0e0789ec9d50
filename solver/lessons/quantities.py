"""The named quantities, such as `margin` and `alpha`, that a lesson's text can quote, as in
{{margin}}. Each is computed from the scene: the data and the model that are on the screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.learning.leave_one_out import leave_one_out
from marginlab.solver.learning.param_grid import ParameterGrid
from marginlab.solver.learning.probability import PlattSigmoid, platt_scaling
from marginlab.solver.learning.roc_curves import auc
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import with_fresh_test_points
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import ProblemKey, SolutionCache
from marginlab.solver.scores import ClassificationScore
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.study import needs
from marginlab.solver.study.algorithm_run import RecordedRun
from marginlab.solver.study.boundary_scores import BoundaryScores
from marginlab.solver.study.gram import eigenvalues
from marginlab.solver.study.own_line import current_line, score_line
from marginlab.solver.study.path import c_path
from marginlab.solver.study.perceptron import perceptron_lines
from marginlab.solver.study.removal import Retraining
from marginlab.solver.tasks import UNLABELLED
from marginlab.solver.text.status_messages import status_sentence

Quantity: TypeAlias = float | bool | str | np.generic | NDArray[Any] | None
"""None where there is no such thing, like the margin when w = 0."""

T = TypeVar("T")

FRESH_POINTS = 1000
FOLDS = 10  # as the study view that tunes C and γ has at first
_MAX_EIGENVALUE_POINTS = 2000


def or_raise(value: T | None, reason: str) -> T:
    if value is None:
        raise InputError(reason)
    return value


@dataclass(frozen=True, eq=False)
class SolvedScene:
    """A scene with its solutions. A property that it lacks raises an `InputError` that says why."""

    scene: Scene
    solutions: Mapping[ProblemKey, Solution]
    selection: tuple[int, ...] = ()
    original: Scene | None = None
    """The scene that the slide was written for, before the student's edits."""

    @classmethod
    def of(cls, scene: Scene, selection: tuple[int, ...]) -> Self:
        return cls(scene, SolutionCache().solve(scene.problems()), selection)

    @property
    def solution(self) -> Solution:
        return or_raise(self.solutions.get(self.scene.class_pair), "Not solved.")

    @property
    def optimum(self) -> Optimum:
        if self.solution.optimum is None:
            raise InputError(status_sentence(self.solution, self.scene.names))
        return self.solution.optimum

    @property
    def w(self) -> Floats:
        if (w := self.optimum.boundary.weights) is None or self.scene.model.kernel.name == "poly":
            raise InputError("With this kernel, w is not a vector of the plane.")
        return w

    @cached_property
    def trained(self) -> TrainedModel:
        if not all(class_pair in self.solutions for class_pair in self.scene.class_pairs):
            raise InputError("Not solved.")
        trained = TrainedModel(self.scene.data, self.scene.model, self.solutions)
        if trained.failure or not trained.answers:
            raise InputError(status_sentence(trained.failure or self.solution, self.scene.names))
        return trained

    @property
    def overall_score(self) -> ClassificationScore | None:
        """The training score, if the plot shows several classes rather than one pair of them."""
        pairs = self.scene.class_pairs
        overview = len(pairs) > 1 and self.scene.display.shown not in pairs
        return self.trained.class_score(Use.TRAINING) if overview else None

    @cached_property
    def platt(self) -> PlattSigmoid:
        return platt_scaling(self.trained.data, self.trained.model, self.scene.class_pair)

    @cached_property
    def training_trace(self) -> RecordedRun:
        return RecordedRun(self.scene)

    @property
    def selected_row(self) -> int:
        if len(self.selection) != 1:
            raise InputError("Select one point.")
        return self.selection[0]

    def training_index(self, row: int) -> int:
        """The index of this row of the data among the points that train."""
        if not len(points := self.scene.training.indices_of_rows(np.array([row]))):
            raise InputError(f"Point {row + 1} does not train.")
        return int(points[0])

    def entry_for(self, values: Floats | None, row: int) -> Quantity:
        """The row's entry among these values, which are for the points that train."""
        point = self.training_index(row)
        return None if values is None else values[point]

    def checked_scene(self, *others: needs.Need) -> Scene:
        """Returns the scene, or raises unless it has classes and meets the other needs."""
        needs.require(self.scene, needs.CLASSES, *others)
        return self.scene

    @cached_property
    def own_line(self) -> Hyperplane:
        """The line that the student has placed on the plot."""
        return current_line(self.checked_scene(needs.PLANE, needs.LINEAR))

    @property
    def own_scores(self) -> BoundaryScores:
        return or_raise(score_line(self.own_line, self.scene.problem()), "There are no points.")

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return self.scene.model.kernel.family.gram(X, Z)


def _b_interval(solved: SolvedScene) -> Quantity:
    low, high = solved.optimum.b_range
    return f"{show(low)} to {show(high)}" if low < high else f"{show(low)} alone"


def _perceptron_margin(solved: SolvedScene) -> Quantity:
    training = solved.checked_scene(needs.PLANE, needs.LINEAR).training
    lines = perceptron_lines(training.X, training.y)
    return max((line.margin for line in lines if line.converged and line.margin), default=None)


def _hard_from(solved: SolvedScene) -> Quantity:
    training = solved.checked_scene(needs.LINEAR).training
    return c_path(training.X, training.y).hard_margin_C


def _test_score(solved: SolvedScene, fresh: bool = False) -> ClassificationScore:
    """The score on the test points or, if `fresh`, on new ones drawn like the example's."""
    data = solved.checked_scene().data
    data = with_fresh_test_points(data, FRESH_POINTS) if fresh else data
    score = replace(solved.trained, data=data).class_score(Use.TEST)
    return or_raise(score, "There are no test points.")


def _test_auc(solved: SolvedScene) -> Quantity:
    data = solved.checked_scene().data
    y = data.signs(solved.scene.class_pair)
    tested = (data.uses == Use.TEST) & (y != 0)
    if len(set(y[tested])) < 2:
        raise InputError("This needs test points of both classes.")
    return auc(solved.optimum.decision_function(data.X[tested]), y[tested])


def _validation_errors(solved: SolvedScene) -> Quantity:
    data, model = solved.trained.data, solved.trained.model
    tally = GridSearch(data, model, ParameterGrid(), Validation(folds=FOLDS)).advance()
    return None if tally.failures else int(tally.total_losses[0])


def _leave_one_out_errors(solved: SolvedScene) -> Quantity:
    found = leave_one_out(solved.trained.data, solved.trained.model)
    return None if found.failure else found.errors


def _least_eigenvalue(solved: SolvedScene) -> Quantity:
    X = solved.scene.training.X
    if not 0 < len(X) <= _MAX_EIGENVALUE_POINTS or not np.isfinite(K := solved.gram(X, X)).all():
        return None
    return float(eigenvalues(K)[-1])


def _radius(solved: SolvedScene) -> Quantity:
    """The largest ‖Φ(x)‖ of a training point."""
    squares = [solved.gram(x[None], x[None]).item() for x in solved.scene.training.X]
    return float(np.sqrt(max(squares))) if min(squares, default=-1) >= 0 else None


def _is_standard(solved: SolvedScene) -> Quantity:
    """Whether it is the lectures' problem: plain C-SVC, for two classes in the plane."""
    scene = solved.scene
    in_plane = len(scene.data.features) == len(scene.data.classes) == 2
    return in_plane and needs.C_SVC.is_met(scene) and scene.model.in_force in ([], ["hard"])


def _has_same_points(solved: SolvedScene) -> bool:
    return solved.original is None or solved.scene.data.has_same_rows(solved.original.data)


def _is_unchanged(solved: SolvedScene) -> Quantity:
    """Whether the points and the model are as written. The formulation and the method are ignored,
    because they cannot change an answer."""
    ours, theirs = (
        scene.but(formulation="dual", method=None).model
        for scene in (solved.scene, solved.original or solved.scene)
    )
    return ours == theirs and _has_same_points(solved)


def _f(solved: SolvedScene, row: int) -> Quantity:
    if row in solved.scene.training.rows:
        return solved.entry_for(solved.optimum.f_without_rounding, row)
    return float(solved.optimum.decision_function(solved.scene.data.X[[row]])[0])


def _distance(solved: SolvedScene, row: int) -> Quantity:
    margin = solved.optimum.margin
    return margin and margin * abs(solved.optimum.margins[solved.training_index(row)])


def _is_needed(solved: SolvedScene, row: int) -> bool:
    """Whether f changes when this row is removed."""
    return bool(Retraining(solved.solution, np.array([solved.training_index(row)])).has_changed)


def _own_m(solved: SolvedScene, row: int) -> Quantity:
    y = solved.scene.training.y[solved.training_index(row)]
    return float(y * solved.own_line(solved.scene.data.X[[row]])[0])


def _role(solved: SolvedScene, row: int) -> Quantity:
    role = solved.optimum.roles[solved.training_index(row)]
    return solved.optimum.problem.kind.role_names[int(role)]


def _class_name(solved: SolvedScene, row: int) -> Quantity:
    data = solved.scene.data
    return None if (code := data.labels[row]) == UNLABELLED else data.classes[code]


def _prediction(solved: SolvedScene, row: int) -> Quantity:
    decisions = solved.trained.predictions
    return None if decisions.is_tied[row] else solved.trained.classes[decisions.classes[row]]


QUANTITIES: dict[str, tuple[str, Callable[[SolvedScene], Quantity]]] = {
    # The problem
    "N": ("N", lambda s: s.overall_score.count if s.overall_score else len(s.scene.training.y)),
    "classes": ("Classes", lambda s: len(s.scene.data.classes)),
    "machines": ("Two-class problems", lambda s: len(s.scene.class_pairs)),
    "multiclass": ("Scheme", lambda s: s.scene.model.multiclass),
    "type": ("Kind of SVM", lambda s: s.scene.model.type),
    "epsilon": ("ε", lambda s: s.optimum.epsilon),
    "nu": ("ν", lambda s: s.scene.model.nu),
    "hard": ("Hard margin", lambda s: s.scene.model.hard),
    "C": ("C", lambda s: None if s.scene.model.hard else s.scene.model.C),
    "kernel": ("Kernel", lambda s: s.scene.model.kernel.name),
    "linear": ("Linear kernel", lambda s: s.scene.model.kernel.is_linear),
    "gamma": ("γ", lambda s: s.scene.model.kernel.gamma),
    "degree": ("Degree", lambda s: s.scene.model.kernel.degree),
    "rho": ("ρ", lambda s: s.scene.display.rho),
    "balanced": ("Balanced weights", lambda s: s.scene.model.balanced),
    "standardised": ("Standardised", lambda s: s.scene.data.scaling is not None),
    "standard": ("The lectures' problem", _is_standard),
    "same_points": ("Points as written", _has_same_points),
    "unchanged": ("Problem as written", _is_unchanged),
    "selected": ("Selected point", lambda s: s.selected_row + 1),
    "least_eigenvalue": ("Least eigenvalue of K", _least_eigenvalue),
    "radius": ("Radius R in feature space", _radius),
    # The answer
    "status": ("Outcome", lambda s: status_sentence(s.solution, s.scene.names)),
    "outcome": ("Status", lambda s: s.solution.status.value),
    "solved": ("Solved", lambda s: s.solution.optimum is not None),
    "w": ("w", lambda s: s.w),
    "b": ("b", lambda s: s.optimum.b),
    "b_interval": ("Optimal b", _b_interval),
    "b_low": ("Least optimal b", lambda s: s.optimum.b_range[0]),
    "b_high": ("Greatest optimal b", lambda s: s.optimum.b_range[1]),
    "alpha_unique": ("α is unique", lambda s: s.optimum.alpha_unique),
    "norm": ("‖w‖", lambda s: s.optimum.norm),
    "margin": ("Margin 1/‖w‖", lambda s: s.optimum.margin),
    "width": ("Width 2/‖w‖", lambda s: s.optimum.margin_width),
    "primal_objective": ("Primal objective", lambda s: s.optimum.primal_objective),
    "dual_objective": ("Dual objective", lambda s: s.optimum.dual_objective),
    "alpha_sum": ("Σα", lambda s: s.optimum.alpha.sum()),
    "slack_sum": ("Σξ", lambda s: s.optimum.xi.sum()),
    "support_vectors": (
        "Support vectors",
        lambda s: (s.trained if s.overall_score else s.optimum).support.sum(),
    ),
    "bounded": ("Bounded points", lambda s: s.optimum.bounded.sum()),
    "on_margin": ("Points on the margin", lambda s: s.optimum.on_margin.sum()),
    "hard_from": ("C*", _hard_from),
    "equivalent_C": ("Equivalent C", lambda s: s.optimum.equivalent_C),
    # Errors
    "margin_errors": ("Points with slack", lambda s: s.optimum.margin_errors),
    "errors": ("Training errors", lambda s: (s.overall_score or s.optimum).errors),
    "test_error": ("Test error", lambda s: _test_score(s, fresh=True).error_rate),
    "test_errors": ("Errors on the test points", lambda s: _test_score(s).errors),
    "test_count": ("Test points", lambda s: len(s.scene.data.rows_for(Use.TEST))),
    "validation_errors": (f"Errors in {FOLDS} folds", _validation_errors),
    "leave_one_out_errors": ("Leave-one-out errors", _leave_one_out_errors),
    "leave_one_out_bound": ("Support vectors / N", lambda s: s.optimum.support.mean()),
    "test_auc": ("AUC on the test points", _test_auc),
    "platt_A": ("Platt's A", lambda s: s.platt.A),
    "platt_B": ("Platt's B", lambda s: s.platt.B),
    # Other hyperplanes
    "steps": ("Steps of the training algorithm", lambda s: s.training_trace.step_count),
    "perceptron_margin": ("Perceptron margin", _perceptron_margin),
    "own_w": ("Your w", lambda s: s.own_line.weights),
    "own_b": ("Your b", lambda s: s.own_line.b),
    "own_margin": ("Your margin", lambda s: s.own_scores.margin),
    "own_functional_margin": ("Your least m", lambda s: s.own_scores.functional_margin),
    "own_errors": ("Your errors", lambda s: len(s.own_scores.error_rows)),
    "own_objective": ("Your objective", lambda s: s.own_scores.objective),
}
"""Each quantity's label and value. Lesson files use the names, so none may go or change meaning."""

POINT_QUANTITIES: dict[str, tuple[str, Callable[[SolvedScene, int], Quantity]]] = {
    "number": ("Number", lambda s, row: row + 1),
    "x": ("x", lambda s, row: s.scene.data.X[row]),
    "y": ("y", lambda s, row: s.entry_for(s.scene.training.y, row)),
    "f": ("f", _f),
    "m": ("m", lambda s, row: s.entry_for(s.optimum.margins, row)),
    "functional_margin": ("m", lambda s, row: s.entry_for(s.optimum.margins, row)),
    "own_m": ("Your m", _own_m),
    "alpha": ("α", lambda s, row: s.entry_for(s.optimum.alpha, row)),
    "slack": ("ξ", lambda s, row: s.entry_for(s.optimum.xi, row)),
    "alpha_star": ("α*", lambda s, row: s.entry_for(s.optimum.alpha_star, row)),
    "slack_star": ("ξ*", lambda s, row: s.entry_for(s.optimum.xi_star, row)),
    "distance": ("Distance", _distance),
    "role": ("Role", _role),
    "label": ("Class", _class_name),
    "prediction": ("Prediction", _prediction),
    "needed": ("Need", _is_needed),
    "moves_without": ("Removal", lambda s, n: "it moves f" if _is_needed(s, n) else "no change"),
}
"""The quantities of one point, as in `alpha[3]`. Alone, `alpha` lists every training point's."""
