"""Converts dataclasses to and from JSON by their type hints, and names any wrong value."""

import json
import math
from collections.abc import Collection
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.tasks import TASKS, LearningTask

_WRONG_TYPE = {
    bool: "“{}” must be true or false, not {}.",
    int: "“{}” must be a whole number, not {}.",
    float: "“{}” must be a finite number, not {}.",
    str: "“{}” must be text, not {}.",
    list: "“{}” must be a list, not {}.",
    dict: "“{}” must be an object, not {}.",
}


def to_json(record: Any, leave_out: Collection[str] = ()) -> dict[str, Any]:
    """The dataclass as a JSON object, without the fields in `leave_out`."""
    kept = (each for each in _field_keys_and_types(record.__class__) if each[0] not in leave_out)
    return {key: _json_value(getattr(record, name), hint) for name, key, hint in kept}


def fields_from_json(kind: type, given: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The given fields' values, by name. A null is the default, unless the field can be None."""
    return {
        name: from_json(given[key], hint, prefix + key)
        for name, key, hint in _field_keys_and_types(kind)
        if key in given and (given[key] is not None or NoneType in get_args(hint))
    }


def from_json(value: Any, hint: Any, name: str) -> Any:
    """The JSON value as the type `hint`. `name` is its key, for an error message."""
    if value is None and NoneType in get_args(hint):
        return None
    hint = _without_none(hint)
    if is_dataclass(hint) and isinstance(hint, type):
        found = fields_from_json(hint, checked_type(value, dict, name), f"{name}.")
        for each in fields(hint):
            if each.name not in found and each.default is each.default_factory is MISSING:
                raise InputError(f"“{name}” has no “{each.name}”.")
        return hint(**found)
    if (container := get_origin(hint)) in (tuple, frozenset):
        items = checked_type(value, list, name)
        if len(hints := _item_hints(hint, len(items))) != len(items):
            raise InputError(f"“{name}” must be a list of {len(hints)}, not of {len(items)}.")
        return container(from_json(item, hints[i], f"{name}[{i}]") for i, item in enumerate(items))
    if hint is LearningTask or issubclass(hint, Enum):
        choices = TASKS if hint is LearningTask else {member.value: member for member in hint}
        if value not in list(choices):  # a list, as the value may not be hashable
            raise InputError(f"“{name}” must be one of {', '.join(map(str, choices))}.")
        return choices[value]
    return checked_type(value, hint, name)


def checked_type(value: object, kind: type, name: str) -> Any:
    """The value, which must be of this JSON type. 2 and 2.0 can stand for each other."""
    if kind in (int, float) and type(value) is int and abs(value) >= 10**308:
        raise InputError(f"“{name}” is far too large: it has {len(str(abs(value)))} digits.")
    if kind is float and type(value) is int:
        value = float(value)
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(_WRONG_TYPE[kind].format(name, quoted(json.dumps(value))))
    # JSON can spell half of a character, which nothing could print.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def checked_keys(
    data: dict[str, Any], name: str, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The object without its nulls. An unknown key is refused, or the next save would lose it."""
    known = required + optional
    if unknown := [quoted(key) for key in data if key not in known]:
        raise InputError(f"“{name}” has {unknown[0]}, which is not one of {', '.join(known)}.")
    if missing := [key for key in required if data.get(key) is None]:
        raise InputError(f"“{name}” has no “{missing[0]}”.")
    return {key: value for key, value in data.items() if value is not None}


def checked_list(value: object, kind: type, name: str) -> list[Any]:
    items = checked_type(value, list, name)
    return [checked_type(item, kind, f"{name}[{i}]") for i, item in enumerate(items)]


def _json_value(value: Any, hint: Any) -> Any:
    """The value as JSON can hold it, with Python's own numbers in place of numpy's."""
    if value is None:
        return None
    if is_dataclass(hint := _without_none(hint)):
        return to_json(value)
    if (container := get_origin(hint)) in (tuple, frozenset):
        items = sorted(value) if container is frozenset else value
        return list(map(_json_value, items, _item_hints(hint, len(items))))
    if hint is LearningTask:
        return value.identifier
    return value.value if isinstance(value, Enum) else hint(value)


@cache
def _field_keys_and_types(kind: type) -> list[tuple[str, str, Any]]:
    """Each field's name, its key in a file, and its type. A field's metadata may give the key."""
    hints = get_type_hints(kind)
    return [(f.name, f.metadata.get("key", f.name), hints[f.name]) for f in fields(kind)]


def _without_none(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        (hint,) = (option for option in get_args(hint) if option is not NoneType)
    return hint


def _item_hints(hint: Any, count: int) -> tuple[Any, ...]:
    hints = get_args(hint)
    return hints[:1] * count if get_origin(hint) is frozenset or hints[-1] is ... else hints
