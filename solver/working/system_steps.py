"""Writes the steps of a worked (by-hand) SVM solution that set up the linear equations for b and
the free α (0 < α < C), and solve them. `context` holds the solved problem; see step.py."""

from collections.abc import Iterable
from typing import TypeAlias

from marginlab.solver.exact.arithmetic import Number
from marginlab.solver.exact.printable import PrintableNumber, signed_terms, sum_text

from .notation import WorkedLine, equals_text, grid, paragraph, wrap_pieces
from .step import StepContext, WorkedStep

Equations: TypeAlias = dict[str, list[Number]]
"""For each equation's label: the coefficients of the free α, that of b, and the right side."""

_EQUALITY_NUMBER = "(0)"
_MAX_UNKNOWNS = 7  # with more, only the end of the elimination is written out


def _equations(context: StepContext) -> Equations:
    """An equation for each free α, whose constraint is active, and Σαy = 0 if there is a bias."""
    exact, alpha, y = context.exact, context.optimum.alpha, context.exact.y
    equations = {}
    for n in context.free_rows:
        row = context.K[n] * y * y[n]
        row[n] += exact.ridge[n]
        known = (-row[m] * alpha[m] for m in context.bounded_rows)
        entries = [*row[context.free_rows], y[n] if context.problem.bias else 0]
        entries.append(context.arithmetic.sum([exact.r[n], *known]))
        # Regression is written as f(xₙ) = tₙ ∓ ε, without the row's sign.
        equations[context.equation_number(n)] = (
            [each * y[n] for each in entries] if context.is_regression else entries
        )
    if context.problem.bias:
        known_sum = context.arithmetic.sum(-y[m] * alpha[m] for m in context.bounded_rows)
        equations[_EQUALITY_NUMBER] = [*y[context.free_rows], 0, known_sum]
    return equations


def _printable(context: StepContext, number: Number) -> PrintableNumber:
    """The number as a fraction, like the answer, unless the points themselves have decimals."""
    return context.printable(number, decimal=bool((context.problem.X % 1).any()))


def _unknown_symbols(context: StepContext) -> list[str]:
    return [*(context.row_symbol("α", row) for row in context.free_rows), "b"]


def _equations_grid(
    context: StepContext, equations: Iterable[tuple[str, list[Number]]]
) -> WorkedLine:
    rows = []
    for label, (*coefficients, right) in equations:
        values = (_printable(context, each) for each in coefficients)
        left = signed_terms(zip(values, _unknown_symbols(context), strict=True))
        first, *rest = wrap_pieces([*left, f"= {{{_printable(context, right).latex}}}"])
        rows += [[rf"{label}\quad", first], *(["", row] for row in rest)]
    return grid("rl", rows)


def linear_system_step(context: StepContext) -> WorkedStep:
    if context.is_regression:
        words = (
            "Write $f(xₙ) = Σₘ (αₘ − αₘ*)Kₙₘ + b$. Then $f(xₙ) = tₙ − ε$ for a free $αₙ$, and "
            "$f(xₙ) = tₙ + ε$ for a free $αₙ*$."
        )
    else:
        needed = f"1 − αₙ/(2{context.C})" if context.problem.squared_loss else "1"
        f = "Σₘ αₘyₘKₙₘ + b" if context.problem.bias else "Σₘ αₘyₘKₙₘ"
        words = f"Write $f(xₙ) = {f}$. Then $yₙf(xₙ) = {needed}$ for each unknown $αₙ$."
    if context.problem.bias:
        words += f" Equation {_EQUALITY_NUMBER} is ${context.statement.balance}$."
    if context.bounded_rows:
        words += " The multipliers that equal $C$ have been moved to the right side."
    lines = (paragraph(words), _equations_grid(context, _equations(context).items()))
    return WorkedStep("The linear system", lines, context.points_of(context.free_rows))


def elimination_step(context: StepContext) -> WorkedStep:
    """The step that does Gaussian elimination, of b first, and then back-substitution."""
    left, names, arithmetic = _equations(context), _unknown_symbols(context), context.arithmetic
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
            left[label] = [arithmetic.sum([own, k * other]) for own, other in pairs]
            operation = sum_text(
                [(context.printable(1), label), (_printable(context, k), rf"\,{used}")], True
            )
            changed.append((f"{operation}:", left[label]))
        if changed and len(names) <= _MAX_UNKNOWNS:
            words = f"Use ${used}$ to eliminate ${names[column]}$ from the equations that remain:"
            lines += [paragraph(words), _equations_grid(context, changed)]
    if len(names) > _MAX_UNKNOWNS:
        words = "Eliminating one unknown after another leaves the triangular system"
        lines += [paragraph(words), _equations_grid(context, pivots.values())]
    elif lines:
        lines.insert(
            0, paragraph("Each new equation keeps the number of the one that it replaces.")
        )
    if len(pivots) < len(context.free_rows) + (1 if context.problem.bias else 0):
        words = "Some equations have become $0 = 0$, so there are fewer equations than unknowns."
        lines.append(paragraph(words))
    else:
        values = [
            *(context.printable(context.optimum.alpha[row]) for row in context.free_rows),
            context.answer.b,
        ]
        found = [
            [rf"{label}\quad", f"{names[column]} {equals_text(values[column])}"]
            for column, (label, _) in reversed(pivots.items())
        ]
        lines += [paragraph("Substitute back, one equation at a time:"), grid("rl", found)]
    return WorkedStep("The elimination", tuple(lines), context.points_of(context.free_rows))
