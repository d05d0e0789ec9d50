"""The import dialog: a table's first rows under each column's role, and the points they give."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QStackedLayout,
    QWidget,
)

from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.jobs.background import Task, Worker
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.points import Points
from marginlab.gui.look.theme import Appearance
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.plot.framing import first_view
from marginlab.gui.plot.layered import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import show_exact, subscript
from marginlab.solver.files.importing import ALL, MEDIAN, ImportChoice, parse_threshold
from marginlab.solver.files.source import Source
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.schema import ColumnRole
from marginlab.solver.tasks import CLASSIFICATION, TASKS

from .figure import first_view as opening_view
from .import_controls import ROLE_TITLES, FileSlot, RoleTable
from .import_job import Reading, is_small, read

_MOST_DRAWN = 2_000
_NO_FEATURES = "Make at least one column a feature."
_NO_CLASSES: dict[str, Any] = {"positive": None, "negative": None, "threshold": None}
_ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac-roman",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Central European": "cp1250",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Hebrew": "cp1255",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Thai": "cp874",
    "Turkish": "cp1254",
    "Vietnamese": "cp1258",
}


class PointsPreview(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.scene = Scene()
        self._plot = LayeredPlot(replace(appearance.theme, scale=1.0), [GridLines(), Points()])
        described(self._plot, "Preview", "The points that these choices give")
        self._plot.setMinimumSize(400, 190)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        QStackedLayout(self).addWidget(self._plot)

    def show_scene(self, scene: Scene) -> None:
        rows = np.sort(np.random.default_rng(0).permutation(len(scene.data))[:_MOST_DRAWN])
        self.scene = scene.but(data=scene.data.subset(rows))
        frame = Frame(self.scene, None)
        self._plot.show_frame(frame, opening_view(scene) or first_view(frame))


class ImportDialog(Form):
    def __init__(
        self, parent: QWidget, appearance: Appearance, worker: Worker, title: str, reading: Reading
    ) -> None:
        super().__init__(parent, f"Import {title}")
        self.reading = reading
        self._suggested = bool(reading.question)
        """Whether the features are still those that came with a suggested label."""
        self._task = Task(worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(lambda error: self._refuse(str(error)))
        self.finished.connect(self._task.cancel)

        self.question = plain_label(wrap=True)
        self.columns = RoleTable()
        self.columns.chosen.connect(self._set_role)
        self.sheet = self._box("S&heet", "The workbook's sheet to read", self._set_sheet)
        self.encoding = self._box("&Encoding", "Try another if names look wrong", self._recode)
        self.task = self._box("Tas&k", "What the model is to predict", self._set_task)
        self.positive = self._box("Class +&1", "The class on the positive side", self._set_classes)
        self.negative = self._box("&Against", "The class that is −1", self._set_classes)
        self.threshold = QLineEdit(placeholderText=f"none; or a number, or {MEDIAN}")
        self._threshold_shown: object = None
        self.threshold.textEdited.connect(self._set_threshold)
        self.add("Thresh&old", self.threshold, "The class is +1 where the label is above this")
        self.standardise = QCheckBox("&Standardise")
        tip = "Give each feature mean 0 and standard deviation 1"
        described(self.standardise, "Standardise", tip)
        self.standardise.clicked.connect(lambda on: self._choose(standardize=on))
        self.rows.addRow("", self.standardise)
        self._file("La&bels file", "For labels that are not in the same file", "labels")
        self._file("&Test file", "Points with the same columns, which never train", "test")
        self.preview, self.note = PointsPreview(appearance), QPlainTextEdit(readOnly=True)
        described(self.note, "Summary", "How the table is read")
        self.note.setTabChangesFocus(True)
        self.note.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self.ok.setText("Open")
        self._show(reading)

    def start(self, then: Callable[[Reading], object]) -> None:
        buttons = QHBoxLayout()
        buttons.addWidget(self.question, 1)
        for text, tip, features in (
            ("All N&umbers", "Every numeric column but the label and IDs is a feature", (ALL,)),
            ("&No Features", "Start again. The first feature that you choose is x₁.", ()),
        ):
            buttons.addWidget(button := QPushButton(text, autoDefault=False))
            described(button, text.replace("&", ""), tip)
            button.clicked.connect(lambda *_, chosen=features: self._choose(features=chosen))
        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addLayout(buttons, 0, 0, 1, 2)
        grid.addWidget(self.columns, 1, 0, 1, 2)
        grid.addLayout(self.rows, 2, 0)
        grid.addWidget(self.preview, 2, 1)
        grid.addWidget(self.note, 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)
        self.columns.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        self.resize(860, 640)
        self.ask(lambda: then(self.reading), content)
        self.columns.setFocus()

    def _box(self, name: str, tip: str, chosen: Callable[[], object]) -> QComboBox:
        box = QComboBox(minimumContentsLength=20)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda _: chosen())
        self.add(name, box, tip)
        return box

    def _file(self, name: str, tip: str, field: str) -> None:
        slot = FileSlot(name.replace("&", ""), tip, getattr(self.reading.source, field))
        slot.chosen.connect(partial(self._set_file, field))
        self.rows.addRow(name, slot)

    # Each control changes the choice or the source, and the table is read again.

    def _set_role(self, indices: list[int], role: ColumnRole) -> None:
        choice, numbers = self.reading.choice, [i + 1 for i in indices]
        features = [n for n in choice.features or () if n not in numbers]
        ids = [n for n in choice.ids or () if n not in numbers]
        changes: dict[str, Any] = {}
        if role == ColumnRole.FEATURE:
            features += numbers
        elif role == ColumnRole.ID:
            ids += numbers
        if role == ColumnRole.LABEL and numbers != [choice.label]:
            task = choice.task if choice.task.has_labels else CLASSIFICATION
            changes = {"label": numbers[0], "task": task, **_NO_CLASSES}
            if self._suggested:  # the old label was no more than that, so it may be a feature
                features = [ALL]
        elif role != ColumnRole.LABEL and choice.label in numbers:
            changes = {"label": None, **_NO_CLASSES}
        self._suggested &= role == ColumnRole.LABEL
        known = choice.features is not None or role == ColumnRole.FEATURE
        self._choose(features=tuple(features) if known else None, ids=tuple(ids), **changes)

    def _set_task(self) -> None:
        choice, task = self.reading.choice, TASKS[self.task.currentData()]
        if task is choice.task:
            return
        changes: dict[str, Any] = {}
        if not choice.task.has_labels:  # one of the features may be needed as the label
            changes = {"features": None}
        elif not task.has_labels and choice.task.has_targets and choice.label:
            changes = {"features": (*(choice.features or ()), choice.label), "label": None}
        elif task.has_classes and self.reading.continuous:
            changes = {"threshold": MEDIAN}
        self._choose(task=task, **(_NO_CLASSES | changes))

    def _set_classes(self) -> None:
        """Picking what the neighbouring box holds swaps the two."""
        before = self.reading.choice
        positive, negative = self.positive.currentData(), self.negative.currentData()
        if positive is None and before.positive:
            negative = None
        elif positive == negative:
            positive, negative = before.negative, before.positive if before.negative else negative
        self._choose(positive=positive, negative=negative)

    def _set_threshold(self, text: str) -> None:
        try:
            threshold = parse_threshold(text) if text.strip() else None
        except InputError as error:
            self._refuse(str(error))
        else:
            self._threshold_shown = threshold
            self._choose(**_NO_CLASSES | {"threshold": threshold, "task": CLASSIFICATION})

    def _set_sheet(self) -> None:
        self._read(replace(self.reading.source, sheet=self.sheet.currentData()), self._fresh())

    def _recode(self) -> None:
        source = replace(self.reading.source, encoding=self.encoding.currentData())
        self._read(source, replace(self.reading.choice, positive=None, negative=None))

    def _set_file(self, field: str, path: Path | None) -> None:
        change: dict[str, Any] = {field: path}
        source = replace(self.reading.source, **change)
        self._read(source, self._fresh() if field == "labels" else self.reading.choice)

    def _fresh(self) -> ImportChoice:
        """For a table with other columns."""
        return ImportChoice(standardize=self.standardise.isChecked())

    def _choose(self, **changes: Any) -> None:
        choice = replace(self.reading.choice, **changes)
        if choice.features == ():
            self._suggested = False
            self.reading = replace(self.reading, choice=choice)
            self._refuse(_NO_FEATURES)
        else:
            self._read(self.reading.source, choice)

    def _read(self, source: Source, choice: ImportChoice) -> None:
        self.reading = replace(self.reading, source=source, choice=choice)
        self.ok.setEnabled(False)
        self.note.setPlainText("Reading…")
        self._task.start(partial(read, source, choice), is_small(source.content, *source.files))

    def _refuse(self, problem: str) -> None:
        self._task.cancel()
        self._show(replace(self.reading, imported=None, problem=problem))

    def _show(self, reading: Reading) -> None:
        self.reading, choice, imported = reading, reading.choice, reading.imported
        self.question.setText(reading.question or "Click a heading to change that column's role.")
        self._show_columns()
        source, named = reading.source, [(name, name) for name in reading.classes]
        _fill(self.sheet, ((name, name) for name in reading.sheets), source.sheet or reading.sheet)
        encodings = {f"Automatic ({reading.encoding})" if not source.encoding else "Automatic": ""}
        encodings |= _ENCODINGS
        if source.encoding not in encodings.values():
            encodings[source.encoding] = source.encoding
        _fill(self.encoding, encodings.items(), source.encoding)
        _fill(self.task, ((t.text.capitalize(), n) for n, t in TASKS.items()), str(choice.task))
        apart = [("keep all the classes apart", None)] if 2 < len(named) <= MAX_CLASSES else []
        _fill(self.positive, [*apart, *named], choice.positive)
        _fill(self.negative, [*named, ("all the rest", None)], choice.negative)
        self.negative.setEnabled(choice.positive is not None or len(named) <= 2)
        for control, visible in (
            (self.sheet, len(reading.sheets) > 1),
            (self.encoding, bool(reading.encoding or source.encoding)),
            (self.positive, choice.wants_classes),
            (self.negative, choice.wants_classes),
            (self.threshold, choice.task.has_labels),
        ):
            self.rows.setRowVisible(control, visible)
        if (at := choice.threshold) != self._threshold_shown:
            self._threshold_shown = at
            self.threshold.setText(show_exact(at) if isinstance(at, float) else at or "")
        self.standardise.setChecked(choice.standardize)
        self.preview.show_scene(imported.scene if imported else Scene())
        self.note.setPlainText(reading.report if imported else f"⚠ {reading.problem}")
        self.ok.setEnabled(imported is not None)

    def _show_columns(self) -> None:
        choice, names = self.reading.choice, self.reading.names
        roles: dict[object, str] = dict.fromkeys(choice.ids or (), ROLE_TITLES[ColumnRole.ID])
        for place, number in enumerate(choice.features or (), 1):
            roles[number] = f"Feature x{subscript(place)}"
        if choice.task.has_labels:
            roles[choice.label] = "Target" if choice.task.has_targets else "Label"
        headings = [f"{name}\n{roles.get(n, 'Unused')} ▾" for n, name in enumerate(names, 1)]
        used = {choice.label, *(choice.features or ())}
        self.columns.cells.faint = {i for i in range(len(names)) if i + 1 not in used}
        self.columns.cells.show(headings, self.reading.cells)
        self.columns.viewport().update()


def _fill(box: QComboBox, items: Iterable[tuple[str, object]], current: object) -> None:
    box.clear()
    for text, value in items:
        box.addItem(text, value)
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == current), -1))
