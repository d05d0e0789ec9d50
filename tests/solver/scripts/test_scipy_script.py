"""The take-home script is run, and must print what the solver found."""

import ast
import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris

from marginlab.solver import InputError, Kernel, solve
from marginlab.solver.kernels import FAMILIES, RBFKernel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import DisplayNames, Scene
from marginlab.solver.scripts.scipy_script import MAX_SINGLE_QP, scipy_script
from tests import families
from tests.families import sample_with_signs
from tests.texts import with_names

SQUARE = Scene.of([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1], hard=True)
BOTH = pytest.mark.parametrize("formulation", ["primal", "dual"])


def script_of(scene):
    return scipy_script(scene, solve(scene.problem()).optimum)


@pytest.fixture
def run(capsys):
    def run(scene):
        exec(script_of(scene), {})
        return capsys.readouterr().out

    return run


def printed(output, name):
    line = re.search(rf"^{name} = \(?(.*?)\)?$", output, re.MULTILINE)
    return line and np.array(line[1].split(","), float)


def assert_same_line(scene, output):
    """Compared by what f makes of the points, so that the units do not matter."""
    best = solve(scene.problem())
    w, [b], centre = printed(output, "w"), printed(output, "b"), scene.data.X.mean(axis=0)
    size = np.abs((scene.data.X - centre) @ best.w).max() or 1
    # SLSQP stops when the dual's value does, and that is rounded by eps (Σ α‖x‖)². Near the
    # optimum the value is square in w's error, so where within this it stops depends on the BLAS.
    lengths = np.linalg.norm(scene.data.X - centre, axis=1)
    blur = np.finfo(float).eps ** 0.5 * (best.alpha @ lengths) * (scene.model.formulation == "dual")
    assert np.abs((scene.data.X - centre) @ (w - best.w)).max() <= max(
        1e-4 * size, blur * lengths.max()
    )
    assert abs(b - best.b) <= max(
        1e-4 * (1 + np.abs(best.w) @ np.abs(centre)), blur * np.abs(centre).sum()
    )
    assert "agrees with the certified" in output and "WARNING" not in output


@BOTH
def test_it_runs_alone_and_is_short(formulation, tmp_path):
    script = script_of(SQUARE.but(formulation=formulation))
    (tmp_path / "svm.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-I", "-W", "error", "svm.py"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert [*printed(output, "w"), *printed(output, "b")] == pytest.approx([1, -1, -1])
    assert f"solved in the {formulation}" in script
    assert len(script.splitlines()) < 60
    imported = re.findall(r"^\s*(?:from|import) (\w+)", script, re.MULTILINE)
    assert set(imported) == {"numpy", "scipy"}


@BOTH
@pytest.mark.parametrize(
    "family",
    [
        *families.CLASSROOM,
        families.grid,
        families.one_line,
        families.both_labels,
        families.rare_point,
        families.far_away,
        families.age_and_salary,
    ],
)
def test_awkward_data(family, formulation, run):
    compared = 0
    for seed in range(8):
        X, y, C = family(np.random.default_rng(seed))
        scene = Scene.of(X[:50], y[:50], hard=C is None, C=C or 1, formulation=formulation)
        if solve(scene.problem()).optimum and "trust few digits" not in script_of(scene):
            assert_same_line(scene, run(scene))
            compared += 1
    assert compared >= 3


@BOTH
def test_b_is_the_middle_of_its_range(formulation, run):
    scene = Scene.of([[0, 0], [1, 0]], [-1, 1], C=0.01, formulation=formulation)
    low, high = solve(scene.problem()).optimum.b_range
    assert high - low > 0.01
    assert printed(run(scene), "b") == pytest.approx([(low + high) / 2])


@pytest.mark.parametrize(("formulation", "hard"), [("dual", False), ("primal", True)])
def test_many_points_are_solved_in_rounds(formulation, hard, run):
    X, y = families.blobs(np.random.default_rng(0), 600, apart=4 if hard else 1)
    scene = Scene.of(X, y, hard=hard, formulation=formulation)
    assert_same_line(scene, run(scene))
    assert "solved in the dual" in script_of(scene)


def test_rounds_end_where_w_is_0(run):
    X = np.random.default_rng(0).normal(size=(400, 2))
    scene = Scene.of(X, np.where(np.arange(400) % 10, -1, 1))
    assert not solve(scene.problem()).w.any()
    assert_same_line(scene, run(scene))


@pytest.mark.parametrize(
    ("formulation", "n"), [("primal", 30), ("dual", 30), ("dual", MAX_SINGLE_QP + 1)]
)
@pytest.mark.parametrize(
    "kernel",
    [
        Kernel("rbf", gamma=np.float64(0.7)),
        Kernel("poly", degree=3, gamma=0.5, coef0=2),
        Kernel("transform", phi="ln(1 + x₁²) + 2x; exp(−x2)·π + 1e-3 e # note"),
        Kernel("transform", phi="x1 x2; 1"),
    ],
    ids=lambda kernel: kernel.name,
)
def test_kernels(kernel, formulation, n, run):
    scene = Scene.of(*sample_with_signs(Recipe("moons"), n), formulation=formulation, kernel=kernel)
    best, output = solve(scene.problem()).optimum, run(scene)
    assert printed(output, "b") == pytest.approx([best.b], abs=1e-4)
    if kernel.name == "transform":
        assert printed(output, "w") == pytest.approx(best.boundary.weights, abs=1e-4)
    else:
        assert printed(output, "w") is None


@pytest.mark.parametrize(("formulation", "n"), [("primal", 20), ("dual", 20), ("dual", 800)])
def test_without_a_hard_margin_it_prints_no_line(formulation, n, run, capsys):
    scene = Scene.of(
        *families.blobs(np.random.default_rng(0), n, 0.2), hard=True, formulation=formulation
    )
    with pytest.raises(SystemExit, match="no hard margin"):
        run(scene)
    assert not capsys.readouterr().out


def test_only_extreme_units_get_a_caution():
    soft = SQUARE.but(hard=False)
    assert "trust few digits" not in script_of(soft)
    assert "trust few digits" in script_of(soft.but(X=soft.data.X * 1e-6))


def test_names_are_never_code():
    names = DisplayNames('"""\nprint(1)', "a\rexit()\\", "\x00\u2028{C}", "# coding: utf-7 +AAo-x")
    script = script_of(with_names(SQUARE, names))
    assert "print(1)" in script
    assert ast.dump(ast.parse(script.encode())) == ast.dump(ast.parse(script_of(SQUARE)))


def test_one_class_is_refused():
    with pytest.raises(InputError, match="both classes"):
        script_of(SQUARE.without_rows([0, 1]))


def test_it_says_when_scipy_stops_short(capsys):
    X, kind = load_iris(return_X_y=True)
    scene = Scene.of(X[50:, 2:], 2.0 * kind[50:] - 3, kernel=Kernel("poly", degree=5))
    best, variables = solve(scene.problem()).optimum, {}
    exec(scipy_script(scene, best), variables)
    close = np.allclose(scene.training.y * variables["f"], best.margins, rtol=1e-3, atol=1e-3)
    output = capsys.readouterr().out
    assert ("agrees" in output, "Certified: 2 errors" in output) == (close, not close)


@pytest.mark.parametrize("hard", [True, False])
def test_a_result_that_is_not_the_certified_one_is_reported(hard, capsys):
    script = script_of(SQUARE.but(hard=hard, C=10))
    exec(script.replace('"maxiter": 500', '"maxiter": 1'), {})
    output = capsys.readouterr().out
    assert "WARNING: this differs" in output and "agrees" not in output
    assert "Certified: 0 errors, b = -1, w = (1, -1)." in output


def test_without_a_certified_result_it_says_so(capsys):
    exec(scipy_script(SQUARE, None), {})
    assert "no certified result" in capsys.readouterr().out


@BOTH
def test_a_zero_is_printed_as_one(formulation, run):
    X, y = [[1, 3], [1, -1], [-1, 2], [-3, 2]], [1, 1, -1, -1]
    assert "w = (1, 0)\nb = 0\n" in run(Scene.of(X, y, hard=True, formulation=formulation))


def test_an_unknown_kernel_is_not_exported_as_another(monkeypatch):
    monkeypatch.setitem(FAMILIES, "laplace", RBFKernel)
    with pytest.raises(InputError, match="laplace"):
        script_of(SQUARE.but(kernel=Kernel("laplace")))


@pytest.mark.parametrize("d", [1, 5])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"formulation": "primal"},
        {"bias": False},
        {"loss": "squared", "class_weights": (3, 0.5)},
        {"balanced": True, "kernel": Kernel("rbf", gamma=0.5)},
        {"kernel": Kernel("transform", phi="1; x; x^2; exp(x/4)")},
        {"kernel": Kernel("custom", formula="exp(-dist) + dot"), "formulation": "primal"},
    ],
)
def test_any_features_and_every_variant(d, settings, run):
    y = np.where(np.arange(30) % 3, 1, -1)
    scene = Scene.of(np.random.default_rng(d).normal(size=(30, d)) + y[:, None] / 2, y, **settings)
    held_out = scene.but(data=scene.data.with_use(np.arange(4), Use.TEST))
    assert "agrees with the certified" in run(held_out)


@pytest.mark.parametrize("n", [24, MAX_SINGLE_QP + 10])
@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=0.5)], ids=lambda k: k.name)
@pytest.mark.parametrize("kind", ["nu-svc", "epsilon-svr", "nu-svr", "one-class"])
def test_every_kind_of_svm(kind, kernel, n, run):
    X, y = sample_with_signs(Recipe("moons"), n)
    labels = {"nu-svc": y, "one-class": None}.get(kind, 50 + np.sin(X[:, 0]) + y)
    scene = Scene.of(X + 2, labels, type=kind, kernel=kernel, nu=0.55, C=2)
    best, output = solve(scene.problem()).optimum, run(scene)
    assert "agrees with the certified" in output
    assert printed(output, "b") == pytest.approx([best.b], rel=1e-4, abs=1e-4)
    if kernel.is_linear:
        assert printed(output, "w") == pytest.approx(best.w, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("labels", "settings"),
    [
        ([1, 2, 1.5, 2], {"type": "epsilon-svr", "epsilon": 1}),
        ([1e6, 3e6, 2e6, 7e6], {"type": "epsilon-svr", "C": 1e6}),
        ([-1, 1, -1, 1], {"type": "nu-svc", "nu": 1}),
        (None, {"type": "one-class", "nu": 1}),
    ],
)
def test_degenerate_answers_of_the_other_kinds(labels, settings, run):
    assert "agrees with the certified" in run(Scene.of([[1], [2], [3], [4]], labels, **settings))


def test_the_rest_may_have_several_weights(run):
    scene = example_scene(Recipe("three", 24, noise=1)).but(
        class_weights=(1, 0.2, 5), multiclass="ovr"
    )
    assert "agrees with the certified" in run(scene)


def test_a_nu_that_gives_no_classifier_is_refused():
    scene = example_scene(Recipe("overlapping", 40)).but(type="nu-svc", nu=0.02)
    optimum = solve(scene.problem()).optimum
    assert optimum.rho_range == (0, 0)
    with pytest.raises(InputError, match="ρ = 0"):
        scipy_script(scene, optimum)
