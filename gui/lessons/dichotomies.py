"""A lesson figure about the VC dimension. It draws every dichotomy (±1 labelling) of the plot's
three or four points, and shows whether a line can separate it with a margin of at least ρ."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.tabs.controls import in_column
from marginlab.gui.tabs.pictures import BarePicture
from marginlab.gui.tabs.shattering import margin_caption, paint_captioned
from marginlab.gui.tabs.study_view import StudyView
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.shattering import Shattering, scale_into_disc


class _DichotomyGrid(BarePicture):
    def draw(self, canvas: Canvas) -> None:
        scene, theme = self.document.scene, canvas.theme
        canvas.use_font(15, bold=True)
        try:
            X, radius = scale_into_disc(scene.training.X)
            shattering = Shattering(X, rho := scene.display.rho / radius)
        except InputError as reason:
            canvas.text(self.full_rect, str(reason), theme.ink, Qt.AlignmentFlag.AlignCenter)
            return
        columns = int(np.ceil(np.sqrt(len(shattering.dichotomies))))
        size, text = self.full_rect.size() / columns, "margin {}" if columns <= 3 else "{}"
        for k, each in enumerate(shattering.dichotomies):
            cell = QRectF(QPointF(k % columns * size.width(), k // columns * size.height()), size)
            caption = margin_caption(each, text.format(show(each.margin * radius, digits=3)))
            paint_captioned(canvas, cell, X, each, rho, caption)


class DichotomiesView(StudyView):
    """The figure as a widget that a slide can show."""

    def build(self) -> None:
        tip = "Each dichotomy's largest margin, and whether it reaches ρ"
        self.grid = _DichotomyGrid(self.document, "Every dichotomy", tip, lines=9, stretch=1)
        self.grid.add_drawing(self.grid.draw)
        in_column(self, self.grid)

    def show_without_controls(self, *_: object) -> None:
        """Does nothing: a slide asks each figure to hide its controls, and this one has none."""

    def refresh(self) -> None:
        self.grid.redraw()
