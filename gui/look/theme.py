"""The light and dark themes. Class colours are from Okabe and Ito's colour-blind-safe set."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QDir, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from marginlab.solver.basics.installation import installed_path


@dataclass(frozen=True)
class Theme:
    """The colours of the window and its plots. `paper` is the background and `ink` the text."""

    paper: str
    panel: str
    """The background of the window around the plot."""
    raised: str
    """The background of buttons, menus and other popups."""
    ink: str
    muted: str
    positive: str
    negative: str
    """`positive` and `negative` are the colours of the classes +1 and −1."""
    negative_tint: str
    """Tints of `negative` are mixed from this. A little orange on a dark ground would be brown."""
    accent: str
    """Marks what the user places or selects. `good` and `bad` mark right and wrong."""
    good: str
    bad: str
    scale: float = 1.0
    """Multiplies every size on the plot."""

    def class_colour(self, label: float) -> str:
        return self.positive if label > 0 else self.negative

    @property
    def text_colours(self) -> dict[str, str]:
        """For each of `markup.COLOURS`, the colour that its object has on the plot."""
        return {
            "positive": self.positive,
            "negative": self.negative,
            "yours": self.accent,
            "weight": self.good,
            "multiplier": self.accent,
            "slack": self.bad,
        }

    def tint(self, colour: str, fraction: float) -> QColor:
        """Returns an opaque mix of the colour and the paper, which is quicker to fill with."""
        if colour == self.negative:
            colour = _mix(self.negative_tint, colour, fraction)
        return QColor(_mix(self.paper, colour, fraction))


LIGHT = Theme(
    paper="#ffffff",
    panel="#f6f7f9",
    raised="#ffffff",
    ink="#1b1f24",
    muted="#5b6470",
    positive="#0072b2",
    negative="#d55e00",
    negative_tint="#d55e00",
    accent="#8a3fb8",
    good="#00734f",
    bad="#b3261e",
)
DARK = Theme(
    paper="#14181f",
    panel="#1d222b",
    raised="#272d38",
    ink="#eceff2",
    muted="#a3acb8",
    positive="#56b4e9",
    negative="#ff9442",
    negative_tint="#ff3d45",
    accent="#d29bf5",
    good="#4fd1a1",
    bad="#ff4f7e",
)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@lru_cache(maxsize=256)  # each frame asks for the same few
def _mix(ground: str, colour: str, fraction: float) -> str:
    """Returns the colour that lies this `fraction` of the way from `ground` to `colour`."""
    channels = zip(QColor(ground).getRgb(), QColor(colour).getRgb(), strict=True)  # type: ignore[call-overload]
    return QColor(*(round(low + fraction * (high - low)) for low, high in channels)).name()


class Appearance(QObject):
    """Holds the current theme, which follows the system's unless the user chooses one."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scheme = "system"
        self._scale = 1.0
        self.theme = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def set_scheme(self, scheme: str) -> None:
        """Follow the "system", or use the "light" or the "dark" theme."""
        self.scheme = scheme
        self.apply()

    def set_scale(self, scale: float) -> None:
        """Enlarge every size. Set the application's font first: styling fixes a widget's font."""
        self._scale = scale
        self.apply()

    @contextmanager
    def export_theme(self) -> Iterator[None]:
        """Within the block, use the light theme at scale 1, for exports. Nothing is repainted."""
        own = self.theme
        try:
            self._set_theme(LIGHT)
            yield
        finally:
            self._set_theme(own)

    def _set_theme(self, theme: Theme) -> None:
        if theme != self.theme:
            self.theme = theme
            self.changed.emit()

    def apply(self) -> None:
        """Choose the theme again, and restyle the application if it has changed."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        self.theme = replace(DARK if dark else LIGHT, scale=self._scale)
        app = QApplication.instance()
        sheet = _style_sheet(self.theme, QApplication.font().pointSizeF())
        if isinstance(app, QApplication) and app.styleSheet() != sheet:
            QDir.setSearchPaths("icons", [str(installed_path("resources/icons"))])
            app.setPalette(_palette(self.theme))
            app.setStyleSheet(sheet)
            app.setFont(app.font())  # a new style gives menus and lists the system's font again
        self.changed.emit()


@cache
def _style_sheet(theme: Theme, font_size: float) -> str:
    inks = {"hover": 0.07, "sunk": 0.07, "line": 0.12, "edge": 0.22, "faint": 0.42, "outline": 0.55}
    sheet = Template(installed_path("resources/style.qss").read_text("utf-8")).substitute(
        asdict(theme),
        **{name: _mix(theme.panel, theme.ink, fraction) for name, fraction in inks.items()},
        wash=_mix(theme.raised, theme.positive, 0.17),
        small=round(0.9 * font_size, 1),
        scheme="dark" if theme.paper == DARK.paper else "light",
    )
    # Rounded down, because Qt draws no curve at all where a radius is over half the width.
    return re.sub(r"(\d+)px", lambda size: f"{int(int(size[1]) * theme.scale)}px", sheet)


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
