"""What a lesson's text can speak of. A file holds only the name; the scene gives the value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.learning.curves import auc
from marginlab.solver.learning.grid import Grid
from marginlab.solver.learning.leave_one_out import leave_one_out
from marginlab.solver.learning.probability import Platt, platt_scaling
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import fresh_rows
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import Name
from marginlab.solver.scores import Score
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.study.gram import eigenvalues
from marginlab.solver.study.own_line import line_of, score_line
from marginlab.solver.study.path import c_path
from marginlab.solver.study.perceptron import perceptron_lines
from marginlab.solver.study.removal import without
from marginlab.solver.study.scoring import Scores
from marginlab.solver.study.trace import Trace, trace
from marginlab.solver.tasks import UNLABELLED
from marginlab.solver.text.report import status_sentence

Value: TypeAlias = float | bool | str | np.generic | NDArray[Any] | None
"""None where there is no such thing, like the margin when w = 0."""

FRESH_POINTS = 1000
FOLDS = 10
"""As the tab that chooses C and γ has at first."""
_MOST_FOR_EIGENVALUES = 2000


@dataclass(frozen=True, eq=False)
class Facts:
    """What a value is worked out from. A part that is missing raises the reason."""

    scene: Scene
    solutions: Mapping[Name, Solution]
    selection: tuple[int, ...] = ()
    written: Scene | None = None
    """The scene that the text was written for."""

    @property
    def solution(self) -> Solution:
        if (solution := self.solutions.get(self.scene.class_pair)) is None:
            raise InputError("Not solved.")
        return solution

    @property
    def optimum(self) -> Optimum:
        if self.solution.optimum is None:
            raise InputError(status_sentence(self.solution, self.scene.names))
        return self.solution.optimum

    @cached_property
    def trained(self) -> TrainedModel:
        if not all(class_pair in self.solutions for class_pair in self.scene.class_pairs):
            raise InputError("Not solved.")
        trained = TrainedModel(self.scene.data, self.scene.model, self.solutions)
        if trained.failed or not trained.optima:
            raise InputError(status_sentence(trained.failed or self.solution, self.scene.names))
        return trained

    @cached_property
    def platt(self) -> Platt:
        return platt_scaling(self.trained.data, self.trained.model, self.scene.class_pair)

    @cached_property
    def run(self) -> Trace:
        """The steps of the scene's training algorithm."""
        return trace(self.scene)

    @property
    def selected(self) -> int:
        if len(self.selection) != 1:
            raise InputError("Select one point.")
        return self.selection[0]

    def point(self, row: int) -> int:
        """The row's place among those that train."""
        if not len(points := self.scene.training.points_of(np.array([row]))):
            raise InputError(f"Point {row + 1} does not train.")
        return int(points[0])

    @property
    def straight(self) -> Scene:
        if not self.scene.model.kernel.linear:
            raise InputError("This needs the linear kernel.")
        return self.scene

    @cached_property
    def line(self) -> Hyperplane:
        if len(self.scene.data.features) != 2:
            raise InputError("This needs two features.")
        return line_of(self.straight)

    @property
    def own_line(self) -> Scores:
        if (verdict := score_line(self.line, self.scene.problem())) is None:
            raise InputError("There are no points.")
        return verdict


@dataclass(frozen=True)
class Quantity:
    label: str
    value: Callable[[Facts], Value]


@dataclass(frozen=True)
class OfPoint:
    label: str
    value: Callable[[Facts, int], Value]
    """For a row."""


def _w(facts: Facts) -> Value:
    if (w := facts.optimum.boundary.weights) is None or facts.scene.model.kernel.name == "poly":
        raise InputError("With this kernel, w is not a vector of the plane.")
    return w


def _b_interval(facts: Facts) -> Value:
    low, high = facts.optimum.b_range
    return f"{show(low)} to {show(high)}" if low < high else f"{show(low)} alone"


def _perceptron_margin(facts: Facts) -> Value:
    if len(facts.scene.data.features) != 2:
        raise InputError("This needs two features.")
    lines = perceptron_lines(facts.straight.training.X, facts.scene.training.y)
    return max((line.margin for line in lines if line.converged and line.margin), default=None)


def _hard_from(facts: Facts) -> Value:
    return c_path(facts.straight.training.X, facts.scene.training.y).hard_from


def _test_error(facts: Facts) -> Value:
    trained = facts.trained
    test = replace(trained, data=fresh_rows(trained.data, FRESH_POINTS)).score(Use.TEST)
    assert test
    return test.rate


def _tested(facts: Facts) -> Score:
    if (score := facts.trained.score(Use.TEST)) is None:
        raise InputError("There are no test points.")
    return score


def _test_auc(facts: Facts) -> Value:
    data = facts.scene.data
    y = data.signs(facts.scene.class_pair)
    tested = (data.uses == Use.TEST) & (y != 0)
    if len(set(y[tested])) < 2:
        raise InputError("This needs test points of both classes.")
    return auc(facts.optimum.decision_function(data.X[tested]), y[tested])


def _validation_errors(facts: Facts) -> Value:
    trained = facts.trained
    tally = GridSearch(trained.data, trained.model, Grid(), Validation(folds=FOLDS)).advance()
    return None if tally.failures else int(tally.errors[0])


def _left_out_errors(facts: Facts) -> Value:
    found = leave_one_out(facts.trained.data, facts.trained.model)
    return None if found.failed else found.errors


def gram(facts: Facts, X: Floats, Z: Floats) -> Floats:
    return facts.scene.model.kernel.family.gram(X, Z)


def _least_eigenvalue(facts: Facts) -> Value:
    X = facts.scene.training.X
    if not 0 < len(X) <= _MOST_FOR_EIGENVALUES or not np.isfinite(K := gram(facts, X, X)).all():
        return None
    return float(eigenvalues(K)[-1])


def _radius(facts: Facts) -> Value:
    """The largest ‖Φ(x)‖ of a training point."""
    squares = [gram(facts, x[None], x[None]).item() for x in facts.scene.training.X]
    return float(np.sqrt(max(squares))) if min(squares, default=-1) >= 0 else None


def _standard(facts: Facts) -> Value:
    model, data = facts.scene.model, facts.scene.data
    even = model.class_weights == (1, 1) and not model.balanced
    plane = len(data.features) == len(data.classes) == 2
    plane = plane and model.type == "c-svc"
    return plane and model.bias and (model.hard or (even and model.loss == "hinge"))


def _same_points(facts: Facts) -> bool:
    return facts.written is None or facts.scene.data.same_rows(facts.written.data)


def _unchanged(facts: Facts) -> Value:
    """The formulation and the method are ignored, because they cannot change an answer."""
    ours, theirs = (
        scene.but(formulation="dual", method=None).model
        for scene in (facts.scene, facts.written or facts.scene)
    )
    return ours == theirs and _same_points(facts)


def _y(facts: Facts, row: int) -> Value:
    return float(facts.scene.training.y[facts.point(row)])


def _f(facts: Facts, row: int) -> Value:
    if facts.scene.model.type == "c-svc" and facts.scene.data.uses[row] == Use.TRAINING:
        point = facts.point(row)  # its functional margin is free of rounding
        return float(facts.optimum.margins[point] * facts.scene.training.y[point])
    return float(facts.optimum.decision_function(facts.scene.data.X[[row]])[0])


def _starred(values: Floats | None, point: int) -> Value:
    return None if values is None else values[point]


def _distance(facts: Facts, row: int) -> Value:
    optimum = facts.optimum
    return optimum.margin and abs(optimum.margins[facts.point(row)]) * optimum.margin


def _moves(facts: Facts, row: int) -> bool:
    return bool(without(facts.solution, np.array([facts.point(row)])).moved)


def _own_m(facts: Facts, row: int) -> Value:
    y = facts.scene.training.y[facts.point(row)]
    return float(y * facts.line(facts.scene.data.X[[row]])[0])


def _role(facts: Facts, row: int) -> Value:
    return facts.optimum.problem.kind.role_names[int(facts.optimum.roles[facts.point(row)])]


def _class(facts: Facts, row: int) -> Value:
    data = facts.scene.data
    return None if (code := data.labels[row]) == UNLABELLED else data.classes[code]


def _prediction(facts: Facts, row: int) -> Value:
    decisions = facts.trained.decisions
    return None if decisions.tied[row] else facts.trained.classes[decisions.classes[row]]


QUANTITIES = {
    # The problem
    "N": Quantity("N", lambda f: len(f.scene.training.y)),
    "classes": Quantity("Classes", lambda f: len(f.scene.data.classes)),
    "machines": Quantity("Two-class problems", lambda f: len(f.scene.class_pairs)),
    "multiclass": Quantity("Scheme", lambda f: f.scene.model.multiclass),
    "type": Quantity("Kind of SVM", lambda f: f.scene.model.type),
    "epsilon": Quantity("ε", lambda f: f.optimum.epsilon),
    "nu": Quantity("ν", lambda f: f.scene.model.nu),
    "hard": Quantity("Hard margin", lambda f: f.scene.model.hard),
    "C": Quantity("C", lambda f: None if f.scene.model.hard else f.scene.model.C),
    "kernel": Quantity("Kernel", lambda f: f.scene.model.kernel.name),
    "linear": Quantity("Linear kernel", lambda f: f.scene.model.kernel.linear),
    "gamma": Quantity("γ", lambda f: f.scene.model.kernel.gamma),
    "degree": Quantity("Degree", lambda f: f.scene.model.kernel.degree),
    "rho": Quantity("ρ", lambda f: f.scene.display.rho),
    "balanced": Quantity("Balanced weights", lambda f: f.scene.model.balanced),
    "standardised": Quantity("Standardised", lambda f: f.scene.data.scaling is not None),
    "standard": Quantity("The lectures' problem", _standard),
    "same_points": Quantity("Points as written", _same_points),
    "unchanged": Quantity("Problem as written", _unchanged),
    "selected": Quantity("Selected point", lambda f: f.selected + 1),
    "least_eigenvalue": Quantity("Least eigenvalue of K", _least_eigenvalue),
    "radius": Quantity("Radius R in feature space", _radius),
    # The answer
    "status": Quantity("Outcome", lambda f: status_sentence(f.solution, f.scene.names)),
    "outcome": Quantity("Status", lambda f: f.solution.status.value),
    "solved": Quantity("Solved", lambda f: f.solution.optimum is not None),
    "w": Quantity("w", _w),
    "b": Quantity("b", lambda f: f.optimum.b),
    "b_interval": Quantity("Optimal b", _b_interval),
    "b_low": Quantity("Least optimal b", lambda f: f.optimum.b_range[0]),
    "b_high": Quantity("Greatest optimal b", lambda f: f.optimum.b_range[1]),
    "alpha_unique": Quantity("α is unique", lambda f: f.optimum.alpha_unique),
    "norm": Quantity("‖w‖", lambda f: f.optimum.norm),
    "margin": Quantity("Margin 1/‖w‖", lambda f: f.optimum.margin),
    "width": Quantity("Width 2/‖w‖", lambda f: f.optimum.width),
    "primal_objective": Quantity("Primal objective", lambda f: f.optimum.primal_objective),
    "dual_objective": Quantity("Dual objective", lambda f: f.optimum.dual_objective),
    "alpha_sum": Quantity("Σα", lambda f: f.optimum.alpha.sum()),
    "slack_sum": Quantity("Σξ", lambda f: f.optimum.xi.sum()),
    "support_vectors": Quantity("Support vectors", lambda f: f.optimum.support.sum()),
    "bounded": Quantity("Bounded points", lambda f: f.optimum.bounded.sum()),
    "on_margin": Quantity("Points on the margin", lambda f: f.optimum.on_margin.sum()),
    "hard_from": Quantity("C*", _hard_from),
    "equivalent_C": Quantity("Equivalent C", lambda f: f.optimum.equivalent_C),
    # Errors
    "margin_errors": Quantity("Points with slack", lambda f: f.optimum.margin_errors),
    "errors": Quantity("Training errors", lambda f: f.optimum.errors),
    "test_error": Quantity("Test error", _test_error),
    "test_errors": Quantity("Errors on the test points", lambda f: _tested(f).errors),
    "test_count": Quantity("Test points", lambda f: len(f.scene.data.rows_for(Use.TEST))),
    "validation_errors": Quantity(f"Errors in {FOLDS} folds", _validation_errors),
    "leave_one_out_errors": Quantity("Leave-one-out errors", _left_out_errors),
    "leave_one_out_bound": Quantity("Support vectors / N", lambda f: f.optimum.support.mean()),
    "test_auc": Quantity("AUC on the test points", _test_auc),
    "platt_A": Quantity("Platt's A", lambda f: f.platt.A),
    "platt_B": Quantity("Platt's B", lambda f: f.platt.B),
    # Other hyperplanes
    "steps": Quantity("Steps of the training algorithm", lambda f: f.run.count),
    "perceptron_margin": Quantity("Perceptron margin", _perceptron_margin),
    "own_w": Quantity("Your w", lambda f: f.line.weights),
    "own_b": Quantity("Your b", lambda f: f.line.b),
    "own_margin": Quantity("Your margin", lambda f: f.own_line.margin),
    "own_functional_margin": Quantity("Your least m", lambda f: f.own_line.functional_margin),
    "own_errors": Quantity("Your errors", lambda f: len(f.own_line.errors)),
    "own_objective": Quantity("Your objective", lambda f: f.own_line.objective),
}
"""Lesson files use these names, so none may ever be removed or change its meaning."""

_M = OfPoint("m", lambda f, row: f.optimum.margins[f.point(row)])
OF_POINT = {
    "number": OfPoint("Number", lambda f, row: row + 1),
    "x": OfPoint("x", lambda f, row: f.scene.data.X[row]),
    "y": OfPoint("y", _y),
    "f": OfPoint("f", _f),
    "m": _M,
    "functional_margin": _M,
    "own_m": OfPoint("Your m", _own_m),
    "alpha": OfPoint("α", lambda f, row: f.optimum.alpha[f.point(row)]),
    "slack": OfPoint("ξ", lambda f, row: f.optimum.xi[f.point(row)]),
    "alpha_star": OfPoint("α*", lambda f, row: _starred(f.optimum.alpha_star, f.point(row))),
    "slack_star": OfPoint("ξ*", lambda f, row: _starred(f.optimum.xi_star, f.point(row))),
    "distance": OfPoint("Distance", _distance),
    "role": OfPoint("Role", _role),
    "label": OfPoint("Class", _class),
    "prediction": OfPoint("Prediction", _prediction),
    "needed": OfPoint("Need", _moves),
    "moves_without": OfPoint("Removal", lambda f, n: "it moves f" if _moves(f, n) else "no change"),
}
"""`alpha[3]` is point 3's. `alpha` alone is a list, with a value for each point that trains."""
