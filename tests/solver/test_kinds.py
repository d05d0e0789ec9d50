"""Regression, ν and one-class, against Clarabel and scikit-learn, and their degenerate cases."""

import math

import numpy as np
import pytest
from numpy.random import default_rng
from pytest import approx
from sklearn import svm

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.certificate import certify
from marginlab.solver.engine.precise.solving import solve_precisely
from marginlab.solver.engine.shortcut import shortcut
from marginlab.solver.solution import SolverRun
from tests import judge
from tests.families import ROUTES, SHAPES, of_kind

TYPES = ("nu-svc", "epsilon-svr", "nu-svr", "one-class")
METHODS = [("dual", None), ("dual", "smo"), *ROUTES]
KERNELS = [
    Kernel(),
    Kernel("rbf", gamma=0.7),
    Kernel("poly", degree=2, gamma=0.5),
    Kernel("custom", formula="exp(-dist)"),
    Kernel("transform", phi="x1; x1^2; sin(x1)"),
]
each_type = pytest.mark.parametrize("type", TYPES)
each_method = pytest.mark.parametrize("method", METHODS, ids=str)


@each_type
@pytest.mark.parametrize("shape", SHAPES)
def test_every_method_gives_one_answer_which_is_clarabels(type, shape, seeds):
    for seed in seeds(10):
        problem = of_kind(default_rng(seed), type, shape, KERNELS[seed % len(KERNELS)])
        # trust-constr is fifty times slower, so it gets every seventh case.
        methods = [each for each in METHODS if each[1] != "trust-constr" or seed % 7 == 0]
        solutions = [solve(problem, *each) for each in methods]
        judge.assert_agrees_with_clarabel(solutions[0])
        for solution in solutions:
            judge.assert_kkt_of_kind(solution)
            judge.assert_same_table(solutions[0], solution, 1e-6)


@each_type
@pytest.mark.parametrize("kernel", KERNELS[:2], ids=lambda kernel: kernel.name)
def test_larger_problems_agree_with_scikit_learn(type, kernel, seeds):
    for seed in seeds(1):
        problem = of_kind(default_rng(seed), type, "plain", kernel, n=500)
        problem = problem.replace(X=problem.X + 1)  # about the origin, one class gives w = 0
        solution = solve(problem)
        judge.assert_kkt_of_kind(solution)
        settings = {"kernel": kernel.name, "gamma": kernel.gamma, "tol": 1e-5, "max_iter": 10**6}
        settings |= {
            name: getattr(problem, name)
            for name in ("C", "epsilon", "nu")
            if name in problem.kind.parameters
        }
        peers = svm.NuSVC, svm.SVR, svm.NuSVR, svm.OneClassSVM
        peer = peers[TYPES.index(type)](**settings).fit(problem.X, problem.y)
        f = getattr(peer, "decision_function", peer.predict)(problem.X)
        assert solution.optimum.f == approx(f, abs=2e-3 * max(1, np.abs(f).max()))


@each_type
def test_warm_edits_end_where_a_cold_solve_does(type, seeds):
    reused = 0
    for seed in seeds(6):
        rng = default_rng(seed)
        problem = of_kind(rng, type, SHAPES[seed % 2], KERNELS[seed % 3], n=(12, 120)[seed > 3])
        warm = solve(problem)
        for _ in range(8):
            problem = edited(rng, problem)
            warm = solve(problem, start=warm)
            judge.assert_same_table(solve(problem), warm, 1e-6)
            reused += warm.run.reused
    assert reused >= 6


@pytest.mark.parametrize("type", ["c-svc", *TYPES])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kernel", KERNELS[:2], ids=lambda kernel: kernel.name)
def test_the_shortcut_pivots_to_a_cold_solves_answer_or_gives_none(type, shape, kernel, seeds):
    taken = 0
    for seed in seeds(3):
        rng = default_rng(seed)
        problem = of_kind(rng, type, shape, kernel, n=150)
        if not (before := solve(problem)).optimum or not before.optimum.support.any():
            continue  # there is no support vector to move
        for reach in (1e-9, 1e-2, 0.3):
            X = problem.X.copy()
            X[rng.choice(before.optimum.support.nonzero()[0])] += reach * rng.normal(size=problem.d)
            moved = problem.replace(X=X)
            if list(shortcut(moved.kind.reduce(moved), before.optimum.candidate, before.run)):
                taken += 1
                judge.assert_same_table(solve(moved), solve(moved, start=before))
    # A linear one-class problem has Σαy ≠ 0, which the shortcut leaves to the full solver.
    assert taken or shape != SHAPES[0] or (type, kernel.is_linear) == ("one-class", True)


@pytest.mark.parametrize("d", [2, 10])
def test_a_linear_drag_that_changes_the_support_vectors_stays_in_the_shortcut(d):
    rng = default_rng(d)
    y = np.repeat([1, -1], 300)
    problem = Problem(rng.normal(size=(600, d)) + y[:, None] / d**0.5, y, 1)
    before, pivoted = solve(problem), 0
    for _ in range(30):
        X, best = problem.X.copy(), before.optimum
        X[(best.support & ~best.bounded).argmax()] += 0.2 * rng.normal(size=d)
        problem = problem.replace(X=X)
        run = SolverRun("dual", before.run.method, is_default_method=True)
        for _ in shortcut(problem.kind.reduce(problem), best.candidate, run):
            pivoted += run.pivots > 0
        before = solve(problem, start=before)
        judge.assert_same_table(solve(problem), before)
    assert pivoted >= 15


@pytest.mark.parametrize("seed", [40, 61, 68, 92])
def test_nu_svr_on_whole_numbers_needs_no_higher_precision(seed):
    """Many points lie exactly on the tube's edges, some at one x on both of them."""
    problem = of_kind(default_rng(seed), "nu-svr", "grid", Kernel("rbf", gamma=0.7), n=150)
    solution = solve(problem)
    assert solution.run.bits == 53
    judge.assert_kkt_of_kind(solution)
    judge.assert_same_table(solve(problem, method="smo"), solution, 1e-6)


def edited(rng, problem):
    n, X = len(problem.y), problem.X.copy()
    match rng.integers(6):
        case 0:
            return problem.subset(np.delete(np.arange(n), rng.integers(n)))
        case 1:
            return problem.subset(np.append(np.arange(n), rng.integers(n)))
        case 2:
            return problem.replace(
                C=problem.C * 2, nu=problem.nu * 0.9, epsilon=problem.epsilon / 2
            )
    X[rng.integers(n)] += rng.normal(size=X.shape[1]) / 100
    return problem.replace(X=X)


@pytest.mark.parametrize("type", ["epsilon-svr", "nu-svr"])
def test_alpha_is_the_shortest_and_its_uniqueness_is_told_truly(type, seeds):
    for seed in seeds(40):
        rng = default_rng(seed)
        problem = of_kind(rng, type, "grid", KERNELS[seed % 2])
        best = solve(problem).optimum
        found, K = np.append(best.alpha, best.alpha_star), judge.gram(problem)
        on = np.abs(np.append(problem.y - best.f, best.f - problem.y) - best.epsilon) < 1e-9
        if not (k := on.sum()):
            continue
        values, vectors = np.linalg.eigh(K + 1)
        span = vectors[:, values > 1e-12 * values[-1]].T
        if seed % 2:  # distinct positions are independent
            span = (problem.X[:, None] == np.unique(problem.X, axis=0)).all(axis=2).T * 1.0
        P, (G, g) = np.hstack([span, -span])[:, on], judge.box(k, problem.C)
        if type == "nu-svr" and best.epsilon:
            P = np.vstack([P, np.ones(k)])
        elif type == "nu-svr":
            room = problem.C * problem.nu * len(K) - found[~on].sum()
            G, g = np.vstack([G, np.ones(k)]), np.append(g, room)
        same_f = (P, P @ found[on]), (G, g)
        assert found[on] == approx(judge.clarabel_qp(np.eye(k), np.zeros(k), *same_f), abs=1e-4)
        push = rng.normal(size=k)
        ends = [judge.clarabel_qp(np.zeros((k, k)), sign * push, *same_f) for sign in (1, -1)]
        if best.epsilon:
            assert best.alpha_unique == (np.abs(ends[0] - ends[1]).max() < 1e-5)


@each_type
def test_higher_precision_alone_gives_the_same_answer(type, seeds):
    for seed in seeds(10):
        problem = of_kind(default_rng(seed), type, SHAPES[seed % 2], KERNELS[seed % 5], n=7)
        usual = solve(problem).optimum.candidate
        precise = next(solve_precisely(usual.problem, None, SolverRun("dual", "smo")))
        assert certify(precise).holds
        assert precise.f == approx(usual.f, abs=1e-9) and precise.rho == approx(usual.rho, abs=1e-9)
        assert precise.b_range == approx(usual.b_range, abs=1e-9)
        assert precise.alpha == approx(usual.alpha, abs=1e-7)


@pytest.mark.parametrize("type", TYPES[:3])
def test_higher_precision_takes_unscaled_columns_under_a_polynomial(type, seeds):
    bits = []
    for seed in seeds(3):
        problem = of_kind(default_rng(seed), type, "plain", Kernel("poly", degree=5), n=14)
        problem = problem.replace(X=(problem.X[:, [0, -1]] * [10, 3e4] + [40, 9e4]).round())
        solution, order = solve(problem), default_rng(0).permutation(14)
        assert solution.status == "optimal"
        bits.append(solution.run.bits)
        judge.assert_roles_are_exact(solution)
        assert solve(problem.subset(order)).alpha == approx(solution.alpha[order], rel=2e-6, abs=0)
    assert max(bits) > 53


@pytest.mark.parametrize("variant", [{"loss": "squared"}, {"bias": False}, {"weights": True}])
def test_variants_of_regression(variant, seeds):
    for seed in seeds(5):
        rng = default_rng(seed)
        problem = of_kind(rng, "epsilon-svr", "plain", KERNELS[seed % 5])
        weights = {"weights": rng.uniform(0.2, 5, len(problem.y))} if "weights" in variant else {}
        for method in METHODS[:3]:
            judge.assert_agrees_with_clarabel(solve(problem.replace(**variant | weights), *method))


def column(*values):
    return np.array(values, dtype=float)[:, None]


@each_method
def test_a_tube_that_holds_every_point(method):
    problem = Problem(
        column(0, 1, 2, 3, 4), [1, 1.5, 1.25, 2, 1.5], 1, type="epsilon-svr", epsilon=1
    )
    best = solve(problem, *method).optimum
    assert best.w == [0] and not best.support.any() and best.b_range == (1, 2) and best.b == 1.5


@each_method
def test_regression_with_no_free_support_vector(method):
    problem = Problem(column(0, 1, 2, 3), [0, 2, 1, 5], 1 / 8, type="epsilon-svr", epsilon=1 / 4)
    best = solve(problem, *method).optimum
    assert (best.alpha - best.alpha_star).tolist() == [-1 / 8, 1 / 8, -1 / 8, 1 / 8]
    assert (*best.w, *best.b_range) == approx((1 / 4, 3 / 4, 3 / 2))
    assert (best.primal_objective, best.dual_objective) == approx((19 / 32, 19 / 32))


@each_method
def test_points_on_a_line_need_no_tube(method):
    problem = Problem(column(0, 1, 2, 3), [0.1, 0.3, 0.5, 0.7], 10, type="nu-svr")
    best = solve(problem, *method).optimum
    assert best.epsilon == 0 and (*best.w, best.b) == approx((0.2, 0.1))
    assert not (best.alpha * best.alpha_star).any()
    assert best.alpha - best.alpha_star == approx([-0.06, -0.02, 0.02, 0.06])


def test_epsilon_is_the_midpoint_of_its_interval():
    problem = Problem(column(0, 0, 0, 0), [0, 1, 3, 4], 1, type="nu-svr", nu=0.5)
    best = solve(problem).optimum
    assert best.rho_range == approx((1, 2)) and (best.epsilon, best.b) == approx((1.5, 2))
    best = solve(problem.replace(nu=1)).optimum
    assert best.rho_range == approx((0, 1)) and (best.epsilon, best.b) == approx((0.5, 2))


NU_LIMIT = [[0, 0], [1, 0], [0, 1], [1, 1], [-1, 0], [0, -1], [3, 2], [3, 4]], [-1] * 6 + [1] * 2


def test_an_infeasible_nu():
    problem = Problem(*NU_LIMIT, type="nu-svc", nu=0.6)
    assert solve(problem).status == "infeasible" and problem.largest_nu == 0.5


@each_method
def test_the_largest_nu_leaves_rho_unbounded(method):
    best = solve(Problem(*NU_LIMIT, type="nu-svc", nu=0.5), *method).optimum
    assert best.rho_range == approx((27 / 16, math.inf))
    assert (*best.w, best.b) == approx((1 / 3, 1 / 3, -4 / 3))


@each_method
def test_nu_svc_is_c_svc_until_nu_is_so_small_that_w_is_0(method):
    X, y = column(0, 1, 2, 4, 3, 5, 6, 7), [-1] * 4 + [1] * 4
    best = solve(Problem(X, y, type="nu-svc", nu=0.4), *method).optimum
    assert (*best.w, best.b, best.equivalent_C) == approx((2 / 3, -7 / 3, 5 / 6))
    assert best.alpha == approx(solve(Problem(X, y, 5 / 6)).alpha)
    for nu in (1 / 3, 0.2, 1e-3):
        best = solve(Problem(X, y, type="nu-svc", nu=nu), *method).optimum
        assert (*best.w, best.b, best.equivalent_C, best.errors) == (0, 0, None, 8)


@each_method
def test_points_on_a_one_class_boundary_are_no_outliers(method):
    X = np.array([[0, 0], [2, 0], [0, 2], [2, 2], [1, 1]], dtype=float)
    problem = Problem(X, kernel=Kernel("rbf", gamma=1 / 8), type="one-class", nu=0.1)
    best = solve(problem, *method).optimum
    assert best.alpha == approx([1 / 8] * 4 + [0]) and best.b == approx(-0.3226176)
    assert best.margin_errors == 0 and not best.decision_function(X)[:4].any()


@each_method
def test_the_one_class_bias_and_its_intervals(method):
    problem = Problem([[1, 3], [3, 1], [1, 1], [3, 3], [4, 4], [2, 5]], type="one-class", nu=1 / 4)
    best = solve(problem, *method).optimum
    assert best.alpha == approx([1 / 4, 1 / 4, 1, 0, 0, 0]) and (*best.w, best.b) == approx(
        (2, 2, -8)
    )
    assert np.flatnonzero(best.xi).tolist() == [2]
    assert solve(problem.replace(nu=1 / 2), *method).optimum.b_range == approx((-30, -20))
    best = solve(problem.replace(nu=1), *method).optimum
    assert (*best.b_range, best.b) == approx((-math.inf, -124, -124))


@pytest.mark.parametrize("type", TYPES[1:])
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
def test_no_points_one_point_and_two_in_one_place(type, kernel):
    assert solve(Problem(np.empty((0, 1)), [], 1, kernel, type=type)).status == "needs_points"
    for n in (1, 2):
        for x in (0, 1.5):
            judge.assert_kkt_of_kind(solve(Problem([[x]] * n, [3.0] * n, 1, kernel, type=type)))


@pytest.mark.parametrize(
    "settings",
    [
        {"type": "svr"},
        {"type": "epsilon-svr", "C": None},
        {"type": "epsilon-svr", "epsilon": -1},
        {"type": "epsilon-svr", "y": [0, math.nan]},
        {"type": "epsilon-svr", "y": None},
        {"type": "nu-svr", "nu": 0},
        {"type": "nu-svc", "nu": 1.5},
        {"type": "nu-svc", "bias": False},
        {"type": "one-class", "loss": "squared"},
    ],
    ids=str,
)
def test_settings_that_make_no_problem_are_refused(settings):
    with pytest.raises(InputError):
        Problem(**{"X": [[0], [1]], "y": [-1, 1], "C": 1} | settings)
