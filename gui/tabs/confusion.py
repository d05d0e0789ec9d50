"""A classifier's confusion matrix, and each class's precision, recall and F1."""

import math

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marginlab.gui.state.document import Document
from marginlab.solver.scores import Score

from .cells import Cell, Cells, CellTable
from .section import stack
from .sheet import Line, Sheet, heading

_LONGEST_NAME = 16
_MOST_NUMBERED = 10
"""With more classes, the cells are too small for their counts, so the mistakes are listed too."""
_MOST_MISTAKES = 200


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:7]}…{name[8 - _LONGEST_NAME :]}"


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


class Confusion(QWidget):
    chosen = Signal(int, int)
    """The true and the predicted class of the cell that was chosen."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._mistakes: list[tuple[int, int]] = []
        tip = "Each row is a true class, and each column a predicted one. Click to select points"
        self.matrix = Cells(document, "Confusion matrix", tip, lines=6, stretch=0)
        self.matrix.chosen.connect(self.chosen)
        self.mistakes = Sheet(document, "Commonest mistakes", "Click to select the points", 7)
        self.mistakes.chosen.connect(lambda line: self.chosen.emit(*self._mistakes[line - 1]))
        self.classes = Sheet(document, "Scores by class", "Each class in turn is the positive", 11)
        stack(self, self.matrix, self.mistakes, self.classes)

    def show_score(
        self, score: Score, names: tuple[str, ...], of: str, marked: tuple[int, int] | None
    ) -> None:
        """`of` names the points: "test" or "training"."""
        theme, counts, size = self.document.appearance.theme, score.confusion, len(names)
        totals, wrong = counts.sum(axis=1), counts * ~np.eye(size, dtype=np.bool_)
        crowded = size > _MOST_NUMBERED

        def cell(i: int, j: int) -> Cell:
            count, colour = counts[i, j], theme.good if i == j else theme.bad
            if crowded:  # only the colour can be seen, so even one mistake must show
                depth = 0.25 + 0.7 * count / max(totals[i] if i == j else wrong.max(), 1)
            else:
                depth = 0.12 + 0.35 * count / max(totals[i], 1)
            fill = theme.tint(colour, depth) if count else theme.tint(theme.ink, 0.04)
            about = f"{count:,} of the {totals[i]:,} points of {names[i]} → {names[j]}"
            return Cell("" if crowded else f"{count:,}", fill, i == j, not count, about)

        if size != len(self.matrix.table.cells):
            self.matrix.stand_in_column(lines=3 + min(2 * size, 20))
            self.matrix.updateGeometry()
        cells = [[cell(i, j) for j in range(size)] for i in range(size)]
        table = CellTable(f"predicted class of {of} points", names, "true class", names, cells)
        self.matrix.show_table(table, marked)

        short = [shortened(name) for name in names]
        commonest = np.argsort(-wrong, axis=None, kind="stable")[: np.count_nonzero(wrong)]
        self._mistakes = [divmod(n, size) for n in commonest[:_MOST_MISTAKES].tolist()]
        lines = [
            Line([short[i], short[j], f"{counts[i, j]:,}"], lit=(i, j) == marked, choosable=True)
            for i, j in self._mistakes
        ]
        self.mistakes.show_lines([heading("true class", "mistaken for", "points"), *lines])
        self.mistakes.setVisible(crowded and bool(lines))
        by_class = zip(short, score.precision, score.recall, score.f1, strict=True)
        lines = [Line([name, *map(percent, shares)]) for name, *shares in by_class]
        self.classes.show_lines([heading("class", "precision", "recall", "F1"), *lines])
