"""Saves, renames, removes and restores decision boundaries that stay on the plot for comparison.
Each is stored in the user's document (the `Scene`) as a copy of the data and the SVM's settings."""

from dataclasses import replace
from itertools import chain, count

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted

from .captions import model_in_words
from .display import Display
from .parts import Part
from .scene import SavedBoundary, Scene
from .units import rescaled_display

MAX_LABEL_LENGTH = 60


def default_label(scene: Scene) -> str:
    """A label for the scene's boundary that gives its settings, such as “C = 10, RBF, γ = 2”."""
    names = scene.names
    pair = f"{names.positive} against {names.negative}, " if len(scene.data.classes) > 2 else ""
    units = ", standardised" if scene.data.scaling else ""
    return (pair + model_in_words(scene.model) + units)[:MAX_LABEL_LENGTH]


def with_saved_boundary(scene: Scene) -> Scene:
    """With the present boundary saved, under a label that gives its settings."""
    for saved in scene.saved_boundaries:
        if saved.scene.subproblem.same_as(scene.subproblem):
            raise InputError(f"This boundary is already saved, as “{saved.label}”.")
    first, taken = default_label(scene), {saved.label for saved in scene.saved_boundaries}
    sized = f"{first}, {counted(len(scene.training.y), 'point')}"
    labels = chain((first, sized), (f"{sized} ({n})" for n in count(2)))
    copy = Scene(scene.data, scene.model, Display(shown=scene.class_pair))
    saved = SavedBoundary(next(label for label in labels if label not in taken), copy)
    scene = scene.with_revealed(Part.SAVED_BOUNDARIES)
    return scene.but(saved_boundaries=(*scene.saved_boundaries, saved))


def with_renamed_boundary(scene: Scene, label: str, new: str) -> Scene:
    if not 0 < len(new := " ".join(new.split())) <= MAX_LABEL_LENGTH:
        raise InputError(f"A label needs from 1 to {MAX_LABEL_LENGTH} characters.")
    renamed = (replace(s, label=new) if s.label == label else s for s in scene.saved_boundaries)
    return scene.but(saved_boundaries=tuple(renamed))


def without_saved_boundary(scene: Scene, label: str) -> Scene:
    others = (saved for saved in scene.saved_boundaries if saved.label != label)
    return scene.but(saved_boundaries=tuple(others))


def with_restored_boundary(scene: Scene, saved: SavedBoundary) -> Scene:
    """The scene with the points and the model of a saved boundary."""
    old = saved.scene
    shown = old.class_pair if len(old.class_pairs) > 1 else None
    display = rescaled_display(scene.display, scene.data, old.data)
    return scene.but(data=old.data, model=old.model, display=display, shown=shown)
