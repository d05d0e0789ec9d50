"""The size of an exported figure, in pixels: a default, and the form that asks for another."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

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


def sharp_size(width: float, height: float) -> Size:
    """Returns a size of this shape that is sharp on a slide."""
    zoom = _SHARP / max(width, height)
    return round(zoom * width), round(zoom * height)


def ask_size(parent: QWidget, as_shown: Size, first: Size, then: Callable[[Size], object]) -> None:
    form, sizes = Form(parent, "Figure Size"), {"As on the screen": as_shown, **_SIZES}
    shape = QComboBox(placeholderText="Your own")
    shape.addItems(list(sizes))
    form.add("&Shape", shape, "A usual size to start from")
    low, high = SIZE_RANGE
    width, height = (QSpinBox(minimum=low, maximum=high, singleStep=100) for _ in range(2))

    def size() -> Size:
        return width.value(), height.value()

    def show_size(wanted: Size) -> None:
        width.setValue(wanted[0])
        height.setValue(wanted[1])

    def show_shape() -> None:
        shape.setCurrentIndex(next((i for i, s in enumerate(sizes.values()) if s == size()), -1))

    for name, side in (("&Width", width), ("&Height", height)):
        side.setSuffix(" px")
        side.valueChanged.connect(show_shape)
        form.add(name, side, "Text and lines grow with the figure")
    shape.textActivated.connect(lambda text: show_size(sizes[text]))
    show_size(first)
    form.ask(lambda: then(size()))
