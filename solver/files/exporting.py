"""Writes any of the text formats, chosen by the file's extension."""

from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import Fractions
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Solution

from .atomic import write_atomically
from .latex import table_latex
from .libsvm import libsvm_text
from .scenefile import scene_text
from .script import python_script
from .spreadsheet import table_csv

TEXT_FORMATS = (".csv", ".tex", ".libsvm", ".py", ".marginlab")


def export_text(
    scene: Scene,
    solution: Solution | None,
    path: str | Path,
    *,
    fractions: Fractions = False,
    decimal_comma: bool = False,
    trained: TrainedModel | None = None,
) -> None:
    """Without an optimum, a table has the points and leaves the results empty.

    `fractions` is for LaTeX only: a spreadsheet would take 1/2 for a date.
    """
    optimum = solution.optimum if solution else None
    match Path(path).suffix.lower():
        case ".csv":
            # Without the byte order mark, Excel garbles α and ξ.
            text = "\ufeff" + table_csv(scene, optimum, decimal_comma, trained)
        case ".tex":
            text = table_latex(scene, optimum, fractions, trained)
        case ".libsvm":
            text = libsvm_text(scene)
        case ".py":
            text = python_script(scene, optimum)
        case ".marginlab":
            text = scene_text(scene)
        case _:
            raise InputError(
                f"{Path(path).name}: The name must end in one of {' '.join(TEXT_FORMATS)}."
            )
    write_atomically(path, text.encode(errors="replace"))
