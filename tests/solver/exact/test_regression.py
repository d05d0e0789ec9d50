"""Exact values, the worked solution and the check of an answer, for ε-SVR."""

import numpy as np
import pytest

from marginlab.solver import Problem, solve
from marginlab.solver.checking.answer_parts import mark_parts
from marginlab.solver.exact.answer import exact_answer
from marginlab.solver.working.worked_solution import worked_solution
from tests.solver.exact import cases
from tests.solver.exact.cases import NO_FREE, SVR, WIDE_TUBE, optimum_of


def texts(values):
    return " ".join(each.text for each in values)


def test_a_fit_by_hand():
    """Point 1 is on the lower edge and point 3 on the upper: b = ½, and 4w + b = 3 − ½."""
    assert exact_answer(optimum_of(SVR)).json() == {
        "w": ["1/2"],
        "b": "1/2",
        "margin": None,
        "alpha": ["0", "0", "1/8"],
        "alpha_star": ["1/8", "0", "0"],
    }


def test_no_free_support_vector():
    found = exact_answer(optimum_of(NO_FREE))
    assert (texts(found.alpha), texts(found.alpha_star)) == ("0 1/8 0 1/8", "1/8 0 1/8 0")
    assert (texts(found.w), texts(found.b_range), found.objective.text) == (
        "1/4",
        "3/4 3/2",
        "19/32",
    )


def test_a_tube_that_holds_every_point():
    found = exact_answer(optimum_of(WIDE_TUBE))
    assert (texts(found.w), texts(found.b_range), found.objective.text) == ("0", "1 2", "0")


@pytest.mark.parametrize("kernel", cases.KERNELS)
def test_exact_answers_agree_with_floats_and_pass_the_check(kernel):
    for seed in range(16):
        rng = np.random.default_rng(seed)
        n = rng.integers(2, 9)
        problem = Problem(
            rng.integers(-3, 4, (n, 1 + seed % 2)),
            rng.integers(-4, 5, n) / rng.choice([1, 3]),
            rng.choice([0.1, 1, 10]),
            cases.KERNELS[kernel],
            type="epsilon-svr",
            epsilon=rng.choice([0, 0.1, 0.5, 1]),
            loss="squared" if seed % 5 == 4 else "hinge",
            bias=seed % 7 != 6,
        )
        solution = solve(problem)
        optimum, found = solution.optimum, exact_answer(solution.optimum)
        for name in ("alpha", "alpha_star", "xi", "xi_star", "f", "b_range"):
            exact = [each.number for each in getattr(found, name)]
            assert exact == pytest.approx(getattr(optimum, name), abs=1e-7), (seed, name)
        assert found.objective.number == pytest.approx(optimum.primal_objective, abs=1e-9)
        typed = {"alpha": found.alpha + found.alpha_star, "line": (*found.w, found.b)}
        marks = mark_parts(solution, {k: ", ".join(x.text for x in v) for k, v in typed.items()})
        for mark in marks.values():
            assert mark.is_optimal and mark.objective == pytest.approx(found.objective.number)
        if problem.bias and not problem.squared_loss:
            assert worked_solution(optimum).steps[-1].highlighted_points == tuple(range(n))


@pytest.mark.parametrize(
    ("problem", "part", "text", "slip"),
    [
        (NO_FREE, "alpha", "-1/8, 1/8, -0.125, 0.13", None),
        (NO_FREE, "alpha", "α = (0, 1/8, 0, 1/8); α* = (1/8, 0, 1/8, 0)", None),
        (NO_FREE, "alpha", "1/8, -1/8, 1/8, -1/8", "swapped"),
        (NO_FREE, "alpha", "-1/8, 1/8, 0, 1/8", "not 0"),
        (NO_FREE, "alpha", "-1/8, 0, 0, 1/8", "KKT"),
        (NO_FREE, "line", "x/4 + 3/2", None),
        (NO_FREE, "line", "1/4, 1.6", "b is not"),
        (NO_FREE, "w", "0,25", None),
        (SVR, "b", "0", "off by ε"),
        (WIDE_TUBE, "alpha", "0, 0, 0, 0, 0", None),
        (WIDE_TUBE, "alpha", "-1/9, 0, 0, 1/9, 0", "KKT"),
    ],
)
def test_an_answer_is_checked(problem, part, text, slip):
    [mark] = mark_parts(solve(problem), {part: text}).values()
    assert mark.is_readable and mark.is_optimal == (slip is None)
    assert mark.is_optimal or slip in mark.faults[0].category
