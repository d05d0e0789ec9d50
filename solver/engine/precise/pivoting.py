"""The active-set method, in higher precision, on K plus a trace of diagonal.

The trace makes any points independent, and selects the α of least norm. The free points' Cholesky
factor is updated as they come and go, so that a pivot takes k² operations and not k³.
"""

import gmpy2
import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows

from .kernel import Gram
from .numbers import Budget, Number, Numbers, rounded, times


class Basis:
    """The free points, and the rows of the triangular L with LLᵀ = their K + diagonal."""

    def __init__(self, gram: Gram, diagonal: Numbers, budget: Budget) -> None:
        self.gram, self.diagonal, self.budget = gram, diagonal, budget
        self.rows: Rows = np.empty(0, dtype=np.intp)
        self.L = np.zeros((0, 0), dtype=object)

    def add(self, row: int) -> None:
        k = len(self.rows)
        self.budget.spend(k * k / 2, f"{k + 1} points on the margin")
        self.rows = np.append(self.rows, row)
        column = self.gram.column(self.rows, row)
        shares = self._forward(column[:k])
        self.L = np.pad(self.L, (0, 1))
        self.L[k] = [*shares, gmpy2.sqrt(column[k] + self.diagonal[row] - sum(shares * shares))]

    def remove(self, place: int) -> None:
        self.rows, L = np.delete(self.rows, place), np.delete(self.L, place, axis=0)
        for j in range(place, len(L)):  # Givens rotations make it triangular again
            cos, sin = L[j, j : j + 2] / gmpy2.hypot(L[j, j], L[j, j + 1])
            L[j:, j : j + 2] = L[j:, j : j + 2] @ np.array([[cos, -sin], [sin, cos]])
        self.L = L[:, :-1]

    def solve(self, votes: Numbers, total: Number) -> tuple[Numbers, Number]:
        """δβ and b, where (K + diagonal)δβ + b = votes and Σδβ = total (or b = 0)."""
        x, b = self._forward(votes), 0
        if self.gram.problem.bias:
            ones = self._forward(np.ones(len(x), dtype=object))
            b = (ones @ x - total) / (ones @ ones)
            x = x - b * ones
        for j in reversed(range(len(x))):
            x[j] = (x[j] - self.L[j + 1 :, j] @ x[j + 1 :]) / self.L[j, j]
        return x, b

    def _forward(self, right: Numbers) -> Numbers:
        x = right.copy()
        for j in range(len(x)):
            x[j] = (x[j] - self.L[j, :j] @ x[:j]) / self.L[j, j]
        return x


class Pivoting:
    def __init__(self, Z: Numbers, C: Numbers, alpha: Numbers, basis: Basis, noise: Number) -> None:
        """`noise` is the rounding of a vote, for each unit of Σα."""
        self.Z, self.rough, self.basis, self.noise = Z, rounded(Z), basis, noise
        self.bias, self.y = basis.gram.problem.bias, basis.gram.problem.y.astype(int)
        self.floor, self.ceiling = np.where(self.y > 0, 0, -C), np.where(self.y > 0, C, 0)
        self.beta = alpha * self.y
        self.rises, self.falls = self.beta < self.ceiling, self.beta > self.floor
        self.w, self.b, self.pivots = np.zeros(Z.shape[1], dtype=object), 0, 0
        self._summed = np.zeros(len(C), dtype=object)  # the β that w was summed from
        for row in np.flatnonzero(self.rises & self.falls).tolist():
            basis.add(row)

    def run(self) -> None:
        """Pivot until no point offends."""
        basis, votes = self.basis, self.votes(self.basis.rows)
        while True:
            rows, surplus = basis.rows, self.beta.sum()
            basis.budget.spend(3 * len(rows) ** 2 + len(self.y) + 2000, f"pivot {self.pivots + 1}")
            if self.bias and not len(rows):  # some point has to fix b, and to take up any surplus
                rough = self._rough_votes()[0]
                row = int(
                    np.where(self.falls, rough, np.inf).argmin()
                    if surplus > 0
                    else np.where(self.rises, -rough, np.inf).argmin()
                )
            else:
                step, self.b = basis.solve(votes, -surplus)
                length, place = self._advance(rows, step)
                votes = votes + length * (self.b - votes)
                if place is not None:
                    basis.remove(place)
                    votes = np.delete(votes, place)
                    continue
                if (worst := self._worst_offender()) is None:
                    return
                row = worst
            basis.add(row)
            votes, self.pivots = np.append(votes, self.votes(np.array([row]))), self.pivots + 1

    def votes(self, rows: Rows) -> Numbers:
        self._update_w()
        votes: Numbers = self.y[rows] - times(self.Z[rows], self.w)
        votes -= self.basis.diagonal[rows] * self.beta[rows]
        return votes

    def _update_w(self) -> None:
        changed = np.flatnonzero(self.beta != self._summed)
        self.w = self.w + times(self.Z[changed].T, self.beta[changed] - self._summed[changed])
        self._summed = self.beta.copy()

    def _advance(self, rows: Rows, step: Numbers) -> tuple[Number, int | None]:
        """The ratio test: how much of the step was taken, and which point met its bound."""
        beta, length, place = self.beta[rows], 1, None
        bounds = np.where(step > 0, self.ceiling[rows], self.floor[rows])
        past = np.flatnonzero(np.abs(step) > np.abs(bounds - beta) + self.noise * self._size())
        if len(past):
            room = (bounds - beta)[past] / step[past]
            length, place = room.min(), int(past[room.argmin()])
        beta = beta + length * step
        if place is not None:
            beta[place] = bounds[place]
        self.beta[rows] = beta = beta.clip(self.floor[rows], self.ceiling[rows])
        self.rises[rows], self.falls[rows] = beta < self.ceiling[rows], beta > self.floor[rows]
        return length, place

    def _size(self) -> Number:
        return np.abs(self.beta).sum() + 1

    @np.errstate(all="ignore")
    def _rough_votes(self) -> tuple[Floats, Floats]:
        """Of the points on a bound, in double precision, and how far off each may be."""
        self._update_w()
        w = rounded(self.w)
        return self.y - self.rough @ w, 1e-14 * (np.abs(self.rough) @ np.abs(w) + 1)

    def _worst_offender(self) -> int | None:
        votes, blur = self._rough_votes()
        side = self.rises.astype(int) - self.falls
        side[self.basis.rows] = 0
        with np.errstate(all="ignore"):
            offence = side * (votes - float(self.b))
            sure = offence > blur
            rows = np.flatnonzero(~(offence < -blur) & (side != 0))
        if sure.any():
            return int(np.where(sure, offence, 0).argmax())
        self.basis.budget.spend(len(rows) * len(self.w), "checking the ties")
        exact = side[rows] * (self.votes(rows) - self.b)
        if len(rows) and exact.max() > self.noise * self._size():
            return int(rows[exact.argmax()])
        return None
