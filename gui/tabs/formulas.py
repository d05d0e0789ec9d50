"""A widget that typesets an optimisation problem, a sum or a list of formulas, wrapped to fit a
narrow panel; and the sentences that define their symbols."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.solver.basics.latex_symbols import unicode_to_latex
from marginlab.solver.basics.numbers import show
from marginlab.solver.solution import Optimum
from marginlab.solver.study.problem_formulas import ProblemFormulas

from .controls import in_column

_LINE_LENGTH = 40  # characters, of which spaces and subscripts count half
_WORDS = re.compile(r"minimise|maximise|subject to|for all")
_VECTOR = re.compile(r"(?<![a-z])[wx](?![a-z])")


class FormulaBlock(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._column = in_column(self)
        self._column.setSpacing(0)
        self._lines: list[FormulaLabel] = []

    def show_sum(self, name: str, terms: Sequence[str]) -> None:
        """Show “name = terms”, where each term but the first starts with its sign."""
        self._show(_wrapped([f"{name} = {terms[0]}", *terms[1:]]))

    def show_list(self, formulas: Sequence[str]) -> None:
        self._show(_wrapped(_with_commas(formulas)))

    def show_problem(self, goal: str, terms: Sequence[str], constraints: Sequence[str]) -> None:
        """Show an objective and its constraints. `goal` is such as “minimise P”."""
        objective = [f"{goal} = {terms[0]}", *terms[1:]]
        first, *others = _with_commas([*constraints[:-1], f"{constraints[-1]}\tfor all n"])
        self._show(_wrapped(objective) + _wrapped([f"subject to {first}", *others]))

    def show_primal(self, maths: ProblemFormulas, constraints: Sequence[str]) -> None:
        """Show the primal problem, with the points' constraints written as given."""
        self.show_problem("minimise P", maths.primal_terms, [*constraints, *maths.nonnegativity])

    def _show(self, lines: Sequence[str]) -> None:
        while len(self._lines) < len(lines):
            self._lines.append(FormulaLabel())
            self._column.addWidget(self._lines[-1])
        for place, formula in enumerate(self._lines):
            formula.set_latex(_latex(lines[place]) if place < len(lines) else "")


def symbol_definitions(maths: ProblemFormulas, optimum: Optimum | None, alpha: bool = True) -> str:
    """Sentences that define the symbols of a problem's formulas, with or without α."""
    sentences = [maths.symbols]
    if "Φ" in maths.x:
        sentences.append("Φ is the feature map, and the kernel is K(x, z) = Φ(x)·Φ(z).")
    if alpha and len(maths.stars) == 1:
        sentences.append("αₙ is the Lagrange multiplier of the point's constraint.")
    elif alpha:
        sentences.append("αₙ and αₙ* are the Lagrange multipliers of a point's two constraints.")
    if optimum and optimum.equivalent_C:
        rho = show(optimum.candidate.rho)
        sentences.append(f"The rest of the window shows w, b, α and ξ divided by ρ = {rho}.")
    return re.sub(r" ([=+−<]) ", "\u00a0\\1\u00a0", " ".join(sentences))


def _with_commas(formulas: Sequence[str]) -> list[str]:
    return [*(f"{each},\t" for each in formulas[:-1]), *formulas[-1:]]


def _wrapped(parts: Sequence[str]) -> list[str]:
    """The parts joined into lines that fit the panel. No part is split."""
    lines: list[str] = []
    for piece in parts:
        joined = f"{lines[-1]} {piece}" if lines else ""
        if joined and len(joined) - sum(map(joined.count, " ₙₘ")) / 2 <= _LINE_LENGTH:
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def _latex(formula: str) -> str:
    formula = _VECTOR.sub(r"\\mathbf{\g<0>}", formula.rstrip())
    formula = _WORDS.sub(r"\\text{\g<0>}\\ \\ ", formula)
    return unicode_to_latex(formula).replace("*", "^*").replace("\t", r"\quad ")
