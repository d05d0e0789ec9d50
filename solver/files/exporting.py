"""Exports the data and results as CSV, LaTeX, LIBSVM, a Python script or a .marginlab file."""

from collections.abc import Collection
from pathlib import Path

from marginlab.solver.basics.numbers import Fractions
from marginlab.solver.basics.user_text import comma_list, quoted
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scripts.scipy_script import scipy_script
from marginlab.solver.scripts.sklearn_script import sklearn_script
from marginlab.solver.solution import Solution

from .atomic import write_atomically
from .cells import to_number
from .latex import table_latex
from .libsvm import libsvm_labels, libsvm_text
from .overwriting import check_overwriting, checked_extension
from .results_csv import table_csv
from .scenefile import scene_text

FIGURE_FORMATS = (".png", ".pdf", ".svg")
TEXT_FORMATS = (".csv", ".tex", ".libsvm", ".py", ".marginlab")


def export_text_file(
    scene: Scene,
    solution: Solution | None,
    path: Path,
    *,
    fractions: Fractions = False,
    decimal_comma: bool = False,
    trained: TrainedModel | None = None,
    inputs: Collection[Path] = (),
    library: str = "scipy",
) -> list[str]:
    """Write the file, and return remarks on anything that the user would not expect in it.

    If there is no solution, a table has the points and leaves the results empty.
    `fractions` is for LaTeX only: a spreadsheet would take 1/2 for a date. `library` is for a
    Python script only: "scipy" or "sklearn".
    """
    optimum, answer = (solution.optimum, solution.answer) if solution else (None, None)
    match extension := checked_extension(path, TEXT_FORMATS):
        case ".csv":  # without the byte order mark, Excel garbles α and ξ
            delimiter = ";" if decimal_comma else ","
            text = "\ufeff" + table_csv(scene, answer, None, decimal_comma, trained, delimiter)
        case ".tex":
            text = table_latex(scene, answer, fractions, trained)
        case ".libsvm":
            return _export_libsvm(scene, path, inputs)
        case ".py" if library == "sklearn":
            text = sklearn_script(trained)
        case ".py":
            text = scipy_script(scene, optimum)
        case _:
            text = scene_text(scene)
    write_atomically(path, text.encode(errors="replace"))
    if scene.data.scaling and extension in (".csv", ".tex"):
        return ["The features are in the file's own units. The model sees them standardised."]
    return []


def _export_libsvm(scene: Scene, path: Path, inputs: Collection[Path]) -> list[str]:
    """Write the training rows, and the test rows in a file of their own. Returns remarks."""
    remarks, test_path = [], path.with_stem(f"{path.stem}-test")
    if test := libsvm_text(scene, Use.TEST).encode():
        # It has no comments either, so only its content shows that such a file is ours.
        if not (test_path.is_file() and test_path.read_bytes() == test):
            check_overwriting(path, inputs, beside=[test_path])
            write_atomically(test_path, test)
        remarks.append(f"The test points are in {test_path.name}.")
    write_atomically(path, libsvm_text(scene).encode())
    pairs = zip(scene.data.classes, libsvm_labels(scene), strict=True)
    if changed := [f"{quoted(a)} → {b}" for a, b in pairs if b and to_number(a) != float(b)]:
        remarks.append(f"LIBSVM's classes are numbers: {comma_list(changed)}.")
    if scene.data.scaling:
        remarks.append("The features are written standardised.")
    if len(scene.data.rows_for(Use.NEW_POINT)):
        remarks.append("New points have no label, so they are left out.")
    return remarks
