"""Whatever is done to a built-in lesson's scene, its words stay true or are withdrawn."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver import Kernel
from marginlab.solver.lessons.handout import moments, passages
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.lessons.telling import solve_and_tell
from marginlab.solver.scene.scene import Scene
from tests.claims import judge
from tests.truth import Truth

FOLDER = Path(__file__).parents[3] / "resources" / "lessons"


def edits_of(scene, random):
    X, spread = scene.data.X, scene.data.X.std(axis=0).clip(1)
    yield scene.but(X=X + 0.07 * spread * random.normal(size=X.shape))
    for _ in range(2):
        far = X.copy()
        far[random.integers(min(len(X), 6))] = X.mean(axis=0) + spread * random.normal(size=2)
        yield scene.but(X=far)
    yield scene.with_C(3.0 if scene.model.hard else 0.13)
    if scene.model.kernel.name != "rbf":  # whose hard margin is beyond the judge's precision
        yield scene.but(hard=not scene.model.hard)
        yield scene.but(kernel=Kernel("poly") if scene.model.kernel.linear else Kernel())


@pytest.mark.parametrize("file", sorted(FOLDER.iterdir()), ids=lambda file: file.stem)
def test_no_edit_makes_a_built_in_lesson_false(file, seeds):
    lesson, withdrawn, judged = load_lesson(file), 0, 0
    for seed in seeds(1):
        random = np.random.default_rng(seed)
        for index, beat in enumerate(lesson.beats):
            later = lesson.beats[index + 1] if index + 1 in lesson.step_at(index) else None
            if later and later.scene.poses_same_problems(beat.scene):
                continue  # its words are judged with that beat's
            for scene in edits_of(beat.scene, random):
                told = solve_and_tell(beats := lesson.so_far(index), scene, ())
                judged += len(judge(beats, told, Truth(scene)))
                withdrawn += sum(each.withdrawn for each in told)
    assert withdrawn and judged


def test_the_judge_catches_a_wrong_number_a_stale_sentence_and_a_value_that_it_does_not_know():
    beat = load_lesson(FOLDER / "lecture-a.marginlesson").beats[0]
    scene = Scene.of(np.array([[0.0, 0], [3, 0]]), np.array([-1.0, 1])).but(hard=True)

    def check(say):
        beats = (replace(beat, say=say),)
        return judge(beats, solve_and_tell(beats, scene, ()), Truth(scene))

    assert check("The best margin is {{margin}}.")
    for say in ("The best margin is {{width}}.", "No line separates these classes.", "{{b}}"):
        with pytest.raises(AssertionError):
            check(say)


def test_without_its_answer_a_question_is_followed_by_no_picture_that_holds_it():
    lesson = load_lesson(FOLDER / "lecture-b.marginlesson")
    step = next(s for s in lesson.steps if lesson.title_at(s.start) == "The role of each point")
    for answers in (True, False):
        told = moments(Lesson("Roles", lesson.beats[step.start : step.stop]), answers)
        pictures = [moment.beat.scene for _, moment in passages(told) if moment]
        assert pictures and any(scene.display.shows("alpha") for scene in pictures) == answers
