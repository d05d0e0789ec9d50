import numpy as np
from numpy.testing import assert_array_equal

from marginlab.solver import Kernel
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import example

MOONS = example(Recipe("moons"), Kernel("rbf")).but(C=10)


def opened(user, scene):
    user.document.open(scene, "Test")
    user.keys("Alt+8")
    return user.window.study.pages["generalisation"]


def counts(page):
    """Training error, test error and the bound, each as (part, whole)."""
    texts = (line.cells[1].replace(",", "") for line in page.errors.lines)
    return [tuple(map(int, text.split("/"))) for text in texts]


def test_fresh_points_are_shown_with_their_errors_marked(user):
    page = opened(user, MOONS.but(kernel=Kernel()))
    optimum, tests = user.document.optimum, page.plot.points
    wrong = np.sign(tests.data.X @ optimum.w + optimum.b) != tests.training.y
    assert counts(page) == [(optimum.errors, 40), (wrong.sum(), 1000), (optimum.support.sum(), 40)]
    assert_array_equal(page.crosses.X, tests.data.X[wrong])
    user.click(page.again)
    assert not np.array_equal(page.plot.points.data.X, tests.data.X)


def test_a_large_gamma_overfits(user):
    page = opened(user, MOONS)
    smooth = counts(page)
    user.fill(user.window.side.settings.parameters["gamma"], "300")
    training, test, bound = counts(page)
    assert training == (0, 40)
    assert test[0] > smooth[1][0] + 100
    assert bound[0] > 2 * smooth[2][0]


def test_clearing_an_example_forgets_its_generator(user):
    page = opened(user, MOONS)
    user.menu("Edit", "Clear")
    for point in ((0, 0), (1, 0.5)):
        user.click(point)
    user.keys("N")
    for point in ((-1, 0.5), (-1, -0.5)):
        user.click(point)
    assert len(user.document.scene.data) == 4 and not page.source.buttons["fresh"].isEnabled()


def test_without_a_generator_a_share_is_held_out(user):
    page = opened(user, MOONS.but(recipe=None))
    assert not page.source.buttons["fresh"].isEnabled()
    assert [whole for _, whole in counts(page)] == [28, 12, 28]
    user.fill(page.share, "50")
    assert [whole for _, whole in counts(page)] == [20, 20, 20]
    unseen = set(map(tuple, page.plot.points.data.X))
    assert unseen < set(map(tuple, MOONS.data.X))
    assert unseen.isdisjoint(map(tuple, page.plot.boundary.vectors))


def test_an_example_can_hold_out_too(user):
    page = opened(user, MOONS)
    user.click(page.source.buttons["held_out"])
    assert (user.window.study.view, counts(page)[1][1]) == ("held_out", 12)


def test_it_says_why_there_is_nothing_to_test(user):
    linear = MOONS.but(kernel=Kernel())
    for scene, reason in (
        (linear.but(hard=True), "Not separable"),
        (linear.with_overlay("own_line", True), "hidden"),
        (linear.but(data=linear.data.subset([0, 1, 2]), recipe=None), "two of each class"),
    ):
        page = opened(user, scene)
        assert reason in page.section.reason.text()
        assert not page.errors.isVisible()
