import pytest
from PySide6.QtTest import QTest

from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import example, four_points
from tests.gui.tabs.reading import cells, number, on_chart, opened
from tests.gui.user import LEFT


def test_stepping_draws_each_iterate_and_calls_none_optimal(user):
    tab = opened(user, "solver")
    user.click(tab.buttons["Rewind"])
    for step in tab.found.steps:
        sketch = user.document.sketch
        assert sketch.boundary is (step.boundary if step.number else None)
        assert "SLSQP" in sketch.label and "optim" not in sketch.label
        assert "not certified" in tab.place.text()
        user.click(tab.buttons["Step"])
    assert user.document.sketch is None and "finish" in tab.place.text()
    user.click(on_chart(user, tab.chart, 3))
    user.keys("Left")
    user.click(tab.buttons["Back"])
    assert user.document.sketch.boundary is tab.found.steps[1].boundary
    user.keys("Ctrl+3")
    assert user.document.sketch is None


def test_play_runs_to_the_finish_and_stops(user):
    tab = opened(user, "solver")
    user.click(tab.buttons["Finish"])
    user.click(tab.buttons["Back"])
    user.click(tab.buttons["Play"])
    user.wait_until(lambda: "finish" in tab.place.text())
    assert tab.buttons["Play"].text() == "Play"
    QTest.mouseClick(tab.buttons["Play"], LEFT)  # with no turn of the event loop, so no step passes
    assert tab.buttons["Play"].text() == "Pause" and user.document.sketch
    user.window.study.open("duality", "constraints")
    assert tab.buttons["Play"].text() == "Play"


def test_smo_shows_the_pair_that_each_step_moves(user):
    user.document.open(example(Recipe("moons"), Kernel("rbf")), "Moons")
    tab = opened(user, "solver")
    pair = user.document.sketch.rows
    assert sorted(user.document.scene.training.y[list(pair)]) == [-1, 1]
    moves = [line for line in tab.sheet.lines if line.points]
    assert [line.points[0] for line in moves] == list(pair)
    assert [line.cells[1] for line in moves] == ["0.0000"] * 2
    assert moves[0].cells[2] == moves[1].cells[2] != "0.0000"
    user.click(tab.buttons["Step"])
    assert user.document.sketch.rows != pair


def test_the_finish_shows_what_it_corrected(user):
    user.document.open(four_points().with_method("trust-constr"), "Interior")
    tab = opened(user, "solver")
    user.click(tab.buttons["Finish"])
    by, to = map(number, cells(tab.sheet)["α₄"])
    assert by < 0 == to
    assert "1 of them to exactly 0" in tab.note.text()


def test_it_follows_a_drag_and_keeps_its_place(user):
    tab = opened(user, "solver")
    user.click(tab.buttons["Step"])
    user.drag((2, 0), (1.6, 0.3))
    assert user.document.sketch.boundary is tab.found.steps[2].boundary
    assert tab.found.steps[-1].boundary.weights == pytest.approx(user.document.optimum.w, rel=1e-4)
    user.click(user.window.side.settings.formulation.buttons["primal"])
    assert "P(w, b)" in cells(tab.sheet)


def test_escape_cancels_a_drag_through_the_steps(user):
    tab = opened(user, "solver")
    user.press(on_chart(user, tab.chart, 4))
    assert tab.slider.value() == 4
    user.keys("Esc")
    user.release(on_chart(user, tab.chart, 4))
    assert tab.slider.value() == 1


def test_the_finish_says_where_it_chose_b(user):
    user.document.open(four_points().with_C(0.1).with_formulation("primal"), "Interval")
    tab = opened(user, "solver")
    user.click(tab.buttons["Finish"])
    assert "midpoint" in tab.note.text()
