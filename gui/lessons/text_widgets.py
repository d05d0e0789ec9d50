"""The widgets that show the column of a lesson's text. One lets the user click an answer and draw
with the pen; the other is a read-only preview."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QAbstractButton, QWidget

from marginlab.gui.look.theme import Appearance
from marginlab.gui.plot.main_plot import MainPlot
from marginlab.gui.plot.tools import Tool
from marginlab.solver.lessons.lesson import MAX_CHOICES, Lesson

from .text_column import EMS_ACROSS, MARGINS, ItemRole, TextColumn, TextItem, TextStyle

_ERASER_REACH = 0.6  # ems


class TextPreview(QWidget):
    """Text that is only looked at: in the editor, and on the speaker's screen."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        self._appearance = appearance
        self._items: Sequence[TextItem] = ()
        self._lesson: Lesson | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(320, 240)

    def show_items(self, items: Sequence[TextItem], lesson: Lesson | None) -> None:
        self._items, self._lesson = items, lesson
        self.setAccessibleDescription(self.column().text)
        self.update()

    def column(self) -> TextColumn:
        style = TextStyle(self._appearance.theme, self.width() / EMS_ACROSS, self._lesson)
        column = TextColumn(self._items, style, QRectF(self.rect()) - MARGINS * style.size)
        column.drop_oldest()
        return column

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._appearance.theme.paper)
            self.column().paint(painter)


class _ChoiceButton(QAbstractButton):
    """A clear button that lies over a choice that the `TextColumn` has painted."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, checkable=True)
        self.setToolTip("Choose this answer")
        self.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isChecked() or self.hasFocus() or self.underMouse():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.palette().text(), 3 if self.isChecked() else 1.5))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)


class TextView(QWidget):
    """The lesson's text, with a button on each choice, and the pen's strokes over it."""

    choice_clicked = Signal(int)
    stroke_started = Signal()

    def __init__(self, plot: MainPlot) -> None:
        super().__init__()
        self._plot = plot
        self.column: TextColumn | None = None
        self.strokes: list[tuple[int, list[QPointF]]] = []
        """Each has its item's index, and points in that item's ems, so that it follows the text."""
        self.setAccessibleName("Board")
        self.choice_buttons = [_ChoiceButton(self) for _ in range(MAX_CHOICES)]
        for index, button in enumerate(self.choice_buttons):
            button.clicked.connect(lambda *_, index=index: self.choice_clicked.emit(index))
        self.choice_clicked.connect(self.check_choice)

    def check_choice(self, index: int | None) -> None:
        for each, button in enumerate(self.choice_buttons):
            button.setChecked(each == index)

    def show_column(self, column: TextColumn) -> None:
        self.column = column
        current = [(layout, box) for layout, box in column.positions if not layout.item.is_past]
        choices = [(layout, box) for layout, box in current if layout.item.role is ItemRole.CHOICE]
        for index, button in enumerate(self.choice_buttons):
            button.setVisible(index < len(choices))
            for layout, box in choices[index : index + 1]:
                button.setGeometry(box.adjusted(0, layout.space_above, 0, 0).toRect())
                button.setAccessibleName(layout.rich_text.plain_text)
        self.setAccessibleDescription(column.text)
        self.update()

    def erase_strokes(self) -> None:
        self.strokes = []
        self.update()

    def _ems_to_pixels(self, index: int) -> QTransform:
        assert self.column
        layout, box = self.column.positions[index]
        return QTransform(layout.size, 0, 0, layout.size, box.left(), box.top())

    def _visible_strokes(self) -> list[tuple[int, list[QPointF]]]:
        count = len(self.column.positions) if self.column else 0
        return [stroke for stroke in self.strokes if stroke[0] < count]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.column and self._plot.tool is Tool.PEN:
            if event.button() == Qt.MouseButton.LeftButton:
                above = sum(box.top() <= event.position().y() for _, box in self.column.positions)
                self.strokes.append((max(0, above - 1), []))
                self.stroke_started.emit()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._plot.tool is not Tool.PEN:
            return
        for stroke in self._visible_strokes():
            at = self._ems_to_pixels(stroke[0]).inverted()[0].map(event.position())
            if event.buttons() & Qt.MouseButton.RightButton:
                if any((at - point).manhattanLength() < _ERASER_REACH for point in stroke[1]):
                    self.strokes.remove(stroke)
            elif stroke is self.strokes[-1]:
                stroke[1].append(at)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.column:
            return
        theme, (title, box) = self._plot.theme, self.column.positions[0]
        with QPainter(self) as painter:
            self.column.paint(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 3 * theme.scale, c=Qt.PenCapStyle.RoundCap))
            for index, points in self._visible_strokes():
                line = QPolygonF([*points, *points[-1:]])  # a single point is drawn as a dot
                painter.drawPolyline(self._ems_to_pixels(index).map(line))
            if scrolled := -self.y():  # the title stays in view
                painter.translate(0, scrolled)
                below = box.bottom() + 0.2 * title.size
                painter.fillRect(QRectF(0, 0, self.width(), below), self.palette().base())
                painter.fillRect(QRectF(0, below, self.width(), 1), theme.tint(theme.ink, 0.2))
                title.paint(painter, box)
