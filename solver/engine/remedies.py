"""Suggests changes, such as a smaller C, when no answer passes the KKT check."""

import numpy as np

from marginlab.solver.kernels import MAX_GAMMA
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Failure, FailureCause, Remedy, RemedyKind

_LARGE_VALUE, _SMALL_SPREAD = 30, 0.03  # features beyond these are worth standardising


def diagnose(problem: Problem, cause: FailureCause) -> Failure:
    """A `Failure` with this cause and the changes worth trying. The decision function is a sum of
    terms αyK whose cancellation can exhaust the precision, so most remedies shrink α or K."""
    kernel, X, remedies = problem.kernel, problem.X, []
    spreads = X.std(axis=0)
    varying = spreads > 0
    is_large = np.abs(X[:, varying]).max(initial=0) > _LARGE_VALUE
    if is_large or (spreads[varying] < _SMALL_SPREAD).any():
        remedies.append(Remedy(RemedyKind.STANDARDISE))
    if "C" not in problem.kind.parameters:
        if (nu := min(problem.largest_nu, 2 * problem.nu)) > problem.nu:
            remedies.append(Remedy(RemedyKind.LARGER_NU, nu))
    elif problem.C is None:
        position = 0 if kernel.family.is_strictly_definite else len(remedies)
        remedies.insert(position, Remedy(RemedyKind.SOFT_MARGIN, 1.0))
    elif problem.C > 1 or not remedies:
        remedies.append(Remedy(RemedyKind.SMALLER_C, min(1.0, problem.C / 1000)))
    if kernel.family.is_strictly_definite and varying.any():
        # With the kernel's width near the spacing of the points, the terms of f hardly cancel.
        gamma = len(X) ** (2 / max(2, problem.d)) / float(spreads @ spreads)
        round_gamma = float(f"{max(gamma, 10 * kernel.gamma):.0e}")
        remedies.append(Remedy(RemedyKind.LARGER_GAMMA, min(round_gamma, MAX_GAMMA)))
    if "degree" in kernel.family.parameters and kernel.degree > 1:
        remedies.append(Remedy(RemedyKind.LOWER_DEGREE, kernel.degree // 2))
    return Failure(cause, tuple(remedies))
