"""The primal and dual formulas of each kind of SVM, in a textbook's symbols."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from marginlab.solver.problem import Problem


@dataclass(frozen=True, kw_only=True)
class ProblemFormulas:
    """One SVM's primal and dual, as Unicode formulas. Regression has two *sides*: constraints from
    above, with α and ξ, and from below, with α* and ξ*. The other kinds have one."""

    x: str
    """A point in feature space: xₙ or Φ(xₙ)."""
    symbols: str
    """Sentences that define the symbols of the primal problem."""
    penalty: str
    """The primal objective's term for slack. Empty for the hard margin."""
    linear_term: str = ""
    """The primal objective's term in b, ρ or ε, with its sign."""
    nu_unknown: str = ""
    """The unknown that a ν problem adds: ρ or ε."""
    constraints: tuple[str, ...]
    """One for each side."""
    qp_rows: tuple[str, ...]
    """The same constraints as a QP has them, with the unknowns on the left."""
    surpluses: tuple[str, ...]
    """By how much each side's constraint is met. The Lagrangian multiplies it by α."""
    coefficient: str
    """What a point is multiplied by in w."""
    dual_terms: tuple[str, ...]
    """The dual objective's terms, with their signs."""
    alpha_max: str
    """The upper bound on α. Empty if there is none, and then ξ ≥ 0 is no constraint either."""
    b_equality: str
    """What ∂L/∂b = 0 says. Empty without a bias."""
    alpha_sum: str = ""
    """What a ν problem asks of the sum of the multipliers."""
    slack_rule: str = ""
    """What ∂L/∂ξ = 0 says for the squared loss."""
    bias_rules: tuple[str, ...]
    """For each side, b from a point whose α is strictly between its bounds."""

    @property
    def stars(self) -> tuple[str, ...]:
        """The mark on α, ξ and r, for each side."""
        return ("", "*")[: len(self.constraints)]

    @property
    def primal_terms(self) -> list[str]:
        """The primal objective's terms, with their signs."""
        return [term for term in ("½‖w‖²", self.penalty, self.linear_term) if term]

    @property
    def nonnegativity(self) -> list[str]:
        """The constraints that keep an unknown from being negative."""
        names = [f"ξₙ{star}" for star in self.stars if self.alpha_max]
        return [f"{name} ≥ 0" for name in (*names, self.nu_unknown) if name]

    @property
    def equalities(self) -> list[str]:
        """The dual's constraints on sums of α."""
        return [each for each in (self.b_equality, self.alpha_sum) if each]

    @property
    def box(self) -> str:
        """The bounds on α, such as 0 ≤ αₙ ≤ C."""
        alphas = ", ".join(f"αₙ{star}" for star in self.stars)
        return f"0 ≤ {alphas} ≤ {self.alpha_max}" if self.alpha_max else f"{alphas} ≥ 0"

    @property
    def w(self) -> str:
        return f"w = Σ{self.coefficient}{self.x}"


def formulas_for(problem: Problem) -> ProblemFormulas:
    """The formulas for this problem's kind of SVM, written with Φ and K if it has a kernel."""
    if problem.kernel.is_linear:
        return FORMULAS_BY_KIND[problem.type](problem, "xₙ", "xₙ·xₘ")
    return FORMULAS_BY_KIND[problem.type](problem, "Φ(xₙ)", "K(xₙ, xₘ)")


def _c_svc(problem: Problem, x: str, K: str) -> ProblemFormulas:
    margin = f"yₙ(w·{x} + b)" if problem.bias else f"yₙw·{x}"
    hard = ProblemFormulas(
        x=x,
        symbols=f"Point xₙ has the label yₙ = ±1 and the functional margin mₙ = {margin}.",
        penalty="",
        constraints=(f"{margin} ≥ 1",),
        qp_rows=(f"{margin} ≥ 1",),
        surpluses=("mₙ − 1",),
        coefficient="αₙyₙ",
        dual_terms=("Σαₙ", f"− ½ΣΣαₙαₘyₙyₘ{K}"),
        alpha_max="",
        b_equality="Σαₙyₙ = 0" if problem.bias else "",
        bias_rules=(f"b = yₙ − w·{x}",),
    )
    if problem.C is None:
        return hard
    C, total = ("C", "CΣ") if problem.weights is None else ("Cₙ", "ΣCₙ")
    soft = replace(
        hard,
        symbols=f"{hard.symbols} Its slack is ξₙ.",
        penalty=f"+ {total}ξₙ",
        constraints=(f"{margin} ≥ 1 − ξₙ",),
        qp_rows=(f"{margin} + ξₙ ≥ 1",),
        surpluses=("mₙ − 1 + ξₙ",),
        alpha_max=C,
    )
    if not problem.squared_loss:
        return soft
    return replace(
        soft,
        penalty=f"+ {total}ξₙ²",
        dual_terms=(*soft.dual_terms, f"− Σαₙ²/(4{C})"),
        alpha_max="",
        slack_rule=f"αₙ = 2{C}ξₙ",
        bias_rules=(f"b = yₙ(1 − ξₙ) − w·{x}",),
    )


def _nu_svc(problem: Problem, x: str, K: str) -> ProblemFormulas:
    hard, margin = _c_svc(problem.replace(type="c-svc", C=None), x, K), f"yₙ(w·{x} + b)"
    return replace(
        hard,
        symbols=f"{hard.symbols} Its slack is ξₙ. There are N points, and the margins are f = ±ρ.",
        penalty="+ (1/N)Σξₙ",
        linear_term="− νρ",
        nu_unknown="ρ",
        constraints=(f"{margin} ≥ ρ − ξₙ",),
        qp_rows=(f"{margin} − ρ + ξₙ ≥ 0",),
        surpluses=("mₙ − ρ + ξₙ",),
        dual_terms=hard.dual_terms[1:],
        alpha_max="1/N",
        alpha_sum="Σαₙ = ν",
        bias_rules=(f"b = yₙρ − w·{x}",),
    )


def _epsilon_svr(problem: Problem, x: str, K: str) -> ProblemFormulas:
    f = f"w·{x} + b"
    return ProblemFormulas(
        x=x,
        symbols=f"Point xₙ has the target tₙ and the residual eₙ = tₙ − ({f}). The tube has the "
        "half-width ε. A point's slack is ξₙ above the tube and ξₙ* below it.",
        penalty="+ CΣ(ξₙ + ξₙ*)",
        constraints=(f"tₙ − w·{x} − b ≤ ε + ξₙ", f"{f} − tₙ ≤ ε + ξₙ*"),
        qp_rows=(f"{f} + ξₙ ≥ tₙ − ε", f"−w·{x} − b + ξₙ* ≥ −tₙ − ε"),
        surpluses=("ε + ξₙ − eₙ", "ε + ξₙ* + eₙ"),
        coefficient="(αₙ − αₙ*)",
        dual_terms=("Σ(αₙ − αₙ*)tₙ", "− εΣ(αₙ + αₙ*)", f"− ½ΣΣ(αₙ − αₙ*)(αₘ − αₘ*){K}"),
        alpha_max="C",
        b_equality="Σ(αₙ − αₙ*) = 0",
        bias_rules=(f"b = tₙ − ε − w·{x}", f"b = tₙ + ε − w·{x}"),
    )


def _nu_svr(problem: Problem, x: str, K: str) -> ProblemFormulas:
    fixed = _epsilon_svr(problem, x, K)
    return replace(
        fixed,
        symbols=f"{fixed.symbols} There are N points.",
        linear_term="+ CνNε",
        nu_unknown="ε",
        qp_rows=(f"w·{x} + b + ε + ξₙ ≥ tₙ", f"−w·{x} − b + ε + ξₙ* ≥ −tₙ"),
        dual_terms=(fixed.dual_terms[0], fixed.dual_terms[2]),
        alpha_sum="Σ(αₙ + αₙ*) ≤ CνN",
    )


def _one_class(problem: Problem, x: str, K: str) -> ProblemFormulas:
    return ProblemFormulas(
        x=x,
        symbols=f"There are N points. Point xₙ has f(xₙ) = w·{x} + b and the slack ξₙ. "
        "It is an outlier if f(xₙ) < 0.",
        penalty="+ Σξₙ",
        linear_term="+ νNb",
        constraints=(f"w·{x} + b ≥ −ξₙ",),
        qp_rows=(f"w·{x} + b + ξₙ ≥ 0",),
        surpluses=("f(xₙ) + ξₙ",),
        coefficient="αₙ",
        dual_terms=(f"− ½ΣΣαₙαₘ{K}",),
        alpha_max="1",
        b_equality="Σαₙ = νN",
        bias_rules=(f"b = −w·{x}",),
    )


FORMULAS_BY_KIND: dict[str, Callable[[Problem, str, str], ProblemFormulas]] = {
    "c-svc": _c_svc,
    "nu-svc": _nu_svc,
    "epsilon-svr": _epsilon_svr,
    "nu-svr": _nu_svr,
    "one-class": _one_class,
}
"""For each kind, what makes its `ProblemFormulas` from a problem and the symbols for Φ(x) and K.
The views that state a problem apply to the kinds that are listed here."""
