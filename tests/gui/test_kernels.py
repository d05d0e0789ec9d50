import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from marginlab.gui.files.figure import figure_bytes
from marginlab.gui.state.frame import Frame
from marginlab.solver import Kernel, solve
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene

XOR = Scene.of(
    np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([-1.0, -1, 1, 1]), hard=True
)
PLAIN = frozenset({"no_legend"})


def show(user, scene):
    user.document.open(scene, "Test")
    user.settle()


def colours(user, *points):
    picture, mapping = user.plot.viewport().grab().toImage(), user.plot.mapping()
    return [picture.pixelColor(*mapping.to_pixels(p).astype(int).tolist()) for p in points]


def blueness(colour):
    return colour.blue() - colour.red()


def test_xor_is_separated_by_degree_two_and_f_is_printed(user):
    show(user, XOR.but(overlays=PLAIN))
    assert user.status.startswith("Not separable")
    user.choose(user.window.side.settings.kernel, "Polynomial")
    assert "f(x) = −x₁x₂" in user.window.side.results.notes.text()
    assert all(c.lightness() < 90 for c in colours(user, (0, 0), (0, 0.7), (-0.7, 0)))
    in_band, beyond, negative = colours(user, (0.3, -0.3), (1.3, -1.3), (1.3, 1.3))
    assert blueness(negative) < 0 < blueness(in_band)
    assert in_band.lightness() < beyond.lightness()
    user.assert_table_is_fresh()


def test_the_curve_follows_a_drag(user):
    show(user, XOR.but(kernel=Kernel("rbf"), overlays=PLAIN))
    assert blueness(colours(user, (-0.2, 0.8))[0]) > 0
    user.drag((1, 1), (0.1, 0.8))
    assert blueness(colours(user, (-0.2, 0.8))[0]) < 0
    user.assert_table_is_fresh()


@pytest.mark.parametrize(
    ("kernel", "name", "text", "reason"),
    [
        ("rbf", "gamma", "-1", "not convex"),
        ("poly", "coef0", "-1", "not convex"),
        ("poly", "degree", "2.5", "non-convex"),
        ("transform", "z1", "x3 + 1", "cannot use"),
    ],
)
def test_a_bad_parameter_is_refused_with_the_reason(user, kernel, name, text, reason):
    show(user, XOR.but(kernel=Kernel(kernel)))
    user.fill(user.window.side.settings.fields[name], text)
    assert reason in user.notice
    assert user.document.scene.model.kernel == Kernel(kernel)


def test_past_a_routes_size_one_click_takes_the_route_that_can(user):
    show(user, example_scene(Recipe("moons", 400), Kernel("rbf")))
    user.click(user.window.side.settings.formulation.buttons["primal"])
    assert "up to 300 points" in user.status
    user.click(user.window.side.results.remedy)
    assert user.status.startswith("Optimal")


def test_too_many_points_for_a_kernel_are_refused(user):
    show(user, example_scene(Recipe("moons", 50_001), Kernel("rbf")))
    assert "up to 50,000 points; there are 50,001" in user.status


def test_where_phi_is_undefined_there_is_no_tint(user):
    roots = Kernel("transform", phi="sqrt(x1); x2")
    view = ViewRange(-2.0, 4.0, -2.0, 4.0)
    show(user, Scene.of([[1, 1], [3, 1]], [-1, 1], kernel=roots, view=view, overlays=PLAIN))
    outside, within = colours(user, (-1.3, 1.3), (0.3, 1.3))
    assert outside == QColor(user.document.appearance.theme.paper)
    assert blueness(within) < 0
    user.drag((1, 1), (-1, 1))
    assert "undefined or too large at point 1" in user.status


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("poly"), Kernel("rbf", gamma=0.2)])
def test_the_heat_map_deepens_with_f(user, kernel):
    show(user, Scene.of([[-1, -1], [1, 1]], [-1, 1], hard=True, kernel=kernel, overlays=PLAIN))
    user.keys("9")
    shades = [blueness(c) for c in colours(user, *[(t, t) for t in (-0.7, -0.3, 0.3, 0.7)])]
    assert shades[0] < shades[1] < 0 < shades[2] < shades[3]


@pytest.mark.parametrize("extension", [".svg", ".pdf"])
def test_vector_figures_match_the_png(app, tmp_path, extension):
    """Another program draws them, so this also checks where the heat map's picture lands."""
    source, drawn, size = tmp_path / f"figure{extension}", tmp_path / "figure.png", (800, 540)
    command = {
        ".svg": ["rsvg-convert", source, "-o", drawn],
        ".pdf": ["pdftoppm", "-png", "-r", "96", "-singlefile", source, drawn.with_suffix("")],
    }[extension]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    for overlays in (PLAIN, PLAIN | {"heat_map"}):
        scene = example_scene(Recipe("moons", 12), Kernel("rbf")).but(overlays=overlays)
        frame = Frame(scene, solve(scene.problem()))
        source.write_bytes(figure_bytes(frame, extension, size))
        subprocess.run(command, check=True)
        pictures = QImage(str(drawn)), QImage.fromData(figure_bytes(frame, ".png", size))
        places = [(x, y) for x in range(75, 780, 13) for y in range(15, 490, 13)]
        theirs, ours = (np.array([p.pixelColor(*at).getRgb() for at in places]) for p in pictures)
        assert np.mean(np.abs(theirs - ours).max(axis=1) <= 4) > 0.85
