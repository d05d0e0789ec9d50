"""Reads points that are typed on one line, as a book prints them: (1, 1, +), (2, 0, −)."""

import re

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.model_edits import with_model_of
from marginlab.solver.scene.scene import Scene

from .typed_numbers import parse_numbers

# A point in brackets, which may hold one more level of them. A sign may follow: (1, 1)+.
_POINT = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)\s*([-+]1?)?")
_SIGN_ALONE = re.compile(r"[-+](?=\s*$)")
_MAX_LENGTH = 20_000


def is_line_of_points(text: str) -> bool:
    return bool(re.match(r"\s*[{\[]?\s*\([^\t\n]*\)", text)) and "\n" not in text.strip()


def with_typed_points(scene: Scene, text: str) -> Scene:
    """The scene with these points in place of its own, and with a view that fits them.

    A point's last entry is its class or, in regression, its target.
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"A line of points can have up to {_MAX_LENGTH:,} characters.")
    text, task = re.sub("[−–]", "-", text), scene.data.task
    found = _POINT.findall(text)
    if not found or _POINT.sub("", text).replace("and", "").strip(" ,;.{}[]\n\r\t"):
        raise InputError("Put each point in brackets, as in (1, 1, +), (2, 0, −).")
    rows = []
    for number, (inside, sign) in enumerate(found, 1):
        row = parse_numbers(_SIGN_ALONE.sub(r"\g<0>1", inside)).values.tolist()
        rows.append(row := [*row, parse_number(_SIGN_ALONE.sub(r"\g<0>1", sign))] if sign else row)
        if len(row) != len(rows[0]):
            raise InputError(
                f"Point {number} has {counted(len(row), 'number')}, but point 1 has {len(rows[0])}."
            )
        if task.has_labels and len(row) < 2:
            raise InputError(f"Point {number} needs its coordinates, and then its class or target.")
        if task.has_classes and abs(row[-1]) != 1:
            raise InputError(f"Point {number} must end with its class, + or −, as in (1, 1, +).")
    labels = [row.pop() for row in rows] if task.has_labels else None
    data = Data.of(rows, labels, task)
    return with_model_of(Scene.for_data(data), scene).but(hidden=scene.display.hidden)
