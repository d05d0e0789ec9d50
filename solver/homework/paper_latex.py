"""A paper as LaTeX. It needs only what every TeX has."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.symbols import math_latex
from marginlab.solver.files.latex import character_latex
from marginlab.solver.working.notation import Paragraph

from .diagram import Diagram
from .papers import Boxes, Heading, KeyTable, Paper, Part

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
_DASH = 3.0  # points


def paper_latex(paper: Paper) -> str:
    return _DOCUMENT % "\n\\clearpage\n".join("\n".join(_parts(each)) for each in paper.sections)


def _parts(parts: Iterable[Part]) -> Iterator[str]:
    after_prose = False
    for part in parts:
        match part:
            case Heading(text, minor):
                yield rf"\{'sub' if minor else ''}section*{{{_text(text)}}}"
            case Boxes():
                cells = zip(part.labels, part.shares, part.texts, strict=True)
                yield (
                    "".join(
                        rf"\answerbox{{{share}}}{{{label.latex} {_text(text)}}}"
                        for label, share, text in cells
                    )
                    + r"\par"
                )
            case KeyTable():
                yield _key_table(part)
            case Diagram():
                yield _picture(part)
            case Paragraph(latex):
                yield f"\n{latex}" if after_prose else latex
            case _:
                yield rf"\shown{{{part.latex}}}"
        after_prose = isinstance(part, Paragraph)


def is_printable(text: str) -> bool:
    """Whether pdflatex has a font for each of its characters."""
    return all(map(character_latex, text))


def _text(text: str) -> str:
    """LaTeX that prints the user's text whole, or else not at all."""
    return "".join(map(character_latex, text)) if is_printable(text) else ""


def _key_table(table: KeyTable) -> str:
    heading, *rows = (
        " & ".join([f"{{{_text(id)}}}", *(cell.latex for cell in row)]) + r" \\"
        for id, row in zip(table.ids, table.rows, strict=True)
    )
    # Fixed widths, or the headings would line up only after a second run.
    columns = "".join(rf"p{{\dimexpr{share:.3f}\linewidth-7pt}}" for share in table.shares)
    start = rf"{{\scriptsize\setlength{{\tabcolsep}}{{3pt}}\begin{{longtable}}{{{columns}}}"
    return "\n".join([start, heading, r"\hline\endhead", *rows, r"\end{longtable}}"])


def _picture(figure: Diagram) -> str:
    """In LaTeX's own picture mode."""
    corner = np.array([figure.xs[0], figure.ys[0]])
    extent = np.array([figure.xs[-1], figure.ys[-1]]) - corner
    scale = figure.size / extent.max()
    width, height = extent * scale

    def put(x: float, y: float, what: str) -> str:
        return rf"\put({x:.1f},{y:.1f}){{{what}}}"

    def label(x: float, y: float, side: str, latex: str) -> str:
        return put(x, y, rf"\makebox(0,0){side}{{\scriptsize ${latex}$}}")

    def rule(value: float, line: str) -> str:
        return rf"\color[gray]{{{0.82 if value else 0.45}}}\line{line}"

    marks = []
    for k, value in enumerate(figure.xs):
        at = (value - corner[0]) * scale
        marks.append(put(at, 0, rule(value, f"(0,1){{{height:.1f}}}")))
        if k % figure.label_step == 0:
            marks.append(label(at, -4, "[t]", f"{value:g}"))
    for value in figure.ys:
        at = (value - corner[1]) * scale
        marks.append(put(0, at, rule(value, f"(1,0){{{width:.1f}}}")))
        marks.append(label(-4, at, "[r]", f"{value:g}"))
    across, up = map(math_latex, figure.axes)
    marks += [label(width + 6, 0, "[l]", across), label(0, height + 6, "[b]", up)]
    for level, vertices in figure.curves:
        marks.append(r"\thinlines" if level else r"\thicklines")
        marks += _curve((vertices - corner) * scale, dashed=bool(level))
    marks.append(r"\thinlines")
    for n, (x, y) in enumerate((figure.points - corner) * scale):
        fill = "black" if figure.labels[n] > 0 else "white"
        marks += [put(x, y, rf"\color{{{fill}}}\circle*{{6}}"), put(x, y, r"\circle{6}")]
        if n in figure.support:
            marks.append(put(x - 5.5, y - 5.5, r"\framebox(11,11){}"))
        marks.append(label(x + 7, y + 4, "[bl]", str(n + 1)))
    return "\n".join(
        [
            rf"\begin{{center}}\begin{{picture}}({width:.1f},{height + 26:.1f})(0,-14)",
            *marks,
            r"\end{picture}\end{center}",
        ]
    )


def _curve(vertices: Floats, dashed: bool) -> list[str]:
    """Short strokes. `\\line` has only a few slopes, so each is a straight `\\qbezier`."""
    along = np.append(0, np.hypot(*np.diff(vertices, axis=0).T).cumsum())
    stops = np.linspace(0, along[-1], int(along[-1] / _DASH) + 2)
    ends = np.column_stack([np.interp(stops, along, axis) for axis in vertices.T])
    return [
        r"\qbezier" + "".join(f"({x:.2f},{y:.2f})" for x, y in (a, (a + b) / 2, b))
        for a, b in list(pairwise(ends))[:: 2 if dashed else 1]
    ]
