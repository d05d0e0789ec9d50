import csv
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from marginlab.solver import InputError, solve
from marginlab.solver.files.exporting import export_text_file
from marginlab.solver.files.importing import import_table
from marginlab.solver.files.latex import table_latex
from marginlab.solver.files.reading import read_pasted, read_table
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.scene import DisplayNames, Scene
from tests import families
from tests.texts import with_names

SQUARE = Scene.of([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1], hard=True)
HOSTILE = [
    DisplayNames("=1+1", "+SUM(A1)", "-2+3", "@x"),
    DisplayNames("a;=1", "b,=2", '"=3', "'=4"),
    DisplayNames(r"\input{x} %", "$a_1^2$ & #~", "[b] <i>|</i>", r"*\\ ^^5c"),
    DisplayNames("y", "x", "1,5", "NA"),
    DisplayNames("x2", "x1", "-1", "1"),
    DisplayNames("id", "class", "same", "Same"),
    DisplayNames("x", "y", "?", "b"),
    DisplayNames("2019", "2020", "a | b ; c", "#d"),
    DisplayNames("Größe (µm)", "含糖率", "é", "是"),
]


def exported(scene, path):
    export_text_file(scene, solve(scene.problem()), path)
    return path


def test_the_csv_holds_the_table(tmp_path):
    lines = exported(SQUARE, tmp_path / "t.CSV").read_text("utf-8-sig").splitlines()
    assert lines[0] == "#,x₁,x₂,y,y·f(x),α,ξ,support vector,role"
    table = list(csv.reader(lines[1:]))
    expected = [[1, 0, 0, -1, 1, 0.5, 0], [2, 2, 2, -1, 1, 0.5, 0], [3, 2, 0, 1, 1, 1, 0]]
    assert np.allclose(
        np.array([row[:7] for row in table], float), [*expected, [4, 3, 0, 1, 2, 0, 0]]
    )
    assert [row[7:] for row in table[2:]] == [["yes", "on the margin"], ["no", "beyond the margin"]]


@pytest.mark.parametrize("extension", [".csv", ".libsvm"])
@pytest.mark.parametrize("family", families.FAMILIES)
def test_an_export_opens_again_as_the_same_points(family, extension, tmp_path):
    X, y, C = family(np.random.default_rng(0))
    path = exported(Scene.of(X, y, hard=C is None, C=C or 1), tmp_path / f"t{extension}")
    again = import_table(read_table(path))
    assert np.array_equal(again.scene.data.X, X) and np.array_equal(again.scene.training.y, y)
    assert (again.scene.names, again.warnings) == (DisplayNames(), ())


@pytest.mark.parametrize("names", HOSTILE)
def test_names_stay_text_in_a_spreadsheet_and_come_back(names, tmp_path):
    scene = with_names(Scene.of([[1, 1.234], [2, 5.678], [3, 9.125]], [1, -1, 1]), names)
    path, copied = exported(scene, tmp_path / "t.csv"), table_csv(scene, None)
    for dataset in read_table(path), read_pasted(copied):
        assert import_table(dataset).scene.but(schema=None).same_as(scene)
    for text in path.read_text("utf-8-sig"), copied:
        for delimiter in ",;\t":  # whichever the spreadsheet's language splits at
            for row in csv.reader(io.StringIO(text), delimiter=delimiter):
                assert not [
                    cell for cell in row if re.match(r"\s*([=+@]|-(?![\d.e-]+($|,|\t)))", cell)
                ]


def test_copied_rows_keep_their_order_and_numbers():
    copied = table_csv(SQUARE, None, [3, 0])
    assert [line.split("\t")[:4] for line in copied.splitlines()[1:]] == [
        ["4", "3", "0", "1"],
        ["1", "0", "0", "-1"],
    ]
    assert import_table(read_pasted(table_csv(SQUARE, None, [1]))).scene.training.y.tolist() == [-1]


def test_scikit_learn_reads_the_libsvm_file(tmp_path):
    scene = Scene.of([[0, 1 / 3], [-1e-9, 0]], [1, -1])
    X, y = load_svmlight_file(exported(scene, tmp_path / "p.libsvm"), zero_based=False)
    assert np.array_equal(X.toarray(), scene.data.X) and np.array_equal(y, scene.training.y)


def test_latex_numbers():
    scene = SQUARE.with_moved([0], [1e-5, 0])
    assert r"$1$ & $1.000\times10^{-5}$" in table_latex(scene, None)
    fractions = table_latex(SQUARE, solve(SQUARE.problem()).optimum, fractions=True)
    assert r"$1$ & $0$ & $0$ & $-$1 & $1$ & $1/2$ & $0$ & yes & on the margin \\" in fractions


@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs LaTeX")
@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (DisplayNames(), ["0.5000", "beyond the margin"]),
        (HOSTILE[2], ["\\input{x} %", "[b] <i>|</i> (+1)"]),
        (HOSTILE[-1], ["(µm)"]),
        (
            DisplayNames("mean radius " * 3, "[cm] *" * 6, "Iris-versicolor " * 2),
            ["beyond the margin"],
        ),
        (
            DisplayNames("a\n\\stop", "界\n\\stop", "".join(map(chr, range(40))), "!`?`" * 30),
            ["a \\stop"],
        ),
    ],
)
def test_the_latex_compiles_and_prints_names_as_they_are(names, shown, tmp_path):
    exported(with_names(SQUARE, names), tmp_path / "t.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert b"Overfull" not in (tmp_path / "t.log").read_bytes()
    text = subprocess.check_output(["pdftotext", "-layout", "t.pdf", "-"], cwd=tmp_path).decode()
    for part in shown:
        assert part.replace(" ", "") in text.replace(" ", "").replace("μ", "µ")


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"must end in one of \.csv"):
        export_text_file(SQUARE, None, tmp_path / "t.doc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("names", [DisplayNames(), *HOSTILE])
@pytest.mark.parametrize(
    "X", [[[1.234, 2.5], [5.678, -1e-7], [9.125, 3]], [[1, 1.234], [2, 5.678], [3, 9.125]]]
)
def test_decimal_commas(X, names, tmp_path):
    scene, path = with_names(Scene.of(X, [1, -1, 1], C=0.01), names), tmp_path / "t.csv"
    solution = solve(scene.problem())
    export_text_file(scene, solution, path, decimal_comma=True)
    copied = table_csv(scene, solution.optimum, decimal_comma=True)
    for text, delimiter in (path.read_text("utf-8-sig"), ";"), (copied, "\t"):
        cells = np.array([row[:7] for row in csv.reader(io.StringIO(text), delimiter=delimiter)])
        assert "." not in "".join(cells[1:].flat)
        numbers = np.char.replace(cells[1:], ",", ".").astype(float)
        assert numbers[:, 1:3].tolist() == X and np.allclose(numbers[:, 5], solution.alpha)
    for dataset in read_table(path), read_pasted(copied):
        again = import_table(dataset)
        assert again.scene.but(C=0.01, schema=None).same_as(scene) and not again.warnings


def test_any_name_can_be_one_of_several_classes(tmp_path):
    data = Data([[0, 0], [1, 5], [5, 1]], [0, 1, 2], [0] * 3, ("x", "y"), ("?", "a", "NA"))
    again = import_table(read_table(exported(Scene(data), tmp_path / "t.csv"))).scene
    assert again.but(schema=None).same_as(Scene(data))
