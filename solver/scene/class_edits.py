"""Adds a class to the user's document (the `Scene`) or removes one, and decides which class a point
gets when the user adds it with a click."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.tasks import NEGATIVE

from .data import SIGN_NAMES
from .model import MAX_CLASSES
from .parts import part_for_class
from .scene import Scene

_LETTER_NAMES = ("A", "B")
"""The names that replace ±1 among three classes, where those would suggest a pair's sides."""


def with_another_class(scene: Scene) -> Scene:
    names = _LETTER_NAMES if scene.data.classes == SIGN_NAMES else scene.data.classes
    if not scene.data.task.has_classes:
        raise InputError(f"In {scene.data.task.title}, the points have no classes.")
    if len(names) >= MAX_CLASSES:
        raise InputError(f"A classifier can have up to {MAX_CLASSES} classes.")
    letters = [first + last for first in ("", *"ABC") for last in ascii_uppercase]
    new = next(name for name in letters[len(names) :] if name not in names)
    weights = scene.model.class_weights
    weights = (*weights, 1.0) if scene.model.has_weight_per_class else weights
    return scene.but(classes=(*names, new), class_weights=weights, class_pair=None, shown=None)


def without_class(scene: Scene, code: int) -> Scene:
    """The scene without this class and its points."""
    names = scene.data.classes[:code] + scene.data.classes[code + 1 :]
    rest = scene.data.without_rows(np.flatnonzero(scene.data.labels == code))
    labels = rest.labels - (rest.labels > code)
    schema = rest.schema and rest.schema.without_class(code)
    classes = SIGN_NAMES if names == _LETTER_NAMES else names
    data = replace(rest, labels=labels, schema=schema, classes=classes)
    hidden = scene.display.hidden - set(map(part_for_class, range(len(names) + 1)))
    weights = scene.model.class_weights
    if scene.model.has_weight_per_class:
        weights = weights[:code] + weights[code + 1 :]
        weights = weights[::-1] if len(weights) == 2 else weights  # of two, +1 comes first
    return scene.but(data=data, class_weights=weights, class_pair=None, shown=None, hidden=hidden)


def class_to_add(scene: Scene, chosen: int, other: bool) -> int:
    """The code of the class that a click adds. With `other`, as for a right click, it is the
    other class of the model's pair, or else the class after the chosen one."""
    count, pair = len(scene.data.classes), scene.model.class_pair
    if pair is None:
        chosen = min(chosen, count - 1)
        return (chosen + 1) % count if other else chosen
    if (chosen == NEGATIVE) == other:
        return pair.positive
    return (pair.positive + 1) % count if pair.negative is None else pair.negative
