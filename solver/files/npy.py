"""NumPy's .npy and .npz. An array of Python objects is a pickle, and is never loaded."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.words import quoted

from .limits import MAX_ARRAY_BYTES, check_bytes, check_cells
from .raw_table import RawTable
from .variables import as_table, read_variables

_NPY = b"\x93NUMPY"
_NPZ = re.compile(rb"(?s)PK\x03\x04.{26}[^\0/]{1,200}\.npy")


def is_numpy(data: bytes) -> bool:
    return data.startswith(_NPY) or bool(_NPZ.match(data))


def read_numpy(data: bytes) -> RawTable:
    try:
        with warnings.catch_warnings(action="ignore"):  # that Python 2 wrote the header
            files = [("", data)] if data.startswith(_NPY) else _members(data)
            variables = dict(table for file in files for table in _tables(*file))
    except InputError:
        raise
    except Exception:  # from zipfile, zlib, and numpy's parser of headers
        raise InputError("The NumPy file is damaged or cut short.") from None
    return read_variables(variables)


def _members(data: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".npy")]
        check_bytes(sum(part.file_size for part in parts), "Unpacked, the file", MAX_ARRAY_BYTES)
        for part in parts:
            with archive.open(part) as member:
                yield part.filename.removesuffix(".npy"), member.read(part.file_size)


def _tables(name: str, data: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    """The array, or each field of a structured one."""
    file = io.BytesIO(data)
    old = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
    if dtype.hasobject:
        if name and not shape:
            return  # a dictionary of settings beside the data
        raise InputError(
            f"The array {quoted(name) + ' ' if name else ''}holds pickled Python objects, which "
            "could run code. Save it again after .astype(float) or .astype(str)."
        )
    # numpy sets aside whatever the header claims.
    check_cells(math.prod(shape))
    if math.prod(shape) * dtype.itemsize > len(data):
        raise ValueError("cut short")
    array = npy.read_array(io.BytesIO(data), allow_pickle=False)
    fields = {field: array[field] for field in array.dtype.names or ()}
    for field, value in (fields or {"": array}).items():
        # A stack of images has a feature for each pixel.
        flat = value.reshape(len(value), -1) if value.ndim > 2 and value.size else value
        yield ".".join(filter(None, (name, field))), as_table(flat)
