"""Converts an SVM problem's points, C, feature map Φ and kernel K to fractions and square roots, so
that `kkt.py` can solve it exactly."""

import numpy as np

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.basics.surds import exact_as_typed
from marginlab.solver.kernels import CustomKernel, PolynomialKernel
from marginlab.solver.problem import Problem

from .arithmetic import Arithmetic, ExactArithmetic, Number, Numbers
from .polynomials import ExactPolynomial, Powers, expand_polynomial
from .printable import NoExactForm

MAX_POINTS = 200
_MAX_X_SIZE = 20_000
_MAX_MONOMIALS = 100
"""A polynomial kernel with more monomials than this is handled through K, without Φ."""


class ExactProblem:
    """An SVM's data in the numbers of `arithmetic`, which are exact or else floats.

    Arrays have an entry for each *row*, which is one constraint yₙf(xₙ) ≥ rₙ − ξₙ; a regression
    point has two. If Φ is explicit, its jth coordinate is √`squared_scales[j]` times the polynomial
    `coordinates[j]`, whose values are column j of Z. So K = Z·diag(`squared_scales`)·Zᵀ is computed
    without those roots."""

    def __init__(
        self, problem: Problem, arithmetic: Arithmetic, formulas: list[ExactPolynomial]
    ) -> None:
        self.problem, self.arithmetic = problem, arithmetic
        self.general = general = problem.kind.reduce(problem)
        self._X = general.repeat_for_rows(general.X)
        self.X, self.y = arithmetic.convert_array(self._X), arithmetic.convert_array(general.y)
        self.rows = list(range(n := len(self.y)))
        self.rho = arithmetic.convert(general.rho)
        targets = np.zeros(n) if general.targets is None else general.targets
        self.r = self.y * arithmetic.convert_array(targets) + self.rho
        self.costs: Numbers | None = None
        """Each row's Cₙ; None for the hard margin."""
        if problem.C is not None:
            weights = np.ones(n) if general.weights is None else general.weights
            self.costs = arithmetic.convert_array(weights) * arithmetic.convert(problem.C)
        self.upper_bounds: list[Number | None] = [None] * n
        self.ridge = arithmetic.convert_array(np.zeros(n))
        """What squared slack adds to the diagonal of K: 1/(2Cₙ)."""
        if self.costs is not None and problem.squared_loss:
            self.ridge = 1 / (2 * self.costs)
        elif self.costs is not None:
            self.upper_bounds = list(self.costs)
        self._formulas = formulas
        self.coordinates, squared_scales = self._feature_coordinates()
        self.squared_scales = np.array(squared_scales, object)
        self.Z = self._polynomial_values()

    def gram(self, rows: list[int], columns: list[int]) -> Numbers:
        """The Gram matrix K between the points of `rows` and the points of `columns`."""
        kernel, arithmetic = self.problem.kernel, self.arithmetic
        if not isinstance(arithmetic, ExactArithmetic):
            return kernel.family.gram(self._X[rows], self._X[columns]).astype(object)
        vectors = self.Z if kernel.name == "transform" else self.X
        arithmetic.count_work(len(rows) * len(columns) * (vectors.shape[1] + 2), vectors[0])
        dot: Numbers = vectors[rows].dot(vectors[columns].T)
        if kernel.name == "poly":
            gamma, coef0 = map(arithmetic.convert, (kernel.gamma, kernel.coef0))
            return np.asarray((dot * gamma + coef0) ** kernel.degree)
        if kernel.name == "custom":
            squared_norms = (self.X * self.X).sum(axis=1)
            squared = np.add.outer(squared_norms[rows], squared_norms[columns]) - dot * 2
            terms = [
                dot ** powers.count(0) * squared ** (powers.count(1) // 2) * arithmetic.convert(c)
                for powers, c in self._formulas[0].items()
            ]
            return np.asarray(sum(terms))
        return dot

    def f_without_bias(self, alpha: Numbers) -> Numbers:
        """w·Φ(xₙ) for every row, where w = ΣαₘyₘΦ(xₘ)."""
        support = [n for n in self.rows if alpha[n]] or [0]
        beta = (alpha * self.y)[support]
        self.arithmetic.count_work(self.Z.size * 2 or len(self.y) * len(support), beta)
        if self.coordinates:
            return np.asarray(self.Z.dot(beta.dot(self.Z[support]) * self.squared_scales))
        return np.asarray(self.gram(self.rows, support).dot(beta))

    def _feature_coordinates(self) -> tuple[list[dict[Powers, Number]], list[Number]]:
        """`coordinates` and `squared_scales`, which are both empty if Φ is not explicit."""
        kernel, arithmetic, d = self.problem.kernel, self.arithmetic, self.problem.d
        one = arithmetic.convert(1)
        if kernel.is_linear:
            return [{(j,): one} for j in range(d)], [one] * d
        if kernel.name == "transform":  # in floats, Φ is not multiplied out, and so has no terms
            formulas = self._formulas or [{} for _ in kernel.phi_formulas]
            terms = [{powers: arithmetic.convert(c) for powers, c in f.items()} for f in formulas]
            return terms, [one] * len(terms)
        family = kernel.family
        if not isinstance(family, PolynomialKernel) or family.dimension(d) > _MAX_MONOMIALS:
            return [], []
        monomials = list(family.squared_terms(d, arithmetic.convert))
        return [{powers: one} for powers, _ in monomials], [square for _, square in monomials]

    def _polynomial_values(self) -> Numbers:
        """Z: the value of each polynomial in `coordinates` at each row's point."""
        if self.coordinates and not self.coordinates[0]:
            return self.problem.kernel.family.feature_map(self._X).astype(object)
        Z = self.arithmetic.convert_array(np.zeros((len(self.y), len(self.coordinates))))
        for j, coordinate in enumerate(self.coordinates):
            for powers, c in coordinate.items():
                self.arithmetic.count_work(len(self.y) * len(powers), self.X[0, list(powers)])
                Z[:, j] += self.X[:, list(powers)].prod(axis=1) * c
        return Z


def is_quick_to_solve_exactly(problem: Problem) -> bool:
    """Whether the problem is small enough to try solving it exactly on the GUI thread."""
    return problem.kernel.name in ("linear", "poly") and problem.X.size <= 40


def exact_problem(problem: Problem) -> ExactProblem:
    """Converts the problem's floats to the exact numbers that were typed, or raises `NoExactForm`.
    The problem must be C-SVC or ε-SVR."""
    if (n := len(problem.y)) > MAX_POINTS:
        raise NoExactForm(f"Exact values are found for up to {MAX_POINTS} points; there are {n:,}.")
    if problem.X.size > _MAX_X_SIZE:
        raise NoExactForm(f"Exact values are found for up to {_MAX_X_SIZE:,} coordinates in all.")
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
                formulas.append(expand_polynomial(parse_formula(text).tree))
        case "custom":
            tree = parse_formula(kernel.formula, CustomKernel.variables).tree
            formulas = [expand_polynomial(tree, CustomKernel.variables)]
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
    return ExactProblem(problem, ExactArithmetic(surds), formulas)
