"""The first half of a worked solution: from the points to the dual."""

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.problem import Problem

from .answer import coordinate_names
from .notation import (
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
from .values import Value, signed_terms, typed_value
from .working import StepContext, WorkedStep

MAX_LISTED = 10
"""Coordinates that a page has room to write out for every point."""


def points_table(problem: Problem) -> WorkedLine:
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
        price = "ξₙ²" if problem.squared else "ξₙ"
        objective += f" + C Σₙ {price}" if problem.weights is None else f" + Σₙ Cₙ{price}"
        constraint += " − ξₙ" + r",\quad ξₙ ≥ 0" * (not problem.squared)
        words = (
            f"The margin is soft, with $C = {typed_value(problem.C).display}$: a point may fall "
            f"short of it by a slack $ξₙ$, at the price ${work.C}{price}$."
        )
    words += " There is no bias, so $b = 0$." * (not problem.bias)
    primal = [[r"\text{minimise}", objective], [r"\text{subject to}", constraint]]
    lines = (points_table(problem), prose(words), grid("ll", primal))
    return WorkedStep("The problem", lines, tuple(work.rows))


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
        images = ["".join(vector(_image(work, n))) for n in work.rows]
        lines += [prose("So the points become"), table({"Φ(xₙ)": images})]
    return WorkedStep("The feature space", tuple(lines), tuple(work.rows))


def _image(work: StepContext, row: int, times: int = 1) -> list[Value]:
    """Φ(xₙ)."""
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
        terms = [(z, indexed("w", j)) for j, z in enumerate(_image(work, n, y))]
        left = signed_terms(terms + [(typed_value(y), "b")] * problem.bias)
        slack = "" if problem.C is None else f" − {indexed('ξ', n)}"
        rows.append([rf"({n + 1})\quad", " ".join([*left, f"≥ 1{slack}"])])
    words = f"Each point gives one constraint. Put in its $yₙ$ and ${work.phi}$:"
    return WorkedStep("The constraints", (prose(words), grid("rr", rows)), tuple(work.rows))


def gram_matrix(work: StepContext) -> WorkedStep:
    entry = "xₙ·xₘ" if work.problem.kernel.linear else "K(xₙ, xₘ)"
    cells = ([work.given(k).latex for k in row] for row in work.K)
    words = f"The dual sees the points only through $Kₙₘ = {entry}$. In the order of the points,"
    lines = (prose(words), grid("r" * len(work.K), cells, name="K ="))
    return WorkedStep("The Gram matrix", lines, tuple(work.rows))


def the_dual(work: StepContext) -> WorkedStep:
    problem, y, rows = work.problem, work.model.y, work.rows
    alphas = [indexed("α", n) for n in rows]
    general = r"D(α) = Σₙ αₙ − ½ Σₙ Σₘ αₙαₘ\,yₙyₘKₙₘ"
    words = "Give each constraint a multiplier $αₙ$. The dual is to maximise"
    if problem.squared:
        general += rf" − Σₙ \frac{{αₙ²}}{{4{work.C}}}"
    squares = [(work.given(work.K[n, n] + work.model.ridge[n]), f"{alphas[n]}²") for n in rows]
    products = [
        (work.given(work.K[n, m] * y[n] * y[m] * 2), alphas[n] + alphas[m])
        for n in rows
        for m in rows[n + 1 :]
    ]
    quadratic = signed_terms(squares + products)
    quadratic[0] = "− ½(" + quadratic[0]
    quadratic[-1] += ")"
    linear = signed_terms((typed_value(1), alpha) for alpha in alphas)
    numbers = "With the numbers put in"
    if problem.squared:
        numbers += f", and the last sum taken in as $1/(2{work.C})$ on the diagonal of $K$"
    lines: list[WorkedLine] = [
        prose(words),
        formula(general),
        prose(f"{numbers},"),
        formula("D(α) =", *linear, *quadratic),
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
