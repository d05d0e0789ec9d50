"""Helpers that make the labels, buttons, fields and layouts of the study views (the pages beside
the plot that explain the SVM). A control that is given its `view` is kept up to date by that
view."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.look.widgets import IntegerBox, ValueField, plain_label, with_tip
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.scene.study_settings import COUNT_RANGES

from .study_view import StudyView

AnyWidget = TypeVar("AnyWidget", bound=QWidget)

MAX_SEED = 2**31 - 1
"""The largest number that a spin box holds."""


def bold_label(text: str = "") -> QLabel:
    label = plain_label(text, wrap=True)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def note_label(text: str = "") -> QLabel:
    """A grey label for commentary, which a lesson's picture leaves out."""
    return plain_label(text, wrap=True, muted=True)


def as_note(widget: AnyWidget) -> AnyWidget:
    """Mark a widget as commentary, like `note_label`."""
    widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def unbroken(formula: str) -> str:
    """The formula with spaces at which a wrapped label does not break."""
    return formula.replace(" ", "\u00a0")


def in_column(owner: QWidget, *parts: QWidget | QLayout) -> QVBoxLayout:
    """Lay the parts out from the top down. Those with a stretch take the height that is left."""
    column = QVBoxLayout(owner)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(5)
    for part in parts:
        if isinstance(part, QWidget):
            column.addWidget(part)
        else:
            column.addLayout(part)
    return column


def in_row(*parts: QWidget | str, stretch: Sequence[int] = ()) -> QHBoxLayout:
    """The parts side by side. A string is a label, and `stretch` has each part's share of room."""
    row = QHBoxLayout()
    row.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        row.addWidget(plain_label(part) if isinstance(part, str) else part)
    for place, share in enumerate(stretch):
        row.setStretch(place, share)
    return row


def button(text: str, tip: str, run: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.setMinimumWidth(made.fontMetrics().horizontalAdvance(text) + 24)
    with_tip(made, text.rstrip("…"), tip)
    made.clicked.connect(lambda *_: run())
    return made


def command_button(view: StudyView, text: str, tip: str, command: str) -> QPushButton:
    """A button that runs one of the window's commands, given by its identifier."""
    return button(text, tip, lambda: view.command_requested.emit(command))


def overlay_check_box(view: StudyView, overlay: str, text: str, tip: str) -> QCheckBox:
    """A check box that turns one of the plot's overlays on and off."""
    box, document = QCheckBox(text), view.document
    with_tip(box, text, tip)
    box.clicked.connect(lambda on: document.edit(text, lambda s: s.with_overlay(overlay, on)))
    view.control_updates.append(lambda: box.setChecked(overlay in view.scene.display.overlays))
    return box


def setting_check_box(view: StudyView, setting: str, text: str, tip: str) -> QCheckBox:
    """A check box for one of the `StudySettings`."""
    box = QCheckBox(text)
    with_tip(box, text, tip)
    box.clicked.connect(lambda on: view.edit_settings(text, **{setting: on}))
    view.control_updates.append(lambda: box.setChecked(bool(getattr(view.settings, setting))))
    return box


def spin_box(name: str, tip: str, low: int, high: int, value: int, **words: str) -> IntegerBox:
    """A spin box that reports its number when typing ends. `words` are its prefix or suffix."""
    count = IntegerBox(minimum=low, maximum=high, value=value, **words)  # type: ignore[arg-type]
    count.setKeyboardTracking(False)
    with_tip(count, name, tip)
    return count


def setting_spin_box(
    view: StudyView, setting: str, name: str, tip: str, **words: str
) -> IntegerBox:
    """A spin box for one of the `StudySettings`. While that is None, the view sets the number."""

    def update() -> None:
        if (value := getattr(view.settings, setting)) is not None:
            count.show_value(value)

    low, high = COUNT_RANGES[setting]
    count = spin_box(name, tip, low, high, low, **words)
    count.valueChanged.connect(lambda value: view.edit_settings(f"Set {name}", **{setting: value}))
    view.control_updates.append(update)
    return count


def number_field(
    view: StudyView, name: str, tip: str, use: Callable[[float], object]
) -> ValueField:
    """A field that hands its number to `use`, or else says what is wrong with it."""

    def enter(text: str) -> None:
        try:
            use(parse_number(text))
        except InputError as error:
            view.document.show_error(str(error))

    field = ValueField(name, tip)
    field.entered.connect(enter)
    return field
