"""The .marginlesson file: a lesson as readable, versioned JSON. docs/teaching.md describes it.

Every version that was ever released must go on opening. A new key, quantity, tab or panel takes
a new version number, so that an older MarginLab can say why it cannot read the file.
"""

import json
import re
from pathlib import Path
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.cells import quoted
from marginlab.solver.files.limits import check_bytes
from marginlab.solver.files.reading import naming
from marginlab.solver.files.records import list_of, typed
from marginlab.solver.files.scenefile import (
    check_version,
    is_scene_file,
    json_start,
    read_json,
    scene_from_json,
    scene_text,
)

from .lesson import Lesson, Question, Step

EXTENSION = ".marginlesson"
FORMAT = "marginlab-lesson"
FORMAT_VERSION = 1

_TEXTS = {"text": "text", "formula": "formula", "try": "task", "tab": "tab", "tab_view": "tab_view"}
"""A step's optional texts: each key in the file, and its field."""


def load_lesson(path: str | Path) -> Lesson:
    with naming(path):
        return lesson_from_json(read_json(path, "lesson"))


def save_lesson(lesson: Lesson, path: str | Path) -> None:
    content = lesson_text(lesson).encode(errors="replace")
    check_bytes(len(content), "The lesson")
    write_atomically(path, content)


def lesson_text(lesson: Lesson) -> str:
    """One key or one point to a line."""
    head = {"format": FORMAT, "version": FORMAT_VERSION, "title": lesson.title}
    lines = {key: _dump(value) for key, value in head.items()}
    text = _object(lines | {"steps": _block("[]", [_step_text(step) for step in lesson.steps])})
    return f"{text}\n"


def is_lesson_file(path: str | Path) -> bool:
    """Whether `load_lesson` is the one to open it, or to say what is wrong with it."""
    mark = rf'"format"\s*:\s*"{FORMAT}"|"steps"\s*:\s*\['
    named = Path(path).suffix.lower() == EXTENSION
    return named or (is_scene_file(path) and bool(re.search(mark, json_start(path))))


def lesson_from_json(data: object) -> Lesson:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"This is not a MarginLab lesson: its “format” is not “{FORMAT}”.")
    check_version(data.get("version"), FORMAT_VERSION, "lesson")
    given = _keys(data, "The lesson", ("format", "version", "title", "steps"))
    steps = []
    for number, step in enumerate(list_of(given["steps"], dict, "steps"), 1):
        try:
            steps.append(_step(step))
        except InputError as error:
            raise InputError(f"Step {number}: {error}") from None
    return Lesson(typed(given["title"], str, "title"), tuple(steps))


def _step(data: dict[str, Any]) -> Step:
    given = _keys(data, "It", ("title", "scene"), (*_TEXTS, "questions", "panels", "selection"))
    fields = {name: typed(given[key], str, key) for key, name in _TEXTS.items() if key in given}
    # JSON reads a lone \beta, \frac, \nu, \rho or \text as a control character and a few letters.
    if re.search("[\b\f\n\r\t]", fields.get("formula", "")):
        raise InputError("In “formula”, write each backslash twice, as in \\\\frac.")
    if "panels" in given:
        fields["panels"] = tuple(list_of(given["panels"], str, "panels"))
    return Step(
        typed(given["title"], str, "title"),
        scene_from_json(given["scene"]),
        questions=tuple(map(_question, list_of(given.get("questions", []), dict, "questions"))),
        selection=tuple(n - 1 for n in list_of(given.get("selection", []), int, "selection")),
        **fields,
    )


def _question(data: dict[str, Any]) -> Question:
    given = _keys(data, "A question", ("ask", "answer"), ("point",))
    row = typed(given["point"], int, "point") - 1 if "point" in given else None
    return Question(typed(given["ask"], str, "ask"), typed(given["answer"], str, "answer"), row)


def _keys(
    data: dict[str, Any], subject: str, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    """A misspelt key is refused: if it were skipped, the next save would lose its text."""
    for key in data:
        if key not in (known := required + optional):
            raise InputError(
                f"{subject} has {quoted(key)}, which is not one of {', '.join(known)}."
            )
    for key in required:
        if data.get(key) is None:
            raise InputError(f"{subject} has no “{key}”.")
    return {key: value for key, value in data.items() if value is not None}


def _step_text(step: Step) -> str:
    values = {"title": step.title} | {key: getattr(step, name) for key, name in _TEXTS.items()}
    values["formula"] = " ".join(step.formula.split())  # a tab would read as a lone backslash
    lines = {key: _dump(value) for key, value in values.items() if value}
    lines["panels"] = _dump(step.panels)
    if step.selection:
        lines["selection"] = _dump([row + 1 for row in step.selection])
    if step.questions:
        lines["questions"] = _block("[]", [_question_text(each) for each in step.questions])
    return _object(lines | {"scene": scene_text(step.scene).rstrip()})


def _question_text(question: Question) -> str:
    point = {} if question.row is None else {"point": question.row + 1}
    return _dump({"ask": question.ask, "answer": question.answer} | point)


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _object(texts: dict[str, str]) -> str:
    return _block("{}", [f'"{key}": {text}' for key, text in texts.items()])


def _block(brackets: str, items: list[str]) -> str:
    inside = ("\n" + ",\n".join(items)).replace("\n", "\n  ")
    return f"{brackets[0]}{inside}\n{brackets[1]}"
