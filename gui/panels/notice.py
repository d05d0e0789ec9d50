"""The bar at the bottom of the window that shows messages and errors on one line. A Details button
opens the whole text of a long message."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
)

from marginlab.gui.look.gallery import Popup
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document, Notice

_MAX_LENGTH = 4000  # characters
_READING_TIME, _TIME_PER_CHARACTER = 6000, 60  # milliseconds


class ElidedLabel(QLabel):
    """Shows as much of its text as fits on one line."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName("Message")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = " ".join(self.text().split())
        line = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, line)


class NoticeBar(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.notice = Notice("")
        self.label, self.button = ElidedLabel(), QPushButton()
        self.button.clicked.connect(self._run_action)
        self.details = with_tip(QPushButton("Details"), "Details", "Show the whole message")
        self.details.clicked.connect(self._show_details)
        close = with_tip(QToolButton(autoRaise=True), "Dismiss", "Dismiss (Esc)")
        close.setIcon(icon("x"))
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 2, 4, 2)
        row.addWidget(self.label, 1)
        for button in (self.details, self.button, close):
            row.addWidget(button)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.setObjectName("notice")
        self.hide()
        document.notice_posted.connect(self._show_notice)
        document.appearance.changed.connect(self._update_colours)
        document.changed.connect(self._drop_old_notice)

    def sizeHint(self) -> QSize:
        return QSize(0, round(1.8 * self.fontMetrics().height()))

    def _show_notice(self, notice: Notice) -> None:
        self._state_when_shown = self.document.history.current
        if notice == self.notice and self.isVisible():
            return
        self.notice = notice
        self._update_colours()
        text = notice.text if len(notice.text) <= _MAX_LENGTH else notice.text[:_MAX_LENGTH] + "…"
        self.label.setText(f"⚠ {text}" if notice.is_error else text)
        self.button.setText(notice.button)
        with_tip(self.button, notice.button, notice.button)
        self.button.setVisible(notice.action is not None)
        self._timer.stop()
        if notice.expires or not (notice.is_error or notice.action):
            self._timer.start(_READING_TIME + _TIME_PER_CHARACTER * len(text))
        self.show()
        self._update_details_button()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_details_button()

    def _update_details_button(self) -> None:
        """Show the Details button only while the line cannot hold the whole message."""
        metrics = self.fontMetrics()
        buttons = 3 * metrics.height()  # the margins, and the button that dismisses
        if self.notice.action:
            buttons += self.button.sizeHint().width() + metrics.height()
        too_long = metrics.horizontalAdvance(self.label.text()) > self.width() - buttons
        self.details.setVisible(too_long or "\n" in self.label.text())

    def _show_details(self) -> None:
        self._timer.stop()
        popup, text = Popup(self, "Details"), QPlainTextEdit(self.label.text(), readOnly=True)
        text.setFrameShape(QFrame.Shape.NoFrame)
        QHBoxLayout(popup).addWidget(text)
        size = QSize(36, 10) * self.fontMetrics().height()
        popup.show_at(self.mapToGlobal(QPoint(self.width(), -size.height())), size)

    def _update_colours(self) -> None:
        theme = self.document.appearance.theme
        colour = theme.bad if self.notice.is_error else theme.positive
        self.setStyleSheet(
            f"#notice {{ background: {theme.tint(colour, 0.14).name()};"
            f" border-top: 1px solid {colour}; }}"
        )

    def _drop_old_notice(self) -> None:
        """Hide an error at the next edit, and any other message when other data are opened."""
        if not self.isHidden():
            about, now = self._state_when_shown, self.document.history.current
            if about.origin is not now.origin or (self.notice.is_error and about is not now):
                self.hide()

    def _run_action(self) -> None:
        self.hide()
        if self.notice.action:
            self.notice.action()
