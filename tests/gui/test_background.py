"""Slow solves, the worker process and unexpected exceptions."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from marginlab.gui.app import report_exception
from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example
from marginlab.solver.scene.scene import Recipe
from marginlab.solver.text.table import Column


@pytest.fixture
def slow(user):
    """A solve that takes seconds has just begun."""
    scene = example(Recipe("overlapping", 3000), Kernel("rbf", gamma=5))
    user.document.open(replace(scene, C=30.0), "Slow")
    assert user.document.solving.busy
    return user


def test_a_slow_solve_shows_progress_and_no_stale_answer_and_esc_cancels_it(slow, qtbot):
    results = slow.window.side.results
    assert results.busy.isVisible() and slow.results == {}
    assert set(slow.column(Column.ALPHA)) == {""}
    qtbot.waitUntil(lambda: slow.status.endswith(" s)"), timeout=60_000)
    slow.keys("Esc")
    assert "Cancelled" in slow.status and not results.busy.isVisible()
    assert slow.results == {} and len(slow.column(Column.X1)) == 3000


def test_the_next_edit_supersedes_a_slow_solve(slow):
    slow.keys("Ctrl+Z")
    assert slow.column(Column.ALPHA) == ["0.5000", "0.5000", "1.0000", "0.0000"]


def test_a_dead_worker_is_replaced_and_the_points_stay(user):
    user.document.open(example(Recipe("moons", 2000), Kernel("rbf")), "Large")
    worker = user.document.solving.worker
    first = worker.process.pid
    worker.process.kill()
    user.settle()
    assert worker.process.pid != first and user.status.startswith("Optimal")
    user.assert_table_is_fresh()


def test_no_worker_outlives_a_closed_window(slow):
    worker = psutil.Process(slow.document.solving.worker.process.pid)
    slow.window.close()
    assert not worker.is_running()


def test_no_worker_outlives_a_killed_window(tmp_path, qtbot):
    data = tmp_path / "data.txt"
    scene = example(Recipe("overlapping", 6000))
    data.write_text("\n".join(f"{a} {b} {y}" for (a, b), y in zip(scene.X, scene.y, strict=True)))
    main = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, main, data, "--kernel", "rbf", "--gamma", "5", "--C", "100"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as window:
        family = psutil.Process(window.pid)
        try:
            qtbot.waitUntil(
                lambda: any(child.cpu_times().user > 1.5 for child in family.children()),
                timeout=90_000,
            )
            children = family.children()
        finally:
            window.kill()

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    qtbot.waitUntil(lambda: all(map(gone, children)), timeout=20_000)


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_and_shown_and_the_points_stay(user, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", report_exception)
    user.window.menus["Edit"].addAction("Divide", lambda: 1 / 0)
    user.menu("Edit", "Divide")
    assert "ZeroDivisionError" in user.notice and "ZeroDivisionError" in caplog.text
    user.click((4, 2))
    assert len(user.column(Column.ALPHA)) == 5
