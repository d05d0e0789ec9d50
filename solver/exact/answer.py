"""The optimum in fractions and square roots, and every optimal α if there are many."""

from dataclasses import dataclass

from marginlab.solver.basics.numbers import KnownValues, subscript
from marginlab.solver.solution import Optimum

from .exact_problem import exact_problem
from .field import Number
from .kkt import ExactOptimum, solve_exactly
from .polynomials import Powers
from .values import NoExactForm, Value, show_terms, typed_value

Values = tuple[Value, ...]
_MAX_SENTENCE = 160  # characters
_LISTS = ("f", "alpha", "alpha_star", "margins", "xi", "xi_star", "b_range", "w")
_SCALARS = ("b", "norm", "margin", "width")
"""With `_LISTS`, the names under which both an `Optimum` and an `ExactAnswer` hold a result."""


@dataclass(frozen=True)
class AlphaFamily:
    """Every optimal α: base + Σ tₖ·directions[k], wherever that is within the bounds on α."""

    base: Values
    directions: tuple[Values, ...]
    limits: tuple[Value, Value | None] | None
    """The least and the greatest t, where there is only one."""
    regression: bool
    """If so, the entries are every α and then every α*."""

    @property
    def name(self) -> str:
        return "(α, α*)" if self.regression else "α"

    @property
    def letter(self) -> str:
        """Of the parameters. In regression, t is the target."""
        return "s" if self.regression else "t"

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


@dataclass(frozen=True)
class ExactAnswer:
    """An optimum that was verified exactly, with an entry for each point in each tuple.

    α is the optimal one of least norm, and b the middle of `b_range`.
    """

    alpha: Values
    alpha_star: Values
    """Empty except in regression, like `xi_star`."""
    family: AlphaFamily | None
    """None where α is unique."""
    w: Values | None
    """In the coordinates of Φ; None where those are not listed."""
    b: Value
    b_range: tuple[Value, Value]
    norm: Value
    margin: Value | None
    """None when w = 0 and in regression, like `width` and `distances`."""
    width: Value | None
    f: Values
    margins: Values
    """yₙf(xₙ). In regression, −|tₙ − f(xₙ)|."""
    distances: Values | None
    """yₙf(xₙ)/‖w‖."""
    xi: Values
    xi_star: Values
    alpha_sum: Value
    objective: Value
    """P, which equals D."""
    terms: tuple[tuple[Value, Powers], ...]
    """f multiplied out, highest degree first; empty where Φ is not listed."""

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
    """Raises `NoExactForm`, with the reason, where there is none or it is too much work."""
    return answer_of(solve_exactly(exact_problem(optimum.problem), optimum))


def exact_values(optimum: Optimum) -> KnownValues:
    """The exact values for views to show, or else the reason why there are none."""
    try:
        return known_values(optimum, exact_answer(optimum))
    except NoExactForm as reason:
        return KnownValues({}, lack=str(reason))


def known_values(optimum: Optimum, answer: ExactAnswer) -> KnownValues:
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
    return KnownValues(texts | {0.0: "0"}, answer.family.sentence() if answer.family else "", lack)


def answer_of(solved: ExactOptimum) -> ExactAnswer:
    exact, field, square = solved.exact, solved.exact.field, solved.norm_squared
    w = map(field.root, exact.squares, solved.sums)
    inverse = field.number(1) / square if field.sign(square) > 0 else None
    count, regression = len(exact.problem.y), exact.problem.regression
    alpha, xi = (tuple(map(field.value, each)) for each in (solved.alpha, solved.xi))
    margins = [
        field.total([field.least(solved.surplus[n::count]), exact.rho]) for n in range(count)
    ]

    def over_norm(numbers: list[Number]) -> Values | None:
        if inverse is None or regression:
            return None
        return tuple(field.root(inverse, each) for each in numbers)

    margin, width = over_norm([1, 2]) or (None, None)
    return ExactAnswer(
        alpha=alpha[:count],
        alpha_star=alpha[count:],
        family=_family(solved) if solved.directions else None,
        w=tuple(w) or None,
        b=field.value(solved.b),
        b_range=(field.value(solved.b_range[0]), field.value(solved.b_range[1])),
        norm=field.root(0 if inverse is None else square),
        margin=margin,
        width=width,
        f=tuple(map(field.value, solved.f)),
        margins=tuple(map(field.value, margins)),
        distances=over_norm(margins),
        xi=xi[:count],
        xi_star=xi[count:],
        alpha_sum=field.value(solved.alpha[:count].sum()),
        objective=field.value(solved.dual),
        terms=_terms(solved),
    )


def _terms(solved: ExactOptimum) -> tuple[tuple[Value, Powers], ...]:
    exact = solved.exact
    if not any(coordinate.terms for coordinate in exact.coordinates):
        return ()
    terms: dict[Powers, Number] = {(): solved.b}
    for coordinate, total in zip(exact.coordinates, solved.sums, strict=True):
        for powers, c in coordinate.terms.items():
            terms[powers] = terms.get(powers, 0) + coordinate.square * total * c
    order = sorted(terms, key=lambda powers: (-len(powers), powers))
    return tuple((exact.field.value(terms[p]), p) for p in order if terms[p] or not p)


def _family(solved: ExactOptimum) -> AlphaFamily:
    field, base = solved.exact.field, solved.alpha
    for row, direction in solved.directions.items():
        field.spend(2 * len(base))
        base = base - direction * solved.alpha[row]
    limits = None
    if len(solved.directions) == 1:
        [direction] = solved.directions.values()
        ends: dict[int, list[Number]] = {-1: [], 1: []}
        for start, slope, upper in zip(base, direction, solved.exact.upper, strict=True):
            if sign := field.sign(slope):
                ends[-sign].append(-start / slope)
                ends[sign] += [] if upper is None else [(upper - start) / slope]
        top = field.value(field.least(ends[1])) if ends[1] else None
        limits = field.value(field.greatest(ends[-1])), top
    return AlphaFamily(
        tuple(map(field.value, base)),
        tuple(tuple(map(field.value, each)) for each in solved.directions.values()),
        limits,
        solved.exact.problem.regression,
    )
