"""Redraws the Windows and macOS icons from marginlab.svg: `uv run resources/packaging/icons.py`."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QIcon

drawing = Path(__file__).parents[1] / "icons" / "marginlab.svg"
app = QGuiApplication(["icons", "-platform", "offscreen"])
for suffix, side in ((".ico", 256), (".icns", 512)):
    if not QIcon(str(drawing)).pixmap(QSize(side, side)).save(str(drawing.with_suffix(suffix))):
        raise SystemExit(f"Qt cannot write {suffix} files.")
