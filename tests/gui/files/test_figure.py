import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from scipy.ndimage import uniform_filter

from marginlab.gui.files.figure import export_figure
from marginlab.gui.layers.stack import LAYERS
from marginlab.solver import Kernel, solve
from marginlab.solver.basics.errors import InputError
from marginlab.solver.cli.arguments import parse
from marginlab.solver.cli.commands import run_export
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.ink import Stroke, TextLabel
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.saved_boundaries import with_saved_boundary
from marginlab.solver.scene.scene import DisplayNames
from tests.gui.plot.seeing import deep
from tests.gui.plot_text import texts_of
from tests.program import ROOT
from tests.texts import with_names

pytestmark = pytest.mark.usefixtures("app")

SIZE = (1000, 700)
SCENES = {
    "straight": example_scene(Recipe("overlapping")),
    "curved": example_scene(Recipe("moons")).but(kernel=Kernel("rbf", gamma=2)),
    "not separable": example_scene(Recipe("overlapping", noise=1)).but(hard=True),
    "cut by the frame": four_points().but(view=ViewRange(0.01, 2.01, -0.02, 0.5, False)),
    "tiny units": four_points().but(X=four_points().data.X * 1e-6),
    "several classes": example_scene(Recipe("three", noise=1)).but(caption=True),
    "three dimensions": deep(3, solid=True),
    "side by side": with_saved_boundary(deep(4)).but(
        C=0.05,
        side_by_side=True,
        strokes=(Stroke(((0, 0), (1, 1), (2, 0))),),
        notes=(TextLabel("a label", (0, -1)),),
    ),
    "every overlay": example_scene(Recipe("separable")).but(
        overlays=frozenset(kind.name for kind in LAYERS if kind.name),
        revealed=True,
    ),
}
HOSTILE = DisplayNames('</text><script>"a"', "<b>&amp; ]]>", "a\x01b", 'font-family="x"')


@pytest.fixture(autouse=True)
def our_font_is_installed(app, tmp_path, monkeypatch):
    """An SVG names its font, so the other renderer must be able to find it."""
    folders = f"<dir>{ROOT / 'resources/fonts'}</dir><cachedir>{tmp_path}</cachedir>"
    (tmp_path / "fonts.conf").write_text(f"<fontconfig>{folders}</fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))


def drawn(scene, path):
    export_figure(scene, solve(scene.problem()), path, SIZE)
    return path


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, check=True, capture_output=True).stdout


def pixels(path):
    """As a renderer other than Qt's sees it, slightly blurred: each smooths edges its own way."""
    if path.suffix == ".svg":
        png = run("rsvg-convert", "-w", str(SIZE[0]), "-h", str(SIZE[1]), path)
    elif path.suffix == ".pdf":
        png = run("pdftoppm", "-png", "-r", "96", path)
    else:
        png = path.read_bytes()
    image = QImage.fromData(png).convertToFormat(QImage.Format_RGB32)
    assert image.size().toTuple() == SIZE
    values = np.array(image.constBits()).reshape(SIZE[1], SIZE[0], 4)[..., :3]
    return uniform_filter(values.astype(np.float32), (9, 9, 1))


def difference(a, b):
    return np.abs(pixels(a) - pixels(b)).max()


@pytest.mark.parametrize("extension", [".svg", ".pdf"])
@pytest.mark.parametrize("name", SCENES)
def test_other_renderers_see_the_png(tmp_path, name, extension):
    png, vector = (drawn(SCENES[name], tmp_path / f"a{e}") for e in (".png", extension))
    assert difference(png, vector) < 45


def test_that_comparison_notices_one_missing_point(tmp_path):
    scene = four_points().but(view=ViewRange(-1.0, 4.0, -1.0, 3.0))
    fewer = drawn(scene.without_rows([3]), tmp_path / "b.svg")
    assert difference(drawn(scene, tmp_path / "a.png"), fewer) > 100


def test_pdf_and_svg_hold_no_pictures(tmp_path):
    assert b"<image" not in drawn(SCENES["curved"], tmp_path / "a.svg").read_bytes()
    listed = run("pdfimages", "-list", drawn(SCENES["curved"], tmp_path / "a.pdf"))
    assert len(listed.splitlines()) == 2  # the heading and its rule


def test_an_overlays_slow_work_is_done(tmp_path):
    plain = drawn(four_points(), tmp_path / "a.svg").read_text(encoding="utf-8")
    hulls = drawn(four_points().with_overlay("hulls", True), tmp_path / "b.svg")
    assert "hulls" in hulls.read_text(encoding="utf-8") and "hulls" not in plain


def test_lopsided_data_is_drawn_with_unequal_axes_and_says_so(tmp_path):
    scene = four_points().but(X=four_points().data.X * (1, 1000))
    assert "Unequal axes" in drawn(scene, tmp_path / "a.svg").read_text(encoding="utf-8")


def test_names_stay_text(tmp_path):
    scene = with_names(four_points(), HOSTILE)
    svg = ElementTree.parse(drawn(scene, tmp_path / "a.svg"))
    assert not {"script", "b"} & {element.tag.split("}")[1] for element in svg.iter()}
    in_svg = "".join(element.text for element in svg.findall(".//{*}text"))
    in_pdf = run("pdftotext", "-raw", drawn(scene, tmp_path / "a.pdf"), "-").decode()
    for name in (HOSTILE.x1, HOSTILE.x2, HOSTILE.negative):
        assert name in in_svg and "".join(name.split()) in "".join(in_pdf.split())


def test_the_command_needs_no_display(tmp_path):
    (data := tmp_path / "data.csv").write_text("0,0,1\n1,1,-1\n")
    wrong = {"DISPLAY": "wrong", "QT_QPA_PLATFORM": "xcb", "QT_QPA_PLATFORMTHEME": "gtk3"}
    main, out = Path(__file__).parents[3] / "main.py", tmp_path / "a.PNG"
    command = [sys.executable, main, "export", data, out, "--size", "300x200"]
    subprocess.run(command, check=True, env=os.environ | (wrong if sys.platform == "linux" else {}))
    assert QImage(str(out)).size().toTuple() == (300, 200)


def exported(tmp_path, columns, *options, classes="ab"):
    """The text of the figure that the command writes."""
    X = np.random.default_rng(1).normal(size=(12, len(columns))).round(2)
    rows = [",".join([*map(str, x), classes[n % len(classes)]]) for n, x in enumerate(X)]
    (data := tmp_path / "data.csv").write_text("\n".join([",".join([*columns, "class"]), *rows]))
    args = parse(["export", str(data), str(tmp_path / "a.svg"), *options])
    assert run_export(args, export_figure) == 0
    return texts_of((tmp_path / "a.svg").read_bytes())


def test_the_command_draws_every_view(tmp_path):
    assert "4 features, seen along w" in exported(tmp_path, "pqrs")
    assert "in perspective" in exported(tmp_path, "pqr", "--view", "3d")
    assert "the graph of f" in exported(tmp_path, "p")
    assert "Boundaries are a slice" in exported(tmp_path, "pqrs", classes="abc")
    words = exported(tmp_path, ["age", "pay", "debt"], "--view", "debt,1", "--caption", "--C", "3")
    assert all(text in words for text in ("debt", "age", "slice", "C = 3")) and "pay" not in words
    assert "Prediction for point 13" in exported(tmp_path, "pq", "--predict", "0,0")


@pytest.mark.parametrize(
    ("columns", "view"), [("pq", "w"), ("pqrs", "3d"), ("pqr", "p,1"), ("pqr", "p,z"), ("pqr", "")]
)
def test_a_view_that_the_points_do_not_have_is_refused(tmp_path, columns, view):
    with pytest.raises(InputError, match="--view"):
        exported(tmp_path, columns, "--view", view)
