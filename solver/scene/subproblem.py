"""The binary SVM problems (*subproblems*) that a `Scene` needs solved: one for each pair of
classes, and one for each saved boundary. `SolutionCache` solves them, and remembers the
solutions."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from marginlab.solver.basics.arrays import ClassCodes, Floats
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Solution

from .class_pair import ClassPair, TrainingSet
from .data import Data, Use
from .model import Model

ProblemKey: TypeAlias = ClassPair | str
"""What identifies a problem: its pair of classes or, for a saved boundary, its label."""


@dataclass(frozen=True, eq=False)
class Subproblem:
    """One problem of a scene: its data, its model and a pair of classes."""

    data: Data
    model: Model
    class_pair: ClassPair

    @property
    def training(self) -> TrainingSet:
        return self.data.training(self.class_pair)

    def problem(self) -> Problem:
        model = self.model
        return Problem(
            self.training.X,
            self.training.y,
            None if model.hard else model.C,
            model.kernel,
            loss=model.loss,
            bias=model.bias,
            weights=None if model.hard else self.weights,
            type=model.type,
            epsilon=model.epsilon,
            nu=model.nu,
        )

    @property
    def weights(self) -> Floats | None:
        """What a soft margin multiplies each point's C by. None if that is 1 for all."""
        y, sides = self.training.y, self.model.class_weights
        if self.model.balanced:
            counts = (max(int(np.count_nonzero(y == sign)), 1) for sign in (1, -1))
            sides = tuple((self._class_total or len(y) / 2) / count for count in counts)
        elif self.model.has_weight_per_class:
            return np.take(sides, self._labels)
        return None if sides[0] == sides[1] == 1 else np.where(y > 0, *sides)

    @property
    def _labels(self) -> ClassCodes:
        return self.data.labels[self.training.rows]

    @property
    def _class_total(self) -> float | None:
        """Each class's balanced total weight. As in scikit-learn, all the classes share one."""
        if not self.model.balanced or self.model.class_pair or self.class_pair.negative is None:
            return None
        labels = self.data.labels[self.data.rows_for(Use.TRAINING)]
        return len(labels) / max(len(np.unique(labels)), 1)

    def same_as(self, other: "Subproblem") -> bool:
        """Whether both pose one problem. A new point or a third class makes no difference."""
        if self.model != other.model or self._class_total != other._class_total:
            return False
        if self.model.has_weight_per_class and not np.array_equal(self._labels, other._labels):
            return False
        is_untouched = self._only_other_classes_moved(other)
        return is_untouched or self.training.has_same_points(other.training)

    def _only_other_classes_moved(self, other: "Subproblem") -> bool:
        """A quick test for a drag among many classes: only points of other classes have moved."""
        pair = self.class_pair
        if len(self.data.classes) == 2 or pair.negative is None or pair != other.class_pair:
            return False
        moved = _moved_classes(self.data, other.data)
        return moved is not None and moved.isdisjoint((pair.positive, pair.negative))


@lru_cache(maxsize=4)
def _moved_classes(data: Data, other: Data) -> set[int] | None:
    """The classes of the rows whose features differ. None if the data differ in more than that."""
    same_rows = data.labels is other.labels and data.uses is other.uses
    if not same_rows or data.X.shape != other.X.shape:
        return None
    return set(data.labels[(data.X != other.X).any(axis=1)].tolist())


class SolvedSubproblem(NamedTuple):
    subproblem: Subproblem
    solution: Solution


Subproblems: TypeAlias = Mapping[ProblemKey, Subproblem]
PendingProblems: TypeAlias = dict[ProblemKey, tuple[Problem, Model, Solution | None]]
"""Problems to solve, each with its model and the solution from before the edit."""


@dataclass
class SolutionCache:
    """A cache of solutions by key. It skips unchanged problems, and warm-starts the others."""

    solved: dict[ProblemKey, SolvedSubproblem] = field(default_factory=dict)
    """The last one under each key, perhaps to a problem that has since been edited."""
    warm_starts: dict[ProblemKey, Solution] = field(default_factory=dict)
    """The solution from which each problem's next solve starts."""

    def pending(self, problems: Subproblems) -> PendingProblems:
        """Forget all other keys, and return the problems that have no answer under any key."""
        before, self.solved, pending = self.solved, {}, {}
        labels = [key for key in before if isinstance(key, str)]
        for key, subproblem in problems.items():
            # Fifty classes make 1,225 pairs, so a pair is not compared with the other pairs.
            keys = before if isinstance(key, str) else [n for n in (key, *labels) if n in before]
            same = (before[n] for n in keys if before[n].subproblem.same_as(subproblem))
            if known := next(same, None):
                self.solved[key] = SolvedSubproblem(subproblem, known.solution)
                self.warm_starts[key] = known.solution
                continue
            pending[key] = subproblem
            if key in before:
                self.solved[key] = before[key]
        self.warm_starts = {n: self.warm_starts[n] for n in problems.keys() & self.warm_starts}
        return {n: (p.problem(), p.model, self._warm_start(n, p)) for n, p in pending.items()}

    def _warm_start(self, key: ProblemKey, subproblem: Subproblem) -> Solution | None:
        """The solution to start from. None after a method is picked, so that it is seen to work."""
        last = self.solved.get(key)
        picked = last and subproblem.model.method not in (None, last.subproblem.model.method)
        return None if picked else self.warm_starts.get(key)

    def store(self, problems: Subproblems, found: Mapping[ProblemKey, Solution]) -> None:
        for key, solution in found.items():
            self.solved[key] = SolvedSubproblem(problems[key], solution)
        self.warm_starts |= found

    def solve(self, problems: Subproblems) -> dict[ProblemKey, Solution]:
        """Solve in this thread, and return a solution for each key."""
        self.store(problems, solve_each(self.pending(problems)))
        return {key: self.solved[key].solution for key in problems}


def solve_each(pending: PendingProblems) -> dict[ProblemKey, Solution]:
    """Solve each pending problem from its warm start. It can run in a worker process."""
    solutions: dict[ProblemKey, Solution] = {}
    for done, (key, (problem, model, start)) in enumerate(pending.items()):
        stage = progress_stage(f"Solving problem {done + 1} of {len(pending)}", done, len(pending))
        with stage if len(pending) > 1 else nullcontext():
            solutions[key] = solve(problem, model.formulation, model.method, start)
    return solutions
