"""Expands the user's formula for a feature map or a kernel into a polynomial, so that the SVM can
be solved exactly. The coefficients are `Surd`s: sums of fractions times square roots."""

import ast
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import TypeAlias

from marginlab.solver.basics.progress import report_progress
from marginlab.solver.basics.surds import Surd

from .printable import NoExactForm

Powers: TypeAlias = tuple[int, ...]
"""A monomial's variables, each as often as its power: (0, 0, 1) is x₁²x₂."""
ExactPolynomial: TypeAlias = dict[Powers, Surd]
"""The coefficient of each monomial."""

_MAX_DEGREE = 20
_MAX_PRODUCTS = 50_000  # of two terms, in one multiplication: about a second
_MAX_COEFFICIENT_BITS = 4000
_MAX_RADICAND = 10**10  # up to here, `square_root` finds every square factor
_ONE = Surd.from_terms({1: Fraction(1)})
_NOT_POLYNOMIAL = (
    f"Exact values need a formula that is a polynomial, of degree up to {_MAX_DEGREE}, "
    "whose coefficients are fractions and square roots."
)


def expand_polynomial(node: ast.expr, variables: tuple[str, ...] = ()) -> ExactPolynomial:
    """Expands a parsed formula into a polynomial in `variables`, or by default in x1, x2, …"""
    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
            return {(): Surd.from_terms({1: Fraction(repr(number))})}
        case ast.Name(id=name) if name not in ("pi", "e"):
            column = variables.index(name) if variables else int(name[1:] or 1) - 1
            return {(column,): _ONE}
        case ast.UnaryOp(op=op, operand=operand):
            terms = expand_polynomial(operand, variables)
            return _product(terms, {(): -_ONE}) if isinstance(op, ast.USub) else terms
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return _power(expand_polynomial(argument, variables), Fraction(1, 2))
        case ast.BinOp(left=left, op=op, right=right):
            a, b = expand_polynomial(left, variables), expand_polynomial(right, variables)
            match op:
                case ast.Add():
                    return _sum(a, b)
                case ast.Sub():
                    return _sum(a, _product(b, {(): -_ONE}))
                case ast.Mult():
                    return _product(a, b)
                case ast.Div():
                    return _product(a, _power(b, Fraction(-1)))
                case ast.Pow() if (exponent := _as_constant(b).rational) is not None:
                    return _power(a, exponent)
    raise NoExactForm(_NOT_POLYNOMIAL)


def _sum(a: ExactPolynomial, b: ExactPolynomial) -> ExactPolynomial:
    total = a | {powers: c + a.get(powers, 0) for powers, c in b.items()}
    return {powers: c for powers, c in total.items() if c}


def _product(a: ExactPolynomial, b: ExactPolynomial) -> ExactPolynomial:
    sizes = [sum(len(c.terms) for c in each.values()) for each in (a, b)]
    if sizes[0] * sizes[1] > _MAX_PRODUCTS:
        raise NoExactForm("Exact work was cancelled: the formula has too many terms.")
    terms: ExactPolynomial = {}
    for (p, c), (q, d) in product(a.items(), b.items()):
        report_progress("Multiplying out the formula")
        powers = tuple(sorted(p + q))
        terms[powers] = c * d + terms.get(powers, 0)
        if len(powers) > _MAX_DEGREE or terms[powers].bits > _MAX_COEFFICIENT_BITS:
            raise NoExactForm(_NOT_POLYNOMIAL)
    return {powers: c for powers, c in terms.items() if c}


def _power(base: ExactPolynomial, exponent: Fraction) -> ExactPolynomial:
    """base ** exponent. Only a constant may have a negative exponent, or one that is a half."""
    if abs(exponent) > _MAX_DEGREE or exponent.denominator > 2:
        raise NoExactForm(_NOT_POLYNOMIAL)
    if exponent.denominator == 2:
        root = _as_constant(base).sqrt()
        if root is None or any(radicand > _MAX_RADICAND for radicand, _ in root.terms):
            raise NoExactForm(_NOT_POLYNOMIAL)
        base = {(): root}
    if exponent < 0:
        if not (divisor := _as_constant(base)) or len(divisor.terms) > 4:
            raise NoExactForm(_NOT_POLYNOMIAL)
        base = {(): 1 / divisor}
    return reduce(_product, [base] * abs(exponent.numerator), {(): _ONE})


def _as_constant(terms: ExactPolynomial) -> Surd:
    if any(terms):
        raise NoExactForm(_NOT_POLYNOMIAL)
    return terms.get((), Surd(()))
