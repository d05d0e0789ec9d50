import numpy as np

from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.text.points_table import ColumnKind, ResultsTable


def test_a_test_point_of_a_class_that_is_left_out_is_not_judged():
    scene = example_scene(Recipe("three", 30, noise=0)).but(class_pair=ClassPair(0, 1))
    scene = scene.but(data=with_random_test_set(scene.data, 6))
    trained = train(scene.data, scene.model)
    roles = ResultsTable(scene, trained.answers[0], trained).find(ColumnKind.ROLE)
    tests = scene.data.rows_for(Use.TEST)
    by_class = tests[np.argsort(scene.data.labels[tests])]
    assert [roles.text(row) for row in by_class] == 4 * ["test, right"] + 2 * ["test"]
