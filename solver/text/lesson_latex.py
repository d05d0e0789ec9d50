"""Rewrites a lesson's formula as LaTeX that the typesetting library, ziamath, draws well."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import accumulate

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.latex_symbols import unicode_to_latex

from .markup import COLOUR_COMMAND

_MAX_NESTING = 5  # each level of brackets doubles the time to typeset
_TEXT_COMMAND = r"\\(?:text[a-z]*|mathrm|operatorname|begin|end)\s*\{[^{}]*\}"
_SUBSCRIPT = r"(?:\s*_(?:\w|\{[^{}]*\}))?"
_COLOURED_SYMBOLS = {
    "weight": "[w𝐰]",
    "multiplier": r"(?:\\alpha(?![a-z])|𝛂)",
    "slack": r"(?:\\xi(?![a-z])|𝛏)",
}
_SYMBOLS = "|".join(f"(?P<{name}>{each}{_SUBSCRIPT})" for name, each in _COLOURED_SYMBOLS.items())
_SYMBOL_OR_COMMAND = re.compile(rf"{_TEXT_COMMAND}|{_SYMBOLS}|\\[A-Za-z]+")
_BOLD_LETTER = re.compile(r"\\(?:mathbf|boldsymbol|bm)\s*\{\s*(\\[a-z]+|\w)\s*\}")
# The typesetter spaces a sign as a subtraction, unless it is a group of its own.
_UNARY_SIGN = re.compile(
    r"(\A|[(\[,=<>]|\\(?:ge|le|approx|ne|to|Rightarrow|q?quad|;)(?![a-z]))\s*([-+]|\\pm\b)"
)


def split_formula_rows(formula: str) -> list[str]:
    r"""The formula, split at each \\ that is outside braces and environments."""
    rows, depth = [""], 0
    for token in re.findall(r"\\(?:begin|end)\b|\\.|.", formula, re.DOTALL):
        depth += {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}.get(token, 0)
        if token == r"\\" and depth == 0:
            rows.append("")
        else:
            rows[-1] += token
    return rows


def formula_to_latex(formula: str, colours: Mapping[str, str]) -> str:
    """The formula in LaTeX, with w, α and ξ in the colours that are given for them."""

    def colour_symbol(found: re.Match[str]) -> str:
        colour = colours.get(found.lastgroup or "")
        return rf"{{\textcolor{{{colour}}}{{{found[0]}}}}}" if colour else found[0]

    def open_colour(found: re.Match[str]) -> str:
        return rf"\textcolor{{{colours[found[1]]}}}{{" if found[1] in colours else "{"

    brackets = re.findall(r"(\{|\\left\b)|\}|\\right\b", _BOLD_LETTER.sub("x", formula))
    if max(accumulate(1 if opens else -1 for opens in brackets), default=0) > _MAX_NESTING:
        raise InputError(f"This formula nests more than {_MAX_NESTING} brackets deep.")
    parts = re.split(f"({_TEXT_COMMAND})", formula)
    parts[::2] = (unicode_to_latex(_BOLD_LETTER.sub(_bold_letter, part)) for part in parts[::2])
    latex = _UNARY_SIGN.sub(r"\1{\2}", "".join(parts))
    return re.sub(COLOUR_COMMAND, open_colour, _SYMBOL_OR_COMMAND.sub(colour_symbol, latex))


def _bold_letter(found: re.Match[str]) -> str:
    """The letter as one bold character, since each level of braces doubles the time to typeset."""
    letter = found[1]
    name = f"SMALL {letter[1:].upper()}" if letter[1:] else unicodedata.name(letter, "")
    name = re.sub("LATIN |GREEK |LETTER ", "", name)
    try:
        return " " + unicodedata.lookup(f"MATHEMATICAL BOLD {name}")
    except KeyError:
        return found[0]
