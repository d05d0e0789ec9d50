"""Prints exact numbers, and sums of terms, as plain text and as LaTeX."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.basics.surds import Surd, exact_as_typed

_MAX_DIGITS = 14
"""The most digits in an exact form that is shown. A longer one says less than its decimal."""


class NoExactForm(InputError):
    """There is no exact answer to give. The message says why."""


@dataclass(frozen=True)
class Value:
    """A number, with its exact form where that is known."""

    number: float
    surd: Surd | None = None
    root: bool = False
    """The number is ±√surd, which does not simplify."""
    decimal: bool = False
    """It is shown as 4.7 rather than 47/10, being data or made of nothing else."""

    def __float__(self) -> float:
        return self.number

    def __neg__(self) -> "Value":
        surd = self.surd if self.root or self.surd is None else -self.surd
        return Value(-self.number + 0.0, surd, self.root, self.decimal)

    @property
    def text(self) -> str:
        """The number in ASCII for programs, at any length: 4/5, sqrt(5)/2."""
        if self.surd is None:
            return repr(self.number)
        return f"{self._minus}sqrt({self.surd})" if self.root else str(self.surd)

    @property
    def short(self) -> bool:
        """Whether `display` and `latex` are exact. Otherwise they are rounded."""
        return self.surd is not None and sum(map(str.isdigit, self._spelling)) <= _MAX_DIGITS

    @property
    def display(self) -> str:
        """The number as people read it: 4/5, √5/2."""
        if not self.short:
            return show(self.number)
        text = re.sub(r"sqrt\((\d+)\)", r"√\1", self._spelling).replace("sqrt", "√")
        return re.sub(r"(?<=\d)([-+])", r" \1 ", text).replace("*", "").replace("-", "−")

    @property
    def latex(self) -> str:
        if not self.short:
            return re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", self.display.replace("−", "-"))
        if self.root:
            return rf"{self._minus}\sqrt{{{_fraction(str(self.surd))}}}"
        return _fraction(self._spelling)

    @property
    def compound(self) -> bool:
        """Whether it is printed as a sum, and so needs brackets as a factor."""
        return self.short and bool(re.search(r"\d\)?[-+]", self.text)) and "/" not in self.text

    @property
    def _minus(self) -> str:
        return "-" if self.number < 0 else ""

    @property
    def _spelling(self) -> str:
        fraction = self.surd.rational if self.surd and self.decimal else None
        if fraction is not None and 10**_MAX_DIGITS % fraction.denominator == 0:
            decimal = Decimal(fraction.numerator) / fraction.denominator
            if decimal == fraction:
                return f"{decimal:f}"
        return self.text


def typed_value(number: float) -> Value:
    """A coordinate or a parameter, as it was typed."""
    return Value(float(number), exact_as_typed(number), decimal=True)


def _fraction(text: str) -> str:
    top, _, bottom = re.sub(r"sqrt\((\d+)\)", r"\\sqrt{\1}", text.replace("*", "")).partition("/")
    if not bottom:
        return top
    minus = "-" if top.startswith("-") else ""
    return rf"{minus}\frac{{{top.removeprefix('-').strip('()')}}}{{{bottom}}}"


def signed_terms(terms: Iterable[tuple[Value, str]], latex: bool = True) -> list[str]:
    """["x_1", "- 2x_2", "+ 1"] from the coefficients 1, −2 and 1 and their symbols."""
    written: list[str] = []
    for coefficient, symbol in terms:
        if not coefficient.number:
            continue
        negative = coefficient.number < 0
        size = -coefficient if negative else coefficient
        text = size.latex if latex else size.display
        if size.compound or (symbol and not latex and re.search("[/e]", text)):
            text = f"({text})"
        elif symbol and text == "1":
            text = ""
        minus = "-" if latex else "−"
        signs = ("+ ", f"{minus} ") if written else ("", minus)
        written.append(signs[negative] + text + symbol)
    return written or ["0"]


def show_terms(terms: Iterable[tuple[Value, str]], latex: bool = False) -> str:
    return " ".join(signed_terms(terms, latex))
