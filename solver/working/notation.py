"""The building blocks of a worked solution (paragraphs, formulas and tables), and helpers that
write them in LaTeX that both pdflatex and the on-screen typesetter, ziamath, accept."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from marginlab.solver.basics.latex_symbols import unicode_to_latex
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.exact.polynomials import Powers
from marginlab.solver.exact.printable import PrintableNumber

_MAX_ROW_SYMBOLS = 52

# Bold tells the point x₁ from the coordinate x_1.
_VECTOR = re.compile(r"(?<![a-z\\])(x(?![a-z_])|w(?![a-z_₀-₉]))")


@dataclass(frozen=True)
class Paragraph:
    """Prose with inline mathematics, as LaTeX and as plain text."""

    latex: str
    text: str


@dataclass(frozen=True)
class DisplayedFormula:
    """A formula on lines of its own. It may be broken between any two pieces."""

    pieces: tuple[str, ...]

    @property
    def latex(self) -> str:
        rows = wrap_pieces(self.pieces)
        return rows[0] if len(rows) == 1 else FormulaGrid("l", tuple((row,) for row in rows)).latex


@dataclass(frozen=True)
class FormulaGrid:
    """A table, a system of equations or a matrix."""

    alignments: str
    """A letter for each column: l, c or r."""
    rows: tuple[tuple[str, ...], ...]
    has_header: bool = False
    name: str = ""
    """For a matrix, what stands before its brackets, such as “K =”."""

    @property
    def latex(self) -> str:
        first, *rest = (" & ".join(row) for row in self.rows)
        if self.has_header:
            rest[0] = r"\hline " + rest[0]
        body = r" \\ ".join([first, *rest])
        array = rf"\begin{{array}}{{{self.alignments}}} {body} \end{{array}}"
        return rf"{self.name} \left({array}\right)" if self.name else array


WorkedLine: TypeAlias = Paragraph | DisplayedFormula | FormulaGrid


def paragraph(text: str) -> Paragraph:
    """A paragraph from our own text, never the user's. Symbols go in dollars: “so $α₁ = 1/2$”."""
    # A message may name a Greek letter without them.
    latex = re.sub(r"\$(.*?)\$|([α-ωΑ-Ω])", lambda m: f"${_to_latex(m[1] or m[2]).strip()}$", text)
    plain = re.sub(r"_(\d)", lambda m: subscript(int(m[1])), text.replace("$", ""))
    return Paragraph(latex, plain)


def formula(*pieces: str) -> DisplayedFormula:
    """A displayed formula from LaTeX, in which Greek letters and subscripts may be Unicode."""
    return DisplayedFormula(tuple(map(_to_latex, pieces)))


def grid(alignments: str, rows: Iterable[Iterable[str]], name: str = "") -> FormulaGrid:
    return FormulaGrid(alignments, tuple(tuple(map(_to_latex, row)) for row in rows), name=name)


def _to_latex(text: str) -> str:
    """The LaTeX for a formula in Unicode, with its vectors in bold."""
    text = _VECTOR.sub(r"\\mathbf{\g<0>}", text).replace("*", "^*")
    text = re.sub(r"(?<=\d)e\+?(−?)0*(\d+)", r"\\times 10^{\1\2}", text)
    return unicode_to_latex(re.sub(r"√(\d+|\(.*\))", r"\\sqrt{\1}", text))


def numbered_table(columns: dict[str, list[str]]) -> FormulaGrid:
    """A table with these headed columns, and a numbered row for each point."""
    rows = ([str(n + 1), *row] for n, row in enumerate(zip(*columns.values(), strict=True)))
    return replace(grid("c" * (len(columns) + 1), [["n", *columns], *rows]), has_header=True)


def wrap_pieces(pieces: Iterable[str]) -> list[str]:
    """Joins a formula's pieces into rows that fit a page. Later rows are indented."""
    rows: list[str] = []
    for piece in pieces:
        if rows and _symbol_count(rows[-1] + piece) <= _MAX_ROW_SYMBOLS:
            rows[-1] += " " + piece
        else:
            rows.append(r"\qquad {}" + piece if rows else piece)
    return rows


def _symbol_count(latex: str) -> int:
    latex = re.sub(r"\\t?frac\{(.*?)\}\{(\d+)\}", lambda m: max(m[1], m[2], key=len), latex)
    latex = re.sub(r"\\(left|right|textstyle)|[{}_^ ]", "", latex)
    return len(re.sub(r"\\[a-z]+", "x", latex)) + sum(map(latex.count, "+-="))


def vector_pieces(entries: Iterable[PrintableNumber | str]) -> list[str]:
    """The LaTeX for (a, b, c), as pieces between which a line may be broken."""
    written = (each if isinstance(each, str) else each.latex for each in entries)
    pieces = ["{" + each.replace(r"\frac", r"\tfrac") + r"},\," for each in written]
    pieces[-1] = pieces[-1].removesuffix(r",\,")
    if len(pieces) > 1:
        pieces[0], pieces[-1] = "(" + pieces[0], pieces[-1] + ")"
    return pieces


def indexed(symbol: str, index: int) -> str:
    """The symbol with a subscript that counts from 1: α₃ for the index 2."""
    return symbol + subscript(index + 1)


def row_symbol(letter: str, row: int, count: int) -> str:
    """The variable of the constraint with index `row`, such as α₃, in a problem of `count` points.
    Regression has a second constraint for each point, whose variable has a star: α₃*."""
    return indexed(letter, row % count) + ("" if row < count else "*")


def monomial(powers: Powers) -> str:
    """The LaTeX for a product of coordinates, such as x₁²x₂."""
    return "".join(
        f"x_{{{j + 1}}}" + (f"^{{{k}}}" if k > 1 else "") for j, k in Counter(powers).items()
    )


def for_point(formula: str, point: int) -> str:
    """The formula with the point's number in place of the subscript n."""
    return formula.replace("ₙ", subscript(point + 1))
