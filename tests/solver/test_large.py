"""The decomposition method, and what keeps a large kernel problem within its memory."""

import os
import signal
import subprocess
import weakref
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from numpy.random import default_rng
from pytest import approx
from scipy.spatial.distance import cdist

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.basics.progress import Cancelled, progress_listener
from marginlab.solver.engine import cholesky, gram_matrix, gram_space, large
from marginlab.solver.gram_blocks import GramBlocks
from marginlab.solver.learning.trained_model import train
from marginlab.solver.recent_gram import RecentGram
from marginlab.solver.scene.data import Data, default_feature_names
from marginlab.solver.scene.model import Model
from tests import families, judge
from tests.program import FROM_CHECKOUT, environment, linux_only

KERNELS = (
    Kernel("rbf", gamma=0.15),
    Kernel("rbf", gamma=1e-3),
    Kernel("custom", formula="exp(-dist)"),
    Kernel("poly", degree=8, gamma=0.02),
)
SETTINGS = [
    {"C": 0.01},
    {"C": 300},
    {"C": None},
    {"loss": "squared"},
    {"bias": False},
    {"weights": True},
    *({"type": type} for type in ("nu-svc", "epsilon-svr", "nu-svr", "one-class")),
]


def table(rng, n, kernel=KERNELS[0], duplicates=False, **settings):
    y = families.labels(rng, n)
    X = rng.normal(size=(n, 6)) + 0.5 * y[:, None]
    if "svr" in settings.get("type", ""):
        y = np.sin(X[:, 0]) + X[:, 1] + 0.2 * rng.normal(size=n)
    if duplicates:
        X[: n // 4] = X[-(n // 4) :]
        y[: n // 5] = y[-(n // 4) :][: n // 5]
    if settings.get("weights"):
        settings["weights"] = rng.uniform(0.2, 5, n)
    return Problem(X, y, kernel=kernel, **{"C": 3, "nu": 0.4} | settings)


def assert_optimal(solution):
    if solution.problem.type == "c-svc":
        judge.assert_kkt_of_variant(solution.problem, judge.gram(solution.problem), solution)
    else:
        judge.assert_kkt_of_kind(solution)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_it_gives_the_table_that_smo_gives(settings, seeds):
    for seed in seeds(5):
        hard, kernel = settings.get("C", 1) is None, KERNELS[seed % 5 % 4]
        if hard and kernel.gamma == 1e-3:  # this needs higher precision, which is slow
            continue
        problem = table(default_rng(seed), 330, kernel, seed % 5 > 2 and not hard, **settings)
        solution = solve(problem)
        assert solution.run.method == "decomposition" and solution.run.bits == 53
        assert_optimal(solution)
        judge.assert_same_table(solve(problem, method="smo"), solution, 1e-6)


@pytest.mark.parametrize(
    "settings",
    [{"C": 1e-4}, *({"type": type, "nu": 1} for type in ("nu-svc", "nu-svr", "one-class"))],
    ids=str,
)
def test_with_no_free_support_vector_b_is_still_an_interval(settings):
    problem = table(default_rng(0), 200, **settings | {"C": 1e-4})
    if problem.kind.task.has_classes:
        problem = problem.replace(y=np.where(problem.X[:, 0] > np.median(problem.X[:, 0]), 1, -1))
    solution = solve(problem)
    assert_optimal(solution)
    assert (solution.optimum.support == solution.optimum.bounded).all()
    judge.assert_same_table(solve(problem, method="smo"), solution, 1e-6)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
def test_a_small_nu_on_positions_with_both_labels_gives_w_0(kernel):
    problem = table(default_rng(0), 380, kernel, type="nu-svc", nu=0.05)
    solution = solve(problem.replace(X=problem.X.round()[:, :4]))
    assert_optimal(solution)
    assert (solution.optimum.norm, solution.b, solution.run.bits) == (0, 0, 53)


@pytest.mark.parametrize("type", ["c-svc", "nu-svr"])
def test_warm_starts_end_where_a_cold_solve_does(type):
    problem = table(default_rng(0), 700, Kernel("rbf", gamma=0.6), type=type)
    warm, nudged = solve(problem), problem.X.copy()
    nudged[0] += 1e-6
    assert solve(problem.replace(X=nudged), start=warm).run.reused
    others = (
        problem.replace(C=30),
        problem.replace(kernel=KERNELS[0]),
        problem.subset(slice(90, None)),
    )
    for edited in others:
        warm = solve(edited, start=warm)
        assert not warm.run.reused
        judge.assert_same_table(solve(edited), warm, 1e-6)


@pytest.mark.parametrize("gamma", [0.1, 2])
def test_small_limits_on_memory_change_nothing(gamma, monkeypatch):
    """At γ = 2, more α are free than may be factorised."""
    problem = table(default_rng(1), 900, Kernel("rbf", gamma=gamma))
    usual = solve(problem)
    monkeypatch.setattr(gram_matrix, "MAX_CACHED_VALUES", 5_000)
    monkeypatch.setattr(cholesky, "_PANEL_COLUMNS", 20)
    for module in (large, gram_space):
        monkeypatch.setattr(module, "MAX_FACTORISED_ROWS", 200)
    judge.assert_same_table(usual, solve(problem), 1e-7)


def test_a_large_solve_never_holds_two_factors_at_once(monkeypatch):
    """At 50,000 points, each may take 800 MB."""
    alive, held = weakref.WeakSet(), []

    class Counted(cholesky.UpdatedFactor):
        def __init__(self, *arguments):
            held.append(len(alive))
            alive.add(self)
            super().__init__(*arguments)

    monkeypatch.setattr(gram_matrix, "UpdatedFactor", Counted)
    assert solve(table(default_rng(1), 900, Kernel("rbf", gamma=0.1))).optimum
    assert len(held) > 1 and not any(held)


def test_an_updated_factor_solves_as_a_new_one_does():
    rng = default_rng(0)
    X, ridge = rng.normal(size=(500, 8)), np.full(400, 1e-6)
    K = np.exp(-cdist(X, X, "sqeuclidean") / 8)

    def block(rows, columns):
        return K[np.ix_(rows, columns)]

    factor = cholesky.UpdatedFactor(np.arange(400), ridge, block)
    for points in (np.arange(10, 410), rng.permutation(np.arange(20, 420))):
        right, A = rng.normal(size=400), block(points, points) + np.diag(ridge)
        assert A @ factor.solver_for(points, ridge, block)(right) == approx(right, abs=1e-8)
    assert factor.solver_for(np.arange(100, 500), ridge, block) is None


@pytest.mark.parametrize(("offset", "spread"), [(0, 1), (1e6, 1), (0, 1e3)])
def test_the_kernel_by_matrix_products_loses_no_digits(offset, spread):
    A, B = (offset + spread * default_rng(n).normal(size=(n, 9)) for n in (700, 400))
    B[:50] = A[:50] + 0.1
    K, vector = np.exp(-0.2 * cdist(A, B, "sqeuclidean")), np.cos(np.arange(400))
    blocks = GramBlocks(Kernel("rbf", gamma=0.2), A, B, np.inf)
    assert blocks.multiply(vector) == approx(K @ vector, abs=1e-12)


@pytest.mark.parametrize("gamma", [0.002, 0.5])
def test_a_sweep_of_c_gives_the_answers_of_cold_solves(gamma):
    rng, warm, reused = default_rng(0), None, []
    X = rng.normal(size=(300, 6))
    y = np.sign(X[:, 0] * X[:, 1] + 0.3 * rng.normal(size=300))
    for C in (0.1, 1, 10, 1e3, 1e4, 1):
        problem = Problem(X, y, C, Kernel("rbf", gamma=gamma))
        warm = solve(problem, start=warm)
        judge.assert_same_table(solve(problem), warm, 1e-6)
        reused.append(warm.run.reused)
    assert reused[4:] == [gamma == 0.5, False]  # only the narrow kernel has no α at C


def test_the_kept_rows_of_k_give_the_f_of_the_present_points():
    """Kernels and shifts take turns, and the caller changes its own array in place."""
    rng, recent = default_rng(0), RecentGram()
    X, beta, used = rng.normal(size=(250, 3)), np.zeros(250), 0
    for step in range(60):
        kernel = Kernel("rbf", gamma=2.0 if step % 20 == 19 else 0.5)
        X[rng.integers(250, size=rng.choice([0, 1, 3, 40], p=[0.2, 0.5, 0.25, 0.05]))] += 0.3
        beta[rng.integers(250, size=6)] = rng.normal(size=6) * [0, 0, 1, 1, 1, 1]
        diameter = 1.0 if step % 30 > 20 else 9.0
        if (sums := recent.multiply(kernel, X, diameter, beta, keep=step % 2)) is not None:
            used += 1
            K = np.exp(-kernel.gamma * cdist(X, X) ** 2) - kernel.family.is_shifted(diameter)
            assert sums == approx(K @ beta, abs=1e-13)
    assert used > 30


def test_a_long_solve_reports_progress_and_can_be_cancelled():
    seen = []

    def watcher(progress):
        seen.append(progress.text)
        if len(set(seen)) > 3:
            raise Cancelled

    with progress_listener(watcher), pytest.raises(Cancelled):
        solve(table(default_rng(0), 50_000))


@linux_only
def test_in_a_terminal_too(tmp_path):
    problem, (terminal, stderr) = table(default_rng(0), 50_000), os.openpty()
    np.savez(tmp_path / "large.npz", X=problem.X, y=problem.y)
    command = [*FROM_CHECKOUT, "solve", tmp_path / "large.npz", "--kernel", "rbf"]
    # A shell's background job, such as this test run, hands its children SIGINT as ignored.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": stderr, "env": environment(tmp_path), "preexec_fn": interruptible}
    with subprocess.Popen(command, **options) as process:
        os.close(stderr)
        first = os.read(terminal, 1)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):  # a terminal that is not read would hold the program up
            while os.read(terminal, 1024):
                pass
    os.close(terminal)
    assert first == b"\r"
    assert process.returncode == 130


def test_several_classes_predict_as_each_problem_does_alone():
    rng = default_rng(0)
    labels = rng.integers(4, size=400)
    X = rng.normal(size=(400, 5)) + np.eye(5)[labels]
    data = Data(X, labels, np.arange(400) % 4 == 0, default_feature_names(5), tuple("abcd"))
    for scheme in ("ovo", "ovr"):
        trained = train(data, Model(kernel=KERNELS[0], multiclass=scheme))
        alone = np.column_stack([optimum.boundary(X) for optimum in trained.answers])
        assert trained.predict(X).f == approx(alone, abs=1e-12)
        assert trained.predictions.f == approx(alone, abs=1e-9)


def test_past_the_limit_it_is_refused():
    with pytest.raises(InputError, match="50,000"):
        table(default_rng(0), 50_001)
