"""Small widgets that the panels and dialogs share.

A widget's `show_value` displays a value from the program, and emits no signal of an edit.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMainWindow,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QWidget,
)

from .icons import icon

W = TypeVar("W", bound=QWidget)

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def with_tip(widget: W, name: str, tip: str) -> W:
    """Give a widget its name for screen readers and its tooltip, and return it."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def plain_label(text: str = "", wrap: bool = False, muted: bool = False) -> QLabel:
    """Returns a label that never reads its text, which may be a user's, as markup."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def menu_escaped(text: str) -> str:
    """Returns a user's text escaped for a menu item, where & and tabs have a meaning."""
    return " ".join(text.replace("&", "&&").split())


def heading_label(text: str) -> QLabel:
    label, font = plain_label(text, muted=True), QFont()
    font.setBold(True)  # only the weight is set, so that the size follows the window's
    label.setFont(font)
    return label


class ExpandButton(QPushButton):
    """A flat button with an arrow, which expands or collapses the section below it."""

    expansion_changed = Signal()

    def __init__(self, text: str, tip: str) -> None:
        super().__init__(icon("chevron-right"), text, flat=True)
        with_tip(self, text, tip)
        self.is_expanded = False
        self.clicked.connect(self._toggle)

    def _toggle(self) -> None:
        self.is_expanded = not self.is_expanded
        self.setIcon(icon("chevron-down" if self.is_expanded else "chevron-right"))
        self.setAccessibleDescription("open" if self.is_expanded else "closed")
        self.expansion_changed.emit()


class SegmentedButtons(QFrame):
    """A row of buttons, of which one is checked. A click emits `chosen` with its value."""

    chosen = Signal(str)

    def __init__(self, options: Mapping[str, tuple[str, str]]) -> None:
        """`options` maps each value to its text and its tooltip."""
        super().__init__()
        row, group = QHBoxLayout(self), QButtonGroup(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        self.buttons: dict[str, QPushButton] = {}
        for value, (text, tip) in options.items():
            button = self.buttons[value] = with_tip(QPushButton(text), text, tip)
            button.setCheckable(True)
            button.setMinimumWidth(40)
            button.clicked.connect(lambda *_, value=value: self.chosen.emit(value))
            group.addButton(button)
            row.addWidget(button)

    def show_value(self, value: str) -> None:
        self.buttons[value].setChecked(True)


class DropDown(QComboBox):
    """A drop-down list that takes any width, and ignores the mouse wheel."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        with_tip(self, name, tip)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # someone who scrolls the panel means no edit


class ValueList(DropDown):
    """A drop-down list of values, each with its text. The one that is picked goes to `chosen`."""

    chosen = Signal(object)

    def __init__(
        self,
        name: str,
        tip: str,
        texts: Mapping[Any, str],
        slot: Callable[..., Any] | None = None,
    ) -> None:
        super().__init__(name, tip)
        self.set_items(texts)
        self.activated.connect(lambda _: self.chosen.emit(self.value))
        if slot:
            self.chosen.connect(slot)

    def set_items(self, texts: Mapping[Any, str]) -> None:
        self._values = list(texts)
        self.clear()
        self.addItems(list(texts.values()))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class Slider(QSlider):
    """A horizontal slider that ignores the mouse wheel unless it has the focus."""

    def __init__(self, name: str, tip: str, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        with_tip(self, name, tip)
        self.setRange(low, high)
        self._drag_token = object()
        self.sliderReleased.connect(self._end_drag)

    def _end_drag(self) -> None:
        self._drag_token = object()

    @property
    def gesture(self) -> object:
        """A token for `Document.edit`, so that one drag is one undo step."""
        return self._drag_token if self.isSliderDown() else None

    def show_value(self, tick: float) -> None:
        with QSignalBlocker(self):
            self.setValue(round(tick))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()  # someone who scrolls the panel means no edit


def focus_plot(widget: QWidget) -> None:
    """Give the keyboard to the plot, where letters and digits are shortcuts again."""
    window = widget.window()
    if isinstance(window, QMainWindow) and (plot := window.centralWidget()):
        plot.setFocus()
    else:
        widget.clearFocus()


class IntegerBox(QSpinBox):
    """A spin box for a whole number. Enter returns the focus to the plot."""

    def show_value(self, value: int) -> None:
        if value != self.value():  # or a half-typed number would be lost
            with QSignalBlocker(self):
                self.setValue(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            focus_plot(self)


class LineEdit(QLineEdit):
    """A text field that passes Undo and Redo on to the window until something is typed in it."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)


class ValueField(LineEdit):
    """A text field that emits `entered` on Enter or on losing the focus, if its text changed."""

    entered = Signal(str)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        with_tip(self, name, tip)
        self._shown_text = ""
        self.editingFinished.connect(self._emit_if_changed)

    def show_value(self, text: str) -> None:
        if text != self._shown_text:
            self._shown_text = text
            self.setText(text)
            self.setCursorPosition(0)

    def revert(self) -> None:
        self.setText(self._shown_text)

    def _emit_if_changed(self) -> None:
        if (text := self.text()) != self._shown_text:
            self.entered.emit(text)
            self.revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            focus_plot(self)
