from tests.program import ROOT

pytest_plugins = ["pytester"]

SAMPLE = """
import subprocess
import pytest

def start(): return subprocess
def helper(): return start()

@pytest.fixture
def started(): return helper()

@pytest.fixture
def saved(tmp_path): pass

def test_first(): pass
def test_arithmetic(): pass
def test_helper(): helper()
def test_fixture(started): pass
def test_file(saved): pass

@pytest.mark.system
def test_marked(): pass
"""


def test_wine_gets_the_tests_that_reach_the_system_however_indirectly(pytester):
    pytester.makeconftest((ROOT / "tests/conftest.py").read_text("utf-8"))
    pytester.makeini("[pytest]\nmarkers = system")
    pytester.makepyfile(SAMPLE)
    run = pytester.inline_run("--collect-only", "-m", "system")
    items = run.getcall("pytest_collection_finish").session.items
    names = [item.name.removeprefix("test_") for item in items]
    assert names == ["first", "helper", "fixture", "file", "marked"]
