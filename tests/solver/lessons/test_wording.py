"""The built-in lessons use the textbooks' words, define them, and do not answer too early."""

import re
from functools import cache
from pathlib import Path

import pytest

from marginlab.solver.lessons.feedback import judge_reply
from marginlab.solver.lessons.lesson import PLACEHOLDER
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.lessons.quantities import SolvedScene
from marginlab.solver.lessons.slide_text import section_texts
from tests.texts import all_spans

FOLDER = Path(__file__).parents[3] / "resources" / "lessons"
COURSE = ("lecture-a", "lecture-b", "kernels", "practice", "regression", "algorithms", "odd-cases")

PRIVATE_WORDS = (
    r"fat(test|ter)?|bands?|prices?|push\w*|opponent|slopes?|bowl\w*|the gap|lift\w*|up there"
    r"|shadows?|(?<!: the )labellings?|(?<!support vector )machines?|fresh|kept back"
    r"|(?<!standard )deviation|deals?|routes?|quer(y|ies)|pins?|ghosts?|beats?"
    r"|(?<!decision )boundar(y|ies)"
)
TERMS = (
    *("hyperplane", "subject to", "lagrange multiplier", "geometric margin", "maximum-margin"),
    *("decision boundary", "linearly separable", "feature space", "feature map", "duality gap"),
    *("weak duality", "strong duality", "derivative", "classifier", "radial basis function"),
    *("functional margin", "dichotomies", "convex", "gradient", "projection", "weight decay"),
    *("standard deviation", "test error", "validation set", "gram matrix", "learning rate"),
)


@cache
def lesson_of(name):
    return load_lesson(FOLDER / f"{name}.marginlesson")


def prose(text):
    return " ".join(p.text for p in all_spans(PLACEHOLDER.sub("0", text)) if p.kind == "words")


def test_the_course_has_every_lesson():
    assert {file.stem for file in FOLDER.iterdir()} == set(COURSE)


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_has_no_words_of_its_own_and_bold_vectors(name):
    lesson = lesson_of(name)
    for slide in lesson.slides:
        for text in (lesson.title, slide.title, *slide.texts):
            words = " ".join(prose(text).split())
            assert not re.search(rf"(?i)\b({PRIVATE_WORDS})\b", words), words
            formulas = (p.text for p in all_spans(PLACEHOLDER.sub("0", text)) if p.kind != "words")
            for formula in formulas:
                assert not re.search(r"‖w‖|w·|·x|xₙ|\\text\{ ?with", formula), formula


@pytest.mark.parametrize("term", TERMS)
def test_a_term_is_defined_on_the_slide_where_it_first_appears(term):
    for slide in (slide for name in COURSE for slide in lesson_of(name).slides):
        shown = [slide.say, slide.why, slide.task, slide.question.text if slide.question else ""]
        spans = [span for text in shown for span in all_spans(PLACEHOLDER.sub("0", text))]
        if found := [span for span in spans if term in span.text.lower()]:
            assert any(span.bold for span in found), shown
            return
    pytest.fail("No lesson uses the term.")


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_has_notes_and_references_and_prints_no_instruction_to_drag(name):
    lesson = lesson_of(name)
    for index, slide in enumerate(lesson.slides):
        assert slide.notes or lesson.is_answer(index)
        question = slide.question and (slide.question.printed or slide.question.text)
        assert not re.search(r"(?i)\b(drag|click)", f"{slide.say} {slide.why} {question}")
        so_far = {each.label for each in lesson.slides[: index + 1]}
        assert so_far.issuperset(re.findall(r"\\eqref\{(.*?)\}", " ".join(slide.texts)))


@pytest.mark.parametrize("name", COURSE)
def test_questions_end_their_section_so_that_no_teaching_moves_to_the_key(name):
    lesson = lesson_of(name)
    for index, slide in enumerate(lesson.slides):
        if any(earlier.question for earlier in lesson.section_up_to(index)[:-1]):
            assert not (slide.label or slide.boxed or "**" in slide.say), lesson.slide_number(index)
            assert lesson.is_answer(index) or slide.question or (slide.task and not slide.say)


@pytest.mark.parametrize("name", COURSE)
def test_each_expected_mistake_is_wrong_and_gets_its_own_reason(name):
    for slide in (slide for slide in lesson_of(name).slides if slide.question):
        (text,) = section_texts([slide], SolvedScene.of(slide.scene, slide.selection))
        question = text.question
        assert all(choice.right or choice.why for choice in question.choices)
        if question.kind == "number":
            assert len(question.mistakes) == len(slide.question.mistakes) > 0
            for value, why in question.mistakes:
                feedback = judge_reply(question, ", ".join(f"{each:.12g}" for each in value))
                assert (feedback.is_right, feedback.reason) == (False, why), question.text
