"""The Windows installer, and what it installs, under Wine with a real mouse. .ci/wine runs it."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver import Problem, solve
from marginlab.solver.basics.version import VERSION
from tests.program import FOUR_POINTS, ROOT, wait_for
from tests.screen import running, xvfb

pytestmark = pytest.mark.wine

SETUP = ROOT / f"dist/MarginLab-{VERSION}-Windows-Setup.exe"
LISTED = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\MarginLab"
CLASSES = r"HKCU\Software\Classes"
WINE = Path("/usr/lib/wine")


class Computer:
    def __init__(self, screen):
        self.screen, self.x = screen, screen.xdotool
        self.env = os.environ | {"DISPLAY": screen.display}
        self.user = next(
            Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/..")
        ).resolve()
        self.folder = self.user / "AppData/Local/Programs/MarginLab"
        self.link = (
            self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/MarginLab.lnk"
        )

    def run(self, *command):
        return subprocess.run(
            [WINE / "wine64", *command],
            input="",
            env=self.env,
            cwd=self.user,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def cli(self, *words):
        result = self.run(self.folder / "marginlab-cli.exe", *words)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def double_click(self, file):
        command = [WINE / "wine64", "start", "/wait", "/unix", file]
        return running(command, env=self.env, stdout=subprocess.DEVNULL)

    def quit(self):
        self.x("key", "ctrl+q")
        wait_for(lambda: not self.x("search", "--name", "MarginLab$"), "the window to close")


@pytest.fixture(scope="module")
def computer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    subprocess.run([WINE / "wineserver", "--kill"], check=False)  # it keeps to its first screen
    with xvfb(folder) as screen:
        computer = Computer(screen)
        with running(["openbox"], env=computer.env):
            assert computer.run(SETUP, "/S").returncode == 0
            (computer.user / "points.txt").write_text(FOUR_POINTS)
            yield computer
            screen.save(folder / "last-screen.png")
            subprocess.run([WINE / "wineserver", "--kill"], check=False)


def test_it_is_small_and_has_its_licences_and_nothing_of_wine(computer):
    files = [file for file in computer.folder.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 260e6
    for licence in ("MarginLab.txt", "Python.txt", "ICU.txt", "Qt-third-party.txt"):
        assert (computer.folder / "licences" / licence).stat().st_size > 500
    libraries = [file for file in files if file.suffix.lower() == ".dll"]
    assert not [f.name for f in libraries if re.match("(?i)icu|mscms|bcryptprim", f.name)]
    assert not [f.name for f in libraries if re.search(rb"Wine \w+ DLL", f.read_bytes()[:128])]


def test_the_command_line_solves_and_draws(computer):
    answer = json.loads(computer.cli("solve", "points.txt", "--hard", "--json"))
    assert answer["w"] == pytest.approx([1, -1])
    computer.cli("export", "points.txt", "worked.pdf", "--hard", "--worked")
    assert (computer.user / "worked.pdf").read_bytes().startswith(b"%PDF")


def test_a_scene_opens_by_double_click_and_a_click_is_solved_and_saved(computer):
    y = np.resize([1, -1], 30)
    X = np.random.default_rng(0).normal(size=(30, 2)) + np.outer(y, [1, -1])
    np.savetxt(computer.user / "many.txt", np.column_stack([X, y]), "%.3f")
    scene = computer.user / "séance 1.marginlab"
    # The window leaves a method as slow as this one to the worker.
    computer.cli("export", "many.txt", scene.name, "--method", "trust-constr")
    before = scene.read_bytes()
    for key in (".marginlab", "MarginLab.Scene"):  # Wine 8 leaves a user's file types out of HKCR
        computer.run("reg", "copy", rf"{CLASSES}\{key}", rf"HKCR\{key}", "/s", "/f")
    with computer.double_click(scene):
        computer.screen.wait_for_window("^séance 1.marginlab")
        side = wait_for(computer.screen.positive_side, "the first solution")
        computer.x("mousemove", side[-1][0] - 10, side[-1][1] - 10, "click", 3)
        computer.screen.wait_for_window(r"\*")
        wait_for(computer.screen.positive_side, "the worker's answer")
        computer.x("key", "ctrl+s")
        wait_for(lambda: scene.read_bytes() != before, "the scene to be saved")
        computer.quit()

    points = json.loads(computer.cli("solve", scene.name, "--json"))["points"]
    assert [point["y"] for point in points] == [*y, -1]
    expected = solve(Problem([p["x"] for p in points], [*y, -1], C=1))
    assert [point["alpha"] for point in points] == pytest.approx(expected.alpha, abs=1e-7)
    assert (computer.user / "AppData/Roaming/MarginLab/MarginLab/marginlab.log").read_text() == ""


def test_the_start_menu_starts_it_and_an_upgrade_waits_until_it_is_closed(computer):
    (stale := computer.folder / "_internal/old.dll").touch()
    with computer.double_click(computer.link):
        computer.screen.wait_for_window("MarginLab$")
        wait_for(computer.screen.positive_side, "the first solution")
        assert computer.run(SETUP, "/S").returncode != 0 and stale.exists()
        computer.quit()
    wait_for(lambda: computer.run(SETUP, "/S").returncode == 0, "the upgrade")
    assert not stale.exists() and VERSION in computer.cli("--version")


def test_uninstalling_leaves_only_the_users_files(computer):
    (own := computer.folder / "mine.marginlab").touch()
    assert VERSION in computer.run("reg", "query", LISTED).stdout
    computer.run(computer.folder / "Uninstall.exe", "/S")  # it returns before it has finished
    wait_for(lambda: computer.run("reg", "query", LISTED).returncode, "the entry to go")
    assert list(computer.folder.iterdir()) == [own] and not computer.link.exists()
    assert computer.run("reg", "query", rf"{CLASSES}\.marginlab").returncode
    own.unlink()
