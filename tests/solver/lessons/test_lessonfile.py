import json
from pathlib import Path

import pytest

from marginlab.solver import InputError
from marginlab.solver.files.scenefile import save_scene
from marginlab.solver.lessons.expressions import FUNCTIONS, SCENE_FUNCTIONS
from marginlab.solver.lessons.lesson import (
    LAYOUTS,
    PANELS,
    QUESTION_KINDS,
    SLIDERS,
    Lesson,
    Question,
    Slide,
)
from marginlab.solver.lessons.lessonfile import (
    is_lesson_file,
    lesson_from_json,
    load_lesson,
    save_lesson,
)
from marginlab.solver.lessons.number_text import TEXT_FUNCTIONS
from marginlab.solver.lessons.quantities import POINT_QUANTITIES, QUANTITIES, SolvedScene
from marginlab.solver.lessons.slide_text import section_texts
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.parts import ANSWER_PARTS
from marginlab.solver.scene.scene import SavedBoundary
from marginlab.solver.text.markup import strip_markup
from tests.texts import all_spans

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "lessons" / "version1.marginlesson"
TEXT = VERSION_1.read_text(encoding="utf-8")


def assert_is_the_fixture(lesson):
    least, full, *asked = lesson.slides
    assert lesson.title == "Marges & écarts" and [len(section) for section in lesson.sections] == [
        1,
        7,
    ]
    assert (least.say, least.tab, least.panels, least.question) == ("", "", ("side",), None)
    assert full.title == "<b>Everything</b> & more"
    assert full.say == "Text stays <i>text</i>: α < C.\nA second line."
    assert (full.math, full.task) == (r"\frac{1}{2} \|w\|^2", "Drag point 3.")
    for slide in (full, *asked):
        assert (slide.tab, slide.tab_view, slide.panels) == ("duality", "kkt", ("side", "table"))
        assert slide.selection == (1, 3) and slide.scene.same_as(full.scene)
    assert asked[0].question.text == "What is the margin?"
    answers = ["{{told(margin)}}", "{{told(alpha[3])}}", "{{told(role[selected])}}"]
    assert [slide.say for slide in asked[1::2]] == answers
    assert full.scene.has_same_problems(four_points().but(formulation="primal"))
    assert full.scene.display.overlays == {"forces", "hulls"} and full.scene.display.view.right == 4


def test_version_1_opens_and_survives_saving(tmp_path):
    assert_is_the_fixture(lesson := load_lesson(VERSION_1))
    save_lesson(lesson, tmp_path / "copy")
    assert_is_the_fixture(load_lesson(tmp_path / "copy"))
    assert '"say": "Text stays <i>text</i>: α < C.' in (tmp_path / "copy").read_text("utf-8")


VERSION_2 = VERSION_1.with_name("version2.marginlesson")


def test_version_2_opens_whole_and_survives_saving(tmp_path):
    save_lesson(old := load_lesson(VERSION_2), tmp_path / "copy")
    for lesson in (old, load_lesson(tmp_path / "copy")):
        first, line, asks, answers, task = lesson.slides
        assert (first.title, first.assumes, first.selection) == ("Four points", "linear", (0,))
        assert (line.math, line.when) == ("w₁ ≥ 1", "unchanged")
        assert (strip_markup(line.why), strip_markup(line.notes)) == (
            "Add *two* constraints.",
            "1. Slowly",
        )
        wrong, right = asks.question.choices
        assert (strip_markup(wrong.text), strip_markup(wrong.why), right.right) == (
            "- No",
            "a_b_c",
            "True",
        )
        assert asks.scene.model.hard and not answers.scene.model.hard
        assert task.scene.model.C == 0.5 and task.scene.display.hidden == {"legend"}
        assert (task.goal, task.picture) == ("margin > 2", "duality/matrices")


def test_the_labellings_of_version_2_are_the_dichotomies():
    data = json.loads(VERSION_2.read_text(encoding="utf-8"))
    data["steps"][0]["beats"][0] = {"say": "{{labellings(0)}}", "picture": "labellings"}
    slide = lesson_from_json(data).slides[0]
    (text,) = section_texts([slide], SolvedScene.of(slide.scene, ()))
    assert (text.say, slide.picture) == ("12", "dichotomies")  # three of the points are collinear


@pytest.mark.parametrize(
    ("text", "reads", "bold"),
    [
        ("# 1 `a` <b>&amp; ![x](y) a|b", "# 1 `a` <b>&amp; ![x](y) a|b", ""),
        ("a **b **c and **d", "a b c and d", "bd"),
        ("一**注意：**二**(x)**y", "一注意：二(x)y", "注意：(x)"),
        (r"2$a*b*c$ costs \$5 or $6", "2a*b*c costs $5 or $6", ""),
        (r"\positive{a_1_} \input{a}", r"a_1_ \input{a}", ""),
    ],
)
def test_the_text_of_version_2_is_not_taken_for_markdown(text, reads, bold):
    data = json.loads(VERSION_2.read_text(encoding="utf-8"))
    data["steps"][0]["beats"][0]["say"] = text
    say = lesson_from_json(data).slides[0].say
    assert strip_markup(say) == reads
    assert "".join(piece.text for piece in all_spans(say) if piece.bold) == bold


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lesson_saved_by_notepad_opens_under_any_name(encoding, tmp_path):
    (path := tmp_path / "lesson.txt").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert is_lesson_file(path)
    assert_is_the_fixture(load_lesson(path))


def test_only_lessons_are_taken_for_lessons(tmp_path):
    save_scene(four_points(), tmp_path / "scene")
    (tmp_path / "data").write_text('"format": "marginlab-lesson",x,y\n1,2,3')
    (tmp_path / "sorted").write_text(json.dumps(json.loads(TEXT), sort_keys=True))
    names = ("scene", "data", "missing", ".", "sorted", "missing.MARGINLESSON")
    assert [is_lesson_file(tmp_path / name) for name in names] == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('1,\n  "title"', '7, "new": 0, "title"', "format version 7, from a newer MarginLab"),
        ('1,\n  "title"', '0, "title"', "no format version 0"),
        ('1,\n        "hard"', '99, "hard"', "Section 2: It is in format version 99"),
        ("marginlab-lesson", "marginlab", "not a MarginLab lesson"),
        ('"Marges & écarts"', '" "', "title is empty"),
        ('"title": "The least that a step needs", ', "", "Section 1: “step” has no “title”"),
        ('"formula"', '"forumla"', "Section 2: “step” has “forumla”, which is not one of"),
        ('"Drag point 3."', "3", "“try” must be text"),
        pytest.param("Drag point 3.", "x" * 6001, "the limit is 6,000", id="long"),
        (r"\\frac", r"\frac", "write each backslash twice"),
        (r"\\frac", r"\nu", "write each backslash twice"),
        (r"\\frac", r"\alpha", "backslash is written twice"),
        ('"duality"', '"os"', "“tab” must be one of .*duality"),
        ('"table"]', '"study"]', "“panels” must be one of side, table"),
        ("[2, 4]", "[0]", "no point 0: the scene has 4"),
        ("[2, 4]", "[true]", "must be a whole number"),
        ('"point": 3', '"point": 5', "no point 5"),
        ('"answer": "margin"', '"answer": "print(1)"', "An answer must be one of .*margin"),
        ("[2, 0, 1]]}", "[2, 0, 5]]}", "Section 1: Point 2 has the label 5"),
        ("\n  ]\n}", "", "damaged or cut short"),
    ],
)
def test_a_broken_lesson_is_refused_with_the_cause(old, new, message, tmp_path):
    assert old in TEXT
    (path := tmp_path / "bad.marginlesson").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=rf"^bad\.marginlesson: .*{message}"):
        load_lesson(path)


def test_no_wrong_type_escapes_as_another_error(tmp_path):
    data, path, refused = json.loads(TEXT), tmp_path / "lesson", 0
    for holder in (data, data["steps"][1], data["steps"][1]["questions"][1]):
        for key, good in list(holder.items()):
            for holder[key] in (None, True, -1, 1.5, "", [], [[]], [None], {}, {"a": 1}):
                path.write_text(json.dumps(data))
                try:
                    load_lesson(path)
                except InputError:
                    refused += 1
            holder[key] = good
    assert refused > 130


def test_another_encoding_is_named(tmp_path):
    (path := tmp_path / "lesson").write_bytes(TEXT.encode("cp1252", errors="replace"))
    with pytest.raises(InputError, match="not UTF-8"):
        load_lesson(path)


def test_awkward_text_comes_back_unchanged(tmp_path):
    text = 'a "quote", a \\ and a\ttab\u2028\x00 {points} 日本語 🙂\n  indented'
    slide = Slide(
        four_points(), text, "", text, "a\tb\nc", task=text, question=Question("open", text)
    )
    save_lesson(Lesson(text, (slide,)), tmp_path / "lesson")
    lesson = load_lesson(tmp_path / "lesson")
    (read,) = lesson.slides
    assert {lesson.title, read.title, read.say, read.task, read.question.text} == {text}
    assert (read.math, read.panels) == ("a b c", ())


MANUAL = (Path(__file__).parents[3] / "docs" / "lesson-format.md").read_text(encoding="utf-8")
EXAMPLE = MANUAL.split("```json")[1].split("```")[0]


def test_the_manuals_example_opens_and_it_lists_every_name(tmp_path):
    (tmp_path / "lesson").write_text(EXAMPLE, encoding="utf-8")
    first, asks, answers, *_ = load_lesson(tmp_path / "lesson").slides
    assert first.scene.display.hidden == ANSWER_PARTS and asks.question.answer == "margin"
    assert answers.scene.display.shows("margins") and not answers.scene.display.shows("alpha")
    names = (
        *QUANTITIES,
        *POINT_QUANTITIES,
        *FUNCTIONS,
        *SCENE_FUNCTIONS,
        *TEXT_FUNCTIONS,
        *PANELS,
        *QUESTION_KINDS,
        *LAYOUTS,
        *SLIDERS,
    )
    assert [name for name in names if f"`{name}`" not in MANUAL and f"`{name}(" not in MANUAL] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"say": "The', '"sya": "The', "Section 1: Slide 1: “slide” has “sya”"),
        ("{{margin}}", "{{marign}}", "Slide 3: A lesson cannot use “marign”"),
        ("{{margin}}", "{{open('x')}}", "cannot use “open"),
        ("{{margin}}", "{{w.real}}", "cannot use “w.real"),
        ("{{margin}}", "{{2 +}}", "cannot be read"),
        ('"number"', '"essay"', "“kind” must be one of number"),
        (', "answer": "margin"', "", "need an “answer”"),
        ('"reset": true', '"picture": "cat"', "“picture” must be one of dichotomies"),
        ('"text"}', '"wide"}', "“layout” must be one of beside"),
        ('"reply": "width"', '"reply": "widht"', "Slide 2: A lesson cannot use “widht”"),
        ("(1, 0) + w", "open(1)", "Slide 4: A lesson cannot use “open"),
        ('"version": 3,', '"version": 3, "images": {"a": "/etc/passwd"},', "must be a PNG file"),
        ('"reset": true', '"slider": "b"', "“slider” must be one of C"),
        ('"reset": true', '"set": {"c": 2}', "“set” has “c”"),
    ],
)
def test_a_broken_slide_is_refused_with_its_place(old, new, message, tmp_path):
    assert old in EXAMPLE
    (path := tmp_path / "bad").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_lesson(path)


def test_no_wrong_type_in_a_slide_escapes_as_another_error(tmp_path):
    data, path, refused = json.loads(EXAMPLE), tmp_path / "lesson", 0
    (section,) = data["sections"]
    for holder in (section, *section["slides"], section["slides"][1]["ask"]):
        for key, good in list(holder.items()):
            for holder[key] in (None, True, -1, 1.5, "", [], [[]], [None], {}, {"a": 1}):
                path.write_text(json.dumps(data))
                try:
                    load_lesson(path)
                except InputError:
                    refused += 1
            holder[key] = good
    assert refused > 130


def test_every_change_between_slides_survives_saving(tmp_path):
    start = four_points()
    scenes = [
        start.but(hidden=ANSWER_PARTS | {"legend"}, overlays=frozenset({"hulls"})),
        start.but(hidden=frozenset({"alpha", "class_0"}), own_line=(1.0, 2.0, 3.0)),
        start.with_C(0.5).with_points((1, 1), 0).but(hidden=ANSWER_PARTS - {"boundary"}),
        start.but(saved_boundaries=(SavedBoundary("soft", start.with_C(0.1)),)),
        start,
    ]
    slides = [Slide(each, "a" * (each is scenes[0]), selection=(1,)) for each in scenes]
    save_lesson(Lesson("Changes", tuple(slides)), tmp_path / "lesson")
    for slide, read in zip(slides, load_lesson(tmp_path / "lesson").slides, strict=True):
        assert read.scene.same_as(slide.scene) and read.selection == (1,)
