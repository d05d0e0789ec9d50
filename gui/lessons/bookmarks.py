"""Remembers how far each lesson was played, shows that in the menu, and offers to resume."""

import re
from collections.abc import Mapping
from functools import partial
from urllib.parse import quote

from marginlab.gui.desktop.user_storage import settings

from .player import LessonPlayer


class Bookmarks:
    def __init__(self, player: LessonPlayer, titles: Mapping[str, str]) -> None:
        """`titles` has the menu's text for each built-in lesson, by its name."""
        self._commands, self._player, self._titles = player.window.commands, player, titles
        self._stem = ""
        player.changed.connect(self._save_bookmark)
        for name in titles:
            self._show_progress(name)

    @property
    def _lesson_id(self) -> str:
        """The path of the user's own lesson, or the name of a built-in one."""
        return str(self._player.path or self._stem)

    def offer_to_resume(self, stem: str) -> None:
        """Offers the slide at which the user stopped, in the file just opened with this stem."""
        self._stem = stem
        lesson, (seen, count) = self._player.current_lesson, _read_bookmark(self._lesson_id)
        if 1 < seen < count == len(lesson.slides):
            place, title = lesson.slide_number(seen - 1), lesson.section_title(seen - 1)
            text = f"You stopped at slide {place}, in “{title}”."
            resume = partial(self._player.go_to, seen - 1)
            self._player.document.show_notice(text, button="Resume", action=resume)

    def _save_bookmark(self) -> None:
        player = self._player
        if player.lesson and player.index and not player.is_unsaved:
            bookmark = f"{player.index + 1}/{len(player.lesson.slides)}"
            settings().setValue(_settings_key(self._lesson_id), bookmark)
            self._show_progress(self._lesson_id)

    def _show_progress(self, name: str) -> None:
        seen, count = _read_bookmark(name)
        if name in self._titles and 0 < seen <= count:
            text = "{} (finished)" if seen == count else "{} ({}% done)"
            action = self._commands[f"lesson.{name}"]
            action.setText(text.format(self._titles[name], 100 * seen // count))


def _settings_key(name: str) -> str:
    return f"bookmarks/{quote(name, safe='', errors='replace')}"


def _read_bookmark(name: str) -> tuple[int, int]:
    """The number of the slide that was shown last, and how many the lesson had. Both may be 0."""
    found = re.fullmatch(r"(\d+)/(\d+)", str(settings().value(_settings_key(name))))
    return (int(found[1]), int(found[2])) if found else (0, 0)
