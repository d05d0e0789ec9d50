"""A problem in the lecture's symbols. Views take every formula from here, so that none can state
the plain problem for a variant."""

from dataclasses import dataclass

from marginlab.solver.basics.symbols import math_latex
from marginlab.solver.problem import Problem


def latex(*formulas: str) -> str:
    """Side by side."""
    return r",\quad ".join(math_latex(formula) for formula in formulas)


@dataclass(frozen=True)
class Statement:
    problem: Problem

    @property
    def soft(self) -> bool:
        return self.problem.C is not None

    @property
    def boxed(self) -> bool:
        """Whether α has an upper bound, and ξ ≥ 0 a multiplier r. A square keeps ξ ≥ 0 unasked."""
        return self.soft and not self.problem.squared

    @property
    def C(self) -> str:
        return "C" if self.problem.weights is None else "Cₙ"

    @property
    def x(self) -> str:
        return "xₙ" if self.problem.kernel.linear else "Φ(xₙ)"

    @property
    def penalty(self) -> str:
        """Empty for the hard margin."""
        total = "CΣ" if self.problem.weights is None else "ΣCₙ"
        return f"{total}ξₙ{'²' * self.problem.squared}" * self.soft

    @property
    def primal(self) -> str:
        return "½‖w‖²" + f" + {self.penalty}" * self.soft

    @property
    def margin(self) -> str:
        return f"yₙ(w·{self.x} + b)" if self.problem.bias else f"yₙw·{self.x}"

    @property
    def primal_constraints(self) -> list[str]:
        return [f"{self.margin} ≥ 1" + " − ξₙ" * self.soft, *["ξₙ ≥ 0"] * self.boxed]

    @property
    def dual(self) -> str:
        inner = "xₙ·xₘ" if self.problem.kernel.linear else "K(xₙ, xₘ)"
        return f"Σαₙ − ½ΣΣαₙαₘyₙyₘ{inner}" + f" − Σαₙ²/(4{self.C})" * self.problem.squared

    @property
    def dual_constraints(self) -> list[str]:
        return [*["Σαₙyₙ = 0"] * self.problem.bias, "0 ≤ αₙ" + f" ≤ {self.C}" * self.boxed]

    @property
    def surplus(self) -> str:
        """What α multiplies in the Lagrangian."""
        return "mₙ − 1" + " + ξₙ" * self.soft

    @property
    def lagrangian(self) -> str:
        return f"{self.primal} − Σαₙ({self.surplus})" + " − Σrₙξₙ" * self.boxed

    @property
    def stationarity(self) -> dict[str, str]:
        """What a flat Lagrangian says, by the unknown that it is flat in."""
        flat = {"w": f"w = Σαₙyₙ{self.x}"}
        if self.problem.bias:
            flat["b"] = "Σαₙyₙ = 0"
        if self.problem.squared:
            flat["ξ"] = f"αₙ = 2{self.C}ξₙ"
        return flat

    @property
    def ends(self) -> str:
        """The values at which an α is not free."""
        return f"0 or {self.C}" if self.boxed else "0"
