"""Writes an animation, such as a sweep of C, as a GIF file. It needs no window."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.pages import start_headless_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.state.frame import Frame, Sketch
from marginlab.gui.tabs import solids
from marginlab.solver import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.lessons.animations import MAX_BYTES, Still, stills
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.lift import Lift

from .figure import Size, magnification, paint_figure, painted_image

_LAYOUT = QSizeF(800, 500)
_TITLE = 38
_PAUSE = 1.5  # seconds, at each end


def animation_gif(scene: Scene, what: str, size: Size) -> bytes:
    start_headless_qt()
    # The legend's height follows its numbers, and would shake the plot.
    made = stills(scene.but(display=scene.display.with_hidden(Part.LEGEND)), what)
    seconds = [_PAUSE, *(still.seconds for still in made[1:-1]), _PAUSE]
    images, file = _images(made, size), BytesIO()
    durations = [round(1000 * each) for each in seconds]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    if file.tell() > MAX_BYTES:
        raise InputError(
            f"The animation would take {file.tell() / 1e6:.1f} MB; the limit is "
            f"{MAX_BYTES / 1e6:g} MB. Choose a smaller size."
        )
    return file.getvalue()


def _images(made: list[Still], size: Size) -> Iterator[Image.Image]:
    for number, still in enumerate(made, 1):
        with progress_stage(f"Drawing frame {number} of {len(made)}", number, len(made)):
            image = painted_image(partial(_paint, still), size, magnification(size, _LAYOUT))
        image.convertTo(QImage.Format.Format_RGB888)
        pixels = bytes(image.constBits())
        full = Image.frombytes("RGB", size, pixels, "raw", "RGB", image.bytesPerLine())
        yield full.quantize(method=Image.Quantize.FASTOCTREE)


def _paint(still: Still, painter: QPainter, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box.setTop(_TITLE)
    sketch = Sketch.of_step(still.step, still.title) if still.step else None
    solution = still.solutions[still.scene.class_pair]
    frame = Frame(still.scene, solution, sketch=sketch, solutions=still.solutions)
    canvas = Canvas(painter, Viewport.showing(solids.STAGE, box), LIGHT, False)
    if isinstance(still.solid, Lift):
        solids.paint_lift(canvas, frame, still.solid)
    elif still.solid:
        solids.paint_cloud(canvas, frame, still.solid)
    else:
        paint_figure(frame, painter, box)
    canvas.fitted_text(QRectF(8, 4, box.width() - 16, _TITLE - 4), still.title, LIGHT.ink, 20, True)
