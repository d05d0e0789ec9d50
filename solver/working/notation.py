"""Lines of prose and mathematics, in the LaTeX that both pdflatex and ziamath typeset."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.basics.symbols import math_latex
from marginlab.solver.exact.polynomials import Powers
from marginlab.solver.exact.values import Value, show_terms, typed_value
from marginlab.solver.kernels import Custom, Kernel

_WIDTH = 52  # symbols in one row of a formula

# Bold tells the point x₁ from the coordinate x_1.
_VECTOR = re.compile(r"(?<![a-z\\])(x(?![a-z_])|w(?![a-z_₀-₉]))")
_NAMES = {"x": "x_{1}", "pi": r"\pi ", "dot": r"(x\cdot x')", "dist": r"\|x-x'\|"}


@dataclass(frozen=True)
class Paragraph:
    latex: str
    text: str
    """The same, as plain text."""


@dataclass(frozen=True)
class DisplayedFormula:
    """Displayed. It may be broken between any two pieces."""

    pieces: tuple[str, ...]

    @property
    def latex(self) -> str:
        rows = wrapped(self.pieces)
        return rows[0] if len(rows) == 1 else FormulaGrid("l", tuple((row,) for row in rows)).latex


@dataclass(frozen=True)
class FormulaGrid:
    """A table, a system of equations or a matrix."""

    columns: str
    """l, c or r for each."""
    rows: tuple[tuple[str, ...], ...]
    ruled: bool = False
    """The first row is a heading."""
    name: str = ""
    """What stands before a matrix's brackets."""

    @property
    def latex(self) -> str:
        first, *rest = (" & ".join(row) for row in self.rows)
        if self.ruled:
            rest[0] = r"\hline " + rest[0]
        body = r" \\ ".join([first, *rest])
        array = rf"\begin{{array}}{{{self.columns}}} {body} \end{{array}}"
        return rf"{self.name} \left({array}\right)" if self.name else array


WorkedLine: TypeAlias = Paragraph | DisplayedFormula | FormulaGrid


def prose(text: str) -> Paragraph:
    """Our own words, with symbols between dollar signs: “so $α₁ = 1/2$”. Never the user's."""
    # A message may name a Greek letter without them.
    latex = re.sub(r"\$(.*?)\$|([α-ωΑ-Ω])", lambda m: f"${_math(m[1] or m[2]).strip()}$", text)
    plain = re.sub(r"_(\d)", lambda m: subscript(int(m[1])), text.replace("$", ""))
    return Paragraph(latex, plain)


def formula(*pieces: str) -> DisplayedFormula:
    """LaTeX, in which Greek letters and subscripts may stand for themselves."""
    return DisplayedFormula(tuple(map(_math, pieces)))


def grid(
    columns: str, rows: Iterable[Iterable[str]], ruled: bool = False, name: str = ""
) -> FormulaGrid:
    return FormulaGrid(columns, tuple(tuple(map(_math, row)) for row in rows), ruled, name)


def _math(text: str) -> str:
    text = _VECTOR.sub(r"\\mathbf{\g<0>}", text).replace("*", "^*")
    text = re.sub(r"(?<=\d)e\+?(−?)0*(\d+)", r"\\times 10^{\1\2}", text)
    return math_latex(re.sub(r"√(\d+|\(.*\))", r"\\sqrt{\1}", text))


def table(columns: dict[str, list[str]]) -> FormulaGrid:
    """A table with these headed columns, and a numbered row for each point."""
    rows = ([str(n + 1), *row] for n, row in enumerate(zip(*columns.values(), strict=True)))
    return grid("c" * (len(columns) + 1), [["n", *columns], *rows], ruled=True)


def wrapped(pieces: Iterable[str]) -> list[str]:
    """The pieces, run together into rows that fit a page."""
    rows: list[str] = []
    for piece in pieces:
        if rows and _width(rows[-1] + piece) <= _WIDTH:
            rows[-1] += " " + piece
        else:
            rows.append(r"\qquad {}" + piece if rows else piece)
    return rows


def _width(latex: str) -> int:
    latex = re.sub(r"\\t?frac\{(.*?)\}\{(\d+)\}", lambda m: max(m[1], m[2], key=len), latex)
    latex = re.sub(r"\\(left|right|textstyle)|[{}_^ ]", "", latex)
    return len(re.sub(r"\\[a-z]+", "x", latex)) + sum(map(latex.count, "+-="))


def vector(entries: Iterable[Value | str]) -> list[str]:
    """The pieces of (a, b, c)."""
    written = (each if isinstance(each, str) else each.latex for each in entries)
    pieces = ["{" + each.replace(r"\frac", r"\tfrac") + r"},\," for each in written]
    pieces[-1] = pieces[-1].removesuffix(r",\,")
    if len(pieces) > 1:
        pieces[0], pieces[-1] = "(" + pieces[0], pieces[-1] + ")"
    return pieces


def equals(value: Value) -> str:
    """“= √2/2 ≈ 0.7071”, with whichever of the two forms say something."""
    rounded = Value(value.number).latex
    if not value.short:
        return f"≈ {{{rounded}}}"
    return f"= {{{value.latex}}}" + (f" ≈ {rounded}" if "sqrt" in value.text else "")


def factor(value: Value) -> str:
    """The value's LaTeX, in brackets if it is negative or a sum."""
    return f"({{{value.latex}}})" if value.number < 0 or value.compound else value.latex


def indexed(symbol: str, row: int) -> str:
    return symbol + subscript(row + 1)


def row_symbol(letter: str, row: int, count: int) -> str:
    """The variable of a row, among `count` points. Regression's second row for a point has a *."""
    return indexed(letter, row % count) + ("" if row < count else "*")


def monomial(powers: Powers) -> str:
    """The LaTeX for a product of coordinates, such as x₁²x₂."""
    return "".join(
        f"x_{{{j + 1}}}" + (f"^{{{k}}}" if k > 1 else "") for j, k in Counter(powers).items()
    )


def at_point(formula: str, point: int) -> str:
    """The formula with the point's number in place of the subscript n."""
    return formula.replace("ₙ", subscript(point + 1))


def kernel_formula(kernel: Kernel) -> str:
    """The LaTeX for K(x, x′), with the kernel's parameters put in."""
    gamma, coef0 = typed_value(kernel.gamma), typed_value(kernel.coef0)
    dot = r"x\cdot x'"
    match kernel.name:
        case "poly":
            return f"({show_terms([(coef0, ''), (gamma, dot)], latex=True)})^{{{kernel.degree}}}"
        case "sigmoid":
            return rf"\tanh({show_terms([(gamma, dot), (coef0, '')], latex=True)})"
        case "rbf":
            return r"\exp(" + show_terms([(-gamma, r"\|x-x'\|^2")], latex=True) + ")"
        case "custom":
            return typeset(parse_formula(kernel.formula, Custom.variables).tree)
    return dot if kernel.linear else r"\Phi(x)\cdot\Phi(x')"


def typeset(node: ast.expr, level: int = 0) -> str:
    """A parsed formula. It is bracketed if it binds less tightly than `level`: 1 for a factor,
    2 for the base of a power. Only the tree is read, so no typed text reaches LaTeX."""
    match node:
        case ast.Constant(value=int() | float() as number):
            latex, binding = typed_value(float(number)).latex, 2
        case ast.Name(id=name):
            latex, binding = _NAMES.get(name, re.sub(r"(\d+)", r"_{\1}", name)), 2
        case ast.UnaryOp(op=op, operand=operand):
            latex, binding = ("-" if isinstance(op, ast.USub) else "") + typeset(operand, 1), 0
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            inner, binding = typeset(argument), 1
            special = {"sqrt": rf"\sqrt{{{inner}}}", "abs": f"|{inner}|"}
            latex = special.get(name, rf"\{name}({inner})")
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            latex, binding = f"{{{typeset(left, 2)}}}^{{{typeset(right)}}}", 1
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            latex, binding = rf"\frac{{{typeset(left)}}}{{{typeset(right)}}}", 1
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            second = typeset(right, 1)
            times = r"\cdot " if re.match(r"\{*\d|\\frac", second) else r"\,"
            latex, binding = typeset(left, not isinstance(left, ast.UnaryOp)) + times + second, 1
        case ast.BinOp(left=left, op=op, right=right):
            sign = "+" if isinstance(op, ast.Add) else "-"
            latex, binding = f"{typeset(left)} {sign} {typeset(right, 1)}", 0
    return f"({latex})" if binding < level else latex
