"""The page on which the user makes a test set: by a random train/test split, from a file, or by
generating more points of a built-in example."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QCheckBox

from marginlab.gui.look.widgets import LineEdit, with_tip
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.examples import has_generator
from marginlab.solver.study.evaluation import with_generated_test_set

from .controls import MAX_SEED, button, command_button, in_column, in_row, note_label, spin_box
from .study_view import StudyView
from .text_table import TextLine, TextTable, heading, short_name


class SplitView(StudyView):
    shows_one_pair = False

    def build(self) -> None:
        self.test_size = LineEdit("30%")
        tip = "A fraction such as 30% or 0.3, or a number of points such as 150"
        with_tip(self.test_size, "Size of the test set", tip)
        self.test_size.returnPressed.connect(self._split)
        self.seed = spin_box("Seed", "The same seed gives the same points", 0, MAX_SEED, 0)
        self.seed.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 11)
        tip = "Shuffle all the labelled points, and hold out this many as the test set"
        self.split = button("Split", tip, self._split)
        tip = "Read the test set from a file with the same columns"
        self.open = command_button(self, "Open a test file…", tip, "file.test")
        self.merge = button("Train on all", "Make every test point a training point", self._merge)
        tip = "Replace the test set with new points from the example's own generator"
        self.generate = button("Generate test points", tip, self._generate)
        self.generated = spin_box("Points to generate", tip, 2, 10_000, 200, suffix=" points")
        tip = "Give each feature mean 0 and standard deviation 1 on the training set"
        self.standardise = QCheckBox("Standardise the features")
        with_tip(self.standardise, self.standardise.text(), tip)
        self.standardise.clicked.connect(self._standardise)
        self.counts = TextTable(self.document, "The split", "How many points each set has", 13)
        self.note = note_label()
        size = in_row("Test size", self.test_size, "Seed", self.seed, self.split)
        rows = size, in_row(self.open, self.merge), in_row(self.generate, self.generated)
        in_column(self, *rows, self.standardise, self.counts, self.note).addStretch()

    def _edit(self, label: str, change: Callable[[Data], Data]) -> None:
        self.document.edit(label, lambda scene: scene.with_data(change(scene.data)))

    def _split(self) -> None:
        def change(data: Data) -> Data:
            number, percent, _ = self.test_size.text().partition("%")
            size = parse_number(number.strip())
            size = min(size / 100, 1) if percent else size
            return with_random_test_set(data, size, self.seed.value())

        self._edit("Split", change)
        self.test_size.setModified(False)  # so that Undo takes back the split, not the typing

    def _standardise(self) -> None:
        self.command_requested.emit("data.standardise")
        self.refresh()  # with no points, nothing changes

    def _merge(self) -> None:
        self._edit("Train on all", lambda d: d.with_use(d.rows_for(Use.TEST), Use.TRAINING))

    def _generate(self) -> None:
        size, seed = self.generated.value(), self.seed.value()
        self._edit("Generate test points", lambda data: with_generated_test_set(data, size, seed))

    def refresh(self) -> None:
        data = self.scene.data
        sets = [data.labels[data.rows_for(use)] for use in (Use.TRAINING, Use.TEST)]
        for widget in (self.generate, self.generated):
            widget.setVisible(has_generator(data))
        self.standardise.setChecked(data.scaling is not None)
        self.merge.setEnabled(len(sets[1]) > 0)
        lines = [heading("points", "training set", "test set")]
        lines.append(TextLine(["all", *(f"{len(each):,}" for each in sets)], bold=True))
        notes = ["A number of points, such as 150, also works as the test size."]
        if data.task.has_classes:
            counts = (np.bincount(each, minlength=len(data.classes)) for each in sets)
            for name, *sizes in zip(data.classes, *counts, strict=True):
                lines.append(TextLine([short_name(name), *(f"{size:,}" for size in sizes)]))
            notes.append("A split is stratified: each class has the same fraction of both sets.")
        if data.scaling:
            notes.append("The features are standardised with the training set's statistics only.")
        self.counts.show_lines(lines)
        self.note.setText(" ".join(notes))
