"""Runs as the bundle starts. pyqtgraph imports Qt's OpenGL bindings, which nothing here uses."""

import sys
from types import ModuleType

for name in ("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"):
    sys.modules[name] = ModuleType(name)
sys.modules["PySide6.QtOpenGLWidgets"].QOpenGLWidget = type("NoOpenGL", (), {})
