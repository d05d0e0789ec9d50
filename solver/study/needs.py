"""Requirements on the data and the model (the scene), such as two features or a linear kernel.

A study view, overlay or export declares a tuple of these needs, such as `(LINEAR, PLANE)`, and is
refused with the reason if one fails. A tuple that names no kind of SVM is for C-SVC alone.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kinds import KINDS
from marginlab.solver.scene.scene import Scene

from .statement import STATEMENTS


@dataclass(frozen=True)
class Need:
    """A condition that a scene must meet, with the words for when it does not."""

    met: Callable[[Scene], bool]
    wanted: str
    """What is needed, as it follows the word "needs"."""
    remedy: str = ""
    """A sentence that says how to get it."""


class KindNeed(Need):
    """A need that says which kinds of SVM will do."""


def kinds(*types: str, wanted: str) -> KindNeed:
    """The need for one of these kinds of SVM, by their names on the command line."""
    return KindNeed(lambda scene: scene.model.type in types, wanted)


ANY_KIND = KindNeed(lambda scene: True, "an SVM")
CLASSES = KindNeed(lambda scene: scene.data.task.has_classes, "points with classes")
C_SVC = kinds("c-svc", wanted="classification with C-SVC")
WITH_C = KindNeed(lambda scene: "C" in KINDS[scene.model.type].parameters, "an SVM that has a C")
BY_HAND = kinds("c-svc", "epsilon-svr", wanted="C-SVC or ε-SVR")
STATED = KindNeed(
    lambda scene: C_SVC.met(scene) or (scene.model.type in STATEMENTS and not scene.model.variants),
    "C-SVC, or the usual form of another kind of SVM",
    "Return the side panel's other options to their defaults.",
)

LINEAR = Need(
    lambda scene: scene.model.kernel.linear, "the linear kernel", "Choose it in the side panel."
)
EXPLICIT_FEATURES = Need(
    lambda scene: scene.model.kernel.family.explicit,
    "a feature map Φ whose coordinates can be listed",
    "Choose the linear kernel, a polynomial of low degree, or a typed Φ.",
)
INNER_PRODUCT = Need(
    lambda scene: scene.model.kernel.family.always_convex,
    "a kernel that is always an inner product",
    "A typed or sigmoid K may not be one. Choose another kernel.",
)
PLANE = Need(
    lambda scene: len(scene.data.features) == 2,
    "points with two features",
    "Train on two columns to see it.",
)
PLANE_OR_SPACE = Need(
    lambda scene: len(scene.data.features) in (2, 3),
    "points with two or three features",
    "Train on two or three columns to see it.",
)
HARD = Need(lambda scene: scene.model.hard, "the hard margin", "Choose Hard in the side panel.")
SOFT = Need(lambda scene: not scene.model.hard, "the soft margin", "Choose Soft in the side panel.")
BIAS = Need(lambda scene: scene.model.bias, "a bias b", "Turn the bias on in the side panel.")
HINGE = Need(
    lambda scene: scene.model.loss == "hinge",
    "the hinge loss",
    "Choose it in the side panel, in place of the squared hinge loss.",
)
ONE_C = Need(
    lambda scene: not scene.model.balanced and set(scene.model.class_weights) == {1},
    "the same C for every point",
    "Set the class weights to 1 in the side panel.",
)

WORKING = (
    BY_HAND,
    Need(lambda scene: len(scene.training.rows) <= 12, "at most 12 training points"),
    Need(
        lambda scene: scene.data.task.has_classes or not scene.model.variants,
        "a bias and the ordinary loss in regression",
    ),
)
"""What the worked solution needs."""


def unmet(scene: Scene, needs: Collection[Need]) -> Need | None:
    """The first need that the scene does not meet, or None. The kind of SVM is checked first."""
    of_kind = [need for need in needs if isinstance(need, KindNeed)] or [C_SVC]
    return next((need for need in (*of_kind, *needs) if not need.met(scene)), None)


def refusal(scene: Scene, subject: str, needs: Collection[Need]) -> str:
    """Why `subject`, such as “The C path”, does not apply to the scene. Empty if it applies."""
    need = unmet(scene, needs)
    return f"{subject} needs {need.wanted}. {need.remedy}".strip() if need else ""


def require(scene: Scene, subject: str, *needs: Need) -> None:
    """Raise an InputError that says why, unless `subject` applies to the scene."""
    if reason := refusal(scene, subject, needs):
        raise InputError(reason)
