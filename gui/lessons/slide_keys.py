"""The keys of a slide show: the arrows and Space turn the page, and B blanks the screen.

They are not shortcuts, because the table and the sliders need them when nobody is presenting.
"""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QWidget

from .player import LessonPlayer

_KEY = Qt.Key
_SLIDE_STEPS: dict[int, int] = {_KEY.Key_Space: 1, _KEY.Key_Right: 1, _KEY.Key_Left: -1}
_BLANKING_KEYS = (_KEY.Key_B, _KEY.Key_Period)  # a clicker's button for a black screen sends either


class _BlackScreen(QWidget):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class SlideKeys(QObject):
    """Handles a slide show's keys, by filtering the events of the control that has the focus."""

    def __init__(self, player: LessonPlayer, speaker: QWidget) -> None:
        super().__init__(player)
        self._player, self._speaker = player, speaker
        self._window, self._plot = player.window, player.window.plot
        self.black_screen = _BlackScreen(self._window)
        self.black_screen.setPalette(QPalette(Qt.GlobalColor.black))
        self.black_screen.setAutoFillBackground(True)
        self.black_screen.hide()
        self._plot.installEventFilter(self)
        speaker.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._filter_focused_widget)

    def _filter_focused_widget(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and new.window() is self._window:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            return False
        assert isinstance(event, QKeyEvent)
        if not (action := self._action_for(event, QApplication.focusWidget() or watched)):
            return False
        event.accept()  # accepting the ShortcutOverride keeps the key from the menus
        if event.type() == QEvent.Type.KeyPress:
            action()
        return True

    def _action_for(self, event: QKeyEvent, focus: QObject) -> Callable[[], None] | None:
        if self.black_screen.isVisible():
            return self.black_screen.hide
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:  # a Mac's arrows have that one
            return None
        player, key = self._player, event.key()
        presenting = player.is_presenting or focus is self._speaker
        if key in _BLANKING_KEYS and presenting and not self._is_typing(focus):
            return self._blank_screen
        if player.lesson is None or key not in _SLIDE_STEPS:
            return None
        if key == _KEY.Key_Space:
            turns = focus in (self._plot, self._speaker)
        else:  # unless one is presenting, the arrows nudge a point that the user selected
            rows = tuple(player.document.selection.tolist())
            turns = presenting or (focus is self._plot and rows in ((), player.slide.selection))
        return (lambda: player.advance(_SLIDE_STEPS[key])) if turns else None

    def _is_typing(self, focus: QObject) -> bool:
        """Whether the user is typing. A field for a number counts only once typing starts, because
        it gets the focus unasked."""
        reply = self._player.panel.reply
        if focus is reply.field and reply.kind == "number":
            return reply.field.text() != reply.field.selectedText()
        return isinstance(focus, QLineEdit | QAbstractItemView)

    def _blank_screen(self) -> None:
        self.black_screen.setGeometry(self._window.rect())
        self.black_screen.raise_()
        self.black_screen.show()
