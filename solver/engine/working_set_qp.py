"""Builds the small primal or dual QP that scipy solves for a working set, scaled to suit it.

The other rows keep their α. They act on w and b only through ΣαΦ(x) and Σα, so those of each sign
are pooled into one row, whose α is fixed.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
"""

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.dual import dual, with_second_equality
from marginlab.solver.primal import primal, with_variable_rho
from marginlab.solver.qp import QP

from .space import DualState, Space

_HEADING_FOR_A_BOUND, _ON_A_BOUND = 1e-3, 1e-12  # distances, as shares of the largest α
_MIN_RESIDUAL = 1e-4  # the least unit for the constraints, as a share of the largest w·z


class WorkingSetQP:
    """Builds `qp`, the problem in these rows' α alone, and reads scipy's answer to it back."""

    def __init__(
        self, space: Space, rows: Rows, state: DualState, formulation: str, alpha_size: float | None
    ) -> None:
        self.space, self.rows, self.is_dual = space, rows, formulation == "dual"
        (everywhere, w), held = space.explicit_features(state.w), state.alpha.copy()
        held[rows] = 0
        pools = np.array([np.where(space.y > 0, held, 0), np.where(space.y < 0, held, 0)])
        totals = pools.sum(axis=1)
        used = totals > 0
        Z = np.vstack([everywhere[rows], (pools @ everywhere)[used] / totals[used, None]])
        # w lies in the span of these points, which may have fewer dimensions than the features.
        self.axes = np.linalg.qr(Z.T)[0] if Z.shape[1] > max(2, len(Z)) else np.eye(Z.shape[1])
        self.Z = Z @ self.axes
        self.y = np.append(space.y[rows], np.array([1, -1])[used])
        self.alpha = np.append(state.alpha[rows], totals[used])
        self.is_pooled = np.arange(len(Z)) >= len(rows)
        costs = space.problem.costs[rows] * space.length_unit**2
        costs = costs if space.problem.squared_loss else costs / space.f_unit
        self.costs = np.append(costs, np.full(used.sum(), costs[0]))
        self.r = self.y * np.append(space.linear_term[rows], np.zeros(used.sum()))
        self.delta = space.problem.delta * space.alpha_scale
        self.alpha_sum = (space.problem.alpha_sum or 0) * space.alpha_scale

        self.w = w @ self.axes
        gradient = self._gradient(state.alpha[rows], self.w)
        self.biases, self.alpha_size, self.margin_size = self._estimate_sizes(gradient, alpha_size)
        self.objective_unit = self.alpha_size * self.margin_size
        self.constraint_unit = self.alpha_size if self.is_dual else self.margin_size
        qp = self._build_dual() if self.is_dual else self._build_primal()
        self.qp = qp.without_variables(self.is_fixed).scaled(
            self.units[~self.is_fixed], self.objective_unit, self.constraint_unit
        )

    def _gradient(self, alpha: Floats, w: Floats) -> Floats:
        space, rows = self.space, self.rows
        gradient = space.linear_term[rows] - self.Z[: len(rows)] @ w
        if space.loss_diagonal is not None:
            gradient -= (space.loss_diagonal * space.y)[rows] * alpha
        return gradient

    def _estimate_sizes(
        self, gradient: Floats, alpha_size: float | None
    ) -> tuple[Floats, float, float]:
        """Starting biases, and the expected sizes of α and of the constraints' residuals."""
        space, count = self.space, len(gradient)
        largest = float(self.alpha[:count].max())
        alpha_size = alpha_size or largest or min(float(self.costs.max()), 10.0)
        reach = alpha_size * count * float((self.Z[:count] ** 2).sum(axis=1).max())
        has_own_size = space.problem.squared_loss or space.problem.targets is not None
        reach = 1.0 if has_own_size else min(reach, 1)
        if not largest:
            return np.zeros(len(space.group_totals)), alpha_size, reach or 1.0
        # Gradients far from the rest belong to rows whose bounds are not in doubt.
        members = space.group_masks(self.rows)
        biases = np.array([np.sort(gradient[each])[each.sum() // 2] for each in members])
        residuals = np.abs(gradient - space.bias_of_rows(biases, self.rows))
        spread = float(np.sort(residuals)[count * 3 // 4])
        return biases, alpha_size, max(min(spread, 1.0), _MIN_RESIDUAL * reach) or 1.0

    def _build_dual(self) -> QP:
        """The dual in the step from the current α. It sets `start`, `units` and `is_fixed`."""
        space, K = self.space, self.Z @ self.Z.T
        qp = dual(K, self.y, self.costs, space.problem.squared_loss, space.bias, self.r, self.delta)
        if self.alpha_sum:
            qp = with_second_equality(qp, self.alpha_sum)
        self.start, self.is_fixed = self.alpha, self.is_pooled
        self.units = np.full(len(self.y), self.alpha_size)
        return qp.shifted(self.start)

    def _build_primal(self) -> QP:
        """The primal in the step from the current b, w and ξ. It sets the same attributes."""
        space, d = self.space, len(self.w)
        qp = primal(self.Z, self.y, self.costs, space.problem.squared_loss, self.r, self.delta)
        slacks = len(qp.c) - 1 - d
        shortfalls = self._gradient(0 * self.alpha[~self.is_pooled], self.w)
        shortfalls -= space.bias_of_rows(self.biases, self.rows)
        xi = np.pad(np.maximum(0, space.y[self.rows] * shortfalls), (0, self.is_pooled.sum()))
        b, fixed_xi = self.biases.mean() if space.bias else 0, self.is_pooled[:slacks]
        self.start = np.concatenate([[b], self.w, xi[:slacks]])
        self.is_fixed = np.concatenate([[not space.bias], np.zeros(d, bool), fixed_xi])
        self.units = np.full(len(qp.c), self.margin_size)
        self.units[1 : 1 + d] = step = self.objective_unit**0.5
        self.units[0] = max(step, self.margin_size)
        if self.alpha_sum:
            qp = with_variable_rho(qp, self.alpha_sum)
            self.start = np.append(self.start, np.diff(self.biases) / 2)
            self.is_fixed = np.append(self.is_fixed, False)
            self.units = np.append(self.units, self.units[0])
        multipliers = np.where(self.is_pooled, self.alpha, 0)
        return qp.lagrangian(multipliers, slice(len(self.rows))).shifted(self.start)

    def read_answer(self, u: Floats, multipliers: Floats) -> tuple[Floats, Floats, Floats]:
        """Converts a solution of `qp` to the working set's α, w and each group's bias. This w is in
        the orthonormal basis `axes`, whose span holds the rows' features."""
        values = self.start.copy()
        values[~self.is_fixed] += self.units[~self.is_fixed] * u
        multipliers = multipliers * (self.objective_unit / self.constraint_unit)
        if self.is_dual:
            alpha, w = values[~self.is_pooled], (values * self.y) @ self.Z
            b, rho = -multipliers[:1], multipliers[1:]
        else:
            alpha, w = multipliers, values[1 : 1 + len(self.w)]
            b, rho = values[: int(self.space.bias)], values[-1:]
        return alpha, w, np.append(b - rho, b + rho) if self.alpha_sum else b

    def snap_to_bounds(self, alpha: Floats, w: Floats, biases: Floats) -> Floats:
        """α with each entry put on the bound that it was heading for.

        At the optimum, either a row's α is on a bound or its constraint is tight. An optimiser
        leaves both slightly off, and the smaller, in its own units, is the one that should vanish.
        """
        space, C = self.space, self.space.C[self.rows]
        alpha = alpha.clip(0, C)
        surplus = space.surplus(biases, self._gradient(alpha, w), self.rows)
        size = float(alpha.max())
        pushed = alpha - surplus * (size / self.margin_size)
        near, on = _HEADING_FOR_A_BOUND * size, _ON_A_BOUND * size
        at_zero = (pushed <= 0) & (alpha < near) | (alpha <= on)
        at_C = (pushed >= C) & (alpha > C - near) | (alpha >= C - on)
        return np.where(at_zero, 0, np.where(at_C, C, alpha))
