"""Where the program keeps what it remembers. MARGINLAB_HOME moves all of it into one folder."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def settings() -> QSettings:
    if os.environ.get("MARGINLAB_HOME"):
        return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
    return QSettings()


def data_folder() -> Path:
    """Returns the folder of the log and the recovery files. It may not exist yet."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(os.environ.get("MARGINLAB_HOME") or usual)
