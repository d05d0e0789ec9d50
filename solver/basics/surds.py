"""Exact arithmetic on *surds*, which are sums of square roots such as (1 + √5)/2. It also recovers
the fraction or surd that a user typed from its float, so that answers can be given exactly.

Typed arithmetic is rounded to a float only once. Small fractions and surds are so rare among floats
that one which rounds to the very same float is what was meant. So only floats need to be stored.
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

_SHORT_DIGITS = 9  # a decimal of up to this many digits is taken to be what was typed
_PRECISION = 60  # decimal digits in typed arithmetic, before its one rounding to a float
_MAX_PRODUCT = 10**10  # of a fraction's two parts: one float in a million is such a fraction
# The p and s that are tried for (p + q√r)/s.
_TRIAL_P, _TRIAL_S = np.arange(-100, 101), np.arange(1, 41)[:, None]
_MAX_SQUARE = 10**4  # q²r
_MAX_DIVISOR = 10**4  # of those that are tried in factoring a radicand
_MAX_DENESTED_BITS, _MAX_DENESTED_TERMS = 64, 8  # the longest surd whose square root is sought


@dataclass(frozen=True)
class Surd:
    """Σ c√r over its terms (r, c). Each r is different and has no square factor; no c is 0.

    Its arithmetic is exact, with other surds and with whole numbers.
    """

    terms: tuple[tuple[int, Fraction], ...]

    @staticmethod
    def from_terms(coefficients: dict[int, Fraction]) -> "Surd":
        return Surd(tuple(sorted((r, c) for r, c in coefficients.items() if c)))

    @property
    def rational(self) -> Fraction | None:
        if any(r > 1 for r, _ in self.terms):
            return None
        return self.terms[0][1] if self.terms else Fraction(0)

    def approximation(self) -> Fraction:
        """A fraction that is right to 100 bits, however much the terms cancel."""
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

    @property
    def bits(self) -> int:
        """The length of the longest numerator or denominator."""
        return max((n.bit_length() for _, c in self.terms for n in c.as_integer_ratio()), default=0)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __neg__(self) -> "Surd":
        return Surd(tuple((r, -c) for r, c in self.terms))

    def __add__(self, other: "Surd | int") -> "Surd":
        if not isinstance(other, Surd | int):
            return NotImplemented  # an array then adds this to each of its entries
        terms = dict(self.terms)
        for r, c in _as_surd(other).terms:
            terms[r] = terms.get(r, 0) + c
        return Surd.from_terms(terms)

    def __mul__(self, other: "Surd | int") -> "Surd":
        if not isinstance(other, Surd | int):
            return NotImplemented
        terms: dict[int, Fraction] = {}
        for (r, a), (s, b) in product(self.terms, _as_surd(other).terms):
            shared = math.gcd(r, s)
            terms[r * s // shared**2] = terms.get(r * s // shared**2, 0) + a * b * shared
        return Surd.from_terms(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: "Surd | int") -> "Surd":
        return self + -other

    def __rsub__(self, other: int) -> "Surd":
        return -self + other

    def __truediv__(self, other: "Surd | int") -> "Surd":
        if not isinstance(other, Surd | int):
            return NotImplemented
        return self * _reciprocal(_as_surd(other))

    def __rtruediv__(self, other: int) -> "Surd":
        return _reciprocal(self) * other

    def __pow__(self, exponent: int) -> "Surd":
        return math.prod([self] * exponent, start=_as_surd(1))

    def sqrt(self) -> "Surd | None":
        """The square root, such as 1 + √2 for 3 + 2√2. None if it is no surd, or is too long."""
        if self.approximation() < 0:
            return None
        if self.rational is not None:
            return square_root(self.rational)
        if self.bits > _MAX_DENESTED_BITS or len(self.terms) > _MAX_DENESTED_TERMS:
            return None
        # If (p + q)² = a + b, where b = 2pq, then p² − q² = √(a² − b²).
        a, b = self.split_by_radical()
        simpler = math.lcm(*(r for r, _ in self.terms)) // self._radical_factor()
        difference = (a * a - b * b).sqrt()
        if difference is None or any(simpler % r for r, _ in difference.terms):
            return None
        p = ((a + difference) / 2).sqrt()
        return p + b / (2 * p) if p else None

    def split_by_radical(self) -> tuple["Surd", "Surd"]:
        """Two surds a and b whose sum is this one, and for which a² − b² has one root fewer."""
        radical = self._radical_factor()
        b = Surd(tuple((r, c) for r, c in self.terms if r % radical == 0))
        return self - b, b

    def _radical_factor(self) -> int:
        """A number above 1 that, for each radicand r, either divides r or is coprime to it."""
        radical = self.terms[-1][0]
        for r, _ in self.terms:
            if (shared := math.gcd(radical, r)) > 1:
                radical = shared
        return radical

    def __str__(self) -> str:
        """As it is typed: 4/5, 3*sqrt(57)/38, (1+sqrt(5))/2."""
        bottom = math.lcm(*(c.denominator for _, c in self.terms))
        top = "".join(
            f"{int(c * bottom):+}" + (f"*sqrt({r})" if r > 1 else "") for r, c in self.terms
        )
        top = re.sub(r"(?<=[-+])1\*", "", top).removeprefix("+") or "0"
        if bottom == 1:
            return top
        return f"({top})/{bottom}" if len(self.terms) > 1 else f"{top}/{bottom}"


def _as_surd(number: Surd | int) -> Surd:
    return number if isinstance(number, Surd) else Surd.from_terms({1: Fraction(number)})


@lru_cache(maxsize=16)  # a whole row is divided by one pivot
def _reciprocal(number: Surd) -> Surd:
    """The reciprocal, by 1/(a + b) = (a − b)/(a² − b²) until the denominator is rational."""
    if number.rational is not None:
        return Surd.from_terms({1: 1 / number.rational})
    a, b = number.split_by_radical()
    return (a - b) * _reciprocal(a * a - b * b)


def exact_as_typed(value: float) -> Surd:
    """The small fraction or surd that rounds to this very float, or else its shortest decimal."""
    return closed_form(value) or Surd.from_terms({1: Fraction(repr(float(value)))})


@lru_cache(maxsize=4096)
def closed_form(value: float) -> Surd | None:
    """The small fraction or surd that rounds to this very float, unless a short decimal does."""
    if not math.isfinite(value) or float(f"{value:.{_SHORT_DIGITS}g}") == value:
        return None
    if (fraction := _small_fraction(value)) is not None and float(fraction) == value:
        return Surd.from_terms({1: fraction})
    if not 1e-4 < abs(value) < 1e4:
        return None
    # x = (p + q√r)/s leaves (sx − p)² whole. With p = 0, x² is a fraction, for a larger s too.
    rest = _TRIAL_S * value - _TRIAL_P
    square = rest * rest
    whole = np.abs(square - square.round()) <= 16 * EPS * (np.abs(rest) + 100) * np.abs(rest)
    trials = [
        (Fraction(int(_TRIAL_P[j]), i + 1), Fraction(round(square[i, j]), (i + 1) ** 2))
        for i, j in np.argwhere(whole & (square > 1.5) & (square < _MAX_SQUARE)).tolist()
    ]
    for rational, radicand in [(Fraction(0), _small_fraction(value * value)), *trials]:
        if radicand and radicand.numerator * radicand.denominator <= _MAX_PRODUCT // 100:
            [(r, c)] = square_root(radicand).terms
            surd = Surd.from_terms({1: rational, r: c if value > rational else -c})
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
    """√square. Factoring is slow, so a huge radicand may keep the square of a large prime."""
    (a, r), (b, s) = map(_extract_square_factor, square.as_integer_ratio())
    return Surd.from_terms({r * s: Fraction(a, b * s)})


def _extract_square_factor(number: int) -> tuple[int, int]:
    """The whole numbers q and r for which √number = q√r, with r as small as can be found."""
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


def decimal_quotient(top: float, bottom: float) -> float:
    """top/bottom for the decimals as typed, rounded once, so that 0.1/0.3 is 1/3."""
    if not 0 < abs(top / bottom) < math.inf:
        return top / bottom
    return float(Fraction(repr(top)) / Fraction(repr(bottom)))


def evaluate_arithmetic(text: str) -> float:
    """Numbers joined by + − × / ^ and √, rounded once. Raises ValueError or ArithmeticError."""
    with localcontext(prec=_PRECISION):
        return float(_evaluate_node(parse_formula(text).tree))


def _evaluate_node(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Decimal(repr(number))
        case ast.UnaryOp(op=op, operand=operand):
            return _evaluate_node(operand) * (-1 if isinstance(op, ast.USub) else 1)
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return _evaluate_node(argument).sqrt()
        case ast.BinOp(left=left, op=op, right=right):
            a, b = _evaluate_node(left), _evaluate_node(right)
            match op:
                case ast.Mult():
                    return a * b
                case ast.Div():
                    return a / b
                case ast.Pow():
                    return a**b
            total = a + b if isinstance(op, ast.Add) else a - b
            cancelled = abs(total) <= abs(a).scaleb(5 - _PRECISION)  # as in √2·√2 − 2
            return Decimal(0) if cancelled else total
    raise ValueError("not arithmetic")
