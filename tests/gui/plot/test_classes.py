import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from sklearn.datasets import load_iris
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from marginlab.gui.drawing.palette import class_colour
from marginlab.gui.layers.boundary import TINT
from marginlab.gui.layers.markers import RING, Marker
from marginlab.gui.layers.points import marker_styles
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.kernels import Kernel
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.plot.seeing import heard, painted, picture, show
from tests.gui.plot_text import texts
from tests.gui.user import RIGHT

THREE = example_scene(Recipe("three", 24, 0.4))


def test_a_third_class_is_placed_by_hand_and_taken_away(user):
    user.keys("Shift+C")
    user.click((-0.5, 2))
    data = user.document.scene.data
    assert data.classes == ("A", "B", "C") and data.labels.tolist() == [0, 0, 1, 1, 2]
    assert painted(user, (-0.5, 2), class_colour(LIGHT, 2)) and user.column("predicted")[4] == "C"
    user.keys("C")
    user.click((1, 0.9))
    user.click((3.5, 0.5), RIGHT)
    assert user.column("class")[5:] == ["A", "B"]
    user.assert_table_is_fresh()
    user.keys("C", "C")
    user.menu("Edit", "Remove Class C")
    assert user.document.scene.data.classes == ("−1", "+1") and user.plot.view_chooser.isHidden()
    assert len(user.document.scene.data) == 6


def test_fifty_classes_are_the_most(user):
    user.document.edit("Classes", lambda scene: scene.but(classes=tuple(map(str, range(49)))))
    user.keys("Shift+C", "Shift+C")
    assert len(user.document.scene.data.classes) == 50 and "50" in user.notice


@pytest.mark.parametrize(("scheme", "kernel"), [("ovo", "linear"), ("ovr", "rbf")])
def test_the_regions_are_tinted_as_scikit_learn_predicts(user, scheme, kernel):
    hidden = frozenset(
        {Part.GRID, Part.BOUNDARY, Part.POINT_NUMBERS, "class_0", "class_1", "class_2"}
    )
    show(user, THREE, multiclass=scheme, kernel=Kernel(kernel), hidden=hidden)
    peer = SVC(kernel=kernel, gamma=1, tol=1e-9)
    peer = (OneVsRestClassifier(peer) if scheme == "ovr" else peer).fit(
        THREE.data.X, THREE.data.labels
    )
    places, screen = np.random.default_rng(0).uniform(-1.8, 1.8, (60, 2)), picture(user)
    around = [
        peer.predict(places + step) for step in np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) / 5
    ]
    clear = np.ptp(around, axis=0) == 0
    assert set(around[0][clear]) == {0, 1, 2}
    for place, code in zip(places[clear], around[0][clear], strict=True):
        at, tint = user.pixel(place), LIGHT.tint(class_colour(LIGHT, code), 1.5 * TINT)
        assert tuple(screen[at.y(), at.x()]) == tint.getRgb()[:3]


def test_a_tie_is_marked_and_named(user):
    arm = np.array([1 + 0j, 1 + 3j])  # a pinwheel: at its middle, each class wins one vote
    z = np.concatenate([arm * np.exp(2j * np.pi * k / 3) for k in range(3)])
    data = Data(
        np.column_stack([z.real, z.imag]),
        np.repeat([0, 1, 2], 2),
        np.zeros(6),
        classes=tuple("abc"),
    )
    show(user, Scene(data), hard=True)
    assert "tied vote" in texts(user)
    user.keys("Q")
    user.click((0, 0))
    assert "a tie, given to a" in heard(user) and "votes for c: 1" in heard(user)


def test_a_pair_shows_its_own_margin_and_alpha(user):
    show(user, THREE)
    user.keys("K")
    assert "Choose two classes" in user.notice and "margins" not in texts(user)
    user.choose(user.plot.view_chooser.class_pair, "B against C")
    X, labels = THREE.data.X, THREE.data.labels
    peer = SVC(kernel="linear", tol=1e-9).fit(X[labels > 0], labels[labels > 0])
    alpha = np.zeros(16)
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    shown = np.array(user.column("α"))
    assert shown[labels > 0].astype(float) == pytest.approx(alpha, abs=1e-4)
    assert set(shown[labels == 0]) == {""} and "B (+1)" in texts(user) and "margins" in texts(user)
    user.keys("Ctrl+Z")
    assert user.plot.view_chooser.class_pair.currentText() == "All"


def test_the_slice_passes_through_each_class_even_where_a_kernel_is_narrow(user):
    X, labels = load_iris(return_X_y=True)
    data = Data(X, labels, np.zeros(150), tuple("pqrs"), tuple("abc"))
    show(user, Scene(data), kernel=Kernel("rbf"))
    frame = user.plot.frame()
    on_the_slice = frame.projection.unproject(frame.places)
    assert frame.projection(on_the_slice) == pytest.approx(frame.places)
    assert (frame.usable_model.predict(on_the_slice).classes == labels).mean() > 0.95


def test_several_classes_are_seen_where_they_overlap_least(user):
    """The features of widest spread say nothing of the class."""
    noise = np.random.default_rng(0).normal(size=(90, 3)) * 20
    scene = example_scene(Recipe("three", 90, 0.1))
    show(user, scene, X=np.hstack([noise, scene.data.X]), features=tuple("abcde"))
    frame = user.plot.frame()
    basis, on_the_slice = frame.projection.basis, frame.projection.unproject(frame.places)
    assert basis @ basis.T == pytest.approx(np.eye(2)) and "slice" in texts(user)
    assert (frame.usable_model.predict(on_the_slice).classes == scene.data.labels).all()


def test_hundreds_of_support_vectors_wait_for_a_pair(user):
    show(user, example_scene(Recipe("three", 600, 3)))
    assert "choose a pair" in heard(user) and marker_styles(user.plot.frame()).max() < RING
    user.choose(user.plot.view_chooser.class_pair, "A against B")
    assert marker_styles(user.plot.frame()).max() >= RING


def test_fifty_classes_have_fifty_different_markers(user):
    seen = set()
    for code in range(MAX_CLASSES):
        image = QImage(24, 24, QImage.Format_RGB32)
        image.fill(0xFFFFFF)
        with QPainter(image) as painter:
            Marker(user.plot.theme, 7).draw(painter, QPointF(12, 12), code)
        seen.add(bytes(image.constBits()))
    assert len(seen) == 50


def test_many_classes_are_predicted_and_drawn_in_the_workers(user):
    centres = 4.0 * np.array([(code % 3, code // 3) for code in range(6)])
    X, labels = np.vstack([centres - 0.3, centres + 0.3]), np.tile(np.arange(6), 2)
    show(user, Scene(Data(X, labels, np.zeros(12), classes=tuple("ABCDEF"))))
    assert "boundaries" in heard(user)
    with user.holding(user.document.study_worker):
        user.drag(X[4], X[4] - 0.5)
        assert "out of date" in heard(user) and "boundaries" not in heard(user)
    user.settle()
    assert "boundaries" in heard(user) and "out of date" not in heard(user)
    scene, trained = user.document.scene, user.document.frame().usable_model
    assert scene.data.X[4] == pytest.approx(X[4] - 0.5, abs=0.05)
    assert trained.predictions.f == pytest.approx(train(scene.data, scene.model).predictions.f)
