"""The arithmetic in which an SVM is solved exactly, with a limit on the work. Its numbers are
fractions and `Surd`s, which are sums of fractions times square roots, such as 1/2 + 3√2. The same
interface also works in floats, so that a problem with no exact form can still be worked through."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cmp_to_key
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.progress import report_progress
from marginlab.solver.basics.surds import Surd, exact_as_typed

from .printable import NoExactForm, PrintableNumber

Number: TypeAlias = Any
"""A float, a fraction or a `Surd`. Only + − × / are common to them; compare with `sign`."""
Numbers: TypeAlias = NDArray[Any]

MAX_DIGITS = 2000
"""The longest exact number. A product of two is still within what Python will print."""
_MAX_BITS = MAX_DIGITS / math.log10(2)
_MAX_WORK = 4e6  # operations on small fractions: some seconds
_MAX_ROOTS = 3
_CANCELLATION_TOLERANCE = 1e-12  # a sum of floats this small beside its terms is rounding error


def sign(number: Number) -> int:
    value = number.approximation() if isinstance(number, Surd) else number
    return int(value > 0) - int(value < 0)


@cmp_to_key
def exact_order(a: Number, b: Number) -> int:
    """The `key` with which `min` and `max` compare `Number`s."""
    return sign(a - b)


class Arithmetic:
    """Arithmetic in floats, for a problem with no exact form. `ExactArithmetic` overrides it."""

    def convert(self, typed: float | Surd) -> Number:
        """Returns a number of the user's problem as a `Number` of this arithmetic."""
        return float(typed)

    def convert_array(self, typed: NDArray[np.float64]) -> Numbers:
        return np.array([self.convert(each) for each in typed.flat], object).reshape(typed.shape)

    def sum(self, terms: Iterable[Number]) -> Number:
        """The sum of the terms, snapped to 0 if they cancel to within rounding error."""
        total = sum(terms := list(terms))
        return total if abs(total) > _CANCELLATION_TOLERANCE * sum(map(abs, terms)) else 0.0

    def printable(self, number: Number, decimal: bool = False) -> PrintableNumber:
        """The number, ready to print. With `decimal`, 47/10 is written as 4.7."""
        return PrintableNumber(float(number))

    def printables(self, numbers: Iterable[Number]) -> tuple[PrintableNumber, ...]:
        return tuple(map(self.printable, numbers))

    def printable_root(self, square: Number, times: Number = 1) -> PrintableNumber:
        """times · √square, ready to print."""
        return PrintableNumber(times * math.sqrt(square))

    def count_work(self, operations: int, sample: Iterable[Number] = ()) -> None:
        """Counts operations on numbers like `sample`, and raises `NoExactForm` past the limit."""


class ExactArithmetic(Arithmetic):
    """Exact arithmetic on `Surd`s, or on gmpy2's much quicker fractions if no root is needed."""

    def __init__(self, surds: Iterable[Surd]) -> None:
        """Chooses the quickest number type that can hold these surds and their products."""
        from gmpy2 import mpq

        radicands = {1}
        for r in {r for surd in surds for r, _ in surd.terms}:
            radicands |= {r * s // math.gcd(r, s) ** 2 for s in radicands}
            if len(radicands) > 2**_MAX_ROOTS:
                raise NoExactForm(f"Exact values allow up to {_MAX_ROOTS} unrelated square roots.")
        self._fraction_type = mpq if len(radicands) == 1 else None
        self._work_per_operation = 1 if self._fraction_type else 4 * len(radicands) ** 2
        self._work = 0.0

    def convert(self, typed: float | Surd) -> Number:
        surd = typed if isinstance(typed, Surd) else exact_as_typed(typed)
        return self._fraction_type(surd.rational) if self._fraction_type else surd

    def sum(self, terms: Iterable[Number]) -> Number:
        return sum(terms)

    def printable(self, number: Number, decimal: bool = False) -> PrintableNumber:
        self.count_work(0, [number])
        surd = _as_surd(number)
        return PrintableNumber(float(surd), surd, as_decimal=decimal)

    def printable_root(self, square: Number, times: Number = 1) -> PrintableNumber:
        self.count_work(0, [square, times])
        inner, factor = _as_surd(square), _as_surd(times)
        if (root := inner.sqrt()) is None and factor:
            whole = self.printable(square * times * times).surd
            return PrintableNumber(float(factor) * math.sqrt(inner), whole, is_root=True)
        surd = factor if root is None else root * factor
        return PrintableNumber(float(surd), surd)

    def count_work(self, operations: int, sample: Iterable[Number] = ()) -> None:
        report_progress("Solving exactly")
        bits = max(map(_bits, sample), default=0)
        self._work += operations * (1 + bits / 200) * self._work_per_operation
        if bits > _MAX_BITS:
            raise NoExactForm(f"Exact work was cancelled: its numbers pass {MAX_DIGITS:,} digits.")
        if self._work > _MAX_WORK:
            raise NoExactForm(
                "Exact work was cancelled: it grew too large. "
                "Fewer points, or coordinates with fewer digits, would help."
            )


def _as_surd(number: Number) -> Surd:
    if isinstance(number, Surd):
        return number
    return Surd.from_terms({1: Fraction(int(number.numerator), int(number.denominator))})


def _bits(number: Number) -> int:
    if isinstance(number, Surd):
        return number.bits
    return int(max(number.numerator.bit_length(), number.denominator.bit_length()))
