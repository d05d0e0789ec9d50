import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.svm import SVC

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.methods import MethodTooSlow
from marginlab.solver.scene.recipes import Recipe
from tests import families, judge
from tests.families import ROUTES, sample_with_signs


def curved_case(seed):
    rng = default_rng(seed)
    recipe = Recipe(rng.choice(["moons", "rings", "xor", "overlapping"]), seed=seed)
    X, y = (
        families.grid(rng)[:2] if seed % 5 == 0 else sample_with_signs(recipe, rng.integers(4, 90))
    )
    gamma = families.any_C(rng, -1.3, 1)
    poly = Kernel("poly", degree=rng.integers(1, 5), gamma=min(gamma, 0.4), coef0=rng.integers(3))
    return (
        X,
        y,
        families.any_C(rng, -2, 1 if seed % 2 else 2),
        poly if seed % 2 else Kernel("rbf", gamma=gamma),
    )


def parameters(kernel):
    return {name: getattr(kernel, name) for name in kernel.family.parameters}


def assert_kkt(problem, solution):
    """With K from scikit-learn."""
    assert solution.status == "optimal"
    kernel, alpha, y = problem.kernel, solution.alpha, problem.y
    K = pairwise_kernels(np.array(problem.X), metric=kernel.name, **parameters(kernel))
    m = y * (K @ (alpha * y) + solution.b)
    tol = 1e-7 + 1e-14 * (np.abs(K) @ alpha)
    assert (alpha[m > 1 + tol] == 0).all() and (alpha[m < 1 - tol] == problem.max_upper_bound).all()
    assert alpha.min() >= 0 and alpha.max() <= problem.max_upper_bound
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    return K


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_agrees_on_f_and_the_objective(seeds):
    for seed in seeds(60):
        X, y, C, kernel = curved_case(seed)
        problem = Problem(X, y, C, kernel)
        solution = solve(problem)
        K, best = assert_kkt(problem, solution), solution.optimum
        # At so fine a tolerance, LIBSVM can circle the optimum for ever.
        peer = SVC(kernel=kernel.name, C=C, tol=1e-10, max_iter=10**7, **parameters(kernel))
        peer.fit(X, y)
        beta, rows = peer.dual_coef_[0], peer.support_
        objective = np.abs(beta).sum() - beta @ K[np.ix_(rows, rows)] @ beta / 2
        # LIBSVM keeps K in single precision, which is all that limits the agreement.
        single = 1.2e-7 * np.abs(K).max() * best.alpha.sum()
        assert best.dual_objective == pytest.approx(objective, rel=1e-6, abs=single * C)
        assert best.dual_objective >= objective - 1e-9 * abs(objective)
        ours, theirs = best.boundary(X) - best.b, peer.decision_function(X) - peer.intercept_
        assert ours == pytest.approx(theirs, abs=1e-5 + 30 * single)


def test_every_route_gives_one_table(seeds):
    for seed in seeds(16):
        X, y, C, kernel = curved_case(seed)
        problem = Problem(X[:40], y[:40], None if seed % 3 == 0 else C, kernel)
        first = solve(problem)
        for route in ROUTES:
            solution = solve(problem, *route)
            if solution.status == "not_separable":
                assert first.status == "not_separable"
                continue
            assert_kkt(problem, solution)
            assert solution.run.rounds > 0
            assert solution.optimum.margins == pytest.approx(
                first.optimum.margins, abs=1e-6, rel=1e-6
            )


def test_warm_edits_end_where_a_cold_solve_does(seeds):
    for seed in seeds(12):
        (X, y, C, kernel), rng, warm = curved_case(seed), default_rng(seed), None
        for _ in range(8):
            X = X.copy()
            X[rng.integers(len(y))] += rng.normal(0, 0.3, 2)
            C *= rng.choice([1, 1, 0.5, 2])
            problem = Problem(X, y, C, kernel)
            warm = solve(problem, start=warm)
            judge.assert_same_table(solve(problem), warm, 1e-6)


def test_rows_of_K_kept_from_an_earlier_edit_are_never_stale(seeds):
    for seed in seeds(3):
        rng, (X, y) = (
            default_rng(seed),
            sample_with_signs(Recipe("moons", noise=0.5, seed=seed), 80),
        )
        history = [solve(Problem(X / 5, y, 10.0, Kernel("rbf")))]
        for step in range(40):
            start = history[rng.integers(-min(3, len(history)), 0)]  # as after an undo
            X, rows = start.problem.X.copy(), rng.integers(80, size=rng.integers(1, 4))
            X[rows] += rng.normal(0, 0.02, (len(rows), 2))
            X[0] = (2, 0) if step % 7 == 6 else (0, 0)  # far out, K is no longer kept as K − 1
            problem = Problem(X, y, 10.0, Kernel("rbf", gamma=1.1 if step % 5 == 4 else 1))
            history.append(solve(problem, start=start))
            assert_kkt(problem, history[-1])


def test_not_separable_comes_with_a_proof():
    X, y = np.array([[x, 0.0] for x in range(4)]), np.array([1, -1, 1, -1.0])
    kernel = Kernel("poly", degree=2)
    witness = solve(Problem(X, y, None, kernel)).hull_overlap
    assert witness.weights == pytest.approx(np.array([1, 3, 3, 1])[witness.rows] / 4)
    assert solve(Problem(X, y, None, Kernel("poly", degree=3))).status == "optimal"

    assert solve(Problem(X, y, None, Kernel("rbf"))).status == "optimal"
    X[3] = X[0]
    assert list(solve(Problem(X, y, None, Kernel("rbf"))).hull_overlap.rows) == [0, 3]


def test_rbf_works_where_every_kernel_value_is_nearly_one():
    X, y = np.array([[0, 0], [2, 2], [2, 0], [3, 0]]) * 1e-6, [-1, -1, 1, 1]
    # exp(−‖x − z‖²) ≈ 1 − ‖x − z‖² acts like twice the linear kernel.
    alpha = solve(Problem(X, y, None, Kernel("rbf"))).alpha
    assert alpha == pytest.approx(np.array([0.25, 0.25, 0.5, 0]) * 1e12, rel=1e-8)


def test_a_large_problem_names_the_route_that_can_take_it():
    problem = Problem(*sample_with_signs(Recipe("moons"), 1500), 1.0, Kernel("rbf"))
    with pytest.raises(MethodTooSlow, match="SMO"):
        solve(problem, "primal")
    assert_kkt(problem, solve(problem))
    with pytest.raises(InputError, match="50,000"):
        Problem(*sample_with_signs(Recipe("moons"), 50_001), 1.0, Kernel("rbf"))


@pytest.mark.parametrize(
    "settings",
    [{"name": "rbf", "gamma": -1}, {"name": "poly", "coef0": -1}, {"name": "poly", "degree": 1.5}],
)
def test_non_convex_parameters_are_refused(settings):
    with pytest.raises(InputError, match="convex"):
        Kernel(**settings)


def test_a_transform_is_the_linear_problem_on_its_features():
    X, y = sample_with_signs(Recipe("rings"), 40)
    curved = solve(Problem(X, y, None, Kernel("transform", phi="x₁²; x2^2")))
    assert curved.w is None
    assert curved.alpha == pytest.approx(solve(Problem(X**2, y)).alpha)
    with pytest.raises(InputError, match="undefined"):
        solve(Problem(X, y, None, Kernel("transform", phi="log(x1); x2^2")))


@pytest.mark.parametrize(
    ("text", "value"),
    [("2x1 x2", 12), ("-x₁²", -4), ("(x+1)(x2−1)", 6), ("1e-1*abs(x1)", 0.2), ("9^9^9^9", np.inf)],
)
def test_formulas_are_arithmetic(text, value):
    assert parse_formula(text)(np.array([[2.0, 3.0]]))[0] == pytest.approx(value)


@pytest.mark.parametrize(
    "text", ["__import__('os')", "x1.real", "[x1]", "", "x0", "x1 +", "1" * 300]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        parse_formula(text)


def test_a_thousand_free_support_vectors_need_only_a_few_block_pivots():
    problem = Problem(
        *sample_with_signs(Recipe("moons", noise=2), 3000), 1.0, Kernel("rbf", gamma=100)
    )
    solution = solve(problem)
    assert_kkt(problem, solution)
    assert (solution.optimum.support & ~solution.optimum.bounded).sum() > 1000
    assert solution.run.pivots < 20


@pytest.mark.parametrize("gamma", [1e-300, 1e300])
def test_a_gamma_that_would_overflow_is_refused(gamma):
    with pytest.raises(InputError, match="between 1e-30 and 1e30"):
        Kernel("rbf", gamma=gamma)


@pytest.mark.parametrize(
    ("n", "gamma", "C"), [(1000, 10, 10), (1000, 10, 1e4), (1000, 1, 100), (2000, 1000, 1000)]
)
def test_the_grid_that_students_search_is_solved_by_newtons_method_alone(n, gamma, C):
    X, y = make_moons(n, noise=0.3, random_state=0)
    y = 2.0 * y - 1
    solution = solve(Problem(X, y, C, Kernel("rbf", gamma=gamma)))
    assert solution.status == "optimal" and not solution.run.pivots
    assert solution.run.iterations < 150
    alpha = solution.alpha
    margins = y * (rbf_kernel(X, gamma=gamma) @ (alpha * y) + solution.b)
    assert margins[alpha < C].min() > 1 - 1e-6 and margins[alpha > 0].max() < 1 + 1e-6


def test_a_constant_kernel_on_equal_classes_has_b_exactly_0_from_any_start(seeds):
    for seed in seeds(20):
        X, y = np.random.default_rng(seed).normal((0, 950), (1, 70), (12, 2)), [1, -1] * 6
        start = solve(Problem(X, y, 1.0), "primal")
        assert solve(Problem(X, y, 1.0, Kernel("sigmoid")), "primal", start=start).b == 0
