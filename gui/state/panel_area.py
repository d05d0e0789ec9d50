"""Lays out the plot and the panels, so that the plot keeps about half of the width and height.

A lesson's text stands on the left, the table below the plot, and the study view and the side panel
on the right. Where those two do not fit side by side, they share one column as tabs. Beside a
lesson, the plot's share is of the width that the text leaves. A notice has a strip at the foot.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QFrame, QTabBar, QVBoxLayout, QWidget

PLOT_SHARE = 0.47
"""The least share of the width, and of the height, that the plot keeps."""
_LESSON_SHARE, _LESSON_SHARE_AMONG_PANELS = 0.416, 0.3
_TABLE_SHARE, _TABLE_SHARE_BESIDE_STUDY = 0.3, 0.2
_SIDE_SHARE = 0.3
"""These are the most that each panel takes, unless it needs more or the user drags it."""
_PLOT_HEIGHT = 21
"""In lines of text. Unless the user has sized the table, it leaves the plot this much."""
_MIN_TABLE_SIZE = QSize(26, 6)
"""In lines of text. This width shows every column of numbers for two features."""


class Panel(QWidget):
    """A place for the side panel, the table, a study view or a lesson. It is open unless hidden.

    Behind another tab it is still open, and only its content is hidden.
    """

    toggled = Signal(bool)

    def __init__(self, title: str, content: QWidget, area: QWidget) -> None:
        super().__init__(area)
        self.content = content
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(content)
        self.action = QAction(title, self, checkable=True)
        self.action.triggered.connect(
            lambda: self.setVisible(self.isHidden() or content.isHidden())
        )
        self.setVisible(True)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.action.setChecked(visible)
        self.toggled.emit(visible)


class _Divider(QFrame):
    """The line between a panel and the plot, which is dragged to resize the panel."""

    def __init__(self, area: QWidget, upright: bool, drag: Callable[[QPoint], None]) -> None:
        super().__init__(area)
        self._drag = drag
        self.setObjectName("upright_divider" if upright else "level_divider")
        self.setCursor(Qt.CursorShape.SplitHCursor if upright else Qt.CursorShape.SplitVCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag(self.mapToParent(event.position().toPoint()))


class PanelArea(QWidget):
    """The window's central widget, which places the plot, the panels and the notice bar."""

    def __init__(self, plot: QWidget, notices: QWidget) -> None:
        super().__init__()
        self.plot, self._notices = plot, notices
        self.panels: dict[str, Panel] = {}
        self.sizes: dict[str, int] = {}
        """The widths, and the table's height, that the user has chosen, in pixels."""
        self.tabs = QTabBar(self, drawBase=False, expanding=True)
        self.tabs.setAccessibleName("Panels")
        self.tabs.setToolTip("Two panels share this place. Choose which one to show")
        for title in ("Study View", "Side Panel"):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self.arrange)
        self._dividers: dict[str, _Divider] = {}
        plot.setParent(self)
        notices.setParent(self)
        notices.installEventFilter(self)
        self.setFocusProxy(plot)
        self.setMinimumSize(560, 300)

    def add(self, name: str, title: str, content: QWidget) -> Panel:
        """Returns the new panel. Its name is "lesson", "table", "study" or "side"."""
        panel = self.panels[name] = Panel(title, content, self)
        panel.toggled.connect(partial(self._bring_forward, name))
        self._dividers[name] = _Divider(self, name != "table", partial(self._drag_edge, name))
        return panel

    def resize_panel(self, name: str, size: int) -> None:
        """Ask for a width, or for the table's height. The layout rule limits it."""
        self.sizes[name] = size
        self.arrange()

    def _drag_edge(self, name: str, to: QPoint) -> None:
        box = self.panels[name].geometry()
        sizes = {"lesson": to.x(), "table": box.bottom() - to.y()}
        self.resize_panel(name, sizes.get(name, box.right() - to.x()))

    def _bring_forward(self, name: str, opened: bool) -> None:
        if opened and name in ("study", "side"):
            self.tabs.setCurrentIndex(("study", "side").index(name))
        self.arrange()

    def _is_open(self, name: str) -> bool:
        return name in self.panels and not self.panels[name].isHidden()

    def arrange(self) -> None:
        """Give the plot and every open panel its place."""
        strip = 0 if self._notices.isHidden() else self._notices.sizeHint().height()
        height = self.height() - strip
        left = self._lesson_width()  # it keeps its height, so that its buttons do not move
        self._notices.setGeometry(left, height, self.width() - left, strip)
        widths, shared = self._column_widths(self.width() - left)
        right = self.width() - sum(widths.values())
        table_top = height - self._table_height(strip)
        table_is_wide = right - left < _MIN_TABLE_SIZE.width() * self.fontMetrics().height()
        table_right = self.width() if table_is_wide else right

        places = {
            "lesson": QRect(0, 0, left, self.height()),
            "table": QRect(left, table_top, table_right - left, height - table_top),
        }
        x, top = right, self.tabs.sizeHint().height() if shared else 0
        for name, width in widths.items():
            places[name] = QRect(x, top, width, (table_top if table_is_wide else height) - top)
            x += width
        self.tabs.setGeometry(right, 0, self.width() - right, top)
        self.tabs.setVisible(shared)
        self.plot.setGeometry(left, 0, right - left, table_top)
        for name in self.panels:
            self._place(name, places.get(name, QRect()))

    def _place(self, name: str, box: QRect) -> None:
        panel, divider = self.panels[name], self._dividers[name]
        if not box.isEmpty():
            panel.setGeometry(box)
        else:
            panel.lower()
        panel.content.setVisible(not box.isEmpty() or panel.isHidden())
        if name == "table":
            divider.setGeometry(box.left(), box.top() - 2, box.width(), 5)
        else:
            edge = box.right() + 1 if name == "lesson" else box.left()
            divider.setGeometry(edge - 2, 0, 5, box.bottom() + 1)
        divider.setVisible(not box.isEmpty())
        divider.raise_()

    def _lesson_width(self) -> int:
        if not self._is_open("lesson"):
            return 0
        crowded = self._is_open("study") or self._is_open("side")
        usual = round(self.width() * (_LESSON_SHARE_AMONG_PANELS if crowded else _LESSON_SHARE))
        least, most = self.width() // 5, round(self.width() * (1 - PLOT_SHARE))
        return max(least, min(self.sizes.get("lesson", usual), most))

    def _column_widths(self, width: int) -> tuple[dict[str, int], bool]:
        """Returns the width of each column on the right, and whether two panels share one."""
        room = int(width * (1 - PLOT_SHARE))
        names = [name for name in ("study", "side") if self._is_open(name)]
        least = {name: self.panels[name].content.minimumSizeHint().width() for name in names}
        wanted = {name: self.panels[name].content.sizeHint().width() for name in names}
        if self._is_open("lesson"):
            wanted = dict(least)
        elif "side" in wanted:
            wanted["side"] = min(wanted["side"], round(_SIDE_SHARE * width))
        wanted = {name: max(self.sizes.get(name, wanted[name]), least[name]) for name in names}
        if len(names) == 2 and sum(least.values()) > room:
            return {names[self.tabs.currentIndex()]: min(max(wanted.values()), room)}, True
        for name in reversed(names):  # the side panel gives way first
            excess = max(sum(wanted.values()) - room, 0)
            wanted[name] = min(max(wanted[name] - excess, least[name]), room)
        return wanted, False

    def _table_height(self, strip: int) -> int:
        """The notice's `strip` comes out of the table if it can, so that the plot stays still."""
        if not self._is_open("table"):
            return 0
        share = _TABLE_SHARE_BESIDE_STUDY if self._is_open("study") else _TABLE_SHARE
        line, wanted = self.fontMetrics().height(), self.panels["table"].content.sizeHint().height()
        usual = min(wanted, round(share * self.height()), self.height() - _PLOT_HEIGHT * line)
        least, most = _MIN_TABLE_SIZE.height() * line, int(self.height() * (1 - PLOT_SHARE))
        return max(min(self.sizes.get("table", usual), most) - strip, least)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange, QEvent.Type.Show):
            self.arrange()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShowToParent:
            self.arrange()
        elif event.type() == QEvent.Type.HideToParent:
            self._close_strip()
        return False

    def _close_strip(self) -> None:
        """Take back the notice's strip, but not during a drag, when the plot must stay still."""
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.arrange()
        else:
            QTimer.singleShot(200, self, self._close_strip)
