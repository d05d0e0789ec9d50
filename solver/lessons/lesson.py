"""A lesson is a list of steps. Whatever passes the checks here can be saved and opened again."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.cells import quoted
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS

from .quantities import QUANTITIES

PANELS = ("side", "table")
MAX_STEPS = 500
MAX_QUESTIONS = 6
MAX_TITLE = 120
MAX_FORMULA = 500
MAX_TEXT = 3000


@dataclass(frozen=True)
class Question:
    ask: str
    answer: str
    """The name of a quantity. Its value comes from the scene as it is when revealed."""
    row: int | None = None
    """The point that it is about, if it is about one. None follows the selection."""

    def __post_init__(self) -> None:
        _check_text(self.ask, "A question", MAX_TEXT, required=True)
        _check_name(self.answer, "An answer", QUANTITIES)


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    scene: Scene
    text: str = ""
    formula: str = ""
    """LaTeX. Every other text is plain."""
    task: str = ""
    """One thing to try."""
    questions: tuple[Question, ...] = ()
    panels: tuple[str, ...] = ("side",)
    tab: str | None = None
    tab_view: str | None = None
    """Which of the tab's views to show. None, or a name that the tab lacks, is its first."""
    selection: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        _check_text(self.title, "The step's title", MAX_TITLE, required=True)
        _check_text(self.text, "The text", MAX_TEXT)
        _check_text(self.formula, "The formula", MAX_FORMULA)
        _check_text(self.task, "The thing to try", MAX_TEXT)
        for panel in self.panels:
            _check_name(panel, "A panel", PANELS)
        if self.tab is not None:
            _check_name(self.tab, "The tab", TABS)
        if len(self.questions) > MAX_QUESTIONS:
            raise InputError(f"A step has up to {MAX_QUESTIONS} questions.")
        count = len(self.scene.data)
        for row in (*self.selection, *(question.row for question in self.questions)):
            if row is not None and not 0 <= row < count:
                raise InputError(f"There is no point {row + 1}: the scene has {count:,}.")

    def with_scene(self, scene: Scene) -> Self:
        """If points were removed, their numbers mean nothing: questions follow the selection."""
        if len(scene.data) >= len(self.scene.data):
            return replace(self, scene=scene)
        questions = tuple(replace(question, row=None) for question in self.questions)
        return replace(self, scene=scene, selection=(), questions=questions)


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        _check_text(self.title, "The lesson's title", MAX_TITLE, required=True)
        if not 1 <= len(self.steps) <= MAX_STEPS:
            raise InputError(f"A lesson has from 1 to {MAX_STEPS} steps.")

    def spliced(self, start: int, stop: int, *steps: Step) -> Self:
        """With these steps in place of `self.steps[start:stop]`."""
        return replace(self, steps=(*self.steps[:start], *steps, *self.steps[stop:]))


def _check_text(text: str, subject: str, limit: int, required: bool = False) -> None:
    if required and not text.strip():
        raise InputError(f"{subject} is empty.")
    if len(text) > limit:
        raise InputError(f"{subject} has {len(text):,} characters; the limit is {limit:,}.")


def _check_name(name: str, subject: str, names: Collection[str]) -> None:
    if name not in names:
        raise InputError(f"{subject} must be one of {', '.join(names)}; not {quoted(name)}.")
