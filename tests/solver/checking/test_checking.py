import pickle

import numpy as np
import pytest

from marginlab.solver import InputError, Kernel, solve
from marginlab.solver.basics.conversions import (
    C_from_lambda,
    gamma_from_sigma,
    lambda_from_C,
    sigma_from_gamma,
)
from marginlab.solver.checking.alpha import check_alpha
from marginlab.solver.checking.answer_parts import mark_parts
from marginlab.solver.checking.hyperplane import check_hyperplane
from marginlab.solver.checking.typed_numbers import parse_numbers
from marginlab.solver.checking.verdict import TOO_FEW_DIGITS
from marginlab.solver.exact.answer import exact_answer
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.gram import eigenvalues
from marginlab.solver.study.own_boundary import score_own_boundary, with_formula
from tests.solver.exact import cases
from tests.solver.exact.cases import FOUR, QUIZ, SEVEN, optimum_of, problem_of, seeded

HINGE = problem_of([(1.1, 3.1, 1), (1, 1, -1), (4, 2, -1)], 1)


def alpha(problem, text):
    return check_alpha(problem, text, optimum_of(problem))


def line(problem, text):
    return check_hyperplane(problem, text, optimum_of(problem))


def test_alpha_is_judged_as_given():
    verdict = alpha(cases.MIT, "1, 1, 2, 0")
    assert pickle.loads(pickle.dumps(verdict)).json() == {
        "optimal": True,
        "feasible": True,
        "objective": 2,
        "points": [{"f": f, "xi": 0} for f in (1, 1, -1, -3)],
        "faults": [],
    }
    assert verdict.summary == "Right."


@pytest.mark.parametrize(
    ("text", "rounded"),
    [
        ("0, 11/9, 5/27, 8/9, 14/27, 0, 0", False),
        ("0, 5/27, 11/9, 8/9, 0, 14/27, 0", False),
        ("0, 1.022, 0.385, 0.889, 0.419, 0.1, 0", True),
        ("0 0.70 0.70 0.89 0.26 0.26 0", True),
    ],
)
def test_any_optimal_alpha_passes(text, rounded):
    verdict = alpha(SEVEN, text)
    assert (verdict.is_optimal, verdict.is_rounded) == (True, rounded)


@pytest.mark.parametrize(
    ("problem", "text", "fault", "rows", "feasible"),
    [
        (FOUR, "1, -1/2, 1/2, 0", "α₂ = −0.5, but no α may be negative", (1,), False),
        (FOUR, "1, 1, 1, 0", "Σαₙyₙ is −1", (), False),
        (FOUR, "1, 0, 1, 0", "y·f = −3 at point 2 with b from point 1", (1,), True),
        (FOUR, "0, 0, 0, 0", "a hard margin needs", (0,), True),
        (FOUR, "0.51, 0.49, 1, 0", "at point 2", (1,), True),
        (QUIZ, "2, 0, 0, 0, 1, 1", "above its C = 1", (0,), False),
        (QUIZ, "1, 0.416, 0.112, 0, 0.528, 1", "", None, True),
        (SEVEN, "0, -1/9, 41/27, 8/9, -4/27, 2/3, 0", "negative", (1,), False),
        (cases.SQUARED, "1, 1/2, 1/2", "squared slack needs", (1,), True),
        (cases.NO_BIAS, "1, 1", "at point 2", (1,), True),
    ],
)
def test_a_wrong_alpha_is_told_its_first_fault(problem, text, fault, rows, feasible):
    verdict = alpha(problem, text)
    assert (verdict.is_optimal, verdict.is_feasible) == (False, feasible)
    assert fault in verdict.messages[-1]
    assert rows in (None, verdict.points)


@pytest.mark.parametrize(
    ("check", "text", "slip"),
    [
        (alpha, "-1/2, -1/2, 1, 0", "products αₙyₙ"),
        (alpha, "1, 1, 2, 0", "not the scale"),
        (line, "2, -2, -2", "wrong scale"),
        (line, "0.707, -0.707, -0.707", "wrong scale"),
        (line, "1, -1, 1", "b has the wrong sign"),
        (line, "-1, 1, 1", "facing the wrong way"),
        (line, "1, -1, -3", "w is right, but b is not"),
    ],
)
def test_the_usual_slips(check, text, slip):
    verdict = check(FOUR, text)
    assert not verdict.is_optimal
    assert slip in verdict.messages[0]


def test_a_line_can_be_typed_as_a_formula():
    assert line(FOUR, "f(x) = x₁ − x₂ − 1").summary == "Right."
    assert "wrong scale" in line(FOUR, "2x1 = 2x2 + 2").summary
    assert line(SEVEN, "(8x1^2 - 16x1 + 6x2^2 - 15)/9").summary == "Right."
    assert line(SEVEN, "0.89x1^2 - 1.78x1 + 0.67x2^2 - 1.67").is_rounded
    assert not line(SEVEN, "0.89x1^2 - 1.75x1 + 0.67x2^2 - 1.67").is_optimal
    with pytest.raises(InputError, match="not of the form w·x"):
        line(FOUR, "x1^2 - 1")
    with pytest.raises(InputError, match="in size"):
        line(FOUR, "1e200 x1")


def test_a_verdict_has_the_boundary_that_it_judged():
    assert alpha(cases.MIT, "1, 1, 2, 0").boundary.weights.tolist() == [-2, 0]
    curved = problem_of(cases.XOR, None, Kernel("rbf", gamma=0.1))
    verdict = alpha(curved, "1, 2, 3, 1")
    assert verdict.boundary(curved.X) == pytest.approx(verdict.scores.f)


def test_the_width_is_not_the_margin():
    exact, rounded, wrong, width = (
        mark_parts(solve(FOUR), {"margin": text})["margin"]
        for text in ("1/√2", "0,71", "0.70", "1.414")
    )
    assert [each.is_optimal for each in (exact, rounded, wrong, width)] == [
        True,
        True,
        False,
        False,
    ]
    assert (exact.is_rounded, rounded.is_rounded) == (False, True)
    assert "2/‖w‖" in width.summary and "2/‖w‖" not in wrong.summary


def test_rounding_must_leave_something_of_the_answer():
    far = FOUR.replace(X=FOUR.X * 1000)
    assert not alpha(far, "0.0, 0.0, 0.0, 0.0").is_optimal
    assert not line(far, "0.0, 0.0, -1").is_optimal
    assert alpha(far, "5e-7, 5e-7, 1e-6, 0").is_optimal


SQUARE = problem_of([(0, 0, -1), (0, 2, -1), (2, 0, 1), (2, 2, 1)])
TWO = problem_of([(0, 0, -1), (1, 5, 1)])


@pytest.mark.parametrize(
    ("check", "problem", "text", "right"),
    [
        (alpha, SQUARE, "0.2,0.2,0.2,0.2", False),
        (alpha, SQUARE, "0.3,0.3,0.3,0.3", False),
        (alpha, SQUARE, "0.25,.25,1/4,2.5e-1", True),
        (alpha, TWO, "0.077, 0.0769", True),
        (alpha, TWO, "0.08, 0.08", False),
        (line, TWO, "0.0769,0.385,-1", True),
        (line, TWO, "0.0769x1+0.385x2-1", True),
        (line, TWO, "1/13, 0.38, -1.0", True),
        (line, TWO, "x1/13 + 0.38x2 = 1.0", True),
        (line, TWO, "0.0769, 0.4, -1", False),
        (line, TWO, "0.0769x1 + 0.4x2 - 1", False),
        (line, TWO, "1/10*x1+2/5*x2-1.0", False),
        (line, TWO, "1/10, 2/5, -1.0", False),
        (line, TWO, "0.077(x1 + 5x2) - 1", True),
    ],
)
def test_each_number_is_judged_by_how_it_was_typed(check, problem, text, right):
    assert check(problem, text).is_optimal == right


def test_too_few_digits_are_named_as_the_slip():
    assert (
        alpha(TWO, "0.08, 0.08").faults[0] == line(TWO, "0.08, 0.4, -1").faults[0] == TOO_FEW_DIGITS
    )


def test_any_b_of_the_interval_passes():
    passes = [line(cases.INTERVAL, f"3/10, -1/5, {b}").is_optimal for b in ("-1", "1/10", "1/9")]
    assert passes == [True, True, False]


def test_a_wrong_line_is_told_its_first_fault():
    short = line(FOUR, "1, 0, -1")
    assert (short.is_feasible, short.points) == (False, (1,))
    loose = line(FOUR, "2, -3, -1")
    assert loose.is_feasible and "No +1 point is on the margin" in loose.summary
    assert "can be lower" in line(QUIZ, "1, 0, -2").summary
    assert "b must be 0" in line(cases.NO_BIAS, "0, 2, -1").summary


def test_without_an_optimum_nothing_is_right():
    assert not check_hyperplane(problem_of(cases.XOR), "1, 1, 0", None).is_feasible
    assert "hard margin" in check_alpha(problem_of(cases.XOR), "1, 1, 1, 1", None).summary


@pytest.mark.parametrize("kernel", cases.KERNELS)
@pytest.mark.parametrize("variant", cases.VARIANTS)
def test_right_answers_pass_and_altered_ones_do_not(variant, kernel):
    for seed in range(4):
        problem = seeded(seed, variant, cases.KERNELS[kernel])
        optimum = optimum_of(problem)
        exact = exact_answer(optimum)
        for check, values in ((check_alpha, exact.alpha), (check_hyperplane, (*exact.w, exact.b))):
            verdict = check(problem, ", ".join(each.text for each in values), optimum)
            assert verdict.is_optimal and not verdict.is_rounded
            assert verdict.objective == pytest.approx(exact.objective.number)
            numbers = np.array([each.number for each in values])
            assert check(problem, ", ".join(f"{x:.2e}" for x in numbers), optimum).is_optimal
            numbers[0] += 0.01 + 0.01 * abs(numbers).max()
            wrong = check(problem, ", ".join(f"{x:.6f}" for x in numbers), optimum)
            assert not wrong.is_optimal and wrong.messages


@pytest.mark.parametrize(
    "text",
    [
        "(1/2, −1, 2)",
        "[0.5 -1 2]",
        "０.５，–１，２",
        "w = (0,5; -1); b = 2",
        "α = (0,5; -1; 2)",
        "w = (1/2, -1), b = √4",
        "(1+√1)/4,-1,2,",
    ],
)
def test_lists_as_people_type_them(text):
    assert parse_numbers(text).values.tolist() == [0.5, -1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1, 1, 2", "4 numbers, one for each point in order, not 3"),
        ("", "Type the numbers"),
        ("1,,2,0", "Number 2 is missing"),
        ("1, 1, two, 0", "“two” is not a number"),
        ("1, 1, inf, 0", "in size"),
    ],
)
def test_an_unreadable_alpha_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        alpha(FOUR, text)


def score_formula(problem, text):
    scene = Scene.of(problem.X, problem.y, kernel=problem.kernel, overlays={"own_formula"})
    return score_own_boundary(with_formula(scene.with_C(problem.max_upper_bound), text))


def test_the_hinge_loss_of_a_given_line():
    for scored in (line(HINGE, "1, 1, -4").scores, score_formula(HINGE, "f(x) = x1 + x2 - 4")):
        assert scored.xi == pytest.approx([0.8, 0, 3])
        assert scored.distances == pytest.approx(np.array([0.2, 2, -2]) / 2**0.5)
        assert scored.objective == pytest.approx(4.8)


def test_the_sides_of_a_given_circle():
    problem = problem_of([(0, 0, 1), (-1, 1, -1), (2, 2, 1), (3, 8, 1)])
    circle = "(1 + x₁)² + (2 − x₂)² = 4"
    scored = score_formula(problem, circle)
    assert (scored.f.tolist(), scored.objective) == ([1, -3, 5, 48], None)
    # It is x₁² + x₂² + 2x₁ − 4x₂ + 1, so w = (0, √2, −2√2, 1, 0, 1).
    assert score_formula(
        problem.replace(kernel=cases.QUADRATIC), circle
    ).objective == pytest.approx(6)


def test_a_point_typed_onto_a_boundary_is_on_it():
    problem = problem_of([(0.1, 0.2, 1), (1, 1, -1)], 1)
    assert line(problem, "1, 1, -0.3").scores.f[0] == 0
    assert score_formula(problem, "x1 + x2 = 0.3").f[0] == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x1 +", "not a formula"),
        ("x3", "x3"),
        ("x1 = 1 = 2", "at most one"),
        ("print(1)", "cannot use"),
    ],
)
def test_an_unreadable_boundary_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        score_formula(FOUR, text)


def test_a_point_where_a_formula_has_no_value_is_left_blank():
    assert np.isnan(score_formula(FOUR, "log(x1)").f).tolist() == [True, False, False, False]


def test_other_books_parameters():
    assert (C_from_lambda(0.1, 3), lambda_from_C(5 / 3, 3)) == (5 / 3, 0.1)
    assert (gamma_from_sigma(0.1), sigma_from_gamma(50), gamma_from_sigma(2**0.5)) == (
        50,
        0.1,
        0.25,
    )
    for bad in (0, -1, float("inf"), float("nan"), 1e-200):
        with pytest.raises(InputError, match="σ"):
            gamma_from_sigma(bad)


@pytest.mark.parametrize(
    ("operator", "kernel"), [("+", True), ("*", True), ("-", False), ("/", False)]
)
def test_which_combinations_of_kernels_are_kernels(operator, kernel):
    formula = f"(1 + dot) {operator} exp(-dist^2)"
    K = Kernel("custom", formula=formula).family.gram(FOUR.X, FOUR.X)
    assert (eigenvalues(K)[-1] >= 0) == kernel


def test_rounding_is_not_a_negative_eigenvalue():
    assert eigenvalues(QUIZ.X @ QUIZ.X.T)[2:].tolist() == [0] * 4
