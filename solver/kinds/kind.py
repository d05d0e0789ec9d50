"""The base class of the SVM types (*kinds*), such as C-SVC and ε-SVR. Each rewrites its problem in
the common form of `general.py`, and converts the answer back into a `Fit`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.boundary import Boundary
from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.kernels import Kernel
from marginlab.solver.tasks import LearningTask


class Role(IntEnum):
    """Where a point lies relative to the margin, from the safest place to the worst. A CANDIDATE is
    on the margin but has α = 0. `Kind.role_names` has each kind's own words for these."""

    BEYOND = 0
    CANDIDATE = 1
    ON_MARGIN = 2
    INSIDE = 3
    ON_BOUNDARY = 4
    MISCLASSIFIED = 5


@dataclass(frozen=True, eq=False, init=False)
class ProblemInputs:
    """The fields of a `Problem`, which documents and checks them. A kind reads only these."""

    X: Floats
    y: Floats
    C: float | None
    kernel: Kernel
    loss: str
    bias: bool
    weights: Floats | None
    type: str
    epsilon: float
    nu: float

    @property
    def squared_loss(self) -> bool:
        """Whether there is slack, and its penalty is ΣCₙξₙ²."""
        return self.loss == "squared" and self.C is not None

    @property
    def total_weight(self) -> float:
        """N, the number of points, where each counts by its weight."""
        return len(self.X) if self.weights is None else float(self.weights.sum())


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A trained SVM: its decision function, α, ξ and objectives. Arrays have an entry per point."""

    boundary: Boundary
    b_range: tuple[float, float]
    """The lowest and the highest optimal b. An end may be infinite."""
    norm: float
    """‖w‖, in feature space where there is a kernel."""
    f: Floats
    """f at each point, as the certificate computed it."""
    margins: Floats
    """For a classifier, mₙ = yₙf(xₙ): exactly 1 on the margin, and exactly 0 on the boundary.
    For regression, −|tₙ − f(xₙ)|. For novelty detection, f(xₙ), exactly 0 on the boundary."""
    alpha: Floats
    alpha_unique: bool
    xi: Floats
    on_margin: Mask
    bounded: Mask
    """Whether a point's α, or its α*, is at its upper bound."""
    penalty: float
    """The primal objective's term for the slack."""
    primal_objective: float
    dual_objective: float
    alpha_star: Floats | None = None
    """For regression, the multipliers of the points below the tube. α is for those above it."""
    xi_star: Floats | None = None
    epsilon: float | None = None
    """For regression, the half-width of the tube."""
    rho_range: tuple[float, float] | None = None
    """For ν-SVC, the optimal values of ρ, before anything is divided by it. For ν-SVR, of ε."""
    equivalent_C: float | None = None
    """For ν-SVC, the C at which C-SVC has the same answer. None where ρ = 0."""

    def field_values(self) -> dict[str, Any]:
        """The fields, without what is cached: another thread may be filling that in."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    __getstate__ = field_values

    @cached_property
    def support(self) -> Mask:
        """For each point, whether it is a support vector."""
        return (self.alpha if self.alpha_star is None else self.alpha + self.alpha_star) > 0


class Kind(ABC):
    """The base class of the SVM types, such as C-SVC and ε-SVR: LIBSVM's `svm_type`."""

    identifier: str
    """Its name in code, files and options."""
    title: str
    """Its name for people."""
    task: LearningTask
    parameters: tuple[str, ...]
    """The arguments of `Problem` that it takes. "hard" means that C may be None."""
    role_names: tuple[str, ...] = (
        "beyond the margin",
        "on the margin, candidate only",
        "on the margin",
        "inside the margin",
        "on the boundary",
        "misclassified",
    )
    """The name of each `Role` that it has, in JSON and in the table."""

    @abstractmethod
    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        """The general problem that has the same answer."""

    def interpret(self, answer: Candidate) -> Fit:
        """The general problem's answer in this kind's own terms. By default, a row is a point."""
        on_margin = answer.is_tight
        if answer.problem.squared_loss:  # then any row with α > 0 has slack
            on_margin = on_margin & (answer.alpha == 0)
        return Fit(
            boundary=answer.boundary,
            b_range=answer.b_range,
            norm=answer.norm,
            f=answer.f,
            margins=np.where(on_margin, answer.rho, answer.margins),
            alpha=answer.alpha,
            alpha_unique=answer.alpha_unique,
            xi=answer.xi,
            on_margin=on_margin,
            bounded=answer.bounded,
            penalty=answer.penalty,
            primal_objective=answer.primal_objective,
            dual_objective=answer.dual_objective,
        )

    def margin_levels(self, fit: Fit) -> tuple[float, ...]:
        """The values of f, or for regression of t − f, along which any margins run."""
        return ()

    def largest_nu(self, problem: ProblemInputs) -> float:
        """The largest ν for which the problem is feasible."""
        return 1.0

    def roles(self, fit: Fit) -> NDArray[np.int8]:
        """A `Role` for each point."""
        on = np.where(fit.support, Role.ON_MARGIN, Role.CANDIDATE)
        off = np.where(fit.support, Role.INSIDE, Role.BEYOND)
        return np.where(fit.on_margin, on, off).astype(np.int8)


def zero_tolerance(f: Floats, b: float) -> float:
    """The size up to which a value of f is what rounding leaves of 0, given f on the data."""
    return tolerances.ZERO_F * min(1.0, float(np.abs(f).max())) + 8 * EPS * abs(b)
