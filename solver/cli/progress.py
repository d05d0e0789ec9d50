"""Progress on one line of a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from marginlab.solver.basics.watch import Progress, watching

_INTERVAL = 0.2  # seconds between two updates


@contextmanager
def showing_progress() -> Iterator[None]:
    """Rewrites the line as the work goes on, and leaves it empty. Files and pipes get nothing."""
    shown, last = "", -_INTERVAL

    def write(text: str) -> None:
        nonlocal shown
        print(f"\r{text.ljust(len(shown))}\r", end="", file=sys.stderr, flush=True)
        shown = text

    def watcher(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last >= _INTERVAL and sys.stderr.isatty():
            last = time.monotonic()
            write(progress.text[:79])

    try:
        with watching(watcher):
            yield
    finally:
        if shown:
            write("")
