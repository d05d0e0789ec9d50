"""Exercises that courses set, done by mouse and keys from the first screen."""

import re

from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.test_homework import homework, said


def enter(user, points):
    """Like "0,0,- 2,0,+", in a new scene with exact values."""
    user.keys("Ctrl+N")
    user.menu("View", "Exact Values")
    user.click(user.window.tool_bar.buttons["points.type"])
    for point in points.split():
        for cell in point.split(","):
            user.type(cell)
            user.keys("Tab")
    user.keys("Esc")
    return user.window.side.settings


def panel(user):
    results = user.window.side.results
    return " ".join([*user.results.values(), results.notes.text()])


def test_the_dual_with_its_numbers(user):
    working = homework(user, "working")
    user.click(working.all)
    assert working.steps.height() > 0.8 * working.height()
    text = re.sub(r"[ {}]|\\,", "", working.steps.accessibleDescription())
    assert all(term in text for term in (r"8\alpha_2^2", r"-12\alpha_2\alpha_4"))


def test_a_quadratic_kernel_with_a_family_of_alpha(user):
    settings = enter(user, "1,0,- 0,1,- 0,-1,- -1,0,+ 0,2,+ 0,-2,+ -2,0,+")
    user.choose(settings.kernel, "Polynomial")
    assert user.results["Margin 1/‖w‖"] == "3√57/38" and user.results["Σα"] == "76/27"
    assert "(8/9)x₁²" in panel(user) and "14/27" in panel(user)
    form = homework(user, "check").form
    user.fill(form.fields["alpha"], "0, 11/9, 5/27, 8/9, 14/27, 0, 0")
    assert said(form, "alpha").startswith("Right")


def test_is_my_alpha_right(user):
    enter(user, "1,3,+ 1,1,+ 2,2,- 3,2,-")
    form = homework(user, "check").form
    user.fill(form.fields["alpha"], "1, 1, 2, 0")
    assert said(form, "alpha").startswith("Right")
    assert (user.results["w"], user.results["b"]) == ("(−2, 0)", "3")


def test_the_hinge_losses_of_a_given_line(user):
    enter(user, "1.1,3.1,+ 1,1,- 4,2,-")
    user.keys("1")
    for name, value in (("w₁", "1"), ("w₂", "1"), ("b", "-4")):
        user.fill(user.window.overlays.line_bar.fields[name], value)
    assert user.column("your ξ") == ["4/5", "0", "3"]


def test_a_typed_transform_and_a_square_root(user):
    settings = enter(user, "0,0,- sqrt(2),0,+")
    user.choose(settings.kernel, "Transform Φ")
    for name, formula in (("z1", "1"), ("z2", "sqrt(2)*x1"), ("z3", "x1^2")):
        user.fill(settings.fields[name], formula)
    assert (user.results["w"], user.results["b"]) == ("(0, 1/2, 1/2)", "−1")
    assert user.results["Margin 1/‖w‖"] == "√2"


def test_the_sides_of_a_given_circle(user):
    enter(user, "0,0,? -1,1,? 2,2,? 3,8,?")
    user.menu("Overlays", "Your Formula")
    user.fill(user.window.overlays.formula_bar.field, "(1 + x1)^2 + (2 - x2)^2 = 4")
    assert user.column("your f(x)") == ["1", "−3", "5", "48"]


def test_the_class_of_a_new_point(user):
    enter(user, "1,1,- 2,0,- 2,2,+ 2.5,1,?")
    assert user.column("f(x)")[3] == "1/2"


def test_with_and_without_a_bias(user):
    variants = enter(user, "1,1,+ 1,0,-").variants
    assert (user.results["w"], user.results["b"]) == ("(0, 2)", "−1")
    user.click(variants.fold)
    user.focus(variants.bias)
    user.keys("Space")
    assert (user.results["w"], user.results["Margin 1/‖w‖"]) == ("(−1, 2)", "√5/5")


def test_squared_slack(user):
    variants = enter(user, "1,1,+ -1,1,- 0,-1,-").variants
    user.click(variants.fold)
    user.click(variants.loss.buttons["squared"])
    assert user.column("α") == ["48/95", "28/95", "4/19"]
    assert (user.results["w"], user.results["b"]) == ("(4/5, 8/19)", "−9/19")
    assert variants.loss.buttons["hinge"].text() == "Hinge"
    user.document.open(example_scene(Recipe("trend", 20)), "Regression")
    assert variants.loss.buttons["hinge"].text() == "ε-insensitive"


def test_a_point_exactly_on_the_boundary(user):
    user.fill(enter(user, "2,2,+ 3,3,+ 4,1,+ 0,0,- 1,1,- 2.5,2.5,-").C, "1")
    assert user.column("α") == ["1", "5/12", "1/9", "0", "19/36", "1"]
    assert user.column("y·f(x)") == ["0", "1", "1", "2", "1", "−1/2"]
