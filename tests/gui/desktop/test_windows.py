"""What only Windows has: shortcuts, the registry, and files that are held open."""

import os
import sys
import uuid
from pathlib import Path

import pytest
from PySide6.QtCore import QFile, QFileInfo

from marginlab.gui.desktop import launcher
from marginlab.solver import InputError
from marginlab.solver.files.atomic import write_atomically
from tests.program import UNDER_WINE

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows")


@pytest.fixture
def classes(tmp_path, monkeypatch):
    """Reads a registry key that stands in for the user's file types."""
    import winreg

    key = rf"Software\MarginLab test {uuid.uuid4()}"
    monkeypatch.setattr(launcher, "FILE_TYPES_KEY", key)
    monkeypatch.setenv("APPDATA", str(tmp_path / "Ελένη"))
    winreg.CreateKey(winreg.HKEY_CURRENT_USER, key).Close()
    yield lambda name: winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{key}\{name}")
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)  # which fails if anything is left in it


@pytest.fixture
def program(tmp_path):
    # Wine 8 writes a shortcut's target in the ANSI code page only.
    (folder := tmp_path / ("théâtre 100%" if UNDER_WINE else "講義 100%")).mkdir()
    (program := folder / "MarginLab.exe").touch()
    return str(program)


def test_the_launcher_makes_a_shortcut_and_a_file_type_and_takes_them_away(classes, program):
    link = launcher.register_on_windows([program])
    assert link.is_relative_to(os.environ["APPDATA"])
    assert Path(QFileInfo(link).symLinkTarget()).samefile(program)
    command = classes(classes(".marginlesson") + r"\shell\open\command")
    assert command == '"{}" "%1"'.format(program.replace("%", "%%"))
    launcher.register_on_windows(None)
    assert not link.exists()


def test_a_shortcut_that_was_not_made_is_an_error(classes, program, monkeypatch):
    monkeypatch.setattr(QFile, "link", lambda *_: True)
    with pytest.raises(OSError, match="no shortcut"):
        launcher.register_on_windows([program])


def test_saving_over_a_file_that_is_held_open_says_to_close_it(tmp_path):
    (file := tmp_path / "table.csv").write_text("old")
    with file.open(), pytest.raises(InputError, match="Excel, has it open"):
        write_atomically(file, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
