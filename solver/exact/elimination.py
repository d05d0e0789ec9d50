"""Gaussian elimination and a small QP solver in exact arithmetic, for the exact KKT equations.
Unlike a library's routines, these can be cancelled between two pivots."""

import numpy as np

from .arithmetic import Arithmetic, Number, Numbers, sign


def row_reduce(arithmetic: Arithmetic, matrix: Numbers) -> tuple[Numbers, list[int]]:
    """The non-zero rows of the reduced row echelon form, and the column of each one's pivot."""
    rows, pivots = matrix.copy(), list[int]()
    for column in range(rows.shape[1]):
        k = len(pivots)
        if (found := next((i for i in range(k, len(rows)) if rows[i, column]), None)) is None:
            continue
        rows[[k, found]] = rows[[found, k]]
        rows[k] = rows[k] / rows[k, column]
        others = [i for i in range(len(rows)) if i != k and rows[i, column]]
        arithmetic.count_work(len(others) * (rows.shape[1] - column), rows[k])
        rows[others, column:] -= np.outer(rows[others, column], rows[k, column:])
        pivots.append(column)
    return rows[: len(pivots)], pivots


def solve_linear_system(arithmetic: Arithmetic, A: Numbers, c: Numbers) -> Numbers:
    """Returns the x with Ax = c, for an invertible A."""
    return row_reduce(arithmetic, np.column_stack([A, c]))[0][:, -1]


def least_norm_multipliers(arithmetic: Arithmetic, A: Numbers, c: Numbers) -> Numbers:
    """Returns the λ for which x = Aᵀλ is the least-norm solution of Ax = c. A has full row rank."""
    arithmetic.count_work(A.size * len(A), A[:, -1:].flat)
    return solve_linear_system(arithmetic, A.dot(A.T), c)


def nearest_feasible(
    arithmetic: Arithmetic, A: Numbers, start: Numbers, upper: list[Number | None], target: Numbers
) -> Numbers:
    """The x nearest to `target` with Ax = A·start and 0 ≤ x ≤ upper, by the active-set method. None
    in `upper` means no bound. Ties go to the first variable (Bland's rule), against cycling."""
    x, free = start.copy(), np.ones(len(start), dtype=bool)
    while True:
        A_free = A[:, free]
        multipliers = least_norm_multipliers(arithmetic, A_free, A_free.dot((x - target)[free]))
        step = target + A.T.dot(multipliers) - x
        length, blocking = arithmetic.convert(1), None
        for n in np.flatnonzero(free):
            if step[n] and (bound := 0 if sign(step[n]) < 0 else upper[n]) is not None:
                room = (bound - x[n]) / step[n]
                if sign(room - length) < 0:
                    length, blocking = room, n
        x[free] += step[free] * length
        if blocking is not None:
            free[blocking] = False
            continue
        inward = [n for n in np.flatnonzero(~free) if sign(step[n]) == (-1 if x[n] else 1)]
        if not inward:
            return x
        free[inward[0]] = True
