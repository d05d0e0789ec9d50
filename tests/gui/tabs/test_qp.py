from marginlab.gui.look.typeset import FormulaLabel
from marginlab.solver.basics.latex_symbols import unicode_to_latex
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import cells, on_line, opened


def lit(sheet):
    return [line.cells[0] for line in sheet.lines if line.bold]


def test_the_lectures_four_constraints(user):
    tab = opened(user, "duality", "constraints")
    assert [line.cells[1] for line in tab.sheet.lines[1:]] == [
        "−b ≥ 1",
        "−2w₁ − 2w₂ − b ≥ 1",
        "2w₁ + b ≥ 1",
        "3w₁ + b ≥ 1",
    ]
    assert lit(tab.sheet) == ["1", "2", "3"]
    assert cells(tab.sheet)["4"][1] == "2"
    assert "b = −1, w₁ = 1, w₂ = −1" in " ".join(tab.answer.text().split())
    user.drag((3, 0), (1, -0.2))
    assert "4" in lit(tab.sheet)


def test_the_soft_problem_states_that_slack_is_not_negative(user):
    user.document.open(four_points().with_C(1), "Soft")
    lines = opened(user, "duality", "constraints").findChildren(FormulaLabel)
    assert unicode_to_latex("ξₙ ≥ 0") in "".join(line.latex for line in lines)


def test_the_matrices_of_a_soft_margin(user):
    user.document.open(four_points().with_C(1 / 3), "Soft")
    user.document.set_fractions(True)
    tab = opened(user, "duality", "matrices")
    assert cells(tab.objective)["w₁"] == ["0", "1", *"000000"]
    assert cells(tab.objective)["ξ₁"][-1] == "1/3"
    assert list(tab.constraints.lines[2].cells) == ["2", "−1", "−2", "−2", *"01001"]


def test_a_long_list_scrolls_to_the_selection_and_still_links(user):
    user.document.open(example_scene(Recipe("separable")), "Forty")
    sheet = opened(user, "duality", "constraints").sheet
    user.document.select([34])
    user.click(on_line(user, sheet, 18))  # the selected line is now the last in view
    assert user.document.selection.tolist() == [33]


def test_hidden_or_missing_optimum_leaves_the_constraints_unlit(user):
    tab = opened(user, "duality", "constraints")
    for scene, words in (
        (four_points().with_overlay("own_line", True), "hidden"),
        (example_scene(Recipe("xor", 4)).but(hard=True), "points 1, 2, 3, 4 together"),
    ):
        user.document.open(scene, "Other")
        user.settle()
        assert (len(tab.sheet.lines), lit(tab.sheet)) == (5, [])
        assert words in tab.note.text()
        assert not tab.answer.isVisible()
