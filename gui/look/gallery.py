"""A popup with a grid of picture buttons (cards), from which the user chooses an example data set,
a lesson or a study tab. Each card triggers a QAction."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QPixmap
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from .widgets import ENTER_KEYS, heading_label, plain_label, with_tip

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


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


class GalleryCard(QPushButton):
    """A button with a command's picture and title, and perhaps a description, `about`."""

    focused = Signal(QWidget)

    def __init__(self, action: QAction, picture: QPixmap, about: str = "") -> None:
        super().__init__()
        self.action, self.title, line = action, action.iconText(), self.fontMetrics().height()
        image, title = QLabel(pixmap=picture), plain_label(self.title, wrap=True)
        title.setObjectName("card_title")
        grid = QGridLayout(self)
        grid.setContentsMargins(7, 7, 7, 5)
        grid.setVerticalSpacing(2)
        if about:
            grid.addWidget(image, 0, 0, 2, 1)
            grid.addWidget(title, 0, 1)
            grid.addWidget(plain_label(about, wrap=True, muted=True), 1, 1)
            grid.setColumnStretch(1, 1)
        else:
            image.setObjectName("card_picture")
            grid.addWidget(image)
            grid.addWidget(title)
        grid.setRowStretch(2, 1)
        self.ensurePolished()  # the style sheet sets the labels' fonts
        width = 17 * line if about else image.sizeHint().width() + 16
        self.setFixedSize(width, grid.heightForWidth(width))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit(self)


class Gallery(Popup):
    def __init__(self, window: QWidget, name: str, most_columns: int) -> None:
        super().__init__(window, name)
        self.cards: list[GalleryCard] = []
        self._most_columns, self._scroller, self._content = most_columns, QScrollArea(), QWidget()
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._content.setObjectName("cards")
        self._grid = QGridLayout(self._content)
        self._grid.setSpacing(2)
        self._group = QButtonGroup(self)  # in which the arrows move the focus to the nearest card

    def add_section(self, cards: Sequence[GalleryCard], title: str = "") -> None:
        fit = (self.room().width() - 40) // (cards[0].width() + 2)
        grid, columns = self._grid, max(1, min(self._most_columns, fit))
        if title:
            grid.addWidget(label := heading_label(title), grid.rowCount(), 0, 1, columns)
            label.setContentsMargins(8, 6, 0, 0)
        top = grid.rowCount()
        for place, card in enumerate(cards):
            self._group.addButton(self._connected(card, card.action))
            card.focused.connect(self._scroller.ensureWidgetVisible)
            grid.addWidget(card, top + place // columns, place % columns, Qt.AlignmentFlag.AlignTop)
        self.cards += cards

    def open(self, corner: QPoint, more: Sequence[QAction]) -> None:
        """Show the gallery, with a plain button at its foot for each of `more`."""
        self._scroller.setWidget(self._content)
        whole, foot = QVBoxLayout(self), QHBoxLayout()
        for action in more:
            foot.addWidget(self._connected(QPushButton(action.iconText()), action))
            foot.setContentsMargins(15, 0, 15, 12)
        foot.addStretch()
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(self._scroller)
        whole.addLayout(foot)
        bar, below = self._scroller.verticalScrollBar().sizeHint(), foot.sizeHint()
        self.show_at(corner, self._content.size() + QSize(bar.width() + 4, below.height() + 10))
        self.setFocus()

    def _connected(self, button: QPushButton, action: QAction) -> QPushButton:
        button.setEnabled(action.isEnabled())
        button.clicked.connect(lambda: self.run(action))
        return with_tip(button, action.iconText(), action.toolTip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        if event.key() in ENTER_KEYS and isinstance(focus, QPushButton):
            focus.click()
        elif event.key() in _ARROWS and not isinstance(focus, GalleryCard):
            self.cards[0].setFocus()
        else:
            super().keyPressEvent(event)
