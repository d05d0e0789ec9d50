"""Reads MATLAB's .mat files, and the text that Octave's `save` writes under that extension."""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.errors import InputError

from .cells import to_numbers
from .limits import MAX_ARRAY_BYTES, as_input_error, check_byte_count, check_cell_count, check_shape
from .named_arrays import as_matrix, table_from_arrays
from .raw_table import RawTable

_HEADER_SIZE = 128
_MATRIX, _COMPRESSED = 14, 15  # these codes, and those below, are from the MAT-file specification
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _CHAR, _SPARSE, _NUMERIC = 1, 2, 4, 5, range(6, 16)
# Format 4 has no signature. It starts with a variable's type, shape, complex flag and name.
_VERSION_4 = re.compile(rb"(?s)[\0-\x34]\0{3}(...\0){2}\0{4}[\2-\x40]\0{3}[A-Za-z]")
_OCTAVE_MATRIX = re.compile(r"# type: (global )?(bool |float |u?int\d+ )?matrix")
_DAMAGED = "The MATLAB file is damaged or cut short."


def is_matlab(data: bytes) -> bool:
    return bool(re.match(rb"MATLAB.{0,16}MAT-file", data) or _VERSION_4.match(data))


def read_matlab(data: bytes) -> RawTable:
    from scipy.io import loadmat

    with as_input_error(_DAMAGED):
        file: Any = io.BytesIO(data if _VERSION_4.match(data) else _validated_file(data))
        variables = dict(_named_arrays({n: v for n, v in loadmat(file).items() if n[:2] != "__"}))
    return table_from_arrays(variables)


def is_octave(text: list[str]) -> bool:
    return bool(re.search(r"(?m)^# name: .+\n# type: ", "\n".join(text[:5])))


def read_octave(text: list[str]) -> RawTable:
    variables = {}
    for block in re.split(r"^# name: ", "\n".join(text), flags=re.MULTILINE)[1:]:
        name, *lines = block.split("\n")
        if not (lines[1:] and _OCTAVE_MATRIX.match(lines[0])):
            continue
        rows = [line.split() for line in lines if line.strip() and line[0] != "#"]
        if rows and lines[1].startswith("# ndims"):
            with suppress(ValueError):  # the shape, and then a value to a line, column by column
                cells = to_numbers([row[0] for row in rows[1:]])
                variables[name] = cells.reshape([*map(int, rows[0])], order="F")
        elif len(set(map(len, rows))) == 1:
            check_shape(len(rows))
            variables[name] = np.array([to_numbers(row) for row in rows])
    return table_from_arrays(variables)


def _validated_file(data: bytes) -> bytes:
    """The file unpacked, with only its valid arrays, cell arrays and structures.

    scipy trusts the sizes and type codes that it reads, and a wrong one can crash the process.
    """
    order = "<" if data[_HEADER_SIZE - 2 : _HEADER_SIZE] == b"IM" else ">"
    kept: list[bytes | memoryview] = [data[:_HEADER_SIZE]]
    room = MAX_ARRAY_BYTES
    for kind, body in _split_elements(memoryview(data)[_HEADER_SIZE:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            room -= len(unpacked)
            check_byte_count(MAX_ARRAY_BYTES - room, MAX_ARRAY_BYTES, unpacked=True)
            [(kind, body)] = _split_elements(memoryview(unpacked), order)
        if kind == _MATRIX and (body := _validated_matrix(body, order)):
            kept += [struct.pack(order + "II", kind, len(body)), body]
    return b"".join(kept)


def _split_elements(data: memoryview, order: str) -> list[tuple[int, memoryview]]:
    """The type code and content of each of the file's data elements. `order` is the byte order."""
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


def _validated_matrix(matrix: memoryview, order: str) -> memoryview:
    """The matrix with every object, function and complex array in it made empty."""
    if not matrix:
        return matrix
    elements = _split_elements(matrix, order)
    (_, flags), (_, dimensions), _name, *parts = elements
    flag, _ = struct.unpack(order + "II", flags)
    kind, is_complex = flag & 0xFF, flag & 0x800
    if is_complex or kind not in (_CELL, _STRUCT, _CHAR, _SPARSE, *_NUMERIC):
        return matrix[:0]
    size = math.prod(struct.unpack(f"{order}{len(dimensions) // 4}I", dimensions))
    check_cell_count(size)
    if kind == _STRUCT:
        (_, name_length), (_, field_names), *parts = parts
        size *= len(field_names) // struct.unpack(order + "I", name_length)[0]
    nested = kind in (_CELL, _STRUCT)
    count, allowed = (size, {_MATRIX}) if nested else (3 if kind == _SPARSE else 1, _VALUE_TYPES)
    if len(dimensions) < 8 or len(parts) != count or any(t not in allowed for t, _ in parts):
        raise InputError(_DAMAGED)
    if not nested:
        return matrix
    elements[len(elements) - count :] = [(t, _validated_matrix(body, order)) for t, body in parts]
    packed = (struct.pack(f"{order}II", t, len(b)) + b + bytes(-len(b) % 8) for t, b in elements)
    return memoryview(b"".join(packed))


def _named_arrays(variables: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each variable's name and table. A structure's fields count as variables."""
    for name, value in variables.items():
        if not value.dtype.names:
            yield name, _variable_as_matrix(value)
        elif value.size == 1:
            yield from _named_arrays({f"{name}.{k}": value[k].item() for k in value.dtype.names})


def _variable_as_matrix(value: Any) -> NDArray[Any]:
    """Floats or text, in two dimensions where the variable has no more."""
    if hasattr(value, "toarray"):
        check_cell_count(math.prod(value.shape))
        value.tocsc().check_format(full_check=True)
        value = value.toarray()
    if value.dtype == object:
        arrays = [np.asarray(cell) for cell in value.flat]
        if any(cell.size > 1 or cell.dtype.hasobject for cell in arrays):
            return np.empty((0, 0))
        cells = [str(cell.item()) if cell.size else "" for cell in arrays]
        return np.reshape(np.array(cells, object), value.shape)
    return as_matrix(value)
