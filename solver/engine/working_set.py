"""Runs the chosen method on the points that matter, and brings in offenders until none is left."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.smo import smo
from marginlab.solver.solution import Run

from .finish import Finished, finish
from .optimisers import minimise
from .restriction import Iterate, Restriction
from .space import Space, State

WHOLE = 30
"""From a cold start, a problem of up to this many points is handed over whole."""

_MAX_ROUNDS = 12
_MAX_KERNEL_ROUNDS = 300
_SMO_TOLERANCE = 1e-3

Recorder = Callable[[Rows, Iterate, State, tuple[int, ...]], None]
"""Is told each iterate: its rows, the state that the round began in, and SMO's pair."""


@dataclass
class Search:
    space: Space
    state: State
    run: Run
    record: Recorder | None = None

    def optimise(self, whole: bool, alpha_size: float | None = None) -> Finished | None:
        """The certified optimum, or None where the method gets no further."""
        space, by_smo = self.space, self.run.method == "smo"
        rising, falling = space.movable_votes(self.state)
        retries = 2
        for _ in range(_MAX_ROUNDS if space.dimension else _MAX_KERNEL_ROUNDS + len(space.y) // 5):
            rows = np.arange(len(space.y)) if whole else self._choose(rising, falling)
            self.run.rounds += 1
            self.run.working_set = max(self.run.working_set, len(rows))
            converged = by_smo and self._run_smo(rows, self._gap(rising, falling))
            if not by_smo and not self._run_scipy(rows, alpha_size):
                return None
            alpha_size = None
            # With few features the finish is cheaper than a search for offenders.
            if space.dimension and (optimum := finish(space, self.state.alpha)):
                return optimum
            rising, falling = space.movable_votes(self.state)
            inside = max(0, self._gap(rising[rows], falling[rows]))
            if self._gap(rising, falling) > 2 * inside + space.tie(self.state, rows):
                continue
            if converged and inside > self._smo_tolerance(rows):
                continue
            if not space.dimension and (optimum := finish(space, self.state.alpha)):
                return optimum
            # Restarted from its own answer, in better units, scipy usually gets there.
            if by_smo or (retries := retries - 1) < 0:
                break
        return None

    def _gap(self, rising: Floats, falling: Floats) -> float:
        low, high = self.space.interval(rising, falling)
        return low - high

    def _choose(self, rising: Floats, falling: Floats) -> Rows:
        """The free points, and from either side the worst offenders or the nearest to offending."""
        if (d := self.space.dimension) and self.space.diagonal is None:
            each, most_free = min(d + 2, 12), 3 * d + 6
        else:
            each, most_free = (64, 128) if self.run.method == "smo" else (12, len(rising))
        free = self.space.free(self.state.alpha)
        if len(free) > most_free:
            free = free[:: len(free) // most_free + 1]
        else:
            rising[free], falling[free] = -np.inf, np.inf
        chosen = [free]
        for cost in (-rising, falling):
            rows = np.argpartition(cost, min(each, len(rising) - 1))[:each]
            chosen.append(rows[np.isfinite(cost[rows])])
        rising[free] = falling[free] = self.state.votes[free]
        return np.unique(np.concatenate(chosen))

    def _run_scipy(self, rows: Rows, alpha_size: float | None) -> bool:
        space, before, run = self.space, self.state, self.run
        restriction = Restriction(space, rows, before, run.formulation, alpha_size)

        def on_iterate(u: Floats, multipliers: Floats) -> None:
            if self.record:
                self.record(
                    rows, restriction.iterate(*restriction.read(u, multipliers)), before, ()
                )

        try:
            outcome = minimise(restriction.qp, run.method, on_iterate if self.record else None)
        except (ValueError, np.linalg.LinAlgError) as error:  # scipy met an overflow of its own
            run.message = str(error)
            return False
        on_iterate(outcome.u, outcome.multipliers)
        run.iterations += outcome.iterations
        run.message = outcome.message
        alpha, w, b = restriction.read(outcome.u, outcome.multipliers)
        if not np.abs(np.concatenate([alpha, w, [b]])).max() < 1e150:
            return False
        run.raw_alpha = self._with(rows, alpha) / space.scale**2
        alpha = self._with(rows, restriction.roles(alpha, w, b))
        self.state = space.state(alpha, restriction.axes @ w if space.dimension else None)
        return True

    def _smo_tolerance(self, rows: Rows) -> float:
        # SMO gains digits slowly, so on a large set it stops early, and others settle the roles.
        spread = min(1.0, float(np.ptp(self.space.target - self.state.votes))) or 1.0
        return spread * (_SMO_TOLERANCE if len(rows) > WHOLE else 1e-9)

    def _run_smo(self, rows: Rows, gap: float) -> bool:
        """Whether it reached its tolerance."""
        space, run = self.space, self.run
        before = space.state(self.state.alpha) if space.dimension else self.state

        def on_step(alpha: Floats, pair: tuple[int, ...]) -> None:
            if self.record:
                self.record(rows, Iterate(alpha), before, tuple(int(rows[n]) for n in pair))

        tolerance, limit = self._smo_tolerance(rows), 500 + 10 * len(rows)
        if not space.dimension and len(rows) < len(space.y):
            tolerance = max(tolerance, gap / 10)  # the next working set will undo finer work
        K, y, alpha, votes = space.gram(rows), space.y[rows], before.alpha[rows], before.votes[rows]
        if space.diagonal is not None:
            K += np.diag(space.diagonal[rows])
        watcher = on_step if self.record else None
        alpha, steps = smo(K, y, space.C[rows], space.bias, alpha, votes, tolerance, limit, watcher)
        run.iterations += steps
        run.message = "No pair is left to improve" if steps < limit else "Step limit reached"
        self.state = space.state(self._with(rows, alpha))
        run.raw_alpha = self.state.alpha / space.scale**2
        return steps < limit

    def _with(self, rows: Rows, values: Floats) -> Floats:
        alpha = self.state.alpha.copy()
        alpha[rows] = values
        return alpha
