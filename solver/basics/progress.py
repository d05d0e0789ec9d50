"""Progress reports and cancellation: long computations call `report_progress` as they go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Progress(NamedTuple):
    """A few words on what is being done and, if the work is counted, how far it has come."""

    text: str
    done: int = 0
    total: int = 0
    """0 if the amount of work is not known."""


class Cancelled(Exception):
    """Raised by a watcher to abandon the computation."""


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def progress_listener(watcher: Callable[[Progress], None]) -> Iterator[None]:
    """Call `watcher` at every checkpoint inside the block."""
    token = _listener.set(watcher)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(text: str, done: int = 0, total: int = 0) -> None:
    """Report progress, and let the watcher cancel. Call it in each turn of any slow loop."""
    if (watcher := _listener.get()) is not None:
        watcher(Progress(text, done, total))


@contextmanager
def progress_stage(text: str, done: int = 0, total: int = 0) -> Iterator[None]:
    """One part of a longer job. The checkpoints within it report this progress, not their own."""
    report_progress(text, done, total)
    outer, progress = _listener.get(), Progress(text, done, total)
    with progress_listener(lambda _: outer(progress) if outer else None):
        yield
