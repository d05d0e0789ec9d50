"""`marginlab steps`: runs a training algorithm, such as Pegasos or SMO, and reports w, b, the
objective and the errors after each step, with the true optimum for comparison."""

from argparse import Namespace
from itertools import islice
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show_fixed, subscript
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.study_settings import DEFAULT_RATES, AlgorithmSettings
from marginlab.solver.solution import Optimum
from marginlab.solver.study.algorithm_run import AlgorithmRun, StepScore
from marginlab.solver.text.status_messages import status_sentence
from marginlab.solver.text.update_rules import ending_sentence

from .commands import open_scene, require_one_problem
from .json_report import json_text
from .terminal import format_table, print_remarks

DEFAULT_STEPS, MAX_STEPS = 100, 100_000
_MAX_ROWS_LISTED = 4  # that one line of the text lists

JsonObject = dict[str, Any]


def run_steps(args: Namespace) -> int:
    scene, remarks = open_scene(args)
    require_one_problem(scene, args.file, remarks)
    if args.steps is not None and not 1 <= args.steps <= MAX_STEPS:
        raise InputError(f"--steps must be from 1 to {MAX_STEPS:,}. For more, use --passes.")
    settings = AlgorithmSettings(args.algorithm, args.rate, args.order, args.seed, args.passes)
    run = AlgorithmRun(scene.but(algorithm=settings))
    solution = solve(run.problem)
    result = _steps_json(run, solution.optimum, args)
    if not solution.optimum:
        remarks.append(status_sentence(solution, scene.names))
    if args.rate is not None and run.name not in DEFAULT_RATES:
        remarks.append(f"--rate has no effect on {run.name}, which sets its own step size.")
    if args.order == "random" and not run.algorithm.visits_one_by_one:
        remarks.append(f"--order has no effect on {run.name}, which uses every point in each step.")
    print_remarks(remarks)
    print(json_text(result) if args.json else _steps_text(run, result))
    return 0


def _steps_json(run: AlgorithmRun, optimum: Optimum | None, args: Namespace) -> JsonObject:
    """Runs the algorithm. The entries are under `steps` or, with --passes, under `passes`."""
    if args.passes:
        iterates = (each for each, ends_pass in run.iterates(args.passes) if ends_pass)
    else:
        iterates = (each for each, _ in islice(run.iterates(), args.steps or DEFAULT_STEPS))
    with np.errstate(all="ignore"):  # a run that overflows ends as "diverged"
        entries = [
            {"step": each.number, "pass": run.algorithm.pass_number(each)}
            | {"rows": (run.rows[each.rows] + 1).tolist()}
            | _iterate_json(run, each.w, each.b, run.measure(each).score)
            for each in iterates
        ]
    return {
        "algorithm": run.name,
        "passes" if args.passes else "steps": entries,
        "ending": run.end_reason,
        "optimum": optimum and _iterate_json(run, optimum.w, optimum.b, run.score_optimum(optimum)),
    }


def _iterate_json(run: AlgorithmRun, w: Floats | None, b: float, score: StepScore) -> JsonObject:
    entry: JsonObject = {"w": None if w is None else (w + 0.0).tolist(), "b": float(b) + 0.0}
    entry |= {"objective": score.objective, "errors": score.errors}
    entry["accuracy"] = 1 - score.errors / len(run.rows)
    if len(run.test_rows):
        entry["test_errors"] = score.test_errors
        entry["test_accuracy"] = 1 - score.test_errors / len(run.test_rows)
    return entry


def _steps_text(run: AlgorithmRun, result: JsonObject) -> str:
    """The result of `_steps_json` as a table, with the optimum in its last line."""
    weights = [f"w{subscript(k + 1)}" for k in range(run.problem.d) if run.problem.kernel.is_linear]
    objective = "D(α)" if run.algorithm.is_dual else "P(w, b)"
    scores = ["errors", "accuracy", *(["test accuracy"] if len(run.test_rows) else [])]
    table = [["step", "pass", "rows", *weights, "b", objective, *scores]]
    for entry in result["passes" if "passes" in result else "steps"]:
        rows = entry["rows"]
        used = ",".join(map(str, rows)) if len(rows) <= _MAX_ROWS_LISTED else f"{len(rows)} points"
        table.append([str(entry["step"]), str(entry["pass"]), used, *_iterate_cells(entry)])
    if result["optimum"]:
        table.append(["optimum", "", "", *_iterate_cells(result["optimum"])])
    if "passes" in result:  # the last step's points say nothing about a whole pass
        table = [[*line[:2], *line[3:]] for line in table]
    title = f"{run.title}. No step is certified; only a line named “optimum” is."
    return "\n\n".join(filter(None, [title, format_table(table), ending_sentence(run)]))


def _iterate_cells(entry: JsonObject) -> list[str]:
    numbers = map(show_fixed, [*(entry["w"] or ()), entry["b"], entry["objective"]])
    shares = (f"{entry[key]:.2%}" for key in ("accuracy", "test_accuracy") if key in entry)
    return [*numbers, str(entry["errors"]), *shares]
