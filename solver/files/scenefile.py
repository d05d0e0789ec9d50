"""Saves and loads .marginlab files: a scene (data, model and display settings) as versioned JSON.

Each setting is a key. The data rows are under “points”, and the saved boundaries under “pins”.
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import match_key, quoted
from marginlab.solver.kinds import types_for
from marginlab.solver.scene.data import SIGN_NAMES, Data, Use, default_feature_names
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.recipes import SHAPES
from marginlab.solver.scene.scaling import Scaling
from marginlab.solver.scene.scene import MAX_SAVED_BOUNDARIES, DisplayNames, SavedBoundary, Scene
from marginlab.solver.tasks import REGRESSION, UNLABELLED

from .atomic import write_atomically
from .dataclass_json import checked_list, checked_type, fields_from_json, from_json, to_json
from .limits import as_input_error, first_bytes, read_bytes
from .reading import errors_name_file

EXTENSION = ".marginlab"
FORMAT = "marginlab"
FORMAT_VERSION = 3

_PER_ROW_FIELDS = ("X", "labels", "uses", "targets", "unscaled")
_SCENE_START = r'\A\s*\{\s*("|\}|\Z)|\{\s*"format"\s*:\s*"marginlab'


def scene_to_json(scene: Scene, points: bool = True) -> dict[str, Any]:
    """The scene as a JSON object. With `points` off, the caller saves `points_array` itself."""
    pins = [
        {"label": saved.label, **to_json(saved.scene.model), **to_json(saved.scene.display)}
        | ({} if saved.scene.data.same_as(scene.data) else _data_to_json(saved.scene.data))
        for saved in scene.saved_boundaries
    ]
    head = {"format": FORMAT, "version": FORMAT_VERSION}
    settings = to_json(scene.model) | to_json(scene.display) | {"pins": pins}
    return head | settings | _data_to_json(scene.data, points)


def scene_from_json(given: object, points: Floats | None = None) -> Scene:
    """The scene of a JSON object of any version. Only its points are required."""
    if not isinstance(given, dict) or given.get("format", FORMAT) != FORMAT:
        raise InputError(f"This is not a MarginLab scene: its “format” is not “{FORMAT}”.")
    check_version(version := given.get("version", 1), FORMAT_VERSION)
    if "points" not in given and points is None:
        raise InputError("This is not a MarginLab scene: it has no “points”.")
    if version == 1:
        given = _from_version_1(given)
    data = _data_from_json(given, points)
    saved_boundaries = []
    for saved in checked_list(given.get("pins") or [], dict, "pins")[: MAX_SAVED_BOUNDARIES + 1]:
        own = _data_from_json(saved) if "points" in saved else data  # else it shares the scene's
        settings = saved if "points" in saved else saved | {"scaling": given.get("scaling")}
        label = checked_type(saved.get("label"), str, "pins.label")
        saved_boundaries.append(SavedBoundary(label, _scene_with_settings(settings, own)))
    return _scene_with_settings(given, data).but(saved_boundaries=tuple(saved_boundaries))


def points_array(data: Data) -> Floats:
    """Each row's features in the file's units, and then its label: its target, ±1 for two classes,
    or else its class's code. A new point's label is NaN."""
    codes = 2.0 * data.labels - 1 if len(data.classes) == 2 else data.labels
    labels = np.where(data.labels == UNLABELLED, np.nan, codes)
    return np.column_stack([data.in_file_units, labels if data.targets is None else data.targets])


def scene_text(scene: Scene) -> str:
    """The file's text, with a setting or a point to a line. Floats keep every bit."""
    given = scene_to_json(scene)
    points = ",".join(f"\n    {point!r}" for point in given.pop("points")).replace("None", "null")
    lines = (f'  "{key}": {json.dumps(given[key], ensure_ascii=False)},\n' for key in given)
    return f'{{\n{"".join(lines)}  "points": [{points}\n  ]\n}}\n'


def save_scene(scene: Scene, path: str | Path) -> None:
    write_atomically(path, scene_text(scene).encode(errors="replace"))


def load_scene(path: str | Path) -> Scene:
    with errors_name_file(path):
        return scene_from_json(read_json(path))


def is_scene_file(path: str | Path) -> bool:
    """Whether `load_scene` is the one to open it, or to say what is wrong with it."""
    return bool(re.search(_SCENE_START, json_start(path)))


def json_start(path: str | Path) -> str:
    """The file's first lines, as `read_json` would see them."""
    start = first_bytes(path)
    return start.decode(json.detect_encoding(start), errors="ignore")


def read_json(path: str | Path) -> object:
    content = read_bytes(Path(path))
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise InputError("The file is damaged or cut short, or it is not UTF-8 text.") from None
    except (ValueError, RecursionError) as error:
        hint = " A backslash is written twice." if "escape" in str(error) else ""
        raise InputError(f"The file is damaged or cut short ({error}).{hint}") from None


def check_version(value: object, newest: int) -> None:
    version = checked_type(value, int, "version")
    if version > newest:
        raise InputError(
            f"It is in format version {version}, from a newer MarginLab; this one reads "
            f"up to version {newest}. Update MarginLab to open it."
        )
    if version < 1:
        raise InputError(f"There is no format version {version}.")


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """The same scene with the keys of version 2. Version 1 had two features and two classes, two
    formulas for Φ, and two switches among its overlays."""
    new = {key: value for key, value in old.items() if value is not None or key == "points"}
    if "names" in new:
        names = from_json(new.pop("names"), DisplayNames, "names")
        new |= {"features": [names.x1, names.x2], "classes": [names.negative, names.positive]}
    kernel = checked_type(new.get("kernel", {}), dict, "kernel")
    if "z1" in kernel or "z2" in kernel:
        phi = (checked_type(kernel.get(f"z{i}", f"x{i}^2"), str, f"kernel.z{i}") for i in (1, 2))
        new["kernel"] = kernel | {"phi": "; ".join(phi)}
    overlays = checked_list(new.get("overlays", []), str, "overlays")
    if "reveal" in overlays:
        new["revealed"] = True
    if "no_legend" in overlays:
        new["hidden"] = ["legend"]
    return new | {"overlays": [name for name in overlays if name not in ("reveal", "no_legend")]}


def _scene_with_settings(given: dict[str, Any], data: Data) -> Scene:
    model = Model(**fields_from_json(Model, {"type": types_for(data.task)[0]} | given))
    display = Display(**fields_from_json(Display, given))
    if given.get("scaling") and data.scaling:
        formula = _formula_in_file_units(display.own_formula, data.scaling)
        display = replace(display, own_formula=formula)
    return Scene(data, model, display)


def _formula_in_file_units(formula: str, scaling: Scaling) -> str:
    """The user's formula in the file's units. Up to version 2, it was in standardised ones."""

    def standardised(variable: re.Match[str]) -> str:
        i = int(match_key(variable[1]) or 1) - 1
        if not 0 <= i < len(scaling.mean):
            return variable[0]
        return f"((x{i + 1}{-scaling.mean[i]:+.12g})/{scaling.std[i]:.12g})"

    return re.sub(r"(?i)(?<![a-z])x_?([0-9₀-₉]{0,5})", standardised, formula)


def _data_to_json(data: Data, points: bool = True) -> dict[str, Any]:
    given = to_json(data, _PER_ROW_FIELDS) | {"test": (data.rows_for(Use.TEST) + 1).tolist()}
    if points:
        given["points"] = points_array(data).tolist()
        number = float if data.task.has_targets else int
        for point in given["points"]:
            point[-1] = number(point[-1]) if point[-1] == point[-1] else None
    return given


def _data_from_json(given: dict[str, Any], table: Floats | None = None) -> Data:
    rest = fields_from_json(Data, {key: given[key] for key in given.keys() - _PER_ROW_FIELDS})
    if (recipe := rest.get("recipe")) and recipe.shape not in SHAPES:
        raise InputError(f"“recipe.shape” must be one of {', '.join(SHAPES)}.")
    if table is None:
        table = _points_from_json(given["points"], rest.get("features"))
    rest.setdefault("features", default_feature_names(table.shape[1] - 1))

    count, labels = len(rest.get("classes", SIGN_NAMES)), table[:, -1]
    if rest.get("task") is REGRESSION:
        rest["targets"], labels = labels, np.where(np.isnan(labels), np.nan, 1)
    known, is_new = [-1, 1] if count == 2 else list(range(count)), np.isnan(labels)
    if (wrong := ~(np.isin(labels, known) | is_new)).any():
        n, allowed = wrong.argmax(), "±1" if count == 2 else f"0–{count - 1}"
        raise InputError(f"Point {n + 1} has the label {labels[n]:g}. Labels must be {allowed}.")
    uses = np.where(is_new, Use.NEW_POINT, Use.TRAINING)
    for number in checked_list(given.get("test") or [], int, "test"):
        if not 1 <= number <= len(uses) or is_new[number - 1]:
            raise InputError(f"“test” must list points that have a label, not {number:.6g}.")
        uses[number - 1] = Use.TEST
    codes = np.where(is_new, UNLABELLED, np.searchsorted(known, labels))
    if (schema := rest.get("schema")) and schema.feature_count != table.shape[1] - 1:
        raise InputError(
            f"“schema” gives {schema.feature_count} features, which the points do not have."
        )
    if (old := given.get("scaling")) is not None:  # up to version 2, with standardised points
        old = checked_type(old, dict, "scaling")
        rest["scaling"] = from_json(old | {"std": old.get("deviation")}, Scaling, "scaling")
        return Data(table[:, :-1], codes, uses, **rest)
    scaling = rest.pop("scaling", None)
    data = Data(table[:, :-1], codes, uses, **rest)
    if scaling and len(scaling.mean) != len(data.features):
        raise InputError("“standardization” needs a mean and a std for each feature.")
    return data.with_scaling(scaling)


def _points_from_json(value: object, features: tuple[str, ...] | None) -> Floats:
    """The array that `points_array` gave. Without `features`, the first point sets its width."""
    points = checked_type(value, list, "points")
    d = max(len(points[0]) - 1, 1) if points and type(points[0]) is list else 2
    d = d if features is None else len(features)
    for number, point in enumerate(points, 1):
        if not (
            type(point) is list
            and len(point) == d + 1
            and {*map(type, point[:-1] if point[-1] is None else point)} <= {int, float}
            and point[-1] == point[-1]  # only null, and not NaN, marks a new point
        ):
            shape = {1: "[x1, y]", 2: "[x1, x2, y]"}.get(d, f"[x1, …, x{d}, y]")
            raise InputError(f"Point {number} must be {shape}, not {quoted(json.dumps(point))}.")
    with as_input_error("A point has a number that is far too large.", OverflowError):
        return np.array(points, np.float64).reshape(-1, d + 1)
