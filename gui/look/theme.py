"""Colours and sizes. The classes' colours are from Okabe and Ito's colour-blind-safe palette."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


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
        self._scale = 1.0
        self.theme = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def set_scheme(self, scheme: str) -> None:
        """One of "system", "light" and "dark"."""
        self.scheme = scheme
        self.apply()

    def set_scale(self, scale: float) -> None:
        self._scale = scale
        self.apply()

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        self.theme = replace(DARK if dark else LIGHT, scale=self._scale)
        if (palette := _palette(self.theme)) != QApplication.palette():
            QApplication.setPalette(palette)
            for kind, special in _special_palettes(self.theme).items():
                QApplication.setPalette(special, kind)  # type: ignore[arg-type]  # the stub wants bytes
        self.changed.emit()


def _special_palettes(theme: Theme) -> dict[str, QPalette]:
    """Fusion draws outlines and pressed buttons by darkening, which a dark theme hides."""
    outlined, tinted, knob = (_palette(theme) for _ in range(3))
    outlined.setColor(QPalette.ColorRole.Window, theme.tint(theme.muted, 0.9))
    tinted.setColor(QPalette.ColorRole.Button, theme.tint(theme.positive, 0.3))
    if theme.paper == DARK.paper:
        knob.setColor(QPalette.ColorRole.Button, theme.tint(theme.muted, 0.6))
    return {"QCheckBox": outlined, "QMenu": outlined, "QToolButton": tinted, "QSlider": knob}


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
