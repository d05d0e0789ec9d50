"""The iterates that a method really goes through, in the user's units.

None of them is the optimum: only the finish, which starts from the last one, is certified.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary
from marginlab.solver.engine.normalise import normalise
from marginlab.solver.engine.restriction import Iterate
from marginlab.solver.engine.space import Space, State
from marginlab.solver.methods import NEWTON, choose_method
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum, Solution

from .weak_duality import best_b, dual_objective

MAX_TRACE_POINTS = 2000
MAX_STEPS = 2000


@dataclass(frozen=True)
class Move:
    """What one of SMO's steps did to one α."""

    row: int
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Step:
    number: int
    """0 is where the method started."""
    boundary: Boundary
    """The dual has no b, so its w comes with the b that suits it best."""
    objective: float
    """D(α) in the dual. In the primal it is P(w, b), with each ξ as small as w and b allow."""
    violation: float
    """Of the worst constraint of the formulation."""
    objective_error: float
    f_error: float
    """The largest |f − the optimum's f| over the points."""
    flat: bool
    """Whether w = 0."""
    moves: tuple[Move, ...]


@dataclass(frozen=True, eq=False)
class Trace:
    solution: Solution
    steps: tuple[Step, ...]
    """Past MAX_STEPS, only the last is kept."""
    corrected: Rows
    """The points whose α the finish changed, the largest change first."""
    corrections: Floats
    """What the finish added to each point's α."""
    snapped: int
    """How many of those it put exactly on 0 or C."""

    @property
    def dual(self) -> bool:
        return self.solution.run.formulation == "dual"


@dataclass(frozen=True, eq=False)
class _Report:
    number: int
    rows: Rows
    iterate: Iterate
    before: State
    pair: tuple[int, ...]


def trace(problem: Problem, formulation: str, method: str | None) -> Trace:
    """Solve from cold, and keep every iterate."""
    if (n := len(problem.y)) > MAX_TRACE_POINTS:
        raise InputError(
            f"Iterates are kept for up to {MAX_TRACE_POINTS:,} points; there are {n:,}."
        )
    if abs(problem.y.sum()) == n:
        raise InputError("There is nothing to optimise without points of both classes.")
    method = choose_method(problem, formulation, method)
    if method == NEWTON:  # its iterates belong to neither formulation
        method = "smo" if formulation == "dual" else "slsqp"
    reports: list[_Report] = []

    def end_round() -> None:
        """scipy's result repeats its last iterate, and is no step of its own."""
        last = reports[-2:]
        if len(last) == 2 and not last[1].pair and _same(last[0].iterate, last[1].iterate):
            reports.pop()

    def record(rows: Rows, iterate: Iterate, before: State, pair: tuple[int, ...]) -> None:
        if reports and reports[-1].before is not before:
            end_round()
        number = reports[-1].number + 1 if reports else 1
        reports[MAX_STEPS:] = []
        reports.append(_Report(number, rows, iterate, before, pair))

    solution = solve(problem, formulation, method, record=record)
    space, run = normalise(problem.kind.reduce(problem)), solution.run
    end_round()
    if (optimum := solution.optimum) is None or not reports:
        return Trace(solution, (), np.empty(0, dtype=np.intp), np.zeros(n), 0)

    change = optimum.alpha - run.raw_alpha if len(run.raw_alpha) else np.zeros(n)
    corrected = np.argsort(-np.abs(change), kind="stable")[: np.count_nonzero(change)]
    snapped = int(np.count_nonzero((optimum.bounded | ~optimum.support)[corrected]))
    steps = _Reader(space, optimum, formulation).steps(reports)
    return Trace(solution, steps, corrected, change, snapped)


def _same(a: Iterate, b: Iterate) -> bool:
    if a.w is None or b.w is None:
        return np.array_equal(a.alpha, b.alpha)
    return a.b == b.b and np.array_equal(a.w, b.w)


class _Reader:
    """Turns iterates on working sets, in the engine's units, into steps."""

    def __init__(self, space: Space, optimum: Optimum, formulation: str) -> None:
        self.space, self.optimum, self.dual = space, optimum, formulation == "dual"
        self.best_f = space.y * optimum.margins

    def steps(self, reports: list[_Report]) -> tuple[Step, ...]:
        state, unit = reports[0].before, self.space.scale**-2
        if self.dual:
            state = self.space.state(state.alpha)
        else:
            state = self.space.state(0 * state.alpha, state.w)
        steps = [self._step(0, state, None if self.dual or state.w.any() else 0.0)]
        for report in reports:
            checkpoint("Reading the iterates")
            last, b = state, None
            if self.dual:
                alpha = report.before.alpha.copy()
                alpha[report.rows] = report.iterate.alpha
                state = self.space.state(alpha)
            else:
                state, b = self.space.state(0 * last.alpha, report.iterate.w), report.iterate.b
            pair = report.pair if report.pair and report.number == len(steps) else ()
            moves = tuple(Move(n, last.alpha[n] * unit, state.alpha[n] * unit) for n in pair)
            steps.append(self._step(report.number, state, b, moves))
        return tuple(steps)

    def _step(
        self, number: int, state: State, b: float | None, moves: tuple[Move, ...] = ()
    ) -> Step:
        space, problem, unit = self.space, self.space.problem, self.space.scale**-2
        b = best_b(space, state) if b is None else b
        f = space.scores(state.w) + (space.b_offset + b)
        if self.dual:
            alpha = state.alpha * unit
            objective = dual_objective(space, state)
            violation = max(
                abs(alpha @ space.y) * space.bias, -alpha.min(), (alpha - problem.bounds).max()
            )
        else:
            short = np.maximum(0, 1 - space.y * f)
            penalty = 0 if problem.hard else problem.costs @ short ** (1 + problem.squared)
            objective = space.norm(state) ** 2 / 2 * unit + float(penalty)
            violation = short.max() if problem.hard else 0
        return Step(
            number=number,
            boundary=space.boundary(state, b),
            objective=objective,
            violation=float(violation),
            objective_error=abs(objective - self.optimum.primal_objective),
            f_error=float(np.abs(f - self.best_f).max()),
            flat=not state.w.any(),
            moves=moves,
        )
