"""Formats the numbers, vectors and equations that are filled into a lesson's text."""

from typing import Any

import numpy as np

from marginlab.solver.basics.numbers import as_fraction, counted, show, subscript

TEXT_FUNCTIONS = ("percent", "factor", "terms", "equation", "points", "counted")
"""The methods of `NumberFormatter` that a placeholder in a lesson's text can call."""

_ROUNDED_DIGITS, _MAX_EXACT_DIGITS = 3, 5
_MAX_DENOMINATOR = 100
_MAX_LISTED = 12
_ROUNDING_ERROR = 1e-11  # relative: a number this close to a short decimal is that decimal


class NumberFormatter:
    """Writes values as text. `has_rounded` is set when `number` has to drop digits."""

    def __init__(self, fractions: bool) -> None:
        self.fractions, self.has_rounded = fractions, False

    def format(self, value: Any) -> str:
        if np.ndim(value):
            return f"({', '.join(self._first_few(value))})"
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return str(value) if isinstance(value, str) else self.number(float(value))

    def number(self, value: float) -> str:
        """The number, exactly if that is short, as 0.125 or 5/18, and otherwise rounded."""
        nearest = float(f"{value:.{_MAX_EXACT_DIGITS}g}")
        short = abs(nearest - value) <= _ROUNDING_ERROR * abs(value)
        fraction = as_fraction(value)
        if fraction and fraction.denominator <= _MAX_DENOMINATOR and (self.fractions or not short):
            return show(value, fractions=True)
        self.has_rounded |= not short
        return show(value, digits=_MAX_EXACT_DIGITS if short else _ROUNDED_DIGITS)

    def _first_few(self, values: Any) -> list[str]:
        """The first few values as text, and “…” if there are more."""
        texts = [self.format(value) for value in values[:_MAX_LISTED]]
        return [*texts, "…"] if len(values) > _MAX_LISTED else texts

    def percent(self, fraction: float) -> str:
        return show(100 * float(fraction), digits=2 if fraction < 0.995 else 3) + "%"

    def factor(self, value: float) -> str:
        """The number, in brackets if it needs them to be multiplied or squared."""
        text = self.number(float(value))
        return f"({text})" if "−" in text or "/" in text else text

    def terms(self, values: Any) -> str:
        """A sum, written out without its zeros."""
        first, *rest = self._first_few([value for value in values if np.any(value)]) or ["0"]
        return first + "".join(f" − {t[1:]}" if t[0] == "−" else f" + {t}" for t in rest)

    def equation(self, w: Any, b: float) -> str:
        """w·x + b, as in x₁ − 2x₂ + 1."""
        text = ""
        for value, name in [*((v, f"x{subscript(i)}") for i, v in enumerate(w, 1)), (b, "")]:
            if value:
                size = self.factor(abs(value)) if name else self.number(abs(value))
                plus, minus = (" + ", " − ") if text else ("", "−")
                sign = minus if value < 0 else plus
                text += sign + ("" if name and size == "1" else size) + name
        return text or "0"

    def points(self, numbers: Any) -> str:
        """The points' numbers as a phrase, such as “points 1, 2 and 3”."""
        *others, last = self._first_few(numbers)
        return f"points {', '.join(others)} and {last}" if others else f"point {last}"

    def counted(self, count: float, noun: str) -> str:
        """The count with its noun, as in “1 point” or “3 points”."""
        return counted(int(count), noun)
