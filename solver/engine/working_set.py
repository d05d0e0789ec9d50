"""Runs the chosen method on the points that matter, and brings in offenders until none is left."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.solver import dual, primal
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.qp import Iterate, WorkingSet
from marginlab.solver.smo import smo
from marginlab.solver.solution import Optimum, Run

from .finish import finish
from .optimisers import minimise
from .space import Space, State

WHOLE = 30
"""From a cold start, a problem of up to this many points is handed over whole."""

_MAX_ROUNDS = 12
_MAX_KERNEL_ROUNDS = 300
_SMO_TOLERANCE = 1e-3

Recorder = Callable[[Rows, Iterate, State, tuple[int, int] | None], None]
"""Is told each iterate: its rows, the state that the round began in, and SMO's pair."""


@dataclass
class Search:
    space: Space
    state: State
    run: Run
    record: Recorder | None = None

    def optimise(self, whole: bool, alpha_size: float | None = None) -> Optimum | None:
        """The certified optimum, or None where the method gets no further."""
        space, by_smo = self.space, self.run.method == "smo"
        rising, falling = space.movable_votes(self.state)
        retries = 2
        for _ in range(_MAX_ROUNDS if space.dimension else _MAX_KERNEL_ROUNDS + len(space.y) // 5):
            rows = np.arange(len(space.y)) if whole else self._choose(rising, falling)
            self.run.rounds += 1
            self.run.working_set = max(self.run.working_set, len(rows))
            converged = by_smo and self._run_smo(rows, float(rising.max() - falling.min()))
            if not by_smo and not self._run_scipy(rows, alpha_size):
                return None
            alpha_size = None
            # With few features the finish is cheaper than a search for offenders.
            if space.dimension and (optimum := finish(space, self.state.alpha)):
                return optimum
            rising, falling = space.movable_votes(self.state)
            inside = max(0, rising[rows].max() - falling[rows].min())
            if rising.max() - falling.min() > 2 * inside + space.tie(self.state, rows):
                continue
            if converged and inside > self._smo_tolerance(rows):
                continue
            if not space.dimension and (optimum := finish(space, self.state.alpha)):
                return optimum
            # Restarted from its own answer, in better units, scipy usually gets there.
            if by_smo or (retries := retries - 1) < 0:
                break
        return None

    def _choose(self, rising: Floats, falling: Floats) -> Rows:
        """The free points, and from either side the worst offenders or the nearest to offending."""
        if self.space.dimension:
            each, most_free = self.space.dimension + 2, 3 * self.space.dimension + 6
        else:
            each, most_free = (64, 128) if self.run.method == "smo" else (12, len(rising))
        free = self.space.free(self.state.alpha)
        if len(free) > most_free:
            free = free[:: len(free) // most_free + 1]
        else:
            rising[free], falling[free] = -np.inf, np.inf
        chosen = [free]
        for reluctance in (-rising, falling):
            rows = np.argpartition(reluctance, min(each, len(rising) - 1))[:each]
            chosen.append(rows[np.isfinite(reluctance[rows])])
        rising[free] = falling[free] = self.state.votes[free]
        return np.unique(np.concatenate(chosen))

    def _run_scipy(self, rows: Rows, alpha_size: float | None) -> bool:
        before, run = self.state, self.run
        points = self._working_set(rows, alpha_size)
        formulation = primal if run.formulation == "primal" else dual

        def on_iterate(u: Floats, multipliers: Floats) -> None:
            if self.record:
                self.record(rows, formulation.read(points, u, multipliers), before, None)

        try:
            qp = formulation.formulate(points)
            outcome = minimise(qp, run.method, on_iterate if self.record else None)
        except (ValueError, np.linalg.LinAlgError) as error:  # scipy met an overflow of its own
            run.message = str(error)
            return False
        on_iterate(outcome.u, outcome.multipliers)
        run.iterations += outcome.iterations
        run.message = outcome.message
        found = formulation.read(points, outcome.u, outcome.multipliers)
        if not np.abs(np.concatenate([found.alpha, found.w, [found.b]])).max() < 1e150:
            return False
        run.raw_alpha = self._with(rows, found.alpha) / self.space.scale**2
        self.state = self.space.extend(self._with(rows, _roles(points, found)), found.w)
        return True

    def _working_set(self, rows: Rows, alpha_size: float | None) -> WorkingSet:
        space, state = self.space, self.state
        Z, r, pull, w = space.restrict(rows, state)
        y, alpha, votes = space.y[rows], state.alpha[rows], state.votes[rows]
        largest = float(alpha.max())
        alpha_size = alpha_size or largest or min(space.C, 10.0)
        reach = alpha_size * len(rows) * float((Z * Z).sum(axis=1).max())
        if largest:
            # Votes far from the rest belong to points whose roles are not in doubt.
            b = float(np.sort(votes)[len(rows) // 2])
            spread = float(np.sort(np.abs(votes - b))[len(rows) * 3 // 4])
            excess_size = max(min(spread, 1.0), 1e-4 * min(reach, 1.0))
        else:
            b, excess_size = 0.0, min(reach, 1.0)
        balance = float(state.alpha @ space.y - alpha @ y)
        start = Iterate(w, b, alpha)
        return WorkingSet(Z, y, space.C, r, pull, balance, start, alpha_size, excess_size or 1.0)

    def _smo_tolerance(self, rows: Rows) -> float:
        # SMO gains digits slowly, so on a large set it stops early and pivots settle the roles.
        spread = min(1.0, float(np.ptp(self.space.target - self.state.votes))) or 1.0
        return spread * (_SMO_TOLERANCE if len(rows) > WHOLE else 1e-9)

    def _run_smo(self, rows: Rows, gap: float) -> bool:
        """Whether it reached its tolerance."""
        space, run = self.space, self.run
        before = space.state(self.state.alpha) if space.dimension else self.state

        def on_step(alpha: Floats, pair: tuple[int, int]) -> None:
            if self.record:
                iterate = Iterate(np.empty(0), np.nan, alpha)
                self.record(rows, iterate, before, (int(rows[pair[0]]), int(rows[pair[1]])))

        tolerance, limit = self._smo_tolerance(rows), 500 + 10 * len(rows)
        if not space.dimension and len(rows) < len(space.y):
            tolerance = max(tolerance, gap / 10)  # the next working set will undo finer work
        K, y, alpha, votes = space.gram(rows), space.y[rows], before.alpha[rows], before.votes[rows]
        watcher = on_step if self.record else None
        alpha, steps = smo(K, y, space.C, alpha, votes, tolerance, limit, watcher)
        run.iterations += steps
        run.message = "No pair is left to improve" if steps < limit else "Step limit reached"
        self.state = space.state(self._with(rows, alpha))
        run.raw_alpha = self.state.alpha / space.scale**2
        return steps < limit

    def _with(self, rows: Rows, values: Floats) -> Floats:
        alpha = self.state.alpha.copy()
        alpha[rows] = values
        return alpha


def _roles(points: WorkingSet, found: Iterate) -> Floats:
    """α with each point put on the bound that it was heading for.

    At the optimum, either a point's α is on a bound or its mₙ − 1 is 0. An optimiser leaves both
    slightly off, and whichever is the smaller, in its own units, is the one that should vanish.
    """
    alpha, C = found.alpha.clip(0, points.C), points.C
    excess = points.y * (points.Z @ found.w + found.b) - points.r
    size = float(alpha.max())
    pushed = alpha - excess * (size / points.excess_size)
    at_zero = (pushed <= 0) & (alpha < 1e-3 * size) | (alpha <= 1e-12 * size)
    at_C = (pushed >= C) & (alpha > C - 1e-3 * size) | (alpha >= C - 1e-12 * size)
    return np.where(at_zero, 0, np.where(at_C, C, alpha))
