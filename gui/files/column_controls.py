"""The chooser's controls: a list of columns to tick, and a place for a second file."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.look.widgets import described

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def column_title(number: int, name: str) -> str:
    return f"{number}: {name}" if name else f"column {number}"


class FeatureList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ticked: tuple[int | str, ...] = ()
        """Columns' numbers in the order of ticking, so that the first is x₁."""
        self._columns: Sequence[tuple[str, bool]] = ()
        self.list = QListWidget()
        described(self.list, "Features", "The columns to train on. Words become 0s and 1s.")
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._turned)
        self.setFocusProxy(self.list)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.list, 0, 0, 1, 2)
        for place, (text, tip, ticked) in enumerate(
            [
                ("&All Numbers", "Every column of numbers, but the label and IDs", ("all",)),
                ("&None", "Start again, and tick x₁ first", ()),
            ]
        ):
            button = QPushButton(text, autoDefault=False)
            described(button, text.replace("&", ""), tip)
            button.clicked.connect(lambda *_, ticked=ticked: self._tick(ticked))
            grid.addWidget(button, 1, place)

    def show_columns(self, columns: Sequence[tuple[str, bool]], ticked: Sequence[int]) -> None:
        """Each column's name, and whether it holds numbers."""
        self.ticked, wanted = tuple(ticked), set(ticked)
        with QSignalBlocker(self.list):
            if columns != self._columns:
                self._columns = columns
                self.list.clear()
                for number, (name, numeric) in enumerate(columns, 1):
                    self.list.addItem(column_title(number, name) + " (words)" * (not numeric))
            for row in range(self.list.count()):
                self.list.item(row).setCheckState(_TICKED if row + 1 in wanted else _CLEAR)

    def _turned(self, item: QListWidgetItem) -> None:
        number = self.list.row(item) + 1
        others = tuple(each for each in self.ticked if each != number)
        self._tick((*others, number) if item.checkState() == _TICKED else others)

    def _tick(self, ticked: tuple[int | str, ...]) -> None:
        self.ticked = ticked
        self.changed.emit()


class FileSlot(QWidget):
    chosen = Signal(object)
    """A path, or None."""

    def __init__(self, name: str, tip: str, path: Path | None) -> None:
        super().__init__()
        self._open, self._remove = (QPushButton(text, autoDefault=False) for text in ("", "Remove"))
        self._open.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        described(self._open, name, tip)
        described(self._remove, f"Remove the {name.lower()}", "Do without this file")
        self._open.clicked.connect(lambda: ask_to_open(self.window(), self._choose))
        self._remove.clicked.connect(lambda: self._choose(None))
        self.setFocusProxy(self._open)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._open, 1)
        row.addWidget(self._remove)
        self._show(path)

    def _choose(self, path: Path | None) -> None:
        self._show(path)
        self.chosen.emit(path)

    def _show(self, path: Path | None) -> None:
        self._open.setText(path.name.replace("&", "&&") if path else "Choose…")
        self._remove.setVisible(path is not None)
