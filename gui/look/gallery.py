"""Commands to choose from by their looks: a popup of cards, in sections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from .icons import draw_icon
from .theme import Appearance, Theme, faded
from .widgets import ENTER, described, heading

Picture = Callable[[QPainter, QRectF, Theme], None]

_ARROWS: dict[int, QPoint] = {
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
}


@dataclass(frozen=True)
class GalleryEntry:
    action: QAction
    look: Picture | str
    """What paints its picture, or the name of its icon."""
    about: str = ""


class GalleryCard(QAbstractButton):
    """A picture above its words, or an icon beside them."""

    def __init__(self, entry: GalleryEntry, appearance: Appearance) -> None:
        super().__init__()
        self.entry, self._appearance = entry, appearance
        self.title = entry.action.iconText()
        described(self, self.title, entry.action.toolTip())
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setEnabled(entry.action.isEnabled())
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Minimum)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        if isinstance(self.entry.look, str):
            return QSize(17 * line, 3 * line)
        room = QRect(0, 0, round(10.7 * line), 3 * line)
        metrics = QFontMetrics(self._title_font())
        title = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.title).height()
        return QSize(round(11.5 * line), round((9.4 if self.entry.about else 7.4) * line) + title)

    def _title_font(self) -> QFont:
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold)
        font.setPointSizeF(0.94 * font.pointSizeF())
        return font

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            event.ignore()  # a button would take Down for Tab
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, look = self._appearance.theme, self.fontMetrics().height(), self.entry.look
        words = QRectF(self.rect()).adjusted(0.4 * line, 0.4 * line, -0.4 * line, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(theme.positive, 0.15))
                painter.drawRoundedRect(QRectF(self.rect()), 8, 8)
            if isinstance(look, str):
                place = QRectF(0.6 * line, 0.75 * line, 1.5 * line, 1.5 * line)
                draw_icon(painter, look, theme.positive, place)
                words.setLeft(2.7 * line)
            else:
                place = QRectF(words.left(), words.top(), words.width(), 6.2 * line)
                self._paint_picture(painter, look, place)
                words.setTop(place.bottom() + 0.3 * line)
            self._write(painter, words)

    def _paint_picture(self, painter: QPainter, picture: Picture, place: QRectF) -> None:
        theme, place = self._appearance.theme, QRectF(place.toRect())
        painter.save()
        painter.setClipRect(place)
        painter.fillRect(place, theme.paper)
        picture(painter, place, theme)
        painter.restore()
        painter.setPen(QPen(theme.tint(theme.ink, 0.2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(place.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)

    def _write(self, painter: QPainter, room: QRectF) -> None:
        theme, small, wrap = self._appearance.theme, self.font(), Qt.TextFlag.TextWordWrap
        small.setPointSizeF(0.88 * small.pointSizeF())
        painter.setFont(self._title_font())
        painter.setPen(QColor(theme.ink if self.isEnabled() else theme.muted))
        room.setTop(painter.drawText(room, wrap, self.title).bottom() + 1)
        painter.setFont(small)
        painter.setPen(QColor(theme.muted))
        step = painter.fontMetrics().lineSpacing()
        room.setHeight(room.height() // step * step)  # no line is cut in half
        painter.drawText(room, wrap, self.entry.about)


class Popup(QFrame):
    """A floating frame within the window, which closes at a click elsewhere or at Esc."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # that click must not add a point
        self._window = parent.window()

    def room(self) -> QRect:
        room = QRect(self._window.mapToGlobal(QPoint()), self._window.size())
        return room.intersected(self._window.screen().availableGeometry()).adjusted(6, 0, -6, -6)

    def show_at(self, corner: QPoint, size: QSize) -> None:
        """Show it as near to `corner`, a place on the screen, as keeps it within the window."""
        room = self.room()
        size = size.boundedTo(QSize(room.width(), room.bottom() - corner.y()))
        left = max(room.left(), min(corner.x(), room.right() - size.width()))
        self.setGeometry(QRect(QPoint(left, corner.y()), size))
        self.show()

    def run(self, action: QAction) -> None:
        self.close()
        action.trigger()


class Gallery(Popup):
    def __init__(
        self,
        window: QWidget,
        name: str,
        appearance: Appearance,
        sections: Mapping[str, Sequence[GalleryEntry]],
        more: Sequence[QAction] = (),
    ) -> None:
        """Each of `more` gets a plain button at the foot."""
        super().__init__(window, name)
        self._sections = {
            title: [GalleryCard(entry, appearance) for entry in entries]
            for title, entries in sections.items()
        }
        self.cards = [card for cards in self._sections.values() for card in cards]
        for card in self.cards:
            card.clicked.connect(lambda *_, card=card: self.run(card.entry.action))
        self._scroller = QScrollArea()
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.installEventFilter(self)
        self._more = self._foot(more)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._scroller)
        column.addLayout(self._more)

    def open(self, corner: QPoint, most_columns: int) -> None:
        fit = (self.room().width() - 40) // (self.cards[0].sizeHint().width() + 2)
        columns, content = max(1, min(most_columns, fit)), QWidget()
        content.setObjectName("cards")
        grid = QGridLayout(content)
        grid.setSpacing(2)
        for title, cards in self._sections.items():
            if title and cards:
                label = heading(title)
                label.setContentsMargins(8, 6, 0, 0)
                grid.addWidget(label, grid.rowCount(), 0, 1, columns)
            top = grid.rowCount()
            for place, card in enumerate(cards):
                grid.addWidget(card, top + place // columns, place % columns)
        self._scroller.setWidget(content)
        slack = QSize(self._scroller.verticalScrollBar().sizeHint().width() + 4, 4)
        self.show_at(corner, content.size() + slack + QSize(0, self._more.sizeHint().height()))
        self.setFocus()

    def _foot(self, actions: Sequence[QAction]) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(6)
        for action in actions:
            button = QPushButton(action.iconText())
            button.setEnabled(action.isEnabled())
            described(button, action.iconText(), action.toolTip())
            button.clicked.connect(lambda *_, action=action: self.run(action))
            row.addWidget(button)
            row.setContentsMargins(15, 2, 15, 12)
        row.addStretch()
        return row

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move from card to card, and not the scroll bar."""
        if taken := event.type() == QEvent.Type.KeyPress:
            self.event(event)
        return taken

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        if event.key() in ENTER and isinstance(focus, QAbstractButton):
            focus.click()
        elif event.key() in _ARROWS:
            card = self._beside(focus, _ARROWS[event.key()])
            card.setFocus()
            self._scroller.ensureWidgetVisible(card)
        else:
            super().keyPressEvent(event)

    def _beside(self, start: QWidget | None, way: QPoint) -> GalleryCard:
        if not isinstance(start, GalleryCard):
            return self.cards[0]
        steps = {card: card.pos() - start.pos() for card in self.cards if card.isEnabled()}
        ahead = {card: step for card, step in steps.items() if QPoint.dotProduct(step, way) > 0}
        return min(ahead, key=lambda card: ahead[card].manhattanLength(), default=start)
