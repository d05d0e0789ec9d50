"""What the command line's options do to a scene."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.files.choosing import Choice
from marginlab.solver.files.companions import Companions
from marginlab.solver.files.dataset import listed
from marginlab.solver.files.features import typed_point
from marginlab.solver.files.held_out import with_test_file
from marginlab.solver.files.reading import naming
from marginlab.solver.learning.grid import SCALE, scale_gamma
from marginlab.solver.scene.data import UNLABELLED, Scaling, Use
from marginlab.solver.scene.scene import Scene

KERNEL_PARAMETERS = ("degree", "gamma", "coef0", "z1", "z2", "phi", "formula")
_OF_PHI = ("z1", "z2", "phi")


def choice_from(args: Namespace) -> Choice:
    """Beside --labels, --label is a column of that file."""
    label = None if args.labels else args.label
    return Choice(args.features, label, args.positive, args.negative, args.standardize)


def companions_from(args: Namespace) -> Companions:
    return Companions(args.labels, args.test, args.test_labels, args.label)


def apply_choice(scene: Scene, args: Namespace) -> tuple[Scene, list[str]]:
    """What is left of the data's options for a saved scene, which has no columns; and warnings."""
    if replace(choice_from(args), standardize=False) != Choice() or args.labels:
        raise InputError(
            "--features, --label, --labels, --positive and --negative are for data files; "
            "a scene has its points and classes already."
        )
    warnings: list[str] = []
    if test := companions_from(args).test_points():
        with naming(args.test):
            data, warnings = with_test_file(scene.data, test)
        scene = scene.but(data=data)
    return scene.standardized() if args.standardize else scene, warnings


def apply_options(scene: Scene, args: Namespace) -> Scene:
    """The scene with its own settings, except those that an option overrides."""
    if args.hard:
        scene = scene.but(hard=True)
    elif args.C is not None:
        scene = scene.with_C(args.C)
    formulation, method = (
        args.formulation or scene.model.formulation,
        args.method or scene.model.method,
    )
    # SMO solves only the dual. Where an option and the scene clash over that, the option wins.
    if (formulation, method) == ("primal", "smo"):
        formulation, method = args.formulation or "dual", args.method
    scene = scene.but(formulation=formulation, method=method, **_variant(scene, args))
    if len(asked := asked_points(scene, args)):
        data = scene.data
        points = data.scaling(asked) if data.scaling else asked
        scene = scene.but(data=data.added(points, UNLABELLED, Use.NEW_POINT))
    return _with_kernel(scene, args)


def apply_view(scene: Scene, args: Namespace) -> Scene:
    """What a figure shows. A feature goes by its name, or by its place among those trained on."""
    scene, features = scene.but(caption=args.caption or scene.display.caption), scene.data.features
    if args.view is None:
        return scene
    words, d = [word.strip() for word in args.view.split(",")], len(features)
    solid = args.view.lower() == "3d"
    if d < 3 or (solid and d > 3):
        needed = (
            "--view 3d needs three features" if solid else "--view needs three features or more"
        )
        raise InputError(f"{needed}; these points have {d:,}.")
    if solid or args.view == "w":
        return scene.but(axes=None, solid=solid, view=None)
    places = {str(i + 1): i for i in range(d)} | {name: i for i, name in enumerate(features)}
    if len(words) != 2 or len(axes := {places.get(word) for word in words}) < 2 or None in axes:
        raise InputError(
            f"--view takes w, 3d, or two features, by number from 1 to {d:,} or by name: "
            f"{listed(features)}."
        )
    return scene.but(axes=tuple(places[word] for word in words), solid=False, view=None)


def asked_points(scene: Scene, args: Namespace) -> Floats:
    """Those of --predict, in the file's own units."""
    names = scene.data.features
    # One feature is printed as (x, 0), so it can be given in that way too.
    typed = [c[:1] if len(names) == 1 and c[1:] == ("0",) else c for c in args.predict]
    return np.array([typed_point(names, cells) for cells in typed]).reshape(-1, len(names))


def idle_options(scene: Scene, args: Namespace) -> list[str]:
    """A warning for each option that was given and makes no difference."""
    kernel = scene.model.kernel
    used = _OF_PHI if kernel.name == "transform" else kernel.family.parameters
    idle = [
        f"--{key} has no effect on the {kernel.name} kernel; see --kernel."
        for key in KERNEL_PARAMETERS
        if getattr(args, key) is not None and key not in used
    ]
    if scene.model.hard and (args.loss or args.class_weight):
        idle.append("--loss and --class-weight price slack, and a hard margin has none.")
    return idle


def in_the_plane(scene: Scene) -> Scene:
    """One feature, with a second that is 0 everywhere."""
    data, old = scene.data, scene.data.scaling
    return scene.but(
        X=np.column_stack([data.X, np.zeros(len(data))]),
        features=(*data.features, "x₂"),
        scaling=old and Scaling((*old.mean, 0), (*old.deviation, 1)),
        saved_boundaries=(),
    )


def _variant(scene: Scene, args: Namespace) -> dict[str, Any]:
    given = {key: value for key in ("loss", "multiclass") if (value := getattr(args, key))}
    if args.no_bias:
        given["bias"] = False
    if args.class_weight == "balanced":
        given["balanced"] = True
    elif args.class_weight:
        if len(scene.class_pairs) > 1:
            raise InputError("Two weights are for two classes. For more, use “balanced”.")
        given |= {"class_weights": args.class_weight, "balanced": False}
    return given


def _with_kernel(scene: Scene, args: Namespace) -> Scene:
    given = {key: value for key in KERNEL_PARAMETERS if (value := getattr(args, key)) is not None}
    if given.get("gamma") == SCALE:
        given["gamma"] = scale_gamma(scene.data, scene.model)
    kernel = replace(scene.model.kernel, name=args.kernel or scene.model.kernel.name, **given)
    # --z1 and --z2 see a single feature as a plane with x2 = 0.
    flat = kernel.name == "transform" and len(scene.data.features) == 1 and args.phi is None
    if flat and any(parse_formula(text).columns == 2 for text in kernel.coordinates):
        scene = in_the_plane(scene)
    return scene.but(kernel=kernel)
