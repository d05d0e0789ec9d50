"""A scene's settings in words, for a caption or the label of a saved boundary."""

from marginlab.solver.basics.numbers import counted, show

from .data import Use
from .model import SCHEMES, Model
from .scene import Scene

_SYMBOLS = {"gamma": "γ", "phi": "Φ", "formula": "K", "epsilon": "ε", "nu": "ν"}


def model_in_words(model: Model) -> str:
    """Such as “C = 10”, “ν = 0.2” or “hard margin, RBF, γ = 2”. Defaults are left out."""
    kernel = model.kernel
    numbers = [name for name in ("C", "epsilon", "nu") if name in model.kind.parameters]
    words = [f"{_SYMBOLS.get(name, name)} = {show(getattr(model, name))}" for name in numbers]
    if model.hard:
        words = ["hard margin"]
    if not kernel.linear:
        words.append(kernel.family.title)
        for name in kernel.family.parameters:
            value = getattr(kernel, name)
            words.append(
                f"{_SYMBOLS.get(name, name)} = {value if isinstance(value, str) else show(value)}"
            )
    if not model.bias:
        words.append("no bias")
    if not model.hard:
        if model.loss == "squared":
            words.append("squared slack")
        if model.balanced:
            words.append("balanced weights")
        elif model.class_weights != (1, 1):
            *first, last = map(show, model.class_weights)
            words.append(f"class weights {', '.join(first)} and {last}")
    return ", ".join(words)


def caption_of(scene: Scene) -> str:
    data, model = scene.data, scene.model
    name = "Linear SVM" if model.kernel.linear else "Kernel SVM"
    words = [f"{name if model.type == Model.type else model.kind.title}: {model_in_words(model)}"]
    if len(scene.class_pairs) > 1:
        words.append(f"{len(data.classes)} classes, {SCHEMES[model.multiclass]}")
    words.append(counted(len(data.rows_for(Use.TRAINING)), "training point"))
    if tests := len(data.rows_for(Use.TEST)):
        words.append(counted(tests, "test point"))
    if data.scaling:
        words.append("standardised")
    return "; ".join(words) + "."
