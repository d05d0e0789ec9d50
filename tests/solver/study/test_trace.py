from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from pytest import approx

from marginlab.solver import InputError, Kernel, solve
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import ALGORITHMS, AlgorithmSettings
from marginlab.solver.study.algorithm_run import MAX_POINTS, AlgorithmRun, RecordedRun
from marginlab.solver.text.update_rules import update_lines
from tests.solver.study.by_hand import primal_steps, smo_step

TENTHS = [[1, 3], [3, 9], [0, 0], [20, 1], [14, -7], [9, 11], [-6, 4]], [1, -1, -1, 1, 1, -1, 1]
FOUR = [[0, 0], [20, 20], [20, 0], [30, 0]], [-1, -1, 1, 1]
MIXED = example_scene(Recipe("overlapping", 24)).with_C(0.7)


def running(scene, name, **settings):
    return scene.but(algorithm=AlgorithmSettings(name, **settings))


@pytest.mark.parametrize("name", ["perceptron", "subgradient", "sgd", "pegasos"])
@pytest.mark.parametrize(("tenths", "y"), [TENTHS, FOUR])
@pytest.mark.parametrize(("order", "bias"), [("given", True), ("random", True), ("given", False)])
def test_the_steps_are_those_of_a_run_in_exact_fractions(name, tenths, y, order, bias):
    X, C, rate = [[Fraction(v, 10) for v in x] for x in tenths], Fraction(1, 2), Fraction(1, 10)
    scene = Scene.of(np.array(X, float), y, bias=bias).with_C(0.5)
    run = AlgorithmRun(running(scene, name, rate=0.1, order=order, seed=3))
    visits = np.random.default_rng(3).permutation(len(y)).tolist() if order == "random" else None
    expected = islice(primal_steps(name, X, y, C, rate, visits, bias), 60)
    for (ours, _), (rows, w, b) in zip(islice(run.iterates(), 60), expected, strict=True):
        assert ours.rows.tolist() == rows
        assert [*ours.w, ours.b] == approx([*map(float, w), float(b)], abs=1e-12)
        assert (ours.alpha * y) @ scene.data.X == approx(ours.w, abs=1e-12)
        margins = [s * (x[0] * w[0] + x[1] * w[1] + b) for x, s in zip(X, y, strict=True)]
        P = (w[0] ** 2 + w[1] ** 2) / 2 + C * sum(max(0, 1 - m) for m in margins)
        score = run.measure(ours).score
        assert (score.objective, score.errors) == (approx(float(P)), sum(m <= 0 for m in margins))


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("poly"), Kernel("rbf", gamma=0.5)])
def test_smo_takes_platts_steps_and_ends_at_the_optimum(kernel):
    scene = MIXED.but(kernel=kernel)
    X, y, run = scene.data.X, scene.training.y, AlgorithmRun(running(scene, "smo"))
    rbf = np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2))
    K = {"linear": X @ X.T, "poly": (1 + X @ X.T) ** 2, "rbf": rbf}[kernel.name]
    iterates, before = [each for each, _ in run.iterates(10_000)], run.algorithm.first_iterate()
    for now in iterates[:-1][:150]:
        alpha, b = smo_step(K, y, 0.7, before.alpha, before.b, *now.rows)
        assert [*now.alpha, now.b] == approx([*alpha, b], abs=1e-9)
        step, beta = run.measure(now), now.alpha * y
        assert step.score.objective == approx(now.alpha.sum() - beta @ K @ beta / 2)
        assert step.score.objective >= run.measure(before).score.objective - 1e-12
        assert step.boundary(X) == approx(K @ beta + b)
        before = now
    assert any(each.update.unclipped != each.alpha[each.rows[1]] for each in iterates)
    best = solve(scene.problem()).optimum
    assert run.end_reason == "stopped"
    assert [*iterates[-1].alpha, iterates[-1].b] == approx([*best.alpha, best.b], abs=1e-5)


def test_where_b_is_an_interval_smo_ends_at_its_midpoint():
    scene = four_points().with_C(0.1)
    best = solve(scene.problem()).optimum
    assert best.b_range[0] < best.b_range[1]
    assert RecordedRun(running(scene, "smo")).checkpoints[-1].b == approx(best.b)


@pytest.mark.parametrize("name", ["subgradient", "sgd", "smo"])
def test_class_weights_lead_to_the_weighted_optimum(name):
    scene = MIXED.but(class_weights=(4.0, 1.0))
    found = RecordedRun(
        running(scene, name, rate=0.004, passes=1500 if name == "subgradient" else 600)
    )
    best = solve(scene.problem()).optimum
    assert found.pass_scores[-1].objective == approx(best.primal_objective, rel=0.02)


@pytest.mark.parametrize("name", ["slsqp", "trust-constr"])
@pytest.mark.parametrize("formulation", ["primal", "dual"])
@pytest.mark.parametrize("variant", [{}, {"bias": False}, {"loss": "squared"}])
def test_scipys_iterates_approach_the_optimum(name, formulation, variant):
    scene = four_points().with_C(0.6).but(**variant, formulation=formulation)
    found, best = RecordedRun(running(scene, name)), solve(scene.problem()).optimum
    last = found.step(found.step_count)
    assert found.step_count > 1 and found.run.algorithm.is_dual == (formulation == "dual")
    assert [*last.iterate.w, last.iterate.b] == approx([*best.w, best.b], abs=1e-4)
    assert last.score.objective == approx(best.primal_objective, abs=1e-4)


@pytest.mark.parametrize("name", ["perceptron", "pegasos", "smo"])
def test_any_step_of_a_long_run_is_found_again_and_passes_end_where_they_should(name):
    scene = running(example_scene(Recipe("overlapping", 1600)), name, passes=2, order="random")
    found, every = RecordedRun(scene), [each for each, _ in AlgorithmRun(scene).iterates(2)]
    assert len(found.checkpoints) < found.step_count == len(every)
    for number in (1, 77, found.step_count - 1, found.step_count):
        assert np.array_equal(found.step(number).iterate.alpha, every[number - 1].alpha)
    first = sum(each.visits <= 1600 for each in every)
    assert [each.number for each in found.pass_scores] == [first, found.step_count]
    assert [found.end_of_pass_after(n) for n in (0, first)] == [first, found.step_count]


def test_too_large_a_rate_ends_the_run_while_its_numbers_are_finite():
    found = RecordedRun(running(MIXED, "subgradient", rate=1e6))
    assert found.run.end_reason == "diverged" and np.isfinite(found.scores).all()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_coincident_points_of_both_classes_break_nothing(name):
    scene = Scene.of([[1, 1], [1, 1], [0, 2]], [1, -1, 1])
    for each in [scene.with_C(1)] + [scene.but(hard=True)] * (name in ("smo", "slsqp")):
        found = RecordedRun(running(each, name, passes=5))
        assert np.isfinite(found.scores).all()
        assert all(update_lines(found.run, found.step(n).iterate) for n in (0, 1, found.step_count))


@pytest.mark.parametrize(
    "scene",
    [
        running(four_points(), "pegasos"),
        running(MIXED.but(kernel=Kernel("rbf")), "perceptron"),
        running(MIXED.but(loss="squared"), "sgd"),
        running(MIXED.but(bias=False), "smo"),
        running(example_scene(Recipe("overlapping", 201)), "slsqp"),
        running(example_scene(Recipe("overlapping", 201)), "sgd", passes=10_000),
        Scene.of(np.zeros((MAX_POINTS + 1, 1)), np.resize([1, -1], MAX_POINTS + 1)),
        Scene.of([[0, 0]], [1]),
        Scene(),
    ],
)
def test_an_algorithm_that_does_not_apply_is_refused(scene):
    with pytest.raises(InputError):
        RecordedRun(scene)
