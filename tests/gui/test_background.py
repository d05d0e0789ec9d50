"""Slow solves, the worker process and unexpected exceptions."""

import subprocess
import sys
from functools import partial

import psutil
import pytest

from marginlab.gui.app import report_exception
from marginlab.gui.jobs.background import JobRunner, SynchronousWorker, Worker
from marginlab.gui.state.solving import SceneSolver
from marginlab.solver import Kernel
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.user import Column
from tests.program import ROOT, wait_for


@pytest.fixture
def quick_workers():
    """Here each worker is started afresh, as in the program."""


@pytest.fixture
def slow(user):
    """A solve has begun, and lasts as long as the test."""
    with user.holding():
        user.document.open(example_scene(Recipe("overlapping")), "Slow")
        assert user.document.solver.busy
        yield user
        user.document.solver.cancel()


def test_a_slow_solve_shows_progress_and_no_stale_answer_and_esc_cancels_it(slow):
    results = slow.window.side.results
    assert results.progress_bar.isVisible() and slow.results == {}
    assert set(slow.column(Column.ALPHA)) == {""}
    slow.wait_until(lambda: slow.status.endswith(" s)"))
    slow.keys("Esc")
    assert "Cancelled" in slow.status and not results.progress_bar.isVisible()
    assert slow.results == {} and len(slow.column(Column.X1)) == 40


def test_the_next_edit_supersedes_a_slow_solve(user):
    with user.holding():
        user.document.open(example_scene(Recipe("overlapping")), "Slow")
        user.keys("Ctrl+Z")
    assert user.column(Column.ALPHA) == ["0.5000", "0.5000", "1.0000", "0.0000"]


@pytest.mark.parametrize("shapes", [("moons", "trend"), ("plane", "wave"), ("clusters", "moons")])
def test_no_stale_answer_is_drawn_for_other_features_or_another_task(user, shapes):
    first, second = (example_scene(Recipe(shape, 12)) for shape in shapes)
    user.document.open(first, "First")
    user.settle()
    with user.holding():
        user.document.edit("Next slide", lambda _: second)
        assert user.document.solver.busy and user.document.frame().stale_solution is None
        user.plot.grab()


def test_the_predictions_come_with_the_solutions_and_are_not_made_again(app):
    data = Data([[0, 0], [1, 0], [4, 0], [0, 4]], [0, 0, 1, 2], [0] * 4, classes=("a", "b", "c"))
    scene, solver = Scene(data), SceneSolver(app, SynchronousWorker)
    solver.request(scene, budget=0)
    assert {"predictions", "support"} <= vars(solver.model_for(scene)).keys()


def test_a_dead_worker_is_replaced_and_the_points_stay(user):
    worker = user.document.solver.worker
    with user.holding():
        user.document.open(example_scene(Recipe("moons"), Kernel("rbf")), "Moons")
        first = worker.process.pid
        worker.process.kill()
    assert worker.process.pid != first and user.status.startswith("Optimal")
    user.assert_table_is_fresh()


def a_large_job(user):
    """It is asked of a new worker, and is more than a pipe holds."""
    task, answers = JobRunner(Worker(user.window)), []
    task.done.connect(answers.append)
    task.start(partial(len, bytes(10**6)), try_on_gui_thread=False)
    return task.worker, answers


def test_a_job_is_sent_as_it_was_when_it_began(user):
    task, cache, answers = JobRunner(Worker(user.window)), {"first": 1}, []
    task.done.connect(answers.append)
    task.start(partial(len, cache), try_on_gui_thread=False)
    cache["second"] = 2  # while the worker is still starting
    user.settle()
    task.worker.close()
    assert answers == [1]


def test_a_job_that_cannot_be_sent_fails_and_the_next_one_runs(user):
    task, outcomes = JobRunner(Worker(user.window)), []
    for signal in (task.done, task.failed):
        signal.connect(outcomes.append)
    for job in (partial(len, (n for n in "ab")), partial(len, "ab")):
        task.start(job, try_on_gui_thread=False)
        user.settle()
    task.worker.close()
    assert isinstance(outcomes[0], TypeError) and outcomes[1:] == [2]


def test_a_worker_that_dies_while_starting_is_replaced(user):
    worker, answers = a_large_job(user)
    worker.process.kill()
    user.settle()
    worker.close()
    assert answers == [10**6]


def test_closing_does_not_wait_for_a_worker_that_is_starting(user):
    worker, answers = a_large_job(user)
    process = worker.process
    worker.close()
    assert not process.is_alive() and answers == []


def test_no_worker_outlives_a_closed_window(slow):
    worker = psutil.Process(slow.document.solver.worker.process.pid)
    slow.window.close()
    assert not worker.is_running()


BUSY_WINDOW = """
import functools, pathlib, sys
from marginlab.gui.app import ensure_application, open_window
from marginlab.gui.jobs.background import JobRunner
from tests.gate import never_return
app, window = ensure_application(), open_window()
job = functools.partial(never_return, pathlib.Path(sys.argv[1]))
JobRunner(window.document.solver.worker).start(job, try_on_gui_thread=False)
app.exec()
"""


def test_no_worker_outlives_a_killed_window(tmp_path):
    command = [sys.executable, "-c", BUSY_WINDOW, tmp_path / "busy"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as window:
        try:
            wait_for((tmp_path / "busy").exists, "the job to begin")
            children = psutil.Process(window.pid).children()
        finally:
            window.kill()

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    wait_for(lambda: all(map(gone, children)), "the worker to end")


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_and_shown_and_the_points_stay(user, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", report_exception)
    user.window.menus["edit"].addAction("Divide", lambda: 1 / 0)
    user.menu("Edit", "Divide")
    assert "ZeroDivisionError" in user.notice and "ZeroDivisionError" in caplog.text
    user.click((4, 2))
    assert len(user.column(Column.ALPHA)) == 5
