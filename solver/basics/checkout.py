"""Lets a source checkout be imported as the package `marginlab`, whatever its folder is called.

`solver` and `gui` are then other names for the same modules, never second copies of them.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType


class _AliasImporter(MetaPathFinder, Loader):
    def __init__(self, top: str) -> None:
        self._prefix = f"{top}."

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith(self._prefix) else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"marginlab.{module.__name__}")


def alias_package(top: str) -> None:
    """Make the package `top` (solver or gui) and its modules aliases of those in `marginlab`."""
    if "marginlab" not in sys.modules:
        spec = ModuleSpec("marginlab", None)
        spec.submodule_search_locations = [str(Path(__file__).resolve().parents[2])]
        sys.modules["marginlab"] = module_from_spec(spec)
    for name in [name for name in sys.modules if name.startswith(f"{top}.")]:
        del sys.modules[name]
    sys.modules[top] = import_module(f"marginlab.{top}")
    sys.meta_path.insert(0, _AliasImporter(top))
