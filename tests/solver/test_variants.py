"""Every variant, in any dimension, against Clarabel on the primal."""

import itertools

import numpy as np
import pytest
from numpy.random import default_rng
from scipy.spatial.distance import cdist

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.methods import MethodTooSlow
from tests import families, judge
from tests.families import ROUTES

VARIANTS = [
    {"loss": loss, "bias": bias, "weighted": weighted}
    for loss, bias, weighted in itertools.product(("hinge", "squared"), (True, False), (0, 1))
] + [{"loss": None, "bias": bias, "weighted": 0} for bias in (True, False)]
each_variant = pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda v: "-".join(map(str, v.values()))
)
KERNELS = {
    Kernel(): lambda X: X @ X.T,
    Kernel("rbf", gamma=0.3): lambda X: np.exp(-0.3 * cdist(X, X) ** 2),
    Kernel("poly", degree=3, gamma=0.1): lambda X: (X @ X.T / 10 + 1) ** 3,
    Kernel("custom", formula="exp(-dist)"): lambda X: np.exp(-cdist(X, X)),
    Kernel("custom", formula="(1 + dot/5)^2"): lambda X: (1 + X @ X.T / 5) ** 2,
    Kernel("transform", phi="x1; x1^2; sin(x1)"): lambda X: (
        (x := X[:, :1]) * x.T + (x * x.T) ** 2 + np.sin(x) * np.sin(x.T)
    ),
}


def case(rng, d, n, kernel, loss, bias, weighted):
    y = families.labels(rng, n)
    X = rng.normal(size=(n, d)) + np.outer(y, rng.normal(size=d)) / d**0.5
    if loss is None:
        X[:, 0] = y * (0.2 + np.abs(X[:, 0]))
        return Problem(X, y, None, kernel, bias=bias)
    weights = 10 ** rng.uniform(-1, 1, n) if weighted else None
    return Problem(
        X, y, families.any_C(rng, -2, 1.5), kernel, loss=loss, bias=bias, weights=weights
    )


def assert_agrees(problem, solution, objective=None):
    K = KERNELS[problem.kernel](problem.X)
    judge.assert_kkt_of_variant(problem, K, solution)
    objective = objective or judge.clarabel_objective(problem, K)
    assert solution.optimum.primal_objective == pytest.approx(objective, rel=1e-7)
    assert solution.optimum.dual_objective == pytest.approx(objective, rel=1e-7)
    return objective


@each_variant
def test_every_route_agrees_with_clarabel_from_1_to_40_features(variant, seeds):
    for seed in seeds(8):
        rng = default_rng([seed, VARIANTS.index(variant)])
        d = (1, 40, 3, rng.integers(2, 40))[seed % 4]
        kernel = rng.choice(list(KERNELS)) if seed % 8 > 3 else Kernel()
        slow = seed % 8 == VARIANTS.index(variant) % 8  # trust-constr takes fifty times as long
        problem = case(rng, d, rng.integers(4, 25 if slow else 70), kernel, **variant)
        first = solve(problem, "dual", "smo")
        objective = assert_agrees(problem, first)
        for route in ROUTES if slow else ROUTES[::2]:
            solution = solve(problem, *route)
            assert_agrees(problem, solution, objective)
            assert solution.run.rounds > 0 and solution.run.method == route[1]
            judge.assert_same_table(first, solution, 1e-6)


@each_variant
def test_past_classroom_size_and_through_warm_edits(variant, seeds):
    for seed in seeds(len(KERNELS)):
        rng, kernel = default_rng(seed), list(KERNELS)[seed % len(KERNELS)]
        problem = case(rng, rng.choice([2, 5, 30, 120]), 130, kernel, **variant)
        warm = solve(problem)
        assert_agrees(problem, warm)
        assert solve(problem, start=warm).run.reused
        moved = np.array(problem.X)
        moved[warm.alpha.argmax()] *= 1.3
        for edit in (
            problem.replace(X=moved),
            problem.subset(np.arange(130) != warm.alpha.argmax()),
            problem.replace(C=3 * (problem.C or 1)),
            problem.replace(bias=not problem.bias),
            problem.replace(C=1, loss="hinge" if problem.squared_loss else "squared"),
        ):
            judge.assert_same_table(solve(edit), solve(edit, start=warm), 1e-6)


def test_a_weight_of_two_is_a_point_given_twice():
    X, y = families.blobs(default_rng(3), 40)
    twice = solve(Problem(np.vstack([X, X[:9]]), np.append(y, y[:9]), 0.3))
    weighted = solve(Problem(X, y, 0.3, weights=[2] * 9 + [1] * 31))
    assert weighted.w == pytest.approx(twice.w) and weighted.b == pytest.approx(twice.b)


def test_without_a_bias_the_origin_in_the_hull_of_yx_is_the_proof():
    problem = Problem([[1.0], [2.0]], [-1, 1], bias=False)
    witness = solve(problem).hull_overlap
    assert witness.weights[np.argsort(witness.rows)] == pytest.approx([2 / 3, 1 / 3])
    assert solve(problem.replace(bias=True)).status == "optimal"


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(
    ("kernel", "gram"),
    [
        (Kernel("sigmoid", coef0=-1), lambda X: np.tanh(X @ X.T - 1)),
        (Kernel("custom", formula="dist"), lambda X: cdist(X, X)),
    ],
)
def test_a_formula_that_is_no_kernel_gets_its_lowest_eigenvalue(kernel, gram, bias):
    X, y = families.blobs(default_rng(0), 30)
    solution, centre = solve(Problem(X, y, 1, kernel, bias=bias)), np.eye(30) - bias / 30
    assert solution.status == "not_convex" and solution.alpha is None
    assert solution.negative_eigenvalue == pytest.approx(
        np.linalg.eigvalsh(centre @ gram(X) @ centre)[0]
    )


def test_with_a_bias_K_need_only_be_positive_on_vectors_that_sum_to_zero():
    X, y = families.blobs(default_rng(0), 30)
    problem = Problem(X, y, 1, Kernel("custom", formula="-dist"))
    judge.assert_kkt_of_variant(problem, -cdist(X, X), solve(problem))
    assert solve(problem.replace(bias=False)).status == "not_convex"


def test_a_slow_route_is_refused_with_the_alternative():
    problem = case(default_rng(0), 60, 400, Kernel(), "hinge", True, False)
    with pytest.raises(MethodTooSlow, match="default method"):
        solve(problem, "dual", "slsqp")
    assert solve(problem).run.method == "newton"
    with pytest.raises(InputError, match="5,000 features"):
        Problem(np.zeros((2, 5001)), [1, -1])


def test_a_larger_C_after_one_that_bounded_every_point():
    X, y = families.blobs(default_rng(0), 300)
    problem = Problem(10 * X, y, 0.05, Kernel("rbf", gamma=10), bias=False)
    first = solve(problem)
    assert first.optimum.bounded.all()
    warm = solve(problem.replace(C=0.9), start=first)
    assert warm.run.pivots == 0
    judge.assert_same_table(solve(problem.replace(C=0.9)), warm, 1e-6)
