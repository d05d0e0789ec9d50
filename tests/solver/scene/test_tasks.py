"""The rows of each learning task: how they are stored, edited and saved."""

import numpy as np
import pytest

from marginlab.solver import InputError, solve
from marginlab.solver.files.scenefile import load_scene, save_scene
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.saved_boundaries import with_saved_boundary
from marginlab.solver.scene.scene import Scene
from marginlab.solver.tasks import NOVELTY, REGRESSION, TASKS
from marginlab.solver.text.result_rows import nu_bound_cells

X = [[0.0], [1.0], [2.0], [3.0]]
LABELS = {
    "c-svc": [-1, -1, 1, 1],
    "nu-svc": [-1, -1, 1, 1],
    "epsilon-svr": [-1, 0, 0.5, 1 / 3],
    "nu-svr": [-1, 0, 0.5, 1 / 3],
    "one-class": None,
}


def test_targets_of_minus_one_and_zero_train_like_any_other():
    scene = Scene.of(X, LABELS["nu-svr"], type="nu-svr").with_points([4.0], -1)
    assert scene.training.y.tolist() == [-1, 0, 0.5, 1 / 3, -1]


def test_a_typed_question_mark_makes_a_new_point_and_a_target_makes_it_train_again():
    scene, row = Scene.of(X, LABELS["nu-svr"], type="nu-svr"), np.array([1])
    scene = scene.but(data=scene.data.with_labels(row, scene.parse_label("?")))
    assert scene.training.rows.tolist() == [0, 2, 3]
    scene = scene.but(data=scene.data.with_labels(row, scene.parse_label("-1")))
    assert scene.training.y.tolist() == [-1, -1, 0.5, 1 / 3]


@pytest.mark.parametrize("target", [np.nan, np.inf, 1e13])
def test_a_target_must_be_finite(target):
    with pytest.raises(InputError):
        Data.of([[0.0]], [target], REGRESSION)


@pytest.mark.parametrize("kind", LABELS)
def test_every_kind_is_saved_and_opened(kind, tmp_path):
    scene = Scene.of(X, LABELS[kind], type=kind, epsilon=0.25, nu=0.75, target_name="price")
    data = scene.data.with_points([9.0], 1, Use.NEW_POINT).with_use(np.array([2]), Use.TEST)
    scene = with_saved_boundary(scene.but(data=data)).with_moved(np.array([0]), [0.5])
    save_scene(scene, tmp_path / "scene.marginlab")
    assert load_scene(tmp_path / "scene.marginlab").same_as(scene)


@pytest.mark.parametrize("task", TASKS.values(), ids=str)
def test_an_empty_scene_has_the_usual_kind_for_its_task(task):
    assert Scene.empty(task).model.task is task


def test_only_the_one_class_svm_takes_the_points_of_another_task():
    scene = Scene.of(X, LABELS["c-svc"], hard=True)
    assert scene.with_type("one-class").data.task is NOVELTY
    assert not scene.with_type("nu-svc").model.hard
    with pytest.raises(InputError):
        scene.with_type("epsilon-svr")


@pytest.mark.parametrize("distance", [0, 2])  # where the classes coincide, w = 0 and ρ = 0
def test_nu_lies_between_the_weighted_fractions(distance):
    y = np.array([1] * 3 + [-1] * 27)
    X = np.random.default_rng(0).normal(size=(30, 2)) + distance * (y > 0)[:, None]
    scene = Scene.of(X, y, type="nu-svc", nu=0.3, balanced=True)
    best = solve(scene.problem()).optimum
    low, _, _, _, high = (text for text, _ in nu_bound_cells(scene, best))
    of_each_class = [(best.alpha[y == sign] > 0).mean() for sign in (1, -1)]
    assert float(low) <= 0.3 <= float(high) == pytest.approx(np.mean(of_each_class), abs=5e-4)
