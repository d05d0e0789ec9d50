import json
import platform
import plistlib
import shutil
import subprocess
import sys

import pytest

from marginlab.gui.desktop import launcher
from marginlab.solver import InputError
from tests.program import FROM_CHECKOUT, ROOT, environment, linux_only, run, wait_for

pytestmark = linux_only
needs_desktop_tools = pytest.mark.skipif(
    not all(map(shutil.which, ("gio", "desktop-file-validate", "update-mime-database"))),
    reason="needs gio, desktop-file-utils and shared-mime-info",
)
AWKWARD = ["plain", "Lecture théâtre", "100% sûr %f", "a=b", """$HOME `x` "q" 'r' \\ ; #"""]


def recorder(folder):
    """A program in the folder, and the file where it writes the arguments that it gets."""
    folder.mkdir()
    program, record = folder / "program", folder / "arguments.json"
    program.write_text(
        f"#!{sys.executable}\nimport json, pathlib, sys\n"
        "here = pathlib.Path(__file__).parent\n"
        "(here / 'draft').write_text(json.dumps(sys.argv[1:]))\n"
        "(here / 'draft').rename(here / 'arguments.json')\n"
    )
    program.chmod(0o755)
    return program, record


@needs_desktop_tools
@pytest.mark.parametrize("name", AWKWARD)
def test_a_double_click_starts_the_program_with_the_file(name, tmp_path, home):
    program, record = recorder(tmp_path / name)
    scene = program.with_name("week 3.marginlab")
    scene.write_text("{}")
    entry = launcher.register_on_linux([str(program), str(program.with_name("main.py"))])

    checked = subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
    env = environment(home, XDG_DATA_HOME=home / "data")
    subprocess.run(["gio", "open", scene], env=env, check=True)
    wait_for(record.exists, "the program to start")
    assert json.loads(record.read_text()) == [str(program.with_name("main.py")), str(scene)]


@needs_desktop_tools
def test_the_command_adds_the_entry_and_takes_it_away(home):
    data, lesson = home / ".local/share", home / "week.marginlesson"

    def kind_of_lesson():
        return run(["gio", "info", "-a", "standard::content-type", lesson], home).stdout

    added = run([*FROM_CHECKOUT, "launcher"], home)
    assert (added.returncode, added.stderr) == (0, "")
    entry = (data / "applications/marginlab.desktop").read_text()
    assert f'Exec="{sys.executable}" "{ROOT / "main.py"}" %f' in entry
    assert (data / "icons/hicolor/scalable/apps/marginlab.svg").is_file()
    lesson.write_text("{}")
    assert "application/x-marginlab" in kind_of_lesson()

    assert run([*FROM_CHECKOUT, "launcher", "--remove"], home).returncode == 0
    assert "application/x-marginlab" not in kind_of_lesson()
    left = [file for file in data.rglob("*") if file.is_file()]
    assert not [file for file in left if b"marginlab" in file.name.encode() + file.read_bytes()]


def test_removing_what_is_not_there_writes_nothing(home):
    assert launcher.run_launcher(remove=True) == 0
    assert not home.exists()


def test_it_works_without_the_desktops_tools_and_says_so(home, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert launcher.run_launcher(remove=False) == 0
    assert (home / "data/applications/marginlab.desktop").is_file()
    assert "update-mime-database is missing" in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_is_named(home):
    (home / "data").mkdir(parents=True)
    (home / "data/applications").write_text("a file is in the way")
    with pytest.raises(InputError, match="applications"):
        launcher.run_launcher(remove=False)


@pytest.mark.parametrize("name", AWKWARD[2::2])
def test_the_macos_launcher_is_an_app_that_starts_the_program(name, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    program, record = recorder(tmp_path / name)
    app = launcher.register_on_macos([str(program), name])
    about = plistlib.loads((app / "Contents/Info.plist").read_bytes())
    assert about["LSArchitecturePriority"] == [platform.machine()]
    assert about["LSMinimumSystemVersion"] == "14.4"
    assert (app / "Contents/Resources" / about["CFBundleIconFile"]).is_file()
    subprocess.run([app / "Contents/MacOS" / about["CFBundleExecutable"], "a b"], check=True)
    assert json.loads(record.read_text()) == [name, "a b"]
    launcher.register_on_macos(None)
    assert not app.exists()


def test_the_macos_launcher_never_removes_the_real_application(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    real = tmp_path / "Applications/MarginLab.app/Contents/MacOS"
    real.mkdir(parents=True)
    with pytest.raises(InputError, match="the application itself"):
        launcher.register_on_macos(None)
    assert real.exists()
