"""Fills the scene's values into the text of slides, and finds the text that no longer holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import Solutions
from marginlab.solver.text.markup import escaped

from .expressions import Evaluator
from .lesson import BINDING, Question, Slide
from .quantities import Facts

PENDING, UNKNOWN = "…", "?"
_AFTER_EQUALS = re.compile(rf"(=\s*)?{BINDING.pattern}")
_FORMULAS = ("math", "numbers")
_SHOWN_VALUES = ("own_line", "rho", "algorithm", "step")
"""The settings of a scene's display that an expression can depend on."""
PARTS = ("say", *_FORMULAS, "why", "task", "notes", "question")


@dataclass(frozen=True)
class ChoiceText:
    text: str
    right: bool
    why: str


@dataclass(frozen=True, eq=False)
class QuestionText:
    """A `Question`, with its values filled in."""

    kind: str
    text: str
    hint: str = ""
    choices: tuple[ChoiceText, ...] = ()
    answer: Any = None
    """An array of the numbers to type, or whether the selected point or the line is right.
    None if it is not known."""
    mistakes: tuple[tuple[Any, str], ...] = ()
    """For each expected mistake, a value like `answer`, and the reason why it is wrong."""
    printed: str = ""


@dataclass(frozen=True, eq=False)
class SlideText:
    """The texts of a `Slide`, with their values filled in."""

    say: str = ""
    math: str = ""
    why: str = ""
    numbers: str = ""
    task: str = ""
    notes: str = ""
    question: QuestionText | None = None
    label: str = ""
    boxed: bool = False
    done: bool = False
    """Whether the task's goal is reached."""
    stale: frozenset[str] = frozenset()
    """The `PARTS` that do not hold for the scene. They have the values of the slide's own scene."""


def section_texts(
    slides: Sequence[Slide],
    facts: Facts,
    fractions: bool = False,
    shown: Mapping[int, SlideText] | None = None,
) -> list[SlideText]:
    """The texts of a section's slides, from its first up to the current one.

    They follow the scene in `facts`, but for the slides after which the lesson itself changed the
    scene. Those keep the text that was last `shown` at their place, or else their own scene's.
    """
    assumes, texts, live = slides[0].assumes, [], True
    for place, slide in reversed(list(enumerate(slides))):
        live = live and same_values(slide, slides[-1])
        if live:
            text = _Filler(replace(facts, written=slide.scene), fractions).fill(slide, assumes)
            if text.stale:
                own = _as_written(slide, fractions)
                text = replace(text, **{part: getattr(own, part) for part in text.stale})
        else:
            text = (shown or {}).get(place) or _as_written(slide, fractions)
        texts.append(text)
    return texts[::-1]


def facts_of(scene: Scene, selection: tuple[int, ...]) -> Facts:
    """Solves the scene."""
    return Facts(scene, Solutions().solve(scene.problems()), selection)


def pending_text(slide: Slide) -> SlideText:
    """With “…” for each value, while the scene is being solved."""

    def waiting(text: str) -> str:
        return BINDING.sub(PENDING, text)

    texts: dict[str, Any] = {part: waiting(getattr(slide, part)) for part in PARTS[:-1]}
    if question := slide.question:
        choices = tuple(ChoiceText(waiting(each.text), False, "") for each in question.choices)
        texts["question"] = QuestionText(question.kind, waiting(question.text), "", choices)
    return SlideText(**texts, label=slide.label, boxed=slide.boxed)


def same_values(slide: Slide, later: Slide) -> bool:
    """Whether the expressions of `slide` would have the same values in the later slide's scene."""
    ours, theirs = (
        (each.scene.model, *(getattr(each.scene.display, name) for name in _SHOWN_VALUES))
        for each in (slide, later)
    )
    if slide.selection != later.selection and slide.uses_selection:
        return False
    return ours == theirs and slide.scene.data.same_as(later.scene.data)


@lru_cache(maxsize=64)
def _as_written(slide: Slide, fractions: bool) -> SlideText:
    return _Filler(facts_of(slide.scene, slide.selection), fractions).fill(slide)


class _Filler:
    def __init__(self, facts: Facts, fractions: bool) -> None:
        self._evaluator = Evaluator(facts, fractions)
        self._stale: set[str] = set()
        self._assumed = True

    def fill(self, slide: Slide, assumes: str = "") -> SlideText:
        holds = self._evaluator.holds
        self._assumed, done = holds(assumes), bool(slide.goal) and holds(slide.goal)
        texts: dict[str, Any] = {p: self._filled(getattr(slide, p), p) for p in PARTS[:-1]}
        if slide.question:
            texts["question"] = self._question(slide.question)
        if not (done or holds(slide.when)):
            self._stale.update(PARTS)
        if "math" in self._stale:
            self._stale.update(("why", "numbers"))
        stale = frozenset(part for part in self._stale if texts.get(part))
        return SlideText(**texts, label=slide.label, boxed=slide.boxed, done=done, stale=stale)

    def _filled(self, text: str, part: str = "") -> str:
        """If a value is missing, this part of the slide is stale."""
        number_text = self._evaluator.number_text

        def value(found: re.Match[str]) -> str:
            number_text.rounded = False
            try:
                words = escaped(number_text.words(self._value(found[2])))
            except InputError:
                self._stale.add(part)
                words = UNKNOWN
            if part in _FORMULAS:
                words = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", words.replace("%", r"\%"))
            equals = found[1] or ""
            return (equals.replace("=", "≈") if number_text.rounded else equals) + words

        return _AFTER_EQUALS.sub(value, text)

    def _value(self, expression: str) -> Any:
        if not self._assumed:
            raise InputError("The section's assumption does not hold.")
        return self._evaluator.value(expression)

    def _question(self, question: Question) -> QuestionText:
        choices = tuple(
            ChoiceText(
                self._filled(each.text, "question"),
                bool(each.right) and self._evaluator.holds(each.right),
                self._filled(each.why),
            )
            for each in question.choices
        )
        answer, mistakes = None, []
        try:
            answer = self._reply(question.kind, question.answer) if question.answer else None
        except InputError:
            self._stale.add("question")
        if choices and not any(each.right for each in choices):
            self._stale.add("question")
        for mistake in question.mistakes:
            try:
                value = self._reply(question.kind, mistake.reply)
            except InputError:  # this mistake cannot be made in this scene
                continue
            mistakes.append((value, self._filled(mistake.why)))
        if question.kind == "line" and self._evaluator.holds("hard and own_errors > 0"):
            mistakes.append((True, self._filled(_MISCLASSIFIES)))
        text, hint = self._filled(question.text, "question"), self._filled(question.hint)
        printed = self._filled(question.printed)
        return QuestionText(question.kind, text, hint, choices, answer, tuple(mistakes), printed)

    def _reply(self, kind: str, expression: str) -> Any:
        """The value of a question's answer, or of a mistake, as in `QuestionText.answer`."""
        value, facts = np.asarray(self._value(expression)), self._evaluator.facts
        if value.dtype.kind == "U":
            raise InputError("An answer cannot be words.")
        if kind == "number":
            return value.astype(float).ravel()
        if kind == "line":
            return bool(value.all())
        rows = facts.scene.training.rows
        if value.dtype.kind != "b":  # the points' numbers
            value = np.isin(rows + 1, value)
        if value.shape != rows.shape or not value.any():
            raise InputError("No point meets the condition.")
        return facts.selected in rows[value] if len(facts.selection) == 1 else None


_MISCLASSIFIES = (
    "Your line misclassifies {{counted(own_errors, 'point')}}. "
    "First put every point on its own side."
)
