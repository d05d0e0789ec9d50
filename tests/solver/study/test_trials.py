import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene, with_fresh_test_points
from marginlab.solver.scene.recipes import SHAPES, Recipe
from marginlab.solver.study.trials import TrialRunner


def test_fat_lines_beat_the_perceptron_about_six_times_in_ten():
    scene = example_scene(Recipe("line", 100))
    found = TrialRunner(scene.data, scene.model, 300).advance()
    assert found.values("separable").all() and not found.values("training_error").any()
    assert 0.54 < found.wins_ties_losses[0] / 300 < 0.7
    assert 2.9 < found.mean_and_std("support_vectors")[0] <= 3


def test_trials_in_slices_are_the_trials_in_one_go():
    scene = example_scene(Recipe("three")).but(recipe=None)
    trials, found = TrialRunner(scene.data, scene.model, 5), None
    for _ in range(5):
        found = trials.advance(found, seconds=0)
    np.testing.assert_array_equal(found.trials, trials.advance().trials)
    assert len({trial.support_vectors for trial in found.trials}) > 1


def test_a_hard_margin_has_a_test_error_only_where_the_sample_is_separable():
    scene = example_scene(Recipe("overlapping", 12)).but(hard=True)
    found = TrialRunner(scene.data, scene.model, 40).advance()
    assert 0 < found.values("separable").sum() == len(found.values("test_error")) < 40


@pytest.mark.parametrize("shape", SHAPES)
def test_fresh_rows_are_new_and_only_test(shape):
    data = example_scene(Recipe(shape)).data
    more = with_fresh_test_points(data, 50)
    assert more.subset(more.rows_for(Use.TRAINING)).same_as(data)
    rows = more.X if more.targets is None else np.c_[more.X, more.targets]
    assert len(np.unique(rows, axis=0)) == 90
    with pytest.raises(InputError, match="Only an example"):
        with_fresh_test_points(data.standardized(), 50)
