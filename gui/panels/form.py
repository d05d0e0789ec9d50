"""A form whose controls follow the scene and edit it. Each row is shown only where it applies."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from marginlab.gui.look.widgets import Choice, Field, Picker, described
from marginlab.gui.state.document import Document
from marginlab.solver.scene.scene import Scene

from .parameter import Parameter

Read = Callable[[Scene], Any]
"""Returns the value that a control shows. A Read of a row's `applies` says whether it is shown."""
Write = Callable[[Scene, Any], Scene]
"""Returns the scene with the value that the user gave."""


def always(scene: Scene) -> bool:
    return True


class SceneForm(QFormLayout):
    """In each method, `undo` is what the Undo command calls the edit."""

    def __init__(self, document: Document, panel: QWidget) -> None:
        super().__init__(panel)
        self.document = document
        self.setContentsMargins(0, 0, 0, 0)
        self.setVerticalSpacing(5)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows: list[tuple[QWidget, Read, Read]] = []

    def refresh(self) -> None:
        for control, show, applies in self._rows:
            self.setRowVisible(control, visible := bool(applies(self.document.scene)))
            if visible:
                show(self.document.scene)

    def add(self, label: Any, control: QWidget, show: Read, applies: Read) -> None:
        """`label` is a text or a widget. Without one, the control takes the whole width."""
        self.addRow(*filter(None, (label, control)))
        self._rows.append((control, show, applies))

    def _edit(self, undo: str, write: Write, value: object) -> None:
        if not self.document.edit(undo, lambda scene: write(scene, value)):
            self.refresh()

    def add_number(self, number: Parameter, applies: Read) -> None:
        self.add(number.label, number, lambda _: number.refresh(), applies)

    def add_choice(
        self,
        label: str,
        options: Mapping[str, tuple[str, str, str]],
        read: Read,
        write: Write,
        applies: Read = always,
    ) -> Choice:
        """A button for each value. `options` gives its text, its tooltip and its `undo`."""
        choice = Choice({value: (text, tip) for value, (text, tip, _) in options.items()})
        choice.chosen.connect(lambda value: self._edit(options[value][2], write, value))
        self.add(label, choice, lambda scene: choice.show_value(read(scene)), applies)
        return choice

    def add_picker(
        self,
        label: str,
        picker: Picker,
        undo: str,
        items: Callable[[Scene], dict[Any, str]],
        read: Read,
        write: Write,
        applies: Read = always,
    ) -> Picker:
        """A drop-down list. `items` gives the text of each value that a scene offers."""
        listed: dict[Any, str] = {}

        def show(scene: Scene) -> None:
            nonlocal listed
            if (wanted := items(scene)) != listed:
                listed = wanted
                picker.clear()
                for value, text in listed.items():
                    picker.addItem(text, value)
            picker.setCurrentIndex(list(listed).index(read(scene)))

        picker.activated.connect(lambda: self._edit(undo, write, picker.currentData()))
        self.add(label, picker, show, applies)
        return picker

    def add_switch(
        self, label: str, text: str, tip: str, undo: str, read: Read, write: Write, applies: Read
    ) -> QCheckBox:
        box = QCheckBox(text)
        described(box, text, tip)
        box.clicked.connect(lambda on: self._edit(undo, write, on))
        self.add(label, box, lambda scene: box.setChecked(read(scene)), applies)
        return box

    def add_formula(self, label: str, tip: str, undo: str, read: Read, write: Write) -> Field:
        """A typed formula. It is shown unless `read` gives None."""
        field = Field(label, tip)
        field.entered.connect(lambda text: self._edit(undo, write, text))
        self.add(label, field, lambda s: field.show_value(read(s)), lambda s: read(s) is not None)
        return field
