"""Lists of numbers as a student types them, and how far each may be from what it rounds."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number

_LARGEST = 1e100  # so that every product stays finite
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Typed:
    values: Floats
    leeway: Floats
    """Half a unit in the last place that was kept; 0 for a fraction or a root."""


def parse_numbers(text: str) -> Typed:
    """Read “1/2, 0.5, 1, 0”, “α = (1 1 2 0)”, “w = (1, −1), b = −1” or “0,5; 0,5”."""
    text = re.sub(r"[^\W\d]\w*\s*=", "", text.replace("−", "-"))
    # Brackets round a list go; those of (1 + √5)/2 stay.
    text = re.sub(r"[\[\]{}]", "", text).strip()
    separator = next((each for each in (";", ",") if each in text), None)
    entries = [_unbracketed(each.strip()) for each in text.strip(",; ").split(separator)]
    if not any(entries):
        raise InputError("Type the numbers with commas between them, such as 1/2, 0.5, 1, 0.")
    if not all(entries):
        raise InputError(f"Number {entries.index('') + 1} is missing.")
    values = np.array([parse_number(each) for each in entries])
    if not (np.abs(values) <= _LARGEST).all():
        raise InputError(f"The numbers can be up to {_LARGEST:g} in size.")
    return Typed(values, _leeway([each.replace(",", ".") for each in entries]))


def _unbracketed(entry: str) -> str:
    excess = entry.count("(") - entry.count(")")
    return (entry.removeprefix("(") if excess > 0 else entry.removesuffix(")" * -excess)).strip()


def _leeway(entries: list[str]) -> Floats:
    """A list is rounded to a number of places, or of digits, and trailing zeros are dropped. So
    beside 0.278, 0.5 stands for 0.500. A list of whole numbers is not rounded at all."""
    decimals = {i: Decimal(each) for i, each in enumerate(entries) if _DECIMAL.fullmatch(each)}
    places = {i: int(each.as_tuple().exponent) for i, each in decimals.items()}
    rounded = [i for i in decimals if places[i] < 0]
    leeway = np.zeros(len(entries))
    if rounded:
        finest = min(places.values())
        digits = max(len(decimals[i].as_tuple().digits) for i in rounded)
        for i, each in decimals.items():
            by_digits = (
                each.adjusted() - digits + 1 if each and (i in rounded or digits > 2) else finest
            )
            leeway[i] = math.pow(10, min(places[i], max(finest, by_digits))) / 2
    return leeway
