"""Seeded properties. `--long` runs many more cases, and `--seed` starts elsewhere."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.svm import SVC

from marginlab.solver import Problem, solve
from marginlab.solver.engine.shortcut import shortcut
from tests import families, judge
from tests.families import CLASSROOM, FAMILIES, ROUTES

each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda f: f.__name__)


@each_family
def test_every_route_gives_one_right_answer(family, seeds, tally):
    for seed in seeds(24):
        X, y, C = family(default_rng(seed))
        # trust-constr is fifty times slower, so it gets every fourth case.
        routes = [r for r in [*ROUTES, ("dual", "smo")] if r[1] != "trust-constr" or seed % 4 == 0]
        solutions = [solve(Problem(X, y, C), *route) for route in routes]
        for solution in solutions:
            judge.assert_right(X, y, C, solution)
            judge.assert_same_table(solutions[0], solution)
            if solution.run.method != "smo":
                tally("classroom" if family in CLASSROOM else "awkward", solution)
        if family in (families.crossing, families.touching):
            assert solutions[0].status == "not_separable"
        if family is families.thin_gap and C is None:
            assert solutions[0].optimum.margin_width == pytest.approx(1e-5, rel=1e-8)


@pytest.mark.parametrize("route", ROUTES, ids="-".join)
def test_classroom_data_almost_never_needs_rescue(route, seeds):
    cases = [family(default_rng(seed)) for family in CLASSROOM for seed in seeds(15)]
    assert (
        sum(solve(Problem(*case), *route).run.used_fallback for case in cases) <= len(cases) // 30
    )


def test_small_integer_cases_are_exact(seeds):
    for seed in seeds(300):
        rng = default_rng(seed)
        X, y, _ = families.grid(rng, rng.integers(2, 9))
        C = [None, Fraction(1, 10), Fraction(1, 2), 1, 3, 100][seed % 6]
        solution = solve(Problem(X, y, C))
        if solution.status == "not_separable":
            judge.assert_hulls_meet(X, y, solution)
        else:
            judge.assert_exactly_optimal(X, y, C, solution)


def test_alpha_is_the_shortest_and_its_uniqueness_is_told_truly(seeds):
    for seed in seeds(60):
        rng = default_rng(seed)
        X, y, _ = families.grid(rng, rng.integers(3, 25))
        C = [0.25, 1.0, 5.0][seed % 3]
        best = solve(Problem(X, y, C)).optimum
        on = np.abs(y * (X @ best.w + best.b) - 1) < 1e-9
        if not (k := on.sum()):
            assert best.alpha_unique
            continue
        P = (y[:, None] * np.column_stack([np.ones(len(y)), X]))[on].T
        same_line = (P, P @ best.alpha[on]), judge.box(k, C)
        shortest = judge.clarabel_qp(np.eye(k), np.zeros(k), *same_line)
        assert best.alpha[on] == pytest.approx(shortest, abs=1e-4)
        push = rng.normal(size=k)
        ends = [judge.clarabel_qp(np.zeros((k, k)), sign * push, *same_line) for sign in (1, -1)]
        assert best.alpha_unique == (np.abs(ends[0] - ends[1]).max() < 1e-5)


def test_clarabel_and_scikit_learn_agree(seeds):
    for seed in seeds(20):
        X, y, C = families.overlapping(default_rng(seed))
        best, signed = solve(Problem(X, y, C)).optimum, y[:, None] * X
        n = len(y)
        alpha = judge.clarabel_qp(signed @ signed.T, -np.ones(n), ([y], [0]), judge.box(n, C))
        assert best.w == pytest.approx(alpha @ signed, abs=1e-6)
        assert best.w == pytest.approx(
            SVC(kernel="linear", C=C, tol=1e-9).fit(X, y).coef_[0], abs=1e-4
        )


@pytest.mark.parametrize("family", [*CLASSROOM, families.grid, families.rare_point])
def test_invariances(family, seeds):
    for seed in seeds(15):
        rng = default_rng(seed)
        X, y, C = family(rng)
        if not (best := solve(Problem(X, y, C)).optimum):
            continue
        turn, shift, order = families.rotation(rng), rng.normal(size=2), rng.permutation(len(y))
        moved = solve(Problem((X @ turn + shift)[order], -y[order], C))
        close = {"rel": 1e-7, "abs": 1e-7}
        assert moved.w == pytest.approx(-best.w @ turn, **close)
        assert moved.b == pytest.approx(-best.b - moved.w @ shift, **close)
        assert moved.alpha == pytest.approx(best.alpha[order], abs=1e-8 * best.alpha.max())

        pruned = solve(Problem(X[best.support], y[best.support], C)).optimum
        assert pruned.w == pytest.approx(best.w, **close)
        assert pruned.b_range[0] - 1e-7 <= best.b <= pruned.b_range[1] + 1e-7


def edited(rng, X, y, C):
    X, y, row = X.copy(), y.copy(), rng.integers(len(y))
    match rng.integers(7):
        case 0:
            X[row] += rng.normal(size=2) * X.std(axis=0) / 10
        case 1:
            X[row] = X[rng.integers(len(y))]
        case 2:
            y[row] *= -1
        case 3 if len(y) > 2:
            X, y = np.delete(X, row, axis=0), np.delete(y, row)
        case 4:
            X, y = np.vstack([X, (X[row] + X[0]) / 2]), np.append(y, rng.choice([-1, 1]))
        case 5:
            C = None if C and rng.random() < 0.3 else (C or 1) * 2.0 ** rng.integers(-3, 4)
    return X, y, C


@each_family
def test_warm_edits_end_where_a_cold_solve_does(family, seeds):
    for seed in seeds(4):
        rng = default_rng(seed)
        (X, y, C), warm = family(rng), None
        for _ in range(12):
            X, y, C = edited(rng, X, y, C)
            warm = solve(Problem(X, y, C), ("dual", "primal")[seed % 2], start=warm)
            judge.assert_same_table(solve(Problem(X, y, C)), warm)
            if len(set(y)) == 2:
                judge.assert_right(X, y, C, warm)


@each_family
def test_the_shortcut_answers_as_a_cold_solve_or_not_at_all(family, seeds):
    taken = 0
    for seed in seeds(12):
        rng = default_rng(seed)
        X, y, C = family(rng)
        if not (before := solve(Problem(X, y, C))).optimum:
            continue
        for reach in (0, 1e-12, 1e-6, 1e-2):
            moved = X.copy()
            moved[rng.choice(before.alpha.nonzero()[0])] += reach * rng.normal(0, X.std(axis=0))
            problem = Problem(moved, y, C)
            if list(shortcut(problem.kind.reduce(problem), before.optimum.candidate, before.run)):
                taken += 1
                quick, cold = solve(problem, start=before), solve(problem)
                judge.assert_optimal(moved, y, C, quick)
                judge.assert_same_table(cold, quick)
                assert ((quick.w == 0) == (cold.w == 0)).all()
    assert taken or family not in CLASSROOM


@pytest.mark.parametrize(
    ("family", "seed"),
    [
        (families.one_line, 83),  # w = 0 but for rounding
        (families.thin_gap, 17),  # a point exactly between two of the other class
        (families.thin_gap, 81),
        (families.large_units_large_C, 17),  # true α of 1e-12 C
        (families.large_units_large_C, 82),  # w below the rounding of α
        (families.large_units_large_C, 93),
        (families.large_units_large_C, 70070),  # one position with both labels, on the margin
        (families.large_units_large_C, 70435),
        (families.age_and_salary, 5001),  # w = 0, and the long axis's rounding lands on α
    ],
)
def test_cases_at_the_edge_of_rounding(family, seed):
    rng = default_rng(seed)
    (X, y, C), warm = family(rng), None
    for _ in range(7):
        warm = solve(Problem(X, y, C), "primal", start=warm)
        judge.assert_right(X, y, C, warm)
        judge.assert_same_table(solve(Problem(X, y, C)), warm)
        X, y, C = edited(rng, X, y, C)


def test_a_candidate_has_no_dust_for_its_alpha():
    X = np.array([[4, 2], [4, 2], [1, 3], [2, 2], [2, 0]]) * [1, np.pi] * 1e-5
    assert solve(Problem(X, [1, -1, -1, -1, -1], 9.95405417351527)).alpha[3] == 0


@pytest.mark.parametrize("C", [1e-6, 1e-2, 1, 1e6, None])
@pytest.mark.parametrize("shape", ["blobs", "split", "grid", "rare", "salary", "tiny"])
def test_large_problems(shape, C, seeds):
    for seed in seeds(1):
        rng = default_rng(seed)
        X, y = (
            families.split(rng, 1e-3, 20_000) if shape == "split" else families.blobs(rng, 20_000)
        )
        if shape == "rare":
            X, y = rng.normal(size=X.shape), np.where(rng.random(len(y)) < 0.1, 1.0, -1.0)
        X = {"grid": X.round(), "salary": X * [10, 3e4], "tiny": X * 1e-5}.get(shape, X)
        solution = solve(Problem(X, y, C))
        judge.assert_right(X, y, C, solution)
        assert solution.run.working_set_size <= 30 and solution.run.pivots < 200
