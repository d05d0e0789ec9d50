"""Answers as a student types them, and how much rounding each number may hide.

Each number is judged by how it was itself typed. A decimal with at least two significant digits
may be rounded in its last place. Any other number, such as 3, 0.2 or 1/3, is exact.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from decimal import Decimal

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number

_MAX_VALUE = 1e100  # so that every product stays finite
_MAX_LENGTH = 1_000_000
# Dashes, and the full-width characters of an East Asian keyboard.
_TO_ASCII = str.maketrans({"−": "-", "–": "-"} | {chr(0xFEE0 + k): chr(k) for k in range(33, 127)})
_SEPARATOR_NOT_DECIMAL_COMMA = r";|(?<!\d),|,(?!\d)"
_DECIMAL_COMMA = re.compile(r",(?=\d)")
_DECIMAL = re.compile(r"(?<![\d.])(\d+\.\d*|\.\d+|\d+(?=e[-+]?\d))(e[-+]?\d{1,3})?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class TypedNumbers:
    """The numbers of an answer, each with the rounding error that its digits allow."""

    values: Floats
    rounding: Floats
    """How far each value may be from the number that the student rounded; 0 if it is exact."""
    loose_rounding: Floats
    """What `rounding` would be if one significant digit were enough. It detects that mistake."""

    def __getitem__(self, part: slice | Rows) -> "TypedNumbers":
        return TypedNumbers(self.values[part], self.rounding[part], self.loose_rounding[part])

    def scaled(self, k: float | Floats) -> "TypedNumbers":
        size = np.abs(k)
        return TypedNumbers(k * self.values, size * self.rounding, size * self.loose_rounding)

    def without_rounding(self) -> "TypedNumbers":
        return replace(self, rounding=0 * self.rounding)

    def with_loose_rounding(self) -> "TypedNumbers":
        return replace(self, rounding=self.loose_rounding)


def evaluate_with_rounding(text: str, evaluate: Callable[[str], Floats | float]) -> TypedNumbers:
    """The values that `evaluate` reads from the text, and how far they move when each rounded
    decimal in it moves by half a unit in its last place."""
    if not (np.abs(values := np.atleast_1d(evaluate(text))) <= _MAX_VALUE).all():
        raise InputError(f"The numbers can be up to {_MAX_VALUE:g} in size.")
    rounding, loose_rounding = np.zeros((2, len(values)))
    for found in _DECIMAL.finditer(text):
        _, digits, exponent = (number := Decimal(found[0])).as_tuple()
        moved = number + Decimal(5).scaleb(int(exponent) - 1) if number else number
        with suppress(InputError):  # an exponent, as in x^2.0, cannot move
            change = abs(evaluate(f"{text[: found.start()]}{moved}{text[found.end() :]}") - values)
            loose_rounding += change
            if len(digits) >= 2:
                rounding += change
    return TypedNumbers(values, rounding, loose_rounding)


def parse_numbers(text: str, single: bool = False) -> TypedNumbers:
    """Read “1/2, 0.5, 1, 0”, “α = (1 1 2 0)”, “w = (1, −1), b = −1” or “0,5; 0,5”.

    With `single`, one number is expected, so the comma in “0,5” is a decimal comma.
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"An answer can have up to {_MAX_LENGTH:,} characters.")
    text = re.sub(r"(?<!\w)[^\W\d]\w*\*?\s*[=≈]", "", text.translate(_TO_ASCII))
    # Brackets round a list go; those of (1 + √5)/2 stay.
    text = re.sub(r"[\[\]{}]", "", text).strip().strip(",; ")
    if single:
        pieces = text.split(";")
    elif ";" in text and not re.search(r",\d+,", text):
        pieces = re.split(_SEPARATOR_NOT_DECIMAL_COMMA, text)
    else:
        pieces = re.split("[,;]", text) if "," in text else text.split()
    entries = [_unbracketed(each.strip()) for each in pieces]
    if not any(entries):
        raise InputError("Type the numbers with commas between them, such as 1/2, 0.5, 1, 0.")
    if not all(entries):
        raise InputError(f"Number {entries.index('') + 1} is missing.")
    entries = [_DECIMAL_COMMA.sub(".", each) for each in entries]
    return concatenate(*(evaluate_with_rounding(each, parse_number) for each in entries))


def concatenate(*parts: TypedNumbers) -> TypedNumbers:
    return TypedNumbers(*np.hstack([astuple(each) for each in parts]))


def _unbracketed(entry: str) -> str:
    """The entry without the brackets that belong to the list round it."""
    if re.fullmatch(r"\([^()]*\)", entry):
        return entry[1:-1].strip()
    excess = entry.count("(") - entry.count(")")
    if excess > 0:
        return entry.removeprefix("(").strip()
    return entry.removesuffix(")" * -excess).strip()
