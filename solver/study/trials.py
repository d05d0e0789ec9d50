"""Trains the SVM and the perceptron on many random samples (trials), and collects their test
errors, to show whether a large margin generalises better."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.learning.param_grid import check_fit_count, with_default_method
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.learning.trained_model import TrainedModel, train
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.examples import example_scene, has_generator, with_fresh_test_points
from marginlab.solver.scene.model import Model
from marginlab.solver.solution import Status

from .perceptron import PerceptronLine

TEST_POINTS = 10_000
"""The size of a generated test set. With fewer points, two good lines would often tie."""
TRAINING_SHARE = 0.7


class Trial(NamedTuple):
    """One trial's results. NaN stands for one that it lacks, as when there is no optimum."""

    separable: float = math.nan
    """1 if a hyperplane separates the classes of each problem, and else 0."""
    training_error: float = math.nan
    test_error: float = math.nan
    support_vectors: float = math.nan
    perceptron_error: float = math.nan


@dataclass(frozen=True, eq=False)
class TrialResults:
    """The trials done so far, of the number `planned`, and their statistics."""

    trials: tuple[Trial, ...]
    planned: int

    @property
    def progress(self) -> float:
        return len(self.trials) / self.planned

    def values(self, name: str) -> Floats:
        """One field of `Trial`, from the trials that have it."""
        values = np.array([getattr(trial, name) for trial in self.trials])
        return np.asarray(values[~np.isnan(values)])

    def mean_and_std(self, name: str) -> tuple[float, float] | None:
        """The mean and the standard deviation of a field of `Trial`, if any trial has it."""
        values = self.values(name)
        return (float(values.mean()), float(values.std())) if len(values) else None

    def bin_edges(self, names: Sequence[str], most: int, whole: bool) -> Floats:
        """The edges of at most `most` bars that hold these fields. With `whole`, they fall
        halfway between whole numbers."""
        values = np.concatenate([self.values(name) for name in names])
        if not values.any():
            return np.array([-0.5, 0.5]) if whole else np.array([0, 0.01])
        if whole:
            step = math.ceil((np.ptp(values) + 1) / most)
            return np.arange(values.min() - 0.5, values.max() + step, step)
        return np.linspace(0, values.max(), most + 1)

    def histogram(self, name: str, edges: Floats) -> Floats:
        """The share of the trials between each two edges."""
        return np.asarray(np.histogram(self.values(name), edges)[0] / len(self.trials))

    @cached_property
    def error_pairs(self) -> Floats:
        """The perceptron's test error beside the SVM's, where a trial has both."""
        pairs = np.array([(t.perceptron_error, t.test_error) for t in self.trials]).reshape(-1, 2)
        return np.asarray(pairs[~np.isnan(pairs).any(axis=1)])

    @property
    def wins_ties_losses(self) -> tuple[int, int, int]:
        """How often the SVM's test error was lower than the perceptron's, equal, and higher."""
        theirs, ours = self.error_pairs.T
        return int((ours < theirs).sum()), int((ours == theirs).sum()), int((ours > theirs).sum())


@dataclass(frozen=True, eq=False)
class TrialRunner:
    """Trains a model on many samples: new ones of an example, or else new splits of the data."""

    data: Data
    model: Model
    count: int = 200
    size: int | None = None
    """How many points are generated to train on; by default, as many as the example had."""
    seed: int = 0

    def advance(self, done: TrialResults | None = None, seconds: float = math.inf) -> TrialResults:
        """The outcomes so far, with about so many seconds of further trials, and at least one."""
        problems = len(self.model.class_pairs(len(self.data.classes)))
        check_fit_count(self.count * problems, "Ask for fewer trials.")
        trials, deadline = [*(done.trials if done else ())], time.perf_counter() + seconds
        while len(trials) < self.count:
            report_progress(f"Trial {len(trials) + 1:,} of {self.count:,}")
            rng = np.random.default_rng([self.seed, len(trials)])
            trained = train(self._sample(rng), with_default_method(self.model))
            trials.append(_score_trial(trained, rng))
            if time.perf_counter() >= deadline:
                break
        return TrialResults(tuple(trials), self.count)

    def _sample(self, rng: np.random.Generator) -> Data:
        seed, recipe = int(rng.integers(2**31)), self.data.recipe
        if not (recipe and has_generator(self.data)):
            rows = self.data.subset(self.data.rows_for(Use.TRAINING))
            if len(np.unique(rows.labels)) < 2:
                raise InputError("Trials need training points of at least two classes.")
            return with_random_test_set(rows, 1 - TRAINING_SHARE, seed)
        data = example_scene(replace(recipe, size=self.size or recipe.size, seed=seed)).data
        # A random line can miss all the points.
        has_both = np.ptp(data.labels) > 0
        return with_fresh_test_points(data, TEST_POINTS) if has_both else self._sample(rng)


def _score_trial(trained: TrainedModel, rng: np.random.Generator) -> Trial:
    trial = Trial(separable=float(_is_separable(trained)))
    training, test = trained.rows_for(Use.TRAINING), trained.rows_for(Use.TEST)
    if trained.status != Status.OPTIMAL or not len(test):
        return trial
    training_error, test_error = (float(trained.is_wrong[each].mean()) for each in (training, test))
    trial = Trial(trial.separable, training_error, test_error, float(trained.support.sum()))
    if trained.is_multiclass:
        return trial
    X, y = trained.data.X, trained.data.signs(trained.class_pairs[0])
    line = PerceptronLine(X[training], y[training], rng).line
    return trial._replace(perceptron_error=float(np.mean(y[test] * line(X[test]) <= 0)))


def _is_separable(trained: TrainedModel) -> bool:
    for class_pair in trained.class_pairs:
        solution = trained.solutions[class_pair]
        problem, optimum = solution.problem, solution.optimum
        if problem.kernel.is_linear and optimum and not optimum.errors:
            continue
        if solve(Problem(problem.X, problem.y)).status == Status.NOT_SEPARABLE:
            return False
    return True
