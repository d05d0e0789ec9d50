"""The loop that runs jobs in the worker process. In a thread, scipy would freeze the window."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from ctypes import c_longlong
from dataclasses import dataclass
from multiprocessing.connection import Connection

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import Cancelled, Progress, progress_listener

READY = "ready"
GRACE_PERIOD = 0.15
"""Seconds that a superseded job may go on, so that a long drag still shows some answers."""
_REPORT_INTERVAL = 0.1  # seconds


@dataclass(frozen=True)
class Request:
    id: int
    job: Callable[[], object]


@dataclass(frozen=True)
class Response:
    value: object = None
    error: Exception | None = None


def serve(pipe: Connection, cancelled_id: c_longlong) -> None:
    """Say READY, and then answer each request with Progress reports and one Response. The window
    writes the id of a request that it no longer wants into `cancelled_id`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        pipe.send(READY)
        while True:
            pipe.send(_run(pipe.recv(), pipe, cancelled_id))
    except (EOFError, OSError):
        return


def _run(request: Request, pipe: Connection, cancelled_id: c_longlong) -> Response:
    began = last_report = time.monotonic()

    def listener(progress: Progress) -> None:
        nonlocal last_report
        now = time.monotonic()
        if cancelled_id.value == request.id and now - began > GRACE_PERIOD:
            raise Cancelled
        if now - last_report > _REPORT_INTERVAL:
            last_report = now
            pipe.send(progress._replace(text=f"{progress.text} ({now - began:.1f} s)"))

    try:
        with progress_listener(listener):
            return Response(request.job())
    except (Cancelled, InputError) as error:
        return Response(error=error)
    except Exception as error:
        failure = RuntimeError(f"{type(error).__name__}: {error}")
        failure.add_note(traceback.format_exc())
        return Response(error=failure)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
