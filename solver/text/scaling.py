"""The standardisation's numbers, and the hyperplane in the file's own units."""

from marginlab.solver.basics.numbers import show_fixed
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.units import rescaled
from marginlab.solver.solution import Optimum


def scaling_rows(data: Data, optimum: Optimum | None) -> list[list[str]]:
    """A heading, then each feature's mean and standard deviation; none without standardisation.

    With a linear `optimum`, a last column has w in the file's own units, and a last row has b.
    """
    if (scaling := data.scaling) is None:
        return []
    rows = [["Feature", "mean", "standard deviation"]]
    for name, *numbers in zip(data.features, scaling.mean, scaling.std, strict=True):
        rows.append([name, *map(show_fixed, numbers)])
    if optimum is None or optimum.w is None:
        return rows
    f = rescaled(optimum.boundary, scaling, None)
    assert f.weights is not None
    rows.append(["b", "", ""])
    last = ["w in the file's units", *map(_precisely, [*f.weights.tolist(), f.b])]
    return [[*row, cell] for row, cell in zip(rows, last, strict=True)]


def _precisely(value: float) -> str:
    """With more digits than elsewhere, as w·x and b can be large and nearly cancel."""
    return f"{value + 0.0:.8g}".replace("-", "−")
