r"""Reads Markdown, with $x$ and $$x$$ for mathematics and \positive{…} for coloured text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

COLOURS = ("positive", "negative", "yours", "weight", "multiplier", "slack")
"""The names of the colours that text can have. Each is the colour of something on the plot."""
COLOUR_COMMAND = rf"\\({'|'.join(COLOURS)})\{{"

_COLOUR_OR_END = re.compile(rf"{COLOUR_COMMAND}|\}}")
_STYLED = re.compile(
    rf"(?:{COLOUR_COMMAND}|\\(?:text|mathrm|mathbf|boldsymbol|bm)\{{)([^{{}}]*)\}}"
)
_MARKDOWN_RULES = "escape entity newline emphasis backticks image list table heading fence"
_STARTS_A_BLOCK = re.compile(r"(?m)^( *\d+(?=[.)](?:\s|$))| *(?=[-+#~]))")
_MATH_KINDS = {"math_inline": "inline", "math_inline_double": "display", "math_block": "display"}


@dataclass(frozen=True)
class Span:
    """A run of text in one style."""

    text: str
    kind: str = "words"
    """Or "inline" or "display" if `text` is LaTeX, or "image" if it is an image's name."""
    bold: bool = False
    italic: bool = False
    colour: str = ""


@dataclass(frozen=True)
class TextBlock:
    """A paragraph, which is one row of one cell; or a table, whose first row is its heading."""

    rows: list[list[list[Span]]]
    is_table: bool = False
    depth: int = 0
    """The number of lists that it lies in."""
    bullet: str = ""
    """What stands before it, if it begins an item of a list."""


@lru_cache(maxsize=1024)
def text_blocks(text: str) -> list[TextBlock]:
    """The paragraphs, list items and tables of a Markdown text, in reading order."""
    blocks: list[TextBlock] = []
    depth, bullet, in_table, heading = 0, "", False, False
    for token in _parser().parse(text):
        match token.type:
            case kind if kind.endswith(("_list_open", "_list_close")):
                depth += token.nesting
            case "list_item_open":
                bullet = token.info + token.markup if token.info else "•"
            case "list_item_close" if bullet:  # an empty item, such as the answer “3.”
                blocks.append(TextBlock([[[Span(bullet)]]]))
                bullet = ""
            case "heading_open" | "heading_close" | "th_open" | "th_close":
                heading = token.nesting > 0
            case "table_open" | "table_close":
                if in_table := token.nesting > 0:
                    blocks.append(TextBlock([], True, depth, bullet))
                bullet = ""
            case "tr_open":
                blocks[-1].rows.append([])
            case "inline" | "math_block" | "fence":
                cell = list(_spans_of(token.children or [token], heading))
                if in_table:
                    blocks[-1].rows[-1].append(cell)
                else:
                    blocks.append(TextBlock([[cell]], False, depth, bullet))
                    bullet = ""
    return blocks


def strip_markup(text: str, latex: str = "") -> str:
    """The text without markup, for a screen reader or a menu. Formulas stay much as typed, but
    `latex`, if given, stands for each one that needs LaTeX's commands."""
    return "\n".join(
        f"{block.bullet} {' | '.join(_cell_text(cell, latex) for cell in row)}".lstrip()
        for block in text_blocks(text)
        for row in block.rows
    )


def escape_markdown(text: str) -> str:
    """Markdown that reads as this very text."""
    inline = re.sub(r"[\\$*_`|{}]|(?<=!)\[|&(?=#?\w+;)", r"\\\g<0>", text)
    return _STARTS_A_BLOCK.sub(r"\1\\", inline)


def bold_markdown(text: str) -> str:
    """Markdown for this plain text, in bold type and on one line."""
    return f"**{escape_markdown(' '.join(text.split()))}**"


@cache
def _parser() -> "MarkdownIt":
    """The Markdown parser. HTML and links stay text, so a lesson reaches nothing outside itself."""
    from markdown_it import MarkdownIt  # late, to keep the start quick
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("zero").enable(_MARKDOWN_RULES.split())
    # As in Pandoc, dollar signs hug their formula, so that "$5 or $6" is none.
    dollarmath_plugin(
        parser, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    parser.inline.ruler.before("escape", "colour", _read_colour)
    return parser


def _read_colour(state: "StateInline", silent: bool) -> bool:
    """A rule for markdown-it. The token's `info` is the colour, or is empty for a closing brace."""
    if found := _COLOUR_OR_END.match(state.src, state.pos, state.posMax):
        if not silent:
            token = state.push("colour", "", 0)
            token.content, token.info = found[0], found[1] or ""
        state.pos = found.end()
    return found is not None


def _spans_of(tokens: Sequence["Token"], heading: bool) -> Iterator[Span]:
    style = Span("", bold=heading)
    for token in tokens:
        match token.type:
            case "strong_open" | "strong_close":
                style = replace(style, bold=heading or token.nesting > 0)
            case "em_open" | "em_close":
                style = replace(style, italic=token.nesting > 0)
            case "colour" if token.info or style.colour:
                style = replace(style, colour=token.info)
            case "softbreak" | "hardbreak":
                yield replace(style, text="\n")
            case "image":
                yield Span(str(token.attrs["src"]), "image")
            case kind if token.content:
                yield replace(style, text=token.content, kind=_MATH_KINDS.get(kind, "words"))


def _cell_text(cell: list[Span], latex: str) -> str:
    texts = []
    for span in cell:
        text, is_formula = span.text, span.kind != "words"
        while is_formula and _STYLED.search(text):
            text = _STYLED.sub(r"\2", text)
        texts.append(latex if latex and is_formula and re.search(r"[\\{]", text) else text)
    return "".join(texts)
