"""The table's columns, shared by the window, the command line and the exports."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.numbers import Fractions, show_fixed
from marginlab.solver.scene.scene import Names, Scene
from marginlab.solver.solution import Optimum, Role


class Column(IntEnum):
    NUMBER = 0
    X1 = 1
    X2 = 2
    Y = 3
    MARGIN = 4
    ALPHA = 5
    XI = 6
    SUPPORT = 7
    ROLE = 8


def headings(names: Names) -> list[str]:
    return ["#", names.x1, names.x2, "y", "y·f(x)", "α", "ξ", "support vector", "role"]


class Table:
    """A scene's points beside their part in the optimum, which may be missing."""

    def __init__(self, scene: Scene, optimum: Optimum | None) -> None:
        self.names = scene.names
        self.size = len(scene.data)
        self.values: dict[Column, NDArray[np.generic]] = {
            Column.NUMBER: np.arange(1, self.size + 1),
            Column.X1: scene.training.X[:, 0],
            Column.X2: scene.training.X[:, 1],
            Column.Y: scene.training.y,
        }
        if optimum:
            self.values |= {
                Column.MARGIN: np.where(optimum.roles == Role.ON_BOUNDARY, 0.0, optimum.margins),
                Column.ALPHA: optimum.alpha,
                Column.XI: optimum.xi,
                Column.SUPPORT: optimum.support.view(np.int8) + optimum.bounded,
                Column.ROLE: optimum.roles,
            }

    def text(self, row: int, column: Column, fractions: Fractions = False) -> str:
        if column not in self.values:
            return ""
        value = self.values[column].item(row)
        match column:
            case Column.NUMBER:
                return str(value)
            case Column.Y:
                return self.names.of_class(value)
            case Column.SUPPORT:
                return str(("no", "yes", "yes, bounded")[value])
            case Column.ROLE:
                return Role(value).text
        return show_fixed(value, fractions)
