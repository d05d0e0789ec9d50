"""Guesses which α are 0, at C or in between, by Mehrotra's interior-point method in double
precision. The arbitrary-precision solver starts from this guess. Z has the features of each point.

With each column of Z divided by its size, the constraints are well scaled, and the sizes move to
the objective, where they do no harm. The method has no scale of its own, so it does not matter
that α may be anywhere in a hundred orders of magnitude.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
"""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.engine.cholesky import cholesky_solver

_MAX_STEPS = 300
_MIN_EFFECT = 1e-20  # a feature that can move f by less than this is left out
_SMALL_GAP, _FINAL_GAP = 1e-6, 1e-14  # below the first, rounding may stall it; the second ends it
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
        stiffness = 1 / (ratios.sum(axis=0) + diagonal)
        weighted = P * np.sqrt(stiffness)[:, None]
        solve = cholesky_solver(lambda: np.diag(H) + weighted.T @ weighted)  # noqa: B023
        short = r - P @ u - diagonal * alpha + slacks[0] - slacks[1]
        pull = alpha @ P - H * u - c

        aim = -slacks  # the predictor aims at products of 0, and the corrector at equal ones
        for corrector in (False, True):
            residual = short + aim[0] - aim[1]
            du = solve(pull + (stiffness * residual) @ P)
            d_multipliers = np.outer([1, -1], stiffness * (residual - P @ du))
            d_slacks = aim - ratios * d_multipliers
            falls = -d_multipliers / multipliers, -d_slacks / slacks
            t = 1 / max(1, falls[0].max() / _TO_BOUNDARY, falls[1].max() / _TO_BOUNDARY)
            if not corrector:
                vanishes = falls[0] > falls[1]
                reached = (multipliers + t * d_multipliers) * (slacks + t * d_slacks)
                centre = products.mean() * (reached.sum() / products.sum()) ** 3
                aim = (centre - t * d_multipliers * d_slacks) / multipliers - slacks

        gap = products.sum() / alpha.sum()
        if not np.isfinite(t * gap + du.sum()) or (least_gap < _SMALL_GAP and t < _MIN_STEP):
            break
        if gap < least_gap or gap > _SMALL_GAP:
            best, least_gap = np.where(vanishes[0], 0, np.where(vanishes[1], C, alpha)), gap
        if gap < _FINAL_GAP:
            break
        u, multipliers, slacks = u + t * du, multipliers + t * d_multipliers, slacks + t * d_slacks
    return best
