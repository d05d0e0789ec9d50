import numpy as np
from numpy.testing import assert_array_equal
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from marginlab.solver import Kernel
from marginlab.solver.scene.data import Recipe, Use
from marginlab.solver.scene.examples import example
from marginlab.solver.scene.scene import Scene
from tests.gui.tabs.reading import cells, on_cell, on_line, opened, reason

MOONS = example(Recipe("moons"), Kernel("rbf")).but(C=10)


def visited(user, scene, view="fresh"):
    user.document.open(scene, "Test")
    return opened(user, "generalisation", view)


def counts(sheet):
    """Each line's errors, as (part, whole)."""
    texts = (line.cells[1].replace(",", "") for line in sheet.lines)
    return [tuple(map(int, text.split(" of "))) for text in texts]


def matrix(tab):
    return [[int(cell.text) for cell in row] for row in tab.confusion.matrix.table.cells]


def test_fresh_points_are_shown_with_their_errors_marked(user):
    tab = visited(user, MOONS.but(kernel=Kernel()))
    optimum, tests = user.document.optimum, tab.plot.points.data
    wrong = (tests.X @ optimum.w + optimum.b > 0) != tests.labels
    assert counts(tab.confusion.errors) == [(optimum.errors, 40), (wrong.sum(), 1000)]
    assert_array_equal(tab.points.result, wrong)
    user.click(tab.again)
    assert not np.array_equal(tab.plot.points.data.X, tests.X)


def test_a_large_gamma_overfits(user):
    errors = visited(user, MOONS).confusion.errors
    smooth = counts(errors)
    user.fill(user.window.side.settings.parameters["gamma"], "300")
    training, test = counts(errors)
    assert training == (0, 40)
    assert test[0] > smooth[1][0] + 100


def test_clearing_an_example_forgets_its_generator(user):
    tab = visited(user, MOONS)
    user.menu("points.clear")
    user.click((0, 0))
    assert "Only an example" in reason(tab)


def test_a_share_is_held_out(user):
    tab = visited(user, MOONS.but(recipe=None), "held_out")
    assert [whole for _, whole in counts(tab.confusion.errors)] == [28, 12]
    user.fill(tab.share, "50")
    assert [whole for _, whole in counts(tab.confusion.errors)] == [20, 20]
    unseen = set(map(tuple, tab.plot.points.data.X))
    assert unseen < set(map(tuple, MOONS.data.X))
    assert unseen.isdisjoint(map(tuple, tab.plot.boundary.vectors))


def test_a_split_gives_the_confusion_precision_and_recall_of_scikit_learn(user):
    tab = visited(user, example(Recipe("three", 90, noise=0.8)), "own")
    user.fill(tab.kept, "60")
    user.click(tab.split)
    data = user.document.scene.data
    trained, tests = data.rows_for(Use.TRAINING), data.rows_for(Use.TEST)
    assert (len(trained), len(tests)) == (60, 30)
    peer = SVC(kernel="linear", tol=1e-9).fit(data.X[trained], data.labels[trained])
    truth, given = data.labels[tests], peer.predict(data.X[tests])
    assert matrix(tab) == confusion_matrix(truth, given).tolist()
    shares = [score(truth, given, average=None)[1] for score in (precision_score, recall_score)]
    assert cells(tab.confusion.classes)["B"] == [f"{share:.1%}" for share in shares]

    row = np.flatnonzero(truth != given)[0]
    user.click(on_cell(user, tab.confusion.matrix, truth[row], given[row]))
    alike = (truth == truth[row]) & (given == given[row])
    assert_array_equal(user.document.selection, tests[alike])
    user.click(on_line(user, tab.confusion.errors, 0))
    assert np.sum(matrix(tab)) == 60
    user.keys("Ctrl+Z")
    assert [whole for _, whole in counts(tab.confusion.errors)] == [90]


def test_the_exact_leave_one_out_error_stands_beside_its_bound(user):
    scene = example(Recipe("overlapping"))
    tab, X, labels = visited(user, scene, "loo"), scene.data.X, scene.data.labels
    given = cross_val_predict(SVC(kernel="linear", tol=1e-9), X, labels, cv=LeaveOneOut())
    wrong, optimum = np.flatnonzero(given != labels), user.document.optimum
    wanted = optimum.errors, len(wrong), optimum.support.sum()
    assert counts(tab.errors) == [(count, 40) for count in wanted]
    user.click(on_line(user, tab.missed, 1))
    assert user.document.selection.tolist() == [wrong[0]]


def test_the_quiz_on_a_number_line(user):
    scene = Scene.of([[1], [2], [3.5], [4], [5]], [-1, -1, -1, 1, 1], hard=True)
    assert cells(visited(user, scene, "loo").errors)["Leave-one-out error"] == ["2 of 5", "40.0%"]


def test_it_says_why_there_is_nothing_to_test(user):
    linear = MOONS.but(kernel=Kernel())
    for scene, views, words in (
        (linear.but(hard=True), ("own", "fresh", "held_out", "loo"), "not separable"),
        (linear.with_overlay("own_line", True), ("own", "fresh", "held_out", "loo"), "hidden"),
        (linear.but(data=linear.data.subset([0, 1, 2])), ("held_out",), "two of each class"),
    ):
        for view in views:
            assert words in reason(visited(user, scene, view)).lower(), view
