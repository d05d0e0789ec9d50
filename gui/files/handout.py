"""A lesson as a PDF or for a printer, and the pages of its handout. It needs no window."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from marginlab.gui.lessons.board import Card, Entry, Role, Style, entries_of, faults_in
from marginlab.gui.look.pages import (
    PAGE_BREAK,
    Block,
    Gap,
    Together,
    pdf_bytes,
    recorded_pages,
    start_qt,
)
from marginlab.gui.look.prose import Prose
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.printing import (
    KeyEntry,
    Picture,
    PrintedSlide,
    PrintOptions,
    distinct,
    printed_slides,
)
from marginlab.solver.text.markup import bold

from .slide_pictures import paint_picture
from .slides import SLIDE, key_entries, slide_pages

# In pixels, at 96 to the inch:
_TYPE = 14  # 10.5 points
_ZOOM = 1  # of a figure, whose smallest labels are then 8.25 points
_WIDTH = 650  # what A4 and Letter both have room for
_PLOT, _GUTTER = QSizeF(300, 270), 16
_VIEW_HEIGHT, _CAPTION = 380, 24  # a study view takes the page's whole width
_PREFACE = "This lesson also plays in the program MarginLab, where you can do each **Try**."

log = logging.getLogger(__name__)


def lesson_pdf(lesson: Lesson, options: PrintOptions) -> bytes:
    return pdf_bytes(_blocks(lesson, options), lesson.title, SLIDE if options.slides else None)


def lesson_pages(lesson: Lesson, options: PrintOptions, paper: QSizeF) -> list[bytes]:
    """For a printer."""
    return recorded_pages(_blocks(lesson, options), lesson.title, paper, bare=options.slides)


def _blocks(lesson: Lesson, options: PrintOptions) -> list[Block]:
    start_qt()
    sections, key = printed_slides(lesson, options.answers)
    for slide in (slide for section in sections for slide in section):
        texts = [entry.text for entry in entries_of(slide.text)]
        for fault in faults_in(texts, Style(LIGHT, _TYPE, lesson)):
            log.warning("Slide %s: %s", lesson.place_of(slide.index), fault)
    if options.slides:
        return list(slide_pages(lesson, sections, key, options.per_section))
    return list(_Handout(lesson).blocks(sections, key))


class _Handout:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._style = lesson, Style(LIGHT, _TYPE, lesson)
        self._figures: list[Picture] = []
        """Those that have been printed, in the order of their numbers."""

    def blocks(self, sections: list[list[PrintedSlide]], key: list[KeyEntry]) -> Iterator[Block]:
        yield Prose(bold(self._lesson.title), 24, LIGHT.ink)
        if any(slide.task for slide in self._lesson.slides):
            yield self._card(Role.ASIDE, _PREFACE)
        for number, slides in enumerate(sections, 1):
            title = self._lesson.title_at(slides[0].index)
            heading: list[Block] = [Prose(f"**{number}**\u2002{bold(title)}", 18, LIGHT.ink)]
            yield Gap(20)
            for run, picture in _passages(slides):
                texts = [Together(*self._text_of(slide)) for slide in run]
                yield from self._rows(heading, texts, picture)
                heading = []
                if run[-1].question_number:  # what follows might give the answer away
                    yield PAGE_BREAK
        heading = [Prose("**Answers**", 24, LIGHT.ink)]
        if key:
            yield PAGE_BREAK
        for entry in key:
            heading.append(
                self._card(Role.SENTENCE, f"**Question {entry.question.question_number}**")
            )
            texts = [Together(*(Card(each, self._style) for each in key_entries(entry)))]
            for picture in distinct(entry.pictures) or [None]:  # type: ignore[list-item]
                yield from self._rows(heading, texts, picture)
                heading, texts = [], []
            yield Gap(10)

    def _card(self, role: Role, text: str) -> Card:
        return Card(Entry(role, text), self._style)

    def _text_of(self, slide: PrintedSlide) -> Iterator[Block]:
        left_out = slide.question_number > 0
        for entry in entries_of(slide.numbered_text, numbers=not left_out, answered=not left_out):
            yield Card(entry, self._style)
        if left_out:
            yield self._card(Role.GAP, "Your answer:")

    def _rows(
        self, heading: list[Block], texts: list[Together], picture: Picture | None
    ) -> Iterator[Block]:
        """A plot stands beside the first of the texts, and a study view under the last."""
        rows: list[Block] = list(texts)
        printed = (
            n for n, each in enumerate(self._figures, 1) if picture and each.same_as(picture)
        )
        if number := next(printed, 0):
            if number < len(self._figures) or heading:
                rows.insert(0, self._card(Role.ASIDE, f"See Figure {number}."))
        elif picture:
            self._figures.append(picture)
            figure = _Figure(picture, len(self._figures))
            if any(picture.slide.views):
                rows = [*rows[:-1], Together(*rows[-1:], figure)]
            else:
                count = _count_beside(texts)
                rows[:count] = [_Beside(Together(*texts[:count]), figure)]
        yield Together(*heading, *rows[:1])
        yield from rows[1:]


def _passages(slides: list[PrintedSlide]) -> Iterator[tuple[list[PrintedSlide], Picture | None]]:
    """Runs of slides that one picture can serve, each with that picture.

    A run ends where something is taken out of the picture, and at a question that is left open.
    """
    run: list[PrintedSlide] = []
    picture = None
    for slide in slides:
        new = slide.picture
        adds = not (new and picture) or new.adds_to(picture) or new.same_as(picture)
        if run and (run[-1].question_number or not adds or (new and not picture)):
            yield run, picture
            run, picture = [], None
        run.append(slide)
        picture = new or picture
    yield run, picture


def _count_beside(texts: list[Together]) -> int:
    """How many it takes to fill a plot's height. A page can end between the others."""
    count, height = 0, 0.0
    while count < len(texts) and height < _PLOT.height():
        height += texts[count].height(_WIDTH - _PLOT.width() - _GUTTER)
        count += 1
    return count


@dataclass(frozen=True)
class _Figure:
    picture: Picture
    number: int

    def height(self, width: float) -> float:
        views = self.picture.slide.views
        return 8 + (len(views) * _VIEW_HEIGHT if any(views) else _PLOT.height()) + _CAPTION

    def paint(self, painter: QPainter, box: QRectF) -> None:
        area = QRectF(box.left(), box.top() + 8, box.width(), self.height(0) - 8 - _CAPTION)
        paint_picture(painter, self.picture, area, _ZOOM, _TYPE)
        caption = Prose(f"Figure {self.number}", _TYPE, LIGHT.muted)
        caption.height(box.width())
        left = (box.width() - caption.used_width) / 2
        caption.paint(painter, area.translated(left, area.height() + 2))


@dataclass(frozen=True)
class _Beside:
    text: Block
    figure: _Figure

    def height(self, width: float) -> float:
        return max(self.text.height(width - _PLOT.width() - _GUTTER), self.figure.height(width))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.text.paint(painter, box.adjusted(0, 0, -_PLOT.width() - _GUTTER, 0))
        self.figure.paint(painter, box.adjusted(box.width() - _PLOT.width(), 0, 0, 0))
