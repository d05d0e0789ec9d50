"""Reads a table's cell as a number, a word or a missing value, and writes cells safely."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.basics.user_text import clean_text, match_key

_MISSING_MARKS = {"", "?", "~", "na", "n/a", "nan", "<na>", "null", "<null>", "missing"}
_PLACEHOLDERS = {"-", "--", "–", "—", ".", "none"}  # but “-” and “none” can be classes

SHEET_ERROR = re.compile(r"#(?![\dA-F]{6})[A-ZА-Я¡¿/][A-ZА-Я/0.]+[!?]?|#{4,}")
"""“#N/A” or “#DIV/0!”, in any language's spreadsheet, but not the colour “#FF0000”."""

_DIGIT = re.compile(r"\d")
_TO_ASCII = str.maketrans(
    {"’": "'"} | dict.fromkeys("−–—‐‒", "-") | dict.fromkeys("$€£¥₹₽₩\u200b\ufeff")
)
_FORTRAN_EXPONENT = re.compile(r"(?<=\d)[dD](?=[-+]\d)")
_ACCOUNTANTS_MINUS = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")
_WITH_THOUSANDS = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{decimal}]\d*)?")
    for mark, decimal in ((",", "."), (".", ","), (" ", ".,"), ("'", ".,"))
}
_AMBIGUOUS_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# Also after “;” and “,”, where a spreadsheet set to another language may start a new cell.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;,]))(?=['" ]*[-=+@])""")
_FORMULA_GUARD = re.compile(r"""(?:^|(?<=[;,]))'(?=['" ]*[-=+@])""")


def is_missing(text: str) -> bool:
    return match_key(text) in _MISSING_MARKS or bool(SHEET_ERROR.fullmatch(text.strip()))


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def is_word(text: str) -> bool:
    return not (is_number(text) or is_missing(text) or text.strip().lower() in _PLACEHOLDERS)


def to_number(text: str, thousands: str = "") -> float:
    """The cell's value, or NaN. `thousands` is the mark that groups digits in “1,234”."""
    if not _DIGIT.search(text) or "_" in text:
        return math.nan
    text = _FORTRAN_EXPONENT.sub("e", _normalised(text))
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if text.endswith("%"):
        text = text[:-1].rstrip() + "e-2"
    for mark, pattern in _WITH_THOUSANDS.items():
        if mark in text and pattern.fullmatch(text):
            if mark == thousands or not _AMBIGUOUS_MARK.fullmatch(text):
                text = text.replace(mark, "")
            break
    try:
        return parse_number(text)
    except InputError:
        return math.nan


def to_numbers(cells: Sequence[str], thousands: str = "") -> Floats:
    """`to_number` for a whole column; plain numbers take the fast way."""
    column = "".join(cells)
    if "_" in column or (thousands and thousands in column):
        return np.array([to_number(cell, thousands) for cell in cells])
    plain = [cell.replace(",", ".") for cell in cells] if "," in column else cells
    numbers: list[float] = []
    rest = map(float, plain)
    while len(numbers) < len(cells):
        try:
            numbers.extend(rest)  # this keeps what came before the cell that fails
        except ValueError:
            numbers.append(to_number(cells[len(numbers)]))
    return np.array(numbers)


def number_text(number: float) -> str:
    """The number with every digit, but “2” for 2.0."""
    return repr(number + 0.0).removesuffix(".0")


def class_name(label: str) -> str:
    """What is shown for a class: “9” for the label “9.000e+00”, and a word as it is."""
    return number_text(to_number(match_key(label))) if is_number(match_key(label)) else label


@dataclass(frozen=True)
class NumberStyle:
    """How a file writes its numbers: the delimiter between cells, and the thousands separator."""

    delimiter: str = ""
    thousands: str = ""
    """Which of “,” and “.” groups digits, if either."""
    is_certain: bool = True
    """Whether some of the numbers show that. If not, it is a guess."""
    ambiguous_cell: str = ""
    """A cell whose value depends on the guess."""


def infer_number_style(cells: Iterable[str], delimiter: str) -> NumberStyle:
    """The style that these sample cells show, or else the likeliest one for this delimiter."""
    # Semicolons and spaces take the comma's place where it is the decimal mark.
    likely, unclear = {",": (",", ","), "\t": (",", ","), ";": ("", ",.")}.get(delimiter, ("", ","))
    decimal_marks, doubtful = set(), ""
    for cell in map(_normalised, cells):
        if _AMBIGUOUS_MARK.fullmatch(cell):
            doubtful = doubtful or (cell if cell[-4] in unclear else "")
        elif (marks := re.findall("[.,]", cell)) and is_number(cell):
            repeated = marks.count(marks[-1]) > 1
            decimal_marks.add({",": ".", ".": ","}[marks[-1]] if repeated else marks[-1])
    if not decimal_marks:
        return NumberStyle(delimiter, likely if doubtful else "", False, doubtful)
    return NumberStyle(delimiter, "".join({",", "."} - decimal_marks))


def _normalised(text: str) -> str:
    """The cell with ASCII digits and signs, and without a currency symbol."""
    return unicodedata.normalize("NFKC", text).translate(_TO_ASCII).strip(" \t'")


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def escape_formulas(name: str) -> str:
    """The name with an apostrophe wherever a spreadsheet would take it for a formula."""
    return _FORMULA_START.sub("'", clean_text(name))


def unescape_formulas(cell: str) -> str:
    """The cell without the apostrophes that `escape_formulas` added."""
    return _FORMULA_GUARD.sub("", cell)
