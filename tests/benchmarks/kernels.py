"""Times certified kernel solves on tables beside scikit-learn at its defaults, on one thread.

uv run python -m tests.benchmarks.kernels [classes] [regression] [letters] [search] [limits]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import subprocess
import sys
import time

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC, SVR

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.learning.param_grid import ParameterGrid
from marginlab.solver.learning.trained_model import train
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Data, default_feature_names
from marginlab.solver.scene.model import Model
from tests.benchmarks import tables


def raced(ours, theirs):
    """The least CPU seconds of each and their results, taking turns for up to three seconds."""
    times, results = [], [None, None]
    while np.sum(times) < 3 and len(times) < 7:
        times.append([0, 0])
        for side, work in enumerate((ours, theirs)):
            began = time.process_time()
            results[side] = work()
            times[-1][side] = time.process_time() - began
    return *np.min(times, axis=0), *results


def cold(type, peer):
    ratios = []
    for name, make in tables.TABLES.items():
        X, y, targets, C = make()
        kernel = Kernel("rbf", gamma=1 / (X.shape[1] * X.var()))
        problem = Problem(X, y if peer is SVC else targets, C, kernel, type=type)
        ours, theirs, solution, fit = raced(
            lambda p=problem: solve(p), lambda p=problem: peer(C=p.C).fit(p.X, p.y)
        )
        best = solution.optimum
        f = getattr(fit, "decision_function", fit.predict)(X[:200])
        assert np.allclose(best.f[:200], f, atol=2e-2)
        ratios.append(theirs / ours)
        print(
            f"{name:24} C {C:<3g} {best.support.sum():6,} support vectors "
            f"{ours:6.2f} s; {peer.__name__} {theirs:6.2f} s; {ratios[-1]:.2f}×",
            flush=True,
        )
    print(f"{type}: geometric mean {np.exp(np.log(ratios).mean()):.2f}×, least {min(ratios):.2f}×")


def main_classes():
    cold("c-svc", SVC)


def main_regression():
    cold("epsilon-svr", SVR)


def main_letters():
    if not tables.LETTERS.exists():
        return
    X, letters = tables.letter_table()
    X = (X - X[:16_000].mean(axis=0)) / X[:16_000].std(axis=0)
    known, new, names = slice(16_000), slice(16_000, None), tuple(map(str, range(26)))
    model = Model(C=10, kernel=Kernel("rbf", gamma=1 / 16))

    def by_marginlab():
        data = Data(X[known], letters[known], np.zeros(16_000), default_feature_names(16), names)
        trained = train(data, model)
        assert trained.status == "optimal"
        return trained.predict(X[new]).classes

    ours, theirs, found, peer = raced(
        by_marginlab, lambda: SVC(C=10, gamma=1 / 16).fit(X[known], letters[known]).predict(X[new])
    )
    errors = [np.count_nonzero(each != letters[new]) for each in (found, peer)]
    print(f"26 classes: {ours:.2f} s; SVC {theirs:.2f} s; {theirs / ours:.2f}×; errors {errors}")


def main_search():
    X, y, _, _ = tables.clusters(3_000, 20, 10, 0.05, 1.0)
    values = {"C": [0.1, 1.0, 10.0, 100.0, 1000.0], "gamma": [0.001, 0.003, 0.01, 0.1, 1.0]}
    search = GridSearch(
        Data.of(X, y), Model(kernel=Kernel("rbf")), ParameterGrid(**values), Validation(folds=5)
    )
    peer = GridSearchCV(SVC(), values, cv=PredefinedSplit(search.folds()), refit=False)
    ours, theirs, results, _ = raced(search.advance, lambda: peer.fit(X, y))
    assert np.allclose(1 - results.mean_losses, peer.cv_results_["mean_test_score"], atol=0.005)
    print(f"5 folds of 5 × 5: {ours:.1f} s; GridSearchCV {theirs:.1f} s; {theirs / ours:.2f}×")


def main_limits():
    """Each in a process of its own, whose peak memory is given."""
    for n in (5_000, 50_000):
        for type, gamma in (("c-svc", 0.05), ("epsilon-svr", 0.05), ("c-svc", 1)):
            code = (
                "import time; from solver import *; from tests.benchmarks.tables import *\n"
                f"X, y, t, C = clusters({n}, 20, 10, 0.1, 1.0); began = time.process_time()\n"
                f"y, kernel = {'y' if type == 'c-svc' else 't'}, Kernel('rbf', gamma={gamma})\n"
                f"best = solve(Problem(X, y, C, kernel, type='{type}')).optimum\n"
                "kB = int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])\n"
                "print(f'{time.process_time() - began:.1f} s, {kB // 1024} MB,', "
                "(best.support & ~best.bounded).sum(), 'free support vectors')"
            )
            output = subprocess.check_output([sys.executable, "-c", code], text=True)
            print(f"{n:,} × 20, {type}, γ = {gamma}: {output.strip()}", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["classes", "regression", "letters", "search", "limits"]:
        globals()[f"main_{part}"]()
