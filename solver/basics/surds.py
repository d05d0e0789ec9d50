"""The number that a float was typed as: 4.7, 1/3 or (1 + √5)/2.

Typed arithmetic is rounded to a float only once. So few small fractions and surds exist, beside
the number of floats, that one which rounds to the very same float is what was meant. Scenes, files
and undo therefore carry floats alone.
"""

import ast
import math
import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from .arrays import EPS
from .formula import parse_formula

_SHORT_DIGITS = 9
_MAX_PRODUCT = 10**10  # of a fraction's two parts: one float in a million is such a fraction
# The p and s that are tried for (p + q√r)/s.
_P, _S = np.arange(-100, 101), np.arange(1, 41)[:, None]
_MAX_SQUARE = 10**4  # q²r
_MAX_DIVISOR = 10**4


@dataclass(frozen=True)
class Surd:
    """Σ c√r over its terms (r, c). Each r is different and has no square factor; no c is 0."""

    terms: tuple[tuple[int, Fraction], ...]

    @staticmethod
    def of(coefficients: dict[int, Fraction]) -> "Surd":
        return Surd(tuple(sorted((r, c) for r, c in coefficients.items() if c)))

    @property
    def rational(self) -> Fraction | None:
        if any(r > 1 for r, _ in self.terms):
            return None
        return self.terms[0][1] if self.terms else Fraction(0)

    def approximation(self) -> Fraction:
        """Right to 100 bits, however much the terms cancel."""
        if self.rational is not None:
            return self.rational
        bits, size = 128, sum(abs(c) for _, c in self.terms)
        while True:
            scaled = Fraction(sum(c * math.isqrt(r << 2 * bits) for r, c in self.terms))
            if abs(scaled) >= size * 2**100:
                return scaled / (1 << bits)
            bits *= 2

    def __float__(self) -> float:
        return float(self.approximation())

    def __neg__(self) -> "Surd":
        return Surd(tuple((r, -c) for r, c in self.terms))

    def __mul__(self, other: "Surd") -> "Surd":
        terms: dict[int, Fraction] = {}
        for (r, a), (s, b) in product(self.terms, other.terms):
            shared = math.gcd(r, s)
            terms[r * s // shared**2] = terms.get(r * s // shared**2, 0) + a * b * shared
        return Surd.of(terms)

    def __str__(self) -> str:
        """As it is typed: 4/5, 3*sqrt(57)/38, (1+sqrt(5))/2."""
        bottom = math.lcm(*(c.denominator for _, c in self.terms))
        top = "".join(f"{int(c * bottom):+}" + (f"*sqrt({r})" * (r > 1)) for r, c in self.terms)
        top = re.sub(r"(?<=[-+])1\*", "", top).removeprefix("+") or "0"
        if bottom == 1:
            return top
        return f"({top})/{bottom}" if len(self.terms) > 1 else f"{top}/{bottom}"


def as_typed(value: float) -> Surd:
    """The small fraction or surd that rounds to this very float, or else its shortest decimal."""
    return closed_form(value) or Surd.of({1: Fraction(repr(float(value)))})


@lru_cache(maxsize=4096)
def closed_form(value: float) -> Surd | None:
    """The small fraction or surd that rounds to this very float, unless a short decimal does."""
    if not math.isfinite(value) or float(f"{value:.{_SHORT_DIGITS}g}") == value:
        return None
    if (fraction := _small_fraction(value)) is not None and float(fraction) == value:
        return Surd.of({1: fraction})
    if not 1e-4 < abs(value) < 1e4:
        return None
    # x = (p + q√r)/s leaves (sx − p)² whole. With p = 0, x² is a fraction, for a larger s too.
    rest = _S * value - _P
    square = rest * rest
    whole = np.abs(square - square.round()) <= 16 * EPS * (np.abs(rest) + 100) * np.abs(rest)
    trials = [
        (Fraction(int(_P[j]), i + 1), Fraction(round(square[i, j]), (i + 1) ** 2))
        for i, j in np.argwhere(whole & (square > 1.5) & (square < _MAX_SQUARE)).tolist()
    ]
    for rational, radicand in [(Fraction(0), _small_fraction(value * value)), *trials]:
        if radicand and radicand.numerator * radicand.denominator <= _MAX_PRODUCT // 100:
            [(r, c)] = square_root(radicand).terms
            surd = Surd.of({1: rational, r: c if value > rational else -c})
            if r > 1 and float(surd) == value:
                return surd
    return None


def _small_fraction(value: float) -> Fraction | None:
    if not 1 / _MAX_PRODUCT <= abs(value) <= _MAX_PRODUCT:
        return None
    fraction = Fraction(value).limit_denominator(math.isqrt(int(_MAX_PRODUCT / abs(value))))
    return fraction if abs(fraction - value) <= 4 * EPS * abs(value) else None


@lru_cache(maxsize=256)
def square_root(square: Fraction) -> Surd:
    """Factoring is slow, so a huge radicand may keep the square of a large prime."""
    (a, r), (b, s) = map(_split, square.as_integer_ratio())
    return Surd.of({r * s: Fraction(a, b * s)})


def _split(number: int) -> tuple[int, int]:
    """q and r with √number = q√r."""
    q = r = 1
    for divisor in range(2, _MAX_DIVISOR):
        if divisor**3 > number:
            break
        while number % divisor**2 == 0:
            number, q = number // divisor**2, q * divisor
        if number % divisor == 0:
            number, r = number // divisor, r * divisor
    root = math.isqrt(number)
    return (q * root, r) if root * root == number else (q, r * number)


def quotient(top: float, bottom: float) -> float:
    """Of the decimals as typed, rounded once, so that 0.1/0.3 is 1/3."""
    if not 0 < abs(top / bottom) < math.inf:
        return top / bottom
    return float(Fraction(repr(top)) / Fraction(repr(bottom)))


def calculate(text: str) -> float:
    """Numbers joined by + − × / ^ and √, rounded once. Raises ValueError or ArithmeticError."""
    with localcontext(prec=60):
        return float(_calculated(parse_formula(text).tree))


def _calculated(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Decimal(repr(number))
        case ast.UnaryOp(op=op, operand=operand):
            return _calculated(operand) * (-1 if isinstance(op, ast.USub) else 1)
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return _calculated(argument).sqrt()
        case ast.BinOp(left=left, op=op, right=right):
            a, b = _calculated(left), _calculated(right)
            match op:
                case ast.Mult():
                    return a * b
                case ast.Div():
                    return a / b
                case ast.Pow():
                    return a**b
            total = a + b if isinstance(op, ast.Add) else a - b
            return total if abs(total) > abs(a).scaleb(-55) else Decimal(0)  # as in √2·√2 − 2
    raise ValueError("not arithmetic")
