"""No kind of SVM has a number that Hide the Answer leaves in sight."""

import pytest

from marginlab.solver import solve
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.parts import ANSWER_PARTS, HIDDEN_NUMBER
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.text.result_rows import solution_rows


@pytest.mark.parametrize("shape", ["overlapping", "nu", "trend", "nu_wave", "clusters"])
def test_only_the_duality_gap_and_the_time_are_left(shape):
    scene = example_scene(Recipe(shape, 12)).but(hidden=ANSWER_PARTS)
    shown = solution_rows(solve(scene.problem()), display=scene.display)
    assert {name for name, (_, text) in shown.items() if text != HIDDEN_NUMBER} == {"gap", "time"}
