"""A trained SVM's w, b and α as fractions and square roots, for comparison with work by hand. Where
α is not unique, it also describes every optimal α. An `Optimum` is the solver's answer in floats,
an `ExactOptimum` is that answer recomputed exactly, and an `ExactAnswer` is its printable form."""

from functools import partial

from marginlab.solver.basics.numbers import ExactForms, subscript
from marginlab.solver.solution import Optimum

from .arithmetic import Number, exact_order, sign
from .kkt import ExactOptimum, solve_exactly
from .polynomials import Powers
from .printable import NoExactForm, PrintableNumber, printable_input, sum_text

_MAX_SENTENCE_LENGTH = 160  # characters
_SHARED_FIELDS: tuple[str, ...] = ("f", "alpha", "alpha_star", "margins", "xi", "xi_star")
_SHARED_FIELDS += ("b_range", "w", "b", "norm", "margin", "margin_width")
"""The attributes that an `Optimum` and an `ExactAnswer` have in common."""


class AlphaFamily:
    """Every optimal α: base + Σ tₖ·directions[k], wherever that is within the bounds on α.

    In regression it lists every α and then every α*, and writes s for t, since t is the target.
    """

    def __init__(self, optimum: ExactOptimum) -> None:
        exact, arithmetic, base = optimum.exact, optimum.exact.arithmetic, optimum.alpha
        self.symbol = "(α, α*)" if exact.problem.is_regression else "α"
        self.parameter = "s" if exact.problem.is_regression else "t"
        for row, direction in optimum.free_directions.items():
            arithmetic.count_work(2 * len(base))
            base = base - direction * optimum.alpha[row]
        self.base = arithmetic.printables(base)
        self.directions = [arithmetic.printables(d) for d in optimum.free_directions.values()]
        self.range_text = ""
        """The range of t, such as “0 ≤ t ≤ 14/27”. Empty if there are several directions."""
        if len(self.directions) == 1:
            ends: dict[int, list[Number]] = {-1: [], 1: []}
            for start, slope, upper in zip(base, direction, exact.upper_bounds, strict=True):
                if slope:
                    ends[-sign(slope)].append(-start / slope)
                    ends[sign(slope)] += [] if upper is None else [(upper - start) / slope]
            low = arithmetic.printable(max(ends[-1], key=exact_order))
            high = arithmetic.printable(min(ends[1], key=exact_order)) if ends[1] else None
            upper = f" ≤ {high.unicode}" if high else ""
            self.range_text = f"{low.unicode} ≤ {self.parameter}{upper}"

    def entry_texts(self, latex: bool = False) -> list[str]:
        """Each αₙ as text, such as “11/9 − 2t”. A subscript is written “t₂” even in LaTeX."""
        numbered = [self.parameter + subscript(k + 1) for k in range(len(self.directions))]
        symbols = ["", *(numbered if numbered[1:] else [self.parameter])]
        columns = zip(self.base, *self.directions, strict=True)
        return [sum_text(zip(column, symbols, strict=True), latex) for column in columns]

    def sentence(self) -> str:
        """A sentence that gives every optimal α. Empty where it would be too long to read."""
        if len(entries := ", ".join(self.entry_texts())) > _MAX_SENTENCE_LENGTH:
            return ""
        alpha = f"{self.symbol} = ({entries})"
        if self.range_text:
            return f"Every {alpha} with {self.range_text} is optimal."
        return f"Every {alpha} whose entries are within their bounds is optimal."


class ExactAnswer:
    """An exactly verified optimum as printable numbers; α, ξ and f have an entry for each point. α
    is the optimal one of least norm, and b is the middle of `b_range`, the optimal biases."""

    def __init__(self, optimum: ExactOptimum) -> None:
        exact, arithmetic, square = optimum.exact, optimum.exact.arithmetic, optimum.norm_squared
        printables, root, n = arithmetic.printables, arithmetic.printable_root, len(exact.problem.y)
        alpha, xi = printables(optimum.alpha), printables(optimum.xi)
        # α* and ξ* are empty except in regression.
        self.alpha, self.alpha_star, self.xi, self.xi_star = alpha[:n], alpha[n:], xi[:n], xi[n:]
        self.alpha_sum = arithmetic.printable(optimum.alpha[:n].sum())
        self.alpha_family = AlphaFamily(optimum) if optimum.free_directions else None
        """All the optimal α; None where α is unique."""
        self.w = tuple(map(root, exact.squared_scales, optimum.unscaled_w)) or None
        """In the coordinates of Φ; None where those are not listed."""
        self.b, self.b_range = (arithmetic.printable(optimum.b), printables(optimum.b_range))
        self.f, self.f_terms = printables(optimum.f), _f_terms(optimum)
        self.objective = arithmetic.printable(optimum.dual_objective)
        """The primal objective, which equals the dual objective."""
        surpluses = (min(optimum.surplus[k::n], key=exact_order) for k in range(n))
        margins = [arithmetic.sum([surplus, exact.rho]) for surplus in surpluses]
        self.margins = printables(margins)
        """The functional margins yₙf(xₙ). In regression, −|tₙ − f(xₙ)|."""
        self.norm = root(square if sign(square) > 0 else 0)
        self.margin = self.margin_width = self.distances = None
        """1/‖w‖, 2/‖w‖ and yₙf(xₙ)/‖w‖. They are None when w = 0, and in regression."""
        if sign(square) > 0 and not exact.problem.is_regression:
            over_norm = partial(root, arithmetic.convert(1) / square)
            self.margin, self.margin_width = over_norm(1), over_norm(2)
            self.distances = tuple(map(over_norm, margins))

    @property
    def prints_exactly(self) -> bool:
        """Whether α, b and the functional margins are all printed exactly."""
        numbers = (*self.alpha, *self.alpha_star, *self.margins, self.b)
        return all(each.prints_exactly for each in numbers)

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
    """The exact values for the display, or else the reason why there are none."""
    try:
        return exact_forms_of(optimum, exact_answer(optimum))
    except NoExactForm as reason:
        return ExactForms({}, note=str(reason))


def exact_forms_of(optimum: Optimum, answer: ExactAnswer) -> ExactForms:
    """Maps each float of this optimum that may be displayed to the text of its exact form."""
    pairs = [(optimum.alpha.sum(), answer.alpha_sum)]
    pairs += [(P, answer.objective) for P in (optimum.primal_objective, optimum.dual_objective)]
    for name in _SHARED_FIELDS:
        floats, exact = getattr(optimum, name), getattr(answer, name)
        if floats is not None and exact:
            is_array = isinstance(exact, tuple)
            pairs += zip(floats, exact, strict=True) if is_array else [(floats, exact)]
    typed = [x for x in map(printable_input, set(optimum.problem.X.flat)) if "sqrt" in x.text]
    others = (*typed, *(answer.w or ()), *(answer.distances or ()), *(c for c, _ in answer.f_terms))
    texts = {}
    for number, value in [*((each.number, each) for each in others), *pairs]:
        for signed, each in ((-number, -value), (number, value)):
            texts[float(signed)] = each.unicode if each.prints_exactly else ""
    all_exact = answer.prints_exactly and answer.norm.prints_exactly
    note = "" if all_exact else "Long exact forms are shown as decimals."
    family = answer.alpha_family.sentence() if answer.alpha_family else ""
    return ExactForms(texts | {0.0: "0"}, family, note)


def _f_terms(optimum: ExactOptimum) -> tuple[tuple[PrintableNumber, Powers], ...]:
    """The (coefficient, monomial) pairs of f, highest degree first; none without an explicit Φ."""
    exact = optimum.exact
    if not any(exact.coordinates):
        return ()
    terms: dict[Powers, Number] = {(): optimum.b}
    weights = exact.squared_scales * optimum.unscaled_w
    for coordinate, weight in zip(exact.coordinates, weights, strict=True):
        for powers, c in coordinate.items():
            terms[powers] = terms.get(powers, 0) + weight * c
    order = sorted(terms, key=lambda powers: (-len(powers), powers))
    return tuple((exact.arithmetic.printable(terms[p]), p) for p in order if terms[p] or not p)
