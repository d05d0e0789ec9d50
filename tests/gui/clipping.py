"""Finds text that cannot be read whole, in a window as it is now."""

import pytest
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.panels.notice import ElidedLabel


def clipped_text(window):
    """Returns a sentence for each fault, which names the widget or quotes the text."""
    faults = _faults_in_painting(window)
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and widget.window() is window and (fault := _fault_of(widget)):
            faults.append(f"{_path_to(widget)} {fault}")
    return list(dict.fromkeys(faults))


def _faults_in_painting(window):
    faults, write = [], Canvas.text

    def noting(elide):
        def elided(metrics, text, *more):
            shown = elide(metrics, text, *more)
            if shown != text and not (window.notices.details.isVisible() and text in notice):
                faults.append(f"{text!r} is painted as {shown!r}")
            return shown

        return elided

    def written(canvas, box, text, colour, align):
        painter = canvas.painter
        if text and isinstance(device := painter.device(), QWidget):
            needed = QFontMetricsF(painter.font()).boundingRect(box, align, text)
            taken = painter.transform().mapRect(needed)
            if not QRectF(device.rect()).adjusted(-2, -4, 2, 4).contains(taken):
                faults.append(f"{_path_to(device)} paints {text!r} over its edge")
        write(canvas, box, text, colour, align)

    notice = " ".join(window.notices.label.text().split())
    with pytest.MonkeyPatch.context() as patch:
        for metrics in (QFontMetrics, QFontMetricsF):
            patch.setattr(metrics, "elidedText", noting(metrics.elidedText))
        patch.setattr(Canvas, "text", written)
        window.grab()
    return faults


def _fault_of(widget):
    if isinstance(widget, QScrollArea) and widget.widget():
        needed, room = widget.widget().width(), widget.viewport().width()
        return f"is {room} px wide, and its content needs {needed}" if needed > room else ""
    if widget.objectName() == "qt_toolbar_ext_button":
        return "hides buttons that do not fit"
    text, needed, room = _text_and_room(widget)
    if not text:
        return ""
    if needed > room:
        return f"has {room} px for {text[:60]!r}, which needs {needed}"
    if not widget.parentWidget().rect().adjusted(-1, -1, 1, 1).contains(widget.geometry()):
        scrolls = isinstance(widget.parentWidget().parentWidget(), QScrollArea)
        return "" if scrolls else f"sticks out of its parent, with {text[:60]!r}"
    return ""


def _text_and_room(widget):
    """Returns a widget's text, the pixels that it needs and the pixels that it has."""
    width_of = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, QLabel) and not isinstance(widget, ElidedLabel):
        if widget.wordWrap():
            return widget.text(), widget.heightForWidth(widget.width()), widget.height()
        return widget.text(), widget.sizeHint().width(), widget.width()
    if isinstance(widget, QToolButton):
        return widget.text(), widget.sizeHint().width(), widget.width()
    if isinstance(widget, QPushButton):
        needed = widget.fontMetrics().size(Qt.TextShowMnemonic, widget.text()).width() + 4
        return widget.text(), needed + 18 * (not widget.icon().isNull()), widget.width()
    if isinstance(widget, QAbstractButton):
        return widget.text(), widget.sizeHint().width() - 4, widget.width()
    if isinstance(widget, QComboBox):
        option = QStyleOptionComboBox()
        widget.initStyleOption(option)
        field = widget.style().subControlRect(
            QStyle.CC_ComboBox, option, QStyle.SC_ComboBoxEditField, widget
        )
        return widget.currentText(), width_of(widget.currentText()), field.width()
    if isinstance(widget, QHeaderView) and widget.orientation() == Qt.Horizontal:
        for section in range(widget.count()):
            text = str(widget.model().headerData(section, Qt.Horizontal))
            if 0 < widget.sectionSize(section) < width_of(text) + 8:
                return text, width_of(text) + 8, widget.sectionSize(section)
    if isinstance(widget, QLineEdit):
        padding = 12 if widget.hasFrame() else 2
        return widget.text(), width_of(widget.text()) + padding, widget.width()
    return "", 0, 0


def _path_to(widget):
    names = [f"{type(widget).__name__}({widget.accessibleName()})".removesuffix("()")]
    while (widget := widget.parentWidget()) and len(names) < 3:
        if type(widget).__module__.startswith("marginlab"):
            names.insert(0, type(widget).__name__)
    return " > ".join(names)


def place_in(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())
