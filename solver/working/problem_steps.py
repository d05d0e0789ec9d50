"""Writes the first steps of a worked (by-hand) solution of a small SVM: the primal problem, its
constraints, the Gram matrix and the dual. `work` holds the solved problem; see step.py."""

from itertools import combinations

from marginlab.solver.exact.values import show_terms, signed_terms, typed_value
from marginlab.solver.problem import Problem

from .notation import FormulaGrid, WorkedLine, formula, grid, indexed, prose, table, vector
from .step import MAX_LISTED, StepContext, WorkedStep


def points_table(problem: Problem) -> FormulaGrid:
    if problem.is_regression:
        columns = {"tₙ": [typed_value(t).latex for t in problem.y]}
    else:
        columns = {"yₙ": [f"{y:+.0f}" for y in problem.y]}
    if problem.d <= MAX_LISTED:
        columns = {"xₙ": ["".join(vector(map(typed_value, x))) for x in problem.X]} | columns
    if problem.weights is not None and problem.C is not None:
        columns["Cₙ/C"] = [typed_value(weight).latex for weight in problem.weights]
    return table(columns)


def the_problem(work: StepContext) -> WorkedStep:
    problem, statement = work.problem, work.statement
    C, epsilon = (typed_value(each).display for each in (problem.C or 0, problem.epsilon))
    if work.regression:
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
    first, *others = *statement.constraints, *statement.signs
    primal = [[r"\text{minimise}", " ".join(statement.primal)], [r"\text{subject to}", first]]
    lines = (points_table(problem), prose(words), grid("ll", primal + [["", c] for c in others]))
    return WorkedStep("The problem", lines, work.points)


def constraints(work: StepContext) -> WorkedStep | None:
    """The step that writes out each constraint; None if Φ has too many coordinates for that."""
    problem, rows = work.problem, []
    if not 0 < len(work.exact.coordinates) <= MAX_LISTED:
        return None
    for n in work.points:
        y, xi = 1 if work.regression else int(problem.y[n]), indexed("ξ", n)
        terms = [(z, indexed("w", j)) for j, z in enumerate(work.image(n, y))]
        f = show_terms([*terms, (typed_value(y if problem.bias else 0), "b")], latex=True)
        if work.regression:
            low, high = (work.given(work.levels[row]).latex for row in work.rows_of(n))
            constraint = f"{{{low}}} − {xi} ≤ {f} ≤ {high} + {xi}*"
        else:
            constraint = f"{f} ≥ 1" if problem.C is None else f"{f} ≥ 1 − {xi}"
        rows.append([rf"({n + 1})\quad", constraint])
    words = f"Each point gives one constraint. Put in its $yₙ$ and ${work.statement.x}$:"
    if work.regression:
        words = "Each point gives two constraints, $tₙ − ε − ξₙ ≤ f(xₙ) ≤ tₙ + ε + ξₙ*$:"
    return WorkedStep("The constraints", (prose(words), grid("rr", rows)), work.points)


def gram_matrix(work: StepContext) -> WorkedStep:
    entry = "xₙ·xₘ" if work.problem.kernel.is_linear else "K(xₙ, xₘ)"
    cells = ([work.given(work.K[n, m]).latex for m in work.points] for n in work.points)
    words = f"The dual sees the points only through $Kₙₘ = {entry}$. In the order of the points,"
    lines = (prose(words), grid("r" * len(work.points), cells, name="K ="))
    return WorkedStep("The Gram matrix", lines, work.points)


def the_dual(work: StepContext) -> WorkedStep:
    problem, statement, K, y = work.problem, work.statement, work.K, work.exact.y
    names = [indexed("β" if work.regression else "α", n) for n in work.points]
    linear = [(typed_value(1), name) for name in names]
    words = "Give each constraint a Lagrange multiplier $αₙ$. The dual is to maximise"
    numbers = "With the numbers put in,"
    if work.regression:
        linear = [*zip(map(typed_value, problem.y), names, strict=True)]
        linear.append((-typed_value(problem.epsilon), "Σ(αₙ + αₙ*)"))
        words = "Give the constraints the multipliers $αₙ$ and $αₙ*$. The dual is to maximise"
        numbers = "With the numbers put in, and $βₙ = αₙ − αₙ*$,"
    elif problem.squared_loss:
        numbers = f"The last sum adds $1/(2{work.C})$ to the diagonal of $K$. {numbers}"
    squares = [(work.given(K[n, n] + work.exact.ridge[n]), f"{names[n]}²") for n in work.points]
    products = [
        (work.given(K[n, m] * y[n] * y[m] * 2), names[n] + names[m])
        for n, m in combinations(work.points, 2)
    ]
    quadratic = signed_terms(squares + products)
    quadratic[0] = "− ½(" + quadratic[0]
    quadratic[-1] += ")"
    lines: list[WorkedLine] = [prose(words), formula("D =", *statement.dual)]
    lines += [prose(numbers), formula("D =", *signed_terms(linear), *quadratic)]
    box = statement.box
    if problem.weights is None:
        box = box.replace("C", typed_value(problem.C or 0).display)
    if problem.bias:
        balance = formula(*signed_terms((work.given(y[n]), names[n]) for n in work.points), "= 0")
        lines += [prose(f"subject to ${box}$ and to ${statement.balance}$, which is"), balance]
    else:
        lines.append(prose(f"subject to ${box}$. Without a bias there is no equality to meet."))
    return WorkedStep("The dual", tuple(lines), work.points)
