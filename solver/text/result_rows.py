"""Formats a solution's key numbers (w, b, the margin, the objectives, the error counts) as labelled
text, for the side panel and the command line. A lecturer can hide any of them."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.numbers import Fractions, show, show_fixed, show_sum, subscript
from marginlab.solver.kinds.kind import Role
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.scores import AnyScore, NoveltyScore, RegressionScore
from marginlab.solver.solution import Optimum, Solution

from .status_messages import STATUS_TITLES

MAX_INLINE_WEIGHTS = 2
"""The most features for which w is written on one line. With more, it is listed by name."""
_MAX_INLINE_PHI_WEIGHTS = 3
"""With more coordinates of Φ, w is read from the formula for f."""
_ROUNDING = 1e-13  # relative to an objective, or to a fraction of 1

_SCORE_ROWS = ("errors", "outside", "outliers", "mse", "mae", "r2")
_HIDDEN_BY = {
    "w": (Part.W,),
    "b": (Part.B,),
    "line": (Part.W, Part.B),
    "alpha_sum": (Part.ALPHA,),
    **dict.fromkeys(("margin", "width", "epsilon", "equivalent_C"), (Part.WIDTH,)),
    **dict.fromkeys(("gap", "time"), ()),
    **dict.fromkeys(("primal", "dual"), (Part.OBJECTIVE,)),
    **dict.fromkeys(("support", "bounded", "all_support"), (Part.SUPPORT,)),
    **{prefix + name: (Part.ERRORS,) for prefix in ("", "all_", "test_") for name in _SCORE_ROWS},
}
"""The parts of a display that hide each number. Every number must be listed."""
_TEST_LABELS = {"errors": "Test errors", "outliers": "Test outliers"}
_TEST_LABELS |= {"mse": "Test MSE", "mae": "Test MAE", "r2": "Test R²"}
_SUMMARY = {
    "margin": "margin {}",
    "support": "{} support vectors",
    "errors": "errors {}",
    "mse": "MSE {}",
    "outliers": "outliers {}",
    "test_errors": "test errors {}",
    "test_mse": "test MSE {}",
    "test_outliers": "test outliers {}",
}
NOT_PROVED_MARK = "not proved optimal"
"""The note beside the numbers or the boundary of an answer that only meets the KKT conditions."""


class ResultRow(NamedTuple):
    """One number of an answer, as text, with its label."""

    label: str
    text: str


def solution_rows(
    solution: Solution, fractions: Fractions = False, display: Display | None = None
) -> dict[str, ResultRow]:
    """The numbers by identifier; none if there is no answer. Those that `display` hides are “?”.

    An answer that is not proved optimal has no w, and so no margin and no objectives.
    """
    if (answer := solution.answer) is None:
        return {}

    def number(value: float | None) -> str:
        return "none" if value is None else show_fixed(value, fractions)

    w, weights, problem = answer.w, answer.boundary.weights, solution.problem
    task, parameters, count = problem.kind.task, problem.kind.parameters, len(answer.alpha)
    rows = {}
    most_weights = _MAX_INLINE_PHI_WEIGHTS if w is None else MAX_INLINE_WEIGHTS
    if weights is not None and len(weights) <= most_weights:
        rows["w"] = ("w", f"({', '.join(map(number, weights))})")
    rows["b"] = ("b", number(answer.b) if problem.bias else "none")
    rows["line"] = _equation_row(answer, fractions)
    if task.has_targets and "epsilon" not in parameters:
        rows["epsilon"] = ("Half-width of the tube, ε", number(answer.epsilon))
    if task.has_classes and "C" not in parameters:
        rows["equivalent_C"] = ("Equivalent C", number(answer.equivalent_C))
    if solution.optimum and task.has_classes:
        rows["margin"] = ("Margin 1/‖w‖", number(answer.margin))
        rows["width"] = ("Width 2/‖w‖", number(answer.margin_width))
    if solution.optimum:
        rows["primal"] = ("Primal objective", number(answer.primal_objective))
        rows["dual"] = ("Dual objective", number(answer.dual_objective))
        is_rounding = answer.duality_gap <= _ROUNDING * abs(answer.primal_objective)
        rows["gap"] = ("Duality gap", show(0.0 if is_rounding else answer.duality_gap, digits=2))
    if answer.alpha_star is None:
        rows["alpha_sum"] = ("Σα", number(float(answer.alpha.sum())))
    else:
        rows["alpha_sum"] = ("Σ(α + α*)", number(float((answer.alpha + answer.alpha_star).sum())))
    rows["support"] = ("Support vectors", f"{np.count_nonzero(answer.support):,}")
    if problem.max_upper_bound < np.inf:
        rows["bounded"] = (f"Bounded, {task.bounded_text}", f"{answer.bounded.sum():,}")
    name, label = task.errors_row
    rows[name] = (label, f"{answer.training_errors:,} of {count:,}")
    if task.has_targets:
        rows |= _score_rows(RegressionScore.from_predictions(problem.y, answer.f))
    rows["time"] = ("Solve time", f"{1000 * solution.run.seconds:,.1f} ms")
    return _mask_hidden(rows, display)


def nu_bound_cells(scene: Scene, answer: Optimum | None) -> list[tuple[str, str]]:
    """The five cells of “margin errors ≤ ν ≤ support vectors”, each as (text, caption)."""
    nu, display = scene.model.nu, scene.display
    low, high, signs = HIDDEN_NUMBER, HIDDEN_NUMBER, ["≤", "≤"]
    if answer and display.shows(Part.ERRORS, Part.SUPPORT):
        fraction = partial(np.average, weights=answer.problem.weights)
        slack = answer.xi if answer.xi_star is None else answer.xi + answer.xi_star
        outside = (answer.roles >= Role.INSIDE) & (slack > 0)  # with ρ = 0, no point has slack
        ordered = [float(fraction(outside)), nu, float(fraction(answer.support))]
        low, high = f"{ordered[0]:.3f}", f"{ordered[2]:.3f}"
        # Where ε has fallen to 0, ν-SVR can have fewer support vectors than that.
        signs = ["≤" if a <= b + _ROUNDING else ">" for a, b in pairwise(ordered)]
    return [
        (low, scene.data.task.margin_errors_name),
        (signs[0], ""),
        (show(nu, digits=3), "ν"),
        (signs[1], ""),
        (high, "support vectors"),
    ]


def trained_model_rows(
    trained: TrainedModel, display: Display | None = None
) -> dict[str, ResultRow]:
    """The rows for the model as a whole: its test scores and, if multiclass, its totals."""
    rows = {}
    if trained.is_multiclass and (score := trained.class_score(Use.TRAINING)):
        rows["all_support"] = ("Support vectors, all classes", f"{trained.support.sum():,}")
        rows["all_errors"] = ("Errors, all classes", f"{score.errors:,} of {score.count:,}")
    if len(trained.data.rows_for(Use.TEST)) and (tested := trained.evaluate(Use.TEST)):
        for name, (_, text) in _score_rows(tested).items():
            rows[f"test_{name}"] = (_TEST_LABELS[name], text)
    return _mask_hidden(rows, display)


def legend_summary(trained: TrainedModel, display: Display) -> str:
    """One line for the legend, with the margin, support vectors and errors of one binary SVM."""
    (solution,) = trained.solutions.values()
    if solution.answer is None:
        return STATUS_TITLES[solution.status] if display.shows(Part.STATUS) else HIDDEN_NUMBER
    shown = solution_rows(solution, display=display) | trained_model_rows(trained, display)
    numbers = [text.format(shown[name].text) for name, text in _SUMMARY.items() if name in shown]
    return ", ".join(numbers if solution.optimum else [NOT_PROVED_MARK, *numbers])


def _score_rows(score: AnyScore) -> dict[str, tuple[str, str]]:
    if isinstance(score, RegressionScore):
        return {
            "mse": ("MSE", show_fixed(score.mse)),
            "mae": ("MAE", show_fixed(score.mae)),
            "r2": ("R²", "none" if np.isnan(score.r2) else show_fixed(score.r2)),
        }
    if isinstance(score, NoveltyScore):
        return {"outliers": ("Outliers", f"{score.outliers:,} of {score.count:,}")}
    return {"errors": ("Errors", f"{score.errors:,} of {score.count:,}")}


def _mask_hidden(rows: dict[str, tuple[str, str]], display: Display | None) -> dict[str, ResultRow]:
    hidden = {name for name in rows if display and not display.shows(*_HIDDEN_BY[name])}
    return {
        name: ResultRow(label, HIDDEN_NUMBER if name in hidden else text)
        for name, (label, text) in rows.items()
    }


def weights_by_name(
    optimum: Optimum, features: Sequence[str], most: int, fractions: Fractions = False
) -> list[ResultRow]:
    """Each feature's weight, the largest in size first. There are none with a kernel."""
    if (w := optimum.w) is None:
        return []
    order = np.argsort(-np.abs(w), kind="stable")[:most].tolist()
    return [ResultRow(f"w · {features[i]}", show_fixed(w[i], fractions)) for i in order]


def scaling_rows(data: Data, optimum: Optimum | None) -> list[list[str]]:
    """A heading, then each feature's mean and standard deviation; none without standardisation.

    With a linear `optimum`, a last column has w in the file's own units, and a last row has b.
    """
    if (scaling := data.scaling) is None:
        return []
    rows = [["Feature", "mean", "standard deviation"]]
    for name, *numbers in zip(data.features, scaling.mean, scaling.std, strict=True):
        rows.append([name, *map(show_fixed, numbers)])
    if optimum is None or optimum.w is None:
        return rows
    f = rescaled_boundary(optimum.boundary, scaling, None)
    assert f.weights is not None
    rows.append(["b", "", ""])
    # These get 8 digits, because w·x and b can be large and nearly cancel.
    last = ["w in the file's units", *(show(x, digits=8) for x in [*f.weights.tolist(), f.b])]
    return [[*row, cell] for row, cell in zip(rows, last, strict=True)]


def _equation_row(answer: Optimum, fractions: Fractions) -> tuple[str, str]:
    """The label and the equation of the decision boundary, or of the regression function."""
    task, w = answer.task, answer.w
    if w is not None and len(w) <= MAX_INLINE_WEIGHTS:
        terms = [(weight, f"x{subscript(i)}") for i, weight in enumerate(w.tolist(), 1)]
    else:
        expansion = f"Σ{task.coefficient_text}K(xₙ, x)"
        terms = [(1, expansion if w is None else "w·x")] if answer.norm else []
    f = show_sum([*terms, (answer.b, "")], fractions)
    if task.has_targets:
        return "Regression function", f"f(x) = {f}"
    label = "Hyperplane" if w is not None else "Decision boundary"
    return label, f"{f} = 0" if answer.norm else "none"
