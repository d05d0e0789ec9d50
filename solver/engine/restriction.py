"""The lecture's problem on a working set, in units that suit scipy.

The other points keep their α. They act on w and b only through Σαz and Σα, so those of each class
are pooled into one point, whose α is held.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.dual import dual
from marginlab.solver.primal import primal
from marginlab.solver.qp import QP

from .space import Space, State


@dataclass(frozen=True)
class Iterate:
    """An optimiser's answer so far: α on the working set, and the primal's own w and b."""

    alpha: Floats
    w: Floats | None = None
    b: float | None = None


class Restriction:
    def __init__(
        self, space: Space, rows: Rows, state: State, formulation: str, alpha_size: float | None
    ) -> None:
        self.space, self.rows, self.dual = space, rows, formulation == "dual"
        everywhere, held = space.coordinates(), state.alpha.copy()
        held[rows] = 0
        pools = np.array([held * (space.y > 0), held * (space.y < 0)])
        totals = pools.sum(axis=1)
        used = totals > 0
        Z = np.vstack([everywhere[rows], (pools @ everywhere)[used] / totals[used, None]])
        # w lies in the span of these points, which may have fewer dimensions than the features.
        self.axes = np.linalg.qr(Z.T)[0] if Z.shape[1] > max(2, len(Z)) else np.eye(Z.shape[1])
        self.Z = Z @ self.axes
        self.y = np.append(space.y[rows], np.array([1, -1])[used])
        self.alpha = np.append(state.alpha[rows], totals[used])
        self.pooled = np.arange(len(Z)) >= len(rows)
        costs = space.problem.costs[rows] * space.scale**2
        self.costs = np.append(costs, np.full(len(Z) - len(rows), costs[0]))

        self.w = space.to_coordinates(state.w) @ self.axes
        votes = self._votes(state.alpha[rows], self.w)
        self.b, self.alpha_size, self.excess_size = self._sizes(votes, alpha_size)
        self.objective_unit = self.alpha_size * self.excess_size
        self.constraint_unit = self.alpha_size if self.dual else self.excess_size
        qp = self._dual() if self.dual else self._primal()
        self.qp = qp.holding(self.held).scaled(
            self.units[~self.held], self.objective_unit, self.constraint_unit
        )

    def _votes(self, alpha: Floats, w: Floats) -> Floats:
        space, rows = self.space, self.rows
        votes = space.target[rows] - self.Z[: len(rows)] @ w
        return votes if space.diagonal is None else votes - (space.diagonal * space.y)[rows] * alpha

    def _sizes(self, votes: Floats, alpha_size: float | None) -> tuple[float, float, float]:
        """A first b, and the sizes that α and mₙ − 1 are expected to have."""
        count, squared = len(votes), self.space.problem.squared
        largest = float(self.alpha[:count].max())
        alpha_size = alpha_size or largest or min(float(self.costs.max()), 10.0)
        reach = (
            1.0 if squared else alpha_size * count * float((self.Z[:count] ** 2).sum(axis=1).max())
        )
        if not largest:
            return 0.0, alpha_size, min(reach, 1.0) or 1.0
        # Votes far from the rest belong to points whose roles are not in doubt.
        b = float(np.sort(votes)[count // 2]) * self.space.bias
        spread = float(np.sort(np.abs(votes - b))[count * 3 // 4])
        return b, alpha_size, max(min(spread, 1.0), 1e-4 * min(reach, 1.0)) or 1.0

    def _dual(self) -> QP:
        space = self.space
        qp = dual(self.Z @ self.Z.T, self.y, self.costs, space.problem.squared, space.bias)
        self.start, self.held = self.alpha, self.pooled
        self.units = np.full(len(self.y), self.alpha_size)
        return qp.relaxed(np.full(len(qp.r), -space.anchor)).shifted(self.start)

    def _primal(self) -> QP:
        space, line = self.space, np.append(self.b, self.w)
        qp = primal(self.Z, self.y, self.costs, space.problem.squared)
        anchor = np.zeros(len(qp.c))
        anchor[0] = space.anchor
        qp = qp.shifted(anchor)
        slacks = len(qp.c) - len(line)
        xi = np.maximum(0, qp.r - qp.P[:, : len(line)] @ line) * ~self.pooled
        self.start = np.append(line, xi[:slacks])
        self.held = np.concatenate(
            [[not space.bias], np.zeros(len(self.w), bool), self.pooled[:slacks]]
        )
        self.units = np.full(len(qp.c), self.excess_size)
        self.units[1 : len(line)] = step = self.objective_unit**0.5
        self.units[0] = max(step, self.excess_size)
        return qp.relaxed(self.alpha * self.pooled, slice(len(self.rows))).shifted(self.start)

    def read(self, u: Floats, multipliers: Floats) -> tuple[Floats, Floats, float]:
        """α on the working set, w on the span, and b, from an answer to `qp`."""
        values = self.start.copy()
        values[~self.held] += self.units[~self.held] * u
        multipliers = multipliers * (self.objective_unit / self.constraint_unit)
        if not self.dual:
            return multipliers, values[1 : 1 + len(self.w)], float(values[0])
        return values[~self.pooled], (values * self.y) @ self.Z, -float(multipliers.sum())

    def iterate(self, alpha: Floats, w: Floats, b: float) -> Iterate:
        """An answer in the space's own terms."""
        if self.dual:
            return Iterate(alpha)
        own = self.space.from_coordinates(self.axes @ w)
        # The coordinates' origin may not be the space's, and b takes up the difference.
        shift = self.space.product(own)[self.rows] - self.Z[~self.pooled] @ w
        return Iterate(alpha, own, b - float(shift.mean()))

    def roles(self, alpha: Floats, w: Floats, b: float) -> Floats:
        """α with each point put on the bound that it was heading for.

        At the optimum, either a point's α is on a bound or its mₙ − 1 is 0. An optimiser leaves
        both slightly off, and the smaller, in its own units, is the one that should vanish.
        """
        C = self.space.C[self.rows]
        alpha = alpha.clip(0, C)
        excess = self.y[~self.pooled] * (b - self._votes(alpha, w))
        size = float(alpha.max())
        pushed = alpha - excess * (size / self.excess_size)
        at_zero = (pushed <= 0) & (alpha < 1e-3 * size) | (alpha <= 1e-12 * size)
        at_C = (pushed >= C) & (alpha > C - 1e-3 * size) | (alpha >= C - 1e-12 * size)
        return np.where(at_zero, 0, np.where(at_C, C, alpha))
