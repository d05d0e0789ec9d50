"""The small dialogs. None blocks: each calls back when it is accepted."""

import re
from collections.abc import Callable, Collection
from dataclasses import astuple
from pathlib import Path

from PySide6.QtCore import QDir, QFileInfo, QSettings, QStandardPaths
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from marginlab.gui.look.widgets import described
from marginlab.solver.cli.arguments import SIZE_RANGE
from marginlab.solver.scene.scene import Names

_FOLDER = "files/folder"
_SIZES = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Square": (1400, 1400),
    "Poster": (4800, 3000),
}


class Form(QDialog):
    """Named controls, with OK and Cancel below them."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        kinds = QDialogButtonBox.StandardButton
        buttons = self._buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.ok = buttons.button(kinds.Ok)
        self.rows = QFormLayout()

    def add(self, name: str, control: QWidget, tip: str) -> None:
        described(control, name.replace("&", ""), tip)
        self.rows.addRow(name, control)

    def ask(self, accepted: Callable[[], object], content: QWidget | None = None) -> None:
        """`content` is a widget that holds `rows` among other things."""
        whole = QFormLayout(self)
        whole.addRow(content or self.rows)
        whole.addRow(self._buttons)
        self.accepted.connect(accepted)
        self.open()


def ask_names(parent: QWidget, names: Names, then: Callable[[Names], object]) -> None:
    form, fields = Form(parent, "Rename Axes and Classes"), []
    titles = ("&Horizontal axis", "&Vertical axis", "&Positive class", "&Negative class")
    for title, name, usual in zip(titles, astuple(names), astuple(Names()), strict=True):
        fields.append(field := QLineEdit(name, placeholderText=usual))
        field.setMinimumWidth(260)
        form.add(title, field, "Its name on the plot, in the table and in exports")
    form.ask(lambda: then(Names(*(f.text().strip() or f.placeholderText() for f in fields))))


def ask_size(
    parent: QWidget,
    as_shown: tuple[int, int],
    last: tuple[int, int] | None,
    then: Callable[[tuple[int, int]], object],
) -> None:
    form, sizes = Form(parent, "Figure Size"), {"As on the screen": as_shown, **_SIZES}
    shape = QComboBox(placeholderText="Your own")
    shape.addItems(list(sizes))
    form.add("&Shape", shape, "A usual size to start from")
    low, high = SIZE_RANGE
    width, height = (QSpinBox(minimum=low, maximum=high, singleStep=100) for _ in range(2))

    def size() -> tuple[int, int]:
        return width.value(), height.value()

    def show_size(wanted: tuple[int, int]) -> None:
        width.setValue(wanted[0])
        height.setValue(wanted[1])

    def show_shape() -> None:
        shape.setCurrentIndex(next((i for i, s in enumerate(sizes.values()) if s == size()), -1))

    for name, side in (("&Width", width), ("&Height", height)):
        side.setSuffix(" px")
        side.valueChanged.connect(show_shape)
        form.add(name, side, "Text and lines grow with the figure")
    shape.textActivated.connect(lambda text: show_size(sizes[text]))
    show_size(last or as_shown)
    form.ask(lambda: then(size()))


def ask_to_open(parent: QWidget, then: Callable[[Path], object]) -> QFileDialog:
    # All files come first, because data sets often have no extension.
    kinds = "All files (*);;Scenes and lessons (*.marginlab *.marginlesson)"
    dialog = _file_dialog(parent, "Open", kinds, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()
    return dialog


def ask_to_write(
    parent: QWidget,
    title: str,
    suggestion: Path,
    extensions: Collection[str],
    then: Callable[[Path], object],
) -> None:
    """A name that ends in none of `extensions` gets the suggestion's."""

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


def file_name(title: str, ending: str) -> Path:
    """A name to suggest for a scene with this title."""
    stem = re.sub(r"\.[A-Za-z]\w*$", "", title)
    return Path(re.sub(r'[\\/:*?"<>|\0- ]+', " ", stem).strip(" .")[:60] + ending)


def _file_dialog(
    parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]
) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = str(QSettings().value(_FOLDER, documents))
    # Qt would offer a missing folder as the file's name.
    dialog = QFileDialog(parent, title, folder if QDir(folder).exists() else QDir.homePath(), kinds)

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        QSettings().setValue(_FOLDER, str(path.parent))
        then(path)

    dialog.accepted.connect(accepted)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
