"""The results of a grid search in words and columns, for the window and the command line."""

from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.tuning import SearchResults, Validation
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION, LearningTask

UNPROVED = "The kernel is not convex on these points, so these results are not proved optimal."
SOME_UNPROVED = "At some settings the kernel is not convex, so the fits are not proved optimal."


def fold_table(
    results: SearchResults, setting: int, task: LearningTask, each_fold: bool = True
) -> list[list[str]]:
    """Rows of text with the mean, spread and each fold's score, for the setting of this index."""
    rates = results.split_means[setting]
    columns = {task.metric_name if task is REGRESSION else "outlier rate": rates}
    if task is CLASSIFICATION:
        columns = {"error rate": rates, "accuracy": 1 - rates}
    rows = [["", *columns]]
    for name, method in (("mean", "mean"), ("standard deviation", "std"), ("variance", "var")):
        rows.append([name, *(show(getattr(each, method)()) for each in columns.values())])
    folds = zip(*columns.values(), strict=True) if each_fold else ()
    return rows + [[f"fold {n}", *map(show, values)] for n, values in enumerate(folds, 1)]


def search_caveats(results: SearchResults, task: LearningTask, validation: Validation) -> list[str]:
    """Sentences on what the scores cannot be trusted for."""
    remarks = []
    if validation.kind == "test":
        remarks.append("Tuning on the test set makes the test error too optimistic.")
    if task is NOVELTY:
        remarks.append(
            "Without labels, the score is the fraction of held-out points that are outliers. "
            "Fewer is not always better: a good model keeps that fraction close to ν."
        )
    if results.unproved:
        remarks.append(SOME_UNPROVED)
    return remarks
