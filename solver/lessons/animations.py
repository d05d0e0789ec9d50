"""Computes the frames (stills) of an exported GIF: a sweep of C or γ, a training algorithm's steps,
or the points rising into 3-D feature space (the lift). Every boundary is really solved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.scene.model_edits import with_kernel
from marginlab.solver.scene.parts import ANSWER_PARTS
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import ProblemKey, SolutionCache
from marginlab.solver.solution import Solution
from marginlab.solver.study import needs
from marginlab.solver.study.cloud import Cloud, cloud
from marginlab.solver.study.lift import HEIGHTS, LIFT_NEEDS, Lift, raised_by
from marginlab.solver.study.trace import MeasuredStep, Trace

ANIMATIONS = {
    "C": "A sweep of C",
    "gamma": "A sweep of γ",
    "solver": "The training algorithm’s steps",
    "lift": "The feature map",
}
MAX_STILLS = 60
MAX_SIDE = 1920
MAX_BYTES = 20_000_000
DEFAULT_SIZE = (960, 600)

_NEEDS: dict[str, list[needs.Need]] = {
    "C": [needs.WITH_C],
    "gamma": [needs.ANY_KIND],
    "solver": [needs.C_SVC],
    "lift": [needs.CLASSES, needs.PLANE_OR_SPACE],
}
_REACH = {"C": 2.0, "gamma": 1.5}  # powers of ten, to each side of the scene's own value
_PER_DECADE = 10
_RISING, _TURNING = 28, 12  # frames of the lift


@dataclass(frozen=True, eq=False)
class Still:
    """One frame, and how long it stays."""

    title: str
    scene: Scene
    solutions: Mapping[ProblemKey, Solution] = field(default_factory=dict)
    step: MeasuredStep | None = None
    """A training algorithm's step, which is drawn in place of the answer."""
    solid: Lift | Cloud | None = None
    seconds: float = 0.15


def check_animation(scene: Scene, what: str, size: tuple[int, int]) -> None:
    """Raises the reason why the animation cannot be made, if that is known without solving."""
    if max(size) > MAX_SIDE:
        raise InputError(f"An animation has up to {MAX_SIDE:,} pixels a side.")
    needs.require(scene, *_NEEDS[what])
    if needs.CLASSES.is_met(scene) and len(np.unique(scene.training.y)) < 2:
        raise InputError("An animation needs points of both classes.")
    if what == "gamma" and "gamma" not in scene.model.kernel.family.parameters:
        raise InputError("This kernel has no γ to sweep. Choose one that has, such as RBF.")


def stills(scene: Scene, what: str) -> list[Still]:
    """The frames of the animation `what`, which is a key of ANIMATIONS."""
    if what in _REACH:
        return list(_sweep(scene.but(saved_boundaries=(), side_by_side=False, revealed=True), what))
    return list(_steps(scene) if what == "solver" else _lift(scene))


def _sweep(scene: Scene, what: str) -> Iterator[Still]:
    own, symbol = (scene.model.C, "C") if what == "C" else (scene.model.kernel.gamma, "γ")
    count, cache = round(2 * _REACH[what] * _PER_DECADE) + 1, SolutionCache()
    for number, exact in enumerate(own * np.logspace(-_REACH[what], _REACH[what], count), 1):
        value = float(f"{exact:.2g}")  # so that the title gives all of it
        each = scene.with_C(value) if what == "C" else with_kernel(scene, gamma=value)
        with progress_stage(f"Solving {number} of {count}", number, count):
            solutions = cache.solve(each.problems())
        yield Still(f"{symbol} = {show(value)}{_outcome(each, solutions)}", each, solutions)


def _outcome(scene: Scene, solutions: Mapping[ProblemKey, Solution]) -> str:
    """The end of a frame's title, such as “: 3 support vectors”."""
    if failed := next((each for each in solutions.values() if not each.optimum), None):
        return f": {failed.status.value.replace('_', ' ')}"
    optimum = solutions[scene.class_pair].optimum
    if optimum and len(scene.class_pairs) == 1 and scene.display.shows("support"):
        return f": {counted(int(optimum.support.sum()), 'support vector')}"
    return ""


def _steps(scene: Scene) -> Iterator[Still]:
    scene = scene.but(shown=scene.class_pair, revealed=True)
    solutions = SolutionCache().solve(scene.problems())
    if not (optimum := solutions[scene.class_pair].optimum):
        reason = solutions[scene.class_pair].status.value.replace("_", " ")
        raise InputError(f"There are no steps to show: the outcome is “{reason}”.")
    found = Trace(scene)
    bare = scene.but(display=scene.display.with_hidden(*ANSWER_PARTS)).but(overlays=frozenset())
    letter = "D" if found.run.algorithm.dual else "P"
    numbers = np.unique(np.linspace(0, found.count, MAX_STILLS - 1).round().astype(int)).tolist()
    for number in numbers:
        step = found.step(number)
        title = f"{found.run.title}, step {number:,} of {found.count:,}"
        title += f": {letter} = {show(step.score.objective)}, not certified"
        yield Still(title, bare, solutions, step, seconds=min(0.7, 10 / len(numbers)))
    yield Still(f"The certified optimum: P = {show(optimum.primal_objective)}", scene, solutions)


def _lift(scene: Scene) -> Iterator[Still]:
    title, flat = "", len(scene.data.features) == 2
    if flat:
        needs.require(scene, *LIFT_NEEDS)
    if flat and scene.model.kernel.is_linear:  # under which nothing would rise
        scene, title = scene.but(kernel=raised_by(next(iter(HEIGHTS)))), "Mapped onto a paraboloid"
    solutions = SolutionCache().solve(scene.problems())
    solution, pose = solutions[scene.class_pair], replace(scene.display.pose, rise=1.0)
    solid = (Lift if flat else cloud)(solution.problem, solution.optimum, scene.data.X)
    title = (title or ("The feature map" if flat else "Three features")) + _outcome(
        scene, solutions
    )
    eased = (1 - np.cos(np.linspace(0, np.pi, _RISING))) / 2
    poses = [pose.blend_from_above(float(share)) for share in eased]
    for each in (*poses, *(pose.rotated_by(-3 * n, 0) for n in range(1, _TURNING + 1))):
        yield Still(title, scene.but(pose=each), solutions, solid=solid, seconds=0.09)
