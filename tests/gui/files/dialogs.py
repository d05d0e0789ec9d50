"""Drives the File menu's dialogs, and drops files, with real events."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

EXPORTS = {
    ".png": "Figure as PNG",
    ".pdf": "Figure as PDF",
    ".svg": "Figure as SVG",
    ".csv": "Table as CSV",
    ".tex": "Table as LaTeX",
    ".libsvm": "Points for LIBSVM",
    ".py": "Python Script",
}


def dialog():
    """The one that is open, if any."""
    return QApplication.activeModalWidget()


def control(name):
    return next(w for w in dialog().findChildren(QWidget) if w.accessibleName() == name)


def answer(user, text):
    """Click the open dialog's button whose text starts so."""
    buttons = dialog().findChildren(QAbstractButton)
    button = next(b for b in buttons if b.text().replace("&", "").startswith(text))
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.LeftButton)
    _return(user)


def pick(user, name, text):
    """Choose from one of the open dialog's lists."""
    box = control(name)
    row = box.findText(text, Qt.MatchStartsWith)
    assert row >= 0, [box.itemText(i) for i in range(box.count())]
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(row, 0))
    QTest.keyClick(box.view(), Qt.Key_Return)
    user.settle()


def name_file(user, path):
    """Give the open file dialog a path. An existing file is replaced without the question."""
    files = dialog()
    assert isinstance(files, QFileDialog)
    files.setOption(QFileDialog.DontConfirmOverwrite)  # that question blocks
    field = files.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key_Return)
    _return(user)


def open_file(user, path):
    user.menu("File", "Open…")
    name_file(user, path)


def save_as(user, path):
    user.menu("File", "Save As")
    name_file(user, path)


def export(user, path, size=None):
    user.menu("File", "Export", EXPORTS[path.suffix])
    if not isinstance(dialog(), QFileDialog):
        for name, side in zip(("Width", "Height"), size or (), strict=False):
            control(name).selectAll()
            QTest.keyClicks(control(name), str(side))
        answer(user, "OK")
    name_file(user, path)


def question():
    assert isinstance(dialog(), QMessageBox)
    return dialog().text()


def drop(user, content):
    """Drop a path, a QUrl or text on the plot. Returns whether the window took it."""
    data = QMimeData()
    if isinstance(content, str):
        data.setText(content)
    else:
        data.setUrls([content if isinstance(content, QUrl) else QUrl.fromLocalFile(str(content))])
    at = QPointF(user.pixel(user.plot))
    rest = (Qt.CopyAction | Qt.MoveAction, data, Qt.LeftButton, Qt.NoModifier)
    for event in (QDragEnterEvent(at, *rest), QDropEvent(at, *rest)):
        QApplication.sendEvent(user.window.windowHandle(), event)
        if not event.isAccepted():
            return False
    assert event.dropAction() == Qt.CopyAction
    user.settle()
    return True


def _return(user):
    user.settle()
    if not dialog() and user.window.isVisible():
        user.activate()


def set_role(user, role, *numbers):
    """Click each of these columns' headings in the import dialog, and choose the role."""
    table = control("Columns")
    header = table.horizontalHeader()
    for number in numbers:
        table.scrollTo(table.model().index(0, number - 1))
        at = QPoint(header.sectionViewportPosition(number - 1) + 20, 10)
        QTest.mouseClick(header.viewport(), Qt.LeftButton, pos=at)
        menu = QApplication.activePopupWidget()
        action = next(a for a in menu.actions() if a.text() == f"&{role}")
        QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
        user.settle()


def roles():
    """What each heading of the import dialog says of its column."""
    return [text.split("\n")[1].removesuffix(" ▾") for text in control("Columns").cells.headings]
