"""Files that can be solved for the wrong data with no sign of it, and `predict`."""

import csv
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from marginlab.solver.files.scenefile import load_scene, save_scene

FOLDER = Path(__file__).parents[2] / "fixtures/cases/reading"


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def solved(marginlab):
    return lambda words: marginlab("solve", *words.split(), "--json").json


@pytest.fixture
def predicted(marginlab, tmp_path):
    def predicted(new, *words):
        (tmp_path / "new.csv").write_text(new, "utf-8")
        done = marginlab("predict", words[0], "new.csv", *words[1:])
        return list(csv.reader(io.StringIO(done.stdout)))

    return predicted


@pytest.mark.parametrize(
    ("words", "use", "errors", "count"),
    [
        ("dropped.csv", "train", 0, 60),
        ("id_feature.csv", "train", 26, 60),
        ("hash2.csv", "train", 0, 5),
        ("notes_sheet_first.xlsx --sheet Data", "train", 0, 6),
        ("notes_sheet_first.xlsx --sheet 2", "train", 0, 6),
        ("yx.csv --test yxt.csv", "test", 0, 4),
        ("dup_names.csv --test dup_names.csv", "test", 0, 4),
    ],
)
def test_errors(words, use, errors, count, solved):
    score = solved(words)[use]
    assert (score["errors"], score["count"]) == (errors, count)


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("x_with_yval.mat", ["variables X,", "yval"]),
        ("xtrain_with_ytest.npz", ["variables X_train,", "y_test"]),
        ("label_among_words.csv", ["Survived", "Sex", "Embarked"]),
        ("notes_sheet_first.xlsx", ["“About”", "“Data”", "--sheet"]),
        ("precomputed.svm", ["precomputed kernel"]),
        ("multilabel.svm", ["several labels"]),
        ("tr.csv --encoding klingon", ["“klingon”"]),
        ("tr.csv --sheet 1", ["not a workbook"]),
        ("tr.csv --test te_unl.csv", ["no labels"]),
        ("tr.csv --test tr.csv --test-size 0.5", ["--test-size"]),
        ("tr.csv --class-weight 7=2", ["no class “7”"]),
    ],
)
def test_what_is_in_doubt_is_named(words, parts, marginlab):
    message = marginlab("solve", *words.split(), status=2).stderr
    assert [part for part in parts if part not in message] == []


def test_labels_go_with_their_own_ids_and_arrays(solved, marginlab, tmp_path):
    points = solved("id_points.csv --labels id_labels.csv")["points"]
    assert [point["y"] for point in points] == [1, 1, -1, -1]
    (tmp_path / "other.csv").write_text("id,label\n1,0\n2,1\n3,0\n9,1\n")
    assert "“4”" in marginlab("solve", "id_points.csv", "--labels", "other.csv", status=2).stderr
    assert solved("onehot.mat")["test"]["count"] == 75


def test_constant_columns_are_features(solved):
    data = solved("ones_column.csv --no-bias --C 10")
    assert (data["w"], data["train"]["errors"]) == (approx([-4, 1, 1]), 1)
    b = solved("constant_column.csv --kernel rbf --gamma scale")["b"]
    assert b == approx(-0.00087, abs=5e-6)
    data = solved(
        "near_constant.csv --standardize --kernel rbf --gamma 0.5 --predict 3,3,0.3000001"
    )
    assert data["predictions"][0]["f"] == approx(1.377, abs=5e-4)


@pytest.mark.parametrize(
    ("words", "test"), [("nh.csv --features 2,1", "nh.csv"), ("z.svm", "zt.svm")]
)
def test_a_saved_scene_reads_a_test_file_as_it_read_its_own(words, test, marginlab, solved):
    file, *options = words.split()
    marginlab("export", file, "s.marginlab", *options)
    assert solved(f"s.marginlab --test {test}")["test"]["errors"] == 0


def test_a_test_file_has_the_training_files_number_style(marginlab, tmp_path):
    marginlab("export", "thou5.tsv", "out.csv", "--test", "thou5t.tsv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[1:3] for row in rows[-2:]] == [["1.234", "2.125"], ["3.456", "1.5"]]


def test_the_json_says_how_the_file_was_read(solved):
    data = solved("label_among_words.csv --label Survived --features Age,Fare --standardize")
    roles = {column["name"]: column["role"] for column in data["columns"]}
    assert list(roles.values()) == [
        "id",
        "label",
        "unused",
        "unused",
        "unused",
        "feature",
        "unused",
        "feature",
        "unused",
    ]
    X = np.loadtxt(
        FOLDER / "label_among_words.csv", delimiter=",", quotechar='"', usecols=(5, 7), skiprows=1
    )
    assert data["scaling"] == {"mean": approx(X.mean(axis=0)), "std": approx(X.std(axis=0))}


def test_a_held_out_test_set_leaves_no_trace_in_the_scaling(solved):
    first, second = (solved(f"dropped.csv --standardize --test-size 1/4 --seed {n}") for n in "12")
    X = np.array([point["x"] for point in first["points"]])
    assert (first["test"]["count"], X.mean(axis=0), X.std(axis=0)) == (15, approx(0), approx(1))
    assert first["scaling"] != second["scaling"]


def test_the_text_gives_the_hyperplane_in_the_files_units(marginlab, solved):
    data = solved("sq.csv --standardize --predict 51,21")
    w = np.divide(data["w"], data["scaling"]["std"])
    b = data["b"] - w @ data["scaling"]["mean"]
    assert w @ [51, 21] + b == approx(data["predictions"][0]["f"]) == approx(-0.2991, abs=5e-5)
    text = marginlab("solve", "sq.csv", "--standardize").stdout.replace("−", "-")
    printed = [float(word) for word in re.findall(r"-?\d+\.\d+", text)]
    for number in (*w, b, *data["scaling"]["mean"], *data["scaling"]["std"]):
        assert approx(number, abs=5e-5) in printed


@pytest.mark.parametrize(
    ("name", "weights"), [("imb3.csv", {0: 1, 1: 3, 2: 5}), ("sq.csv", {-1: 4})]
)
def test_weights_by_name_are_as_in_scikit_learn(name, weights, solved):
    table = np.loadtxt(FOLDER / name, delimiter=",", skiprows=1)
    peer = SVC(kernel="linear", C=0.1, tol=1e-10, class_weight=weights).fit(
        table[:, :2], table[:, 2]
    )
    typed = ",".join(f"{key}={value}" for key, value in weights.items())
    data = solved(f"{name} --C 0.1 --class-weight {typed}")
    assert np.array([each["w"] for each in data.get("problems", [data])]) == approx(
        peer.coef_, abs=1e-4
    )


def test_predict_keeps_each_rows_place_and_columns(predicted):
    new = (
        "note,wid,len\nfirst,0.5,0\nword,x,1\n,,\nlong,1,2,3\n=1+1,4,4\nhuge,1e99,0\nshort,1\n,,\n"
    )
    heading, *rows = predicted(new, "tr.csv")
    assert heading == ["note", "wid", "len", "predicted", "f"]
    assert [row[0] for row in rows] == ["first", "word", "", "long", "'=1+1", "huge", "short", ""]
    assert [row[3] for row in rows] == ["0", "", "", "", "1", "", "", ""]
    assert [float(row[4]) > 0 for row in rows if row[4]] == [False, True]


def test_predict_for_other_tasks_and_several_classes(predicted):
    assert predicted("f2,f1\n0,0\n", "imb3.csv")[0] == ["f2", "f1", "predicted"]
    rows = predicted(
        "len\n0\n4\n", "tr.csv", "--type", "epsilon-svr", "--features", "len", "--label", "wid"
    )
    assert float(rows[1][1]) < float(rows[2][1])
    rows = predicted(
        "3,3\n90,90\n", "tr.csv", "--type", "one-class", "--kernel", "rbf", "--gamma", "0.01"
    )
    assert [row[2] for row in rows] == ["predicted", "1", "-1"]
    rows = predicted("len,wid\n0,0\n4,4\n", "tr.csv", "--probability")
    assert 0 < float(rows[1][-1]) < 0.5 < float(rows[2][-1]) < 1


def test_a_table_is_exported_in_the_files_units_and_poses_the_same_problem(marginlab, solved):
    marginlab("export", "sq.csv", "out.csv", "--standardize")
    first, again = (
        solved(f"{name} --standardize --test out.csv") for name in ("sq.csv", "out.csv")
    )
    assert first["points"] == again["points"] and first["scaling"] == again["scaling"]
    assert first["test"] == first["train"]


def test_an_exported_table_is_a_test_file_after_its_axes_swap_names(marginlab, solved, tmp_path):
    marginlab("export", "yx.csv", "s.marginlab")
    scene = load_scene(tmp_path / "s.marginlab")
    save_scene(scene.but(features=scene.data.features[::-1]), tmp_path / "s.marginlab")
    marginlab("export", "s.marginlab", "out.csv")
    assert solved("s.marginlab --test out.csv")["test"]["errors"] == 0


def test_the_positive_class_of_an_exported_table_can_be_chosen(marginlab, solved):
    marginlab("export", "tr.csv", "out.csv")
    first, turned = solved("out.csv"), solved("out.csv --positive 0")
    assert turned["w"] == approx(-np.array(first["w"]))


def test_an_id_is_no_feature_where_columns_go_by_position(predicted, tmp_path):
    (tmp_path / "a.csv").write_text("0,0,-1\n2,0,1\n")
    assert [row[3] for row in predicted("id,a,b\n7,0,0\n8,2,0\n", "a.csv")[1:]] == ["-1", "1"]


def test_a_class_is_predicted_as_the_file_writes_it(predicted, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n0,0,-1.0\n2,0,+1\n")
    assert [row[2] for row in predicted("a,b\n0,0\n2,0\n", "a.csv")[1:]] == ["-1.0", "+1"]
