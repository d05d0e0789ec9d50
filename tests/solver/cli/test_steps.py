import json
from itertools import islice

import numpy as np
import pytest
from pytest import approx

from tests.solver.study.by_hand import primal_steps

FOUR = "x1,x2,label\n0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n"


def write_table(path, count, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 3)).round(3)
    y = np.where(X @ [1, -2, 0.5] + rng.normal(size=count) > 0.3, 1, -1)
    np.savetxt(path, np.column_stack([X, y]), "%g", ",", header="a,b,c,label", comments="")
    return X, y


@pytest.fixture
def steps(marginlab, tmp_path):
    (tmp_path / "four.csv").write_text(FOUR)
    return lambda *words: json.loads(marginlab("steps", *words, "--json").stdout)


def test_the_perceptron_on_four_points_is_the_run_by_hand(steps):
    found = steps("four.csv", "--algorithm", "perceptron")
    assert [(*each["rows"], *each["w"], each["b"]) for each in found["steps"][:4]] == [
        (1, 0, 0, -1),
        (3, 2, 0, 0),
        (1, 2, 0, -1),
        (2, 0, -2, -2),
    ]
    assert (found["ending"], found["steps"][-1]["errors"]) == ("stopped", 0)


def test_pegasos_is_compared_with_the_exact_solution(steps, marginlab):
    found = steps("four.csv", "--algorithm", "pegasos")
    assert len(found["steps"]) == 100 and found["ending"] == "limit"
    assert [*found["optimum"]["w"], found["optimum"]["b"]] == approx([1, -1, -1])
    assert all(each["objective"] >= found["optimum"]["objective"] for each in found["steps"])
    text = marginlab("steps", "four.csv", "--algorithm", "pegasos", "--steps", 3).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[3] == "1 1 1 0.0000 0.0000 −4.0000 10.0000 2 50.00%"
    assert lines[6] == "optimum 1.0000 −1.0000 −1.0000 1.0000 0 100.00%"


def test_weights_and_accuracy_after_passes_in_order(steps, tmp_path):
    X, y = write_table(tmp_path / "big.csv", 2000, 0)
    found = steps("big.csv", "--algorithm", "sgd", "--rate", 0.002, "--C", 3, "--passes", 3)
    *_, (_, w, b) = islice(primal_steps("sgd", X.tolist(), y.tolist(), 3, 0.002), 6000)
    assert [each["step"] for each in found["passes"]] == [2000, 4000, 6000]
    last = found["passes"][-1]
    assert [*last["w"], last["b"]] == approx([*w, b])
    assert last["accuracy"] == approx(np.mean(y * (X @ w + b) > 0))


def test_training_and_test_accuracy_after_each_pass_of_smo(steps, tmp_path):
    sets = write_table(tmp_path / "big.csv", 2000, 0), write_table(tmp_path / "test.csv", 500, 1)
    found = steps("big.csv", "--algorithm", "smo", "--test", "test.csv", "--passes", 2)
    assert [each["pass"] for each in found["passes"]] == [1, 2]
    for each in (*found["passes"], found["optimum"]):
        right = [np.mean(y * (X @ each["w"] + each["b"]) > 0) for X, y in sets]
        assert [each["accuracy"], each["test_accuracy"]] == approx(right)


def test_a_kernel_has_no_w_and_a_seed_fixes_the_order(steps):
    def rows(seed):
        found = steps("four.csv", "--algorithm", "sgd", "--order", "random", "--seed", seed)
        return [each["rows"] for each in found["steps"]]

    assert rows(1) == rows(1) != rows(2)
    found = steps("four.csv", "--algorithm", "smo", "--kernel", "rbf")
    assert found["steps"][-1]["w"] is None
    assert found["steps"][-1]["objective"] == approx(found["optimum"]["objective"])


@pytest.mark.parametrize(
    "options",
    ["--rate 0", "--rate -1", "--steps 0", "--steps 1e9", "--passes 0", "--hard", "--kernel rbf"],
)
def test_bad_options_are_refused(steps, marginlab, options):
    marginlab("steps", "four.csv", "--algorithm", "sgd", *options.split(), status=2)
