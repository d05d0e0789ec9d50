"""Any features and classes, test sets, the variants and `tune`, judged by scikit-learn."""

import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

RNG = np.random.default_rng(4)
CODES = np.arange(90) % 3
X = (RNG.normal(size=(90, 4)) + 1.5 * np.eye(3, 4)[CODES]).round(3) * [1, 10, 100, 1]
NAMES = np.array(["ash", "elm", "oak"])[CODES]
TRAIN, TEST = slice(60), slice(60, None)


def write(path, rows, header="a,b,c,d,tree"):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


@pytest.fixture(autouse=True)
def files(tmp_path):
    write(tmp_path / "train.csv", np.c_[X, NAMES][TRAIN])
    write(tmp_path / "test.csv", np.c_[NAMES, X[:, ::-1]][TEST], "tree,d,c,b,a")


def svc(**settings):
    return make_pipeline(StandardScaler(), SVC(tol=1e-10, **settings))


def test_several_classes_with_a_test_file_and_a_point_to_classify(marginlab):
    options = ["train.csv", "--test", "test.csv", "--standardize", "--predict", "-1,2,300,0"]
    data = marginlab("solve", *options, "--json").json
    peer = svc(kernel="linear").fit(X[TRAIN], NAMES[TRAIN])
    wrong = peer.predict(X) != NAMES
    assert data["classes"] == ["ash", "elm", "oak"]
    for key, part in (("train", wrong[TRAIN]), ("test", wrong[TEST])):
        wanted = {"errors": part.sum(), "count": len(part), "accuracy": 1 - part.mean()}
        assert data[key] == approx(wanted)
    point = [-1, 2, 300, 0]
    assert data["predictions"] == [{"x": point, "class": peer.predict([point])[0]}]
    pairs = [(each["positive"], each["negative"]) for each in data["problems"]]
    assert pairs == [("ash", "elm"), ("ash", "oak"), ("elm", "oak")]
    assert np.array([each["w"] for each in data["problems"]]) == approx(peer[-1].coef_, abs=1e-4)
    text = marginlab("solve", *options).stdout
    assert f"{wrong[TEST].sum()} of 30" in text and "precision" in text


def test_weights_and_the_usual_gamma(marginlab):
    options = ["--positive", "oak", "--kernel", "rbf", "--gamma", "scale", "--standardize"]
    data = marginlab("solve", "train.csv", *options, "--class-weight", "balanced", "--json").json
    peer = svc(class_weight="balanced").fit(X[TRAIN], NAMES[TRAIN] == "oak")
    assert [p["f"] for p in data["points"]] == approx(peer.decision_function(X[TRAIN]), abs=1e-5)
    assert data["test"] is None
    oak, f = NAMES[TRAIN] == "oak", peer.decision_function(X[TRAIN])
    wanted = (
        *precision_recall_fscore_support(oak, f > 0, average="binary")[:3],
        roc_auc_score(oak, f),
    )
    assert [data["train"][key] for key in ("precision", "recall", "f1", "auc")] == approx(wanted)


def test_tune_standardises_inside_each_fold(marginlab):
    options = [
        "--C",
        "10,0.1",
        "--sigma",
        "1,2",
        "--kernel",
        "rbf",
        "--standardize",
        "--folds",
        "4",
    ]
    data = marginlab("tune", "train.csv", *options, "--json").json
    assert [(cell["C"], cell["gamma"]) for cell in data["grid"]] == [
        (C, gamma) for C in (10, 0.1) for gamma in (0.5, 0.125)
    ]
    folds = PredefinedSplit(data["folds"])
    for cell in data["grid"]:
        peer = svc(C=cell["C"], gamma=cell["gamma"])
        given = cross_val_predict(peer, X[TRAIN], NAMES[TRAIN], cv=folds)
        assert (cell["errors"], cell["count"]) == ((given != NAMES[TRAIN]).sum(), 60)
    assert data["best"] == min(data["grid"], key=lambda c: (c["errors"], c["C"], c["gamma"]))
    assert "Fewest errors: C = " in marginlab("tune", "train.csv", *options).stdout


def test_one_feature_is_not_padded(marginlab, tmp_path):
    write(tmp_path / "line.csv", [[1, -1], [2, -1], [3.5, -1], [4, 1], [5, 1]], "x,y")
    data = marginlab("solve", "line.csv", "--hard", "--predict", "3", "--exact", "--json").json
    assert (data["w"], data["points"][0]["x"]) == (approx([4]), [1])
    assert (data["exact"]["w"], data["predictions"][0]["f"]) == (["4"], approx(-3))
    marginlab("check", "line.csv", "--hard", "--line", "4,-15")
    marginlab("solve", "line.csv", "--kernel", "transform")
    left_out = marginlab("tune", "line.csv", "--hard", "--folds", "loo", "--json").json
    assert (left_out["best"]["errors"], left_out["folds"]) == (2, [1, 2, 3, 4, 5])


def test_the_variants(marginlab, tmp_path):
    write(tmp_path / "three.csv", [[1, 1, 1], [-1, 1, -1], [0, -1, -1]], "x1,x2,y")
    data = marginlab("solve", "three.csv", "--loss", "squared", "--json").json
    assert [*data["w"], data["b"]] == approx([4 / 5, 8 / 19, -9 / 19])
    write(tmp_path / "two.csv", [[1, 1, 1], [1, 0, -1]], "x1,x2,y")
    assert marginlab("solve", "two.csv", "--hard", "--no-bias", "--json").json["w"] == approx(
        [-1, 2]
    )
    assert "needs a bias" in marginlab("path", "two.csv", "--no-bias", status=2).stderr
    typed = ["--kernel", "custom", "--formula", "dist^2"]
    data = marginlab("solve", "two.csv", *typed, "--json", status=4).json
    assert (data["status"], data["eigenvalue"]) == ("not_convex", approx(-1))
    write(tmp_path / "x.csv", [[0, -1], [2**0.5, 1]], "x,y")
    phi = ["--hard", "--kernel", "transform", "--phi", "1; sqrt(2)x; x^2"]
    assert marginlab("solve", "x.csv", *phi, "--json").json["margin"] == approx(2**0.5)


def test_labels_in_a_second_file(marginlab, tmp_path):
    np.savetxt(tmp_path / "x.txt", X[TRAIN])
    (tmp_path / "y.txt").write_text("\n".join(NAMES[TRAIN]))
    apart = marginlab("solve", "x.txt", "--labels", "y.txt", "--json").json
    whole = marginlab("solve", "train.csv", "--json").json
    assert apart | {"columns": None} == whole | {"columns": None}


@pytest.mark.parametrize("extension", [".csv", ".marginlab"])
def test_an_export_carries_features_classes_test_rows_and_queries(extension, marginlab):
    options = ["--test", "test.csv", "--predict", "1,2,3,4"]
    marginlab("export", "train.csv", f"out{extension}", *options)
    again = marginlab("solve", f"out{extension}", "--json").json
    whole = marginlab("solve", "train.csv", *options, "--json").json
    assert again | {"columns": None} == whole | {"columns": None}


def test_a_sparse_test_file_may_lack_the_last_feature(marginlab, tmp_path):
    (tmp_path / "a.txt").write_text("+1 1:1 3:1\n-1 2:1\n")
    (tmp_path / "b.txt").write_text("+1 1:2\n+1 2:2\n")
    data = marginlab("solve", "a.txt", "--test", "b.txt", "--hard", "--json").json
    scores = {"accuracy": 1 / 2, "precision": 1, "recall": 1 / 2, "f1": 2 / 3, "auc": None}
    assert data["test"] == approx({"errors": 1, "count": 2} | scores)


@pytest.mark.parametrize(
    ("header", "tree", "options", "complaint"),
    [
        ("a,b,c,e,tree", "oak", [], "no column “d”"),
        ("a,b,c,d,tree", "fir", [], "has the class “fir”"),
        ("a,b,c,d,tree", "oak", ["--predict", "1,2"], "needs 4 values"),
        ("a,b,c,d,tree", "oak", ["--class-weight", "2,1"], "for two classes"),
    ],
)
def test_what_does_not_match_is_named(header, tree, options, complaint, marginlab, tmp_path):
    write(tmp_path / "other.csv", [[1.5, 2, 3, 4, tree], [2.5, 3, 4, 5, "elm"]], header)
    done = marginlab("solve", "train.csv", "--test", "other.csv", *options, status=2)
    assert complaint in done.stderr


def test_the_scikit_learn_script_runs_alone(marginlab, tmp_path):
    options = ["--test", "test.csv", "--standardize", "--kernel", "rbf", "--gamma", "scale"]
    marginlab("export", "train.csv", "lab.py", "--library", "sklearn", *options)
    wanted = marginlab("solve", "train.csv", *options, "--json").json["test"]["accuracy"]
    command = [sys.executable, "-I", "-W", "error", "lab.py"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert float(re.findall("accuracy: (.+)", output)[-1]) == approx(wanted)
    marginlab("export", "train.csv", "lab.csv", "--library", "sklearn", status=2)


def test_tune_gives_each_folds_errors_and_the_sigma_that_was_typed(marginlab):
    options = ["train.csv", "--kernel", "rbf", "--sigma", "30,300", "--folds", "4"]
    data = marginlab("tune", *options, "--json").json
    folds = PredefinedSplit(data["folds"])
    for cell, sigma in zip(data["grid"], (30, 300), strict=True):
        assert (cell["sigma"], cell["gamma"]) == (sigma, approx(1 / (2 * sigma**2)))
        peer = SVC(gamma=cell["gamma"], tol=1e-9)
        right = cross_val_score(peer, X[TRAIN], NAMES[TRAIN], cv=folds)
        assert cell["fold_scores"] == approx(15 * (1 - right))
    assert f"σ = {data['best']['sigma']:g}." in marginlab("tune", *options).stdout


def test_tune_scores_a_regression_by_its_mean_squared_error(marginlab):
    options = ["train.csv", "--type", "epsilon-svr", "--label", "a", "--features", "b,d"]
    options += ["--epsilon", "0.1,2", "--folds", "3", "--standardize"]
    data = marginlab("tune", *options, "--json").json
    for cell in data["grid"]:
        peer = make_pipeline(
            StandardScaler(), SVR(kernel="linear", epsilon=cell["epsilon"], tol=1e-9)
        )
        how = {"cv": PredefinedSplit(data["folds"]), "scoring": "neg_mean_squared_error"}
        losses = -cross_val_score(peer, X[TRAIN, 1::2], X[TRAIN, 0], **how)
        assert [*cell["fold_scores"], cell["mse"]] == approx([*losses, losses.mean()], rel=1e-5)
        assert "errors" not in cell
    assert data["best"] == min(data["grid"], key=lambda cell: cell["mse"])
    assert f"ε = {data['best']['epsilon']:g}." in marginlab("tune", *options).stdout


def test_tune_gives_the_largest_feasible_nu(marginlab):
    options = ["train.csv", "--type", "nu-svc", "--positive", "oak", "--folds", "2"]
    assert "2/3" in marginlab("tune", *options, "--nu", "0.8,0.9", status=2).stderr
    grid = marginlab("tune", *options, "--nu", "0.5,0.9", "--json").json["grid"]
    assert [(cell["nu"], cell["status"]) for cell in grid] == [
        (0.5, "optimal"),
        (0.9, "infeasible"),
    ]
