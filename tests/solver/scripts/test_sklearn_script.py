"""The scikit-learn script is run, and must print the scores that MarginLab gives."""

import ast
import re

import numpy as np
import pytest
from pytest import approx

from marginlab.solver import InputError, Kernel
from marginlab.solver.cli.json_report import score_json, two_class_json
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use, default_feature_names
from marginlab.solver.scene.model import Model
from marginlab.solver.scripts.sklearn_script import sklearn_script
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION, UNLABELLED

RNG = np.random.default_rng(3)
CODES = np.arange(90) % 3
X = (RNG.normal(size=(90, 3)) + 1.5 * np.eye(3)[CODES]) * [1, 3, 0.5] + 1
THREE = Data(X, CODES, 0 * CODES, default_feature_names(3), ("oak", "ash", "elm"))
TWO = Data.of(X, np.where(CODES, -1, 1))
TARGETS = Data.of(X, np.sin(X[:, 0]) + X[:, 1] / 3, REGRESSION)
RBF = Kernel("rbf", gamma=0.3)


def scores_in(output):
    """A dictionary of scores for each set."""
    blocks = re.split(r"^\w+ set: ", output, flags=re.MULTILINE)[1:]
    return [
        {"count": int(block.split()[0])}
        | {key: float(value) for key, value in re.findall(r"^(\w+): (.+)", block, re.MULTILINE)}
        for block in blocks
    ]


@pytest.mark.parametrize(
    ("data", "model"),
    [
        (TWO, Model(C=0.5)),
        (TWO.standardized(), Model(kernel=RBF, class_weights=(3, 0.5))),
        (TWO.standardized(), Model(kernel=Kernel("rbf", gamma=2), hard=True)),
        (TWO, Model(kernel=Kernel("poly", degree=3, gamma=0.1, coef0=2), balanced=True)),
        (TWO.standardized(), Model(kernel=Kernel("transform", phi="x1; x2 x3; 1"))),
        (TWO, Model(kernel=Kernel("custom", formula="exp(-dist) + dot"))),
        (TWO, Model(bias=False, loss="squared")),
        (THREE, Model(kernel=RBF)),
        (THREE, Model(class_weights=(1, 0.2, 5))),
        (THREE, Model(class_weights=(1, 0.2, 5), class_pair=ClassPair(1, 2))),
        (THREE.standardized(), Model(multiclass="ovr", balanced=True)),
        (THREE, Model(class_pair=ClassPair(0, 2))),
        (THREE, Model(class_pair=ClassPair(1, None))),
        (TWO.standardized(), Model(kernel=Kernel("sigmoid", gamma=0.05, coef0=0))),
        (TWO, Model(type="nu-svc", nu=0.4, kernel=RBF)),
        (THREE, Model(type="nu-svc", nu=0.6)),
        (TARGETS.standardized(), Model(type="epsilon-svr", C=3, epsilon=0.3, kernel=RBF)),
        (TARGETS, Model(type="nu-svr", nu=0.3)),
        (Data.of(X, None, NOVELTY).standardized(), Model(type="one-class", nu=0.2, kernel=RBF)),
    ],
)
def test_it_prints_the_same_scores(data, model, capsys):
    trained = train(
        with_random_test_set(data, 0.3).with_points(X[0], UNLABELLED, Use.NEW_POINT), model
    )
    exec(sklearn_script(trained), {"__name__": "__main__"})
    printed = scores_in(capsys.readouterr().out)
    for use, scores in zip((Use.TRAINING, Use.TEST), printed, strict=True):
        if data.task is CLASSIFICATION and not trained.is_multiclass:
            wanted = two_class_json(*trained.f_and_y(trained.class_pairs[0], use))
        else:
            wanted = score_json(trained.evaluate(use))
        wanted = {key: np.nan if value is None else value for key, value in wanted.items()}
        assert scores == approx(wanted, rel=1e-4, nan_ok=True)


@pytest.mark.parametrize("kernel", [RBF, Kernel("transform", phi="x1; x2 x3")])
def test_it_keeps_the_mean_and_deviation_from_before_a_point_was_added(kernel, capsys):
    data = TARGETS.standardized().with_points(np.array([9.0, 9, 9]), 2.0)
    trained = train(data, Model(type="epsilon-svr", kernel=kernel))
    exec(sklearn_script(trained), {"__name__": "__main__"})
    [scores] = scores_in(capsys.readouterr().out)
    assert scores == approx(score_json(trained.evaluate(Use.TRAINING)), rel=1e-4)


def test_a_problem_that_scikit_learn_lacks_is_refused():
    for model in (Model(loss="squared"), Model(bias=False, kernel=RBF)):
        with pytest.raises(InputError, match="scipy script"):
            sklearn_script(train(TWO, model))
    with pytest.raises(InputError, match="class weights"):
        sklearn_script(train(THREE, Model(class_weights=(1, 2, 3), multiclass="ovr")))


def test_a_nu_that_gives_no_classifier_is_refused():
    trained = train(TWO, Model(type="nu-svc", nu=0.02))
    assert trained.answers[0].rho_range == (0, 0)
    with pytest.raises(InputError, match="ρ = 0"):
        sklearn_script(trained)


def test_names_are_never_code():
    names = '"""\nexit()', "{y}\\", "# coding: utf-7\r'"
    script = sklearn_script(train(Data(X, CODES, 0 * CODES, names, names), Model()))
    plain = sklearn_script(train(THREE, Model()))
    shapes = [
        [type(node) for node in ast.walk(ast.parse(each.encode()))] for each in (script, plain)
    ]
    assert "exit()" in script and shapes[0] == shapes[1]
