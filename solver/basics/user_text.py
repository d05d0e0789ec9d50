"""Normalises users' text for comparison, and quotes or lists it safely in a message."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context

_CONTROL_CHARACTERS = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]"
)
_OPTION_HINTS = ContextVar("option_hints", default=True)


def clean_text(text: str) -> str:
    """The text on one line, without control characters."""
    return " ".join(unicodedata.normalize("NFC", _CONTROL_CHARACTERS.sub("", text)).split())


def match_key(text: str) -> str:
    """A key that is equal for every way of typing one word, such as “Yes”, “ yes.” and “ＹＥＳ”."""
    word = unicodedata.normalize("NFKC", clean_text(text)).casefold()
    return word.replace("−", "-").replace("–", "-").strip("'").rstrip(".")


def quoted(text: str) -> str:
    """A user's text in quotation marks, on one line and cut to 40 characters."""
    text = clean_text(text[:200])
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def comma_list(items: Sequence[object], limit: int = 20) -> str:
    """The items as “a, b and c”, cut short after `limit` of them."""
    words = [str(item) for item in items[:limit]]
    if len(items) > limit:
        words.append(f"{len(items) - limit:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def option_hint(usage: str) -> str:
    """A hint in a message, such as “ (--label NAME)”. It is empty within `without_option_hints`."""
    return f" ({usage})" if _OPTION_HINTS.get() else ""


def without_option_hints(job: Callable[[], object]) -> object:
    """Run a job for the window, whose messages do not name the command line's options."""
    context = copy_context()
    context.run(_OPTION_HINTS.set, False)
    return context.run(job)
