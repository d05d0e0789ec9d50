"""Prints numbers, and sums of terms, as plain text and as LaTeX. A number's exact form is a `Surd`,
a sum of fractions times square roots. If that is unknown or too long, a decimal is printed."""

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
class PrintableNumber:
    """A float and, if known, its exact form (`surd`). It can be written as text or as LaTeX."""

    number: float
    surd: Surd | None = None
    is_root: bool = False
    """Whether the number is ±√surd rather than the surd itself."""
    as_decimal: bool = False
    """Whether to write 4.7 rather than 47/10, as is usual for data."""

    def __float__(self) -> float:
        return self.number

    def __neg__(self) -> "PrintableNumber":
        surd = self.surd if self.is_root or self.surd is None else -self.surd
        return PrintableNumber(-self.number + 0.0, surd, self.is_root, self.as_decimal)

    @property
    def text(self) -> str:
        """The number in ASCII for programs, at any length: 4/5, sqrt(5)/2."""
        if self.surd is None:
            return repr(self.number)
        minus = "-" if self.number < 0 else ""
        return f"{minus}sqrt({self.surd})" if self.is_root else str(self.surd)

    @property
    def prints_exactly(self) -> bool:
        """Whether `unicode` and `latex` are exact. Otherwise they are rounded."""
        return self.surd is not None and sum(map(str.isdigit, self._exact_text)) <= _MAX_DIGITS

    @property
    def unicode(self) -> str:
        """The number as people read it: 4/5, √5/2."""
        if not self.prints_exactly:
            return show(self.number)
        text = re.sub(r"sqrt\((\d+)\)", r"√\1", self._exact_text).replace("sqrt", "√")
        return re.sub(r"(?<=\d)([-+])", r" \1 ", text).replace("*", "").replace("-", "−")

    @property
    def latex(self) -> str:
        if not self.prints_exactly:
            return re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", self.unicode.replace("−", "-"))
        if self.is_root:
            return ("-" if self.number < 0 else "") + rf"\sqrt{{{_fraction_latex(str(self.surd))}}}"
        return _fraction_latex(self._exact_text)

    @property
    def latex_factor(self) -> str:
        """The LaTeX, in brackets if the number is negative or a sum."""
        return f"({{{self.latex}}})" if self.number < 0 or self.is_sum else self.latex

    @property
    def latex_equals(self) -> str:
        """The right side of an equation: exact, rounded or both, as in “= √2/2 ≈ 0.7071”."""
        rounded = PrintableNumber(self.number).latex
        if not self.prints_exactly:
            return f"≈ {{{rounded}}}"
        return f"= {{{self.latex}}}" + (f" ≈ {rounded}" if "sqrt" in self.text else "")

    @property
    def is_sum(self) -> bool:
        """Whether it is printed as a sum, and so needs brackets as a factor."""
        has_several_terms = bool(re.search(r"\d\)?[-+]", self.text))
        return self.prints_exactly and has_several_terms and "/" not in self.text

    @property
    def _exact_text(self) -> str:
        fraction = self.surd.rational if self.surd and self.as_decimal else None
        if fraction is not None and 10**_MAX_DIGITS % fraction.denominator == 0:
            decimal = Decimal(fraction.numerator) / fraction.denominator
            if decimal == fraction:
                return f"{decimal:f}"
        return self.text


def printable_input(number: float) -> PrintableNumber:
    """Returns a coordinate or a parameter in the form that it was probably typed in."""
    return PrintableNumber(float(number), exact_as_typed(number), as_decimal=True)


def _fraction_latex(text: str) -> str:
    top, _, bottom = re.sub(r"sqrt\((\d+)\)", r"\\sqrt{\1}", text.replace("*", "")).partition("/")
    if not bottom:
        return top
    minus = "-" if top.startswith("-") else ""
    return rf"{minus}\frac{{{top.removeprefix('-').strip('()')}}}{{{bottom}}}"


def signed_terms(terms: Iterable[tuple[PrintableNumber, str]], latex: bool = True) -> list[str]:
    """Writes each (coefficient, symbol) as a term of a sum, as in ["x_1", "- 2x_2", "+ 1"]."""
    written: list[str] = []
    for coefficient, symbol in terms:
        if not coefficient.number:
            continue
        negative = coefficient.number < 0
        size = -coefficient if negative else coefficient
        text = size.latex if latex else size.unicode
        if size.is_sum or (symbol and not latex and re.search("[/e]", text)):
            text = f"({text})"
        elif symbol and text == "1":
            text = ""
        sign = ("-" if latex else "−") if negative else "+"
        written.append(f"{sign} {text}{symbol}" if written else sign.strip("+") + text + symbol)
    return written or ["0"]


def sum_text(terms: Iterable[tuple[PrintableNumber, str]], latex: bool = False) -> str:
    return " ".join(signed_terms(terms, latex))
