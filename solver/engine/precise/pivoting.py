"""Solves the SVM's dual by the active-set method in arbitrary precision, for `solving.py`.

A *row* is one margin constraint with its α, and β = αy lies between `floor` and `ceiling`. A
*group* is the rows in one equality of the dual, and has its own bias; ν-SVC and ν-SVR have two. The
*basis* is the rows that are held on their margins, and a *pivot* brings one more row into it.

A tiny ridge on the diagonal of the kernel matrix K makes every basis solvable, and selects the α of
least norm. The Cholesky factor of a basis of k rows is updated in k² operations and not k³.
"""

import gmpy2
import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows

from .kernel import PreciseGram
from .numbers import BigFloats, Budget, matvec, power_of_two, to_floats

_DOUBLE_ERROR = 1e-14  # of a sum in double precision, as a share of its terms


class Basis:
    """The rows held on their margins, and the triangular L with LLᵀ = their K + `diagonal`."""

    def __init__(self, gram: PreciseGram, diagonal: BigFloats, budget: Budget) -> None:
        self.gram, self.diagonal, self.budget = gram, diagonal, budget
        self.groups = gram.problem.equality_groups()[0].astype(int).astype(object)
        self.rows: Rows = np.empty(0, dtype=np.intp)
        self.L = np.zeros((0, 0), dtype=object)

    def add(self, row: int) -> None:
        """Append a row to the basis, and extend L by one row."""
        k = len(self.rows)
        self.budget.spend(k * k / 2, f"Putting {k + 1} points on the margin")
        self.rows = np.append(self.rows, row)
        column = self.gram.column(self.rows, row)
        L_row = self._forward_substitute(column[:k])
        self.L = np.pad(self.L, (0, 1))
        self.L[k] = [*L_row, gmpy2.sqrt(column[k] + self.diagonal[row] - sum(L_row * L_row))]

    def remove(self, place: int) -> None:
        """Remove the row at this position in the basis, and update L."""
        self.rows, L = np.delete(self.rows, place), np.delete(self.L, place, axis=0)
        for j in range(place, len(L)):  # Givens rotations make it triangular again
            cos, sin = L[j, j : j + 2] / gmpy2.hypot(L[j, j], L[j, j + 1])
            L[j:, j : j + 2] = L[j:, j : j + 2] @ np.array([[cos, -sin], [sin, cos]])
        self.L = L[:, :-1]

    def solve(self, gradient: BigFloats, shortfall: BigFloats) -> tuple[BigFloats, BigFloats]:
        """δβ and the biases that solve (K + diagonal)δβ + bias = gradient, with each group's Σδβ
        equal to its `shortfall`. Every group must have a row in the basis."""
        x, biases = self._forward_substitute(gradient), np.zeros(len(shortfall), dtype=object)
        if len(shortfall):
            E = np.array([self._forward_substitute(column) for column in self.groups[self.rows].T])
            A, right = E @ E.T, E @ x - shortfall
            if len(A) == 1:
                biases = right / A[0]
            else:  # Cramer's rule
                adjugate = np.array([[A[1, 1], -A[0, 1]], [-A[1, 0], A[0, 0]]])
                biases = adjugate @ right / (A[0] @ adjugate[:, 0])
            x = x - biases @ E
        for j in reversed(range(len(x))):
            x[j] = (x[j] - self.L[j + 1 :, j] @ x[j + 1 :]) / self.L[j, j]
        return x, biases

    def _forward_substitute(self, right: BigFloats) -> BigFloats:
        x = right.copy()
        for j in range(len(x)):
            x[j] = (x[j] - self.L[j, :j] @ x[:j]) / self.L[j, j]
        return x


class ActiveSetMethod:
    """Maximises linear·β − ½βᵀ(K + diagonal)β. After `run`, the answer is in `beta` and `w`."""

    def __init__(
        self, Z: BigFloats, linear: BigFloats, totals: BigFloats, C: BigFloats, basis: Basis
    ) -> None:
        """ZZᵀ is K, `linear` is the dual's linear term, and `totals` has each group's Σβ."""
        self.noise = power_of_two(56 - gmpy2.get_context().precision)
        """The dual gradient's rounding error per unit of Σα."""
        self.Z, self.Z_doubles, self.basis = Z, to_floats(Z), basis
        self.linear, self.totals, self.y = linear, totals, basis.gram.problem.y.astype(int)
        self.floor, self.ceiling = np.where(self.y > 0, 0, -C), np.where(self.y > 0, C, 0)
        self.w, self.pivots = np.zeros(Z.shape[1], dtype=object), 0
        self.biases = np.zeros(len(totals), dtype=object)
        self._beta_in_w = np.zeros(len(C), dtype=object)  # the β that w was summed from

    def run(self, alpha: BigFloats) -> None:
        """Pivot from this α until no row violates the KKT conditions."""
        basis, groups = self.basis, self.basis.groups
        self.beta = alpha * self.y
        self.can_rise, self.can_fall = self.beta < self.ceiling, self.beta > self.floor
        for row in np.flatnonzero(self.can_rise & self.can_fall).tolist():
            basis.add(row)
        gradient = self.gradient(basis.rows)
        while True:
            rows, shortfall = basis.rows, self.totals - self.beta @ groups
            basis.budget.spend(3 * len(rows) ** 2 + len(self.y) + 2000, f"Pivot {self.pivots + 1}")
            if len(empty := np.flatnonzero(groups[rows].sum(axis=0) == 0)):
                row = self._first_of_group(groups[:, empty[0]] > 0, shortfall[empty[0]])
            else:
                step, self.biases = basis.solve(gradient, shortfall)
                length, place = self._ratio_test(rows, step)
                gradient = gradient + length * (groups[rows] @ self.biases - gradient)
                if place is not None:
                    basis.remove(place)
                    gradient = np.delete(gradient, place)
                    continue
                if (worst := self._worst_violator()) is None:
                    return
                row = worst
            basis.add(row)
            gradient = np.append(gradient, self.gradient(np.array([row])))
            self.pivots += 1

    def _first_of_group(self, members: Mask, shortfall: gmpy2.mpfr) -> int:
        """Chooses the row to enter the basis for a group that has none there to fix its bias."""
        rough = self._gradient_in_doubles()[0]
        if shortfall < 0 or not (members & self.can_rise).any():
            return int(np.where(members & self.can_fall, rough, np.inf).argmin())
        return int(np.where(members & self.can_rise, -rough, np.inf).argmin())

    def gradient(self, rows: Rows) -> BigFloats:
        """The dual's gradient with respect to β on these rows: linear − Zw − diagonal·β."""
        self._update_w()
        gradient: BigFloats = self.linear[rows] - matvec(self.Z[rows], self.w)
        gradient -= self.basis.diagonal[rows] * self.beta[rows]
        return gradient

    def _update_w(self) -> None:
        changed = np.flatnonzero(self.beta != self._beta_in_w)
        self.w = self.w + matvec(self.Z[changed].T, self.beta[changed] - self._beta_in_w[changed])
        self._beta_in_w = self.beta.copy()

    def _ratio_test(self, rows: Rows, step: BigFloats) -> tuple[gmpy2.mpfr, int | None]:
        """Move β along `step`, stopping at the first bound. Returns the share of the step taken,
        and the position in `rows` of the β that met a bound, if any did."""
        beta, length, place = self.beta[rows], 1, None
        bounds = np.where(step > 0, self.ceiling[rows], self.floor[rows])
        past = np.flatnonzero(np.abs(step) > np.abs(bounds - beta) + self._rounding_error())
        if len(past):
            room = (bounds - beta)[past] / step[past]
            length, place = room.min(), int(past[room.argmin()])
        beta = beta + length * step
        if place is not None:
            beta[place] = bounds[place]
        self.beta[rows] = beta = beta.clip(self.floor[rows], self.ceiling[rows])
        self.can_rise[rows] = beta < self.ceiling[rows]
        self.can_fall[rows] = beta > self.floor[rows]
        return length, place

    def _rounding_error(self) -> gmpy2.mpfr:
        return self.noise * (np.abs(self.beta).sum() + 1)

    @np.errstate(all="ignore")
    def _gradient_in_doubles(self) -> tuple[Floats, Floats]:
        """The gradient of the rows on a bound, in double precision, and how far off each may be."""
        self._update_w()
        w, linear = to_floats(self.w), to_floats(self.linear)
        terms = np.abs(self.Z_doubles) @ np.abs(w) + np.abs(linear)
        return linear - self.Z_doubles @ w, _DOUBLE_ERROR * terms

    def _worst_violator(self) -> int | None:
        """The row that violates the KKT conditions most, or None at the optimum."""
        gradient, error = self._gradient_in_doubles()
        side = self.can_rise.astype(int) - self.can_fall
        side[self.basis.rows] = 0
        with np.errstate(all="ignore"):
            b = self.basis.groups.astype(float) @ to_floats(self.biases)
            violation, error = side * (gradient - b), error + _DOUBLE_ERROR * np.abs(b)
            violates = violation > error
            rows = np.flatnonzero(~(violation < -error) & (side != 0))
        if violates.any():
            return int(np.where(violates, violation, 0).argmax())
        self.basis.budget.spend(len(rows) * len(self.w), "Checking the ties")
        exact = side[rows] * (self.gradient(rows) - self.basis.groups[rows] @ self.biases)
        if len(rows) and exact.max() > self._rounding_error():
            return int(rows[exact.argmax()])
        return None
