"""The .marginlesson file: a lesson as readable, versioned JSON. docs/lesson-format.md describes it.

A step has a whole scene, and each of its beats says only what it changes. Every version that was
ever released must go on opening. A new key, quantity, tab or panel takes a new version number, so
that an older MarginLab can say why it cannot read the file.
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files import scenefile
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.limits import check_bytes
from marginlab.solver.files.reading import naming
from marginlab.solver.files.records import list_of, typed
from marginlab.solver.scene.parts import ANSWER, Part
from marginlab.solver.scene.scene import Scene

from . import version_1
from .keys import check_backslashes, known_keys, within
from .lesson import STAGE, Beat, Choice, Lesson, Question

EXTENSION = ".marginlesson"
FORMAT = "marginlab-lesson"
FORMAT_VERSION = 2

_SCENE_VERSION = {"version": 2}
_TEXTS = {
    key: "task" if key == "try" else key
    for key in ("say", "math", "why", "numbers", "try", "goal", "slider", "when", "notes")
}
"""Each key in the file, and its field."""
_BEAT_KEYS = (*_TEXTS, "ask", "reset", "show", "hide", "set", *STAGE)
_SWITCHES = (("show", True), ("hide", False))
_ANSWER = "answer"
"""Stands for every part of the answer. A single name beside it has the last word."""
_WIDTH = 100


def load_lesson(path: str | Path) -> Lesson:
    with naming(path):
        return lesson_from_json(scenefile.read_json(path, "lesson"))


def save_lesson(lesson: Lesson, path: str | Path) -> None:
    content = lesson_text(lesson).encode(errors="replace")
    check_bytes(len(content), "The lesson")
    write_atomically(path, content)


def is_lesson_file(path: str | Path) -> bool:
    """Whether `load_lesson` is the one to open it, or to say what is wrong with it."""
    mark = rf'"format"\s*:\s*"{FORMAT}"|"steps"\s*:\s*\['
    named = Path(path).suffix.lower() == EXTENSION
    marked = scenefile.is_scene_file(path) and re.search(mark, scenefile.json_start(path))
    return named or bool(marked)


# Reading


def lesson_from_json(data: object) -> Lesson:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"This is not a MarginLab lesson: its “format” is not “{FORMAT}”.")
    scenefile.check_version(data.get("version"), FORMAT_VERSION, "lesson")
    given = known_keys(data, "The lesson", ("format", "version", "title", "steps"))
    read_step, beats = version_1.beats_of if given["version"] == 1 else _step, []
    for number, step in enumerate(list_of(given["steps"], dict, "steps"), 1):
        with within(f"Step {number}"):
            beats += read_step(step)
            if not step["title"]:
                raise InputError("The step's title is empty.")
    return Lesson(typed(given["title"], str, "title"), tuple(beats))


def _step(data: dict[str, Any]) -> list[Beat]:
    given = known_keys(data, "It", ("title", "scene"), ("assumes", "beats"))
    before = Beat(scenefile.scene_from_json(_SCENE_VERSION | typed(given["scene"], dict, "scene")))
    beats = []
    for number, beat in enumerate(list_of(given.get("beats", []), dict, "beats") or [{}], 1):
        with within(f"Beat {number}"):
            beats.append(before := _beat(beat, before))
    heading = {key: typed(given.get(key, ""), str, key) for key in ("title", "assumes")}
    return [replace(beats[0], **heading), *beats[1:]]


def _beat(data: dict[str, Any], before: Beat) -> Beat:
    given = known_keys(data, "It", (), _BEAT_KEYS)
    own = {name: typed(given[key], str, key) for key, name in _TEXTS.items() if key in given}
    for key in ("math", "numbers"):
        check_backslashes(own.get(key, ""), key)
    scene = _changed(before.scene, given)
    own |= {name: getattr(before.with_scene(scene), name) for name in STAGE}
    kinds = {"reset": bool, "picture": str, "tab": str, "tab_view": str}
    own |= {key: typed(given[key], kind, key) for key, kind in kinds.items() if key in given}
    if "panels" in given:
        own["panels"] = tuple(list_of(given["panels"], str, "panels"))
    if "selection" in given:
        own["selection"] = tuple(n - 1 for n in list_of(given["selection"], int, "selection"))
    if "ask" in given:
        own["question"] = _question(typed(given["ask"], dict, "ask"))
    return Beat(scene, **own)


def _changed(scene: Scene, given: dict[str, Any]) -> Scene:
    if changes := typed(given.get("set", {}), dict, "set"):
        whole = scenefile.scene_to_json(scene)
        known_keys(changes, "“set”", (), tuple(whole))
        new = scenefile.scene_from_json(whole | changes)
        scene = new.but(data=scene.data) if new.data.same_as(scene.data) else new
    switches = [
        (on, name) for key, on in _SWITCHES for name in list_of(given.get(key, []), str, key)
    ]
    for on, name in sorted(switches, key=lambda switch: switch[1] != _ANSWER):
        if name == _ANSWER:
            hidden = scene.display.hidden
            scene = scene.but(hidden=hidden - ANSWER if on else hidden.union(map(str, ANSWER)))
        elif name in scene.display.overlays or (on and name not in {*Part, *scene.display.hidden}):
            scene = scene.with_overlay(name, on)
        else:
            scene = scene.with_hidden(name, not on)
    return scene


def _question(data: dict[str, Any]) -> Question:
    given = known_keys(data, "A question", ("kind", "text"), ("answer", "hint", "choices"))
    choices = tuple(map(_choice, list_of(given.pop("choices", []), dict, "choices")))
    return Question(**{key: typed(text, str, key) for key, text in given.items()}, choices=choices)


def _choice(data: dict[str, Any]) -> Choice:
    given = known_keys(data, "A choice", ("text",), ("right", "why"))
    if isinstance(given.get("right"), bool):
        given["right"] = "True" * given["right"]
    return Choice(**{key: typed(text, str, key) for key, text in given.items()})


# Writing


def lesson_text(lesson: Lesson) -> str:
    steps = [_step_to_json(lesson.beats[step.start : step.stop]) for step in lesson.steps]
    whole = {"format": FORMAT, "version": FORMAT_VERSION, "title": lesson.title, "steps": steps}
    return _laid_out(whole, 0) + "\n"


def _step_to_json(beats: tuple[Beat, ...]) -> dict[str, Any]:
    first, usual = beats[0], scenefile.scene_to_json(Scene())
    bare = first.scene.but(overlays=frozenset(), hidden=frozenset())  # the first beat says these
    scene, befores = scenefile.scene_to_json(bare), (Beat(bare), *beats)
    return _present({"title": first.title, "assumes": first.assumes}) | {
        "beats": [_beat_to_json(*pair) for pair in zip(beats, befores, strict=False)],
        "scene": _differences(scene, usual) | {"points": scene["points"]},
    }


def _beat_to_json(beat: Beat, before: Beat) -> dict[str, Any]:
    given: dict[str, Any] = {key: getattr(beat, name) for key, name in _TEXTS.items()}
    for key in ("math", "numbers"):  # a tab would read as a lone backslash
        given[key] = " ".join(given[key].split())
    if question := beat.question:
        choices = [
            _present({"text": c.text, "right": c.right == "True" or c.right, "why": c.why})
            for c in question.choices
        ]
        given["ask"] = _present(vars(question) | {"choices": choices})
    given["reset"] = beat.reset
    if beat.scene is not before.scene:
        given |= _changes(before.scene, beat.scene)
    stages = [
        {name: getattr(each, name) for name in STAGE}
        | {"selection": [n + 1 for n in each.selection]}
        for each in (beat, before)
    ]
    if len(beat.scene.data) < len(before.scene.data):  # reading forgets the selection then
        stages[1]["selection"] = []
    return _present(given) | _differences(*stages)


def _changes(old: Scene, new: Scene) -> dict[str, Any]:
    def after(whole: dict[str, list[str]]) -> dict[str, list[str]]:
        a = _changed(old, whole).display
        shown = sorted(map(str, (b.overlays - a.overlays) | (a.hidden - b.hidden)))
        hidden = sorted(map(str, (a.overlays - b.overlays) | (b.hidden - a.hidden)))
        return {"show": whole.get("show", []) + shown, "hide": whole.get("hide", []) + hidden}

    b = new.display
    ways: list[dict[str, list[str]]] = [{}, {"show": [_ANSWER]}, {"hide": [_ANSWER]}]
    switches = min(map(after, ways), key=lambda way: sum(map(len, way.values())))
    switched = _changed(old, switches).display
    if (switched.overlays, switched.hidden) != (b.overlays, b.hidden):
        switches = {}  # a name is in both lists, so they are given whole
    rest = scenefile.scene_to_json(_changed(old, switches))
    return switches | {"set": _differences(scenefile.scene_to_json(new), rest)}


def _differences(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if key not in old or value != old[key]}


def _present(given: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if value}


def _laid_out(value: object, indent: int) -> str:
    """On one line if it fits. A longer object has a key to a line, and a list fills its lines."""
    flat = json.dumps(value, ensure_ascii=False)
    if indent + len(flat) <= _WIDTH - 12 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, dict):
        lines = [f'"{key}": {_laid_out(item, indent + 2)}' for key, item in value.items()]
    else:
        lines = []
        for item in value:
            text = _laid_out(item, indent + 2)
            if lines and not isinstance(item, dict) and indent + len(lines[-1] + text) < _WIDTH - 6:
                lines[-1] += f", {text}"
            else:
                lines.append(text)
    inside = ",\n".join(" " * (indent + 2) + line for line in lines)
    return f"{flat[0]}\n{inside}\n{' ' * indent}{flat[-1]}"
