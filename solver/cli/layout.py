"""Columns of text for a terminal."""

import unicodedata
from collections.abc import Iterable, Sequence

from marginlab.solver.basics.words import tidy


def aligned(columns: Iterable[tuple[Sequence[str], bool]]) -> str:
    """Each column is its cells, and whether they keep to the left."""
    padded = []
    for cells, left in columns:
        # Names come from the user's file, and may hold what a terminal takes for commands.
        safe = [cell if cell.isprintable() else tidy(cell) for cell in cells]
        widths = [*map(_width, safe)]
        widest = max(widths)
        gaps = (" " * (widest - width) for width in widths)
        padded.append([c + gap if left else gap + c for c, gap in zip(safe, gaps, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def tabulated(rows: Sequence[Sequence[str]], words: int = 1) -> str:
    """The first so many columns are words, and the others numbers."""
    return aligned((cells, i < words) for i, cells in enumerate(zip(*rows, strict=True)))


def _width(text: str) -> int:
    """A Chinese character takes two places."""
    if text.removeprefix("−").isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
