"""The .marginlab file: a scene as readable, versioned JSON."""

import json
import math
import re
from dataclasses import MISSING, asdict, fields, replace
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.examples import SHAPES
from marginlab.solver.scene.scene import Names, Recipe, Scene, View

from .atomic import write_atomically
from .cells import quoted
from .limits import read_bytes
from .reading import naming

EXTENSION = ".marginlab"
FORMAT = "marginlab"
FORMAT_VERSION = 1

Record = TypeVar("Record", Kernel, Names, Recipe, View)

_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a finite number",
    str: "text",
    list: "a list",
    dict: "an object",
}
_SCENE_START = r'\A\s*\{\s*("|\}|\Z)|\{\s*"format"\s*:\s*"marginlab'
_MAX_EXTENT = 1e100
_MAX_JITTER = 10


def scene_to_json(scene: Scene) -> dict[str, Any]:
    points = zip(scene.X.tolist(), scene.y.tolist(), strict=True)
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "hard": bool(scene.hard),
        "C": scene.C,
        "formulation": scene.formulation,
        "method": scene.method,
        "kernel": _kernel_to_json(scene.kernel),
        "names": _record_to_json(scene.names),
        "overlays": sorted(scene.overlays),
        "own_line": None if scene.own_line is None else [float(v) for v in scene.own_line],
        "jitter": float(scene.jitter),
        "recipe": scene.recipe and _record_to_json(scene.recipe),
        "view": scene.view and _record_to_json(scene.view),
        "points": [[x1, x2, int(y)] for (x1, x2), y in points],
    }


def scene_from_json(data: object) -> Scene:
    """Only "points" must be present."""
    if not isinstance(data, dict) or data.get("format", FORMAT) != FORMAT:
        raise InputError(f"This is not a MarginLab scene: its “format” is not “{FORMAT}”.")
    check_version(data.get("version", FORMAT_VERSION), FORMAT_VERSION, "scene")
    if "points" not in data:
        raise InputError("This is not a MarginLab scene: it has no “points”.")

    given = {key: value for key, value in data.items() if value is not None}
    settings: dict[str, Any] = {}
    for key, kind in (("hard", bool), ("C", float), ("formulation", str), ("method", str)):
        if key in given:
            settings[key] = typed(given[key], kind, key)
    readers = {
        "kernel": _kernel,
        "names": lambda value: _record(Names, value),
        "overlays": lambda value: frozenset(list_of(value, str, "overlays")),
        "own_line": _own_line,
        "jitter": _jitter,
        "recipe": _recipe,
        "view": _view,
    }
    settings |= {key: read(given[key]) for key, read in readers.items() if key in given}
    points = _points(data["points"])
    return Scene(points[:, :2], points[:, 2], **settings)


def scene_text(scene: Scene) -> str:
    """One setting or one point to a line. A float's repr reads back as the same bits."""
    data = scene_to_json(scene)
    points = ",".join(f"\n    {point!r}" for point in data.pop("points"))
    settings = "".join(
        f'  "{key}": {json.dumps(value, ensure_ascii=False)},\n' for key, value in data.items()
    )
    return f'{{\n{settings}  "points": [{points}\n  ]\n}}\n'


def save_scene(scene: Scene, path: str | Path) -> None:
    write_atomically(path, scene_text(scene).encode(errors="replace"))


def load_scene(path: str | Path) -> Scene:
    with naming(path):
        return scene_from_json(read_json(path, "scene"))


def is_scene_file(path: str | Path) -> bool:
    """Whether `load_scene` is the one to open it, or to say what is wrong with it."""
    return bool(re.search(_SCENE_START, json_start(path)))


def json_start(path: str | Path) -> str:
    """The file's first lines, as `read_json` would see them."""
    try:
        if not Path(path).is_file():  # a look into a pipe would use up its start
            return ""
        with Path(path).open("rb") as file:
            start = file.read(2048)
    except OSError:
        return ""
    return start.decode(json.detect_encoding(start), errors="ignore")


def read_json(path: str | Path, kind: str) -> object:
    content = read_bytes(Path(path))
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise InputError(f"The {kind} is damaged or cut short, or it is not UTF-8 text.") from None
    except (ValueError, RecursionError) as error:
        hint = " A backslash is written twice." if "escape" in str(error) else ""
        raise InputError(f"The {kind} is damaged or cut short ({error}).{hint}") from None


def check_version(value: object, newest: int, kind: str) -> None:
    version = typed(value, int, "version")
    if version > newest:
        raise InputError(
            f"The {kind} is in format version {version}, from a newer MarginLab; this one reads "
            f"up to version {newest}. Update MarginLab to open it."
        )
    if version < 1:
        raise InputError(f"There is no format version {version}.")


def _record_to_json(record: Record) -> dict[str, Any]:
    """With plain Python values in place of numpy's."""
    kinds = get_type_hints(type(record))
    return {key: kinds[key](value) for key, value in asdict(record).items()}


def _kernel_to_json(kernel: Kernel) -> dict[str, Any]:
    record = _record_to_json(kernel)
    if kernel.formula == Kernel.formula:
        del record["formula"]
    if len(kernel.coordinates) == 2:
        del record["phi"]
        record |= {"z1": kernel.z1, "z2": kernel.z2}
    return record


def _kernel(value: object) -> Kernel:
    given = typed(value, dict, "kernel")
    pair = {key: typed(given[key], str, f"kernel.{key}") for key in ("z1", "z2") if key in given}
    return replace(_record(Kernel, given), **pair)


def typed(value: object, kind: type, name: str) -> Any:
    if kind in (int, float) and type(value) is int and abs(value) >= 10**308:
        raise InputError(f"“{name}” is far too large: it has {len(str(abs(value)))} digits.")
    if kind is float and type(value) is int:
        value = float(value)
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"“{name}” must be {_KINDS[kind]}, not {quoted(json.dumps(value))}.")
    # JSON can spell half of a character, which nothing could print.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def list_of(value: object, kind: type, name: str) -> list[Any]:
    return [typed(item, kind, f"{name}[{i}]") for i, item in enumerate(typed(value, list, name))]


def _record(cls: type[Record], value: object) -> Record:
    name = cls.__name__.lower()
    given, kinds, arguments = typed(value, dict, name), get_type_hints(cls), {}
    for field in fields(cls):
        key = field.name
        if key in given:
            arguments[key] = typed(given[key], kinds[key], f"{name}.{key}")
        elif field.default is MISSING:
            raise InputError(f"“{name}” has no “{key}”.")
    return cls(**arguments)


def _points(value: object) -> Floats:
    points = typed(value, list, "points")
    for number, point in enumerate(points, 1):
        if type(point) is not list or len(point) != 3 or not {*map(type, point)} <= {int, float}:
            raise InputError(
                f"Point {number} must be [x1, x2, y], not {quoted(json.dumps(point))}."
            )
    try:
        return np.array(points, np.float64).reshape(-1, 3)
    except OverflowError:
        raise InputError("A point has a number that is far too large.") from None


def _own_line(value: object) -> tuple[float, ...]:
    line = list_of(value, float, "own_line")
    if len(line) != 3 or max(map(abs, line)) > _MAX_EXTENT:
        raise InputError(f"“own_line” must be [w1, w2, b], each up to {_MAX_EXTENT:g} in size.")
    return tuple(line)


def _jitter(value: object) -> float:
    jitter: float = typed(value, float, "jitter")
    if not 0 <= jitter <= _MAX_JITTER:
        raise InputError(f"“jitter” must be from 0 to {_MAX_JITTER}.")
    return jitter


def _recipe(value: object) -> Recipe:
    recipe = _record(Recipe, value)
    if recipe.shape not in SHAPES:
        raise InputError(f"“recipe.shape” must be one of {', '.join(SHAPES)}.")
    if not (2 <= recipe.size <= MAX_POINTS and 0 <= recipe.noise <= 1e6 and recipe.seed >= 0):
        raise InputError(
            f"“recipe” needs a size from 2 to {MAX_POINTS:,}, noise from 0 to 1,000,000 "
            "and a seed of 0 or more."
        )
    return recipe


def _view(value: object) -> View:
    view = _record(View, value)
    for low, high in ((view.left, view.right), (view.bottom, view.top)):
        if not -_MAX_EXTENT <= low < high <= _MAX_EXTENT:
            raise InputError(
                f"“view” needs left < right and bottom < top, each up to {_MAX_EXTENT:g} in size."
            )
    return view
