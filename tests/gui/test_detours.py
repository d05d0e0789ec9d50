"""The guides' steps with the detours that people take, where two features meet."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx
from sklearn import datasets
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginlab.solver import Kernel
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.files import dialogs
from tests.gui.plot_text import texts
from tests.gui.tabs.test_lab_exercises import choose_kernel, file_units, load, split, written


@pytest.fixture
def settings(user):
    return user.window.side.settings


@pytest.fixture
def loans(user, tmp_path):
    """A table whose features have very different units."""
    X, y = datasets.make_classification(40, 4, random_state=1)
    load(user, written(tmp_path / "loans.csv", (X * [1, 10, 1000, 1]).round(3), y), False)


def gamma(user):
    return user.document.scene.model.kernel.gamma


def test_gamma_stays_at_scale_through_a_split_and_standardising(user, loans):
    choose_kernel(user, "RBF")
    split(user, "30%")
    training = file_units(user, Use.TRAINING)
    assert gamma(user) == approx(1 / (4 * training.var()))
    user.menu("data.standardise")
    peer = make_pipeline(StandardScaler(), SVC(gamma="scale", tol=1e-9))
    peer.fit(training, user.document.scene.training.y)
    assert user.document.optimum.b == approx(peer[-1].intercept_[0], abs=1e-5)
    user.menu("file.columns")
    QTest.keyClick(dialogs.control("Standardise"), Qt.Key_Space)
    user.settle()
    dialogs.answer(user, "Open")
    assert gamma(user) == approx(1 / (4 * training.var()))


@pytest.mark.parametrize("edited", [False, True])
def test_choosing_other_columns_says_first_that_edits_are_lost(user, loans, edited):
    split(user, "30%")
    user.menu("data.standardise")
    if edited:
        user.click(user.cell(0, 0))
        user.keys("Delete")
    before = user.document.scene
    user.menu("file.columns")
    dialogs.pick(user, "Class +1", "0")
    dialogs.answer(user, "Open")
    assert user.notice.startswith("Read 40 points") != edited
    assert ("edits" in user.notice) == edited
    user.keys("Ctrl+Z")
    assert user.document.scene.same_as(before)


def test_a_typed_gamma_stays_as_it_is(user, loans):
    choose_kernel(user, "RBF", gamma="0.02")
    split(user, "30%")
    user.menu("data.standardise")
    assert gamma(user) == 0.02


def test_an_example_takes_the_kernel_with_gamma_at_its_own_scale(user, loans):
    choose_kernel(user, "RBF")
    user.menu("Examples", "Moons")
    assert gamma(user) == approx(1 / (2 * user.document.scene.data.X.var()))


def test_an_example_opens_after_a_feature_map_that_it_lacks_the_features_for(user, loans):
    user.document.edit("Φ", lambda scene: scene.but(kernel=Kernel("transform", phi="x4^2")))
    user.menu("Examples", "Moons")
    assert user.document.scene.data.recipe.shape == "moons" and user.document.optimum


def test_another_sample_opens_after_a_third_class_was_given_a_weight(user):
    user.menu("Examples", "Moons")
    third = {"classes": ("A", "B", "C"), "class_weights": (1.0, 1.0, 3.0)}
    user.document.edit("Classes", lambda scene: scene.but(C=7, **third))
    user.menu("Examples", "Another Sample")
    assert user.document.scene.data.recipe.seed == 2 and user.document.scene.model.C == 7


@pytest.mark.parametrize(
    "before",
    [
        {"class_pair": ClassPair(0, 1)},
        {"class_pair": ClassPair(2, None)},
        {"class_weights": (1.0, 2.0, 3.0)},
    ],
)
def test_typed_points_do_not_inherit_what_was_set_for_other_classes(user, before):
    user.document.open(example_scene(Recipe("three")).but(C=10, **before), "Three classes")
    QApplication.clipboard().setText("(0, 0, -), (2, 2, -), (2, 0, +), (3, 0, +)")
    user.keys("Ctrl+V")
    assert [*user.document.optimum.w, user.document.optimum.b] == approx([1, -1, -1])


@pytest.mark.parametrize(("shape", "label"), [("wave", "ε = 0.4"), ("nu_wave", "ε = ?")])
def test_epsilon_is_hidden_only_where_it_is_part_of_the_answer(user, shape, label):
    user.document.open(example_scene(Recipe(shape)).with_hidden("width"), "A wave")
    user.settle()
    assert label in texts(user)


def test_a_field_shows_the_exponent_of_a_tiny_value(user, settings, loans):
    choose_kernel(user, "RBF")
    field = settings.fields["gamma"]
    assert gamma(user) < 1e-5 and float(field.text()) == approx(gamma(user), rel=1e-3)
    assert field.fontMetrics().horizontalAdvance(field.text()) < field.width()


def test_class_weights_stay_when_the_other_classifier_is_chosen(user, settings):
    user.fill(settings.C, "1")
    user.click(settings.variants.fold)
    user.fill(settings.variants.weights[0].field, "3")
    user.choose(settings.variants.type, "ν-SVC")
    assert np.array_equal(user.document.scene.problem().weights, [1, 1, 3, 3])


def test_the_heading_never_covers_the_first_row_of_the_table(user):
    table, heights = user.window.table, set()
    for height in (100, 300, 100):
        table.setFixedHeight(height)
        user.settle()
        heights.add(table.horizontalHeader().height())
        assert table.viewport().y() == table.horizontalHeader().geometry().bottom() + 1
    assert len(heights) == 2
