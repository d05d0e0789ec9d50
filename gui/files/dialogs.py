"""The forms for a scene's names and a figure's size."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.cli.arguments import SIZE_RANGE
from marginlab.solver.scene.data import SIGNS, Data, plain_features

_MOST_NAMES = 8
_SIZES = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}


def ask_names(parent: QWidget, data: Data, then: Callable[[dict[str, object]], object]) -> None:
    """`then` is given the new values of the data's fields that hold names."""
    form, d, count = Form(parent, "Rename Axes and Classes"), len(data.features), len(data.classes)

    def field(title: str, name: str, usual: str) -> QLineEdit:
        line = QLineEdit(name, placeholderText=usual)
        line.setMinimumWidth(260)
        form.add(title, line, "Its name on the plot, in the table and in exports")
        return line

    def typed(lines: list[QLineEdit]) -> tuple[str, ...]:
        return tuple(line.text().strip() or line.placeholderText() for line in lines)

    usual = plain_features(min(d, _MOST_NAMES))
    titles = ("&Horizontal axis", "&Vertical axis") if d == 2 else [f"Feature {x}" for x in usual]
    features = [*map(field, titles, data.features, usual)]
    target = [field("&Target", data.target_name, Data.target_name)] if data.task.has_targets else []
    if not data.task.has_classes:
        classes = []
    elif count == 2:
        sides = ("&Positive class", "&Negative class")
        classes = [*map(field, sides, data.classes[::-1], SIGNS[::-1])][::-1]
    else:
        numbered = [f"Class {number}" for number in range(1, count + 1)]
        classes = [*map(field, numbered, data.classes, numbered)]

    def accept() -> None:
        then(
            {
                "features": typed(features) + data.features[len(features) :],
                "classes": typed(classes) or data.classes,
                "target_name": typed(target)[0] if target else data.target_name,
            }
        )

    form.ask(accept)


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
