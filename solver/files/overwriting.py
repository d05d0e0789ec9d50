"""Keeps an export from overwriting the user's work. It may never replace an input file, and an
extra file that it writes, such as an answer key, may replace only one that MarginLab wrote."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from marginlab.solver.basics.errors import InputError

from .limits import first_bytes

SIGNATURE = "Written by MarginLab"
"""Written at the top of an extra file, so that a later export knows that it may replace it."""
# Qt writes a PDF's creator in UTF-16, after a byte order mark.
_SIGNATURES = (SIGNATURE.encode(), b"/Creator (" + "\ufeffMarginLab".encode("utf-16-be"))


def checked_extension(path: Path, known: Collection[str]) -> str:
    """The extension in lower case. Raises InputError unless it is a known one."""
    if path.suffix.lower() not in known:
        rule = "The name must end in one of {}." if len(known) > 1 else "The name must end in {}."
        raise InputError(f"{path.name}: {rule.format(' '.join(known))}")
    return path.suffix.lower()


def check_overwriting(
    named: Path, inputs: Iterable[Path | None] = (), beside: Iterable[Path] = ()
) -> None:
    """Raise InputError if writing `named`, the file that the user chose, or the extra files
    `beside` it would replace one of the `inputs`, or an extra file that MarginLab did not write."""
    sources, others = [*filter(os.path.exists, filter(None, inputs))], list(beside)
    for path in filter(os.path.exists, (named, *others)):
        if any(map(path.samefile, sources)):
            raise InputError(
                f"{path.name}: The export would overwrite its own data. Choose another name."
            )
    for path in others:
        if path.exists() and not any(signature in first_bytes(path) for signature in _SIGNATURES):
            raise InputError(
                f"Writing {named.name} would also replace {path.name}, which may be your own "
                "work. Move that file, or choose another name."
            )
