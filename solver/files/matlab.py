"""MATLAB's .mat files, and the text that Octave's `save` writes under the same extension."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .cells import tidy, to_numbers
from .dataset import DataColumn, Dataset, listed
from .limits import MAX_BYTES, MAX_CELLS, check_bytes, check_shape
from .vocabulary import is_label_name

Variables = dict[str, NDArray[Any]]

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _CHAR, _SPARSE, _NUMERIC = 1, 2, 4, 5, range(6, 16)
_DAMAGED = "The MATLAB file is damaged or cut short."


def is_matlab(data: bytes) -> bool:
    return data.startswith(b"MATLAB") and b"MAT-file" in data[:30]


def read_matlab(data: bytes) -> Dataset:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's format 7.3 cannot be read. Save the file again with -v7.")
    from scipy.io import loadmat

    try:
        with warnings.catch_warnings(action="ignore"):
            file: Any = io.BytesIO(_plain_variables(data))
            loaded = {n: v for n, v in loadmat(file).items() if not n.startswith("__")}
            variables = dict(_tables(loaded.items()))
    except InputError:
        raise
    except Exception:  # scipy raises whatever a damaged file runs into
        raise InputError(_DAMAGED) from None
    return _from_variables(variables)


def is_octave(text: list[str]) -> bool:
    return text[0].startswith("# Created by Octave")


def read_octave(text: list[str]) -> Dataset:
    variables = {}
    for block in re.split(r"^# name: ", "\n".join(text), flags=re.MULTILINE)[1:]:
        name, *lines = block.split("\n")
        if lines and re.fullmatch(r"# type: (bool )?matrix", lines[0].strip()):
            check_shape(len(lines), spare=10)
            rows = [line.split() for line in lines if line.strip() and line[0] != "#"]
            if len(set(map(len, rows))) == 1:
                variables[tidy(name)] = np.array([to_numbers(row) for row in rows])
    return _from_variables(variables)


def _plain_variables(data: bytes) -> bytes:
    """The file unpacked, with only its sound arrays, cell arrays and structures.

    scipy trusts the sizes and type codes that it reads, and a wrong one can crash the process.
    """
    order = "<" if data[_HEADER - 2 : _HEADER] == b"IM" else ">"
    kept, room = [data[:_HEADER]], MAX_BYTES
    for kind, body in _elements(data[_HEADER:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            room -= len(unpacked)
            check_bytes(MAX_BYTES - room, "Unpacked, the file")
            [(kind, body)] = _elements(unpacked, order)
        if kind == _MATRIX and _is_plain(body, order):
            kept += [struct.pack(order + "II", kind, len(body)), body]
    return b"".join(kept)


def _elements(data: bytes, order: str) -> list[tuple[int, bytes]]:
    """Each element's type and content."""
    elements, place = [], 0
    while place < len(data):
        kind, size = struct.unpack_from(order + "II", data, place)
        if kind >> 16:  # up to four bytes are packed into the tag itself
            kind, size, start, step = kind & 0xFFFF, kind >> 16, place + 4, 8
        else:
            start, step = place + 8, 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if not kind or start + size > min(len(data), place + step):
            raise InputError(_DAMAGED)
        elements.append((kind, data[start : start + size]))
        place += step
    return elements


def _is_plain(matrix: bytes, order: str) -> bool:
    """Whether it holds real numbers or text, rather than an object or a function."""
    if not matrix:
        return True
    (_, flags), (_, dimensions), _name, *parts = _elements(matrix, order)
    flag, _ = struct.unpack(order + "II", flags)
    kind, is_complex = flag & 0xFF, flag & 0x800
    if is_complex or kind not in (_CELL, _STRUCT, _CHAR, _SPARSE, *_NUMERIC):
        return False
    size = math.prod(struct.unpack(f"{order}{len(dimensions) // 4}I", dimensions))
    if size > MAX_CELLS:
        raise InputError(f"A variable has {size:,} cells; the limit is {MAX_CELLS:,}.")
    if kind == _STRUCT:
        (_, name_length), (_, field_names), *parts = parts
        size *= len(field_names) // struct.unpack(order + "I", name_length)[0]
    nested = kind in (_CELL, _STRUCT)
    count, allowed = (size, {_MATRIX}) if nested else (3 if kind == _SPARSE else 1, _VALUE_TYPES)
    if len(dimensions) < 8 or len(parts) != count or any(t not in allowed for t, _ in parts):
        raise InputError(_DAMAGED)
    return not nested or all(_is_plain(body, order) for _, body in parts)


def _tables(variables: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, NDArray[Any]]]:
    """A structure's fields count as variables."""
    for name, value in variables:
        if not value.dtype.names:
            yield name, _as_table(value)
        elif value.size == 1:
            fields = dict(_tables(zip(value.dtype.names, value.item(), strict=True)))
            yield from ((f"{name}.{field}", table) for field, table in fields.items())


def _as_table(value: Any) -> NDArray[Any]:
    """Floats or text, in two dimensions where the variable has no more."""
    if hasattr(value, "toarray"):
        value.check_format(full_check=True)
        value = value.toarray()
    if value.dtype == object:
        if any(np.size(cell) > 1 for cell in value.flat):
            return np.empty((0, 0))
        cells = [str(cell.item()) if np.size(cell) else "" for cell in value.flat]
        value = np.reshape(np.array(cells, object), value.shape)
    # Labels are often uint8, where arithmetic wraps round.
    return np.atleast_2d(value if value.dtype.kind in "UO" else value.astype(np.float64))


def _from_variables(variables: Variables) -> Dataset:
    variables = {name: v for name, v in variables.items() if v.ndim == 2 and v.size > 1}
    if not variables:
        raise InputError("The file holds no matrix of numbers. Save the points as X and y.")
    tables = _choose_variables(variables)
    columns: list[DataColumn] = []
    label = None
    for name, table in tables.items():
        check_shape(*table.shape)
        if table.shape[1] == 1 and _is_label(name, tables):
            label = len(columns)
        for i, cells in enumerate(table.T, 1):
            title = tidy(_field(name)) + (str(i) if table.shape[1] > 1 else "")
            columns.append(DataColumn(title, cells if cells.dtype.kind == "f" else cells.tolist()))
    unused = [tidy(name) for name in variables if name not in tables]
    note = f"Read the variables {listed([*map(tidy, tables)])}, and left out {listed(unused)}."
    rows = range(1, len(columns[0].cells) + 1)
    return Dataset(columns, rows, "row", (note,) if unused else (), label)


def _choose_variables(variables: Variables) -> Variables:
    """The points' matrix and the vectors that go with it, each with one row for each point."""

    def precedence(name: str) -> tuple[bool, bool, bool, int]:
        value = variables[name]
        return (
            min(value.shape) > 1,
            _field(name).lower() == "x",
            "train" in name.lower(),
            value.size,
        )

    main = max(variables, key=precedence)
    X = variables[main]
    vectors = {
        name: value.reshape(-1, 1)
        for name, value in variables.items()
        if name != main and min(value.shape) == 1 and value.size in X.shape
    }
    # X goes with y, and Xval with yval.
    partner = main.removesuffix(_field(main)).lower() + _field(main).lower().replace("x", "y", 1)
    partners = [name for name in vectors if name.lower() == partner]
    partners += [name for name in vectors if "train" in name.lower()]
    if partners and min(X.shape) > 1:
        vectors = {partners[0]: vectors[partners[0]]}
    lengths = {len(vector) for vector in vectors.values()} or {max(X.shape)}
    X = X if len(X) in lengths else X.T
    tables = {main: X} | {name: v for name, v in vectors.items() if len(v) == len(X)}
    # In the file's order, so that separate vectors x1 and x2 keep their places.
    return {name: tables[name] for name in variables if name in tables}


def _field(name: str) -> str:
    return name.rpartition(".")[2]


def _is_label(name: str, tables: Variables) -> bool:
    """Among three separate vectors, y may be a coordinate."""
    return is_label_name(_field(name)) or (len(tables) == 2 and _field(name)[:1] in ("y", "Y"))
