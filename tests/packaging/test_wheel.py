"""Builds the wheel, installs it in a new environment, and uses it from another folder."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from marginlab.solver.basics.version import VERSION
from tests.program import FOUR_POINTS, ROOT, linux_only, run, scripted

pytestmark = linux_only


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The environment. It borrows the dependencies from this one, so nothing is downloaded."""
    work = tmp_path_factory.mktemp("wheel")
    source, prefix = work / "source", work / "installé 100%"
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, source, ignore=litter)
    venv.create(prefix, symlinks=True)
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-index", "--no-deps"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", work, source], check=True
    )
    wheel = work / f"marginlab-{VERSION}-py3-none-any.whl"
    subprocess.run([*pip, "--python", prefix, "install", *offline, wheel], check=True)
    (site(prefix) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    return prefix


def site(prefix):
    return next(prefix.glob("lib/*/site-packages"))


def files_in(root):
    found = (root.glob(f"{folder}/**/*") for folder in ("gui", "solver", "resources", "docs"))
    files = (file for each in found for file in each if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(root) for file in files if not file.name.startswith(".")}


def test_it_is_one_package_and_nothing_is_left_out(prefix):
    top = {path.name for path in site(prefix).iterdir()}
    assert top == {"marginlab", f"marginlab-{VERSION}.dist-info", "dependencies.pth"}
    assert files_in(site(prefix) / "marginlab") == files_in(ROOT)
    assert not (site(prefix) / "marginlab/tests").exists()


def test_the_command_line_works_from_another_folder(prefix, tmp_path):
    marginlab = prefix / "bin/marginlab"
    (tmp_path / "points.txt").write_text(FOUR_POINTS)
    assert run([marginlab, "--version"], tmp_path).stdout == f"MarginLab {VERSION}\n"
    solved = run([marginlab, "solve", "points.txt", "--hard", "--json"], tmp_path)
    assert json.loads(solved.stdout)["w"] == pytest.approx([1, -1])
    assert run([marginlab, "export", "points.txt", "figure.png"], tmp_path).returncode == 0
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")

    assert run([marginlab, "launcher"], tmp_path).returncode == 0
    entry = (tmp_path / ".local/share/applications/marginlab.desktop").read_text()
    assert str(site(prefix) / "marginlab/main.py").replace("%", "%%") in entry


def test_the_solver_can_be_imported(prefix, tmp_path):
    code = "from marginlab.solver import *; print(solve(Problem([[0, 0], [2, 0]], [-1, 1])).b)"
    assert float(run([prefix / "bin/python", "-c", code], tmp_path).stdout) == pytest.approx(-1)


def test_the_window_has_its_worker_its_lessons_and_its_manual(prefix, tmp_path):
    body = """
        import functools, json
        from PySide6.QtTest import QTest
        from marginlab import gui, solver
        from marginlab.gui.menus.help import ManualWindow
        from marginlab.gui.jobs.background import JobRunner

        task, answers = JobRunner(window.document.solver.worker), []
        task.done.connect(answers.append)
        job = functools.partial(solver.solve, window.document.scene.problem())
        task.start(job, try_on_gui_thread=False)
        while task.busy:
            QTest.qWait(20)
        for menu in ("lessons", "help"):
            window.menus[menu].actions()[0].trigger()
        pages = window.findChild(ManualWindow).contents.count()
        print(json.dumps([gui.__file__, answers[0].b, len(window.lessons.lesson.sections), pages]))
    """
    command = scripted([prefix / "bin/python", prefix / "bin/marginlab"], tmp_path, body)
    result = run(command, tmp_path, QT_QPA_PLATFORM="offscreen")
    assert result.returncode == 0, result.stderr
    module, b, steps, pages = json.loads(result.stdout)
    assert module.startswith(str(prefix))
    assert b == pytest.approx(-1)
    assert steps > 1
    assert pages == len(list(ROOT.glob("docs/*.md")))


def test_every_module_can_be_imported_and_none_takes_a_users_name(prefix, tmp_path):
    (tmp_path / "solver.py").write_text("MINE = True\n")
    code = "import marginlab.gui.state.document, solver; print(solver.MINE)"
    assert run([prefix / "bin/python", "-c", code], tmp_path).stdout == "True\n"


@pytest.mark.parametrize("first", ["solver", "gui", "marginlab.solver"])
def test_a_checkouts_short_names_are_the_same_modules(first, tmp_path):
    code = f"""if True:
        import sys; sys.path.insert(0, {str(ROOT)!r}); import {first}
        import solver.problem, marginlab.solver.problem, gui.state.history
        from solver import Problem
        from marginlab.gui.state import history
        print(solver is marginlab.solver, solver.problem is marginlab.solver.problem,
              Problem is marginlab.solver.Problem, history is gui.state.history)
    """
    assert run([sys.executable, "-c", code], tmp_path).stdout == "True True True True\n"
