"""Judges a student's reply to a question, and says why a wrong one is wrong."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.checking.typed_numbers import TypedNumbers, parse_numbers
from marginlab.solver.text.markup import escape_markdown

from .slide_text import QuestionText

_TOLERANCE = 1e-9  # relative to the answer, or to _SMALLEST_SCALE if that is larger
_SMALLEST_SCALE = 1e-3


@dataclass(frozen=True)
class Feedback:
    """Whether a reply is right, and the explanation for the student, in Markdown."""

    is_right: bool
    reason: str = ""


def judge_reply(question: QuestionText, reply: str | int | None) -> Feedback | None:
    """Judges a `reply`, which is a typed number or the index of a choice. For a selected point or a
    placed line, `question.answer` has the verdict. Returns None while the answer is not known."""
    if isinstance(reply, int) and any(choice.right for choice in question.choices):
        chosen = question.choices[reply]
        return Feedback(bool(chosen.right), chosen.why or ("" if chosen.right else question.hint))
    if question.answer is None:
        return None
    if question.kind == "number":
        try:
            return _judge_number(question, str(reply))
        except InputError as error:
            return Feedback(False, escape_markdown(str(error)))
    if question.answer:
        return Feedback(True)
    return Feedback(False, next((why for made, why in question.mistakes if made), question.hint))


def _judge_number(question: QuestionText, reply: str) -> Feedback:
    count = len(question.answer)
    typed = parse_numbers(reply.strip().removeprefix("="), single=count == 1)
    if len(typed.values) != count:
        several = f"Type {count} numbers, with commas between them."
        return Feedback(False, "Type one number." if count == 1 else several)
    if _matches(typed, question.answer):
        return Feedback(True)
    for value, why in question.mistakes:
        if len(value) == count and _matches(typed, value):
            return Feedback(False, why)
    if _matches(typed.with_loose_rounding(), question.answer):
        return Feedback(False, "That is close. Give at least two significant digits.")
    if _matches(typed, np.negative(question.answer)):
        return Feedback(False, f"Check the sign. {question.hint}")
    return Feedback(False, question.hint)


def _matches(typed: TypedNumbers, values: Floats) -> bool:
    """Whether each typed number equals its value, as far as its rounding can tell."""
    allowed = typed.rounding + _TOLERANCE * np.maximum(np.abs(values), _SMALLEST_SCALE)
    return bool((np.abs(typed.values - values) <= allowed).all())
