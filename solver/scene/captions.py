"""Describes the SVM's settings in words, for the plot's caption or a saved boundary's label."""

from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.basics.user_text import comma_list

from .data import Use
from .model import MAX_CLASSES, MULTICLASS_SCHEMES, Model
from .scene import Scene

_SYMBOLS = {"gamma": "γ", "phi": "Φ", "formula": "K", "epsilon": "ε", "nu": "ν"}
_VARIANT_LABELS = {
    "bias": "no bias",
    "loss": "squared slack",
    "balanced": "balanced weights",
    "class_weights": "class weights {}",
}


def model_in_words(model: Model) -> str:
    """Such as “C = 10”, “ν = 0.2” or “hard margin, RBF, γ = 2”. Defaults are left out."""

    def equation(name: str) -> str:
        value = model.setting(name)
        return f"{_SYMBOLS.get(name, name)} = {value if isinstance(value, str) else show(value)}"

    numbers = filter(model.offers, ("C", "epsilon", "nu"))
    words = ["hard margin"] if model.hard else list(map(equation, numbers))
    if not model.kernel.is_linear:
        words += [model.kernel.family.title, *map(equation, model.kernel.family.parameters)]
    weights = comma_list([show(weight) for weight in model.class_weights], MAX_CLASSES)
    words += [_VARIANT_LABELS[name].format(weights) for name in model.in_force if name != "hard"]
    return ", ".join(words)


def caption_of(scene: Scene) -> str:
    """Such as “Linear SVM: C = 1; 40 training points.”, for a scene (the data and the model)."""
    data, model = scene.data, scene.model
    name = "Linear SVM" if model.kernel.is_linear else "Kernel SVM"
    words = [f"{name if model.type == Model.type else model.kind.title}: {model_in_words(model)}"]
    if len(scene.class_pairs) > 1:
        words.append(f"{len(data.classes)} classes, {MULTICLASS_SCHEMES[model.multiclass]}")
    words.append(counted(len(data.rows_for(Use.TRAINING)), "training point"))
    if tests := len(data.rows_for(Use.TEST)):
        words.append(counted(tests, "test point"))
    if data.scaling:
        words.append("standardised")
    return "; ".join(words) + "."
