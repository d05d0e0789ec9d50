"""The forms for a scene's names and a figure's size."""

from collections.abc import Callable
from dataclasses import astuple

from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from marginlab.gui.desktop.dialogs import Form as Form
from marginlab.solver.cli.arguments import SIZE_RANGE
from marginlab.solver.scene.scene import Names

_SIZES = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}


def ask_names(parent: QWidget, names: Names, then: Callable[[Names], object]) -> None:
    form, fields = Form(parent, "Rename Axes and Classes"), []
    titles = ("&Horizontal axis", "&Vertical axis", "&Positive class", "&Negative class")
    for title, name, usual in zip(titles, astuple(names), astuple(Names()), strict=True):
        fields.append(field := QLineEdit(name, placeholderText=usual))
        field.setMinimumWidth(260)
        form.add(title, field, "Its name on the plot, in the table and in exports")
    form.ask(lambda: then(Names(*(f.text().strip() or f.placeholderText() for f in fields))))


def ask_size(
    parent: QWidget,
    as_shown: tuple[int, int],
    last: tuple[int, int] | None,
    then: Callable[[tuple[int, int]], object],
) -> None:
    form, sizes = Form(parent, "Figure Size"), {"As on the screen": as_shown, **_SIZES}
    shape = QComboBox(placeholderText="Your own")
    shape.addItems(list(sizes))
    form.add("&Shape", shape, "A usual size to start from")
    low, high = SIZE_RANGE
    width, height = (QSpinBox(minimum=low, maximum=high, singleStep=100) for _ in range(2))

    def size() -> tuple[int, int]:
        return width.value(), height.value()

    def show_size(wanted: tuple[int, int]) -> None:
        width.setValue(wanted[0])
        height.setValue(wanted[1])

    def show_shape() -> None:
        shape.setCurrentIndex(next((i for i, s in enumerate(sizes.values()) if s == size()), -1))

    for name, side in (("&Width", width), ("&Height", height)):
        side.setSuffix(" px")
        side.valueChanged.connect(show_shape)
        form.add(name, side, "Text and lines grow with the figure")
    shape.textActivated.connect(lambda text: show_size(sizes[text]))
    show_size(last or as_shown)
    form.ask(lambda: then(size()))
