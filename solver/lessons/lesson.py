"""A lesson is a list of beats, and a beat with a title begins a step.

Whatever passes the checks here can be saved and opened again.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.cells import quoted
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import FORMER_NAMES, TABS, locate

from .expressions import parsed
from .stage import SLIDERS, carried

LABELLINGS = "labellings"
PICTURES = (LABELLINGS, *TABS)
PANELS = ("side", "table")
KINDS = {
    "number": "A number",
    "choice": "Multiple choice",
    "point": "A point to click",
    "line": "A line to place",
    "open": "Open: why?",
}
BINDING = re.compile(r"(?<!\\)\{\{([^{}]+)\}\}")
"""Within any text, {{margin}} stands for that expression's value in the scene as it is now."""

MAX_BEATS = 7000
MAX_CHOICES = 6
MAX_TITLE = 120
MAX_FORMULA = 1000
MAX_TEXT = 6000


@dataclass(frozen=True)
class Choice:
    text: str
    right: str = ""
    """A condition, such as True. Without one, it is a wrong choice."""
    why: str = ""
    """For whoever picks it."""

    def __post_init__(self) -> None:
        _check_text(self.text, "A choice", MAX_TEXT, required=True)
        _check_text(self.why, "A choice's reason", MAX_TEXT)
        _check_expressions(self.right)


@dataclass(frozen=True)
class Question:
    """The next beat gives the answer."""

    kind: str
    text: str
    answer: str = ""
    """An expression: the number; for each point, whether it is right; or whether the line is."""
    hint: str = ""
    """For whoever gets it wrong."""
    choices: tuple[Choice, ...] = ()

    def __post_init__(self) -> None:
        _check_name(self.kind, "A question's kind", KINDS)
        _check_text(self.text, "A question", MAX_TEXT, required=True)
        _check_text(self.hint, "The hint", MAX_TEXT)
        _check_expressions(self.answer)
        if (self.kind in ("number", "point", "line")) != bool(self.answer):
            raise InputError("A number, a point and a line need an “answer”, and no other kind.")
        if (self.kind == "choice") != bool(self.choices):
            raise InputError("Multiple choice needs “choices”, and no other kind has any.")
        if self.choices and not (
            2 <= len(self.choices) <= MAX_CHOICES and any(c.right for c in self.choices)
        ):
            raise InputError(f"Give from 2 to {MAX_CHOICES} choices, and mark one as right.")


@dataclass(frozen=True, eq=False)
class Beat:
    """One press of the key: a sentence, a line of algebra or a change to the picture."""

    scene: Scene
    title: str = ""
    """Plain text. A beat that has one begins a step."""
    assumes: str = ""
    """Beside a title: the condition on which all the step's numbers are true."""

    say: str = ""
    math: str = ""
    """A line of algebra, in LaTeX. It stays on the board until the step ends."""
    why: str = ""
    """The reason for that line."""
    numbers: str = ""
    """That line with the scene's own numbers, which is shown on request."""
    task: str = ""
    """One thing to try."""
    goal: str = ""
    """The condition on which the task has been done."""
    slider: str = ""
    question: Question | None = None
    when: str = ""
    """The condition on which this beat is true. Otherwise it is withdrawn."""
    notes: str = ""

    reset: bool = False
    """Whether it undoes the edits that were made in the step so far."""
    picture: str = ""
    """What takes the plot's place: a picture's name, or a tab's and a view's, as in "qp/rows"."""
    panels: tuple[str, ...] = ()
    tab: str = ""
    tab_view: str = ""
    """Which of the tab's views to show. A name that the tab lacks means its first."""
    selection: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        _check_length(self.title, "The step's title", MAX_TITLE, required=bool(self.title))
        for text, subject in (
            (self.say, "The text"),
            (self.why, "The reason"),
            (self.task, "The thing to try"),
            (self.notes, "The note"),
        ):
            _check_text(text, subject, MAX_TEXT)
        for formula in (self.math, self.numbers):
            _check_text(formula, "The formula", MAX_FORMULA)
        _check_expressions(self.assumes, self.goal, self.when)
        for panel in self.panels:
            _check_name(panel, "A panel", PANELS)
        self._rename_former_tabs()
        if self.tab:
            _check_name(self.tab, "The tab", TABS)
        if self.picture:
            _check_name(self.picture.partition("/")[0], "The picture", PICTURES)
        if self.slider:
            _check_name(self.slider, "The slider", SLIDERS)
        count = len(self.scene.data)
        for row in self.selection:
            if not 0 <= row < count:
                raise InputError(f"There is no point {row + 1}: the scene has {count:,}.")

    def _rename_former_tabs(self) -> None:
        """Older lessons name study tabs that have since been merged."""
        if self.tab in FORMER_NAMES:
            tab, view = locate(self.tab, self.tab_view)
            vars(self).update(tab=tab, tab_view=view)
        tab, _, view = self.picture.partition("/")
        if tab in FORMER_NAMES:
            vars(self).update(picture="/".join(locate(tab, view)))

    def texts(self, value: str) -> list[str]:
        """All of its markup, with this in the place of every value."""
        texts = [self.say, self.why, self.task, self.notes]
        texts += [f"$${formula}$$" for formula in (self.math, self.numbers) if formula]
        if question := self.question:
            texts += [question.text, question.hint]
            texts += [text for choice in question.choices for text in (choice.text, choice.why)]
        return [BINDING.sub(value, text) for text in texts if text]

    def with_scene(self, scene: Scene) -> Self:
        """If points were removed, the selection's numbers mean nothing."""
        kept = len(scene.data) >= len(self.scene.data)
        return replace(self, scene=scene, selection=self.selection if kept else ())

    def staged_as(self, other: "Beat") -> Self:
        return replace(self, scene=other.scene, **{name: getattr(other, name) for name in STAGE})


STAGE = ("picture", "panels", "tab", "tab_view", "selection")
"""With the scene, these say what the window shows."""


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    beats: tuple[Beat, ...]

    def __post_init__(self) -> None:
        _check_length(self.title, "The lesson's title", MAX_TITLE, required=True)
        if not 1 <= len(self.beats) <= MAX_BEATS:
            raise InputError(f"A lesson has from 1 to {MAX_BEATS:,} beats.")
        _check_length(self.beats[0].title, "The step's title", MAX_TITLE, required=True)

    @cached_property
    def steps(self) -> tuple[range, ...]:
        """The places of each step's beats."""
        starts = [place for place, beat in enumerate(self.beats) if beat.title]
        return tuple(range(*ends) for ends in pairwise([*starts, len(self.beats)]))

    def step_at(self, index: int) -> range:
        return next(step for step in self.steps if index in step)

    def so_far(self, index: int) -> tuple[Beat, ...]:
        """The beats of its step, up to this one."""
        return self.beats[self.step_at(index).start : index + 1]

    def number_at(self, index: int) -> int:
        """The number of the beat's step."""
        return self.steps.index(self.step_at(index)) + 1

    def title_at(self, index: int) -> str:
        return self.beats[self.step_at(index).start].title

    def answers(self, index: int) -> bool:
        """Whether this beat gives the answer to the one before it."""
        return not self.beats[index].title and self.beats[index - 1].question is not None

    def spliced(self, start: int, stop: int, *beats: Beat) -> Self:
        """With these beats in place of `self.beats[start:stop]`."""
        return replace(self, beats=(*self.beats[:start], *beats, *self.beats[stop:]))

    def with_step(self, step: range, beats: Sequence[Beat]) -> Self:
        """The step keeps its title, whichever of these beats now comes first."""
        head, plain = self.beats[step.start], [_headed(beat, "", "") for beat in beats[1:]]
        return self.spliced(
            step.start, step.stop, _headed(beats[0], head.title, head.assumes), *plain
        )

    def with_scene(self, index: int, scene: Scene) -> Self:
        """The step's later beats take the change too, as far as they left those things alone."""
        old, stop = self.beats[index], self.step_at(index).stop
        beats = [old.with_scene(scene)]
        for before, beat in pairwise(self.beats[index:stop]):
            beats.append(beat.with_scene(carried(beats[-1].scene, before.scene, beat.scene)))
        return self.spliced(index, stop, *beats)


def _headed(beat: Beat, title: str, assumes: str) -> Beat:
    same = (beat.title, beat.assumes) == (title, assumes)
    return beat if same else replace(beat, title=title, assumes=assumes)


def _check_text(text: str, subject: str, limit: int, required: bool = False) -> None:
    _check_length(text, subject, limit, required)
    _check_expressions(*BINDING.findall(text))


def _check_length(text: str, subject: str, limit: int, required: bool) -> None:
    if required and not text.strip():
        raise InputError(f"{subject} is empty.")
    if len(text) > limit:
        raise InputError(f"{subject} has {len(text):,} characters; the limit is {limit:,}.")


def _check_expressions(*texts: str) -> None:
    for text in filter(None, texts):
        parsed(text)


def _check_name(name: str, subject: str, names: Collection[str]) -> None:
    if name not in names:
        raise InputError(f"{subject} must be one of {', '.join(names)}; not {quoted(name)}.")
