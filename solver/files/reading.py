"""The one way in for data. A format is recognised by its content, never by its extension."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marginlab.solver.basics.errors import InputError

from .arff import is_arff, read_arff
from .cells import tidy
from .dataset import Dataset
from .delimited import read_delimited, read_single_column
from .foreign import refuse_foreign
from .jsondata import read_json
from .libsvm import is_libsvm, read_libsvm
from .limits import MAX_ARRAY_BYTES, MAX_BYTES, check_bytes, check_shape, read_bytes
from .matlab import is_matlab, is_octave, read_matlab, read_octave
from .npy import is_numpy, read_numpy
from .packed import unpacked
from .workbook import is_workbook, read_workbook

_BINARY_FORMATS = ((is_numpy, read_numpy), (is_workbook, read_workbook), (is_matlab, read_matlab))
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
# The second byte of an East Asian letter can be any from “@” up.
_WORD = re.compile(rb"[@-\xff]+")
_MAX_LINES = 2_000_000


def read_dataset(path: str | Path, unlabelled: bool = False) -> Dataset:
    """`unlabelled` is for points whose labels are apart, and for those: one column will do."""
    with naming(path):
        data = read_bytes(Path(path), _size_limit)
        refuse_foreign(data)
        if not is_numpy(data):
            refuse_foreign(data := unpacked(data))
        for recognise, read in _BINARY_FORMATS:
            if recognise(data):
                return read(data)
        return _read_text(_decode(data), unlabelled)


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


def _size_limit(start: bytes) -> int:
    return MAX_ARRAY_BYTES if is_numpy(start) or is_matlab(start) else MAX_BYTES


def _decode(data: bytes) -> str:
    from chardet import detect

    words = _telling_words(data)
    encoding = detect(words, max_bytes=len(words) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(
            "This is not text, a workbook, or a MATLAB or NumPy file. "
            "If it is packed, unpack it; otherwise save the table as CSV."
        )
    return data.decode(encoding, errors="replace")


def _telling_words(data: bytes) -> bytes:
    """Each word that is not ASCII, once. chardet knows prose: among digits, “°C” looks Thai."""
    if b"\0" in data:  # UTF-16 and UTF-32 cannot be cut at single bytes
        return data
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    words = dict.fromkeys(word for line in lines for word in _WORD.findall(line))
    return b" ".join(word for word in words if not word.isascii())


def _read_text(text: str, unlabelled: bool = False) -> Dataset:
    # Not `splitlines`, which also breaks at characters that an editor does not count as lines.
    text = io.StringIO(text, newline=None).read().rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if not text.strip():
        raise InputError("It is empty.")
    if (count := text.count("\n")) > _MAX_LINES:
        check_shape(count)
    lines = text.split("\n")
    if dataset := read_json(text) or (read_single_column(lines) if unlabelled else None):
        return dataset
    read = next((read for recognise, read in _TEXT_FORMATS if recognise(lines)), read_delimited)
    return read(lines)
