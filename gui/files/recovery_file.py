"""Reads and writes the crash-recovery files, which hold a window's unsaved points, settings and
lesson. Each window locks its own file, so one that is not locked was left by a crash."""

import io
import json
import re
import shutil
import uuid
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QDir, QLockFile

from marginlab.gui.lessons.library import LessonDraft
from marginlab.gui.state.history import Origin
from marginlab.solver.files import scenefile
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.lessons.lessonfile import lesson_from_json, lesson_to_text, save_lesson
from marginlab.solver.scene.scene import Scene

UnsavedScene = tuple[Scene, Origin]
"""A scene, with the title, path and stamp of the file that it came from."""

_lesson_text = lru_cache(maxsize=1)(lesson_to_text)  # scenes change far more often than slides


class RecoveryFile:
    """One window's unsaved work. The points are binary: as text, 200,000 take half a second."""

    def __init__(self, folder: Path, name: str = "") -> None:
        self.name = name or uuid.uuid4().hex
        self.file = folder / self.name / "work.npz"
        self.crash_marker = folder / self.name / "trial"
        """Exists until the user edits recovered work. A crash meanwhile may be due to that work."""
        self._lock = QLockFile(str(folder / f"{self.name}.lock"))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age

    def try_lock(self) -> bool:
        """Take the lock, and return whether that succeeded."""
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        # A power cut can leave a lock that names no process. Qt removes none that is held.
        _, _, program = lock.getLockInfo()
        return not program and lock.removeStaleLockFile() and lock.tryLock(0)

    def unlock(self) -> None:
        self._lock.unlock()

    def write(
        self, scenes: list[UnsavedScene], draft: LessonDraft | None = None, untouched: bool = False
    ) -> None:
        """Save the scenes and the lesson. `untouched` means that they were just recovered."""
        self.file.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.try_lock():
            raise OSError(f"Cannot write in {self.file.parents[1]}.")
        self.file.parent.mkdir(exist_ok=True)
        if untouched:
            self.crash_marker.touch()
        lesson = None
        if draft:
            scenes = [*scenes, *((scene, Origin("", None)) for scene in draft.scenes.values())]
            lesson = {
                "text": _lesson_text(draft.lesson),
                "index": draft.index,
                "path": draft.path and str(draft.path),
                "stamp": draft.stamp,
                "changed": list(draft.scenes),  # the slides that the last scenes belong to
                "entries": draft.field_texts,
            }
        notes = [
            {
                "title": origin.title,
                "path": origin.path and str(origin.path),
                "stamp": origin.stamp,
                "scene": scenefile.scene_to_json(scene, points=False),
            }
            for scene, origin in scenes
        ]
        tables = [scenefile.points_array(scene.data) for scene, _ in scenes]
        arrays = [array for table in tables for array in (table[:, :-1], table[:, -1])]
        content = io.BytesIO()
        np.savez(content, *arrays, notes=json.dumps(notes), lesson=json.dumps(lesson))
        write_atomically(self.file, content.getvalue())
        if not untouched:
            self.crash_marker.unlink(missing_ok=True)

    def read(self) -> tuple[list[UnsavedScene], LessonDraft | None]:
        scenes = []
        with self.file.open("rb") as file, np.load(file) as arrays:
            for i, note in enumerate(json.loads(arrays["notes"].item())):
                table = np.column_stack([arrays[f"arr_{2 * i}"], arrays[f"arr_{2 * i + 1}"]])
                scene = scenefile.scene_from_json(note["scene"], table)
                path, stamp = Path(note["path"]) if note["path"] else None, note.get("stamp", "")
                scenes.append((scene, Origin(str(note["title"]), None, path, str(stamp))))
            lesson = json.loads(arrays["lesson"].item()) if "lesson" in arrays else None
        if not lesson:
            return scenes, None
        own = len(scenes) - len(lesson["changed"])
        return scenes[:own], LessonDraft(
            lesson_from_json(json.loads(lesson["text"])),
            int(lesson["index"]),
            Path(lesson["path"]) if lesson["path"] else None,
            str(lesson["stamp"]),
            {n: scene for n, (scene, _) in zip(lesson["changed"], scenes[own:], strict=True)},
            lesson.get("entries", {}),
        )

    def save_as_ordinary_files(self, scenes: list[UnsavedScene], draft: LessonDraft | None) -> Path:
        """Save the work as scene and lesson files, delete this one, and return their folder."""
        folder = self.file.parent.with_suffix(".crashed")
        folder.mkdir(exist_ok=True)
        every = [scene for scene, _ in scenes] + list(draft.scenes.values() if draft else ())
        for number, scene in enumerate(every, 1):
            scenefile.save_scene(scene, folder / f"scene {number}.marginlab")
        if draft:
            save_lesson(draft.lesson, folder / "lesson.marginlesson")
        if draft and draft.field_texts:
            typed = "\n\n".join(filter(None, draft.field_texts.values()))
            write_atomically(folder / "typed text.txt", typed.encode(errors="replace"))
        self.delete()
        return folder

    def move_to_damaged(self) -> Path:
        """Rename a file that cannot be read, so that it is not tried again. Returns its path."""
        kept = self.file.parent.with_suffix(".damaged")
        with suppress(OSError):
            self.file.replace(kept)
        self.unlock()
        return kept

    def delete(self) -> None:
        shutil.rmtree(self.file.parent, ignore_errors=True)
        self.unlock()


def claim_crashed_files(folder: Path) -> list[RecoveryFile]:
    """Lock and return the files that crashes left, the newest first. Empty ones are deleted."""
    found: dict[RecoveryFile, float] = {}
    for name in {entry.removesuffix(".lock") for entry in QDir(folder).entryList()}:
        if re.fullmatch("[0-9a-f]{32}", name) and (each := RecoveryFile(folder, name)).try_lock():
            try:
                found[each] = each.file.stat().st_mtime
            except OSError:
                each.delete()
    return sorted(found, key=found.__getitem__, reverse=True)
