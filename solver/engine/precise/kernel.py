"""Computes the kernel matrix K, its Cholesky factor and the decision function f in arbitrary
precision, for problems where double precision fails. β stands for αy."""

from dataclasses import dataclass
from functools import partial

import gmpy2
import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Expansion, Hyperplane, Precise
from marginlab.solver.general import GeneralProblem
from marginlab.solver.kernels import Kernel, Polynomial, RadialBasis

from .formula import typed_kernel
from .numbers import Budget, Number, Numbers, as_typed, power_of_two, rough_product, rounded, times

_exp = np.frompyfunc(gmpy2.exp, 1, 1)


def _points(kernel: Kernel, X: Floats) -> Numbers:
    """The points in higher precision, for `_gram`. A typed Φ is applied first, in doubles."""
    family = kernel.family
    points: Numbers = as_typed(
        X if isinstance(family, Polynomial) or not family.explicit else family.features(X)
    )
    return points


def _gram(kernel: Kernel, A: Numbers, b: Numbers) -> Numbers:
    """K(a, b) for each row of A."""
    if isinstance(kernel.family, RadialBasis):
        apart = A - b
        return np.asarray(_exp((apart * apart).sum(axis=1) * -kernel.gamma))
    if isinstance(kernel.family, Polynomial):
        return (times(A, b) * kernel.gamma + kernel.coef0) ** kernel.degree
    return times(A, b) if kernel.family.explicit else typed_kernel(kernel, A, b)


def _features(kernel: Kernel, points: Numbers) -> Numbers:
    return kernel.family.features(points) if isinstance(kernel.family, Polynomial) else points


class Indefinite(Exception):
    """K has a negative eigenvalue that is too small for double precision to show."""


class PreciseGram:
    """The kernel matrix, divided by its largest value, `peak`. Where Σαy = 0 allows it, the origin
    of feature space is moved to the first point."""

    def __init__(self, problem: GeneralProblem) -> None:
        self.problem, self.points = problem, _points(problem.kernel, problem.of_rows(problem.X))
        self.diagonal = np.array([_gram(problem.kernel, x[None], x)[0] for x in self.points])
        self.origin = np.zeros(len(self.points), dtype=object)
        if problem.centred:
            self.origin = _gram(problem.kernel, self.points, self.points[0])
        self.peak = np.abs(np.append(self.diagonal, self.origin)).max() or gmpy2.mpfr(1)
        self.diagonal = (self.diagonal - 2 * self.origin + self.origin[0]) / self.peak

    def column(self, rows: Rows, row: int) -> Numbers:
        K = _gram(self.problem.kernel, self.points[rows], self.points[row])
        centred: Numbers = (K - self.origin[rows] + (self.origin[0] - self.origin[row])) / self.peak
        return centred

    def factor(self, budget: Budget) -> Numbers:
        """Z with ZZᵀ = K, by Cholesky's method with pivoting. Its columns differ hugely in size,
        but point in well-separated directions, so that rounding Z to doubles loses little."""
        n, floor = len(self.points), power_of_two(48 - gmpy2.get_context().precision)
        rows, rest = np.arange(n), self.diagonal
        Z, rank = np.zeros((n, 8), dtype=object), 0
        while len(rows) and rest[pivot := rest.argmax()] > floor:
            budget.spend(len(rows) * rank, f"factorising the kernel, column {rank + 1}")
            if rank == Z.shape[1]:
                Z = np.hstack([Z, np.zeros_like(Z)])
            column = self.column(rows, rows[pivot]) - times(Z[rows, :rank], Z[rows[pivot], :rank])
            Z[rows, rank] = column = column * gmpy2.rec_sqrt(rest[pivot])
            rows, rest, rank = (
                np.delete(rows, pivot),
                np.delete(rest - column * column, pivot),
                rank + 1,
            )
        if len(rows) and rest.min() < -power_of_two(64) * floor:
            raise Indefinite
        return Z[:, : max(rank, 1)]

    def boundary(self, beta: Numbers, b: Number, unit: Number) -> Boundary:
        """f, from β and b in this K's terms, and the unit of f. It is in double precision where
        that is enough."""
        problem, support = self.problem, beta.nonzero()[0]
        kernel, bits = problem.kernel, gmpy2.get_context().precision
        points, beta = self.points[support], beta[support] / self.peak * unit
        b = b - beta @ self.origin[support]
        if not kernel.family.listed(problem.X.shape[1]):
            f = _Sum(kernel, bits, beta, b, points)
            if kernel.family.explicit or kernel.family.definite:
                return Precise(f.at_points, f.on_grid, None, float(b), kernel)
            rough = Expansion(rounded(points), rounded(beta), float(b), kernel, np.inf, 0.0)
            return Precise(f.at_points, partial(_on_grid, rough, f), None, float(b), kernel)
        Z, noise = _features(kernel, points), power_of_two(-100) * unit
        weights = times(Z.T, beta)
        sizes = np.abs(weights) * np.abs(Z).max(axis=0, initial=0)
        reach = np.abs(beta).max(initial=0) * self.peak * self.diagonal.max() / unit
        weights[sizes < noise * min(1, reach)] = 0
        b = b if abs(b) > noise else 0
        if not isinstance(kernel.family, Polynomial) or EPS * sizes.sum() < tolerances.TOUCH * unit:
            return Hyperplane(rounded(weights), float(b), kernel)
        f = _Sum(kernel, bits, weights, b, None)
        return Precise(f.at_points, f.on_grid, rounded(weights), float(b), kernel)


def _on_grid(rough: Expansion, f: "_Sum", xs: Floats, ys: Floats) -> Floats:
    """f on a grid for a typed K, in higher precision only at the nodes where doubles are too
    rough."""
    nodes = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
    values = rough(nodes)
    blurred = EPS * rough.term_sizes(nodes) > 1e-3 * np.maximum(np.abs(values), abs(rough.b))
    values[blurred] = f.at_points(nodes[blurred])
    return values.reshape(len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class _Sum:
    """f as a sum over support vectors or, without them, over the coordinates of Φ."""

    kernel: Kernel
    bits: int
    coefficients: Numbers
    b: Number
    vectors: Numbers | None

    def at_points(self, X: Floats) -> Floats:
        f = np.empty(len(X))
        step = 1 if self.vectors is not None else 200
        with gmpy2.context(precision=self.bits):
            for start in range(0, len(X), step):
                report_progress("Evaluating f in higher precision")
                points = _points(self.kernel, X[start : start + step])
                if self.vectors is None:
                    terms = _features(self.kernel, points)
                else:
                    terms = _gram(self.kernel, self.vectors, points[0])[None]
                f[start : start + step] = terms @ self.coefficients + self.b
        return f

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f on a grid in the plane, where each term is a function of x₁ times one of x₂."""
        kernel, family = self.kernel, self.kernel.family
        with gmpy2.context(precision=self.bits):
            x1, x2 = as_typed(xs)[:, None], as_typed(ys)[:, None]
            if self.vectors is not None:
                across = [_gram(kernel, x1, vector[:1]) for vector in self.vectors]
                up = [_gram(kernel, x2, vector[1:]) for vector in self.vectors]
                terms = np.reshape(up, (-1, len(ys))).T * self.coefficients
            else:
                assert isinstance(family, Polynomial)
                powers = range(kernel.degree + 1)
                table = np.zeros((len(powers), len(powers)), dtype=object)
                for (factors, c), w in zip(
                    family.terms(2, gmpy2.mpfr), self.coefficients, strict=True
                ):
                    table[factors.count(1), factors.count(0)] = c * w
                across = [x1[:, 0] ** i for i in powers]
                terms = np.hstack([x2**j for j in powers]) @ table
            terms = np.column_stack([terms, np.full(len(ys), self.b)])
            return rough_product(terms, np.array([*across, x1[:, 0] ** 0]))
