import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from marginlab.gui.drawing.palette import series_colour
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene, with_fresh_test_points
from marginlab.solver.scene.recipes import Recipe
from tests.gui.files import dialogs
from tests.gui.plot.seeing import heard, painted, show
from tests.gui.plot_text import texts, texts_of

FIRST = series_colour(LIGHT, 0)
HARD = "margin 0.7071, 3 support vectors, errors 0 of 4"


def labels(user):
    return [saved.label for saved in user.document.scene.saved_boundaries]


def set_C(user, text):
    user.fill(user.window.side.settings.C, text)


def test_the_kept_line_stays_while_a_point_moves(user):
    user.menu("boundaries.save")
    user.keys("Esc")
    user.drag((2, 2), (0.5, 2))
    assert painted(user, (3, 2), FIRST) and not painted(user, (3, 2), LIGHT.ink)
    assert f"hard margin; {HARD}" in heard(user)
    assert f"margin {user.document.optimum.margin:.4g}," in heard(user)
    user.keys("K")
    assert labels(user) == ["hard margin", "hard margin, 4 points"]
    user.menu("Boundaries", "hard margin", "Go Back")
    assert user.document.scene.data.X[1].tolist() == [2, 2]


def test_two_values_of_C_are_compared_on_the_test_points(user):
    scene = example_scene(Recipe("overlapping", 20, 0.5))
    show(user, scene, data=with_fresh_test_points(scene.data, 200), C=0.02)
    user.keys("K")
    set_C(user, "50")
    data = user.document.scene.data
    trains, tests = data.uses == Use.TRAINING, data.uses == Use.TEST
    for C in (0.02, 50):
        peer = SVC(C=C, kernel="linear", tol=1e-9).fit(data.X[trains], data.labels[trains])
        wrong = peer.predict(data.X) != data.labels
        numbers = (
            f"margin {1 / np.linalg.norm(peer.coef_):.4f}, {len(peer.support_)} support vectors, "
            f"errors {wrong[trains].sum()} of {len(wrong[trains])}, "
            f"test errors {wrong[tests].sum()} of 200"
        )
        assert f"C = {C}; {numbers}" in heard(user)


def test_side_by_side_is_saved_and_exported(user, new_user, tmp_path):
    user.keys("K")
    user.click(user.window.notices.button)
    set_C(user, "0.1")
    live, kept = user.plot.side_by_side.cells
    assert live.size() == kept.size() and not live.intersects(kept)
    assert f"hard margin: {HARD}" in heard(user) and "Now: C = 0.1" in heard(user)
    scene = user.document.scene
    user.click(user.plot.viewport().mapTo(user.window, kept.center().toPoint()))
    assert user.document.scene is scene
    dialogs.export(user, figure := tmp_path / "a.svg")
    assert HARD in texts_of(figure.read_bytes())
    dialogs.save_as(user, tmp_path / "a.marginlab")
    other = new_user()
    dialogs.open_file(other, tmp_path / "a.marginlab")
    assert heard(other) == heard(user)


def test_four_can_be_kept_and_none_twice(user):
    user.keys("K", "K")
    assert "already saved" in user.notice
    for C in "1234":
        set_C(user, C)
        user.keys("K")
    assert "Up to 4" in user.notice and len(labels(user)) == 4
    user.menu("Boundaries", "C = 2", "Delete")
    assert labels(user) == ["hard margin", "C = 1", "C = 3"]
    user.keys("Ctrl+Z")
    assert len(labels(user)) == 4


def test_a_label_stays_text(user):
    user.keys("K")
    user.menu("Boundaries", "hard", "Rename")
    QTest.keyClicks(dialogs.control("Label"), "<b>R&D")
    QTest.keyClick(dialogs.control("Label"), Qt.Key_Return)
    user.activate()
    assert "<b>R&D" in texts(user)
    user.menu("Boundaries", "<b>RD", "Delete")
    assert not labels(user)


@pytest.mark.parametrize("hide", ["X", "1"])
def test_a_pin_does_not_give_away_the_answer_that_is_hidden(user, hide):
    user.keys("K", "Esc")
    assert "0.7071" in heard(user)
    user.keys(hide)
    assert not painted(user, (3.2, 2.2), FIRST) and "0.7071" not in heard(user)


def test_there_is_nothing_to_keep_without_a_boundary(user):
    user.click((1, 1.6))
    user.keys("K")
    assert "no boundary" in user.notice and not labels(user)
