import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from marginlab.gui.app import report_exception
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.tabs import loss
from marginlab.gui.tabs.dock import TABS
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.families import sample_with_signs
from tests.gui.tabs import reading
from tests.gui.tabs.reading import opened, reason

FOUR = four_points()
OF_THE_OPTIMUM = [
    *(("duality", v) for v in ("problems", "lagrangian", "kkt", "try")),
    ("solver", None),
]
OF_THE_POINTS = [
    ("duality", "constraints"),
    ("duality", "matrices"),
    *(("path", v) for v in ("alpha", "share", "trade")),
]
VIEWS = [*OF_THE_OPTIMUM, *OF_THE_POINTS]


def test_it_starts_closed_and_every_tab_is_in_reach(user):
    study = user.window.study
    assert (study.current, study.pages) == (None, {})
    for key, (name, tab) in enumerate(list(TABS.items())[:9], 1):
        user.keys(f"Alt+{key}")
        assert (study.current, study.chooser.currentText()) == (name, tab.title)
        assert study.pages[name].isVisible()
    user.keys("Up")
    assert study.current == "lab"
    user.keys("Ctrl+3")
    assert study.current is None


@pytest.mark.parametrize(
    ("name", "first"), [("duality", "problems"), ("path", "alpha"), ("theory", "three")]
)
def test_an_unknown_view_is_the_first(user, name, first):
    opened(user, name, "no such view")
    assert user.window.study.view == first


def test_a_closed_tab_does_no_work(user):
    tab = opened(user, "duality", "constraints")
    shown = tab.sheet.lines
    user.window.study.open(None)
    user.drag((3, 0), (3, 1))
    assert tab.sheet.lines is shown
    assert opened(user, "duality", "constraints").sheet.lines[4].cells != shown[4].cells


def test_on_a_small_screen_every_view_and_the_plot_have_room(user):
    user.document.open(example_scene(Recipe("overlapping", 20)), "Twenty")
    window = user.window
    before = window.side.size(), user.plot.size()
    for name, view in reading.VIEWS:
        tab = opened(user, name, view)
        user.plot.repaint()  # its legend then asks for its rows
        user.settle()
        area = user.plot.mapping().rect
        assert (window.width(), window.height()) == (1280, 720)
        assert area.width() >= 520 and area.height() >= 400
        assert window.table.horizontalScrollBar().maximum() == 0
        for scroller in window.study.findChildren(QAbstractScrollArea):
            if scroller.isVisible() and not isinstance(scroller, CanvasView):
                assert scroller.horizontalScrollBar().maximum() == 0, (name, view, scroller)
        for control in tab.findChildren(QWidget):
            if control.focusPolicy() and not control.focusProxy() and control.window() is window:
                assert control.accessibleName() and control.toolTip(), control
    user.keys("Ctrl+3")
    assert (window.side.size(), user.plot.size()) == before


@pytest.mark.parametrize(
    ("scene", "views", "words"),
    [
        (Scene(), VIEWS, "point"),
        (FOUR.but(labels=np.ones(4)), [*OF_THE_OPTIMUM, ("path", None)], "class"),
        (example_scene(Recipe("xor", 8)).but(hard=True), OF_THE_OPTIMUM[:-1], "Not separable"),
        (FOUR.with_overlay("own_line", True), [*OF_THE_OPTIMUM, ("path", None)], "hidden"),
        (FOUR.but(kernel=Kernel("rbf")), [("path", None)], "linear kernel"),
        (FOUR.but(kernel=Kernel("rbf")), [("duality", "matrices")], "can be listed"),
        (
            Scene.of(*sample_with_signs(Recipe("overlapping"), 2001)),
            [*OF_THE_POINTS, ("duality", "try")],
            "2,001",
        ),
    ],
)
def test_with_nothing_to_show_a_tab_says_why(user, scene, views, words):
    for name, view in views:
        user.document.open(FOUR, "Four")
        tab = opened(user, name, view)
        assert not reason(tab)
        user.document.open(scene, "Other")
        user.settle()
        assert words in reason(tab), (name, view)
        assert not tab.area.body.isVisible()
        assert user.document.sketch is None


@pytest.mark.parametrize(
    "scene",
    [
        Scene.of(np.zeros((2, 2)), np.array([1.0, -1])),
        Scene.of(np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([1.0, 1, -1, -1])),
        FOUR.but(X=FOUR.data.X * 1e9),
        FOUR.with_C(1e-100),
    ],
    ids=["one place", "w = 0", "huge", "tiny C"],
)
def test_awkward_scenes_are_drawn(user, scene):
    user.document.open(scene, "Awkward")
    for name, view in VIEWS:
        tab = opened(user, name, view)
        tab.grab()
        assert tab.up_to_date, (name, view, reason(tab))


def test_an_old_answer_is_veiled_until_the_new_one_comes(user):
    tab = opened(user, "path")
    with user.holding(user.document.study_worker):
        user.document.open(example_scene(Recipe("overlapping", 301)), "Many")
        assert tab.area.dimmer.isVisible()
    assert not tab.area.dimmer.isVisible()
    assert tab.result.samples.alpha.shape[1] == 301


@pytest.mark.parametrize("broken", ["__init__", "refresh"])
def test_a_fault_in_showing_a_tab_is_reported_once_and_harms_nothing_else(
    user, monkeypatch, caplog, broken
):
    def fail(*_):
        raise ValueError("broken tab")

    monkeypatch.setattr(loss.LossView, broken, fail)
    monkeypatch.setattr(sys, "excepthook", report_exception)
    user.keys("Alt+3")
    assert "(ValueError: broken tab)" in user.notice
    assert [str(record.exc_info[1]) for record in caplog.records] == ["broken tab"]
    user.keys("Alt+2")
    user.drag((3, 0), (3, 1))
    assert user.window.study.pages["duality"].isVisible()
    user.assert_table_is_fresh()
