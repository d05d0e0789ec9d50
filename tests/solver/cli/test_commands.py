"""The public command line."""

import os
import re
import subprocess

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from marginlab.solver import Kernel
from marginlab.solver.basics.version import VERSION
from marginlab.solver.cli import arguments
from marginlab.solver.files.scenefile import load_scene, save_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.families import sample_with_signs
from tests.program import FOUR_POINTS, FROM_CHECKOUT

FILES = {
    "square.csv": "0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n",
    "xor.csv": "0,0,-1\n1,1,-1\n0,1,1\n1,0,1\n",
    "one.csv": "0.5,0,1\n2.5,2,1\n",
    "pets.csv": "mass,age,height,kind\n1,9,0,cat\n3,8,0,-dog\n5,7,2,bird\n7,6,,cat\n9,5,4,-dog\n",
}
ROLES = ("feature", "feature", "label")
SQUARE = Scene.of([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1])


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def test_the_json_of_an_optimum_and_no_qt(marginlab):
    done = marginlab("solve", "square.csv", "--hard", "--json", python=["-X", "importtime"])
    points = done.json.pop("points")
    assert done.json == {
        "status": "optimal",
        "type": "c-svc",
        "w": approx([1, -1]),
        "b": approx(-1),
        "margin": approx(0.5**0.5),
        "primal_objective": approx(1),
        "dual_objective": approx(1),
        "b_range": approx([-1, -1]),
        "alpha_unique": True,
        "train": {"errors": 0, "count": 4}
        | dict.fromkeys(("accuracy", "precision", "recall", "f1", "auc"), 1),
        "test": None,
        "predictions": [],
        "columns": [{"name": f"column {n}", "role": role} for n, role in enumerate(ROLES, 1)],
        "scaling": None,
    }
    assert {key: [point[key] for point in points] for key in points[0]} == {
        "x": SQUARE.data.X.tolist(),
        "y": [-1, -1, 1, 1],
        "alpha": approx([0.5, 0.5, 1, 0]),
        "xi": [0, 0, 0, 0],
        "support": [True, True, True, False],
        "role": ["on the margin"] * 3 + ["beyond the margin"],
        "f": approx([-1, -1, 1, 2]),
    }
    assert "solver.pipeline" in done.stderr
    assert not re.search(r"PySide|pyqtgraph|\| +gui", done.stderr)


@pytest.mark.parametrize(
    ("options", "work"),
    [
        ([], "SLSQP took .* on the dual"),
        (["--formulation", "primal", "--method", "trust-constr"], "trust-constr .* the primal"),
        (["--method", "smo"], "SMO took"),
    ],
)
def test_the_text_names_the_route_even_in_an_ascii_terminal(options, work, marginlab):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = marginlab("solve", "square.csv", "--hard", "--fractions", *options, env=ascii_only)
    assert re.search(work, done.stdout)
    assert re.search(r"^w +\(1, −1\)\nb +−1$", done.stdout, re.MULTILINE)
    assert re.search(r"^1 +0 +0 +−1 +1 +1/2 +0 +yes +on the margin$", done.stdout, re.MULTILINE)
    assert "x₁ is column 1" in done.stderr


def test_not_separable(marginlab):
    data = marginlab("solve", "xor.csv", "--hard", "--json", status=3).json
    assert (data["status"], data["w"], data["b"]) == ("not_separable", None, None)
    assert data["witness"]["point"] == approx([0.5, 0.5])
    assert [point["alpha"] for point in data["points"]] == [None] * 4


def test_not_certified(marginlab, tmp_path):
    """Wide bumps separate so many mixed points only by cancelling to hundreds of digits."""
    np.savetxt(
        tmp_path / "mixed.txt", np.column_stack(sample_with_signs(Recipe("overlapping"), 1500))
    )
    options = ["--hard", "--kernel", "rbf", "--gamma", "0.1"]
    data = marginlab("solve", "mixed.txt", *options, "--json", status=4).json
    assert (data["status"], data["b"], len(data["points"])) == ("not_certified", None, 1500)
    assert "Use a soft margin" in marginlab("solve", "mixed.txt", *options, status=4).stdout


def test_c_is_1_by_default_and_w_0_has_no_margin(marginlab):
    data = marginlab("solve", "xor.csv", "--json").json
    assert (data["w"], data["margin"], data["b_range"]) == ([0, 0], None, approx([-1, 1]))
    assert [(point["alpha"], point["xi"]) for point in data["points"]] == [(1, approx(1))] * 4


@pytest.mark.parametrize(
    "kernel", [{"kernel": "poly", "degree": 3, "gamma": 0.5, "coef0": 2}, {"kernel": "rbf"}]
)
def test_kernels_are_as_in_scikit_learn(kernel, marginlab):
    options = [word for key, value in kernel.items() for word in (f"--{key}", value)]
    data = marginlab("solve", "square.csv", "--C", "2,5", "--json", *options).json
    peer = SVC(C=2.5, tol=1e-9, **{"gamma": 1} | kernel).fit(SQUARE.data.X, SQUARE.training.y)
    assert data["w"] is None
    assert data["b"] == approx(peer.intercept_[0], abs=1e-5)


def test_choosing_columns_and_classes(marginlab):
    question = marginlab("path", "pets.csv", status=2).stderr
    assert all(part in question for part in ("3 (height)", "“cat”", "--positive"))

    options = ["--features", "height,1", "--label", "kind", "--positive", "-dog", "--json"]
    done = marginlab("solve", "pets.csv", *options)
    points = [(*point["x"], point["y"]) for point in done.json["points"]]
    assert points == [(0, 1, -1), (0, 3, 1), (2, 5, -1), (4, 9, 1)]
    assert "Skipped line 5" in done.stderr

    done = marginlab("solve", "pets.csv", *options, "--negative", "cat", "--standardize")
    X = np.array([point["x"] for point in done.json["points"]])
    assert (len(X), X.mean(axis=0), X.std(axis=0)) == (3, approx([0, 0]), approx([1, 1]))


def test_a_scenes_settings_are_the_defaults(marginlab, tmp_path):
    scene = Scene.of(
        SQUARE.data.X,
        SQUARE.training.y,
        hard=True,
        C=7,
        method="smo",
        kernel=Kernel("rbf", gamma=3),
    )
    save_scene(scene, tmp_path / "a.marginlab")
    marginlab("export", "a.marginlab", "b.marginlab")
    assert load_scene(tmp_path / "b.marginlab").same_as(scene)

    options = ["--C", "2", "--formulation", "primal", "--kernel", "linear", "--coef0", "4"]
    done = marginlab("export", "b.marginlab", "c.marginlab", *options)
    changed = Scene.of(
        SQUARE.data.X, SQUARE.training.y, C=2, formulation="primal", kernel=Kernel(gamma=3, coef0=4)
    )
    assert load_scene(tmp_path / "c.marginlab").same_as(changed)
    assert "--coef0 has no effect" in done.stderr
    assert "for data files" in marginlab("solve", "a.marginlab", "--label", "1", status=2).stderr


def test_a_reopened_scene_or_table_gives_the_identical_table(marginlab):
    original = marginlab("solve", "square.csv", "--C", "0.3", "--json").json
    for name, options in (("s.marginlab", []), ("t.csv", ["--C", "0.3"])):
        marginlab("export", "square.csv", name, "--C", "0.3")
        assert marginlab("solve", name, "--json", *options).json["points"] == original["points"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.tex", r"\begin{longtable}"), ("p.libsvm", "-1 1:2.0 2:2.0\n"), ("s.py", "C = np.inf")],
)
def test_export_goes_by_the_extension(name, content, marginlab, tmp_path):
    marginlab("export", "square.csv", name, "--hard")
    assert content in (tmp_path / name).read_text(encoding="utf-8")


def test_a_table_without_an_optimum_has_the_points_and_status_3(marginlab, tmp_path):
    assert "Not separable" in marginlab("export", "xor.csv", "t.csv", "--hard", status=3).stderr
    assert "4,1,0,1,,,,,\n" in (tmp_path / "t.csv").read_text(encoding="utf-8")


def test_a_figure_needs_no_display(marginlab, tmp_path):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {key: value for key, value in os.environ.items() if key not in screens}
    marginlab("export", "square.csv", "f.png", "--size", "640x480", env=bare)
    size = np.frombuffer((tmp_path / "f.png").read_bytes()[16:24], ">u4")
    assert size.tolist() == [640, 480]


def test_path(marginlab, tmp_path):
    (tmp_path / "two.csv").write_text("0,0,-1\n2,0,1\n")
    assert marginlab("path", "two.csv", "--json").json["breakpoints"] == approx([0.5])
    assert "From C = 1 on" in marginlab("path", "square.csv").stdout


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
def test_data_from_a_pipe(marginlab):
    done = marginlab("solve", "/dev/stdin", "--hard", "--json", input=FILES["square.csv"])
    assert done.json["w"] == approx([1, -1])


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("solve absent.csv --json", "absent.csv: It cannot be read"),
        ("solve one.csv --json", "only one class"),
        ("solve square.csv --hard --C 1", "not allowed with"),
        ("solve square.csv --C -1e-3", "greater than 0"),
        ("solve square.csv --formulation primal --method smo", "only the dual"),
        ("solve square.csv --kernel poly --degree 1.5", "whole number"),
        ("path square.csv --kernel rbf", "linear kernel"),
        ("export square.csv t.doc", "must end in one of .png"),
        ("export square.csv ./square.csv", "overwrite its own data"),
        ("export square.csv absent/t.csv", "Cannot write"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(words, complaint, marginlab, tmp_path):
    assert complaint in marginlab(*words.split(), status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("solve", "required: FILE"),
        ("export a.csv", "required: OUT"),
        ("solve a.csv --C nan", "not a number"),
        ("solve a.csv --method newton", "invalid choice"),
        ("solve a.csv --stand", "unrecognized"),
        ("export a.csv f.png --size 5x5", "like 1920x1080"),
        ("slove a.csv", "solve"),
        ("--json solve a.csv", "before the options"),
    ],
)
def test_bad_usage(words, complaint, capsys):
    with pytest.raises(SystemExit, match="2"):
        arguments.parse(words.split())
    assert complaint in capsys.readouterr().err


def test_version_and_help(marginlab):
    assert marginlab("--version").stdout == f"MarginLab {VERSION}\n"
    overview = marginlab("--help").stdout
    assert all(f"marginlab {command}" in overview for command in arguments.COMMANDS)
    assert "3 not separable" in marginlab("solve", "--help").stdout


def test_a_reader_that_stops_early_is_no_error(tmp_path):
    (tmp_path / "points.txt").write_text(FOUR_POINTS)
    command, pipe = [*FROM_CHECKOUT, "solve", "points.txt"], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read() and process.wait() == 0
