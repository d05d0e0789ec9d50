"""Every view of every kind of problem: it is right, or it says why it does not apply."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.tabs.text_table import TextTable
from marginlab.solver import Kernel
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.tabs.reading import VIEWS, cells, number, opened, reason

PLAIN = example_scene(Recipe("overlapping", 14))
RANDOM, Y = np.random.default_rng(0).normal(size=(14, 6)), np.tile([1, -1], 7)
LINE = {"path", "one_b"}
OF_PHI = {"constraints", "matrices", "features", "lift", "sum", "projection"}

VARIANTS = {
    "weights": (PLAIN.but(class_weights=(3.0, 0.5)), {"path"}),
    "no bias": (PLAIN.but(bias=False), {"path"}),
    "squared": (PLAIN.but(loss="squared"), {"path"}),
    "Φ": (PLAIN.but(kernel=Kernel("transform", phi="x1; x2; x1 x2")), LINE),
    "typed": (PLAIN.but(kernel=Kernel("custom", formula="exp(-dist)")), LINE | OF_PHI),
    "one feature": (Scene.of(RANDOM[:, :1] + Y[:, None], Y), {"one_b", "lift"}),
    "six features": (Scene.of(RANDOM, Y), {"one_b", "lift"}),
    "classes": (example_scene(Recipe("three", 18)).but(shown=ClassPair(1, 2)), set()),
    "test rows": (PLAIN.but(data=with_random_test_set(PLAIN.data, len(PLAIN.data) - 9)), set()),
}
"""Each with the tabs or views that do not apply to it."""


def written(tab):
    formulas = [each.latex for each in tab.findChildren(FormulaLabel) if each.isVisible()]
    return " ".join(formulas + [each.text() for each in tab.findChildren(QLabel)])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_view_applies_or_says_why_not(user, variant):
    scene, refusing = VARIANTS[variant]
    user.document.open(scene, variant)
    trained = set(scene.training.rows.tolist())
    user.document.select([max(trained)])
    for name, view in VIEWS:
        if name in ("theory", "homework", "lab") or view == "any_b":
            continue
        tab = opened(user, name, view)
        tab.grab()
        refuses = bool({name, view} & refusing)
        assert (" needs " in reason(tab)) == refuses, (name, view, reason(tab))
        assert refuses or tab.up_to_date, (name, view, reason(tab))
        sheets = tab.findChildren(TextTable) if name != "loss" and not refuses else []
        for line in (line for sheet in sheets for line in sheet.lines):
            assert set(line.points) <= trained, (name, view, line)
            if line.cells[0].isdecimal() and name != "path":
                assert line.points == (int(line.cells[0]) - 1,), (name, view, line)


@pytest.mark.parametrize(
    ("variant", "wanted", "unwanted"),
    [
        ("weights", r"\le  C_n", r"C{\textstyle\sum}"),
        ("no bias", r"y_n\mathbf{w}\cdot", r"y_n = 0"),
        ("squared", r"^2/(4C)", r"\le  C"),
    ],
)
def test_a_variant_is_stated_and_solved_as_itself(user, variant, wanted, unwanted):
    user.document.open(PLAIN, "Plain")
    tab = opened(user, "duality", "problems")
    assert unwanted in written(tab) and wanted not in written(tab)
    user.document.open(VARIANTS[variant][0], variant)
    user.settle()
    assert wanted in written(tab) and unwanted not in written(tab)
    least = pytest.approx(user.document.optimum.primal_objective, abs=1e-4)
    assert [*map(number, cells(tab.sheet)["P, D"])] == [least, least]
    assert number(cells(opened(user, "duality", "lagrangian").terms)["= L"][0]) == least

    tab = opened(user, "duality", "try")
    user.fill(tab.field, "99")
    assert (tab.alpha <= user.document.optimum.problem.upper_bounds).all()
    assert number(cells(tab.sheet)["P − D(α)"][0]) > 0
    user.click(tab.best)
    assert number(cells(tab.sheet)["D(α)"][0]) == least
    assert user.document.sketch.boundary.b == pytest.approx(user.document.optimum.b)


def test_a_negative_eigenvalue_refutes_a_typed_kernel(user):
    tab = opened(user, "kernels", "gram")
    assert not tab.spectrum.isVisible()
    X = PLAIN.data.X
    user.document.open(PLAIN.but(kernel=Kernel("custom", formula="dot - (1 + dot)^2")), "K")
    lowest = np.linalg.eigvalsh(X @ X.T - (1 + X @ X.T) ** 2)[0]
    assert number(tab.verdict.text().split()[2]) == pytest.approx(lowest, rel=1e-3)
    user.document.open(PLAIN.but(kernel=Kernel("custom", formula="dot * (1 + dot)^2")), "K")
    assert tab.verdict.text().startswith("No eigenvalue is negative")


def test_a_rare_class_is_balanced_in_one_click(user):
    X = [[x, y] for x in range(5) for y in range(3)] + [[3.2, 1.1]]
    user.document.open(Scene.of(X, [-1] * 15 + [1]), "Rare")
    tab = opened(user, "lab", "test")
    assert cells(tab.confusion.classes)["+1"] == ["–", "0.0%", "0.0%"]
    user.click(user.window.side.results.remedy)
    assert cells(tab.confusion.classes)["+1"][1] == "100.0%"


def test_of_several_classes_a_tab_names_its_pair(user):
    user.document.open(VARIANTS["classes"][0], "Three")
    picker = user.window.study.pair_list
    opened(user, "duality", "constraints")
    assert picker.isVisible() and picker.currentText() == "B (+1) against C (−1)"
    opened(user, "lab", "test")
    assert not picker.isVisible()


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("poly"), Kernel("rbf")])
@pytest.mark.parametrize("d", [2, 6])
def test_every_view_survives_test_points_with_none_that_train(user, caplog, kernel, d):
    user.document.open(Scene.of(RANDOM[:, :d], Y, kernel=kernel), "Untrained")
    user.focus(user.plot)
    user.keys("Ctrl+A", "T")
    assert len(user.document.scene.training.y) == 0
    for name, view in VIEWS:
        opened(user, name, view).grab()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    if d > 2 or not kernel.is_linear:
        assert "needs training points" in reason(opened(user, "kernels", "features"))
