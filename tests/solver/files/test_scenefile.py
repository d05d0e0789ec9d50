import json
import os
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from marginlab.solver import InputError, Kernel
from marginlab.solver.files.scenefile import (
    FORMAT_VERSION,
    is_scene_file,
    load_scene,
    save_scene,
    scene_text,
    scene_to_json,
)
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.display import Display, ViewRange
from marginlab.solver.scene.ink import Stroke, TextLabel
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scaling import Scaling
from marginlab.solver.scene.scene import COMPONENTS, SavedBoundary, Scene
from marginlab.solver.tasks import UNLABELLED

ROOT = Path(__file__).parents[3]
FIXTURE = ROOT / "tests/fixtures/version-1.marginlab"
FULL = Scene.of(
    [[0.1, -0.0], [2, 2], [2, 5e-324], [3, 1 / 3]],
    [-1, -1, 1, 1],
    hard=True,
    C=2.5,
    formulation="primal",
    method="trust-constr",
    kernel=Kernel("poly", degree=3, gamma=0.5, coef0=2, phi="x1 x2; sin(x2)"),
    features=("Länge", "含糖率"),
    classes=('"green"', "ripe"),
    overlays=frozenset({"hulls", "own_line"}),
    own_line=(1, -2, 0.25),
    jitter=0.75,
    recipe=Recipe("moons", 4, 0.1, 7),
    view=ViewRange(-1, 4, -2, 3, equal_aspect=False),
)
_WIDE = FULL.but(
    data=Data(
        [[0, 1, 2], [1, 0, 0.5], [2, 2, 2], [3, 1, 0], [1, 1, 1]],
        [0, 1, 2, 1, UNLABELLED],
        [Use.TRAINING, Use.TRAINING, Use.TRAINING, Use.TEST, Use.NEW_POINT],
        ("Länge", "含糖率", "mass"),
        ("ripe", '"green"', "None"),
        Recipe("moons", 4, 0.1, 7),
        Scaling((0, 1, 2), (1, 2, 0.5)),
    ),
    loss="squared",
    bias=False,
    class_weights=(2, 0.5),
    balanced=True,
    multiclass="ovr",
    class_pair=ClassPair(2, None),
    hidden=frozenset({"legend"}),
    revealed=True,
    own_formula="((x1-0)/1)^2 + ((x3-2)/0.5) = 4",
    axes=(2, 0),
    shown=ClassPair(1, 2),
    side_by_side=True,
    solid=True,
    rho=0.25,
    pose=CameraPose(0.5, 10, 30),
    caption=True,
    strokes=(Stroke(((0, 0), (1, 0.5))),),
    notes=(TextLabel("an outlier", (2, 1)),),
)
WIDE = _WIDE.but(
    saved_boundaries=(
        SavedBoundary("C = 9", _WIDE.with_C(9)),
        SavedBoundary("before", _WIDE.without_rows([3])),
    )
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and links")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scene.marginlab"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_version_still_opens(version):
    expected = {1: FULL, 2: WIDE, 3: WIDE}[version]
    assert load_scene(FIXTURE.with_stem(f"version-{version}")).same_as(expected)


def test_the_newest_fixture_is_what_is_written_and_uses_every_field():
    """After adding a field, give it a value in WIDE and save that over the newest fixture."""
    newest = FIXTURE.with_stem(f"version-{FORMAT_VERSION}")
    assert scene_text(WIDE) == newest.read_text(encoding="utf-8")
    full, default = scene_to_json(WIDE), scene_to_json(Scene())
    names = {field.name for kind in COMPONENTS.values() for field in fields(kind)}
    assert len(names) == sum(
        len(fields(kind)) for kind in COMPONENTS.values()
    )  # they share one object
    other_kinds = {"task", "targets", "target_name", "type", "epsilon", "nu"}  # see test_tasks.py
    other_kinds |= {"schema", "unscaled"}  # see test_schema.py
    other_kinds |= {"algorithm", "step"}  # see gui/tabs/test_solver.py
    other_kinds |= {"study"}  # see gui/tabs/test_kept_settings.py
    other_kinds |= {"marks"}  # see the lessons' tests
    assert {key for key in full if full[key] != default[key]} == (
        names - other_kinds - {"X", "labels", "uses", "class_pair", "scaling"}
        | {"points", "test", "pins", "contrast", "standardization"}
    )


def test_version_1_kept_two_switches_among_its_overlays(path):
    path.write_text('{"version": 1, "overlays": ["reveal", "hulls", "no_legend"], "points": []}')
    assert load_scene(path).display == Display(
        overlays=frozenset({"hulls"}), hidden=frozenset({"legend"}), revealed=True
    )


def test_a_pin_of_the_same_points_does_not_repeat_them():
    same, other = scene_to_json(WIDE)["pins"]
    assert "points" not in same and len(other["points"]) == len(WIDE.data) - 1


def test_points_are_bit_exact(path):
    rng = np.random.default_rng(0)
    X = np.vstack(
        [FULL.data.X, rng.normal(size=(500, 2)) * 10.0 ** rng.integers(-300, 11, (500, 2))]
    )
    scene = Scene.of(
        X, rng.choice([-1, 1], len(X)), C=np.float64(0.1), kernel=Kernel(gamma=X[3, 1])
    )
    save_scene(scene, path)
    assert load_scene(path).data.X.tobytes() == X.tobytes()
    assert load_scene(path).same_as(scene)


def test_an_empty_scene_and_a_minimal_one(path):
    save_scene(Scene(), path)
    assert load_scene(path).same_as(Scene())
    path.write_text('{"points": [[1, 2, -1]]}')
    assert load_scene(path).same_as(Scene.of([[1, 2]], [-1]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scene_saved_again_by_notepad(encoding, tmp_path):
    path = tmp_path / "scene.txt"
    path.write_text(scene_text(FULL), encoding, newline="\r\n")
    assert is_scene_file(path) and load_scene(path).same_as(FULL)


def test_whole_numbers_may_have_a_decimal_point(path):
    path.write_text(json.dumps(json.loads(scene_text(FULL), parse_int=float)))
    assert scene_text(load_scene(path)) == scene_text(FULL)


def test_a_remark_above_a_scene_is_reported_by_its_place(path):
    path.write_text("// week 3\n" + scene_text(FULL), "utf-8")
    assert is_scene_file(path)
    with pytest.raises(InputError, match="line 1 column 1"):
        load_scene(path)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 4, "points": "new"}, "format version 4, from a newer MarginLab"),
        ({"version": 0}, "no format version 0"),
        ({"version": "1"}, "“version” must be a whole number"),
        ({"format": "other"}, "not a MarginLab scene"),
        ({"points": None}, "“points” must be a list"),
        ({"points": [[0, 0, 1], [1, 2]]}, "Point 2 must be"),
        ({"points": [["1", 0, 1]]}, "Point 1 must be"),
        ({"points": [[0, 0, 0]]}, "Labels must be ±1"),
        ({"points": [[float("nan"), 0, 1]]}, "finite"),
        ({"points": [[10**400, 0, 1]]}, "too large"),
        ({"C": 0}, "greater than 0"),
        ({"C": True}, "“C” must be a finite number, not “true”"),
        ({"hard": "yes"}, "true or false"),
        ({"method": "smo"}, "only the dual"),
        ({"kernel": {"name": "cubic"}}, "kernel must be one of"),
        ({"version": 1, "kernel": {"name": "transform", "z1": "open('x')"}}, "formula cannot use"),
        ({"version": 1, "names": {"x1": 3}}, "“names.x1” must be text"),
        ({"overlays": "hulls"}, "must be a list"),
        ({"own_line": [1, 2]}, "own_line"),
        ({"kernel": {"name": "transform", "phi": "x3"}}, "cannot use “x3”"),
        ({"features": ["a"]}, r"Point 1 must be \[x1, y]"),
        ({"classes": ["a", "b", "c"]}, "Point 1 has the label -1. Labels must be 0–2"),
        ({"classes": ["a"], "points": []}, "two classes or more"),
        ({"test": [5]}, "“test” must list points"),
        ({"loss": "cubic"}, "“loss” must be one of"),
        ({"class_weights": [1]}, "“class_weights” must be a list of 2"),
        ({"contrast": {"positive": 2}}, "“contrast” must name two"),
        ({"axes": [0, 2]}, "“axes” must be features"),
        ({"pins": [{"label": "a"}] * 2}, "a label of its own"),
        ({"pins": [{"label": "a", "points": [[1, 1]]}]}, "must have 2 features"),
        ({"pins": [{"label": str(n)} for n in range(9)]}, "Up to 4"),
        ({"jitter": -1}, "jitter"),
        ({"recipe": {"shape": "cube"}}, "recipe.shape"),
        ({"recipe": {"shape": "moons", "size": 10**9}}, "size from 2"),
        ({"view": {"left": 0}}, "has no “right”"),
        ({"view": {"left": 1, "right": 1, "bottom": 0, "top": 1}}, "left < right"),
    ],
)
def test_a_wrong_field_is_named(change, complaint, path):
    path.write_text(json.dumps(scene_to_json(FULL) | change))
    with pytest.raises(InputError, match=f"^scene.marginlab: .*{complaint}"):
        load_scene(path)


def test_a_file_cut_short_anywhere_is_called_damaged(path):
    whole = FIXTURE.read_bytes().rstrip()
    for content in [*(whole[:end] for end in range(1, len(whole), 7)), b'{"a":' * 10**5]:
        path.write_bytes(content)
        assert is_scene_file(path)
        with pytest.raises(InputError, match="damaged or cut short"):
            load_scene(path)


@posix_only
@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_leaves_the_old_file_whole(killed, path):
    """A limit on file sizes stops the write halfway: with an error, or with a fatal signal."""
    save_scene(FULL, path)
    code = f"""
import resource, signal, sys
from marginlab.solver.files.scenefile import Scene, save_scene
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
save_scene(Scene.of([[1, 2]] * 1000, [1] * 1000), sys.argv[1])
"""
    run = subprocess.run([sys.executable, "-c", code, path], cwd=ROOT, capture_output=True)
    assert load_scene(path).same_as(FULL)
    if killed:
        assert run.returncode == -signal.SIGXFSZ
    else:
        assert b"InputError: Cannot write" in run.stderr
        assert list(path.parent.iterdir()) == [path]


@posix_only
def test_saving_keeps_links_and_permissions(path):
    path.write_text("old")
    path.chmod(0o640)
    (link := path.with_name("link")).symlink_to(path)
    save_scene(FULL, link)
    assert link.is_symlink() and load_scene(path).same_as(FULL)
    assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", [".", "absent/scene.marginlab"])
def test_a_place_that_cannot_be_written(name, tmp_path):
    with pytest.raises(InputError, match="Cannot write"):
        save_scene(FULL, tmp_path / name)
