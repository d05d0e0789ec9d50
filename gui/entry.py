"""The commands that need Qt. Nothing here imports it until it is called."""

import argparse
import signal
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from marginlab.solver import Solution
from marginlab.solver.scene.scene import Scene

from .desktop.libraries import load_qt

if TYPE_CHECKING:
    from marginlab.solver.homework.papers import Paper
    from marginlab.solver.lessons.lesson import Lesson
    from marginlab.solver.lessons.printing import PrintOptions


def load_window() -> Callable[[argparse.Namespace], int]:
    """Import Qt and the window, and return the function that runs it."""
    # Python would hold Ctrl+C back until Qt's event loop next called it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    load_qt(for_window=True)
    from .app import run

    return run


def export(args: argparse.Namespace) -> int:
    from marginlab.solver.cli import commands, materials

    from .desktop.shipped import shipped

    built_in = shipped("resources/lessons") / f"{args.file.name}.marginlesson"
    if str(args.file) == args.file.name and not args.file.exists() and built_in.exists():
        args.file = built_in
    if materials.is_of_lesson(args):
        return materials.run_lesson(args, make_handout)
    if args.animate or args.out.suffix.lower() == ".gif":
        return materials.run_animation(args, make_gif)
    if args.worked:
        return commands.run_worked(args, make_pdf)
    return commands.run_export(args, draw_figure)


def draw_figure(scene: Scene, solution: Solution, path: Path, size: tuple[int, int] | None) -> None:
    load_qt(for_window=False)
    from .files.figure import export_without_display

    export_without_display(scene, solution, path, size)


def make_pdf(paper: "Paper") -> bytes:
    load_qt(for_window=False)
    from .files.papers import paper_pdf

    return paper_pdf(paper)


def has_font(text: str) -> bool:
    load_qt(for_window=False)
    from .files import papers

    return papers.has_font(text)


def make_handout(lesson: "Lesson", options: "PrintOptions") -> bytes:
    load_qt(for_window=False)
    from .files.handout import lesson_pdf

    return lesson_pdf(lesson, options)


def make_gif(scene: Scene, what: str, size: tuple[int, int]) -> bytes:
    load_qt(for_window=False)
    from .files.animation import animation_gif

    return animation_gif(scene, what, size)
