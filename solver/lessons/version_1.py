"""Version 1 had no beats. A step was plain text, a formula, a thing to try, and questions."""

import re
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.cells import quoted
from marginlab.solver.files.records import list_of, typed
from marginlab.solver.files.scenefile import scene_from_json
from marginlab.solver.text.markup import escaped

from .keys import check_backslashes, known_keys
from .lesson import Beat, Question
from .quantities import OF_POINT, QUANTITIES

_TEXTS = ("title", "text", "formula", "try", "tab", "tab_view")


def beats_of(step: dict[str, Any]) -> list[Beat]:
    """One for the texts, and then two for each question: to ask it, and to answer it."""
    lists = ("questions", "panels", "selection")
    given = known_keys(step, "It", ("title", "scene"), (*_TEXTS[1:], *lists))
    title, text, formula, task, tab, view = (typed(given.get(k, ""), str, k) for k in _TEXTS)
    check_backslashes(formula, "formula")
    first = Beat(
        scene := scene_from_json(given["scene"]),
        title,
        say=escaped(text),
        math=re.sub(r"\{(?=\{)", "{ ", formula),  # two braces now begin a value
        task=escaped(task),
        panels=tuple(list_of(given.get("panels", ["side"]), str, "panels")),
        tab=tab,
        tab_view=view,
        selection=tuple(n - 1 for n in list_of(given.get("selection", []), int, "selection")),
    )
    beats = [first]
    for data in list_of(given.get("questions", []), dict, "questions"):
        asked = known_keys(data, "A question", ("ask", "answer"), ("point",))
        question = Question("open", escaped(typed(asked["ask"], str, "ask")))
        answer = _expression(asked, len(scene.data))
        both = Beat(scene, question=question), Beat(scene, say=f"{{{{told({answer})}}}}")
        beats += [beat.staged_as(first) for beat in both]
    return beats


def _expression(asked: dict[str, Any], count: int) -> str:
    name, point = typed(asked["answer"], str, "answer"), "selected"
    if name not in (known := [*QUANTITIES, *OF_POINT]):
        raise InputError(f"An answer must be one of {', '.join(known)}; not {quoted(name)}.")
    if "point" in asked and not 1 <= (point := typed(asked["point"], int, "point")) <= count:
        raise InputError(f"There is no point {point}: the scene has {count:,}.")
    return f"{name}[{point}]" if name in OF_POINT else name
