"""Lays out a lesson as the pages of a PDF slide show: a title page, an outline, the slides, and any
answers to its questions."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from marginlab.gui.lessons import text_column
from marginlab.gui.lessons.text_column import ItemRole, TextColumn, TextItem, TextStyle, items_of
from marginlab.gui.look.pages import Block
from marginlab.gui.look.rich_text import RichText
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.printing import AnswerKeyEntry, PrintedSlide, SlidePicture
from marginlab.solver.lessons.slide_text import SlideText
from marginlab.solver.text.markup import bold_markdown, escape_markdown

from .slide_pictures import paint_picture

Slides = list[PrintedSlide]
AnswerKey = list[AnswerKeyEntry]

SLIDE_SIZE = QSizeF(1366, 768)
_TEXT_WIDTH, _FOOTER = 560, 34  # pixels: the text beside a picture, and the footer's height
_FONT_SIZE = _TEXT_WIDTH / text_column.EMS_ACROSS
_ZOOM = 1.45  # of a slide's picture
_OUTLINE_ROWS = 12


def slide_pages(
    lesson: Lesson, sections: list[Slides], key: AnswerKey, per_section: bool
) -> Iterator[Block]:
    """Yields each page. `key` holds the answers, if they are printed at the end."""
    yield _Page(partial(_paint_title, lesson.title, bool(key)))
    titles = [lesson.section_title(section.start) for section in lesson.sections]
    for first in range(0, len(titles), 2 * _OUTLINE_ROWS):
        yield _Page(partial(_paint_outline, titles[first : first + 2 * _OUTLINE_ROWS], first + 1))
    for title, slides in zip(titles, sections, strict=True):
        yield from (_page_per_section if per_section else _page_per_slide)(lesson, title, slides)
    for entry in key:
        number, place = entry.question.question_number, lesson.slide_number(entry.question.index)
        items = [TextItem(ItemRole.TITLE, f"**Answer to question {number}**"), *key_items(entry)]
        pictures: Sequence[SlidePicture | None] = entry.pictures or [entry.question.picture]
        yield from (_slide_page(lesson, f"Key to {place}", items, each) for each in pictures)


def key_items(entry: AnswerKeyEntry) -> list[TextItem]:
    """Returns the question, with its right choice marked, and its answer."""
    asked = SlideText(question=entry.question.text.question)
    return [*items_of(asked, answered=True), *items_of(entry.answer)]


def slide_items(slide: PrintedSlide, numbers: bool) -> list[TextItem]:
    """Returns a slide's text, with the right choice marked or else with room for an answer."""
    answered = not slide.question_number
    return [*items_of(slide.text, numbers and answered, answered), *_answer_space(slide)]


def _answer_space(slide: PrintedSlide) -> list[TextItem]:
    return [TextItem(ItemRole.GAP, "Your answer:")] if slide.question_number else []


def _page_per_slide(lesson: Lesson, title: str, slides: Slides) -> Iterator[Block]:
    texts: list[SlideText] = []
    last: SlidePicture | None = None
    for slide in slides:
        text, picture = slide.text, slide.picture
        new_picture = picture and not (last and picture.same_as(last))
        if new_picture or any(items_of(text)) or slide is slides[0]:
            alone = picture and picture.slide.shown_layout == "picture"
            items = text_column.section_items(title, [*texts, text]) + _answer_space(slide)
            number = lesson.slide_number(slide.index)
            yield _slide_page(lesson, number, [] if alone else items, picture)
        # What follows a question may give its answer away, so the two never share a page.
        texts.append(replace(text, question=None) if slide.question_number else text)
        last = picture


def _page_per_section(lesson: Lesson, title: str, slides: Slides) -> Iterator[Block]:
    """Yields one page for the section, but ends a page at each question that is left open."""
    items: list[TextItem] = []
    picture = None
    for slide in slides:
        items += slide_items(slide, numbers=False)
        picture = slide.picture if slide.question_number else slide.picture or picture
        if slide.question_number or (slide is slides[-1] and (items or picture)):
            place = str(lesson.section_number(slide.index))
            heading = TextItem(ItemRole.TITLE, bold_markdown(title))
            yield _slide_page(lesson, place, [heading, *items], picture)
            items, picture = [], None


@dataclass(frozen=True)
class _Page:
    paint_content: Callable[[QPainter, QRectF], None]
    footer: str = ""
    """The text at the bottom of the page, in Markdown."""

    def height(self, width: float) -> float:
        return width * SLIDE_SIZE.height() / SLIDE_SIZE.width()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.translate(box.topLeft())
        width, height = SLIDE_SIZE.toTuple()
        painter.scale(box.width() / width, box.width() / width)
        self.paint_content(painter, QRectF(0, 0, width, height - _FOOTER))
        if self.footer:
            painter.fillRect(strip := QRectF(0, height - _FOOTER, width, _FOOTER), LIGHT.panel)
            strip.adjust(0.8 * _FONT_SIZE, 6, 0, 0)
            RichText(self.footer, 16, LIGHT.muted).paint(painter, strip)


def _paint_title(text: str, has_key: bool, painter: QPainter, box: QRectF) -> None:
    box, title = box.adjusted(130, 0, -130, 0), RichText(bold_markdown(text), 56, LIGHT.ink)
    middle = box.center().y() + 30
    title.paint(painter, box.translated(0, middle - 24 - title.height(box.width())))
    painter.fillRect(QRectF(box.left(), middle, box.width(), 4), LIGHT.positive)
    remark = "The answers to the questions are at the end." if has_key else ""
    RichText(remark, _FONT_SIZE, LIGHT.muted).paint(painter, box.translated(0, middle + 28))


def _paint_outline(titles: list[str], first_number: int, painter: QPainter, box: QRectF) -> None:
    RichText("**Outline**", 40, LIGHT.ink).paint(painter, box.adjusted(70, 44, 0, 0))
    columns = math.ceil(len(titles) / _OUTLINE_ROWS)
    rows, width = math.ceil(len(titles) / columns), (box.width() - 140) / columns
    items = [
        TextItem(ItemRole.SENTENCE, _numbered_title(str(number), title))
        for number, title in enumerate(titles, first_number)
    ]
    for column in range(columns):
        area = QRectF(70 + column * width, 116, width - 20, box.height() - 116)
        TextColumn(items[column * rows :][:rows], TextStyle(LIGHT, _FONT_SIZE), area).paint(painter)


def _slide_page(
    lesson: Lesson, place: str, items: list[TextItem], picture: SlidePicture | None
) -> _Page:
    def paint(painter: QPainter, box: QRectF) -> None:
        width = (_TEXT_WIDTH if picture else box.width()) if items else 0
        if items:
            area = QRectF(0, 0, width, box.height()) - text_column.MARGINS * _FONT_SIZE
            text = TextColumn(items, TextStyle(LIGHT, _FONT_SIZE, lesson), area, smallest=0)
            text.drop_oldest()
            text.paint(painter)
        if picture:
            paint_picture(picture, _ZOOM, _FONT_SIZE, painter, box.adjusted(width + 6, 10, -10, -6))

    return _Page(paint, _numbered_title(place, lesson.title))


def _numbered_title(number: str, title: str) -> str:
    return f"{bold_markdown(number)}\u2003{escape_markdown(' '.join(title.split()))}"
