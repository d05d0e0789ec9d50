"""Converts an SVM problem's points, C, feature map Φ and kernel K to fractions and square roots, so
that `kkt.py` can solve it exactly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.basics.surds import exact_as_typed
from marginlab.solver.kernels import CustomKernel, PolynomialKernel
from marginlab.solver.problem import Problem

from .field import ExactField, Number, NumberField, Numbers
from .polynomials import Powers, Terms, multiply_out
from .values import NoExactForm

MAX_POINTS = 200
_MAX_CELLS = 20_000
_MAX_MONOMIALS = 100
"""A polynomial kernel with more monomials than this is handled through K, without Φ."""


class Coordinate(NamedTuple):
    """One coordinate of Φ: √square times a polynomial. K has only the square, so the root need
    not be in the field."""

    square: Number
    terms: dict[Powers, Number]


class ExactProblem:
    """The problem of `general.py`, in the arithmetic of a `NumberField`. Arrays have an entry for
    each *row*, where row n is the constraint yₙf(xₙ) ≥ rₙ − ξₙ. Where Φ is listed, K =
    Z·diag(squares)·Zᵀ, and Z holds the value of each coordinate's polynomial."""

    def __init__(self, problem: Problem, field: NumberField, formulas: list[Terms]) -> None:
        self.problem, self.field = problem, field
        self.general = general = problem.kind.reduce(problem)
        self._X = general.repeat_for_rows(general.X)
        self.X, self.y = field.numbers(self._X), field.numbers(general.y)
        self.n = n = len(self.y)
        self.rho = field.number(general.rho)
        targets = np.zeros(n) if general.targets is None else general.targets
        self.r = self.y * field.numbers(targets) + self.rho
        self.costs: Numbers | None = None
        """Cₙ; None for the hard margin."""
        if problem.C is not None:
            weights = np.ones(n) if general.weights is None else general.weights
            self.costs = field.numbers(weights) * field.number(problem.C)
        self.upper = [None] * n if self.costs is None or problem.squared_loss else list(self.costs)
        self.ridge = field.numbers(np.zeros(n))
        """What squared slack adds to the diagonal of K: 1/(2Cₙ)."""
        if problem.squared_loss and self.costs is not None:
            self.ridge = field.numbers(np.full(n, 0.5)) / self.costs
        self._formulas = formulas
        self.coordinates = self._coordinates()
        self.squares = np.array([each.square for each in self.coordinates], object)
        self.Z = self._features()

    def gram(self, rows: Sequence[int], columns: Sequence[int]) -> Numbers:
        """K between the points of these rows and those of these other rows."""
        kernel, field = self.problem.kernel, self.field
        rows, columns = list(rows), list(columns)
        if not isinstance(field, ExactField):
            return kernel.family.gram(self._X[rows], self._X[columns]).astype(object)
        table = self.Z if kernel.name == "transform" else self.X
        field.spend(len(rows) * len(columns) * (table.shape[1] + 2), table[0])
        dot: Numbers = table[rows].dot(table[columns].T)
        if kernel.name == "poly":
            inner: Numbers = dot * field.number(kernel.gamma) + field.number(kernel.coef0)
            return inner**kernel.degree
        if kernel.name == "custom":
            lengths = (self.X * self.X).sum(axis=1)
            squared = np.add.outer(lengths[rows], lengths[columns]) - dot * 2
            terms = [
                dot ** powers.count(0) * squared ** (powers.count(1) // 2) * field.number(c)
                for powers, c in self._formulas[0].items()
            ]
            return np.asarray(sum(terms))
        return dot

    def scores(self, alpha: Numbers) -> Numbers:
        """w·Φ(xₙ) for every row, where w = ΣαₘyₘΦ(xₘ)."""
        support = [n for n in range(self.n) if alpha[n]] or [0]
        beta = (alpha * self.y)[support]
        self.field.spend(self.Z.size * 2 or self.n * len(support), beta)
        if self.coordinates:
            return np.asarray(self.Z.dot(beta.dot(self.Z[support]) * self.squares))
        return np.asarray(self.gram(range(self.n), support).dot(beta))

    def _coordinates(self) -> list[Coordinate]:
        kernel, field, d = self.problem.kernel, self.field, self.problem.d
        one = field.number(1)
        if kernel.is_linear:
            return [Coordinate(one, {(j,): one}) for j in range(d)]
        if kernel.name == "transform":  # in floats, Φ is not multiplied out, and so has no terms
            formulas = self._formulas or [{} for _ in kernel.phi_formulas]
            terms = ({powers: field.number(c) for powers, c in f.items()} for f in formulas)
            return [Coordinate(one, each) for each in terms]
        family = kernel.family
        if not isinstance(family, PolynomialKernel) or family.dimension(d) > _MAX_MONOMIALS:
            return []
        monomials = family.squared_terms(d, field.number)
        return [Coordinate(square, {powers: one}) for powers, square in monomials]

    def _features(self) -> Numbers:
        if self.coordinates and not self.coordinates[0].terms:
            return self.problem.kernel.family.feature_map(self._X).astype(object)
        Z = self.field.numbers(np.zeros((self.n, len(self.coordinates))))
        for j, coordinate in enumerate(self.coordinates):
            for powers, c in coordinate.terms.items():
                self.field.spend(self.n * len(powers), self.X[0, list(powers)])
                Z[:, j] += self.X[:, list(powers)].prod(axis=1) * c
        return Z


def is_quick(problem: Problem) -> bool:
    """Whether the problem is so small that its exact answer may be tried on the window's thread."""
    return problem.kernel.name in ("linear", "poly") and problem.X.size <= 40


def float_problem(problem: Problem) -> ExactProblem:
    return ExactProblem(problem, NumberField(), [])


def exact_problem(problem: Problem) -> ExactProblem:
    """The problem as it was typed. Raises `NoExactForm` if it has no exact form. It must meet
    `needs.SOLVABLE_BY_HAND`."""
    if (n := len(problem.y)) > MAX_POINTS:
        raise NoExactForm(f"Exact values are found for up to {MAX_POINTS} points; there are {n:,}.")
    if problem.X.size > _MAX_CELLS:
        raise NoExactForm(f"Exact values are found for up to {_MAX_CELLS:,} coordinates in all.")
    kernel, formulas = problem.kernel, []
    typed = [*problem.X.flat, problem.C or 1, *(() if problem.weights is None else problem.weights)]
    if problem.is_regression:
        typed += [*problem.y, problem.epsilon]
    match kernel.name:
        case "poly":
            typed += [kernel.gamma, kernel.coef0]
        case "transform":
            for text in kernel.phi_formulas:
                report_progress("Multiplying out Φ")
                formulas.append(multiply_out(parse_formula(text).tree))
        case "custom":
            tree = parse_formula(kernel.formula, CustomKernel.variables).tree
            formulas = [multiply_out(tree, CustomKernel.variables)]
            if any(powers.count(1) % 2 for powers in formulas[0]):
                raise NoExactForm("Exact values need a K with only even powers of dist.")
        case name if name != "linear":
            raise NoExactForm(
                f"With the {kernel.family.title} kernel there is no exact form to give. "
                "That needs a linear or polynomial kernel or Φ."
            )
    surds = [c for formula in formulas for c in formula.values()]
    for value in set(typed):
        report_progress("Reading the points exactly")
        surds.append(exact_as_typed(value))
    return ExactProblem(problem, ExactField(surds), formulas)
