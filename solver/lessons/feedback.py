"""Judges a student's reply to a question, and says why a wrong one is wrong."""

import re
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.text.markup import escaped

from .slide_text import QuestionText

_ROUNDING_ERROR = 1e-9  # relative to the answer, or to _SMALLEST_SCALE if that is larger
_SMALLEST_SCALE = 1e-3


@dataclass(frozen=True)
class Feedback:
    right: bool
    reason: str = ""
    """Markdown."""


def feedback_on(question: QuestionText, reply: str | int | None) -> Feedback | None:
    """`reply` is a typed number, or the place of a choice. A point or a line is in the scene.

    Returns None while the answer is not known.
    """
    if isinstance(reply, int) and any(choice.right for choice in question.choices):
        chosen = question.choices[reply]
        return Feedback(chosen.right, chosen.why or ("" if chosen.right else question.hint))
    if question.answer is None:
        return None
    if question.kind == "number":
        try:
            return _on_number(question, str(reply))
        except InputError as error:
            return Feedback(False, escaped(str(error)))
    if question.answer:
        return Feedback(True)
    return Feedback(False, next((why for made, why in question.mistakes if made), question.hint))


def _on_number(question: QuestionText, reply: str) -> Feedback:
    typed = _numbers_in(reply, len(question.answer))
    if _agrees(typed, question.answer):
        return Feedback(True)
    for value, why in question.mistakes:
        if len(value) == len(typed) and _agrees(typed, value):
            return Feedback(False, why)
    if _agrees(typed, question.answer, least_digits=1):
        return Feedback(False, "That is close. Give at least two significant digits.")
    if _agrees(typed, np.negative(question.answer)):
        return Feedback(False, f"Check the sign. {question.hint}")
    return Feedback(False, question.hint)


def _numbers_in(reply: str, count: int) -> list[str]:
    inside = reply.strip().removeprefix("=").strip()
    if count == 1:
        return [inside]
    inside = re.sub(r"^[(\[](.*)[)\]]$", r"\1", inside)
    typed = re.split(";" if ";" in inside else r",\s+|\s+" if " " in inside else ",", inside)
    if len(typed) != count:
        raise InputError(f"Type {count} numbers, with commas between them.")
    return typed


def _agrees(typed: list[str], values: Floats, least_digits: int = 2) -> bool:
    """Whether each number is exact, or is rounded to at least so many significant digits."""
    for text, value in zip(typed, values, strict=True):
        allowed = _ROUNDING_ERROR * max(abs(value), _SMALLEST_SCALE)
        decimal = re.fullmatch(r"[-−+]?(\d*)[.,](\d+)", text.strip())
        if decimal and len("".join(decimal.groups()).lstrip("0")) >= least_digits:
            allowed += 0.5 * 10.0 ** -len(decimal[2])
        if not abs(parse_number(text) - value) <= allowed:
            return False
    return True
