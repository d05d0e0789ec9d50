"""A user who gets through many moves, by not looking at the window after each."""

import time
from contextlib import contextmanager
from functools import cached_property

from marginlab.gui.jobs.background import JobRunner, Worker
from tests.gui.user import User

PATIENCE = 0.15
"""Seconds until it stops a study view's long work, such as a grid search."""


class HastyUser(User):
    _patient = False

    @cached_property
    def workers(self):
        return self.window.findChildren(Worker)

    def watch(self, watching):
        """Painting takes most of the time, so the window is painted only while it is watched."""
        self.window.setUpdatesEnabled(watching)
        self.settle()

    @contextmanager
    def waiting_for_long_work(self):
        self._patient = True
        yield
        self._patient = False

    def menu(self, *path):
        if self.window.updatesEnabled():
            super().menu(*path)
            return
        _, action = self.action(*path)
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def settle(self):
        began = time.monotonic()

        def idle():
            if (
                self.document.stop_work
                and not self._patient
                and time.monotonic() > began + PATIENCE
            ):
                self.document.stop_work()
            if any(task.busy for each in self.workers for task in each.findChildren(JobRunner)):
                time.sleep(min((time.monotonic() - began) / 5, 0.05))  # asking takes time too
                return False
            return not self.window.lessons.live_text.is_lagging

        self.wait_until(idle)
        self.wait_until(idle)  # painting the answer can begin more work
