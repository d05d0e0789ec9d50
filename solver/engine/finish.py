"""From roles to a certified answer.

Of the α that it is given, the finish uses only which are 0, which are C and which lie between.
One linear solve then gives w, b and α to machine precision.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Mask, Rows, any_of, largest, smallest
from marginlab.solver.boundary import Boundary
from marginlab.solver.certificate import certify
from marginlab.solver.kernels import Polynomial
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .space import Face, Space, State


@dataclass(frozen=True)
class Finished:
    optimum: Optimum
    doubtful: bool = False
    """It passes the certificate, but rounding may have hidden a support vector or blurred f."""


def finish(space: Space, alpha: Floats) -> Finished | None:
    """The optimum with these roles, or None if they are not the right ones."""
    alpha, basis = alpha.copy(), space.free(alpha)
    face = space.face(basis)
    basis = face.basis
    if len(basis):
        alpha[basis], w = face.settle(alpha)
        state = space.state(alpha, w)
        low = high = space.b(state, basis)
    elif alpha.any() and not (space.bias and abs(alpha @ space.y) > 1e-13 * alpha.sum()):
        state = space.state(alpha)
        # With no free α, the KKT conditions only confine b between two votes.
        low, high = space.interval(*space.movable_votes(state)) if space.bias else (0, 0)
    else:
        return None

    b = (low + high) / 2
    tie = space.tie(state, basis) + 4 * EPS * (abs(b) + (space.diagonal is not None))
    excess = space.y * (b - state.votes)  # mₙ − 1, plus ξₙ for the squared loss
    beyond, within = excess > tie, excess < -tie
    beyond[basis] = within[basis] = False
    if any_of((beyond & (alpha != 0)) | (within & (alpha != space.C))):
        return None

    tight = ~(beyond | within)
    rows, norm = tight.nonzero()[0], space.norm(state)
    independent = len(rows) <= len(basis) and bool(space.dimension)
    choices = [(alpha[rows], independent or not len(rows) or space.diagonal is not None)]
    if not choices[0][1] and (shortest := space.least_norm(rows, alpha)):
        choices.insert(0, shortest)
    for choice, unique in choices:
        alpha[rows] = choice
        if (snapped := _snap(choice, space.C[rows], largest(alpha), norm)) is None:
            continue
        alpha[rows] = snapped
        # Where the whole basis sat on its bounds, b may be an interval after all.
        pinned = not len(basis) or any_of((snapped > 0) & (snapped < space.C[rows]))
        spare = (high - low) / 2 if high - low > 2 * tie else 0.0
        found = None if pinned else finish(space, alpha)
        if not found and (optimum := _publish(space, state, b, spare, tight, unique)):
            found = Finished(optimum)
        if found:
            doubtful = found.doubtful or _in_doubt(space, face, state, rows, choice, unique, tie)
            return Finished(found.optimum, doubtful)
    return None


def _snap(alpha: Floats, C: Floats, size: float, norm: float) -> Floats | None:
    """Put α that miss a bound by rounding exactly on it. None if any is truly out of bounds."""
    noise = np.minimum(min(1e-10 * size, 1e-9 * norm + 2e-13 * size), 1e-3 * C)
    if any_of((alpha < -1e-10 * size) | (alpha > C + 1e-10 * size)):
        return None
    return np.where(alpha <= noise, 0, np.where(alpha >= C - noise, C, alpha))


def _in_doubt(
    space: Space, face: Face, state: State, rows: Rows, choice: Floats, unique: bool, tie: float
) -> bool:
    """Whether rounding could have decided something that shows in f or in the table. `choice` is
    α on the margin's rows before it was snapped."""
    family, alpha = space.problem.kernel.family, state.alpha
    if isinstance(family, Polynomial) and tie > 2e-8:
        return True
    if not family.explicit:
        return False
    error, blur = face.errors(alpha)
    if not unique or not state.w.any():  # then no one α is promised, only f
        return EPS * largest(alpha) > 1e-6 and any_of(alpha == space.C)
    errors = np.full(len(alpha), error.max(initial=0))
    errors[face.basis] = error
    errors, room = errors[rows], space.C[rows] - choice
    unresolved = (choice < 1e6 * errors) | (room < 16 * errors) | (choice != alpha[rows])
    # In the engine's units, a change in one α moves f by about as much.
    felt = np.minimum(np.abs(choice), np.abs(room)) + errors > 1e-9 / space.peak
    return blur > 1e-8 or any_of(unresolved & felt)


def _publish(
    space: Space, state: State, b: float, spare: float, tight: Mask, unique: bool
) -> Optimum | None:
    """Return to the user's units, and certify there."""
    if space.dimension is None:  # w is α itself, so it is snapped with it
        state = State(state.alpha, state.alpha * space.y, state.votes)
    alpha, norm = state.alpha / space.scale**2, space.norm(state) / space.scale
    return certified(space.problem, space.boundary(state, b), alpha, tight, norm, spare, unique)


def certified(
    problem: Problem,
    boundary: Boundary,
    alpha: Floats,
    tight: Mask,
    norm: float,
    spare: float = 0.0,
    unique: bool = True,
) -> Optimum | None:
    """The only way to an `Optimum`. `tight` marks the constraints that hold with equality, and b
    may move by `spare` to either side."""
    f = boundary(problem.X)  # afresh, from the published numbers alone
    certificate = certify(problem, boundary, alpha, f)
    if not certificate.holds:
        return None
    on_margin = tight & (alpha == 0) if problem.squared else tight
    margins = problem.y * f
    size = np.abs(f)
    rounding = 1e-13 * min(1, largest(size)) + 8 * EPS * abs(boundary.b)
    if smallest(size) <= rounding:
        margins[size <= rounding] = 0
    margins[on_margin] = 1
    if problem.squared:
        xi = alpha / (2 * problem.costs)
    else:
        xi = np.maximum((1 - margins) * (alpha == problem.bounds), 0.0) + 0.0
    return Optimum(
        problem=problem,
        boundary=boundary,
        b_range=(boundary.b - spare, boundary.b + spare),
        alpha=alpha,
        alpha_unique=unique,
        f=f,
        margins=margins,
        xi=xi,
        on_margin=on_margin,
        norm=norm,
        certificate=certificate,
    )
