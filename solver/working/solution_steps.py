"""Writes the last steps of a worked (by-hand) solution of a small SVM: each point's role (whether
its α is 0, free or C), then α, w, b, the margin and the KKT check. `context` holds the solved
problem, and a *row* is one constraint with its α; see step.py."""

from marginlab.solver.exact.arithmetic import sign
from marginlab.solver.exact.printable import PrintableNumber, printable_input, signed_terms

from .notation import for_point, formula, monomial, numbered_table, vector_pieces
from .step import MAX_COORDINATES, DraftLine, StepContext, WorkedStep

# By the sum of the signs of y·f − 1 and y·f.
_MARGIN_SENTENCES = {
    2: "Point {} lies beyond the margin, with ${}$.",
    1: "Point {} lies on the margin, with ${}$.",
    0: "Point {} lies inside the margin, with ${}$.",
    -1: "Point {} lies on the decision boundary, with ${}$.",
    -2: "Point {} lies on the wrong side, with ${}$.",
}
# By the sum of the signs of t − f − ε and t − f + ε.
_TUBE_SENTENCES = {
    2: "Point {} lies above the tube, with ${}$ and ${}$.",
    1: "Point {} lies on the tube's upper edge, with ${}$ and ${}$.",
    0: "Point {} lies within the tube, with ${}$ and ${}$.",
    -1: "Point {} lies on the tube's lower edge, with ${}$ and ${}$.",
    -2: "Point {} lies below the tube, with ${}$ and ${}$.",
}


def roles_step(context: StepContext) -> WorkedStep:
    """The step that says where each point lies, and so whether its α is 0, free or C."""
    surplus, f, y = context.optimum.surplus, context.optimum.f, context.exact.y
    lines = [
        "Where a point lies decides its multiplier. By hand, these roles are a guess from the "
        "picture. The last step proves that the guess is right."
    ]
    for n in context.points:
        rows = context.rows_of(n)
        if context.is_regression:
            sentence = _TUBE_SENTENCES[sign(surplus[rows[1]]) - sign(surplus[n])]
        else:
            sentence = _MARGIN_SENTENCES[sign(surplus[n]) + sign(f[n] * y[n])]
        lines.append(sentence.format(n + 1, *(_alpha_condition(context, row) for row in rows)))
    return context.step("The roles", lines, context.free_rows + context.bounded_rows)


def _alpha_condition(context: StepContext, row: int) -> str:
    """What a row's role says of its multiplier, such as “α₂ = C”."""
    alpha, C = context.row_symbol("α", row), for_point(context.C, context.point_of(row))
    if row not in context.free_rows:
        return f"{alpha} = {C if row in context.bounded_rows else 0}"
    if context.problem.squared_loss:
        return f"{for_point(context.statement.slack_rule, row)} > 0"
    below = "≤" if context.optimum.free_directions else "<"
    return f"0 {below} {alpha}" if context.problem.C is None else f"0 {below} {alpha} {below} {C}"


def alpha_step(context: StepContext, unique: bool) -> WorkedStep:
    """The step that states α, and all the optimal α if it is not `unique`."""
    answer, lines = context.answer, list[DraftLine]()
    if family := answer.alpha_family:
        lines.append("The equations do not fix $α$. All their solutions give the same $w$:")
        lines.append(formula(f"{family.symbol} =", *vector_pieces(family.entry_texts(latex=True))))
        if family.range_text:
            lines.append(f"Every multiplier is within its bounds for ${family.range_text}$.")
    if not unique:
        words = "Each solution within the bounds is optimal. The one of least norm is"
    elif context.free_rows:
        words = "With the other multipliers put in their places,"
    else:
        words = "Every multiplier is at a bound, so there is nothing to solve:"
    lines.append(words)
    equals = "=" if all(x.prints_exactly for x in (*answer.alpha, *answer.alpha_star)) else "≈"
    if context.is_regression:
        lines.append(formula(f"α {equals}", *vector_pieces(answer.alpha)))
        lines.append(formula(f"α* {equals}", *vector_pieces(answer.alpha_star)))
    else:
        total = rf"\qquad Σₙ αₙ {answer.alpha_sum.latex_equals}"
        lines.append(formula(f"α {equals}", *vector_pieces(answer.alpha), total))
    return context.step("The multipliers", lines, context.free_rows + context.bounded_rows)


def _dual_coefficients(context: StepContext) -> list[tuple[PrintableNumber, int]]:
    """Each support vector's coefficient in w, and its point."""
    beta = context.optimum.alpha * context.exact.y
    rows = sorted(context.support_rows, key=context.point_of)
    return [(context.printable(beta[row]), context.point_of(row)) for row in rows]


def w_step(context: StepContext) -> WorkedStep:
    answer, problem, support = (context.answer, context.problem, context.support_rows)

    def feature_vector(n: int) -> str:
        if problem.kernel.is_linear and problem.d <= MAX_COORDINATES:
            return "(" + r",\,".join(f"{{{printable_input(x).latex}}}" for x in problem.X[n]) + ")"
        return for_point(context.statement.x, n)

    terms = signed_terms((beta, feature_vector(n)) for beta, n in _dual_coefficients(context))
    pieces = [f"{context.statement.w} =", *terms]
    if answer.w and support:
        first, *rest = vector_pieces(answer.w)
        result = [("= " if all(each.prints_exactly for each in answer.w) else "≈ ") + first, *rest]
        pieces += [" ".join(result)] if len(result) <= 6 else result
    words = "The tube holds every point, so there are no support vectors:"
    if support:
        words = "Only the support vectors contribute:"
    return context.step("The weights", [words, formula(*pieces)], support)


def bias_step(context: StepContext) -> WorkedStep:
    """The step that finds b, and then writes out the decision function f."""
    answer, problem = context.answer, context.problem
    alpha, upper = context.optimum.alpha, context.exact.upper_bounds
    free = [n for n in context.free_rows if alpha[n] and alpha[n] != upper[n]]
    lines: list[DraftLine]
    if not problem.bias:
        rows, lines = [], ["There is no bias: $b = 0$."]
    elif free:
        rows, lines = free[:1], _b_from_free_row(context, free[0])
    else:
        rows, lines = _b_from_limits(context)
    if answer.f_terms:
        terms = signed_terms((c, monomial(powers)) for c, powers in answer.f_terms)
    else:
        terms_in_K = [(beta, for_point("K(xₙ, x)", n)) for beta, n in _dual_coefficients(context)]
        terms = signed_terms([*terms_in_K, (answer.b, "")])
    if context.is_regression:
        title, words = "The bias and the regression function", "A new point is given the value"
    else:
        title, words = "The bias and the classifier", "A new point is given the sign of"
    lines += [words, formula("f(x) =", *terms)]
    return context.step(title, lines, rows)


def _b_from_free_row(context: StepContext, row: int) -> list[DraftLine]:
    """The lines that find b from a row whose α is strictly between its bounds."""
    n, level = context.point_of(row), context.as_decimal(context.active_f[row])
    if context.is_regression:
        words = f"Point {n + 1} is on an edge of the tube, so"
    elif context.problem.squared_loss:
        slack = for_point(f"ξₙ = αₙ/(2{context.C})", n)
        words = f"Point {n + 1} has the slack ${slack} = {context.answer.xi[n].unicode}$, so"
        level = context.answer.f[n]
    else:
        words = f"Point {n + 1} is on the margin, so"
    rule = for_point(context.statement.bias_rules[0 if row == n else 1], n)
    w_dot_x = context.printable(context.optimum.f_without_bias[row]).latex_factor
    numbers = f"= {{{level.latex}}} − {w_dot_x}"
    return [words, formula(rule, numbers, context.answer.b.latex_equals)]


def _b_from_limits(context: StepContext) -> tuple[list[int], list[DraftLine]]:
    """Where no α is free: the two rows that limit b, and the lines that say how."""
    optimum, y = context.optimum, context.exact.general.y
    biases = context.active_f - optimum.f_without_bias
    # A row limits b from below if it has y = +1 and α = 0, or y = −1 and α = C.
    below = [(y[n] > 0) != bool(optimum.alpha[n]) for n in context.rows]
    first = max((n for n in context.rows if below[n]), key=lambda n: float(biases[n]))
    last = min((n for n in context.rows if not below[n]), key=lambda n: float(biases[n]))
    low, high = context.answer.b_range
    words = (
        "No multiplier is strictly between its bounds, so no equation gives $b$. But a constraint "
        f"whose multiplier is 0 must hold without slack, and one whose multiplier is ${context.C}$ "
        "must have no room to spare. The tightest limits come from "
        f"point {context.point_of(first) + 1} and point {context.point_of(last) + 1}:"
    )
    choice = f"Every such $b$ is optimal. We take the middle, $b = {context.answer.b.unicode}$."
    if low == high:
        choice = f"So $b = {low.unicode}$."
    limits = formula(f"{{{low.latex}}} ≤ b ≤ {{{high.latex}}}")
    return [first, last], [words, limits, choice]


def margin_step(context: StepContext) -> WorkedStep:
    answer, margin = context.answer, context.answer.margin
    if not (margin and answer.margin_width):
        words = "Here $w = 0$, so there is no boundary and no margin: $f$ is the constant $b$."
        return context.step("The margin", [words], [])
    square = context.printable(context.optimum.norm_squared).latex_equals
    how = "w·w" if answer.w else r"Σₙ Σₘ αₙαₘ\,yₙyₘKₙₘ"
    words = "The margin is the distance from the decision boundary to where $f = ±1$."
    if not context.problem.kernel.is_linear:
        words += " It is measured in the feature space."
    lines: tuple[DraftLine, ...] = (
        words,
        formula(rf"‖w‖² = {how} {square},\qquad", rf"\frac{{1}}{{‖w‖}} {margin.latex_equals}"),
        "Some books call the whole width between the two margins the margin. That is",
        formula(rf"\frac{{2}}{{‖w‖}} {answer.margin_width.latex_equals}"),
    )
    on_margin = tuple(n for n in context.rows if not context.optimum.surplus[n])
    return context.step("The margin", lines, on_margin)


def kkt_check_step(context: StepContext) -> WorkedStep:
    problem, answer, optimum = context.problem, context.answer, context.optimum
    statement, arithmetic = context.statement, context.arithmetic
    columns = {"αₙ": answer.alpha, "yₙf(xₙ)": answer.margins}
    if context.is_regression:
        pairs = zip(arithmetic.convert_array(problem.y), optimum.f, strict=True)
        residuals = tuple(context.printable(arithmetic.sum([t, -f])) for t, f in pairs)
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
            f"$αₙ = {context.C}$."
        )
    if problem.bias:
        words += f" Also ${statement.b_equality}$."
    half, penalty = optimum.norm_squared / 2, optimum.slack_penalty
    parts = "= " + " + ".join(x.latex_factor for x in arithmetic.printables([half, penalty]))
    primal = [*statement.primal_terms, parts] if statement.penalty else statement.primal_terms
    dual = ("− ½‖w‖²" if "ΣΣ" in term else term for term in statement.dual_terms)
    lines: tuple[DraftLine, ...] = (
        numbered_table({name: [x.unicode for x in values] for name, values in columns.items()}),
        f"{words} So the KKT conditions hold, and the two objectives agree:",
        formula("P =", *primal, context.printable(half + penalty).latex_equals),
        formula("D =", *dual, answer.objective.latex_equals),
        "By weak duality no feasible $P$ is below any feasible $D$, so both are optimal.",
    )
    return context.step("The KKT check", lines, context.rows)
