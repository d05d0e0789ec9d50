"""`marginlab launcher`: a menu entry for this copy of the program, for this user alone."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.version import VERSION

from .shipped import BUNDLED, shipped, system_environment


def run(remove: bool) -> int:
    register = {"win32": on_windows, "darwin": on_macos}.get(sys.platform, on_linux)
    try:
        entry = register(None if remove else _command())
    except (OSError, UnicodeError, subprocess.CalledProcessError) as error:
        raise InputError(f"The menu entry cannot be changed: {error}") from None
    print(f"MarginLab is {'not ' if remove else ''}in the desktop's menu ({entry}).")
    return 0


def _command() -> list[str]:
    """What opens the window, whatever the folder and the PATH, and with no console."""
    program = Path(sys.executable)
    if sys.platform == "win32":
        program = program.with_name("MarginLab.exe" if BUNDLED else "pythonw.exe")
    return [str(program)] if BUNDLED else [str(program), str(shipped("main.py"))]


# Each of the three adds an entry that runs `command`, or with None removes it, and says where.


def on_linux(command: list[str] | None) -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry, icons = data / "applications/marginlab.desktop", data / "icons/hicolor"
    template = _read("packaging/marginlab.desktop").decode()
    files = {
        entry: template.replace("Exec=marginlab", f"Exec={_exec_line(command or [])}").encode(),
        icons / "scalable/apps/marginlab.svg": _read("icons/marginlab.svg"),
        data / "mime/packages/marginlab.xml": _read("packaging/marginlab.xml"),
    }
    if not command and not any(path.exists() for path in files):
        return entry
    _put(files, remove=not command)
    with suppress(FileNotFoundError):
        os.utime(icons)  # tells the desktop that its cache of icons is old
    for tool, folder in (
        ("update-mime-database", data / "mime"),
        ("update-desktop-database", entry.parent),
    ):
        if shutil.which(tool) and folder.is_dir():
            with system_environment():
                subprocess.run([tool, folder], check=True, capture_output=True)
        elif command:
            print(f"{tool} is missing, so a double click may not open scenes.", file=sys.stderr)
    return entry


def _exec_line(command: list[str]) -> str:
    """Quoted as the Desktop Entry Specification asks: once as arguments, then as a string."""
    # Desktops look for the program before they turn %% into %, and its path may hold no "=".
    if command and re.search("[%=]", command[0]):
        command = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
    line = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    return line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def on_macos(command: list[str] | None) -> Path:
    app = Path.home() / "Applications/MarginLab.app"
    script = app / "Contents/MacOS/launch"
    if app.exists() and not script.exists():
        raise InputError(f"{app} is the application itself, which needs no launcher.")
    about = plistlib.loads(_read("packaging/Info.plist"))
    about |= {"CFBundleExecutable": script.name, "CFBundleShortVersionString": VERSION}
    files = {
        script: f'#!/bin/sh\nexec {shlex.join(command or [])} "$@"\n'.encode(),
        app / "Contents/Info.plist": plistlib.dumps(about),
        app / "Contents/Resources/marginlab.icns": _read("icons/marginlab.icns"),
    }
    if command:
        _put(files)
        script.chmod(0o755)
    elif app.exists():
        shutil.rmtree(app)
    return app


def on_windows(command: list[str] | None) -> Path:
    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/MarginLab.lnk")
    # The values travel in the environment, where PowerShell cannot take them for code.
    values = {"MARGINLAB_LINK": str(link)}
    if command:
        values |= {
            "MARGINLAB_PROGRAM": command[0],
            "MARGINLAB_ARGUMENTS": subprocess.list2cmdline(command[1:]),
            "MARGINLAB_ICON": str(shipped("resources/icons/marginlab.ico")),
        }
    script = _read("packaging/launcher.ps1").decode()
    powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", script]
    subprocess.run(powershell, env=os.environ | values, check=True)
    return link


def _read(name: str) -> bytes:
    return shipped(f"resources/{name}").read_bytes()


def _put(files: dict[Path, bytes], remove: bool = False) -> None:
    for path, content in files.items():
        if remove:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
