"""Parses the numbers that users type, and formats numbers as decimals or fractions for display."""

import math
from bisect import bisect
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from .arrays import Floats
from .errors import InputError
from .surds import closed_form, decimal_quotient, evaluate_arithmetic

MAX_DENOMINATOR = 1000
_ROUNDING = 1e-13  # the relative error that a few operations on floats leave


class ExactForms:
    """Maps the floats of an SVM's solution to their exact forms, such as “5/18” or “√2”."""

    def __init__(self, texts: Mapping[float, str], family: str = "", note: str = "") -> None:
        """`texts` maps each float to its exact form, or to "" if that is too long to read."""
        self._texts, self._floats = texts, sorted(texts)
        self.alpha_family, self.inexact_note = family, note
        """Sentences that give every optimal α, and that say why some value is not exact."""

    def text(self, value: float) -> str | None:
        """The exact form of the known float that equals `value` up to rounding, or else None."""
        place = bisect(self._floats, value)
        neighbours = self._floats[max(0, place - 1) : place + 1]
        nearest = min(neighbours, key=lambda x: abs(x - value), default=0)
        return self._texts.get(nearest) if math.isclose(nearest, value, rel_tol=_ROUNDING) else None


Fractions: TypeAlias = bool | ExactForms
"""How to write numbers: as decimals (False), as fractions where they seem to be (True), or by the
exact forms that are known."""


def parse_number(text: str) -> float:
    """Read 2.5, 2,5, −1/3, 1e-3, 2^-5, inf, √2 or (1 + sqrt(5))/2."""
    plain = text.replace("−", "-").replace(",", ".").replace("∞", "inf")
    top, slash, bottom = plain.partition("/")
    try:
        if "√" in plain or "^" in plain or "sqrt" in plain.lower():
            value = evaluate_arithmetic(plain)
        else:
            value = decimal_quotient(float(top), float(bottom)) if slash else float(top)
    except ZeroDivisionError:
        raise InputError(f"“{text}” divides by zero.") from None
    except (ValueError, ArithmeticError):
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text}” is not a number. Type one like 2.5, 2,5, 1/3 or sqrt(2).")
    return value


def as_fraction(value: float) -> Fraction | None:
    """The small fraction that `value` is, up to rounding; None for a near miss.

    The distance allowed shrinks for large values, so that fewer than one arbitrary number
    in a million is that close to a fraction by chance.
    """
    if not math.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    return fraction if abs(value - fraction) <= _ROUNDING * min(abs(value), 10) else None


def without_rounding_noise(values: Floats) -> Floats:
    """The values, with a short decimal where only rounding differs: 0.5 for 0.49999999999999994."""
    short = np.array([float(f"{value:.9g}") for value in values.tolist()]) + 0.0
    return np.where(np.abs(short - values) <= _ROUNDING * np.abs(values), short, values)


def show(value: float, fractions: Fractions = False, digits: int = 4) -> str:
    """The number in a short form for prose and formulas: 0.2778, 5/18, −1, 1.5e−07."""
    if text := _exact_form(value, fractions):
        return text
    whole = 10**digits <= abs(value) < 1e7
    return _with_unicode_signs(f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}")


def show_fixed(value: float, fractions: Fractions = False) -> str:
    """The number with four decimals, for a column. Only a true zero reads as 0."""
    if text := _exact_form(value, fractions):
        return text
    plain = value == 0 or 1e-3 <= abs(value) < 1e7
    return _with_unicode_signs(f"{value + 0.0:.4f}" if plain else f"{value:.3e}")


def _exact_form(value: float, fractions: Fractions) -> str:
    if isinstance(fractions, ExactForms) and (text := fractions.text(value)) is not None:
        return text
    fraction = as_fraction(value) if fractions else None
    return "" if fraction is None else _with_unicode_signs(str(fraction))


def show_lossless(value: float) -> str:
    """The shortest text that `parse_number` reads back as this very value."""
    decimal = repr(float(value)).removesuffix(".0")
    return str(closed_form(value) or decimal) if len(decimal) > 12 else decimal


def digits_to_distinguish(values: Collection[float]) -> int:
    """The fewest digits, from 4, with which `show` tells these values apart."""
    enough = (d for d in range(4, 17) if len({show(v, digits=d) for v in values}) == len(values))
    return next(enough, 17)


def round_to_3_digits(value: float) -> float:
    """The value rounded to three significant digits, so that a dragged value can be retyped."""
    return float(f"{value:.3g}")


def show_sum(terms: list[tuple[float, str]], fractions: Fractions = False) -> str:
    """A linear combination as text: “x₁ − 2x₂ + 1” from [(1, "x₁"), (-2, "x₂"), (1, "")]."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient == 0:
            continue
        size = show(abs(coefficient), fractions)
        if (" " in size and "/" not in size) or (symbol and ("/" in size or "e" in size)):
            size = f"({size})"
        elif symbol and size == "1":
            size = ""
        plus, minus = (" + ", " − ") if text else ("", "−")
        text += (minus if coefficient < 0 else plus) + size + symbol
    return text or "0"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def counted(count: int, noun: str) -> str:
    """The count with its noun: “1 point”, “2,500 points”."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _with_unicode_signs(text: str) -> str:
    return text.replace("-", "−").replace("inf", "∞")
