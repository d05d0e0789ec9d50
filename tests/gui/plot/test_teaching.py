"""Hiding and revealing, the legend's switches, the pointer, the pen, labels and queries."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.parts import ANSWER_PARTS, Part
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.files import dialogs
from tests.gui.plot.seeing import heard, legend_key, painted, show
from tests.gui.plot_text import texts, texts_of
from tests.gui.user import RIGHT, Column

ON_THE_LINE, ON_A_MARGIN = (2.2, 1.2), (3.2, 1.2)
OUTLIER = Scene.of([[0, 0], [0, 2], [2, 0], [2, 2], [-0.5, 1]], [-1, -1, 1, 1, 1], C=1)


def seen(user):
    line, margin = (
        painted(user, ON_THE_LINE, LIGHT.ink),
        painted(user, ON_A_MARGIN, LIGHT.positive, 5),
    )
    return [
        line,
        margin,
        painted(user, (2, 0), LIGHT.ink, 20),
        "?" not in user.column(Column.ALPHA),
    ]


def test_the_answer_is_hidden_and_then_revealed_part_by_part(user):
    user.keys("X")
    user.menu("Teach", "Show", "Point Numbers")
    assert seen(user) == [False] * 4 and user.results["w"] == user.results["b"] == "?"
    for column in (Column.MARGIN, Column.ALPHA, Column.XI, Column.SUPPORT, Column.ROLE):
        assert set(user.column(column)) == {"?"}
    user.move((1, 0.2))
    assert re.fullmatch(r"x = \(.*\)", user.window.status_bar.readout.text)
    for count in (1, 2, 3, 3, 4):
        user.keys("Shift+X")
        assert seen(user) == [True] * count + [False] * (4 - count)
    assert user.document.scene.display.hidden == {Part.POINT_NUMBERS}


@pytest.mark.parametrize("shape", ["overlapping", "moons", "trend", "clusters"])
def test_the_plot_is_the_same_whatever_the_hidden_answer_is(user, shape):
    scene = example_scene(Recipe(shape, 30), Kernel("rbf" if shape == "moons" else "linear"))
    pictures = []
    for C, nu in ((0.02, 0.1), (30, 0.7)):
        show(user, scene, C=C, nu=nu, hidden=ANSWER_PARTS)
        pictures.append(user.plot.grab().toImage())
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("title", "column"),
    [
        ("α", "α"),
        ("ξ", "ξ"),
        ("f(x)", "y·f(x)"),
        ("Roles", "role"),
        ("Labels", "y"),
        ("Coord", "x₂"),
    ],
)
def test_one_column_is_hidden(user, title, column):
    before = user.column(column)
    user.menu("Teach", "Show", title)
    assert set(user.column(column)) == {"?"} and user.results["b"] == "−1.0000"
    user.keys("Ctrl+Z")
    assert user.column(column) == before


def test_every_part_has_a_switch(user):
    listed = {name.split(".")[2] for name in user.window.commands if name.startswith("show.")}
    assert {*listed, Part.LEGEND} == set(Part)


def test_no_overlay_tells_a_number_while_the_answer_is_hidden(user):
    show(user, four_points(), overlays=frozenset(k.name for k in LAYERS if k.name) - {"own_line"})
    assert "0.7071" in heard(user)
    user.keys("X")
    assert not re.findall(r"[^;]*\d\.\d{4}[^;]*", heard(user))


def test_the_legends_keys_are_switches(user):
    user.click(legend_key(user, "boundary"))
    assert seen(user) == [False, True, True, True] and "boundary" not in texts(user)
    user.click(legend_key(user, "boundary"))
    user.click(legend_key(user, "−1"))
    assert painted(user, ON_THE_LINE, LIGHT.ink) and not painted(
        user, (2.02, 1.98), LIGHT.negative, 0
    )
    user.keys("5")
    user.click(legend_key(user, "Convex Hulls"))
    assert not user.document.scene.display.overlays and len(user.document.scene.data) == 4


@pytest.mark.parametrize("size", [(1280, 720), (900, 700)])
def test_the_legend_never_covers_the_data(user, size):
    user.window.resize(*size)
    for key in "K2345678":
        user.keys(key)
        heard(user)
        user.settle()
        legend = user.plot.legend
        assert not legend.area.intersects(user.plot.mapping().rect)
        assert max(each.box.bottom() for each in legend._entries) <= legend.area.height() + 1


def test_a_misclassified_point_has_a_cross_and_its_slack(user):
    show(user, OUTLIER)
    assert painted(user, (-0.5, 1), LIGHT.bad, 12) and not painted(user, (2, 2), LIGHT.bad, 12)
    assert "ξ = 2.5" in heard(user) and "misclassified" in texts(user)
    user.menu("Teach", "Show", "ξ")
    assert "2.5" not in heard(user)


def test_a_click_adds_nothing_while_presenting(user):
    scene = user.document.scene
    user.keys("F5")
    user.click((1, 1))
    user.click((1, 1), RIGHT)
    assert user.document.scene is scene
    user.drag((3, 0), (3, 1))
    assert user.document.scene.data.X[3] == pytest.approx((3, 1), abs=0.02)
    user.keys("F5")
    user.click((3, -0.3))
    assert len(user.document.scene.data) == 5


def test_the_pen_draws_even_from_a_point_and_erases(user):
    data = user.document.scene.data
    user.keys("D")
    user.drag((2, 2), (0, 2))
    assert user.document.scene.data is data and painted(user, (1, 2), LIGHT.accent)
    user.keys("Ctrl+-")
    assert painted(user, (0.2, 2), LIGHT.accent)
    user.click((0.7, 2), RIGHT)
    assert not painted(user, (1, 2), LIGHT.accent)
    user.keys("Ctrl+Z")
    assert painted(user, (1, 2), LIGHT.accent)
    user.keys("Ctrl+Z")
    assert not user.document.scene.display.strokes


def test_a_label_is_typed_moved_changed_and_exported(user, tmp_path):
    def notes():
        return user.document.scene.display.notes

    user.keys("I")
    user.click((0, 1.5))
    user.type("<b>x 12 k")  # each of these keys is a shortcut on the plot
    user.keys("Return")
    assert [note.text for note in notes()] == ["<b>x 12 k"] and "<b>x 12 k" in heard(user)
    user.drag((0.1, 1.5), (0.1, 1))
    assert notes()[0].at == pytest.approx((0, 1), abs=0.03)
    user.click((0.1, 1))
    user.type("dropped")
    user.keys("Esc")
    dialogs.export(user, tmp_path / "a.svg")
    assert "<b>x 12 k" in texts_of((tmp_path / "a.svg").read_bytes())
    user.keys("E")
    scene = user.document.scene
    assert (
        not (notes() or scene.display.overlays or scene.saved_boundaries) and len(scene.data) == 4
    )


def test_a_query_is_dragged_and_never_trains(user):
    solution = user.document.solution
    user.keys("G", "Q")
    user.click((3, 1))
    assert "f = 1 → +1" in heard(user)
    for term in ("3: 1 × 6 = 6", "2: −0.5 × 8 = −4", "1: −0.5 × 0 = 0", "b = −1"):
        assert term in heard(user)
    user.drag((3, 1), (1, 2))
    assert "f = −2 → −1" in heard(user) and user.document.solution is solution
    user.assert_table_is_fresh()


def test_a_typed_querys_terms_add_up_to_f(user):
    show(user, example_scene(Recipe("moons"), Kernel("rbf", gamma=2)))
    user.keys("Shift+Q")
    field = dialogs.control("Coordinates")
    QTest.keyClicks(field, "1/2")
    QTest.keyClick(field, Qt.Key_Return)
    assert dialogs.dialog()
    QTest.keyClicks(field, ", 0.3")
    dialogs.answer(user, "OK")
    data, best = user.document.scene.data, user.document.optimum
    assert data.X[data.uses == Use.NEW_POINT].tolist() == [[0.5, 0.3]]
    K = np.exp(-2 * ((best.problem.X - (0.5, 0.3)) ** 2).sum(axis=1))
    f, said = best.alpha * best.problem.y @ K + best.b, heard(user).replace("−", "-")
    terms = re.findall(r"(?:× \S+ =|more terms:|; b =) (-?[\d.]+)", said)
    assert len(terms) == 7 and sum(map(float, terms)) == pytest.approx(f, abs=2e-3)
    assert f"f = {f:.4g} →" in said


def test_the_caption_follows_the_settings(user):
    user.menu("View", "Caption")
    assert "Linear SVM: hard margin; 4 training points." in texts(user)
    user.fill(user.window.side.settings.C, "3")
    assert "Linear SVM: C = 3;" in texts(user)
