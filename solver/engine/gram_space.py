"""The space of a kernel whose features cannot be listed. Here w is kept as β = αy."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary, Expansion
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .space import Space, State

_BLOCK = 100_000
_MOST_SPARED = 8_000_000  # kernel values, or 64 MB

_spare: deque["GramSpace"] = deque(maxlen=1)
"""The last warm solve's space. Kept here, it costs nothing to hold on to many solutions."""


class GramSpace(Space):
    """Computes a row of K when its point first becomes a support vector, and keeps it."""

    dimension = None

    def __init__(self, problem: Problem) -> None:
        self.X = np.ascontiguousarray(problem.X)
        self.diameter = math.hypot(*np.ptp(problem.X, axis=0))
        self.family = problem.kernel.family
        corners = np.array([[0.0, 0.0], [self.diameter, 0.0]])
        extremes = self._kernel(corners, corners)
        self.peak = float(np.abs(extremes).max())
        self._form = (problem.kernel, len(problem.y), extremes[0, 0])
        """Spaces of one form have the same K, but for the points that moved."""
        super().__init__(problem, 1.0)
        n = len(self.y)
        self._rows = np.empty((0, n))
        self._kept = np.empty(0, dtype=np.intp)
        self._place = np.full(n, -1)
        """Where each point's row is kept."""
        self._last = (np.zeros(n), np.zeros(n))
        self._travelled = 0.0

    def _kernel(self, A: Floats, B: Floats) -> Floats:
        return self.family.shifted_gram(A, B, self.diameter)

    def between(self, rows: Rows, columns: Rows) -> Floats:
        return self._kernel(self.X[rows], self.X[columns])

    @contextmanager
    def resumed(self, before: Optimum) -> Iterator[None]:
        """A drag changes one row and one column of K, so the rest is taken over."""
        with suppress(IndexError):
            self._take_rows(_spare.pop(), int(np.count_nonzero(before.alpha)))
        yield
        if self._rows.size <= _MOST_SPARED:
            _spare.append(self)

    def _take_rows(self, other: "GramSpace", needed: int) -> None:
        if other._form != self._form or len(other._kept) > 2 * needed:
            return
        differs = self.X != other.X
        moved = (differs[:, 0] | differs[:, 1]).nonzero()[0]
        if 8 * len(moved) > len(self.y):
            return
        self._rows, self._kept, self._place = other._rows, other._kept, other._place
        self._rows[: len(self._kept), moved] = self.between(self._kept, moved)
        moved = moved[self._place[moved] >= 0]
        self._rows[self._place[moved]] = self._kernel(self.X[moved], self.X)

    def _keep_rows_for(self, w: Floats) -> None:
        if not len(rows := ((self._place < 0) & (w != 0)).nonzero()[0]):
            return
        count, n = len(self._kept), len(self.y)
        if count + len(rows) > len(self._rows):
            grown = np.empty((min(n, 3 * (count + len(rows))), n))
            grown[:count] = self._rows[:count]
            self._rows = grown
        step = max(1, _BLOCK // n)
        for start in range(0, len(rows), step):
            checkpoint("Computing the kernel")
            block = self._kernel(self.X[rows[start : start + step]], self.X)
            self._rows[count + start : count + start + len(block)] = block
        self._kept = np.append(self._kept, rows)
        self._place[rows] = count + np.arange(len(rows))

    def weights(self, alpha: Floats) -> Floats:
        return alpha * self.y

    def scores(self, w: Floats) -> Floats:
        """Most steps change few β, so the last scores are updated, while that adds no more
        rounding than a fresh sum has."""
        self._keep_rows_for(w)
        change = w - self._last[0]
        rows = change.nonzero()[0]
        self._travelled += np.abs(change[rows]).sum()
        if 4 * len(rows) < len(self._kept) and self._travelled < np.abs(w).sum():
            scores: Floats = self._last[1] + change[rows] @ self._rows[self._place[rows]]
        else:
            scores, self._travelled = self._summed(w), 0.0
        self._last = (w.copy(), scores)
        return scores

    def _summed(self, w: Floats) -> Floats:
        self._keep_rows_for(w)
        return w[self._kept] @ self._rows[: len(self._kept)]

    def norm(self, state: State) -> float:
        norm = math.sqrt(max(float(state.w @ (self.target - state.votes)), 0))
        return norm if norm > EPS * float(np.abs(state.w).sum()) * math.sqrt(self.peak) else 0.0

    def tie(self, state: State, basis: Rows) -> float:
        spread = float(np.ptp(self.target - state.votes))
        return 1e-10 * min(1, spread) + 2 * EPS * self.peak * float(np.abs(state.w).sum())

    def face(self, rows: Rows) -> "GramFace":
        return GramFace(self, rows)

    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        # Distinct points have independent features, so only duplicates can trade α.
        points = np.column_stack([self.X[rows] + 0.0, self.y[rows]])
        _, group, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
        shared = (np.bincount(group, alpha[rows]) / counts)[group]
        inside = (shared > 0) & (shared < self.C * (1 - 1e-12))
        return shared, not (inside & (counts[group] > 1)).any()

    def gram(self, rows: Rows) -> Floats:
        return self.between(rows, rows)

    def restrict(self, rows: Rows, state: State) -> tuple[Floats, Floats, Floats, Floats]:
        # Any factor K = ZZᵀ will do. Centring K drops the constant that it may lack.
        K = self.gram(rows)
        K -= K.mean(axis=0)
        K -= K.mean(axis=1)[:, None]
        values, vectors = np.linalg.eigh(K)
        kept = values >= 1e-14 * values[-1]
        Z = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        w = state.w[rows] @ Z
        # Within the working set, the held points only shift what each point must reach.
        return Z, self.y[rows] * (state.votes[rows] + Z @ w), np.zeros(len(w)), w

    def extend(self, alpha: Floats, w: Floats) -> State:
        return self.state(alpha)

    def boundary(self, state: State, b: float) -> Expansion:
        support = state.alpha.nonzero()[0]
        beta = state.alpha[support] * self.y[support]
        kernel = self.problem.kernel
        return Expansion(self.X[support], beta, self.anchor + b, kernel, self.diameter, self.peak)

    def values(self, boundary: Boundary, alpha: Floats) -> Floats:
        return self._summed(alpha * self.y) + boundary.b  # the kept rows of K spare a new pass


class GramFace:
    """As `FeatureFace`, but through the inner products of the edges zₙ − zₚ."""

    def __init__(self, space: GramSpace, rows: Rows) -> None:
        checkpoint("Factorising the kernel on the margin")
        self.space = space
        self.flat = 16 * EPS * space.peak
        G = space.gram(rows)
        to_origin = G[0].copy()
        G -= to_origin
        G -= (to_origin - to_origin[0])[:, None]
        # Pivoted Cholesky stops where the remaining points depend on those before them.
        factor, order, rank, _ = lapack.dpstrf(G.T, tol=self.flat, overwrite_a=True)
        self.R: Floats = np.asfortranarray(factor[:rank, :rank])
        self.basis: Rows = np.concatenate([rows[:1], rows[order[:rank] - 1]])
        self.to_origin: Floats = np.append(to_origin[0], to_origin[order[:rank] - 1])

    def _solve(self, right: Floats) -> Floats:
        solved: Floats = lapack.dpotrs(self.R, right)[0] if len(right) else right
        return solved

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, basis = self.space, self.basis
        beta = alpha * space.y
        beta[basis[0]] -= beta.sum()
        votes = space.state(alpha, beta).votes[basis]
        step = self._solve(votes[1:] - votes[0])
        beta[basis] += np.append(-step.sum(), step)
        return beta[basis] * space.y[basis], beta

    def express(self, row: int) -> tuple[Floats, float]:
        k = self.space.between(np.array([row]), np.append(self.basis, row))[0]
        along = k[1:-1] - k[0] - self.to_origin[1:] + self.to_origin[0]
        shares = self._solve(along)
        distance = float(k[-1] - 2 * k[0] + self.to_origin[0] - along @ shares)
        return np.append(1 - shares.sum(), shares), distance if distance > self.flat else 0.0
