"""Hide the Answer covers every study view, and a large selection freezes none."""

import re

import numpy as np
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QWidget

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.solver import Kernel
from marginlab.solver.basics.numbers import show, show_fixed
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.parts import ANSWER_PARTS
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.tabs.reading import VIEWS, opened

SCENE = Scene.of([[0, 0], [3, 7], [7, 1], [9, 4], [4, 3], [5, 4]], [-1, -1, 1, 1, 1, -1], C=0.3)
OWN = [(name, view) for name, view in VIEWS if view not in ("errors", "contest", "support")]
"""The trials are on other samples than the scene's."""


def numbers_in(page):
    texts = [
        each.accessibleDescription() for each in page.findChildren(QWidget) if each.isVisible()
    ]
    for kind in (QLabel, QLineEdit):
        texts += [each.text() for each in page.findChildren(kind) if each.isVisible()]
    return set(re.findall(r"\d+\.\d+", " ".join(texts)))


def test_no_view_writes_a_number_of_a_hidden_answer(user):
    user.document.open(SCENE, "Six")
    best, study = user.document.optimum, user.window.study
    values = [*best.w, best.b, best.norm, best.margin, best.primal_objective, *best.xi, *best.f]
    values += [*best.alpha[~best.bounded]]
    secrets = {form(abs(v)) for v in values if v != round(v, 2) for form in (show, show_fixed)}
    telling = set()
    for name, view in OWN:
        opened(user, name, view)
        if numbers_in(study.page) & secrets:
            telling.add(view)
        user.focus(user.plot)
        user.keys("X")
        assert not numbers_in(study.page) & secrets, (name, view)
        assert user.document.sketch is None or user.document.sketch.boundary is None
        user.keys("X")
    assert telling >= {"problems", "constraints", "lagrangian", "kkt", "try", "sum", "loss"}


def test_a_value_that_is_hidden_alone_is_written_by_no_view(user):
    scene = SCENE.but(X=1.07 * SCENE.data.X + 0.013)  # so that no value is round
    user.document.open(scene, "Six")
    best = user.document.optimum
    for part, values in {"w": best.w, "b": [best.b], "xi": best.xi}.items():
        secrets = {form(abs(v)) for v in values if v != round(v, 2) for form in (show, show_fixed)}
        assert secrets
        user.document.open(scene.but(hidden=frozenset({part})), "Six")
        for name, view in [each for each in OWN if each[0] in ("geometry", "loss", "kernels")]:
            opened(user, name, view)
            assert not numbers_in(user.window.study.page) & secrets, (part, view)


def test_no_view_draws_a_hidden_answer(user):
    """C changes the answer, so a picture that changes with C would give it away."""
    curved = SCENE.but(kernel=Kernel("transform", phi="x1; x2; x1 x2"))
    for name, view in OWN:
        user.document.open(curved if name == "kernels" else SCENE, "Six")
        user.focus(user.plot)
        user.keys("X")
        opened(user, name, view)
        pictures = []
        for C in (0.003, 30):
            user.document.edit("Set C", lambda scene, C=C: scene.with_C(C))
            user.settle()
            for _ in range(10):  # each level of nested layouts takes a turn of the event loop
                QApplication.processEvents()
            surfaces = user.window.study.page.findChildren(CanvasView)
            pictures.append([each.grab().toImage() for each in surfaces if each.isVisible()])
        if view == "one_b":  # its region is that of the penalty, which C scales
            assert user.window.study.page.view.plane.optimal_w() is None
        else:
            assert pictures[0] == pictures[1], (name, view)


def test_the_grid_search_hides_its_errors_with_the_answer(user):
    user.document.open(example_scene(Recipe("overlapping", 20)), "Twenty")
    opened(user, "lab", "tune")
    user.settle()
    assert numbers_in(user.window.study.page)
    user.focus(user.plot)
    user.keys("X")
    assert not numbers_in(user.window.study.page)


def test_no_view_says_whether_a_hidden_problem_is_solvable(user):
    user.document.open(example_scene(Recipe("xor", 4)).but(hard=True, hidden=ANSWER_PARTS), "XOR")
    for name, view in [each for each in OWN if each[0] not in ("lab", "theory")]:
        opened(user, name, view)
        labels = user.window.study.page.findChildren(QLabel)
        words = " ".join(each.text() for each in labels if each.isVisible()).lower()
        assert not re.search("separable|no hard margin", words), (name, view)


def test_selecting_every_point_adds_a_bounded_number_of_strokes(user, monkeypatch):
    user.document.open(example_scene(Recipe("overlapping", 3000)).with_C(1e-3), "Many")
    user.settle()
    assert user.document.optimum.support.sum() > 1000
    user.focus(user.plot)
    user.keys("Ctrl+A")
    assert np.array_equal(user.document.selection, np.arange(3000))
    strokes, pen = [], Canvas.pen
    monkeypatch.setattr(Canvas, "pen", lambda *all, **more: strokes.append(1) or pen(*all, **more))
    for name, view in [each for each in VIEWS if each[0] in ("geometry", "loss", "kernels")]:
        shown = opened(user, name, view)
        strokes.clear()
        shown.grab()
        assert len(strokes) < 400, (name, view)
