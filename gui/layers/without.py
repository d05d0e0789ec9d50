"""What if it were gone? The boundary without the selected points, as a ghost."""

from functools import partial

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted, show_fixed
from marginlab.solver.solution import Status
from marginlab.solver.study.removal import Removal, strongest, without

from .layer import Key, Layer, line_key
from .overlay import CROSS, cross_key, without_optimum

_MOST_MARKED = 100
_NO_GHOST = {
    Status.NEEDS_BOTH_CLASSES: "a class would have no points left",
    Status.NOT_SEPARABLE: "the rest is still not separable",
    Status.NOT_CERTIFIED: "no answer for the rest could be certified",
}


def _gone(frame: Frame) -> Rows:
    best = frame.optimum
    return strongest(best) if best and not len(frame.selection) else frame.selection


class Without(Layer):
    name = "without"
    title = "&What If It Were Gone?"
    key = "7"
    tip = "The boundary without the selected points. Only a support vector can change w"
    follows_selection = True

    def job(self, frame: Frame) -> Job | None:
        ready = frame.solution and not frame.concealed and len(rows := _gone(frame))
        return partial(without, frame.solution, rows) if ready and frame.solution else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if frame.concealed or frame.solution is None:
            return without_optimum("what if it were gone", frame)
        if not len(rows := _gone(frame)):
            return [Key("what if it were gone: select a point")]
        pen = canvas.pen(canvas.theme.ink, 2)
        if len(rows) <= _MOST_MARKED:
            canvas.crosses(frame.X[rows], CROSS, pen)
        which = f"point {rows[0] + 1}" if len(rows) == 1 else counted(len(rows), "point")
        hint = "" if len(frame.selection) or not canvas.on_screen else " (select any)"
        keys = [cross_key(canvas, f"as if {which} were gone{hint}", pen)]
        return keys + (
            _paint_ghost(canvas, frame, self.result) if self.result else [Key("solving…")]
        )


def _paint_ghost(canvas: Canvas, frame: Frame, removal: Removal) -> list[Key]:
    if (ghost := removal.solution.optimum) is None:
        return [Key(_NO_GHOST[removal.solution.status])]
    if ghost.margin is None:
        return [Key("the rest has w = 0, and no boundary")]
    pen = canvas.pen(faded(canvas.theme.ink, 0.28), 7)
    canvas.level(ghost.boundary, 0, pen)
    if not removal.moved:
        return [line_key(canvas, "ghost: the boundary stays put", pen)]
    for level in (-1, 1):
        canvas.level(ghost.boundary, level, canvas.pen(canvas.theme.muted, 1.3, DOTTED))
    number = partial(show_fixed, fractions=frame.fractions)
    if removal.w_change is not None and removal.b_change and not removal.w_change.any():
        return [line_key(canvas, f"ghost: w stays, b moves by {number(removal.b_change)}", pen)]
    before = frame.optimum.margin if frame.optimum else None
    margin = f"{number(before)} → {number(ghost.margin)}" if before else number(ghost.margin)
    return [line_key(canvas, f"ghost: margin {margin}", pen)]
