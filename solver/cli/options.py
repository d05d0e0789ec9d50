"""Applies the parsed command-line options, such as --C, --kernel and --test-size, to a `Scene`,
which holds the data, the model's settings and what the plot shows."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import comma_list
from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import ImportChoice
from marginlab.solver.files.schema_matching import class_code, point_from_cells
from marginlab.solver.kernels import Kernel
from marginlab.solver.kinds import KINDS
from marginlab.solver.learning.param_grid import SCALE
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.model_edits import with_weights_by_class
from marginlab.solver.scene.scene import Scene

KERNEL_PARAMETERS = ("degree", "gamma", "coef0", "phi", "formula")
_TABLE_OPTIONS = ("sheet", "encoding", "features", "label", "labels")


def import_choice_from(args: Namespace) -> ImportChoice:
    """The options that choose columns and classes. With --labels, --label is in that file."""
    label, task = None if args.labels else args.label, KINDS[args.type or Model.type].task
    classes = args.positive, args.negative
    return ImportChoice(args.features, label, *classes, args.standardize, task, args.threshold)


def import_source_from(args: Namespace) -> ImportSource:
    files = (args.labels, args.test, args.test_labels)
    return ImportSource(args.file or "", *files, args.label, args.sheet, args.encoding)


def apply_data_options(scene: Scene, args: Namespace) -> tuple[Scene, list[str]]:
    """A saved scene with its test file and standardisation as the options say; and warnings."""
    for key in (*_TABLE_OPTIONS, "positive", "negative", "threshold"):
        if getattr(args, key) not in (None, ""):
            raise InputError(f"--{key} is for data files; a scene has its points already.")
    if args.type:  # a one-class SVM needs no labels in the test file either
        scene = scene.with_type(args.type)
    data, warnings = import_source_from(args).with_test_file(scene.data)
    return scene.with_data(data.standardized() if args.standardize else data), list(warnings)


def apply_model_options(scene: Scene, args: Namespace) -> Scene:
    """The scene with its own settings, except those that an option overrides."""
    if args.type:
        scene = scene.with_type(args.type)
    if args.test_size is not None:
        if args.test:
            raise InputError("Give either --test or --test-size, as there is only one test set.")
        scene = scene.with_data(with_random_test_set(scene.data, args.test_size, args.seed))
    if args.hard:
        scene = scene.but(hard=True)
    elif args.C is not None:
        scene = scene.with_C(args.C)
    formulation = args.formulation or scene.model.formulation
    method = args.method or scene.model.method
    # SMO solves only the dual. Where an option and the scene clash over that, the option wins.
    if (formulation, method) == ("primal", "smo"):
        formulation, method = args.formulation or "dual", args.method
    scene = scene.but(formulation=formulation, method=method, **_model_changes(scene, args))
    if isinstance(args.class_weight, dict):
        weights = {class_code(scene.data, name): w for name, w in args.class_weight.items()}
        scene = with_weights_by_class(scene, weights)
    if points := [point_from_cells(scene.data, cells) for cells in args.predict]:
        no_label = scene.data.task.missing_label
        data = scene.data.with_points(points, no_label, Use.NEW_POINT, file_units=True)
        scene = scene.but(data=data)
    return _with_kernel(scene, args)


def apply_view_options(scene: Scene, args: Namespace) -> Scene:
    """The scene with --view and --caption applied. --view gives features by name or by number."""
    scene, features = scene.but(caption=args.caption or scene.display.caption), scene.data.features
    if args.view is None:
        return scene
    words, d = [word.strip() for word in args.view.split(",")], len(features)
    solid = args.view.lower() == "3d"
    if solid and d != 3:
        raise InputError(f"--view 3d needs three features; these points have {d:,}.")
    if d < 3:
        raise InputError(f"--view needs three features or more; these points have {d:,}.")
    if solid or args.view == "w":
        return scene.but(axes=None, solid=solid, view=None)
    places = {str(i + 1): i for i in range(d)} | {name: i for i, name in enumerate(features)}
    if len(words) != 2 or len(axes := {places.get(word) for word in words}) < 2 or None in axes:
        raise InputError(
            f"--view takes w, 3d, or two features, by number from 1 to {d:,} or by name: "
            f"{comma_list(features)}."
        )
    return scene.but(axes=tuple(places[word] for word in words), solid=False, view=None)


def unused_option_warnings(scene: Scene, args: Namespace) -> list[str]:
    """A warning for each option that was given and makes no difference."""
    model, kernel, idle = scene.model, scene.model.kernel, []
    used = ("phi",) if kernel.name == "transform" else kernel.family.parameters
    for key in _given(args, *KERNEL_PARAMETERS, "C", "epsilon", "nu"):
        if key in KERNEL_PARAMETERS and key not in used:
            idle.append(f"--{key} has no effect on the {kernel.name} kernel; see --kernel.")
        elif key not in KERNEL_PARAMETERS and not model.offers(key):
            idle.append(f"--{key} has no effect on {model.type}; see --type.")
    if model.hard and (args.loss or args.class_weight):
        idle.append("--loss and --class-weight have no effect, as a hard margin has no slack.")
    return idle


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    """The values of those of these options that the user gave."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _model_changes(scene: Scene, args: Namespace) -> dict[str, Any]:
    """The model's settings that --loss, --no-bias, --class-weight and the like change."""
    given = _given(args, "loss", "multiclass", "epsilon", "nu")
    if args.no_bias:
        given["bias"] = False
    if args.class_weight and not scene.model.offers("class_weights"):
        raise InputError(f"In {scene.data.task.title}, there are no classes to give weights to.")
    if args.class_weight == "balanced":
        given["balanced"] = True
    elif isinstance(args.class_weight, tuple):
        if len(scene.class_pairs) > 1:
            raise InputError("Two weights are for two classes. For more, name them: A=1,B=5,C=2.")
        given |= {"class_weights": args.class_weight, "balanced": False}
    return given


def _with_kernel(scene: Scene, args: Namespace) -> Scene:
    given = _given(args, *KERNEL_PARAMETERS)
    if given.get("gamma") == SCALE:
        given["gamma"] = scene.model.scale_gamma(scene.data)
    kernel = replace(scene.model.kernel, name=args.kernel or scene.model.kernel.name, **given)
    if kernel.name == "transform" and len(scene.data.features) == 1 and kernel.phi == Kernel.phi:
        kernel = replace(kernel, phi="x1^2")  # the default squares each feature
    return scene.but(kernel=kernel)
