"""Refines an optimiser's approximate α to machine precision, by solving the KKT equations.

Only α's *active set* is used: which α are 0, which are C and which are *free*, in between. One
linear solve then gives w, b and α. The result is a `Candidate`, an answer that is yet to be
checked. A `Space` is the dual problem in scaled units.

A *row* is one margin constraint, with its α; in regression a point has two. A *tight* row lies
exactly on its margin, and the *basis* is the independent free rows. A *group* is the rows that
share one equality of the dual, and one bias; ν-SVC and ν-SVR have two. `tie` is the largest
difference that counts as 0.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.kernels import PolynomialKernel

from .space import DualState, MarginEquations, Space


def polish(
    space: Space, alpha: Floats, equations: MarginEquations | None = None
) -> Iterator[Candidate]:
    """Yield the solutions with α's active set, the one of least ‖α‖ first, or none if that set is
    not optimal. `equations` are the free rows' margin equations, if already factorised."""
    alpha, w = alpha.copy(), None
    equations = equations or space.margin_equations(space.free_rows(alpha))
    if len(basis := equations.basis):
        alpha[basis], w = equations.solve(alpha)
    state = space.state_at(alpha, w)
    if (intervals := _bias_intervals(space, state, basis)) is None:
        return

    tie, norm = space.tie_tolerance(state, basis) + 2 * space.linear_term_error, space.norm(state)
    biases, leeway = choose_biases(space.problem, intervals, tie, flat=not norm)
    tie += 4 * EPS * (float(np.abs(biases).sum()) + (space.loss_diagonal is not None))
    surplus = space.surplus(biases, state.gradient)
    surplus[basis] = 0
    beyond, within = surplus > tie, surplus < -tie
    if ((beyond & (alpha != 0)) | (within & (alpha != space.C))).any():
        return

    tight = ~(beyond | within)
    rows, (b, rho) = tight.nonzero()[0], b_and_rho(space.problem, biases, space.f_unit)
    for choice, unique in _optimal_alphas(space, alpha, rows, len(basis), rho):
        alpha[rows] = choice
        if (snapped := _snap_to_bounds(choice, space.C[rows], float(alpha.max()), norm)) is None:
            continue
        alpha[rows] = snapped
        doubtful = _rounding_may_matter(space, equations, state, rows, choice, unique, tie, rho)
        # Where a group's whole basis sat on its bounds, its bias may be an interval after all.
        free = rows[(snapped > 0) & (snapped < space.C[rows])]
        if len(free) < len(rows) and _leaves_a_bias_loose(space, basis, free):
            for each in polish(space, alpha):
                yield replace(each, needs_more_precision=doubtful or each.needs_more_precision)
        if space.dimension is None:  # w is stored as αy, so it must follow the snapped α
            state = DualState(alpha, alpha * space.y, state.gradient)
        yield Candidate(
            space.problem,
            space.boundary(state.w, b),
            rho,
            alpha / space.alpha_scale,
            norm * space.f_unit / space.length_unit,
            tight,
            leeway * space.f_unit,
            unique,
            doubtful,
        )


def _leaves_a_bias_loose(space: Space, basis: Rows, free: Rows) -> bool:
    """Whether a group that has a row in the basis has no free row left."""
    lost = space.groups[basis].any(axis=0) & ~space.groups[free].any(axis=0)
    return bool(lost.any() or (len(basis) and not len(free)))


def differ_by_a_tie(rough: Candidate, precise: Candidate) -> bool:
    """Whether the two answers are equal to rounding, but disagree on which α are 0 or C or which
    rows are tight. This happens at a breakpoint of the C path, where an α just reaches a bound."""
    problem = rough.problem
    flags = [np.array([c.alpha == 0, c.bounded, c.is_tight]) for c in (rough, precise)]
    if problem.is_homogeneous or not problem.kernel.is_linear or np.array_equal(flags[0], flags[1]):
        return False
    change = float(np.abs(rough.alpha - precise.alpha).max())
    effect_on_f = change * float((np.ptp(problem.X, axis=0) ** 2).sum()) / problem.f_unit
    same_alpha = change <= tolerances.ON_BOUND * precise.alpha.max()
    return bool(same_alpha and effect_on_f <= tolerances.SAME_ANSWER)


def _bias_intervals(space: Space, state: DualState, basis: Rows) -> Floats | None:
    """Each group's least and greatest bias, which are equal if it has a row in `basis` (the
    independent free rows). Returns None if a group with no such row breaks its equality."""
    members = space.group_masks(basis)
    if all(fixed := [each.any() for each in members]):
        intervals = np.empty((len(members), 2))
    elif (space.meets_equalities(state.alpha * space.y) | fixed).all():
        intervals = space.bias_intervals(*space.movable_gradients(state))
    else:
        return None
    for group, each in enumerate(members):
        if fixed[group]:
            intervals[group] = state.gradient[basis[each.argmax()]]
    return intervals


def choose_biases(
    problem: GeneralProblem, intervals: NDArray[Any], tie: Any, flat: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each group's bias (the midpoint of its interval, or the finite end), and how far it may move
    down and up. Two biases are b − ρ and b + ρ, and are adjusted so that ρ = 0 in ν-SVC if w = 0
    (`flat`), and ρ ≤ 0 in ν-SVR. The numbers may have any precision."""
    biases, leeway = np.zeros(len(intervals), intervals.dtype), np.zeros_like(intervals)
    for group, (low, high) in enumerate(intervals.tolist()):
        biases[group] = high if low == -np.inf else low if high == np.inf else (low + high) / 2
        if high - low > 2 * tie:
            leeway[group] = low - biases[group], high - biases[group]
    if len(biases) == 2:
        rho, min_rho = (biases[1] - biases[0]) / 2, (intervals[1, 0] - intervals[0, 1]) / 2
        if problem.is_homogeneous:
            new_rho = 0 if flat else rho
        elif rho + (leeway[1, 1] - leeway[0, 0]) / 2 > tie:  # ρ ≤ 0 cuts its interval short
            new_rho = min_rho / 2 if -np.inf < min_rho < -tie else 0
        else:
            new_rho = rho if rho < -tie else 0
        if new_rho != rho:
            moved = biases.sum() / 2 + np.array([-new_rho, new_rho])
            leeway = np.where(leeway == 0, 0, leeway + (biases - moved)[:, None])
            biases = moved
    return biases, leeway


def b_and_rho(problem: GeneralProblem, biases: NDArray[Any], unit: Any) -> tuple[Any, float]:
    """b and ρ from the groups' biases. b keeps the biases' units, and ρ is in the problem's."""
    if len(biases) < 2:
        return (biases.tolist() or [0.0])[0], problem.rho
    low, high = biases.tolist()
    return (low + high) / 2, float((high - low) / 2 * unit)


def _optimal_alphas(
    space: Space, alpha: Floats, rows: Rows, rank: int, rho: float
) -> Iterator[tuple[Floats, bool]]:
    """Choices of α on the tight rows that give the same f, and whether each is the only one."""
    found = alpha.copy()
    if (len(rows) <= rank and space.dimension) or not len(rows) or space.loss_diagonal is not None:
        yield found[rows], True
        return
    groups = space.groups[rows]
    at_limit = rho == space.problem.max_rho  # ν-SVR with ε = 0: Σα may be below its required sum
    if at_limit and (
        shortest := space.least_norm_alpha(rows, found, groups.sum(axis=1, keepdims=True))
    ):
        yield shortest
    if shortest := space.least_norm_alpha(rows, found, groups):
        yield shortest
    yield found[rows], False


def _snap_to_bounds(alpha: Floats, C: Floats, size: float, norm: float) -> Floats | None:
    """Put each α that misses a bound by rounding exactly on it; None if one is out of bounds.
    Moving an α moves w, so it must also be small beside ‖w‖."""
    near = tolerances.ON_BOUND * size
    if ((alpha < -near) | (alpha > C + near)).any():
        return None
    harmless = tolerances.NEGLIGIBLE_F * norm + 2 * tolerances.EQUALITY_ROUNDING * size
    noise = np.minimum(min(near, harmless), C / 1000)
    return np.where(alpha <= noise, 0, np.where(alpha >= C - noise, C, alpha))


def _rounding_may_matter(
    space: Space,
    equations: MarginEquations,
    state: DualState,
    rows: Rows,
    choice: Floats,
    unique: bool,
    tie: float,
    rho: float,
) -> bool:
    """Whether rounding may have visibly changed f, an α, or which points are support vectors, so
    that more precision is needed. `choice` is α on the tight `rows` before it was snapped."""
    family, alpha = space.problem.kernel.family, state.alpha
    margin = rho / space.f_unit if space.problem.is_homogeneous and rho else 1.0
    if isinstance(family, PolynomialKernel) and tie > 2 * tolerances.MAX_TIE * margin:
        return True
    if not family.has_feature_map:
        return False
    if not unique or not state.w.any():  # then no one α is promised, only f
        is_imprecise = EPS * alpha.max() > tolerances.ALPHA_ACCURACY * margin
        return bool(is_imprecise and (alpha == space.C).any())
    error, f_error = equations.rounding_errors(alpha)
    errors = np.full(len(alpha), error.max(initial=0))
    errors[equations.basis] = error
    errors, below_C = errors[rows], space.C[rows] - choice
    unresolved = (choice * tolerances.ALPHA_ACCURACY < errors) | (below_C < 16 * errors)
    # In the engine's units, a change in one α moves f by about as much.
    effect = (np.minimum(np.abs(choice), np.abs(below_C)) + errors) * space.max_K
    affects_f = effect > tolerances.NEGLIGIBLE_F * margin
    snapped = choice != alpha[rows]
    return f_error > tolerances.MAX_TIE * margin or bool(((unresolved | snapped) & affects_f).any())
