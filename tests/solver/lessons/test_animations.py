import numpy as np
import pytest

from marginlab.solver import InputError, Kernel
from marginlab.solver.basics.progress import progress_listener
from marginlab.solver.lessons.animations import MAX_FRAMES, check_animation, gif_frames
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from tests.solver.study.test_every_kind import scene_of
from tests.truth import Truth


@pytest.mark.parametrize(("what", "kernel"), [("C", "linear"), ("gamma", "rbf")])
def test_each_still_of_a_sweep_is_the_optimum_for_the_value_in_its_title(what, kernel):
    heard, scene = [], example_scene(Recipe("moons", 12)).but(kernel=Kernel(kernel))
    with progress_listener(heard.append):
        made = gif_frames(scene, what)
    assert {(each.done, each.total) for each in heard} == {
        (n + 1, len(made)) for n in range(len(made))
    }
    for still in made:
        value = float(still.title.split()[2].rstrip(":"))
        meant = scene.with_C(value) if what == "C" else scene.but(kernel=Kernel("rbf", gamma=value))
        optimum = still.solutions[scene.class_pair].optimum
        assert optimum.dual_objective == pytest.approx(Truth(meant).D, rel=1e-8)


def test_only_the_last_still_of_a_solver_is_called_certified_or_shows_the_answer():
    *steps, finish = gif_frames(
        example_scene(Recipe("moons", 60)).but(method="smo").with_C(100), "solver"
    )
    assert (
        len(steps) == MAX_FRAMES - 1
        and (np.diff([s.step.score.objective for s in steps]) >= 0).all()
    )
    assert all("not certified" in s.title and not s.scene.display.shows("boundary") for s in steps)
    assert finish.step is None and finish.scene.display.shows("boundary")


def test_a_solver_with_no_optimum_has_no_steps_to_show():
    scene = four_points().but(X=np.array([[0.0, 0], [2, 2], [2, 0], [0, 2]]))
    with pytest.raises(InputError, match="not separable"):
        gif_frames(scene, "solver")


@pytest.mark.parametrize(
    ("kind", "possible"),
    [("nu-svc", {"gamma", "lift"}), ("epsilon-svr", {"C", "gamma"}), ("one-class", {"gamma"})],
)
def test_an_animation_is_made_or_refused_for_each_kind_of_svm(kind, possible):
    scene = scene_of(kind, "rbf")
    for what in ("C", "gamma", "solver", "lift"):
        if what in possible:
            check_animation(scene, what, (320, 240))
            assert len(gif_frames(scene, what)) > 1
        else:
            with pytest.raises(InputError):
                check_animation(scene, what, (320, 240))
