"""A beat's words for the scene as it is now. Words that have stopped being true are withdrawn."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import Solutions
from marginlab.solver.text.markup import escaped

from .expressions import Reckoner
from .lesson import BINDING, Beat, Question
from .quantities import Facts

PENDING = "…"
_AFTER_EQUALS = re.compile(rf"(=\s*)?{BINDING.pattern}")
_TEXTS = ("say", "why", "task", "notes")
_FORMULAS = ("math", "numbers")


@dataclass(frozen=True)
class Option:
    text: str
    right: bool
    why: str


@dataclass(frozen=True, eq=False)
class Asked:
    kind: str
    text: str
    hint: str
    options: tuple[Option, ...]
    answer: Any
    """The number; or whether the selected point, or the line, is right. None if it is not known."""


@dataclass(frozen=True, eq=False)
class Told:
    """Each text is as in `Beat`, with its values put in. One that is withdrawn is empty."""

    say: str = ""
    math: str = ""
    why: str = ""
    numbers: str = ""
    task: str = ""
    notes: str = ""
    question: Asked | None = None
    done: bool = False
    """Whether the task's goal is reached."""
    withdrawn: bool = False
    """Whether anything was that the class would have read."""


def tell(beats: tuple[Beat, ...], facts: Facts, fractions: bool = False) -> list[Told]:
    """For the beats of a step, from its first."""
    tellers = (_Teller(replace(facts, written=b.scene), fractions, beats[0].assumes) for b in beats)
    return [teller.told(beat) for teller, beat in zip(tellers, beats, strict=True)]


def solve_and_tell(beats: tuple[Beat, ...], scene: Scene, selection: tuple[int, ...]) -> list[Told]:
    return tell(beats, Facts(scene, Solutions().solve(scene.problems()), selection))


def pending(beats: tuple[Beat, ...]) -> list[Told]:
    """What can be said while the scene is being solved: whatever holds for every scene."""

    def waiting(beat: Beat) -> Told:
        texts = {name: getattr(beat, name) for name in (*_TEXTS, *_FORMULAS)}
        if beat.question:
            texts["say"] = f"{beat.say} {beat.question.text}".strip()
        if beat.when:
            return Told(PENDING)
        return Told(**{name: BINDING.sub(PENDING, text) for name, text in texts.items()})  # type: ignore[arg-type]

    return [waiting(beat) for beat in beats]


class _Teller:
    def __init__(self, facts: Facts, fractions: bool, assumes: str) -> None:
        self.reckoner = Reckoner(facts, fractions)
        self.assumed = self.reckoner.holds(assumes)

    def told(self, beat: Beat) -> Told:
        done = bool(beat.goal) and self.reckoner.holds(beat.goal)
        if not (done or self.reckoner.holds(beat.when)):
            return Told(notes=self._filled(beat.notes), withdrawn=True)
        say, why, task, notes = (self._filled(getattr(beat, name)) for name in _TEXTS)
        math, numbers = (self._filled(getattr(beat, name), formula=True) for name in _FORMULAS)
        question = self._asked(beat.question) if beat.question else None
        pairs = ((beat.say, say), (beat.math, math), (beat.task, task), (beat.question, question))
        lost = any(written and not told for written, told in pairs)
        if beat.math and not math:
            why = numbers = ""
        return Told(say, math, why, numbers, task, notes, question, done, lost)

    def _filled(self, text: str, formula: bool = False) -> str:
        wording = self.reckoner.wording

        def value(found: re.Match[str]) -> str:
            wording.rounded = False
            words = escaped(wording.words(self._value(found[2])))
            if formula:
                words = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", words.replace("%", r"\%"))
            equals = found[1] or ""
            return (equals.replace("=", "≈") if wording.rounded else equals) + words

        try:
            return _AFTER_EQUALS.sub(value, text)
        except InputError:
            return ""

    def _value(self, expression: str) -> Any:
        if not self.assumed:
            raise InputError("The step's assumption does not hold.")
        return self.reckoner.value(expression)

    def _asked(self, question: Question) -> Asked | None:
        options = tuple(
            Option(
                self._filled(each.text),
                bool(each.right) and self.reckoner.holds(each.right),
                self._filled(each.why),
            )
            for each in question.choices
        )
        try:
            answer = self._answer(question) if question.answer else None
        except InputError:
            return None
        text = self._filled(question.text)
        whole = all(each.text for each in options) and any(each.right for each in options)
        if not text or (options and not whole):
            return None
        return Asked(question.kind, text, self._filled(question.hint), options, answer)

    def _answer(self, question: Question) -> Any:
        value, facts = np.asarray(self._value(question.answer)), self.reckoner.facts
        if value.dtype.kind == "U":
            raise InputError("Words are no answer.")
        if question.kind == "number":
            return value.astype(float).ravel()
        if question.kind == "line":
            return bool(value.all())
        rows = facts.scene.training.rows
        if value.dtype.kind != "b":  # the points' numbers
            value = np.isin(rows + 1, value)
        if value.shape != rows.shape or not value.any():
            raise InputError("No point is right.")
        return facts.selected in rows[value] if len(facts.selection) == 1 else None


@dataclass(frozen=True)
class Mark:
    right: bool
    text: str


def marked(question: Asked, reply: str | int | None) -> Mark | None:
    """`reply` is a typed number, or the place of a choice. A point or a line is in the scene."""
    if question.options and isinstance(reply, int):
        chosen = question.options[reply]
        return _mark(chosen.right, chosen.why or ("" if chosen.right else question.hint))
    if question.answer is None:
        return None
    right = question.answer
    if question.kind == "number":
        try:
            right = _agrees(str(reply), question.answer)
        except InputError as error:
            return Mark(False, escaped(str(error)))
    return _mark(right, "" if right else question.hint)


def _mark(right: bool, reason: str) -> Mark:
    return Mark(right, f"{'**✓ Right.**' if right else '**✗ Not yet.**'} {reason}".strip())


def _agrees(reply: str, answer: Any) -> bool:
    """Exactly, or rounded to two significant digits or more."""
    inside = reply.strip().removeprefix("=").strip()
    parts = [inside]
    if len(answer) > 1:
        inside = re.sub(r"^[(\[](.*)[)\]]$", r"\1", inside)
        parts = re.split(";" if ";" in inside else r",\s+|\s+" if " " in inside else ",", inside)
        if len(parts) != len(answer):
            raise InputError(f"Type {len(answer)} numbers, with commas between them.")
    for part, value in zip(parts, answer, strict=True):
        decimal = re.fullmatch(r"[-−+]?(\d*)[.,](\d+)", part.strip())
        enough = decimal and len("".join(decimal.groups()).lstrip("0")) >= 2
        rounding = 0.5 * 10.0 ** -len(decimal[2]) if decimal and enough else 0
        if not abs(parse_number(part) - value) <= rounding + 1e-9 * max(abs(value), 1e-3):
            return False
    return True
