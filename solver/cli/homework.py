"""What `solve --exact` and `check` print."""

import json
from argparse import Namespace

import numpy as np

from marginlab.solver.basics.numbers import Known, show, show_fixed
from marginlab.solver.exact.answer import ExactAnswer, exact_answer, known_values
from marginlab.solver.exact.check_alpha import check_alpha
from marginlab.solver.exact.check_hyperplane import check_hyperplane
from marginlab.solver.exact.values import NoExactForm
from marginlab.solver.exact.verdict import Verdict
from marginlab.solver.solution import Solution

from .layout import aligned


def solve_exactly(
    solution: Solution, remarks: list[str]
) -> tuple[ExactAnswer | None, Known | bool]:
    """The answer, and how to write numbers. Where there is none, a remark says why."""
    try:
        if (optimum := solution.optimum) is None:
            raise NoExactForm("There is no optimum, so there are no exact values.")
        answer = exact_answer(optimum)
    except NoExactForm as reason:
        remarks.append(str(reason))
        return None, False
    return answer, known_values(optimum, answer)


def print_verdict(solution: Solution, args: Namespace) -> int:
    check, text = (check_hyperplane, args.line) if args.alpha is None else (check_alpha, args.alpha)
    verdict = check(solution.problem, text, solution.optimum)
    if args.json:
        print(json.dumps(verdict.json(), allow_nan=False))
    else:
        print(_verdict_text(verdict, "P" if args.alpha is None else "D"))
    return 0 if verdict.optimal else 1


def _verdict_text(verdict: Verdict, objective: str) -> str:
    scores, f = verdict.scores, verdict.boundary
    w = "" if f.weights is None else f"w = ({', '.join(map(show, f.weights.tolist()))}), "
    columns = {"f(x)": scores.f, "y·f(x)": scores.margins, "distance": scores.distances}
    cells = [["#", *map(str, range(1, len(scores.f) + 1))]] + [
        [heading, *map(show_fixed, values.tolist())]
        for heading, values in (columns | {"ξ": scores.xi}).items()
        if not np.isnan(values).all()
    ]
    return "\n".join(
        [
            verdict.summary if verdict.optimal else "\n".join(["Not optimal.", *verdict.faults]),
            f"\nYours has {w}b = {show(f.b)} and {objective} = {show(verdict.objective)}.\n",
            aligned((column, False) for column in cells),
        ]
    )
