"""The window holds together on a small screen.

Set MARGINLAB_SCREENSHOTS to a folder to keep a picture of each view, MARGINLAB_THEME to "dark" for
that theme, and MARGINLAB_VIEWS to the start of some "tab/view" names to walk only those.
"""

import os
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QWidget,
)

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.label_placement import paint_tags
from marginlab.gui.layers.legend import ROW_HEIGHT
from marginlab.gui.look.theme import DARK
from marginlab.gui.state.document import Notice
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.clipping import clipped_text, place_in
from tests.gui.plot.seeing import deep, heard, legend_key
from tests.gui.tabs.reading import VIEWS, opened
from tests.gui.user import Column

PROJECTOR = (1280, 720)
LAPTOP = (910, 512)
"""1366 × 768 at 1.5× scale, in the pixels that Qt lays out in."""
LEAST_SHARE, LEAST_BOX = 0.45, (330, 180)
"""The plot's share of the window's width, and the size of the box within its axes."""


def thirty_features():
    names = tuple(f"mean concavity {number}" for number in range(1, 31))
    return deep(30, 40, C=1).but(features=names, classes=("benign", "malignant"))


def resize(user, size):
    user.window.resize(*size)
    user.settle()


def faults_of(user):
    user.plot.repaint()  # its legend then asks for its lines
    user.settle()
    window, box = user.window, user.plot.mapping().rect
    faults = clipped_text(window)
    if user.plot.width() < LEAST_SHARE * window.area.width():
        faults.append(f"the plot has {user.plot.width()} px of {window.area.width()}")
    if box.width() < LEAST_BOX[0] or box.height() < LEAST_BOX[1]:
        faults.append(f"the plot's box is only {box.width()} × {box.height()}")
    return faults


@pytest.mark.parametrize("scene", [four_points, thirty_features])
def test_no_view_clips_text_or_crushes_the_plot(user, scene):
    user.document.open(scene(), "Test")
    user.document.appearance.set_scheme(os.environ.get("MARGINLAB_THEME", "system"))
    sizes = [PROJECTOR, LAPTOP]
    faults, only = {}, os.environ.get("MARGINLAB_VIEWS", "")
    for tab, view in [(None, None), *(each for each in VIEWS if "/".join(each).startswith(only))]:
        if tab:
            opened(user, tab, view)
        sizes.reverse()  # each view starts at the size where the last one ended
        for size in sizes:
            resize(user, size)
            assert user.window.size().toTuple() == size
            for fault in faults_of(user):
                faults.setdefault(fault, f"{tab}/{view} at {size}")
            if folder := os.environ.get("MARGINLAB_SCREENSHOTS"):
                name = f"{scene.__name__}-{size[0]}-{tab}-{view}.png"
                user.window.grab().save(str(Path(folder, name)))
    assert not faults, "\n".join(f"{where}: {fault}" for fault, where in faults.items())


def test_clipped_text_is_noticed(user):
    user.window.tool_bar.buttons["gallery.examples"].setFixedWidth(45)
    user.window.side.settings.kernel.setFixedWidth(40)
    user.settle()
    faults = "\n".join(clipped_text(user.window))
    assert "'Examples'" in faults and "'Linear'" in faults


def test_the_first_screen_has_few_controls(user):
    kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
    controls = [
        each
        for each in user.window.findChildren(QWidget)
        if each.isVisible() and isinstance(each, kinds) and not isinstance(each, QScrollBar)
    ]
    assert len(controls) + len(user.window.menuBar().actions()) <= 30


def test_panels_with_no_room_share_a_place_as_tabs(user):
    window, tabs = user.window, user.window.area.tabs
    user.keys("Alt+1")
    assert window.side.isVisible() and window.study.isVisible() and not tabs.isVisible()
    resize(user, LAPTOP)
    assert window.study.isVisible() and tabs.isVisible() and not window.side.isVisible()
    plot = user.plot.geometry()
    user.click(tabs.mapTo(window, tabs.tabRect(1).center()))
    assert window.side.isVisible() and not window.study.isVisible()
    assert user.plot.geometry() == plot
    user.keys("Ctrl+3")  # it comes to the front, and only then closes
    assert window.study.isVisible()
    user.keys("Ctrl+3")
    assert window.side.isVisible() and not tabs.isVisible()


def test_a_divider_cannot_crush_the_plot(user):
    side = place_in(user.window, user.window.area.panels["side"])
    edge = side.topLeft() + (side.bottomLeft() - side.topLeft()) / 2
    user.drag(edge, user.pixel((-1, 1)))
    assert user.window.side.width() > side.width() and not faults_of(user)


@pytest.mark.parametrize("lesson", [False, True])
def test_presenting_with_every_panel_shows_the_plot_and_alpha(user, lesson):
    window = user.window
    if lesson:
        user.menu("lesson.lecture-b")
    user.keys("F5")
    resize(user, PROJECTOR)
    for name, key in (("side", "Ctrl+1"), ("table", "Ctrl+2")):
        if window.area.panels[name].isHidden():
            user.keys(key)
    assert window.side.isVisible() and user.plot.width() > (0.4 if lesson else 0.6) * PROJECTOR[0]
    table = window.table
    right = table.columnViewportPosition(Column.ALPHA) + table.columnWidth(Column.ALPHA)
    assert table.isVisible() and right <= table.viewport().width()


@pytest.mark.parametrize("shape", ["overlapping", "trend"])
def test_on_a_laptop_the_table_shows_four_rows_and_their_roles(user, shape):
    user.document.open(example_scene(Recipe(shape)), "Test")
    resize(user, LAPTOP)
    table = user.window.table
    role, room = table.points.columnCount() - 1, table.viewport().rect()
    assert table.columnWidth(role) and room.contains(table.visualRect(table.points.index(3, role)))


@pytest.mark.parametrize("table", [True, False])
def test_a_notice_is_one_line_beside_the_plot_and_details_has_the_rest(user, table):
    window, bar, text = user.window, user.window.notices, "A long sentence. " * 30
    resize(user, PROJECTOR if table else LAPTOP)
    window.area.panels["table"].setVisible(table)
    before = user.plot.geometry()
    user.document.notice_posted.emit(Notice(text, button="Standardise", action=print))
    user.settle()
    assert not bar.geometry().intersects(user.plot.geometry()) and not faults_of(user)
    assert bar.height() < 2 * bar.fontMetrics().height()
    assert (user.plot.geometry() == before) == table
    user.click(bar.details)
    popup = QApplication.activePopupWidget()
    assert popup.findChild(QPlainTextEdit).toPlainText() == text
    popup.close()
    user.document.show_notice("Short.")
    assert not bar.details.isVisible()


def test_the_plot_keeps_still_when_a_notice_goes_during_a_drag(user):
    user.keys("Ctrl+2")
    user.document.show_error("Until the next edit.")
    user.settle()
    before, target = user.plot.geometry(), user.pixel((3, 1))
    user.press((3, 0))
    user.move(target)
    assert not user.notice and user.plot.geometry() == before
    user.release(target, Qt.LeftButton)
    user.wait_until(lambda: user.plot.height() > before.height())


def keys_on_every_page(user):
    legend, seen = user.plot.legend, []
    for _ in range(30):
        heard(user)
        assert not faults_of(user) and (legend.is_beside or legend.area.height() <= 2 * ROW_HEIGHT)
        assert max(each.box.bottom() for each in legend._entries) <= legend.area.height() + 1
        shown = [each.row.text for each in legend._entries]
        if shown[0] in seen:
            break
        seen += shown
        if "more" in shown:
            user.click(legend_key(user, "more"))
    return seen


@pytest.mark.parametrize("size", [PROJECTOR, LAPTOP])
def test_the_legend_takes_two_lines_and_its_pages_hold_every_key(user, size):
    resize(user, size)
    user.keys("Q")
    user.click((2, 1))
    user.keys("5", "3")
    shown = keys_on_every_page(user)
    assert set(shown) >= {key.text for group in user.plot._legend_groups() for key in group}
    assert ("more" in shown) == (size == LAPTOP)


def test_the_legend_names_every_one_of_many_classes(user):
    count = MAX_CLASSES
    names = tuple(f"species {number}" for number in range(count))
    angles = np.linspace(0, 6, count)
    data = Data(
        np.column_stack([np.cos(angles), np.sin(angles)]),
        np.arange(count),
        np.zeros(count, int),
        classes=names,
    )
    user.document.open(Scene.for_data(data).but(multiclass="ovr", C=1, hard=False), "Many")
    for size in (PROJECTOR, LAPTOP):
        resize(user, size)
        assert set(keys_on_every_page(user)) >= set(names)


def test_labels_that_have_no_room_are_left_out_and_the_rest_cover_nothing(user):
    user.document.open(example_scene(Recipe("overlapping", 40)), "Crowd")
    user.settle()
    X, viewport = user.document.scene.data.X, user.plot.mapping()
    picture = QImage(user.plot.size(), QImage.Format_RGB32)
    with QPainter(picture) as painter:
        canvas = Canvas(painter, viewport, user.document.appearance.theme)
        for _ in range(60):
            canvas.tag(X[0], "a label", "black")
        paint_tags(canvas, viewport.to_pixels(X), 5)
    assert 3 < len(canvas.label_boxes) < 60
    assert not any(a.intersects(b) for a, b in combinations(canvas.label_boxes, 2))
    assert not any(
        box.contains(x, y) for box in canvas.label_boxes for x, y in viewport.to_pixels(X)
    )


def test_in_the_dark_theme_a_mistake_does_not_look_like_a_class():
    wrong, negative = (np.array(QColor(each).getRgb()) for each in (DARK.bad, DARK.negative))
    assert np.linalg.norm(wrong - negative) > 80
