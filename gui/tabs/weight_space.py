"""A page that plots the SVM problem in the plane of (w₁, w₂). Each point's constraint is a line
there, and the optimum is the feasible w that is nearest to the origin."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtGui import QMouseEvent

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.clipping import level_segment
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.study.own_line import current_line, with_line
from marginlab.solver.study.weight_space import WeightSpace, at_any_b, at_one_b, midway_line

from .controls import button, note_label, unbroken
from .pictures import AxesPicture, Drag
from .result_view import ResultView

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 181))
_PICK_RADIUS = 6  # pixels
_MAX_LABELLED = 12


def _own_line(scene: Scene) -> Hyperplane | None:
    on = "own_line" in scene.display.overlays and len(scene.data.features) == 2
    return current_line(scene) if on else None


class WeightPlane(AxesPicture):
    """The plane of (w₁, w₂), with each constraint's line, the feasible region and the optimum."""

    shift_step = 10

    def __init__(self, document: Document) -> None:
        tip = "Drag, or use the arrow keys, to move Your Line's w. Click a line to select its point"
        super().__init__(document, "Weight space", tip, self.draw)
        self.axis_titles = ("w₁", "w₂")
        self.space: WeightSpace | None = None
        self.optimum: Optimum | None = None
        self.is_current = False
        """Whether `space` is of the scene's own points."""

    def show_space(self, space: WeightSpace, current: bool) -> None:
        self.space, self.is_current, reach = space, current, space.half_width
        if not self.gesture:
            self.view = ViewRange(-reach, reach, -reach, reach)
        self.lay_out()

    def optimal_w(self) -> Floats | None:
        """The optimal w, or None if the constraints are drawn for a b that is not optimal."""
        optimum, space = self.optimum, self.space
        return optimum.w if optimum and space and space.b in (None, optimum.b) else None

    def _constraints(self, space: WeightSpace) -> tuple[Rows, Rows]:
        """The constraints to draw, and those of them that belong to selected or hovered points."""
        training = self.document.scene.training
        wanted = training.indices_of_rows(self.document.frame().highlighted_rows)
        about = np.isin(space.points, wanted)
        lit = np.flatnonzero(about.all(axis=1) if len(wanted) > 1 else about.any(axis=1))
        lit = lit[:_MAX_LABELLED]
        return np.union1d(space.tightest, lit), lit

    def draw(self, canvas: Canvas) -> None:
        if (space := self.space) is None:
            return
        theme, scene, best = canvas.theme, self.document.scene, self.optimal_w()
        canvas.convex_polygon(space.region, canvas.pen(theme.good, 2), faded(theme.good, 0.16))
        step = canvas.viewport.grid_steps(canvas.scale)[0]
        for radius in step * np.arange(1, 12):
            _circle(canvas, radius, faded(theme.ink, 0.09), 1)
        if not self.is_current:
            return
        drawn, lit = self._constraints(space)
        few = len(drawn) <= _MAX_LABELLED
        for k in drawn.tolist():
            line, points = space.line(k), space.points[k]
            label = scene.training.y[points[0]]
            colour = theme.muted if len(points) > 1 else theme.class_colour(label)
            tight = best is not None and abs(line(best[None])[0]) < tolerances.KKT
            opacity, width = (1, 1.8) if tight else (0.6 if few else 0.25, 1)
            pen = canvas.pen(faded(colour, opacity), width)
            canvas.level_curve(line, 0, canvas.pen(theme.accent, 3) if k in lit else pen)
            named = few or tight or k in lit
            if named and (ends := level_segment(line, 0, canvas.viewport.corners())) is not None:
                names = ", ".join(str(row + 1) for row in scene.training.rows[points])
                places = ends[0] + np.outer([0.06, 0.94, 0.18, 0.82], ends[1] - ends[0])
                canvas.tag(places, names, theme.accent if k in lit else colour, 13, 2)
        if best is not None:
            _circle(canvas, math.hypot(*best), theme.ink, 1.8)
            canvas.arrow((0, 0), best, canvas.pen(theme.ink, 2))
            canvas.circles(best, 4.5, canvas.pen(theme.paper, 1), theme.ink)
            canvas.tag(best, "optimum", theme.ink, 14)
        if yours := _own_line(scene):
            _circle(canvas, math.hypot(*yours.weights), theme.accent, 1.2, DASHED)
            canvas.circles(yours.weights, 7, canvas.pen(theme.paper, 1.5), theme.accent)
            canvas.tag(yours.weights, "your w", theme.accent, 14, 10)

    def rows_at(self, pixel: Floats | None) -> Rows:
        """The rows of the points whose constraint is under the mouse."""
        rows, space = self.document.scene.training.rows, self.space
        if pixel is None or space is None or not self.is_current:
            return rows[:0]
        viewport, (drawn, _) = self.mapping(), self._constraints(space)
        away = space.distances(viewport.to_plane(pixel))[drawn] / viewport.pixel_size[0]
        return rows[space.points[drawn[away.argmin()]]] if away.min() <= _PICK_RADIUS else rows[:0]

    def set_own_line(self, w: Floats, gesture: object, b: float | None = None) -> None:
        """Set w and b of the user's hand-placed boundary. b defaults to the plotted one."""

        def change(scene: Scene) -> Scene:
            assert self.space
            held = self.space.b if b is None else b
            line = midway_line(scene.problem(), w) if held is None else Hyperplane(w, held)
            if _own_line(scene) is None:  # the optimum is in view already
                scene = scene.with_overlay("own_line", True).but(revealed=True)
            return with_line(scene, line)

        self.document.edit("Move your line", change, gesture)

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag:
        def move(to: Floats) -> None:
            w = self.mapping().round_points(self.mapping().to_plane(to))
            self.set_own_line(w, self.edit_token)

        def click() -> None:
            if len(rows := self.rows_at(pixel)):
                self.document.select(rows)
            else:
                move(pixel)

        return Drag(self, pixel, move, click)

    def row_at(self, pixel: Floats | None) -> int | None:
        return int(rows[0]) if len(rows := self.rows_at(pixel)) == 1 else None

    def arrow_step(self, by: Rows) -> None:
        """Move the user's w by a few pixels, for a press of an arrow key."""
        viewport, w = self.mapping(), current_line(self.document.scene).weights
        moved = w + 3 * by * (1, -1) * viewport.pixel_size
        self.set_own_line(viewport.round_points(moved), self.edit_token)


def _circle(canvas: Canvas, radius: float, *pen: Any) -> None:
    if radius < 3 * np.abs(canvas.viewport.corners()).max():
        canvas.curve(radius * np.column_stack([_CIRCLE.real, _CIRCLE.imag]), canvas.pen(*pen))


class WeightSpaceView(ResultView[WeightSpace]):
    def build(self) -> None:
        self.plane, self.notes = WeightPlane(self.document), note_label()
        tip = "Give Your Line the optimum's b"
        self.optimal_b = button("Go to the optimal b", tip, self._take_optimal_b)
        self.arrange(self.plane, self.notes, self.optimal_b)

    def refresh(self) -> None:
        self.plane.is_current, self.plane.optimum = False, self.optimum
        problem = self.require_solution().problem
        if self.view_name == "one_b":
            self.request(at_one_b, problem, self.optimum, _own_line(self.scene))
        else:
            self.request(at_any_b, problem, self.optimum)

    def _take_optimal_b(self) -> None:
        if optimum := self.optimum:
            self.plane.set_own_line(current_line(self.scene).weights, None, optimum.b)

    def show_result(self, space: WeightSpace) -> None:
        self.plane.show_space(space, self.up_to_date)
        touches = self.plane.optimal_w() is not None
        self.optimal_b.setVisible(self.optimum is not None and not touches)
        self.notes.setText(" ".join(self._sentences(space, touches)))

    def _sentences(self, space: WeightSpace, touches: bool) -> Iterator[str]:
        if space.b is None:
            line = unbroken("(x⁺ − x⁻)·w = 2")
            yield f"A point x⁺ of class +1 and a point x⁻ of class −1 give the line {line}."
        else:
            b = unbroken(f"b = {show(space.b, self.fractions)}")
            yield f"With {b}, a point x with label y gives the line {unbroken('y(w·x + b) = 1')}."
        if not len(space.region):
            yield "No w here meets all the constraints."
        elif space.max_penalty is None:
            yield "In the green region, w meets all the constraints."
        else:
            yield "With a soft margin, w may cross a point's line, but that point then has slack ξ."
            most = show(space.max_penalty)
            yield f"In the green region, the penalty for slack is at most {most}."
        if touches and space.max_penalty is not None:
            yield "That is the optimum's penalty."
        if touches:
            yield "The optimum is the green w that is nearest to the origin."
        if len(space.tightest) < len(space.bounds):
            yield f"Only the {len(space.tightest)} nearest lines are drawn."
        yield "Drag to try a w of your own."
