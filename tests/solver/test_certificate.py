"""The certificate refuses a near miss on each KKT condition, for each kernel, variant and kind."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng
from pytest import approx
from sklearn.svm import SVC

from marginlab.solver import Kernel, Problem, pipeline, solve
from marginlab.solver.boundary import KernelSum
from marginlab.solver.certificate import certify
from tests import families, judge

KERNELS = {
    "linear": Kernel(),
    "poly": Kernel("poly", degree=2),
    "poly through K": Kernel("poly", degree=10, gamma=0.03),
    "rbf": Kernel("rbf", gamma=0.2),
    "transform": Kernel("transform", phi="x1; x2^2; sin(x3)"),
    "sigmoid": Kernel("sigmoid", gamma=0.01, coef0=0),
    "custom": Kernel("custom", formula="exp(-dist/3)"),
}
SETTINGS = {
    "soft": {},
    "hard": {"C": None},
    "weights": {"weights": np.linspace(0.5, 2, 16)},
    "squared": {"loss": "squared"},
    "no bias": {"bias": False},
    **{type: {"type": type} for type in ("nu-svc", "epsilon-svr", "nu-svr", "one-class")},
}
MISS = 1e-5


@pytest.fixture(scope="module", params=[(k, s) for k in KERNELS for s in SETTINGS], ids=" ".join)
def best(request):
    kernel, settings = KERNELS[request.param[0]], SETTINGS[request.param[1]]
    rng = default_rng(0)
    y = families.labels(rng, 16)
    X = rng.normal(size=(16, 20 if kernel.name == "sigmoid" else 4))  # there, tanh is convex
    X[:, 0] = y * (1 + 3 * rng.random(16))
    if settings.get("type") == "one-class":
        X[:, 0] = np.abs(X[:, 0])
    y = X[:, 0] + rng.normal(size=16) if "svr" in settings.get("type", "") else y
    if kernel.name == "sigmoid" and settings.get("type") == "one-class":
        kernel = replace(kernel, gamma=0.002)
    for C in (2, 30, 0.2):  # until some α is free, and some constraint has room to spare
        problem = Problem(X, y, kernel=kernel, **{"C": C, "nu": 0.3, "epsilon": 0.5} | settings)
        answer = (best := solve(problem).optimum).candidate
        if ((answer.alpha > 0) & ~answer.bounded).any() and (
            ~answer.is_tight > answer.bounded
        ).any():
            return best
    return pytest.fail("No C gives a problem to perturb.")


def with_alpha(answer, changes):
    alpha = answer.alpha.copy()
    for row, change in changes.items():
        alpha[row] += change
    return replace(answer, alpha=alpha)


def near_misses(answer):
    """Each condition's name, with an answer that just fails it."""
    problem, f, size = answer.problem, answer.boundary, answer.alpha.max()
    free = np.flatnonzero((answer.alpha > 0) & ~answer.bounded)[0]
    beyond = np.flatnonzero(~answer.is_tight & (answer.alpha == 0))[0]
    unit = abs(f.b) if problem.delta else answer.rho if problem.is_homogeneous else 1

    yield "bounds", with_alpha(answer, {beyond: -1e-15 * size})
    if np.isfinite(bound := problem.upper_bounds[free]):
        yield "bounds", with_alpha(answer, {free: bound * (1 + 1e-15) - answer.alpha[free]})

    if problem.bias:
        yield "equalities", with_alpha(answer, {free: 1e-7 * size})
    else:
        yield "equalities", replace(answer, boundary=replace(f, b=1e-12))
    if problem.alpha_sum:
        yield "equalities", replace(answer, alpha=answer.alpha * (1 - 1e-7))

    yield "slackness", with_alpha(answer, {beyond: 1e-12 * size})
    for sign in (1, -1):
        yield "slackness", replace(answer, boundary=replace(f, b=f.b + sign * MISS * unit))
    yield (
        "slackness",
        replace(answer, is_tight=answer.is_tight | (np.arange(len(problem.y)) == beyond)),
    )
    for row in np.flatnonzero(answer.bounded & ~answer.is_tight)[:1]:
        yield "slackness", with_alpha(answer, {row: -1e-12 * size})

    partner = np.flatnonzero(problem.y == problem.y[free])
    partner = partner[partner != free][0]
    yield "stationarity", with_alpha(answer, {free: -MISS * size, partner: MISS * size})
    for norm in (0, answer.norm * (1 + MISS)):
        yield "stationarity", replace(answer, known_norm=norm)
    yield "duality_gap", replace(answer, known_norm=answer.norm * 1.001)
    if isinstance(f, KernelSum):
        yield "stationarity", replace(answer, boundary=replace(f, vectors=f.vectors + 1e-9))
    yield "slackness", replace(answer, boundary=replace(f, b=math.nan))


def test_a_near_miss_on_any_condition_is_refused(best):
    assert certify(best.candidate).holds
    misses = list(near_misses(best.candidate))
    assert {name for name, _ in misses} == set(vars(best.certificate))
    for number, (name, miss) in enumerate(misses):
        assert not getattr(certify(miss), name) <= 1, (name, number)
    candidates = [miss for _, miss in misses]
    assert pipeline._first_certified(best.problem, candidates) is None
    assert pipeline._first_certified(best.problem, [*candidates, best.candidate]).b == best.b


def test_a_fast_growing_typed_kernel_has_its_margin_and_equal_objectives():
    X = [[5, 2], [3, 3], [0, 4], [5, 4], [4, 5], [2, 0], [0, 2], [4, 2]]
    best = solve(Problem(X, [-1, 1] * 4, 1, Kernel("custom", formula="exp(dot)"))).optimum
    assert (best.primal_objective, best.dual_objective) == approx((0.018657, 0.018657), abs=5e-7)
    assert best.margin == approx(5.1768, abs=5e-5)


@pytest.mark.parametrize("C", [1, None])
def test_a_typed_polynomial_gives_the_answer_of_the_built_in_one(C, seeds):
    for seed in seeds(20):
        rng = default_rng(seed)
        X, y = rng.integers(0, 8, (12, 2)) - 3 * (seed % 2), families.labels(rng, 12)
        built_in = solve(Problem(X, y, C, Kernel("poly", degree=10)))
        typed = solve(built_in.problem.replace(kernel=Kernel("custom", formula="(1+dot)^10")))
        assert typed.status == built_in.status
        if best := typed.optimum:
            assert best.margin == approx(built_in.optimum.margin, rel=1e-6)
            assert best.primal_objective == approx(built_in.optimum.primal_objective, rel=1e-6)
            assert best.dual_objective == approx(best.primal_objective, rel=1e-6)
            assert (best.support == built_in.optimum.support).all()


def test_a_small_negative_eigenvalue_is_not_hidden_by_a_large_one():
    """Among the small points this K is dot − dot², and elsewhere it is vast."""
    X, y = [[0.1], [0.3], [0.5], [0.8], [60], [70]], [1, -1, 1, -1, 1, -1]
    solution = solve(Problem(X, y, 1, Kernel("custom", formula="dot - dot^2 + (dot/4)^8")))
    assert solution.status == "not_convex" and solution.negative_eigenvalue < 0


@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize(("gamma", "coef0"), [(0.01, -1), (0.25, 0), (1, 1)])
def test_a_sigmoid_that_is_not_convex_ends_at_a_kkt_point_as_libsvm_does(n, gamma, coef0, seeds):
    for seed in seeds(3):
        X, y = families.blobs(default_rng(seed), n)
        problem = Problem(X, y, 1, Kernel("sigmoid", gamma=gamma, coef0=coef0))
        solution = solve(problem)
        assert solution.status == "not_convex" and solution.optimum is None
        point, K = solution.kkt_point, judge.gram(problem)
        margins = y * (K @ (point.alpha * y) + point.b)
        assert (point.alpha[margins > 1 + 1e-7] == 0).all() and abs(point.alpha @ y) < 1e-9
        assert (point.alpha[margins < 1 - 1e-7] == 1).all()
        peer = SVC(kernel="sigmoid", gamma=gamma, coef0=coef0, tol=1e-6, shrinking=False).fit(X, y)
        assert point.f == approx(peer.decision_function(X), abs=1e-3)


def test_one_far_point_excuses_no_error_in_a_one_class_boundary():
    X = np.vstack([default_rng(0).normal(size=(20, 2)), [1000, 0]]) + np.array([5, 0])
    answer = solve(Problem(X, None, type="one-class", kernel=Kernel("poly"))).optimum.candidate
    assert certify(answer).holds and answer.f.max() > 1e4 * abs(answer.boundary.b)
    shifted = replace(answer.boundary, b=answer.boundary.b * (1 + MISS))
    assert certify(replace(answer, boundary=shifted)).slackness > 1
