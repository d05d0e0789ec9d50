"""From roles to a certified answer.

Of the α that it is given, the finish uses only which are 0, which are C and which lie between.
One linear solve then gives w, b and α to machine precision.
"""

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Mask, any_of, largest, smallest
from marginlab.solver.boundary import Boundary
from marginlab.solver.certificate import certify
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .space import Space, State


def finish(space: Space, alpha: Floats) -> Optimum | None:
    """The optimum with these roles, or None if they are not the right ones."""
    alpha, basis = alpha.copy(), space.free(alpha)
    if len(basis):
        face = space.face(basis)
        basis = face.basis
        alpha[basis], w = face.settle(alpha)
        state = space.state(alpha, w)
        low = high = b = float(state.votes[basis[0]])
    elif alpha.any() and not np.sign(alpha) @ space.y:
        state = space.state(alpha)
        low, high = _interval(space, state)
        b = (low + high) / 2
    else:
        return None

    tie = space.tie(state, basis) + 4 * EPS * abs(b)
    excess = space.y * (b - state.votes)  # mₙ − 1
    beyond, within = excess > tie, excess < -tie
    beyond[basis] = within[basis] = False
    if any_of((beyond & (alpha != 0)) | (within & (alpha != space.C))):
        return None

    on_margin = ~(beyond | within)
    rows = on_margin.nonzero()[0]
    choices = [(alpha[rows], len(rows) <= len(basis))]
    if len(rows) > len(basis) and (shortest := space.least_norm(rows, alpha)):
        choices.insert(0, shortest)
    for choice, unique in choices:
        alpha[rows] = choice
        if (snapped := _snap(choice, space.C, largest(alpha), space.norm(state))) is None:
            continue
        alpha[rows] = snapped
        # Where the whole basis sat on its bounds, b may be an interval after all.
        pinned = not len(basis) or any_of((snapped > 0) & (snapped < space.C))
        if not pinned and (optimum := finish(space, alpha)):
            return optimum
        spare = (high - low) / 2 if high - low > 2 * tie else 0.0
        if optimum := _publish(space, state, b, spare, on_margin, unique):
            return optimum
    return None


def _interval(space: Space, state: State) -> tuple[float, float]:
    """With no free α, the KKT conditions only confine b between two votes."""
    rising, falling = space.movable_votes(state)
    return largest(rising), smallest(falling)


def _snap(alpha: Floats, C: float, size: float, norm: float) -> Floats | None:
    """Put α that miss a bound by rounding exactly on it. None if any is truly out of bounds."""
    if not len(alpha):
        return alpha
    low, high = smallest(alpha), largest(alpha)
    dust = min(1e-10 * size, 1e-9 * norm + 2e-13 * size)
    if low > dust and high < C - dust:
        return alpha
    if low < -max(dust, 1e-10 * size) or high > C + 1e-10 * size:
        return None
    return np.where(alpha <= dust, 0, np.where(alpha >= C - dust, C, alpha))


def _publish(
    space: Space, state: State, b: float, spare: float, on_margin: Mask, unique: bool
) -> Optimum | None:
    """Return to the user's units, and certify there."""
    boundary = space.boundary(state, b)
    alpha = state.alpha / space.scale**2
    f, norm = space.values(boundary, alpha), space.norm(state) / space.scale
    return certified(space.problem, boundary, alpha, f, on_margin, norm, spare, unique)


def certified(
    problem: Problem,
    boundary: Boundary,
    alpha: Floats,
    f: Floats,
    on_margin: Mask,
    norm: float,
    spare: float = 0.0,
    unique: bool = True,
) -> Optimum | None:
    """The only way to an `Optimum`. b may move by `spare` to either side."""
    certificate = certify(problem, boundary, alpha, f)
    if not certificate.holds:
        return None
    margins = problem.y * f
    margins[on_margin] = 1
    xi = (1 - margins) * (alpha == problem.bound)
    return Optimum(
        problem=problem,
        boundary=boundary,
        b_range=(boundary.b - spare, boundary.b + spare),
        alpha=alpha,
        alpha_unique=unique,
        margins=margins,
        xi=np.maximum(xi, 0.0, out=xi) + 0.0,
        on_margin=on_margin,
        norm=norm,
        certificate=certificate,
    )
