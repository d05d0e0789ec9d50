"""Loads the icons of the Lucide set by name, and draws them in the current theme's colours."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

import lucide
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer


@cache
def icon(name: str) -> QIcon:
    _lucide_archive().getinfo(f"{name}.svg")  # a misspelt name fails here, not while painting
    return QIcon(_ThemedIconEngine(name))


@cache
def _lucide_archive() -> ZipFile:
    return ZipFile(BytesIO(files(lucide).joinpath("lucide.zip").read_bytes()))


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    svg = _lucide_archive().read(f"{name}.svg").replace(b"currentColor", colour.encode())
    return QSvgRenderer(svg.replace(b'stroke-width="2"', b'stroke-width="1.75"'))


class _ThemedIconEngine(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def clone(self) -> QIconEngine:
        return _ThemedIconEngine(self._name)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        palette, role = QGuiApplication.palette(), QPalette.ColorRole
        if mode == QIcon.Mode.Disabled:
            colour = palette.color(QPalette.ColorGroup.Disabled, role.Text)
        else:
            colour = palette.color(role.Link if state == QIcon.State.On else role.Text)
        _renderer(self._name, colour.name()).render(painter, QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture
