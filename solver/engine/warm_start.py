"""Where a solve starts: from the answer before an edit, or from a rough copy of the kernel."""

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import Expansion
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .feature_space import FeatureSpace
from .gram_matrix import Band
from .gram_space import GramSpace
from .low_rank import low_rank
from .newton import Newton
from .space import Space, State

_FEWEST_TO_APPROXIMATE, _MOST_RANK = 400, 250


def earlier_rows(old: Problem, new: Problem) -> Rows:
    """Each point's row in the earlier problem, or −1. A point that moved keeps its row."""
    n = len(new.y)
    in_place = np.where(old.y == new.y, np.arange(n), -1) if len(old.y) == n else np.full(n, -1)
    if old.d != new.d or (old.X.shape == new.X.shape and _changed(old.X, new.X) <= n // 8):
        return in_place
    mix = np.cos(np.arange(new.d + 1.0))
    old_keys, new_keys = ((each.X * mix[1:]).sum(axis=1) + each.y for each in (old, new))
    order = np.argsort(old_keys)
    rows = order[np.searchsorted(old_keys[order], new_keys).clip(max=len(order) - 1)]
    found = (old_keys[rows] == new_keys) & (old.y[rows] == new.y)
    return np.where(found, rows, -1) if 2 * found.sum() > min(n, len(order)) else in_place


def _changed(old: Floats, new: Floats) -> int:
    return int(np.count_nonzero(old != new) // old.shape[1])


def carried(space: Space, before: Optimum) -> State:
    """The earlier roles under the present bounds, and the earlier f on the present points. That f
    is steadier than Σαyz, which a large C amplifies."""
    old, new = before.problem, space.problem
    rows = earlier_rows(old, new)
    alpha = np.where(rows >= 0, before.alpha[rows], 0.0)
    beta = alpha * space.y
    alpha *= space.scale**2
    if old.C != new.C or old.weights is not None or new.weights is not None or old.loss != new.loss:
        if (bounded := before.bounded[rows] & (rows >= 0)).any():
            if new.bound == np.inf:
                return space.state(np.zeros(len(rows)))
            alpha = np.where(bounded, space.C, alpha * (new.bounds / old.bounds[rows]))
        alpha = np.minimum(alpha, space.C)
    f = before.boundary
    if (old.kernel, old.d, old.bias) != (new.kernel, new.d, new.bias):
        return space.state(alpha)
    if not isinstance(space, GramSpace):
        return space.state(alpha, None if f.weights is None else f.weights * space.scale)
    if isinstance(f, Expansion):
        _carry_scores(space, before, f, rows, beta)
    if space.bias and (free := space.free(alpha)).size:
        beta[free] -= beta.sum() / len(free)
    elif space.bias:
        beta[np.abs(beta).argmax()] -= beta.sum()
    return space.state(alpha, beta)


def _carry_scores(
    space: GramSpace, before: Optimum, f: Expansion, rows: Rows, beta: Floats
) -> None:
    """The points that stayed keep their scores, but for the support vectors that came or went."""
    old, X = before.problem, space.X
    stayed = (rows >= 0) & (old.X[rows] == X).all(axis=1)
    same_shift = space.kernel(X[:1], X[:1]) == space.family.shifted_gram(X[:1], X[:1], f.diameter)
    if 2 * stayed.sum() < len(X) or not same_shift.all():
        return
    scores = before.f[rows] - f.b
    scores[~stayed] = f(X[~stayed]) - f.b
    kept = beta * stayed
    lost = before.alpha * old.y - np.bincount(rows[stayed], kept[stayed], len(old.y))
    gone = lost.nonzero()[0]
    space.remember(kept, scores - lost[gone] @ space.kernel(old.X[gone], X))


def offence(space: Space, state: State) -> tuple[float, Floats]:
    """The b that the free points suggest, and how far each point's vote is on its wrong side."""
    rising, falling = space.movable_votes(state)
    free, b = space.free(state.alpha), 0.0
    if space.bias:
        b = float(
            np.median(state.votes[free]) if len(free) else np.mean(space.interval(rising, falling))
        )
        b = b if np.isfinite(b) else 0.0
    return b, np.maximum(rising - b, b - falling).clip(0)


def is_near(space: Space, state: State, few: int) -> bool:
    """Whether only a few points will change their roles on the way to the optimum."""
    if len(space.free(state.alpha)) > few:
        return False
    offenders = np.count_nonzero(offence(space, state)[1])
    # A point that changes its role changes Σαyz by at most C.
    mismatch = np.abs(space.combine(state.alpha * space.y) - state.w).max() / space.C.max()
    return bool(offenders + 4 * mismatch <= few)


def start_newton(space: Space, state: State) -> Newton:
    """From this state; or, if it is cold and K's rows are dear, from the f of a rough K."""
    n, y = len(space.y), space.y
    minority = min(space.C[y > 0].sum(), space.C[y < 0].sum()) if space.bias else space.C.sum()
    widest = min(2.0, 4 * float(minority) * space.peak) or 1.0  # w·z can be no larger
    if state.alpha.any():
        b, wrong = offence(space, state)
        pull = space.combine(state.alpha * y) - state.w
        mismatch = float(np.abs(pull).sum() / (np.abs(state.w).sum() + np.abs(pull).sum() or 1))
        width = max(float(wrong.sum()) / n, mismatch / 10, 1e-4 * widest)
        return Newton(space, state, b, min(width, widest))
    newton = Newton(space, state, 0.0, widest)
    many = n >= _FEWEST_TO_APPROXIMATE
    if many and isinstance(space, GramSpace) and not isinstance(space.matrix, Band):
        _run_rough_stages(space, newton)
    return newton


def _run_rough_stages(space: GramSpace, newton: Newton) -> None:
    """A stage adds R to K's diagonal, so it cannot feel errors in K that are well below R. The
    first stages have the most points on the rounded part, and a few features do for them."""
    n, problem = len(space.y), space.problem
    tolerance = min(max(1e-6 / problem.bound, 1e-13), 1e-5)
    rough = low_rank(space.X, space.family.gram, min(n // 6, _MOST_RANK), tolerance)
    if not len(rough.pivots):
        return
    flat = FeatureSpace(problem, rough.Z)
    first, unit = Newton(flat, flat.state(np.zeros(n)), 0.0, 1.0), flat.scale**2
    # A small C asks for a ridge far above K's own size, which only adds stages with every point in.
    first.R = min(newton.R, np.sqrt(0.2 * space.peak * newton.R)) / unit
    for settled in first.stages():
        if settled or first.R * unit < 20 * rough.error:
            break
    newton.centre, newton.R, newton.steps = first.centre / unit, first.R * unit / 2, first.steps
    if settled and rough.error < 1e3 * tolerance:  # then few rows of K will be wanted twice
        newton.w = newton.centre
        f = space.boundary(State(np.abs(newton.w), newton.w, space.target), -space.anchor)
        space.remember(newton.w, f(space.X))
    else:  # the same f, which Σβₙzₙ would not be
        newton.w = rough.expansion(first.w / flat.scale)
    newton.scores = space.scores(newton.w)
    newton.b = first.b + float(np.mean(first.scores - newton.scores)) * space.bias
