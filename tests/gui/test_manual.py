"""Runs the commands and the examples of the manual and the README, as they are printed."""

import json
import re
import shlex
import sys

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import load_iris

from marginlab.gui.layers import stack
from marginlab.gui.menus.help import PAGE_ORDER
from marginlab.solver import Kernel, Problem, kernels, solve
from marginlab.solver.cli import arguments
from marginlab.solver.files.scenefile import load_scene
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.tabs import TABS
from tests.gui.plot_text import texts
from tests.gui.user import RIGHT
from tests.program import FOUR_POINTS, FROM_CHECKOUT, ROOT, run, run_in_process

FILES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {file.stem: file.read_text("utf-8") for file in FILES}


def blocks(language, *pages):
    """The fenced blocks in that language, on these pages or on all."""
    text = "\n".join(PAGES[page] for page in pages or PAGES)
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [code for name, code in found if name == language]


def write_table(path, *rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")


@pytest.fixture
def folder(tmp_path):
    """Holds every file that the commands read."""
    (tmp_path / "points.csv").write_text(FOUR_POINTS)
    iris = load_iris()
    flowers = zip(*iris.data.T, iris.target_names[iris.target], strict=True)
    write_table(tmp_path / "flowers.csv", [*iris.feature_names, "species"], *flowers)
    data = example_scene(Recipe("moons", size=50)).data
    rows = np.column_stack([data.X, data.labels])
    write_table(tmp_path / "train.csv", ["a", "b", "label"], *rows[:40])
    write_table(tmp_path / "test.csv", ["a", "b", "label"], *rows[40:])
    write_table(tmp_path / "new.csv", ["a", "b"], *data.X[40:])
    write_table(tmp_path / "prices.csv", ["area", "price"], *data.X)
    write_table(tmp_path / "class.csv", ["id"], ["007"])
    write_table(tmp_path / "answers.csv", ["id", "b"], ["007", 1])
    (tmp_path / "week3.marginlesson").write_text(blocks("json", "lesson-format")[0], "utf-8")
    return tmp_path


COMMAND_BLOCKS = [code for code in blocks("") if re.search("^marginlab ", code, re.MULTILINE)]


@pytest.mark.parametrize("block", COMMAND_BLOCKS, ids=lambda code: "-".join(code.split()[1:3]))
def test_the_commands_succeed(block, folder, app, home):
    for line in block.splitlines():
        program, *words = shlex.split(line.partition(" > ")[0])
        assert program == "marginlab"
        before = set(folder.iterdir())
        if words != ["launcher"]:
            done = run_in_process(words, folder)
        elif sys.platform == "linux":
            done = run([*FROM_CHECKOUT, *words], home)
        else:
            pytest.skip("it would change the real desktop")
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        assert done.stdout or set(folder.iterdir()) > before, line


def test_the_developers_commands_name_what_exists():
    """They start the window, the tests or a build, so they cannot run inside a test."""
    lines = re.findall(r"(?:uv run|\.ci/)[^`\n]*", "\n".join(PAGES.values()))
    paths = re.findall(r"\.ci/[\w-]+|[\w/]+\.py\b|tests/[\w/.]+", "\n".join(lines))
    modules = re.findall(r"python -m ([\w.]+)", "\n".join(lines))
    assert paths and modules
    paths += [name.replace(".", "/") + ".py" for name in modules]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def executed(code):
    names = {"__name__": "example"}
    exec(code, names)
    return names


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_the_python_examples_run(code):
    assert len(executed(code)) > 2


def test_the_solvers_example_finds_the_first_screens_answer():
    solution = executed(blocks("python", "command-line")[0])["solution"]
    assert [*solution.w, solution.b] == pytest.approx([1, -1, -1])


def test_the_example_overlay_view_and_kernel_work(new_user, monkeypatch):
    names = executed("\n".join(blocks("python", "architecture")))
    stack.LAYERS.append(names["Origin"])
    try:
        user = new_user()
        user.menu("Overlays", "Origin")
        assert "origin" in texts(user)
    finally:
        stack.LAYERS.remove(names["Origin"])
    view = names["BiasView"](user.document)
    view.listing = names["LISTING"]
    view.refresh()
    assert view.label.text() == "b = −1.0000"
    monkeypatch.setitem(kernels.FAMILIES, "cubes", names["Cubes"])
    optimum = solve(Problem([[0], [2]], [-1, 1], kernel=Kernel("cubes"))).optimum
    assert optimum.margin == pytest.approx(4)


def test_the_example_scene_opens(tmp_path):
    (text,) = blocks("json", "file-formats")
    (path := tmp_path / "two.marginlab").write_text(text, "utf-8")
    assert len(load_scene(path).data) == len(json.loads(text)["points"])


def test_every_option_is_documented():
    options = {
        name
        for command in arguments.COMMANDS
        for action in arguments._build_parser(command)._actions
        for name in action.option_strings
    }
    assert options - {"-h"} == set(re.findall(r"--[A-Za-z][\w-]*", PAGES["command-line"]))


def test_every_overlay_and_view_has_a_picture_and_no_picture_is_unused():
    wanted = {f"overlay-{layer.name}.png" for layer in stack.LAYERS if layer.name}
    wanted |= {f"{name}-{view}.png" for name, tab in TABS.items() for view in tab.views}
    shown = set(re.findall(r"images/([\w-]+\.\w+)", "\n".join(PAGES.values())))
    assert wanted <= shown == {file.name for file in ROOT.glob("docs/images/*")}


def test_every_overlay_and_view_has_two_sentences():
    rows = re.findall(
        r"^\| !\[.*?\| \*\*.*?\*\*.*?\. (.*) \|$",
        PAGES["overlays"] + PAGES["study-views"],
        re.MULTILINE,
    )
    assert len(rows) == (PAGES["overlays"] + PAGES["study-views"]).count("![")
    assert [text for text in rows if len(re.split(r"\. ", text)) != 2] == []


def test_the_glossarys_names_are_scikit_learns():
    X, y = [[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1]
    peers = [svm.SVC(kernel="linear", tol=1e-9).fit(X, y), svm.SVR(), svm.NuSVC()]
    table = PAGES["glossary"].partition("## Terms")[0]
    cells = [line.split("|")[3] for line in table.splitlines() if line.startswith("|")]
    names = set(re.findall(r"`(\w+)`", "".join(cells))) - {"X", "y"}
    assert names and all(any(hasattr(peer, name) for peer in peers) for name in names)
    ours, peer = solve(Problem(X, y, C=1)), peers[0]
    assert [*peer.coef_[0], *peer.intercept_] == pytest.approx([*ours.w, ours.b], abs=1e-6)
    assert peer.dual_coef_[0] == pytest.approx((ours.alpha * y)[peer.support_], abs=1e-6)


def test_the_readme_and_the_contents_list_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+)\.md", PAGES["README"]))
    assert linked == set(PAGE_ORDER) == set(PAGES) - {"README"}


def test_every_menu_path_exists(user):
    paths = set(re.findall(r"\*\*((?:File|Edit|View|Study|Lessons|Help) > .*?)\*\*", str(PAGES)))
    views = {(tab.title, view.title) for tab in TABS.values() for view in tab.views.values()}
    assert paths
    for path in paths:
        titles, menu = path.split(" > "), user.window.menuBar()
        for title in titles[:2] if tuple(titles[1:]) in views else titles:
            items = {each.text().replace("&", "").rstrip("…"): each for each in menu.actions()}
            assert title in items, path
            menu = items[title].menu()


def test_the_tutorial_can_be_followed(user):
    def hyperplane():
        return [*user.document.optimum.w, user.document.optimum.b]

    first = hyperplane()
    user.drag((3, 0), (3.4, 0))
    assert hyperplane() == pytest.approx(first)
    user.drag((2, 0), (1.5, 0))
    assert hyperplane() != pytest.approx(first)
    user.keys("Ctrl+Z")
    user.click((4, -0.4), RIGHT)
    assert user.document.solution.status == "not_separable"
    user.click(user.window.side.settings.margin.buttons["soft"])
    assert user.document.optimum.xi.any()
    user.menu("Examples", "Moons")
    user.choose(user.window.side.settings.kernel, "RBF")
    assert user.document.optimum.w is None
    user.menu("Lessons", "Lecture A")
    user.keys("PgDown")
    assert user.window.lessons.index == 1
