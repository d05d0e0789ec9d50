"""Every way in to a model goes through one schema, and so gives the same f."""

import csv

import numpy as np
import pytest
from pytest import approx

from marginlab.solver import Kernel
from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import ImportChoice, import_choice_of
from marginlab.solver.files.predictions import predict_file
from marginlab.solver.files.reimporting import with_reimported_data
from marginlab.solver.files.scenefile import load_scene, save_scene
from marginlab.solver.files.schema_matching import point_from_cells
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.class_edits import without_class
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.ink import Stroke, TextLabel
from marginlab.solver.scene.saved_boundaries import with_saved_boundary
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION

ROWS = 14
NAMES = ["a", "a", "A", "x", "y", "x2", "x1", "id", "class", "Größe", "size (cm)", "b = c"]


def random_table(rng):
    """Columns as (name, cells, values as typed), the file's format, and a choice of roles."""
    delimiter, mark = [(",", "."), (";", ","), ("\t", ","), ("\t", ".")][rng.integers(4)]

    def numbers():
        values = rng.normal(rng.normal() * 50, 10.0 ** rng.integers(-1, 3), ROWS).round(3)
        return [f"{value:.3f}" if n else f"{value:.4f}" for n, value in enumerate(values)]

    def words(*levels):
        return list(rng.permutation(np.resize(levels, ROWS)))

    makers = [numbers, numbers, lambda: words("red", "grün", "blue"), lambda: ["7"] * ROWS]
    columns = [numbers(), numbers(), *(makers[i]() for i in rng.integers(4, size=rng.integers(4)))]
    task = [CLASSIFICATION, CLASSIFICATION, REGRESSION, NOVELTY][rng.integers(4)]
    options = {"task": task, "standardize": bool(rng.integers(2))}
    if task is CLASSIFICATION and rng.integers(4):
        classes = [("no", "yes"), ("0", "1"), ("-1", "1"), ("1", "2", "3")][rng.integers(4)]
        columns.append(words(*classes))
        if rng.integers(2):
            options["positive"] = classes[0]
    else:
        columns.append(numbers())
        options["threshold"] = "median" if task is CLASSIFICATION else None
    order = rng.permutation(len(columns)).tolist()
    label = order.index(len(columns) - 1) + 1
    others = rng.permutation([n for n in range(1, len(columns) + 1) if n != label]).tolist()
    choice = ImportChoice(tuple(others[: rng.integers(1, len(others) + 1)]), label, **options)
    typed = [list(row) for row in zip(*(columns[i] for i in order), strict=True)]
    heading = [list(rng.choice(NAMES, len(columns)))] if rng.integers(3) else []
    cells = heading + [[cell.replace(".", mark) for cell in row] for row in typed]
    return cells, typed, delimiter, choice


def test_a_row_has_the_same_f_however_it_arrives(seeds, tmp_path):
    path, saved = tmp_path / "table.txt", tmp_path / "scene.marginlab"
    for seed in seeds(80):
        rng = np.random.default_rng(seed)
        cells, typed, delimiter, choice = random_table(rng)
        encoding = str(rng.choice(["utf-8", "cp1252", "utf-16"]))
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(cells)
        source = ImportSource(path, encoding=encoding if encoding == "cp1252" else "")
        scene = source.import_table(source.read_table(), choice).scene.but(
            kernel=Kernel("rbf", gamma=0.01)
        )
        assert len(scene.data) == ROWS, seed
        f = train(scene.data, scene.model).predict(scene.data.X).f
        scene = scene.but(features=tuple(f"renamed {n}" for n in range(scene.data.X.shape[1])))
        save_scene(scene, saved)
        assert load_scene(saved).same_as(scene), seed
        for each in (scene, load_scene(saved)):
            data, _ = ImportSource("", test=path).with_test_file(each.data)
            points = [
                point_from_cells(data, [row[n - 1] for n in choice.features]) for row in typed
            ]
            data = data.with_points(points, data.task.missing_label, Use.NEW_POINT, file_units=True)
            trained = train(data, each.model)
            for use in (Use.TEST, Use.NEW_POINT):
                assert np.array_equal(data.X[data.rows_for(use)], scene.data.X), seed
                assert trained.predictions.f[data.rows_for(use)] == approx(f), seed
            tests = data.subset(data.rows_for(Use.TEST))
            assert np.array_equal(tests.labels, scene.data.labels), seed
            assert choice.task is not REGRESSION or np.array_equal(
                tests.targets, scene.data.targets
            )
            last = [row[-1] for row in predict_file(trained, path).rows]
            if trained.is_multiclass:
                assert last == [
                    trained.classes[code] for code in trained.predict_from_f(f).classes
                ], seed
            else:
                assert list(map(float, last)) == approx(f[:, 0]), seed


def test_turning_standardisation_off_is_exact_even_after_edits():
    X = np.random.default_rng(0).normal(1e6, [0.1, 300], (20, 2))
    data = Scene.of(X, np.resize([1, -1], 20)).data.standardized()
    data = data.with_moved(np.array([3]), [0.5, data.X[3, 1]]).with_use(np.array([5]), Use.TEST)
    data = (
        data.with_points([0.1, 0.7], 1, file_units=True)
        .without_rows(np.array([0]))
        .standardized(False)
    )
    assert np.argwhere(data.X[:-1] != X[1:]).tolist() == [[2, 0]]
    assert data.X[-1].tolist() == [0.1, 0.7] and data.scaling is None


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=1e-3)])
def test_what_lies_in_the_plane_stays_with_its_points_when_they_are_standardised(kernel):
    X = np.array([[20, 300], [30, 420], [45, 900], [52, 810.0]])
    ink = {
        "strokes": (Stroke((tuple(X[0]), tuple(X[1]))),),
        "notes": (TextLabel("odd", tuple(X[2])),),
    }
    before = with_saved_boundary(
        Scene.of(X, [-1, -1, 1, 1], kernel=kernel, own_line=(1, 2, 3), **ink)
    )
    scene = before.standardized()
    Z, display = scene.data.X, scene.display
    assert np.array([*display.strokes[0].places, display.notes[0].at]) == approx(Z[:3])
    assert Z @ display.own_line[:2] + display.own_line[2] == approx(X @ [1, 2] + 3)
    (saved,) = scene.saved_boundaries
    f = train(saved.scene.data, saved.scene.model).answers[0].boundary
    drawn = rescaled_boundary(f, saved.scene.data.scaling, scene.data.scaling)
    assert drawn(Z) == approx(f(X)) and drawn.on_grid(*Z.T).diagonal() == approx(f(X))


def test_ink_stays_put_where_the_axes_are_the_prediction_and_the_target():
    ink = (Stroke(((1.0, 2.0), (3.0, 4.0))),)
    scene = Scene.of([[20, 300], [30, 420], [45, 900]], [1, 2, 4], type="epsilon-svr", strokes=ink)
    assert scene.standardized().display.strokes == ink


FLOWERS = "a,b,c,kind\n" + "".join(f"{n}.5,{n * n},{9 - n}.25,{'pqr'[n % 3]}\n" for n in range(9))


def test_a_test_file_still_fits_after_a_class_is_removed_and_another_renamed(read, tmp_path):
    scene = without_class(read(FLOWERS).scene, 0).but(classes=("r", "other"))
    data, _ = ImportSource("", test=tmp_path / "data.xlsx").with_test_file(scene.data)
    assert data.labels[data.rows_for(Use.TEST)].tolist() == scene.data.labels.tolist()


def test_importing_again_keeps_the_other_settings(read):
    old = read(FLOWERS, standardize=True).scene.but(features=("mass", "b", "c"), C=7)
    old = old.with_data(old.data.with_use(np.array([1]), Use.TEST))
    choice = import_choice_of(old.data)
    new = with_reimported_data(old, read(FLOWERS, **vars(choice) | {"features": (3, 1)}).scene.data)
    assert (new.data.features, new.model) == (("c", "mass"), old.model)
    assert approx(old.data.X[:, [2, 0]]) == new.data.X and new.data.uses[1] == Use.TEST
