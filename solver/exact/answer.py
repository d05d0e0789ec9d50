"""A trained SVM's w, b and α as fractions and square roots, for comparison with work by hand. Where
α is not unique, it also describes every optimal α."""

from functools import partial

from marginlab.solver.basics.numbers import ExactForms, subscript
from marginlab.solver.solution import Optimum

from .arithmetic import Number
from .kkt import ExactOptimum, solve_exactly
from .polynomials import Powers
from .printable import NoExactForm, PrintableNumber, printable_input, sum_text

_MAX_SENTENCE_LENGTH = 160  # characters
_ARRAY_RESULTS = ("f", "alpha", "alpha_star", "margins", "xi", "xi_star", "b_range", "w")
_SCALAR_RESULTS = ("b", "norm", "margin", "margin_width")
"""Both tuples name attributes that an `Optimum` and an `ExactAnswer` have in common."""


class AlphaFamily:
    """Every optimal α: base + Σ tₖ·directions[k], wherever that is within the bounds on α.

    In regression the entries are every α and then every α*, and s stands for t, the target.
    """

    def __init__(self, optimum: ExactOptimum) -> None:
        arithmetic, base = optimum.exact.arithmetic, optimum.alpha
        self.symbol, self.parameter = (
            ("(α, α*)", "s") if optimum.exact.problem.is_regression else ("α", "t")
        )
        for row, direction in optimum.free_directions.items():
            arithmetic.count_work(2 * len(base))
            base = base - direction * optimum.alpha[row]
        self.base = arithmetic.printables(base)
        self.free_directions = [
            arithmetic.printables(each) for each in optimum.free_directions.values()
        ]
        self.parameter_range: tuple[PrintableNumber, PrintableNumber | None] | None = None
        """The least and the greatest t (None if unbounded), if there is only one direction."""
        if len(self.free_directions) == 1:
            ends: dict[int, list[Number]] = {-1: [], 1: []}
            for start, slope, upper in zip(
                base, direction, optimum.exact.upper_bounds, strict=True
            ):
                if sign := arithmetic.sign(slope):
                    ends[-sign].append(-start / slope)
                    ends[sign] += [] if upper is None else [(upper - start) / slope]
            top = arithmetic.printable(arithmetic.min(ends[1])) if ends[1] else None
            self.parameter_range = arithmetic.printable(arithmetic.max(ends[-1])), top

    def entry_texts(self, latex: bool = False) -> list[str]:
        """Each αₙ as text, such as “11/9 − 2t”. A subscript is written “t₂” even in LaTeX."""
        numbered = [self.parameter + subscript(k + 1) for k in range(len(self.free_directions))]
        symbols = ["", *(numbered if numbered[1:] else [self.parameter])]
        columns = zip(self.base, *self.free_directions, strict=True)
        return [sum_text(zip(column, symbols, strict=True), latex) for column in columns]

    @property
    def range_text(self) -> str:
        """The range of t as text, such as “0 ≤ t ≤ 14/27”. Empty if there are several t."""
        if not self.parameter_range:
            return ""
        low, high = self.parameter_range
        return f"{low.unicode} ≤ {self.parameter}" + (f" ≤ {high.unicode}" if high else "")

    def sentence(self) -> str:
        """A sentence that gives every optimal α. Empty where it would be too long to read."""
        if len(entries := ", ".join(self.entry_texts())) > _MAX_SENTENCE_LENGTH:
            return ""
        if self.parameter_range:
            return f"Every {self.symbol} = ({entries}) with {self.range_text} is optimal."
        return (
            f"Every {self.symbol} = ({entries}) whose entries are within their bounds is optimal."
        )


class ExactAnswer:
    """An optimum that was verified exactly, with an entry for each point in each tuple.

    α is the optimal one of least norm, and b the middle of `b_range`.
    """

    def __init__(self, optimum: ExactOptimum) -> None:
        exact, arithmetic, square = optimum.exact, optimum.exact.arithmetic, optimum.norm_squared
        n, alpha, xi = (
            len(exact.problem.y),
            arithmetic.printables(optimum.alpha),
            arithmetic.printables(optimum.xi),
        )
        # α* and ξ* are empty except in regression.
        self.alpha, self.alpha_star, self.xi, self.xi_star = alpha[:n], alpha[n:], xi[:n], xi[n:]
        self.alpha_sum = arithmetic.printable(optimum.alpha[:n].sum())
        self.alpha_family = AlphaFamily(optimum) if optimum.free_directions else None
        """All the optimal α; None where α is unique."""
        self.w = (
            tuple(map(arithmetic.printable_root, exact.squared_scales, optimum.unscaled_w)) or None
        )
        """In the coordinates of Φ; None where those are not listed."""
        self.b, self.b_range = (
            arithmetic.printable(optimum.b),
            arithmetic.printables(optimum.b_range),
        )
        self.f, self.f_terms = arithmetic.printables(optimum.f), _f_terms(optimum)
        self.objective = arithmetic.printable(optimum.dual_objective)
        """The primal objective, which equals the dual objective."""
        margins = [
            arithmetic.sum([arithmetic.min(optimum.surplus[k::n]), exact.rho]) for k in range(n)
        ]
        self.margins = arithmetic.printables(margins)
        """The functional margins yₙf(xₙ). In regression, −|tₙ − f(xₙ)|."""
        self.norm = arithmetic.printable_root(square if arithmetic.sign(square) > 0 else 0)
        self.margin = self.margin_width = self.distances = None
        """1/‖w‖, 2/‖w‖ and yₙf(xₙ)/‖w‖. They are None when w = 0, and in regression."""
        if arithmetic.sign(square) > 0 and not exact.problem.is_regression:
            over_norm = partial(arithmetic.printable_root, arithmetic.convert(1) / square)
            self.margin, self.margin_width = over_norm(1), over_norm(2)
            self.distances = tuple(map(over_norm, margins))

    @property
    def prints_exactly(self) -> bool:
        """Whether α, b and the functional margins are all printed exactly."""
        return all(
            each.prints_exactly for each in (*self.alpha, *self.alpha_star, *self.margins, self.b)
        )

    def json(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "w": self.w and [each.text for each in self.w],
            "b": self.b.text,
            "margin": self.margin and self.margin.text,
            "alpha": [each.text for each in self.alpha],
        }
        if self.alpha_star:
            fields["alpha_star"] = [each.text for each in self.alpha_star]
        return fields


def exact_answer(optimum: Optimum) -> ExactAnswer:
    """Returns the optimum in exact numbers. Raises `NoExactForm` if that cannot be done."""
    return ExactAnswer(solve_exactly(optimum))


def exact_values(optimum: Optimum) -> ExactForms:
    """The exact values for views to show, or else the reason why there are none."""
    try:
        return known_values(optimum, exact_answer(optimum))
    except NoExactForm as reason:
        return ExactForms({}, lack=str(reason))


def known_values(optimum: Optimum, answer: ExactAnswer) -> ExactForms:
    """Maps each float that a view can take from this optimum to the text of its exact form."""
    pairs = [(optimum.alpha.sum(), answer.alpha_sum)]
    pairs += [(P, answer.objective) for P in (optimum.primal_objective, optimum.dual_objective)]
    for name in (*_ARRAY_RESULTS, *_SCALAR_RESULTS):
        floats, exact = getattr(optimum, name), getattr(answer, name)
        if floats is not None and exact:
            pairs += (
                zip(floats, exact, strict=True) if name in _ARRAY_RESULTS else [(floats, exact)]
            )
    typed = [
        each for x in set(optimum.problem.X.flat) if "sqrt" in (each := printable_input(x)).text
    ]
    others = (*typed, *(answer.w or ()), *(answer.distances or ()), *(c for c, _ in answer.f_terms))
    texts = {}
    for number, value in [*((each.number, each) for each in others), *pairs]:
        for signed, each in ((-number, -value), (number, value)):
            texts[float(signed)] = each.unicode if each.prints_exactly else ""
    lack = (
        ""
        if answer.prints_exactly and answer.norm.prints_exactly
        else "Long exact forms are shown as decimals."
    )
    return ExactForms(
        texts | {0.0: "0"}, answer.alpha_family.sentence() if answer.alpha_family else "", lack
    )


def _f_terms(optimum: ExactOptimum) -> tuple[tuple[PrintableNumber, Powers], ...]:
    """The (coefficient, monomial) pairs of f, highest degree first; none without an explicit Φ."""
    exact = optimum.exact
    if not any(coordinate.terms for coordinate in exact.coordinates):
        return ()
    terms: dict[Powers, Number] = {(): optimum.b}
    for coordinate, total in zip(exact.coordinates, optimum.unscaled_w, strict=True):
        for powers, c in coordinate.terms.items():
            terms[powers] = terms.get(powers, 0) + coordinate.squared_scale * total * c
    order = sorted(terms, key=lambda powers: (-len(powers), powers))
    return tuple((exact.arithmetic.printable(terms[p]), p) for p in order if terms[p] or not p)
