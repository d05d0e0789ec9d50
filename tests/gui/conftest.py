import multiprocessing
import sys

import pytest

from marginlab.gui.app import ensure_application
from marginlab.gui.jobs import background
from tests.gui.user import User


@pytest.fixture(autouse=True)
def home(request, monkeypatch):
    """Settings, logs and recovery files go to a folder of the test's own."""
    # As an argument, it would make every test look as if it used files: see tests/selection.py.
    tmp_path = request.getfixturevalue("tmp_path")
    for name in ("DATA", "CONFIG", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / "home" / name.lower()))
    monkeypatch.setenv("MARGINLAB_HOME", str(tmp_path / "home" / "data"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def quick_workers(monkeypatch):
    """Workers are still real processes, but are forked from one that has imported the program.

    That saves a second for each. test_background.py starts them as the program does.
    """
    if sys.platform == "linux":
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["pytest", "scipy.optimize", "marginlab.gui.window"])
        monkeypatch.setattr(background, "CONTEXT", context)


@pytest.fixture(scope="session")
def app(qapp):
    return ensure_application()


@pytest.fixture
def new_user(app, qtbot):
    """Opens a real window each time it is called."""
    users = []

    def make():
        users.append(User(qtbot))
        return users[-1]

    yield make
    for user in users:
        user.leave()


@pytest.fixture
def user(new_user):
    return new_user()
