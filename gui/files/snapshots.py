"""Recovery files. A window holds a lock on its own, so one with a free lock is a dead window's."""

import io
import json
import re
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QDir, QLockFile

from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.scenefile import scene_from_json, scene_to_json
from marginlab.solver.scene.scene import Scene


@dataclass(frozen=True)
class Work:
    scene: Scene
    title: str
    path: Path | None


class Snapshot:
    """One window's unsaved work. The points are binary: as text, 200,000 take half a second."""

    def __init__(self, folder: Path, name: str = "") -> None:
        self.name = name or uuid.uuid4().hex
        self.file = folder / self.name / "work.npz"
        self._lock = QLockFile(str(folder / f"{self.name}.lock"))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age

    def claim(self) -> bool:
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        # A power cut can leave a lock that names no process. Qt removes none that is held.
        _, _, program = lock.getLockInfo()
        return not program and lock.removeStaleLockFile() and lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, works: list[Work]) -> None:
        self.file.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.claim():
            raise OSError(f"Cannot write in {self.file.parents[1]}.")
        self.file.parent.mkdir(exist_ok=True)
        notes = [
            {
                "title": work.title,
                "path": work.path and str(work.path),
                "scene": scene_to_json(replace(work.scene, X=np.empty((0, 2)), y=np.empty(0))),
            }
            for work in works
        ]
        arrays = [array for work in works for array in (work.scene.X, work.scene.y)]
        content = io.BytesIO()
        np.savez(content, *arrays, notes=json.dumps(notes))
        write_atomically(self.file, content.getvalue())

    def read(self) -> list[Work]:
        with self.file.open("rb") as file, np.load(file) as arrays:
            return [
                Work(
                    replace(
                        scene_from_json(note["scene"]),
                        X=arrays[f"arr_{2 * i}"],
                        y=arrays[f"arr_{2 * i + 1}"],
                    ),
                    str(note["title"]),
                    Path(note["path"]) if note["path"] else None,
                )
                for i, note in enumerate(json.loads(arrays["notes"].item()))
            ]

    def set_aside(self) -> Path:
        """Keep a file that cannot be read, where no launch looks at it again."""
        kept = self.file.parent.with_suffix(".damaged")
        with suppress(OSError):
            self.file.replace(kept)
        self.release()
        return kept

    def delete(self) -> None:
        shutil.rmtree(self.file.parent, ignore_errors=True)
        self.release()


def abandoned(folder: Path) -> list[Snapshot]:
    """What dead windows left, the newest first. Each is claimed; the empty ones are deleted."""
    found: dict[Snapshot, float] = {}
    for name in {entry.removesuffix(".lock") for entry in QDir(folder).entryList()}:
        if re.fullmatch("[0-9a-f]{32}", name) and (snapshot := Snapshot(folder, name)).claim():
            try:
                found[snapshot] = snapshot.file.stat().st_mtime
            except OSError:
                snapshot.delete()
    return sorted(found, key=found.__getitem__, reverse=True)
