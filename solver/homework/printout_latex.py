"""Writes a worksheet, a key or a worked solution as LaTeX, with standard packages only."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from marginlab.solver.basics.latex_symbols import unicode_to_latex
from marginlab.solver.files.latex import text_latex
from marginlab.solver.working.notation import Paragraph

from .diagram import Diagram, Polyline
from .printouts import BoxRow, Heading, KeyTable, Printout, PrintoutPart

_DOCUMENT = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,color,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\renewcommand{\arraystretch}{1.3}
\raggedbottom
%% A displayed formula, shrunk if it is larger than the page.
\newsavebox{\formula}
\newcommand{\shown}[1]{\sbox{\formula}{$\displaystyle #1$}%%
  \ifdim\wd\formula>\linewidth\sbox{\formula}{\resizebox{\linewidth}{!}{\usebox{\formula}}}\fi
  \ifdim\ht\formula>3.6in\sbox{\formula}{\resizebox{!}{3.6in}{\usebox{\formula}}}\fi
  \[\usebox{\formula}\]}
%% A box of this share of the page's width, whose height does not depend on its text.
\newcommand{\answerbox}[2]{\fbox{\parbox[c][7mm][c]{\dimexpr#1\linewidth-2\fboxsep-3\fboxrule}{%%
  \raggedright #2}}}
\begin{document}
%s
\end{document}
"""
_DASH_LENGTH = 3.0  # points


def printout_latex(printout: Printout) -> str:
    sections = ("\n".join(_parts_latex(each)) for each in printout.sections)
    return _DOCUMENT % "\n\\clearpage\n".join(sections)


def _parts_latex(parts: Iterable[PrintoutPart]) -> Iterator[str]:
    after_prose = False
    for part in parts:
        match part:
            case Heading(text, is_subheading):
                yield rf"\{'sub' if is_subheading else ''}section*{{{text_latex(text)}}}"
            case BoxRow():
                cells = zip(part.labels, part.width_fractions, part.texts, strict=True)
                boxes = (rf"\answerbox{{{w}}}{{{a.latex} {text_latex(b)}}}" for a, w, b in cells)
                yield "".join(boxes) + r"\par"
            case KeyTable():
                yield _key_table_latex(part)
            case Diagram():
                yield _diagram_latex(part)
            case Paragraph(latex):
                yield f"\n{latex}" if after_prose else latex
            case _:
                yield rf"\shown{{{part.latex}}}"
        after_prose = isinstance(part, Paragraph)


def _key_table_latex(table: KeyTable) -> str:
    heading, *rows = (
        " & ".join([f"{{{text_latex(id)}}}", *(cell.latex for cell in row)]) + r" \\"
        for id, row in zip(table.ids, table.rows, strict=True)
    )
    # Fixed widths, or the headings would line up only after a second run.
    columns = "".join(rf"p{{\dimexpr{share:.3f}\linewidth-7pt}}" for share in table.width_fractions)
    start = rf"{{\scriptsize\setlength{{\tabcolsep}}{{3pt}}\begin{{longtable}}{{{columns}}}"
    return "\n".join([start, heading, r"\hline\endhead", *rows, r"\end{longtable}}"])


def _diagram_latex(figure: Diagram) -> str:
    """The diagram in LaTeX's own picture mode."""
    marks = [*map(_polyline_latex, figure.strokes), r"\thinlines"]
    for x, y, filled, boxed in figure.dots:
        fill = "black" if filled else "white"
        marks += [_put(x, y, rf"\color{{{fill}}}\circle*{{6}}"), _put(x, y, r"\circle{6}")]
        if boxed:
            marks.append(_put(x - 5.5, y - 5.5, r"\framebox(11,11){}"))
    for x, y, text, side in figure.labels:
        latex = unicode_to_latex(text)
        marks.append(_put(x, y, rf"\makebox(0,0)[{side}]{{\scriptsize ${latex}$}}"))
    size = f"({figure.width:.1f},{figure.height + 26:.1f})"
    start = rf"\begin{{center}}\begin{{picture}}{size}(0,-14)"
    return "\n".join([start, *marks, r"\end{picture}\end{center}"])


def _put(x: float, y: float, what: str) -> str:
    return rf"\put({x:.1f},{y:.1f}){{{what}}}"


def _polyline_latex(stroke: Polyline) -> str:
    """A line of the grid, or a curve made of short, straight pieces, as LaTeX has no others."""
    vertices, pen = stroke.vertices, rf"\linethickness{{{stroke.width}pt}}"
    steps = np.diff(vertices, axis=0)
    along = np.append(0, np.hypot(*steps.T).cumsum())
    if stroke.grey:  # a line of the grid
        slope = "(1,0)" if steps[0, 0] else "(0,1)"
        line = rf"\color[gray]{{{stroke.grey}}}\line{slope}{{{along[-1]:.1f}}}"
        return pen + _put(vertices[0, 0], vertices[0, 1], line)
    stops = np.linspace(0, along[-1], int(along[-1] / _DASH_LENGTH) + 2)
    ends = np.column_stack([np.interp(stops, along, axis) for axis in vertices.T])
    dashes = list(pairwise(ends))[:: 2 if stroke.dashed else 1]
    curves = ("".join(f"({x:.2f},{y:.2f})" for x, y in (a, (a + b) / 2, b)) for a, b in dashes)
    return pen + "\n".join(rf"\qbezier{curve}" for curve in curves)
