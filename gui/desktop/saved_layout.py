"""Saves the window's position and size, and its panels' sizes, from one run to the next.

The settings are plain values that can be checked: Qt's own `restoreGeometry` takes a damaged
record on trust, and may put the window where no screen is.
"""

from PySide6.QtCore import QEvent, QMargins, QObject, QRect, Qt
from PySide6.QtGui import QGuiApplication

from marginlab.gui.state.workspace import Workspace

from .user_storage import settings

_PANELS = ("side", "table")
_WINDOW_FRAME = QMargins(4, 30, 4, 4)


class SavedLayout(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.window = workspace, workspace.window
        self._default_size = self.window.size()

    def restore(self) -> None:
        """Restore the saved layout now, and save the layout again when the window closes."""
        saved, window = settings(), self.window
        self._move_onto_screen(saved.value("layout/place"))
        if saved.value("layout/state") == "maximised":
            window.setWindowState(Qt.WindowState.WindowMaximized)
        for name in _PANELS:
            size = str(saved.value(f"layout/{name}"))
            if size == "hidden":
                self.workspace.panels[name].hide()
            elif size.isdecimal() and len(size) <= 4:
                self.workspace.area.resize_panel(name, int(size))
        window.installEventFilter(self)
        self.workspace.closed.connect(self._save_panels)  # by then, a lesson has put them back

    def reset(self) -> None:
        self.window.showNormal()
        self._move_onto_screen(None)
        self.workspace.area.sizes.clear()
        for name in _PANELS:
            self.workspace.panels[name].show()

    def _move_onto_screen(self, saved: object) -> None:
        """Put the window wholly on a screen: where it was if possible, or else in the middle."""
        if isinstance(saved, QRect) and (screen := QGuiApplication.screenAt(saved.center())):
            room, place = screen.availableGeometry() - _WINDOW_FRAME, saved
        else:
            room, place = self.window.screen().availableGeometry() - _WINDOW_FRAME, QRect()
            place.setSize(self._default_size)
            place.moveCenter(room.center())
        place.setSize(place.size().expandedTo(self.window.minimumSizeHint()).boundedTo(room.size()))
        place.moveTo(
            max(room.left(), min(place.left(), room.right() + 1 - place.width())),
            max(room.top(), min(place.top(), room.bottom() + 1 - place.height())),
        )
        self.window.setGeometry(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Any later, and a window that is leaving full screen has forgotten its normal size.
        if event.type() == QEvent.Type.Close:
            saved, window = settings(), self.window
            saved.setValue("layout/place", window.normalGeometry())
            saved.setValue("layout/state", "maximised" if window.isMaximized() else "normal")
        return False

    def _save_panels(self) -> None:
        for name in _PANELS:
            size = self.workspace.area.sizes.get(name, "usual")
            closed = self.workspace.panels[name].isHidden()
            settings().setValue(f"layout/{name}", "hidden" if closed else size)
