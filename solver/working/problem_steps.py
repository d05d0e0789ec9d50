"""Writes the first steps of a worked (by-hand) solution of a small SVM: the primal problem, its
constraints, the Gram matrix and the dual. `context` holds the solved problem; see step.py."""

from itertools import combinations

from marginlab.solver.exact.printable import printable_input, signed_terms, sum_text
from marginlab.solver.problem import Problem

from .notation import FormulaGrid, formula, grid, indexed, numbered_table, vector_pieces
from .step import MAX_COORDINATES, DraftLine, StepContext, WorkedStep


def points_table(problem: Problem) -> FormulaGrid:
    """The table of each point's coordinates, its label or target, and any weight on its C."""
    columns = {}
    if problem.d <= MAX_COORDINATES:
        columns["xₙ"] = ["".join(vector_pieces(map(printable_input, x))) for x in problem.X]
    if problem.is_regression:
        columns["tₙ"] = [printable_input(t).latex for t in problem.y]
    else:
        columns["yₙ"] = [f"{y:+.0f}" for y in problem.y]
    if problem.weights is not None and problem.C is not None:
        columns["Cₙ/C"] = [printable_input(weight).latex for weight in problem.weights]
    return numbered_table(columns)


def primal_step(context: StepContext) -> WorkedStep:
    problem, statement = context.problem, context.statement
    C, epsilon = (printable_input(each).unicode for each in (problem.C or 0, problem.epsilon))
    if context.is_regression:
        words = (
            f"We fit $f(xₙ) = w·{statement.x} + b$, with $ε = {epsilon}$ and $C = {C}$. An error "
            "of up to $ε$ is free. A point above this tube has the slack $ξₙ$, and one below it "
            "has the slack $ξₙ*$."
        )
    elif problem.C is None:
        words = "The margin is hard: no point may lie inside it."
    else:
        words = f"The margin is soft, with $C = {C}$: a point may fall short of it by a slack $ξₙ$."
    if not problem.bias:
        words += " There is no bias, so $b = 0$."
    first, *others = *statement.constraints, *statement.nonnegativity
    primal = [[r"\text{minimise}", " ".join(statement.primal_terms)], [r"\text{subject to}", first]]
    primal += [["", constraint] for constraint in others]
    lines: list[DraftLine] = [points_table(problem), words, grid("ll", primal)]
    return context.step("The problem", lines, context.rows)


def constraints_step(context: StepContext) -> WorkedStep | None:
    """The step that writes out each constraint; None if Φ has too many coordinates for that."""
    problem, rows = context.problem, []
    if not 0 < len(context.exact.coordinates) <= MAX_COORDINATES:
        return None
    for n in context.points:
        y, xi = 1 if context.is_regression else int(problem.y[n]), indexed("ξ", n)
        terms = [(z, indexed("w", j)) for j, z in enumerate(context.feature_vector(n, y))]
        f = sum_text([*terms, (printable_input(y if problem.bias else 0), "b")], latex=True)
        if context.is_regression:
            low, high = (context.as_decimal(t).latex for t in context.active_f[context.rows_of(n)])
            constraint = f"{{{low}}} − {xi} ≤ {f} ≤ {high} + {xi}*"
        else:
            constraint = f"{f} ≥ 1" if problem.C is None else f"{f} ≥ 1 − {xi}"
        rows.append([rf"({n + 1})\quad", constraint])
    words = f"Each point gives one constraint. Put in its $yₙ$ and ${context.statement.x}$:"
    if context.is_regression:
        words = "Each point gives two constraints, $tₙ − ε − ξₙ ≤ f(xₙ) ≤ tₙ + ε + ξₙ*$:"
    return context.step("The constraints", [words, grid("rr", rows)], context.rows)


def gram_matrix_step(context: StepContext) -> WorkedStep:
    entry = "xₙ·xₘ" if context.problem.kernel.is_linear else "K(xₙ, xₘ)"
    n = len(context.points)
    cells = ([context.as_decimal(k).latex for k in row] for row in context.K[:n, :n])
    words = f"The dual sees the points only through $Kₙₘ = {entry}$. In the order of the points,"
    return context.step("The Gram matrix", [words, grid("r" * n, cells, name="K =")], context.rows)


def dual_step(context: StepContext) -> WorkedStep:
    problem, statement, K, y = context.problem, context.statement, context.K, context.exact.y
    names = [indexed("β" if context.is_regression else "α", n) for n in context.points]
    linear = [(printable_input(1), name) for name in names]
    words = "Give each constraint a Lagrange multiplier $αₙ$. The dual is to maximise"
    numbers = "With the numbers put in,"
    if context.is_regression:
        linear = [*zip(map(printable_input, problem.y), names, strict=True)]
        linear.append((-printable_input(problem.epsilon), "Σ(αₙ + αₙ*)"))
        words = "Give the constraints the multipliers $αₙ$ and $αₙ*$. The dual is to maximise"
        numbers = "With the numbers put in, and $βₙ = αₙ − αₙ*$,"
    elif problem.squared_loss:
        numbers = f"The last sum adds $1/(2{context.C})$ to the diagonal of $K$. {numbers}"
    diagonal = K.diagonal() + context.exact.ridge
    squares = [(context.as_decimal(diagonal[n]), f"{names[n]}²") for n in context.points]
    products = [
        (context.as_decimal(K[n, m] * y[n] * y[m] * 2), names[n] + names[m])
        for n, m in combinations(context.points, 2)
    ]
    quadratic = signed_terms(squares + products)
    quadratic[0] = "− ½(" + quadratic[0]
    quadratic[-1] += ")"
    lines: list[DraftLine] = [words, formula("D =", *statement.dual_terms)]
    lines += [numbers, formula("D =", *signed_terms(linear), *quadratic)]
    box = statement.box
    if problem.weights is None:
        box = box.replace("C", printable_input(problem.C or 0).unicode)
    if problem.bias:
        terms = signed_terms((context.as_decimal(y[n]), names[n]) for n in context.points)
        lines.append(f"subject to ${box}$ and to ${statement.b_equality}$, which is")
        lines.append(formula(*terms, "= 0"))
    else:
        lines.append(f"subject to ${box}$. Without a bias there is no equality to meet.")
    return context.step("The dual", lines, context.rows)
