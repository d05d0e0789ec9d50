"""The primal as a quadratic programme: minimise ½uᵀAu + cᵀu subject to Pu ≥ r."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import Fractions, show, show_sum, subscript
from marginlab.solver.primal import primal
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .duality import nu_variable
from .statement import statement

MAX_QP_POINTS = 60
MAX_QP_WEIGHTS = 100
_MOST_TERMS = 6  # of w in a written constraint; the matrix P has them all


@dataclass(frozen=True, eq=False)
class WrittenQP:
    """u holds b, w, the ρ or ε of a ν problem, and ξ, as far as the problem has them. P has the
    points' constraints first, and then a row for each unknown that may not be negative."""

    unknowns: tuple[str, ...]
    slacks: int
    """How many of the unknowns are ξ. They come last."""
    A: Floats
    c: Floats
    P: Floats
    r: Floats
    constraints: tuple[str, ...]
    """Each row of Pu ≥ r, written out."""
    points: tuple[tuple[int, ...], ...]
    """For each row, the point that it belongs to, if it has one."""
    active: Mask
    """The rows that hold with equality at the optimum; none without one."""
    u: Floats | None
    left: Floats | None
    """Pu at the optimum."""


def written_qp(
    problem: Problem,
    optimum: Optimum | None = None,
    fractions: Fractions = False,
    rows: Rows | None = None,
) -> WrittenQP:
    """The QP, with its optimum if that is given. The slacks are numbered by the points' `rows`."""
    Z = _features(problem)
    general, says = problem.kind.reduce(problem), statement(problem)
    n, d, m, bias = *Z.shape, len(general.y), int(problem.bias)
    Z = general.of_rows(Z)
    qp = primal(Z, general.y, general.costs, general.squared, general.r, general.delta)
    qp = qp.holding(np.arange(len(qp.c)) < 1 - bias)
    A, c, P = qp.A, qp.c, qp.P
    names = [f"w{subscript(k + 1)}" for k in range(d)]
    names = ["b", *names] if bias else names
    first, extra = len(names), int(general.alpha_sum is not None)
    if general.alpha_sum is not None:
        sign = -1 if general.max_rho else 1  # the general problem's ρ is −ε
        A = np.insert(np.insert(A, first, 0, axis=0), first, 0, axis=1)
        c, P = np.insert(c, first, sign * general.alpha_sum), np.insert(P, first, sign, axis=1)
        names.append(says.variable)
    numbers = np.arange(n) if rows is None else rows
    slacks = [f"ξ{subscript(k + 1)}{star}" for star in says.stars for k in numbers if says.penalty]
    names += slacks

    # Textbooks' QP has no bounds, so each one is a row of P.
    floors = extra + m if says.bound else 0
    P = np.vstack([P, np.eye(floors, len(names), first)]) + 0.0
    r = np.append(qp.r, np.zeros(floors))
    owners = [(row % n,) for row in range(m)]
    points = (*owners, *(() for _ in range(extra)), *owners)[: len(r)]
    order = [*range(bias, first), *range(bias), *range(first, len(names))]  # w·x comes before b
    elided = order[2:d] if d > _MOST_TERMS else []

    def written(row: list[float]) -> str:
        terms = [(row[k], names[k]) for k in order if k not in elided]
        if any(row[k] for k in elided):
            terms.insert(2, (1, "…"))
        return show_sum(terms, fractions)

    constraints = tuple(
        f"{written(row)} ≥ {show(least, fractions)}"
        for row, least in zip(P.tolist(), r, strict=True)
    )
    active, u, left = np.zeros(len(r), dtype=np.bool_), None, None
    if optimum:
        answer = optimum.general
        w = (answer.alpha * general.y) @ Z if (w := answer.boundary.weights) is None else w
        b, variable = np.full(bias, answer.boundary.b), np.full(extra, nu_variable(answer))
        u = np.concatenate([b, w, variable, answer.xi[: len(slacks)]])
        active = np.append(answer.tight | (answer.alpha > 0), u[first : first + floors] == 0)
        left = np.where(active, r, P @ u)
    return WrittenQP(tuple(names), len(slacks), A, c, P, r, constraints, points, active, u, left)


def _features(problem: Problem) -> Floats:
    """Φ(X), if the problem is small enough to be written out."""
    family, n = problem.kernel.family, len(problem.X)
    if not n:
        raise InputError("Each point gives a constraint. Add a point to see the first.")
    if n > MAX_QP_POINTS:
        raise InputError(
            f"The QP is written out for up to {MAX_QP_POINTS} points; there are {n:,}."
        )
    if family.dimension(problem.d) > MAX_QP_WEIGHTS:
        raise InputError(f"The QP is written out only if w has up to {MAX_QP_WEIGHTS} entries.")
    if problem.nu > problem.largest_nu:
        raise InputError(f"With these classes, ν can be at most {show(problem.largest_nu)}.")
    if not np.isfinite(Z := family.features(problem.X)).all():
        raise InputError("Φ(x) is undefined or too large at some of the points.")
    return Z
