"""Writes the table of points as a LaTeX document, which needs only amsmath and longtable."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from marginlab.solver.basics.latex_symbols import MATH_SYMBOLS
from marginlab.solver.basics.numbers import Fractions
from marginlab.solver.basics.user_text import clean_text
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import SIGN_NAMES, Data, default_feature_names
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.text.points_table import Column, ColumnKind, ResultsTable
from marginlab.solver.text.status_messages import NOT_PROVED

_MAX_NAME_LENGTH = 40
_MAX_FEATURES = 4
_HEADING_WIDTH = 12
"""The characters in a line of a heading. A longer one would push the table off the page."""

_MATH = MATH_SYMBOLS | {"<": "<", ">": ">", "|": "|", "\\": r"\backslash", "{": r"\{", "}": r"\}"}
_SYMBOLS = (
    {character: f"${math.strip()}$" for character, math in _MATH.items()}
    | {character: "\\" + character for character in "#$%&_"}
    | {"^": r"\^{}", "~": r"\~{}", '"': "''", "`": "{`}", "-": "-{}", "…": r"\dots{}"}
    | {"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "œ": r"\oe{}", "ł": r"\l{}"}
    | {"Æ": r"\AE{}", "Œ": r"\OE{}", "Ł": r"\L{}"}
    | {"ı": r"\i{}", "–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "``", "”": "''"}
)
_COMBINING_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING_MARKS, "`'^~=u.\"rHvc", strict=True))

_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath,longtable}
\setlength{\textwidth}{\dimexpr\paperwidth-1in}
\setlength{\oddsidemargin}{-0.5in}
\setlength{\tabcolsep}{4pt}
\begin{document}
%s\small
\begin{longtable}{%s}
\hline
%s\hline
\endhead
\hline
\endfoot
%s\end{longtable}
\end{document}
"""


def table_latex(
    scene: Scene,
    optimum: Optimum | None,
    fractions: Fractions = False,
    trained: TrainedModel | None = None,
) -> str:
    """The document's source. Without an optimum, the columns of results are empty."""
    data, remarks = scene.data, []

    def printable(names: tuple[str, ...], plain: Sequence[str]) -> tuple[str, ...]:
        """The names, with the plain one in place of any that pdflatex has no font for."""
        found = []
        for name, stand_in in zip(map(_truncated, names), plain, strict=True):
            found.append(name if is_printable(name) else stand_in)
            if found[-1] != name:
                words = " ".join(re.findall(r"[^ -/:-@[-`{-~]+", name))
                remarks.append(f"% {stand_in} is called: {words}\n")
        return tuple(found)

    numbered = [f"class {code}" for code in range(1, len(data.classes) + 1)]
    features = printable(data.features, default_feature_names(len(data.features)))
    classes = printable(data.classes, SIGN_NAMES if len(data.classes) == 2 else numbered)
    (target,) = printable((data.target_name,), [Data.target_name])
    renamed = scene.but(features=features, classes=classes, target_name=target)
    table = ResultsTable(renamed, optimum, trained, file_units=True)
    columns = table.columns
    if len(features) > _MAX_FEATURES:
        columns = [column for column in columns if column.kind != ColumnKind.FEATURE]
        remarks.append(f"% The {len(features):,} features do not fit the page.\n")
    if table.is_unproved:
        remarks.append(f"\\noindent The problem is not convex. {NOT_PROVED}\n\n")

    def cells(column: Column) -> list[str]:
        if column.kind in (ColumnKind.Y, ColumnKind.PREDICTED):
            words = [_wrapped_latex(word, 2 * _HEADING_WIDTH) for word in column.words]
            column = replace(column, words=words)
        texts = [column.text(row, fractions) for row in range(table.size)]
        return texts if column.words else [*map(_number_latex, texts)]

    heading = [_wrapped_latex(column.heading, _HEADING_WIDTH) for column in columns]
    body = zip(*map(cells, columns), strict=True)
    first, *rows = (" & ".join(row) + " \\\\\n" for row in (heading, *body))
    alignment = "".join("l" if column.words else "r" for column in columns)
    return _DOCUMENT % ("".join(remarks), alignment, first, "".join(rows))


def _truncated(name: str) -> str:
    name = clean_text(name)
    return name if len(name) <= _MAX_NAME_LENGTH else name[: _MAX_NAME_LENGTH - 1] + "…"


def _number_latex(text: str) -> str:
    digits, _, exponent = text.replace("−", "-").partition("e")
    return rf"${digits}\times10^{{{int(exponent)}}}$" if exponent else digits and f"${digits}$"


def _wrapped_latex(name: str, width: int) -> str:
    lines = [text_latex(line) for line in textwrap.wrap(name, width)]
    # The braces keep \\ from taking a “[” or “*” after it as its own.
    return r"\shortstack[l]{" + r"\\{}".join(lines) + "}" if len(lines) > 1 else "".join(lines)


def is_printable(text: str) -> bool:
    """Whether pdflatex has a font for each of the text's characters."""
    return all(map(_character_latex, text))


def text_latex(text: str) -> str:
    """LaTeX that prints the text whole, or "" if pdflatex cannot."""
    return "".join(map(_character_latex, text)) if is_printable(text) else ""


def _character_latex(character: str) -> str:
    """LaTeX that prints this very character, or "" where there is none."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return ""
