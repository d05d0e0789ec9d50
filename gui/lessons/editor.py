"""The dialog in which a lecturer writes a beat, beside a preview with the scene's own numbers."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from marginlab.gui.desktop.dialogs import Form, ask
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import Beat

from .board import Card, Entry, Role, step_entries
from .fields import Fields
from .narration import Narration
from .preview import Preview

UNTITLED = "Untitled step"


class BeatEditor(Form):
    """It stays open, with the reason, until `keep` takes the lesson's title and the beat."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        lesson_title: str,
        beats: tuple[Beat, ...],
        shown: Beat | None,
        keep: Callable[[str, Beat], None],
    ) -> None:
        """It edits the last of a step's `beats`. `shown` is the window, if that one is not new."""
        super().__init__(parent, "Edit Beat" if shown else "Add Beat" if beats[1:] else "Add Step")
        *self._before, self._beat = beats
        self._document, self._shown, self._keep = document, shown, keep
        self.fields = Fields(lesson_title, self._beat)
        self.preview, self.complaint = (
            Preview(document.appearance, "Preview"),
            plain_label(wrap=True),
        )
        self.complaint.setAccessibleName("Problem")
        self.recapture = QCheckBox("&Use the scene and the panels as they are now")
        described(self.recapture, "Use the scene as it is now", "Otherwise the beat keeps its own")
        content = QWidget()
        row, column = QHBoxLayout(content), QVBoxLayout()
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.fields, self.recapture, self.complaint):
            column.addWidget(widget)
        row.addLayout(column, 3)
        row.addWidget(self.preview, 2)
        self.recapture.setVisible(shown is not None)

        self._narration = Narration(document, self)
        self._narration.changed.connect(self._show_told)
        self._pause = QTimer(self, singleShot=True, interval=300)  # typesetting slows typing
        self._pause.timeout.connect(self._preview)
        self.fields.edited.connect(self._pause.start)
        self.finished.connect(lambda: self._narration.follow(()))
        self._at_first = self.fields.entries()
        wanted, room = (
            self.fontMetrics().horizontalAdvance("0") * 120,
            self.screen().availableSize(),
        )
        self.ask(lambda: None, content)
        self.resize(min(wanted, room.width() * 9 // 10), self.height())
        self.fields.begin()
        self._preview()

    def written(self, untitled: str = "") -> tuple[str, Beat]:
        beat = self._beat
        if self._shown and self.recapture.isChecked():
            beat = replace(beat.staged_as(self._shown), picture=beat.picture)
        lesson_title, beat = self.fields.read(beat)
        if beat.tab and beat.picture == beat.tab:  # the open tab moves into the plot's place
            picture = f"{beat.tab}/{beat.tab_view}".rstrip("/")
            beat = replace(beat, picture=picture, tab="", tab_view="")
        if not (beat.title or self._before):
            if not untitled:
                raise InputError("The step's title is empty.")
            beat = replace(beat, title=untitled)
        return lesson_title, beat

    def _preview(self) -> None:
        try:
            beat = self.written(UNTITLED)[1]
        except InputError as error:
            self.complaint.setText(f"⚠ {error}")
        else:
            self.complaint.setText(self._faults(beat))
            self._narration.follow((beat,) if beat.title else (*self._before, beat))

    def _show_told(self) -> None:
        title = self._narration.beats[0].title
        self.preview.show_entries(step_entries(title, self._narration.told, numbers=True))

    def _faults(self, beat: Beat) -> str:
        theme, faults = self._document.appearance.theme, []
        for text in beat.texts(value="1"):
            card = Card(Entry(Role.SENTENCE, text), theme, 20)
            card.height(1000)
            faults += card.prose.faults
        return " ".join(faults)

    def accept(self) -> None:
        self._pause.stop()
        try:
            if faults := self._faults(self.written(UNTITLED)[1]):
                raise InputError(faults)
            self._keep(*self.written())
        except InputError as error:
            self.complaint.setText(f"⚠ {error}")
        else:
            super().accept()

    def reject(self) -> None:
        """Esc, Cancel and the title bar's button all come here."""
        if self.fields.entries() == self._at_first:
            super().reject()
        else:
            answers = {"&Keep It": self.accept, "&Discard": super().reject}
            ask(self, "Unsaved Beat", "Keep what you typed?", answers)
