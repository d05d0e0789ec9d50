"""The plot as a PNG, a PDF or an SVG. It needs no window."""

import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import delete

from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.layer import Layer
from marginlab.gui.layers.points import Highlights
from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.look.pages import start_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.layered import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError, Solution
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.scene.display import View
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import Solutions

Size = tuple[int, int]

DEFAULT_SIZE = (1600, 1000)
_LAYOUT = (800, 540)
"""A figure is laid out at about this size and then magnified, so its text grows with it."""
_DPI = 96
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

log = logging.getLogger(__name__)


def export_without_display(scene: Scene, solution: Solution, path: Path, size: Size | None) -> None:
    """Write the command line's figure. Other classes and saved boundaries are solved here."""
    cache, problems = Solutions(), scene.problems()
    cache.keep(problems, {scene.class_pair: solution})
    frame = Frame(scene, solution, solutions=cache.solve(problems))
    write_figure(frame, path, size or DEFAULT_SIZE)


def write_figure(frame: Frame, path: Path, size: Size) -> None:
    write_atomically(path, figure_bytes(frame, path.suffix.lower(), size))


def figure_bytes(frame: Frame, extension: str, size: Size) -> bytes:
    start_qt()
    return painted_bytes(partial(_paint, frame=frame, size=size), extension, size)


def painted_bytes(paint: Callable[[QPaintDevice], None], extension: str, size: Size) -> bytes:
    """Returns the content of a PNG, PDF or SVG file that holds what `paint` draws."""
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    if extension == ".png":
        paint(image := QImage(*size, QImage.Format.Format_RGB32))
        image.save(file, "PNG")  # type: ignore[call-overload]  # it takes str
    elif extension == ".pdf":
        pdf = QPdfWriter(file)
        pdf.setCreator("MarginLab")
        pdf.setResolution(_DPI)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(*size) / _DPI, QPageSize.Unit.Inch, "", exact))
        pdf.setPageMargins(QMarginsF())
        paint(pdf)
    else:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
        svg.setOutputDevice(file)
        svg.setTitle("Support vector machine")
        svg.setDescription("Drawn by MarginLab")
        svg.setResolution(_DPI)
        svg.setSize(QSize(*size))
        svg.setViewBox(QRectF(0, 0, *size))
        paint(svg)
        return _portable(bytes(file.data().data()).decode()).encode()
    return bytes(file.data().data())


def opening_view(scene: Scene) -> View | None:
    """Returns a view of all the points, with equal axes unless that would squash them into a line.

    Beyond two features it returns None, because the plot fits its own projection.
    """
    if len(scene.data.features) != 2:
        return None
    return fitted(scene.data.X, equal_aspect=not scene.data.is_lopsided)


def real_font() -> QFont:
    """Returns the default font by its own name. Other programs do not know Qt's alias for it."""
    return QFont(QFontInfo(QFont()).family())


def _paint(device: QPaintDevice, frame: Frame, size: Size) -> None:
    width, height = size
    zoom = max(0.5, min(width / _LAYOUT[0], height / _LAYOUT[1]))
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        paint_figure(painter, frame, QRectF(0, 0, width / zoom, height / zoom))


def paint_figure(painter: QPainter, frame: Frame, box: QRectF, highlights: bool = False) -> None:
    """Paint the plot inside `box`. With `highlights`, the selected points are marked."""
    plot = LayeredPlot(LIGHT, _ready_layers(frame, highlights))  # a widget that is never shown
    font = real_font()
    painter.save()
    try:
        plot.whole = QRectF(0, 0, box.width(), box.height())
        plot.legend_beside = False
        plot.show_frame(frame, frame.scene.display.view or opening_view(frame.scene))
        plot.make_room_for_legend(font)
        painter.translate(box.topLeft())
        painter.setFont(font)
        plot.export(painter)
    finally:
        painter.restore()
        delete(plot)


def _ready_layers(frame: Frame, highlights: bool) -> list[Layer]:
    """Returns new layers, each with the result of its slow work."""
    layers = [kind() for kind in LAYERS if highlights or kind is not Highlights]
    for layer in layers:
        if job := layer.shown(frame.scene) and layer.job(frame):
            try:
                layer.result = job()
            except InputError as error:  # as on the screen, the rest is still drawn
                log.warning("%s: %s", layer.title.replace("&", ""), error)
    return layers


def _portable(svg: str) -> str:
    """Returns Qt's SVG with fonts to fall back on, and without characters that XML forbids."""
    others = "Noto Sans, Segoe UI, Helvetica, Arial, sans-serif"  # the named ones are no wider
    svg = re.sub(r'font-family="([^"<]*)"', rf'font-family="\1, {others}"', svg)
    return _NOT_IN_XML.sub("\ufffd", svg)
