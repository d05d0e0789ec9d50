"""A scene's settings in words, for a caption or the label of a kept boundary."""

from marginlab.solver.basics.numbers import counted, show

from .data import Use
from .model import SCHEMES, Model
from .scene import Scene

_SYMBOLS = {"gamma": "γ", "phi": "Φ", "formula": "K"}


def model_in_words(model: Model) -> str:
    """What is usual goes without saying: “C = 10”, or “hard margin, RBF, γ = 2”."""
    words, kernel = ["hard margin" if model.hard else f"C = {show(model.C)}"], model.kernel
    if not kernel.linear:
        words.append(kernel.family.title)
        for name in kernel.family.parameters:
            value = getattr(kernel, name)
            words.append(
                f"{_SYMBOLS.get(name, name)} = {value if isinstance(value, str) else show(value)}"
            )
    words += ["no bias"] * (not model.bias)
    if not model.hard:
        words += ["squared slack"] * (model.loss == "squared")
        if model.balanced:
            words.append("balanced weights")
        elif model.class_weights != (1, 1):
            words.append("class weights {} and {}".format(*map(show, model.class_weights)))
    return ", ".join(words)


def caption_of(scene: Scene) -> str:
    data, model = scene.data, scene.model
    words = [f"{'Linear' if model.kernel.linear else 'Kernel'} SVM: {model_in_words(model)}"]
    if len(scene.class_pairs) > 1:
        words.append(f"{len(data.classes)} classes, {SCHEMES[model.multiclass]}")
    words.append(counted(len(data.rows_for(Use.TRAINING)), "training point"))
    if tests := len(data.rows_for(Use.TEST)):
        words.append(counted(tests, "test point"))
    words += ["standardised"] * bool(data.scaling)
    return "; ".join(words) + "."
