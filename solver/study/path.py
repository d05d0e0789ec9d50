"""The regularisation path: the linear SVM's exact solution for every C, up to the hard margin.

α is piecewise linear in C (Hastie, Rosset, Tibshirani and Zhu, 2004). A point's *state* is whether
its α is 0, free or C. A *piece* is a range of C in which no state changes, and pieces meet at
*breakpoints*. The next piece's states are guessed from the points that ended the last piece. Where
ties make that guess wrong, the SVM is solved at a slightly larger C to find the states. Either way,
each breakpoint is computed from the states as the root of a linear equation.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import as_fraction
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem, checked_points
from marginlab.solver.solution import Solution

from .path_piece import BOUNDED, FREE, SAME_C_RATIO, ZERO, PathPiece, States, piece_for_states

MAX_PATH_POINTS, MAX_PATH_FEATURES = 2000, 100

_PIECES_PER_POINT = 50  # real paths have two or three
_TIE_MESSAGE = "The C path cannot be followed: these points are too nearly tied for the arithmetic."


@dataclass(frozen=True, eq=False)
class PathSamples:
    """The optimum at several values of C, one row for each."""

    C: Floats
    alpha: Floats
    w: Floats
    margin: Floats
    """1/‖w‖; infinite where w = 0."""
    slack: Floats
    """Σξ."""
    regulariser: Floats
    """½‖w‖²."""

    def tangent(self, width: float, height: float) -> Floats:
        """The tangent, at the first C, to the curve of Σξ against ½‖w‖². It spans a chart of this
        size, and is returned as [½‖w‖² at its two ends, Σξ at its two ends]."""
        run = np.array([-1, 1]) * min(width, self.C[0] * height)
        return np.array([self.regulariser[0] + run, self.slack[0] - run / self.C[0]])


@dataclass(frozen=True, eq=False)
class RegularisationPath:
    """The optimum for every C, as straight pieces between breakpoints."""

    breakpoints: Floats
    """Each C, ascending, where some α of the least-norm optimum moves between 0, free and C."""
    hard_margin_C: float | None
    """The C from which the soft margin is the hard one; None if the points are not separable."""
    pieces: tuple[PathPiece, ...]
    """One more than there are breakpoints, for the points divided by `radius`."""
    radius: float
    """The greatest distance of a point from the points' mean."""

    def C_grid(self, size: int = 120) -> Floats:
        """Values of C to plot: evenly spaced in log C to a decade past the outer breakpoints, and
        the breakpoints themselves unless there are too many to see."""
        marks = self.breakpoints if len(self.breakpoints) else np.array([self.radius**-2])
        even = np.geomspace(marks[0] / 10, marks[-1] * 10, size)
        return np.union1d(even, marks) if len(marks) <= 5 * size else even

    def breakpoints_near(self, C: float, most: int) -> range:
        """The indices of up to `most` breakpoints around C, half on each side if possible."""
        count = len(self.breakpoints)
        first = max(0, min(int(self.breakpoints.searchsorted(C)) - most // 2, count - most))
        return range(first, min(count, first + most))

    def state_changes(self, k: int) -> list[tuple[int, int, int]]:
        """Each point whose α changes its state at breakpoint k, with the state before and after."""
        before, after = self.pieces[k].states, self.pieces[k + 1].states
        rows = np.flatnonzero(before != after).tolist()
        return [(row, int(before[row]), int(after[row])) for row in rows]

    def at(self, values: ArrayLike) -> PathSamples:
        """The exact optimum at each of these values of C."""
        C = np.atleast_1d(np.asarray(values, dtype=np.float64))
        radius_squared = self.radius**2
        pieces = [self.pieces[k] for k in np.searchsorted(self.breakpoints, C, side="right")]
        places = list(zip(pieces, C * radius_squared, strict=True))
        alpha_over_C = np.array([piece.alpha(c) / c for piece, c in places])
        w = np.array([piece.w @ [1, c] for piece, c in places]) / self.radius
        slack = np.array([max(0.0, piece.slack @ [1, c]) for piece, c in places])
        norm = np.hypot.reduce(np.abs(w), axis=1)
        with np.errstate(divide="ignore"):
            return PathSamples(C, alpha_over_C * C[:, None], w, 1 / norm, slack, norm**2 / 2)


class SampledPath:
    """The path of the points X with labels y, sampled for drawing."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.path = c_path(X, y)
        report_progress("C path: sampling")
        self.samples = curves = self.path.at(self.path.C_grid())
        gap = np.full((len(y), 1), np.nan)
        ratio = np.hstack([curves.alpha.T / curves.C, gap])
        C = np.broadcast_to(np.append(curves.C, np.nan), ratio.shape)
        corner = (ratio != np.roll(ratio, 1, axis=1)) | (ratio != np.roll(ratio, -1, axis=1))
        kept = {label: corner & (y == label)[:, None] for label in (1, -1)}
        self.alpha_lines = {label: np.array([C[k], ratio[k]]) for label, k in kept.items()}
        """For each class, the array [C, α/C] of its points' curves, with NaN between two curves.
        Of a stretch where α/C is constant, only the two ends are kept."""


def c_path(X: ArrayLike, y: ArrayLike) -> RegularisationPath:
    """The optimum for every C, for points X of shape (n, d) and labels y = ±1."""
    X, y = checked_points(X, y)
    if (n := len(y)) > MAX_PATH_POINTS:
        raise InputError(f"The C path takes up to {MAX_PATH_POINTS:,} points; there are {n:,}.")
    if (d := X.shape[1]) > MAX_PATH_FEATURES:
        raise InputError(f"The C path takes up to {MAX_PATH_FEATURES} features; there are {d:,}.")
    if len(np.unique(y)) < 2:
        raise InputError("The C path needs points of both classes.")
    follower = _PathFollower(X, y)
    ends: list[float] = []
    pieces = [follower.first_piece()]
    piece = pieces[0]
    for _ in range(_PIECES_PER_POINT * len(y)):
        if piece.end == math.inf:
            break
        report_progress(f"C path: {len(ends):,} breakpoints")
        end, piece = piece.end, follower.next_piece(piece)
        if not np.array_equal(piece.states, pieces[-1].states):
            pieces.append(piece)
            ends.append(end)
    else:
        raise InputError(_TIE_MESSAGE)

    # Round data break at round values, and 2/3 should not come out as 0.6666666666666665.
    unscaled = np.divide(ends, follower.radius**2)
    breakpoints = np.array([float(as_fraction(C) or C) for C in unscaled])
    hard = (float(C) for C, p in zip(breakpoints, pieces[1:], strict=True) if not p.slack.any())
    return RegularisationPath(breakpoints, next(hard, None), tuple(pieces), follower.radius)


class _PathFollower:
    """Finds the pieces in order. The points are divided by `radius`, so C is × radius² here."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.X, self.y = X, y
        centred = X - X.mean(axis=0)
        rounding = tolerances.ROUNDING * float(np.abs(X).max())
        radius = float(np.linalg.norm(centred, axis=1).max())
        self.radius = radius if radius > rounding else max(1.0, rounding / EPS)
        self.Z = y[:, None] * np.column_stack([np.ones(len(y)), centred / self.radius])
        self.tolerance = max(tolerances.SAME_POSITION, rounding / self.radius)
        self.solution: Solution | None = None

    def first_piece(self) -> PathPiece:
        # Below C = 1/N, ‖w‖ < 1: the margin is wider than the data, so no state has changed yet.
        return self._solve_at(0.5 / len(self.y))

    def next_piece(self, piece: PathPiece) -> PathPiece:
        """The following piece: guessed if that checks out, else found by solving at a larger C."""
        C = piece.end
        guess = piece_for_states(_next_states(piece), self.Z, self.tolerance)
        if guess and guess.is_least_norm and guess.start <= C * SAME_C_RATIO < guess.end:
            return guess
        probe = C * math.exp(0.02)  # irrational, so as not to land on a breakpoint of round data
        while (found := self._solve_at(probe)).start > C * SAME_C_RATIO:
            report_progress("C path: untangling a tie")
            probe = C + (min(probe, found.start) - C) / math.e
            if probe <= C * SAME_C_RATIO:
                break
        return found

    def _solve_at(self, C: float) -> PathPiece:
        """Solves the SVM at this C, and returns the piece that has the solution's states."""
        self.solution = solve(Problem(self.X, self.y, C / self.radius**2), start=self.solution)
        if optimum := self.solution.optimum:
            states = np.select([optimum.bounded, optimum.support], [BOUNDED, FREE], ZERO)
            piece = piece_for_states(states.astype(np.int8), self.Z, self.tolerance)
            if piece and piece.end * SAME_C_RATIO >= C:
                return piece
        raise InputError(_TIE_MESSAGE)


def _next_states(piece: PathPiece) -> States:
    """The likely states after this piece: of the points that end it, the free ones reach a bound
    and the others become free."""
    states, movers = piece.states.copy(), piece.ending_points
    bound = np.where(piece.alpha(piece.end)[movers] > piece.end / 2, BOUNDED, ZERO)
    states[movers] = np.where(states[movers] == FREE, bound, FREE)
    return states
