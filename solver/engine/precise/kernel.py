"""Computes the kernel matrix K, its Cholesky factor and the decision function f in arbitrary
precision, for problems where double precision fails. β stands for αy, a *row* is one margin
constraint, and a *typed* kernel or feature map Φ is a formula that the user entered."""

import ast
from dataclasses import dataclass
from functools import partial
from typing import Any

import gmpy2
import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.formula import OPERATORS, parse_formula
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum, PreciseFunction
from marginlab.solver.general import GeneralProblem
from marginlab.solver.kernels import CustomKernel, Kernel, PolynomialKernel, RBFKernel
from marginlab.solver.solution import FailureCause

from .numbers import BigFloats, Budget, Unsolved, from_decimals, matvec, power_of_two, to_floats

_GRID_ACCURACY = 1e-3  # of f: enough to draw its contours
_to_mpz = np.frompyfunc(gmpy2.mpz, 1, 1)
_exp = np.frompyfunc(gmpy2.exp, 1, 1)


def _precise_points(kernel: Kernel, X: Floats) -> BigFloats:
    """The points in higher precision. A typed Φ is applied first, in doubles."""
    family = kernel.family
    if family.has_feature_map and not isinstance(family, PolynomialKernel):
        X = family.feature_map(X)
    return np.asarray(from_decimals(X))


def _kernel_column(kernel: Kernel, A: BigFloats, b: BigFloats) -> BigFloats:
    """K(a, b) for each row of A."""
    if isinstance(kernel.family, RBFKernel):
        apart = A - b
        return np.asarray(_exp((apart * apart).sum(axis=1) * -kernel.gamma))
    if isinstance(kernel.family, PolynomialKernel):
        return (matvec(A, b) * kernel.gamma + kernel.coef0) ** kernel.degree
    dot = matvec(A, b)
    if kernel.family.has_feature_map:
        return dot
    if not isinstance(kernel.family, CustomKernel):  # the sigmoid kernel
        argument = dot * from_decimals(kernel.gamma) + from_decimals(kernel.coef0)
        return np.asarray(_elementwise("tanh")(argument))
    values = {"dot": dot, "dist": _elementwise("sqrt")(((A - b) ** 2).sum(axis=1))}
    values |= {"pi": gmpy2.const_pi(), "e": gmpy2.exp(1)}
    tree = parse_formula(kernel.formula, CustomKernel.variables).tree
    return np.asarray(0 * dot + _evaluate(tree, values))


def _elementwise(name: str) -> Any:
    """gmpy2's function of this name, for arrays."""
    if name == "abs":
        return np.abs
    return np.frompyfunc(getattr(gmpy2, name.replace("ln", "log")), 1, 1)


def _evaluate(node: ast.expr, values: dict[str, Any]) -> Any:
    """The value of a formula's tree, which `parse_formula` has checked to be arithmetic."""
    match node:
        case ast.Name(id=name):
            return values[name]
        case ast.UnaryOp(op=op, operand=operand):
            return OPERATORS[type(op)](_evaluate(operand, values))
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](_evaluate(left, values), _evaluate(right, values))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return _elementwise(name)(_evaluate(argument, values))
    return from_decimals(ast.literal_eval(node))


def _feature_map(kernel: Kernel, points: BigFloats) -> BigFloats:
    family = kernel.family
    return family.feature_map(points) if isinstance(family, PolynomialKernel) else points


class PreciseGram:
    """The kernel matrix, divided by its largest value, `max_value`. Where Σαy = 0 allows it, the
    origin of feature space is moved to the first point, and `origin` holds each K(xₙ, x₀)."""

    def __init__(self, problem: GeneralProblem) -> None:
        self.problem, kernel = problem, problem.kernel
        self.points = _precise_points(kernel, problem.repeat_for_rows(problem.X))
        self.diagonal = np.array([_kernel_column(kernel, x[None], x)[0] for x in self.points])
        self.origin = np.zeros(len(self.points), dtype=object)
        if problem.can_be_centred:
            self.origin = _kernel_column(kernel, self.points, self.points[0])
        self.max_value = np.abs(np.append(self.diagonal, self.origin)).max() or gmpy2.mpfr(1)
        self.diagonal = (self.diagonal - 2 * self.origin + self.origin[0]) / self.max_value

    def column(self, rows: Rows, row: int) -> BigFloats:
        """The entries of K between each of `rows` and `row`."""
        K = _kernel_column(self.problem.kernel, self.points[rows], self.points[row])
        centred: BigFloats = K - self.origin[rows] + (self.origin[0] - self.origin[row])
        return np.asarray(centred / self.max_value)

    def cholesky_factor(self, budget: Budget) -> BigFloats:
        """Z with ZZᵀ = K, by Cholesky's method with pivoting. The columns of Z differ hugely in
        size but point in well-separated directions, so that rounding Z to doubles loses little."""
        n, floor = len(self.points), power_of_two(48 - gmpy2.get_context().precision)
        rows, rest = np.arange(n), self.diagonal
        Z, rank = np.zeros((n, 8), dtype=object), 0
        while len(rows) and rest[pivot := rest.argmax()] > floor:
            budget.spend(len(rows) * rank, f"Factorising the kernel, column {rank + 1}")
            if rank == Z.shape[1]:
                Z = np.hstack([Z, np.zeros_like(Z)])
            column = self.column(rows, rows[pivot]) - matvec(Z[rows, :rank], Z[rows[pivot], :rank])
            Z[rows, rank] = column = column * gmpy2.rec_sqrt(rest[pivot])
            rows, rest = np.delete(rows, pivot), np.delete(rest - column * column, pivot)
            rank += 1
        if len(rows) and rest.min() < -power_of_two(64) * floor:
            # K has a negative eigenvalue that was too small for double precision to show.
            raise Unsolved(FailureCause.ROUNDING)
        return Z[:, : max(rank, 1)]

    def boundary(self, beta: BigFloats, b: gmpy2.mpfr, unit: gmpy2.mpfr) -> Boundary:
        """The decision function in the user's units. `beta` is for the scaled K, `b` for the moved
        origin, and `unit` is the unit of f. Negligible weights on Φ are snapped to 0."""
        problem, support = self.problem, beta.nonzero()[0]
        kernel, bits = problem.kernel, gmpy2.get_context().precision
        points, beta = self.points[support], beta[support] / self.max_value * unit
        b = b - beta @ self.origin[support]
        if not kernel.family.uses_feature_map(problem.X.shape[1]):
            f = _DecisionSum(kernel, bits, beta, b, points)
            if kernel.family.has_feature_map or kernel.family.is_strictly_definite:
                return PreciseFunction(f.at_points, f.on_grid, None, float(b), kernel)
            rough = KernelSum(to_floats(points), to_floats(beta), float(b), kernel, np.inf, 0.0)
            on_grid = partial(_mixed_precision_grid, rough, f)
            return PreciseFunction(f.at_points, on_grid, None, float(b), kernel)
        Z, noise = _feature_map(kernel, points), power_of_two(-100) * unit
        weights = matvec(Z.T, beta)
        term_sizes = np.abs(weights) * np.abs(Z).max(axis=0, initial=0)
        f_size = np.abs(beta).max(initial=0) * self.max_value * self.diagonal.max() / unit
        weights[term_sizes < noise * min(1, f_size)] = 0
        b = b if abs(b) > noise else 0
        doubles_suffice = EPS * term_sizes.sum() < tolerances.SAME_POSITION * unit
        if doubles_suffice or not isinstance(kernel.family, PolynomialKernel):
            return Hyperplane(to_floats(weights), float(b), kernel)
        f = _DecisionSum(kernel, bits, weights, b, None)
        return PreciseFunction(f.at_points, f.on_grid, to_floats(weights), float(b), kernel)


def _mixed_precision_grid(rough: KernelSum, f: "_DecisionSum", xs: Floats, ys: Floats) -> Floats:
    """f on a grid for a typed K, in higher precision only where doubles are too rough."""
    nodes = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
    values = rough(nodes)
    allowed = _GRID_ACCURACY * np.maximum(np.abs(values), abs(rough.b))
    inexact = EPS * rough.term_sizes(nodes) > allowed
    values[inexact] = f.at_points(nodes[inexact])
    return values.reshape(len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class _DecisionSum:
    """f(x) = ΣcₙK(vₙ, x) + b over the support `vectors` v, or c·Φ(x) + b if `vectors` is None."""

    kernel: Kernel
    bits: int
    coefficients: BigFloats
    b: gmpy2.mpfr
    vectors: BigFloats | None

    def at_points(self, X: Floats) -> Floats:
        f = np.empty(len(X))
        step = 1 if self.vectors is not None else 200
        with gmpy2.context(precision=self.bits):
            for start in range(0, len(X), step):
                report_progress("Evaluating f in higher precision")
                points = _precise_points(self.kernel, X[start : start + step])
                if self.vectors is None:
                    terms = _feature_map(self.kernel, points)
                else:
                    terms = _kernel_column(self.kernel, self.vectors, points[0])[None]
                f[start : start + step] = terms @ self.coefficients + self.b
        return f

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f on a grid in the plane, where each term is a function of x₁ times one of x₂."""
        kernel, family = self.kernel, self.kernel.family
        with gmpy2.context(precision=self.bits):
            x1, x2 = from_decimals(xs)[:, None], from_decimals(ys)[:, None]
            if self.vectors is not None:
                across = [_kernel_column(kernel, x1, vector[:1]) for vector in self.vectors]
                up = [_kernel_column(kernel, x2, vector[1:]) for vector in self.vectors]
                terms = np.reshape(up, (-1, len(ys))).T * self.coefficients
            else:
                assert isinstance(family, PolynomialKernel)
                powers = range(kernel.degree + 1)
                table = np.zeros((len(powers), len(powers)), dtype=object)
                monomials = family.terms(2, gmpy2.mpfr)
                for (factors, c), w in zip(monomials, self.coefficients, strict=True):
                    table[factors.count(1), factors.count(0)] = c * w
                across = [x1[:, 0] ** i for i in powers]
                terms = np.hstack([x2**j for j in powers]) @ table
            terms = np.column_stack([terms, np.full(len(ys), self.b)])
            return _fixed_point_matmul(terms, np.array([*across, x1[:, 0] ** 0]))


def _fixed_point_matmul(A: BigFloats, B: BigFloats) -> Floats:
    """A @ B to within about 1e-9, however far its terms cancel. Each row of B is packed into one
    long fixed-point integer, so that a single multiplication scales the whole row."""
    sizes = np.abs(B).max(axis=1) + power_of_two(-2000)
    A, B = A * sizes, B / sizes[:, None]
    fraction = 40
    point_bits = fraction + max(0, int(gmpy2.get_exp(np.abs(A).sum(axis=1).max())))
    slot_bits = point_bits + point_bits + 4
    left, right = _to_mpz(A * power_of_two(fraction)), _to_mpz((B + 1) * power_of_two(point_bits))
    packed = np.array([gmpy2.pack(row.tolist(), slot_bits) for row in right], dtype=object)
    ones, half = gmpy2.pack([1] * B.shape[1], slot_bits), 1 << (slot_bits - 1)
    product = np.empty((len(A), B.shape[1]), dtype=object)
    for row, factors in enumerate(left):
        report_progress("Evaluating f in higher precision")
        # Adding half a slot keeps each sum positive, so that none borrows from its neighbour.
        total = factors @ packed + (half - (factors.sum() << point_bits)) * ones
        product[row] = gmpy2.unpack(total, slot_bits)
    return to_floats(((product - half) >> point_bits) * power_of_two(-fraction))
