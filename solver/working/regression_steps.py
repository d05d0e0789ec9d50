"""The steps of a worked solution that ε-SVR words in its own way."""

from marginlab.solver.exact.values import signed_terms, typed_value

from .notation import WorkedLine, equals, factor, formula, grid, indexed, prose, table
from .problem_steps import MAX_LISTED, image, points_table, quadratic_terms
from .step import WEAK_DUALITY, StepContext, WorkedStep, roles_step


def the_problem(work: StepContext) -> WorkedStep:
    epsilon, C = (typed_value(x).display for x in (work.problem.epsilon, work.problem.C or 0))
    words = (
        f"We fit $f(x) = w·{work.phi.replace('ₙ', '')} + b$, with $ε = {epsilon}$ and $C = {C}$. "
        "An error of up to $ε$ is free. A point above this tube has the slack $ξₙ$, and one below "
        "it has the slack $ξₙ*$."
    )
    primal = [
        [r"\text{minimise}", "½‖w‖² + C Σₙ (ξₙ + ξₙ*)"],
        [r"\text{subject to}", "tₙ − f(xₙ) ≤ ε + ξₙ,\\quad ξₙ ≥ 0"],
        ["", "f(xₙ) − tₙ ≤ ε + ξₙ*,\\quad ξₙ* ≥ 0"],
    ]
    lines = (points_table(work.problem), prose(words), grid("ll", primal))
    return WorkedStep("The problem", lines, work.points)


def constraints(work: StepContext) -> WorkedStep | None:
    if not 0 < len(work.model.coordinates) <= MAX_LISTED:
        return None
    rows = []
    for n in work.points:
        terms = [(z, indexed("w", j)) for j, z in enumerate(image(work, n))]
        f = " ".join(signed_terms([*terms, (typed_value(1), "b")]))
        low, high = (
            work.given(work.model.y[k] * work.model.r[k]) for k in work.rows[n :: len(work.points)]
        )
        xi = indexed("ξ", n)
        rows.append([rf"({n + 1})\quad", f"{{{low.latex}}} − {xi} ≤ {f} ≤ {high.latex} + {xi}*"])
    words = "Each point gives two constraints, $tₙ − ε − ξₙ ≤ f(xₙ) ≤ tₙ + ε + ξₙ*$:"
    return WorkedStep("The constraints", (prose(words), grid("rl", rows)), work.points)


def the_dual(work: StepContext) -> WorkedStep:
    problem, betas = work.problem, [indexed("β", n) for n in work.points]
    linear = [(typed_value(t), beta) for t, beta in zip(problem.y, betas, strict=True)]
    linear.append((-typed_value(problem.epsilon), "Σₙ (αₙ + αₙ*)"))
    lines = (
        prose(
            "Give each point's two constraints the Lagrange multipliers $αₙ$ and $αₙ*$, and write "
            "$βₙ = αₙ − αₙ*$. The dual is to maximise"
        ),
        formula(r"D = Σₙ tₙβₙ − ε Σₙ (αₙ + αₙ*) − ½ Σₙ Σₘ βₙβₘKₙₘ"),
        prose("With the numbers put in,"),
        formula("D =", *signed_terms(linear), *quadratic_terms(work, betas)),
        prose(f"subject to $0 ≤ αₙ, αₙ* ≤ {typed_value(problem.C or 0).display}$ and $Σβₙ = 0$."),
    )
    return WorkedStep("The dual", lines, work.points)


def roles(work: StepContext) -> WorkedStep:
    groups: dict[str, list[int]] = {}
    free = "${}$ still to be found" if work.solved.directions else "$0 < {} < C$"
    for n in work.points:
        rows = work.rows[n :: len(work.points)]
        nearer = max(rows, key=lambda row: -work.field.value(work.solved.surplus[row]).number)
        edge, side = ("upper", "above") if nearer == n else ("lower", "below")
        place = {1: "inside the tube", 0: f"on the tube's {edge} edge", -1: f"{side} the tube"}
        states = [
            (
                free if row in work.free else "${} = C$" if row in work.bounded else "${} = 0$"
            ).format(name)
            for row, name in zip(rows, ("αₙ", "αₙ*"), strict=True)
        ]
        role = f"{place[work.field.sign(work.solved.surplus[nearer])]}, with {' and '.join(states)}"
        groups.setdefault(role, []).append(n)
    return roles_step(work, groups)


def bias_from(work: StepContext, row: int) -> list[WorkedLine]:
    """b from the row of a free support vector."""
    n = work.point(row)
    edge, sign = ("upper", "−") if row == n else ("lower", "+")
    t, x = indexed("t", n), work.phi.replace("xₙ", indexed("x", n))
    level = work.given(work.model.y[row] * work.model.r[row]).latex
    product = factor(work.field.value(work.solved.scores[row]))
    return [
        prose(f"Point {n + 1} is on the tube's {edge} edge, so $w·{x} + b = {t} {sign} ε$ and"),
        formula(f"b = {t} {sign} ε − w·{x}", f"= {{{level}}} − {product}", equals(work.answer.b)),
    ]


def kkt_check(work: StepContext) -> WorkedStep:
    answer, solved, field = work.answer, work.solved, work.field
    residuals = [
        field.value(field.total([t, -f]))
        for t, f in zip(field.numbers(work.problem.y), solved.f, strict=True)
    ]
    columns = {"αₙ": answer.alpha, "αₙ*": answer.alpha_star, "tₙ − f(xₙ)": residuals}
    columns |= {"ξₙ": answer.xi, "ξₙ*": answer.xi_star}
    half = solved.norm_squared / 2
    parts = f"= {factor(field.value(half))} + {factor(field.value(solved.penalty))}"
    lines = (
        table({name: [each.display for each in values] for name, values in columns.items()}),
        prose(
            "Inside the tube both multipliers are 0. Wherever there is slack, its multiplier is "
            "$C$. Also $Σβₙ = 0$. So the KKT conditions hold, and the two objectives agree:"
        ),
        formula("P = ½‖w‖² + C Σₙ (ξₙ + ξₙ*)", parts, equals(field.value(half + solved.penalty))),
        formula("D = Σₙ tₙβₙ − ε Σₙ (αₙ + αₙ*) − ½‖w‖²", equals(answer.objective)),
        prose(WEAK_DUALITY),
    )
    return WorkedStep("The KKT check", lines, work.points)
