"""A trained SVM's w, b and α as fractions and square roots, for comparison with work by hand. Where
α is not unique, it also describes every optimal α."""

from functools import partial

from marginlab.solver.basics.numbers import ExactForms, subscript
from marginlab.solver.solution import Optimum

from .exact_problem import exact_problem
from .field import Number
from .kkt import ExactOptimum, solve_exactly
from .polynomials import Powers
from .values import NoExactForm, Value, show_terms, typed_value

_MAX_SENTENCE = 160  # characters
_LISTS = ("f", "alpha", "alpha_star", "margins", "xi", "xi_star", "b_range", "w")
_SCALARS = ("b", "norm", "margin", "width")
"""With `_LISTS`, the names under which both an `Optimum` and an `ExactAnswer` hold a result."""


class AlphaFamily:
    """Every optimal α: base + Σ tₖ·directions[k], wherever that is within the bounds on α.

    In regression the entries are every α and then every α*, and s stands for t, the target.
    """

    def __init__(self, solved: ExactOptimum) -> None:
        field, base = solved.exact.field, solved.alpha
        self.name, self.letter = (
            ("(α, α*)", "s") if solved.exact.problem.is_regression else ("α", "t")
        )
        for row, direction in solved.directions.items():
            field.spend(2 * len(base))
            base = base - direction * solved.alpha[row]
        self.base = field.values(base)
        self.directions = [field.values(each) for each in solved.directions.values()]
        self.limits: tuple[Value, Value | None] | None = None
        """The least and the greatest t, where there is only one."""
        if len(self.directions) == 1:
            ends: dict[int, list[Number]] = {-1: [], 1: []}
            for start, slope, upper in zip(base, direction, solved.exact.upper, strict=True):
                if sign := field.sign(slope):
                    ends[-sign].append(-start / slope)
                    ends[sign] += [] if upper is None else [(upper - start) / slope]
            top = field.value(field.least(ends[1])) if ends[1] else None
            self.limits = field.value(field.greatest(ends[-1])), top

    def entries(self, latex: bool = False) -> list[str]:
        """Each αₙ, such as “11/9 − 2t”. In LaTeX too, a subscript is written as “t₂”."""
        numbered = [self.letter + subscript(k + 1) for k in range(len(self.directions))]
        symbols = ["", *(numbered if numbered[1:] else [self.letter])]
        columns = zip(self.base, *self.directions, strict=True)
        return [show_terms(zip(column, symbols, strict=True), latex) for column in columns]

    @property
    def interval(self) -> str:
        """Such as “0 ≤ t ≤ 14/27”. Empty where there are several parameters."""
        if not self.limits:
            return ""
        low, high = self.limits
        return f"{low.display} ≤ {self.letter}" + (f" ≤ {high.display}" if high else "")

    def sentence(self) -> str:
        """A sentence that gives every optimal α. Empty where it would be too long to read."""
        if len(entries := ", ".join(self.entries())) > _MAX_SENTENCE:
            return ""
        if self.limits:
            return f"Every {self.name} = ({entries}) with {self.interval} is optimal."
        return f"Every {self.name} = ({entries}) whose entries are within their bounds is optimal."


class ExactAnswer:
    """An optimum that was verified exactly, with an entry for each point in each tuple.

    α is the optimal one of least norm, and b the middle of `b_range`.
    """

    def __init__(self, solved: ExactOptimum) -> None:
        exact, field, square = solved.exact, solved.exact.field, solved.norm_squared
        n, alpha, xi = len(exact.problem.y), field.values(solved.alpha), field.values(solved.xi)
        # α* and ξ* are empty except in regression.
        self.alpha, self.alpha_star, self.xi, self.xi_star = alpha[:n], alpha[n:], xi[:n], xi[n:]
        self.alpha_sum = field.value(solved.alpha[:n].sum())
        self.family = AlphaFamily(solved) if solved.directions else None
        """None where α is unique."""
        self.w = tuple(map(field.root, exact.squares, solved.sums)) or None
        """In the coordinates of Φ; None where those are not listed."""
        self.b, self.b_range = field.value(solved.b), field.values(solved.b_range)
        self.f, self.terms = field.values(solved.f), _terms(solved)
        self.objective = field.value(solved.dual)
        """P, which equals D."""
        margins = [field.total([field.least(solved.surplus[k::n]), exact.rho]) for k in range(n)]
        self.margins = field.values(margins)
        """yₙf(xₙ). In regression, −|tₙ − f(xₙ)|."""
        self.norm = field.root(square if field.sign(square) > 0 else 0)
        self.margin = self.width = self.distances = None
        """1/‖w‖, 2/‖w‖ and yₙf(xₙ)/‖w‖. They are None when w = 0, and in regression."""
        if field.sign(square) > 0 and not exact.problem.is_regression:
            over_norm = partial(field.root, field.number(1) / square)
            self.margin, self.width = over_norm(1), over_norm(2)
            self.distances = tuple(map(over_norm, margins))

    @property
    def short(self) -> bool:
        """Whether α, b and the functional margins are all printed exactly."""
        return all(each.short for each in (*self.alpha, *self.alpha_star, *self.margins, self.b))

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
    """The optimum, exactly. Raises `NoExactForm` where it has none, or that is too much work."""
    return ExactAnswer(solve_exactly(exact_problem(optimum.problem), optimum))


def exact_values(optimum: Optimum) -> ExactForms:
    """The exact values for views to show, or else the reason why there are none."""
    try:
        return known_values(optimum, exact_answer(optimum))
    except NoExactForm as reason:
        return ExactForms({}, lack=str(reason))


def known_values(optimum: Optimum, answer: ExactAnswer) -> ExactForms:
    """The exact form of each number that a view can take from this optimum."""
    pairs = [(optimum.alpha.sum(), answer.alpha_sum)]
    pairs += [(P, answer.objective) for P in (optimum.primal_objective, optimum.dual_objective)]
    for name in (*_LISTS, *_SCALARS):
        floats, exact = getattr(optimum, name), getattr(answer, name)
        if floats is not None and exact:
            pairs += zip(floats, exact, strict=True) if name in _LISTS else [(floats, exact)]
    typed = [each for x in set(optimum.problem.X.flat) if "sqrt" in (each := typed_value(x)).text]
    others = (*typed, *(answer.w or ()), *(answer.distances or ()), *(c for c, _ in answer.terms))
    texts = {}
    for number, value in [*((each.number, each) for each in others), *pairs]:
        for signed, each in ((-number, -value), (number, value)):
            texts[float(signed)] = each.display if each.short else ""
    lack = "" if answer.short and answer.norm.short else "Long exact forms are shown as decimals."
    return ExactForms(texts | {0.0: "0"}, answer.family.sentence() if answer.family else "", lack)


def _terms(solved: ExactOptimum) -> tuple[tuple[Value, Powers], ...]:
    """The terms of f multiplied out, highest degree first; none where Φ is not listed."""
    exact = solved.exact
    if not any(coordinate.terms for coordinate in exact.coordinates):
        return ()
    terms: dict[Powers, Number] = {(): solved.b}
    for coordinate, total in zip(exact.coordinates, solved.sums, strict=True):
        for powers, c in coordinate.terms.items():
            terms[powers] = terms.get(powers, 0) + coordinate.square * total * c
    order = sorted(terms, key=lambda powers: (-len(powers), powers))
    return tuple((exact.field.value(terms[p]), p) for p in order if terms[p] or not p)
