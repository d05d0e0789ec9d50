"""Typesets LaTeX as SVG, with ziamath. It is too slow for numbers that change in a drag."""

import html
import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginlab.solver import InputError

EM = 20
"""The font size, in pixels, at which formulas are typeset before they are scaled."""
MATH_SCALE = 1.16
"""Enlarges formulas, whose font looks smaller than a screen font of the same size."""
_TEXT_COMMAND = re.compile(r"\\(?:text[a-z]*|[mhf]box|tag\*?)\s*\{(?:\\.|[^{}\\]|\{[^{}]*\})*\}")
_CANNOT_TYPESET = "This formula cannot be typeset."
_ZIAMATH_LOCK = threading.Lock()
"""ziamath reads every glyph through one shared file position, so only one thread may use it."""


def _xml_escaped(text: re.Match[str]) -> str:
    """Returns the text with &, < and > as entities: the converter copies it into XML as it is."""
    return re.sub(r"\\?&|[<>]", lambda sign: f"&#{ord(sign[0][-1])};", text[0])


@dataclass(frozen=True)
class Formula:
    """A typeset formula. It is plain data, which a worker can make."""

    svg: bytes
    box: QRectF
    """Its bounding box, measured from the start of its baseline."""
    size: float = EM
    """Its font size, in pixels."""

    def scaled(self, factor: float) -> "Formula":
        box = QRectF(self.box.topLeft() * factor, self.box.size() * factor)
        return Formula(self.svg, box, self.size * factor)

    def shrunk_to_width(self, width: float) -> "Formula":
        """Returns the formula, shrunk if it is wider than `width`."""
        return self.scaled(min(1, width / max(self.box.width(), 1)))

    def paint(self, painter: QPainter, baseline: QPointF) -> None:
        _svg_renderer(self.svg).render(painter, self.box.translated(baseline))


@lru_cache(maxsize=2048)
def typeset(latex: str, colour: str, inline: bool = False) -> Formula:
    """Returns the LaTeX as a `Formula` of size `EM`. Raises InputError if it cannot be parsed."""
    import ziamath  # late: it loads a font

    ziamath.config.svg2 = False  # Qt draws no <symbol>
    source = _TEXT_COMMAND.sub(_xml_escaped, latex)
    try:
        with _ZIAMATH_LOCK:
            svg = ziamath.Latex(source, size=EM, color=colour, inline=inline).svgxml()
    except Exception as error:  # its LaTeX parser has no base class for errors
        raise InputError(_CANNOT_TYPESET) from error
    svg.set("stroke-width", "0")  # or Qt outlines every glyph in a PDF, and the type looks bold
    _, top, width, height = map(float, svg.get("viewBox").split())
    return Formula(ElementTree.tostring(svg), QRectF(0, top, width, height))


@lru_cache(maxsize=512)
def _svg_renderer(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg))


@lru_cache(maxsize=512)
def check_formula(latex: str) -> None:
    """Raise an InputError if ziamath would draw a command's name, or a box for a character."""
    from ziamath import zmath

    try:
        mathml = zmath.tex2mml(_TEXT_COMMAND.sub(_xml_escaped, latex))
    except Exception as error:
        raise InputError(_CANNOT_TYPESET) from error
    if unknown := re.search(r"<m[io][^>]*>(\\[A-Za-z]+)", mathml):
        raise InputError(f"There is no command {unknown[1]}.")
    with _ZIAMATH_LOCK:
        for sign in html.unescape(re.sub("<[^>]*>", "", mathml)):
            if not (sign.isspace() or zmath.loadedfonts["default"].glyphindex(sign)):
                raise InputError(f"A formula cannot hold “{sign}”. Write it outside the formula.")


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

    def _formula(self) -> Formula:
        formula = typeset(self.latex, self.palette().windowText().color().name())
        return formula.scaled(self.fontMetrics().height() / 18)

    def sizeHint(self) -> QSize:
        return self._formula().box.size().toSize() + QSize(0, 4) if self.latex else QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.latex:
            formula = self._formula().shrunk_to_width(self.width())
            with QPainter(self) as painter:
                formula.paint(painter, QRectF(self.rect()).center() - formula.box.center())
