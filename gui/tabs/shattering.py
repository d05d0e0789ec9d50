"""A page on shattering and the VC dimension. It draws every dichotomy (±1 labelling) of three or
four points in the unit disc, and counts those that a line separates with a margin of at least ρ."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath

from marginlab.gui.drawing.canvas import DASHED, NO_BRUSH, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.markers import Marker
from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.look.widgets import Slider
from marginlab.gui.plot.input_events import nearest_row
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.shattering import Dichotomy, Shattering, clip_to_disc, regular_polygon

from .controls import bold_label, in_column, in_row, note_label, number_field, unbroken
from .pictures import BarePicture, Drag
from .study_view import StudyView
from .text_table import TextLine, TextTable

_SLIDER_STEPS = 100


def paint_disc(canvas: Canvas, X: Floats, dichotomy: Dichotomy, rho: float, size: float) -> None:
    """The maximum-margin line with its margin, and dashed lines at the distance ρ from it."""
    painter, theme, viewport = canvas.painter, canvas.theme, canvas.viewport
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    disc, radius = QPainterPath(), 1 / viewport.pixel_size[0]
    disc.addEllipse(viewport.rect.center(), radius, radius)
    painter.fillPath(disc, theme.tint(theme.ink, 0))
    if line := dichotomy.line:
        painter.setClipPath(disc)
        colour = theme.good if dichotomy.reaches_rho else theme.bad
        canvas.fill_between(line, -1, 1, theme.tint(colour, 0.2))
        canvas.level_curve(line, 0, canvas.pen(theme.ink, size / 3))
        for side in (-1, 1):
            shifted = replace(line, b=line.b + side * rho / dichotomy.margin)
            canvas.level_curve(shifted, 0, canvas.pen(theme.ink, 1, DASHED))
        painter.setClipping(False)
    painter.setPen(canvas.pen(theme.muted, 1))
    painter.setBrush(NO_BRUSH)
    painter.drawPath(disc)
    marker = Marker(theme, size * theme.scale)
    for (x, y), label in zip(viewport.to_pixels(X).tolist(), dichotomy.y, strict=True):
        marker.draw(painter, QPointF(x, y), int(label > 0))


def paint_captioned(
    canvas: Canvas, cell: QRectF, X: Floats, dichotomy: Dichotomy, rho: float, caption: str
) -> None:
    """A small disc in the cell, with its caption below it in the painter's font."""
    theme, line = canvas.theme, canvas.painter.fontMetrics().height()
    disc = Viewport.showing(BarePicture.extent, cell.adjusted(0, 0, 0, -line - 2))
    size = 6 if disc.rect.height() > 100 * theme.scale else 4
    paint_disc(Canvas(canvas.painter, disc, theme), X, dichotomy, rho, size)
    below = cell.adjusted(0, cell.height() - line - 4, 0, -2)
    colour = theme.good if dichotomy.reaches_rho else theme.bad
    canvas.text(below, caption, colour, Qt.AlignmentFlag.AlignCenter)


def margin_caption(dichotomy: Dichotomy, margin: str) -> str:
    """A caption: ✓ or ✗ for reaching ρ, and then `margin` if some line separates the points."""
    return f"{'✓' if dichotomy.reaches_rho else '✗'} {margin if dichotomy.margin else 'no line'}"


class EnlargedDisc(BarePicture):
    """The chosen dichotomy, enlarged, with points that can be dragged."""

    shift_step = 10

    def __init__(self, view: "ShatteringView") -> None:
        tip = "Drag a point. Or choose one with Space, and move it with the arrow keys"
        super().__init__(view.document, "Points in the unit disc", tip, lines=9, stretch=1)
        self.add_drawing(self.draw)
        self._view, self._active_point = view, 0

    def draw(self, canvas: Canvas) -> None:
        result = self._view.result
        paint_disc(canvas, result.X, result.dichotomies[self._view.chosen], result.rho, 6)
        if canvas.on_screen and self.hasFocus():
            point = result.X[self._active_point % len(result.X)]
            canvas.circles(point, 10, canvas.pen(self.theme.accent, 2))

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag | None:
        pixels = self.mapping().to_pixels(self._view.X)
        if (row := nearest_row(pixels, pixel, self.fontMetrics().height())) is None:
            return None
        self._active_point = row
        self.redraw()
        return Drag(self, pixel, lambda to: self._view.move_point(row, self.mapping().to_plane(to)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not self.gesture:
            self._active_point = self._active_point % len(self._view.X) + 1
            self.redraw()
        else:
            super().keyPressEvent(event)

    def arrow_step(self, by: Rows) -> None:
        row = self._active_point % len(X := self._view.X)
        self._view.move_point(row, X[row] + by * (0.02, -0.02))


class DichotomyGallery(BarePicture):
    """A grid of small discs, one for each dichotomy. A click chooses the one to enlarge."""

    shift_step, COLUMNS = 10, 4

    def __init__(self, view: "ShatteringView") -> None:
        self._view = view
        tip = "Each dichotomy's best margin, and whether it reaches ρ. Click one to enlarge it"
        super().__init__(view.document, "Every dichotomy", tip, lines=5.5, stretch=0)
        self.add_drawing(self.draw)

    def cell(self, k: int) -> QRect:
        """The pixels of the small disc of dichotomy k."""
        # A height that shrank with the width would make the dock's scroll bar come and go forever.
        width, height = int(self.full_rect.width()) // self.COLUMNS, super().sizeHint().height()
        if len(self._view.result.X) == 4:  # all sixteen dichotomies must fit on a projector
            height = height * 3 // 4
        return QRect(k % self.COLUMNS * width, k // self.COLUMNS * height, width, height)

    def enlarge(self, scale: float) -> None:
        """Do nothing: in cells of a fixed height, larger captions would crowd out the discs."""

    def sizeHint(self) -> QSize:
        return QSize(200, self.cell(len(self._view.result.dichotomies) - 1).bottom() + 1)

    def caption(self, k: int) -> str:
        each = self._view.result.dichotomies[k]
        return margin_caption(each, show(each.margin, self.document.fractions, 3))

    def draw(self, canvas: Canvas) -> None:
        painter, theme, result = canvas.painter, canvas.theme, self._view.result
        needed = canvas.use_font(13).horizontalAdvance("✓ 0.0000")
        canvas.use_font(13 * min(1, max(0.3, self.cell(0).width() / needed)))
        for k, each in enumerate(result.dichotomies):
            cell = QRectF(self.cell(k))
            if k == self._view.chosen:
                painter.setPen(canvas.pen(theme.accent, 2 if self.hasFocus() else 1))
                painter.setBrush(NO_BRUSH)
                painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 4, 4)
            paint_captioned(canvas, cell, result.X, each, result.rho, self.caption(k))

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> None:
        for k in range(len(self._view.result.dichotomies)):
            if self.cell(k).contains(event.position().toPoint()):
                self._view.choose(k)

    def arrow_step(self, by: Rows) -> None:
        right, down = np.sign(by).tolist()
        self._view.choose(self._view.chosen + right + down * self.COLUMNS)


class ShatteringView(StudyView):
    """The dichotomies of three or four points in the unit disc, which are not the scene's."""

    shows_one_pair = False

    def build(self) -> None:
        self._drawn_state: tuple[object, ...] = ()
        self.result, self.chosen = Shattering(self.X, self.rho), 0
        self.disc, self.gallery = EnlargedDisc(self), DichotomyGallery(self)
        tip = "The least margin that a line must have to count"
        self.slider = Slider("ρ", tip, 0, _SLIDER_STEPS)
        self.slider.valueChanged.connect(lambda tick: self._set_rho(tick / _SLIDER_STEPS))
        self.field = number_field(self, "ρ", "The least margin, such as 0.8 or 3/4", self._set_rho)
        row = in_row("Least margin ρ", self.slider, self.field, stretch=(0, 3, 1))
        self.verdict = bold_label()
        self.sheet = TextTable(self.document, "The bound", "R = 1 is the disc's radius, and d = 2")
        bound = FormulaLabel(r"d_{VC}\leq\min(\lceil R^2/\rho^2\rceil,\ d)+1")
        key = note_label(
            "Each small disc is one dichotomy (a way to label the points), with the largest "
            "margin that a line can have on it. ✓ means at least ρ. Click one to enlarge it, "
            "and drag its points. The dashed lines are ρ from the best line."
        )
        note = note_label(
            "The VC dimension is the largest number of points that can be shattered. "
            "The brackets in its bound round up. "
            f"Here the disc has the radius {unbroken('R = 1')}, in {unbroken('d = 2')} dimensions."
        )
        in_column(self, row, self.verdict, self.gallery, self.disc, key, bound, self.sheet, note)

    @property
    def X(self) -> Floats:
        if self.view_name == "four":
            return np.array(self.settings.four_points or regular_polygon(4))
        return np.array(self.settings.three_points or regular_polygon(3))

    @property
    def rho(self) -> float:
        return self.settings.least_margin

    def caption(self) -> str:
        count, rho = len(self.X), show(self.rho)
        return f"Dichotomies of {count} points, with ρ = {rho}. {self.verdict.text()}"

    def move_point(self, row: int, point: Floats) -> None:
        X, name = self.X, "four_points" if self.view_name == "four" else "three_points"
        X[row] = clip_to_disc(point)
        points = tuple(map(tuple, X.tolist()))
        self.edit_settings("Move point", self.disc.edit_token, **{name: points})

    def choose(self, index: int) -> None:
        """Enlarge the dichotomy with this index, which wraps round at both ends."""
        index = int(index) % len(self.result.dichotomies)
        self.edit_settings("Choose a dichotomy", self.gallery, dichotomy=index)

    def _set_rho(self, rho: float) -> None:
        self.edit_settings("Set ρ", self.slider.gesture, least_margin=rho)

    def refresh(self) -> None:
        look = self.fractions, self.theme
        state = self.X.tolist(), self.rho, self.settings.dichotomy, look
        if state != self._drawn_state:  # a drag on the main plot changes nothing here
            self._drawn_state = state
            self._draw(Shattering(self.X, self.rho))

    def _draw(self, result: Shattering) -> None:
        fractions, total = self.fractions, len(result.dichotomies)
        self.slider.show_value(self.rho * _SLIDER_STEPS)
        self.field.show_value(show(self.rho, fractions))
        self.result, self.chosen = result, self.settings.dichotomy % total
        self.gallery.updateGeometry()
        self.gallery.redraw()
        self.disc.redraw()
        self.gallery.setAccessibleDescription(", ".join(map(self.gallery.caption, range(total))))
        verdict = "The points are shattered." if result.is_shattered else "They are not shattered."
        counted = f"{result.reached_count} of {total} dichotomies have margin ≥ ρ."
        self.verdict.setText(f"{counted} {verdict}")
        bound = f"min({show(result.ratio_ceiling)}, 2) + 1 = {result.vc_bound}"
        limit = f"ρ ≤ {show(rho, fractions)}" if (rho := result.shattered_up_to) else "no ρ"
        lines = [TextLine(["VC dimension ≤", bound]), TextLine(["These are shattered for", limit])]
        self.sheet.show_lines(lines)
