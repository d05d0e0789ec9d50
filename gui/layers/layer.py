"""What a layer is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.scene import Scene


@dataclass(frozen=True)
class Key:
    """One line of the legend. `draw` paints its symbol around a pixel.

    It is called after the layer's turn, so it must ask the canvas for the painter again.
    """

    text: str
    draw: Callable[[QPointF], None] | None = None


def line_key(canvas: Canvas, text: str, pen: QPen) -> Key:
    def draw(at: QPointF) -> None:
        reach = QPointF(11 * canvas.scale, 0)
        canvas.painter.setPen(pen)
        canvas.painter.drawLine(QLineF(at - reach, at + reach))

    return Key(text, draw)


@dataclass(frozen=True)
class Handle:
    """Something of a layer's that the mouse has taken hold of."""

    label: str
    move: Callable[[Scene, Floats], Scene]
    """The scene with the handle at this point of the plane."""


class Layer:
    """Draws one thing. With a `name` it is an overlay, which is off until the scene lists it."""

    name: ClassVar[str] = ""
    title: ClassVar[str] = ""
    key: ClassVar[str] = ""
    """The shortcut that switches the overlay, if it has one."""
    tip: ClassVar[str] = ""
    straight_only: ClassVar[bool] = False
    follows_selection: ClassVar[bool] = False
    """Whether `job` depends on the selection."""

    result: Any = None
    """What `job` returned for the current frame; None until then."""

    def shown(self, scene: Scene) -> bool:
        wanted = not self.name or self.name in scene.display.overlays
        return wanted and (scene.model.kernel.linear or not self.straight_only)

    def job(self, frame: Frame) -> Job | None:
        """Work that may be too slow for `paint`. It is asked for again after each edit."""
        return None

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        """Draw, and return this layer's lines of the legend."""
        raise NotImplementedError

    def grab(self, frame: Frame, viewport: Viewport, pixel: Floats) -> Handle | None:
        """The handle under the mouse, if there is one. Points are offered the mouse first."""
        return None
