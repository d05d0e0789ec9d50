"""Writes an animation, such as a sweep of C, as a GIF file. It needs no window."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.pages import start_headless_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.state.frame import Frame, Sketch
from marginlab.gui.tabs import painting_3d
from marginlab.solver import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.lessons.animations import MAX_BYTES, GifFrame, gif_frames
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.lifted_surface import LiftedSurface

from .figure import Size, magnification, paint_figure, painted_image

_LAYOUT = QSizeF(800, 500)  # pixels at which a frame is laid out, before it is magnified
_TITLE_HEIGHT = 38
_END_PAUSE = 1.5  # seconds, at each end


def animation_gif(scene: Scene, animation: str, size: Size) -> bytes:
    """Returns a GIF of the scene. `animation` is a name from `ANIMATIONS`; `size` is in pixels."""
    start_headless_qt()
    # The legend's height follows its numbers, and would shake the plot.
    frames = gif_frames(scene.with_hidden(Part.LEGEND), animation)
    seconds = [_END_PAUSE, *(still.seconds for still in frames[1:-1]), _END_PAUSE]
    images, file = _gif_images(frames, size), BytesIO()
    durations = [round(1000 * each) for each in seconds]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    if file.tell() > MAX_BYTES:
        raise InputError(
            f"The animation would take {file.tell() / 1e6:.1f} MB; the limit is "
            f"{MAX_BYTES / 1e6:g} MB. Choose a smaller size."
        )
    return file.getvalue()


def _gif_images(frames: list[GifFrame], size: Size) -> Iterator[Image.Image]:
    for number, still in enumerate(frames, 1):
        with progress_stage(f"Drawing frame {number} of {len(frames)}", number, len(frames)):
            image = painted_image(partial(_paint_still, still), size, magnification(size, _LAYOUT))
        full = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX")
        yield full.quantize(method=Image.Quantize.FASTOCTREE)


def _paint_still(still: GifFrame, painter: QPainter, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box.setTop(_TITLE_HEIGHT)
    sketch = Sketch.of_step(still.step, still.title) if still.step else None
    solution = still.solutions[still.scene.class_pair]
    frame = Frame(still.scene, solution, sketch=sketch, solutions=still.solutions)
    canvas = Canvas(painter, Viewport.showing(painting_3d.VIEW_RANGE_3D, box), LIGHT, False)
    if isinstance(still.plot_3d, LiftedSurface):
        painting_3d.paint_lift(canvas, frame, still.plot_3d)
    elif still.plot_3d:
        painting_3d.paint_cloud(canvas, frame, still.plot_3d)
    else:
        paint_figure(frame, painter, box)
    title_box = QRectF(8, 4, box.width() - 16, _TITLE_HEIGHT - 4)
    canvas.fitted_text(title_box, still.title, LIGHT.ink, 20, True)
