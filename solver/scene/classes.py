"""Classes by hand: adding one, taking one away, and which of them a new point gets."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from marginlab.solver.basics.errors import InputError

from .data import NEGATIVE, SIGNS
from .model import MAX_CLASSES
from .parts import points_of_class
from .scene import Scene

_LETTERS = ("A", "B")
"""Among three classes, “+1” and “−1” would be mistaken for the sides of a pair."""


def with_another_class(scene: Scene) -> Scene:
    names = _LETTERS if scene.data.classes == SIGNS else scene.data.classes
    if len(names) >= MAX_CLASSES:
        raise InputError(f"Up to {MAX_CLASSES} classes can be told apart.")
    new = next(letter for letter in ascii_uppercase[len(names) :] if letter not in names)
    return scene.but(classes=(*names, new), class_pair=None, shown=None)


def without_class(scene: Scene, code: int) -> Scene:
    """Its points go too."""
    names = scene.data.classes[:code] + scene.data.classes[code + 1 :]
    rest = scene.data.without(np.flatnonzero(scene.data.labels == code))
    labels = rest.labels - (rest.labels > code)
    data = replace(rest, labels=labels, classes=SIGNS if names == _LETTERS else names)
    hidden = scene.display.hidden - set(map(points_of_class, range(len(names) + 1)))
    return scene.but(data=data, class_pair=None, shown=None, hidden=hidden)


def class_to_add(scene: Scene, chosen: int, other: bool) -> int:
    """The class that was chosen; or the `other` side of the model's one question, or the next."""
    count, pair = len(scene.data.classes), scene.model.class_pair
    if pair is None:
        return (min(chosen, count - 1) + other) % count
    if (chosen == NEGATIVE) == other:
        return pair.positive
    return (pair.positive + 1) % count if pair.negative is None else pair.negative
