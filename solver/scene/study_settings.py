"""What the user has typed or chosen in the study views: the tabs for homework, shattering, tuning
and testing. It is stored in the document (the `Scene`), so that files, slides and Undo keep it."""

from dataclasses import dataclass, field

from marginlab.solver.basics.errors import InputError

from .ink import Place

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
