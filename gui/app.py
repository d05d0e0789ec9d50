"""Starts the Qt application: it sets up the log and the exception hook, and opens the window."""

import argparse
import logging
import os
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from marginlab.solver.basics.installation import installed_path
from marginlab.solver.basics.version import VERSION

from .desktop.qt_startup import explaining_qt_failure
from .desktop.user_storage import data_folder
from .look.fonts import use_bundled_font
from .look.typeset import typeset
from .window import MainWindow

log = logging.getLogger(__name__)


class Application(QApplication):
    file_requested = Signal(Path)
    """macOS passes a double-clicked file as an event, not as an argument."""

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])  # Qt would take some of our options for its own
        # Cocoa also sends each argument as an event, which would open FILE without its options.
        self._argument_files = {os.path.realpath(word) for word in sys.argv}
        self.applicationStateChanged.connect(self._forget_arguments)

    def _forget_arguments(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationInactive:  # as on the way to the Finder
            self._argument_files.clear()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if (file := os.path.realpath(event.file())) in self._argument_files:
            self._argument_files.remove(file)
        else:
            self.file_requested.emit(Path(event.file()))
        return True


def ensure_application() -> QApplication:
    """Return the one QApplication, created if need be, with our name, icon, style and font."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        with explaining_qt_failure():
            app = Application()
    app.setOrganizationName("MarginLab")
    app.setApplicationName("MarginLab")
    app.setApplicationVersion(VERSION)
    app.setDesktopFileName("marginlab")
    app.setWindowIcon(QIcon(str(installed_path("resources/icons/marginlab.svg"))))
    app.setStyle("Fusion")  # it honours the palette on every platform
    use_bundled_font()
    return app


def start_log() -> None:
    """Send the log to stderr, and to a file in the user's data folder if that can be written."""
    folder = data_folder()
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(folder / "marginlab.log", "a", 10**6, 1, "utf-8"))
    except OSError as error:  # a locked-down account must still get its window
        print(f"marginlab: no log file: {error}", file=sys.stderr)
    logging.basicConfig(handlers=handlers, format="%(asctime)s %(levelname)s %(message)s")


def report_exception(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    """Log an uncaught exception and tell the user. Scenes are immutable, so no points are lost."""
    log.error("Unexpected error", exc_info=(kind, error, traceback))
    for window in QApplication.topLevelWidgets():
        if isinstance(window, MainWindow):
            window.document.show_error(
                f"Something went wrong ({kind.__name__}: {error}). "
                "Your points are safe, and the details are in the log."
            )


def open_window() -> MainWindow:
    """Show and return a main window, with the size and layout that were saved last time."""
    window = MainWindow()
    window.saved_layout.restore()
    window.show()
    return window


def _preload(window: MainWindow) -> None:
    """Once the first screen is up, load what would otherwise hold up a drag or a study tab."""
    window.document.solver.worker.start_process()
    threading.Thread(target=typeset, args=("x", "black"), daemon=True).start()


def run(args: argparse.Namespace) -> int:
    """Open the window, and return the exit status when it has closed."""
    app = ensure_application()
    start_log()
    sys.excepthook = report_exception
    window = open_window()
    if not args.file:
        window.galleries.suggest_lessons_once()
    window.start(args)
    if isinstance(app, Application):
        app.file_requested.connect(lambda path: window.opener.open(path))
    QTimer.singleShot(300, window, lambda: _preload(window))
    return app.exec()
