"""A lesson as a handout or as slides. It needs no window."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QSlider
from shiboken6 import delete

from marginlab.gui.jobs.background import InPlace
from marginlab.gui.lessons.board import (
    EMS_ACROSS,
    MARGINS,
    Board,
    Card,
    Entry,
    Role,
    entries_of,
    step_entries,
)
from marginlab.gui.lessons.cover import new_page, show_bare
from marginlab.gui.look.pages import Block, Gap, Together, pdf_bytes, recorded_pages, start_qt
from marginlab.gui.look.prose import Prose
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.gui.tabs.sheet import Sheet
from marginlab.solver.lessons.handout import Moment, moments, passages
from marginlab.solver.lessons.lesson import Beat, Lesson
from marginlab.solver.text.markup import escaped

from .figure import paint_figure

SLIDE = QSizeF(1366, 768)
_BOARD = 570  # a slide's, which gives type of 26 pixels
_SLIDE_ZOOM = 1.45
_SHARPNESS = 3

_TYPE = 12.5
_PAGE = QSizeF(650, 900)  # what A4 and Letter both have room for
_PREFACE = (
    "This lesson plays in the program MarginLab. There you can drag the points and the lines, "
    "and do each **Try**."
)
_PICTURE, _GUTTER, _PICTURE_ZOOM = QSizeF(250, 215), 16, 0.64


def lesson_pdf(lesson: Lesson, slides: bool, answers: bool) -> bytes:
    return pdf_bytes(_blocks(lesson, slides, answers), lesson.title, SLIDE if slides else None)


def lesson_pages(lesson: Lesson, slides: bool, answers: bool, paper: QSizeF) -> list[bytes]:
    """For a printer."""
    return recorded_pages(_blocks(lesson, slides, answers), lesson.title, paper, bare=slides)


def _blocks(lesson: Lesson, slides: bool, answers: bool) -> list[Block]:
    start_qt()
    told = moments(lesson, answers)
    return list((_slides if slides else _handout)(lesson, told, answers))


# Slides


def _slides(lesson: Lesson, told: list[Moment], answers: bool) -> Iterator[Block]:
    for index, moment in enumerate(told):
        now = moment.told[-1]
        if not moment.blank or now.question or now.task:
            place = f"{lesson.number_at(index)}.{len(moment.told)}"
            yield _Slide(step_entries(lesson.title_at(index), moment.told), moment, place)


@dataclass(frozen=True)
class _Slide:
    entries: list[Entry]
    moment: Moment
    place: str

    def height(self, width: float) -> float:
        return width * SLIDE.height() / SLIDE.width()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.translate(box.topLeft())
        painter.scale(*[box.width() / SLIDE.width()] * 2)
        size, height = _BOARD / EMS_ACROSS, SLIDE.height()
        Board(self.entries, LIGHT, size, QRectF(0, 0, _BOARD, height - 30) - MARGINS * size).paint(
            painter
        )
        Prose(self.place, 14, LIGHT.muted).paint(painter, QRectF(21, height - 28, 200, 20))
        rest = QRectF(_BOARD, 10, SLIDE.width() - _BOARD - 10, height - 20)
        _paint_picture(painter, self.moment, rest, _SLIDE_ZOOM)


# The handout


def _handout(lesson: Lesson, told: list[Moment], answers: bool) -> Iterator[Block]:
    yield Prose(f"**{escaped(lesson.title)}**", 22, LIGHT.ink)
    yield Card(Entry(Role.ASIDE, _PREFACE), LIGHT, _TYPE)
    for number, step in enumerate(lesson.steps, 1):
        title = f"**{number}\u2002{escaped(lesson.title_at(step.start))}**"
        heading: list[Block] = [Prose(title, 16, LIGHT.ink)]
        yield Gap(18)
        for run, pictured in passages(told[step.start : step.stop]):
            beats, rows = [Together(*_words(moment, answers)) for moment in run], []
            while beats:
                beside = _as_many_as_fit(beats) if pictured else 1
                rows.append(Together(*heading, _Row(Together(*beats[:beside]), pictured)))
                heading, beats, pictured = [], beats[beside:], None
            whole = Together(*rows)  # so that a derivation is on one page
            yield from [whole] if whole.height(_PAGE.width()) <= _PAGE.height() else rows


def _as_many_as_fit(beats: list[Together]) -> int:
    """Beside a picture. The others follow one by one, so that a page can end between them."""
    count, height = 0, 0.0
    while count < len(beats) and height < _PICTURE.height():
        height += beats[count].height(_PAGE.width() - _PICTURE.width() - _GUTTER)
        count += 1
    return count


def _words(moment: Moment, answers: bool) -> Iterator[Block]:
    now = moment.told[-1]
    if moment.blank:
        yield _Lines()
    elif asked := moment.asked:
        right = [
            letter for letter, o in zip(ascii_uppercase, asked.options, strict=False) if o.right
        ]
        yield Card(Entry(Role.RIGHT, f"**Answer** {', '.join(right)}"), LIGHT, _TYPE)
    yield from (Card(entry, LIGHT, _TYPE) for entry in entries_of(now, numbers=answers))
    if now.withdrawn and not (now.say or now.math or now.task or now.question):
        yield Card(Entry(Role.ASIDE, "This beat is not true of its scene."), LIGHT, _TYPE)


class _Lines:
    """To write an answer on."""

    def height(self, width: float) -> float:
        return 58

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(QPen(LIGHT.tint(LIGHT.ink, 0.3), 0.6))
        for y in (box.top() + 27, box.top() + 54):
            painter.drawLine(QLineF(box.left(), y, box.right(), y))


@dataclass(frozen=True)
class _Row:
    words: Block
    pictured: Moment | None

    def height(self, width: float) -> float:
        words = self.words.height(width - _PICTURE.width() - _GUTTER)
        return max(words, _PICTURE.height() + 6 if self.pictured else 0)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.words.paint(painter, box.adjusted(0, 0, -_PICTURE.width() - _GUTTER, 0))
        if self.pictured:
            area = QRectF(box.right() - _PICTURE.width(), box.top() + 6, *_PICTURE.toTuple())
            _paint_picture(painter, self.pictured, area, _PICTURE_ZOOM)


# Pictures


def _paint_picture(painter: QPainter, moment: Moment, box: QRectF, zoom: float) -> None:
    """What the player has in the plot's place, and under it the beat's tab, if it has one."""
    beat = moment.beat
    names = [beat.picture] + [f"{beat.tab}/{beat.tab_view}"] * bool(beat.tab)
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(zoom, zoom)
    area = QRectF(0, 0, box.width() / zoom, box.height() / zoom / len(names))
    for name in names:
        if name:
            _paint_tab(painter, beat, name, area)
        else:
            solution = moment.solutions[beat.scene.class_pair]
            chosen = np.array(beat.selection, np.intp)
            frame = Frame(beat.scene, solution, selection=chosen, solutions=moment.solutions)
            paint_figure(painter, frame, area, highlights=True)
        area.translate(0, area.height())
    painter.restore()


def _paint_tab(painter: QPainter, beat: Beat, picture: str, box: QRectF) -> None:
    """As an image: a tab's pens and type are made for a screen. It is never on one."""
    name, _, view = picture.partition("/")
    document = Document(beat.scene, "", worker=InPlace)
    document.appearance.set_scheme("light")
    document.select(beat.selection)
    page = new_page(document, name)
    image = QImage((box.size() * _SHARPNESS).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(LIGHT.paper)
    try:
        page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        page.setFixedSize(box.size().toSize())
        page.show()
        show_bare(page, view, (QAbstractButton, QSlider))
        for sheet in page.findChildren(Sheet):
            if len(sheet.lines) == 1:  # a readout for the mouse
                sheet.hide()
        _lay_out()
        if page.minimumSizeHint().height() > box.height() and page.findChild(Surface):
            show_bare(page, view, (Sheet, QLabel))
            _lay_out()
        page.render(image, renderFlags=page.RenderFlag.DrawChildren)
    finally:
        page.hide()
        delete(page)
        delete(document)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    painter.drawImage(box, image)


def _lay_out() -> None:
    for _ in range(4):  # each pass does one level
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
