"""The second half of a worked solution: from the roles to the check."""

from .answer import monomial
from .notation import (
    WorkedLine,
    equals,
    factor,
    formula,
    grid,
    indexed,
    points,
    prose,
    table,
    vector,
    wrapped,
)
from .problem_steps import MAX_LISTED
from .values import signed_terms, typed_value
from .working import StepContext, WorkedStep

_PLACES = {
    2: "beyond the margin",
    1: "on the margin",
    0: "inside the margin",
    -1: "on the boundary",
    -2: "on the wrong side",
}


def roles(work: StepContext) -> WorkedStep:
    problem, solved = work.problem, work.solved
    free = "$αₙ > 0$" if problem.C is None else f"$0 < αₙ < {work.C}$"
    if problem.squared:
        free = f"$αₙ = 2{work.C}ξₙ > 0$"
    elif solved.directions:
        free = "$αₙ$ still to be found"
    groups: dict[str, list[int]] = {}
    for rows, alpha in (
        (work.zero, "$αₙ = 0$"),
        (work.free, free),
        (work.bounded, f"$αₙ = {work.C}$"),
    ):
        for n in rows:
            level = work.field.sign(solved.margins[n] - 1) + work.field.sign(solved.margins[n])
            groups.setdefault(f"{_PLACES[level]}, with {alpha}", []).append(n)
    lines = [
        prose(
            "Where a point lies decides its multiplier. By hand, these roles are a guess from the "
            "picture; the last step proves the guess right."
        )
    ]
    for role, rows in groups.items():
        lines.append(prose(f"{points(rows).capitalize()} lie{'s' * (len(rows) == 1)} {role}."))
    return WorkedStep("The roles", tuple(lines), tuple(sorted(work.free + work.bounded)))


def linear_system(work: StepContext) -> WorkedStep | None:
    problem, model, alpha, y = work.problem, work.model, work.solved.alpha, work.model.y
    if not work.free:
        return None
    rows = []

    def equation(name: str, left: list[str], right: str) -> None:
        first, *rest = wrapped([*left, f"= {{{right}}}"])
        rows.extend([[rf"{name}\quad", first], *(["", row] for row in rest)])

    for n in work.free:
        column = work.K[n] * y * y[n]
        column[n] += model.ridge[n]
        terms = [(work.given(column[m]), indexed("α", m)) for m in work.free]
        left = signed_terms(terms + [(work.given(y[n]), "b")] * problem.bias)
        known = sum(column[m] * alpha[m] for m in work.bounded)
        equation(f"({n + 1})", left, work.given(1 - known).latex)
    needed = f"1 − αₙ/(2{work.C})" if problem.squared else "1"
    words = (
        f"Write $f(xₙ) = Σₘ αₘyₘKₙₘ{work.plus_b}$. Then $yₙf(xₙ) = {needed}$ at {points(work.free)}"
    )
    if problem.bias:
        balance = signed_terms((work.given(y[m]), indexed("α", m)) for m in work.free)
        equation("", balance, work.given(-sum(y[m] * alpha[m] for m in work.bounded)).latex)
        words += ", and $Σαₙyₙ = 0$"
    words += ". With the known multipliers moved to the right:" if work.bounded else ":"
    return WorkedStep("The linear system", (prose(words), grid("rl", rows)), tuple(work.free))


def multipliers(work: StepContext, unique: bool) -> WorkedStep:
    answer, family = work.answer, work.answer.family
    if family:
        lines: list[WorkedLine] = [
            prose("The equations do not fix $α$. All their solutions give the same $w$:"),
            formula("α =", *vector(family.entries(latex=True))),
        ]
        if family.limits:
            low, high = family.limits
            limits = f"{low.display} ≤ t ≤ {high.display}" if high else f"t ≥ {low.display}"
            where = f"for ${limits}$, which keeps every $αₙ$ within its bounds"
        else:
            bounds = "0 or more" if work.problem.C is None else f"between 0 and ${work.C}$"
            where = f"wherever all its entries are {bounds}"
        lines.append(prose(f"This is optimal {where}. We go on with the one of least norm:"))
    elif not work.free:
        lines = [prose("Every multiplier is at a bound, so there is nothing to solve:")]
    elif unique:
        lines = [prose("Solving the system, and putting the other multipliers in their places,")]
    else:
        words = "Every solution within the bounds on $α$ is optimal. The one of least norm is"
        lines = [prose(words)]
    total = rf"\qquad Σₙ αₙ {equals(answer.alpha_sum)}"
    sign = "=" if all(each.short for each in answer.alpha) else "≈"
    lines.append(formula(f"α {sign}", *vector(answer.alpha), total))
    return WorkedStep("The multipliers", tuple(lines), tuple(sorted(work.free + work.bounded)))


def weights(work: StepContext) -> WorkedStep:
    answer, field, support = work.answer, work.field, work.support
    beta = [field.value(each) for each in (work.solved.alpha * work.model.y)[support]]
    if work.problem.kernel.linear and work.problem.d <= MAX_LISTED:
        images = [
            "(" + r",\,".join(f"{{{typed_value(x).latex}}}" for x in work.problem.X[n]) + ")"
            for n in support
        ]
    else:
        images = [work.phi.replace("xₙ", indexed("x", n)) for n in support]
    pieces = [f"w = Σₙ αₙyₙ{work.phi} =", *signed_terms(zip(beta, images, strict=True))]
    if answer.w:
        first, *rest = vector(answer.w)
        result = [("= " if all(each.short for each in answer.w) else "≈ ") + first, *rest]
        pieces += [" ".join(result)] if len(result) <= 6 else result
    words = f"Only the support vectors, {points(support)}, contribute:"
    if len(support) == 1:
        words = f"Only the support vector, {points(support)}, contributes:"
    return WorkedStep("The weights", (prose(words), formula(*pieces)), tuple(support))


def bias(work: StepContext) -> WorkedStep:
    solved, answer, problem = work.solved, work.answer, work.problem
    inner = [n for n in work.free if solved.alpha[n] and work.model.upper[n] != solved.alpha[n]]
    lines: list[WorkedLine]
    if not problem.bias:
        rows, lines = [], [prose("There is no bias: $b = 0$.")]
    elif inner:
        rows, lines = inner[:1], _b_from(work, inner[0])
    else:
        rows, lines = _b_between(work)
    if answer.terms:
        terms = signed_terms((c, monomial(powers, latex=True)) for c, powers in answer.terms)
    else:
        beta = solved.alpha * work.model.y
        bumps = [(work.field.value(beta[n]), f"K({indexed('x', n)}, x)") for n in work.support]
        terms = signed_terms([*bumps, (answer.b, "")])
    lines += [prose("A new point is given the sign of"), formula("f(x) =", *terms)]
    return WorkedStep("The bias and the classifier", tuple(lines), tuple(rows))


def _b_from(work: StepContext, n: int) -> list[WorkedLine]:
    y, x, score = indexed("y", n), work.phi.replace("xₙ", indexed("x", n)), work.solved.scores[n]
    label, product = f"{work.problem.y[n]:.0f}", factor(work.field.value(score))
    if work.problem.squared:
        xi, C = indexed("ξ", n), work.C.replace("Cₙ", indexed("C", n))
        slack = work.answer.xi[n].display
        words = f"Point {n + 1} has the slack ${xi} = {indexed('α', n)}/(2{C}) = {slack}$, so"
        y, label = f"{y}(1 − {xi})", work.answer.f[n].latex
    else:
        words = f"Point {n + 1} is on the margin, so ${y}(w·{x} + b) = 1$ and"
    return [
        prose(words),
        formula(f"b = {y} − w·{x}", f"= {{{label}}} − {product}", equals(work.answer.b)),
    ]


def _b_between(work: StepContext) -> tuple[list[int], list[WorkedLine]]:
    solved, y = work.solved, work.problem.y
    votes = work.model.y - solved.scores
    # α = 0 keeps a positive point's b from below; so does α = C a negative point's.
    below = [(y[n] > 0) != bool(solved.alpha[n]) for n in work.rows]
    first, last = (
        min(
            (n for n in work.rows if below[n] == side),
            key=lambda n: abs(work.field.value(votes[n] - end).number),
        )
        for side, end in zip((True, False), solved.b_range, strict=True)
    )
    low, high = work.answer.b_range
    words = (
        f"No $αₙ$ is strictly between its bounds, so no equation gives $b$. But $yₙf(xₙ)$ must be "
        f"at least 1 where $αₙ = 0$, and at most 1 where $αₙ = {work.C}$. The tightest of these "
        f"limits come from point {first + 1} and point {last + 1}:"
    )
    choice = f"Every such $b$ is optimal. We take the middle, $b = {work.answer.b.display}$."
    if low == high:
        choice = f"So $b = {low.display}$."
    limits = formula(f"{low.latex} ≤ b ≤ {high.latex}")
    return [first, last], [prose(words), limits, prose(choice)]


def margin(work: StepContext) -> WorkedStep:
    answer = work.answer
    if not (answer.margin and answer.width):
        words = "Here $w = 0$, so there is no boundary and no margin: $f$ is the constant $b$."
        return WorkedStep("The margin", (prose(words),))
    square = equals(work.field.value(work.solved.norm_squared))
    how = "w·w" if answer.w else r"Σₙ Σₘ αₙαₘ\,yₙyₘKₙₘ"
    space = "" if work.problem.kernel.linear else ", in the feature space,"
    lines = (
        prose(f"The margin is the distance{space} from the boundary to where $f = ±1$:"),
        formula(rf"‖w‖² = {how} {square},\qquad", rf"\frac{{1}}{{‖w‖}} {equals(answer.margin)}"),
        prose("Some books call the whole width of the band the margin. That is"),
        formula(rf"\frac{{2}}{{‖w‖}} {equals(answer.width)}"),
    )
    return WorkedStep(
        "The margin", lines, tuple(n for n in work.rows if not work.solved.margins[n] - 1)
    )


def kkt_check(work: StepContext) -> WorkedStep:
    problem, answer, solved, field = work.problem, work.answer, work.solved, work.field
    columns = {"αₙ": answer.alpha, "yₙf(xₙ)": answer.margins}
    half = field.value(solved.norm_squared / 2)
    primal = ["P = ½‖w‖²", equals(half)]
    if problem.C is None:
        words = "Every $yₙf(xₙ)$ is at least 1, and it is exactly 1 wherever $αₙ > 0$."
    else:
        columns["ξₙ"] = answer.xi
        price = f"Σₙ {work.C}ξₙ" + "²" * problem.squared
        parts = f"{factor(half)} + {factor(field.value(solved.penalty))}"
        total = equals(field.value(solved.norm_squared / 2 + solved.penalty))
        primal = [f"P = ½‖w‖² + {price}", f"= {parts}", total]
        words = "The slack is $ξₙ = 1 − yₙf(xₙ)$ where that is positive, and 0 elsewhere. " + (
            f"Every point has $αₙ = 2{work.C}ξₙ$."
            if problem.squared
            else f"Wherever $yₙf(xₙ) > 1$ we have $αₙ = 0$, and wherever $ξₙ > 0$ we have "
            f"$αₙ = {work.C}$."
        )
    words += " Also $Σαₙyₙ = 0$." * problem.bias
    dual = "D = Σₙ αₙ − ½‖w‖²" + rf" − Σₙ \frac{{αₙ²}}{{4{work.C}}}" * problem.squared
    lines = (
        table({name: [each.display for each in values] for name, values in columns.items()}),
        prose(f"{words} So the KKT conditions hold, and the two objectives agree:"),
        formula(*primal),
        formula(dual, equals(answer.objective)),
        prose("No feasible $P$ is below any feasible $D$, so both are optimal."),
    )
    return WorkedStep("The KKT check", lines, tuple(work.rows))
