"""Every number that a built-in lesson states is checked against the solver."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver.lessons.lessonfile import load_lesson, save_lesson
from tests.solver.lessons.claims import CLAIMS, Case

FILES = sorted((Path(__file__).parents[3] / "resources" / "lessons").iterdir())
STEPS = {step.title: step for path in FILES for step in load_lesson(path).steps}

WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
POINTS = r"[Pp]oints? (\d+(?:(?:, | and )\d+)*)"
NUMBER = rf"(− ?)?(√?)(\d+(?:\.\d+)?)(?:/(√?)(\d+))?|\b({'|'.join(WORDS)})\b"
DEFINITIONS = (
    # These hold for every scene, so they say nothing about the step's own.
    r"class [+−]1|f = ±1|k > 0|[12]/‖w‖|mₙ ≥ 1|[αξ]ₙ [≥>] 0|0 < α < C",
    r"Σαₙyₙ = 0|rₙξₙ = 0|max\(0, 1 − mₙ\)",
)
LATEX_DEFINITIONS = (
    r"_\{y_n = [+-]1\}|[_^][12]|_\{n[12]\}|\\frac\{[12]\}\{(2|\\\|w\\\|)\}|\}\{2\}",
    r"\\frac\{1\}\{\\sqrt|(b\)|m_n) (=|\\ge|[<>]) 1|m_n - 1|(=|\\ge|\\to) 0|0 \\le",
    r"(\\right\)|\\rceil) \+ 1|y_n = \{\+\}1",
)


def numbers_in(phrase):
    """Each number, and how far off it may be. “Point 3” is a name."""
    phrase = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", re.sub(POINTS, "", phrase))
    for minus, root, top, low_root, bottom, word in re.findall(NUMBER, phrase.lower()):
        if word:
            yield WORDS.index(word) + 2, 0
            continue
        value = float(top) ** (0.5 if root else 1) / float(bottom or 1) ** (0.5 if low_root else 1)
        rounded = 0.5 * 10 ** -len(top.partition(".")[2])
        yield -value if minus else value, rounded if phrase.startswith("about") else 1e-9


def faults(step):
    """What the step says that is false, and the numbers that nothing checks."""
    text = "\n".join([step.title, step.text, step.task, *(q.ask for q in step.questions)])
    whole, rest, formula, found = f"{text}\n{step.formula}", text, step.formula, []
    for phrase, truth in CLAIMS[step.title](Case(step.scene)).items():
        stated = np.array(list(numbers_in(phrase))).reshape(-1, 2)
        if isinstance(truth, str):
            holds = truth == phrase
        elif isinstance(truth, bool | np.bool_):
            holds = truth and len(stated) == 0
        else:
            values = np.atleast_1d(truth)
            holds = len(values) == len(stated) and all(abs(values - stated[:, 0]) <= stated[:, 1])
        quoted = rf"(?<![\d/−]){re.escape(phrase)}(?![\d/]|\.\d)"
        if not (holds and re.search(quoted, whole)):
            found.append(f"“{phrase}” is missing or false: the solver says {truth}")
        if len(stated):
            rest, formula = re.sub(quoted, "", rest), re.sub(quoted, "", formula)
    named = [int(n) for run in re.findall(POINTS, text) for n in re.findall(r"\d+", run)]
    found += [f"there is no point {n}" for n in named if not 1 <= n <= len(step.scene.data)]
    rest = re.sub("|".join(DEFINITIONS), "", rest)
    formula = re.sub("|".join(LATEX_DEFINITIONS), "", formula)
    return found + [f"nothing checks {n:g}" for n, _ in numbers_in(f"{rest}\n{formula}")]


@pytest.mark.parametrize("title", STEPS)
def test_what_a_step_claims_is_true_and_no_number_goes_unchecked(title):
    step = STEPS[title]
    assert step.text and step.formula and step.task
    assert faults(step) == []


def test_every_step_has_its_own_claims():
    assert sorted(CLAIMS) == sorted(s.title for path in FILES for s in load_lesson(path).steps)


def test_a_false_or_unchecked_number_is_noticed():
    step = STEPS["Solve it by hand"]
    for spoilt in (
        replace(step, text=step.text.replace("b = −1", "b = −1.5")),
        replace(step, text=step.text + " The width is 1.41."),
        replace(step, task=step.task + " There are three support vectors."),
        replace(step, task=step.task + " Drag point 9."),
        replace(step, formula=step.formula + " = 0.7"),
        replace(step, formula="b = -1"),
        replace(step, scene=step.scene.moved(np.array([3]), (3.5, 0))),
    ):
        assert len(faults(spoilt)) >= 1


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_built_in_lesson_survives_saving(path, tmp_path):
    save_lesson(load_lesson(path), tmp_path / "copy")
    for step, copy in zip(
        load_lesson(path).steps, load_lesson(tmp_path / "copy").steps, strict=True
    ):
        assert copy.scene.same_as(step.scene)
        assert vars(copy) | {"scene": None} == vars(step) | {"scene": None}
