"""The second half of a worked solution: from the roles to the check."""

from marginlab.solver.exact.answer import monomial
from marginlab.solver.exact.values import Value, signed_terms, typed_value

from . import regression_steps
from .notation import (
    WorkedLine,
    equals,
    factor,
    formula,
    indexed,
    points,
    prose,
    table,
    vector,
)
from .problem_steps import MAX_LISTED
from .step import WEAK_DUALITY, StepContext, WorkedStep, roles_step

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
            level = work.field.sign(solved.surplus[n]) + work.field.sign(
                solved.f[n] * work.model.y[n]
            )
            groups.setdefault(f"{_PLACES[level]}, with {alpha}", []).append(n)
    return roles_step(work, groups)


def multipliers(work: StepContext, unique: bool) -> WorkedStep:
    answer, family = work.answer, work.answer.family
    if family:
        lines: list[WorkedLine] = [
            prose("The equations do not fix $α$. All their solutions give the same $w$:"),
            formula(f"{family.name} =", *vector(family.entries(latex=True))),
        ]
        if family.limits:
            low, high = family.limits
            limits = f"{low.display} ≤ {family.letter}" + (f" ≤ {high.display}" if high else "")
            where = f"for ${limits}$, which keeps every multiplier within its bounds"
        else:
            bounds = "0 or more" if work.problem.C is None else f"between 0 and ${work.C}$"
            where = f"wherever all its entries are {bounds}"
        lines.append(prose(f"This is optimal {where}. We go on with the one of least norm:"))
    elif not work.free:
        lines = [prose("Every multiplier is at a bound, so there is nothing to solve:")]
    elif unique:
        lines = [prose("With the other multipliers put in their places,")]
    else:
        words = "Every solution within the bounds on $α$ is optimal. The one of least norm is"
        lines = [prose(words)]
    sign = "=" if all(each.short for each in (*answer.alpha, *answer.alpha_star)) else "≈"
    if work.regression:
        lines.append(formula(f"α {sign}", *vector(answer.alpha)))
        lines.append(formula(f"α* {sign}", *vector(answer.alpha_star)))
    else:
        total = rf"\qquad Σₙ αₙ {equals(answer.alpha_sum)}"
        lines.append(formula(f"α {sign}", *vector(answer.alpha), total))
    return WorkedStep("The multipliers", tuple(lines), work.points_of(work.free + work.bounded))


def _expansion(work: StepContext) -> list[tuple[Value, int]]:
    """Each support vector's coefficient in w, and its point."""
    beta = work.solved.alpha * work.model.y
    return [
        (work.field.value(beta[row]), work.point(row))
        for row in sorted(work.support, key=work.point)
    ]


def weights(work: StepContext) -> WorkedStep:
    answer, problem, support = work.answer, work.problem, work.points_of(work.support)

    def image(n: int) -> str:
        if problem.kernel.linear and problem.d <= MAX_LISTED:
            return "(" + r",\,".join(f"{{{typed_value(x).latex}}}" for x in problem.X[n]) + ")"
        return work.phi.replace("xₙ", indexed("x", n))

    terms = signed_terms((beta, image(n)) for beta, n in _expansion(work))
    pieces = [f"w = Σₙ {work.coefficient}{work.phi} =", *terms]
    if answer.w and support:
        first, *rest = vector(answer.w)
        result = [("= " if all(each.short for each in answer.w) else "≈ ") + first, *rest]
        pieces += [" ".join(result)] if len(result) <= 6 else result
    if len(support) > 1:
        words = f"Only the support vectors, {points(support)}, contribute:"
    elif support:
        words = f"Only the support vector, {points(support)}, contributes:"
    else:
        words = "The tube holds every point, so there are no support vectors:"
    return WorkedStep("The weights", (prose(words), formula(*pieces)), support)


def bias(work: StepContext) -> WorkedStep:
    solved, answer, problem = work.solved, work.answer, work.problem
    inner = [n for n in work.free if solved.alpha[n] and work.model.upper[n] != solved.alpha[n]]
    lines: list[WorkedLine]
    if not problem.bias:
        rows, lines = [], [prose("There is no bias: $b = 0$.")]
    elif inner:
        from_row = regression_steps.bias_from if work.regression else _b_from
        rows, lines = inner[:1], from_row(work, inner[0])
    else:
        rows, lines = _b_between(work)
    if answer.terms:
        terms = signed_terms((c, monomial(powers, latex=True)) for c, powers in answer.terms)
    else:
        bumps = [(beta, f"K({indexed('x', n)}, x)") for beta, n in _expansion(work)]
        terms = signed_terms([*bumps, (answer.b, "")])
    if work.regression:
        title, words = "The bias and the regression function", "A new point is given the value"
    else:
        title, words = "The bias and the classifier", "A new point is given the sign of"
    lines += [prose(words), formula("f(x) =", *terms)]
    return WorkedStep(title, tuple(lines), work.points_of(rows))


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
    solved, y = work.solved, work.model.general.y
    biases = work.model.y * work.model.r - solved.scores
    # A row limits b from below if it has y = +1 and α = 0, or y = −1 and α = C.
    below = [(y[n] > 0) != bool(solved.alpha[n]) for n in work.rows]
    first, last = (
        min(
            (n for n in work.rows if below[n] == side),
            key=lambda n: abs(work.field.value(biases[n] - end).number),
        )
        for side, end in zip((True, False), solved.b_range, strict=True)
    )
    low, high = work.answer.b_range
    rule = f"$yₙf(xₙ)$ must be at least 1 where $αₙ = 0$, and at most 1 where $αₙ = {work.C}$"
    if work.regression:
        rule = "each point must stay on the side of the tube's edges that its multipliers require"
    words = (
        f"No multiplier is strictly between its bounds, so no equation gives $b$. But {rule}. The "
        f"tightest limits come from point {work.point(first) + 1} and point {work.point(last) + 1}:"
    )
    choice = f"Every such $b$ is optimal. We take the middle, $b = {work.answer.b.display}$."
    if low == high:
        choice = f"So $b = {low.display}$."
    limits = formula(f"{{{low.latex}}} ≤ b ≤ {{{high.latex}}}")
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
        prose(f"The margin is the distance{space} from the decision boundary to where $f = ±1$:"),
        formula(rf"‖w‖² = {how} {square},\qquad", rf"\frac{{1}}{{‖w‖}} {equals(answer.margin)}"),
        prose("Some books call the whole width between the two margins the margin. That is"),
        formula(rf"\frac{{2}}{{‖w‖}} {equals(answer.width)}"),
    )
    return WorkedStep(
        "The margin", lines, tuple(n for n in work.rows if not work.solved.surplus[n])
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
        penalty = f"Σₙ {work.C}ξₙ²" if problem.squared else f"Σₙ {work.C}ξₙ"
        parts = f"{factor(half)} + {factor(field.value(solved.penalty))}"
        total = equals(field.value(solved.norm_squared / 2 + solved.penalty))
        primal = [f"P = ½‖w‖² + {penalty}", f"= {parts}", total]
        words = "The slack is $ξₙ = 1 − yₙf(xₙ)$ where that is positive, and 0 elsewhere. " + (
            f"Every point has $αₙ = 2{work.C}ξₙ$."
            if problem.squared
            else f"Wherever $yₙf(xₙ) > 1$ we have $αₙ = 0$, and wherever $ξₙ > 0$ we have "
            f"$αₙ = {work.C}$."
        )
    if problem.bias:
        words += " Also $Σαₙyₙ = 0$."
    dual = "D = Σₙ αₙ − ½‖w‖²"
    if problem.squared:
        dual += rf" − Σₙ \frac{{αₙ²}}{{4{work.C}}}"
    lines = (
        table({name: [each.display for each in values] for name, values in columns.items()}),
        prose(f"{words} So the KKT conditions hold, and the two objectives agree:"),
        formula(*primal),
        formula(dual, equals(answer.objective)),
        prose(WEAK_DUALITY),
    )
    return WorkedStep("The KKT check", lines, work.points)
