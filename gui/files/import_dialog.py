"""The import dialog: choose each column's role and the task, with a preview of the points."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QPushButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form, ValueComboBox
from marginlab.gui.jobs.background import Worker
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.points import Points
from marginlab.gui.look.widgets import plain_label, with_tip
from marginlab.gui.plot.initial_view import initial_view
from marginlab.gui.plot.layered_plot import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import show_lossless
from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import ALL, MEDIAN, ImportChoice, parse_threshold
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.schema import ColumnRole
from marginlab.solver.tasks import CLASSIFICATION, TASKS

from .dialog_widgets import FileField
from .figure import view_of_all_points
from .import_job import ImportAttempt, attempt_import, is_quick_to_read, source_title
from .progress import JobStatusBox, OnResult
from .role_table import ColumnRoleTable

_MAX_POINTS_PREVIEWED = 2_000
_RESET_CLASSES: dict[str, Any] = {"positive": None, "negative": None, "threshold": None}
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


class ImportDialog(Form):
    """Shows itself when created. If the user clicks Open, `then` gets the last `ImportAttempt`."""

    def __init__(
        self, window: BaseWindow, worker: Worker, attempt: ImportAttempt, then: OnResult
    ) -> None:
        super().__init__(window, f"Import {source_title(attempt.source)}", ok="Open")
        window.notices.hide()
        self.attempt = attempt
        self._features_are_suggested = bool(attempt.question)
        """Whether the features are still those that came with a suggested label."""
        self.status = JobStatusBox(worker, self.ok, self._show_attempt)
        self.status.runner.failed.connect(lambda error: self._show_error(str(error)))
        self.finished.connect(self.status.runner.cancel)
        theme = replace(window.document.appearance.theme, scale=1.0)
        self.preview = LayeredPlot(theme, [GridLines(), Points()])
        with_tip(self.preview, "Preview", "The points that these choices give")
        self.preview.setMinimumSize(400, 190)
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.question = plain_label(wrap=True)
        self.columns = ColumnRoleTable()
        self.columns.role_chosen.connect(self._set_role)
        add_list, tip = self._add_drop_down, "The workbook's sheet to read"
        self.sheet = add_list("S&heet", tip, lambda: self._change_source(sheet=self.sheet.value))
        self.encoding = add_list("&Encoding", "Try another if names look wrong", self._set_encoding)
        self.task = add_list("Tas&k", "What the model is to predict", self._set_task)
        self.positive = add_list("Class +&1", "The class on the positive side", self._set_classes)
        self.negative = add_list("&Against", "The class that is −1", self._set_classes)
        tip = "The class is +1 where the label is above this"
        hint = f"none; or a number, or {MEDIAN}"
        self.threshold = self.add_text("Thresh&old", tip, placeholder=hint)
        self.threshold.textEdited.connect(self._set_threshold)
        self._threshold_shown: object = None
        self.standardise = QCheckBox("&Standardise")
        tip = "Give each feature mean 0 and standard deviation 1"
        with_tip(self.standardise, "Standardise", tip)
        self.standardise.clicked.connect(lambda on: self._change_choice(standardize=on))
        self.rows.addRow("", self.standardise)
        source = attempt.source
        self.labels = FileField("Labels file", "Optional", source.labels)
        self.labels.changed.connect(lambda: self._change_source(labels=self.labels.path))
        self.add("La&bels file", self.labels, "For labels that are not in the same file")
        self.test = FileField("Test file", "Optional", source.test)
        self.test.changed.connect(self._set_test_file)
        self.add("&Test file", self.test, "Points with the same columns, which never train")
        self._show_attempt(attempt)
        self.resize(860, 640)
        self.open_then(lambda: then(self.attempt), self._build_layout())
        self.columns.setFocus()

    def _build_layout(self) -> QGridLayout:
        buttons = QHBoxLayout()
        buttons.addWidget(self.question, 1)
        for text, tip, features in (
            ("All N&umbers", "Every numeric column but the label and IDs is a feature", (ALL,)),
            ("&No Features", "Start again. The first feature that you choose is x₁.", ()),
        ):
            buttons.addWidget(button := QPushButton(text, autoDefault=False))
            with_tip(button, text.replace("&", ""), tip)
            button.clicked.connect(lambda *_, chosen=features: self._change_choice(features=chosen))
        grid = QGridLayout()
        grid.addLayout(buttons, 0, 0, 1, 2)
        grid.addWidget(self.columns, 1, 0, 1, 2)
        grid.addLayout(self.rows, 2, 0)
        grid.addWidget(self.preview, 2, 1)
        grid.addWidget(self.status, 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)
        return grid

    def _add_drop_down(self, name: str, tip: str, chosen: Callable[[], object]) -> ValueComboBox:
        box = ValueComboBox(minimumContentsLength=20)
        box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda _: chosen())
        return self.add(name, box, tip)

    # Each control changes the choice or the source, and the table is read again.

    def _set_role(self, numbers: list[int], role: ColumnRole) -> None:
        choice = self.attempt.choice
        features = [n for n in choice.features or () if n not in numbers]
        ids = [n for n in choice.ids or () if n not in numbers]
        changes: dict[str, Any] = {}
        if role == ColumnRole.FEATURE:
            features += numbers
        elif role == ColumnRole.ID:
            ids += numbers
        if role == ColumnRole.LABEL and numbers != [choice.label]:
            task = choice.task if choice.task.has_labels else CLASSIFICATION
            changes = {"label": numbers[0], "task": task, **_RESET_CLASSES}
            if self._features_are_suggested:  # the old label was only a guess; it may be a feature
                features = [ALL]
        elif role != ColumnRole.LABEL and choice.label in numbers:
            changes = {"label": None, **_RESET_CLASSES}
        self._features_are_suggested &= role == ColumnRole.LABEL
        known = choice.features is not None or role == ColumnRole.FEATURE
        self._change_choice(features=tuple(features) if known else None, ids=tuple(ids), **changes)

    def _set_task(self) -> None:
        choice, task = self.attempt.choice, self.task.value
        if task is choice.task:
            return
        changes: dict[str, Any] = {}
        if not choice.task.has_labels:  # one of the features may be needed as the label
            changes = {"features": None}
        elif not task.has_labels and choice.task.has_targets and choice.label:
            changes = {"features": (*(choice.features or ()), choice.label), "label": None}
        elif task.has_classes and self.attempt.has_continuous_label:
            changes = {"threshold": MEDIAN}
        self._change_choice(task=task, **(_RESET_CLASSES | changes))

    def _set_classes(self) -> None:
        """Choose the two classes. Picking the class that the other list shows swaps them."""
        before = self.attempt.choice
        positive, negative = self.positive.value, self.negative.value
        if positive is None and before.positive:
            negative = None
        elif positive == negative:
            positive, negative = before.negative, before.positive if before.negative else negative
        self._change_choice(positive=positive, negative=negative)

    def _set_threshold(self, text: str) -> None:
        try:
            threshold = parse_threshold(text) if text.strip() else None
        except InputError as error:
            self._show_error(str(error))
        else:
            self._threshold_shown = threshold
            self._change_choice(**_RESET_CLASSES | {"threshold": threshold, "task": CLASSIFICATION})

    def _set_test_file(self) -> None:
        self._start_import(replace(self.attempt.source, test=self.test.path), self.attempt.choice)

    def _set_encoding(self) -> None:
        source = replace(self.attempt.source, encoding=self.encoding.value)
        self._start_import(source, replace(self.attempt.choice, positive=None, negative=None))

    def _change_source(self, **changes: Any) -> None:
        """Read a table that has other columns, so that their roles must be inferred again."""
        source = replace(self.attempt.source, **changes)
        self._start_import(source, ImportChoice(standardize=self.standardise.isChecked()))

    def _change_choice(self, **changes: Any) -> None:
        choice = replace(self.attempt.choice, **changes)
        if choice.features == ():
            self._features_are_suggested = False
            self.attempt = replace(self.attempt, choice=choice)
            self._show_error("Make at least one column a feature.")
        else:
            self._start_import(self.attempt.source, choice)

    def _start_import(self, source: ImportSource, choice: ImportChoice) -> None:
        self.attempt = replace(self.attempt, source=source, choice=choice)
        quick = is_quick_to_read(source.content, *source.files)
        self.status.start(partial(attempt_import, source, choice), "Reading…", quick)

    def _show_error(self, message: str) -> None:
        self._show_attempt(replace(self.attempt, imported=None, error=message))

    def _show_attempt(self, attempt: ImportAttempt) -> None:
        self.attempt, choice, imported = attempt, attempt.choice, attempt.imported
        self.question.setText(attempt.question or "Click a heading to change that column's role.")
        self.columns.show_preview(attempt)
        source, head, named = (
            attempt.source,
            attempt.head,
            [(name, name) for name in attempt.classes],
        )
        self.sheet.fill([(name, name) for name in head.sheets], source.sheet or head.sheet)
        encodings = {f"Automatic ({head.encoding})" if not source.encoding else "Automatic": ""}
        encodings |= _ENCODINGS
        if source.encoding not in encodings.values():
            encodings[source.encoding] = source.encoding
        self.encoding.fill(encodings.items(), source.encoding)
        self.task.fill([(task.title.capitalize(), task) for task in TASKS.values()], choice.task)
        apart = [("keep all the classes apart", None)] if 2 < len(named) <= MAX_CLASSES else []
        self.positive.fill([*apart, *named], choice.positive)
        self.negative.fill([*named, ("all the rest", None)], choice.negative)
        self.negative.setEnabled(choice.positive is not None or len(named) <= 2)
        show_row = self.rows.setRowVisible
        show_row(self.sheet, len(head.sheets) > 1)
        show_row(self.encoding, bool(head.encoding or source.encoding))
        show_row(self.positive, choice.wants_classes)
        show_row(self.negative, choice.wants_classes)
        show_row(self.threshold, choice.task.has_labels)
        if (at := choice.threshold) != self._threshold_shown:
            self._threshold_shown = at
            self.threshold.setText(show_lossless(at) if isinstance(at, float) else at or "")
        self.standardise.setChecked(choice.standardize)
        self._preview_points(imported.scene if imported else Scene())
        if imported:
            self.status.show_text(attempt.report)
        else:
            self.status.show_error(attempt.error)

    def _preview_points(self, scene: Scene) -> None:
        if scene.data.targets is not None:  # there is no f yet to draw the targets against
            data = scene.data.subset(scene.data.rows_for(Use.TRAINING))
            names = {"features": data.features[:1], "target_name": data.target_name}
            first_feature = data.in_file_units[:, :1]
            scene = Scene.for_data(Data.of(first_feature, data.targets, data.task, **names))
        sample = np.random.default_rng(0).permutation(len(scene.data))[:_MAX_POINTS_PREVIEWED]
        frame = Frame(scene.but(data=scene.data.subset(np.sort(sample))), None)
        self.preview.show_frame(frame, view_of_all_points(scene) or initial_view(frame))
