"""Brings the JSON of lesson files of versions 1 and 2 up to date, one section at a time."""

import re
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.files.dataclass_json import checked_keys, checked_list, checked_type
from marginlab.solver.study.tabs import FORMER_NAMES, locate
from marginlab.solver.text.markup import COLOUR_COMMAND, escape_markdown

from .lesson import BINDING, DICHOTOMIES
from .quantities import OF_POINT, QUANTITIES

_VERSION_1_TEXTS = ("text", "formula", "try", "tab", "tab_view")
_VERSION_1_KEYS = (*_VERSION_1_TEXTS, "questions", "panels", "selection")
_VERSION_2_TEXTS = ("say", "why", "try", "notes", "text", "hint")
_VERSION_2_MARKUP = re.compile(
    r"\\[\\$*{}]|\$\$(?:\\.|[^\\$])+\$\$|\$(?!\s)(?:\\.|[^\\$])+(?<!\s)\$(?!\d)"
    rf"|{BINDING.pattern}|\*\*|{COLOUR_COMMAND}|\}}",
    re.DOTALL,
)


def from_version_1(step: dict[str, Any]) -> dict[str, Any]:
    """A step's plain texts become one slide. Each question takes two more: to ask and to answer."""
    given = checked_keys(step, "It", ("title", "scene"), _VERSION_1_KEYS)
    text, formula, task, tab, view = (
        checked_type(given.get(k, ""), str, k) for k in _VERSION_1_TEXTS
    )
    scene = {"version": 1} | checked_type(given["scene"], dict, "scene")
    first = {
        "say": escape_markdown(text),
        "try": escape_markdown(task),
        "tab": tab,
        "tab_view": view,
    }
    first["math"] = re.sub(r"\{(?=\{)", "{ ", formula)  # two braces now begin a value
    first |= {"panels": given.get("panels", ["side"]), "selection": given.get("selection")}
    slides = _with_present_views([first])
    for data in checked_list(given.get("questions", []), dict, "questions"):
        asked = checked_keys(data, "A question", ("ask", "answer"), ("point",))
        answer = _expression(asked, len(checked_type(scene.get("points", []), list, "points")))
        slides.append(
            {
                "ask": {
                    "kind": "open",
                    "text": escape_markdown(checked_type(asked["ask"], str, "ask")),
                }
            }
        )
        slides.append({"say": f"{{{{told({answer})}}}}"})
    return {"title": given["title"], "scene": scene, "slides": slides}


def _expression(asked: dict[str, Any], count: int) -> str:
    """The expression for a question's answer, in a scene of `count` points."""
    name, point = checked_type(asked["answer"], str, "answer"), "selected"
    if name not in (known := [*QUANTITIES, *OF_POINT]):
        raise InputError(f"An answer must be one of {', '.join(known)}; not {quoted(name)}.")
    if "point" in asked and not 1 <= (point := checked_type(asked["point"], int, "point")) <= count:
        raise InputError(f"There is no point {point}: the scene has {count:,}.")
    return f"{name}[{point}]" if name in OF_POINT else name


def from_version_2(step: dict[str, Any]) -> dict[str, Any]:
    """A step's “beats” become slides, and their texts become Markdown that reads the same."""
    given = checked_keys(step, "It", ("title", "scene"), ("assumes", "beats"))
    slides = _in_markdown(checked_list(given.pop("beats", []), dict, "beats"))
    scene = {"version": 2} | checked_type(given["scene"], dict, "scene")
    return given | {"scene": scene, "slides": _with_present_views(slides)}


def _with_present_views(slides: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Renames, in place, each tab and picture that has since been renamed or merged."""
    last = {"tab": "", "tab_view": "", "picture": ""}
    for slide in slides:
        last |= {
            key: checked_type(slide[key], str, key) for key in last if slide.get(key) is not None
        }
        slide |= last
        if last["tab"] in FORMER_NAMES:
            slide["tab"], slide["tab_view"] = locate(last["tab"], last["tab_view"])
        name, _, view = last["picture"].partition("/")
        if name == "labellings":
            slide["picture"] = DICHOTOMIES
        elif name in FORMER_NAMES:
            slide["picture"] = "/".join(locate(name, view))
    return slides


def _in_markdown(value: Any, key: str = "") -> Any:
    """A copy of the JSON value, with the texts of slides, questions and choices as Markdown."""
    if isinstance(value, list):
        return [_in_markdown(item) if isinstance(item, dict) else item for item in value]
    if isinstance(value, dict) and key in ("", "ask"):
        return {name: _in_markdown(item, name) for name, item in value.items()}
    return _markdown(value) if isinstance(value, str) and key in _VERSION_2_TEXTS else value


def _markdown(text: str) -> str:
    """Version 2 had formulas, colours and **bold**. Everything else was plain text."""
    runs, done = [""], 0  # plain and bold in turn
    for token in _VERSION_2_MARKUP.finditer(text):
        words, done = escape_markdown(text[done : token.start()]), token.end()
        if token[0].startswith("$"):  # in Markdown, no formula begins straight after a digit
            words = re.sub(r"\d\Z", _entity, words)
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
            runs[place - 1] = re.sub(r"[^\W_]\Z", _entity, runs[place - 1])
        if place + 1 < len(runs) and re.search(r"[^\w\s]\Z", runs[place]):
            runs[place + 1] = re.sub(r"\A[^\W_]", _entity, runs[place + 1])
        runs[place] = re.sub(r"\S(.*\S)?", r"**\g<0>**", runs[place])
    return "".join(runs)


def _entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"
