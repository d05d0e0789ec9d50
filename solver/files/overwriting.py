"""The one check before any export: it may replace only the file that the user named, never one
of its inputs, and beside it only files that MarginLab wrote."""

from collections.abc import Iterable
from pathlib import Path

from marginlab.solver.basics.errors import InputError

SIGNATURE = "Written by MarginLab"
"""Put this in a comment at the top of a text file that is written without being named."""
# Qt writes a PDF's creator in UTF-16, after a byte order mark.
_SIGNATURES = (SIGNATURE.encode(), b"/Creator (" + "\ufeffMarginLab".encode("utf-16-be"))
_HEAD_BYTES = 4096


def check_outputs(
    named: Path, inputs: Iterable[Path | None] = (), beside: Iterable[Path] = ()
) -> None:
    """Raise InputError unless `named`, and the files `beside` it, can be written safely."""
    sources, others = [path for path in inputs if path], list(beside)
    for path in (named, *others):
        if any(_same_file(path, source) for source in sources):
            raise InputError(
                f"{path.name}: The export would overwrite its own data. Choose another name."
            )
    for path in others:
        if path.exists() and not _is_signed(path):
            raise InputError(
                f"Writing {named.name} would also replace {path.name}, which may be your own "
                "work. Move that file, or choose another name."
            )


def _same_file(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return False


def _is_signed(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return any(signature in head for signature in _SIGNATURES)
