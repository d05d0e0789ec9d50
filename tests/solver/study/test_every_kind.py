"""The Lagrangian, the KKT conditions, the QP and the losses, for all five kinds of SVM."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, minimize

from marginlab.solver import Kernel, solve
from marginlab.solver.kinds import KINDS
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.duality import BiasRule, OptimalityTerms, PrimalAndDual, nu_variable
from marginlab.solver.study.loss import PointLosses
from marginlab.solver.study.qp import ExplicitQP


def scene_of(kind, kernel="linear", seed=0, **settings):
    rng = np.random.default_rng(seed)
    X, signs = rng.normal(size=(10, 2)) + 2, np.tile([1, -1], 5)
    y = {"classification": signs, "regression": X @ [1, -2] + rng.normal(size=10), "novelty": None}
    X[:, 0] += signs
    settings = {"C": 0.7, "nu": 0.45, "epsilon": 0.3} | settings
    return Scene.of(X, y[str(KINDS[kind].task)], type=kind, kernel=Kernel(kernel), **settings)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("kind", KINDS)
def test_kkt_holds_and_the_lagrangian_meets_both_objectives(kind, kernel):
    both = PrimalAndDual(scene_of(kind, kernel).problem())
    duality, answer = OptimalityTerms(both.dual.optimum), both.dual.optimum.candidate
    worst = (max(each.values()) for each in duality.violations.values())
    assert max(both.gap, both.max_f_difference, *worst) < 1e-8
    assert sum(duality.lagrangian_terms.values()) == pytest.approx(answer.dual_objective)


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_answer_violates_the_conditions(kind):
    optimum = solve(scene_of(kind).problem()).optimum
    alpha = optimum.candidate.alpha + np.eye(len(optimum.candidate.alpha))[0] * 2
    wrong = OptimalityTerms(replace(optimum, candidate=replace(optimum.candidate, alpha=alpha)))
    failed = {name for name, each in wrong.violations.items() if max(each.values()) > 1e-3}
    assert failed >= {"stationarity", "dual feasibility"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_the_stated_rule_gives_b(kind, seed):
    problem = scene_of(kind, "rbf", seed, C=5).problem()
    duality = OptimalityTerms(optimum := solve(problem).optimum)
    assert duality.bias.rule is BiasRule.FREE
    (n,), (score,) = duality.bias.points, duality.bias.scores
    values = {"yₙ": problem.y[n], "tₙ": problem.y[n], "ε": optimum.epsilon, "w·Φ(xₙ)": score}
    formula = duality.maths.bias_rules[duality.bias.side].removeprefix("b = ")
    for symbol, value in values.items():
        formula = formula.replace(symbol, f"({value})")
    formula = formula.replace("ρ", f"*{nu_variable(optimum.candidate)}").replace("−", "-")
    assert eval(formula) == pytest.approx(optimum.candidate.boundary.b)


@pytest.mark.parametrize("kind", KINDS)
def test_another_solver_finds_the_same_optimum_in_the_written_matrices(kind):
    optimum = solve(problem := scene_of(kind).problem()).optimum
    qp = ExplicitQP(problem, optimum)
    found = minimize(
        lambda u: u @ qp.A @ u / 2 + qp.c @ u,
        np.zeros(len(qp.c)),
        jac=lambda u: qp.A @ u + qp.c,
        constraints=LinearConstraint(qp.P, qp.r),
        method="SLSQP",
        tol=1e-12,
    )
    assert found.fun == pytest.approx(optimum.candidate.primal_objective)
    assert_allclose(found.x, qp.u, atol=1e-5)
    surplus = qp.P @ qp.u - qp.r
    assert np.abs(surplus[qp.active]).max() < 1e-9 < surplus[~qp.active].min()
    assert len(qp.points) == len(qp.constraints) == len(qp.P)


@pytest.mark.parametrize("kind", KINDS)
def test_the_models_own_loss_is_its_slack(kind):
    scene = scene_of(kind, "poly")
    optimum = solve(scene.problem()).optimum
    found = PointLosses(scene, optimum)
    slack = optimum.xi if optimum.xi_star is None else optimum.xi + optimum.xi_star
    assert slack.any()
    assert_allclose(found.functions[found.model_loss](found.values), slack, rtol=1e-9, atol=0)
    assert_allclose(PointLosses(scene, optimum.boundary).values, found.values, atol=1e-9)
