"""A row's label, as it is typed in the table: a class, a target, or ? for a new point."""

import math

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number, show_exact
from marginlab.solver.scene.data import UNLABELLED
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.tasks import REGRESSION

NEW_POINT = "?"
_POSITIVE, _NEGATIVE = ("1", "+1", "+", "1.0", "+1.0"), ("-1", "-", "-1.0")


def label_text(scene: Scene, label: float) -> str:
    """The shortest text that `parse_label` reads as this class code or target."""
    if scene.data.task is REGRESSION:
        return NEW_POINT if math.isnan(label) else show_exact(label)
    if (code := int(label)) == UNLABELLED:
        return NEW_POINT
    if len(scene.data.classes) > 2:
        return scene.data.classes[code]
    return "1" if code == scene.class_pair.positive else "-1"


def parse_label(scene: Scene, text: str) -> float:
    """The class code or the target that this text gives, as `Data.labelled` takes it."""
    if _plain(text) == NEW_POINT:
        return scene.data.no_label
    if scene.data.task is REGRESSION:
        return parse_number(text)
    return _parse_class(scene, text)


def _parse_class(scene: Scene, text: str) -> int:
    """A class's name, or enough of its start. Of two classes, ±1 always means the sign."""
    typed, classes = _plain(text), scene.data.classes
    if len(classes) == 2 and typed in (*_POSITIVE, *_NEGATIVE):
        return scene.class_pair.positive if typed in _POSITIVE else 1 - scene.class_pair.positive
    names = [*map(_plain, classes)]
    if typed in names:
        return classes.index(text) if text in classes else names.index(typed)
    begun = [code for code, name in enumerate(names) if typed.isalpha() and name.startswith(typed)]
    if len(begun) == 1:
        return begun[0]
    choices = "+1 or −1" if len(classes) == 2 else f"one of {', '.join(classes)}"
    raise InputError(f"“{text}” is not a label. Type {choices}, or ? for a new point.")


def _plain(text: str) -> str:
    return text.strip().replace("−", "-").casefold()
