"""Runs jobs without freezing the window: at once if they are quick, else in a worker process."""

from __future__ import annotations

import itertools
import logging
import multiprocessing
import operator
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from ctypes import c_longlong
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import Cancelled, Progress, progress_listener

from .worker import READY, Request, Response, serve

Job = Callable[[], object]
"""A `functools.partial` of a top-level function, so that it can be sent to the worker."""

GUI_THREAD_BUDGET = 0.018
"""Seconds that a job may take from the window's own thread."""

CONTEXT = multiprocessing.get_context("spawn")  # it is not safe to fork a process that runs Qt
_ids = itertools.count(1)
log = logging.getLogger(__name__)


def same_job(a: Job | None, b: Job | None) -> bool:
    """Returns whether two jobs call one function with the very same objects.

    That is enough to compare, because scenes share whatever an edit left alone.
    """
    if not (isinstance(a, partial) and isinstance(b, partial)):
        return a is b
    ours, theirs = ((job.func, *job.args, *job.keywords.values()) for job in (a, b))
    return len(ours) == len(theirs) and all(map(operator.is_, ours, theirs))


class JobRunner(QObject):
    """Runs one kind of job again and again, such as solving. A new job supersedes the last."""

    done = Signal(object)
    superseded = Signal(object)
    """The result of a job that finished after a newer one had been started."""
    failed = Signal(Exception)
    progress = Signal(object)
    """How far the job has got, as a `Progress`."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.worker = worker
        self.request: Request | None = None

    @property
    def busy(self) -> bool:
        return self.request is not None

    def start(
        self, job: Job, try_on_gui_thread: bool = True, budget: float = GUI_THREAD_BUDGET
    ) -> None:
        """Run the job, on this thread if `try_on_gui_thread` and it ends within `budget` seconds.

        `done` or `failed` is emitted, perhaps before this returns.
        """
        was_busy = self.busy
        self.cancel()
        if try_on_gui_thread and not was_busy and (response := _run_within(job, budget)):
            self.deliver(response)
        else:
            self.request = Request(next(_ids), job)
            self.worker.submit(self)

    def cancel(self) -> None:
        self.request = None
        self.worker.withdraw(self)

    def deliver(self, response: Response) -> None:
        self.request = None
        if response.error is None:
            self.done.emit(response.value)
            return
        if not isinstance(response.error, InputError):
            log.error("A computation failed", exc_info=response.error)
        self.failed.emit(response.error)


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raises `Cancelled` at the first report of progress in the block after so many seconds."""
    deadline = time.perf_counter() + seconds

    def cancel_if_late(_: Progress) -> None:
        if time.perf_counter() > deadline:
            raise Cancelled

    return progress_listener(cancel_if_late)


def _run_within(job: Job, budget: float) -> Response | None:
    """Returns the job's response, or None if it was cut off after `budget` seconds."""
    try:
        with time_limit(budget):
            return Response(job())
    except Cancelled:
        return None
    except Exception as error:
        return Response(error=error)


class Worker(QObject):
    """Runs one job at a time in a process, which starts when needed and is replaced if it dies."""

    _message_received = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process: BaseProcess | None = None
        self._waiting: list[JobRunner] = []
        self._running: tuple[JobRunner, Request] | None = None
        self._retried_id = 0
        self._thread: threading.Thread | None = None
        self._message_received.connect(self._handle_message, Qt.ConnectionType.QueuedConnection)

    def start_process(self) -> None:
        if self.process is None:
            self._cancelled_id = CONTEXT.RawValue(c_longlong, 0)
            self._pipe, theirs = CONTEXT.Pipe()
            arguments = (theirs, self._cancelled_id)
            self.process = CONTEXT.Process(target=serve, args=arguments, daemon=True)
            self.process.start()
            theirs.close()
            self._sentinel, self._ready = self.process.sentinel, False

    def submit(self, runner: JobRunner) -> None:
        self._waiting.append(runner)
        self._start_next()

    def withdraw(self, runner: JobRunner) -> None:
        """Drop this runner's job if it is waiting, or ask the process to give it up."""
        if runner in self._waiting:
            self._waiting.remove(runner)
        if self._running and self._running[0] is runner:
            self._cancelled_id.value = self._running[1].id

    def close(self) -> None:
        self._waiting.clear()
        self._running = None
        self._stop_process()

    def _stop_process(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
            if self._thread:
                self._thread.join()
            self._pipe.close()
            self.process = None

    def _start_next(self) -> None:
        if self._running or not self._waiting:
            return
        runner = self._waiting.pop(0)
        assert runner.request
        self.start_process()
        self._running = (runner, runner.request)
        try:  # here, because this thread goes on filling the caches of what the job holds
            pickled = pickle.dumps(runner.request)
        except Exception as error:
            self._message_received.emit(Response(error=error))
            return
        # The process may still be starting, so a thread sends and receives.
        self._thread = threading.Thread(target=self._exchange, args=(pickled,), daemon=True)
        self._thread.start()

    def _exchange(self, request: bytes) -> None:
        """In a thread, send a request and pass on each reply. None says that the process died."""
        try:
            if not self._ready:  # on Windows, sending to one that dies unready would never end
                self._ready = self._receive() == READY
            self._pipe.send_bytes(request)
            while isinstance(message := self._receive(), Progress):
                self._message_received.emit(message)
        except (EOFError, OSError):
            message = None
        except Exception as error:  # the answer cannot be unpickled
            message = Response(error=error)
        self._message_received.emit(message)

    def _receive(self) -> object:
        """The next message. Raises EOFError if the process dies, which Windows' pipe may not do."""
        if self._pipe not in wait([self._pipe, self._sentinel]):
            raise EOFError
        return self._pipe.recv()

    def _handle_message(self, message: Progress | Response | None) -> None:
        if self._running is None:
            return
        runner, request = self._running
        current = runner.request is request
        if isinstance(message, Progress):
            if current:
                runner.progress.emit(message)
            return
        self._running = None
        if message is None:
            log.warning("The worker process died and is being replaced")
            self._stop_process()
            if current and self._retried_id != request.id:
                self._retried_id = request.id
                self._waiting.insert(0, runner)
            elif current:
                runner.deliver(Response(error=RuntimeError("The worker process died twice.")))
        elif current:
            runner.deliver(message)
        elif message.error is None and isValid(runner):  # its dialog may have been closed
            runner.superseded.emit(message.value)
        self._start_next()


class SynchronousWorker(Worker):
    """Runs each job at once in this process, for a caller that has no window to keep responsive."""

    def submit(self, runner: JobRunner) -> None:
        assert runner.request
        if response := _run_within(runner.request.job, float("inf")):
            runner.deliver(response)
