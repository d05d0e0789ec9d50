"""Replaces each {{expression}} in a lesson's slides with its value for the current data and model
(the scene). Text that the student's edits have made untrue is marked as stale."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.text.markup import escape_markdown

from .expressions import Evaluator
from .lesson import PLACEHOLDER, AnswerChoice, Question, Slide
from .quantities import SolvedScene

_AFTER_EQUALS = re.compile(rf"(=\s*)?{PLACEHOLDER.pattern}")
_FORMULA_PARTS = ("math", "numbers")
_DISPLAY_INPUTS = ("own_line", "rho", "algorithm", "step")
"""The settings of a scene's display that an expression can depend on."""
_MISCLASSIFIES_TEXT = (
    "Your line misclassifies {{counted(own_errors, 'point')}}. "
    "First put every point on its own side."
)
_TEXT_PARTS = ("say", *_FORMULA_PARTS, "why", "task", "notes")
SLIDE_PARTS = (*_TEXT_PARTS, "question")


@dataclass(frozen=True, eq=False)
class QuestionText:
    """A `Question`, with its values filled in."""

    kind: str
    text: str
    hint: str = ""
    choices: Sequence[AnswerChoice] = ()
    """A choice's `right` is its condition for being right, or empty if that is false now."""
    answer: Any = None
    """An array of the numbers to type, or whether the selected point or the line is right.
    None if it is not known."""
    mistakes: Sequence[tuple[Any, str]] = ()
    """For each expected mistake, a value like `answer`, and the reason why it is wrong."""
    printed: str = ""
    """The wording that replaces `text` on paper."""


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
    is_done: bool = False
    """Whether the goal of the `task` has been reached."""
    stale: frozenset[str] = frozenset()
    """The `SLIDE_PARTS` that are untrue now. They keep the values of the slide's own scene."""


def section_texts(
    slides: Sequence[Slide],
    solved: SolvedScene,
    fractions: bool = False,
    shown: Mapping[int, SlideText] | None = None,
) -> list[SlideText]:
    """Returns the texts of a section's slides, from its first up to the current one.

    The values come from `solved`. But if the lesson itself has changed the scene since a slide,
    that slide keeps the text that was last `shown` at its index, or else its own scene's values.
    """
    assumes, texts, live = slides[0].assumes, [], True
    for index, slide in reversed(list(enumerate(slides))):
        live = live and has_same_values(slide, slides[-1])
        if live:
            filler = _TextFiller(replace(solved, original=slide.scene), fractions)
            text = filler.fill(slide, assumes)
            if text.stale:
                own = _original_text(slide, fractions)
                text = replace(text, **{part: getattr(own, part) for part in text.stale})
        else:
            text = (shown or {}).get(index) or _original_text(slide, fractions)
        texts.append(text)
    return texts[::-1]


def pending_text(slide: Slide) -> SlideText:
    """The slide's text with “…” for each value, while the scene is being solved."""
    waiting = partial(PLACEHOLDER.sub, "…")
    texts: dict[str, Any] = {part: waiting(getattr(slide, part)) for part in _TEXT_PARTS}
    if question := slide.question:
        choices = tuple(AnswerChoice(waiting(each.text)) for each in question.choices)
        texts["question"] = QuestionText(question.kind, waiting(question.text), "", choices)
    return SlideText(**texts, label=slide.label, boxed=slide.boxed)


def has_same_values(slide: Slide, later: Slide) -> bool:
    """Whether the expressions of `slide` would have the same values in the later slide's scene."""
    ours, theirs = (
        (each.scene.model, *(getattr(each.scene.display, name) for name in _DISPLAY_INPUTS))
        for each in (slide, later)
    )
    if slide.selection != later.selection and "selected" in " ".join(slide.expressions):
        return False
    return ours == theirs and slide.scene.data.same_as(later.scene.data)


@lru_cache(maxsize=64)
def _original_text(slide: Slide, fractions: bool) -> SlideText:
    return _TextFiller(SolvedScene.of(slide.scene, slide.selection), fractions).fill(slide)


class _TextFiller:
    """Fills in the values of one slide, and notes which of its parts are stale."""

    def __init__(self, solved: SolvedScene, fractions: bool) -> None:
        self._evaluator = Evaluator(solved, fractions)
        self._stale: set[str] = set()
        self._assumption_holds = True

    def fill(self, slide: Slide, assumes: str = "") -> SlideText:
        is_true = self._evaluator.is_true
        self._assumption_holds, done = is_true(assumes), bool(slide.goal) and is_true(slide.goal)
        texts: dict[str, Any] = {p: self._fill_text(getattr(slide, p), p) for p in _TEXT_PARTS}
        if slide.question:
            texts["question"] = self._fill_question(slide.question)
        if not (done or is_true(slide.when)):
            self._stale.update(SLIDE_PARTS)
        if "math" in self._stale:
            self._stale.update(("why", "numbers"))
        stale = frozenset(part for part in self._stale if texts.get(part))
        return SlideText(**texts, label=slide.label, boxed=slide.boxed, is_done=done, stale=stale)

    def _fill_text(self, text: str, part: str = "") -> str:
        """The text with its values. If one is missing, this part of the slide becomes stale."""
        formatter = self._evaluator.formatter

        def value(found: re.Match[str]) -> str:
            formatter.has_rounded = False
            try:
                words = escape_markdown(formatter.format(self._value(found[2])))
            except InputError:
                self._stale.add(part)
                words = "?"
            if part in _FORMULA_PARTS:
                words = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", words.replace("%", r"\%"))
            equals = found[1] or ""
            return (equals.replace("=", "≈") if formatter.has_rounded else equals) + words

        return _AFTER_EQUALS.sub(value, text)

    def _value(self, expression: str) -> Any:
        if not self._assumption_holds:
            raise InputError("The section's assumption does not hold.")
        return self._evaluator.evaluate(expression)

    def _fill_question(self, question: Question) -> QuestionText:
        is_true, choices, answer, mistakes = self._evaluator.is_true, [], None, []
        for choice in question.choices:
            text, why = self._fill_text(choice.text, "question"), self._fill_text(choice.why)
            choices.append(AnswerChoice(text, choice.right if is_true(choice.right) else "", why))
        if choices and not any(choice.right for choice in choices):
            self._stale.add("question")
        try:
            answer = self._reply_value(question.kind, question.answer) if question.answer else None
        except InputError:
            self._stale.add("question")
        for mistake in question.mistakes:
            with suppress(InputError):  # this mistake cannot be made in this scene
                value = self._reply_value(question.kind, mistake.reply)
                mistakes.append((value, self._fill_text(mistake.why)))
        if question.kind == "line" and is_true("hard and own_errors > 0"):
            mistakes.append((True, self._fill_text(_MISCLASSIFIES_TEXT)))
        text, hint = self._fill_text(question.text, "question"), self._fill_text(question.hint)
        printed = self._fill_text(question.printed)
        return QuestionText(question.kind, text, hint, choices, answer, mistakes, printed)

    def _reply_value(self, kind: str, expression: str) -> Any:
        """The value of a question's answer, or of a mistake, as in `QuestionText.answer`."""
        value, solved = np.asarray(self._value(expression)), self._evaluator.solved
        if value.dtype.kind == "U":
            raise InputError("An answer cannot be words.")
        if kind == "number":
            return value.astype(float).ravel()
        if kind == "line":
            return bool(value.all())
        rows = solved.scene.training.rows
        if value.dtype.kind != "b":  # the points' numbers
            value = np.isin(rows + 1, value)
        if value.shape != rows.shape or not value.any():
            raise InputError("No point meets the condition.")
        return solved.selected_row in rows[value] if len(solved.selection) == 1 else None
