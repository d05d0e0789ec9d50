"""Brings the JSON of lesson files of versions 1 and 2 up to date, one section at a time."""

import re
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.files.dataclass_json import checked_keys, checked_list, checked_type
from marginlab.solver.study.tabs import FORMER_NAMES, resolve_view
from marginlab.solver.text.markup import COLOUR_COMMAND, escape_markdown

from .lesson import DICHOTOMIES, PLACEHOLDER
from .quantities import POINT_QUANTITIES, QUANTITIES

_VERSION_1_TEXTS = ("text", "formula", "try", "tab", "tab_view")
_VERSION_1_KEYS = (*_VERSION_1_TEXTS, "questions", "panels", "selection")
_VERSION_2_TEXTS = ("say", "why", "try", "notes", "text", "hint")
_VERSION_2_MARKUP = re.compile(
    r"\\[\\$*{}]|\$\$(?:\\.|[^\\$])+\$\$|\$(?!\s)(?:\\.|[^\\$])+(?<!\s)\$(?!\d)"
    rf"|{PLACEHOLDER.pattern}|\*\*|{COLOUR_COMMAND}|\}}",
    re.DOTALL,
)


def from_version_1(step: dict[str, Any]) -> dict[str, Any]:
    """Converts a “step” to a section: a slide for its texts, and two for each question."""
    given = checked_keys(step, "step", ("title", "scene"), _VERSION_1_KEYS)
    texts = {key: checked_type(given.get(key, ""), str, key) for key in _VERSION_1_TEXTS}
    scene = {"version": 1} | checked_type(given["scene"], dict, "scene")
    first: dict[str, Any] = {"tab": texts["tab"], "tab_view": texts["tab_view"]}
    first |= {"say": escape_markdown(texts["text"]), "try": escape_markdown(texts["try"])}
    first["math"] = re.sub(r"\{(?=\{)", "{ ", texts["formula"])  # two braces now begin a value
    first |= {"panels": given.get("panels", ["side"]), "selection": given.get("selection")}
    slides = _rename_views([first])
    for data in checked_list(given.get("questions", []), dict, "questions"):
        asked = checked_keys(data, "question", ("ask", "answer"), ("point",))
        points = checked_type(scene.get("points", []), list, "points")
        text = escape_markdown(checked_type(asked["ask"], str, "ask"))
        slides.append({"ask": {"kind": "open", "text": text}})
        slides.append({"say": f"{{{{told({_answer_expression(asked, len(points))})}}}}"})
    return {"title": given["title"], "scene": scene, "slides": slides}


def _answer_expression(asked: dict[str, Any], count: int) -> str:
    """The expression for a question's answer, in a scene of `count` points."""
    name, point = checked_type(asked["answer"], str, "answer"), "selected"
    if name not in (known := [*QUANTITIES, *POINT_QUANTITIES]):
        raise InputError(f"An answer must be one of {', '.join(known)}; not {quoted(name)}.")
    if "point" in asked and not 1 <= (point := checked_type(asked["point"], int, "point")) <= count:
        raise InputError(f"There is no point {point}: the scene has {count:,}.")
    return f"{name}[{point}]" if name in POINT_QUANTITIES else name


def from_version_2(step: dict[str, Any]) -> dict[str, Any]:
    """Converts a “step” to a section, its “beats” to slides, and their texts to Markdown."""
    given = checked_keys(step, "step", ("title", "scene"), ("assumes", "beats"))
    slides = _with_markdown(checked_list(given.pop("beats", []), dict, "beats"))
    scene = {"version": 2} | checked_type(given["scene"], dict, "scene")
    return given | {"scene": scene, "slides": _rename_views(slides)}


def _rename_views(slides: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Renames, in place, each tab and picture that has since been renamed or merged."""
    last = {"tab": "", "tab_view": "", "picture": ""}
    for slide in slides:
        changed = [key for key in last if slide.get(key) is not None]
        last |= {key: checked_type(slide[key], str, key) for key in changed}
        slide |= last
        if last["tab"] in FORMER_NAMES:
            slide["tab"], slide["tab_view"] = resolve_view(last["tab"], last["tab_view"])
        name, _, view = last["picture"].partition("/")
        if name == "labellings":
            slide["picture"] = DICHOTOMIES
        elif name in FORMER_NAMES:
            slide["picture"] = "/".join(resolve_view(name, view))
    return slides


def _with_markdown(value: Any, key: str = "") -> Any:
    """A copy of the JSON value, with the texts of slides, questions and choices as Markdown."""
    if isinstance(value, list):
        return [_with_markdown(item) if isinstance(item, dict) else item for item in value]
    if isinstance(value, dict) and key in ("", "ask"):
        return {name: _with_markdown(item, name) for name, item in value.items()}
    return _to_markdown(value) if isinstance(value, str) and key in _VERSION_2_TEXTS else value


def _to_markdown(text: str) -> str:
    """Converts version 2's text, which was plain but for formulas, colours and **bold**."""
    runs, done = [""], 0  # plain and bold in turn
    for token in _VERSION_2_MARKUP.finditer(text):
        words, done = escape_markdown(text[done : token.start()]), token.end()
        if token[0].startswith("$"):  # in Markdown, no formula begins straight after a digit
            words = re.sub(r"\d\Z", _html_entity, words)
        if token[0] == "**":
            runs[-1:] = runs[-1] + words, ""
        elif token[0].startswith("$$"):
            runs[-1] += f"{words}$${' '.join(token[0][2:-2].split())}$$"
        else:
            runs[-1] += words + token[0]
    runs[-1] += escape_markdown(text[done:])
    for place in range(1, len(runs), 2):
        # Markdown's stars must touch their text, and cannot stand between a letter and a sign.
        if re.match(r"[^\w\s]", runs[place]):
            runs[place - 1] = re.sub(r"[^\W_]\Z", _html_entity, runs[place - 1])
        if place + 1 < len(runs) and re.search(r"[^\w\s]\Z", runs[place]):
            runs[place + 1] = re.sub(r"\A[^\W_]", _html_entity, runs[place + 1])
        runs[place] = re.sub(r"\S(.*\S)?", r"**\g<0>**", runs[place])
    return "".join(runs)


def _html_entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"
