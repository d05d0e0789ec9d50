"""Lays out a lesson as a handout, with each slide's text beside its figure, for a PDF or a printer.
It can make slide pages instead, through `slides.py`. It needs no window."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from marginlab.gui.lessons import text_column
from marginlab.gui.lessons.text_column import ItemLayout, ItemRole, TextItem, TextStyle
from marginlab.gui.look import pages
from marginlab.gui.look.pages import PAGE_BREAK, Block, Gap, KeepTogether
from marginlab.gui.look.rich_text import RichText
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.lessons import printing
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.printing import PrintOptions, SlidePicture
from marginlab.solver.scene.parts import Part
from marginlab.solver.text.markup import bold_markdown

from .figure import painted_image
from .slide_pictures import paint_picture, picture_height
from .slides import SLIDE_SIZE, AnswerKey, Slides, key_items, slide_items, slide_pages

# In pixels, at 96 to the inch:
_FONT_SIZE = 14  # 10.5 points
_WIDTH = 650  # what A4 and Letter both have room for
_PLOT, _GUTTER = QSizeF(336, 250), 12  # three rows fit on a page
_PAGE_HEIGHT, _CAPTION_HEIGHT = 900, 24
_WIDE_SIZE, _MAX_HEIGHT = QSizeF(_WIDTH, 340), _PAGE_HEIGHT - 2 * _CAPTION_HEIGHT  # of a figure

log = logging.getLogger(__name__)


def lesson_pdf(lesson: Lesson, options: PrintOptions) -> bytes:
    size = SLIDE_SIZE if options.slides else None
    return pages.pdf_bytes(_blocks(lesson, options), lesson.title, size)


def lesson_pages(lesson: Lesson, options: PrintOptions, paper: QSizeF) -> list[bytes]:
    """Returns each page as a saved QPicture, for `print_pages`."""
    return pages.recorded_pages(_blocks(lesson, options), lesson.title, paper, bare=options.slides)


def _blocks(lesson: Lesson, options: PrintOptions) -> list[Block]:
    pages.start_headless_qt()
    sections, key = printing.printed_slides(lesson, options.answers)
    for slide in (slide for section in sections for slide in section):
        texts = [item.text for item in text_column.items_of(slide.text)]
        for fault in text_column.drawing_errors(texts, TextStyle(LIGHT, _FONT_SIZE, lesson)):
            log.warning("Slide %s: %s", lesson.slide_number(slide.index), fault)
    if options.slides:
        return list(slide_pages(lesson, sections, key, options.per_section))
    return list(_Handout(lesson).blocks(sections, key))


class _Handout:
    """Turns a lesson into a handout's blocks. A figure that repeats is printed only once."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._style = lesson, TextStyle(LIGHT, _FONT_SIZE, lesson)
        self._figures: list[_Figure] = []
        """The figures so far, in the order of their numbers."""
        self._is_new_page = False
        """Whether a page break followed the last passage: a run of slides with one picture."""

    def blocks(self, sections: list[Slides], key: AnswerKey) -> Iterator[Block]:
        yield RichText(bold_markdown(self._lesson.title), 24, LIGHT.ink)
        for number, slides in enumerate(sections, 1):
            title = self._lesson.section_title(slides[0].index)
            title = f"**{number}**\u2002{bold_markdown(title)}"
            heading: list[Block] = [RichText(title, 18, LIGHT.ink)]
            yield Gap(20)
            for run, picture in _passages(slides):
                texts = [self._text_block(*slide_items(slide, numbers=True)) for slide in run]
                yield from self._passage_blocks(heading, texts, picture)
                heading = []
                self._is_new_page = run[-1].question_number > 0
                if self._is_new_page:  # what follows might give the answer away
                    yield PAGE_BREAK
        heading = [RichText("**Answers**", 24, LIGHT.ink)]
        if key:
            yield PAGE_BREAK
        for entry in key:
            number = entry.question.question_number
            heading.append(self._text_block(TextItem(ItemRole.SENTENCE, f"**Question {number}**")))
            texts = [self._text_block(*key_items(entry))]
            for picture in entry.pictures or [None]:  # type: ignore[list-item]
                yield from self._passage_blocks(heading, texts, picture)
                heading, texts = [], []
            yield Gap(10)

    def _text_block(self, *items: TextItem) -> KeepTogether:
        return KeepTogether(*(ItemLayout(item, self._style) for item in items))

    def _passage_blocks(
        self, heading: list[Block], texts: list[KeepTogether], picture: SlidePicture | None
    ) -> Iterator[Block]:
        """Yields a passage, with a plot beside its first texts or a wide figure under its last."""
        rows: list[Block] = list(texts)
        figure = picture and _Figure(picture, len(self._figures) + 1)
        if same := next((each for each in self._figures if figure and each.same_as(figure)), None):
            if same is not self._figures[-1] or heading or self._is_new_page:
                reference = TextItem(ItemRole.ASIDE, f"See Figure {same.number}.")
                rows.insert(0, self._text_block(reference))
        elif figure:
            self._figures.append(figure)
            if figure.is_wide:
                both = KeepTogether(*heading, rows[-1], figure)
                fits = both.height(_WIDTH) <= _PAGE_HEIGHT  # or else the type would be shrunk
                rows[-1:] = [KeepTogether(rows[-1], figure)] if fits else [rows[-1], figure]
            else:
                count = _count_texts_beside_plot(texts)
                rows[:count] = [_TextBesideFigure(KeepTogether(*texts[:count]), figure)]
        yield KeepTogether(*heading, *rows[:1])
        yield from rows[1:]


def _passages(slides: Slides) -> Iterator[tuple[Slides, SlidePicture | None]]:
    """Yields runs of slides that one picture can serve, each with that picture.

    A run ends where something is taken out of the picture, and at a question that is left open.
    """
    run: Slides = []
    picture = None
    for slide in slides:
        new = slide.picture
        adds = not (new and picture) or new.extends(picture) or new.same_as(picture)
        if run and (run[-1].question_number or not adds or (new and not picture)):
            yield run, picture
            run, picture = [], None
        run.append(slide)
        picture = new or picture
    yield run, picture


def _count_texts_beside_plot(texts: list[KeepTogether]) -> int:
    """Returns how many texts fill a plot's height. A page can end between the others."""
    count, height = 0, 0.0
    while count < len(texts) and height < _PLOT.height():
        height += texts[count].height(_WIDTH - _PLOT.width() - _GUTTER)
        count += 1
    return count


@dataclass(frozen=True)
class _Figure:
    picture: SlidePicture
    number: int

    @property
    def is_wide(self) -> bool:
        """Whether it needs the page's width, as a study view or a plot with much text does."""
        slide, solutions = self.picture.slide, self.picture.solutions.values()
        display = slide.scene.display
        long_legend = bool(display.overlays) and display.shows(Part.LEGEND)
        remark = long_legend or display.caption or len(slide.scene.data.features) > 2
        return any(slide.view_names) or remark or any(each.kkt_point for each in solutions)

    def same_as(self, other: "_Figure") -> bool:
        """Whether they look alike. Different scenes can, so plots are compared by pixels too."""
        plots = not any(self.picture.slide.view_names + other.picture.slide.view_names)
        return self.picture.same_as(other.picture) or (plots and self._pixels == other._pixels)

    @cached_property
    def _pixels(self) -> QImage:
        size = round(_PLOT.width()), round(_PLOT.height())
        return painted_image(partial(paint_picture, self.picture, 1.0, _FONT_SIZE), size)

    @cached_property
    def _picture_height(self) -> float:
        if not self.is_wide:
            return _PLOT.height()
        return min(picture_height(self.picture.slide, _WIDE_SIZE, _FONT_SIZE), _MAX_HEIGHT)

    def height(self, width: float) -> float:
        return 8 + self._picture_height + _CAPTION_HEIGHT

    def paint(self, painter: QPainter, box: QRectF) -> None:
        area = QRectF(box.left(), box.top() + 8, box.width(), self._picture_height)
        paint_picture(self.picture, 1.0, _FONT_SIZE, painter, area)
        caption = RichText(f"Figure {self.number}", _FONT_SIZE, LIGHT.muted)
        caption.height(box.width())
        left = (box.width() - caption.used_width) / 2
        caption.paint(painter, area.translated(left, area.height() + 2))


@dataclass(frozen=True)
class _TextBesideFigure:
    """Text with a figure to its right."""

    text: Block
    figure: _Figure

    def height(self, width: float) -> float:
        return max(self.text.height(width - _PLOT.width() - _GUTTER), self.figure.height(width))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.text.paint(painter, box.adjusted(0, 0, -_PLOT.width() - _GUTTER, 0))
        self.figure.paint(painter, box.adjusted(box.width() - _PLOT.width(), 0, 0, 0))
