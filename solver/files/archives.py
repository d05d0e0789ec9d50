"""Unpacks the single data file inside a .zip, .gz, .bz2 or .xz."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterable
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import comma_list, quoted

from .limits import MAX_BYTES, as_input_error, check_byte_count
from .unsupported_formats import COPY_ADVICE, unsupported_error

ZIP_SIGNATURE = b"PK\x03\x04"

_DECOMPRESSORS = {rb"\x1f\x8b": gzip.open, rb"BZh[1-9]1AY&SY": bz2.open, rb"\xfd7zXZ\0": lzma.open}
"""The function that opens each kind of compressed stream, by the stream's first bytes."""
# Folders, what the system adds unasked, and the notes that come with a data set.
_IGNORED_MEMBERS = re.compile(
    r"/$|(^|/)(__MACOSX/|\.[^./]|thumbs\.db|desktop\.ini|readme|licen[cs]e|index$)|\.names$",
    re.IGNORECASE,
)
_DOCUMENTS = {
    "word/document.xml": "Word document",
    "ppt/presentation.xml": "PowerPoint presentation",
    "Index/Document.iwa": "Numbers or Pages document",
}


def unpack(data: bytes) -> bytes:
    """The file inside, or the same bytes if they are not packed. Workbooks stay as they are."""
    with as_input_error("It cannot be unpacked: it is damaged, cut short or locked by a password."):
        if data.startswith(ZIP_SIGNATURE) and not holds_workbook(names := member_names(data)):
            [data] = read_members(data, [_only_data_file(names)]).values()
        elif opener := _decompressor_for(data):
            data = opener(io.BytesIO(data)).read(MAX_BYTES + 1)
            check_byte_count(len(data), unpacked=True)
    if _decompressor_for(data):
        raise InputError("It is packed twice. Unpack it first.")
    return data


def _decompressor_for(data: bytes) -> Any:
    return next((opener for start, opener in _DECOMPRESSORS.items() if re.match(start, data)), None)


def member_names(data: bytes) -> list[str]:
    return zipfile.ZipFile(io.BytesIO(data)).namelist()


def read_members(data: bytes, names: Iterable[str], limit: int = MAX_BYTES) -> dict[str, bytes]:
    """These members of a zip archive. None is read beyond the size that it declares."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {name: archive.getinfo(name).file_size for name in names}
    check_byte_count(sum(sizes.values()), limit, unpacked=True)
    return {name: archive.open(name).read(size) for name, size in sizes.items()}


def holds_workbook(names: list[str]) -> bool:
    return any(name.startswith("xl/") or name == "content.xml" for name in names)


def _only_data_file(names: list[str]) -> str:
    """The name of the one data file in a zip archive."""
    for part in _DOCUMENTS.keys() & names:
        raise unsupported_error(_DOCUMENTS[part], COPY_ADVICE)
    if not (names := [name for name in names if not _IGNORED_MEMBERS.search(name)]):
        raise InputError("The zip archive holds no table.")
    if len(names) > 1:
        files = comma_list([*map(quoted, names)], 5)
        raise InputError(f"The zip archive holds several files: {files}. Unpack it, and open one.")
    return names[0]
