"""Keeping a boundary, to compare it with later ones."""

from dataclasses import replace
from itertools import chain, count

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted

from .display import Display
from .scene import Pin, Scene
from .wording import model_in_words

MAX_LABEL = 60


def label_of(scene: Scene) -> str:
    names = scene.names
    pair = f"{names.positive} against {names.negative}, " if len(scene.data.classes) > 2 else ""
    return (pair + model_in_words(scene.model))[:MAX_LABEL]


def pinned(scene: Scene) -> Scene:
    """Its label gives the settings and, where those are the same as another's, the points."""
    for pin in scene.pins:
        if pin.scene.posed.same_as(scene.posed):
            raise InputError(f"This boundary is already kept, as “{pin.label}”. Change something.")
    first, taken = label_of(scene), {pin.label for pin in scene.pins}
    sized = f"{first}, {counted(len(scene.training.y), 'point')}"
    labels = chain((first, sized), (f"{sized} ({n})" for n in count(2)))
    kept = Scene(scene.data, scene.model, Display(shown=scene.contrast))
    pin = Pin(next(label for label in labels if label not in taken), kept)
    return scene.but(pins=(*scene.pins, pin), display=scene.display.revealing("pins"))


def relabelled(scene: Scene, label: str, new: str) -> Scene:
    if not 0 < len(new := " ".join(new.split())) <= MAX_LABEL:
        raise InputError(f"A label needs from 1 to {MAX_LABEL} characters.")
    pins = (replace(pin, label=new) if pin.label == label else pin for pin in scene.pins)
    return scene.but(pins=tuple(pins))


def unpinned(scene: Scene, label: str) -> Scene:
    return scene.but(pins=tuple(pin for pin in scene.pins if pin.label != label))


def restored(scene: Scene, pin: Pin) -> Scene:
    """With the points and the settings that were kept."""
    kept = pin.scene
    shown = kept.contrast if len(kept.contrasts) > 1 else None
    return scene.but(data=kept.data, model=kept.model, shown=shown)
