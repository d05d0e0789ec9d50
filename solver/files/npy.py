"""Reads NumPy's .npy and .npz. An array of Python objects is a pickle, and is never loaded."""

import io
import math
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted

from .archives import member_names, read_members
from .limits import MAX_ARRAY_BYTES, as_input_error, check_cell_count
from .named_arrays import as_matrix, table_from_arrays
from .raw_table import RawTable

_NPY = b"\x93NUMPY"
_NPZ = re.compile(rb"(?s)PK\x03\x04.{26}[^\0/]{1,200}\.npy")


def is_numpy(data: bytes) -> bool:
    return data.startswith(_NPY) or bool(_NPZ.match(data))


def read_numpy(data: bytes) -> RawTable:
    with as_input_error("The NumPy file is damaged or cut short."):
        files = {"": data}
        if not data.startswith(_NPY):
            names = [name for name in member_names(data) if name.endswith(".npy")]
            files = read_members(data, names, MAX_ARRAY_BYTES)
        variables = dict(chain.from_iterable(map(_named_arrays, files, files.values())))
    return table_from_arrays(variables)


def _named_arrays(file_name: str, data: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    """The array, or each field of a structured one."""
    name, file = file_name.removesuffix(".npy"), io.BytesIO(data)
    old = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
    if dtype.hasobject:
        if name and not shape:
            return  # a dictionary of settings beside the data
        raise InputError(
            (f"{quoted(name)}: " if name else "") + "The array holds pickled Python objects, which "
            "could run code. Save it again after .astype(float) or .astype(str)."
        )
    check_cell_count(math.prod(shape))  # numpy sets aside whatever the header claims
    array = npy.read_array(io.BytesIO(data), allow_pickle=False)
    fields = {field: array[field] for field in array.dtype.names or ()}
    for field, value in (fields or {"": array}).items():
        # A stack of images has a feature for each pixel.
        flat = value.reshape(len(value), -1) if value.ndim > 2 and value.size else value
        yield ".".join(filter(None, (name, field))), as_matrix(flat)
