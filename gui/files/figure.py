"""Paints the plot into a PNG, PDF or SVG file. It needs no window."""

import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import delete

from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.layers.layer import Layer
from marginlab.gui.layers.points import Highlights
from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.look.fonts import resolved_font
from marginlab.gui.look.pages import DPI, buffer_bytes, new_buffer, pdf_writer, start_headless_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.layered_plot import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError, Solution
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import SolutionCache

Size = tuple[int, int]  # width and height, in pixels
PaintFunction = Callable[[QPainter, QRectF], None]

DEFAULT_SIZE = (1600, 1000)
_LAYOUT = QSizeF(800, 540)
"""A figure is laid out at about this size and then magnified, so its text grows with it."""
_INVALID_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

log = logging.getLogger(__name__)


def export_figure(scene: Scene, solution: Solution, path: Path, size: Size | None) -> None:
    """Write the figure for `marginlab export`. `solution` is for the pair of classes that is shown;
    any other pairs and saved boundaries are solved here."""
    cache, problems = SolutionCache(), scene.problems()
    cache.store(problems, {scene.class_pair: solution})
    frame = Frame(scene, solution, solutions=cache.solve(problems))
    write_figure(frame, path, size or DEFAULT_SIZE)


def write_figure(frame: Frame, path: Path, size: Size) -> None:
    write_atomically(path, figure_bytes(frame, path.suffix.lower(), size))


def figure_bytes(frame: Frame, extension: str, size: Size) -> bytes:
    start_headless_qt()
    zoom = magnification(size, _LAYOUT)
    return painted_bytes(partial(paint_figure, frame), extension, size, zoom)


def magnification(size: Size, layout: QSizeF, minimum: float = 0.5) -> float:
    """Returns the largest zoom at which a picture that is laid out at `layout` fits in `size`."""
    return max(minimum, min(size[0] / layout.width(), size[1] / layout.height()))


def painted_image(paint: PaintFunction, size: Size, zoom: float = 1) -> QImage:
    """Returns what `paint` draws on white paper, magnified by `zoom`."""
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    _paint_on(image, paint, size, zoom)
    return image


def painted_bytes(paint: PaintFunction, extension: str, size: Size, zoom: float = 1) -> bytes:
    """Returns the content of a PNG, PDF or SVG file that holds what `paint` draws."""
    file = new_buffer()
    if extension == ".png":
        painted_image(paint, size, zoom).save(file, "PNG")  # type: ignore[call-overload]
    elif extension == ".pdf":
        _paint_on(pdf_writer(file, DPI, QSizeF(*size)), paint, size, zoom)
    else:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
        svg.setOutputDevice(file)
        svg.setTitle("Support vector machine")
        svg.setDescription("Drawn by MarginLab")
        svg.setResolution(DPI)
        svg.setSize(QSize(*size))
        svg.setViewBox(QRectF(0, 0, *size))
        _paint_on(svg, paint, size, zoom)
        return _portable_svg(buffer_bytes(file).decode()).encode()
    return buffer_bytes(file)


def _paint_on(device: QPaintDevice, paint: PaintFunction, size: Size, zoom: float) -> None:
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        paint(painter, QRectF(0, 0, size[0] / zoom, size[1] / zoom))


def view_of_all_points(scene: Scene) -> ViewRange | None:
    """Returns a view of all the points, with equal axes unless that would squash them into a line.

    Beyond two features it returns None, because the plot fits its own projection.
    """
    if len(scene.data.features) != 2:
        return None
    return view_around(scene.data.X, equal_aspect=not scene.data.has_uneven_scales)


def paint_figure(frame: Frame, painter: QPainter, box: QRectF, highlights: bool = False) -> None:
    """Paint the plot inside `box`. With `highlights`, the selected points are marked."""
    plot = LayeredPlot(LIGHT, _computed_layers(frame, highlights))  # a widget that is never shown
    font = resolved_font()
    painter.save()
    try:
        plot.full_rect = QRectF(0, 0, box.width(), box.height())
        plot.legend_beside = False
        plot.show_frame(frame, frame.scene.display.view or view_of_all_points(frame.scene))
        plot.make_room_for_legend(font)
        painter.translate(box.topLeft())
        painter.setFont(font)
        plot.export(painter)
    finally:
        painter.restore()
        delete(plot)


def _computed_layers(frame: Frame, highlights: bool) -> list[Layer]:
    """Returns the plot's layers, after running the background job of each one that is shown."""
    layers = [kind() for kind in LAYERS if highlights or kind is not Highlights]
    for layer in layers:
        if job := layer.is_shown(frame.scene) and layer.job(frame):
            try:
                layer.result = job()
            except InputError as error:  # as on the screen, the rest is still drawn
                log.warning("%s: %s", layer.title.replace("&", ""), error)
    return layers


def _portable_svg(svg: str) -> str:
    """Returns Qt's SVG with fonts to fall back on, and without characters that XML forbids."""
    others = "Noto Sans, Segoe UI, Helvetica, Arial, sans-serif"  # the named ones are no wider
    svg = re.sub(r'font-family="([^"<]*)"', rf'font-family="\1, {others}"', svg)
    return _INVALID_IN_XML.sub("\ufffd", svg)
