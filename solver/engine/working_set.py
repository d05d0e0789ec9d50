"""Solves the SVM with SMO or scipy by *chunking*: optimise the α of a few rows (the *working set*)
while the others stay fixed, bring in rows that violate the KKT conditions, and repeat.

A *row* is one margin constraint, with its α; in regression a point has two. It is *free* if
0 < α < C. A *group* is the rows that share one equality of the dual, and one bias; ν-SVC and ν-SVR
have two. A `Space` is the dual problem in scaled units, and a `DualState` is an α with its w and
gradient. `rising` and `falling` are the gradient on the rows whose αy can rise or fall: LIBSVM's
I_up and I_low.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.general import Candidate
from marginlab.solver.smo import smo
from marginlab.solver.solution import SolverRun

from .polish import polish
from .scipy_qp import minimise
from .space import DualState, Space
from .working_set_qp import WorkingSetQP

MAX_WHOLE_ROWS = 30
"""From a cold start, a problem of up to this many rows is handed over whole."""

_MAX_ROUNDS = 12
_MAX_KERNEL_ROUNDS = 300
_SMO_TOLERANCE, _FINE_SMO_TOLERANCE = 1e-3, 1e-9  # the first is LIBSVM's
_MEDIUM_SMO_TOLERANCE = 1e-6
_MAX_WHOLE_NON_CONVEX = 3000  # rows of a non-convex problem that SMO is given at once
_OVERFLOW = 1e150


@dataclass
class WorkingSetSolver:
    """Improves `state` with the method that `run` names, one working set at a time."""

    space: Space
    state: DualState
    run: SolverRun

    def candidates(self, whole: bool, alpha_size: float | None) -> Iterator[Candidate]:
        """Yield proposed answers, refined by `polish`, until the method gets no further. With
        `whole`, the working set is every row. `alpha_size` is the expected size of α, if known."""
        space, by_smo = self.space, self.run.method == "smo"
        rising, falling = space.movable_gradients(self.state)
        retries = 2
        for _ in range(_MAX_ROUNDS if space.dimension else _MAX_KERNEL_ROUNDS + len(space.y) // 5):
            rows = np.arange(len(space.y)) if whole else self._select_working_set(rising, falling)
            converged = False
            if by_smo:
                tolerance = self._smo_tolerance(rows)
                if not space.dimension and len(rows) < len(space.y):
                    # The next working set would undo finer work.
                    tolerance = max(tolerance, space.kkt_gap(rising, falling) / 10)
                converged = self._run_smo(rows, tolerance, 500 + 10 * len(rows))
            elif not self._run_scipy(rows, alpha_size):
                return
            alpha_size = None
            if space.dimension:  # then the polish is cheaper than a search for violators
                yield from polish(space, self.state.alpha)
            rising, falling = space.movable_gradients(self.state)
            set_gap = max(0, space.kkt_gap(rising, falling, rows))
            if space.kkt_gap(rising, falling) > 2 * set_gap + space.tie_tolerance(self.state, rows):
                continue
            if converged and set_gap > self._smo_tolerance(rows):
                continue
            if not space.dimension:
                yield from polish(space, self.state.alpha)
            # Restarted from its own answer, in better units, scipy usually gets there.
            if by_smo or (retries := retries - 1) < 0:
                return

    def non_convex_candidates(self) -> Generator[Candidate, None, DualState]:
        """SMO alone, to finer and finer tolerances. It needs no convexity. Where it is given the
        whole problem it takes LIBSVM's steps, and so tends to the same local optimum."""
        space, n = self.space, len(self.space.y)
        # LIBSVM takes the last of equal violators, and scikit-learn hands it class −1 as +1.
        sign = -1 if space.problem.targets is None and space.problem.can_be_centred else 1
        for share in (_SMO_TOLERANCE, _MEDIUM_SMO_TOLERANCE, _FINE_SMO_TOLERANCE):
            for _ in range(3 if n <= _MAX_WHOLE_NON_CONVEX else _MAX_KERNEL_ROUNDS + n // 5):
                rising, falling = space.movable_gradients(self.state)
                gap, tolerance = space.kkt_gap(rising, falling), share * self._spread_of_f()
                if gap <= tolerance:
                    break
                if n <= _MAX_WHOLE_NON_CONVEX:
                    self._run_smo(np.arange(n)[::-1], tolerance, 1000 + 10 * n, sign)
                else:
                    rows = self._select_working_set(rising, falling)
                    self._run_smo(rows, max(tolerance, gap / 10), 500 + 10 * len(rows))
            yield from polish(space, self.state.alpha)
        return self.state

    def _select_working_set(self, rising: Floats, falling: Floats) -> Rows:
        """The free rows (a sample, if they are many), and from each group's I_up and I_low the rows
        that most violate the KKT conditions, or come nearest to doing so."""
        space = self.space
        if (d := space.dimension) and space.loss_diagonal is None:
            per_side, most_free = min(d + 2, 12), 3 * d + 6
        else:
            per_side, most_free = (64, 128) if self.run.method == "smo" else (12, len(rising))
        free, ranks = space.free_rows(self.state.alpha), space.violator_ranks(rising, falling)
        if len(free) > most_free:
            free = free[:: len(free) // most_free + 1]
        else:
            ranks[:, free] = np.inf
        chosen = [free]
        for rank in ranks:
            rows = np.argpartition(rank, min(per_side, len(rank) - 1))[:per_side]
            chosen.append(rows[np.isfinite(rank[rows])])
        return np.unique(np.concatenate(chosen))

    def _run_scipy(self, rows: Rows, alpha_size: float | None) -> bool:
        """Optimise these rows' α with scipy and update `state`. Returns False if scipy failed."""
        space, run = self.space, self.run
        subproblem = WorkingSetQP(space, rows, self.state, run.formulation, alpha_size)
        self._count_round(rows)

        try:
            outcome = minimise(subproblem.qp, run.method)
        except (ValueError, np.linalg.LinAlgError) as error:  # scipy met an overflow of its own
            run.message = str(error)
            return False
        run.iterations += outcome.iterations
        run.message = outcome.message
        alpha, w, biases = subproblem.read_answer(outcome.u, outcome.multipliers)
        if not np.abs(np.concatenate([alpha, w, biases])).max() < _OVERFLOW:
            return False
        alpha = subproblem.snap_to_bounds(alpha, w, biases)
        self._set_alpha(rows, alpha, subproblem.axes @ w if space.dimension else None)
        return True

    def _spread_of_f(self) -> float:
        return min(1.0, float(np.ptp(self.space.linear_term - self.state.gradient))) or 1.0

    def _smo_tolerance(self, rows: Rows) -> float:
        """The KKT gap at which SMO stops: loose on a large set, since SMO gains digits slowly."""
        share = _SMO_TOLERANCE if len(rows) > MAX_WHOLE_ROWS else _FINE_SMO_TOLERANCE
        return share * self._spread_of_f()

    def _run_smo(self, rows: Rows, tolerance: float, limit: int, sign: int = 1) -> bool:
        """Run SMO on these rows, and return whether it converged. `sign` −1 swaps the classes."""
        space, run = self.space, self.run
        before = space.state_at(self.state.alpha) if space.dimension else self.state
        self._count_round(rows)

        K = space.gram(rows)
        if space.loss_diagonal is not None:
            K += np.diag(space.loss_diagonal[rows])
        given = (sign * space.y, space.C, space.groups, before.alpha, sign * before.gradient)
        y, C, groups, alpha, gradient = (each[rows] for each in given)
        alpha, steps = smo(K, y, C, groups, alpha, gradient, tolerance, limit)
        run.iterations += steps
        run.message = "No pair is left to improve" if steps < limit else "Step limit reached"
        self._set_alpha(rows, alpha)
        return steps < limit

    def _count_round(self, rows: Rows) -> None:
        self.run.rounds += 1
        self.run.working_set_size = max(self.run.working_set_size, len(rows))

    def _set_alpha(self, rows: Rows, values: Floats, w: Floats | None = None) -> None:
        """Give these rows these α, and update the state."""
        alpha = self.state.alpha.copy()
        alpha[rows] = values
        self.state = self.space.state_at(alpha, w)
