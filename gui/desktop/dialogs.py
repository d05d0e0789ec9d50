"""Shared dialogs: forms with OK and Cancel, questions, and file choosers. They return at once, and
call a given function when the user accepts."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDir, QFileInfo, QStandardPaths, Qt, Signal, SignalInstance
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import W, plain_label, with_tip
from marginlab.solver import InputError
from marginlab.solver.files.atomic import file_stamp

from .user_storage import settings

Callback = Callable[[], object]
OnPath = Callable[[Path], object]

_LAST_FOLDER_KEY = "files/folder"
_ICONS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class ValueComboBox(QComboBox):
    """A drop-down list whose items each have a title and a Python value."""

    def fill(self, choices: Collection[tuple[str, object]], current: object) -> None:
        """List these titles, and select the one whose value is `current`, if there is one."""
        self._values = [value for _, value in choices]
        self.clear()
        self.addItems([title for title, _ in choices])
        self.select(current)

    def select(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None


class Form(QDialog):
    """A dialog with a row for each labelled control, and OK and Cancel below them."""

    _changed = Signal()

    def __init__(self, parent: QWidget, title: str, ok: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # to Qt, [*] marks unsaved work
        self.finished.connect(self.deleteLater)
        kinds = QDialogButtonBox.StandardButton
        buttons = self._buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.ok = buttons.button(kinds.Ok)
        self.ok.setText(ok)
        self.rows = QFormLayout()

    def add(self, name: str, control: W, tip: str) -> W:
        """Add a row with this control, and return the control."""
        self.rows.addRow(name, with_tip(control, name.replace("&", ""), tip))
        return control

    def add_text(self, name: str, tip: str, text: str = "", placeholder: str = "") -> QLineEdit:
        line = QLineEdit(text, placeholderText=placeholder)
        line.setMinimumWidth(300)
        line.textEdited.connect(self._changed)
        return self.add(name, line, tip)

    def add_choice(
        self, name: str, choices: Mapping[str, object], tip: str, default: object = None
    ) -> ValueComboBox:
        """Add a drop-down list of the titles in `choices`, with `default` or the first chosen."""
        box = ValueComboBox()
        box.fill(choices.items(), default or next(iter(choices.values()), None))
        box.currentIndexChanged.connect(self._changed)
        return self.add(name, box, tip)

    def set_validator(self, check: Callback, *signals: SignalInstance) -> None:
        """Call `check` now, and when a text or a choice changes or one of `signals` is emitted.

        If it raises an InputError, OK is greyed and the reason is shown. Text that it returns is
        shown as a remark.
        """

        def revalidate(*_: object) -> None:
            try:
                remark, valid = check(), True
            except InputError as error:
                remark, valid = str(error), False
            label.setText(remark if isinstance(remark, str) else "")
            self.ok.setEnabled(valid)
            if self.isVisible():  # the text may need more lines
                self.rows.invalidate()
                self.resize(self.width(), self.heightForWidth(self.width()))

        label = plain_label(wrap=True)
        label.setAccessibleName("Remarks")
        self.rows.addRow(label)
        for signal in (self._changed, *signals):
            signal.connect(revalidate)
        revalidate()

    def open_then(self, accepted: Callback, content: QLayout | None = None) -> None:
        """Show the form, and call `accepted` on OK. `content`, if given, contains `rows`."""
        layout = QVBoxLayout(self)
        layout.addLayout(content or self.rows)
        layout.addWidget(self._buttons)
        self.accepted.connect(accepted)
        self.open()

    def accept(self) -> None:
        self.ok.setFocus()  # a field hands its value over when it loses the focus
        self._changed.emit()  # a file that the form names may have been edited meanwhile
        if self.ok.isEnabled():
            super().accept()


def ask_question(parent: QWidget, title: str, text: str, answers: Mapping[str, Callback]) -> None:
    """Show a button for each answer, and Cancel. The first is the default: it must lose nothing."""
    cancel, role = QMessageBox.StandardButton.Cancel, QMessageBox.ButtonRole
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for place, (answer, then) in enumerate(answers.items()):
        button = box.addButton(answer, role.DestructiveRole if place else role.AcceptRole)
        button.clicked.connect(lambda *_, then=then: then())  # the box has closed by then
        if place == 0:
            box.setDefaultButton(button)
    box.finished.connect(box.deleteLater)
    box.open()


def confirm_if_changed(
    parent: QWidget, path: Path, stamp: str, write: Callback, save_as: Callback
) -> None:
    """Call `write`, but ask first if the file has changed since it had this `file_stamp`."""
    if file_stamp(path) in ("", stamp):
        write()
    else:
        text = f"{path.name} was changed since you opened or saved it, perhaps in another window."
        ask_question(parent, "File Changed", text, {"Save &As…": save_as, "&Replace It": write})


def ask_to_open(parent: QWidget, then: OnPath, title: str = "Open") -> QFileDialog:
    """Show a chooser for an existing file, and return it. `then` gets the chosen path."""
    # All files come first, because data sets often have no extension.
    filters = "All files (*);;Scenes and lessons (*.marginlab *.marginlesson)"
    dialog = _file_dialog(parent, title, filters, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()
    return dialog


def ask_to_write(
    parent: QWidget, title: str, suggestion: Path, extensions: Collection[str], then: OnPath
) -> None:
    """Ask for a file to write. If its extension is not in `extensions`, add the suggested one."""

    def chosen(path: Path) -> None:
        if path.suffix.lower() in extensions:
            then(path)
        elif not QFileInfo.exists(completed := f"{path}{suggestion.suffix}"):
            then(Path(completed))
        else:  # nobody has been asked about replacing that one
            ask_to_write(parent, title, Path(completed), extensions, then)

    kind = f"{suggestion.suffix} files (*{suggestion.suffix})"
    dialog = _file_dialog(parent, title, kind, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(str(suggestion))
    dialog.open()


def safe_file_name(title: str, ending: str) -> Path:
    """Returns the title, without its extension or any forbidden characters, plus `ending`."""
    stem = re.sub(r"\.[A-Za-z]\w*$", "", title)
    return Path(re.sub(r'[\\/:*?"<>|\0- ]+', " ", stem).strip(" .")[:60] + ending)


def _file_dialog(parent: QWidget, title: str, filters: str, then: OnPath) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = str(settings().value(_LAST_FOLDER_KEY, documents))
    if not QDir(folder).exists():  # Qt would offer it as the file's name
        folder = QDir.homePath()
    dialog = QFileDialog(parent, title, folder, filters)
    for name, picture in _ICONS.items():  # Qt's own dialog has black ones, in either theme
        if button := dialog.findChild(QToolButton, name):
            button.setIcon(icon(picture))

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        settings().setValue(_LAST_FOLDER_KEY, str(path.parent))
        then(path)

    dialog.accepted.connect(accepted)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
