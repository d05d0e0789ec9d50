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

_UNDRAWN = (Part.W, Part.B, Part.WIDTH, Part.OBJECTIVE, Part.KEY_NUMBERS)
"""Numbers that are not worth a picture of their own."""


@dataclass(frozen=True)
class PrintOptions:
    slides: bool = False
    """Whether to print slides, rather than a handout."""
    answers: bool = True
    """Whether each answer follows its question. Otherwise the answers are in a key at the end."""
    per_section: bool = False
    """Whether slides have one page for each section."""


@dataclass(frozen=True, eq=False)
class Picture:
    """The plot or study view that a slide shows beside its text."""

    slide: Slide
    solutions: Mapping[ProblemKey, Solution]

    def same_as(self, other: "Picture") -> bool:
        ours, theirs = (
            each.slide.scene.but(display=each.slide.scene.display.with_hidden(*_UNDRAWN))
            for each in (self, other)
        )
        return self.slide.views == other.slide.views and ours.same_as(theirs)

    def adds_to(self, earlier: "Picture") -> bool:
        """Whether it shows all that the earlier picture does, and perhaps more."""
        old, new = earlier.slide.scene.display, self.slide.scene.display
        rest = self.slide.scene.but(hidden=old.hidden, overlays=old.overlays, marks=old.marks)
        alike = self.slide.views == earlier.slide.views and rest.same_as(earlier.slide.scene)
        more = old.overlays <= new.overlays and set(old.marks) <= set(new.marks)
        return alike and more and new.hidden <= old.hidden


@dataclass(frozen=True, eq=False)
class PrintedSlide:
    index: int
    """The slide's index in the lesson."""
    text: SlideText
    picture: Picture | None
    question_number: int = 0
    """If its answer is left for the key, the number under which it is there."""


@dataclass(eq=False)
class KeyEntry:
    """A question in the answer key."""

    asked: PrintedSlide
    answer: SlideText = field(default_factory=SlideText)
    pictures: list[Picture] = field(default_factory=list)
    """The pictures that were held back, because they might show the answer."""


def printed_slides(
    lesson: Lesson, answers: bool
) -> tuple[list[list[PrintedSlide]], list[KeyEntry]]:
    """The slides of each section, and the key, which is empty if they have their `answers`."""
    cache, sections = SolutionCache(), []
    key: list[KeyEntry] = []
    for section in lesson.sections:
        slides = [_printed(lesson, index, cache) for index in section]
        sections.append(slides if answers else list(_without_answers(slides, key)))
    return sections, key


def _printed(lesson: Lesson, index: int, cache: SolutionCache) -> PrintedSlide:
    slide, count = lesson.slides[index], len(lesson.slides)
    with progress_stage(f"Working out slide {index + 1} of {count}", index + 1, count):
        solutions = cache.solve(slide.scene.problems())
        (text,) = section_texts([slide], SolvedScene(slide.scene, solutions, slide.selection))
    text = replace(text, task="")  # nothing can be tried on paper
    if text.question and text.question.printed:
        text = _asking(text, text.question.printed)
    picture = None if slide.layout == "text" else Picture(slide, solutions)
    return PrintedSlide(index, text, picture)


def _asking(text: SlideText, words: str) -> SlideText:
    return replace(text, question=text.question and replace(text.question, text=words))


def _without_answers(slides: list[PrintedSlide], key: list[KeyEntry]) -> Iterator[PrintedSlide]:
    """Moves a section's answers to the key, with the pictures that follow its first question.

    A later question keeps its picture, without what the earlier questions hid.
    """
    asked = after_question = False
    hidden: set[str] = set()
    last: Picture | None = None
    for slide in slides:
        text, picture = slide.text, slide.picture
        if after_question:
            key[-1].answer = replace(text, question=None)
            result = text.math if text.label or text.boxed else ""  # later slides rely on it
            text = replace(text, say="", math=result, why="", numbers="")
        if text.question:
            if picture:
                hidden |= picture.slide.scene.display.hidden & ANSWER_PARTS
                picture = replace(picture, slide=_for_question(picture.slide, hidden))
            key.append(KeyEntry(asks := PrintedSlide(slide.index, text, picture, len(key) + 1)))
            numbered = _asking(text, f"**Question {len(key)}.** {text.question.text}")
            yield replace(asks, text=numbered)
        else:
            if asked and picture and not (last and picture.same_as(last)):
                if (held := key[-1].pictures) and picture.adds_to(held[-1]):
                    held.pop()
                held.append(picture)
                if text.say:
                    remark = f"*The picture is in the key, with answer {len(key)}.*"
                    text = replace(text, say=f"{text.say}\n\n{remark}")
            yield PrintedSlide(slide.index, text, None if asked else picture)
        after_question = text.question is not None
        asked, last = asked or after_question, picture


def _for_question(slide: Slide, hidden: set[str]) -> Slide:
    """The slide with these parts hidden. If its author hid nothing, the plot states no value."""
    if not (hidden or slide.picture):
        slide, hidden = replace(slide, tab="", tab_view=""), set(VALUE_PARTS)
    return replace(slide, scene=slide.scene.but(display=slide.scene.display.with_hidden(*hidden)))
