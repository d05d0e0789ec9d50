"""The user's settings for the view that shows a training algorithm, such as SGD, step by step."""

from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.methods import METHODS, SCIPY_METHODS

ALGORITHMS = {
    "perceptron": "Perceptron",
    "subgradient": "Subgradient descent",
    "sgd": "SGD",
    "pegasos": "Pegasos",
    "smo": "SMO",
} | {name: METHODS[name] for name in SCIPY_METHODS}
"""Each algorithm's name in code and files, and its name for people."""
DEFAULT_RATES = {"perceptron": 1.0, "subgradient": 0.01, "sgd": 0.01}
"""For the algorithms whose learning rate can be chosen."""
ORDERS = ("given", "random")
MAX_PASSES = 10_000
_RATE_RANGE = (1e-30, 1e30)


@dataclass(frozen=True)
class AlgorithmSettings:
    name: str | None = None
    """One of `ALGORITHMS`. None follows the model's method."""
    rate: float | None = None
    """The learning rate η. None stands for the algorithm's default."""
    order: str = "given"
    """Whether each pass visits the points in the table's order, or in one random order."""
    seed: int = 0
    """It fixes the random order."""
    passes: int | None = None
    """How many passes are run. None suits the number of points."""

    def __post_init__(self) -> None:
        if self.name not in (None, *ALGORITHMS):
            raise InputError(f"The algorithm must be one of {', '.join(ALGORITHMS)}.")
        low, high = _RATE_RANGE
        if self.rate is not None and not low <= self.rate <= high:
            raise InputError(f"The learning rate must be positive, from {low:g} to {high:g}.")
        if self.order not in ORDERS:
            raise InputError(f"The order must be {' or '.join(ORDERS)}.")
        if self.seed < 0:
            raise InputError("The seed must be 0 or more.")
        if self.passes is not None and not 1 <= self.passes <= MAX_PASSES:
            raise InputError(f"The number of passes must be from 1 to {MAX_PASSES:,}.")
