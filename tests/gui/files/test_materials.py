from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog

from marginlab.gui.desktop.shipped import shipped
from marginlab.gui.files import animation
from marginlab.gui.files.handout import lesson_pdf
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import Beat, Lesson
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import example, four_points
from marginlab.solver.study.tabs import TABS
from tests.gui.files.dialogs import answer, control, dialog, name_file, open_file, pick
from tests.program import FOUR_POINTS, FROM_CHECKOUT, run

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "lessons" / "version1.marginlesson"


def pages(path):
    return [
        " ".join(normalize("NFKC", page.extract_text()).split()) for page in PdfReader(path).pages
    ]


def frames(path):
    with Image.open(path) as gif:
        return [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]


def export(home, *arguments):
    return run([*FROM_CHECKOUT, "export", *arguments], home)


def test_a_handout_has_every_step_and_its_answers_unless_they_are_left_out(tmp_path):
    lesson = load_lesson(shipped("resources/lessons") / "odd-cases.marginlesson")
    for options, answered in (([], True), (["--no-answers"], False)):
        done = export(tmp_path, "odd-cases", "out.pdf", *options)
        assert (done.returncode, done.stderr) == (0, "")
        text = " ".join(pages(tmp_path / "out.pdf"))
        assert all(b.title.replace(" ", "") in text.replace(" ", "") for b in lesson.beats)
        assert "Why does the objective stay the same?" in text
        assert ("Answer What one side saves in slack" in text) == answered
        assert ("saves in slack" in text) == answered


def test_slides_have_a_page_for_each_beat_and_ask_before_they_answer(tmp_path):
    assert export(tmp_path, VERSION_1, "out.pdf", "--slides").returncode == 0
    slides = pages(tmp_path / "out.pdf")
    assert len(slides) == len(load_lesson(VERSION_1).beats)
    asked = next(n for n, text in enumerate(slides) if "What is the margin?" in text)
    assert "Margin 1/" not in slides[asked] and "0.7071" in slides[asked + 1]
    assert "<b>Everything</b>" in slides[asked]


def test_every_tab_can_be_a_picture_on_paper(app, qtlog, tmp_path):
    scene = example(Recipe("separable", 12))
    beats = [Beat(scene, name, picture=name) for name in TABS]
    (path := tmp_path / "out.pdf").write_bytes(lesson_pdf(Lesson("Tabs", tuple(beats)), True, True))
    for name, page in zip(TABS, PdfReader(path).pages, strict=True):
        (picture,) = page.images
        assert (np.asarray(picture.image.convert("L")) < 160).mean() > 0.001, name
    assert not [each.message for each in qtlog.records if "QPainter" in each.message]


@pytest.mark.parametrize(
    ("what", "options"), [("C", []), ("gamma", ["--kernel", "rbf"]), ("solver", []), ("lift", [])]
)
def test_an_animation_moves_and_needs_no_display(tmp_path, what, options):
    (tmp_path / "four.txt").write_text(FOUR_POINTS)
    done = export(tmp_path, "four.txt", "a.gif", "--animate", what, "--size", "321x200", *options)
    assert done.returncode == 0, done.stderr
    first, *between, last = frames(tmp_path / "a.gif")
    assert first.shape == (200, 321, 3) and 1 <= len(between) <= 58
    assert (first[30:] != last[30:]).any(axis=2).mean() > 0.05  # below the title


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("four.txt out.gif", "Say what moves"),
        ("four.txt out.png --animate C", "is exported as .gif"),
        ("four.txt out.gif --animate gamma", "no γ to sweep"),
        ("four.txt out.gif --animate C --size 4000x300", "1,920 pixels"),
        ("four.txt out.pdf --slides", "four.txt"),
        ("kernels out.png", "is exported as .pdf"),
    ],
)
def test_what_cannot_be_made_is_refused_in_one_line(tmp_path, arguments, reason):
    (tmp_path / "four.txt").write_text(FOUR_POINTS)
    done = export(tmp_path, *arguments.split())
    assert done.returncode == 2 and reason in done.stderr and done.stderr.count("\n") == 1
    assert not list(tmp_path.glob("out.*"))


def test_an_animation_past_the_limit_on_bytes_is_refused(app, monkeypatch):
    monkeypatch.setattr(animation, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="Choose a smaller size"):
        animation.animation_gif(four_points(), "solver", (200, 120))


def test_the_window_exports_an_animation_and_cancel_leaves_no_file(user, tmp_path):
    def begin():
        user.menu("File", "Export", "Animation")
        pick(user, "Animate", "The solver")
        pick(user, "Size", "Small")
        answer(user, "OK")
        name_file(user, tmp_path / "steps")

    with user.holding(user.window.files.materials._writing.worker):
        begin()
        assert isinstance(dialog(), QProgressDialog)
        answer(user, "Cancel")
    assert not dialog() and not list(tmp_path.glob("steps*"))
    begin()
    assert frames(tmp_path / "steps.gif")[0].shape == (400, 640, 3)
    assert user.notice == "Exported steps.gif." and not dialog()


def test_the_window_exports_and_prints_the_same_handout(user, tmp_path):
    assert not user.action("Lessons", "Handout")[1].isEnabled()
    open_file(user, VERSION_1)
    user.menu("Lessons", "Handout")
    QTest.keyClick(control("Answers"), Qt.Key_Space)
    answer(user, "OK")
    name_file(user, tmp_path / "exported.pdf")
    exported = pages(tmp_path / "exported.pdf")
    assert "What is the margin?" in exported[0] and "Margin 1/" not in " ".join(exported)

    user.keys("Ctrl+P")
    QTest.keyClick(control("Answers"), Qt.Key_Space)
    with pytest.MonkeyPatch.context() as patch:  # the system's own dialog takes no events from Qt
        patch.setattr(QPrintDialog, "exec", to_file(tmp_path / "printed.pdf"))
        answer(user, "OK")
    assert [text.replace(" ", "") for text in pages(tmp_path / "printed.pdf")] == [
        text.replace(" ", "") for text in exported
    ]


def to_file(path):
    def choose(dialog):
        dialog.printer().setOutputFileName(str(path))
        return QPrintDialog.Accepted

    return choose
