"""Evaluates the decision function f on a 2-D grid for the contour plot, quickly enough for every
frame. A *bump* is one RBF term of f, and a *node* is one point of the grid."""

import math

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from scipy.special import comb

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane, KernelSum
from marginlab.solver.kernels import PolynomialKernel, RBFKernel

from .slices import PlotFunction, Slice

_BLOCK_SIZE = 256  # neighbouring support vectors whose bumps are summed at once
_MAX_DIRECT_EXPONENTIALS = 60_000  # exponentials; up to this many, the plain sum is the quickest
_MAX_VALUE = 1e150  # larger values of f are clipped, so that their products stay finite


def rbf_width(f: PlotFunction) -> float | None:
    """If f is a sum of Gaussian bumps, the distance at which each has fallen to 1/e."""
    return float(f.kernel.gamma**-0.5) if isinstance(f.kernel.family, RBFKernel) else None


def rbf_reach(f: KernelSum, width: float) -> float:
    """The distance past which the bumps add less than 1e-13 to f."""
    return width * math.sqrt(30 + math.log1p(np.abs(f.coefficients).sum()))


def kernel_values_per_node(f: PlotFunction) -> int:
    """How many kernel values each node of a grid takes; 0 where the nodes share their work."""
    whole = f.whole if isinstance(f, Slice) else f
    shared = isinstance(f.kernel.family, PolynomialKernel | RBFKernel)
    return len(whole.vectors) if isinstance(whole, KernelSum) and not shared else 0


def evaluate_on_grid(f: PlotFunction, xs: Floats, ys: Floats) -> Floats:
    """f on the grid of ascending xs and ys, of shape (ys, xs). NaN where Φ is undefined."""
    family = f.kernel.family
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(f, Hyperplane) and f.kernel.is_linear:
            values = f.weights[0] * xs + (f.weights[1] * ys + f.b)[:, None]
        elif isinstance(f, Hyperplane) and isinstance(family, PolynomialKernel):
            values = _polynomial_on_grid(f, family, xs, ys)
        elif isinstance(f, KernelSum) and len(f.vectors) and (width := rbf_width(f)):
            values = _rbf_on_grid(f, width, xs, ys)
        else:
            values = f.on_grid(xs, ys)
    return np.asarray(values.clip(-_MAX_VALUE, _MAX_VALUE, out=values))


def _polynomial_on_grid(f: Hyperplane, family: PolynomialKernel, xs: Floats, ys: Floats) -> Floats:
    powers = np.arange(f.kernel.degree + 1)
    table = np.zeros((len(powers), len(powers)))
    for (i, j, factor), weight in zip(family.monomials(), f.weights, strict=True):
        table[j, i] = factor * weight
    table[0, 0] += f.b
    # Far from the origin the terms all but cancel. Expanding about a corner of the grid lets
    # them cancel once, instead of differently at each node, which would roughen the curves.
    factors = []
    for nodes in (ys, xs):
        start = np.clip(0, nodes[0], nodes[-1])
        shift = comb(powers, powers[:, None]) * start ** np.maximum(powers - powers[:, None], 0)
        table = (shift @ table).T
        factors.append(np.vander(nodes - start, len(powers), increasing=True))
    return np.asarray(factors[0] @ table @ factors[1].T)


def _rbf_on_grid(f: KernelSum, width: float, xs: Floats, ys: Floats) -> Floats:
    if len(f.vectors) * (len(xs) + len(ys)) <= _MAX_DIRECT_EXPONENTIALS:
        return f.on_grid(xs, ys)
    reach = rbf_reach(f, width)
    low, high = f.vectors.min(axis=0) - reach, f.vectors.max(axis=0) + reach
    xs, spread_x = _interpolation_nodes(xs.clip(low[0], high[0]), width)  # f is b beyond
    ys, spread_y = _interpolation_nodes(ys.clip(low[1], high[1]), width)
    # Bumps wider than the data are stored less 1, so they don't end at their reach.
    values = f.on_grid(xs, ys) if width > f.diameter else _truncated_rbf_on_grid(f, reach, xs, ys)
    if spread_x is not None:
        values = values @ spread_x.T
    return values if spread_y is None else spread_y @ values


def _interpolation_nodes(nodes: Floats, width: float) -> tuple[Floats, Floats | None]:
    """Chebyshev points that fix a sum of bumps to 13 digits, and the matrix that spreads their
    values to the nodes; or the nodes themselves, if that would save nothing."""
    middle, half = (nodes[-1] + nodes[0]) / 2, (nodes[-1] - nodes[0]) / 2
    count = math.ceil(10.5 * half / width + 12 * (half / width) ** (1 / 6)) + 2
    if half == 0 or 1.5 * count > len(nodes):
        return nodes, None
    points = middle + half * chebpts1(count)
    if not np.diff(points).all():  # the grid is as fine as floating point goes
        return nodes, None
    # Far from the origin the points are rounded, so the basis is taken where they really are.
    known, wanted = (chebvander((x - middle) / half, count - 1) for x in (points, nodes))
    return points, wanted @ np.linalg.inv(known)


def _truncated_rbf_on_grid(f: KernelSum, reach: float, xs: Floats, ys: Floats) -> Floats:
    """An RBF sum on the grid. Each block of terms is added only where it reaches."""
    values, family, A = np.full((len(ys), len(xs)), f.b), f.kernel.family, f.vectors
    rows = (np.abs(A - A.clip((xs[0], ys[0]), (xs[-1], ys[-1]))) < reach).all(axis=1).nonzero()[0]
    if not len(rows):
        return values
    parts = math.ceil(math.sqrt(len(rows) / _BLOCK_SIZE))
    for strip in np.array_split(rows[A[rows, 0].argsort()], parts):
        for block in np.array_split(strip[A[strip, 1].argsort()], parts):
            ends = np.array([A[block].min(axis=0) - reach, A[block].max(axis=0) + reach])
            across, up = slice(*xs.searchsorted(ends[:, 0])), slice(*ys.searchsorted(ends[:, 1]))
            values[up, across] += family.sum_on_grid(
                A[block], f.coefficients[block], xs[across], ys[up], f.diameter
            )
    return values
