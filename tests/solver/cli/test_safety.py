"""No command loses a file, or gives a verdict that the numbers do not support."""

import pytest
from sklearn.datasets import load_svmlight_file

from marginlab.solver.basics.conversions import ZERO_C_MESSAGE
from marginlab.solver.cli.arguments import parse

SQUARE = "0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n"


@pytest.mark.parametrize(
    "words",
    [
        "export a.csv b.csv --test b.csv",
        "export x.txt y.csv --labels y.csv",
        "export a.csv y.csv --test x.txt --test-labels y.csv",
        "export s.marginlab s.marginlab --C 2",
        "export a.csv mine-key.tex --worked --test mine-key.tex",
        "export a.csv mine.libsvm --test b.csv",
        "worksheet mine.tex",
    ],
)
def test_inputs_and_files_that_were_not_named_are_kept(words, marginlab, tmp_path):
    files = dict.fromkeys(["a.csv", "b.csv", "mine-key.tex", "mine-test.libsvm"], SQUARE)
    files |= {"x.txt": "0 0\n2 2\n2 0\n", "y.csv": "0\n0\n1\n"}
    files |= {"s.marginlab": '{"points": [[0, 0, -1], [1, 1, 1]]}'}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "another name" in marginlab(*words.split(), status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("extension", [".tex", ".pdf"])
def test_a_worksheet_replaces_its_own_key(extension, marginlab, tmp_path):
    keys = set()
    for seed in (1, 2):
        marginlab("worksheet", f"sheet{extension}", "--seed", seed)
        keys.add((tmp_path / f"sheet-key{extension}").read_bytes())
    assert len(keys) == 2


@pytest.mark.parametrize("classes", [(0, 1, 2), (7, 3, 3), (0, 1, 1)])
def test_libsvm_files_keep_the_classes_and_the_test_rows(classes, marginlab, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,label\n0,0,{}\n1,5,{}\n5,1,{}\n".format(*classes))
    for _ in range(2):
        marginlab("export", "a.csv", "out.libsvm", "--test", "a.csv")
    for name in ("out.libsvm", "out-test.libsvm"):
        X, y = load_svmlight_file(tmp_path / name)
        assert (X.toarray().tolist(), tuple(y)) == ([[0, 0], [1, 5], [5, 1]], classes)


@pytest.mark.parametrize(("more", "key"), [("", "y"), ("9,9,2\n", "class")])
def test_a_point_with_no_f_has_no_class(more, key, marginlab, tmp_path):
    (tmp_path / "a.csv").write_text(SQUARE + more)
    options = ["--kernel", "transform", "--phi", "sqrt(x1); x2", "--predict", "-1,0"]
    options += ["--label", "3"]
    assert marginlab("solve", "a.csv", *options, "--json").json["predictions"][0][key] is None


def test_a_point_on_the_boundary_has_no_class(marginlab, tmp_path):
    (tmp_path / "a.csv").write_text(SQUARE)
    data = marginlab("solve", "a.csv", "--hard", "--predict", "1,0", "--json").json
    assert data["predictions"] == [{"x": [1, 0], "f": 0, "y": None}]


def test_every_numeric_option_takes_a_power():
    words = "solve a --C 2^-5 --gamma 2^-3 --coef0 -2^2 --degree 2^1"
    args = parse(words.split())
    assert (args.C, args.gamma, args.coef0, args.degree) == (1 / 32, 1 / 8, -4, 2)
    args = parse(["tune", "a", "--C", "2^-5,2^3", "--folds", "2^2", "--seed", "10^2"])
    assert (args.tried_C, args.folds, args.seed) == ((1 / 32, 8), 4, 100)


@pytest.mark.parametrize("words", ["solve a --C 0", "export a b --C 0.0", "tune a --C 1,0"])
def test_c_of_0_is_explained_as_in_the_window(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(words.split())
    assert ZERO_C_MESSAGE in capsys.readouterr().err
