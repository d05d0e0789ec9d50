"""Loads the bundled font, since few system fonts have Greek and subscripts such as ₙ."""

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from marginlab.solver.basics.installation import installed_path

FAMILY = "MarginLab Sans"
"""Noto Sans with mathematical signs, as resources/packaging/fonts.py builds it."""


def use_bundled_font() -> None:
    """Set the bundled font as the default, at the desktop's size but at least 10 points."""
    for file in installed_path("resources/fonts").glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(file))
    font = QFont(FAMILY)
    font.setPointSizeF(max(QApplication.font().pointSizeF(), 10))
    QApplication.setFont(font)


def resolved_font(pixels: int = 0) -> QFont:
    """Returns the default font under its real family name, which a PDF or SVG viewer needs."""
    font = QFont(QFontInfo(QFont()).family())
    if pixels:
        font.setPixelSize(pixels)
    return font
