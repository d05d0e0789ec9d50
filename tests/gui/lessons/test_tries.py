"""The things to try that name a key or a control work as written, while presenting.

What a drag does to the optimum is checked with the step's other claims.
"""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from marginlab.gui.tabs.chart import Chart
from marginlab.gui.tabs.disc import Disc
from marginlab.gui.tabs.feature_plot import FeaturePlot


def go(user, title):
    """Click on through the lesson to this step."""
    for _ in user.window.lessons.lesson.steps:
        if user.window.lessons.panel.title.text() == title:
            return
        user.keys("PgDown")
    pytest.fail(f"no step is called {title}")


def present(user, lesson):
    user.menu("Lessons", lesson)
    user.keys("F5")


def find(user, kind, name=""):
    found = [w for w in user.window.findChildren(kind) if w.isVisible()]
    return next(w for w in found if w.accessibleName().startswith(name))


def inside(user, widget, pixel):
    return widget.mapTo(user.window, QPoint(*np.ravel(pixel).round().astype(int).tolist()))


def study_says(user, text):
    return any(text in label.text() for label in user.window.study.findChildren(QLabel))


def answer(user):
    row = user.window.lessons.panel.questions[0]
    if not row.button.isChecked():
        user.click(row.button)
    return row.answer.text()


def test_lecture_a(user):
    document = user.document
    present(user, "Lecture A")
    go(user, "Find the fattest line")
    user.drag((0.5, 1.5), (0.8, 1.5))
    assert document.scene.display.own_line[2] < -2 and document.optimum is None
    user.keys("R")
    assert document.optimum
    go(user, "One line has many scales")
    user.fill(find(user, QLineEdit, "× k"), "1/4")
    assert answer(user) == "Your least m = 1"
    go(user, "Only the nearest points matter")
    user.click((2, 2))
    assert answer(user).endswith("it moves f")
    user.keys("S")
    assert document.frame().hidden.tolist() == [False, False, False, True]
    go(user, "Regularisation reversed")
    chart = find(user, Chart)
    user.drag(*(inside(user, chart, chart.to_pixels([x], [y])) for x, y in ((1, 0), (0.3, 1.2))))
    assert document.optimum.margin > 1 and answer(user) != "Σξ = 0"
    go(user, "Fat lines can do less")
    disc = find(user, Disc)
    user.drag(*(inside(user, disc, disc.mapping().to_pixels(at)) for at in ((0, 1), (0.9, 0))))
    assert not study_says(user, "8 of 8")
    go(user, "Where shattering stops")
    assert study_says(user, "8 of 8")
    user.fill(find(user, QLineEdit, "ρ"), "0.76")
    assert study_says(user, "2 of 8")
    go(user, "Four points are too many")
    assert study_says(user, "14 of 16")


def test_lecture_b(user):
    document = user.document
    present(user, "Lecture B")
    go(user, "Getting b back")
    user.keys("Ctrl+A")
    user.drag((2, 0), (2.7, 0))
    assert np.allclose(document.optimum.w, (1, -1)) and document.optimum.b < -1.5
    go(user, "The soft margin")
    user.click(find(user, QAbstractButton, "Hard"))
    assert document.optimum.margin < 0.5
    go(user, "From soft to hard")
    chart = find(user, Chart)
    user.drag(*(inside(user, chart, chart.to_pixels([C], [0.3])) for C in (0.5, 2)))
    assert np.allclose(document.optimum.w, (1, -1))
    go(user, "A zero gap is a proof")
    user.fill(find(user, QLineEdit, "α"), "1/2")
    assert document.sketch.boundary is not None
    go(user, "How a solver gets there")
    first = document.sketch
    user.click(find(user, QAbstractButton, "Play"))
    user.wait_until(lambda: document.sketch is not first)


def test_cases_that_look_like_bugs(user):
    present(user, "Cases")
    user.fill(user.window.side.settings.C, "1")
    assert answer(user) == "Optimal b: 0 alone"
    go(user, "A point with α = 0 moves the line")
    user.keys("Del")
    assert answer(user) == "Optimal b: −0.5 to 0.5"
    go(user, "No line, and no favourite")
    user.click((0, 0))
    assert "+1 is predicted everywhere" in user.status
    go(user, "The hulls touch")
    user.keys("Left")
    assert answer(user).startswith("Optimal")
    go(user, "Nothing to solve yet")
    user.click((-2, 1), Qt.RightButton)
    assert answer(user).startswith("Optimal")


def test_kernels(user):
    fields = user.window.side.settings.parameters
    present(user, "Kernels")
    go(user, "Change the coordinates")
    twin = find(user, FeaturePlot)
    user.drag(*(inside(user, twin, twin.mapping().to_pixels(z)) for z in ((1, 1), (1, 0.5))))
    assert np.allclose(user.document.scene.data.X[2], (1, 0.5), atol=0.05)
    go(user, "The margin still limits the fit")
    user.fill(fields["degree"], "6")
    assert user.document.optimum.problem.kernel.degree == 6
    go(user, "Choose γ yourself")
    errors = [answer(user)]
    for gamma in ("10", "1", "0.01"):
        user.fill(fields["gamma"], gamma)
        errors.append(answer(user))
    assert np.argmin([float(text.split()[-1]) for text in errors]) == 2
