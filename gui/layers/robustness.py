"""Shows how robust a classifier is to noise: it draws noisy (jittered) copies of the training
points, and gives the error rate on them of the SVM, the perceptron and the user's own line."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.parts import Part
from marginlab.solver.study import robustness
from marginlab.solver.study.needs import CLASSES, PLANE

from .helpers import label_boundary, users_line, why_no_optimum
from .layer import Layer, LegendRow

_MAX_DRAWN = 800  # noisy copies


class Robustness(Layer):
    name = "robustness"
    title = "Ro&bustness"
    shortcut = "8"
    tooltip = "Jitter the points, and compare the errors of the SVM, the perceptron and your line"
    needs = (CLASSES, PLANE)

    def job(self, frame: Frame) -> Job | None:
        jitter, svm = frame.scene.display.jitter, frame.optimum.boundary if frame.optimum else None
        if frame.stale_solution or not len(frame.y):
            return None
        return partial(robustness.error_rates, frame.X, frame.y, jitter, svm, users_line(frame))

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        scene, theme = frame.scene, canvas.theme
        if not len(frame.y):
            return [LegendRow("robustness: add points to jitter")]
        sigma = robustness.noise_sigma(frame.X, scene.display.jitter)
        _paint_noisy_points(canvas, *robustness.noisy_copies(frame.X, frame.y, sigma, _MAX_DRAWN))

        rounds = counted(robustness.copies_per_point(len(frame.y)), "jitter")
        legend = [LegendRow(f"errors in {rounds} of {robustness.show_sigma(sigma)}")]
        svm, own = frame.f if frame.shows(Part.BOUNDARY) else None, users_line(frame)
        for name, text, line, colour in (
            ("svm", "SVM", svm, theme.ink),
            ("perceptron", "perceptron, on average (not drawn)", None, ""),
            ("own", "your line", own, theme.accent),
        ):
            if name in (self.result or ()):
                rate = frame.number_text(f"{self.result[name]:.1%}")
                legend.append(LegendRow(f"{rate} {text}"))
                if line:
                    label_boundary(canvas, line, f"{rate} wrong", colour)
            elif name == "svm" and not frame.optimum:
                legend += why_no_optimum(frame, text)
            elif self.result is None and (own or name != "own"):
                legend.append(LegendRow(f"{text}: counting…"))
        return legend


def _paint_noisy_points(canvas: Canvas, X: Floats, y: Floats) -> None:
    """A tiny + or − for each point."""
    across, up = np.diag(2.5 * canvas.scale * canvas.viewport.pixel_size)
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for label, arm in ((1, across), (1, up), (-1, across)):
        points = X[y == label]
        pen = canvas.pen(canvas.theme.tint(canvas.sign_colour(label), 0.7), 1)
        canvas.segments(points - arm, points + arm, pen)
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
