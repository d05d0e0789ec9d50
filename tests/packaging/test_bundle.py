"""The built application, as on a lecture-room computer: `uv run pytest -m bundle`."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import psutil
import pytest
from scipy.io import savemat

from gui.desktop.libraries import DRAWING, WINDOWING
from gui.tabs.dock import TABS
from gui.theme import LIGHT
from solver import Problem, solve
from solver.lessons.lessonfile import load_lesson
from tests.program import FOUR_POINTS, ROOT, environment, linux_only, run, wait_for
from tests.screen import running, xvfb

pytestmark = [pytest.mark.bundle, linux_only]

# In namespaces of its own: no network, a folder that even root cannot write, and no checkout.
_CONFINE = """
    mount --bind -o ro "$1" "$1" && mount -t tmpfs none "$2" &&
    shift 2 && PATH=/nonexistent exec "$@"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle") / "Amphithéâtre nº 2" / "Margin Lab 100%"
    shutil.copytree(ROOT / "dist/MarginLab", folder, symlinks=True)
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    yield folder
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def marginlab(folder):
    """The command that starts it."""
    unshare = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", _CONFINE, "sh"]
    confined = [*unshare, folder, ROOT]
    if subprocess.run([*confined, "/bin/true"]).returncode:
        print("This system allows no namespaces, so the network stays on.")
        confined = ["env", "PATH=/nonexistent"]
    return [*confined, folder / "marginlab"]


def test_it_is_small_and_carries_what_it_needs(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()]
    assert sum(file.stat().st_size for file in files) < 220e6
    names = {file.name for file in files}
    assert names >= {"marginlab.svg", *DRAWING, *WINDOWING} - {"libxcb.so.1"}
    assert names >= {file.name for file in ROOT.glob("docs/**/*.*")}
    for licence in ("MarginLab.txt", "Python.txt", "LGPL-3.0.txt", "scipy/LICENSE.txt"):
        assert (folder / "licences" / licence).stat().st_size > 500


def test_it_reads_each_kind_of_file_that_needs_a_library(marginlab, tmp_path):
    rows = [[int(word) for word in line.split()] for line in FOUR_POINTS.splitlines()]
    text = "".join(f"{a},{b},{'合格的产品' if y > 0 else '不合格的产品'}\n" for a, b, y in rows)
    (tmp_path / "old.csv").write_text("花萼的长度,花瓣的宽度,样本的类别\n" + text, "gbk")
    savemat(tmp_path / "points.mat", {"X": np.array(rows)[:, :2], "y": np.array(rows)[:, 2:]})
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "points.xlsx")
    for name, *options in (
        ("old.csv", "--positive", "合格的产品"),
        ("points.mat", "--method", "trust-constr"),
        ("points.xlsx", "--formulation", "primal"),
    ):
        result = run([*marginlab, "solve", name, "--hard", "--json", *options], tmp_path)
        assert result.returncode == 0, result.stderr
        assert json.loads(result.stdout)["w"] == pytest.approx([1, -1])


def test_it_exports_with_no_display(marginlab, tmp_path):
    (tmp_path / "points.txt").write_text(FOUR_POINTS)
    for name, mark in (
        ("a.png", b"PNG"),
        ("a.pdf", b"%PDF"),
        ("a.svg", b"<svg"),
        ("a.py", b"import"),
    ):
        result = run([*marginlab, "export", "points.txt", name, "--kernel", "rbf"], tmp_path)
        assert result.returncode == 0, result.stderr
        assert mark in (tmp_path / name).read_bytes()
    result = run([*marginlab, "path", "points.txt", "--json"], tmp_path)
    assert json.loads(result.stdout)["hard_from"] == pytest.approx(1)


class Lecturer:
    """Knows only what is on the screen, and works the real mouse and keys."""

    def __init__(self, screen, home):
        self.screen, self.home, self.x = screen, home, screen.xdotool

    def wait_for_window(self, title):
        wait_for(lambda: re.search(title, self.x("getactivewindow", "getwindowname")), title)

    def positive_side(self):
        return self.screen.where(LIGHT.tint(LIGHT.positive, 0.07), step=4)

    def changing_the_screen(self, *words):
        before = self.screen.pixels.copy()
        self.x(*words)
        wait_for(lambda: (self.screen.pixels != before).sum() > 2000, words)

    def export_table(self, name):
        """Its x₁, x₂, y and α."""
        self.x("key", "ctrl+shift+e")
        self.wait_for_window("^Export")
        self.x("key", "ctrl+a", "type", f"{self.home / name}\n")
        wait_for((self.home / name).exists, name)
        self.wait_for_window("– MarginLab$")
        _, *rows = csv.reader((self.home / name).read_text("utf-8-sig").splitlines())
        table = np.array([[float(row[column]) for column in (1, 2, 3, 5)] for row in rows])
        return table[:, :2], table[:, 2], table[:, 3]


@pytest.fixture
def lecturer(tmp_path):
    home = tmp_path / "home"
    with xvfb(tmp_path) as screen:
        env = environment(home, DISPLAY=screen.display)
        with running(["openbox"], env=env, stderr=subprocess.DEVNULL):
            wait_for(lambda: screen.xdotool("get_num_desktops"), "the window manager")
            yield Lecturer(screen, home)
            screen.pixels.tofile(tmp_path / "last-screen.bgra")


def test_a_lecture(marginlab, folder, lecturer):
    home, x = lecturer.home, lecturer.x
    env = environment(home, DISPLAY=lecturer.screen.display)
    # trust-constr takes longer than the window will wait, so the worker has to answer.
    command = [*marginlab, "--C", "1", "--method", "trust-constr"]
    with running(command, env=env, cwd=home) as program:
        lecturer.wait_for_window("– MarginLab$")
        wait_for(lambda: len(lecturer.positive_side()), "the first solution")
        side = lecturer.positive_side()
        lecturer.changing_the_screen("mousemove", *side[len(side) * 9 // 10], "click", 3)
        X, y, alpha = lecturer.export_table("clicked.csv")
        assert list(y) == [-1, -1, 1, 1, -1]
        assert alpha == pytest.approx(solve(Problem(X, y, 1.0)).alpha, abs=1e-9)

        process = psutil.Process(program.pid)
        workers = [p for p in process.children() if "--multiprocessing-fork" in p.cmdline()]
        assert workers and all(worker.exe() == str(folder / "marginlab") for worker in workers)
        loaded = {m.path for each in (process, *workers) for m in each.memory_maps()}
        foreign = {Path(p).name for p in loaded if ".so" in p and not p.startswith(str(folder))}
        assert not [n for n in foreign if not re.match(r"ld-|lib(c|m|dl|pthread|rt|util|xcb)\.", n)]

        for number in range(len(TABS), 0, -1):
            lecturer.changing_the_screen("key", f"alt+{number}")

        lesson = load_lesson(ROOT / "resources/lessons/lecture-a.marginlesson")
        x("key", "alt+l", "a")
        for step in lesson.steps[:3]:
            lecturer.wait_for_window(re.escape(step.title))
            x("key", "Next")
        lecturer.wait_for_window(re.escape(lesson.steps[3].title))
        x("key", "ctrl+e")
        lecturer.wait_for_window("^Figure Size")
        x("key", "Return")
        lecturer.wait_for_window("^Export")
        x("key", "ctrl+a", "type", f"{home / 'slide.png'}\n")
        wait_for((home / "slide.png").exists, "the figure")
        assert (home / "slide.png").read_bytes().startswith(b"\x89PNG")

        lecturer.wait_for_window("– MarginLab$")
        x("key", "F1")
        lecturer.wait_for_window("Manual")
    assert (home / ".local/share/MarginLab/MarginLab/marginlab.log").read_text() == ""


def test_its_launcher_opens_a_scene_by_double_click(folder, lecturer):
    home = lecturer.home
    (home / "points.txt").write_text(FOUR_POINTS)
    for words in (["export", "points.txt", "séance 1.marginlab"], ["launcher"]):
        assert run([folder / "marginlab", *words], home).returncode == 0
    env = environment(home, DISPLAY=lecturer.screen.display)
    subprocess.run(["gio", "open", home / "séance 1.marginlab"], env=env, check=True)
    lecturer.wait_for_window("^séance 1.marginlab")
    wait_for(lambda: len(lecturer.positive_side()), "the solution")
    lecturer.x("key", "ctrl+q")
    wait_for(lambda: not len(lecturer.positive_side()), "the window to close")
