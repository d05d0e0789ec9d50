"""Gaussian elimination and a small QP solver in exact arithmetic, for the exact KKT equations.
Unlike a library's routines, these can be cancelled between two pivots."""

import numpy as np

from .field import Number, NumberField, Numbers


def reduced(field: NumberField, matrix: Numbers) -> tuple[Numbers, list[int]]:
    """The non-zero rows of the reduced row echelon form, and the column of each one's pivot."""
    rows, pivots = matrix.copy(), list[int]()
    for column in range(rows.shape[1]):
        k = len(pivots)
        if (found := next((i for i in range(k, len(rows)) if rows[i, column]), None)) is None:
            continue
        rows[[k, found]] = rows[[found, k]]
        rows[k] = rows[k] / rows[k, column]
        others = [i for i in range(len(rows)) if i != k and rows[i, column]]
        field.spend(len(others) * (rows.shape[1] - column), rows[k])
        rows[others, column:] -= np.outer(rows[others, column], rows[k, column:])
        pivots.append(column)
    return rows[: len(pivots)], pivots


def solved(field: NumberField, A: Numbers, c: Numbers) -> Numbers:
    """The x with Ax = c, for a regular A."""
    return reduced(field, np.column_stack([A, c]))[0][:, -1]


def multipliers(field: NumberField, A: Numbers, c: Numbers) -> Numbers:
    """The λ for which Aᵀλ is the least x with Ax = c. The rows of A are independent."""
    field.spend(A.size * len(A), A[:, -1:].flat)
    return solved(field, A.dot(A.T), c)


def nearest(
    field: NumberField, A: Numbers, start: Numbers, upper: list[Number | None], target: Numbers
) -> Numbers:
    """The x nearest to `target` with Ax = A·start and 0 ≤ x ≤ upper, by the active-set method.

    Ties go to the first variable, which is Bland's rule against cycling.
    """
    x, free = start.copy(), np.ones(len(start), dtype=bool)
    while True:
        lagrange = multipliers(field, A[:, free], A[:, free].dot((x - target)[free]))
        step = target + A.T.dot(lagrange) - x
        length, blocking = field.number(1), None
        for n in np.flatnonzero(free):
            sign = field.sign(step[n])
            if sign and (wall := 0 if sign < 0 else upper[n]) is not None:
                room = (wall - x[n]) / step[n]
                if field.sign(room - length) < 0:
                    length, blocking = room, n
        x[free] += step[free] * length
        if blocking is not None:
            free[blocking] = False
            continue
        inward = [n for n in np.flatnonzero(~free) if field.sign(step[n]) == (-1 if x[n] else 1)]
        if not inward:
            return x
        free[inward[0]] = True
