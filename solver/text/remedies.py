"""The edits that are offered, each as one button, when an answer is missing or poor."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.numbers import show, typable
from marginlab.solver.kernels import Kernel
from marginlab.solver.methods import MethodTooSlow
from marginlab.solver.problem import Problem
from marginlab.solver.scene.choices import largest_nu, with_family, with_kernel, with_scale
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Change, Remedy, Solution, Status
from marginlab.solver.tasks import NOVELTY, REGRESSION

from .kernel_faults import KernelFault, kernel_fault


class WayOut(NamedTuple):
    text: str
    change: Callable[[Scene], Scene]


def with_suited_kernel(scene: Scene, name: str) -> Scene:
    """Another kernel. Unless the user has set γ, it is `scale` for RBF, and otherwise 1."""
    old, chosen = scene.model.kernel, with_family(scene, name)
    if name == old.name or old.gamma not in (Kernel.gamma, scene.model.scale_gamma(scene.data)):
        return chosen
    return with_scale(chosen) if name == "rbf" else with_kernel(chosen, gamma=Kernel.gamma)


_SOFTEN = WayOut("Use a soft margin", lambda scene: scene.but(hard=False))
_ADD_BIAS = WayOut("Allow a bias b", lambda scene: scene.but(bias=True))
_BALANCE = WayOut("Balance the classes", lambda scene: scene.but(balanced=True))
_USE_RBF = WayOut("Use the RBF kernel", partial(with_suited_kernel, name="rbf"))
_USE_SCALE = WayOut("Set γ to “scale”", with_scale)
_STANDARDISE = WayOut("Standardise the features", Scene.standardized)
_USE_FASTEST = WayOut("Use the fastest method", lambda s: s.but(formulation="dual", method=None))


def ways_around(trouble: Exception) -> list[WayOut]:
    return [_USE_FASTEST] if isinstance(trouble, MethodTooSlow) else []


def ways_out(scene: Scene, solution: Solution) -> list[WayOut]:
    """The edits that may mend this outcome, the most promising first."""
    if solution.failure:
        return [_applying(remedy) for remedy in solution.failure.remedies]
    if solution.status == Status.NOT_SEPARABLE:
        return [_SOFTEN] if scene.model.bias else [_SOFTEN, _ADD_BIAS]
    if fault := kernel_fault(solution):
        helps = fault is KernelFault.SATURATED and not scene.data.scaling
        return [_STANDARDISE, _USE_SCALE] if helps else [_USE_SCALE]
    if solution.status == Status.NOT_CONVEX:
        return [_USE_RBF]
    if solution.status == Status.INFEASIBLE:
        return [WayOut("Use the largest feasible ν", lambda s: s.but(nu=largest_nu(s)))]
    constant = solution.optimum and solution.optimum.norm == 0
    return _ways_to_a_slope(scene, solution.problem) if constant else []


def _ways_to_a_slope(scene: Scene, problem: Problem) -> list[WayOut]:
    """Edits that may end w = 0."""
    model = scene.model
    if model.task is NOVELTY:
        return [_USE_RBF] if model.kernel.name != "rbf" else []
    if model.task is REGRESSION:
        epsilon = typable(float(np.ptp(problem.y)) / 10)
        wide = "epsilon" in model.kind.parameters and 0 < epsilon < model.epsilon
        return (
            [WayOut(f"Lower ε to {show(epsilon)}", lambda s: s.but(epsilon=epsilon))]
            if wide
            else []
        )
    if "nu" in model.kind.parameters:
        largest = largest_nu(scene)
        nu = min(typable((model.nu + largest) / 2), largest)
        return [WayOut(f"Raise ν to {show(nu)}", lambda s: s.but(nu=nu))] if nu > model.nu else []
    uneven = abs(problem.y @ problem.costs) > 1e-9 * problem.costs.sum()
    return [_BALANCE] if uneven and not model.balanced else []


def _applying(remedy: Remedy) -> WayOut:
    value = remedy.value or 0
    match remedy.change:
        case Change.STANDARDISE:
            return _STANDARDISE
        case Change.SOFT_MARGIN:
            return WayOut(_SOFTEN.text, lambda scene: scene.with_C(value))
        case Change.SMALLER_C:
            return WayOut(f"Lower C to {show(value)}", lambda scene: scene.with_C(value))
        case Change.LARGER_NU:
            return WayOut(f"Raise ν to {show(value)}", lambda scene: scene.but(nu=value))
        case Change.LARGER_GAMMA:
            return WayOut(f"Raise γ to {show(value)}", partial(with_kernel, gamma=value))
        case Change.LOWER_DEGREE:
            return WayOut(f"Lower the degree to {value:g}", partial(with_kernel, degree=value))
