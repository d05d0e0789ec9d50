"""Projects the kernel's feature space onto two axes for plotting, so that the decision boundary is
a straight line. Φ is the feature map, and a point's *place* is its position in that plot."""

import re
from typing import Self

import numpy as np
from scipy.linalg import eigh

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import MAX_COORDINATE, Problem
from marginlab.solver.solution import Optimum, Solution

from .geometry_3d import polylines
from .gram import evenly_spaced, undefined_phi_error

PRESET_MAPS = {
    "(x₁², x₂²): rings": Kernel("transform", phi=("x1^2", "x2^2")),
    "(x, x²): points on one line": Kernel("transform", phi=("x1", "x1^2")),
    "(x₁, x₁x₂): XOR": Kernel("transform", phi=("x1", "x1*x2")),
    "(x₁, x₁² + x₂²): circles": Kernel("transform", phi=("x1", "x1^2 + x2^2")),
    "(x₁, x₂ − sin 3x₁): waves": Kernel("transform", phi=("x1", "x2 - sin(3*x1)")),
}

_MAX_LANDMARKS = 100  # the points that choose the principal directions
_LINE_COUNT, _SAMPLES = 13, 40
_MAX_DRAGGED_FEATURES = 50
_COLLINEAR_TOL = 1e-9  # of the points' span
_DIFFERENCE_STEP = 1e-7  # of the points' span, for finite differences
_LEAST_PROGRESS = 1e-4  # of the distance left: a step that gains less ends the search
_DAMPINGS = np.geomspace(1e-18, 1e3, 22)
_TYPESETTING = (
    (r"\*\*", "^"),
    (r"\^2(?![\d.e_]|\s*\^)", "²"),
    (r"\^3(?![\d.e_]|\s*\^)", "³"),
    (r"\*", "·"),
    (r"-", "−"),
)


class FeatureProjection:
    """Φ(x) along two orthogonal unit directions, found from kernel values and f alone: w, and the
    kernel PCA of what is left of Φ(x) once its part along w is taken away."""

    def __init__(self, problem: Problem, optimum: Optimum | None, previous: Self | None) -> None:
        self.kernel = problem.kernel
        self.diameter = float(np.linalg.norm(np.ptp(problem.X, axis=0)))
        self.landmarks = landmarks = problem.X[evenly_spaced(len(problem.y), _MAX_LANDMARKS)]
        n, K = len(landmarks), self.kernel.family.shifted_gram(landmarks, landmarks, self.diameter)
        least = tolerances.ZERO_VARIANCE * n * np.abs(K).max()
        K = K - K.mean(axis=0)
        K -= K.mean(axis=1, keepdims=True)
        along = np.zeros(n)
        if optimum:
            along = optimum.boundary(landmarks) / optimum.norm
            along -= along.mean()

        axes = [1] if optimum else [0, 1][:n]
        sizes, vectors = eigh(K - np.outer(along, along), subset_by_index=(n - len(axes), n - 1))
        # An eigenvector's sign is arbitrary, so it follows the last picture, or a fixed direction.
        guide = np.outer(landmarks @ np.linspace(0.6, 0.8, problem.d), [1, 1])
        if previous and previous.landmarks.shape[1] == problem.d:
            guide = previous(landmarks)
        self.kernel_weights = np.zeros((n, 2))
        """Of shape (landmarks, 2): each axis's coefficient of K(x, landmark)."""
        for axis, size, vector in zip(axes, sizes[::-1], vectors.T[::-1], strict=True):
            if size > least:
                vector = vector - vector.mean()
                length = np.copysign(np.sqrt(size), vector @ guide[:, axis])
                self.kernel_weights[:, axis] = vector / length

        self.boundary, self.origin = optimum.boundary if optimum else None, np.zeros(2)
        self.f_weights = ([1, 0] - along @ self.kernel_weights) / (optimum.norm if optimum else 1)
        """Each axis's coefficient of w·Φ(x) = f(x) − b."""
        # Only principal axes are centred: moving the one along w would change b.
        self.origin[axes] = self(landmarks).mean(axis=0)[axes]

    def __call__(self, X: Floats, f: Floats | None = None) -> Floats:
        """`f` at these points, if it is known, saves a sum over the support vectors."""
        Z = self.kernel.family.shifted_gram(X, self.landmarks, self.diameter) @ self.kernel_weights
        if self.boundary:
            Z += np.outer((self.boundary(X) if f is None else f) - self.boundary.b, self.f_weights)
        return Z - self.origin


class MappedPoints:
    """The training points after Φ. Given the `previous` ones, from before an edit, the axes do not
    flip."""

    axis_titles = ("u₁, widest spread", "u₂, next widest")
    Z: Floats = np.empty((0, 2))
    """Where each point is drawn."""
    line: Hyperplane | None = None
    """f in these coordinates, exactly, with the true ‖w‖. None without an optimum, or if w = 0."""
    projection: FeatureProjection | None = None
    """None where Φ has at most two coordinates, which then serve as the axes."""

    def __init__(self, solution: Solution, previous: "MappedPoints | None" = None) -> None:
        self.solution, self.problem = solution, solution.problem
        problem, kernel, X = self.problem, self.problem.kernel, self.problem.X
        optimum = solution.optimum if solution.optimum and solution.optimum.norm else None
        if count := _direct_axis_count(problem):
            formulas = ["x1", "x2"] if kernel.is_linear else kernel.phi_formulas
            names = [pretty_formula(each) for each in formulas]
            self.Z = _checked_finite(_map_to_2d(kernel, X))
            self.axis_titles = f"z₁ = {names[0]}", f"z₂ = {names[1]}" if count == 2 else ""
            if optimum and (w := optimum.boundary.weights) is not None:
                self.line = Hyperplane(np.append(w, 0)[:2], optimum.b)
        elif len(X):
            before = previous.projection if previous else None
            self.projection = FeatureProjection(problem, optimum, before)
            f = optimum.margins * problem.y if optimum else None
            self.Z = _checked_finite(self.projection(X, f))
            if optimum:
                self.axis_titles = ("u₁, along w", "u₂, across w")
                self.line = Hyperplane(np.array([optimum.norm, 0.0]), optimum.b)

    @property
    def dimension(self) -> float:
        """How many coordinates Φ has; infinity if they cannot be listed."""
        return self.problem.kernel.family.dimension(self.problem.d)

    @property
    def origin(self) -> Floats:
        """Add this to a place to measure it from the origin of feature space."""
        return self.projection.origin if self.projection else np.zeros(2)

    def project(self, X: Floats) -> Floats:
        """Where other points would be drawn."""
        if self.projection:
            return self.projection(X)
        if not _direct_axis_count(self.problem):
            raise InputError("Feature space needs training points to choose its axes.")
        return _map_to_2d(self.problem.kernel, X)

    def project_rows(self, X: Floats) -> Floats:
        """Where the data's rows X are drawn. Often they are just the problem's points."""
        return self.Z if len(X) == len(self.Z) else self.project(X)


class MappedScene:
    """All that the feature space view draws: every data point, and a grid as Φ bends it."""

    def __init__(self, solution: Solution, X: Floats, previous: MappedPoints | None = None) -> None:
        self.mapped = MappedPoints(solution, previous)
        self.places = _checked_finite(self.mapped.project_rows(X))
        self.grid_image, self.is_one_curve = polylines(np.empty((0, 1, 2))), False
        """What Φ makes of the plane's grid or, as one `is_one_curve`, of the points' own line."""
        if solution.problem.kernel.is_linear or (grid := _grid_lines(X)) is None:
            return
        with np.errstate(all="ignore"):  # a typed Φ may be undefined between the points
            net = self.mapped.project(grid.reshape(-1, X.shape[1])).reshape(*grid.shape[:2], 2)
            net[~(np.abs(net) <= MAX_COORDINATE)] = np.nan
            # Where Φ jumps, as 1/x does, a line must not be drawn across the gap.
            steps = np.hypot(*np.diff(net, axis=1).T).T
            longest = 25 * np.median(np.nan_to_num(steps)) + np.ptp(self.places, axis=0).max() / 2
            net[:, 1:][steps > longest] = np.nan
        self.grid_image, self.is_one_curve = polylines(net), len(grid) == 1


def pretty_formula(formula: str) -> str:
    """A typed formula as a blackboard has it: x₁x₂ − x₁² for x1*x2 - x1^2."""
    formula = re.sub(r"[xX]_?(\d+)", lambda found: f"x{subscript(int(found[1]))}", formula)
    for pattern, written in _TYPESETTING:
        formula = re.sub(pattern, written, formula)
    if not set(formula) & set("/^"):  # 1/2x₁ would be ambiguous
        formula = re.sub(r"(?<=[\d₀-₉²³])·(?=x)", "", formula)
    return formula


def _grid_lines(X: Floats) -> Floats | None:
    """Lines through the region of the points, as an array (lines, knots, features)."""
    if len(X) < 2 or not (spans := np.ptp(X, axis=0)).any():
        return None
    first, far = X[X[:, spans.argmax()].argmin()], X[X[:, spans.argmax()].argmax()]
    shares = (X - first)[:, spans.argmax(), None] / spans.max()
    if (np.abs(first + shares * (far - first) - X) <= _COLLINEAR_TOL * spans).all():
        along = np.linspace(-0.3, 1.3, 6 * _SAMPLES)[None, :, None]
        return np.asarray(first + along * (far - first))
    if X.shape[1] != 2:
        return None
    across, along = np.meshgrid(*(np.linspace(-0.04, 1.04, n) for n in (_LINE_COUNT, _SAMPLES)))
    lines = np.stack([across.T, along.T], axis=-1)
    return np.asarray(X.min(axis=0) + spans * np.concatenate([lines, lines[..., ::-1]]))


def _direct_axis_count(problem: Problem) -> int:
    """The number of Φ's coordinates, if they are so few that they serve as the axes; or else 0."""
    kernel = problem.kernel
    count = problem.d if kernel.is_linear else len(kernel.phi_formulas)
    return count if kernel.name in ("linear", "transform") and count <= 2 else 0


def _map_to_2d(kernel: Kernel, X: Floats) -> Floats:
    """Φ(X) as two columns. If Φ has one coordinate, the second is 0."""
    Z = kernel.family.feature_map(X)
    return Z if Z.shape[1] == 2 else np.insert(Z, 1, 0, axis=1)


def _checked_finite(Z: Floats) -> Floats:
    """The places Z, if Φ is defined at every point."""
    if not (defined := (np.abs(Z) <= MAX_COORDINATE).all(axis=1)).all():
        raise undefined_phi_error(int(defined.argmin()))
    return Z


def preimage(mapped: MappedPoints, x: Floats, target: Floats, tol: Floats | float = 0.0) -> Floats:
    """The point near x that is drawn as near to `target` as it can be. Digits that move it by less
    than `tol` in the picture are dropped, so that the table stays readable."""
    x = _gauss_newton(mapped, x, target)
    rounded = np.array([*(x.round(digits) + 0.0 for digits in range(13)), x])
    Z = mapped.project(rounded)
    close: Floats = rounded[(np.abs(Z - Z[-1]) <= tol).all(axis=1).argmax()]
    return close


def _gauss_newton(mapped: MappedPoints, x: Floats, target: Floats) -> Floats:
    """The point near x that is drawn closest to `target`, by damped Gauss–Newton steps."""
    if mapped.problem.kernel.is_linear and not mapped.projection:
        return target[: len(x)]
    if len(x) > _MAX_DRAGGED_FEATURES:
        raise InputError(f"Here a dragged point can have up to {_MAX_DRAGGED_FEATURES} features.")
    # With thousands of support vectors a round is slow; the next mouse move carries on from here.
    rounds = int(np.clip(15_000 // len(mapped.Z), 2, 40)) if mapped.projection else 40
    size = float(np.linalg.norm(np.ptp(mapped.problem.X, axis=0))) or float(np.abs(x).max()) or 1.0
    h = _DIFFERENCE_STEP * size
    for _ in range(rounds):
        # One-sided differences see a slope even at the bottom of x², and so can leave it.
        here, *beside = mapped.project(x + h * np.eye(len(x) + 1, len(x), -1))
        with np.errstate(invalid="ignore"):
            J, miss = (np.array(beside) - here).T / h, target - here
        if not (np.isfinite(J).all() and J.any()):
            break
        left, slopes, right = np.linalg.svd(J, full_matrices=False)
        gains = slopes / (slopes**2 + _DAMPINGS[:, None] * slopes[0] ** 2)
        steps = (gains * (miss @ left)) @ right
        # Short steps stay on this sheet of Φ, instead of leaping to a mirror image.
        steps /= np.maximum(1, np.linalg.norm(steps, axis=1) / (0.1 * size))[:, None]
        steps = np.vstack([steps, steps / 8, steps / 64])
        misses = np.nan_to_num(np.hypot(*(target - mapped.project(x + steps)).T), nan=np.inf)
        if not misses.min() < (1 - _LEAST_PROGRESS) * np.hypot(*miss):
            break
        x = x + steps[misses.argmin()]
    return x
