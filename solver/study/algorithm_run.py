"""Runs a teaching algorithm (perceptron, SGD, SMO and others) on the user's data, and records each
step's objective and errors for replay. P is the primal objective, and D is the dual's."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.arrays import Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.methods import SCIPY_METHODS
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import ALGORITHMS, DEFAULT_RATES
from marginlab.solver.scores import hinge_loss
from marginlab.solver.solution import Optimum

from .algorithms import TEXTBOOK_METHODS, TIE_TOL, Algorithm, Iterate, ScipyMethod, visiting_order
from .needs import INNER_PRODUCT, first_unmet, require
from .weak_duality import dual_objective

MAX_POINTS = 20_000
MAX_VISITS = 2_000_000
_DIVERGENCE_LIMIT = 1e100  # past this size, the objective would soon overflow
_KEPT_NUMBERS, _KEPT_RANGE = 100_000, (64, 512)  # of α in all the kept iterates; of those iterates


def algorithm_name(scene: Scene) -> str:
    """The algorithm that was chosen; or else the model's method, or SMO where that applies."""
    name = scene.display.algorithm.name
    if name is None and scene.model.method in SCIPY_METHODS:
        return str(scene.model.method)
    _, smo_needs = TEXTBOOK_METHODS["smo"]
    smo_applies = scene.model.formulation == "dual" and not first_unmet(scene, smo_needs)
    return name or ("smo" if smo_applies else "slsqp")


def pass_limit(scene: Scene) -> int:
    """The number of passes to run. The default is lower where each pass has many steps."""
    long = len(scene.training.y) > 200 and algorithm_name(scene) != "subgradient"
    return scene.display.algorithm.passes or (10 if long else 100)


class StepScore(NamedTuple):
    """How well one step's f does. The errors count the points with y·f(x) ≤ 0."""

    number: int
    objective: float
    """D(α) in the dual. Otherwise P(w, b), which for the hard margin is ½‖w‖² alone."""
    errors: int
    test_errors: int


@dataclass(frozen=True, eq=False)
class MeasuredStep:
    """An iterate, with its objective, its errors and its decision boundary."""

    iterate: Iterate
    score: StepScore
    boundary: Boundary | None
    """None while w = 0."""
    misclassified: Mask
    """For each of the data's rows, training or test."""
    bounded: Mask
    """For each training point, whether its α is at its upper bound."""
    violation: float
    """By how much the worst constraint fails. The objective means little until this is 0."""

    @property
    def support(self) -> Mask:
        """The training points with α > 0, apart from the rounding that scipy leaves."""
        return self.iterate.alpha > TIE_TOL * float(self.iterate.alpha.max())


class AlgorithmRun:
    """The scene's algorithm on the scene's problem. InputError says why it does not apply."""

    def __init__(self, scene: Scene) -> None:
        settings, self.name = scene.display.algorithm, algorithm_name(scene)
        self.title, self.passes = ALGORITHMS[self.name], pass_limit(scene)
        kind, needs = TEXTBOOK_METHODS.get(self.name, (None, (INNER_PRODUCT,)))
        require(scene, *needs)
        self.problem = problem = scene.problem()
        if abs(problem.y.sum()) == len(problem.y):
            raise InputError("Add training points of both classes.")
        if kind is None:
            on_dual = scene.model.formulation == "dual" or not problem.kernel.is_linear
            self.algorithm: Algorithm = ScipyMethod(problem, self.name, on_dual)
        else:
            seed = settings.seed if settings.order == "random" else None
            rate = settings.rate or DEFAULT_RATES.get(self.name, 1.0)
            self.algorithm = kind(problem, visiting_order(len(problem.y), seed), rate)
        signs = scene.data.signs(scene.class_pair)
        self.rows, self._row_count = scene.training.rows, len(signs)
        self.test_rows = np.flatnonzero((scene.data.uses == Use.TEST) & (signs != 0))
        self._test_X, self._test_y = scene.data.X[self.test_rows], signs[self.test_rows]
        self.end_reason = "limit"
        """Why `iterates` ended: "stopped" by the algorithm's own rule, "diverged", or "limit"."""

    def iterates(self, passes: float = math.inf) -> Iterator[tuple[Iterate, bool]]:
        """Each iterate of so many passes, from the first update, and whether it ends a pass."""
        algorithm, last, ending = self.algorithm, None, "stopped"
        if algorithm.visits_one_by_one and MAX_VISITS < passes * algorithm.N < math.inf:
            most = MAX_VISITS // algorithm.N
            raise InputError(f"With {algorithm.N:,} points, up to {most:,} passes can be run.")
        for now in algorithm.iterates_after(algorithm.first_iterate()):
            if algorithm.pass_number(now) > passes or _has_diverged(now):
                ending = "limit" if algorithm.pass_number(now) > passes else "diverged"
                break
            if last:
                yield last, algorithm.pass_number(now) > algorithm.pass_number(last)
            last = now
        self.end_reason = ending
        if last:
            yield last, True

    def measure(self, iterate: Iterate) -> MeasuredStep:
        """Compute the iterate's objective, errors, boundary and constraint violation."""
        problem, alpha, boundary = self.problem, iterate.alpha, self._boundary(iterate)
        if iterate.scores is None:
            w = np.asarray(iterate.w)
            margins = problem.y * (problem.X @ w + iterate.b)
            slack, objective, violation = hinge_loss(margins), float(w @ w) / 2, 0.0
            if problem.C is None:
                violation = slack.max()
            else:
                objective += float(problem.costs @ (slack**2 if problem.squared_loss else slack))
        else:
            margins = problem.y * (iterate.scores + iterate.b)
            objective = dual_objective(problem, alpha, iterate.scores)
            violation = max(0, -alpha.min(), (alpha - problem.upper_bounds).max())
        test_f = boundary(self._test_X) if boundary and len(self.test_rows) else iterate.b
        wrong, zero = np.zeros(self._row_count, bool), TIE_TOL * np.abs(margins).max()
        wrong[self.rows], wrong[self.test_rows] = margins <= zero, ~(self._test_y * test_f > zero)
        errors = (int(wrong[rows].sum()) for rows in (self.rows, self.test_rows))
        bounded = (alpha >= (1 - TIE_TOL) * problem.upper_bounds) & self.algorithm.is_dual
        score = StepScore(iterate.number, objective, *errors)
        return MeasuredStep(iterate, score, boundary, wrong, bounded, float(violation))

    def score_optimum(self, optimum: Optimum) -> StepScore:
        """The certified optimum's score, to compare the steps with."""
        f = optimum.decision_function(self._test_X) if len(self.test_rows) else 0
        test_errors = int(np.sum(~(self._test_y * f > 0)))
        return StepScore(0, optimum.primal_objective, optimum.errors, test_errors)

    def _boundary(self, iterate: Iterate) -> Boundary | None:
        if iterate.w is not None:
            return Hyperplane(iterate.w, iterate.b) if iterate.w.any() else None
        if not (used := iterate.alpha != 0).any():
            return None
        X, kernel = self.problem.X[used], self.problem.kernel
        beta = (iterate.alpha * self.problem.y)[used]
        if kernel.family.uses_feature_map(self.problem.d):
            return Hyperplane(beta @ kernel.family.feature_map(X), iterate.b, kernel)
        return KernelSum(X, beta, iterate.b, kernel, diameter=math.inf, max_kernel_value=1.0)


def _has_diverged(iterate: Iterate) -> bool:
    values = iterate.w if iterate.scores is None else iterate.scores
    return not abs(iterate.b) + np.abs(np.asarray(values)).max() < _DIVERGENCE_LIMIT


class RecordedRun:
    """A whole run of the algorithm that the scene's display names, for its number of passes.

    Only some iterates are kept, and the others are computed again from them.
    """

    @np.errstate(all="ignore")  # a run that overflows ends as "diverged"
    def __init__(self, scene: Scene) -> None:
        if (n := len(scene.training.y)) > MAX_POINTS:
            raise InputError(f"Steps are shown for up to {MAX_POINTS:,} points; there are {n:,}.")
        self.run = run = AlgorithmRun(scene)
        self.pass_scores: list[StepScore] = []
        last, most = run.algorithm.first_iterate(), np.clip(_KEPT_NUMBERS // n, *_KEPT_RANGE)
        kept, spacing = [last], 1
        for last, ends_pass in run.iterates(math.inf if run.name in SCIPY_METHODS else run.passes):
            if ends_pass:
                self.pass_scores.append(run.measure(last).score)
            if last.number % spacing == 0:
                kept.append(last)
            if len(kept) > most:
                kept, spacing = kept[::2], 2 * spacing
        self.checkpoints = kept if kept[-1] is last else [*kept, last]
        """The iterates that are kept: evenly spaced ones from the start, and then the last."""
        scores = {*self.pass_scores, *(run.measure(each).score for each in self.checkpoints)}
        self.scores = np.array(sorted(scores), dtype=np.float64)
        """For a chart: a `StepScore` in each row, for those iterates and the passes, in order."""

    @property
    def step_count(self) -> int:
        """The number of steps."""
        return self.checkpoints[-1].number

    def step(self, number: int) -> MeasuredStep:
        """The iterate after so many steps, or the last one if there are fewer."""
        number = min(number, self.step_count)
        place = bisect_right(self.checkpoints, number, key=lambda each: each.number)
        now = self.checkpoints[place - 1]
        for later in islice(self.run.algorithm.iterates_after(now), number - now.number):
            now = later
        return self.run.measure(now)

    def end_of_pass_after(self, number: int) -> int:
        """The next step after this one that ends a pass."""
        ends = (score.number for score in self.pass_scores)
        return next((end for end in ends if end > number), self.step_count)
