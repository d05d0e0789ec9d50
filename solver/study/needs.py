"""Requirements on the data and the model (the scene), such as two features or a linear kernel.

A study view, overlay or export declares a tuple of these needs, such as `(LINEAR, PLANE)`, and is
refused with the reason if one fails. A tuple that names no kind of SVM is for C-SVC alone.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.scene import Scene

from .problem_formulas import FORMULAS_BY_KIND


@dataclass(frozen=True)
class Need:
    """A condition that a scene must meet, with the words for when it does not."""

    is_met: Callable[[Scene], bool]
    reason: str
    """A sentence that says what is needed."""
    remedy: str = ""
    """A sentence that says how to get it."""


class KindNeed(Need):
    """A need that says which kinds of SVM will do."""


def one_of_kinds(*types: str, reason: str) -> KindNeed:
    """The need for one of these kinds of SVM, by their names on the command line."""
    return KindNeed(lambda scene: scene.model.type in types, reason)


ANY_KIND = KindNeed(lambda scene: True, "This needs an SVM.")
CLASSES = KindNeed(lambda scene: scene.data.task.has_classes, "This needs points with classes.")
C_SVC = one_of_kinds("c-svc", reason="This needs classification with C-SVC.")
WITH_C = KindNeed(lambda scene: scene.model.offers("C"), "This needs an SVM that has a C.")
SOLVABLE_BY_HAND = one_of_kinds("c-svc", "epsilon-svr", reason="This needs C-SVC or ε-SVR.")
KNOWN_FORMULAS = KindNeed(
    lambda s: (
        C_SVC.is_met(s) or (s.model.type in FORMULAS_BY_KIND and not s.model.changed_variants)
    ),
    "This needs C-SVC, or the usual form of another kind of SVM.",
    "Return the side panel's other options to their defaults.",
)

LINEAR = Need(
    lambda scene: scene.model.kernel.is_linear,
    "This needs the linear kernel.",
    "Choose it in the side panel.",
)
EXPLICIT_FEATURES = Need(
    lambda scene: scene.model.kernel.family.has_feature_map,
    "This needs a feature map Φ whose coordinates can be listed.",
    "Choose the linear kernel, a polynomial of low degree, or a typed Φ.",
)
INNER_PRODUCT = Need(
    lambda scene: scene.model.kernel.family.always_convex,
    "This needs a kernel that is always an inner product.",
    "A typed or sigmoid K may not be one. Choose another kernel.",
)
PLANE = Need(
    lambda scene: len(scene.data.features) == 2,
    "This needs points with two features.",
    "Train on two columns to see it.",
)
PLANE_OR_SPACE = Need(
    lambda scene: len(scene.data.features) in (2, 3),
    "This needs points with two or three features.",
    "Train on two or three columns to see it.",
)
HARD = Need(lambda s: s.model.hard, "This needs the hard margin.", "Choose Hard in the side panel.")
SOFT = Need(
    lambda s: not s.model.hard, "This needs the soft margin.", "Choose Soft in the side panel."
)
BIAS = Need(lambda s: s.model.bias, "This needs a bias b.", "Turn the bias on in the side panel.")
HINGE = Need(
    lambda scene: scene.model.loss == "hinge",
    "This needs the hinge loss.",
    "Choose it in the side panel, in place of the squared hinge loss.",
)
ONE_C = Need(
    lambda scene: not scene.model.balanced and set(scene.model.class_weights) == {1},
    "This needs the same C for every point.",
    "Set the class weights to 1 in the side panel.",
)

WORKED_SOLUTION_NEEDS = (
    SOLVABLE_BY_HAND,
    Need(lambda scene: len(scene.training.rows) <= 12, "This needs at most 12 training points."),
    Need(
        lambda scene: scene.data.task.has_classes or not scene.model.changed_variants,
        "This needs a bias and the ordinary loss in regression.",
    ),
)


def first_unmet(scene: Scene, needs: Collection[Need]) -> Need | None:
    """The first need that the scene does not meet, or None. The kind of SVM is checked first."""
    of_kind = [need for need in needs if isinstance(need, KindNeed)] or [C_SVC]
    return next((need for need in (*of_kind, *needs) if not need.is_met(scene)), None)


def why_unmet(scene: Scene, needs: Collection[Need]) -> str:
    """The reason and the remedy of the first unmet need. Empty if the scene meets them all."""
    need = first_unmet(scene, needs)
    return f"{need.reason} {need.remedy}".strip() if need else ""


def require(scene: Scene, *needs: Need) -> None:
    """Raise an InputError that says why, unless the scene meets all these needs."""
    if reason := why_unmet(scene, needs):
        raise InputError(reason)
