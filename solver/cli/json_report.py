"""Builds the JSON that `marginlab solve --json` prints. Users' scripts rely on its keys."""

import json
import math
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.learning.roc_curves import auc
from marginlab.solver.learning.trained_model import TrainedModel, decision_values
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scores import AnyScore, ClassificationScore
from marginlab.solver.solution import Solution
from marginlab.solver.tasks import POSITIVE

_POINT_KEYS = ("alpha", "xi", "support", "role", "f")
_SETS = {"train": Use.TRAINING, "test": Use.TEST}

json_text = partial(json.dumps, allow_nan=False)
"""Strict JSON, which has no NaN or Infinity."""


def trained_model_json(trained: TrainedModel) -> dict[str, Any]:
    """The whole answer. Every key is there whatever the status; what was not found is null."""
    if not trained.is_multiclass:
        return _problem_json(trained, trained.class_pairs[0])
    classes, new_points = trained.classes, trained.data.rows_for(Use.NEW_POINT)
    data: dict[str, Any] = {"status": trained.status.value, "type": trained.model.type}
    data["classes"] = classes
    for key, use in _SETS.items():
        data[key] = None if trained.failure else score_json(trained.class_score(use))
    data["predictions"] = []
    for x, row in zip(trained.data.in_file_units[new_points].tolist(), new_points, strict=True):
        decided = not trained.failure and trained.predictions.is_decided[row]
        name = classes[trained.predictions.classes[row]] if decided else None
        data["predictions"].append({"x": x, "class": name})
    data["problems"] = []
    for pair in trained.class_pairs:
        negative = None if pair.negative is None else classes[pair.negative]
        sides = {"positive": classes[pair.positive], "negative": negative}
        data["problems"].append(sides | _problem_json(trained, pair))
    return data


def schema_json(data: Data) -> dict[str, Any]:
    """How the file was read: each column's role, and the standardisation."""
    schema, scaling = data.effective_schema, data.scaling
    own = schema.columns[:-1] if schema.labels_apart else schema.columns
    columns = [{"name": schema.column_title(i), "role": c.role.value} for i, c in enumerate(own)]
    return {"columns": columns, "scaling": scaling and {"mean": scaling.mean, "std": scaling.std}}


def _problem_json(trained: TrainedModel, class_pair: ClassPair) -> dict[str, Any]:
    solution, rows = trained.solutions[class_pair], trained.data
    data = _solution_json(solution) | {"train": None, "test": None}
    new_points = rows.rows_for(Use.NEW_POINT)
    f = np.full(len(new_points), np.nan)
    if solution.answer:
        for key, use in _SETS.items():
            if rows.task.has_classes:
                data[key] = two_class_json(*trained.f_and_y(class_pair, use))
            else:
                data[key] = score_json(trained.evaluate(use))
        f = decision_values(solution, rows.X[new_points])
    data["predictions"] = [
        {"x": x, "f": value, "y": None if value is None else rows.task.predict(value)}
        for x, value in zip(rows.in_file_units[new_points].tolist(), map(_finite, f), strict=True)
    ]
    return data


def _solution_json(solution: Solution) -> dict[str, Any]:
    problem, answer, optimum = solution.problem, solution.answer, solution.optimum
    task = problem.kind.task
    data: dict[str, Any] = {"status": solution.status.value, "type": problem.type}
    data["w"] = (optimum.w + 0.0).tolist() if optimum and optimum.w is not None else None
    data["b"] = answer and _finite(answer.b)
    data["margin"] = _finite(optimum.margin) if optimum and task.has_classes else None
    data["primal_objective"] = optimum and _finite(optimum.primal_objective)
    data["dual_objective"] = optimum and _finite(optimum.dual_objective)
    data["b_range"] = optimum and [_finite(end) for end in optimum.b_range]
    data["alpha_unique"] = optimum and bool(optimum.alpha_unique)
    if task.has_targets:
        data["epsilon"] = _finite(answer.epsilon) if answer else None
    if task.has_classes and "nu" in problem.kind.parameters:
        data["equivalent_C"] = _finite(answer.equivalent_C) if answer else None
    if witness := solution.hull_overlap:
        data["witness"] = {
            "rows": (witness.rows + 1).tolist(),
            "weights": witness.weights.tolist(),
            "point": None if witness.point is None else witness.point.tolist(),
        }
    if solution.negative_eigenvalue is not None:
        data["eigenvalue"] = float(solution.negative_eigenvalue)
    return data | {"points": _points_json(solution)}


def _points_json(solution: Solution) -> list[dict[str, Any]]:
    problem, answer, task = solution.problem, solution.answer, solution.problem.kind.task
    columns: dict[str, list[Any]] = {"x": problem.X.tolist()}
    if task.has_labels:
        columns["y"] = problem.y.astype(float if task.has_targets else int).tolist()
    for key in (*_POINT_KEYS, "alpha_star", "xi_star") if task.has_targets else _POINT_KEYS:
        if answer is None:
            columns[key] = [None] * len(problem.y)
        elif key == "role":
            columns[key] = [problem.kind.role_names[role] for role in answer.roles.tolist()]
        else:
            values = answer.f_without_rounding if key == "f" else getattr(answer, key)
            columns[key] = values.tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def score_json(score: AnyScore | None) -> dict[str, Any] | None:
    """A set's scores, or None if it has no points. A score that is 0/0 becomes null."""
    if isinstance(score, ClassificationScore):
        return {"errors": score.errors, "count": score.count, "accuracy": score.accuracy}
    if score is None:
        return None
    return {key: x if math.isfinite(x) else None for key, x in asdict(score).items()}


def two_class_json(f: Floats, y: Floats) -> dict[str, Any] | None:
    """The scores from f and y = ±1, where +1 is the positive class. None if there are no points."""
    if not len(y):
        return None
    score = ClassificationScore.from_decision_values(f, y)
    rates = {key: _finite(getattr(score, key)[POSITIVE]) for key in ("precision", "recall", "f1")}
    return (score_json(score) or {}) | rates | {"auc": _finite(auc(f, y))}


def _finite(value: float | None) -> float | None:
    """The value as a plain float, or None if it is not finite. −0 becomes 0."""
    return float(value) + 0.0 if value is not None and math.isfinite(value) else None
