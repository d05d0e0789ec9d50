"""The commands that need Qt. Nothing here imports it until it is called."""

import argparse
from pathlib import Path

from solver import Solution
from solver.scene import Scene


def window(args: argparse.Namespace) -> int:
    from .app import run

    return run(args)


def draw_figure(scene: Scene, solution: Solution, path: Path, size: tuple[int, int] | None) -> None:
    from .files.figure import export_without_display

    export_without_display(scene, solution, path, size)


def launcher(remove: bool) -> int:
    from .desktop.launcher import run

    return run(remove)
