"""The locations of the settings, log and recovery files. MARGINLAB_HOME overrides them all."""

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
