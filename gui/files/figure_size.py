"""The size of an exported figure, in pixels: a default, and the form that asks for another."""

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QSpinBox, QWidget

from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.cli.arguments import SIZE_RANGE

from .figure import Size
from .progress import OnResult

_LONGER_SIDE = 2000  # pixels, which is sharp on a slide
_PRESETS = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}


def default_figure_size(shape: QSize | QSizeF) -> Size:
    """Returns a size with the aspect ratio of `shape`, whose longer side is `_LONGER_SIDE`."""
    zoom = _LONGER_SIDE / max(shape.width(), shape.height())
    return round(zoom * shape.width()), round(zoom * shape.height())


def ask_figure_size(parent: QWidget, shown: Size, initial: Size, then: OnResult) -> None:
    """Ask for a size, and give it to `then`. The size `shown` on the screen is one preset."""

    def add_spin_box(name: str) -> QSpinBox:
        box = QSpinBox(minimum=SIZE_RANGE[0], maximum=SIZE_RANGE[1], singleStep=100, suffix=" px")
        box.valueChanged.connect(lambda: shape.select((width.value(), height.value())))
        return form.add(name, box, "Text and lines grow with the figure")

    def show_size(size: Size) -> None:
        width.setValue(size[0])
        height.setValue(size[1])

    form, sizes = Form(parent, "Figure Size"), {"As on the screen": shown, **_PRESETS}
    shape = form.add_choice("&Shape", sizes, "A usual size to start from")
    shape.setPlaceholderText("Your own")
    shape.activated.connect(lambda: show_size(shape.value))
    width, height = add_spin_box("&Width"), add_spin_box("&Height")
    show_size(initial)
    form.open_then(lambda: then((width.value(), height.value())))
