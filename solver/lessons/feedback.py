"""Judges a student's reply to a question, and says why a wrong one is wrong."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.checking.typed_numbers import TypedNumbers, parse_numbers
from marginlab.solver.text.markup import escape_markdown

from .slide_text import QuestionText

_ROUNDING_ERROR = 1e-9  # relative to the answer, or to _SMALLEST_SCALE if that is larger
_SMALLEST_SCALE = 1e-3


@dataclass(frozen=True)
class Feedback:
    """Whether a reply is right, and the explanation to show to the student."""

    right: bool
    reason: str = ""
    """Markdown."""


def feedback_on(question: QuestionText, reply: str | int | None) -> Feedback | None:
    """Judges a typed number, the index of a choice, or the point or line that the scene has.
    Returns None while the answer is not known."""
    if isinstance(reply, int) and any(choice.right for choice in question.choices):
        chosen = question.choices[reply]
        return Feedback(bool(chosen.right), chosen.why or ("" if chosen.right else question.hint))
    if question.answer is None:
        return None
    if question.kind == "number":
        try:
            return _on_number(question, str(reply))
        except InputError as error:
            return Feedback(False, escape_markdown(str(error)))
    if question.answer:
        return Feedback(True)
    return Feedback(False, next((why for made, why in question.mistakes if made), question.hint))


def _on_number(question: QuestionText, reply: str) -> Feedback:
    count = len(question.answer)
    typed = parse_numbers(reply.strip().removeprefix("="), single=count == 1)
    if len(typed.values) != count:
        several = f"Type {count} numbers, with commas between them."
        return Feedback(False, "Type one number." if count == 1 else several)
    if _agrees(typed, question.answer):
        return Feedback(True)
    for value, why in question.mistakes:
        if len(value) == count and _agrees(typed, value):
            return Feedback(False, why)
    if _agrees(typed.with_loose_rounding(), question.answer):
        return Feedback(False, "That is close. Give at least two significant digits.")
    if _agrees(typed, np.negative(question.answer)):
        return Feedback(False, f"Check the sign. {question.hint}")
    return Feedback(False, question.hint)


def _agrees(typed: TypedNumbers, values: Floats) -> bool:
    """Whether each typed number equals its value, as far as its rounding can tell."""
    allowed = typed.rounding + _ROUNDING_ERROR * np.maximum(np.abs(values), _SMALLEST_SCALE)
    return bool((np.abs(typed.values - values) <= allowed).all())
