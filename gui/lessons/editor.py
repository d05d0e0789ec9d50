"""The dialog in which a teacher writes one slide of a lesson, beside a live preview of its text. A
slide also stores a scene: the points and settings that the plot shows with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QWidget

from marginlab.gui.desktop.dialogs import Form, ask_question, ask_to_open
from marginlab.gui.look.widgets import plain_label, with_tip
from marginlab.gui.state.document import Document
from marginlab.gui.tabs.controls import in_row, stack
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import PLACEHOLDER, Lesson, Slide
from marginlab.solver.lessons.lessonfile import load_image_as_png

from .board import Style, faults_in, section_entries
from .board_widgets import Preview
from .fields import SlideFields
from .narration import Narration

UNTITLED = "Untitled section"


class SlideEditor(Form):
    """Edits one slide. OK gives `keep` the new lesson, or says why that is not valid."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        lesson: Lesson,
        index: int,
        shown: Slide | None,
        keep: Callable[[Lesson], None],
    ) -> None:
        """Edits `lesson.slides[index]`. Unless that is new, `shown` captures the window now."""
        slide = lesson.slides[index]
        new = "Add Section" if slide.title else "Add Slide"
        super().__init__(parent, "Edit Slide" if shown else new)
        self._document, self._shown, self._keep = document, shown, keep
        self._lesson, self.index, self._images = lesson, index, dict(lesson.images)
        self.last_valid = lesson
        """The lesson with what was typed, as it was when that last made sense."""
        self.fields = SlideFields(lesson.title, slide)
        self.preview = Preview(document.appearance, "Preview")
        self.complaint = plain_label(wrap=True)
        self.complaint.setAccessibleName("Problem")
        self.recapture = QCheckBox("&Use the scene and the panels as they are now")
        with_tip(self.recapture, "Use the scene as it is now", "Otherwise the slide keeps its own")
        content, typing = QWidget(), QWidget()
        stack(typing, self.fields, self.recapture, self.complaint)
        content.setLayout(in_row(typing, self.preview, stretch=(3, 2)))
        self.recapture.setVisible(shown is not None)

        self._narration = Narration(document, self)
        self._narration.changed.connect(self._show_texts)
        self._pause = QTimer(self, singleShot=True, interval=300)  # typesetting slows typing
        self._pause.timeout.connect(self._preview)
        self.fields.edited.connect(self._pause.start)
        self.fields.image_wanted.connect(lambda: ask_to_open(self, self._insert_image))
        self.finished.connect(lambda: self._narration.follow(()))
        self._at_first = self.fields.entries()
        wanted = self.fontMetrics().horizontalAdvance("0") * 150
        self.open_then(lambda: None, content)
        self.resize(min(wanted, self.screen().availableSize().width() * 9 // 10), self.height())
        self.fields.begin()
        self._preview()

    def written(self, untitled: str = UNTITLED) -> Lesson:
        """The lesson with what was typed. `untitled` stands in for a title that it must have."""
        lesson, index = self._lesson, self.index
        slide = old = lesson.slides[index]
        if self._shown and self.recapture.isChecked():
            slide = slide.with_window_of(self._shown)
        lesson_title, slide = self.fields.read(slide)
        if slide.tab and slide.picture == slide.tab:  # the open tab moves into the plot's place
            picture = f"{slide.tab}/{slide.tab_view}".rstrip("/")
            slide = replace(slide, picture=picture, tab="", tab_view="")
        if not slide.title and (index == 0 or (old.title and not self._shown)):
            if not untitled:
                raise InputError("The section's title is empty.")
            slide = replace(slide, title=untitled)
        if self._shown and slide.scene is not old.scene:
            lesson = lesson.with_scene(index, slide.scene)
        lesson = lesson.with_slides(index, index + 1, slide)
        self.last_valid = replace(lesson, title=lesson_title, images=dict(self._images))
        return self.last_valid

    @contextmanager
    def _complaining(self) -> Iterator[None]:
        """Show why the block failed, or else nothing."""
        try:
            yield
            self.complaint.clear()
        except InputError as error:
            self.complaint.setText(f"⚠ {error}")

    def _insert_image(self, path: Path) -> None:
        with self._complaining():
            name, png = load_image_as_png(path)
            self._images[name] = png
            self.fields.insert(f"![]({name})")

    def _preview(self) -> None:
        with self._complaining():
            self._narration.follow(self.written().section_up_to(self.index))
            self._check_drawing(self.last_valid)

    def _show_texts(self) -> None:
        title, texts = self._narration.slides[0].title, self._narration.texts
        self.preview.show_entries(section_entries(title, texts, numbers=True), self.last_valid)

    def _check_drawing(self, lesson: Lesson) -> None:
        """Raises the faults of every formula and image, also of those that the preview lacks."""
        texts = [PLACEHOLDER.sub("1", text) for text in lesson.slides[self.index].texts]
        if faults := faults_in(texts, Style(self._document.appearance.theme, 20, lesson)):
            raise InputError(" ".join(faults))

    def accept(self) -> None:
        self._pause.stop()
        with self._complaining():
            self._check_drawing(self.written())
            self._keep(self.written(untitled=""))
            super().accept()

    def reject(self) -> None:
        """Esc, Cancel and the title bar's button all come here."""
        if self.fields.entries() == self._at_first:
            super().reject()
        else:
            answers = {"&Keep It": self.accept, "&Discard": super().reject}
            ask_question(self, "Unsaved Slide", "Keep what you typed?", answers)
