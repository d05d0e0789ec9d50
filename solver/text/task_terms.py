"""What differs between the tasks when an answer is counted and described, in one table."""

from collections.abc import Callable
from dataclasses import dataclass

from marginlab.solver.scene.tasks import CLASSIFICATION, NOVELTY, REGRESSION, LearningTask
from marginlab.solver.solution import Optimum


@dataclass(frozen=True)
class TaskTerms:
    coefficient: str
    """The coefficient of K(xₙ, x) in f."""
    bound: str
    """What holds for a bounded support vector."""
    margin_errors: str
    """What the points with slack are called."""
    count_errors: Callable[[Optimum], int]
    """The training points that are misclassified, are outside the tube, or are outliers."""
    errors_row: tuple[str, str]
    """The identifier and the label of that count among the answer's numbers."""
    errors_sentences: tuple[str, str, str]
    """The same count in a sentence: for none, for one and for more."""
    cross: str
    """What a cross on a point means. It is empty where no point is crossed."""
    test_roles: tuple[str, str]
    """The role of a test point without a cross, and with one."""


TERMS = {
    CLASSIFICATION: TaskTerms(
        coefficient="αₙyₙ",
        bound="α = C",
        margin_errors="margin errors",
        count_errors=lambda answer: answer.errors,
        errors_row=("errors", "Errors"),
        errors_sentences=(
            "No training point is misclassified.",
            "1 of {total:,} training points is misclassified.",
            "{count:,} of {total:,} training points are misclassified.",
        ),
        cross="misclassified",
        test_roles=("test, right", "test, wrong"),
    ),
    REGRESSION: TaskTerms(
        coefficient="(αₙ − αₙ*)",
        bound="α or α* = C",
        margin_errors="outside the tube",
        count_errors=lambda answer: answer.margin_errors,
        errors_row=("outside", "Outside the tube"),
        errors_sentences=(
            "No training point lies outside the tube.",
            "1 of {total:,} training points lies outside the tube.",
            "{count:,} of {total:,} training points lie outside the tube.",
        ),
        cross="",
        test_roles=("test", "test"),
    ),
    NOVELTY: TaskTerms(
        coefficient="αₙ",
        bound="α = 1",
        margin_errors="outliers",
        count_errors=lambda answer: answer.margin_errors,
        errors_row=("outliers", "Outliers"),
        errors_sentences=(
            "No training point is an outlier.",
            "1 of {total:,} training points is an outlier.",
            "{count:,} of {total:,} training points are outliers.",
        ),
        cross="outlier",
        test_roles=("test, inlier", "test, outlier"),
    ),
}


def terms_of(answer: Optimum) -> TaskTerms:
    return TERMS[LearningTask(answer.problem.kind.task)]
