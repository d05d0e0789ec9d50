"""The form layout of the settings panel. Each control shows a value from the `Scene` (the data and
the model's settings), edits it with undo, and hides where it does not apply."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from marginlab.gui.look.widgets import SegmentedButtons, ValueList, with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.scene.model_edits import with_setting
from marginlab.solver.scene.scene import Scene

SceneGetter = Callable[[Scene], Any]
SceneEdit = Callable[[Scene, Any], Scene]


def always(scene: Scene) -> bool:
    return True


class ValueCheckBox(QCheckBox):
    """A check box with the `chosen` and `show_value` of the form's other controls."""

    def __init__(self, text: str, name: str, tip: str) -> None:
        super().__init__(text)
        with_tip(self, name, tip)
        self.chosen, self.show_value = self.clicked, self.setChecked


Control = SegmentedButtons | ValueList | ValueCheckBox


class SceneForm(QFormLayout):
    """Rows of controls, each of which shows part of the scene and makes undoable edits."""

    def __init__(self, document: Document, panel: QWidget) -> None:
        super().__init__(panel, verticalSpacing=5)
        self.document = document
        self.setContentsMargins(0, 0, 0, 0)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows: list[tuple[QWidget, SceneGetter, SceneGetter]] = []

    def add(
        self, label: Any, control: QWidget, show: SceneGetter, applies: SceneGetter = always
    ) -> None:
        """Add a row, which `show` brings up to date. `label` is a text, a widget or None."""
        self.addRow(*filter(None, (label, control)))
        self._rows.append((control, show, applies))

    def add_setting(
        self, label: str, control: Control, name: str, undo: str, applies: SceneGetter = always
    ) -> None:
        """Add a row that shows and sets the model's setting of this name."""
        self.edit_on(control.chosen, undo, partial(with_setting, name=name))
        self.add(label, control, lambda s: control.show_value(s.model.setting(name)), applies)

    def edit_on(self, signal: SignalInstance, undo: str, write: SceneEdit) -> None:
        """Write the signal's value into the scene, as an edit that Undo calls `undo`."""

        def edit(value: object) -> None:
            if not self.document.edit(undo, lambda scene: write(scene, value)):
                self.refresh()

        signal.connect(edit)

    def refresh(self) -> None:
        for control, show, applies in self._rows:
            self.setRowVisible(control, visible := bool(applies(self.document.scene)))
            if visible:
                show(self.document.scene)
