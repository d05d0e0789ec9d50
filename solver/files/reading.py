"""The one way in for data. A format is recognised by its content, never by its extension."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marginlab.solver.basics.errors import InputError

from .arff import is_arff, read_arff
from .cells import tidy
from .dataset import Dataset
from .delimited import read_delimited
from .libsvm import is_libsvm, read_libsvm
from .limits import check_bytes, check_shape, read_bytes
from .matlab import is_matlab, is_octave, read_matlab, read_octave
from .workbook import is_workbook, read_workbook

_BINARY_FORMATS = ((is_workbook, read_workbook), (is_matlab, read_matlab))
_TEXT_FORMATS = (
    (is_octave, read_octave),
    (is_arff, read_arff),
    (is_libsvm, read_libsvm),
)
# A file of numbers has few letters to judge by, so rare encodings are not considered.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in range(1250, 1258)),
    *("cp874", "cp932", "cp949", "gb18030", "big5", "euc-jp", "koi8-r", "mac-roman"),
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
        raise InputError(f"{Path(path).name or path}: {tidy(str(error))}") from None


def _decode(data: bytes) -> str:
    from chardet import detect

    encoding = detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(
            "This is not text, a workbook or a MATLAB file. If it is packed, unpack it."
        )
    return data.decode(encoding, errors="replace")


def _read_text(text: str) -> Dataset:
    # Not `splitlines`, which also breaks at characters that an editor does not count as lines.
    text = io.StringIO(text, newline=None).read().rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if not text.strip():
        raise InputError("It is empty.")
    if (count := text.count("\n")) > _MAX_LINES:
        check_shape(count)
    lines = text.split("\n")
    read = next((read for recognise, read in _TEXT_FORMATS if recognise(lines)), read_delimited)
    return read(lines)
