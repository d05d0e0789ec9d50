"""A popup with a grid of picture buttons (cards), from which the user chooses an example data set,
a lesson or a study tab. Each card triggers a QAction."""

from collections.abc import Mapping, Sequence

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

_ARROW_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
Sections = Mapping[str, Sequence["GalleryCard"]]


class Popup(QFrame):
    """A floating frame within the window, which closes at a click elsewhere or at Esc."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # that click must not add a point
        self._window = parent.window()

    def available_area(self) -> QRect:
        """Returns the part of the window that is on the screen, in screen coordinates."""
        room = QRect(self._window.mapToGlobal(QPoint()), self._window.size())
        return room.intersected(self._window.screen().availableGeometry()).adjusted(6, 0, -6, -6)

    def show_at(self, corner: QPoint, size: QSize) -> None:
        """Show it with its top left at `corner` on the screen, or moved to fit in the window."""
        room = self.available_area()
        size = size.boundedTo(QSize(room.width(), room.bottom() - corner.y()))
        left = max(room.left(), min(corner.x(), room.right() - size.width()))
        self.setGeometry(QRect(QPoint(left, corner.y()), size))
        self.show()

    def close_and_trigger(self, action: QAction) -> None:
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
    """A popup with a grid of cards for each of its `sections`, under their titles, if any."""

    def __init__(self, window: QWidget, name: str, sections: Sections, max_columns: int) -> None:
        super().__init__(window, name)
        self.cards = [card for cards in sections.values() for card in cards]
        columns_that_fit = (self.available_area().width() - 40) // (self.cards[0].width() + 2)
        columns = max(1, min(max_columns, columns_that_fit))
        self._content, self._scroll_area = QWidget(), QScrollArea()
        self._scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._content.setObjectName("cards")
        grid = QGridLayout(self._content)
        grid.setSpacing(2)
        group = QButtonGroup(self)  # in which the arrows move the focus to the nearest card
        for title, cards in sections.items():
            if title:
                grid.addWidget(label := heading_label(title), grid.rowCount(), 0, 1, columns)
                label.setContentsMargins(8, 6, 0, 0)
            for place, card in enumerate(cards, grid.rowCount() * columns):
                group.addButton(self._bind_button(card, card.action))
                card.focused.connect(self._scroll_area.ensureWidgetVisible)
                grid.addWidget(card, place // columns, place % columns, Qt.AlignmentFlag.AlignTop)
        self._scroll_area.setWidget(self._content)

    def open(self, corner: QPoint, extra_actions: Sequence[QAction]) -> None:
        """Show the gallery, with a plain button below the cards for each of `extra_actions`."""
        layout, footer = QVBoxLayout(self), QHBoxLayout()
        for action in extra_actions:
            footer.addWidget(self._bind_button(QPushButton(action.iconText()), action))
            footer.setContentsMargins(15, 0, 15, 12)
        footer.addStretch()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._scroll_area)
        layout.addLayout(footer)
        bar, below = self._scroll_area.verticalScrollBar().sizeHint(), footer.sizeHint()
        self.show_at(corner, self._content.size() + QSize(bar.width() + 4, below.height() + 10))
        self.setFocus()

    def _bind_button(self, button: QPushButton, action: QAction) -> QPushButton:
        button.setEnabled(action.isEnabled())
        button.clicked.connect(lambda: self.close_and_trigger(action))
        return with_tip(button, action.iconText(), action.toolTip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        if event.key() in ENTER_KEYS and isinstance(focus, QPushButton):
            focus.click()
        elif event.key() in _ARROW_KEYS and not isinstance(focus, GalleryCard):
            self.cards[0].setFocus()
        else:
            super().keyPressEvent(event)
