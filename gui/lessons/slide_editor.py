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
from marginlab.gui.tabs.controls import in_column, in_row
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import PLACEHOLDER, Lesson, Slide
from marginlab.solver.lessons.lessonfile import load_image_as_png

from .live_text import LiveText
from .slide_fields import SlideFields
from .text_column import TextStyle, drawing_errors, section_items
from .text_widgets import TextPreview

UNTITLED = "Untitled section"


class SlideEditor(Form):
    """Edits one slide. OK calls `keep` with the edited lesson, or shows why it is not valid."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        lesson: Lesson,
        index: int,
        shown: Slide | None,
        keep: Callable[[Lesson], None],
    ) -> None:
        """Edits `lesson.slides[index]`. `shown` is the window's state, or None for a new slide."""
        slide = lesson.slides[index]
        new = "Add Section" if slide.title else "Add Slide"
        super().__init__(parent, "Edit Slide" if shown else new)
        self._document, self._shown, self._keep = document, shown, keep
        self._lesson, self.index, self._images = lesson, index, dict(lesson.images)
        self.last_valid = lesson
        """The lesson with what was typed, as it was when that last made sense."""
        self.fields = SlideFields(lesson.title, slide)
        self.preview = TextPreview(document.appearance, "Preview")
        self.error_label = plain_label(wrap=True)
        self.error_label.setAccessibleName("Problem")
        self.use_window = QCheckBox("&Use the scene and the panels as they are now")
        with_tip(self.use_window, "Use the scene as it is now", "Otherwise the slide keeps its own")
        typing = QWidget()
        in_column(typing, self.fields, self.use_window, self.error_label)
        content = in_row(typing, self.preview, stretch=(3, 2))
        self.use_window.setVisible(shown is not None)

        self._live_text = LiveText(document, self)
        self._live_text.changed.connect(self._show_texts)
        self._preview_timer = QTimer(self, singleShot=True, interval=300)  # typesetting is slow
        self._preview_timer.timeout.connect(self._update_preview)
        self.fields.edited.connect(self._preview_timer.start)
        self.fields.image_requested.connect(lambda: ask_to_open(self, self._insert_image))
        self.finished.connect(lambda: self._live_text.set_slides(()))
        self._initial_texts = self.fields.texts()
        wanted = self.fontMetrics().horizontalAdvance("0") * 150
        self.open_then(lambda: None, content)
        self.resize(min(wanted, self.screen().availableSize().width() * 9 // 10), self.height())
        self.fields.focus_first_field()
        self._update_preview()

    def edited_lesson(self, untitled: str = UNTITLED) -> Lesson:
        """The lesson with what was typed. `untitled` stands in for a title that it must have."""
        lesson, index = self._lesson, self.index
        slide = old = lesson.slides[index]
        if self._shown and self.use_window.isChecked():
            slide = slide.with_window_of(self._shown)
        lesson_title, slide = self.fields.read_slide(slide)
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
    def _showing_errors(self) -> Iterator[None]:
        """Shows the message of any `InputError` in the block, or else clears the label."""
        try:
            yield
            self.error_label.clear()
        except InputError as error:
            self.error_label.setText(f"⚠ {error}")

    def _insert_image(self, path: Path) -> None:
        with self._showing_errors():
            name, png = load_image_as_png(path)
            self._images[name] = png
            self.fields.insert_text(f"![]({name})")

    def _update_preview(self) -> None:
        with self._showing_errors():
            self._live_text.set_slides(self.edited_lesson().section_up_to(self.index))
            self._check_drawable(self.last_valid)

    def _show_texts(self) -> None:
        title, texts = self._live_text.slides[0].title, self._live_text.texts
        self.preview.show_items(section_items(title, texts, numbers=True), self.last_valid)

    def _check_drawable(self, lesson: Lesson) -> None:
        """Raises `InputError` if any of the slide's formulas or images cannot be drawn."""
        texts = [PLACEHOLDER.sub("1", text) for text in lesson.slides[self.index].texts]
        if errors := drawing_errors(texts, TextStyle(self._document.appearance.theme, 20, lesson)):
            raise InputError(" ".join(errors))

    def accept(self) -> None:
        self._preview_timer.stop()
        with self._showing_errors():
            self._check_drawable(self.edited_lesson())
            self._keep(self.edited_lesson(untitled=""))
            super().accept()

    def reject(self) -> None:
        """Esc, Cancel and the title bar's button all come here."""
        if self.fields.texts() == self._initial_texts:
            super().reject()
        else:
            answers = {"&Keep It": self.accept, "&Discard": super().reject}
            ask_question(self, "Unsaved Slide", "Keep what you typed?", answers)
