"""Platt scaling, which turns f into P(y = +1), and the calibration curve that checks it."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model

from .param_grid import with_default_method
from .splits import stratified_folds, with_held_out_rows
from .trained_model import decision_values, train

FOLDS = 5
BINS = 10
_GRADIENT_TOLERANCE = 1e-10  # of the mean loss, with f standardised


@dataclass(frozen=True)
class PlattSigmoid:
    """P(y = +1) = 1/(1 + exp(A·f + B)). Call it with an array of f."""

    A: float
    B: float

    def __call__(self, f: Floats) -> Floats:
        return np.asarray((1 - np.tanh((self.A * f + self.B) / 2)) / 2)

    @classmethod
    def fitted(cls, f: Floats, y: Floats) -> Self:
        """The maximum-likelihood fit to f and y = ±1. Platt's targets are a little inside 0 and 1,
        which keeps A finite when f separates the classes."""
        from scipy.optimize import minimize

        positives, negatives = np.count_nonzero(y > 0), np.count_nonzero(y < 0)
        targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        mean, spread = float(f.mean()), float(f.std()) if np.ptp(f) else math.inf
        design = np.column_stack([(f - mean) / spread, np.ones(len(f))])

        def loss_and_gradient(u: Floats) -> tuple[float, Floats]:
            z = design @ u
            loss = np.mean(np.logaddexp(0, z) - (1 - targets) * z)
            return float(loss), (targets - cls(1, 0)(z)) @ design / len(f)

        found = minimize(loss_and_gradient, np.zeros(2), jac=True, tol=_GRADIENT_TOLERANCE)
        A = float(found.x[0]) / spread
        return cls(A, float(found.x[1]) - A * mean)


def platt_scaling(data: Data, model: Model, class_pair: ClassPair | None = None) -> PlattSigmoid:
    """Platt's sigmoid, fitted to cross-validated values of f, because those of the training points
    would make it overconfident. With more than two classes, it needs a `class_pair`."""
    class_pairs = model.class_pairs(len(data.classes))
    if class_pair is None and len(class_pairs) > 1:
        raise InputError("Probabilities are for two classes. Choose the one that is +1.")
    pair = class_pair or class_pairs[0]
    training, model = data.training(pair), replace(with_default_method(model), class_pair=pair)
    rows, y = training.rows, training.y
    if (smaller := min(np.count_nonzero(y > 0), np.count_nonzero(y < 0))) < 2:
        raise InputError("Probabilities need at least two training points of each class.")
    k = min(FOLDS, int(smaller))
    folds, f = stratified_folds((y > 0).astype(np.int32), k), np.empty(len(y))
    for fold in range(k):
        with progress_stage(f"Fitting probabilities: fold {fold + 1} of {k}"):
            trained = train(with_held_out_rows(data, rows[folds == fold]), model)
            if trained.failure:
                raise InputError(
                    "Probabilities come from cross-validation, and one fold has no solution. "
                    "Try a soft margin, or a smaller ν."
                )
            held_out = trained.data.X[trained.rows_for(Use.TEST)]
            f[folds == fold] = decision_values(trained.solutions[pair], held_out)
    return PlattSigmoid.fitted(f, y)


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """A calibration curve, over ten bins of predicted probability. Empty bins are left out."""

    predicted: Floats
    """The mean probability in each bin."""
    observed: Floats
    """The fraction of each bin's points that are +1."""
    brier: float
    """The Brier score: the mean of (probability − outcome)², where an outcome is 1 or 0."""

    @classmethod
    def of(cls, probabilities: Floats, y: Floats) -> Self:
        bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], probabilities)
        counts, outcomes = np.bincount(bins), (y > 0).astype(np.float64)
        used = counts > 0
        predicted = np.bincount(bins, probabilities)[used] / counts[used]
        observed = np.bincount(bins, outcomes)[used] / counts[used]
        return cls(predicted, observed, float(np.mean((probabilities - outcomes) ** 2)))
