"""What a solve returns."""

import math
from dataclasses import dataclass, field, fields
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .basics.arrays import EPS, Floats, Mask, Rows
from .boundary import Boundary
from .certificate import Certificate
from .problem import Problem


class Status(StrEnum):
    OPTIMAL = "optimal"
    NOT_SEPARABLE = "not_separable"
    NOT_CERTIFIED = "not_certified"
    NOT_CONVEX = "not_convex"
    NEEDS_BOTH_CLASSES = "needs_both_classes"


class Cause(StrEnum):
    """Why no answer was certified."""

    ROUNDING = "rounding"
    """f is a sum of terms so large that their rounding, in double precision, hides the margin."""
    TOO_MUCH_WORK = "too_much_work"
    """Double precision ran out, and in a higher one a problem of this size would take too long."""


class Change(StrEnum):
    STANDARDISE = "standardise"
    SOFT_MARGIN = "soft_margin"
    SMALLER_C = "smaller_C"
    LARGER_GAMMA = "larger_gamma"
    LOWER_DEGREE = "lower_degree"


@dataclass(frozen=True)
class Remedy:
    """A change to the problem that is likely to let it be certified."""

    change: Change
    value: float | None = None
    """The C, γ or degree to set."""


@dataclass(frozen=True)
class Failure:
    cause: Cause
    remedies: tuple[Remedy, ...]
    """The most promising first."""


class Role(IntEnum):
    """Where a point stands, from the safest place to the worst."""

    BEYOND = 0
    CANDIDATE = 1
    ON_MARGIN = 2
    INSIDE = 3
    ON_BOUNDARY = 4
    MISCLASSIFIED = 5

    @property
    def identifier(self) -> str:
        """Its name in JSON, which scripts rely on. `text` is free to change."""
        return (
            "beyond the margin",
            "on the margin, candidate only",
            "on the margin",
            "inside the margin",
            "on the boundary",
            "misclassified",
        )[self]

    @property
    def text(self) -> str:
        return self.identifier


@dataclass(frozen=True, eq=False)
class Optimum:
    """A certified answer. Arrays have one entry for each point, in the problem's order."""

    problem: Problem
    boundary: Boundary
    b_range: tuple[float, float]
    alpha: Floats
    alpha_unique: bool
    f: Floats
    """f on each point, as the certificate computed it."""
    margins: Floats
    """mₙ = yₙf(xₙ); exactly 1 on the margin, and exactly 0 on the boundary."""
    xi: Floats
    on_margin: Mask
    norm: float
    """‖w‖, in feature space where there is a kernel."""
    certificate: Certificate

    def __getstate__(self) -> dict[str, object]:
        """One thread may pickle this while another fills in the cached properties."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def w(self) -> Floats | None:
        """None with a non-linear kernel; see `boundary.weights`."""
        return self.boundary.weights if self.problem.kernel.linear else None

    @property
    def b(self) -> float:
        return self.boundary.b

    @property
    def margin(self) -> float | None:
        """1/‖w‖, or None when w = 0."""
        return 1 / self.norm if self.norm > 0 else None

    @property
    def width(self) -> float | None:
        return 2 / self.norm if self.norm > 0 else None

    @cached_property
    def primal_objective(self) -> float:
        return self.norm**2 / 2 + self.penalty

    @cached_property
    def penalty(self) -> float:
        """ΣCₙξₙ, or ΣCₙξₙ² for the squared loss."""
        problem = self.problem
        slack = self.xi**2 if problem.squared else self.xi
        weighted = slack if problem.weights is None else slack * problem.weights
        return (problem.C or 0) * float(weighted.sum())

    @cached_property
    def dual_objective(self) -> float:
        alpha, problem = self.alpha, self.problem
        diagonal = float(alpha @ (alpha / problem.costs)) / 4 if problem.squared else 0
        return float(alpha.sum()) - self.norm**2 / 2 - diagonal

    @property
    def gap(self) -> float:
        return abs(self.primal_objective - self.dual_objective)

    @cached_property
    def support(self) -> Mask:
        return self.alpha > 0

    @cached_property
    def bounded(self) -> Mask:
        return np.equal(self.alpha, self.problem.bounds)

    @cached_property
    def roles(self) -> NDArray[np.int8]:
        """A `Role` for each point."""
        m, blur = self.margins, 1e-12 + 8 * EPS * abs(self.b)
        past = (self.support & ~self.on_margin) * (np.int8(Role.INSIDE) + (m <= blur) + (m < -blur))
        on = self.on_margin * (np.int8(Role.CANDIDATE) + self.support)
        return np.asarray(past + on, dtype=np.int8)

    @property
    def errors(self) -> int:
        """Points that are misclassified or on the boundary."""
        return int(np.count_nonzero(self.roles >= Role.ON_BOUNDARY))


@dataclass(frozen=True, eq=False)
class Witness:
    """Proof that no hard margin exists: the weights of each class sum to 1, and both classes'
    weighted means of Φ(x) are the same point. Without a bias, all the weights sum to 1, and the
    weighted mean of yΦ(x) is the origin."""

    rows: Rows
    weights: Floats
    point: Floats | None
    """That point, where it lies in the plane of the plot."""


@dataclass(eq=False)
class Run:
    """Who did what on the way to the answer."""

    formulation: str
    method: str
    """The method that was chosen. It did work only if `rounds` > 0."""
    reused: bool = False
    """The roles from before the edit still certified, so no optimiser ran."""
    estimated: bool = False
    """Newton's method, or the hulls, chose the first working set."""
    rounds: int = 0
    """How many working sets the method was given."""
    working_set: int = 0
    iterations: int = 0
    message: str = ""
    """The method's own last word."""
    raw_alpha: Floats = field(default_factory=lambda: np.empty(0))
    """α as the method left it, before the finish."""
    pivots: int = 0
    """Steps of the built-in active-set method, taken where the method's roles did not certify."""
    newton_steps: int = 0
    """Steps of Newton's method after a chosen method that stopped short, or from a warm start."""
    rescued: bool = False
    """The method stalled or failed, and the active-set method took over."""
    bits: int = 53
    """The precision that the answer took: more than 53 where double precision ran out."""
    seconds: float = math.nan


@dataclass(frozen=True, eq=False)
class Solution:
    """The outcome of `solve`. `w`, `b`, `alpha` and `xi` are None unless it is optimal."""

    problem: Problem
    status: Status
    run: Run
    optimum: Optimum | None = None
    witness: Witness | None = None
    eigenvalue: float | None = None
    """Where it is not convex: a negative eigenvalue of K (with a bias, of the centred K)."""
    failure: Failure | None = None
    """Where it is not certified: why, and what may help."""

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
