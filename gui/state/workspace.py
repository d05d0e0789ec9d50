"""What belongs to the user in a window: the work and the layout. Both can be lent, and come back.

A lesson shelves the work. A lesson and presenting both borrow the layout, and end in either order.
"""

from collections.abc import Collection
from enum import IntEnum
from weakref import WeakKeyDictionary

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from marginlab.solver.scene.display import View

from .document import Document
from .history import History, Origin, Step

_STUDY_SHARE = 0.46
_BOARD_SHARES = (0.416, 0.3)
"""Of the width, for a lesson's words: beside the plot alone, and among other panels."""
_MOST_ROWS = 6
_ROOM_FOR_ALL = 120
"""The width, in digits, that holds the plot, a study tab and the side panel."""


class Borrower(IntEnum):
    """Of the layout. While both have it, the greater chooses the panels."""

    PRESENTING = 1
    LESSON = 2


class Workspace(QObject):
    escaped = Signal()
    """Esc was pressed with nothing left to cancel."""
    closed = Signal()

    def __init__(self, window: QMainWindow, document: Document) -> None:
        super().__init__(window)
        self.window, self.document = window, document
        self.docks: dict[str, QDockWidget] = {}
        self.shelved: tuple[History, View | None] | None = None
        """The user's own work, while a lesson has the window."""
        self.left_over: list[Step] = []
        """Unsaved scenes from within lessons that are over. Undo no longer reaches them."""
        self.stamps: WeakKeyDictionary[Origin, str] = WeakKeyDictionary()
        """The `file_stamp` of each scene's file, from when it was last read or written here."""
        self.borrowers: dict[Borrower, Collection[str]] = {}
        """Each with the panels that it wants."""
        self._layout: QByteArray | None = None
        self._resizing = self._restoring = False
        window.installEventFilter(self)

    # The work

    def shelve(self) -> None:
        """Set the work and its undo history aside, until `unshelve`."""
        if self.shelved is None:
            self.shelved = (self.document.history, self.document.view)
            self.document.forget_history()

    def unshelve(self, left_over: Collection[Step] = ()) -> None:
        if shelved := self.shelved:
            self.shelved = None
            self.left_over[:0] = left_over
            self.document.resume(*shelved)

    def unsaved(self) -> list[Step]:
        """The user's own scenes that exist only in this window, the newest first."""
        history = self.shelved[0] if self.shelved else self.document.history
        return unsaved_in(history) + [step for step in self.left_over if step.unsaved]

    # The layout

    def add_dock(
        self, name: str, title: str, content: QWidget, area: Qt.DockWidgetArea
    ) -> QDockWidget:
        """A panel with no title bar, which its `toggleViewAction` shows and hides."""
        dock = self.docks[name] = QDockWidget(title, self.window)
        dock.setObjectName(name)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(content)
        self.window.addDockWidget(area, dock, Qt.Orientation.Horizontal)
        return dock

    @property
    def lent(self) -> bool:
        """Whether the layout is borrowed, or on its way back: panels must not size themselves."""
        return bool(self.borrowers) or self._restoring

    def borrow_layout(self, borrower: Borrower, panels: Collection[str]) -> None:
        """Call it before changing anything, and `arrange` afterwards."""
        if not self.borrowers:
            self._layout = self.window.saveState()
        self.borrowers[borrower] = panels

    def give_back_layout(self, borrower: Borrower, resizing: bool = False) -> None:
        """If the window is `resizing` to its old size, its panels get theirs once it has."""
        del self.borrowers[borrower]
        self._resizing |= resizing
        self.arrange()

    def arrange(self) -> None:
        """As the borrowers want it; with none left, as the user had it."""
        if self.borrowers:
            self._show_panels(self.borrowers[max(self.borrowers)])
        elif self._layout is not None:
            # An overlay's tool bar goes by the scene, not by the layout.
            hidden = {bar: bar.isHidden() for bar in self.window.findChildren(QToolBar)}
            self._restoring = True
            self.window.restoreState(self._layout)
            self._restoring = False
            for bar, was_hidden in hidden.items():
                bar.setHidden(was_hidden)

    def _show_panels(self, panels: Collection[str]) -> None:
        window, width = self.window, self.window.width()
        side, table, study = (self.docks[name] for name in ("side", "table", "study"))
        narrow = width < _ROOM_FOR_ALL * window.fontMetrics().horizontalAdvance("0")
        side.setVisible("side" in panels and (study.isHidden() or not narrow))
        table.setVisible("table" in panels)
        least = side.minimumSizeHint().width()
        lesson = self.docks["lesson"]
        board = round(width * _BOARD_SHARES[side.isVisible() or study.isVisible()])
        rest = width - least * side.isVisible() - board * lesson.isVisible()
        widths = [board, round(_STUDY_SHARE * rest), least]
        window.resizeDocks([lesson, study, side], widths, Qt.Orientation.Horizontal)
        rows = min(len(self.document.scene.data), _MOST_ROWS) + 1.3  # with the heading
        height = round(rows * (window.fontMetrics().height() + 8))
        window.resizeDocks([table], [height], Qt.Orientation.Vertical)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and (
            Borrower.PRESENTING in self.borrowers or self._resizing
        ):
            self._resizing = False
            self.arrange()
        return False


def unsaved_in(history: History) -> list[Step]:
    """The last state of each unsaved scene that Undo can reach, the newest first."""
    last = {step.origin: step for step in history.past}
    steps = (step for step in reversed(last.values()) if step.unsaved)
    return [step for step in steps if step is history.now or _more_than_settings(step)]


def _more_than_settings(step: Step) -> bool:
    """An example that was left behind with only another C is not worth a question."""
    scene, saved = step.scene, step.origin.saved
    if saved is None or step.origin.path:
        return True
    return not scene.data.same_as(saved.data)
