"""Solves the SVM's dual by the augmented Lagrangian method, with Newton steps. It finds which α are
0, at C or *free* (in between) for many points at once, so it is the default for many large
problems. That division of the α is the *active set*. A `Space` is the dual problem in scaled units.

A *row* is one margin constraint. Row n has βₙ = αₙyₙ, the features zₙ = Φ(xₙ), the *score* w·zₙ,
and the value pₙ of f on its margin (yₙ in C-SVC). Dₙ is 1/(2Cₙ) for the squared loss, and otherwise
0. A *group* is the rows that share one equality of the dual, and one bias b.

Each *stage* subtracts the proximal term ½R‖β − centre‖² from the dual objective, where `centre` is
the last stage's β. Each β then follows from w and b alone, clipped so that 0 ≤ αₙ ≤ Cₙ:

    βₙ = clip((R·centreₙ + pₙ − w·zₙ − b)/(R + Dₙ)).

This rounds off the hinge's corner over a width of RCₙ, and leaves a convex, piecewise quadratic
function of w and b to minimise. A Newton step factorises only the free rows. At the minimum, β
becomes the centre and R shrinks, until no α reaches or leaves a bound.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg.blas import dnrm2

from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.progress import report_progress

from .space import DualState, Space

_SHRINK_FACTOR, _EASY_STEPS = 4.0, 10  # R is divided by 4 after a stage of at most 10 steps
_STAGE_TOLERANCE = 0.1  # a stage ends once a step predicts β to this share of the stage's move
_FIRST_GUESS_FACTOR = 2.5  # multiplies the shrink factor and the tolerance for a rough first guess
_ALPHA_GROWTH = 10.0  # with a vast C, α is expected to grow this many times
_MAX_STAGES, _MAX_STEPS = 60, 40
_MAX_SHIFT = 1e30  # a step that moves f further shows that rounding has hidden the curvature
_MAX_ROUNDING = 1e-3  # once the rounding error in f passes this, further stages cannot help


class Newton:
    """One run of the augmented Lagrangian method. `R` is the weight of its proximal term."""

    def __init__(self, space: Space, start: DualState, b: Floats, width: float) -> None:
        """`b` has each group's bias, and `start.w` need not equal Σβz. `width` is the first width
        of the hinge's rounded corner: about the error in `start.gradient`."""
        self.space, self.steps = space, 0
        self.floor, self.ceiling = space.beta_bounds()
        self.w, self.b, self.centre = start.w, b, start.alpha * space.y
        self.scores = space.scores_of(start)
        typical_alpha = float(space.C.mean())
        if space.dimension is None or typical_alpha == np.inf:
            largest = max(1 / (space.max_K or 1), float(start.alpha.max()))
            typical_alpha = min(typical_alpha, _ALPHA_GROWTH * largest)
        self.R = max(width / typical_alpha, space.min_ridge)
        if space.dimension and space.loss_diagonal is not None:
            self.R = space.min_ridge  # the squared loss has no corner to round off

    def stages(self, first_guess: bool = False) -> Iterator[bool]:
        """Run stage after stage, and yield whether each left the active set as it was."""
        space, factor = self.space, _FIRST_GUESS_FACTOR if first_guess else 1
        for _ in range(_MAX_STAGES):
            settled = bool(self.centre.any()) and self._try_same_active_set()
            steps = 0 if settled else self._minimise(factor * _STAGE_TOLERANCE)
            self.centre = self._clip(self._unclipped_beta())
            yield settled
            rounding = EPS * space.max_K * float(np.abs(self.centre).sum())
            is_stuck = steps in (0, _MAX_STEPS) and space.min_ridge == self.R
            if is_stuck or not (space.dimension or rounding < _MAX_ROUNDING):
                return
            # The further R falls, the more corners lie on the way to the next minimum.
            shrink = (factor * _SHRINK_FACTOR) ** (3 if settled else min(1, _EASY_STEPS / steps))
            self.R = max(self.R / shrink, space.min_ridge)

    def state(self) -> DualState:
        """The present α, w and dual gradient."""
        alpha = np.abs(self.centre)
        return DualState(alpha, self.w, self.space.gradient(alpha, self.scores))

    def _unclipped_beta(self) -> Floats:
        """Each row's β for the present w and b, before it is clipped to its bounds."""
        space = self.space
        residual = space.linear_term - self.scores
        residual -= space.bias_of_rows(self.b)
        if space.loss_diagonal is not None:
            residual -= space.loss_diagonal * self.centre
        residual /= self._ridge
        residual += self.centre
        return residual

    @property
    def _ridge(self) -> Floats | float:
        return self.R if self.space.loss_diagonal is None else self.R + self.space.loss_diagonal

    def _clip(self, beta: Floats) -> Floats:
        return np.minimum(np.maximum(beta, self.floor), self.ceiling)

    def _is_free(self, unclipped: Floats) -> Mask:
        """The rows whose β is strictly between its bounds, on the rounded part of the hinge."""
        return (self.floor < unclipped) & (unclipped < self.ceiling)

    def _newton_direction(self, beta: Floats, free: Mask) -> tuple[Floats, Floats, Floats, float]:
        """Newton's δw and δb, the change in the scores, and the curvature along the step."""
        report_progress(f"Newton's method, step {self.steps + 1}")
        space, rows = self.space, free.nonzero()[0]
        self.steps += 1
        ridge = self.R + space.loss_diagonal_at(rows)
        w_error, solve = space.w_from_beta(beta) - self.w, space.kkt_solver(rows, ridge)
        _, dw, db = solve(w_error, np.zeros(len(rows)), space.equality_residual(beta))
        scores = space.compute_scores(dw)
        shift = scores[rows] + space.bias_of_rows(db, rows)
        return dw, db, scores, float(shift.dot(shift / ridge))

    def _take_step(self, unclipped: Floats, beta: Floats, free: Mask) -> tuple[float, Floats]:
        """Move w and b along Newton's step, as far as it descends. Returns the step's length, and
        the β that it predicts. `free` marks the rows that the step solves for."""
        dw, db, scores, curvature = self._newton_direction(beta, free)
        shift = scores + self.space.bias_of_rows(db)
        dw_squared = self.space.squared_norm(dw, scores)
        rate = shift / self._ridge

        def slope(t: float) -> float:
            """The slope of the function that is minimised, t of the way along the step."""
            moved = self._clip(unclipped - t * rate if t else unclipped)
            return (t - 1) * dw_squared - curvature + float(shift.dot(beta - moved))

        is_exact = self._has_active_set(unclipped - rate, beta, free)
        t = 1.0 if is_exact else line_search(slope, slope(0))
        if not t * np.abs(shift).max() < _MAX_SHIFT:
            t = 0.0
        self.w, self.b, self.scores = self.w + t * dw, self.b + t * db, self.scores + t * scores
        return t, np.where(free, beta - rate, beta)

    def _has_active_set(self, unclipped: Floats, beta: Floats, free: Mask) -> bool:
        """Whether `unclipped` has just these free rows, and the same bounds as `beta` elsewhere."""
        if np.count_nonzero(self._is_free(unclipped) != free):
            return False
        return bool(((self._clip(unclipped) == beta) | free).all())

    def _try_same_active_set(self) -> bool:
        """Take one Newton step with the centre's active set; return whether that set still fits."""
        if not (free := self._is_free(self.centre)).any():
            return self._centre_is_optimal()
        has_free_row = self.space.groups[free].any(axis=0)
        if not (has_free_row | self.space.meets_equalities(self.centre)).all():
            return False
        unclipped = self._unclipped_beta()
        full = self._take_step(unclipped, np.where(free, unclipped, self.centre), free)[0] == 1
        return full and self._has_active_set(self._unclipped_beta(), self.centre, free)

    def _centre_is_optimal(self) -> bool:
        """Whether a centre with no free β is optimal. A warm start's w may be far from its Σβz."""
        space, centre = self.space, self.centre
        shift = space.compute_scores(space.w_from_beta(centre) - self.w)
        unclipped = self._unclipped_beta() - shift / self._ridge
        balanced = space.meets_equalities(centre).all()
        return bool(balanced and (self._clip(unclipped) == centre).all())

    def _minimise(self, tolerance: float) -> int:
        """Take Newton steps on w and b until this stage is roughly solved; return how many."""
        unclipped = self._unclipped_beta()
        beta = self._clip(unclipped)
        groups = self.space.group_masks() or [np.ones(len(unclipped), bool)]
        for step in range(1, _MAX_STEPS + 1):
            free = self._is_free(unclipped)
            for members in groups:
                if not np.count_nonzero(free & members):  # a group needs a free row to fix its bias
                    free[np.where(members, np.abs(unclipped - beta), np.inf).argmin()] = True
            t, predicted = self._take_step(unclipped, beta, free)
            unclipped = self._unclipped_beta()
            beta = self._clip(unclipped)
            # The error allowed is relative to the stage's move, or the stages could cycle.
            missed, moved = dnrm2(beta - predicted), dnrm2(beta - self.centre)
            if t == 0 or (t > 0.5 and missed <= tolerance * moved):
                return step
        return _MAX_STEPS


def line_search(slope: Callable[[float], float], slope_at_0: float) -> float:
    """A step length t near the minimum of a convex function, whose derivative is `slope`(t)."""
    low, high, t = (0.0, slope_at_0), (np.inf, np.inf), 1.0
    for attempt in range(80 if slope_at_0 < 0 else 0):
        value = slope(t)
        if abs(value) <= -0.1 * slope_at_0 or (t == 1 and slope_at_0 / 2 < value < 0):
            return t
        low, high = ((t, value), high) if value < 0 else (low, (t, value))
        if high[0] == np.inf:
            t *= 4
        elif attempt % 2 == 0:
            t = low[0] + (high[0] - low[0]) * low[1] / (low[1] - high[1])
        else:
            t = (low[0] + high[0]) / 2 if low[0] else high[0] / 8
    return low[0]
