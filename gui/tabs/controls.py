"""The controls of a study view. Each has a name for screen readers, and a tooltip."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QWidget

from marginlab.gui.look.widgets import Count, described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import COUNT_RANGES

MAX_SEED = 2**31 - 1
"""The largest number that a spin box holds."""


def keep(document: Document, label: str, gesture: object = None, **changes: Any) -> None:
    """Put these `StudySettings` into the scene, as one step of Undo. The views then refresh."""

    def change(scene: Scene) -> Scene:
        return scene.but(study=replace(scene.display.study, **changes))

    document.edit(label, change, gesture)


def button(text: str, tip: str, run: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.setMinimumWidth(made.fontMetrics().horizontalAdvance(text) + 24)
    described(made, text.rstrip("…"), tip)
    made.clicked.connect(lambda *_: run())
    return made


def check_box(text: str, tip: str, run: Callable[[], object]) -> QCheckBox:
    made = QCheckBox(text)
    described(made, text, tip)
    made.clicked.connect(lambda *_: run())
    return made


def overlay_box(document: Document, overlay: str, text: str, tip: str) -> QCheckBox:
    """A check box that turns one of the plot's overlays on and off. Its view keeps it in step."""

    def switch() -> None:
        document.edit(text, lambda scene: scene.with_overlay(overlay, box.isChecked()))

    box = check_box(text, tip, switch)
    return box


def count_field(name: str, tip: str, low: int, high: int, value: int, **words: str) -> Count:
    """A spin box that reports a typed number once it is whole. `words` are its prefix or suffix."""
    count = Count(minimum=low, maximum=high, value=value, **words)  # type: ignore[arg-type]
    count.setKeyboardTracking(False)
    described(count, name, tip)
    return count


def kept_count(document: Document, setting: str, name: str, tip: str, **words: str) -> Count:
    """A spin box that writes one of the `StudySettings`. Its view shows the value in it."""
    low, high = COUNT_RANGES[setting]
    count = count_field(name, tip, low, high, low, **words)
    count.valueChanged.connect(lambda value: keep(document, f"Set {name}", **{setting: value}))
    return count


def kept_box(document: Document, setting: str, text: str, tip: str) -> QCheckBox:
    """A check box that writes one of the `StudySettings`. Its view shows the value in it."""
    box = check_box(text, tip, lambda: keep(document, text, **{setting: box.isChecked()}))
    return box


def in_row(*parts: QWidget | str, stretch: tuple[int, ...] = ()) -> QHBoxLayout:
    """The parts side by side. A string is a label, and `stretch` has each part's share of room."""
    row = QHBoxLayout()
    row.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        row.addWidget(plain_label(part) if isinstance(part, str) else part)
    for place, share in enumerate(stretch):
        row.setStretch(place, share)
    return row
