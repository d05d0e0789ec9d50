"""Remembers how far each lesson was played, shows that in the menu, and offers to resume."""

import re
from collections.abc import Mapping
from functools import partial
from urllib.parse import quote

from marginlab.gui.desktop.user_storage import settings
from marginlab.gui.state.document import Notice

from .player import Player


class Bookmarks:
    def __init__(self, player: Player, titles: Mapping[str, str]) -> None:
        """`titles` has the menu's text for each built-in lesson, by its name."""
        self._commands, self._player, self._titles = player.window.commands, player, titles
        self._built_in = ""
        player.changed.connect(self._remember)
        for name in titles:
            self._show(name)

    @property
    def _name(self) -> str:
        """The path of the user's own lesson, or the name of a built-in one."""
        return str(self._player.path or self._built_in)

    def offer_to_resume(self, stem: str) -> None:
        """The player has just begun a lesson, from a file whose name has this stem."""
        self._built_in = stem
        lesson, (seen, count) = self._player.place[0], _bookmark(self._name)
        if 1 < seen < count == len(lesson.slides):
            place, title = lesson.slide_number(seen - 1), lesson.section_title(seen - 1)
            text = f"You stopped at slide {place}, in “{title}”."
            resume = partial(self._player.go, seen - 1)
            self._player.document.notice_posted.emit(Notice(text, button="Resume", action=resume))

    def _remember(self) -> None:
        player = self._player
        if player.lesson and player.index and not player.unsaved:
            settings().setValue(_key(self._name), f"{player.index + 1}/{len(player.lesson.slides)}")
            self._show(self._name)

    def _show(self, name: str) -> None:
        seen, count = _bookmark(name)
        if name in self._titles and 0 < seen <= count:
            progress = "finished" if seen == count else f"{100 * seen // count}% done"
            self._commands[f"lesson.{name}"].setText(f"{self._titles[name]} ({progress})")


def _key(name: str) -> str:
    return f"bookmarks/{quote(name, safe='', errors='replace')}"


def _bookmark(name: str) -> tuple[int, int]:
    """The number of the slide that was shown last, and how many the lesson had. Both may be 0."""
    found = re.fullmatch(r"(\d+)/(\d+)", str(settings().value(_key(name))))
    return (int(found[1]), int(found[2])) if found else (0, 0)
