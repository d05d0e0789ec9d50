"""The scores in `train` and `test` of the JSON. Scripts rely on these names."""

import math
from dataclasses import asdict

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.learning.curves import auc
from marginlab.solver.scores import AnyScore, Score
from marginlab.solver.tasks import POSITIVE

Fields = dict[str, float | None]


def score_json(score: AnyScore | None) -> Fields | None:
    """None for a set with no points."""
    if isinstance(score, Score):
        return {"errors": score.errors, "count": score.count, "accuracy": score.accuracy}
    return None if score is None else _strict(asdict(score))


def two_class_json(f: Floats, y: Floats) -> Fields | None:
    """From f and y = ±1, where +1 is the positive class. None for a set with no points."""
    if not len(y):
        return None
    score = Score.of_signs(f, y)
    shares = {key: float(getattr(score, key)[POSITIVE]) for key in ("precision", "recall", "f1")}
    return (score_json(score) or {}) | _strict(shares | {"auc": auc(f, y)})


def _strict(numbers: dict[str, float]) -> Fields:
    """A score that is 0/0 becomes null."""
    return {key: value if math.isfinite(value) else None for key, value in numbers.items()}
