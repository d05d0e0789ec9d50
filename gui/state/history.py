"""Unlimited undo. Steps are snapshots, because subtracting a move again is inexact."""

from dataclasses import dataclass, field
from pathlib import Path

from marginlab.solver.scene.scene import Scene


@dataclass(eq=False)
class Origin:
    """Where a run of edits began: a file, an example or a lesson step."""

    title: str
    saved: Scene | None
    """The scene as it can be had again. None for work that exists nowhere else."""
    path: Path | None = None
    """The scene file that Save writes."""


@dataclass(frozen=True, eq=False)
class Step:
    scene: Scene
    origin: Origin
    label: str = ""
    gesture: object = None
    """Edits that share a gesture are one step."""

    @property
    def unsaved(self) -> bool:
        return self.scene is not self.origin.saved


@dataclass
class History:
    past: list[Step]
    """The last one is the present."""
    future: list[Step] = field(default_factory=list)

    @property
    def now(self) -> Step:
        return self.past[-1]

    def within(self, gesture: object) -> bool:
        return gesture is not None and self.now.gesture is gesture

    def push(self, step: Step) -> None:
        if self.within(step.gesture):
            self.past.pop()
        self.past.append(step)
        self.future.clear()

    def undo(self) -> None:
        if len(self.past) > 1:
            self.future.append(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.future.pop())
