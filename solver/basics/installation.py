"""Finds the files that come with the program, and hides bundled libraries from subprocesses."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

IS_BUNDLED = hasattr(sys, "frozen")


def installed_path(name: str) -> Path:
    """Returns the path of a file or folder that comes with the program, such as "docs"."""
    return Path(__file__).resolve().parents[2] / name


@contextmanager
def system_environment() -> Iterator[None]:
    """Within the block, a program that is started does not load the bundle's libraries."""
    ours = os.environ.get("LD_LIBRARY_PATH") if IS_BUNDLED else None
    if ours:
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield
    finally:
        if ours:
            os.environ["LD_LIBRARY_PATH"] = ours
