"""Reads and writes the crash-recovery files, which hold a window's unsaved points, settings and
lesson. Each window locks its own file, so one that is not locked was left by a crash."""

import io
import json
import re
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QDir, QLockFile

from marginlab.gui.lessons.library import Draft
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.scenefile import (
    points_array,
    save_scene,
    scene_from_json,
    scene_to_json,
)
from marginlab.solver.lessons.lessonfile import lesson_from_json, lesson_text, save_lesson
from marginlab.solver.scene.scene import Scene


@dataclass(frozen=True)
class Work:
    """An unsaved scene, and the file that it came from."""

    scene: Scene
    title: str
    path: Path | None
    stamp: str = ""


_lesson_text = lru_cache(maxsize=1)(lesson_text)  # scenes change far more often than slides


class Snapshot:
    """One window's unsaved work. The points are binary: as text, 200,000 take half a second."""

    def __init__(self, folder: Path, name: str = "") -> None:
        self.name = name or uuid.uuid4().hex
        self.file = folder / self.name / "work.npz"
        self.trial = folder / self.name / "trial"
        """A file that exists while recovered work is untouched, and so may be what crashes."""
        self._lock = QLockFile(str(folder / f"{self.name}.lock"))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age

    def claim(self) -> bool:
        """Take the lock, and return whether that succeeded."""
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        # A power cut can leave a lock that names no process. Qt removes none that is held.
        _, _, program = lock.getLockInfo()
        return not program and lock.removeStaleLockFile() and lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, works: list[Work], draft: Draft | None = None, on_trial: bool = False) -> None:
        self.file.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.claim():
            raise OSError(f"Cannot write in {self.file.parents[1]}.")
        self.file.parent.mkdir(exist_ok=True)
        if on_trial:
            self.trial.touch()
        lesson = None
        if draft:
            works = [*works, *(Work(scene, "", None) for scene in draft.scenes.values())]
            lesson = {
                "text": _lesson_text(draft.lesson),
                "index": draft.index,
                "path": draft.path and str(draft.path),
                "stamp": draft.stamp,
                "changed": list(draft.scenes),  # the slides that the last works belong to
                "entries": draft.entries,
            }
        notes = [
            {
                "title": work.title,
                "path": work.path and str(work.path),
                "stamp": work.stamp,
                "scene": scene_to_json(work.scene, points=False),
            }
            for work in works
        ]
        tables = [points_array(work.scene.data) for work in works]
        arrays = [array for table in tables for array in (table[:, :-1], table[:, -1])]
        content = io.BytesIO()
        np.savez(content, *arrays, notes=json.dumps(notes), lesson=json.dumps(lesson))
        write_atomically(self.file, content.getvalue())
        if not on_trial:
            self.trial.unlink(missing_ok=True)

    def read(self) -> tuple[list[Work], Draft | None]:
        works = []
        with self.file.open("rb") as file, np.load(file) as arrays:
            for i, note in enumerate(json.loads(arrays["notes"].item())):
                table = np.column_stack([arrays[f"arr_{2 * i}"], arrays[f"arr_{2 * i + 1}"]])
                scene = scene_from_json(note["scene"], table)
                path = Path(note["path"]) if note["path"] else None
                works.append(Work(scene, str(note["title"]), path, str(note.get("stamp", ""))))
            lesson = json.loads(arrays["lesson"].item()) if "lesson" in arrays else None
        if not lesson:
            return works, None
        own = len(works) - len(lesson["changed"])
        return works[:own], Draft(
            lesson_from_json(json.loads(lesson["text"])),
            int(lesson["index"]),
            Path(lesson["path"]) if lesson["path"] else None,
            str(lesson["stamp"]),
            {n: work.scene for n, work in zip(lesson["changed"], works[own:], strict=True)},
            lesson.get("entries", {}),
        )

    def unpack(self, works: list[Work], draft: Draft | None) -> Path:
        """Turn the work into ordinary files, in a folder that no launch looks at."""
        folder = self.file.parent.with_suffix(".crashed")
        folder.mkdir(exist_ok=True)
        scenes = [work.scene for work in works] + list(draft.scenes.values() if draft else ())
        for number, scene in enumerate(scenes, 1):
            save_scene(scene, folder / f"scene {number}.marginlab")
        if draft:
            save_lesson(draft.lesson, folder / "lesson.marginlesson")
        if draft and draft.entries:
            typed = "\n\n".join(filter(None, draft.entries.values()))
            write_atomically(folder / "typed text.txt", typed.encode(errors="replace"))
        self.delete()
        return folder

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
    """Claim and return what crashes left, the newest first. Empty snapshots are deleted."""
    found: dict[Snapshot, float] = {}
    for name in {entry.removesuffix(".lock") for entry in QDir(folder).entryList()}:
        if re.fullmatch("[0-9a-f]{32}", name) and (snapshot := Snapshot(folder, name)).claim():
            try:
                found[snapshot] = snapshot.file.stat().st_mtime
            except OSError:
                snapshot.delete()
    return sorted(found, key=found.__getitem__, reverse=True)
