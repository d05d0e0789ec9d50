"""The routes to an answer: a formulation, and the method that it is handed to."""

from .basics.errors import InputError
from .problem import Problem

FORMULATIONS = ("primal", "dual")
METHODS = {"slsqp": "SLSQP", "trust-constr": "trust-constr", "smo": "SMO"}
"""Each method's name in code and files, and its name for people."""
NEWTON = "newton"
"""The default past classroom size. It is never asked for by name."""
TITLES = METHODS | {NEWTON: "Newton's method"}
"""The name for people of any `Run.method`."""

MAX_SCIPY_KERNEL_POINTS = 300


class RouteTooSlow(InputError):
    """The problem is too large for this route; the dual with the default method can solve it."""


def check_route(formulation: str, method: str | None) -> None:
    if formulation not in FORMULATIONS:
        raise InputError(f"The formulation must be primal or dual, not “{formulation}”.")
    if method is not None and method not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}, not “{method}”.")
    if method == "smo" and formulation == "primal":
        raise InputError("SMO moves pairs of α, so it solves only the dual.")


def choose_method(problem: Problem, formulation: str, method: str | None) -> str:
    """The method to run: the one asked for, or else the default for this problem."""
    check_route(formulation, method)
    curved = not problem.kernel.linear
    method = method or ("smo" if curved and formulation == "dual" else "slsqp")
    if curved and method != "smo" and len(problem.y) > MAX_SCIPY_KERNEL_POINTS:
        raise RouteTooSlow(
            f"With a kernel, {METHODS[method]} takes up to {MAX_SCIPY_KERNEL_POINTS} points, and "
            f"there are {len(problem.y):,}. The dual with SMO can solve this."
        )
    return method
