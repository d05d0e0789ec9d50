"""Lays out and paints a lesson's text: the column in which the sentences, formulas and questions of
a section's slides build up, with the newest at the bottom.

It uses no widget, so the player, the speaker's window and the exports all show the same thing.
"""

import math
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

EMS_ACROSS = 21  # the least width of the column, in ems (the size of the type)
MARGINS = QMarginsF(0.8, 0.6, 0.6, 0.2)  # round the column, in ems

_DIMMED_OPACITY = 0.45  # of a line that no longer holds
_TYPE_SCALES = (1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.54, 0.48, 0.42)
_PAST_SIZES = ((1, 1), (0.72, 1), (0.64, 0.82))
"""As room runs out, the shares of the type's size for earlier sentences and earlier formulas."""
_EQREF = re.compile(r"(?<!\\)\\eqref\{([^{}]*)\}")


class ItemRole(Enum):
    """What a piece of text is, which decides its style. REASON justifies a formula, NUMBERS repeats
    it with values put in, and RIGHT and WRONG are feedback on a student's reply."""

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
    GAP = auto()  # on paper, room to write an answer in


_CHOICES = (ItemRole.CHOICE, ItemRole.RIGHT_CHOICE)
_FRAMED = (ItemRole.TASK, ItemRole.QUESTION, ItemRole.NUMBERS, ItemRole.GAP, *_CHOICES)
_FAINT = (ItemRole.REASON, ItemRole.ASIDE, ItemRole.GAP)
_SPACE_ABOVE = {
    ItemRole.TITLE: 0,
    ItemRole.REASON: 0.05,
    ItemRole.NUMBERS: 0.2,
    ItemRole.FORMULA: 0.35,
} | dict.fromkeys(_CHOICES, 0.25)


@dataclass(frozen=True)
class TextItem:
    """One piece of Markdown in the column, such as a sentence, a formula or a choice."""

    role: ItemRole
    text: str
    is_past: bool = False
    """Whether it belongs to an earlier slide, and so may be set smaller."""
    dimmed: bool = False
    label: str = ""
    """The name by which a formula is numbered."""
    boxed: bool = False


@dataclass(frozen=True)
class TextStyle:
    theme: Theme
    size: float
    """The size of the type, in pixels."""
    lesson: Lesson | None = None
    """The lesson whose images and equation numbers the text refers to."""


def items_of(text: SlideText, numbers: bool = False, answered: bool = False) -> Iterator[TextItem]:
    """Yields a slide's items. `numbers` adds its formula with the scene's values, and `answered`
    marks the right choice."""
    stale = text.stale
    if text.say:
        yield TextItem(ItemRole.SENTENCE, text.say, dimmed="say" in stale)
    if text.math:
        formula = TextItem(ItemRole.FORMULA, f"$${text.math}$$", dimmed="math" in stale)
        yield replace(formula, label=text.label, boxed=text.boxed)
    if text.why:
        yield TextItem(ItemRole.REASON, text.why, dimmed="why" in stale)
    if text.numbers and numbers:
        yield TextItem(ItemRole.NUMBERS, f"$${text.numbers}$$", dimmed="numbers" in stale)
    if text.task:
        lead = "**✓ Done.**" if text.is_done else "**Try.**"
        yield TextItem(ItemRole.TASK, f"{lead} {text.task}", dimmed="task" in stale)
    if question := text.question:
        dimmed = "question" in stale
        yield TextItem(ItemRole.QUESTION, question.text, dimmed=dimmed)
        for letter, choice in zip(ascii_uppercase, question.choices, strict=False):
            offer = f"**{letter}**\u2003{choice.text}"
            if answered and choice.right:
                yield TextItem(ItemRole.RIGHT_CHOICE, f"{offer}\u2002**✓**", dimmed=dimmed)
            else:
                yield TextItem(ItemRole.CHOICE, offer, dimmed=dimmed)


def section_items(title: str, texts: Sequence[SlideText], numbers: bool = False) -> list[TextItem]:
    """The items of a section's slides so far. A question stays in full beside its answer."""
    items, last = [TextItem(ItemRole.TITLE, bold_markdown(title))], len(texts) - 1
    for place, text in enumerate(texts):
        kept = (ItemRole.QUESTION, ItemRole.RIGHT_CHOICE) if place == last - 1 else ()
        for item in items_of(text, numbers, answered=place < last):
            items.append(replace(item, is_past=place < last and item.role not in kept))
    return items


class ItemLayout:
    """One `TextItem` as rich text, with its frame, its equation number and the space above it."""

    def __init__(self, item: TextItem, style: TextStyle) -> None:
        self.item, self._theme, self.size = item, style.theme, style.size
        role, theme, size, lesson = item.role, style.theme, style.size, style.lesson
        numbers = lesson.equation_numbers if lesson else {}
        faint = role in _FAINT or (item.is_past and role is not ItemRole.FORMULA)
        colour = theme.muted if faint and not item.dimmed else theme.ink
        if role in (ItemRole.RIGHT, ItemRole.RIGHT_CHOICE, ItemRole.WRONG):
            colour = theme.bad if role is ItemRole.WRONG else theme.good
        text = _EQREF.sub(lambda found: f"({numbers.get(found[1], '?')})", item.text)
        own_size = 1.1 * size if role is ItemRole.TITLE else size
        images = lesson.images if lesson else None
        self.rich_text = RichText(text, own_size, colour, theme.text_colours, images)
        self.space_above = size * _SPACE_ABOVE.get(role, 0.55)
        self._padding = QMarginsF(0.7 * size if role is ItemRole.REASON else 0, 0, 0, 0)
        if role in _FRAMED or item.boxed:
            self._padding = QMarginsF(0.45, 0.25, 0.3, 0.25) * size
        if role is ItemRole.GAP:
            self._padding.setBottom(3.5 * size)
        self._number = None
        if item.label in numbers:
            self._number = RichText(f"({numbers[item.label]})", size, theme.muted)
            self._number.height(10 * size)
            self._padding.setRight(self._padding.right() + self._number.used_width + 0.3 * size)

    def height(self, width: float) -> float:
        padding = self._padding
        inside = self.rich_text.height(width - padding.left() - padding.right())
        return self.space_above + padding.top() + inside + padding.bottom()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.height(box.width())
        box = box.adjusted(0, self.space_above, 0, 0)
        painter.save()
        painter.setOpacity(_DIMMED_OPACITY if self.item.dimmed else 1)
        if self.item.role in _FRAMED or self.item.boxed:
            self._paint_frame(painter, QRectF(box))
        self.rich_text.paint(painter, box - self._padding)
        if number := self._number:
            left, top = box.right() - number.used_width, box.center().y() - 0.64 * self.size
            number.paint(painter, QRectF(left, top, 10 * self.size, self.size))
        painter.restore()

    def _paint_frame(self, painter: QPainter, box: QRectF) -> None:
        theme, role = self._theme, self.item.role
        pen, fill = QPen(Qt.PenStyle.NoPen), theme.tint(theme.ink, 0.06)
        if self.item.boxed:
            pen, fill = QPen(QColor(theme.ink), self.size / 18), theme.tint(theme.ink, 0.03)
            box.setWidth(self.rich_text.used_width + 0.75 * self.size)
        elif role is ItemRole.RIGHT_CHOICE:
            pen, fill = QPen(QColor(theme.good), self.size / 14), theme.tint(theme.good, 0.08)
        elif role in (ItemRole.CHOICE, ItemRole.GAP):
            pen, fill = QPen(theme.tint(theme.ink, 0.3)), QColor(theme.paper)
        elif role is ItemRole.QUESTION and not self.item.is_past:
            fill = theme.tint(theme.accent, 0.12)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 0.25 * self.size, 0.25 * self.size)


_cached_layout = lru_cache(maxsize=128)(ItemLayout)  # a drag leaves most items as they were


def drawing_errors(texts: Sequence[str], style: TextStyle) -> list[str]:
    """A sentence on each formula and image in this Markdown that cannot be drawn."""
    items = [TextItem(ItemRole.SENTENCE, text) for text in texts]
    return TextColumn(items, style, QRectF(0, 0, EMS_ACROSS * style.size, math.inf)).errors


class TextColumn:
    """A column of items. Earlier slides' text shrinks as room runs out, and then overflows."""

    def __init__(
        self,
        items: Sequence[TextItem],
        style: TextStyle,
        box: QRectF,
        tightness: int = 0,
        smallest: float = 0.6,
    ) -> None:
        """`tightness` is the index in `_PAST_SIZES` to start from, so that text does not jump. The
        current slide's type shrinks only if it does not fit by itself: at most to `smallest`."""
        self._box, current = box, [item for item in items if not item.is_past]
        for scale in (each for each in _TYPE_SCALES if each >= smallest):
            self._style = replace(style, size=style.size * scale)
            if self._fits([_cached_layout(item, self._style) for item in current]):
                break
        for self.tightness in range(tightness, len(_PAST_SIZES)):
            if self._fits(layouts := [self._layout_of(item) for item in items]):
                break
        self._stack(layouts)

    def add(self, *items: TextItem) -> None:
        """Add items below the others, which do not move."""
        self._stack([*self._layouts, *map(self._layout_of, items)])

    def drop_oldest(self) -> None:
        """Drop earlier slides' text until the rest fits a page. Formulas are the last to go."""
        layouts, past = self._layouts, [layout for layout in self._layouts if layout.item.is_past]
        past.sort(key=lambda layout: layout.item.role is ItemRole.FORMULA)
        while past and (not self._fits(layouts) or past[0].item.role in _CHOICES):
            layouts.remove(past.pop(0))
        self._stack(layouts)

    @property
    def text(self) -> str:
        return "\n".join(layout.rich_text.plain_text for layout in self._layouts)

    @property
    def errors(self) -> list[str]:
        return [fault for layout in self._layouts for fault in layout.rich_text.faults]

    def paint(self, painter: QPainter) -> None:
        for layout, box in self.positions:
            layout.paint(painter, box)

    def _layout_of(self, item: TextItem) -> ItemLayout:
        sentences, formulas = _PAST_SIZES[self.tightness] if item.is_past else (1, 1)
        scale = formulas if item.role is ItemRole.FORMULA else sentences
        return _cached_layout(item, replace(self._style, size=self._style.size * scale))

    def _fits(self, layouts: list[ItemLayout]) -> bool:
        return sum(layout.height(self._box.width()) for layout in layouts) <= self._box.height()

    def _stack(self, layouts: list[ItemLayout]) -> None:
        """Sets `positions`, each item's layout and box, and `bottom`, where the last one ends."""
        left, width, self.bottom = self._box.left(), self._box.width(), self._box.top()
        self._layouts, self.positions = layouts, list[tuple[ItemLayout, QRectF]]()
        for layout in layouts:
            self.positions.append((layout, QRectF(left, self.bottom, width, layout.height(width))))
            self.bottom += layout.height(width)
