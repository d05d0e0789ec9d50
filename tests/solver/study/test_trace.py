import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver import InputError
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import four_points, sample
from marginlab.solver.study import trace as tracing
from marginlab.solver.study.trace import MAX_TRACE_POINTS, trace

FOUR = four_points()
X, Y = sample(Recipe("moons"), 13)
PROBLEMS = {
    "hard": FOUR.problem(),
    "far and large": Problem(X * 300 + 5000, Y, 1e-4),
    "poly": Problem(X, Y, 2, Kernel("poly")),
    "rbf": Problem(X, Y, 2, Kernel("rbf")),
    "working sets": Problem(*sample(Recipe("overlapping"), 301), 1),
    "rbf working sets": Problem(*sample(Recipe("moons"), 70), 1, Kernel("rbf")),
}
ROUTES = [("primal", "slsqp"), ("dual", "slsqp"), ("dual", "smo")]
CASES = [(name, *route) for name in PROBLEMS for route in ROUTES] + [
    ("far and large", formulation, "trust-constr") for formulation in ("primal", "dual")
]


@pytest.mark.parametrize(("name", "formulation", "method"), CASES)
def test_iterates_are_in_the_users_units_and_approach_the_optimum(name, formulation, method):
    problem = PROBLEMS[name]
    found = trace(problem, formulation, method)
    optimum = found.solution.optimum
    best = optimum.boundary(problem.X)
    for step in found.steps:
        apart = np.abs(step.boundary(problem.X) - best).max()
        assert step.f_error == pytest.approx(apart, abs=1e-6)
        if step.violation < 1e-12:  # weak duality
            side = 1 if formulation == "primal" else -1
            assert side * (step.objective - optimum.primal_objective) > -1e-9
    if iterations := found.solution.run.iterations:
        assert method == "slsqp" or found.steps[-1].number == iterations  # SLSQP skips reports
        assert found.steps[-1].f_error < 1e-2
        assert found.steps[-1].objective == pytest.approx(optimum.primal_objective, rel=1e-4)


def test_smo_moves_one_pair_at_a_time_and_climbs():
    problem = PROBLEMS["rbf"]
    found, alpha = trace(problem, "dual", "smo"), np.zeros(len(Y))
    assert len(found.steps) == found.solution.run.iterations + 1
    for step in found.steps[1:]:
        assert len(step.moves) == 2
        for move in step.moves:
            assert move.before == alpha[move.row]
            alpha[move.row] = move.after
        assert abs(alpha @ Y) < 1e-12
    assert_allclose(alpha, found.solution.run.raw_alpha)
    assert np.diff([step.objective for step in found.steps]).min() > -1e-12


def test_the_finish_puts_an_interior_methods_alpha_on_zero():
    found = trace(FOUR.problem(), "dual", "trust-constr")
    assert found.solution.run.raw_alpha[3] > 0 == found.solution.alpha[3]
    assert 3 in found.corrected
    assert found.snapped == 1


def test_a_long_run_keeps_its_first_steps_and_its_last(monkeypatch):
    monkeypatch.setattr(tracing, "MAX_STEPS", 3)
    found = trace(PROBLEMS["rbf"], "dual", "smo")
    assert [step.number for step in found.steps] == [0, 1, 2, 3, found.solution.run.iterations]
    assert found.steps[-1].moves == ()


def test_no_iterates_where_geometry_decides():
    found = trace(Problem(*sample(Recipe("xor"), 12)), "dual", None)
    assert (found.solution.status, found.steps) == ("not_separable", ())


@pytest.mark.parametrize(
    ("points", "why"),
    [((X, np.ones(13)), "both classes"), (sample(Recipe("xor"), MAX_TRACE_POINTS + 1), "2,000")],
)
def test_refusals(points, why):
    with pytest.raises(InputError, match=why):
        trace(Problem(*points, 1), "dual", None)
