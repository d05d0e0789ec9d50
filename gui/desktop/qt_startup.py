"""Explains why Qt cannot start (missing system libraries, or no display) before it aborts."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from marginlab.solver.basics.errors import InputError

DRAWING_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libX11.so.6": ("libx11-6", "libX11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libzstd.so.1": ("libzstd1", "libzstd"),
}
"""The libraries that importing Qt needs, each with its package in Debian and in Fedora."""

X11_LIBRARIES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
"""The further libraries that a window on X11 needs."""


def load_qt(for_window: bool) -> None:
    """Import Qt, or raise an InputError that names the packages to install."""
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        advice = _install_advice(DRAWING_LIBRARIES | (X11_LIBRARIES if for_window else {}))
        raise InputError(advice or f"Qt cannot be loaded: {error}") from None


@contextmanager
def explaining_qt_failure() -> Iterator[None]:
    """Create the QApplication in this block. If Qt can reach no screen, the user is told why."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    messages: list[str] = []

    def record(kind: QtMsgType, _: object, message: str) -> None:
        messages.append(message)
        if kind == QtMsgType.QtFatalMsg:
            reason = _why_no_window() or " ".join(messages)
            print(f"marginlab: {reason}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(record)
    yield
    qInstallMessageHandler(None)
    for message in messages:
        print(message, file=sys.stderr)


def _why_no_window() -> str:
    """Returns the likely reason that Qt cannot open a window on X11, or "" elsewhere."""
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "") not in ("", "xcb"):
        return ""
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if display and (advice := _install_advice(X11_LIBRARIES)):
        return advice
    advice = (
        "Start it from a desktop, or through `ssh -X`. "
        "The commands solve, path and export need no display."
    )
    if display:
        return f"The display “{display}” does not answer, so no window can open. {advice}"
    return f"There is no display, so no window can open. {advice}"


def _install_advice(libraries: dict[str, tuple[str, str]]) -> str:
    missing = [name for name in libraries if sys.platform == "linux" and _is_missing(name)]
    if not missing:
        return ""
    debian, fedora = (" ".join(sorted({libraries[name][i] for name in missing})) for i in (0, 1))
    return (
        f"Qt needs {', '.join(missing)}, which this system lacks. To install:\n"
        f"  Debian, Ubuntu:  sudo apt install {debian}\n"
        f"  Fedora:          sudo dnf install {fedora}"
    )


def _is_missing(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError as error:
        return name in str(error)  # or else the fault is in one that it needs
    return False
