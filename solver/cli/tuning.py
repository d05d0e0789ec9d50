"""`marginlab tune`: the grid search that the options ask for, and its results."""

import math
from argparse import Namespace
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.param_grid import GRID_SYMBOLS, SCALE, ParameterGrid
from marginlab.solver.learning.tuning import GridSearch, SearchResults, Validation
from marginlab.solver.scene.model_edits import largest_nu
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Status
from marginlab.solver.text.search_report import fold_table, search_caveats
from marginlab.solver.text.status_messages import STATUS_TITLES, infeasible_sentence

from .commands import EXIT_STATUS, open_scene, require_both_classes
from .json_report import json_text
from .terminal import format_table, print_remarks, showing_progress


def run_tune(args: Namespace) -> int:
    scene, remarks = open_scene(args)
    require_both_classes(scene, args.file, remarks)
    values = {name: getattr(args, f"tried_{name}", None) or () for name in GRID_SYMBOLS}
    if isinstance(args.folds, int):
        validation = Validation("folds", args.folds, args.repeats, seed=args.seed)
    else:
        validation = Validation(args.folds)
    search = GridSearch(scene.data, scene.model, ParameterGrid(**values), validation)
    with showing_progress():
        results = search.advance()
    failures = set(results.failures.values()) if results.best is None else set()
    if Status.INFEASIBLE in failures:
        raise InputError(_infeasible_text(search))
    print_remarks(remarks)
    print((_results_json if args.json else _results_text)(search, results))
    return max((EXIT_STATUS[status] for status in failures), default=0)


def _infeasible_text(search: GridSearch) -> str:
    """The complaint for a search in which even the smallest ν is infeasible."""
    nu, scene = min(each.nu or 1 for each in search.settings), Scene(search.data, search.model)
    if nu > (largest := largest_nu(scene)):
        return infeasible_sentence(nu, largest)
    return (
        f"ν = {show(nu)} is infeasible in one of the folds. For all the training points the "
        f"largest feasible ν is {show(largest)}, and for a fold it can be smaller."
    )


def _results_json(search: GridSearch, results: SearchResults) -> str:
    scale, regression = search.model.scale_gamma(search.data), search.data.task.has_targets
    of_kind = [name for name in ("nu", "epsilon") if search.model.offers(name)]
    totals = results.mean_losses if regression else results.total_losses.astype(int)
    cells, folds = [], search.folds()
    for place, setting in enumerate(results.settings):
        cell: dict[str, Any] = {"C": None if math.inf == setting.C else setting.C}
        cell["gamma"] = scale if setting.gamma == SCALE else setting.gamma
        cell |= {name: getattr(setting, name) for name in ("degree", *of_kind)}
        if setting.sigma is not None:
            cell["sigma"] = setting.sigma
        total = "mse" if regression else "errors"
        cell |= dict.fromkeys([total, "count", "fold_scores"])
        if place not in results.failures:
            losses = results.losses[place]
            cell[total], cell["count"] = totals[place].item(), int(results.row_counts[place])
            scores = losses / results.sizes if regression else losses.astype(int)
            cell["fold_scores"] = scores.tolist()
        unproved = "not_convex" if place in results.unproved else "optimal"
        cells.append(cell | {"status": results.failures.get(place, unproved)})
    best = None if results.best is None else cells[results.best]
    numbers = None if folds is None else (folds + 1).tolist()
    return json_text({"grid": cells, "best": best, "folds": numbers})


def _results_text(search: GridSearch, results: SearchResults) -> str:
    task, by_folds = search.data.task, search.validation.kind == "folds"
    texts = [setting.texts for setting in results.settings]
    columns = {GRID_SYMBOLS[name]: [each[name] for each in texts] for name in texts[0]}
    scores, means = {}, [task.mean_error_text(mean) for mean in results.mean_losses]
    if not task.has_targets:
        pairs = zip(results.total_losses, results.row_counts, strict=True)
        scores[task.metric_name] = [f"{total:,.0f} of {count:,}" for total, count in pairs]
    scores["MSE" if task.has_targets else "rate"] = means
    if by_folds:
        scores["std"] = [task.mean_error_text(deviation) for deviation in results.std_losses]
    if results.repeats > 1:
        scores["best in"] = [f"{wins:,} of {results.repeats:,}" for wins in results.win_counts]
    for place, status in results.failures.items():
        for number, cells in enumerate(scores.values()):
            cells[place] = "" if number else STATUS_TITLES[status]
    columns |= scores
    blocks = [format_table([list(columns), *zip(*columns.values(), strict=True)], left=())]
    if (best := results.best) is None:
        return f"{blocks[0]}\n\nNo setting has an answer in every fold."
    template = "Lowest MSE: {setting}." if task.has_targets else "Fewest {metric}: {setting}."
    sentences = [template.format(metric=task.metric_name, setting=results.settings[best])]
    if len(results.tied_for_best) > 1:
        sentences.append(f"{len(results.tied_for_best):,} settings tie, and this is the smallest.")
    blocks.append(" ".join([*sentences, *search_caveats(results, task, search.validation)]))
    if by_folds:
        blocks.append(format_table(fold_table(results, best, task, each_fold=results.repeats == 1)))
    return "\n\n".join(blocks)
