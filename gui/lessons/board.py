"""Lays out and paints a lesson's text. The *board* is the column in which the sentences, formulas
and questions of a section's slides build up, with the newest at the bottom.

It uses no widget, so the player, the speaker's window and the exports all show the same thing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from string import ascii_uppercase

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from marginlab.gui.look.rich_text import RichText
from marginlab.gui.look.theme import Theme
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.slide_text import SlideText
from marginlab.solver.text.markup import bold_markdown

EMS_ACROSS, EMS_DOWN = 21, 26
"""The least width of the board and height of the window, in ems (the size of the type)."""
MARGINS = QMarginsF(0.8, 0.6, 0.6, 0.2)  # round the board, in ems

_DIMMED = 0.45  # the opacity of a line that no longer holds
_SHRINKS = (1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.54, 0.48, 0.42)
_PAST_SIZES = ((1, 1), (0.72, 1), (0.64, 0.82))
"""As room runs out, the shares of the type's size for earlier sentences and earlier formulas."""
_REFERENCE = re.compile(r"(?<!\\)\\eqref\{([^{}]*)\}")


class EntryRole(Enum):
    TITLE = auto()
    SENTENCE = auto()
    FORMULA = auto()
    REASON = auto()
    NUMBERS = auto()
    TASK = auto()
    QUESTION = auto()
    CHOICE = auto()
    RIGHT_CHOICE = auto()
    RIGHT = auto()
    WRONG = auto()
    ASIDE = auto()
    GAP = auto()  # room to write an answer in


_CHOICES = (EntryRole.CHOICE, EntryRole.RIGHT_CHOICE)
_FRAMED = (EntryRole.TASK, EntryRole.QUESTION, EntryRole.NUMBERS, EntryRole.GAP, *_CHOICES)
_FAINT = (EntryRole.REASON, EntryRole.ASIDE, EntryRole.GAP)
_SPACE_ABOVE = {
    EntryRole.TITLE: 0,
    EntryRole.REASON: 0.05,
    EntryRole.NUMBERS: 0.2,
    EntryRole.FORMULA: 0.35,
} | dict.fromkeys(_CHOICES, 0.25)


@dataclass(frozen=True)
class Entry:
    """One piece of Markdown on the board, such as a sentence, a formula or a choice."""

    role: EntryRole
    text: str
    past: bool = False
    """Whether it belongs to an earlier slide, and so may be set smaller."""
    dimmed: bool = False
    label: str = ""
    boxed: bool = False


@dataclass(frozen=True)
class Style:
    theme: Theme
    size: float
    """The size of the type, in pixels."""
    lesson: Lesson | None = None
    """The lesson whose images and equation numbers the text refers to."""


def entries_of(text: SlideText, numbers: bool = False, answered: bool = False) -> Iterator[Entry]:
    """One slide's entries. `numbers` adds its formula with the scene's values."""
    stale = text.stale
    if text.say:
        yield Entry(EntryRole.SENTENCE, text.say, dimmed="say" in stale)
    if text.math:
        formula = Entry(EntryRole.FORMULA, f"$${text.math}$$", dimmed="math" in stale)
        yield replace(formula, label=text.label, boxed=text.boxed)
    if text.why:
        yield Entry(EntryRole.REASON, text.why, dimmed="why" in stale)
    if text.numbers and numbers:
        yield Entry(EntryRole.NUMBERS, f"$${text.numbers}$$", dimmed="numbers" in stale)
    if text.task:
        lead = "**✓ Done.**" if text.is_task_done else "**Try.**"
        yield Entry(EntryRole.TASK, f"{lead} {text.task}", dimmed="task" in stale)
    if question := text.question:
        dimmed = "question" in stale
        yield Entry(EntryRole.QUESTION, question.text, dimmed=dimmed)
        for letter, choice in zip(ascii_uppercase, question.choices, strict=False):
            offer = f"**{letter}**\u2003{choice.text}"
            if answered and choice.right:
                yield Entry(EntryRole.RIGHT_CHOICE, f"{offer}\u2002**✓**", dimmed=dimmed)
            else:
                yield Entry(EntryRole.CHOICE, offer, dimmed=dimmed)


def section_entries(title: str, texts: Sequence[SlideText], numbers: bool = False) -> list[Entry]:
    """The entries of a section's slides so far. A question stays in full beside its answer."""
    entries, last = [Entry(EntryRole.TITLE, bold_markdown(title))], len(texts) - 1
    for place, text in enumerate(texts):
        kept = (EntryRole.QUESTION, EntryRole.RIGHT_CHOICE) if place == last - 1 else ()
        for entry in entries_of(text, numbers, answered=place < last):
            entries.append(replace(entry, past=place < last and entry.role not in kept))
    return entries


class Card:
    """One entry, laid out, with the space above it."""

    def __init__(self, entry: Entry, style: Style) -> None:
        self.entry, self._theme, self.size = entry, style.theme, style.size
        role, theme, size, lesson = entry.role, style.theme, style.size, style.lesson
        numbers = lesson.equation_numbers if lesson else {}
        faint = role in _FAINT or (entry.past and role is not EntryRole.FORMULA)
        colour = theme.muted if faint and not entry.dimmed else theme.ink
        if role in (EntryRole.RIGHT, EntryRole.RIGHT_CHOICE, EntryRole.WRONG):
            colour = theme.bad if role is EntryRole.WRONG else theme.good
        text = _REFERENCE.sub(lambda found: f"({numbers.get(found[1], '?')})", entry.text)
        own_size = 1.1 * size if role is EntryRole.TITLE else size
        images = lesson.images if lesson else None
        self.prose = RichText(text, own_size, colour, theme.text_colours, images)
        self.above = size * _SPACE_ABOVE.get(role, 0.55)
        self._padding = QMarginsF(0.7 * size if role is EntryRole.REASON else 0, 0, 0, 0)
        if role in _FRAMED or entry.boxed:
            self._padding = QMarginsF(0.45, 0.25, 0.3, 0.25) * size
        if role is EntryRole.GAP:
            self._padding.setBottom(3.5 * size)
        self._number = None
        if entry.label in numbers:
            self._number = RichText(f"({numbers[entry.label]})", size, theme.muted)
            self._number.height(10 * size)
            self._padding.setRight(self._padding.right() + self._number.used_width + 0.3 * size)

    def height(self, width: float) -> float:
        padding = self._padding
        inside = self.prose.height(width - padding.left() - padding.right())
        return self.above + padding.top() + inside + padding.bottom()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.height(box.width())
        box = box.adjusted(0, self.above, 0, 0)
        painter.save()
        painter.setOpacity(_DIMMED if self.entry.dimmed else 1)
        if self.entry.role in _FRAMED or self.entry.boxed:
            self._paint_frame(painter, QRectF(box))
        self.prose.paint(painter, box - self._padding)
        if number := self._number:
            left, top = box.right() - number.used_width, box.center().y() - 0.64 * self.size
            number.paint(painter, QRectF(left, top, 10 * self.size, self.size))
        painter.restore()

    def _paint_frame(self, painter: QPainter, box: QRectF) -> None:
        theme, role = self._theme, self.entry.role
        pen, fill = QPen(Qt.PenStyle.NoPen), theme.tint(theme.ink, 0.06)
        if self.entry.boxed:
            pen, fill = QPen(QColor(theme.ink), self.size / 18), theme.tint(theme.ink, 0.03)
            box.setWidth(self.prose.used_width + 0.75 * self.size)
        elif role is EntryRole.RIGHT_CHOICE:
            pen, fill = QPen(QColor(theme.good), self.size / 14), theme.tint(theme.good, 0.08)
        elif role in (EntryRole.CHOICE, EntryRole.GAP):
            pen, fill = QPen(theme.tint(theme.ink, 0.3)), QColor(theme.paper)
        elif role is EntryRole.QUESTION and not self.entry.past:
            fill = theme.tint(theme.accent, 0.12)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 0.25 * self.size, 0.25 * self.size)


_card_for = lru_cache(maxsize=128)(Card)  # a drag or a new slide leaves most entries as they were


def faults_in(texts: Sequence[str], style: Style) -> list[str]:
    """A sentence on each formula and image in this Markdown that cannot be drawn."""
    cards = [Card(Entry(EntryRole.SENTENCE, text), style) for text in texts]
    for card in cards:
        card.height(EMS_ACROSS * style.size)
    return [fault for card in cards for fault in card.prose.faults]


class Board:
    """A column of `Card`s. Earlier slides' text shrinks as room runs out, and then overflows."""

    def __init__(
        self,
        entries: Sequence[Entry],
        style: Style,
        box: QRectF,
        tightness: int = 0,
        smallest: float = 0.6,
    ) -> None:
        """`tightness` is that of an earlier board of the same slide, so that text does not jump.

        The current slide's type shrinks only if it would not fit by itself, to `smallest` at most.
        """
        self._box = box
        for shrink in (each for each in _SHRINKS if each >= smallest):
            self._style = replace(style, size=style.size * shrink)
            if self._fits([_card_for(entry, self._style) for entry in entries if not entry.past]):
                break
        for self.tightness in range(tightness, len(_PAST_SIZES)):
            if self._fits(cards := [self._card(entry) for entry in entries]):
                break
        self._place(cards)

    def add(self, *entries: Entry) -> None:
        """Add entries below the others, which do not move."""
        self._place([*self._cards, *map(self._card, entries)])

    def drop_oldest(self) -> None:
        """Drop earlier slides' text until the rest fits a page. Formulas are the last to go."""
        cards, past = self._cards, [card for card in self._cards if card.entry.past]
        past.sort(key=lambda card: card.entry.role is EntryRole.FORMULA)
        while past and (not self._fits(cards) or past[0].entry.role in _CHOICES):
            cards.remove(past.pop(0))
        self._place(cards)

    @property
    def text(self) -> str:
        return "\n".join(card.prose.plain_text for card in self._cards)

    @property
    def faults(self) -> list[str]:
        return [fault for card in self._cards for fault in card.prose.faults]

    def paint(self, painter: QPainter) -> None:
        for card, box in self.placed:
            card.paint(painter, box)

    def _card(self, entry: Entry) -> Card:
        sentences, formulas = _PAST_SIZES[self.tightness] if entry.past else (1, 1)
        share = formulas if entry.role is EntryRole.FORMULA else sentences
        return _card_for(entry, replace(self._style, size=self._style.size * share))

    def _fits(self, cards: list[Card]) -> bool:
        return sum(card.height(self._box.width()) for card in cards) <= self._box.height()

    def _place(self, cards: list[Card]) -> None:
        left, width = self._box.left(), self._box.width()
        self._cards, self.placed, self.bottom = cards, list[tuple[Card, QRectF]](), self._box.top()
        for card in cards:
            self.placed.append((card, QRectF(left, self.bottom, width, card.height(width))))
            self.bottom += card.height(width)
