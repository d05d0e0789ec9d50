"""Whatever is done to a built-in lesson's scene, its words stay true or are dimmed."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver import Kernel
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.lessons.quantities import SolvedScene
from marginlab.solver.lessons.slide_text import section_texts
from marginlab.solver.scene.scene import Scene
from tests.claims import CLAIMS, judge
from tests.truth import Truth

FOLDER = Path(__file__).parents[3] / "resources" / "lessons"


def edits_of(scene, random):
    X, spread = scene.data.X, scene.data.X.std(axis=0).clip(1)
    yield scene.but(X=X + 0.07 * spread * random.normal(size=X.shape))
    for _ in range(2):
        far = X.copy()
        far[random.integers(min(len(X), 6))] = X.mean(axis=0) + spread * random.normal(
            size=X.shape[1]
        )
        yield scene.but(X=far)
    yield scene.with_C(3.0 if scene.model.hard else 0.13)
    # The RBF kernel's hard margin is beyond the judge's precision.
    if scene.model.kernel.name != "rbf" and scene.model.type == "c-svc":
        yield scene.but(hard=not scene.model.hard)
        yield scene.but(kernel=Kernel("poly") if scene.model.kernel.is_linear else Kernel())


@pytest.mark.parametrize("file", sorted(FOLDER.iterdir()), ids=lambda file: file.stem)
def test_no_edit_makes_a_built_in_lesson_false(file, seeds):
    lesson, dimmed, judged = load_lesson(file), 0, 0
    for seed in seeds(1):
        random = np.random.default_rng(seed)
        for index, slide in enumerate(lesson.slides):
            later = lesson.slides[index + 1] if index + 1 in lesson.section_at(index) else None
            if later and later.scene.has_same_problems(slide.scene):
                continue  # its words are judged with that slide's
            for scene in edits_of(slide.scene, random):
                texts = section_texts(
                    slides := lesson.section_up_to(index), SolvedScene.of(scene, ())
                )
                judged += len(judge(slides, texts, Truth(scene)))
                dimmed += sum(bool(each.stale) for each in texts)
    assert dimmed and judged


def test_every_slide_is_true_as_written_and_every_claim_is_used():
    met = set()
    for file in FOLDER.iterdir():
        lesson = load_lesson(file)
        for index, slide in enumerate(lesson.slides):
            slides = (replace(slide, assumes=lesson.section_up_to(index)[0].assumes),)
            (text,) = section_texts(slides, SolvedScene.of(slide.scene, slide.selection))
            assert not text.stale, (file.stem, lesson.slide_number(index))
            met |= judge(slides, [text], Truth(slide.scene))
    assert met == set(CLAIMS)


def test_the_judge_catches_a_wrong_number_a_stale_sentence_and_a_value_that_it_does_not_know():
    slide = load_lesson(FOLDER / "lecture-a.marginlesson").slides[0]
    scene = Scene.of(np.array([[0.0, 0], [3, 0]]), np.array([-1.0, 1])).but(hard=True)

    def check(say):
        slides = (replace(slide, say=say),)
        return judge(slides, section_texts(slides, SolvedScene.of(scene, ())), Truth(scene))

    assert check("The largest geometric margin is {{margin}}.")
    for say in (
        "The largest geometric margin is {{width}}.",
        "These classes are not linearly separable.",
        "{{b}}",
    ):
        with pytest.raises(AssertionError):
            check(say)
