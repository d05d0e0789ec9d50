from fractions import Fraction

import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.basics.numbers import parse_number, show_lossless
from marginlab.solver.basics.surds import Surd, closed_form, exact_as_typed


@pytest.mark.parametrize(
    ("typed", "exact", "shown"),
    [
        ("4.7", "47/10", "4.7"),
        ("1/3", "1/3", "1/3"),
        ("0.1/0.3", "1/3", "1/3"),
        ("0.333333333333", "333333333333/1000000000000", "0.333333333333"),
        ("√2", "sqrt(2)", "sqrt(2)"),
        ("−1/sqrt(2)", "-sqrt(2)/2", "-sqrt(2)/2"),
        ("3√57/38", "3*sqrt(57)/38", "3*sqrt(57)/38"),
        ("sqrt(0,5)", "sqrt(2)/2", "sqrt(2)/2"),
        ("(1+sqrt(5))/2", "(1+sqrt(5))/2", "(1+sqrt(5))/2"),
        ("2 - √12", "2-2*sqrt(3)", "2-2*sqrt(3)"),
        ("√2·√2 − 2", "0", "0"),
    ],
)
def test_a_float_remembers_what_was_typed(typed, exact, shown):
    value = parse_number(typed)
    assert (str(exact_as_typed(value)), show_lossless(value)) == (exact, shown)
    assert parse_number(shown) == value


def test_every_small_surd_comes_back():
    rng = np.random.default_rng(0)
    for p, q, r, s in rng.integers((-50, 1, 2, 1), (51, 10, 30, 21), (300, 4)).tolist():
        value = parse_number(f"({p} - {q}*sqrt({r}))/{s}")
        assert float(exact_as_typed(value)) == value
        assert all(c.denominator <= s for _, c in exact_as_typed(value).terms)


def test_other_floats_are_their_decimals():
    assert not any(map(closed_form, np.random.default_rng(0).normal(size=2000).tolist()))
    assert closed_form(float(np.nextafter(2**0.5, 2))) is None


@pytest.mark.parametrize(
    "text", ["sqrt(-1)", "sqrt(", "x1", "√", "√9^9^9^9", "2 3", "2024-01-05", "√2/0"]
)
def test_what_is_not_arithmetic_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_arithmetic_with_surds_is_exact():
    rng = np.random.default_rng(0)
    for _ in range(20):
        radicands = rng.choice([1, 2, 3, 5, 6, 10, 15, 30], 3).tolist()
        x = Surd.from_terms({r: Fraction(int(rng.integers(1, 6)) * (-1) ** r) for r in radicands})
        assert (x * (1 / x)).rational == 1 and not x - x
        assert float((x + 1) / x**2) == pytest.approx((float(x) + 1) / float(x) ** 2)
        assert (x * x).sqrt() == (x if float(x) > 0 else -x)
    assert (2 + exact_as_typed(2**0.5)).sqrt() is None
