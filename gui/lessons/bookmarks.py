"""Remembers how far each lesson was played, shows that in the menu, and offers to resume."""

from collections.abc import Mapping
from functools import partial
from urllib.parse import quote

from marginlab.gui.desktop.places import settings
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Notice
from marginlab.solver.lessons.lesson import Lesson

from .player import Player


class Bookmarks:
    def __init__(self, commands: Commands, player: Player, titles: Mapping[str, str]) -> None:
        """`titles` has the menu's text for each built-in lesson, by its file's name."""
        self._commands, self._player, self._titles = commands, player, titles
        self._name = ""
        self._lesson: Lesson | None = None
        player.changed.connect(self._remember)
        for name in titles:
            self._show(name)

    def opened(self, name: str) -> None:
        """The player has begun the lesson from the file of this name."""
        lesson, (seen, count) = self._player.place[0], _bookmark(name)
        self._name, self._lesson = name, lesson
        if 1 < seen < count == len(lesson.slides):
            place, title = lesson.place_of(seen - 1), lesson.title_at(seen - 1)
            text = f"You stopped at slide {place}, in “{title}”."
            resume = partial(self._resume, lesson, seen - 1)
            self._player.document.noticed.emit(Notice(text, button="Resume", action=resume))

    def _resume(self, lesson: Lesson, index: int) -> None:
        if self._player.lesson is lesson:
            self._player.go(index)

    def _remember(self) -> None:
        if self._lesson and self._player.lesson is self._lesson and self._player.index:
            settings().setValue(_key(self._name, "seen"), self._player.index + 1)
            settings().setValue(_key(self._name, "count"), len(self._lesson.slides))
            self._show(self._name)

    def _show(self, name: str) -> None:
        seen, count = _bookmark(name)
        if name in self._titles and 0 < seen <= count:
            progress = "finished" if seen == count else f"{100 * seen // count}% done"
            self._commands[f"lesson.{name}"].setText(f"{self._titles[name]} ({progress})")


def _key(name: str, part: str) -> str:
    return f"lessons/{quote(name)}/{part}"


def _bookmark(name: str) -> tuple[int, int]:
    """The number of the slide that was shown last, and how many the lesson had. Both may be 0."""
    seen, count = (str(settings().value(_key(name, part), "")) for part in ("seen", "count"))
    return (int(seen), int(count)) if seen.isdecimal() and count.isdecimal() else (0, 0)
