import re
from io import BytesIO
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader
from PySide6.QtCore import QLocale, QSizeF, Qt
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog

from marginlab.gui.files import animation
from marginlab.gui.files.handout import lesson_pdf
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.lessons.printing import PrintOptions, printed_slides
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.parts import ANSWER_PARTS
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.tabs import TABS
from tests.gui.files.dialogs import answer, control, dialog, name_file, open_file, pick
from tests.program import FOUR_POINTS, run_in_process

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "lessons" / "version1.marginlesson"
QUIZ = VERSION_1.with_name("quiz.marginlesson")


def pages(path):
    return [
        " ".join(normalize("NFKC", page.extract_text()).split()) for page in PdfReader(path).pages
    ]


def frames(path):
    with Image.open(path) as gif:
        return [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]


def export(home, *arguments):
    return run_in_process(["export", *arguments], home)


def test_slides_have_a_title_an_outline_and_ask_before_they_answer(tmp_path):
    assert export(tmp_path, VERSION_1, "out.pdf", "--slides").returncode == 0
    title, outline, *slides = pages(tmp_path / "out.pdf")
    assert title == "Marges & écarts" and "2 <b>Everything</b> & more" in outline
    assert len(slides) == len(load_lesson(VERSION_1).slides) and "Drag" not in " ".join(slides)
    asked = next(n for n, text in enumerate(slides) if "What is the margin?" in text)
    assert "Margin 1/" not in slides[asked] and "0.7071" in slides[asked + 1]
    assert export(tmp_path, VERSION_1, "out.pdf", "--per-section").returncode == 0
    assert len(pages(tmp_path / "out.pdf")) == 2 + 2


@pytest.mark.parametrize("form", [[], ["--slides"], ["--per-section"]])
def test_without_answers_they_are_only_in_the_key(tmp_path, form):
    assert export(tmp_path, QUIZ, "out.pdf", "--no-answers", *form).returncode == 0
    texts = pages(tmp_path / "out.pdf")
    start = next(n for n, text in enumerate(texts) if text.startswith("Answer"))
    body, key = " ".join(texts[:start]), " ".join(texts[start:])
    assert "Now think about the weights." in body and body.count("Your answer") == 2
    assert "SECRET" not in body and "2.5" not in body and "support vector," not in body
    assert "It is 2.5." in key and "SECRETANSWER" in key and "SECRETNOTE" not in key


def test_without_answers_no_picture_before_the_key_draws_one():
    (section,), key = printed_slides(load_lesson(QUIZ), answers=False)
    scenes = [slide.picture.slide.scene for slide in section if slide.picture]
    assert len(scenes) == 3 and all(scene.display.hidden >= ANSWER_PARTS for scene in scenes)
    assert key[0].pictures[0].slide.scene.display.shows("margins")


def test_a_question_whose_author_hid_nothing_is_printed_without_the_plots_values(app):
    pdf = lesson_pdf(load_lesson(VERSION_1), PrintOptions(slides=True, answers=False))
    asked = next(text for text in pages(BytesIO(pdf)) if "Question 1." in text)
    assert "What is the margin?" in asked and not re.search(r"1\.414|0\.707", asked)


def test_a_handout_has_legible_type_and_no_figure_twice(app):
    plain, other = four_points(), four_points().with_C(0.1)
    slides = [Slide(scene, "Title", say="Words") for scene in (plain, other, plain.with_C(50))]
    (page, *more) = PdfReader(BytesIO(lesson_pdf(Lesson("T", tuple(slides)), PrintOptions()))).pages
    points = {}

    def measure(text, matrix, text_matrix, font, size):
        if text.strip():
            points[text.strip()] = size * np.hypot(*matrix[:2]) * np.hypot(*text_matrix[:2])

    text = normalize("NFKC", " ".join(p.extract_text(visitor_text=measure) for p in (page, *more)))
    assert "Figure 3" not in " ".join(text.split()) and "See Figure 1." in " ".join(text.split())
    assert 10 <= points["Words"] < 12 and min(points.values()) >= 8


@pytest.mark.parametrize(("place", "width"), [("fr_CA", 612), ("es_MX", 612), ("en_GB", 595)])
def test_the_paper_is_the_countrys(app, place, width):
    before, lesson = QLocale(), Lesson("T", (Slide(four_points(), "Title", layout="text"),))
    QLocale.setDefault(QLocale(place))
    try:
        pdf = lesson_pdf(lesson, PrintOptions())
    finally:
        QLocale.setDefault(before)
    assert PdfReader(BytesIO(pdf)).pages[0].mediabox.width == width


def test_every_tab_can_be_a_picture_on_paper(app, qtlog, tmp_path):
    scene = example_scene(Recipe("separable", 12))
    slides = [Slide(scene, name, picture=name) for name in TABS]
    (path := tmp_path / "out.pdf").write_bytes(
        lesson_pdf(Lesson("Tabs", tuple(slides)), PrintOptions(slides=True))
    )
    for name, page in zip(TABS, PdfReader(path).pages[2:], strict=True):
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
        ("four.txt out.png --animate C", "must end in .gif"),
        ("four.txt out.gif --animate gamma", "no γ to sweep"),
        ("four.txt out.gif --animate C --size 4000x300", "1,920 pixels"),
        ("four.txt out.pdf --slides", "four.txt"),
        ("kernels out.png", "must end in .pdf"),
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
        pick(user, "Animate", "The training")
        pick(user, "Size", "Small")
        answer(user, "OK")
        name_file(user, tmp_path / "steps")

    with user.holding(user.window.writer.worker):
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
    assert (
        "What is the margin?" in (body := " ".join(exported).split("Answers")[0])
        and "Margin 1/" not in body
    )

    box = PdfReader(tmp_path / "exported.pdf").pages[0].mediabox
    paper = QPageSize(QSizeF(box.width, box.height), QPageSize.Unit.Point)  # it goes by the country
    user.keys("Ctrl+P")
    QTest.keyClick(control("Answers"), Qt.Key_Space)
    with pytest.MonkeyPatch.context() as patch:  # the system's own dialog takes no events from Qt
        patch.setattr(QPrintDialog, "exec", to_file(tmp_path / "printed.pdf", paper))
        answer(user, "OK")
    assert [text.replace(" ", "") for text in pages(tmp_path / "printed.pdf")] == [
        text.replace(" ", "") for text in exported
    ]


def to_file(path, paper=None):
    def choose(dialog):
        dialog.printer().setOutputFileName(str(path))
        if paper:
            dialog.printer().setPageSize(paper)
        return QPrintDialog.Accepted

    return choose
