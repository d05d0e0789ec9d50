"""The one optimisation problem that is solved. Every type of SVM is rewritten in this form:

    minimise    ½‖w‖² + ΣCₙξₙ + Δb
    subject to  yₙf(xₙ) ≥ rₙ − ξₙ,  ξₙ ≥ 0,  where f(x) = w·Φ(x) + b and rₙ = yₙtₙ + ρ.

Its dual maximises Σrₙαₙ − ½‖ΣαₙyₙΦ(xₙ)‖² subject to 0 ≤ αₙ ≤ Cₙ and Σαₙyₙ = Δ.

C-SVC has targets t = 0, the margin level ρ = 1, and Δ = 0. Regression has real targets and ρ = −ε.
Only the one-class SVM has Δ ≠ 0.

In a ν problem (ν-SVC or ν-SVR), ρ is a variable and the objective gains −Sρ. The dual gains the
equality Σαₙ = S.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .basics.arrays import Floats, Mask, Rows
from .boundary import Boundary, KernelSum
from .kernels import Kernel
from .recent_gram import RECENT_GRAM


@dataclass(frozen=True, eq=False)
class GeneralProblem:
    """The data and settings of the general problem. A *row* is one constraint, with one α; rows may
    share a point."""

    X: Floats
    """The points, of shape (points, features)."""
    kernel: Kernel
    y: Floats
    """The sign of each row, ±1."""
    C: float
    """The penalty on slack. Infinity allows no slack."""
    weights: Floats | None = None
    """Cₙ = C·weights[n]. None stands for weights of 1."""
    rho: float = 0.0
    """ρ, where it is fixed."""
    targets: Floats | None = None
    """t for each row. None stands for 0."""
    point_of_row: Rows | None = None
    """The point of each row. None means that row n is point n."""
    delta: float = 0.0
    """Δ, the required Σαₙyₙ."""
    alpha_sum: float | None = None
    """S, the required Σαₙ. If it is given, ρ is a variable."""
    max_rho: float = math.inf
    """0 adds the constraint ρ ≤ 0, which turns the second equality into Σαₙ ≤ S."""
    squared_loss: bool = False
    """Whether the penalty is ΣCₙξₙ²."""
    bias: bool = True
    """Without a bias, b = 0 and the dual has no equality."""

    @cached_property
    def costs(self) -> Floats:
        """Cₙ for each row."""
        return np.full(len(self.y), self.C) if self.weights is None else self.C * self.weights

    @cached_property
    def upper_bounds(self) -> Floats:
        """The upper bound on each αₙ: Cₙ, or infinity for the squared loss."""
        return np.full(len(self.y), math.inf) if self.squared_loss else self.costs

    @cached_property
    def r(self) -> Floats:
        """The right-hand side of each constraint. A variable ρ is left out."""
        if self.targets is None:
            return np.full(len(self.y), self.rho)
        return self.y * self.targets + self.rho

    @property
    def is_hard_margin(self) -> bool:
        return math.inf == self.C

    @property
    def can_be_centred(self) -> bool:
        """Whether Σαₙyₙ = 0, so that moving the origin of feature space changes nothing but b."""
        return self.bias and not self.delta

    @property
    def is_homogeneous(self) -> bool:
        """Whether r = 0, so that only the equalities set the size of α and of f."""
        return self.targets is None and not self.rho

    @cached_property
    def f_unit(self) -> float:
        """A power of 2 near the spread of the targets; 1 where there are none."""
        if self.targets is None:
            return 1.0
        spread = float(np.ptp(self.targets)) or abs(self.rho) or 1.0
        return 2.0 ** max(math.frexp(spread)[1] - 1, -200)

    def equality_groups(self) -> tuple[Floats, Floats]:
        """The dual's equalities, as groups of rows whose Σαₙyₙ is fixed: a matrix of 0 and 1 with
        a column for each group, and each group's total.

        Each group has a bias of its own, the multiplier of its equality. In a ν problem the groups
        are the rows with y = +1 and those with y = −1, and their biases are b − ρ and b + ρ.
        """
        if self.alpha_sum is None:
            count = int(self.bias)
            return np.ones((len(self.y), count)), np.full(count, self.delta)
        members = np.array([self.y > 0, self.y < 0], dtype=np.float64).T
        return members, (self.delta + np.array([1, -1]) * self.alpha_sum) / 2

    def repeat_for_rows(self, values: Floats) -> Floats:
        """Values that are given for each point, repeated for each row."""
        return values if self.point_of_row is None else values[self.point_of_row]

    def sum_by_point(self, values: Floats) -> Floats:
        """Values that are given for each row, summed for each point."""
        if self.point_of_row is None:
            return values
        return np.bincount(self.point_of_row, values, len(self.X)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Candidate:
    """An answer to a general problem that an optimiser proposes, in the user's units. It counts as
    optimal only once it passes the check of the KKT conditions (the *certificate*)."""

    problem: GeneralProblem
    boundary: Boundary
    rho: float
    alpha: Floats
    known_norm: float | None
    """‖w‖, if the engine has it."""
    is_tight: Mask
    """The rows whose constraint holds with equality."""
    bias_leeway: Floats
    """How far each group's bias may move down and up and stay optimal, of shape (groups, 2).
    The first is at most 0, the second at least 0, and either may be infinite."""
    alpha_unique: bool
    """Whether no other α is optimal."""
    needs_more_precision: bool = False
    """Whether rounding may have hidden a support vector or blurred f."""

    @property
    def coefficients(self) -> Floats:
        """The coefficient of K(xₙ, x) in f, for each point: the sum of αy over its rows."""
        return self.problem.sum_by_point(self.alpha * self.problem.y)

    @cached_property
    def f(self) -> Floats:
        """The decision function at each point, from cached rows of K where they are still valid."""
        problem, f = self.problem, self.boundary
        if isinstance(f, KernelSum) and f.kernel.family.is_strictly_definite:
            # The certificate checks that the boundary is the sum with these coefficients.
            sums = RECENT_GRAM.multiply(f.kernel, problem.X, f.diameter, self.coefficients)
            if sums is not None:
                return sums + f.b
        return f(problem.X)

    @cached_property
    def norm(self) -> float:
        """‖w‖. Its square is Σαₙyₙ(f(xₙ) − b)."""
        if self.known_norm is not None:
            return self.known_norm
        return math.sqrt(abs(float(self.coefficients @ (self.f - self.boundary.b))))

    @cached_property
    def margins(self) -> Floats:
        """yₙ(f(xₙ) − tₙ) for each row. Its constraint asks that this be at least ρ − ξₙ."""
        problem = self.problem
        f = problem.repeat_for_rows(self.f)
        return problem.y * (f if problem.targets is None else f - problem.targets)

    @cached_property
    def bounded(self) -> Mask:
        """For each row, whether its α is at its upper bound."""
        return np.equal(self.alpha, self.problem.upper_bounds)

    @cached_property
    def xi(self) -> Floats:
        """The slack of each row: exactly 0 wherever the KKT conditions say so."""
        if self.problem.squared_loss:
            return self.alpha / (2 * self.problem.costs)
        needs_slack = self.bounded & ~self.is_tight
        return np.where(needs_slack, np.maximum(self.rho - self.margins, 0.0), 0.0)

    @cached_property
    def penalty(self) -> float:
        """ΣCₙξₙ, or ΣCₙξₙ² for the squared loss."""
        problem = self.problem
        if problem.is_hard_margin:
            return 0.0
        slack = self.xi**2 if problem.squared_loss else self.xi
        total = slack.sum() if problem.weights is None else slack @ problem.weights
        return problem.C * float(total)

    @property
    def primal_objective(self) -> float:
        problem = self.problem
        linear = problem.delta * self.boundary.b - (problem.alpha_sum or 0) * self.rho
        return self.norm**2 / 2 + self.penalty + linear

    @cached_property
    def dual_objective(self) -> float:
        problem, alpha = self.problem, self.alpha
        value = problem.rho * float(alpha.sum()) - self.norm**2 / 2
        if problem.targets is not None:
            # Σαy = 0 lets b be taken off the targets, so that a large offset does not cancel.
            offset = self.boundary.b if problem.can_be_centred else 0
            value += float((alpha * problem.y) @ (problem.targets - offset))
        return value - self.penalty if problem.squared_loss else value

    @property
    def b_range(self) -> tuple[float, float]:
        """The lowest and the highest optimal b."""
        b, ends = self.boundary.b, self.bias_leeway.T.tolist()
        down, up = (sum(each) / max(len(each), 1) for each in ends)
        return b + down, b + up

    @property
    def rho_range(self) -> tuple[float, float]:
        """The lowest and the highest optimal ρ."""
        if len(self.bias_leeway) < 2:
            return self.rho, self.rho
        down, up = ((self.bias_leeway[1] - self.bias_leeway[0, ::-1]) / 2).tolist()
        return self.rho + down, min(self.rho + up, self.problem.max_rho)
