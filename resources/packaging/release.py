"""Builds the bundle, and packs it for this system into dist/.

    uv run --group bundle resources/packaging/release.py

Windows gets an installer and a portable archive, macOS a disk image, and Linux an archive.
"""

import argparse
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
VERSION = runpy.run_path(str(ROOT / "solver/basics/version.py"))["VERSION"]
NAME = f"MarginLab-{VERSION}"


def build() -> None:
    recipe = ["--noconfirm", "--log-level", "WARN", HERE / "marginlab.spec"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *recipe], cwd=ROOT, check=True)


def find_nsis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if program := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return program
    raise SystemExit("The installer is made with NSIS. Install it: winget install NSIS.NSIS")


def pack_for_windows(bundle: Path) -> list[Path]:
    installer = DIST / f"{NAME}-Windows-Setup.exe"
    values = {
        # NSIS for Windows comes with 32-bit stubs only, and wine64 can run only the others.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
        "VERSION": VERSION,
        "BUNDLE": bundle / "*",
        "ICON": ROOT / "resources/icons/marginlab.ico",
        "OUT": installer,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([find_nsis(), "-V2", "-WX", *defines, HERE / "installer.nsi"], check=True)
    return [installer, _archive(bundle, f"{NAME}-Windows-Portable", "zip")]


def pack_for_macos(app: Path) -> list[Path]:
    image = DIST / f"{NAME}-macOS-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ditto", app, Path(folder, app.name)], check=True)  # keeps the signature
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", "MarginLab", "-srcfolder", folder, "-format", "UDZO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, image], check=True)
    return [image]


def pack_for_linux(bundle: Path) -> list[Path]:
    return [_archive(bundle, f"{NAME}-Linux-{platform.machine()}", "gztar")]


def _archive(folder: Path, name: str, kind: str) -> Path:
    return Path(shutil.make_archive(str(DIST / name), kind, folder.parent, folder.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--windows-bundle", type=Path, help="only pack this, as .ci/wine does")
    if given := parser.parse_args().windows_bundle:
        made = pack_for_windows(given.resolve())
    elif sys.platform == "win32":
        find_nsis()  # before the long build
        build()
        made = pack_for_windows(DIST / "MarginLab")
    elif sys.platform == "darwin":
        build()
        made = pack_for_macos(DIST / "MarginLab.app")
    else:
        build()
        made = pack_for_linux(DIST / "MarginLab")
    for file in made:
        print(f"{file} ({file.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
