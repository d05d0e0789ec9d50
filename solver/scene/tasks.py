"""The three learning tasks, and what a row's label is in each of them."""

from enum import StrEnum

from marginlab.solver.kinds import KINDS


class LearningTask(StrEnum):
    CLASSIFICATION = "classification"
    """A label is a class."""
    REGRESSION = "regression"
    """A label is a real number, the target."""
    NOVELTY = "novelty"
    """There are no labels. The model encloses most of the points, and the rest are outliers."""

    @property
    def text(self) -> str:
        return "novelty detection" if self is NOVELTY else self.value

    @property
    def types(self) -> list[str]:
        """The kinds of SVM that do this task, with the usual one first."""
        return [name for name, task in TASK_OF.items() if task is self]


CLASSIFICATION, REGRESSION, NOVELTY = LearningTask

TASK_OF = {name: LearningTask(kind.task) for name, kind in KINDS.items()}
