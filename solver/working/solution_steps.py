"""Writes the last steps of a worked (by-hand) solution of a small SVM: each point's role (whether
its α is 0, free or C), then α, w, b, the margin and the KKT check. `work` holds the solved problem,
and a *row* is one constraint with its α; see step.py."""

from marginlab.solver.exact.values import Value, signed_terms, typed_value

from .notation import WorkedLine, at_point, equals, factor, formula, monomial, prose, table, vector
from .step import MAX_LISTED, StepContext, WorkedStep

# By the sum of the signs of y·f − 1 and y·f.
_MARGIN_PLACES = {
    2: "Point {} lies beyond the margin, with ${}$.",
    1: "Point {} lies on the margin, with ${}$.",
    0: "Point {} lies inside the margin, with ${}$.",
    -1: "Point {} lies on the decision boundary, with ${}$.",
    -2: "Point {} lies on the wrong side, with ${}$.",
}
# By the sum of the signs of t − f − ε and t − f + ε.
_TUBE_PLACES = {
    2: "Point {} lies above the tube, with ${}$ and ${}$.",
    1: "Point {} lies on the tube's upper edge, with ${}$ and ${}$.",
    0: "Point {} lies within the tube, with ${}$ and ${}$.",
    -1: "Point {} lies on the tube's lower edge, with ${}$ and ${}$.",
    -2: "Point {} lies below the tube, with ${}$ and ${}$.",
}


def roles(work: StepContext) -> WorkedStep:
    """The step that says where each point lies, and so whether its α is 0, free or C."""
    solved, sign = work.solved, work.field.sign
    words = (
        "Where a point lies decides its multiplier. By hand, these roles are a guess from the "
        "picture. The last step proves that the guess is right."
    )
    lines = [prose(words)]
    for n in work.points:
        rows = work.rows_of(n)
        if work.regression:
            sentence = _TUBE_PLACES[sign(solved.surplus[rows[1]]) - sign(solved.surplus[n])]
        else:
            sentence = _MARGIN_PLACES[sign(solved.surplus[n]) + sign(solved.f[n] * work.exact.y[n])]
        lines.append(prose(sentence.format(n + 1, *(_known_of_alpha(work, row) for row in rows))))
    return WorkedStep("The roles", tuple(lines), work.points_of(work.free + work.bounded))


def _known_of_alpha(work: StepContext, row: int) -> str:
    """What a row's role says of its multiplier, such as “α₂ = C”."""
    alpha, C = work.symbol("α", row), at_point(work.C, work.point(row))
    if row not in work.free:
        return f"{alpha} = {C if row in work.bounded else 0}"
    if work.problem.squared_loss:
        return f"{at_point(work.statement.slack_rule, row)} > 0"
    below = "≤" if work.solved.directions else "<"
    return f"0 {below} {alpha}" if work.problem.C is None else f"0 {below} {alpha} {below} {C}"


def multipliers(work: StepContext, unique: bool) -> WorkedStep:
    """The step that states α, and all the optimal α if it is not `unique`."""
    answer, lines = work.answer, list[WorkedLine]()
    if family := answer.family:
        lines.append(prose("The equations do not fix $α$. All their solutions give the same $w$:"))
        lines.append(formula(f"{family.name} =", *vector(family.entries(latex=True))))
        if family.limits:
            lines.append(prose(f"Every multiplier is within its bounds for ${family.interval}$."))
    if not unique:
        words = "Each solution within the bounds is optimal. The one of least norm is"
    elif work.free:
        words = "With the other multipliers put in their places,"
    else:
        words = "Every multiplier is at a bound, so there is nothing to solve:"
    lines.append(prose(words))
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
    beta = work.solved.alpha * work.exact.y
    rows = sorted(work.support, key=work.point)
    return [(work.field.value(beta[row]), work.point(row)) for row in rows]


def weights(work: StepContext) -> WorkedStep:
    """The step that adds up w from the support vectors."""
    answer, problem, support = work.answer, work.problem, work.points_of(work.support)

    def image(n: int) -> str:
        if problem.kernel.is_linear and problem.d <= MAX_LISTED:
            return "(" + r",\,".join(f"{{{typed_value(x).latex}}}" for x in problem.X[n]) + ")"
        return at_point(work.statement.x, n)

    terms = signed_terms((beta, image(n)) for beta, n in _expansion(work))
    pieces = [f"{work.statement.w} =", *terms]
    if answer.w and support:
        first, *rest = vector(answer.w)
        result = [("= " if all(each.short for each in answer.w) else "≈ ") + first, *rest]
        pieces += [" ".join(result)] if len(result) <= 6 else result
    words = "The tube holds every point, so there are no support vectors:"
    if support:
        words = "Only the support vectors contribute:"
    return WorkedStep("The weights", (prose(words), formula(*pieces)), support)


def bias(work: StepContext) -> WorkedStep:
    """The step that finds b, and then writes out the decision function f."""
    solved, answer, problem = work.solved, work.answer, work.problem
    inner = [n for n in work.free if solved.alpha[n] and work.exact.upper[n] != solved.alpha[n]]
    lines: list[WorkedLine]
    if not problem.bias:
        rows, lines = [], [prose("There is no bias: $b = 0$.")]
    elif inner:
        rows, lines = inner[:1], _b_from(work, inner[0])
    else:
        rows, lines = _b_between(work)
    if answer.terms:
        terms = signed_terms((c, monomial(powers)) for c, powers in answer.terms)
    else:
        bumps = [(beta, at_point("K(xₙ, x)", n)) for beta, n in _expansion(work)]
        terms = signed_terms([*bumps, (answer.b, "")])
    if work.regression:
        title, words = "The bias and the regression function", "A new point is given the value"
    else:
        title, words = "The bias and the classifier", "A new point is given the sign of"
    lines += [prose(words), formula("f(x) =", *terms)]
    return WorkedStep(title, tuple(lines), work.points_of(rows))


def _b_from(work: StepContext, row: int) -> list[WorkedLine]:
    """b from the row of a support vector whose α is strictly between its bounds."""
    n, level = work.point(row), work.given(work.levels[row])
    if work.regression:
        words = f"Point {n + 1} is on an edge of the tube, so"
    elif work.problem.squared_loss:
        slack = at_point(f"ξₙ = αₙ/(2{work.C})", n)
        words = f"Point {n + 1} has the slack ${slack} = {work.answer.xi[n].display}$, so"
        level = work.answer.f[n]
    else:
        words = f"Point {n + 1} is on the margin, so"
    rule = at_point(work.statement.bias_rules[0 if row == n else 1], n)
    numbers = f"= {{{level.latex}}} − {factor(work.field.value(work.solved.scores[row]))}"
    return [prose(words), formula(rule, numbers, equals(work.answer.b))]


def _b_between(work: StepContext) -> tuple[list[int], list[WorkedLine]]:
    """Where no α is free: the two rows that limit b, and the lines that say how."""
    solved, y = work.solved, work.exact.general.y
    biases = work.levels - solved.scores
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
    words = (
        "No multiplier is strictly between its bounds, so no equation gives $b$. But a constraint "
        f"whose multiplier is 0 must hold without slack, and one whose multiplier is ${work.C}$ "
        f"must have no room to spare. The tightest limits come from point {work.point(first) + 1} "
        f"and point {work.point(last) + 1}:"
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
    words = "The margin is the distance from the decision boundary to where $f = ±1$."
    if not work.problem.kernel.is_linear:
        words += " It is measured in the feature space."
    lines = (
        prose(words),
        formula(rf"‖w‖² = {how} {square},\qquad", rf"\frac{{1}}{{‖w‖}} {equals(answer.margin)}"),
        prose("Some books call the whole width between the two margins the margin. That is"),
        formula(rf"\frac{{2}}{{‖w‖}} {equals(answer.width)}"),
    )
    on_margin = tuple(n for n in work.rows if not work.solved.surplus[n])
    return WorkedStep("The margin", lines, on_margin)


def kkt_check(work: StepContext) -> WorkedStep:
    problem, answer, solved, field = work.problem, work.answer, work.solved, work.field
    statement = work.statement
    columns = {"αₙ": answer.alpha, "yₙf(xₙ)": answer.margins}
    if work.regression:
        pairs = zip(field.numbers(problem.y), solved.f, strict=True)
        residuals = tuple(field.value(field.total([t, -f])) for t, f in pairs)
        columns = {"αₙ": answer.alpha, "αₙ*": answer.alpha_star, "tₙ − f(xₙ)": residuals}
        columns |= {"ξₙ": answer.xi, "ξₙ*": answer.xi_star}
        words = "Inside the tube both multipliers are 0. The multiplier of any slack is $C$."
    elif problem.C is None:
        words = "Every $yₙf(xₙ)$ is at least 1, and it is exactly 1 wherever $αₙ > 0$."
    else:
        columns["ξₙ"] = answer.xi
        words = "The slack is $ξₙ = 1 − yₙf(xₙ)$ where that is positive, and 0 elsewhere. " + (
            f"Every point has ${statement.slack_rule}$."
            if problem.squared_loss
            else f"Wherever $yₙf(xₙ) > 1$ we have $αₙ = 0$, and wherever $ξₙ > 0$ we have "
            f"$αₙ = {work.C}$."
        )
    if problem.bias:
        words += f" Also ${statement.balance}$."
    half = solved.norm_squared / 2
    parts = f"= {factor(field.value(half))} + {factor(field.value(solved.penalty))}"
    primal = [*statement.primal, parts] if statement.penalty else statement.primal
    dual = ("− ½‖w‖²" if "ΣΣ" in term else term for term in statement.dual)
    lines = (
        table({name: [each.display for each in values] for name, values in columns.items()}),
        prose(f"{words} So the KKT conditions hold, and the two objectives agree:"),
        formula("P =", *primal, equals(field.value(half + solved.penalty))),
        formula("D =", *dual, equals(answer.objective)),
        prose("By weak duality no feasible $P$ is below any feasible $D$, so both are optimal."),
    )
    return WorkedStep("The KKT check", lines, work.points)
