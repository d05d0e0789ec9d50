"""`Layer`, the base class of each thing that the plot draws, such as the points or the boundary. It
paints a `Frame` (the data, settings and solution), and returns its rows of the legend."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QPen

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame, is_overview
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import Need, first_unmet

LARGE_FONT, MEDIUM_FONT, SMALL_FONT = 17, 13, 12
"""The sizes of the labels on the plot: for one number, for one of several, and for one of many."""


@dataclass(frozen=True)
class LegendRow:
    """One row of the legend: a text, and perhaps a symbol before it."""

    text: str
    draw: Callable[[QPointF], None] | None = None
    """Paints the symbol around a pixel. It runs later, so it must ask for the canvas's painter."""
    part: str = ""
    """The `Part` of the display that a click on it hides and reveals."""
    overlay: str = ""
    """The overlay that a click on it turns off."""
    is_heading: bool = False
    is_hint: bool = False
    """Whether it is a tip about using the mouse, which exported figures leave out."""


def line_row(canvas: Canvas, text: str, pen: QPen, part: str = "") -> LegendRow:
    """A legend row whose symbol is a short line in this pen."""

    def draw(at: QPointF) -> None:
        reach = QPointF(11 * canvas.scale, 0)
        canvas.painter.setPen(pen)
        canvas.painter.drawLine(QLineF(at - reach, at + reach))

    return LegendRow(text, draw, part)


def swatch_row(canvas: Canvas, text: str, *fills: QColor | QBrush, part: str = "") -> LegendRow:
    """A legend row whose symbol is a box, in stripes of these fills."""

    def draw(at: QPointF) -> None:
        s, width = canvas.scale, 22 * canvas.scale / len(fills)
        for index, fill in enumerate(fills):
            box = QRectF(at.x() - 11 * s + index * width, at.y() - 6 * s, width, 12 * s)
            canvas.painter.fillRect(box, fill)

    return LegendRow(text, draw, part)


def result_or_message(compute: Callable[..., object], *arguments: object) -> object:
    """Returns `compute(*arguments)`, or the message of the InputError that it raises."""
    try:
        return compute(*arguments)
    except InputError as error:
        return str(error)


@dataclass(frozen=True)
class DragHandle:
    """A part of a layer that the mouse can drag. `label` names the edit in the Undo menu."""

    label: str
    move: Callable[[Scene, Floats], Scene]
    """The scene with the handle at this point of the plane."""
    passes_clicks: bool = False
    """Whether a click on it does what a click on empty space does."""


class Layer:
    """One thing that the plot draws. With a `name` it is an overlay, which users switch on."""

    name: ClassVar[str] = ""
    """The overlay's name in files. The next three make its item in the Overlays menu."""
    title: ClassVar[str] = ""
    shortcut: ClassVar[str] = ""
    tooltip: ClassVar[str] = ""
    needs: ClassVar[tuple[Need, ...]] = ()
    needs_one_pair: ClassVar[bool] = True
    """Whether the overlay shows one binary problem, and so needs one pair of classes chosen."""
    follows_selection: ClassVar[bool] = False
    """Whether `job` depends on the selection."""

    result: Any = None
    """What `job` returned for the current frame; None until then."""

    def why_unavailable(self, scene: Scene) -> str:
        """A sentence that says what the overlay needs and the scene lacks. Empty if nothing."""
        if need := first_unmet(scene, self.needs):
            return need.reason
        lacks_pair = self.needs_one_pair and is_overview(scene)
        return "This needs one pair of classes." if lacks_pair else ""

    def is_shown(self, scene: Scene) -> bool:
        is_switched_on = self.name in scene.display.overlays
        return not self.name or (is_switched_on and not self.why_unavailable(scene))

    def job(self, frame: Frame) -> Job | None:
        """Work that is too slow for `paint`, or None. It is asked for again after each edit."""
        return None

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        """Draw, and return this layer's lines of the legend."""
        raise NotImplementedError

    def handle_at(self, frame: Frame, viewport: Viewport, pixel: Floats) -> DragHandle | None:
        """The handle under the mouse, if there is one. Points are offered the mouse first."""
        return None
