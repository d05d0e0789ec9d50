import json
import pickle
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver import Kernel, Problem
from marginlab.solver.basics.numbers import parse_number, show, show_fixed
from marginlab.solver.basics.progress import Cancelled, progress_listener
from marginlab.solver.exact.answer import exact_answer, exact_forms_of
from marginlab.solver.exact.printable import NoExactForm, sum_text
from tests.solver.exact import cases
from tests.solver.exact.cases import optimum_of, problem_of, seeded

EXAMPLES = json.loads((Path(__file__).parents[1] / "worked_examples.json").read_text("utf-8"))


def formula(found):
    names = {(): "", (0,): "x₁", (1,): "x₂", (0, 0): "x₁²", (1, 1): "x₂²"}
    return sum_text((c, names[powers]) for c, powers in found.f_terms)


def answer(problem):
    return exact_answer(optimum_of(problem))


def texts(values):
    return " ".join(each.text for each in values)


def numbers(values):
    return np.array([each.number for each in values])


def test_the_four_points():
    found = answer(cases.FOUR)
    assert found.json() == {
        "w": ["1", "-1"],
        "b": "-1",
        "margin": "sqrt(2)/2",
        "alpha": ["1/2", "1/2", "1", "0"],
    }
    assert (found.margin.unicode, found.margin.latex) == ("√2/2", r"\frac{\sqrt{2}}{2}")
    assert (found.margin_width.unicode, found.alpha_family, formula(found)) == (
        "√2",
        None,
        "x₁ − x₂ − 1",
    )
    assert vars(pickle.loads(pickle.dumps(found))) == vars(found)


def test_seven_points_have_a_family():
    found = answer(cases.SEVEN)
    assert formula(found) == "(8/9)x₁² + (2/3)x₂² − (16/9)x₁ − 5/3"
    assert (found.alpha_sum.text, found.margin.unicode) == ("76/27", "3√57/38")
    assert found.alpha_family.entry_texts() == [
        "0",
        "11/9 − 2t",
        "5/27 + 2t",
        "8/9",
        "14/27 − t",
        "t",
        "0",
    ]
    assert found.alpha_family.range_text == "0 ≤ t ≤ 14/27"
    assert texts(found.alpha) == "0 19/27 19/27 8/9 7/27 7/27 0"


def test_a_root_in_the_points_and_in_phi():
    found = answer(cases.MURPHY)
    assert (texts(found.w), found.b.text, found.margin.text) == ("0 1/2 1/2", "-1", "sqrt(2)")


def test_with_and_without_a_bias():
    assert formula(answer(cases.NO_BIAS.replace(bias=True))) == "2x₂ − 1"
    found = answer(cases.NO_BIAS)
    assert (texts(found.w), found.b.text, found.margin.text) == ("-1 2", "0", "sqrt(5)/5")


def test_squared_slack():
    found = answer(cases.SQUARED)
    assert texts(found.alpha) == "48/95 28/95 4/19"
    assert (texts(found.w), found.b.text) == ("4/5 8/19", "-9/19")


def test_a_point_exactly_on_the_boundary():
    found = answer(cases.QUIZ)
    assert texts(found.alpha) == "1 5/12 1/9 0 19/36 1"
    assert texts(found.margins) == "0 1 1 2 1 -1/2"


def test_the_lines_of_two_exercises():
    assert formula(answer(cases.MIT)) == "−2x₁ + 3"
    assert formula(answer(problem_of([(1, 1, -1), (2, 0, -1), (2, 2, 1)]))) == "x₁ + x₂ − 3"


def test_b_is_the_middle_of_its_interval():
    found = answer(cases.INTERVAL)
    assert (texts(found.b_range), found.b.text) == ("-1 1/10", "-9/20")


def test_w_can_be_zero():
    found = answer(problem_of(cases.XOR, 10))
    assert (texts(found.w), found.margin, found.json()["margin"]) == ("0 0", None, None)


def test_decimals_are_taken_as_typed():
    found = answer(problem_of([(4.7, 1), (0.1, -1)]))
    assert (texts(found.w), found.margin.text) == ("10/23", "23/10")


@pytest.mark.parametrize(
    ("far", "margin"),
    [
        (("(1+sqrt(5))/2", "0"), "(1+sqrt(5))/4"),
        (("sqrt(2)", "sqrt(3)"), "sqrt(5)/2"),
        (("1+sqrt(2)", "1"), "sqrt((2+sqrt(2))/2)"),
    ],
)
def test_margins_with_roots(far, margin):
    found = answer(problem_of([(0, 0, -1), (*map(parse_number, far), 1)]))
    assert found.margin.text == margin
    assert parse_number(found.margin.unicode) == pytest.approx(found.margin.number, rel=1e-15)


def test_a_typed_kernel_that_is_a_polynomial():
    typed = cases.SEVEN.replace(kernel=Kernel("custom", formula="(1 + dot)^2"))
    assert vars(answer(typed).alpha_family) == vars(answer(cases.SEVEN).alpha_family)
    by_distance = cases.FOUR.replace(kernel=Kernel("custom", formula="-dist^2/2"))
    assert texts(answer(by_distance).alpha) == "1/2 1/2 1 0"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_worked_examples(example):
    problem = problem_of(example["points"], example["C"], Kernel(**example["kernel"]))
    if problem.kernel.name == "rbf":
        with pytest.raises(NoExactForm, match="RBF"):
            answer(problem)
        return
    found = answer(problem)
    assert numbers(found.alpha) == pytest.approx(example["alpha"], rel=1e-12)
    assert found.b.number == pytest.approx(example["b"], rel=1e-12)
    assert (found.alpha_family is None) == example["alpha_unique"]


@pytest.mark.parametrize("kernel", cases.KERNELS)
@pytest.mark.parametrize("variant", cases.VARIANTS)
def test_exact_and_floating_answers_agree(variant, kernel):
    for seed in range(12):
        optimum = optimum_of(seeded(seed, variant, cases.KERNELS[kernel], most=20))
        found = exact_answer(optimum)
        assert numbers(found.alpha) == pytest.approx(optimum.alpha, rel=1e-6, abs=0)
        assert numbers(found.margins) == pytest.approx(optimum.margins, abs=1e-7)
        assert numbers(found.b_range) == pytest.approx(optimum.b_range, abs=1e-7)
        assert numbers(found.w) == pytest.approx(optimum.boundary.weights, abs=1e-7)
        assert found.objective.number == pytest.approx(optimum.primal_objective, rel=1e-9)
        assert (found.alpha_family is None) == optimum.alpha_unique


def test_every_member_of_a_family_has_the_same_w():
    problem = problem_of([(0, k, -1) for k in range(3)] + [(2, k, 1) for k in range(3)])
    family = answer(problem).alpha_family
    assert (len(family.directions), family.range_text) == (3, "")
    A = np.vstack([problem.X.T * problem.y, problem.y])
    assert A @ numbers(family.base) == pytest.approx([1, 0, 0])
    assert not any((A @ numbers(each)).any() for each in family.directions)


@pytest.mark.parametrize("loss", ["hinge", "squared"])
def test_two_hundred_points(loss):
    rng = np.random.default_rng(1)
    y = rng.choice([1, -1], 200)
    X = (rng.normal(size=(200, 2)) + y[:, None]).round(2)
    optimum = optimum_of(Problem(X, y, 1, cases.QUADRATIC, loss=loss))
    alpha = [Fraction(each.text) for each in exact_answer(optimum).alpha]
    assert sum(a * int(label) for a, label in zip(alpha, y, strict=True)) == 0
    assert np.array(alpha, float) == pytest.approx(optimum.alpha, rel=1e-6)


def test_numbers_past_the_range_of_floats():
    rng = np.random.default_rng(0)
    cubic = Kernel("poly", degree=3)
    optimum = optimum_of(Problem(rng.normal(size=(10, 2)), [1, -1] * 5, 10, cubic))
    margin = exact_answer(optimum).margin
    [(radicand, _)] = margin.surd.terms
    assert radicand > sys.float_info.max and not margin.prints_exactly
    assert margin.number == pytest.approx(optimum.margin)
    assert margin.unicode == f"{optimum.margin:.4g}"


def test_wrong_roles_fail_the_exact_check():
    optimum = optimum_of(cases.FOUR)
    moved = problem_of([*cases.FOUR_POINTS[:3], (1.999999999999, 0, 1)])
    with pytest.raises(NoExactForm, match="exact KKT check"):
        exact_answer(type(optimum)(**optimum.__getstate__() | {"problem": moved}))


@pytest.mark.parametrize(
    ("phi", "cause"),
    [
        ("exp(x1); x2", "polynomial"),
        ("pi*x1; x2", "polynomial"),
        ("1/(x1 + 1); x2", "polynomial"),
        ("x1 + 1^9^9; x2", "degree up to 20"),
        ("sqrt(2) x1; sqrt(3) x2; sqrt(5); sqrt(7)", "square roots"),
    ],
)
def test_a_phi_without_an_exact_form_says_why(phi, cause):
    with pytest.raises(NoExactForm, match=cause):
        answer(cases.FOUR.replace(C=1, kernel=Kernel("transform", phi=phi)))


def test_work_that_is_too_large_says_so():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(-1, 1, (201, 2)), rng.choice([1, -1], 201)
    with pytest.raises(NoExactForm, match="200 points; there are 201"):
        answer(Problem(X, y, 1))
    with pytest.raises(NoExactForm, match="cancelled"):
        answer(Problem(X[:30], y[:30], 100, Kernel("poly", degree=6)))


def test_it_can_be_cancelled():
    def cancel(progress):
        if progress.text == "Solving exactly":
            raise Cancelled

    optimum = optimum_of(cases.FOUR)
    with progress_listener(cancel), pytest.raises(Cancelled):
        exact_answer(optimum)


def test_three_large_roots_are_within_the_budget_and_can_be_cancelled():
    roots = [parse_number(f"sqrt({prime})") for prime in (9973, 9967, 9949)]
    optimum = optimum_of(problem_of([(0, 0, -1), (*roots[:2], 1), (roots[2], -9, 1)]))
    heard = []
    with progress_listener(heard.append):
        found = exact_answer(optimum)
    assert numbers(found.w) == pytest.approx(optimum.w, rel=1e-12)
    assert len(heard) > 20  # each is a chance to cancel


def test_known_values_replace_guessing():
    optimum = optimum_of(problem_of([(0, 0, -1), (4.7, 0.13, 1)]))
    known = exact_forms_of(optimum, exact_answer(optimum))
    assert show(optimum.alpha[0], True) == "0.09047"
    assert show(optimum.alpha[0], known) == "20000/221069"
    assert show_fixed(optimum.margin, known) == "√221069/200"
    assert show(-optimum.w[0], known) == "−94000/221069"
    assert [show(other, known) for other in (0, 1 / 3, 2**0.5)] == ["0", "1/3", "1.414"]
