"""The program as a process: what it does where the system is not as it should be."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import PySide6
import pytest

from marginlab.gui.desktop.qt_startup import DRAWING_LIBRARIES, X11_LIBRARIES
from tests.program import (
    FOUR_POINTS,
    FROM_CHECKOUT,
    environment,
    linux_only,
    run,
    scripted,
    wait_for,
)

pytestmark = linux_only


def without(home, *libraries):
    """Variables under which these cannot be loaded: an empty file is found before each."""
    (folder := home / "libraries").mkdir(parents=True)
    for name in libraries:
        (folder / name).touch()
    return {"LD_LIBRARY_PATH": folder, "DISPLAY": home / "no display"}


def refusal(result):
    assert result.returncode == 2, result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr


def test_all_missing_libraries_are_named_at_once(home):
    lacking = without(home, "libEGL.so.1", "libxcb-cursor.so.0")
    message = refusal(run(FROM_CHECKOUT, home, **lacking))
    assert re.search(r"sudo apt install libegl1 .*libxcb-cursor0", message)

    (home / "points.txt").write_text(FOUR_POINTS)
    message = refusal(run([*FROM_CHECKOUT, "export", "points.txt", "a.png"], home, **lacking))
    assert "sudo apt install libegl1\n" in message


def test_a_library_that_only_the_window_needs_is_named(home):
    message = refusal(run(FROM_CHECKOUT, home, **without(home, "libxcb-cursor.so.0")))
    assert re.search(r"sudo apt install .*libxcb-cursor0", message)
    assert re.search(r"sudo dnf install .*xcb-util-cursor", message)


def test_no_display_is_explained(home):
    assert "There is no display" in refusal(run(FROM_CHECKOUT, home))


@pytest.mark.skipif(not shutil.which("objdump"), reason="needs binutils")
def test_every_library_that_qt_links_to_has_a_package():
    qt = Path(PySide6.__file__).parent / "Qt/lib"
    files = [qt / f"libQt6{name}.so.6" for name in ("Core", "Gui", "DBus", "Widgets", "XcbQpa")]
    headers = subprocess.check_output(["objdump", "-p", *files], text=True)
    everywhere = r"libQt6|libicu|ld-linux|lib(c|m|z|dl|pthread|gcc_s|stdc\+\+)\.so"
    needed = {n for n in re.findall(r"NEEDED\s+(\S+)", headers) if not re.match(everywhere, n)}
    assert needed == set(DRAWING_LIBRARIES | X11_LIBRARIES)


def test_with_no_console_it_starts_its_worker_and_ends_on_ctrl_c(home):
    (home / ".config/MarginLab").mkdir(parents=True)
    (home / ".config/MarginLab/MarginLab.conf").write_bytes(bytes(range(256)))
    command = ["/bin/sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", *FROM_CHECKOUT]
    with psutil.Popen(command, env=environment(home, QT_QPA_PLATFORM="offscreen")) as program:
        try:
            wait_for(lambda: len(program.children()) >= 2, "the worker")
            children = program.children()
        finally:
            program.send_signal(signal.SIGINT)
        assert program.wait(60) == -signal.SIGINT

    def runs(child):
        try:
            return child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_for(lambda: not any(map(runs, children)), "the worker to end")
    assert (home / ".local/share/MarginLab/MarginLab/marginlab.log").read_text() == ""


def test_a_file_from_macos_opens_and_an_exception_is_logged_and_shown(home):
    body = """
        from PySide6.QtCore import QTimer
        from PySide6.QtGui import QFileOpenEvent
        from PySide6.QtTest import QTest

        app.sendEvent(app, QFileOpenEvent("three.txt"))
        while window.document.origin.title != "three.txt":
            QTest.qWait(20)
        QTimer.singleShot(0, lambda: 1 / 0)
        app.processEvents()
        print(len(window.document.scene.data), window.notices.label.text())
    """
    command = scripted(FROM_CHECKOUT, home, body)
    (home / "three.txt").write_text("0 0 -1\n2 0 1\n3 1 1\n")
    result = run(command, home, QT_QPA_PLATFORM="offscreen")
    assert re.match("3 .*Something went wrong .ZeroDivision", result.stdout), result.stderr
    assert "Traceback" in (home / ".local/share/MarginLab/MarginLab/marginlab.log").read_text()


def test_at_200_percent_the_plot_is_drawn_anew_and_not_enlarged(home):
    body = """
        import numpy as np
        from PySide6.QtGui import QImage

        image = window.plot.grab().toImage().convertToFormat(QImage.Format_RGB32)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
        edges = pixels[:, 1:] != pixels[:, :-1]
        print(image.width() / window.plot.width(), edges[:, ::2].sum() / edges.sum())
    """
    command = scripted(FROM_CHECKOUT, home, body)
    result = run(command, home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=2)
    ratio, edges_inside_a_point = map(float, result.stdout.split())
    assert ratio == 2
    assert 0.25 < edges_inside_a_point < 0.75  # doubled pixels would give 0
