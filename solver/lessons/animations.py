"""Computes the frames of an exported GIF: a sweep of C or γ, a training algorithm's steps, or the
points rising into a 3-D feature space. The SVM is trained for every boundary that is shown."""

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
from marginlab.solver.study import lifted_surface, needs
from marginlab.solver.study.algorithm_run import MeasuredStep, RecordedRun
from marginlab.solver.study.geometry_3d import PointCloud, point_cloud
from marginlab.solver.study.lifted_surface import LiftedSurface
from marginlab.solver.text.status_messages import STATUS_TITLES

ANIMATIONS = {
    "C": "A sweep of C",
    "gamma": "A sweep of γ",
    "solver": "The training algorithm’s steps",
    "lift": "The feature map",
}
MAX_FRAMES = 60
MAX_SIDE = 1920
MAX_BYTES = 20_000_000
DEFAULT_SIZE = (960, 600)

_NEEDS: dict[str, list[needs.Need]] = {
    "C": [needs.WITH_C],
    "gamma": [needs.ANY_KIND],
    "solver": [needs.C_SVC],
    "lift": [needs.CLASSES, needs.PLANE_OR_SPACE],
}
_DECADES = {"C": 2.0, "gamma": 1.5}  # powers of ten, to each side of the scene's own value
_FRAMES_PER_DECADE = 10
_RISING_FRAMES, _TURNING_FRAMES = 28, 12


@dataclass(frozen=True, eq=False)
class GifFrame:
    """What one frame shows, and for how many `seconds`."""

    title: str
    scene: Scene
    solutions: Mapping[ProblemKey, Solution] = field(default_factory=dict)
    step: MeasuredStep | None = None
    """A training algorithm's step, which is drawn in place of the answer."""
    plot_3d: LiftedSurface | PointCloud | None = None
    seconds: float = 0.15


def check_animation(scene: Scene, kind: str, size: tuple[int, int]) -> None:
    """Raises the reason why the animation cannot be made, if that is known without solving."""
    if max(size) > MAX_SIDE:
        raise InputError(f"An animation has up to {MAX_SIDE:,} pixels a side.")
    needs.require(scene, *_NEEDS[kind])
    if needs.CLASSES.is_met(scene) and len(np.unique(scene.training.y)) < 2:
        raise InputError("An animation needs points of both classes.")
    if kind == "gamma" and not scene.model.offers("gamma"):
        raise InputError("This kernel has no γ to sweep. Choose one that has, such as RBF.")


def gif_frames(scene: Scene, kind: str) -> list[GifFrame]:
    """The frames of the animation `kind`, which is a key of ANIMATIONS."""
    if kind in _DECADES:
        scene = scene.but(saved_boundaries=(), side_by_side=False, revealed=True)
        return list(_sweep_frames(scene, kind))
    return list(_training_frames(scene) if kind == "solver" else _feature_map_frames(scene))


def _sweep_frames(scene: Scene, kind: str) -> Iterator[GifFrame]:
    middle, symbol = (scene.model.C, "C") if kind == "C" else (scene.model.kernel.gamma, "γ")
    count, cache = round(2 * _DECADES[kind] * _FRAMES_PER_DECADE) + 1, SolutionCache()
    for number, exact in enumerate(middle * np.logspace(-_DECADES[kind], _DECADES[kind], count), 1):
        value = float(f"{exact:.2g}")  # so that the title gives all of it
        each = scene.with_C(value) if kind == "C" else with_kernel(scene, gamma=value)
        with progress_stage(f"Solving {number} of {count}", number, count):
            solutions = cache.solve(each.problems())
        yield GifFrame(_with_result(f"{symbol} = {show(value)}", each, solutions), each, solutions)


def _with_result(title: str, scene: Scene, solutions: Mapping[ProblemKey, Solution]) -> str:
    """Returns the title with the result after it, as in “C = 1: 3 support vectors”."""
    if failed := next((each for each in solutions.values() if not each.optimum), None):
        return f"{title}: {failed.status.value.replace('_', ' ')}"
    optimum = solutions[scene.class_pair].optimum
    if optimum and len(scene.class_pairs) == 1 and scene.display.shows("support"):
        return f"{title}: {counted(int(optimum.support.sum()), 'support vector')}"
    return title


def _training_frames(scene: Scene) -> Iterator[GifFrame]:
    scene = scene.but(shown=scene.class_pair, revealed=True)
    solutions = SolutionCache().solve(scene.problems())
    if not (optimum := solutions[scene.class_pair].optimum):
        reason = STATUS_TITLES[solutions[scene.class_pair].status]
        raise InputError(f"There are no steps to show: the outcome is “{reason}”.")
    trace = RecordedRun(scene)
    bare = scene.with_hidden(*ANSWER_PARTS).but(overlays=frozenset())
    letter = "D" if trace.run.algorithm.is_dual else "P"
    numbers = sorted({round(n) for n in np.linspace(0, trace.step_count, MAX_FRAMES - 1)})
    for number in numbers:
        step = trace.step(number)
        count, result = trace.step_count, f"{letter} = {show(step.score.objective)}"
        title = f"{trace.run.title}, step {number:,} of {count:,}: {result}, not certified"
        yield GifFrame(title, bare, solutions, step, seconds=min(0.7, 10 / len(numbers)))
    yield GifFrame(f"The certified optimum: P = {show(optimum.primal_objective)}", scene, solutions)


def _feature_map_frames(scene: Scene) -> Iterator[GifFrame]:
    is_2d = len(scene.data.features) == 2
    title = "The feature map" if is_2d else "Three features"
    if is_2d:
        needs.require(scene, *lifted_surface.LIFT_NEEDS)
    if is_2d and scene.model.kernel.is_linear:  # under which nothing would rise
        kernel = lifted_surface.kernel_with_height(next(iter(lifted_surface.PRESET_HEIGHTS)))
        scene, title = scene.but(kernel=kernel), "Mapped onto a paraboloid"
    solutions = SolutionCache().solve(scene.problems())
    solution, pose = solutions[scene.class_pair], replace(scene.display.pose, rise=1.0)
    make_plot = LiftedSurface if is_2d else point_cloud
    plot_3d = make_plot(solution.problem, solution.optimum, scene.data.X)
    title = _with_result(title, scene, solutions)
    eased = (1 - np.cos(np.linspace(0, np.pi, _RISING_FRAMES))) / 2
    poses = [pose.blend_from_above(float(t)) for t in eased]
    for each in (*poses, *(pose.rotated_by(-3 * n, 0) for n in range(1, _TURNING_FRAMES + 1))):
        yield GifFrame(title, scene.but(pose=each), solutions, plot_3d=plot_3d, seconds=0.09)
