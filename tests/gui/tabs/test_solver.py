from itertools import islice

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

from marginlab.gui.layers.markers import RING, WRONG
from marginlab.gui.layers.points import marker_styles
from marginlab.solver.files.scenefile import scene_from_json, scene_to_json
from marginlab.solver.kernels import Kernel
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.lessons.lessonfile import lesson_from_json
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.study_settings import AlgorithmSettings
from tests.gui.tabs.reading import cells, number, on_chart, on_line, opened, reached, reason, sets
from tests.gui.user import LEFT
from tests.solver.study.by_hand import primal_steps


def choose(user, name, view="steps"):
    tab = opened(user, "solver", view)
    user.choose(tab.form.algorithm, name)
    return tab


def shown(tab, column=0):
    return [number(cells(tab.sheet)[name][column]) for name in ("w₁", "w₂", "b")]


def share(text):
    return float(text.removesuffix("%")) / 100


def large_scene():
    scene = example_scene(Recipe("overlapping", 2600))
    return scene.with_data(with_random_test_set(scene.data, 0.2, 0))


def test_the_perceptron_is_followed_with_its_numbers_and_never_called_optimal(user):
    tab = choose(user, "Perceptron")
    X, y = user.document.scene.data.X.tolist(), user.document.scene.training.y.tolist()
    user.click(tab.buttons["Start"])
    assert user.document.sketch.boundary is None
    for rows, w, b in primal_steps("perceptron", X, y, None, 1):
        user.click(tab.buttons["Step"])
        assert list(user.document.sketch.rows) == rows and shown(tab) == [*w, b]
        assert (
            "optim" not in user.document.sketch.label and "not certified" in tab.step_title.text()
        )
    assert tab.slider.value() == tab.slider.maximum() and tab.remark.isVisible()
    user.fill(tab.counter, "4")
    assert "(2, 0) + 1·(−2, −2) = (0, −2)" in tab.update_text.text().replace("\u00a0", " ")
    user.keys("Ctrl+3")
    assert user.document.sketch is None


def test_pegasos_is_compared_with_the_exact_solution(user):
    tab = choose(user, "Pegasos")
    assert "soft margin" in reason(tab) and tab.form.isVisible()
    user.document.edit("Soft", lambda scene: scene.with_C(1))
    user.settle()
    for end in (4, 8):
        user.click(tab.buttons["Pass"])
        assert tab.slider.value() == end
    X, y = user.document.scene.data.X.tolist(), user.document.scene.training.y.tolist()
    *_, (_, w, b) = islice(primal_steps("pegasos", X, y, 1, None), 8)
    assert shown(tab) == approx([*w, b], abs=1e-4) and shown(tab, 1) == [1, -1, -1]


def test_weights_and_accuracy_after_passes_in_order(user):
    user.document.open(large_scene().with_C(2), "Large")
    tab = choose(user, "SGD", "passes")
    user.fill(tab.form.passes, "3")
    user.fill(tab.form.rate, "1/500")
    user.settle()
    user.click(on_line(user, reached(tab.passes), 2))
    X, y = user.document.scene.training.X, user.document.scene.training.y
    *_, (_, w, b) = islice(primal_steps("sgd", X.tolist(), y.tolist(), 2, 0.002), 2 * len(y))
    assert len(tab.passes.lines) == 4 and shown(tab) == approx([*w, b], abs=1e-4)
    accuracy = share(cells(tab.sheet)["training accuracy"][0])
    assert accuracy == approx(np.mean(y * (X @ w + b) > 0), abs=1e-4)


def test_training_and_test_accuracy_after_each_pass_of_smo(user):
    user.document.open(large_scene(), "Large")
    tab = choose(user, "SMO", "passes")
    user.fill(tab.form.passes, "2")
    user.settle()
    for line in tab.passes.lines[1:]:
        user.click(tab.buttons["Pass"])
        f = user.document.sketch.boundary
        wrong = [(2 * labels - 1) * f(X) <= 0 for X, labels in sets(user)]
        assert [*map(share, line.cells[2:])] == approx([1 - w.mean() for w in wrong], abs=1e-4)
        crossed = np.count_nonzero(marker_styles(user.document.frame()) & WRONG)
        assert crossed == sum(w.sum() for w in wrong)
    assert len(tab.passes.lines) == 3 and tab.slider.value() == tab.slider.maximum()


def test_smo_shows_its_pair_with_a_kernel_and_the_rings_follow_its_alpha(user):
    user.document.open(example_scene(Recipe("moons"), Kernel("rbf")).with_C(0.5), "Moons")
    tab = opened(user, "solver")
    ringed = np.flatnonzero(marker_styles(user.document.frame()) >= RING)
    assert sorted(user.document.sketch.rows) == ringed.tolist() and len(ringed) == 2
    box, _, step, clipped = tab.pair.curves
    assert tab.pair.isVisible() and max(box.x) == max(box.y) == 0.5
    assert list(step.x) == list(step.y) == [0, 0.5] and clipped.y[-1] > 0.5
    user.keys("Ctrl+3")
    assert np.array_equal(
        marker_styles(user.document.frame()) >= RING, user.document.optimum.support
    )


def test_play_runs_to_the_end_and_stops(user):
    tab = choose(user, "SLSQP")
    user.click(tab.buttons["End"])
    user.click(tab.buttons["Back"])
    user.click(tab.buttons["Play"])
    user.wait_until(lambda: tab.slider.value() == tab.slider.maximum())
    assert tab.buttons["Play"].text() == "Play"
    QTest.mouseClick(tab.buttons["Play"], LEFT)  # with no turn of the event loop, so no step passes
    assert tab.buttons["Play"].text() == "Pause" and tab.slider.value() == 0
    user.window.study.open("duality", "constraints")
    assert tab.buttons["Play"].text() == "Play"


def test_it_follows_a_drag_and_keeps_its_place(user):
    tab = opened(user, "solver")
    user.click(tab.buttons["Step"])
    user.drag((2, 0), (1.6, 0.3))
    user.settle()
    assert user.document.sketch.step.iterate.number == 2
    assert tab.result.checkpoints[-1].w == approx(user.document.optimum.w, rel=1e-4)


def test_the_chart_chooses_a_step_and_escape_cancels_that(user):
    tab = choose(user, "Perceptron", "chart")
    user.press(on_chart(user, reached(tab.errors), 4))
    assert tab.slider.value() == 4
    user.keys("Esc")
    user.release(on_chart(user, tab.errors, 4))
    user.keys("Right")
    assert tab.slider.value() == 2


@pytest.mark.parametrize("text", ["0", "fast", "-1"])
def test_a_bad_rate_changes_nothing(user, text):
    tab = choose(user, "Perceptron")
    user.fill(tab.form.rate, text)
    assert user.notice and user.document.scene.display.algorithm.rate is None
    assert tab.form.rate.text() == "1"


def test_the_run_and_its_step_are_saved_and_undone(user):
    tab = choose(user, "Perceptron")
    user.choose(tab.form.order, "In a random")
    user.fill(tab.form.seed, "7")
    user.settle()
    for _ in range(2):
        user.click(tab.buttons["Step"])
    saved, before = scene_to_json(user.document.scene), shown(tab)
    user.keys("Ctrl+Z")
    assert (tab.slider.value(), tab.form.seed.value()) == (1, 7)
    user.document.open(four_points(), "Four")
    user.document.open(scene_from_json(saved), "Saved")
    user.settle()
    assert (tab.slider.value(), tab.form.seed.value(), shown(tab)) == (3, 7, before)


def test_a_slide_sets_the_algorithm_and_the_step():
    first = {"tab": "solver", "set": {"algorithm": {"name": "sgd", "rate": 0.1}}}
    slides = [first, {"set": {"step": 5}}]
    section = {"title": "SGD", "scene": scene_to_json(four_points()), "slides": slides}
    lesson = {"format": "marginlab-lesson", "version": 3, "title": "L", "sections": [section]}
    display = lesson_from_json(lesson).slides[1].scene.display
    assert (display.algorithm, display.step) == (AlgorithmSettings("sgd", 0.1), 5)


def test_an_algorithm_runs_where_there_is_no_optimum_and_the_view_says_so(user):
    user.document.open(example_scene(Recipe("xor", 8)).but(hard=True), "XOR")
    tab = choose(user, "Perceptron")
    user.click(tab.buttons["End"])
    assert tab.remark.isVisible() and len(tab.objective.curves) == 1
    assert share(*cells(tab.sheet)["training accuracy"]) < 1


def test_it_follows_other_classes_new_points_and_hiding(user):
    three = (
        four_points().with_C(1).but(classes=("a", "b", "c")).with_points([[0, 3], [-1, 3]], [2, 2])
    )
    user.document.open(three, "Three")
    tab = choose(user, "Pegasos")
    user.click(tab.buttons["Pass"])
    user.document.edit(
        "Add", lambda s: s.but(data=s.data.with_points([[1, 1]], [-1], Use.NEW_POINT))
    )
    user.settle()
    user.plot.grab()
    assert user.document.frame().step.iterate.number == len(user.document.scene.training.y)
    user.focus(user.plot)
    user.keys("X")
    assert reason(tab) and user.document.sketch is None
