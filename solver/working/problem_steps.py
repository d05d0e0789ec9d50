"""The first half of a worked solution: from the points to the dual."""

from itertools import combinations

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.exact.answer import coordinate_names
from marginlab.solver.exact.scope import is_regression
from marginlab.solver.exact.values import Value, signed_terms, typed_value
from marginlab.solver.problem import Problem

from .notation import (
    FormulaGrid,
    WorkedLine,
    formula,
    grid,
    indexed,
    kernel_formula,
    prose,
    table,
    typeset,
    vector,
)
from .step import StepContext, WorkedStep

MAX_LISTED = 10
"""Coordinates that a page has room to write out for every point."""


def points_table(problem: Problem) -> FormulaGrid:
    if is_regression(problem):
        columns = {"tₙ": [typed_value(t).latex for t in problem.y]}
    else:
        columns = {"yₙ": [f"{y:+.0f}" for y in problem.y]}
    if problem.d <= MAX_LISTED:
        columns = {"xₙ": ["".join(vector(map(typed_value, x))) for x in problem.X]} | columns
    if problem.weights is not None and problem.C is not None:
        columns["Cₙ/C"] = [typed_value(weight).latex for weight in problem.weights]
    return table(columns)


def the_problem(work: StepContext) -> WorkedStep:
    problem = work.problem
    objective, constraint = "½‖w‖²", f"yₙ(w·{work.phi}{work.plus_b}) ≥ 1"
    if problem.C is None:
        words = "The margin is hard: no point may lie inside it."
    else:
        penalty = "ξₙ²" if problem.squared else "ξₙ"
        objective += f" + C Σₙ {penalty}" if problem.weights is None else f" + Σₙ Cₙ{penalty}"
        constraint += " − ξₙ" if problem.squared else r" − ξₙ,\quad ξₙ ≥ 0"
        words = (
            f"The margin is soft, with $C = {typed_value(problem.C).display}$: a point may fall "
            f"short of it by a slack $ξₙ$, with the penalty ${work.C}{penalty}$."
        )
    if not problem.bias:
        words += " There is no bias, so $b = 0$."
    primal = [[r"\text{minimise}", objective], [r"\text{subject to}", constraint]]
    lines = (points_table(problem), prose(words), grid("ll", primal))
    return WorkedStep("The problem", lines, work.points)


def feature_space(work: StepContext) -> WorkedStep | None:
    kernel, model = work.problem.kernel, work.model
    if kernel.linear:
        return None
    K = formula(f"K(x, x') = {kernel_formula(kernel)}")
    if not model.coordinates:
        words = "The dual needs $Φ$ only through the kernel $K(x, x') = Φ(x)·Φ(x')$, which is"
        return WorkedStep("The kernel", (prose(words), K))
    if kernel.name == "transform":
        names = tuple(typeset(parse_formula(text).tree) for text in kernel.coordinates)
        lines: list[WorkedLine] = [prose("Each point is replaced by $Φ(x)$, whose coordinates are")]
    else:
        names = coordinate_names(model, latex=True)
        words = (
            "Multiplied out, this is the dot product $Φ(x)·Φ(x')$, where $Φ$ has the coordinates"
        )
        lines = [prose("The kernel is"), K, prose(words)]
    pieces = [rf"{indexed('z', j)} = {name},\quad" for j, name in enumerate(names)]
    lines.append(formula(*pieces[:-1], pieces[-1].removesuffix(r",\quad")))
    if len(names) <= MAX_LISTED:
        images = ["".join(vector(image(work, n))) for n in work.points]
        lines += [prose("So the points become"), table({"Φ(xₙ)": images})]
    return WorkedStep("The feature space", tuple(lines), work.points)


def image(work: StepContext, row: int, times: int = 1) -> list[Value]:
    """The coordinates of Φ(xₙ), multiplied by `times`."""
    return [
        work.field.root(square, z * times) if square - 1 else work.given(z * times)
        for square, z in zip(work.model.squares, work.model.Z[row], strict=True)
    ]


def constraints(work: StepContext) -> WorkedStep | None:
    problem = work.problem
    if not 0 < len(work.model.coordinates) <= MAX_LISTED:
        return None
    rows = []
    for n in work.rows:
        y = int(problem.y[n])
        terms = [(z, indexed("w", j)) for j, z in enumerate(image(work, n, y))]
        left = signed_terms([*terms, (typed_value(y if problem.bias else 0), "b")])
        slack = "" if problem.C is None else f" − {indexed('ξ', n)}"
        rows.append([rf"({n + 1})\quad", " ".join([*left, f"≥ 1{slack}"])])
    words = f"Each point gives one constraint. Put in its $yₙ$ and ${work.phi}$:"
    return WorkedStep("The constraints", (prose(words), grid("rr", rows)), work.points)


def gram_matrix(work: StepContext) -> WorkedStep:
    entry = "xₙ·xₘ" if work.problem.kernel.linear else "K(xₙ, xₘ)"
    cells = ([work.given(work.K[n, m]).latex for m in work.points] for n in work.points)
    words = f"The dual sees the points only through $Kₙₘ = {entry}$. In the order of the points,"
    lines = (prose(words), grid("r" * len(work.points), cells, name="K ="))
    return WorkedStep("The Gram matrix", lines, work.points)


def quadratic_terms(work: StepContext, names: list[str]) -> list[str]:
    """The pieces of the dual's −½(…), in one variable for each point."""
    K, y = work.K, work.model.y
    squares = [(work.given(K[n, n] + work.model.ridge[n]), f"{names[n]}²") for n in work.points]
    products = [
        (work.given(K[n, m] * y[n] * y[m] * 2), names[n] + names[m])
        for n, m in combinations(work.points, 2)
    ]
    pieces = signed_terms(squares + products)
    pieces[0] = "− ½(" + pieces[0]
    pieces[-1] += ")"
    return pieces


def the_dual(work: StepContext) -> WorkedStep:
    problem, rows = work.problem, work.rows
    alphas = [indexed("α", n) for n in rows]
    general = r"D(α) = Σₙ αₙ − ½ Σₙ Σₘ αₙαₘ\,yₙyₘKₙₘ"
    words = "Give each constraint a Lagrange multiplier $αₙ$. The dual is to maximise"
    if problem.squared:
        general += rf" − Σₙ \frac{{αₙ²}}{{4{work.C}}}"
    linear = signed_terms((typed_value(1), alpha) for alpha in alphas)
    numbers = "With the numbers put in"
    if problem.squared:
        numbers += f", and the last sum taken in as $1/(2{work.C})$ on the diagonal of $K$"
    lines: list[WorkedLine] = [
        prose(words),
        formula(general),
        prose(f"{numbers},"),
        formula("D(α) =", *linear, *quadratic_terms(work, alphas)),
    ]
    box = "αₙ ≥ 0"
    if problem.C is not None and not problem.squared:
        box = "0 ≤ αₙ ≤ " + (typed_value(problem.C).display if problem.weights is None else "Cₙ")
    if problem.bias:
        balance = signed_terms((typed_value(problem.y[n]), alphas[n]) for n in rows)
        lines += [
            prose(f"subject to ${box}$ and to $Σαₙyₙ = 0$, which is"),
            formula(*balance, "= 0"),
        ]
    else:
        lines.append(prose(f"subject to ${box}$. Without a bias there is no equality to meet."))
    return WorkedStep("The dual", tuple(lines), tuple(rows))
