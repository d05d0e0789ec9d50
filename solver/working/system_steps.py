"""Writes the steps of a worked (by-hand) SVM solution that set up the linear equations for b and
the free α (0 < α < C), and solve them. `work` holds the solved problem; see step.py."""

from collections.abc import Iterable
from typing import TypeAlias

from marginlab.solver.exact.field import Number
from marginlab.solver.exact.values import Value, show_terms, signed_terms

from .notation import WorkedLine, equals, grid, prose, wrapped
from .step import StepContext, WorkedStep

Equations: TypeAlias = dict[str, list[Number]]
"""For each equation's label: the coefficients of the free α, that of b, and the right side."""

_BALANCE = "(0)"
_MOST_UNKNOWNS = 7  # with more, only the end of the elimination is written out


def _equations(work: StepContext) -> Equations:
    """An equation for each free α, whose constraint is active, and Σαy = 0 if there is a bias."""
    exact, alpha, y = work.exact, work.solved.alpha, work.exact.y
    equations = {}
    for n in work.free:
        row = work.K[n] * y * y[n]
        row[n] += exact.ridge[n]
        known = (-row[m] * alpha[m] for m in work.bounded)
        entries = [*row[work.free], y[n] if work.problem.bias else 0]
        entries.append(work.field.total([exact.r[n], *known]))
        # Regression is written as f(xₙ) = tₙ ∓ ε, without the row's sign.
        equations[work.label(n)] = [each * y[n] for each in entries] if work.regression else entries
    if work.problem.bias:
        known_sum = work.field.total(-y[m] * alpha[m] for m in work.bounded)
        equations[_BALANCE] = [*y[work.free], 0, known_sum]
    return equations


def _shown(work: StepContext, number: Number) -> Value:
    """The number as a fraction, like the answer, unless the points themselves have decimals."""
    return work.field.value(number, decimal=bool((work.problem.X % 1).any()))


def _unknowns(work: StepContext) -> list[str]:
    return [*(work.symbol("α", row) for row in work.free), "b"]


def _written(work: StepContext, equations: Iterable[tuple[str, list[Number]]]) -> WorkedLine:
    rows = []
    for label, (*coefficients, right) in equations:
        values = (_shown(work, each) for each in coefficients)
        left = signed_terms(zip(values, _unknowns(work), strict=True))
        first, *rest = wrapped([*left, f"= {{{_shown(work, right).latex}}}"])
        rows += [[rf"{label}\quad", first], *(["", row] for row in rest)]
    return grid("rl", rows)


def linear_system(work: StepContext) -> WorkedStep | None:
    if not work.free:
        return None
    if work.regression:
        words = (
            "Write $f(xₙ) = Σₘ (αₘ − αₘ*)Kₙₘ + b$. Then $f(xₙ) = tₙ − ε$ for a free $αₙ$, and "
            "$f(xₙ) = tₙ + ε$ for a free $αₙ*$."
        )
    else:
        needed = f"1 − αₙ/(2{work.C})" if work.problem.squared_loss else "1"
        f = "Σₘ αₘyₘKₙₘ + b" if work.problem.bias else "Σₘ αₘyₘKₙₘ"
        words = f"Write $f(xₙ) = {f}$. Then $yₙf(xₙ) = {needed}$ for each unknown $αₙ$."
    if work.problem.bias:
        words += f" Equation {_BALANCE} is ${work.statement.balance}$."
    if work.bounded:
        words += " The multipliers that equal $C$ have been moved to the right side."
    lines = (prose(words), _written(work, _equations(work).items()))
    return WorkedStep("The linear system", lines, work.points_of(work.free))


def elimination(work: StepContext) -> WorkedStep | None:
    """Gaussian elimination, of b first, and then back-substitution."""
    if not work.free:
        return None
    left, names, field = _equations(work), _unknowns(work), work.field
    lines: list[WorkedLine] = []
    pivots: dict[int, tuple[str, list[Number]]] = {}
    for column in (len(names) - 1, *range(len(names) - 1)):
        if not (holding := [label for label, row in left.items() if row[column]]):
            continue
        used = min(holding, key=lambda label: sum(map(bool, left[label][:-1])))
        pivots[column] = used, (pivot := left.pop(used))
        changed = []
        for label in (each for each in holding if each != used):
            k = -left[label][column] / pivot[column]
            pairs = zip(left[label], pivot, strict=True)
            left[label] = [field.total([own, k * other]) for own, other in pairs]
            operation = show_terms([(field.value(1), label), (_shown(work, k), rf"\,{used}")], True)
            changed.append((f"{operation}:", left[label]))
        if changed and len(names) <= _MOST_UNKNOWNS:
            words = f"Use ${used}$ to eliminate ${names[column]}$ from the equations that remain:"
            lines += [prose(words), _written(work, changed)]
    if len(names) > _MOST_UNKNOWNS:
        words = "Eliminating one unknown after another leaves the triangular system"
        lines += [prose(words), _written(work, pivots.values())]
    elif lines:
        lines.insert(0, prose("Each new equation keeps the number of the one that it replaces."))
    if len(pivots) < len(work.free) + work.problem.bias:
        words = "Some equations have become $0 = 0$, so there are fewer equations than unknowns."
        lines.append(prose(words))
    else:
        values = [*(field.value(work.solved.alpha[row]) for row in work.free), work.answer.b]
        found = [
            [rf"{label}\quad", f"{names[column]} {equals(values[column])}"]
            for column, (label, _) in reversed(pivots.items())
        ]
        lines += [prose("Substitute back, one equation at a time:"), grid("rl", found)]
    return WorkedStep("The elimination", tuple(lines), work.points_of(work.free))
