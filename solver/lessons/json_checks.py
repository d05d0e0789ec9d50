"""Checks on the JSON of a lesson file, for every version of the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.words import quoted


def known_keys(
    data: dict[str, Any], subject: str, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    """A misspelt key is refused: if it were skipped, the next save would lose its text."""
    for key in data:
        if key not in (known := required + optional):
            raise InputError(
                f"{subject} has {quoted(key)}, which is not one of {', '.join(known)}."
            )
    for key in required:
        if data.get(key) is None:
            raise InputError(f"{subject} has no “{key}”.")
    return {key: value for key, value in data.items() if value is not None}


def check_backslashes(latex: str, key: str) -> None:
    r"""JSON reads a lone \beta, \frac, \nu, \rho or \text as a control character and letters."""
    if re.search("[\b\f\n\r\t]", latex):
        raise InputError(f"In “{key}”, write each backslash twice, as in \\\\frac.")


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
