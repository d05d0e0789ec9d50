"""The .marginlesson file: a lesson as readable, versioned JSON. docs/lesson-format.md describes it.

A section has a whole scene, and each of its slides says only what it changes. Every released
version must go on opening. A new key, quantity, tab or panel takes a new version number, so that
an older MarginLab can say why it cannot read the file.
"""

import json
import re
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.words import quoted
from marginlab.solver.files import scenefile
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.limits import check_bytes
from marginlab.solver.files.reading import naming
from marginlab.solver.files.records import list_of, typed
from marginlab.solver.scene.parts import ANSWER, Part
from marginlab.solver.scene.scene import Scene

from .json_checks import check_backslashes, known_keys, within
from .lesson import STAGE, AnswerChoice, Lesson, Mistake, Question, Slide
from .migration import from_version_1, from_version_2

EXTENSION = ".marginlesson"
FORMAT = "marginlab-lesson"
FORMAT_VERSION = 3

_MIGRATIONS = {1: from_version_1, 2: from_version_2}
_SCENE_VERSION = 3
"""The version of a section's scene, unless it names another."""
_TEXTS = {
    key: "task" if key == "try" else key
    for key in ("say", "math", "label", "why", "numbers", "try", "goal", "slider", "when", "notes")
}
"""Each key in the file, and its field."""
_SETTINGS = {
    "boxed": bool,
    "reset": bool,
    "layout": str,
    "picture": str,
    "tab": str,
    "tab_view": str,
}
_SWITCHED = ("overlays", "hidden")
_SLIDE_KEYS = (*_TEXTS, "boxed", "ask", "reset", "show", "hide", "set", *STAGE)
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
    mark = rf'"format"\s*:\s*"{FORMAT}"|"(steps|sections)"\s*:\s*\['
    named = Path(path).suffix.lower() == EXTENSION
    marked = scenefile.is_scene_file(path) and re.search(mark, scenefile.json_start(path))
    return named or bool(marked)


# Reading


def lesson_from_json(data: object) -> Lesson:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"This is not a MarginLab lesson: its “format” is not “{FORMAT}”.")
    scenefile.check_version(data.get("version"), FORMAT_VERSION, "lesson")
    migrate = _MIGRATIONS.get(data["version"])
    key = "steps" if migrate else "sections"
    given = known_keys(data, "The lesson", ("format", "version", "title", key), ("images",))
    slides = []
    for number, section in enumerate(list_of(given[key], dict, key), 1):
        with within(f"Section {number}"):
            slides += _section(migrate(section) if migrate else section)
    stored = typed(given.get("images", {}), dict, "images")
    images = {name: _image(name, text) for name, text in stored.items()}
    return Lesson(typed(given["title"], str, "title"), tuple(slides), images)


def _image(name: str, text: object) -> bytes:
    with suppress(ValueError):
        if (content := b64decode(typed(text, str, name))).startswith(b"\x89PNG"):
            return content
    raise InputError(f"The image {quoted(name)} must be a PNG file, written in Base64.")


def _section(data: dict[str, Any]) -> list[Slide]:
    given = known_keys(data, "It", ("title", "scene"), ("assumes", "slides"))
    heading = {key: typed(given.get(key, ""), str, key) for key in ("title", "assumes")}
    if not heading["title"]:
        raise InputError("The section's title is empty.")
    scene_json = {"version": _SCENE_VERSION} | typed(given["scene"], dict, "scene")
    before, slides = Slide(scenefile.scene_from_json(scene_json)), []
    for number, slide in enumerate(list_of(given.get("slides", []), dict, "slides") or [{}], 1):
        with within(f"Slide {number}"):
            slides.append(before := _slide(slide, before, scene_json))
    return [replace(slides[0], **heading), *slides[1:]]


def _slide(data: dict[str, Any], before: Slide, scene_json: dict[str, Any]) -> Slide:
    """`scene_json` is the section's scene as the file has it. The slide's “set” is put into it."""
    given = known_keys(data, "It", (), _SLIDE_KEYS)
    own = {name: typed(given[key], str, key) for key, name in _TEXTS.items() if key in given}
    for key in ("math", "numbers"):
        check_backslashes(own.get(key, ""), key)
    scene = before.scene
    if changes := typed(given.get("set", {}), dict, "set"):
        if scene_json["version"] == scenefile.FORMAT_VERSION:
            known_keys(changes, "“set”", (), tuple(scenefile.scene_to_json(scene) | scene_json))
        switched = {key: sorted(map(str, getattr(scene.display, key))) for key in _SWITCHED}
        scene_json |= switched | changes
        new = scenefile.scene_from_json(scene_json)
        scene = new.but(data=scene.data) if new.data.same_as(scene.data) else new
    scene = _switched(scene, given)
    own |= {name: getattr(before.with_scene(scene), name) for name in STAGE}
    own |= {key: typed(given[key], kind, key) for key, kind in _SETTINGS.items() if key in given}
    if "panels" in given:
        own["panels"] = tuple(list_of(given["panels"], str, "panels"))
    if "selection" in given:
        own["selection"] = tuple(n - 1 for n in list_of(given["selection"], int, "selection"))
    if "ask" in given:
        own["question"] = _question(typed(given["ask"], dict, "ask"))
    return Slide(scene, **own)


def _switched(scene: Scene, given: dict[str, Any]) -> Scene:
    """The scene after a slide's “show” and “hide”."""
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
    optional = ("answer", "hint", "choices", "mistakes", "printed")
    given = known_keys(data, "A question", ("kind", "text"), optional)
    choices = tuple(map(_choice, list_of(given.pop("choices", []), dict, "choices")))
    mistakes = tuple(
        Mistake(**_texts(known_keys(each, "A mistake", ("reply", "why"))))
        for each in list_of(given.pop("mistakes", []), dict, "mistakes")
    )
    return Question(**_texts(given), choices=choices, mistakes=mistakes)


def _choice(data: dict[str, Any]) -> AnswerChoice:
    given = known_keys(data, "A choice", ("text",), ("right", "why"))
    if isinstance(given.get("right"), bool):
        given["right"] = "True" if given["right"] else ""
    return AnswerChoice(**_texts(given))


def _texts(given: dict[str, Any]) -> dict[str, Any]:
    return {key: typed(text, str, key) for key, text in given.items()}


# Writing


def lesson_text(lesson: Lesson) -> str:
    """The whole file. An image that no slide shows is left out."""
    sections = [_section_to_json(lesson.slides[each.start : each.stop]) for each in lesson.sections]
    whole = {"format": FORMAT, "version": FORMAT_VERSION, "title": lesson.title}
    texts = " ".join(text for slide in lesson.slides for text in slide.texts)
    images = {name: b64encode(png).decode() for name, png in lesson.images.items() if name in texts}
    return _laid_out(whole | _present({"sections": sections, "images": images}), 0) + "\n"


def _section_to_json(slides: tuple[Slide, ...]) -> dict[str, Any]:
    first, usual = slides[0], scenefile.scene_to_json(Scene())
    bare = first.scene.but(overlays=frozenset(), hidden=frozenset())  # the first slide says these
    scene, befores = scenefile.scene_to_json(bare), (Slide(bare), *slides)
    return _present({"title": first.title, "assumes": first.assumes}) | {
        "slides": [_slide_to_json(*pair) for pair in zip(slides, befores, strict=False)],
        "scene": _differences(scene, usual | {"version": _SCENE_VERSION})
        | {"points": scene["points"]},
    }


def _slide_to_json(slide: Slide, before: Slide) -> dict[str, Any]:
    given: dict[str, Any] = {key: getattr(slide, name) for key, name in _TEXTS.items()}
    for key in ("math", "numbers"):  # a tab would read as a lone backslash
        given[key] = " ".join(given[key].split())
    if question := slide.question:
        choices = [
            _present({"text": c.text, "right": c.right == "True" or c.right, "why": c.why})
            for c in question.choices
        ]
        mistakes = [vars(mistake) for mistake in question.mistakes]
        given["ask"] = _present(vars(question) | {"choices": choices, "mistakes": mistakes})
    given |= {"boxed": slide.boxed, "reset": slide.reset}
    if slide.scene is not before.scene:
        given |= _changes(before.scene, slide.scene)
    stages = [
        {name: getattr(each, name) for name in STAGE}
        | {"selection": [n + 1 for n in each.selection]}
        for each in (slide, before)
    ]
    if len(slide.scene.data) < len(before.scene.data):  # reading forgets the selection then
        stages[1]["selection"] = []
    return _present(given) | _differences(*stages)


def _changes(old: Scene, new: Scene) -> dict[str, Any]:
    """The shortest “show”, “hide” and “set” that turn the old scene into the new."""

    def after(whole: dict[str, list[str]]) -> dict[str, list[str]]:
        a = _switched(old, whole).display
        shown = sorted(map(str, (b.overlays - a.overlays) | (a.hidden - b.hidden)))
        hidden = sorted(map(str, (a.overlays - b.overlays) | (b.hidden - a.hidden)))
        return {"show": whole.get("show", []) + shown, "hide": whole.get("hide", []) + hidden}

    b = new.display
    ways: list[dict[str, list[str]]] = [{}, {"show": [_ANSWER]}, {"hide": [_ANSWER]}]
    switches = min(map(after, ways), key=lambda way: sum(map(len, way.values())))
    switched = _switched(old, switches).display
    if (switched.overlays, switched.hidden) != (b.overlays, b.hidden):
        switches = {}  # a name is in both lists, so they are given whole
    rest = scenefile.scene_to_json(_switched(old, switches))
    gone = dict.fromkeys(rest)
    return switches | {"set": _differences(gone | scenefile.scene_to_json(new), rest)}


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
        lines = [
            f"{_laid_out(key, 0)}: {_laid_out(item, indent + 2)}" for key, item in value.items()
        ]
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
