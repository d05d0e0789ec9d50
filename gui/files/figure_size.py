"""The size of an exported figure, in pixels: a default, and the form that asks for another."""

from collections.abc import Callable

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QSpinBox, QWidget

from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.cli.arguments import SIZE_RANGE

from .figure import Size

_SHARP = 2000  # pixels along the longer side
_SIZES = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}


def sharp_size(shape: QSize | QSizeF) -> Size:
    """Returns a size of this shape that is sharp on a slide."""
    zoom = _SHARP / max(shape.width(), shape.height())
    return round(zoom * shape.width()), round(zoom * shape.height())


def ask_size(parent: QWidget, as_shown: Size, first: Size, then: Callable[[Size], object]) -> None:
    def add_side(name: str) -> QSpinBox:
        box = QSpinBox(minimum=SIZE_RANGE[0], maximum=SIZE_RANGE[1], singleStep=100, suffix=" px")
        box.valueChanged.connect(lambda: shape.select((width.value(), height.value())))
        return form.add(name, box, "Text and lines grow with the figure")

    def show_size(size: Size) -> None:
        width.setValue(size[0])
        height.setValue(size[1])

    form, sizes = Form(parent, "Figure Size"), {"As on the screen": as_shown, **_SIZES}
    shape = form.add_choice("&Shape", sizes, "A usual size to start from")
    shape.setPlaceholderText("Your own")
    shape.activated.connect(lambda: show_size(shape.value))
    width, height = add_side("&Width"), add_side("&Height")
    show_size(first)
    form.open_then(lambda: then((width.value(), height.value())))
