"""Writes files atomically, so that a full disk or a crash leaves the old file whole."""

import os
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from marginlab.solver.basics.errors import InputError


def write_atomically(path: str | Path, data: bytes) -> None:
    target = Path(os.path.realpath(path))  # write through a link, not over it
    # In the same folder, because a rename is atomic only within one file system.
    draft = target.parent / f".marginlab-{secrets.token_hex(8)}.tmp"
    try:
        if target.exists():
            # The rename would replace even these.
            if not target.is_file():
                raise OSError("It is a folder or a device")
            if not os.access(target, os.W_OK):
                raise OSError("The file is read-only")
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or the disk keeps no permissions
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename2:
            cause = "Another program, such as Excel, has it open. Close it there"  # in the rename
        raise InputError(f"Cannot write {path}. {cause}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_files(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        write_atomically(path, content)


def file_stamp(path: Path) -> str:
    """A text that changes whenever the file is written. It is empty if there is no such file."""
    with suppress(OSError):
        return f"{path.stat().st_mtime_ns} {path.stat().st_size}"
    return ""
