"""Exact arithmetic: the rationals with a few square roots adjoined. Only this file uses sympy.

sympy is handed numbers and trees, never text: its parser runs what it reads.
"""

import ast
import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.surds import Surd, as_typed, square_root
from marginlab.solver.basics.watch import checkpoint

from .values import NoExactForm, Value

Number: TypeAlias = Any
"""An element of a field. It has + − × / and is false only if 0; ask the field for its sign."""
Numbers: TypeAlias = NDArray[Any]
Powers: TypeAlias = tuple[int, ...]
"""A monomial's variables, each as often as its power: (0, 0, 1) is x₁²x₂."""

MAX_DIGITS = 2000
"""So that a product of two such numbers is within what Python will print."""
_MAX_BITS = MAX_DIGITS / math.log10(2)
_MAX_WORK = 4e6  # operations on small fractions: some seconds
_MAX_ROOTS = 3
_MAX_DEGREE, _MAX_TERMS = 20, 2000


class Field:
    """Floats, for the problems that have no exact form. `ExactField` has the same methods."""

    def number(self, typed: float) -> Number:
        return float(typed)

    def numbers(self, typed: NDArray[np.float64]) -> Numbers:
        return np.array([self.number(each) for each in typed.flat], object).reshape(typed.shape)

    def sign(self, number: Number) -> int:
        return int(number > 0) - int(number < 0)

    def total(self, terms: Numbers) -> Number:
        """Their sum, which is 0 where only rounding is left."""
        return terms.sum() * (abs(terms.sum()) > 1e-12 * np.abs(terms).sum())

    def least(self, numbers: Iterable[Number]) -> Number:
        return reduce(lambda a, b: a if self.sign(a - b) <= 0 else b, numbers)

    def greatest(self, numbers: Iterable[Number]) -> Number:
        return -self.least(-number for number in numbers)

    def value(self, number: Number, decimal: bool = False) -> Value:
        return Value(float(number))

    def root(self, square: Number, times: Number = 1) -> Value:
        """times · √square"""
        return Value(times * math.sqrt(square))

    def spend(self, operations: int, sample: Iterable[Number] = ()) -> None:
        """Announce work on numbers like these, which may be cancelled or refused."""


class ExactField(Field):
    def __init__(self, surds: Iterable[Surd]) -> None:
        """The least field that holds these numbers."""
        from gmpy2 import mpq

        generators, radicands = [], {1}
        for r in sorted({r for surd in surds for r, _ in surd.terms}):
            if r not in radicands:
                generators.append(r)
                radicands |= {r * s // math.gcd(r, s) ** 2 for s in radicands}
            if len(generators) > _MAX_ROOTS:
                raise NoExactForm(f"Exact values allow up to {_MAX_ROOTS} unrelated square roots.")
        self._rationals, self._roots = mpq, {1: mpq(1)}
        self._powers = [Surd.of({1: Fraction(1)})]
        """An element is a polynomial in one primitive element, whose powers these are."""
        self._work = 0.0
        if generators:
            import sympy  # most homework has no root in it, and need not wait for this

            self._rationals, domain = (
                sympy.QQ,
                sympy.QQ.algebraic_field(*map(sympy.sqrt, generators)),
            )
            self._roots = {r: domain.from_sympy(sympy.sqrt(r)) for r in radicands}
            self._powers = [_surd(domain.ext.as_expr() ** k) for k in range(len(radicands))]

    def number(self, typed: float | Surd) -> Number:
        surd = typed if isinstance(typed, Surd) else as_typed(typed)
        terms = (self._roots[r] * self._rationals(*c.as_integer_ratio()) for r, c in surd.terms)
        return sum(terms, self._roots[1] * 0)

    def sign(self, number: Number) -> int:
        return super().sign(self._surd(number).approximation() if len(self._powers) > 1 else number)

    def total(self, terms: Numbers) -> Number:
        return terms.sum()

    def value(self, number: Number, decimal: bool = False) -> Value:
        self.spend(0, [number])
        surd = self._surd(number)
        return Value(float(surd), surd, decimal=decimal)

    def root(self, square: Number, times: Number = 1) -> Value:
        self.spend(0, [square, times])
        inner, factor = self._surd(square), self._surd(times)
        root = _denested(inner) if inner.rational is None else square_root(inner.rational)
        if root is None and factor.terms:
            whole = self.value(square * times * times).surd
            return Value(float(factor) * math.sqrt(inner), whole, root=True)
        surd = factor if root is None else root * factor
        return Value(float(surd), surd)

    def spend(self, operations: int, sample: Iterable[Number] = ()) -> None:
        checkpoint("Solving exactly")
        bits = max(
            (
                max(c.numerator.bit_length(), c.denominator.bit_length())
                for number in sample
                for c in self._coefficients(number)
            ),
            default=0,
        )
        self._work += operations * (1 + bits / 200) * (1 if len(self._powers) == 1 else 10)
        if bits > _MAX_BITS:
            raise NoExactForm(f"Exact work was cancelled: its numbers pass {MAX_DIGITS:,} digits.")
        if self._work > _MAX_WORK:
            raise NoExactForm(
                "Exact work was cancelled: it grew too large. "
                "Fewer points, or coordinates with fewer digits, would help."
            )

    def _coefficients(self, number: Number) -> list[Any]:
        return number.to_list()[::-1] if hasattr(number, "to_list") else [number]

    def _surd(self, number: Number) -> Surd:
        terms: dict[int, Fraction] = {}
        for c, power in zip(self._coefficients(number), self._powers, strict=False):
            for r, share in power.terms:
                terms[r] = terms.get(r, 0) + share * Fraction(int(c.numerator), int(c.denominator))
        return Surd.of(terms)


def polynomial(tree: ast.expr, variables: tuple[str, ...] = ()) -> dict[Powers, Surd]:
    """A parsed formula, multiplied out. Its variables are these, or else x1, x2, …"""
    import sympy

    columns: dict[Any, int] = {}

    def built(node: ast.expr) -> tuple[Any, float]:
        """An expression, and a bound on its degree, in which a power of a number counts too."""
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return sympy.Rational(*Fraction(repr(number)).as_integer_ratio()), 0
            case ast.Name(id=name) if name not in ("pi", "e"):
                column = variables.index(name) if variables else int(name[1:] or 1) - 1
                columns[symbol := sympy.Symbol(f"x{column}")] = column
                return symbol, 1
            case ast.UnaryOp(op=op, operand=operand):
                a, degree = built(operand)
                return (-a if isinstance(op, ast.USub) else a), degree
            case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
                a, degree = built(argument)
                return sympy.sqrt(a), degree
            case ast.BinOp(left=left, op=op, right=right):
                (a, p), (b, q) = built(left), built(right)
                match op:
                    case ast.Add() | ast.Sub():
                        return (a + b if isinstance(op, ast.Add) else a - b), max(p, q)
                    case ast.Mult():
                        return a * b, p + q
                    case ast.Div() if b.is_number:
                        return a * sympy.radsimp(1 / b), max(p, q)
                    case ast.Pow() if b.is_Rational and max(p, 1) * abs(b) <= _MAX_DEGREE:
                        return a**b, max(p, 1) * abs(float(b))
        raise _not_polynomial()

    expression, degree = built(tree)
    symbols = sorted(columns, key=columns.__getitem__)
    if not symbols:
        return {(): _surd(expression)}
    if not expression.is_polynomial(*symbols):
        raise _not_polynomial()
    if math.comb(math.ceil(degree) + len(symbols), len(symbols)) > _MAX_TERMS:
        raise NoExactForm("Exact work was cancelled: the formula has too many terms.")
    return {
        tuple(columns[x] for x, k in zip(symbols, powers, strict=True) for _ in range(k)): _surd(c)
        for powers, c in sympy.Poly(expression, *symbols).terms()
    }


def _not_polynomial() -> NoExactForm:
    return NoExactForm(
        f"Exact values need a formula that is a polynomial, of degree up to {_MAX_DEGREE}, "
        "whose coefficients are fractions and square roots."
    )


def _surd(expression: Any) -> Surd:
    terms = {}
    for root, c in expression.expand().as_coefficients_dict().items():
        if not ((root**2).is_Integer and root.is_positive and c.is_Rational):
            raise _not_polynomial()
        terms[int(root**2)] = Fraction(int(c.p), int(c.q))
    return Surd.of(terms)


@lru_cache(maxsize=16)
def _denested(square: Surd) -> Surd | None:
    """√(3 + 2√2) is 1 + √2. None where the root does not simplify, or its numbers are long."""
    import sympy

    if any(abs(c.numerator) * c.denominator > 10**15 for _, c in square.terms):
        return None
    terms = (sympy.Rational(*c.as_integer_ratio()) * sympy.sqrt(r) for r, c in square.terms)
    try:
        return _surd(sympy.sqrtdenest(sympy.sqrt(sympy.Add(*terms))))
    except NoExactForm:
        return None
