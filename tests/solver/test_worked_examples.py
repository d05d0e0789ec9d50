import json
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.engine.working_set_qp import WorkingSetQP
from marginlab.solver.scene.examples import four_points
from tests.families import ROUTES

CASES = json.loads(Path(__file__).with_name("worked_examples.json").read_text("utf-8"))


@pytest.mark.parametrize("route", [*ROUTES, ("dual", "smo")], ids="-".join)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_route_gives_the_worked_answer(case, route):
    points = np.array(case["points"], dtype=float)
    solution = solve(
        Problem(points[:, :2], points[:, 2], case["C"], Kernel(**case["kernel"])), *route
    )
    optimum, close = solution.optimum, {"rel": 1e-11, "abs": 1e-13}
    assert solution.w == (None if case["w"] is None else pytest.approx(case["w"], **close))
    assert solution.b == pytest.approx(case["b"], **close)
    assert solution.alpha == pytest.approx(case["alpha"], **close)
    assert list(optimum.support) == [a > 0 for a in case["alpha"]]
    assert optimum.alpha_unique == case["alpha_unique"]
    assert optimum.b_range == pytest.approx(case.get("b_range", [case["b"]] * 2), **close)
    assert optimum.primal_objective == pytest.approx(case["objective"], **close)
    assert optimum.dual_objective == pytest.approx(case["objective"], **close)
    assert not solution.run.used_fallback


@pytest.mark.parametrize(("formulation", "method"), ROUTES)
@pytest.mark.parametrize("C", [None, 0.5])
def test_scipy_is_given_the_chosen_problem_and_solves_it(monkeypatch, formulation, method, C):
    calls, real = [], optimize.minimize

    def spy(objective, start, **options):
        calls.append((options["method"].lower(), len(start)))
        return real(objective, start, **options)

    def read(subproblem, *outcome):
        found = real_read(subproblem, *outcome)
        unpolished.append(found[0] / subproblem.space.alpha_scale)
        return found

    unpolished, real_read = [], WorkingSetQP.read_answer
    monkeypatch.setattr(WorkingSetQP, "read_answer", read)
    monkeypatch.setattr(optimize, "minimize", spy)
    scene = four_points()
    solution = solve(Problem(scene.data.X, scene.training.y, C), formulation, method)
    assert calls == [(method, 4 if formulation == "dual" else 3 if C is None else 7)]
    assert unpolished[0] == pytest.approx(solution.alpha, abs=1e-6)


def test_a_start_spares_the_optimiser_only_on_the_same_route():
    scene = four_points()
    first = solve(scene.problem())
    moved = scene.with_moved(np.array([3]), [4, 0]).problem()
    again = solve(moved, start=first)
    assert again.run.reused and again.run.rounds == 0
    for route in (("primal", "slsqp"), ("dual", "trust-constr")):
        other = solve(moved, *route, start=first)
        assert not other.run.reused and other.run.iterations > 0


@pytest.mark.parametrize("y", [[], [1], [-1, -1]])
def test_without_both_classes_there_is_nothing_to_solve(y):
    solution = solve(Problem(np.zeros((len(y), 2)), y))
    assert solution.status == "needs_both_classes"
    assert solution.w is solution.b is solution.alpha is solution.xi is None


def test_a_typed_tie_is_a_tie():
    assert solve(Problem([[0, 0], [0.3, 0.9], [0.1, 0.3]], [1, 1, -1])).status == "not_separable"


def test_one_position_with_both_labels():
    X, y = [[2, 3], [2, 3]], [1, -1]
    assert list(solve(Problem(X, y)).hull_overlap.point) == [2, 3]
    soft = solve(Problem(X, y, C=2)).optimum
    assert (list(soft.w), soft.b_range, list(soft.alpha)) == ([0, 0], (-1, 1), [2, 2])


def test_infinite_C_is_the_hard_margin():
    assert Problem([[0, 0]], [1], C=np.inf).C is None


@pytest.mark.parametrize(
    ("X", "y", "C", "cause"),
    [
        ([[0, np.nan]], [1], 1, "Point 1 has the coordinate nan"),
        ([[0, 0], [2e12, 0]], [1, -1], 1, "Point 2 has the coordinate 2e\\+12"),
        ([[0, 0]], [0], 1, "labels must be ±1"),
        ([0, 0], [1], 1, "shape"),
        ([[0, 0]], [1, 1], 1, "one label for each"),
        ([["a", 0]], [1], 1, "must be numbers"),
        ([[0, 0]], [1], 0, "greater than 0"),
        ([[0, 0]], [1], np.nan, "greater than 0"),
        (np.zeros((200_001, 2)), np.ones(200_001), 1, "200,000 points"),
    ],
)
def test_bad_problems_are_refused_by_name(X, y, C, cause):
    with pytest.raises(InputError, match=cause):
        Problem(X, y, C)


@pytest.mark.parametrize("route", [("primal", "smo"), ("both", None), ("dual", "newton")])
def test_unknown_routes_are_refused(route):
    with pytest.raises(InputError):
        solve(four_points().problem(), *route)
