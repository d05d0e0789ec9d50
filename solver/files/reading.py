"""The one way in for data. A format is recognised by its content, never by its extension."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from .arff import is_arff, read_arff
from .dataset import Dataset
from .delimited import read_delimited
from .libsvm import is_libsvm, read_libsvm
from .limits import check_bytes, check_shape, read_bytes
from .matlab import is_matlab, is_octave, read_matlab, read_octave
from .orange import is_orange, read_orange
from .workbook import is_workbook, read_workbook

_BINARY_FORMATS = ((is_workbook, read_workbook), (is_matlab, read_matlab))
_TEXT_FORMATS = (
    (is_octave, read_octave),
    (is_arff, read_arff),
    (is_orange, read_orange),
    (is_libsvm, read_libsvm),
)
_MAX_LINES = 2_000_000


def read_dataset(path: str | Path) -> Dataset:
    with naming(path):
        data = read_bytes(Path(path))
        for recognise, read in _BINARY_FORMATS:
            if recognise(data):
                return read(data)
        return _read_text(_decode(data))


def read_pasted(text: str) -> Dataset:
    """Cells from a spreadsheet, or the text of any file that `read_dataset` takes."""
    check_bytes(len(text), "The text")
    return _read_text(text)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{Path(path).name or path}: {error}") from None


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(data).best()
    if text is None:
        raise InputError(
            "This is not text, a workbook or a MATLAB file. If it is packed, unpack it."
        )
    return str(text)


def _read_text(text: str) -> Dataset:
    # Not `splitlines`, which also breaks at characters that an editor does not count as lines.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError("It is empty.")
    if (count := text.count("\n")) > _MAX_LINES:
        check_shape(count)
    lines = text.split("\n")
    read = next((read for recognise, read in _TEXT_FORMATS if recognise(lines)), read_delimited)
    try:
        return read(lines)
    except csv.Error as error:
        raise InputError(
            f"The cells cannot be told apart; is a quote left open? ({error})"
        ) from None
