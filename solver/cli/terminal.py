"""Writing for a terminal: aligned columns, remarks, and progress on one line."""

import sys
import time
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from marginlab.solver.basics.progress import Progress, progress_listener
from marginlab.solver.basics.user_text import clean_text

_INTERVAL = 0.2  # seconds between two updates of the progress


def print_remarks(remarks: Iterable[str]) -> None:
    """Print each warning or note once, to stderr. Call it last, so that an error is shown alone."""
    for remark in dict.fromkeys(remarks):
        print(remark, file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the block's progress on one line of the terminal. Files and pipes get nothing."""
    shown, last = "", -_INTERVAL

    def show(progress: Progress) -> None:
        nonlocal shown, last
        if time.monotonic() - last >= _INTERVAL and sys.stderr.isatty():
            shown, last = progress.text[:79].ljust(len(shown)), time.monotonic()
            print(f"\r{shown}\r", end="", file=sys.stderr, flush=True)

    try:
        with progress_listener(show):
            yield
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def format_table(rows: Iterable[Sequence[str]], left: Container[int] = (0,)) -> str:
    """The rows as a table. Columns whose indices are in `left` align left, and the rest right."""
    padded = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        # Names come from the user's file, and may hold what a terminal takes for commands.
        safe = [cell if cell.isprintable() else clean_text(cell) for cell in cells]
        widths = [*map(_display_width, safe)]
        widest = max(widths)
        pairs = zip(safe, (" " * (widest - width) for width in widths), strict=True)
        padded.append([cell + gap if index in left else gap + cell for cell, gap in pairs])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def _display_width(text: str) -> int:
    """The number of places that the text fills. A Chinese character takes two."""
    if text.removeprefix("−").isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
