"""A lesson is a list of slides, and a slide with a title begins a section.

Each slide has a scene (data, model and display settings) to plot. Conditions and answers are
expressions; see expressions.py. Whatever passes the checks here can be saved and opened again.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS
from marginlab.solver.text.markup import COLOURS

from .expressions import parse_expression
from .transitions import merge_edits

DICHOTOMIES = "dichotomies"
"""The `Slide.picture` that shows every labelling of a few points. All others are study tabs."""
PANELS = ("side", "table")
SLIDERS = ("C", "gamma", "degree", "rho", "epsilon", "nu", "scale")
LAYOUTS = {
    "beside": "Text beside the picture",
    "text": "Text across the whole width",
    "picture": "The picture alone",
}
QUESTION_KINDS = {
    "number": "A number",
    "choice": "Multiple choice",
    "point": "A point to click",
    "line": "A line to place",
    "open": "Open: why?",
}
KINDS_WITH_ANSWER = ("number", "point", "line")
PLACEHOLDER = re.compile(r"(?<!\\)\{\{([^{}]+)\}\}")
"""Within any text, {{margin}} stands for that expression's value in the scene as it is now."""
WINDOW_FIELDS = ("scene", "layout", "picture", "panels", "tab", "tab_view", "selection")
"""The fields of a `Slide` that say what the window shows."""

MAX_SLIDES = 7000
MAX_CHOICES = MAX_MISTAKES = 6
MAX_TITLE = 120
MAX_FORMULA = 1000
MAX_TEXT = 6000


@dataclass(frozen=True)
class AnswerChoice:
    text: str
    right: str = ""
    """The condition on which it is right, such as True. Without one, it is a wrong choice."""
    why: str = ""
    """The feedback for a student who picks it."""


@dataclass(frozen=True)
class ExpectedMistake:
    """A wrong reply that the author expects."""

    reply: str
    """An expression, of the same kind as the question's answer."""
    why: str


@dataclass(frozen=True)
class Question:
    """A question for the student. The next slide gives its answer."""

    kind: str
    text: str
    answer: str = ""
    """An expression: the number; for each point, whether it is right; or whether the line is."""
    hint: str = ""
    """The feedback on a wrong reply that has no reason of its own."""
    choices: tuple[AnswerChoice, ...] = ()
    mistakes: tuple[ExpectedMistake, ...] = ()
    printed: str = ""
    """What takes the place of `text` on paper, where nothing can be dragged or clicked."""

    def __post_init__(self) -> None:
        _check_name("kind", self.kind, QUESTION_KINDS)
        _check_filled("A question is empty.", self.text)
        _check_filled("A choice is empty.", *(choice.text for choice in self.choices))
        _check_expressions(self.answer, *(choice.right for choice in self.choices))
        for mistake in self.mistakes:
            _check_filled("A mistake is empty.", mistake.reply, mistake.why)
            _check_expressions(mistake.reply)
        if (self.kind in KINDS_WITH_ANSWER) != bool(self.answer):
            raise InputError(
                "Questions for a number, a point or a line need an “answer”. Others have none."
            )
        if len(self.mistakes) > (MAX_MISTAKES if self.answer else 0):
            raise InputError(
                f"Only a number, a point or a line has “mistakes”: up to {MAX_MISTAKES}."
            )
        if (self.kind == "choice") != bool(self.choices):
            raise InputError("Multiple choice needs “choices”, and no other kind has any.")
        has_right = any(choice.right for choice in self.choices)
        if self.choices and not (2 <= len(self.choices) <= MAX_CHOICES and has_right):
            raise InputError(f"Give from 2 to {MAX_CHOICES} choices, and mark one as right.")


@dataclass(frozen=True, eq=False)
class Slide:
    """What one press of Next adds: a sentence, a line of algebra or a change to the picture."""

    scene: Scene
    title: str = ""
    """Plain text. A slide that has one begins a section."""
    assumes: str = ""
    """On a section's first slide: the condition under which the section's numbers are true."""

    say: str = ""
    """The slide's main text, in Markdown."""
    math: str = ""
    """A line of algebra, in LaTeX."""
    label: str = ""
    """A line that has a label is numbered, and \\eqref{label} in any text gives its number."""
    boxed: bool = False
    """Whether the line is a result, which is drawn in a box."""
    why: str = ""
    """The reason for the `math`."""
    numbers: str = ""
    """The `math` with the scene's own numbers, which is shown on request."""
    task: str = field(default="", metadata={"key": "try"})
    """One thing to try."""
    goal: str = ""
    """A condition that is true once the task has been done."""
    slider: str = ""
    question: Question | None = field(default=None, metadata={"key": "ask"})
    when: str = ""
    """The condition on which this slide is true. Otherwise it is dimmed."""
    notes: str = ""

    reset: bool = False
    """Whether it undoes the edits that were made in the section so far."""
    layout: str = "beside"
    picture: str = ""
    """What takes the plot's place: a picture's name, or a tab's and a view's, as in "lab/tune"."""
    panels: tuple[str, ...] = ()
    tab: str = ""
    tab_view: str = ""
    """Which of the tab's views to show. A name that the tab lacks means its first."""
    selection: tuple[int, ...] = ()
    """The rows of the data that are selected."""

    def __post_init__(self) -> None:
        _check_length(MAX_TITLE, self.title, self.label)
        _check_length(MAX_FORMULA, self.math, self.numbers)
        _check_length(MAX_TEXT, *self.texts)
        _check_expressions(self.assumes, self.goal, self.when, *self.expressions)
        for mark in self.scene.display.marks:
            _check_filled("A mark's place is empty.", mark.at)
            _check_expressions(mark.at, mark.to, mark.radius)
            _check_name("colour", mark.colour, ("", *COLOURS))
        for panel in self.panels:
            _check_name("panels", panel, PANELS)
        _check_name("layout", self.layout, LAYOUTS)
        _check_name("tab", self.tab, ("", *TABS))
        _check_name("slider", self.slider, ("", *SLIDERS))
        if self.picture:
            _check_name("picture", self.picture.partition("/")[0], (DICHOTOMIES, *TABS))
        count = len(self.scene.data)
        for row in self.selection:
            if not 0 <= row < count:
                raise InputError(f"There is no point {row + 1}: the scene has {count:,}.")

    @property
    def texts(self) -> list[str]:
        """Every piece of Markdown on the slide."""
        texts = [self.say, self.why, self.task, self.notes]
        texts += [f"$${formula}$$" for formula in (self.math, self.numbers) if formula]
        texts += [mark.label for mark in self.scene.display.marks]
        if question := self.question:
            texts += [question.text, question.hint, question.printed]
            texts += [text for choice in question.choices for text in (choice.text, choice.why)]
            texts += [mistake.why for mistake in question.mistakes]
        return [text for text in texts if text]

    @property
    def expressions(self) -> list[str]:
        """The expressions that stand between double braces in its texts."""
        return [expression for text in self.texts for expression in PLACEHOLDER.findall(text)]

    @property
    def shown_layout(self) -> str:
        """The `layout`, except that a slide with something to read is never a picture alone."""
        has_text = self.say or self.math or self.why or self.task or self.question
        return "beside" if self.layout == "picture" and has_text else self.layout

    @property
    def view_names(self) -> list[str]:
        """The `picture`, and then the tab beside it if there is one, each as "tab/view"."""
        return [self.picture, f"{self.tab}/{self.tab_view}"] if self.tab else [self.picture]

    def with_scene(self, scene: Scene) -> Self:
        """The slide with this scene. If points were removed, it loses its selection."""
        kept = len(scene.data) >= len(self.scene.data)
        return replace(self, scene=scene, selection=self.selection if kept else ())

    def with_window_of(self, other: "Slide") -> Self:
        """A copy that takes its scene, layout, panels and other `WINDOW_FIELDS` from `other`."""
        return replace(self, **{name: getattr(other, name) for name in WINDOW_FIELDS})


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
    images: Mapping[str, bytes] = field(default_factory=dict)
    """PNG files, by the names that the slides' Markdown uses."""

    def __post_init__(self) -> None:
        _check_filled("The lesson's title is empty.", self.title)
        _check_length(MAX_TITLE, self.title)
        if not 1 <= len(self.slides) <= MAX_SLIDES:
            raise InputError(f"A lesson has from 1 to {MAX_SLIDES:,} slides.")
        for section in self.sections:
            _check_filled("The section's title is empty.", self.slides[section.start].title)

    @cached_property
    def sections(self) -> tuple[range, ...]:
        """The indices of each section's slides."""
        starts = [index for index, slide in enumerate(self.slides) if slide.title or index == 0]
        return tuple(range(*ends) for ends in pairwise([*starts, len(self.slides)]))

    @cached_property
    def equation_numbers(self) -> dict[str, int]:
        """The number of each label. A line that repeats a label repeats its number."""
        labels = dict.fromkeys(slide.label for slide in self.slides if slide.label and slide.math)
        return {label: number for number, label in enumerate(labels, 1)}

    def slide_number(self, index: int) -> str:
        """The slide's number as users see it, such as “7.2” for the second slide of section 7."""
        return f"{self.section_number(index)}.{index - self.section_at(index).start + 1}"

    def section_at(self, index: int) -> range:
        return next(section for section in self.sections if index in section)

    def section_up_to(self, index: int) -> tuple[Slide, ...]:
        """The slides of a slide's section, up to and including that slide."""
        return self.slides[self.section_at(index).start : index + 1]

    def section_number(self, index: int) -> int:
        """The number, from 1, of the section that holds the slide with this index."""
        return self.sections.index(self.section_at(index)) + 1

    def section_title(self, index: int) -> str:
        return self.slides[self.section_at(index).start].title

    def is_answer(self, index: int) -> bool:
        """Whether this slide gives the answer to the one before it."""
        return not self.slides[index].title and self.slides[index - 1].question is not None

    def with_slides(self, start: int, stop: int, *slides: Slide) -> Self:
        """The lesson with these slides in place of `self.slides[start:stop]`."""
        return replace(self, slides=(*self.slides[:start], *slides, *self.slides[stop:]))

    def with_sections(self, sections: Mapping[range, Sequence[int]]) -> Self:
        """Returns a lesson of these sections, in this order, each made of the slides with these
        indices. A section keeps its title. One that has no slides is removed."""
        slides = []
        for section, indices in sections.items():
            title, assumes = self.slides[section.start].title, self.slides[section.start].assumes
            for slide in (self.slides[index] for index in indices):
                same = (slide.title, slide.assumes) == (title, assumes)
                slides.append(slide if same else replace(slide, title=title, assumes=assumes))
                title = assumes = ""
        return replace(self, slides=tuple(slides))

    def with_scene(self, index: int, scene: Scene) -> Self:
        """The lesson with this scene for one slide. Its section's later slides change too."""
        old, stop = self.slides[index], self.section_at(index).stop
        slides = [old.with_scene(scene)]
        for before, slide in pairwise(self.slides[index:stop]):
            merged = merge_edits(slides[-1].scene, before.scene, slide.scene)
            slides.append(slide.with_scene(merged))
        return self.with_slides(index, stop, *slides)


def _check_filled(message: str, *texts: str) -> None:
    if not all(text.strip() for text in texts):
        raise InputError(message)


def _check_length(limit: int, *texts: str) -> None:
    if len(text := max(texts, key=len, default="")) > limit:
        raise InputError(f"{quoted(text)} has {len(text):,} characters; the limit is {limit:,}.")


def _check_expressions(*texts: str) -> None:
    for text in filter(None, texts):
        parse_expression(text)


def _check_name(key: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        known = ", ".join(filter(None, names))
        raise InputError(f"“{key}” must be one of {known}; not {quoted(name)}.")
