"""The built application, as on a lecture-room computer: `uv run pytest -n0 -m bundle`."""

import csv
import json
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import openpyxl
import psutil
import pytest
from scipy.io import savemat

from marginlab.gui.desktop.qt_startup import DRAWING_LIBRARIES, X11_LIBRARIES
from marginlab.gui.look.theme import DARK
from marginlab.solver import Problem, solve
from marginlab.solver.lessons.lessonfile import load_lesson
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
    assert sum(file.stat().st_size for file in files) < 260e6
    names = {file.name for file in files}
    assert names >= {"marginlab.svg", *DRAWING_LIBRARIES, *X11_LIBRARIES} - {"libxcb.so.1"}
    assert names >= {file.name for file in ROOT.glob("docs/**/*.*")}
    ours = [file.name for file in ROOT.glob("resources/licences/*")]
    for licence in ("MarginLab.txt", "Python.txt", "scipy/LICENSE.txt", "mdurl/LICENSE", *ours):
        assert (folder / "licences" / licence).stat().st_size > 500


def test_it_reads_each_kind_of_file_that_needs_a_library(marginlab, tmp_path):
    rows = [[int(word) for word in line.split()] for line in FOUR_POINTS.splitlines()]
    text = "".join(f"{a},{b},{'合格的产品' if y > 0 else '不合格的产品'}\n" for a, b, y in rows)
    (tmp_path / "old.csv").write_text("花萼的长度,花瓣的宽度,样本的类别\n" + text, "gbk")
    text = "".join(f"{a},{b},{'groß' if y > 0 else 'klein'}\n" for a, b, y in rows)
    (tmp_path / "western.csv").write_text("Länge,Größe,Klasse\n" + text, "cp1252")
    savemat(tmp_path / "points.mat", {"X": np.array(rows)[:, :2], "y": np.array(rows)[:, 2:]})
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "points.xlsx")
    for name, *options in (
        ("old.csv", "--encoding", "gbk", "--positive", "合格的产品"),
        ("western.csv", "--positive", "groß"),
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
    for options in (["worked.pdf", "--worked"], ["moving.gif", "--animate", "C"]):
        result = run([*marginlab, "export", "points.txt", *options], tmp_path)
        assert result.returncode == 0 and (tmp_path / options[0]).exists(), result.stderr
    result = run([*marginlab, "path", "points.txt", "--json"], tmp_path)
    assert json.loads(result.stdout)["hard_from"] == pytest.approx(1)


class Lecturer:
    """Knows only what is on the screen, and works the real mouse and keys."""

    def __init__(self, screen, home, processes):
        self.screen, self.home, self._processes = screen, home, processes
        self.env, self.x = environment(home, DISPLAY=screen.display), screen.xdotool
        self.wait_for_window, self.positive_side = screen.wait_for_window, screen.positive_side

    def start(self, *command):
        process = self._processes.enter_context(running(command, env=self.env, cwd=self.home))
        return psutil.Process(process.pid)

    def name_the_export(self, name):
        self.wait_for_window("^Export")
        self.x("key", "ctrl+a", "type", self.home / name)
        self.x("key", "Return")
        wait_for((self.home / name).exists, name)
        self.wait_for_window()
        return (self.home / name).read_bytes()

    def log(self):
        return (self.home / ".local/share/MarginLab/MarginLab/marginlab.log").read_text()


@pytest.fixture
def lecturer(tmp_path):
    with xvfb(tmp_path) as screen, ExitStack() as processes:
        lecturer = Lecturer(screen, tmp_path / "home", processes)
        lecturer.start("openbox")
        wait_for(lambda: screen.xdotool("get_num_desktops"), "the window manager")
        yield lecturer
        screen.save(tmp_path / "last-screen.png")


def test_a_click_is_solved_in_the_worker_and_exported(marginlab, folder, lecturer):
    y = np.resize([1, -1], 30)
    X = np.random.default_rng(0).normal(size=(30, 2)) + np.outer(y, [1, -1])
    np.savetxt(lecturer.home / "points.txt", np.column_stack([X, y]), "%.3f")
    # The window leaves a method as slow as this one to the worker.
    program = lecturer.start(*marginlab, "points.txt", "--method", "trust-constr")
    lecturer.wait_for_window("^points.txt")
    corner = wait_for(lecturer.positive_side, "the first solution")[-1]

    workers = [child for child in program.children() if "--multiprocessing-fork" in child.cmdline()]
    assert {worker.exe() for worker in workers} == {str(folder / "marginlab")}
    try:
        for worker in workers:
            worker.suspend()
        lecturer.x("mousemove", corner[0] - 10, corner[1] - 130, "click", 3)  # above the notice
        wait_for(lambda: not lecturer.positive_side(), "the solution to go out of date")
    finally:
        for worker in workers:
            worker.resume()
    wait_for(lecturer.positive_side, "the worker's answer")

    lecturer.x("key", "ctrl+shift+e")
    _, *rows = csv.reader(lecturer.name_the_export("table.csv").decode().splitlines())
    x1, x2, labels, alpha = ([float(row[column]) for row in rows] for column in (1, 2, 3, 5))
    assert labels == [*y, -1]
    expected = solve(Problem(np.column_stack([x1, x2]), labels, C=1))
    assert alpha == pytest.approx(expected.alpha, abs=1e-9)

    # Of this system's libraries, it has used only those that every Linux desktop has.
    loaded = {Path(m.path) for each in (program, *workers) for m in each.memory_maps()}
    foreign = {p.name for p in loaded if ".so" in p.suffixes and not p.is_relative_to(folder)}
    assert not [n for n in foreign if not re.match(r"ld-|lib(c|m|dl|pthread|rt|util|xcb)\.", n)]
    assert lecturer.log() == ""


def test_a_lesson_a_figure_the_tabs_and_the_manual(marginlab, lecturer):
    x, screen = lecturer.x, lecturer.screen
    lecturer.start(*marginlab)
    lecturer.wait_for_window()
    wait_for(lecturer.positive_side, "the first solution")
    for number in range(1, 10):
        before = screen.pixels.copy()
        x("key", f"alt+{number}")
        wait_for(lambda before=before: (screen.pixels != before).sum() > 2000, f"tab {number}")

    lesson = load_lesson(ROOT / "resources/lessons/lecture-a.marginlesson")
    first, *steps = (slide for slide in lesson.slides if slide.title)
    x("key", "alt+l", "a")
    lecturer.wait_for_window(re.escape(first.title))
    for step in steps:
        x("key", "shift+Next")
        lecturer.wait_for_window(re.escape(step.title))

    x("key", "ctrl+e")
    lecturer.wait_for_window("^Figure Size")
    x("key", "Return")
    assert lecturer.name_the_export("slide.png").startswith(b"\x89PNG")
    x("key", "F1")
    lecturer.wait_for_window("Manual")
    assert lecturer.log() == ""


def test_it_follows_a_dark_desktop(marginlab, lecturer):
    (lecturer.home / ".config").mkdir(exist_ok=True)
    (lecturer.home / ".config/kdeglobals").write_text("[General]\nColorScheme=BreezeDark\n")
    lecturer.env |= {"XDG_CURRENT_DESKTOP": "KDE", "KDE_SESSION_VERSION": "6"}
    lecturer.start(*marginlab)
    wait_for(lambda: len(lecturer.screen.where(DARK.panel, step=4)) > 1000, "the dark theme")


def test_its_launcher_opens_a_scene_by_double_click(folder, lecturer):
    home = lecturer.home
    (home / "points.txt").write_text(FOUR_POINTS)
    for words in (["export", "points.txt", "séance 1.marginlab"], ["launcher"]):
        assert run([folder / "marginlab", *words], home).returncode == 0
    subprocess.run(["gio", "open", home / "séance 1.marginlab"], env=lecturer.env, check=True)
    lecturer.wait_for_window("^séance 1.marginlab")
    wait_for(lecturer.positive_side, "the solution")
    lecturer.x("key", "ctrl+q")
    wait_for(lambda: not lecturer.positive_side(), "the window to close")
