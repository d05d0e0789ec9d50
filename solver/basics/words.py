"""Users' words: compared however they are typed, and shown safely in a message."""

import re
import unicodedata
from collections.abc import Sequence

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")


def tidy(text: str) -> str:
    """The text on one line, without control characters."""
    return " ".join(unicodedata.normalize("NFC", _CONTROL.sub("", text)).split())


def fold(text: str) -> str:
    """A key that is equal for every way of typing one word, such as “Yes”, “ yes.” and “ＹＥＳ”."""
    word = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return word.replace("−", "-").replace("–", "-").strip("'").rstrip(".")


def quoted(text: str) -> str:
    """A cell as a message shows it."""
    text = tidy(text[:200])
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def listed(items: Sequence[object], limit: int = 20) -> str:
    """The items as “a, b and c”, cut short after `limit` of them."""
    words = [str(item) for item in items[:limit]]
    if len(items) > limit:
        words.append(f"{len(items) - limit:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
