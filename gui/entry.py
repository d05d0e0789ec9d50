"""The entry points by which the command line opens the window or exports a picture or a PDF. Qt is
imported only when one is called, so that the other commands run without it."""

import argparse
import signal
from collections.abc import Callable
from importlib import import_module
from typing import Any

from marginlab.solver.basics.installation import installed_path

from .desktop.qt_startup import load_qt


def _lazy_function(module: str, function: str) -> Callable[..., Any]:
    """Returns a stand-in for a function in gui/files, which imports it and Qt when called."""

    def call(*args: object) -> Any:
        load_qt(for_window=False)
        return getattr(import_module(f"marginlab.gui.files.{module}"), function)(*args)

    return call


printout_pdf = _lazy_function("homework_pdf", "printout_pdf")
has_font = _lazy_function("homework_pdf", "has_font")


def load_window() -> Callable[[argparse.Namespace], int]:
    """Import Qt and the window, and return the function that runs it."""
    # Python would hold Ctrl+C back until Qt's event loop next called it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    load_qt(for_window=True)
    from .app import run

    return run


def run_export(args: argparse.Namespace) -> int:
    """Run `marginlab export`: a lesson, an animation, a worked solution or a figure."""
    from marginlab.solver.cli import commands, materials

    built_in = installed_path("resources/lessons") / f"{args.file.name}.marginlesson"
    if str(args.file) == args.file.name and not args.file.exists() and built_in.exists():
        args.file = built_in
    if materials.is_lesson_export(args):
        return materials.export_lesson(args, _lazy_function("handout", "lesson_pdf"))
    if args.animate or args.out.suffix.lower() == ".gif":
        return materials.export_animation(args, _lazy_function("animation", "animation_gif"))
    if args.worked:
        return commands.run_worked_solution(args, printout_pdf)
    return commands.run_export(args, _lazy_function("figure", "export_figure"))
