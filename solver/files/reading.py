"""Reads any data file into a `RawTable`. The format is told by content, not by extension."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, option_hint, quoted

from . import limits
from .archives import unpack
from .arff import is_arff, read_arff
from .delimited import read_delimited
from .jsondata import read_json_table
from .libsvm import is_libsvm, read_libsvm
from .matlab import is_matlab, is_octave, read_matlab, read_octave
from .npy import is_numpy, read_numpy
from .raw_table import AmbiguousFile, RawTable, ReadOptions
from .unsupported_formats import refuse_unsupported
from .workbook import is_workbook, read_workbook

_ARRAY_FORMATS = ((is_numpy, read_numpy), (is_matlab, read_matlab))
_TEXT_FORMATS = ((is_octave, read_octave), (is_arff, read_arff), (is_libsvm, read_libsvm))
_UNICODE_PREFIXES = ("utf", "ascii")  # how their names start
# A table has few letters to tell older encodings apart by. Each further one claims Western files:
# Japanese took 6 of 240 samples, and Cyrillic 90.
_LEGACY = ("cp1252", "gb18030", "cp949")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *_LEGACY)
_MIN_CONFIDENCE = 0.02  # chardet takes a word such as “Größe” for Chinese, but with less than this
_DEFAULT_OPTIONS = ReadOptions()
_MAX_LINES = 2_000_000


def read_table(path: str | Path, options: ReadOptions = _DEFAULT_OPTIONS) -> RawTable:
    """The file's table of cells. Raises InputError, with the file's name, if it has none."""
    is_array = any(recognise(limits.first_bytes(path)) for recognise, _ in _ARRAY_FORMATS)
    limit = limits.MAX_ARRAY_BYTES if is_array else limits.MAX_BYTES
    with errors_name_file(path):
        data = limits.read_bytes(Path(path), limit)
        refuse_unsupported(data)
        if not is_numpy(data):  # an .npz is a zip archive too
            refuse_unsupported(data := unpack(data))
        if is_workbook(data) and not is_numpy(data):
            return read_workbook(data, options)
        if options.sheet:
            raise InputError("It is not a workbook, so it has no sheet to choose.")
        for recognise, read in _ARRAY_FORMATS:
            if recognise(data):
                return read(data)
        encoding = options.encoding or _detected_encoding(data, options.default_encoding)
        unknown = f"There is no encoding {quoted(encoding)}. Try utf-8 or cp1252."
        with limits.as_input_error(unknown):
            text, encoding = data.decode(encoding, errors="replace"), codecs.lookup(encoding).name
        is_unicode = encoding.startswith(_UNICODE_PREFIXES)
        return replace(_read_text(text, options), encoding="" if is_unicode else encoding)


def read_pasted(text: str, options: ReadOptions = _DEFAULT_OPTIONS) -> RawTable:
    """Cells from a spreadsheet, or the text of any file that `read_table` takes."""
    limits.check_byte_count(len(text))
    return _read_text(text, options)


@contextmanager
def errors_name_file(path: str | Path) -> Iterator[None]:
    """Put the file's name before the message of any InputError that the block raises."""
    try:
        yield
    except InputError as error:
        error.args = (f"{Path(path).name or path}: {clean_text(str(error))}",)
        raise


def _detected_encoding(data: bytes, usual: str) -> str:
    """The text's encoding. If it is not Unicode, the `usual` one is taken where there is one."""
    from chardet import detect

    found = detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    if not (name := found["encoding"]):
        raise InputError(
            "This is not text, a workbook, or a MATLAB or NumPy file. "
            "If it is packed, unpack it; otherwise save the table as CSV."
        )
    if name.startswith(_UNICODE_PREFIXES):
        return name
    if not usual and name != "cp1252" and found["confidence"] < _MIN_CONFIDENCE:
        hint = option_hint("--encoding cp1252 for Western text, gb18030 for Chinese, …")
        message = f"The text is not Unicode, and its encoding is not clear. Choose one{hint}."
        raise AmbiguousFile(message, encoding=name)
    return usual or name


def _read_text(text: str, options: ReadOptions) -> RawTable:
    # Not `splitlines`, which also breaks at characters that an editor does not count as lines.
    text = io.StringIO(text, newline=None).read().rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if not text.strip():
        raise InputError("It is empty.")
    if (count := text.count("\n")) > _MAX_LINES:
        limits.check_shape(count)
    if table := read_json_table(text):
        return table
    lines = text.removeprefix("\ufeff").split("\n")
    for recognise, read in _TEXT_FORMATS:
        if recognise(lines):
            return read(lines)
    return read_delimited(lines, options)
