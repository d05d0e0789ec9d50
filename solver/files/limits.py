"""How much a file may hold. Each reader checks before it does the work."""

from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.problem import MAX_POINTS

MAX_BYTES = 100_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000
SPARE_LINES = 1_000
"""Room for titles and headers, in a check made before they are told from the data."""


def read_bytes(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe does not tell its size
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror or error}.") from None
    check_bytes(len(data))
    return data


def check_bytes(size: int, subject: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{subject} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_shape(rows: int, columns: int = 1, spare: int = 0) -> None:
    if rows > MAX_POINTS + spare:
        raise InputError(f"The limit is {MAX_POINTS:,} points; there are {rows:,} rows.")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has {counted(rows, 'row')} and {columns:,} columns; the limit is "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )
