"""Writes out a small SVM's primal as a quadratic programme, for students to read: minimise ½uᵀAu +
cᵀu subject to Pu ≥ r, where u holds the unknowns b, w and the slacks ξ."""

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import Fractions, show, show_sum, subscript
from marginlab.solver.primal import primal
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .duality import nu_variable
from .problem_formulas import formulas_for

MAX_POINTS = 60
MAX_WEIGHTS = 100
_MAX_TERMS = 6  # of w in a written constraint; the matrix P has them all


class ExplicitQP:
    """A problem's matrices A, c, P and r. u holds b, w, the ρ or ε of a ν problem, and ξ, as far as
    the problem has them. P has the points' constraints first, and then a row for each unknown that
    may not be negative."""

    u: Floats | None = None
    left_sides: Floats | None = None
    """u and Pu at the optimum, if that is given."""

    def __init__(
        self,
        problem: Problem,
        optimum: Optimum | None = None,
        fractions: Fractions = False,
        rows: Rows | None = None,
    ) -> None:
        """The slacks are numbered by the points' `rows`."""
        Z = _checked_phi(problem)
        general, maths = problem.kind.reduce(problem), formulas_for(problem)
        n, d, m, bias = *Z.shape, len(general.y), int(problem.bias)
        Z = general.repeat_for_rows(Z)
        qp = primal(Z, general.y, general.costs, general.squared_loss, general.r, general.delta)
        qp = qp.without_variables(np.arange(len(qp.c)) < 1 - bias)
        A, c, P = qp.A, qp.c, qp.P
        names = [f"w{subscript(k + 1)}" for k in range(d)]
        names = ["b", *names] if bias else names
        first, extra = len(names), int(general.alpha_sum is not None)
        if general.alpha_sum is not None:
            sign = -1 if general.max_rho else 1  # the general problem's ρ is −ε
            A = np.insert(np.insert(A, first, 0, axis=0), first, 0, axis=1)
            c, P = np.insert(c, first, sign * general.alpha_sum), np.insert(P, first, sign, axis=1)
            names.append(maths.nu_unknown)
        numbers = np.arange(n) if rows is None else rows
        stars = maths.stars if maths.penalty else ()
        names += [f"ξ{subscript(k + 1)}{star}" for star in stars for k in numbers]
        self.A, self.c, self.unknowns, self.slack_count = A, c, tuple(names), n * len(stars)
        """`slack_count` counts the unknowns that are ξ. They come last."""

        # Textbooks' QP has no bounds, so each one is a row of P.
        floors = extra + m if maths.alpha_max else 0
        self.P = np.vstack([P, np.eye(floors, len(names), first)]) + 0.0
        self.r = r = np.append(qp.r, np.zeros(floors))
        owners = [(row % n,) for row in range(m)]
        self.points = (*owners, *(() for _ in range(extra)), *owners)[: len(r)]
        """For each row, the point that it belongs to, if it has one."""
        order = [*range(bias, first), *range(bias), *range(first, len(names))]  # w before b
        elided = order[2:d] if d > _MAX_TERMS else []

        def written(row: list[float], least: float) -> str:
            terms = [(row[k], names[k]) for k in order if k not in elided]
            if any(row[k] for k in elided):
                terms.insert(2, (1, "…"))
            return f"{show_sum(terms, fractions)} ≥ {show(least, fractions)}"

        self.constraints = tuple(map(written, self.P.tolist(), r))
        """Each row of Pu ≥ r, written out."""
        self.active: Mask = np.zeros(len(r), dtype=np.bool_)
        """The rows that hold with equality at the optimum; none without one."""
        if optimum:
            answer = optimum.candidate
            w = (answer.alpha * general.y) @ Z if (w := answer.boundary.weights) is None else w
            b, variable = np.full(bias, answer.boundary.b), np.full(extra, nu_variable(answer))
            self.u = np.concatenate([b, w, variable, answer.xi[: self.slack_count]])
            at_zero = self.u[first : first + floors] == 0
            self.active = np.append(answer.is_tight | (answer.alpha > 0), at_zero)
            self.left_sides = np.where(self.active, r, self.P @ self.u)


def _checked_phi(problem: Problem) -> Floats:
    """Φ(X), if the problem is small enough to be written out."""
    family, n = problem.kernel.family, len(problem.X)
    if not n:
        raise InputError("Each point gives a constraint. Add a point to see the first.")
    if n > MAX_POINTS:
        raise InputError(f"The QP is written out for up to {MAX_POINTS} points; there are {n:,}.")
    if family.dimension(problem.d) > MAX_WEIGHTS:
        raise InputError(f"The QP is written out only if w has up to {MAX_WEIGHTS} entries.")
    if problem.nu > problem.largest_nu:
        raise InputError(f"With these classes, ν can be at most {show(problem.largest_nu)}.")
    if not np.isfinite(Z := family.feature_map(problem.X)).all():
        raise InputError("Φ(x) is undefined or too large at some of the points.")
    return Z
