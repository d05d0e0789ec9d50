"""The .marginlesson file: a lesson as readable, versioned JSON. docs/lesson-format.md describes it.

A section has a whole *scene* (the points and the settings), and each of its slides says only what
it changes. Every released version must go on opening. A new key, quantity, tab or panel takes a new
version number, so that an older MarginLab can say why it cannot read the file.
"""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.files import scenefile
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.dataclass_json import (
    checked_keys,
    checked_list,
    checked_type,
    fields_from_json,
    to_json,
)
from marginlab.solver.files.limits import check_byte_count, read_bytes
from marginlab.solver.files.reading import errors_name_file
from marginlab.solver.scene.parts import ANSWER_PARTS, Part
from marginlab.solver.scene.scene import Scene

from .lesson import Lesson, Slide
from .migration import from_version_1, from_version_2

EXTENSION = ".marginlesson"
FORMAT = "marginlab-lesson"
FORMAT_VERSION = 3

_MIGRATIONS = {1: from_version_1, 2: from_version_2}
_SCENE_VERSION = 3
"""The version of a section's scene, unless it names another."""
_SECTION_KEYS = ("title", "assumes")
_WHOLE_ANSWER = "answer"
"""In “show” and “hide”, it stands for every part of the answer that is not named by itself."""
_MAX_IMAGE_SIDE = 1400  # pixels of an image: as wide as a slide
_INNERMOST_LIST = re.compile(r"\[\n[^][{}]*\]")


def load_lesson(path: str | Path) -> Lesson:
    with errors_name_file(path):
        return lesson_from_json(scenefile.read_json(path))


def save_lesson(lesson: Lesson, path: str | Path) -> None:
    content = lesson_to_text(lesson).encode(errors="replace")
    check_byte_count(len(content))
    write_atomically(path, content)


def is_lesson_file(path: str | Path) -> bool:
    """Whether the file's name or first lines mark it as a lesson, though it may be damaged."""
    mark = rf'"format"\s*:\s*"{FORMAT}"|"(steps|sections)"\s*:\s*\['
    named = Path(path).suffix.lower() == EXTENSION
    marked = scenefile.is_scene_file(path) and re.search(mark, scenefile.json_start(path))
    return named or bool(marked)


def load_image_as_png(path: Path) -> tuple[str, bytes]:
    """Returns a name for the image that Markdown can hold, and the image as a PNG file."""
    from PIL import Image, ImageOps  # late, to keep the start quick

    content, png = read_bytes(path), BytesIO()
    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP")) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"{path.name} cannot be read as a PNG, JPEG, GIF or BMP image.") from None
    image.thumbnail((_MAX_IMAGE_SIDE, _MAX_IMAGE_SIDE))
    image.save(png, "PNG")
    stem = re.sub(r"[^A-Za-z0-9]+", "-", path.stem)[:30]
    return f"{stem}-{zlib.crc32(content):08x}.png", png.getvalue()


# Reading


def lesson_from_json(data: object) -> Lesson:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"This is not a MarginLab lesson: its “format” is not “{FORMAT}”.")
    scenefile.check_version(data.get("version"), FORMAT_VERSION)
    migrate = _MIGRATIONS.get(data["version"])
    key = "steps" if migrate else "sections"
    given = checked_keys(data, "lesson", ("format", "version", "title", key), ("images",))
    slides = []
    for number, section in enumerate(checked_list(given[key], dict, key), 1):
        with _errors_name_place(f"Section {number}"):
            slides += _read_section(migrate(section) if migrate else section)
    stored = checked_type(given.get("images", {}), dict, "images")
    images = {name: _decode_image(name, text) for name, text in stored.items()}
    return Lesson(checked_type(given["title"], str, "title"), tuple(slides), images)


@contextmanager
def _errors_name_place(place: str) -> Iterator[None]:
    """Puts the place, such as “Slide 3”, before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _decode_image(name: str, text: object) -> bytes:
    with suppress(ValueError):
        if (content := b64decode(checked_type(text, str, name))).startswith(b"\x89PNG"):
            return content
    raise InputError(f"The image {quoted(name)} must be a PNG file, written in Base64.")


def _read_section(data: dict[str, Any]) -> list[Slide]:
    given = checked_keys(data, "section", ("title", "scene"), ("assumes", "slides"))
    heading = {key: checked_type(given.get(key, ""), str, key) for key in _SECTION_KEYS}
    if not heading["title"].strip():
        raise InputError("The section's title is empty.")
    scene_json = {"version": _SCENE_VERSION} | checked_type(given["scene"], dict, "scene")
    before, slides = Slide(scenefile.scene_from_json(scene_json)), []
    listed = checked_list(given.get("slides", []), dict, "slides")
    for number, slide in enumerate(listed or [{}], 1):
        with _errors_name_place(f"Slide {number}"):
            slides.append(before := _read_slide(slide, before, scene_json))
    return [replace(slides[0], **heading), *slides[1:]]


def _read_slide(data: dict[str, Any], before: Slide, scene_json: dict[str, Any]) -> Slide:
    """Reads the slide that follows `before`. Its “set” also updates the section's `scene_json`."""
    given = checked_keys(data, "slide", (), (*_slide_fields(before), "show", "hide", "set"))
    if "ask" in given:
        given["ask"] = _checked_question(checked_type(given["ask"], dict, "ask"))
    own = fields_from_json(Slide, given)
    # JSON reads a lone \beta, \frac, \nu, \rho or \text as a control character and letters.
    if re.search("[\b\f\n\r\t]", own.get("math", "") + own.get("numbers", "")):
        raise InputError("In a formula, write each backslash twice, as in \\\\frac.")
    if "selection" in own:
        own["selection"] = tuple(number - 1 for number in own["selection"])
    scene = before.scene
    if changes := checked_type(given.get("set", {}), dict, "set"):
        if scene_json["version"] == scenefile.FORMAT_VERSION:
            checked_keys(changes, "set", (), tuple(scenefile.scene_to_json(scene) | scene_json))
        for key in ("overlays", "hidden"):  # “show” and “hide” have changed these since
            scene_json[key] = sorted(map(str, getattr(scene.display, key)))
        scene_json |= changes
        new = scenefile.scene_from_json(scene_json)
        scene = new.but(data=scene.data) if new.data.same_as(scene.data) else new
    return replace(_blank_after(before, _apply_show_and_hide(scene, given)), **own)


def _blank_after(before: Slide, scene: Scene) -> Slide:
    """The slide that follows `before` if the file gives it nothing but this scene."""
    return Slide(scene).with_window_of(before.with_scene(scene))


def _apply_show_and_hide(scene: Scene, given: dict[str, Any]) -> Scene:
    switches = [(name, True) for name in checked_list(given.get("show", []), str, "show")]
    switches += [(name, False) for name in checked_list(given.get("hide", []), str, "hide")]
    for name, on in sorted(switches, key=lambda switch: switch[0] != _WHOLE_ANSWER):
        hidden = scene.display.hidden
        if name == _WHOLE_ANSWER:
            parts = frozenset(map(str, ANSWER_PARTS))
            scene = scene.but(hidden=hidden - parts if on else hidden | parts)
        elif name in scene.display.overlays or (on and name not in {*Part, *hidden}):
            scene = scene.with_overlay(name, on)
        else:
            scene = scene.but(hidden=hidden - {name} if on else hidden | {name})
    return scene


def _checked_question(data: dict[str, Any]) -> dict[str, Any]:
    """The question's JSON, with no unknown key, and with each choice's “right” as a condition."""
    optional = ("answer", "hint", "choices", "mistakes", "printed")
    given, choices = checked_keys(data, "question", ("kind", "text"), optional), []
    for mistake in checked_list(given.get("mistakes", []), dict, "mistakes"):
        checked_keys(mistake, "mistake", ("reply", "why"))
    for choice in checked_list(given.get("choices", []), dict, "choices"):
        choices.append(checked_keys(choice, "choice", ("text",), ("right", "why")))
        if isinstance(choice.get("right"), bool):
            choices[-1]["right"] = "True" if choice["right"] else ""
    return given | {"choices": choices}


# Writing


def lesson_to_text(lesson: Lesson) -> str:
    """Returns the text of the lesson's file. An image that no slide shows is left out."""
    sections = [_section_to_json(lesson.slides[each.start : each.stop]) for each in lesson.sections]
    whole: dict[str, Any] = {"format": FORMAT, "version": FORMAT_VERSION, "title": lesson.title}
    texts = " ".join(text for slide in lesson.slides for text in slide.texts)
    images = {name: b64encode(png).decode() for name, png in lesson.images.items() if name in texts}
    whole |= _without_empty({"sections": sections, "images": images})
    text = json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
    # A point, or a list of names, is put back on one line.
    return _INNERMOST_LIST.sub(lambda it: re.sub(r"\n *", "", it[0].replace(",\n", ", \n")), text)


def _section_to_json(slides: tuple[Slide, ...]) -> dict[str, Any]:
    first, scene = slides[0], scenefile.scene_to_json(slides[0].scene)
    usual = scenefile.scene_to_json(Scene()) | {"version": _SCENE_VERSION, "points": None}
    return _without_empty({key: getattr(first, key) for key in _SECTION_KEYS}) | {
        "slides": [_slide_to_json(*pair) for pair in pairwise((Slide(first.scene), *slides))],
        "scene": _differences(scene, usual),
    }


def _slide_to_json(before: Slide, slide: Slide) -> dict[str, Any]:
    given = _differences(_slide_fields(slide), _slide_fields(_blank_after(before, slide.scene)))
    if slide.scene is not before.scene:
        new, old = (scenefile.scene_to_json(each.scene) for each in (slide, before))
        given |= _without_empty({"set": _differences(new, old)})
    return given


def _slide_fields(slide: Slide) -> dict[str, Any]:
    """Every field as the file has it, but for the scene and the section's heading."""
    given = to_json(slide, leave_out=("scene", *_SECTION_KEYS))
    given["selection"] = [row + 1 for row in slide.selection]
    for key in ("math", "numbers"):  # a tab would read as a lone backslash
        given[key] = " ".join(given[key].split())
    if ask := given["ask"]:
        given["ask"] = _without_empty(ask | {"choices": [*map(_without_empty, ask["choices"])]})
    return given


def _differences(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if value != old[key]}


def _without_empty(given: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if value}
