"""A method is named only for work that it did."""

import re

import numpy as np
import pytest
from numpy.random import default_rng

from marginlab.solver import Kernel, Problem, Status, solve
from marginlab.solver.cli.text_report import trained_model_text
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.learning.trained_model import train
from marginlab.solver.methods import METHODS
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text.status_messages import STATUS_TITLES, optimiser_report, status_sentence
from tests import families


def named(solution):
    return [method for method, name in METHODS.items() if name in optimiser_report(solution)]


@pytest.mark.parametrize("method", METHODS)
def test_a_method_is_named_when_it_ran_and_not_when_it_was_spared(method):
    problem = four_points().problem()
    cold = solve(problem, method=method)
    assert named(cold) == [method]
    warm = solve(Problem(problem.X + 0.25, problem.y), method=method, start=cold)
    assert named(warm) == [] and "no optimiser ran" in optimiser_report(warm)
    xor = solve(Problem([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1]), method=method)
    assert named(xor) == [] and "Geometry" in optimiser_report(xor)


def test_a_change_of_route_runs_the_new_one():
    problem = Problem(*families.blobs(default_rng(0), 200), 1)
    primal = solve(problem, "primal", start=solve(problem))
    assert "on the primal" in optimiser_report(primal) and "Newton" in optimiser_report(primal)
    assert named(solve(problem, "primal", "trust-constr", start=primal)) == ["trust-constr"]


def test_a_rescue_is_told_with_scipy_s_own_words():
    cases = (solve(Problem(*families.large_units_large_C(default_rng(s)))) for s in range(50))
    rescued = next(solution for solution in cases if solution.run.used_fallback)
    assert rescued.run.message in optimiser_report(rescued)
    assert "active-set method took over" in optimiser_report(rescued)


def test_no_written_number_is_rounding_dust():
    quiz = Scene.of([[2, 2], [3, 3], [4, 1], [0, 0], [1, 1], [2.5, 2.5]], [1, 1, 1, -1, -1, -1])
    grids = default_rng(0).integers(-3, 4, (60, 6, 2))
    for scene in [quiz, *(Scene.of(X, quiz.training.y) for X in grids)]:
        trained = train(scene.data, scene.model)
        text = trained_model_text(scene, trained, False) + table_csv(scene, *trained.answers)
        assert not re.findall(r".*(?:e[−-]1|0{12}|9{12}).*", text)


@pytest.mark.parametrize("type", ["c-svc", "one-class"])
def test_the_negative_eigenvalue_is_of_the_matrix_that_is_named(type):
    X, kernel = default_rng(0).normal(size=(12, 2)), Kernel("sigmoid", coef0=-1)
    solution = solve(Problem(X, [1, -1] * 6, 1, kernel, type=type))
    H = np.eye(12) - ("centred" in status_sentence(solution, Scene().names)) / 12
    lowest = np.linalg.eigvalsh(H @ kernel.family.gram(X, X) @ H)[0]
    assert solution.negative_eigenvalue == pytest.approx(lowest)


def test_every_status_has_a_title_of_its_own():
    assert len({STATUS_TITLES[status] for status in Status}) == len(Status)
