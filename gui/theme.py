"""Colours and sizes. The classes' colours are from Okabe and Ito's colour-blind-safe palette."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

PRESENTING_SCALE = 1.45


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    ink: str
    muted: str
    positive: str
    negative: str
    accent: str
    good: str
    bad: str
    scale: float = 1.0
    """Multiplies every size on the plot."""

    def of_class(self, label: float) -> str:
        return self.positive if label > 0 else self.negative

    def tint(self, colour: str, share: float) -> QColor:
        """An opaque mix of the colour into the paper; it fills faster than a translucent one."""
        a, b = QColor(self.paper), QColor(colour)
        pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
        red, green, blue = (round(low + share * (high - low)) for low, high in pairs)
        return QColor(red, green, blue)


LIGHT = Theme(
    paper="#ffffff",
    panel="#f3f4f6",
    ink="#1b1f24",
    muted="#5b6470",
    positive="#0072b2",
    negative="#d55e00",
    accent="#8a3fb8",
    good="#00734f",
    bad="#b3261e",
)
DARK = Theme(
    paper="#16191d",
    panel="#23272d",
    ink="#eceff2",
    muted="#a3acb8",
    positive="#56b4e9",
    negative="#e69f00",
    accent="#d29bf5",
    good="#4fd1a1",
    bad="#ff8a80",
)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


class Appearance(QObject):
    """The theme in force. It follows the system's unless the user chooses one."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scheme = "system"
        self.presenting = False
        self.theme = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def set_scheme(self, scheme: str) -> None:
        """One of "system", "light" and "dark"."""
        self.scheme = scheme
        self.apply()

    def set_presenting(self, on: bool) -> None:
        self.presenting = on
        self.apply()

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        scale = PRESENTING_SCALE if self.presenting else 1.0
        self.theme = replace(DARK if dark else LIGHT, scale=scale)
        if (palette := _palette(self.theme)) != QApplication.palette():
            QApplication.setPalette(palette)
        self.changed.emit()


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), theme.paper),
        ((role.AlternateBase,), theme.panel),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.positive),
        ((role.HighlightedText,), theme.paper),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.tint(theme.muted, 0.6))
    return palette
