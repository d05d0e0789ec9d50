"""A machine's errors, its confusion matrix, and each class's precision and recall."""

import math
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marginlab.gui.state.document import Document
from marginlab.solver.learning.scores import Score
from marginlab.solver.scene.data import Use
from marginlab.solver.study.generalisation import Tested

from .cells import Cell, Cells, Table
from .section import stack
from .sheet import Line, Sheet, heading

_LONGEST_NAME = 24


def error_line(name: str, errors: int, count: int, lit: bool = False) -> Line:
    return Line([name, f"{errors:,} of {count:,}", f"{errors / count:.1%}"], lit=lit)


class Confusion(QWidget):
    pointed_out = Signal(object)
    """The rows that a chosen cell counts."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._found: Tested | None = None
        self._wanted, self._cell = Use.TEST, (-1, -1)
        self.errors = Sheet(document, "Errors", "Choose a line to see its confusion matrix")
        self.errors.chosen.connect(self._turn)
        tip = "A row for each true class, and a column for each class that is given"
        self.matrix = Cells(document, "Confusion matrix", tip, lines=6, stretch=0)
        self.matrix.chosen.connect(self._choose)
        tip = "Precision: of those given the class, the share in it. Recall: the other way round"
        self.classes = Sheet(document, "Precision and recall", tip)
        stack(self, self.errors, self.matrix, self.classes)

    @property
    def use(self) -> Use:
        return self._wanted if self._found and self._found.test else Use.TRAINING

    def show_scores(self, found: Tested) -> None:
        if found is not self._found:
            self._found, self._cell = found, (-1, -1)
        scores = {Use.TRAINING: found.training} | ({Use.TEST: found.test} if found.test else {})
        self.errors.show_lines(
            [
                replace(
                    error_line(f"{use.name.title()} error", score.errors, score.count),
                    lit=use == self.use,
                    choosable=True,
                )
                for use, score in scores.items()
            ]
        )
        score, names = scores[self.use], found.trained.classes
        self._show_matrix(score, names)
        lines = [
            Line([name[:_LONGEST_NAME], *("–" if math.isnan(x) else f"{x:.1%}" for x in shares)])
            for name, *shares in zip(names, score.precision, score.recall, strict=True)
        ]
        self.classes.show_lines([heading("class", "precision", "recall"), *lines])

    def _show_matrix(self, score: Score, names: tuple[str, ...]) -> None:
        theme, counts = self.document.appearance.theme, score.confusion

        def cell(i: int, j: int) -> Cell:
            count, colour = counts[i, j], theme.good if i == j else theme.bad
            depth = 0.12 + 0.35 * count / max(counts[i].sum(), 1)
            fill = theme.tint(colour, depth) if count else theme.tint(theme.ink, 0.04)
            about = f"{count:,} of the class's {counts[i].sum():,} points"
            return Cell(f"{count:,}", fill, i == j, not count, about)

        cells = [[cell(i, j) for j in range(len(names))] for i in range(len(names))]
        if len(cells) != len(self.matrix.table.cells):
            self.matrix.stand_in_column(lines=3 + min(2 * len(cells), 16))
            self.matrix.updateGeometry()
        across = f"class given to the {self.use.name.lower()} points"
        marked = self._cell if self._cell[0] >= 0 else None
        self.matrix.show_table(Table(across, names, "true", names, cells), marked)

    def _turn(self, line: int) -> None:
        assert self._found
        self._wanted, self._cell = Use(line), (-1, -1)
        self.show_scores(self._found)

    def _choose(self, truth: int, given: int) -> None:
        assert self._found
        self._cell = truth, given
        self.show_scores(self._found)
        self.pointed_out.emit(self._found.rows_in(self.use, truth, given))
