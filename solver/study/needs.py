"""What a view needs of a problem. One that does not apply says why, always in the same words."""

from collections.abc import Callable
from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import Problem


@dataclass(frozen=True)
class Need:
    met: Callable[[Problem], bool]
    wanted: str
    remedy: str


LINEAR = Need(lambda p: p.kernel.linear, "a straight boundary", "Choose the linear kernel.")
LISTED = Need(
    lambda p: p.kernel.family.explicit,
    "the coordinates of Φ, and this kernel's cannot be listed",
    "Choose the linear kernel, a low degree, or a typed Φ.",
)
INNER_PRODUCT = Need(
    lambda p: p.kernel.family.always_convex,
    "a K that is an inner product for all points, which a typed or sigmoid one may not be",
    "Choose another kernel.",
)
PLANE = Need(lambda p: p.d == 2, "points with two features", "Train on two columns to see it.")
SPACE = Need(lambda p: p.d == 3, "points with three features", "Train on three columns to see it.")
HARD = Need(lambda p: p.C is None, "the hard margin", "Choose Hard to see it.")
BIAS = Need(lambda p: p.bias, "a bias b", "Give the model its bias to see it.")
HINGE = Need(lambda p: not p.squared, "the hinge loss", "Choose it in place of the squared one.")
ONE_C = Need(
    lambda p: p.C is None or p.weights is None,
    "the same C for every point",
    "Give the classes equal weights to see it.",
)


def require(problem: Problem, view: str, *needs: Need) -> None:
    """`view` starts the sentence that refuses it: “The C path”."""
    for need in needs:
        if not need.met(problem):
            raise InputError(f"{view} needs {need.wanted}. {need.remedy}")
