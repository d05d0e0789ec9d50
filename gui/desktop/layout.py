"""Remembers the window's place and its panels. The study and lesson docks always start closed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt

if TYPE_CHECKING:
    from ..window import MainWindow

_PANELS = {"side": Qt.Orientation.Horizontal, "table": Qt.Orientation.Vertical}
"""Each with the direction in which it can be resized."""


class Layout:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self._first_size = window.size()

    def restore(self) -> None:
        """Whatever is damaged in the settings keeps its default."""
        settings, window = QSettings(), self.window
        geometry = settings.value("layout/geometry")
        # Qt brings back a window whose screen has gone or shrunk.
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            self._take_first_size()
        window.setWindowState(window.windowState() & Qt.WindowState.WindowMaximized)
        for name, direction in _PANELS.items():
            size = str(settings.value(f"layout/{name}"))
            if size == "hidden":
                window.docks[name].hide()
            elif size.isdecimal() and len(size) <= 4:
                window.resizeDocks([window.docks[name]], [int(size)], direction)

    def save(self) -> None:
        settings, window = QSettings(), self.window
        if window.presenting.active:  # that layout is for the lecture, not for the next start
            return
        settings.setValue("layout/geometry", window.saveGeometry())
        for name, direction in _PANELS.items():
            dock = window.docks[name]
            size = "hidden" if dock.isHidden() else _along(dock.size(), direction)
            settings.setValue(f"layout/{name}", size)

    def reset(self) -> None:
        window = self.window
        if window.presenting.active:
            window.presenting.leave()
        window.study.open(None)
        window.showNormal()
        self._take_first_size()
        for name, direction in _PANELS.items():
            dock = window.docks[name]
            dock.show()
            window.resizeDocks([dock], [_along(dock.sizeHint(), direction)], direction)

    def _take_first_size(self) -> None:
        room = self.window.screen().availableSize() - QSize(0, 32)  # less a title bar
        self.window.resize(self._first_size.boundedTo(room))


def _along(size: QSize, direction: Qt.Orientation) -> int:
    return size.width() if direction == Qt.Orientation.Horizontal else size.height()
