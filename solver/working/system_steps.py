"""Writes the steps of a worked (by-hand) SVM solution that set up the linear equations for b and
the free α (0 < α < C), and solve them. `context` holds the solved problem; see step.py."""

from collections.abc import Iterable
from typing import TypeAlias

from marginlab.solver.exact.arithmetic import Number
from marginlab.solver.exact.printable import PrintableNumber, signed_terms, sum_text

from .notation import grid, wrap_pieces
from .step import DraftLine, StepContext, WorkedStep

Equation: TypeAlias = tuple[str, list[Number]]
"""Its number, such as “(2)”; and the coefficients of the free α, that of b, and the right side."""

_EQUALITY_NUMBER = "(0)"
_MAX_UNKNOWNS = 7  # with more, only the end of the elimination is written out


def _equations(context: StepContext) -> dict[str, list[Number]]:
    """An equation for each free α, whose constraint is active, and Σαy = 0 if there is a bias."""
    exact, alpha, y = context.exact, context.optimum.alpha, context.exact.y
    equations = {}
    for n in context.free_rows:
        row = context.K[n] * y * y[n]
        row[n] += exact.ridge[n]
        known = (-row[m] * alpha[m] for m in context.bounded_rows)
        entries = [*row[context.free_rows], y[n] if context.problem.bias else 0]
        entries.append(context.arithmetic.sum([exact.r[n], *known]))
        if context.is_regression:  # it is written as f(xₙ) = tₙ ∓ ε, without the row's sign
            entries = [each * y[n] for each in entries]
        equations[context.equation_number(n)] = entries
    if context.problem.bias:
        known_sum = context.arithmetic.sum(-y[m] * alpha[m] for m in context.bounded_rows)
        equations[_EQUALITY_NUMBER] = [*y[context.free_rows], 0, known_sum]
    return equations


def _printable(context: StepContext, number: Number) -> PrintableNumber:
    """The number as a fraction, like the answer, unless the points themselves have decimals."""
    return context.printable(number, decimal=bool((context.problem.X % 1).any()))


def _unknown_symbols(context: StepContext) -> list[str]:
    return [*(context.row_symbol("α", row) for row in context.free_rows), "b"]


def _equations_grid(context: StepContext, equations: Iterable[Equation]) -> DraftLine:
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
        words += f" Equation {_EQUALITY_NUMBER} is ${context.statement.b_equality}$."
    if context.bounded_rows:
        words += " The multipliers that equal $C$ have been moved to the right side."
    lines: list[DraftLine] = [words, _equations_grid(context, _equations(context).items())]
    return context.step("The linear system", lines, context.free_rows)


def elimination_step(context: StepContext) -> WorkedStep:
    """The step that does Gaussian elimination, of b first, and then back-substitution."""
    remaining, names = _equations(context), _unknown_symbols(context)
    arithmetic, alpha, lines = context.arithmetic, context.optimum.alpha, list[DraftLine]()
    pivots: dict[int, Equation] = {}
    for column in (len(names) - 1, *range(len(names) - 1)):
        if not (candidates := [label for label, row in remaining.items() if row[column]]):
            continue
        used = min(candidates, key=lambda label: sum(map(bool, remaining[label][:-1])))
        pivots[column] = used, (pivot := remaining.pop(used))
        changed = []
        for label in (each for each in candidates if each != used):
            k = -remaining[label][column] / pivot[column]
            pairs = zip(remaining[label], pivot, strict=True)
            remaining[label] = [arithmetic.sum([own, k * other]) for own, other in pairs]
            terms = [(context.printable(1), label), (_printable(context, k), rf"\,{used}")]
            changed.append((f"{sum_text(terms, latex=True)}:", remaining[label]))
        if changed and len(names) <= _MAX_UNKNOWNS:
            words = f"Use ${used}$ to eliminate ${names[column]}$ from the equations that remain:"
            lines += [words, _equations_grid(context, changed)]
    if len(names) > _MAX_UNKNOWNS:
        words = "Eliminating one unknown after another leaves the triangular system"
        lines += [words, _equations_grid(context, pivots.values())]
    elif lines:
        lines.insert(0, "Each new equation keeps the number of the one that it replaces.")
    if len(pivots) < len(context.free_rows) + (1 if context.problem.bias else 0):
        words = "Some equations have become $0 = 0$, so there are fewer equations than unknowns."
        lines.append(words)
    else:
        values = [*arithmetic.printables(alpha[context.free_rows]), context.answer.b]
        found = [
            [rf"{label}\quad", f"{names[column]} {values[column].latex_equals}"]
            for column, (label, _) in reversed(pivots.items())
        ]
        lines += ["Substitute back, one equation at a time:", grid("rl", found)]
    return context.step("The elimination", lines, context.free_rows)
