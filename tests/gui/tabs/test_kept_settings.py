"""What is typed or set inside a study view is kept by a slide, by a saved scene and by Undo."""

import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.files.scenefile import load_scene, scene_from_json
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import StudySettings
from tests.gui.files.dialogs import name_file
from tests.gui.lessons.writing import add_section, add_slide
from tests.gui.tabs.reading import cells, opened
from tests.gui.tabs.test_shattering import in_disc


def test_each_slide_keeps_what_was_set_in_its_view(user, new_user, tmp_path):
    view = opened(user, "duality", "try")
    user.click((0, 0))
    user.fill(view.field, "8/25")
    add_section(user, "By hand")
    view = opened(user, "homework", "check")
    user.fill(view.form.fields["margin"], "sqrt(2)/2")
    user.focus(view.form.fields["line"])
    user.type("x1 - ")  # and no Enter
    add_slide(user, Text="Typed.")
    view = opened(user, "theory", "three")
    user.drag(in_disc(user, view, (0, 1)), in_disc(user, view, (0, 0)))
    user.fill(view.field, "0.2")
    add_slide(user, Text="Shattered.")
    user.menu("Lessons", "Save Lesson")
    name_file(user, tmp_path / "kept")

    other = new_user()
    other.menu("Lessons", "Open Lesson")
    name_file(other, tmp_path / "kept.marginlesson")
    assert cells(other.window.study.page.view.sheet)["D(α)"][0] == "0.3200"
    other.keys("PgDown")
    form = other.window.study.page.view.form
    assert form.fields["line"].text() == "x1 - "
    assert list(form.verdicts) == ["margin"] and form.verdicts["margin"].is_optimal
    other.keys("PgDown")
    view = other.window.study.page.view
    assert view.field.text() == "0.2" and view.result.X[0] == pytest.approx([0, 0], abs=0.02)


def test_a_saved_scene_keeps_its_grid_and_undo_takes_it_back(user, tmp_path):
    user.document.open(example_scene(Recipe("overlapping", 12)).with_C(1), "Few")
    form = opened(user, "lab", "tune").form
    user.fill(form.fields["C"], "0.5, 2")
    user.fill(form.folds, "3")
    user.keys("Ctrl+S")
    name_file(user, tmp_path / "grid")
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert (form.fields["C"].text(), form.validation.folds) == ("", 10)
    user.document.open(load_scene(tmp_path / "grid.marginlab"), "Again")
    user.settle()
    assert (list(form.grid().C), form.validation.folds) == ([0.5, 2], 3)


@pytest.mark.parametrize("alpha", [(1, 0, 0, 0), (-1, 0, -1, 0), (1, 1), (1e300,) * 4])
def test_an_infeasible_alpha_from_a_file_is_not_shown(user, alpha):
    user.document.open(user.document.scene.but(study=StudySettings(alpha=alpha)), "Odd")
    assert opened(user, "duality", "try").alpha.tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    "study",
    [{"folds": 1}, {"validation": "x"}, {"least_margin": 2}, {"three_points": [[0, 2]] * 3}],
)
def test_a_setting_out_of_range_is_refused(study):
    with pytest.raises(InputError):
        scene_from_json({"version": 3, "points": [], "study": study})


def test_ink_is_seen_and_erased_only_in_the_view_where_it_was_drawn(user):
    X = np.random.default_rng(0).normal(5, 2, size=(8, 3))
    user.document.open(Scene.of(X, [1, -1] * 4, axes=(0, 1)), "Three features")
    plot = user.window.plot

    def inked():
        image, scene = plot.grab().toImage(), user.document.scene
        user.document.edit("Hide", lambda _: scene.but(strokes=()), token := object())
        bare = plot.grab().toImage()
        user.document.undo_gesture(token)
        return image != bare

    user.keys("D")
    user.drag((4, 5), (6, 5))
    (stroke,) = user.document.scene.display.strokes
    assert inked()
    user.choose(plot.view_chooser.y_axis, plot.view_chooser.y_axis.itemText(2))
    assert not inked()
    standardised = user.document.scene.standardized()
    expected = (np.array(stroke.places) - X.mean(axis=0)[:2]) / X.std(axis=0)[:2]
    assert np.array(standardised.display.strokes[0].places) == pytest.approx(expected)
    plot.setFocus()
    user.keys("E")
    user.choose(plot.view_chooser.y_axis, plot.view_chooser.y_axis.itemText(1))
    assert inked()
