"""Choosing a table's columns and classes, beside a plot of what the choice gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QStackedLayout, QWidget

from marginlab.gui.jobs.background import Task, Worker
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.points import Points
from marginlab.gui.look.theme import Appearance
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.plot.layered import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver.files.choosing import Choice
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import Scene

from .column_controls import FeatureList, FileSlot, column_title
from .dialogs import Form
from .figure import first_view
from .source import Reading, Source, read, report

_MOST_DRAWN = 2_000
_LONGEST_NOTE = 500
_NO_FEATURES = "Tick at least one feature."


class Preview(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.scene = Scene()
        self._plot = LayeredPlot(replace(appearance.theme, scale=1.0), [GridLines(), Points()])
        described(self._plot, "Preview", "The points that this choice gives")
        self._plot.setMinimumSize(480, 340)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        QStackedLayout(self).addWidget(self._plot)

    def show_scene(self, scene: Scene) -> None:
        rows = np.sort(np.random.default_rng(0).permutation(len(scene.data))[:_MOST_DRAWN])
        self.scene = scene.but(data=scene.data.subset(rows))
        self._plot.show_frame(Frame(self.scene, None), first_view(scene))


class Chooser(Form):
    def __init__(
        self, parent: QWidget, appearance: Appearance, worker: Worker, source: Source
    ) -> None:
        super().__init__(parent, f"Columns and Classes of {source.title}".replace("[*]", "[*][*]"))
        self._source = source
        self._task = Task(worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(self._show_failure)
        self.finished.connect(self._task.cancel)

        self.features = FeatureList()
        self.features.changed.connect(self._follow)
        self.rows.addRow("&Features", self.features)
        self.label = self._box("&Label", "The column that says which class a row is in")
        self.positive = self._box("Class +&1", "The class on the positive side")
        self.negative = self._box("&Against", "One other class, or all the rest, as −1")
        self.standardise = QCheckBox("&Standardise")
        described(self.standardise, "Standardise", "Give each feature mean 0 and deviation 1")
        self.standardise.clicked.connect(self._follow)
        self.rows.addRow("", self.standardise)
        self._file("La&bels file", "Where the labels are apart from the points", "labels")
        self._file("&Test file", "Points with the same columns, which never train", "test")
        self.preview, self.note = Preview(appearance), plain_label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.ok.setText("Open")

    def start(self, reading: Reading, then: Callable[[Source, Reading], object]) -> None:
        self._show(reading)
        if self._source.companions.test and reading.imported:  # it may have been added since
            self._read(reading.choice)

        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(12)
        grid.addLayout(self.rows, 0, 0)
        grid.addWidget(self.preview, 0, 1)
        grid.addWidget(self.note, 1, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.ask(lambda: then(self._source, self._reading), content)
        self.features.setFocus()

    def _box(self, name: str, tip: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=18)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(self._follow)
        self.add(name, box, tip)
        return box

    def _file(self, name: str, tip: str, field: str) -> None:
        slot = FileSlot(name.replace("&", ""), tip, getattr(self._source.companions, field))
        slot.chosen.connect(partial(self._use_file, field))
        self.rows.addRow(name, slot)

    def _use_file(self, field: str, path: Path | None) -> None:
        change: dict[str, Any] = {field: path}
        companions = replace(self._source.companions, **change)
        self._source = replace(self._source, companions=companions)
        # Other labels make other columns, so the choice starts afresh.
        fresh = Choice(standardize=self.standardise.isChecked())
        self._read(fresh if field == "labels" else self._reading.choice)

    def _follow(self) -> None:
        """Picking what the neighbouring box holds swaps the two."""
        before, label = self._reading.choice, self.label.currentData()
        features = self.features.ticked
        classes = (self.positive.currentData(), self.negative.currentData())
        if label != before.label:
            features, classes = tuple(n for n in features if n != label), (None, None)
        elif classes[0] is None and before.positive:
            classes = (None, None)
        elif classes[0] == classes[1]:
            classes = (before.negative, before.positive) if before.negative else (None, classes[1])
        choice = Choice(features, label, *classes, self.standardise.isChecked())
        if features or label != before.label:
            self._read(choice)
        else:
            self._task.cancel()
            self._show(
                replace(
                    self._reading, choice=choice, ticked=[], imported=None, problem=_NO_FEATURES
                )
            )

    def _read(self, choice: Choice) -> None:
        self.ok.setEnabled(False)
        self.note.setText("Reading…")
        self._task.start(partial(read, self._source, choice), self._source.small)

    def _show(self, reading: Reading) -> None:
        self._reading, choice, imported = reading, reading.choice, reading.imported
        self.features.show_columns(reading.columns, reading.ticked)
        for box in (self.label, self.positive, self.negative):
            box.clear()
        for number, (name, _) in enumerate(reading.columns, 1):
            self.label.addItem(column_title(number, name), number)
        if 2 < len(reading.classes) <= MAX_CLASSES:
            self.positive.addItem("tell all the classes apart", None)
        for name in reading.classes:
            self.positive.addItem(name, name)
            self.negative.addItem(name, name)
        self.negative.addItem("all the rest", None)
        boxes = (self.label, self.positive, self.negative)
        for box, value in zip(boxes, (choice.label, choice.positive, choice.negative), strict=True):
            rows = (row for row in range(box.count()) if box.itemData(row) == value)
            box.setCurrentIndex(next(rows, -1))
        self.negative.setEnabled(choice.positive is not None or len(reading.classes) <= 2)
        self.standardise.setChecked(choice.standardize)
        self.preview.show_scene(imported.scene if imported else Scene())
        note = report(imported) if imported else f"⚠ {reading.problem}"
        self.note.setText(shorten(note, _LONGEST_NOTE, placeholder=" …"))
        self.ok.setEnabled(imported is not None)

    def _show_failure(self, error: Exception) -> None:
        self._show(replace(self._reading, imported=None, problem=str(error)))
