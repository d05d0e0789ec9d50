"""Guards against files that are too large or damaged. A reader checks before it does the work."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import option_hint
from marginlab.solver.problem import MAX_CELLS, MAX_FEATURES, MAX_POINTS

MAX_BYTES = 100_000_000
MAX_COLUMNS = 10_000
MAX_ARRAY_BYTES = 10 * MAX_CELLS
"""The size limit of a MATLAB or NumPy file, which takes eight bytes for a cell."""
HEADER_LINES = 1_000
"""The lines allowed for titles and headers, beyond the limit on points."""


def first_bytes(path: str | Path) -> bytes:
    """Enough of a file to tell its format. Empty if it cannot be read."""
    with suppress(OSError):
        if Path(path).is_file():  # a look into a pipe would use up its start
            with Path(path).open("rb") as file:
                return file.read(4096)
    return b""


@contextmanager
def as_input_error(message: str, errors: type[Exception] = Exception) -> Iterator[None]:
    """Turn the `errors` that a parser raises for a damaged file into an InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except errors:
        raise InputError(message) from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The whole file, which may have up to `limit` bytes."""
    try:
        with path.open("rb") as file:
            check_byte_count(path.stat().st_size, limit)
            data = file.read(limit + 1)  # a pipe does not tell its size
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror or error}.") from None
    check_byte_count(len(data), limit)
    return data


def check_byte_count(size: int, limit: int = MAX_BYTES, unpacked: bool = False) -> None:
    if size > limit and unpacked:
        raise InputError(f"Unpacked, the file is larger than the limit of {limit // 10**6} MB.")
    if size > limit:
        raise InputError(f"It is larger than the limit of {limit // 10**6} MB.")


def check_cell_count(count: int) -> None:
    """Refuse an array that is too large, before it is known whether its rows are the points."""
    if count > MAX_CELLS + MAX_POINTS:
        raise InputError(f"An array has {count:,} cells; the limit is {MAX_CELLS:,}.")


def check_shape(rows: int, columns: int = 1, spare: int = 0) -> None:
    """Refuse a table that is too large. It may have `spare` rows that turn out not to be data."""
    if rows > MAX_POINTS + spare:
        raise InputError(f"The limit is {MAX_POINTS:,} points; there are {rows:,} rows.")
    if columns > MAX_COLUMNS or rows * (columns - 1) > MAX_CELLS:
        raise InputError(
            f"The table has {counted(rows, 'row')} and {columns:,} columns; the limit is "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def check_data_size(points: int, features: int) -> None:
    """Refuse an X that is too large, once its text columns are one-hot encoded."""
    if points > MAX_POINTS or features > MAX_FEATURES or points * features > MAX_CELLS:
        raise InputError(
            f"That makes {counted(points, 'point')} with {counted(features, 'feature')}; the "
            f"limit is {MAX_POINTS:,} points, {MAX_FEATURES:,} features and {MAX_CELLS:,} cells. "
            f"A text column makes a feature for each value{option_hint('--features chooses')}."
        )
