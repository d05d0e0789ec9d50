"""What a lesson's question can ask for. A file holds only the name; the scene gives the value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum, Role, Solution
from marginlab.solver.study.generalisation import on_fresh_points
from marginlab.solver.study.own_line import Verdict, judge, line_of
from marginlab.solver.study.path import c_path
from marginlab.solver.study.perceptron import perceptron_lines
from marginlab.solver.study.removal import without
from marginlab.solver.text.report import status_sentence

Value: TypeAlias = float | str | tuple[float, ...] | None
"""None where there is no such thing, like the margin when w = 0."""


@dataclass(frozen=True, eq=False)
class Facts:
    """What an answer is worked out from. A part that is missing raises the reason."""

    scene: Scene
    solution: Solution
    chosen: int | None = None

    @property
    def optimum(self) -> Optimum:
        if self.solution.optimum is None:
            raise InputError(status_sentence(self.solution, self.scene.names))
        return self.solution.optimum

    @property
    def row(self) -> int:
        if self.chosen is None:
            raise InputError("Select one point.")
        if self.chosen >= len(self.scene.data):
            raise InputError(f"There is no point {self.chosen + 1} any more.")
        return self.chosen

    @property
    def straight(self) -> Scene:
        if not self.scene.model.kernel.linear:
            raise InputError("This needs the linear kernel.")
        return self.scene

    @property
    def own_line(self) -> Verdict:
        if (verdict := judge(line_of(self.straight), self.solution.problem)) is None:
            raise InputError("There are no points.")
        return verdict


@dataclass(frozen=True)
class Quantity:
    label: str
    value: Callable[[Facts], Value]
    of_point: bool = False


def _w(facts: Facts) -> Value:
    if (w := facts.optimum.boundary.weights) is None or facts.scene.model.kernel.name == "poly":
        raise InputError("With this kernel, w is not a vector of the plane.")
    return tuple(w.tolist())


def _b_interval(facts: Facts) -> Value:
    low, high = facts.optimum.b_range
    return f"{show(low)} to {show(high)}" if low < high else f"{show(low)} alone"


def _distance(facts: Facts) -> Value:
    optimum = facts.optimum
    return optimum.margin and abs(optimum.margins[facts.row]) * optimum.margin


def _perceptron_margin(facts: Facts) -> Value:
    lines = perceptron_lines(facts.straight.training.X, facts.scene.training.y)
    return max((line.margin for line in lines if line.converged and line.margin), default=None)


def _test_error(facts: Facts) -> Value:
    if facts.scene.data.recipe is None:
        raise InputError("Only an example can make fresh points.")
    return on_fresh_points(facts.optimum, facts.scene.data.recipe).test_error


def _moves(facts: Facts) -> Value:
    moved = without(facts.solution, np.array([facts.row])).moved
    return "it moves f" if moved else "no change"


QUANTITIES = {
    "status": Quantity("Outcome", lambda f: status_sentence(f.solution, f.scene.names)),
    "w": Quantity("w", _w),
    "b": Quantity("b", lambda f: f.optimum.b),
    "b_interval": Quantity("Optimal b", _b_interval),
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
    "errors": Quantity("Training errors", lambda f: f.optimum.errors),
    "test_error": Quantity("Test error", _test_error),
    "leave_one_out_bound": Quantity("Support vectors / N", lambda f: f.optimum.support.mean()),
    "hard_from": Quantity(
        "C*", lambda f: c_path(f.straight.training.X, f.scene.training.y).hard_from
    ),
    "perceptron_margin": Quantity("Perceptron margin", _perceptron_margin),
    "own_margin": Quantity("Your margin", lambda f: f.own_line.margin),
    "own_functional_margin": Quantity("Your least m", lambda f: f.own_line.functional_margin),
    "alpha": Quantity("α", lambda f: f.optimum.alpha[f.row], of_point=True),
    "slack": Quantity("ξ", lambda f: f.optimum.xi[f.row], of_point=True),
    "functional_margin": Quantity("m", lambda f: f.optimum.margins[f.row], of_point=True),
    "distance": Quantity("Distance", _distance, of_point=True),
    "role": Quantity("Role", lambda f: Role(f.optimum.roles[f.row]).text, of_point=True),
    "moves_without": Quantity("Removal", _moves, of_point=True),
}
"""Lesson files use these names, so none may ever be removed or change its meaning."""


def answers(
    scene: Scene, solution: Solution, asked: Sequence[tuple[str, int | None]], fractions: bool
) -> list[str]:
    """For each quantity and row, its value in words, or why it has none."""
    return [
        _answer(QUANTITIES[name], Facts(scene, solution, row), fractions) for name, row in asked
    ]


def _answer(quantity: Quantity, facts: Facts, fractions: bool) -> str:
    try:
        label = quantity.label + (f" of point {facts.row + 1}" if quantity.of_point else "")
        value = quantity.value(facts)
    except InputError as reason:
        return str(reason)
    if isinstance(value, str) and value.endswith("."):  # a sentence needs no label
        return value
    if value is None or isinstance(value, str):
        return f"{label}: {value or 'none'}"
    if isinstance(value, tuple):
        return f"{label} = ({', '.join(show(part, fractions) for part in value)})"
    return f"{label} = {show(float(value), fractions)}"
