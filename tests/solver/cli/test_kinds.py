"""The commands for each kind of SVM, on cases that are small enough to work by hand."""

import csv
import io

import numpy as np
import pytest
from sklearn.svm import SVC

from marginlab.solver.text.status_messages import NOT_PROVED

FILES = {
    "tube.csv": "x,target\n0,1\n1,1.5\n2,1.25\n3,2\n4,1.5\n",
    "no_free.csv": "x,target\n0,0\n1,2\n2,1\n3,5\n",
    "limit.csv": "x1,x2,label\n0,0,-1\n1,0,-1\n0,1,-1\n1,1,-1\n-1,0,-1\n0,-1,-1\n3,2,1\n3,4,1\n",
    "overlap.csv": "x,label\n0,-1\n1,-1\n2,-1\n4,-1\n3,1\n5,1\n6,1\n7,1\n",
    "cloud.csv": "x1,x2\n1,3\n3,1\n1,1\n3,3\n4,4\n2,5\n",
}
NO_FREE = ("no_free.csv", "--type", "epsilon-svr", "--C", "1/8", "--epsilon", "1/4")
CLOUD = ("cloud.csv", "--type", "one-class", "--nu")


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def column(found, key):
    return [point[key] for point in found["points"]]


def test_epsilon_svr_with_no_free_support_vector(marginlab):
    found = marginlab("solve", *NO_FREE, "--predict", "4", "--json").json
    assert (found["type"], found["epsilon"], found["margin"]) == ("epsilon-svr", 0.25, None)
    assert [*found["w"], *found["b_range"]] == pytest.approx([1 / 4, 3 / 4, 3 / 2])
    assert found["primal_objective"] == pytest.approx(19 / 32)
    assert column(found, "y") == [0, 2, 1, 5]
    assert column(found, "alpha") == [0, 1 / 8, 0, 1 / 8]
    assert column(found, "alpha_star") == [1 / 8, 0, 1 / 8, 0]
    assert column(found, "xi_star") == pytest.approx([7 / 8, 0, 3 / 8, 0])
    assert found["train"]["mae"] == pytest.approx(11 / 8) and found["test"] is None
    assert found["predictions"][0]["y"] == pytest.approx(17 / 8)
    assert "[3/4, 3/2]" in marginlab("solve", *NO_FREE, "--fractions").stdout


def test_a_tube_that_holds_every_point(marginlab):
    found = marginlab("solve", "tube.csv", "--type", "epsilon-svr", "--epsilon", "1", "--json").json
    assert (found["w"], found["b_range"], any(column(found, "support"))) == ([0], [1, 2], False)


def test_nu_svc_and_its_limits(marginlab):
    refused = marginlab("solve", "limit.csv", "--type", "nu-svc", "--nu", "0.6", status=2)
    assert "0.5" in refused.stderr
    assert "[27/16, ∞)" in marginlab("solve", "limit.csv", "--type", "nu-svc", "--fractions").stdout
    solve = ("solve", "overlap.csv", "--type", "nu-svc", "--json", "--nu")
    found = marginlab(*solve, "0.4").json
    assert [*found["w"], found["b"], found["equivalent_C"]] == pytest.approx([2 / 3, -7 / 3, 5 / 6])
    found = marginlab(*solve, "0.3").json
    assert (found["w"], found["equivalent_C"]) == ([0], None)


def test_one_class_has_no_outlier_on_its_boundary(marginlab):
    asked = ("--predict", "2,2", "--predict", "0,0")
    found = marginlab("solve", *CLOUD, "1/4", *asked, "--json").json
    assert column(found, "alpha") == pytest.approx([1 / 4, 1 / 4, 1, 0, 0, 0])
    assert found["train"] == {"count": 6, "outliers": 1}
    assert [each["y"] for each in found["predictions"]] == [1, -1]
    assert marginlab("solve", *CLOUD, "1", "--json").json["b_range"] == [None, pytest.approx(-124)]


@pytest.mark.parametrize("problem", [NO_FREE, (*CLOUD, "1/4")])
def test_an_exported_table_opens_as_the_same_problem(marginlab, problem):
    first = marginlab("solve", *problem, "--json").json
    for name in ("out.csv", "out.tex", "out.marginlab"):
        marginlab("export", problem[0], name, *problem[1:])
    assert marginlab("solve", "out.csv", *problem[1:], "--json").json["points"] == first["points"]
    assert marginlab("solve", "out.marginlab", "--json").json["points"] == first["points"]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_kernel_that_is_not_convex_gives_libsvms_answer_and_says_so(marginlab, tmp_path, classes):
    labels = np.arange(30) % classes
    X = (np.random.default_rng(1).normal(size=(30, 2)) + labels[:, None]).round(2)
    np.savetxt(tmp_path / "in.csv", np.c_[X, labels], "%g", ",", header="a,b,label", comments="")
    options = ("--kernel", "sigmoid", "--gamma", "0.05", "--coef0", "0")
    judge = SVC(kernel="sigmoid", gamma=0.05, tol=1e-9).fit(X, labels)
    found = marginlab("solve", "in.csv", *options, "--json", status=4).json
    assert found["status"] == "not_convex" and found.get("primal_objective") is None
    assert found["train"]["accuracy"] == pytest.approx(judge.score(X, labels))
    assert NOT_PROVED in marginlab("solve", "in.csv", *options, status=4).stdout
    done = marginlab("predict", "in.csv", "in.csv", *options, status=4)
    predicted = [int(row["predicted"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    assert NOT_PROVED in done.stderr and predicted == judge.predict(X).tolist()


def test_a_kind_takes_the_variants_that_it_lists(marginlab, tmp_path):
    (tmp_path / "a.csv").write_text("x,target\n0,0\n1,2\n2,1\n3,5\n")
    svr = ("a.csv", "--type", "epsilon-svr", "--epsilon", "0", "--loss", "squared", "--no-bias")
    # With ε = 0 this is ridge regression: w = Σxt / (Σx² + 1/(2C)).
    assert marginlab("solve", *svr, "--json").json["w"] == pytest.approx([19 / 14.5])
    marginlab("export", svr[0], "a.py", *svr[1:], "--library", "sklearn", status=2)
    for refused in (["nu-svr", "--no-bias"], ["epsilon-svr", "--class-weight", "balanced"]):
        marginlab("solve", "a.csv", "--type", *refused, status=2)
