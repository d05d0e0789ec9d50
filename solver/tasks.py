"""The three learning tasks: classification, regression and novelty detection. Each class here says
how its labels are stored, parsed, described to the user and scored.

A label is a class's code, a real target, or a mere placeholder. Each kind of SVM names its task,
and the rest of the program asks the task what it needs to know.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .basics.arrays import Floats
from .basics.errors import InputError
from .basics.numbers import parse_number, show, show_lossless
from .scores import AnyScore, ClassificationScore, NoveltyScore, RegressionScore

Labels = NDArray[Any]
NEGATIVE, POSITIVE, UNLABELLED = 0, 1, -1
"""The codes of two classes, and of a new point, which has none."""
NO_LABEL_TEXT = "?"
"""What is typed in place of a label, to make a new point."""
_SIGNS = dict.fromkeys(("1", "+1", "+", "1.0", "+1.0"), 1) | dict.fromkeys(("-1", "-", "-1.0"), -1)


class LearningTask(ABC):
    """The base of the three tasks. Unless overridden, its methods treat labels as classes."""

    identifier: str
    """Its name in code and files."""
    title: str
    """Its name in a sentence."""

    has_labels = True
    """Whether a table of training points has a column of labels."""
    has_classes = False
    """Whether the rows fall into classes, which are drawn apart and separated by a margin."""
    has_targets = False
    """Whether a label is a real number. It is then the plot's vertical axis, and f is a graph."""
    missing_label: float = UNLABELLED
    """The label of a new point."""

    coefficient_text: str
    """The coefficient of K(xₙ, x) in f."""
    bounded_text: str
    """What holds for a bounded support vector."""
    margin_errors_name: str
    """What the points with slack are called."""
    errors_row: tuple[str, str]
    """The identifier and the label of `Optimum.training_errors` among an answer's numbers."""
    errors_sentences: tuple[str, str, str]
    """Sentences that give the number of training errors: for none, for one and for more."""
    cross_meaning: str
    """What a cross on a point means. It is empty where no point is crossed."""
    test_role_names: tuple[str, str]
    """The role of a test point without a cross, and with one."""
    metric_name: str
    """What validation measures."""

    def __str__(self) -> str:
        return self.identifier

    def __reduce__(self) -> str:
        """It is pickled by its name in this module, so a worker's copy is the same object."""
        return self.identifier.upper()

    def label_arrays(self, labels: Labels) -> dict[str, Labels]:
        """The entries of `Data.labels`, and of `Data.targets`, for rows with these labels."""
        return {"labels": labels}

    def label_text(self, label: float, classes: Sequence[str], positive: int) -> str:
        """The shortest text that `parse_label` reads as this label."""
        if label == UNLABELLED:
            return NO_LABEL_TEXT
        if len(classes) > 2:
            return classes[int(label)]
        return "1" if label == positive else "-1"

    def parse_label(self, text: str, classes: Sequence[str], positive: int) -> float:
        """The code of the class with this name, or with enough of its start. Of two classes,
        +1 always means the one whose code is `positive`."""
        typed, *names = (each.strip().replace("−", "-").casefold() for each in (text, *classes))
        if typed == NO_LABEL_TEXT:
            return UNLABELLED
        if len(classes) == 2 and typed in _SIGNS:
            return positive if _SIGNS[typed] > 0 else 1 - positive
        if typed in names:
            return classes.index(text) if text in classes else names.index(typed)
        begun = [code for code, name in enumerate(names) if name.startswith(typed)]
        if typed.isalpha() and len(begun) == 1:
            return begun[0]
        if len(classes) == 2:
            raise InputError(f"“{text}” is not a label. Type +1 or −1, or ? for a new point.")
        choices = ", ".join(classes)
        raise InputError(f"“{text}” is not a label. Type one of {choices}, or ? for a new point.")

    @abstractmethod
    def predict(self, f: float) -> float | None:
        """The y that a model with one f predicts at a point. None where it has no prediction."""

    @abstractmethod
    def prediction_text(self, f: float, name_of_class: Callable[[float], str]) -> str:
        """The prediction at a point with this f, in words."""

    @abstractmethod
    def score(self, truth: Labels, predicted: Labels, classes: int) -> AnyScore:
        """How well the predicted labels match the true ones."""

    def point_errors(self, truth: Labels, predicted: Labels) -> Floats:
        """What validation adds up, for each point: 1 for an error or an outlier."""
        return np.asarray(truth != predicted, np.float64)

    def mean_error_text(self, mean_loss: float) -> str:
        """The mean of `point_errors` as text: a percentage, or for regression the MSE."""
        return f"{mean_loss:.2%}"


class Classification(LearningTask):
    identifier = title = "classification"
    has_classes = True

    coefficient_text, bounded_text, margin_errors_name = "αₙyₙ", "α = C", "margin errors"
    errors_row = ("errors", "Errors")
    errors_sentences = (
        "No training point is misclassified.",
        "1 of {total:,} training points is misclassified.",
        "{count:,} of {total:,} training points are misclassified.",
    )
    cross_meaning, metric_name = "misclassified", "errors"
    test_role_names = ("test, right", "test, wrong")

    def predict(self, f: float) -> float | None:
        return int(np.sign(f)) or None

    def prediction_text(self, f: float, name_of_class: Callable[[float], str]) -> str:
        return name_of_class(f) if f else "neither class"

    def score(self, truth: Labels, predicted: Labels, classes: int) -> ClassificationScore:
        return ClassificationScore.from_labels(truth, predicted, classes)


class Regression(LearningTask):
    identifier = title = "regression"
    has_targets = True
    missing_label = math.nan  # −1 is a target like any other

    coefficient_text, bounded_text = "(αₙ − αₙ*)", "α or α* = C"
    margin_errors_name = "outside the tube"
    errors_row = ("outside", "Outside the tube")
    errors_sentences = (
        "No training point lies outside the tube.",
        "1 of {total:,} training points lies outside the tube.",
        "{count:,} of {total:,} training points lie outside the tube.",
    )
    cross_meaning, test_role_names, metric_name = "", ("test", "test"), "MSE"

    def label_arrays(self, labels: Labels) -> dict[str, Labels]:
        return {"labels": np.where(np.isnan(labels), UNLABELLED, POSITIVE), "targets": labels}

    def label_text(self, label: float, classes: Sequence[str], positive: int) -> str:
        return NO_LABEL_TEXT if math.isnan(label) else show_lossless(label)

    def parse_label(self, text: str, classes: Sequence[str], positive: int) -> float:
        return math.nan if text.strip() == NO_LABEL_TEXT else parse_number(text)

    def predict(self, f: float) -> float:
        return f

    def prediction_text(self, f: float, name_of_class: Callable[[float], str]) -> str:
        return show(f)

    def score(self, truth: Floats, predicted: Floats, classes: int) -> RegressionScore:
        return RegressionScore.from_predictions(truth, predicted)

    def point_errors(self, truth: Floats, predicted: Floats) -> Floats:
        """The squared errors."""
        return (truth - predicted) ** 2

    def mean_error_text(self, mean_loss: float) -> str:
        return show(mean_loss)


class NoveltyDetection(LearningTask):
    """The model encloses most of the points in f ≥ 0, and the rest are outliers. Every point is
    stored as POSITIVE, and an outlier is predicted as NEGATIVE."""

    identifier, title = "novelty", "novelty detection"
    has_labels = False

    coefficient_text, bounded_text, margin_errors_name = "αₙ", "α = 1", "outliers"
    errors_row = ("outliers", "Outliers")
    errors_sentences = (
        "No training point is an outlier.",
        "1 of {total:,} training points is an outlier.",
        "{count:,} of {total:,} training points are outliers.",
    )
    cross_meaning, metric_name = "outlier", "outliers"
    test_role_names = ("test, inlier", "test, outlier")

    def label_arrays(self, labels: Labels) -> dict[str, Labels]:
        return {"labels": np.where(labels == UNLABELLED, UNLABELLED, POSITIVE)}

    def predict(self, f: float) -> float:
        return 1 if f >= 0 else -1

    def prediction_text(self, f: float, name_of_class: Callable[[float], str]) -> str:
        return "inlier" if f >= 0 else "outlier"

    def score(self, truth: Labels, predicted: Labels, classes: int) -> NoveltyScore:
        return NoveltyScore(len(truth), int(np.count_nonzero(predicted == NEGATIVE)))


CLASSIFICATION, REGRESSION, NOVELTY = Classification(), Regression(), NoveltyDetection()
TASKS = {task.identifier: task for task in (CLASSIFICATION, REGRESSION, NOVELTY)}
