import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from marginlab.solver import InputError, Kernel
from marginlab.solver.learning.trained_model import TrainedModel, train
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.tasks import UNLABELLED


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_predictions_and_scores_are_those_of_scikit_learn(clouds, classes, d, balanced, scheme):
    # Six classes on one line mostly swamp some, and then SVC is no reference: see the next test.
    seed = 12 if (classes, d) == (6, 1) else classes + d
    data = clouds(seed, 90, d, classes, tested=200)
    model = Model(C=3, kernel=Kernel("rbf", gamma=0.4), balanced=balanced, multiclass=scheme)
    peer = SVC(C=3, gamma=0.4, tol=1e-9, class_weight="balanced" if balanced else None)
    peer = OneVsRestClassifier(peer) if scheme == "ovr" else peer
    given = peer.fit(data.X[:90], data.labels[:90]).predict(data.X)

    trained = train(data, model)
    assert trained.predict(data.X).classes.tolist() == given.tolist()
    assert np.array_equal(trained.is_wrong, given != data.labels)
    score, pair = trained.class_score(Use.TEST), (data.labels[90:], given[90:])
    assert np.array_equal(score.confusion, confusion_matrix(*pair))
    for ours, theirs in ((score.precision, precision_score), (score.recall, recall_score)):
        assert ours == approx(theirs(*pair, average=None, zero_division=np.nan), nan_ok=True)
    assert trained.class_score(Use.TRAINING).errors == (given != data.labels)[:90].sum()


def test_where_w_all_but_vanishes_the_duality_gap_is_closed(clouds):
    """Three rare classes have f within 1e-7 of −1. SVC keeps K in single precision, so its
    choice among them is rounding, and cannot be the reference. Weak duality is."""
    data = clouds(7, 90, 1, 6, tested=200).subset(np.arange(90))
    trained = train(data, Model(C=3, kernel=Kernel("rbf", gamma=0.4), multiclass="ovr"))
    K = np.exp(-0.4 * (data.X - data.X.T) ** 2)
    for optimum in trained.answers[:3]:
        alpha, y = optimum.alpha, optimum.problem.y
        scores = K @ (alpha * y)
        slack = np.maximum(0, 1 - y * (scores + optimum.b))
        assert optimum.norm < 1e-3
        assert 0 <= alpha.min() <= alpha.max() <= 3 and abs(alpha @ y) < 1e-12
        assert abs((alpha * y) @ scores + 3 * slack.sum() - alpha.sum()) < 1e-11


def test_a_point_on_the_boundary_is_an_error_in_either_class():
    data = Data.of([[0, 0], [0.2, 0.6]], [-1, 1]).with_points([[0.4, 0.2]] * 2, [0, 1], Use.TEST)
    trained = train(data, Model(hard=True))
    assert trained.predictions.f[:, 0].tolist() == [-1, 1, 0, 0]
    assert trained.predictions.is_tied.tolist() == [False, False, True, True]
    assert trained.class_score(Use.TEST).confusion.tolist() == [[0, 1], [1, 0]]


def test_tied_votes_are_marked_and_go_to_the_first_class():
    # Three blades of a pinwheel leave a triangle in the middle, where each class wins one pair.
    turns = np.exp(2j * np.pi * np.arange(3) / 3)
    z = np.outer(turns, [1, 3 + 4j]).ravel()
    data = Data(np.c_[z.real, z.imag], [0, 0, 1, 1, 2, 2], [0] * 6, classes=("a", "b", "c"))
    trained = train(data, Model(hard=True))
    middle = trained.predict_from_f(np.array([[-1.0, 1, -1], [1, 1, 1], [-1, -1, -1]]))
    assert middle.votes.tolist() == [[1, 1, 1], [2, 1, 0], [0, 1, 2]]
    assert (middle.classes.tolist(), middle.is_tied.tolist()) == ([0, 0, 2], [True, False, False])
    centre = trained.predict(np.zeros((1, 2)))
    assert (centre.classes[0], centre.is_tied[0]) == (0, True)


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_a_class_without_points_is_never_given(scheme):
    data = Data([[0, 0], [2, 0]], [1, 2], [0, 0], classes=("a", "b", "c"))
    trained = train(data, Model(hard=True, multiclass=scheme))
    assert trained.status == "optimal"
    assert trained.predict(np.array([[-5.0, 1], [1, 0], [5, 1]])).classes.tolist() == [1, 1, 2]


def test_one_question_of_many_classes_leaves_the_others_out(clouds):
    data = clouds(1, classes=4, tested=40).with_points([0, 0], UNLABELLED, Use.NEW_POINT)
    pair = train(data, Model(class_pair=ClassPair(3, 1)))
    assert pair.classes == ("b", "d")
    assert pair.class_score(Use.TEST).count == np.isin(data.labels[60:], [1, 3]).sum()
    assert pair.class_score(Use.TRAINING).errors == pair.answers[0].errors
    assert not pair.is_wrong[~np.isin(data.labels, [1, 3])].any()
    rest = train(data, Model(class_pair=ClassPair(3, None)))
    assert (rest.classes, rest.class_score(Use.TEST).count) == (("the rest", "d"), 40)


def test_the_status_is_that_of_the_first_problem_to_fail(clouds):
    assert train(clouds(0, classes=3), Model(hard=True)).status == "not_separable"
    assert train(Data.of([[0, 0]], [1]), Model()).status == "needs_both_classes"
    with pytest.raises(InputError, match="50"):
        Model().class_pairs(51)


@pytest.mark.parametrize("classes", [2, 4])
def test_after_an_edit_of_test_points_only_those_are_predicted_again(clouds, classes, monkeypatch):
    data = clouds(1, 60, 2, classes, tested=30)
    trained = train(data, Model(kernel=Kernel("rbf")))
    assert len(trained.predictions.f) == 90
    edits = [
        (data.with_moved(np.array([70]), [[0.5, 0.5]]), 1),
        (data.without_rows(np.array([70])), 0),
        (data.subset(np.r_[:90, 3]).with_use(np.array([90]), Use.TEST), 1),
    ]
    asked, f_at = [], TrainedModel._f_at
    monkeypatch.setattr(TrainedModel, "_f_at", lambda m, X: asked.append(len(X)) or f_at(m, X))
    for edited, count in edits:
        f = trained.with_data(edited).predictions.f
        assert asked[-1] == count
        assert f == approx(train(edited, trained.model).predictions.f, abs=1e-9)
