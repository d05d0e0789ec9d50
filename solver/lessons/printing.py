"""Works out what a printed lesson shows: each slide's text and picture, and the answer key."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.scene.parts import ANSWER_PARTS, VALUE_PARTS, Part
from marginlab.solver.scene.subproblem import ProblemKey, SolutionCache
from marginlab.solver.solution import Solution

from .lesson import Lesson, Slide
from .quantities import SolvedScene
from .slide_text import SlideText, section_texts

_NUMBER_PARTS = (Part.W, Part.B, Part.WIDTH, Part.OBJECTIVE, Part.KEY_NUMBERS)
"""Pictures that differ only in whether they show these numbers count as the same."""


@dataclass(frozen=True)
class PrintOptions:
    slides: bool = False
    """Whether to print slides, rather than a handout."""
    answers: bool = True
    """Whether each answer follows its question. Otherwise the answers are in a key at the end."""
    per_section: bool = False
    """Whether slides have one page for each section."""


@dataclass(frozen=True, eq=False)
class SlidePicture:
    """The plot or study view that a slide shows beside its text."""

    slide: Slide
    solutions: Mapping[ProblemKey, Solution]

    def same_as(self, other: "SlidePicture") -> bool:
        ours, theirs = (each.slide.scene.with_hidden(*_NUMBER_PARTS) for each in (self, other))
        return self.slide.view_names == other.slide.view_names and ours.same_as(theirs)

    def extends(self, earlier: "SlidePicture") -> bool:
        """Whether it shows all that the earlier picture does, and perhaps more."""
        old, new = earlier.slide.scene.display, self.slide.scene.display
        rest = self.slide.scene.but(hidden=old.hidden, overlays=old.overlays, marks=old.marks)
        alike = self.slide.view_names == earlier.slide.view_names
        more = old.overlays <= new.overlays and set(old.marks) <= set(new.marks)
        return alike and more and new.hidden <= old.hidden and rest.same_as(earlier.slide.scene)


@dataclass(frozen=True, eq=False)
class PrintedSlide:
    index: int
    """The slide's index in the lesson."""
    text: SlideText
    picture: SlidePicture | None
    question_number: int = 0
    """If its answer is left for the key, the number under which it is there."""


@dataclass(eq=False)
class AnswerKeyEntry:
    question: PrintedSlide
    answer: SlideText = field(default_factory=SlideText)
    pictures: list[SlidePicture] = field(default_factory=list)
    """The pictures that were held back, because they might show the answer."""


def printed_slides(
    lesson: Lesson, answers: bool
) -> tuple[list[list[PrintedSlide]], list[AnswerKeyEntry]]:
    """Returns each section's slides, and the answer key. With `answers`, the key is empty."""
    cache, sections = SolutionCache(), []
    key: list[AnswerKeyEntry] = []
    for section in lesson.sections:
        slides = [_printed_slide(lesson, index, cache) for index in section]
        sections.append(slides if answers else list(_move_answers_to_key(slides, key)))
    return sections, key


def _printed_slide(lesson: Lesson, index: int, cache: SolutionCache) -> PrintedSlide:
    slide, count = lesson.slides[index], len(lesson.slides)
    with progress_stage(f"Working out slide {index + 1} of {count}", index + 1, count):
        solutions = cache.solve(slide.scene.problems())
        (text,) = section_texts([slide], SolvedScene(slide.scene, solutions, slide.selection))
    text = replace(text, task="")  # nothing can be tried on paper
    if text.question and text.question.printed:
        text = _with_question(text, text.question.printed)
    picture = None if slide.layout == "text" else SlidePicture(slide, solutions)
    return PrintedSlide(index, text, picture)


def _with_question(text: SlideText, words: str) -> SlideText:
    return replace(text, question=text.question and replace(text.question, text=words))


def _move_answers_to_key(
    slides: list[PrintedSlide], key: list[AnswerKeyEntry]
) -> Iterator[PrintedSlide]:
    """Moves a section's answers to the key, with the pictures that follow its first question.

    A later question keeps its picture, without what the earlier questions hid.
    """
    asked = after_question = False
    hidden: set[str] = set()
    last: SlidePicture | None = None
    for slide in slides:
        text, picture = slide.text, slide.picture
        if after_question:
            key[-1].answer = replace(text, question=None)
            result = text.math if text.label or text.boxed else ""  # later slides rely on it
            text = replace(text, say="", math=result, why="", numbers="")
        if text.question:
            if picture:
                hidden |= picture.slide.scene.display.hidden & ANSWER_PARTS
                picture = replace(picture, slide=_with_answer_hidden(picture.slide, hidden))
            asks = PrintedSlide(slide.index, text, picture, len(key) + 1)
            key.append(AnswerKeyEntry(asks))
            numbered = _with_question(text, f"**Question {len(key)}.** {text.question.text}")
            yield replace(asks, text=numbered)
        else:
            if asked and picture and not (last and picture.same_as(last)):
                if (held := key[-1].pictures) and picture.extends(held[-1]):
                    held.pop()
                held.append(picture)
                if text.say:
                    remark = f"*The picture is in the key, with answer {len(key)}.*"
                    text = replace(text, say=f"{text.say}\n\n{remark}")
            yield PrintedSlide(slide.index, text, None if asked else picture)
        after_question = text.question is not None
        asked, last = asked or after_question, picture


def _with_answer_hidden(slide: Slide, hidden: set[str]) -> Slide:
    """The slide with these parts hidden. If its author hid nothing, the plot states no value."""
    if not (hidden or slide.picture):
        slide, hidden = replace(slide, tab="", tab_view=""), set(VALUE_PARTS)
    return replace(slide, scene=slide.scene.with_hidden(*hidden))
