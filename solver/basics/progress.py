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
    """Raised by a progress listener, to abandon the computation."""


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)


@contextmanager
def progress_listener(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Pass each progress report that is made inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(text: str, done: int = 0, total: int = 0) -> None:
    """Tell the listener, which may raise `Cancelled`. Call it in each turn of a slow loop."""
    if (listener := _listener.get()) is not None:
        listener(Progress(text, done, total))


@contextmanager
def progress_stage(text: str, done: int = 0, total: int = 0) -> Iterator[None]:
    """Mark one part of a longer job. Reports within it give this progress, not their own."""
    report_progress(text, done, total)
    outer, progress = _listener.get(), Progress(text, done, total)
    with progress_listener(lambda _: outer(progress) if outer else None):
        yield
