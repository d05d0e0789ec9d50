"""The command `marginlab launcher`, which adds MarginLab to the user's Start menu or application
menu, or removes it, on Linux, macOS and Windows."""

import os
import platform
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.installation import IS_BUNDLED, installed_path, system_environment
from marginlab.solver.basics.version import VERSION

FILE_TYPES_KEY = r"Software\Classes"
"""Where in the registry a user's file types are."""


def run_launcher(remove: bool) -> int:
    """Add the menu entry, or remove it, and return the exit status."""
    others = {"win32": register_on_windows, "darwin": register_on_macos}
    register = others.get(sys.platform, register_on_linux)
    try:
        entry = register(None if remove else _launch_command())
    except (OSError, UnicodeError, subprocess.CalledProcessError) as error:
        raise InputError(f"The menu entry cannot be changed: {error}") from None
    if remove:
        print(f"MarginLab is not in the desktop's menu ({entry}).")
    else:
        print(f"MarginLab is in the desktop's menu ({entry}).")
    return 0


def _launch_command() -> list[str]:
    """Returns the command that opens the window, whatever the folder and PATH, with no console."""
    program = Path(sys.executable)
    if sys.platform == "win32":
        return [str(program.with_name("MarginLab.exe") if IS_BUNDLED else _windows_executable())]
    return [str(program)] if IS_BUNDLED else [str(program), str(installed_path("main.py"))]


def _windows_executable() -> Path:
    """Returns the program that pip or uv made: a Windows shortcut from Qt takes no arguments."""
    for package in metadata.distributions(name="marginlab"):
        for file in package.files or []:
            if file.name == "marginlab-window.exe":
                return Path(file.locate()).resolve()
    raise InputError("Install MarginLab first, or run this as `uv run main.py launcher`.")


# Each of these adds a menu entry that runs `command`, or removes it if None, and returns its path.


def register_on_linux(command: list[str] | None) -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry, icons = data / "applications/marginlab.desktop", data / "icons/hicolor"
    template = _read_resource("packaging/marginlab.desktop").decode()
    files = {
        entry: template.replace("Exec=marginlab", f"Exec={_exec_line(command or [])}").encode(),
        icons / "scalable/apps/marginlab.svg": _read_resource("icons/marginlab.svg"),
        data / "mime/packages/marginlab.xml": _read_resource("packaging/marginlab.xml"),
    }
    if command:
        _write_all(files)
    elif installed := [path for path in files if path.exists()]:
        for path in installed:
            path.unlink()
    else:
        return entry
    with suppress(FileNotFoundError):
        os.utime(icons)  # tells the desktop that its cache of icons is old
    databases = {"update-mime-database": data / "mime", "update-desktop-database": entry.parent}
    for tool, folder in databases.items():
        if shutil.which(tool) and folder.is_dir():
            with system_environment():
                subprocess.run([tool, folder], check=True, capture_output=True)
        elif command:
            print(f"{tool} is missing, so a double click may not open scenes.", file=sys.stderr)
    return entry


def _exec_line(command: list[str]) -> str:
    """Returns the command quoted for a desktop entry: once as arguments, then as a string."""
    # Desktops look for the program before they turn %% into %, and its path may hold no "=".
    if command and re.search("[%=]", command[0]):
        command = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
    line = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    return line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def register_on_macos(command: list[str] | None) -> Path:
    app = Path.home() / "Applications/MarginLab.app"
    script = app / "Contents/MacOS/launch"
    if app.exists() and not script.exists():
        raise InputError(f"{app} is the application itself, which needs no launcher.")
    plist = plistlib.loads(_read_resource("packaging/Info.plist"))
    plist |= {"CFBundleExecutable": script.name, "CFBundleShortVersionString": VERSION}
    # A script has no architecture, so macOS would start it, and Python, under Rosetta.
    plist["LSArchitecturePriority"] = [platform.machine()]
    files = {
        script: f'#!/bin/sh\nexec {shlex.join(command or [])} "$@"\n'.encode(),
        app / "Contents/Info.plist": plistlib.dumps(plist),
        app / "Contents/Resources/marginlab.icns": _read_resource("icons/marginlab.icns"),
    }
    if command:
        _write_all(files)
        script.chmod(0o755)
    elif app.exists():
        shutil.rmtree(app)
    return app


def register_on_windows(command: list[str] | None) -> Path:
    from PySide6.QtCore import QFile, QFileInfo

    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/MarginLab.lnk")
    link.unlink(missing_ok=True)
    if command:
        (program,) = command
        link.parent.mkdir(parents=True, exist_ok=True)
        QFile.link(program, str(link))
        target = QFileInfo(link).symLinkTarget()
        if not (target and Path(target).samefile(program)):
            raise OSError(f"Windows made no shortcut at {link}")
    _register_file_types(command[0] if command else None)
    return link


def _register_file_types(program: str | None) -> None:
    """Register or remove the file types, as does resources/packaging/installer.nsi."""
    if sys.platform == "win32":
        import ctypes
        import winreg

        kind, escaped = "MarginLab.Scene", (program or "").replace("%", "%%")
        values = {  # each key comes before those that are inside it
            ".marginlab": kind,
            ".marginlesson": kind,
            kind: "MarginLab scene or lesson",
            rf"{kind}\DefaultIcon": str(installed_path("resources/icons/marginlab.ico")),
            rf"{kind}\shell": "open",
            rf"{kind}\shell\open": "",
            rf"{kind}\shell\open\command": f'"{escaped}" "%1"',
        }
        for name, value in reversed(values.items()):
            key = rf"{FILE_TYPES_KEY}\{name}"
            if program:
                winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
        ctypes.windll.shell32.SHChangeNotify(0x08000000, 0, None, None)  # SHCNE_ASSOCCHANGED


def _read_resource(name: str) -> bytes:
    return installed_path(f"resources/{name}").read_bytes()


def _write_all(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
