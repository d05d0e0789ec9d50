"""Guesses which α are 0, at C or in between, by Mehrotra's interior-point method in double
precision. The arbitrary-precision solver starts from this guess when it has no other.

Z has a row of features for each margin constraint yf(x) ≥ r − ξ. Each column of Z is divided by its
largest entry, so that the method copes with α anywhere in a hundred orders of magnitude.

`groups` has a column for each equality of the dual, which marks the α in it, and each *group* has
its own bias. `diagonal` is what the squared loss adds to the kernel matrix: 1/(2C), or else 0.
"""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.engine.cholesky import cholesky_solver

_MAX_STEPS = 300
_MIN_EFFECT = 1e-20  # a feature that can move f by less than this is left out
_SMALL_GAP, _FINAL_GAP = 1e-6, 1e-14  # duality gaps: where a stalled step ends it, and the goal
_MIN_STEP, _TO_BOUNDARY = 1e-3, 0.995  # a stalled step; how far a step goes towards a bound


@np.errstate(all="ignore")
def guess_alpha(
    Z: Floats, y: Floats, r: Floats, C: Floats, diagonal: Floats, groups: Floats, totals: Floats
) -> Floats:
    """Returns an approximately optimal α. It minimises ½uᵀHu + cᵀu + ΣCξ subject to ξ, s ≥ 0 and
    Pu + diagonal·α + ξ − s = r. Here u holds each group's bias and then the scaled w, ½uᵀHu is
    ½‖w‖², Pu is y·f(x), and c holds `totals`, which are each group's required Σαy."""
    sizes = np.abs(Z).max(axis=0)
    kept = sizes**2 * C.max() > _MIN_EFFECT * min(1, C.max() * sizes.max() ** 2)
    P = y[:, None] * np.column_stack([groups, Z[:, kept] / sizes[kept]])
    H, u = np.append(np.zeros(len(totals)), sizes[kept] ** -2.0), np.zeros(P.shape[1])
    c = np.append(totals, np.zeros(kept.sum()))
    # At the optimum, the multipliers [α; C − α] times the slacks [s; ξ] are 0.
    multipliers, slacks = np.array([C, C]) / 2, np.ones((2, len(y)))
    best, least_gap = np.zeros(len(y)), np.inf
    for number in range(_MAX_STEPS if kept.any() else 0):
        report_progress(f"Interior-point method, step {number + 1}")
        alpha, products, ratios = multipliers[0], multipliers * slacks, slacks / multipliers
        row_weights = 1 / (ratios.sum(axis=0) + diagonal)
        weighted = P * np.sqrt(row_weights)[:, None]
        solve = cholesky_solver(lambda: np.diag(H) + weighted.T @ weighted)  # noqa: B023
        primal_residual = r - P @ u - diagonal * alpha + slacks[0] - slacks[1]
        dual_residual = alpha @ P - H * u - c

        slack_aim = -slacks  # the predictor aims at products of 0, the corrector at equal ones
        for corrector in (False, True):
            residual = primal_residual + slack_aim[0] - slack_aim[1]
            du = solve(dual_residual + (row_weights * residual) @ P)
            d_multipliers = np.outer([1, -1], row_weights * (residual - P @ du))
            d_slacks = slack_aim - ratios * d_multipliers
            falls = -d_multipliers / multipliers, -d_slacks / slacks
            t = 1 / max(1, falls[0].max() / _TO_BOUNDARY, falls[1].max() / _TO_BOUNDARY)
            if not corrector:
                vanishes = falls[0] > falls[1]
                reached = (multipliers + t * d_multipliers) * (slacks + t * d_slacks)
                centre = products.mean() * (reached.sum() / products.sum()) ** 3
                slack_aim = (centre - t * d_multipliers * d_slacks) / multipliers - slacks

        gap = products.sum() / alpha.sum()
        if not np.isfinite(t * gap + du.sum()) or (least_gap < _SMALL_GAP and t < _MIN_STEP):
            break
        if gap < least_gap or gap > _SMALL_GAP:
            best, least_gap = np.where(vanishes[0], 0, np.where(vanishes[1], C, alpha)), gap
        if gap < _FINAL_GAP:
            break
        u, multipliers, slacks = u + t * du, multipliers + t * d_multipliers, slacks + t * d_slacks
    return best
