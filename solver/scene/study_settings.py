"""What the user has chosen in the study views: the tabs for training algorithms, homework,
shattering, tuning and testing. The `Scene` stores it, so that files, slides and Undo keep it."""

from dataclasses import dataclass, field

from marginlab.solver.basics.errors import InputError
from marginlab.solver.methods import METHODS, SCIPY_METHODS

from .ink import Place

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
ORDERS = ("given", "random")  # in which a pass visits the points
MAX_PASSES = 10_000
_RATE_RANGE = (1e-30, 1e30)
COUNT_RANGES = {
    "worked_steps": (1, 999),
    "dichotomy": (0, 15),
    "folds": (2, 999),
    "repeats": (1, 999),
    "validation_percent": (5, 95),
    "fold_seed": (0, 9999),
    "trials": (1, 10_000),
    "trial_points": (2, 5000),
    "trial_seed": (0, 999),
}
"""The least and the greatest value of each whole number."""
VALIDATIONS = {
    "folds": "Cross-validation",
    "loo": "Leave one out",
    "holdout": "A validation set",
    "test": "The test set",
}
_ON_THE_CIRCLE = 1 + 1e-9  # a point that was moved onto the unit circle may be a hair outside


@dataclass(frozen=True)
class AlgorithmSettings:
    """The settings of the view that shows a training algorithm, such as SGD, step by step."""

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
            raise InputError("The order must be given or random.")
        if self.seed < 0:
            raise InputError("The seed must be 0 or more.")
        if self.passes is not None and not 1 <= self.passes <= MAX_PASSES:
            raise InputError(f"The number of passes must be from 1 to {MAX_PASSES:,}.")


@dataclass(frozen=True)
class TypedAnswer:
    """A student's own answer, as it was typed."""

    alpha: str = ""
    line: str = ""
    margin: str = ""
    checked: frozenset[str] = frozenset()
    """The names of the parts that were sent to be judged, and not changed since."""


@dataclass(frozen=True)
class TypedGrid:
    """The lists of values for a grid search, as typed. An empty one means the usual values."""

    C: str = ""
    nu: str = ""
    epsilon: str = ""
    gamma: str = ""
    sigma: str = ""
    degree: str = ""


@dataclass(frozen=True)
class StudySettings:
    """The study views' settings. Where one is None, the view chooses it to suit the data."""

    # Homework, and weak duality
    answer: TypedAnswer = field(default_factory=TypedAnswer)
    worked_steps: int = 1
    """How many steps of the worked solution are revealed."""
    alpha: tuple[float, ...] = ()
    """The multipliers that were set by hand, one for each training point."""

    # Shattering, in the unit disc
    three_points: tuple[Place, Place, Place] | None = None
    four_points: tuple[Place, Place, Place, Place] | None = None
    least_margin: float = 0.5
    dichotomy: int = 3
    """The one that is enlarged."""

    # Tuning
    grid: TypedGrid = field(default_factory=TypedGrid)
    by_sigma: bool = False
    """Whether the RBF kernel's grid is given in σ, and not in γ."""
    validation: str = "folds"
    folds: int | None = None
    repeats: int = 1
    validation_percent: int = 30
    fold_seed: int = 0

    # Testing and predicting
    threshold: float = 0.0
    """The cursor on the ROC curve is at the rule f > threshold."""
    training_confusion: bool = False
    """Whether the confusion matrix is that of the training set, although there is a test set."""
    weights_as_image: bool | None = None
    probabilities: bool = False

    # Repeated trials
    trials: int = 200
    trial_points: int | None = None
    trial_seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in COUNT_RANGES.items():
            if (count := getattr(self, name)) is not None and not low <= count <= high:
                raise InputError(f"“study.{name}” must be from {low} to {high}.")
        if self.validation not in VALIDATIONS:
            raise InputError(f"“study.validation” must be one of {', '.join(VALIDATIONS)}.")
        if not 0 <= self.least_margin <= 1:
            raise InputError("In the unit disc, ρ must be from 0 to 1.")
        points = (*(self.three_points or ()), *(self.four_points or ()))
        if any(x * x + y * y > _ON_THE_CIRCLE for x, y in points):
            raise InputError("The points to shatter must lie in the unit disc.")
