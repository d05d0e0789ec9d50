"""Chooses the optimiser (*method*) for the primal or the dual, from the size and the kernel."""

from .basics.errors import InputError
from .problem import Problem

FORMULATIONS = ("primal", "dual")
METHODS = {"slsqp": "SLSQP", "trust-constr": "trust-constr", "smo": "SMO"}
"""Each method's name in code and files, and its name for people."""
SCIPY_METHODS = ("slsqp", "trust-constr")
NEWTON, DECOMPOSITION = "newton", "decomposition"
"""The default methods for large problems, which are never asked for by name. Decomposition solves
for hundreds of α at a time, where SMO moves two."""
METHOD_TITLES = METHODS | {NEWTON: "Newton's method", DECOMPOSITION: "The decomposition method"}
"""The name for people of any `SolverRun.method`."""

MAX_SMALL_POINTS, MAX_SMALL_FEATURES = 100, 10
"""With so few points, or with the linear kernel so few features, the default is SLSQP or SMO."""
MAX_NEWTON_POINTS, MAX_NEWTON_FEATURES = 7_500, 3
"""With a kernel, Newton's method is the fastest up to this size."""
MAX_SCIPY_POINTS, MAX_SCIPY_FEATURES = 300, 50
"""The limits of scipy's methods, which are given the points near the margin. With the linear kernel
and the hinge loss those are few, so only the features are limited; otherwise the points are."""


class MethodTooSlow(InputError):
    """The problem is too large for this method; the dual with the default method can solve it."""


def check_method(formulation: str, method: str | None) -> None:
    if formulation not in FORMULATIONS:
        raise InputError(f"The formulation must be primal or dual, not “{formulation}”.")
    if method is not None and method not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}, not “{method}”.")
    if method == "smo" and formulation == "primal":
        raise InputError("SMO moves pairs of α, so it solves only the dual.")


def choose_method(problem: Problem, formulation: str, method: str | None) -> str:
    """The method to run: the one asked for, or else the default for this problem."""
    check_method(formulation, method)
    n, is_linear = len(problem.y), problem.kernel.is_linear
    few_on_margin = is_linear and not problem.squared_loss
    if method is None:
        if not is_linear and formulation == "dual":
            if n <= MAX_SMALL_POINTS:
                return "smo"
            # Newton's method suits a K of low rank, as it nearly is with few features.
            few = problem.d <= MAX_NEWTON_FEATURES and n <= MAX_NEWTON_POINTS
            is_low_rank = few or problem.kernel.family.uses_feature_map(problem.d)
            return NEWTON if is_low_rank else DECOMPOSITION
        small = n <= MAX_SMALL_POINTS or (few_on_margin and problem.d <= MAX_SMALL_FEATURES)
        if is_linear and not small:
            return NEWTON
        method = "slsqp"
    allowed = n <= MAX_SCIPY_POINTS or (few_on_margin and problem.d <= MAX_SCIPY_FEATURES)
    if method == "smo" or allowed:
        return method
    if not is_linear:
        reason = "With a kernel, {} takes up to {} points, and there are {:,}."
    elif problem.squared_loss:
        reason = "With the squared loss, {} takes up to {} points, and there are {:,}."
    else:
        reason = "With more than {d} features, {} takes up to {} points, and there are {:,}."
    reason = reason.format(METHODS[method], MAX_SCIPY_POINTS, n, d=MAX_SCIPY_FEATURES)
    raise MethodTooSlow(f"{reason} The dual with SMO, or with the default method, can solve this.")
