"""Suggests changes of settings, such as “Use a soft margin”, when training fails or gives a useless
model. The window offers each suggestion as a button."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.numbers import round_to_3_digits, show
from marginlab.solver.methods import MethodTooSlow
from marginlab.solver.problem import Problem
from marginlab.solver.scene import model_edits as edits
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Remedy, RemedyKind, Solution, Status
from marginlab.solver.tasks import NOVELTY, REGRESSION

from .kernel_faults import KernelFault, kernel_fault

_BALANCE_TOLERANCE = 1e-9  # relative: class totals that differ only by rounding are balanced


class SuggestedFix(NamedTuple):
    """A suggested fix: the text of its button, and the edit that it makes to the scene."""

    text: str
    change: Callable[[Scene], Scene]


_SOFTEN = SuggestedFix("Use a soft margin", lambda scene: scene.but(hard=False))
_ADD_BIAS = SuggestedFix("Allow a bias b", lambda scene: scene.but(bias=True))
_BALANCE = SuggestedFix("Balance the classes", lambda scene: scene.but(balanced=True))
_USE_RBF = SuggestedFix("Use the RBF kernel", partial(edits.with_kernel_family, name="rbf"))
_USE_SCALE = SuggestedFix("Set γ to “scale”", edits.with_scale_gamma)
_STANDARDISE = SuggestedFix("Standardise the features", Scene.standardized)
_REMEDY_SETTINGS = {
    RemedyKind.SOFT_MARGIN: ("C", _SOFTEN.text),
    RemedyKind.SMALLER_C: ("C", "Lower C to {}"),
    RemedyKind.LARGER_NU: ("nu", "Raise ν to {}"),
    RemedyKind.LARGER_GAMMA: ("gamma", "Raise γ to {}"),
    RemedyKind.LOWER_DEGREE: ("degree", "Lower the degree to {}"),
}
"""The setting that each of the solver's remedies changes, and the text of its button."""


def fixes_for_error(error: Exception) -> list[SuggestedFix]:
    """The edits that may avoid an error that a solve raised."""
    fix = SuggestedFix("Use the fastest method", lambda s: s.but(formulation="dual", method=None))
    return [fix] if isinstance(error, MethodTooSlow) else []


def fixes_for_solution(scene: Scene, solution: Solution) -> list[SuggestedFix]:
    """The suggested fixes for a failed or useless solution, the most promising first."""
    if solution.failure:
        return [_fix_from_remedy(remedy) for remedy in solution.failure.remedies]
    if solution.status == Status.NOT_SEPARABLE:
        return [_SOFTEN] if scene.model.bias else [_SOFTEN, _ADD_BIAS]
    if fault := kernel_fault(solution):
        helps = fault is KernelFault.SATURATED and not scene.data.scaling
        return [_STANDARDISE, _USE_SCALE] if helps else [_USE_SCALE]
    if solution.status == Status.NOT_CONVEX:
        return [_USE_RBF]
    if solution.status == Status.INFEASIBLE:
        return [SuggestedFix("Use the largest feasible ν", lambda s: s.but(nu=edits.largest_nu(s)))]
    constant = solution.optimum and solution.optimum.norm == 0
    return _fixes_for_zero_w(scene, solution.problem) if constant else []


def _fixes_for_zero_w(scene: Scene, problem: Problem) -> list[SuggestedFix]:
    """Edits that may end w = 0."""
    model = scene.model
    if model.task is NOVELTY:
        return [_USE_RBF] if model.kernel.name != "rbf" else []
    if model.task is REGRESSION:
        epsilon = round_to_3_digits(float(np.ptp(problem.y)) / 10)
        wide = model.offers("epsilon") and 0 < epsilon < model.epsilon
        return [_fix_by_setting("epsilon", "Lower ε to {}", epsilon)] if wide else []
    if model.offers("nu"):
        largest = edits.largest_nu(scene)
        nu = min(round_to_3_digits((model.nu + largest) / 2), largest)
        return [_fix_from_remedy(Remedy(RemedyKind.LARGER_NU, nu))] if nu > model.nu else []
    uneven = abs(problem.y @ problem.costs) > _BALANCE_TOLERANCE * problem.costs.sum()
    return [_BALANCE] if uneven and not model.balanced else []


def _fix_from_remedy(remedy: Remedy) -> SuggestedFix:
    if remedy.kind is RemedyKind.STANDARDISE:
        return _STANDARDISE
    return _fix_by_setting(*_REMEDY_SETTINGS[remedy.kind], remedy.value or 0)


def _fix_by_setting(name: str, text: str, value: float) -> SuggestedFix:
    return SuggestedFix(text.format(show(value)), lambda s: edits.with_setting(s, value, name))
