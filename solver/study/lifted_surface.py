"""Computes a 3-D picture of feature space: each 2-D point x gets a height z, such that the decision
boundary becomes a plane.

The height is the part of Φ(x) that is non-linear (*curved*) in x, projected onto the same part of
w. So f(x) is exactly linear in (x₁, x₂, z), for any kernel. Where Φ has only one curved coordinate,
the height is that coordinate.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import Problem
from marginlab.solver.scene.contours import Curves
from marginlab.solver.solution import Optimum

from .feature_space import pretty_formula
from .geometry_3d import Polygons, centre_and_scale, level_curves, plane_in_box, polylines
from .gram import undefined_phi_error
from .needs import CLASSES, INNER_PRODUCT, PLANE

LIFT_NEEDS = (CLASSES, PLANE, INNER_PRODUCT)
PRESET_HEIGHTS = {
    "x1^2 + x2^2": "a paraboloid, for rings",
    "x1*x2": "a saddle, for XOR",
    "x1^2": "a trough, for a stripe",
    "sin(3*x1)": "ripples, for moons",
}

_RINGS, _SPOKES, _GRID_LINES, _SAMPLES = 26, 84, 13, 48
_HEADROOM = 0.6  # of the points' range of heights; the surface is cut off beyond it
_LINEAR_TOL = 1e-10  # of its size: a coordinate that a plane fits this well is linear
_FLAT_TOL = 1e-3  # of the surface's heights: points this close in height give no scale
_ROUNDING = 1e-9  # so that the lowest and highest parts of the surface are not cut off
_PROBES = np.array([[-2.9, 1.3], [0.7, -2.3], [2.1, 2.7], [-1.1, -0.6], [0.2, 0.9], [1.7, -0.1]])
"""Points in general position, at which each coordinate of Φ is tested for being linear."""


class LiftedSurface:
    """The surface of heights z, the plane f = 0, and the points X (trained on or not) in 3-D.

    They are in the picture's own units: the floor is the unit disc, and heights run from 0 to 1.
    """

    def __init__(self, problem: Problem, optimum: Optimum | None, X: Floats) -> None:
        middle, unit = centre_and_scale(X)
        unit = unit * 1.1 * (np.hypot(*((X - middle) / unit).T).max(initial=0) or 1)
        optimum = optimum if optimum and optimum.norm else None
        height = _height(problem.kernel, optimum, middle + unit * _PROBES / 4)

        def lifted(floor: Floats) -> Floats:
            """Columns x₁, x₂, z and f, with z still in Φ's units."""
            places = middle + unit * floor.reshape(-1, 2)
            with np.errstate(all="ignore"):  # a typed Φ may be undefined here
                z = height.at(places)
                columns = np.column_stack([z, height.weight * z + height.linear_part(places)])
            columns[~np.isfinite(columns).all(axis=1)] = np.nan
            return np.concatenate([floor, columns.reshape(floor.shape)], axis=-1)

        points, mesh = lifted((X - middle) / unit), lifted(_polar_grid())
        if np.isnan(points).any():
            raise undefined_phi_error(int(np.isnan(points).any(axis=1).argmax()))
        low, span = _height_range(points[:, 2], mesh[..., 2])

        def rescaled(lifted: Floats) -> Floats:
            return (lifted - (0, 0, low, 0)) / (1, 1, span, 1)

        def visible_curves(lines: Floats) -> Curves:
            curves = polylines(rescaled(lines)[..., :3])
            return curves.where(np.abs(curves.points[:, 2] - 0.5) <= 0.5 + _ROUNDING)

        self.z_title, self.points = height.title, rescaled(points)[:, :3]
        """`z_title` names the height z. It is empty where Φ is linear, and nothing rises."""
        self.grid_lines, self.rim = map(visible_curves, (lifted(_square_grid()), mesh[-1:]))
        """The plane's grid and the disc's edge, carried onto the surface."""
        cells = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2)
        cells = rescaled(cells.reshape(-1, 4, 4))
        normals = np.cross(cells[:, 2, :3] - cells[:, 0, :3], cells[:, 3, :3] - cells[:, 1, :3])
        self.slopes = np.nan_to_num(-normals[:, :2] / normals[:, 2:])
        """The gradient of the height on each patch."""
        self.floor_parts = {0: (whole := Polygons.of(cells))}
        """The patches where f is positive (1) and negative (−1); with no boundary, all (0)."""
        self.contours: dict[int, Curves] = {}
        """Where f is −1, 0 and 1, on the surface."""
        self.plane: Floats | None = None
        """(a₁, a₂, c, b), with f = a·x + cz + b."""
        if optimum:
            self.floor_parts = {side: whole.clip(side * whole.corners[:, 3]) for side in (-1, 1)}
            for level in (-1, 0, 1):
                curves = level_curves(mesh[..., 0], mesh[..., 1], mesh[..., 3], level)
                on = rescaled(lifted(curves.points))[:, :3]
                self.contours[level] = Curves(on, curves.joined).where(np.isfinite(on[:, 2]))
            here, *beside = height.linear_part(middle + unit * np.array([[0, 0], [1, 0], [0, 1]]))
            c, b = height.weight * span, here + height.weight * low
            self.plane = np.array([*(beside - here), c, b])
        kept = -_ROUNDING, 1 + _ROUNDING
        self.surface_parts = {
            side: part.clip_between(2, *kept) for side, part in self.floor_parts.items()
        }
        """As `floor_parts`, but cut off where the surface rises too far."""

    @property
    def plane_corners(self) -> Floats:
        """The corners of the part of the plane f = 0 that is drawn."""
        if self.plane is None:
            return np.empty((0, 3))
        low, high = np.array([[-1, -1, -0.05], [1, 1, 1.05]])
        return plane_in_box(self.plane[:3], self.plane[3], low, high)


@dataclass(frozen=True)
class _Height:
    title: str
    at: Callable[[Floats], Floats]
    weight: float = 0.0
    """f(x) = weight · at(x) + linear_part(x)."""
    linear_part: Callable[[Floats], Floats] = lambda X: np.zeros(len(X))


def kernel_with_height(height: str) -> Kernel:
    """The kernel whose feature map is Φ(x) = (x₁, x₂, height)."""
    return Kernel("transform", phi=["x1", "x2", height])


def height_formula(kernel: Kernel) -> str | None:
    """The formula for z, if the kernel is Φ(x) = (x₁, x₂, z); otherwise None."""
    *floor, last = kernel.phi_formulas
    return last if kernel.name == "transform" and floor == ["x1", "x2"] else None


def _height(kernel: Kernel, optimum: Optimum | None, samples: Floats) -> _Height:
    """The height z as a function of x, with the terms that make f linear in (x₁, x₂, z)."""
    family = kernel.family
    if optimum and not isinstance(optimum.boundary, Hyperplane):
        f, norm = optimum.boundary, optimum.norm
        return _Height(
            "z = Φ(x) along w", lambda X: (f(X) - f.b) / norm, norm, lambda X: np.full(len(X), f.b)
        )
    w = optimum.boundary.weights if optimum else None
    curved = _is_nonlinear(kernel, samples) if family.has_feature_map else None
    if curved is None or (curved.sum() > 1 and (w is None or not w[curved].any())):
        raise InputError(
            "With this kernel the height z is measured along w. It cannot be drawn while the "
            "answer is missing or hidden, or while the decision boundary is straight."
        )
    weights, b = (np.zeros(len(curved)), 0.0) if w is None or not optimum else (w, optimum.b)
    direction, title = np.ones(curved.sum()), ""
    if curved.sum() > 1:  # of the two ways along w, the one that makes a paraboloid of x₁² + x₂²
        direction = weights[curved] / np.linalg.norm(weights[curved])
        direction *= np.sign(direction.sum()) or 1
        title = "z = Φ(x) along w" if curved.all() else "z = Φ(x)'s curved part, along w"
    elif curved.any():
        title = f"z = {pretty_formula(kernel.phi_formulas[int(curved.argmax())])}"
    return _Height(
        title,
        lambda X: family.feature_map(X)[:, curved] @ direction,
        float(weights[curved] @ direction),
        lambda X: family.feature_map(X)[:, ~curved] @ weights[~curved] + b,
    )


def _is_nonlinear(kernel: Kernel, samples: Floats) -> Mask:
    """The coordinates of Φ that no plane fits, among the points or near the origin."""
    X = np.vstack([samples, _PROBES])
    Z = kernel.family.feature_map(X)
    defined = np.isfinite(Z).all(axis=0)
    Z = np.where(defined, Z, 0)
    basis = np.linalg.qr(np.column_stack([np.ones(len(X)), X - X.mean(axis=0)]))[0]
    misses = np.abs(Z - basis @ (basis.T @ Z)).max(axis=0)
    return np.asarray(~defined | (misses > _LINEAR_TOL * np.abs(Z).max(axis=0)))


def _height_range(points: Floats, surface: Floats) -> tuple[float, float]:
    """The lowest height that is drawn, and the span: the whole surface, unless it runs away."""
    surface = surface[np.isfinite(surface)]
    if not len(every := np.append(points, surface)):
        return 0.0, 1.0
    low, high = every.min(), every.max()
    quartile_gap = np.ptp(np.percentile(surface, [25, 75])) if len(surface) else 0
    if len(points) and (room := _HEADROOM * np.ptp(points)) > _FLAT_TOL * quartile_gap:
        low, high = max(low, points.min() - room), min(high, points.max() + room)
    return float(low), float(high - low) or 1.0


def _polar_grid() -> Floats:
    angles = np.linspace(0, 2 * np.pi, _SPOKES + 1)
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(np.multiply.outer(np.linspace(0, 1, _RINGS + 1), around))


def _square_grid() -> Floats:
    """Chords of the unit disc, along each axis."""
    offsets = np.linspace(-1, 1, _GRID_LINES + 2)[1:-1, None]
    along = np.sqrt(1 - offsets**2) * np.linspace(-1, 1, _SAMPLES)
    chords = np.stack(np.broadcast_arrays(along, offsets), axis=-1)
    return np.concatenate([chords, chords[..., ::-1]])
