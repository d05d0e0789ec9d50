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

_MIN_COMPRESSED = 1000  # points


@dataclass(eq=False)
class Origin:
    """Where a run of edits began: a file, an example or a slide."""

    title: str
    saved_scene: Scene | None
    """The scene as last saved or opened. None for work that exists nowhere else."""
    path: Path | None = None
    """The scene file that Save writes."""
    stamp: str = ""
    """That file's `file_stamp`, from when it was last read or written here."""
    source: ImportSource | None = None
    """The table that it was imported from."""
    input_files: set[Path] = field(default_factory=set)
    """The data files that were read into it, which no export may replace."""


class _ArrayDelta:
    """An array stored as its difference from a similar `base`. It is restored bit for bit."""

    def __init__(self, array: Array, base: Array) -> None:
        self._original, self._same = weakref.ref(array), array is base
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
        self._compressed_xor = zlib.compress((_bits(middle) ^ self._guess(base)).tobytes("F"), 1)

    def restore(self, base: Array) -> Array:
        if (array := base if self._same else self._original()) is not None:
            return array
        misses = np.frombuffer(zlib.decompress(self._compressed_xor), _bits(base).dtype)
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


class _CompressedScene:
    """A compressed scene: its settings, and its points as a difference from another step's."""

    def __init__(self, scene: Scene, base: UndoStep) -> None:
        self.base, self.original = base, weakref.ref(scene)
        ours, theirs = scene.data.row_arrays, base.scene.data.row_arrays
        self._deltas = {name: _ArrayDelta(array, theirs[name]) for name, array in ours.items()}
        self._settings = replace(scene, data=scene.data.subset(np.arange(0)))

    def restore(self, base: Scene) -> Scene:
        """Returns the scene: the very same object if that is alive, for `is_unsaved`."""
        return self.original() or self._settings.but(
            **{name: p.restore(getattr(base.data, name)) for name, p in self._deltas.items()}
        )


class UndoStep:
    """One state of the document: a scene, where it came from, and the edit that led to it."""

    def __init__(
        self, scene: Scene, origin: Origin, label: str = "", gesture: object = None
    ) -> None:
        """`label` names the edit in the Undo menu. Edits with the same `gesture`, a token for one
        action such as a drag, are merged into one step."""
        self._stored: Scene | _CompressedScene = scene
        self.origin, self.label, self.gesture = origin, label, gesture

    @property
    def scene(self) -> Scene:
        kept, chain = self._stored, []
        while isinstance(kept, _CompressedScene):
            chain.append(kept)
            kept = kept.original() or kept.base._stored
        for packed in reversed(chain):
            kept = packed.restore(kept)
        return kept

    @property
    def is_unsaved(self) -> bool:
        return self.scene is not self.origin.saved_scene

    def decompress(self) -> None:
        self._stored = self.scene

    def compress(self, base: UndoStep) -> None:
        """Store a large scene as its difference from the neighbouring step `base`."""
        if isinstance(scene := self._stored, _CompressedScene) or len(scene.data) < _MIN_COMPRESSED:
            return
        ours, theirs = scene.data, base.scene.data
        same_arrays = ours.row_arrays.keys() == theirs.row_arrays.keys()
        if self.origin is base.origin and same_arrays and ours.X.shape[1] == theirs.X.shape[1]:
            self._stored = _CompressedScene(scene, base)


@dataclass
class History:
    past: list[UndoStep]
    """The steps up to and including the present one."""
    future: list[UndoStep] = field(default_factory=list)

    @property
    def current(self) -> UndoStep:
        return self.past[-1]

    def latest(self) -> list[UndoStep]:
        """Returns the last step of each `Origin` that Undo can reach, the oldest origin first."""
        return list({step.origin: step for step in self.past}.values())

    def is_in_gesture(self, gesture: object) -> bool:
        return gesture is not None and self.current.gesture is gesture

    def push(self, step: UndoStep) -> None:
        if self.is_in_gesture(step.gesture):
            self.past.pop()
        self.past.append(step)
        self.future.clear()
        self._compress_distant_steps()

    def undo(self) -> None:
        if len(self.past) > 1:
            self.future.append(self.past.pop())
            self._compress_distant_steps()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.future.pop())
            self._compress_distant_steps()

    def _compress_distant_steps(self) -> None:
        """Compress the steps away from the present. Its neighbours stay whole, for gestures."""
        for step in (*self.past[:-3:-1], *self.future[-1:]):
            step.decompress()
        if len(self.past) > 2:
            self.past[-3].compress(self.past[-2])
        if len(self.future) > 1:
            self.future[-2].compress(self.future[-1])
