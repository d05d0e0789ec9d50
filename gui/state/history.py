"""The undo history: a list of steps, each with a whole *scene* (the data and all the settings).

Reversing an edit by arithmetic would leave rounding errors, so the scenes themselves are kept. To
save memory, a large one far from the current step is stored as a lossless difference from the next.
"""

from __future__ import annotations

import weakref
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.scene.scene import Scene

Array = NDArray[Any]

_FEWEST_PACKED = 1000  # points


@dataclass(eq=False)
class Origin:
    """Where a run of edits began: a file, an example or a slide."""

    title: str
    saved: Scene | None
    """The scene as last saved or opened. None for work that exists nowhere else."""
    path: Path | None = None
    """The scene file that Save writes."""
    stamp: str = ""
    """That file's `file_stamp`, from when it was last read or written here."""
    source: ImportSource | None = None
    """The table that it was imported from."""
    inputs: set[Path] = field(default_factory=set)
    """The data files that were read into it, which no export may replace."""


class _Patch:
    """Makes an array again, bit for bit, from a similar one."""

    def __init__(self, array: Array, base: Array) -> None:
        self._alive, self._same = weakref.ref(array), array is base
        if self._same:
            return
        n = min(len(array), len(base))
        self._head = _equal_rows(array[:n], base[:n])
        self._tail = _equal_rows(array[::-1][: n - self._head], base[::-1][: n - self._head])
        middle, under = self._middle(array), self._middle(base)
        self._shape = middle.shape
        # The same rows, moved together: a guess that adds the move misses by a few bits at most.
        moved = under.shape == middle.shape and len(middle) and array.ndim == 2
        every = 1 + len(middle) // 100
        self._move = np.median(middle[::every] - under[::every], axis=0) if moved else None
        self._misses = zlib.compress((_bits(middle) ^ self._guess(base)).tobytes("F"), 1)

    def applied(self, base: Array) -> Array:
        if (array := base if self._same else self._alive()) is not None:
            return array
        misses = np.frombuffer(zlib.decompress(self._misses), _bits(base).dtype)
        middle = (misses.reshape(self._shape, order="F") ^ self._guess(base)).view(base.dtype)
        return np.concatenate([base[: self._head], middle, base[len(base) - self._tail :]])

    def _middle(self, array: Array) -> Array:
        return array[self._head : len(array) - self._tail]

    def _guess(self, base: Array) -> Array | int:
        return 0 if self._move is None else _bits(self._middle(base) + self._move)


def _bits(array: Array) -> Array:
    return array.view(f"i{array.itemsize}")


def _equal_rows(a: Array, b: Array) -> int:
    """How many rows the two start with in common."""
    differs = (_bits(a) != _bits(b)).any(axis=tuple(range(1, a.ndim)))
    return int(differs.argmax()) if differs.any() else len(a)


class _Packed:
    """A compressed scene: its settings, and its points as a difference from another step's."""

    def __init__(self, scene: Scene, base: Step) -> None:
        self.base, self.alive = base, weakref.ref(scene)
        ours, theirs = scene.data, base.scene.data.arrays
        self._patches = {name: _Patch(array, theirs[name]) for name, array in ours.arrays.items()}
        self._rest = replace(scene, data=ours.subset(np.arange(0)))

    def unpacked(self, base: Scene) -> Scene:
        """Returns the scene: the original object if it is alive, as `unsaved` tests identity."""
        return self.alive() or self._rest.but(
            **{name: p.applied(getattr(base.data, name)) for name, p in self._patches.items()}
        )


class Step:
    """One state of the document: a scene, where it came from, and the edit that led to it."""

    def __init__(
        self, scene: Scene, origin: Origin, label: str = "", gesture: object = None
    ) -> None:
        """`label` names the edit in the Undo menu. Edits that share a gesture are one step."""
        self._kept: Scene | _Packed = scene
        self.origin, self.label, self.gesture = origin, label, gesture

    @property
    def scene(self) -> Scene:
        kept, chain = self._kept, []
        while isinstance(kept, _Packed):
            chain.append(kept)
            kept = kept.alive() or kept.base._kept
        for packed in reversed(chain):
            kept = packed.unpacked(kept)
        return kept

    @property
    def unsaved(self) -> bool:
        return self.scene is not self.origin.saved

    def unpack(self) -> None:
        self._kept = self.scene

    def pack(self, base: Step) -> None:
        if isinstance(scene := self._kept, _Packed) or len(scene.data) < _FEWEST_PACKED:
            return
        ours, theirs = scene.data, base.scene.data
        alike = ours.arrays.keys() == theirs.arrays.keys() and len(ours.features) == len(
            theirs.features
        )
        if self.origin is base.origin and alike:
            self._kept = _Packed(scene, base)


@dataclass
class History:
    past: list[Step]
    """The steps up to and including the present one."""
    future: list[Step] = field(default_factory=list)

    @property
    def now(self) -> Step:
        return self.past[-1]

    def latest(self) -> list[Step]:
        """Returns the last step of each scene that Undo can reach, the oldest scene first."""
        return list({step.origin: step for step in self.past}.values())

    def within(self, gesture: object) -> bool:
        return gesture is not None and self.now.gesture is gesture

    def push(self, step: Step) -> None:
        if self.within(step.gesture):
            self.past.pop()
        self.past.append(step)
        self.future.clear()
        self._settle()

    def undo(self) -> None:
        if len(self.past) > 1:
            self.future.append(self.past.pop())
            self._settle()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.future.pop())
            self._settle()

    def _settle(self) -> None:
        """Compress the steps away from the present. Its neighbours stay whole, for gestures."""
        for step in (*self.past[:-3:-1], *self.future[-1:]):
            step.unpack()
        if len(self.past) > 2:
            self.past[-3].pack(self.past[-2])
        if len(self.future) > 1:
            self.future[-2].pack(self.future[-1])
