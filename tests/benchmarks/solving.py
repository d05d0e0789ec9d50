"""Times `solve` beside its peers, and checks that they agree.

uv run --group benchmark python -m tests.benchmarks.solving [drag] [others] [kernel] [path]
                                                            [kinds] [grid] [wide] [tuning]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the application, for every solver

import subprocess
import sys
import time
import tracemalloc
import warnings
from functools import partial
from itertools import product

import clarabel
import numpy as np
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.learning.leave_one_out import leave_one_out
from marginlab.solver.learning.param_grid import ParameterGrid
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.path import c_path
from tests import families, judge
from tests.families import sample_with_signs


def blobs(n):
    return families.blobs(np.random.default_rng(1), n)


def timed(work, repeats):
    """The median time in milliseconds, and the result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return 1e3 * float(np.median(times)), result


def peers(X, y):
    """Each peer's fit at C = 1, returning w. Their matrices are built outside the timing."""
    n = len(y)
    A = sparse.diags([np.r_[1.0, 1, np.zeros(n + 1)]], [0], format="csc")
    c = np.r_[0, 0, 0, np.ones(n)]
    G = sparse.hstack([y[:, None] * np.c_[X, np.ones(n)], sparse.eye(n)], format="csc")
    both = sparse.vstack([-G, -sparse.eye(n, n + 3, 3)], format="csc")
    lower = np.r_[np.full(3, -np.inf), np.zeros(n)]

    import piqp  # here, so that the other benchmarks run without it

    def by_piqp():
        solver = piqp.SparseSolver()
        solver.setup(A, c, None, None, G, np.ones(n), None, lower, None)
        solver.solve()
        return solver.result.x[:2].copy()

    def by_clarabel():
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        right, cones = np.r_[-np.ones(n), np.zeros(n)], [clarabel.NonnegativeConeT(2 * n)]
        return np.array(clarabel.DefaultSolver(A, c, both, right, cones, settings).solve().x[:2])

    fits = {"PIQP": by_piqp, "Clarabel": by_clarabel}
    if n <= 20_000:  # beyond, SVC takes minutes
        fits["SVC"] = lambda: SVC(kernel="linear").fit(X, y).coef_[0]
    return fits


def follow(problems, settings=None, **route):
    """Solve each from the one before. The mean and p95 in ms, and how often the roles changed."""
    make = partial(Problem, **settings or {})
    solution, times, changed = solve(make(*problems[0]), **route), [], 0
    for arguments in problems[1:]:
        began = time.perf_counter()
        solution = solve(make(*arguments), start=solution, **route)
        times.append(1e3 * (time.perf_counter() - began))
        assert solution.status == "optimal"
        changed += not solution.run.reused
    judge.assert_same_table(solve(make(*problems[-1])), solution, 1e-6)
    return np.mean(times), np.percentile(times, 95), changed / len(times)


def drag(X, y, C, kernel=None, steps=200, radius=0.5, **settings):
    """A free support vector goes round a circle, in and out of the margin."""
    best = solve(Problem(X, y, C, kernel, **settings)).optimum
    row = np.flatnonzero(
        best.support & ~best.bounded if (best.support > best.bounded).any() else best.support
    )[0]
    problems = []
    for angle in np.linspace(0, 2 * np.pi, steps):
        moved = X.copy()
        moved[row] += radius * np.array([np.sin(angle), 1 - np.cos(angle)])[: X.shape[1]]
        problems.append((moved, y, C, kernel))
    return problems


def peak_megabytes(setup):
    """The peak memory of a whole fresh process that solves one problem."""
    code = (
        "from solver import *; from solver.scene.recipes import *\n"
        "from tests.families import *\n"
        f"assert solve({setup}).status == 'optimal'\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code])) / 1024


def main_drag():
    for n in (200, 2_000, 20_000, 200_000):
        X, y = blobs(n)
        repeats = 15 if n <= 2_000 else 3
        cold, solution = timed(lambda X=X, y=y: solve(Problem(X, y, 1.0)), repeats)
        judge.assert_optimal(X, y, 1.0, solution)
        fits = {name: timed(fit, repeats) for name, fit in peers(X, y).items()}
        assert all(np.allclose(w, solution.w, atol=5e-3) for _, w in fits.values())
        mean, p95, changed = sorted(follow(drag(X, y, 1.0)) for _ in range(3))[1]
        brisk, _, often = follow(drag(X, y, 1.0, steps=20, radius=1.0))
        print(
            f"{n:>7} points: drag {mean:.3f} ms (p95 {p95:.2f}, roles change in {changed:.0%}), "
            f"{min(t for t, _ in fits.values()) / mean:.1f}× the fastest peer; "
            f"brisk drag {brisk:.2f} ms (roles change in {often:.0%}); "
            f"cold {cold:.1f} ms, {fits['PIQP'][0] / cold:.1f}× PIQP; "
            + ", ".join(f"{name} {t:.2f} ms" for name, (t, _) in fits.items())
        )
    memory = peak_megabytes("Problem(*blobs(np.random.default_rng(1), 200_000), 1.0)")
    print(f"peak memory at 200,000 points: {memory:.0f} MB")


def main_others():
    print("ms, cold / mean warm step")
    for n in (200, 2_000, 20_000, 200_000):
        X, y = blobs(n)
        rng = np.random.default_rng(2)
        rare = rng.normal(size=(n, 2)), np.where(np.arange(n) % 10, -1.0, 1.0)
        assert not solve(Problem(*rare, 1.0)).w.any()
        cases = {
            "hard": (drag(*families.split(rng, 0.5, n), None, steps=40, radius=0.1), {}),
            "C sweep": ([(X, y, C) for C in np.logspace(-3, 3, 120)], {}),
            "w = 0": (drag(*rare, 1.0, steps=20), {}),
            "trust-constr": (drag(X, y, 1.0, steps=40), {"method": "trust-constr"}),
        }
        line = f"{n:>7} points:"
        for name, (problems, route) in cases.items():
            middle = problems[len(problems) // 2]
            cold, _ = timed(lambda p=middle, r=route: solve(Problem(*p), **r), 3)
            line += f"  {name} {cold:.1f} / {follow(problems, **route)[0]:.2f}"
        print(line)


def main_kernel():
    rbf = Kernel("rbf", gamma=1.0)
    for n in (1_000, 5_000, 10_000):
        X, y = sample_with_signs(Recipe("moons", noise=0.5), n)
        cold, solution = timed(lambda X=X, y=y: solve(Problem(X, y, 1.0, rbf)), 5)
        fit, peer = timed(lambda X=X, y=y: SVC(gamma=1.0).fit(X, y), 5)
        assert np.allclose(solution.optimum.boundary(X), peer.decision_function(X), atol=1e-2)
        line = f"{n:>6} moons: SVC {fit:.1f} ms; cold {cold:.1f} ms, {cold / fit:.2f}× its time"
        if n == 1_000:
            for method in (None, "smo"):
                mean = follow(drag(X, y, 1.0, rbf), method=method)[0]
                line += f"; drag ({method or 'default'}) {mean:.2f} ms, {fit / mean:.1f}× faster"
        print(line)
    X, y = sample_with_signs(Recipe("overlapping"), 5_000)
    cold, _ = timed(lambda: solve(Problem(X, y, 1.0, Kernel("rbf", gamma=5.0))), 1)
    fit, _ = timed(lambda: SVC(gamma=5.0).fit(X, y), 1)
    print(f"  5000 overlapping, γ = 5: SVC {fit:.0f} ms; cold {cold:.0f} ms")
    memory = peak_megabytes(
        "Problem(*sample_with_signs(Recipe('moons', noise=0.5), 5000), 1.0, Kernel('rbf'))"
    )
    print(f"peak memory at 5,000 points: {memory:.0f} MB")


def main_kinds():
    """A drag step of each further kind, beside scikit-learn's fit of the same model."""
    kinds = {"nu-svc": NuSVC, "epsilon-svr": SVR, "nu-svr": NuSVR, "one-class": OneClassSVM}
    for (type, peer), kernel, n in product(kinds.items(), ("linear", "rbf"), (200, 2_000)):
        X, y = blobs(n)
        if type.endswith("svr"):
            X, y = (
                X[:, :1],
                np.sin(2 * X[:, 0]) + X[:, 0] + 0.3 * np.random.default_rng(0).normal(size=n),
            )
        X = X + 4 if type == "one-class" else X  # about the origin, a linear one has w = 0
        problems = drag(X, y, 1.0, Kernel(kernel), steps=100, type=type)
        mean, _, changed = follow(problems, {"type": type})
        fit, _ = timed(partial(peer(kernel=kernel, gamma=1.0).fit, X, y), 5)
        print(
            f"{type:12} {kernel:7} {n:5} points: drag {mean:5.2f} ms (an optimiser runs in "
            f"{changed:.0%}); {peer.__name__} {fit:6.2f} ms; {fit / mean:.1f}×"
        )


def main_grid():
    """The grid that students search, cold. The fine SVC stops after five million steps."""
    rows = []
    for n in (1_000, 3_000):
        X, y = make_moons(n, noise=0.3, random_state=0)
        y = 2.0 * y - 1
        for gamma, C in product(10.0 ** np.arange(-1, 4), 10.0 ** np.arange(-1, 5)):
            problem = Problem(X, y, C, Kernel("rbf", gamma=gamma))
            ours, solution = timed(partial(solve, problem), 3)
            assert solution.status == "optimal"
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                fine = SVC(C=C, gamma=gamma, tol=1e-9, max_iter=5_000_000)
                fine, usual = (
                    timed(partial(peer.fit, X, y), 3 if C <= 10 else 1)[0]  # beyond, it takes long
                    for peer in (fine, SVC(C=C, gamma=gamma))
                )
            rows.append((ours, fine, usual))
            print(f"{n} γ {gamma:<6g} C {C:<7g} {ours:6.0f} ms; SVC {fine:6.0f}, {usual:5.0f} ms")
    ours, fine, usual = np.array(rows).T
    slow = ours > 100
    print(
        f"{np.exp(np.log(fine / ours).mean()):.1f}× faster than SVC at 1e-9; "
        f"the {slow.sum()} solves "
        f"over 0.1 s take at most {(ours / fine)[slow].max(initial=0):.2f}× its time, "
        f"and {(ours / usual)[slow].max(initial=0):.1f}× the default SVC's"
    )


def main_wide():
    X, y = families.words(np.random.default_rng(0))
    ours, solution = timed(lambda: solve(Problem(X, y, 0.1)), 1)
    fit, peer = timed(lambda: SVC(kernel="linear", C=0.1).fit(X, y), 1)
    assert np.allclose(solution.w, peer.coef_[0], atol=1e-2)
    memory = peak_megabytes("Problem(*words(np.random.default_rng(0)), 0.1)")
    print(f"4,000 × 1,900 of 0 and 1: {ours:.0f} ms, {memory:.0f} MB; SVC {fit:.0f} ms")


def main_tuning():
    X, y = make_moons(1_000, noise=0.3, random_state=0)
    data, model = Data.of(X, 2 * y - 1), Model(kernel=Kernel("rbf"))
    values = {"C": (10.0 ** np.arange(-3, 4)).tolist(), "gamma": np.logspace(-3, 3, 7).tolist()}
    search = GridSearch(data, model, ParameterGrid(**values))
    ours, tally = timed(search.advance, 1)
    peer = GridSearchCV(SVC(), values, cv=PredefinedSplit(search.folds()), refit=False)
    fit, _ = timed(lambda: peer.fit(X, y), 1)
    assert np.allclose(1 - tally.mean_losses, peer.cv_results_["mean_test_score"], atol=0.02)
    first = np.count_nonzero(search.advance(seconds=1).fit_count)
    print(f"10 folds of 7 × 7: {ours:.0f} ms, {first} cells after 1 s; GridSearchCV {fit:.0f} ms")
    for repeats in (1, 10):
        tracemalloc.start()
        GridSearch(
            data, model, ParameterGrid(C=[0.1, 1.0], gamma=[1.0]), Validation(repeats=repeats)
        ).advance()
        print(f"{20 * repeats} fits: at most {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB")
        tracemalloc.stop()
    ours, left = timed(lambda: leave_one_out(data, model), 1)
    fit, scores = timed(lambda: cross_val_score(SVC(gamma=1.0), X, y, cv=LeaveOneOut()), 1)
    assert abs(left.errors - (scores == 0).sum()) <= 1
    print(f"leave-one-out: {ours:.0f} ms, {fit / ours:.0f}× faster than cross_val_score")


def main_path():
    for name, (X, y) in (
        ("blobs", blobs(200)),
        ("grid of ties", families.grid(np.random.default_rng(0), 200)[:2]),
    ):
        taken, path = timed(lambda X=X, y=y: c_path(X, y), 3)
        Cs = path.breakpoints
        peer, _ = timed(
            lambda X=X, y=y, Cs=Cs: [SVC(kernel="linear", C=C).fit(X, y) for C in Cs], 1
        )
        print(f"C path, 200 points, {name}: {taken:.0f} ms; SVC at its {len(Cs)} C: {peer:.0f} ms")


if __name__ == "__main__":
    for part in sys.argv[1:] or [
        "drag",
        "others",
        "kernel",
        "kinds",
        "path",
        "grid",
        "wide",
        "tuning",
    ]:
        globals()[f"main_{part}"]()
