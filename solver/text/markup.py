r"""Text with mathematics in it: $x$, $$x$$, **bold** and \positive{coloured}."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from marginlab.solver.basics.symbols import math_latex

COLOURS = ("positive", "negative", "yours", "weight", "multiplier", "slack")
"""Each is the colour of something on the plot."""

_OPENS = rf"\\({'|'.join(COLOURS)})\{{"
# As in Pandoc, the dollars hug their formula, so that "$5 or $6" is none.
_TOKEN = re.compile(
    r"\\(?P<escaped>[\\$*{}])|\$\$(?P<display>(?:\\.|[^\\$])+)\$\$"
    r"|\$(?!\s)(?P<inline>(?:\\.|[^\\$])+)(?<!\s)\$(?!\d)"
    rf"|(?P<bold>\*\*)|(?P<opens>{_OPENS})|(?P<closes>\}})",
    re.DOTALL,
)
_WORDS = r"\\(?:text[a-z]*|mathrm|operatorname|begin|end)\s*\{[^{}]*\}"
_INDEX = r"(?:\s*_(?:\w|\{[^{}]*\}))?"
_TERMS = {"weight": "w", "multiplier": r"\\alpha(?![a-z])", "slack": r"\\xi(?![a-z])"}
_TERM = re.compile(
    "|".join([_WORDS, *(f"(?P<{c}>{t}{_INDEX})" for c, t in _TERMS.items()), r"\\[A-Za-z]+"])
)
# The typesetter spaces a sign as a subtraction, unless it is a group of its own.
_SIGN = re.compile(
    r"(\A|[(\[,=<>]|\\(?:ge|le|approx|ne|to|Rightarrow|q?quad|;)(?![a-z]))\s*([-+]|\\pm\b)"
)


@dataclass(frozen=True)
class Piece:
    text: str
    kind: str = "words"
    """Or "inline" or "display", for LaTeX."""
    bold: bool = False
    colour: str = ""


def pieces(text: str) -> Iterator[Piece]:
    bold, colour, done = False, "", 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if kind == "closes" and not colour:
            continue
        if before := text[done : token.start()]:
            yield Piece(before, "words", bold, colour)
        done = token.end()
        if kind == "bold":
            bold = not bold
        elif kind in ("opens", "closes"):
            colour = token[0].strip("\\{}")
        else:
            yield Piece(token[kind], "words" if kind == "escaped" else kind, bold, colour)
    if rest := text[done:]:
        yield Piece(rest, "words", bold, colour)


def escaped(text: str) -> str:
    """Markup that reads as this very text."""
    return re.sub(r"[\\$*{}]", r"\\\g<0>", text)


def plain(text: str) -> str:
    """For a screen reader or a menu. Formulas stay much as they were typed."""
    parts = (
        piece.text
        if piece.kind == "words"
        else re.sub(rf"(?:{_OPENS}|\\(?:text|mathrm)\{{)([^{{}}]*)\}}", r"\2", piece.text)
        for piece in pieces(text)
    )
    return "".join(parts)


def latex_of(formula: str, colours: Mapping[str, str]) -> str:
    """Plain LaTeX. Symbols may stand for themselves, and w, α and ξ take their colours."""

    def term(found: re.Match[str]) -> str:
        colour = colours.get(found.lastgroup or "")
        return rf"{{\textcolor{{{colour}}}{{{found[0]}}}}}" if colour else found[0]

    def opened(found: re.Match[str]) -> str:
        return rf"\textcolor{{{colours[found[1]]}}}{{" if found[1] in colours else "{"

    parts = re.split(f"({_WORDS})", formula)
    parts[::2] = (math_latex(part) for part in parts[::2])
    return re.sub(_OPENS, opened, _TERM.sub(term, _SIGN.sub(r"\1{\2}", "".join(parts))))
