"""Runs MarginLab: within the test's process, or as a process with a home of its own."""

import ctypes
import gc
import io
import os
import subprocess
import sys
import textwrap
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FROM_CHECKOUT = [sys.executable, ROOT / "main.py"]
FOUR_POINTS = "0 0 -1\n2 2 -1\n2 0 1\n3 0 1\n"

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")

_SCRIPTED = """
import runpy, sys

def script(app):
    window = next(w for w in app.topLevelWidgets() if w.inherits("QMainWindow"))
{body}
    window.close_guards.clear()
    window.close()
    return 0

if __name__ == "__main__":
    from PySide6.QtWidgets import QApplication

    QApplication.exec = script
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
"""


def environment(home, **more):
    """Nothing of the real desktop: no display, no session bus, no settings."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    needed = ("PATH", "SYSTEMROOT", "WINDIR")
    kept = {name: os.environ[name] for name in needed if name in os.environ}
    own = {"HOME": home, "XDG_RUNTIME_DIR": home, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    if sys.platform != "linux":  # where Qt does not go by HOME
        own |= dict.fromkeys(("MARGINLAB_HOME", "USERPROFILE", "APPDATA", "TEMP"), home)
    return {name: str(value) for name, value in (kept | own | {"LANG": "C.UTF-8"} | more).items()}


def run(command, home, **variables):
    env = environment(home, **variables)
    return subprocess.run(
        command, cwd=home, env=env, capture_output=True, encoding="utf-8", timeout=120
    )


def run_in_process(arguments, folder):
    """Calls `main` in that folder, and returns what `run` would. It saves a second of imports."""
    from marginlab.main import main

    out, err = (io.TextIOWrapper(io.BytesIO()) for _ in range(2))
    argv, sys.argv = sys.argv, ["marginlab", *map(str, arguments)]
    try:
        with chdir(folder), redirect_stdout(out), redirect_stderr(err):
            status = main()
    except SystemExit as stop:
        status = stop.code
    finally:
        sys.argv = argv
        gc.enable()  # bad usage ends the program before it does this itself
    out.seek(0)
    err.seek(0)
    return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


def scripted(command, home, body):
    """The command (Python, a script, arguments), with `body` in place of Qt's event loop.

    The body sees `app` and `window`.
    """
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = home / "scripted.py"
    body = textwrap.indent(textwrap.dedent(body), "    ")
    file.write_text(_SCRIPTED.format(body=body), "utf-8")
    return [command[0], file, *command[1:]]


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.05)
    return result
