"""An optimum's numbers, each with its label."""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import Fractions, show, show_fixed, show_sum, subscript
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.solution import Optimum, Solution

MOST_IN_A_LINE = 2
"""With more features, w is listed by name."""
_MOST_OF_PHI = 3
"""With more coordinates of Φ, w is read from the formula for f."""

_TELLS = {
    "w": (Part.W,),
    "b": (Part.B,),
    "line": (Part.W, Part.B),
    "margin": (Part.WIDTH,),
    "width": (Part.WIDTH,),
    "primal": (Part.OBJECTIVE,),
    "dual": (Part.OBJECTIVE,),
    "alpha_sum": (Part.ALPHA,),
    "support": (Part.SUPPORT,),
    "bounded": (Part.SUPPORT,),
    "errors": (Part.ERRORS,),
    "all_support": (Part.SUPPORT,),
    "all_errors": (Part.ERRORS,),
    "test_errors": (Part.ERRORS,),
}


class Figure(NamedTuple):
    label: str
    text: str


def figures(
    solution: Solution, fractions: Fractions = False, display: Display | None = None
) -> dict[str, Figure]:
    """By identifier; none unless the solution is optimal. What `display` hides is not told."""
    if (optimum := solution.optimum) is None:
        return {}

    def number(value: float | None) -> str:
        return "none" if value is None else show_fixed(value, fractions)

    w, problem = optimum.w, solution.problem
    rows = {}
    weights = optimum.boundary.weights
    if weights is not None and len(weights) <= (_MOST_OF_PHI if w is None else MOST_IN_A_LINE):
        rows["w"] = ("w", f"({', '.join(map(number, weights))})")
    rows |= {
        "b": ("b", number(optimum.b) if problem.bias else "none"),
        "line": ("Line" if _short(w) and problem.d == 2 else "Boundary", _line(optimum, fractions)),
        "margin": ("Margin 1/‖w‖", number(optimum.margin)),
        "width": ("Width 2/‖w‖", number(optimum.width)),
        "primal": ("Primal objective", number(optimum.primal_objective)),
        "dual": ("Dual objective", number(optimum.dual_objective)),
        "gap": ("Gap", show(_gap(optimum), digits=2)),
        "alpha_sum": ("Σα", number(float(optimum.alpha.sum()))),
        "support": ("Support vectors", f"{np.count_nonzero(optimum.support):,}"),
        "bounded": ("Bounded, α = C", f"{np.count_nonzero(optimum.bounded):,}"),
        "errors": ("Errors", f"{optimum.errors:,} of {len(optimum.alpha):,}"),
        "time": ("Solve time", f"{1000 * solution.run.seconds:,.1f} ms"),
    }
    if problem.C is None or problem.squared:  # α has no upper bound
        del rows["bounded"]
    return _told(rows, display)


def trained_model_figures(
    trained: TrainedModel, display: Display | None = None
) -> dict[str, Figure]:
    """What one problem's figures do not tell: the test errors, and several classes' totals."""
    rows = {}
    if trained.several:
        rows["all_support"] = ("Support vectors, all classes", f"{trained.support.sum():,}")
    uses = {"all_errors": ("Errors, all classes", Use.TRAINING)} if trained.several else {}
    for name, (label, use) in (uses | {"test_errors": ("Test errors", Use.TEST)}).items():
        if score := trained.score(use):
            rows[name] = (label, f"{score.errors:,} of {score.count:,}")
    return _told(rows, display)


def _told(rows: dict[str, tuple[str, str]], display: Display | None) -> dict[str, Figure]:
    return {
        name: Figure(
            label, text if not display or display.shows(*_TELLS.get(name, ())) else HIDDEN_NUMBER
        )
        for name, (label, text) in rows.items()
    }


def weights_by_name(
    optimum: Optimum, features: Sequence[str], most: int, fractions: Fractions = False
) -> list[Figure]:
    """The largest in size first; none with a kernel."""
    if (w := optimum.w) is None:
        return []
    order = np.argsort(-np.abs(w), kind="stable")[:most].tolist()
    return [Figure(f"w · {features[i]}", show_fixed(w[i], fractions)) for i in order]


def _short(w: Floats | None) -> TypeGuard[Floats]:
    return w is not None and len(w) <= MOST_IN_A_LINE


def _line(optimum: Optimum, fractions: Fractions) -> str:
    if not optimum.norm:
        return "none"
    if _short(w := optimum.w):
        terms = [(weight, f"x{subscript(i)}") for i, weight in enumerate(w.tolist(), 1)]
    else:
        terms = [(1, "ΣαₙyₙK(xₙ, x)" if w is None else "w·x")]
    return f"{show_sum([*terms, (optimum.b, '')], fractions)} = 0"


def _gap(optimum: Optimum) -> float:
    """Objectives that differ only in their last digits are equal."""
    return optimum.gap if optimum.gap > 1e-13 * optimum.primal_objective else 0.0
