"""The decision function f restricted to a 2-D plane in input space, for plotting data that do not
have exactly two features."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.kernels import Kernel, PolynomialKernel, RBFKernel

_COARSE_NODES = 64  # nodes each way, where f has no form that a slice keeps
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Slice:
    """The decision function `whole` on the plane through `origin` that the two rows of `basis`
    span. Call it with coordinates in that plane, of shape (n, 2)."""

    whole: Boundary
    origin: Floats
    basis: Floats

    @property
    def kernel(self) -> Kernel:
        return self.whole.kernel

    def __call__(self, places: Floats) -> Floats:
        blocks = np.array_split(places, len(places) * len(self.origin) // _CELLS_AT_ONCE + 1)
        return np.concatenate([self.whole(self.origin + each @ self.basis) for each in blocks])

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f on the grid, of shape (len(ys), len(xs)), interpolated from a coarser grid."""
        if not self.basis[1].any():  # a number line
            return np.tile(self(np.column_stack([xs, xs])), (len(ys), 1))
        if isinstance(self.kernel.family, PolynomialKernel):  # so many values fix it exactly
            nodes, spread = chebpts1(self.kernel.degree + 1), _polynomial_interpolation
        else:
            nodes, spread = np.linspace(-1, 1, min(_COARSE_NODES, len(xs))), _linear_interpolation
        ends = np.array([xs[[0, -1]], ys[[0, -1]]])
        middle, half = ends.mean(axis=1), np.ptp(ends, axis=1) / 2
        places = middle + half * np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2)
        values = self(places).reshape(len(nodes), -1)
        values = spread(nodes, values, (ys - middle[1]) / half[1])
        return spread(nodes, values.T, (xs - middle[0]) / half[0]).T.copy()


PlotFunction: TypeAlias = Boundary | Slice
"""An f of the two coordinates that a plot shows."""


def _polynomial_interpolation(nodes: Floats, values: Floats, at: Floats) -> Floats:
    degree = len(nodes) - 1
    return np.asarray(chebvander(at, degree) @ np.linalg.solve(chebvander(nodes, degree), values))


def _linear_interpolation(nodes: Floats, values: Floats, at: Floats) -> Floats:
    return np.column_stack([np.interp(at, nodes, column) for column in values.T])


def restrict_to_plane(f: Boundary, origin: Floats, basis: Floats) -> PlotFunction:
    """z ↦ f(origin + z₁·basis[0] + z₂·basis[1]), for a basis of orthogonal unit vectors."""
    if f.kernel.is_linear and f.weights is not None:
        return Hyperplane(basis @ f.weights, float(f(origin[None])[0]))
    bumps = isinstance(f.kernel.family, RBFKernel) and basis[1].any()
    if not (bumps and isinstance(f, KernelSum)):
        return Slice(f, origin, basis)
    # A slice of a Gaussian bump is a lower bump of the same width.
    centres = (f.vectors - origin) @ basis.T
    away = ((f.vectors - origin - centres @ basis) ** 2).sum(axis=1)
    heights = f.coefficients * np.exp(-f.kernel.gamma * away)
    return KernelSum(centres, heights, f.b, f.kernel, math.inf, 1.0)
