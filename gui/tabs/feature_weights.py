"""A page of the study panel that draws a linear model's weights w: as a bar for each feature, or as
an image if the features are pixels."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.colour_map import heat_map_image
from marginlab.gui.drawing.palette import sign_colours
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show

from .controls import note_label, setting_check_box
from .pictures import BarePicture
from .result_view import ResultView

_ALIGN = Qt.AlignmentFlag
_MAX_BARS = 40
_MIN_IMAGE_SIDE = 8
"""A square number of features is taken for an image from this side on."""


class FeatureWeightsView(ResultView[tuple[Floats, tuple[str, ...]]]):
    """Draws the optimal w. Its result is w, with the name of each feature."""

    image_side = 0
    """The side of the square image, in pixels; 0 for bars."""

    def build(self) -> None:
        tip = "The features fill a square, row by row"
        text = "The features are pixels: show an image"
        self.as_image = setting_check_box(self, "weights_as_image", text, tip)
        tip = "The weight of each feature"
        self.picture = BarePicture(self.document, "Weights", tip, lines=4, stretch=0)
        self.picture.add_drawing(self._paint)
        self.notes = note_label()
        self.arrange(self.picture, self.notes, above=[self.as_image])

    def refresh(self) -> None:
        d, wanted = len(self.scene.data.features), self.settings.weights_as_image
        square = d > 1 and math.isqrt(d) ** 2 == d
        self.as_image.setVisible(square)
        self.as_image.setChecked(square and (d >= _MIN_IMAGE_SIDE**2 if wanted is None else wanted))
        self.accept_result((np.asarray(self.require_optimum().w), self.scene.data.features))

    def show_result(self, result: tuple[Floats, tuple[str, ...]]) -> None:
        w, data = result[0], self.scene.data
        self.image_side = side = math.isqrt(len(w)) if self.as_image.isChecked() else 0
        self.picture.set_height_policy(lines=18 if side else 1.25 * min(len(w), _MAX_BARS))
        self.picture.updateGeometry()
        self.picture.redraw()
        notes = ["A positive weight raises f, and has the colour of +1."]
        if side:
            notes.append(f"The deepest colour is a weight of size {show(np.abs(w).max())}.")
        elif len(w) > _MAX_BARS:
            notes.append(f"These are the {_MAX_BARS} largest of {len(w):,} weights.")
        if not (side or data.scaling):
            notes.append("To compare features that have different units, standardise them first.")
        self.notes.setText(" ".join(notes))

    def _paint(self, canvas: Canvas) -> None:
        (w, names), area, theme, s = self.result, self.picture.full_rect, canvas.theme, canvas.scale
        canvas.painter.fillRect(area, theme.paper)
        shares = w / (np.abs(w).max(initial=0) or 1)
        colours = sign_colours(theme, self.scene)
        if self.image_side:
            square = QRectF(0, 0, *[min(area.width(), area.height())] * 2)
            square.moveCenter(area.center())
            image = heat_map_image(shares.reshape(self.image_side, -1), theme, *colours, depth=1)
            canvas.image(square, image, smooth=False)
            return
        largest = np.argsort(-np.abs(w), kind="stable")[:_MAX_BARS].tolist()
        height, width = area.height() / max(len(largest), 1), area.width()
        metrics = canvas.use_font()
        for line, k in enumerate(largest):
            box = QRectF(4 * s, line * height, width - 8 * s, height)
            name = metrics.elidedText(names[k], Qt.TextElideMode.ElideMiddle, 0.42 * width)
            canvas.text(box, " ".join(name.split()), theme.ink, _ALIGN.AlignVCenter)
            canvas.text(box, show(w[k]), theme.ink, _ALIGN.AlignVCenter | _ALIGN.AlignRight)
            length = 0.17 * width * shares[k]
            bar = QRectF(0.61 * width, box.top() + height / 5, length, 0.6 * height)
            canvas.painter.fillRect(bar.normalized(), colours[int(shares[k] > 0)])
