# The self-contained application, for the platform that this runs on:
#     uv run --group bundle pyinstaller --noconfirm resources/packaging/marginlab.spec
# release.py runs this, and packs the result.
import plistlib
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports, resolve_library_path
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(CONF["specpath"])
ROOT = HERE.parents[1]
STAGE = Path(CONF["workpath"], "source")
LINUX, WINDOWS, MACOS = (sys.platform == name for name in ("linux", "win32", "darwin"))

UNUSED_MODULES = """
    scipy.stats scipy.integrate scipy.interpolate scipy.ndimage scipy.signal scipy.odr
    PySide6.QtNetwork PySide6.QtDBus PySide6.QtTest PySide6.QtUiTools
    PySide6.QtOpenGL PySide6.QtOpenGLWidgets
    pyqtgraph.examples pyqtgraph.opengl pyqtgraph.jupyter
    PIL._avif PIL._webp PIL._imagingft PIL._imagingcms PIL._imagingtk PIL.ImageQt PIL.ImageTk
    setuptools pytest _pytest mypy pygments psutil yaml cffi charset_normalizer
    tkinter sqlite3 ssl _ssl _hashlib readline curses pydoc_data
"""
USED_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)|imageformats/(lib)?qsvg|iconengines/"
    r"|printsupport/|xdgdesktopportal|(compose|ibus)platforminput|wayland-decoration|xdg-shell"
)
# PyInstaller leaves these to the system. Qt links to them even though nothing here uses OpenGL.
OFTEN_MISSING = ["libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0"]


def own_modules():
    """Copies the source under its installed name, and lists it: the tabs are imported by name."""
    shutil.rmtree(STAGE, ignore_errors=True)
    for file in [ROOT / "main.py", *ROOT.glob("gui/**/*.py"), *ROOT.glob("solver/**/*.py")]:
        path = "marginlab" / file.relative_to(ROOT)
        (STAGE / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, STAGE / path)
        yield ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def is_wanted(entry):
    path = Path(entry[0]).as_posix()
    if path.startswith("PySide6") and "/plugins/" in path:
        return bool(USED_PLUGINS.search(path))
    return not re.search(r"^PySide6.*/translations/|opengl32sw|_fmm_core|peegee|__pycache__", path)


def without_orphans(binaries):
    """Drops the libraries that only the dropped plugins needed, such as all of GTK."""
    keep = re.compile(r"/plugins/|libpython|" + "|".join(OFTEN_MISSING))
    roots = [entry for entry in binaries if entry[2] == "EXTENSION" or keep.search(entry[0])]
    needed = {Path(name).name for _, source, _ in roots for name, _ in get_imports(source)}
    return [entry for entry in binaries if entry in roots or Path(entry[0]).name in needed]


def python_licence():
    """Each maker of Python has another name and place for it."""
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in Path(folder).glob("LICENSE*"):
            if file.is_file() and "PYTHON SOFTWARE FOUNDATION" in file.read_text("latin-1"):
                return file
    raise SystemExit(f"Python's licence must go into the bundle, but is not in {sys.base_prefix}.")


def licences(binaries):
    """Pairs of a name and a file: ours, Python's, each package's, and each system library's."""
    yield "MarginLab.txt", ROOT / "LICENSE"
    yield from ((file.name, file) for file in (ROOT / "resources/licences").iterdir())
    yield "Python.txt", PYTHON_LICENCE
    credited = set(
        re.findall(r"[\w-]+", (ROOT / "resources/licences/README.md").read_text("utf-8").lower())
    )
    for package in metadata.distributions():
        if (name := package.name.lower().replace("_", "-")) in credited - {"marginlab"}:
            for file in package.files or []:
                if re.search(r"dist-info/(licenses/|LICEN|COPYING|METADATA)", file.as_posix()):
                    yield Path(name, *file.parts[1:]), file.locate()
    if shutil.which("dpkg-query"):
        libraries = [
            f"*/{Path(source).resolve().name}"
            for _, source, _ in binaries
            if re.match("(/usr)?/lib/(?!python)", source)
        ]
        owners = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True)
        for package in set(re.findall(r"^([\w.+-]+):", owners.stdout, re.MULTILINE)):
            for file in Path("/usr/share/doc", package).glob("copyright"):
                yield f"system/{package}.txt", file


def executable(name, console):
    icon = ROOT / "resources/icons" / ("marginlab.icns" if MACOS else "marginlab.ico")
    return EXE(
        archive,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if LINUX else str(icon),
        upx=False,
    )


PYTHON_LICENCE = python_licence()
found = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(STAGE)],
    hiddenimports=list(own_modules()),
    runtime_hooks=[str(HERE / "no_opengl.py")],
    excludes=UNUSED_MODULES.split(),
    optimize=2,  # with no docstrings to rewrite, scipy is imported sooner
    datas=[
        *((str(ROOT / folder), f"marginlab/{folder}") for folder in ("resources", "docs")),
        (str(ROOT / "README.md"), "marginlab"),
        *copy_metadata("gmpy2"),  # its compiled part looks its own version up
        *(
            file
            for name in ("ziamath", "ziafont", "latex2mathml", "lucide")
            for file in collect_data_files(name)
        ),
    ],
)
binaries = list(filter(is_wanted, found.binaries))
datas = list(filter(is_wanted, found.datas))
if LINUX:
    binaries += [(name, resolve_library_path(name), "BINARY") for name in OFTEN_MISSING]
    binaries = without_orphans(binaries)
    kept = {path for path, _, _ in binaries}
    datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in kept]
    if not any("libxcb-cursor" in path for path in kept):
        raise SystemExit("The X11 libraries to bundle are missing: run .ci/install-libraries.")

archive = PYZ(found.pure)
if WINDOWS:  # where a windowed program cannot print, and names ignore case
    programs = [executable("MarginLab", console=False), executable("marginlab-cli", console=True)]
else:
    programs = [executable("marginlab", console=LINUX)]
folder = COLLECT(*programs, binaries, datas, name="MarginLab", upx=False)

texts = [(f"licences/{name}", str(file), "DATA") for name, file in licences(binaries)]
for name, file, _ in texts:  # beside the program, where COLLECT puts nothing
    Path(folder.name, name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, Path(folder.name, name))

if LINUX:
    # Debugging symbols. The libraries in numpy.libs and scipy.libs were patched after linking,
    # which strip can get wrong.
    paths = [Path(folder.name, "_internal", path) for path in kept if ".libs/" not in path]
    subprocess.run(["strip", "--strip-unneeded", *paths], check=True)
    for library in Path(folder.name).glob("_internal/PySide6/Qt/lib/libicudata.so.*"):
        runpy.run_path(str(HERE / "small_icu.py"))["shrink"](library)
if MACOS:
    about = plistlib.loads((HERE / "Info.plist").read_bytes())
    BUNDLE(
        folder,
        texts,
        name="MarginLab.app",
        icon=str(ROOT / "resources/icons/marginlab.icns"),
        bundle_identifier=about["CFBundleIdentifier"],
        version=runpy.run_path(str(ROOT / "solver/basics/version.py"))["VERSION"],
        info_plist=about,
    )
