"""Messages float over the plot: they need no click, and the plot never moves for them."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton, QWidget

from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.state.document import Document, Notice

_LONGEST = 700


class NoticeBar(QFrame):
    def __init__(self, document: Document, plot: QWidget) -> None:
        super().__init__(plot)
        self.document, self._plot = document, plot
        self.notice = Notice("")
        self.label = plain_label(wrap=True)
        self.label.setAccessibleName("Message")
        self.button = QPushButton()
        self.button.clicked.connect(self._act)
        close = QToolButton(autoRaise=True)
        close.setText("✕")
        described(close, "Dismiss", "Dismiss (Esc)")
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 4, 5)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)
        row.addWidget(close)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.setObjectName("notice")
        self.hide()
        plot.installEventFilter(self)
        document.noticed.connect(self._show)
        document.appearance.changed.connect(self._colour)
        document.changed.connect(self._drop_old_notice)

    def _show(self, notice: Notice) -> None:
        self._about = self.document.history.now
        if notice == self.notice and self.isVisible():
            return
        self.notice = notice
        self._colour()
        text = notice.text if len(notice.text) <= _LONGEST else notice.text[:_LONGEST] + "…"
        self.label.setText(f"⚠ {text}" if notice.problem else text)
        self.button.setText(notice.button)
        described(self.button, notice.button, notice.button)
        self.button.setVisible(notice.action is not None)
        self._timer.stop()
        if notice.brief or not (notice.problem or notice.action):
            self._timer.start(6000 + 60 * len(text))
        self.show()
        self._place()

    def _colour(self) -> None:
        theme = self.document.appearance.theme
        colour = theme.bad if self.notice.problem else theme.positive
        self.setStyleSheet(
            f"#notice {{ background: {theme.tint(colour, 0.1).name()};"
            f" border: 1px solid {colour}; border-radius: 5px; }}"
        )

    def _drop_old_notice(self) -> None:
        """A complaint lasts until the next edit, and other news until other data is opened."""
        if not self.isHidden():
            about, now = self._about, self.document.history.now
            if about.origin is not now.origin or (self.notice.problem and about is not now):
                self.hide()

    def _act(self) -> None:
        self.hide()
        if self.notice.action:
            self.notice.action()

    def _place(self) -> None:
        scale = self.document.appearance.theme.scale
        room = self._plot.rect().adjusted(int(74 * scale), 0, -18, -int(48 * scale))
        wanted = self.label.fontMetrics().horizontalAdvance(self.label.text()) + 64
        width = min(room.width(), wanted + self.button.isVisible() * self.button.sizeHint().width())
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        self.setGeometry(room.center().x() - width // 2, room.bottom() - height, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
