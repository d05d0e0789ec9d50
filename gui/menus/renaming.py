"""The dialog in which the user renames the features, and the classes or the regression target."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.scene.data import SIGN_NAMES, Data, default_feature_names
from marginlab.solver.scene.scene import Scene

_MAX_FEATURES_SHOWN = 8


def ask_for_names(window: BaseWindow) -> None:
    form, data = Form(window, "Rename Axes and Classes"), window.document.scene.data

    def field(title: str, name: str, default: str) -> QLineEdit:
        tip = "Its name on the plot, in the table and in exports"
        return form.add_text(title, tip, name, default)

    default = default_feature_names(min(len(data.features), _MAX_FEATURES_SHOWN))
    axes = ("&Horizontal axis", "&Vertical axis")
    titles = axes if len(default) == 2 else [f"Feature {x}" for x in default]
    features = [*map(field, titles, data.features, default)]
    target, classes = [], []
    if data.task.has_targets:
        target = [field("&Target", data.target_name, Data.target_name)]
    elif data.task.has_classes and len(data.classes) == 2:
        sides = ("&Positive class", "&Negative class")
        classes = [*map(field, sides, data.classes[::-1], SIGN_NAMES[::-1])][::-1]
    elif data.task.has_classes:
        numbered = [f"Class {number}" for number in range(1, len(data.classes) + 1)]
        classes = [*map(field, numbered, data.classes, numbered)]

    def renamed(scene: Scene) -> Scene:
        return scene.but(
            features=_typed_names(features, data.features),
            classes=_typed_names(classes, data.classes),
            target_name=_typed_names(target, [data.target_name])[0],
        )

    form.open_then(lambda: window.document.edit("Rename", renamed))


def _typed_names(fields: list[QLineEdit], names: Sequence[str]) -> tuple[str, ...]:
    """Returns each field's text, or else its placeholder, and then any `names` with no field."""
    typed = [field.text().strip() or field.placeholderText() for field in fields]
    return (*typed, *names[len(typed) :])
