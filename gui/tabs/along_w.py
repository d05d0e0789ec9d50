"""Two pictures of w: as a sum of arrows, and as a ruler that the points are projected onto."""

import numpy as np
from PySide6.QtGui import QMouseEvent

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.look.theme import faded
from marginlab.gui.plot.pointing import nearest, pixel_of
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.scene.display import View
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.along_w import Chain, Ruler, chain, ruler

from .linked_points import Swarm, choose_row
from .plane import Plane
from .section import Section, prose, stack, unbroken
from .sheet import Line, Sheet, heading, listed
from .tab import Tab

_MOST_NAMED = 8
_MOST_DROPPED = 150
_FARTHEST = 4  # times the points' spread; an origin beyond that is left out of the picture


class _Linked(Plane):
    def row_at(self, pixel: Floats | None) -> int | None:
        raise NotImplementedError

    def begin(self, event: QMouseEvent) -> None:
        choose_row(self.document, self.row_at(pixel_of(event)), event)

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(self.row_at(pixel))


class Arrows(_Linked):
    chain: Chain | None = None
    """None while it is out of date."""

    def draw(self, canvas: Canvas) -> None:
        if (chain := self.chain) is None:
            return
        theme, frame, joints = canvas.theme, self.document.frame(), chain.joints
        rows, y = frame.scene.training.rows[chain.points], frame.y[chain.points]
        lit, few = np.isin(rows, frame.pointed_at), len(rows) <= _MOST_NAMED
        long = np.hypot(*np.diff(canvas.viewport.to_pixels(joints), axis=0).T) > 9
        for side in (-1, 1):
            short, pen = (y == side) & ~long, canvas.pen(theme.of_class(side), 2)
            canvas.segments(joints[:-1][short], joints[1:][short], pen)
        for k in np.flatnonzero(long | lit):
            if lit[k]:
                canvas.segments(joints[k], joints[k + 1], canvas.pen(faded(theme.accent, 0.4), 10))
            canvas.arrow(joints[k], joints[k + 1], canvas.pen(theme.of_class(y[k]), 2.2))
        canvas.arrow(joints[0], joints[-1], canvas.pen(theme.ink, 3.2))
        x = "x{}" if frame.scene.model.kernel.linear else "Φ(x{})"
        for k in np.flatnonzero(long & few | lit)[: 2 * _MOST_NAMED]:
            n = subscript(int(rows[k]) + 1)
            name = f"{'−' * int(y[k] < 0)}α{n}{x.format(n)}"
            _beside(canvas, joints[k : k + 2], joints.mean(axis=0), name, theme.of_class(y[k]))
        _beside(canvas, joints[[0, -1]], joints.mean(axis=0), "w", theme.ink)

    def row_at(self, pixel: Floats | None) -> int | None:
        if pixel is None or self.chain is None:
            return None
        joints = self.mapping().to_pixels(self.chain.joints)
        along = np.linspace(joints[:-1], joints[1:], 42, axis=1)[:, 1:-1]
        found = nearest(along.reshape(-1, 2), pixel, 10)
        rows = self.document.scene.training.rows[self.chain.points]
        return None if found is None else int(rows[found // along.shape[1]])


def _beside(canvas: Canvas, ends: Floats, middle: Floats, text: str, colour: str) -> None:
    """On the side of an arrow that faces away from the middle."""
    at, out = ends.mean(axis=0), (ends[1] - ends[0])[::-1] * (1, -1)
    out = out * (np.sign(out @ (at - middle)) or 1)
    canvas.label(at, text, colour, (4 if out[0] >= 0 else -4, -4 if out[1] >= 0 else 4))


class Sum(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plane = Arrows(document, "w as a sum", "Click an arrow to select its point")
        self.sheet, self.story = Sheet(document, "The arrows", "Each one's two parts"), prose()
        self.section = Section(document, self._show, self.plane, self.sheet, self.story)
        stack(self, self.section)

    def refresh(self) -> None:
        self.plane.chain = None
        self.section.ask_about_solution(chain)

    def point(self) -> None:
        self.section.show_again()

    def _show(self, found: Chain) -> None:
        if not self.section.current:
            return
        scene, plane = self.document.scene, self.plane
        plane.chain = found
        plane.titles = ("w₁", "w₂") if found.whole else ("along w", "across w")
        plane.set_view(fitted(found.joints))
        arrows = dict(zip(found.points.tolist(), np.diff(found.joints, axis=0), strict=True))
        alpha = dict(zip(found.points.tolist(), found.alpha, strict=True))
        points, rest = listed(found.points, self.document.frame().selected_points, 4)
        lines = [heading("point", "α", *plane.titles)]
        for n in points:
            values = map(self.fixed, (alpha[n], *arrows[n]))
            lines.append(Line([self.number(n), *values], self.rows(n)))
        total = Line(["w", "", *map(self.fixed, found.joints[-1])], lit=True)
        self.sheet.show_lines([*lines, *rest, total])
        x = "xₙ" if scene.model.kernel.linear else "Φ(xₙ)"
        story = f"{unbroken(f'w = Σαₙyₙ{x}')}: one arrow for each support vector, head to tail."
        self.story.setText(story + " They are seen in one plane through w." * (not found.whole))


class Shadows(_Linked):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Projected onto w", "Click a point to select it")
        self.titles = ("distance along w", "across w")
        self.ruler: Ruler | None = None
        self.swarm = Swarm()

    def show_ruler(self, ruler: Ruler) -> None:
        self.ruler, (along, across) = ruler, ruler.places.T
        seen = np.append(along, ruler.marks)
        if np.abs(seen).min() < _FARTHEST * np.ptp(seen):
            seen = np.append(seen, 0)
        wide, tall = np.ptp(seen), np.ptp(across) or np.ptp(seen)
        left, right = seen.min() - 0.07 * wide, seen.max() + 0.07 * wide
        self.set_view(
            View(left, right, across.min() - 0.62 * tall, across.max() + 0.12 * tall, False)
        )

    def draw(self, canvas: Canvas) -> None:
        frame, ruler = self.document.frame(), self.ruler
        if ruler is None or len(ruler.places) != len(frame.scene.data):
            return
        theme, view, fractions = canvas.theme, canvas.viewport.view, frame.fractions
        line, upper, lower = view.bottom + (view.top - view.bottom) * np.array([0.26, 0.15, 0.05])
        paint_regions(canvas, ruler.line)
        paint_lines(canvas, ruler.line)
        feet = np.column_stack([ruler.places[:, 0], np.full(len(ruler.places), line)])
        if len(feet) <= _MOST_DROPPED:
            canvas.segments(ruler.places, feet, canvas.pen(faded(theme.ink, 0.18), 1))
        chosen = frame.pointed_at[:_MOST_DROPPED]
        canvas.segments(ruler.places[chosen], feet[chosen], canvas.pen(theme.accent, 1.5, DASHED))
        canvas.arrow((view.left, line), (view.right, line), canvas.pen(theme.ink, 1.6))
        canvas.label((view.right - canvas.viewport.unit[0], line), "w", theme.ink, (-4, 8))
        tick = np.array([0, 7 * canvas.scale * canvas.viewport.unit[1]])
        for side in (-1, 1):
            own = feet[frame.scene.training.rows[frame.y == side]]
            own = own[np.unique(canvas.viewport.to_pixels(own)[:, 0].round(), return_index=True)[1]]
            canvas.segments(own - tick, own + tick, canvas.pen(theme.of_class(side), 2))
        self.swarm.paint(canvas, frame, ruler.places)
        _, middle, edge = ruler.marks
        for name, part, start, end, height in (
            ("1/‖w‖", Part.WIDTH, middle, edge, upper),
            ("−b/‖w‖", Part.B, 0, middle, lower),
        ):
            if not frame.shows(part):
                continue
            canvas.arrow((start, height), (end, height), canvas.pen(theme.accent, 2))
            at = np.clip(min(start, end), view.left + canvas.viewport.unit[0], view.right), height
            canvas.label(at, f"{name} = {show(end - start, fractions)}", theme.accent, (3, -7))

    def row_at(self, pixel: Floats | None) -> int | None:
        return self.swarm.row_at(self.document, pixel)


class Projected(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plane = Shadows(document)
        story = prose(
            f"Only the distance along w matters. The boundary stands {unbroken('−b/‖w‖')} from "
            f"the origin, and each margin {unbroken('1/‖w‖')} from the boundary."
        )
        self.section = Section(document, self.plane.show_ruler, self.plane, story)
        stack(self, self.section)

    def refresh(self) -> None:
        self.section.ask_about_solution(ruler, self.document.scene.data.X)

    def point(self) -> None:
        self.plane.redraw()
