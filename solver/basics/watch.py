"""Lets a caller follow, and cancel, a long computation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the computation."""


@contextmanager
def watching(watcher: Callable[[str], None]) -> Iterator[None]:
    """Call `watcher` with a few words of progress at every checkpoint inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(progress: str) -> None:
    """Every loop that can run for more than a few milliseconds calls this once a turn."""
    if (watcher := _watcher.get()) is not None:
        watcher(progress)


@contextmanager
def stage(progress: str) -> Iterator[None]:
    """A part of a longer work. The checkpoints within it report these words, not their own."""
    checkpoint(progress)
    outer = _watcher.get()
    with watching(lambda _: outer(progress) if outer else None):
        yield
