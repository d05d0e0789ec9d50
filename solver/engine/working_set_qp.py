"""Builds the small quadratic programme (QP) that scipy solves in each round of `working_set.py`.

A *row* is one margin constraint, with its α; in regression a point has two. The *working set* is
the rows whose α may change. A *group* is the rows that share one equality of the dual, and one
bias; ν-SVC and ν-SVR have two. A `Space` is the dual problem in scaled units, and a `DualState` is
an α with its w and gradient. z stands for Φ(x).

Rows outside the working set keep their α, and matter only through Σαz and Σα. So those with the
same y are *pooled* into one row, at their α-weighted mean z, whose fixed α is their sum.
"""

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.dual import dual, with_second_equality
from marginlab.solver.primal import primal, with_variable_rho
from marginlab.solver.qp import QP

from .space import DualState, Space

_NEAR_A_BOUND, _ON_A_BOUND = 1e-3, 1e-12  # distances, as shares of the largest α
_MIN_RESIDUAL_SIZE = 1e-4  # as a share of the expected size of w·z


class WorkingSetQP:
    """Builds `qp`, converts scipy's solution of it to α, w and biases, and snaps α to its bounds.

    `qp` is the dual (in α) or the primal (in b, w and ξ) of the working set. Its variables are
    u = (value − `start`)/`units`, scaled to be near 1 because scipy's tolerances are absolute.
    """

    def __init__(
        self, space: Space, rows: Rows, state: DualState, formulation: str, alpha_size: float | None
    ) -> None:
        self.space, self.rows, self.is_dual = space, rows, formulation == "dual"
        all_Z, w = space.explicit_features(state.w)
        Z, self.y, self.alpha = all_Z[rows], space.y[rows], state.alpha[rows]
        costs = space.problem.costs[rows] * space.length_unit**2
        self.costs = costs if space.problem.squared_loss else costs / space.f_unit
        self.r = self.y * space.linear_term[rows]
        if len(rows) < len(space.y):
            Z = np.concatenate([Z, self._pool_other_rows(all_Z, state.alpha)])
        self.is_pooled = np.arange(len(Z)) >= len(rows)
        # w lies in the span of these points, which may have fewer dimensions than the features.
        self.axes = np.linalg.qr(Z.T)[0] if Z.shape[1] > max(2, len(Z)) else np.eye(Z.shape[1])
        self.Z = Z @ self.axes
        self.delta = space.problem.delta * space.alpha_scale
        self.alpha_sum = (space.problem.alpha_sum or 0) * space.alpha_scale

        self.w = w @ self.axes
        gradient = self._gradient(state.alpha[rows], self.w)
        self.biases, self.alpha_size, self.residual_size = self._estimate_sizes(
            gradient, alpha_size
        )
        self.objective_unit = self.alpha_size * self.residual_size
        self.constraint_unit = self.alpha_size if self.is_dual else self.residual_size
        qp = self._build_dual() if self.is_dual else self._build_primal()
        self.qp = qp.without_variables(self.is_fixed).scaled(
            self.units[~self.is_fixed], self.objective_unit, self.constraint_unit
        )

    def _pool_other_rows(self, all_Z: Floats, alpha: Floats) -> Floats:
        """Adds a fixed row for each class, which stands for its rows outside the working set: its α
        is their sum. Returns the new rows' features, the means of theirs weighted by α."""
        outside, y = alpha.copy(), self.space.y
        outside[self.rows] = 0
        pools = np.array([np.where(y > 0, outside, 0), np.where(y < 0, outside, 0)])
        used = (totals := pools.sum(axis=1)) > 0
        self.y = np.concatenate([self.y, np.array([1, -1])[used]])
        self.alpha = np.concatenate([self.alpha, totals[used]])
        self.costs = np.concatenate([self.costs, np.full(2, self.costs[0])[used]])
        self.r = np.concatenate([self.r, np.zeros(2)[used]])
        means: Floats = (pools @ all_Z)[used] / totals[used, None]
        return means

    def _gradient(self, alpha: Floats, w: Floats) -> Floats:
        """The dual's gradient on the working set: the bias that puts each row on its margin."""
        space, rows = self.space, self.rows
        gradient = space.linear_term[rows] - self.Z[: len(rows)] @ w
        if space.loss_diagonal is not None:
            gradient -= (space.loss_diagonal * space.y)[rows] * alpha
        return gradient

    def _estimate_sizes(
        self, gradient: Floats, alpha_size: float | None
    ) -> tuple[Floats, float, float]:
        """Each group's starting bias (its median gradient), and the expected sizes of α and of the
        constraints' residuals |gradient − bias|. Those two sizes set the units of `qp`."""
        space, count = self.space, len(gradient)
        largest = float(self.alpha[:count].max())
        alpha_size = alpha_size or largest or min(float(self.costs.max()), 10.0)
        score_size = alpha_size * count * float((self.Z[:count] ** 2).sum(axis=1).max())
        f_is_near_1 = space.problem.squared_loss or space.problem.targets is not None
        score_size = 1.0 if f_is_near_1 else min(score_size, 1)
        if not largest:
            return np.zeros(len(space.group_totals)), alpha_size, score_size or 1.0
        # Gradients far from the rest belong to rows whose bounds are not in doubt.
        members = space.group_masks(self.rows)
        biases = np.array([np.sort(gradient[each])[each.sum() // 2] for each in members])
        residuals = np.abs(gradient - space.bias_of_rows(biases, self.rows))
        spread = float(np.sort(residuals)[count * 3 // 4])
        return biases, alpha_size, max(min(spread, 1.0), _MIN_RESIDUAL_SIZE * score_size) or 1.0

    def _build_dual(self) -> QP:
        """The dual, whose variables are the changes in α. Sets `start`, `units` and `is_fixed`."""
        space, K = self.space, self.Z @ self.Z.T
        qp = dual(K, self.y, self.costs, space.problem.squared_loss, space.bias, self.r, self.delta)
        if self.alpha_sum:
            qp = with_second_equality(qp, self.alpha_sum)
        self.start, self.is_fixed = self.alpha, self.is_pooled
        self.units = np.full(len(self.y), self.alpha_size)
        return qp.shifted(self.start)

    def _build_primal(self) -> QP:
        """The primal, whose variables are the changes in b, w, ξ and, for ν-SVC and ν-SVR, ρ. Each
        pooled constraint moves into the objective, times its α. Sets `start`, `units`,
        `is_fixed`."""
        space, d = self.space, len(self.w)
        qp = primal(self.Z, self.y, self.costs, space.problem.squared_loss, self.r, self.delta)
        slacks = len(qp.c) - 1 - d
        shortfalls = self._gradient(0 * self.alpha[~self.is_pooled], self.w)
        shortfalls -= space.bias_of_rows(self.biases, self.rows)
        xi = np.pad(np.maximum(0, space.y[self.rows] * shortfalls), (0, self.is_pooled.sum()))
        b, fixed_xi = self.biases.mean() if space.bias else 0, self.is_pooled[:slacks]
        self.start = np.concatenate([[b], self.w, xi[:slacks]])
        self.is_fixed = np.concatenate([[not space.bias], np.zeros(d, bool), fixed_xi])
        self.units = np.full(len(qp.c), self.residual_size)
        self.units[1 : 1 + d] = w_unit = self.objective_unit**0.5
        self.units[0] = max(w_unit, self.residual_size)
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
        """α with each entry set to 0 or C if it is within rounding of that bound, or if it is near
        the bound and a gradient step would cross it. scipy leaves such α slightly off their bounds,
        and `polish` would take them for free support vectors."""
        space, C = self.space, self.space.C[self.rows]
        alpha = alpha.clip(0, C)
        surplus = space.surplus(biases, self._gradient(alpha, w), self.rows)
        size = float(alpha.max())
        stepped = alpha - surplus * (size / self.residual_size)
        near, on = _NEAR_A_BOUND * size, _ON_A_BOUND * size
        at_zero = (stepped <= 0) & (alpha < near) | (alpha <= on)
        at_C = (stepped >= C) & (alpha > C - near) | (alpha >= C - on)
        return np.where(at_zero, 0, np.where(at_C, C, alpha))
