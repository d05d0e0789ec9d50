"""`Solution`, which `solve` returns: the status, the optimum, and the work that it took."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .basics.arrays import Floats, Rows
from .certificate import Certificate
from .general import Candidate
from .kinds.kind import Fit, Role, zero_tolerance
from .problem import Problem
from .tasks import LearningTask


class Status(StrEnum):
    OPTIMAL = "optimal"
    NOT_SEPARABLE = "not_separable"
    NOT_CERTIFIED = "not_certified"
    """No answer passed the check of the KKT conditions, which is called the certificate."""
    NOT_CONVEX = "not_convex"
    NEEDS_BOTH_CLASSES = "needs_both_classes"
    NEEDS_POINTS = "needs_points"
    INFEASIBLE = "infeasible"
    """ν is above `Problem.largest_nu`."""


class FailureCause(StrEnum):
    """Why no answer was certified."""

    ROUNDING = "rounding"
    """f is a sum of terms so large that their rounding, in double precision, hides the margin."""
    TOO_MUCH_WORK = "too_much_work"
    """Double precision ran out, and in a higher one a problem of this size would take too long."""


class RemedyKind(StrEnum):
    """A kind of change to a problem that a `Remedy` can suggest."""

    STANDARDISE = "standardise"
    SOFT_MARGIN = "soft_margin"
    SMALLER_C = "smaller_C"
    LARGER_NU = "larger_nu"
    LARGER_GAMMA = "larger_gamma"
    LOWER_DEGREE = "lower_degree"


@dataclass(frozen=True)
class Remedy:
    """A change to the problem that is likely to let it be certified."""

    kind: RemedyKind
    value: float | None = None
    """The C, ν, γ or degree to set."""


@dataclass(frozen=True)
class Failure:
    cause: FailureCause
    remedies: tuple[Remedy, ...]
    """The most promising first."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Optimum(Fit):
    """A trained SVM that passed the KKT check. `Fit` has its α, ξ and decision function f."""

    problem: Problem
    certificate: Certificate
    candidate: Candidate
    """This answer in terms of the general problem, which the next solve starts from."""

    @property
    def task(self) -> LearningTask:
        return self.problem.kind.task

    @property
    def w(self) -> Floats | None:
        """The weights of a linear SVM. With another kernel it is None; see `boundary.weights`."""
        return self.boundary.weights if self.problem.kernel.is_linear else None

    @property
    def b(self) -> float:
        return self.boundary.b

    @property
    def margin(self) -> float | None:
        """1/‖w‖, or None when w = 0."""
        return 1 / self.norm if self.norm > 0 else None

    @property
    def margin_width(self) -> float | None:
        """2/‖w‖, or None when w = 0."""
        return 2 / self.norm if self.norm > 0 else None

    @property
    def duality_gap(self) -> float:
        return abs(self.primal_objective - self.dual_objective)

    @cached_property
    def roles(self) -> NDArray[np.int8]:
        """Where each point lies relative to the margin, as a `Role`."""
        return self.problem.kind.roles(self)

    @property
    def margin_levels(self) -> tuple[float, ...]:
        """The values of f, or for regression of t − f, along which the margins run."""
        return self.problem.kind.margin_levels(self)

    @property
    def f_without_rounding(self) -> Floats:
        """f at each training point, with no rounding error on a margin or on the boundary."""
        return self.f if self.task.has_targets else self.problem.y * self.margins + 0.0

    def decision_function(self, X: Floats) -> Floats:
        """f at each row of X, and exactly 0 where only rounding keeps it from that."""
        return self.without_rounding(self.boundary(X))

    def without_rounding(self, f: Floats) -> Floats:
        """These values of f, with 0 for each that only rounding keeps from 0."""
        if self.task.has_targets:  # 0 is then a value like any other
            return f
        return np.where(np.abs(f) <= self._largest_zero, 0.0, f)

    @cached_property
    def _largest_zero(self) -> float:
        on_boundary = float(np.abs(self.f[self.margins == 0]).max(initial=0))
        return zero_tolerance(self.f, self.b) + 4 * on_boundary

    @property
    def margin_errors(self) -> int:
        """How many points have slack: inside the margin or worse, outside the tube, or outliers."""
        return int(np.count_nonzero(self.roles >= Role.INSIDE.value))

    @property
    def errors(self) -> int:
        """How many training points are misclassified or on the boundary."""
        return int(np.count_nonzero(self.roles >= Role.ON_BOUNDARY.value))

    @property
    def training_errors(self) -> int:
        """How many points are misclassified, are outside the tube, or are outliers."""
        return self.errors if self.task.has_classes else self.margin_errors


@dataclass(frozen=True, eq=False)
class HullOverlap:
    """Proof that no hard margin exists: the weights of each class sum to 1, and both classes'
    weighted means of Φ(x) are the same point. Without a bias, all the weights sum to 1, and the
    weighted mean of yΦ(x) is the origin."""

    rows: Rows
    weights: Floats
    point: Floats | None
    """The point in both convex hulls, where it lies in the plane of the plot."""


@dataclass(eq=False)
class SolverRun:
    """A record of which methods ran during a solve, and how much work each did."""

    formulation: str
    method: str
    """The method that was chosen. It did work only if `rounds` > 0."""
    is_default_method: bool = False
    """Whether the choice of method was left to MarginLab."""
    reused: bool = False
    """The support vectors from before the edit still certified, so no optimiser ran."""
    used_first_guess: bool = False
    """Newton's method, or the hulls, chose the first working set."""
    rounds: int = 0
    """How many working sets the method was given."""
    working_set_size: int = 0
    iterations: int = 0
    message: str = ""
    """The method's own message on why it stopped."""
    pivots: int = 0
    """Steps of the built-in active-set method, taken where the method's answer did not certify."""
    newton_steps: int = 0
    """Steps of Newton's method after a chosen method that stopped short, or from a warm start."""
    used_fallback: bool = False
    """The method stalled or failed, and the active-set method took over."""
    bits: int = 53
    """The precision that the answer took: more than 53 where double precision ran out."""
    seconds: float = math.nan


@dataclass(frozen=True, eq=False)
class Solution:
    """The outcome of `solve`. `w`, `b`, `alpha` and `xi` are None unless it is optimal."""

    problem: Problem
    status: Status
    run: SolverRun
    optimum: Optimum | None = None
    hull_overlap: HullOverlap | None = None
    negative_eigenvalue: float | None = None
    """Where it is not convex: a negative eigenvalue of K (with a bias, of the centred K)."""
    kkt_point: Optimum | None = None
    """Where it is not convex: a point that meets the KKT conditions, as LIBSVM's answer does. It is
    not proved optimal, and its ‖w‖ and objectives mean nothing, because there is no w."""
    failure: Failure | None = None
    """Where it is not certified: why, and what may help."""

    @property
    def answer(self) -> Optimum | None:
        """What there is to show: the optimum, or else a KKT point that is not proved optimal."""
        return self.optimum or self.kkt_point

    @property
    def w(self) -> Floats | None:
        return self.optimum.w if self.optimum else None

    @property
    def b(self) -> float | None:
        return self.optimum.b if self.optimum else None

    @property
    def alpha(self) -> Floats | None:
        return self.optimum.alpha if self.optimum else None

    @property
    def xi(self) -> Floats | None:
        return self.optimum.xi if self.optimum else None
