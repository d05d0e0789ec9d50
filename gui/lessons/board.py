"""A step's words, as on a blackboard: the newest below, and the oldest wiped when room runs out.

It needs no widget, so the player, the speaker's notes and the slides all show the same thing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from string import ascii_uppercase

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPainter

from marginlab.gui.look.prose import Prose
from marginlab.gui.look.theme import Theme
from marginlab.solver.lessons.telling import Mark, Told
from marginlab.solver.text.markup import escaped

EMS_ACROSS, EMS_DOWN = 21.7, 26
"""The board's width and the window's height, at least, in the size of the type."""
MARGINS = QMarginsF(0.8, 0.6, 0.6, 0.2)
"""Round the board, in the size of the type."""
WITHDRAWN = "What was said here is not true of the scene as you have changed it."
_SMALLEST = 0.6  # of the type's size, for a beat that would not fit by itself


class Role(Enum):
    TITLE = auto()
    SENTENCE = auto()
    LINE = auto()
    REASON = auto()
    NUMBERS = auto()
    TASK = auto()
    QUESTION = auto()
    OPTION = auto()
    RIGHT = auto()
    WRONG = auto()
    ASIDE = auto()


_CARDS = (Role.TASK, Role.QUESTION, Role.OPTION, Role.NUMBERS)


@dataclass(frozen=True)
class Entry:
    role: Role
    text: str
    past: bool = False


def colours_of(theme: Theme) -> dict[str, str]:
    """For each of `markup.COLOURS`, that of its object on the plot."""
    return {
        "positive": theme.positive,
        "negative": theme.negative,
        "yours": theme.accent,
        "weight": theme.good,
        "multiplier": theme.accent,
        "slack": theme.bad,
    }


def entries_of(told: Told, numbers: bool = False) -> Iterator[Entry]:
    """Those of one beat, while it is the current one."""
    question = told.question
    for role, text, form in (
        (Role.SENTENCE, told.say, "{}"),
        (Role.LINE, told.math, "$${}$$"),
        (Role.REASON, told.why, "{}"),
        (Role.NUMBERS, told.numbers * numbers, "$${}$$"),
        (Role.TASK, told.task, "**✓ Done.** {}" if told.done else "**Try.** {}"),
        (Role.QUESTION, question.text if question else "", "{}"),
    ):
        if text:
            yield Entry(role, form.format(text))
    for letter, option in zip(ascii_uppercase, question.options if question else (), strict=False):
        yield Entry(Role.OPTION, f"**{letter}**\u2003{option.text}")


def step_entries(
    title: str, told: Sequence[Told], numbers: bool = False, mark: Mark | None = None
) -> list[Entry]:
    """`told` has the step's beats so far."""
    *before, now = told
    entries = [Entry(Role.TITLE, f"**{escaped(title)}**")]
    for beat in before:
        kept = [Role.SENTENCE, Role.LINE, Role.REASON] + [Role.QUESTION] * (beat is before[-1])
        entries += [Entry(e.role, e.text, True) for e in entries_of(beat) if e.role in kept]
    entries += entries_of(now, numbers)
    if now.withdrawn:
        entries.append(Entry(Role.ASIDE, WITHDRAWN))
    if mark:
        entries.append(Entry(Role.RIGHT if mark.right else Role.WRONG, mark.text))
    return entries


class Card:
    """One entry, with the space above it."""

    def __init__(self, entry: Entry, theme: Theme, size: float) -> None:
        self.entry, self._theme, self._size = entry, theme, size
        role = entry.role
        faint = role in (Role.REASON, Role.ASIDE) or (entry.past and role is not Role.LINE)
        colour = {Role.RIGHT: theme.good, Role.WRONG: theme.bad}.get(role, theme.ink)
        large = 1.1 if role is Role.TITLE else 1
        self.prose = Prose(
            entry.text, size * large, theme.muted if faint else colour, colours_of(theme)
        )
        close = {Role.TITLE: 0, Role.REASON: 0.05, Role.NUMBERS: 0.2, Role.OPTION: 0.25}
        self.above = size * close.get(role, 0.35 if role is Role.LINE else 0.55)
        self._padding = QMarginsF(size * 0.7 * (role is Role.REASON), 0, 0, 0)
        if role in _CARDS:
            self._padding = QMarginsF(0.45, 0.25, 0.3, 0.25) * size

    def height(self, width: float) -> float:
        padding = self._padding
        inside = self.prose.height(width - padding.left() - padding.right())
        return self.above + padding.top() + inside + padding.bottom()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        theme, role, box = self._theme, self.entry.role, box.adjusted(0, self.above, 0, 0)
        if role in _CARDS:
            asks = role is Role.QUESTION and not self.entry.past
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(theme.ink, 0.3) if role is Role.OPTION else Qt.PenStyle.NoPen)
            shade = theme.tint(theme.accent, 0.12) if asks else theme.tint(theme.ink, 0.06)
            painter.setBrush(Qt.BrushStyle.NoBrush if role is Role.OPTION else shade)
            painter.drawRoundedRect(box, 0.25 * self._size, 0.25 * self._size)
            painter.restore()
        self.prose.paint(painter, box - self._padding)


class Board:
    def __init__(self, entries: Sequence[Entry], theme: Theme, size: float, box: QRectF) -> None:
        """What does not fit the box, even in smaller type, runs on below it."""
        self.placed: list[tuple[Card, QRectF]] = []
        for shrink in (1, 0.85, 0.72, _SMALLEST):
            cards = _fitting(entries, theme, size * shrink, box)
            if sum(card.height(box.width()) for card in cards) <= box.height():
                break
        self.bottom = box.top()
        for card in cards:
            height = card.height(box.width())
            self.placed.append((card, QRectF(box.left(), self.bottom, box.width(), height)))
            self.bottom += height

    @property
    def text(self) -> str:
        return "\n".join(card.prose.plain for card, _ in self.placed)

    @property
    def faults(self) -> list[str]:
        return [fault for card, _ in self.placed for fault in card.prose.faults]

    def paint(self, painter: QPainter) -> None:
        for card, box in self.placed:
            card.paint(painter, box)


def _fitting(entries: Sequence[Entry], theme: Theme, size: float, box: QRectF) -> list[Card]:
    """A derivation's lines outlast the words between them. Of each kind, the newest stay."""
    cards = {n: Card(entry, theme, size) for n, entry in enumerate(entries) if not entry.past}
    room = box.height() - sum(card.height(box.width()) for card in cards.values())
    past = [n for n in reversed(range(len(entries))) if entries[n].past]
    asked = [n for n in past if entries[n].role is Role.QUESTION]
    lines = [n for n in past if entries[n].role is Role.LINE]
    for n in (*asked, *lines, *(n for n in past if n not in (*asked, *lines))):
        card = Card(entries[n], theme, size)
        if (room := room - card.height(box.width())) < 0:
            break
        cards[n] = card
    return [cards[n] for n in sorted(cards)]
