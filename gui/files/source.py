"""Reading a table for the window. It loads no Qt, so a worker process starts on it quickly."""

import re
import time
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from marginlab.solver import InputError
from marginlab.solver.files.choosing import Ambiguous, Choice, Imported, to_scene
from marginlab.solver.files.companions import Companions
from marginlab.solver.files.dataset import Dataset
from marginlab.solver.files.held_out import with_test_file
from marginlab.solver.files.reading import read_dataset, read_pasted
from marginlab.solver.scene.data import Data

_MOST_BYTES_HERE = 30_000
_MOST_CLASSES = 1_000


@dataclass(frozen=True)
class Source:
    """A file, or pasted text."""

    title: str
    content: Path | str
    companions: Companions = field(default_factory=Companions)
    opened: float = field(default_factory=time.time)
    """So that a file that is opened again is read again."""

    @property
    def files(self) -> list[Path]:
        others = self.companions
        given = (self.content, others.labels, others.test, others.test_labels)
        return [each for each in given if isinstance(each, Path)]

    @property
    def small(self) -> bool:
        return all(map(is_small, [self.content, *self.files]))


@dataclass(frozen=True)
class Reading:
    """What a choice makes of a source."""

    columns: list[tuple[str, bool]]
    """Each one's name, and whether it holds numbers."""
    classes: list[str]
    choice: Choice
    ticked: list[int]
    """The numbers of the columns that the choice names as features."""
    imported: Imported | None
    problem: str = ""
    """Why nothing was imported."""
    guessed: bool = False
    """Whether another choice would do as well."""


def is_small(content: Path | str) -> bool:
    """Whether the window can read it between two frames."""
    try:
        size = len(content) if isinstance(content, str) else content.stat().st_size
    except OSError:  # saying so is quick too
        return True
    return size <= _MOST_BYTES_HERE


def read(source: Source, choice: Choice) -> Reading:
    dataset = _dataset(source)
    imported, problem, guessed = None, "", False
    try:
        try:
            imported = to_scene(dataset, choice)
        except Ambiguous as question:
            choice, guessed = question.suggestion, True
            imported = to_scene(dataset, choice)
        data = imported.scene.data
        guessed |= not choice.features and len(data.features) > 2
        guessed |= not (choice.features or choice.positive) and len(data.classes) > 2
        choice = imported.choice
    except InputError as error:
        problem = without_options(str(error))
    columns = [(column.name, column.is_numeric) for column in dataset.columns]
    classes = [] if choice.label is None else dataset.classes(choice.label)[:_MOST_CLASSES]
    ticked = [name for name in choice.features or () if isinstance(name, int)]
    return Reading(columns, classes, choice, ticked, imported, problem, guessed)


def add_test_points(data: Data, path: Path) -> tuple[Data, list[str]]:
    """In place of any that there were; and warnings."""
    test = Companions(test=path).test_points()
    assert test
    try:
        return with_test_file(data, test)
    except InputError as error:
        raise InputError(f"{path.name} does not match. {without_options(str(error))}") from None


def report(imported: Imported) -> str:
    """Which columns were used, which class is +1, and which rows were skipped."""
    return " ".join([imported.summary, *map(without_options, imported.warnings)])


def without_options(message: str) -> str:
    """The window has no use for “(--label 3)”."""
    return re.sub(r" \(--[^()]*\)", "", message)


@lru_cache(maxsize=1)
def _dataset(source: Source) -> Dataset:
    """Kept in the process that read it: sending every cell to the window would freeze it."""
    content = source.content
    apart = source.companions.labels is not None
    points = read_pasted(content) if isinstance(content, str) else read_dataset(content, apart)
    return source.companions.joined(points)
