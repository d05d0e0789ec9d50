"""A single file inside .zip, .gz, .bz2 or .xz."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.words import listed, quoted

from .limits import MAX_BYTES, check_bytes

ZIP = b"PK\x03\x04"

_STREAMS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
# Folders, what the system adds unasked, and the notes that come with a data set.
_NO_TABLE = re.compile(
    r"/$|(^|/)(__MACOSX/|\.[^./]|thumbs\.db|desktop\.ini|readme|licen[cs]e|index$)|\.names$",
    re.IGNORECASE,
)
_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "a Numbers or Pages document",
}


def unpacked(data: bytes) -> bytes:
    """The file inside, or the same bytes if they are not packed. Workbooks stay as they are."""
    try:
        if data.startswith(ZIP):
            data = _only_member(data)
        elif stream := _stream(data):
            data = stream.read(MAX_BYTES + 1)
            check_bytes(len(data), "Unpacked, the file")
    except InputError:
        raise
    except Exception:  # each method of packing has errors of its own
        raise InputError(
            "It cannot be unpacked: it is damaged, cut short or locked by a password."
        ) from None
    if _stream(data):
        raise InputError("It is packed twice. Unpack it first.")
    return data


def _stream(data: bytes) -> io.BufferedIOBase | None:
    openers = (opener for start, opener in _STREAMS.items() if re.match(start, data))
    return next((opener(io.BytesIO(data)) for opener in openers), None)


def holds_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def _only_member(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if holds_workbook(archive):
            return data
        names = [name for name in archive.namelist() if not _NO_TABLE.search(name)]
        for part in _DOCUMENTS.keys() & names:
            raise InputError(
                f"This is {_DOCUMENTS[part]}, which MarginLab does not read. "
                "Copy the table from it, and paste the cells."
            )
        if not names:
            raise InputError("The zip archive holds no table.")
        if len(names) > 1:
            raise InputError(
                f"The zip archive holds several files: {listed([*map(quoted, names)], 5)}. "
                "Unpack it, and open one of them."
            )
        size = archive.getinfo(names[0]).file_size
        check_bytes(size, "Unpacked, the file")
        with archive.open(names[0]) as member:
            return member.read(size)
