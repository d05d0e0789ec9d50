"""Draws the unlabelled points that the user places on the plot to have them predicted: each one's
prediction, and the support vectors' terms that add up to its f(x)."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.palette import class_colour
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.learning.trained_model import decision_values
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.solution import Optimum
from marginlab.solver.study.prediction_terms import KernelTerms

from .helpers import why_no_optimum
from .layer import LARGE_FONT, MEDIUM_FONT, Layer, LegendRow, line_row

_MAX_BADGES, _MAX_LABELLED = 60, 4  # new points that get a “?” badge, and a written prediction
_MAX_TERMS, _MAX_LINES, _MAX_CLASSES = 5, 12, 10  # in the explanation of one prediction
_BADGE_RADIUS = 9  # pixels


def _explained_row(frame: Frame, new_points: Rows) -> int:
    """The row of the new point that is being pointed at, or else of the newest."""
    pointed = np.intersect1d(frame.highlighted_rows, new_points)
    return int((pointed if len(pointed) else new_points)[-1])


def _prediction_label(canvas: Canvas, frame: Frame, row: int) -> tuple[str, str]:
    """The text of a new point's prediction, and its colour."""
    x, ink = frame.scene.data.X[[row]], canvas.theme.ink
    if not frame.shows(Part.PREDICTION):
        return "", ink
    if frame.is_overview and (trained := frame.usable_model):
        decision = trained.predict(x)
        name = trained.classes[code := int(decision.classes[0])]
        text = f"a tie, given to {name}" if decision.is_tied[0] else name
        return text, class_colour(canvas.theme, code)
    if not (frame.drawn_answer and frame.solution):
        return "", ink
    if not math.isfinite(f := float(decision_values(frame.solution, x)[0])):
        return "f is undefined here", ink
    value = f"f = {show(f, frame.fractions)} " if frame.shows(Part.F) else ""
    if frame.scene.data.task.has_targets:
        return value, canvas.theme.accent
    return f"{value}→ {frame.scene.prediction_text(f)}", canvas.sign_colour(f) if f else ink


class PredictionTerms(Layer):
    """Lines from a new point to the most influential support vectors. Thicker is more influence."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if not len(new_points := frame.scene.data.rows_for(Use.NEW_POINT)):
            return []
        row = _explained_row(frame, new_points)
        legend = [LegendRow(f"Prediction for point {row + 1}", is_heading=True)]
        if frame.is_overview and (trained := frame.usable_model) and frame.shows(Part.F):
            votes = trained.predict(frame.scene.data.X[[row]]).votes[0].tolist()
            line = "votes for {}: {}" if frame.scene.model.multiclass == "ovo" else "f for {}: {}"
            leading = sorted(np.argsort(votes)[::-1][:_MAX_CLASSES].tolist())
            texts = [line.format(trained.classes[code], show(votes[code])) for code in leading]
            return [*legend, *map(LegendRow, texts)]
        if not (frame.drawn_answer or frame.usable_model):
            return legend + why_no_optimum(frame)
        if not (frame.drawn_answer and frame.shows(Part.F, Part.ALPHA)):
            return [*legend, LegendRow(f"f = {HIDDEN_NUMBER}")]
        return legend + _paint_kernel_sum(canvas, frame, frame.drawn_answer, row)


def _paint_kernel_sum(canvas: Canvas, frame: Frame, optimum: Optimum, row: int) -> list[LegendRow]:
    """Join a new point to its most influential support vectors, and list their terms of f."""
    number = partial(show, fractions=frame.fractions)
    found = KernelTerms(optimum, frame.scene.data.X[row])
    if not np.isfinite(terms := found.terms).all():
        return [LegendRow("f is undefined here")]
    product = "xₙ·x" if optimum.problem.kernel.is_linear else "K(xₙ, x)"
    legend = [LegendRow(f"f = Σ {optimum.task.coefficient_text} × {product} + b")]
    largest = np.abs(terms).max(initial=0) or 1
    for index, point in enumerate(found.points[:_MAX_LINES].tolist()):
        share = abs(terms[index]) / largest
        colour = canvas.sign_colour(found.coefficients[index])
        pen = canvas.pen(faded(colour, 0.2 + 0.45 * share), 1 + 4 * share)
        canvas.segments(frame.places[row], frame.X[point], pen)
        if index < _MAX_TERMS:
            factors = f"{number(found.coefficients[index])} × {number(found.similarities[index])}"
            text = f"{frame.point_number(point)}: {factors} = {number(terms[index])}"
            legend.append(line_row(canvas, text, pen))
    if len(rest := terms[_MAX_TERMS:]):
        legend.append(LegendRow(f"{counted(len(rest), 'more term')}: {number(rest.sum())}"))
    return [*legend, LegendRow(f"b = {number(found.b) if frame.shows(Part.B) else HIDDEN_NUMBER}")]


class NewPoints(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if not len(rows := frame.scene.data.rows_for(Use.NEW_POINT)):
            return []
        explained, s, viewport = _explained_row(frame, rows), canvas.scale, canvas.viewport
        if len(rows) > _MAX_BADGES:
            canvas.dots(frame.places[rows], canvas.pen(canvas.theme.muted, 3))
        few = len(rows) <= _MAX_LABELLED
        for row in rows.tolist() if len(rows) <= _MAX_BADGES else [explained]:
            if not viewport.in_view(pixel := viewport.to_pixels(frame.places[[row]]))[0]:
                continue
            text, colour = _prediction_label(canvas, frame, row)
            box = QRectF(0, 0, 2 * _BADGE_RADIUS * s, 2.3 * _BADGE_RADIUS * s)
            box.moveCenter(QPointF(*pixel[0]))
            canvas.painter.setPen(canvas.pen(canvas.theme.paper, 1.5))
            canvas.painter.setBrush(QColor(colour))
            canvas.painter.drawRoundedRect(box, 5 * s, 5 * s)
            canvas.use_font(15, bold=True)
            canvas.text(box, "?", canvas.theme.paper, Qt.AlignmentFlag.AlignCenter)
            if text and (few or row == explained):
                size = LARGE_FONT if row == explained else MEDIUM_FONT
                canvas.tag(frame.places[row], text, colour, size, away=_BADGE_RADIUS + 8)
        return []
