import gc
import os
from collections import Counter
from importlib import import_module

import pytest

from tests.selection import mark_system_tests

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
import_module("solver")  # so that `marginlab` is this checkout, whatever is installed
pytest.register_assert_rewrite("tests.gui.monkey")  # a monkey's failure is hard to meet again

RESCUES, SOLVES = Counter(), Counter()


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run 25 times as many random cases")
    parser.addoption("--seed", type=int, default=0, help="the first seed of the random cases")
    parser.addoption("--moves", type=int, default=60, help="how many moves each monkey makes")


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks
def pytest_collection_modifyitems(items):
    mark_system_tests(items)


def pytest_collection_finish():
    gc.freeze()  # or each full collection would search every module that any test imports


@pytest.fixture
def seeds(request):
    """seeds(n) gives n seeds, or many more with --long."""
    first, times = request.config.getoption("--seed"), 25 if request.config.option.long else 1
    return lambda count: range(first, first + count * times)


@pytest.fixture
def tally():
    """Notes a solution for the closing report of rescues."""

    def note(group, solution):
        key = (group, f"{solution.run.formulation} {solution.run.method}")
        SOLVES[key] += solution.run.rounds > 0
        RESCUES[key] += solution.run.used_fallback

    return note


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):  # one of several processes
        session.config.workeroutput["tally"] = dict(RESCUES), dict(SOLVES)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    rescues, solves = getattr(node, "workeroutput", {}).get("tally", ({}, {}))
    RESCUES.update(rescues)
    SOLVES.update(solves)


def pytest_terminal_summary(terminalreporter):
    if SOLVES:
        terminalreporter.section("rescues by the active-set method")
        for (group, route), count in sorted(SOLVES.items()):
            terminalreporter.line(f"{group:10} {route:20} {RESCUES[group, route]:4} of {count}")
