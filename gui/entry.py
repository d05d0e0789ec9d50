"""The commands that need Qt. Nothing here imports it until it is called."""

import argparse
import signal
from pathlib import Path
from typing import TYPE_CHECKING

from marginlab.solver import Solution
from marginlab.solver.scene.scene import Scene

from .desktop.libraries import load_qt

if TYPE_CHECKING:
    from marginlab.solver.exact.papers import Paper


def window(args: argparse.Namespace) -> int:
    # Python would hold Ctrl+C back until Qt's event loop next called it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    load_qt(for_window=True)
    from .app import run

    return run(args)


def draw_figure(scene: Scene, solution: Solution, path: Path, size: tuple[int, int] | None) -> None:
    load_qt(for_window=False)
    from .files.figure import export_without_display

    export_without_display(scene, solution, path, size)


def make_pdf(paper: "Paper") -> bytes:
    load_qt(for_window=False)
    from .files.papers import paper_pdf

    return paper_pdf(paper)
