"""An answer as JSON. Scripts rely on these names."""

import math
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.files.later_rows import schema_of
from marginlab.solver.learning.trained_model import TrainedModel, f_of
from marginlab.solver.scene.data import ClassPair, Data, Use
from marginlab.solver.solution import Role, Solution

from .scores_json import score_json, two_class_json

_RESULTS = ("w", "b", "margin", "primal_objective", "dual_objective", "b_range", "alpha_unique")


def trained_model_json(trained: TrainedModel, asked: Floats) -> dict[str, Any]:
    """Every key is there whatever the status; what was not found is null."""
    if not trained.several:
        return _problem_json(trained, trained.class_pairs[0], asked)
    classes, new_points = trained.classes, trained.data.rows_for(Use.NEW_POINT)
    data: dict[str, Any] = {"status": trained.status.value, "classes": classes}
    for key, use in (("train", Use.TRAINING), ("test", Use.TEST)):
        score = None if trained.failed else trained.score(use)
        data[key] = score_json(score)
    data["predictions"] = [
        {
            "x": x,
            "class": classes[trained.verdicts.classes[row]]
            if not trained.failed and trained.verdicts.decided[row]
            else None,
        }
        for x, row in zip(asked.tolist(), new_points, strict=True)
    ]
    data["problems"] = [
        {
            "positive": classes[c.positive],
            "negative": None if c.negative is None else classes[c.negative],
        }
        | _problem_json(trained, c, asked)
        for c in trained.class_pairs
    ]
    return data


def schema_json(data: Data) -> dict[str, Any]:
    """How the file was read: each column's role, and the standardisation."""
    schema, scaling = schema_of(data), data.scaling
    own = schema.columns[:-1] if schema.labels_apart else schema.columns
    return {
        "columns": [{"name": schema.title(i), "role": c.role.value} for i, c in enumerate(own)],
        "scaling": scaling and {"mean": scaling.mean, "std": scaling.deviation},
    }


def _problem_json(trained: TrainedModel, class_pair: ClassPair, asked: Floats) -> dict[str, Any]:
    solution, rows = trained.solutions[class_pair], trained.data
    data = _solution_json(solution) | {"train": None, "test": None}
    f = np.full(len(asked), np.nan)
    if solution.optimum:
        for key, use in (("train", Use.TRAINING), ("test", Use.TEST)):
            data[key] = two_class_json(*trained.f_and_y(class_pair, use))
        f = f_of(solution, rows.X[rows.rows_for(Use.NEW_POINT)])
    data["predictions"] = [
        {"x": x, "f": value, "y": int(np.sign(value)) if value else None}
        for x, value in zip(asked.tolist(), map(_finite, f), strict=True)
    ]
    return data


def _solution_json(solution: Solution) -> dict[str, Any]:
    problem = solution.problem
    data: dict[str, Any] = {"status": solution.status.value} | dict.fromkeys(_RESULTS)
    found: dict[str, list[Any]] = {
        key: [None] * len(problem.y) for key in ("alpha", "xi", "support", "role", "f")
    }
    if optimum := solution.optimum:
        roles = [role.identifier for role in Role]
        data |= {
            "w": None if optimum.w is None else (optimum.w + 0.0).tolist(),
            "b": _finite(optimum.b),
            "margin": _finite(optimum.margin),
            "primal_objective": _finite(optimum.primal_objective),
            "dual_objective": _finite(optimum.dual_objective),
            "b_range": [_finite(end) for end in optimum.b_range],
            "alpha_unique": bool(optimum.alpha_unique),
        }
        found = {
            "alpha": optimum.alpha.tolist(),
            "xi": optimum.xi.tolist(),
            "support": optimum.support.tolist(),
            "role": [roles[role] for role in optimum.roles.tolist()],
            "f": (problem.y * optimum.margins + 0.0).tolist(),
        }
    if witness := solution.witness:
        data["witness"] = {
            "rows": (witness.rows + 1).tolist(),
            "weights": witness.weights.tolist(),
            "point": None if witness.point is None else witness.point.tolist(),
        }
    if solution.eigenvalue is not None:
        data["eigenvalue"] = float(solution.eigenvalue)
    columns = {"x": problem.X.tolist(), "y": problem.y.astype(int).tolist()} | found
    rows = zip(*columns.values(), strict=True)
    data["points"] = [dict(zip(columns, row, strict=True)) for row in rows]
    return data


def _finite(value: float | None) -> float | None:
    return float(value) + 0.0 if value is not None and math.isfinite(value) else None
