"""Typeset formulas. Fixed ones go through ziamath; live numbers belong in rich text."""

import html
import re
import threading
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginlab.solver import InputError

SIZE = 20
"""Of a formula's type, in the units of its SVG, whose baseline is at y = 0."""
BESIDE_TEXT = 1.16
"""Enlarges formulas, whose font looks smaller than a screen font of the same size."""
_TEXT = re.compile(r"\\(?:text[a-z]*|[mhf]box|tag\*?)\s*\{(?:\\.|[^{}\\]|\{[^{}]*\})*\}")
_UNREADABLE = "This formula cannot be typeset."
_ZIAMATH = threading.Lock()
"""ziamath reads every glyph through one shared file position, so only one thread may use it."""


def _escaped(text: re.Match[str]) -> str:
    """The text with &, < and > as entities, because the converter copies it into XML as it is."""
    return re.sub(r"\\?&|[<>]", lambda sign: f"&#{ord(sign[0][-1])};", text[0])


@lru_cache(maxsize=256)
def formula_svg(latex: str, colour: str, inline: bool = False) -> bytes:
    import ziamath  # late: it loads a font

    ziamath.config.svg2 = False  # Qt draws no <symbol>
    try:
        with _ZIAMATH:
            math = ziamath.Latex(_TEXT.sub(_escaped, latex), size=SIZE, color=colour, inline=inline)
            svg = str(math.svg())
        # Without this, Qt outlines every glyph in a PDF, and the type looks bold.
        return svg.replace("<svg ", '<svg stroke-width="0" ', 1).encode()
    except Exception as error:  # its LaTeX parser has no base class for errors
        raise InputError(_UNREADABLE) from error


@lru_cache(maxsize=512)
def svg_renderer(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg))


def check_formula(latex: str) -> None:
    """Raises the reason if ziamath would draw a command's name, or a box for a character."""
    from ziamath import zmath

    try:
        mathml = zmath.tex2mml(_TEXT.sub(_escaped, latex))
    except Exception as error:
        raise InputError(_UNREADABLE) from error
    if unknown := re.search(r"<m[io][^>]*>(\\[A-Za-z]+)", mathml):
        raise InputError(f"There is no command {unknown[1]}.")
    with _ZIAMATH:
        for character in html.unescape(re.sub("<[^>]*>", "", mathml)):
            if not (character.isspace() or zmath.loadedfonts["default"].glyphindex(character)):
                raise InputError(
                    f"A formula cannot hold “{character}”. Write it outside the formula."
                )


class FormulaLabel(QWidget):
    """LaTeX in the widget's text colour and size, shrunk if it is too wide."""

    def __init__(self, latex: str = "") -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.latex = ""
        self.set_latex(latex)

    def set_latex(self, latex: str) -> None:
        if latex != self.latex:
            self.latex = latex
            self.setAccessibleName(f"Formula: {latex}")
            self.updateGeometry()
            self.update()

    @property
    def _renderer(self) -> QSvgRenderer:
        return svg_renderer(formula_svg(self.latex, self.palette().windowText().color().name()))

    def sizeHint(self) -> QSize:
        if not self.latex:
            return QSize(0, 0)
        return self._renderer.defaultSize() * (self.fontMetrics().height() / 18) + QSize(0, 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = (self.sizeHint() - QSize(0, 4)).toSizeF()
        if not size.isEmpty():
            box = QRectF()
            box.setSize(size * min(1, self.width() / size.width()))
            box.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                self._renderer.render(painter, box)
