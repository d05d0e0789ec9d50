"""Formats a trained model as the text report that `marginlab solve` prints."""

import numpy as np

from marginlab.solver.basics.numbers import Fractions, show, show_fixed
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Status
from marginlab.solver.text import result_rows, status_messages
from marginlab.solver.text.kernel_faults import kernel_fault
from marginlab.solver.text.points_table import ColumnKind, ResultsTable
from marginlab.solver.text.suggested_fixes import fixes_for_solution

from .terminal import format_table

_STANDARDISED = "The numbers above are for standardised features, (x − mean) / standard deviation."
_MAX_FEATURES = 12
_MAX_WEIGHTS = 100
_SUBPROBLEM_KEYS = ("b", "margin", "support", "errors")
_TWO_LEFT = (0, 1)  # the first two columns of a table align left


def status_text(scene: Scene, trained: TrainedModel, fractions: Fractions = False) -> str:
    """The status in one sentence, followed after a failure by what to try."""
    sentence = status_messages.trained_model_sentence(scene, trained, fractions)
    if (failed := trained.failure) and failed.failure:
        remedies = (f"{way.text}." for way in fixes_for_solution(scene, failed))
        return " ".join([sentence, "Here is what may help.", *remedies])
    return sentence


def status_warnings(scene: Scene, trained: TrainedModel) -> list[str]:
    """The status as a warning, for a command with no report. Empty for a useful optimum."""
    solution = trained.solutions[scene.class_pair]
    constant = not all(answer.norm for answer in trained.answers)
    sound = trained.status == Status.OPTIMAL and not (constant or kernel_fault(solution))
    return [] if sound else [status_text(scene, trained)]


def trained_model_text(scene: Scene, trained: TrainedModel, fractions: Fractions) -> str:
    """The whole report: the status, the results, the table of points and the predictions."""
    data, solution = scene.data, trained.solutions[scene.class_pair]
    notes = [] if trained.is_multiclass else status_messages.solution_notes(solution, fractions)
    blocks = ["\n".join([status_text(scene, trained, fractions), *notes])]
    if trained.failure:
        return blocks[0]
    totals = result_rows.trained_model_rows(trained)
    if trained.is_multiclass:
        blocks.append(format_table(totals.values(), _TWO_LEFT))
        blocks.append(_subproblems_table(scene, trained, fractions))
    elif optimum := solution.answer:
        shown = result_rows.solution_rows(solution, fractions) | totals
        rows = [*shown.values()]
        if "w" not in shown:
            rows[:0] = result_rows.weights_by_name(optimum, data.features, _MAX_WEIGHTS, fractions)
        blocks += [format_table(rows, _TWO_LEFT), status_messages.optimiser_report(solution)]
        blocks.append(_points_table(ResultsTable(scene, optimum, trained), fractions))
    binary_optimum = None if trained.is_multiclass else solution.optimum
    if scaling := result_rows.scaling_rows(data, binary_optimum):
        blocks.append(f"{_STANDARDISED}\n{format_table(scaling)}")
    blocks += [_confusion_matrix(trained), _new_points_table(scene, trained, fractions)]
    return "\n\n".join(filter(None, blocks))


def _points_table(table: ResultsTable, fractions: Fractions) -> str:
    rows = table.scene.training.rows.tolist()
    # A classifier's table has y·f(x), and a column for f(x) only for the sake of new points.
    left_out = {ColumnKind.F} if table.scene.data.task.has_classes else set()
    if len(table.scene.data.features) > _MAX_FEATURES:
        left_out.add(ColumnKind.FEATURE)
    columns = [column for column in table.columns if column.kind not in left_out]
    cells = ([column.text(row, fractions) for column in columns] for row in rows)
    words = [i for i, c in enumerate(columns) if c.kind in (ColumnKind.SUPPORT, ColumnKind.ROLE)]
    return format_table([[column.heading for column in columns], *cells], left=words)


def _subproblems_table(scene: Scene, trained: TrainedModel, fractions: Fractions) -> str:
    rows = [["+1", "−1", "b", "margin", "support vectors", "errors"]]
    for class_pair in trained.class_pairs:
        names = scene.but(shown=class_pair).names
        shown = result_rows.solution_rows(trained.solutions[class_pair], fractions)
        numbers = (shown[key].text if key in shown else "" for key in _SUBPROBLEM_KEYS)
        rows.append([names.positive, names.negative, *numbers])
    return format_table(rows, _TWO_LEFT)


def _confusion_matrix(trained: TrainedModel) -> str:
    """That of the test points or, if there are none and several classes, of the training points."""
    score, title = trained.class_score(Use.TEST), "Test points, predicted as"
    if not score and trained.is_multiclass:
        score, title = trained.class_score(Use.TRAINING), "Training points, predicted as"
    if not score:
        return ""
    rows = [[title, *trained.classes, "recall"]]
    for name, counts, recall in zip(trained.classes, score.confusion, score.recall, strict=True):
        rows.append([name, *(f"{count:,}" for count in counts), _percent(recall)])
    return format_table([*rows, ["precision", *map(_percent, score.precision), ""]])


def _percent(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.1%}"


def _new_points_table(scene: Scene, trained: TrainedModel, fractions: Fractions) -> str:
    decisions, lines = trained.predictions, []
    for row in scene.data.rows_for(Use.NEW_POINT):
        f, tied = decisions.f[row, 0], decisions.is_tied[row]
        if np.isnan(decisions.f[row]).any():
            verdict = "f is not defined here, so there is no prediction"
        elif trained.is_multiclass and not decisions.is_decided[row]:
            verdict = "every f is 0, so there is no class"
        elif trained.is_multiclass:
            name = trained.classes[decisions.classes[row]]
            verdict = f"{name}, in a tie" if tied else name
        elif scene.data.task.has_targets:
            verdict = f"f = {show_fixed(f, fractions)}"
        else:
            template = "f = {}, in {}" if tied else "f = {}, so {}"
            verdict = template.format(show_fixed(f, fractions), scene.prediction_text(f))
        x = (show(value, fractions, 8) for value in scene.data.in_file_units[row])
        lines.append([f"({', '.join(x)}):", verdict])
    return format_table(lines, _TWO_LEFT)
