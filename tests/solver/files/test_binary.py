"""Workbooks and MATLAB files."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat

from marginlab.solver import InputError
from marginlab.solver.files.raw_table import AmbiguousFile
from marginlab.solver.scene.scene import DisplayNames

X = np.array([[1.5, -2.25], [0, 3.5], [-4.75, 0], [2, 6], [0.1, 1 / 3]])
Y = np.array([1, -1, 1, -1, -1])
ROWS = [[*x, y] for x, y in zip(X.tolist(), Y.tolist(), strict=True)]
HEADER = ["length", "width", "kind"]
WORDS = np.where(Y > 0, "yes", "no")


def assert_clean(imported):
    assert imported.scene.training.X.tolist() == X.tolist()
    assert imported.scene.training.y.tolist() == Y.tolist()


def xlsx(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def mat(variables, **options):
    savemat(file := io.BytesIO(), variables, **options)
    return file.getvalue()


SHEETS = {
    "plain": ROWS,
    "header": [HEADER, *ROWS],
    "title and margins": [["Week 3"], [], *([None, None, *row] for row in [HEADER, *ROWS])],
    "pandas": [[None, *HEADER], *([i, *row] for i, row in enumerate(ROWS))],
    "CSV in one column": [[",".join(map(str, row))] for row in [HEADER, *ROWS]],
    "booleans": [[a, b, y > 0] for a, b, y in ROWS],
    "numbers kept as text": [[str(a).replace(".", ","), b, f"{y:+}"] for a, b, y in ROWS],
    "dates": [["day", *HEADER], *([datetime.date(2020, 1, i), *r] for i, r in enumerate(ROWS, 1))],
    "a note at the side": [[*HEADER, None, "due on Monday"], *ROWS],
    "a setting at the side": [[*HEADER, None, "C"], [*ROWS[0], None, 10], *ROWS[1:]],
}


@pytest.mark.parametrize("form", SHEETS)
def test_sheets(form, read):
    imported = read(xlsx(SHEETS[form]))
    assert_clean(imported)
    assert imported.warnings == ()


def test_the_numbers_that_pandas_writes_over_columns_are_no_point(read):
    imported = read(xlsx([[None, 0, 1, 2], *([i, *row] for i, row in enumerate(ROWS))]))
    assert_clean(imported)
    assert imported.warnings == ("Read row 1 as the columns' names, not as a point.",)


def test_a_class_merged_down_its_rows(read):
    book = openpyxl.Workbook()
    for row in [HEADER, [1.5, 2, "no"], [2.5, 3], [3.5, 1, "yes"], [4.5, 0], [5.5, 7]]:
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.active.merge_cells("C4:C6")
    book.save(file := io.BytesIO())
    assert read(file.getvalue()).scene.training.y.tolist() == [-1, -1, 1, 1, 1]


def test_one_of_several_tables_is_chosen_by_the_user(read):
    cover, other = [["Data for week", 3]], [[9, 9, 1], [8, 8, -1]]
    book = xlsx(cover, [], other, [HEADER, *ROWS], other, hidden=[2])
    with pytest.raises(AmbiguousFile, match="“S0”, “S1”, “S3” and “S4”") as question:
        read(book)
    assert question.value.suggestion == {"sheet": "S3"}
    assert read(book, sheet="4").scene.data.X.tolist() == [[9, 9], [8, 8]]
    assert_clean(read(book, sheet="s3"))
    imported = read(xlsx(cover, [], other, [HEADER, *ROWS], hidden=[2]))
    assert_clean(imported)
    assert imported.scene.names == DisplayNames("length", "width")
    assert imported.warnings == ("Read the sheet “S3”, of “S0”, “S1” and “S3” (--sheet chooses).",)


def test_gaps_in_a_sheet_are_reported_by_row(read):
    imported = read(xlsx([[], HEADER, [1, None, 1], *ROWS, [], ["#DIV/0!", 2, 1]]))
    assert_clean(imported)
    assert imported.warnings == ("Skipped rows 3 and 10. A value is missing.",)


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="column XFD and row 1,000,000"):
        read(file.getvalue())


def test_a_workbook_inside_a_zip_archive(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.xlsx", xlsx(ROWS))
    assert_clean(read(file.getvalue()))


COLUMN = Y[:, None]
VARIABLES = {
    "Coursera": {"X": X, "y": (COLUMN > 0).astype(np.uint8)},
    "label first": {"y": COLUMN, "X": X},
    "logical": {"X": X, "Y": COLUMN > 0},
    "labels in a row": {"data": X, "labels": Y},
    "points in columns": {"X": X.T, "y": np.where(Y > 0, 2, 1), "name": "Finite set", "dim": 2},
    "one matrix": {"data": np.c_[X, Y]},
    "one matrix, label first": {"train": np.c_[Y, X]},
    "one matrix, transposed": {"D": np.c_[X, Y].T},
    "separate vectors": {"x1": X[:, 0], "x2": X[:, 1], "y": Y},
    "x, y and labels": {"labels": Y, "x": X[:, 0], "y": X[:, 1]},
    "x, y and t": {"t": Y, "x": X[:, 0], "y": X[:, 1]},
    "named vectors": {"height": X[:, 0], "weight": X[:, 1], "sick": Y},
    "sparse": {"heart_inst": sparse.csc_array(X), "heart_label": COLUMN * 1.0},
    "cells of words": {"meas": X, "species": WORDS.astype(object)[:, None]},
    "rows of characters": {"X": X, "group": WORDS},
    "one-hot targets": {"P": X.T, "T": np.array([Y < 0, Y > 0])},
    "structure": {"data": {"X": X.T, "y": Y, "about": "toy"}},
}


@pytest.mark.parametrize("form", VARIABLES)
@pytest.mark.parametrize("compressed", [False, True])
def test_matlab(form, compressed, read):
    imported = read(mat(VARIABLES[form], do_compression=compressed))
    assert_clean(imported)
    assert imported.warnings == ()


@pytest.mark.parametrize(
    "variables",
    [
        {"Xval": -X, "yval": -COLUMN, "X": X, "y": COLUMN},
        {"X_test": -X, "y_test": -COLUMN, "X_train": X, "y_train": COLUMN},
        {"testdata": -X, "testlabels": -Y, "traindata": X, "trainlabels": Y},
        {"test": {"X": -X, "y": -Y}, "train": {"X": X, "y": Y}},
        {"tst": {"X": np.r_[X, X], "y": np.r_[Y, Y]}, "trn": {"X": X, "y": Y}},
        {"xTe": np.r_[X, X].T, "yTe": np.r_[Y, Y], "xTr": X.T, "yTr": Y},
        {"xtest": np.r_[X, X], "ytest": np.r_[Y, Y], "xapp": X, "yapp": Y},
        {"data": np.c_[X, Y], "w": [1.0, 2, 3]},
    ],
)
def test_of_several_sets_the_training_set_is_read_and_named(variables, read):
    imported = read(mat(variables))
    assert_clean(imported)
    if "w" in variables:
        assert "and left out" in imported.warnings[0]
    else:
        assert "test points" in imported.summary and len(imported.scene.data) > len(X)


@pytest.mark.parametrize("form", ["Coursera", "sparse", "rows of characters"])
def test_format_4(form, read):
    assert_clean(read(mat(VARIABLES[form], format="4")))


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_a_matrix_for_each_class(turn, read):
    low, high = [[1, 1], [2, 1], [1, 2]], [[5, 5], [6, 5]]
    imported = read(mat({"A": turn(low), "B": turn(high)}))
    assert imported.scene.data.X.tolist() == low + high
    assert imported.scene.training.y.tolist() == [-1, -1, -1, 1, 1]
    assert imported.scene.names == DisplayNames(positive="B", negative="A")
    assert imported.warnings == ("Read each of the variables A and B as one class.",)


def test_a_matrix_of_many_features(read):
    content = mat({"X": np.c_[X[::-1], X], "y": COLUMN})
    assert np.array_equal(read(content).scene.data.X, np.c_[X[::-1], X])
    assert_clean(read(content, features=("X3", "X4")))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"MATLAB 7.3 MAT-file" + bytes(600), "again with -v7"),
        (mat({"note": "hello", "C": 1}), "no matrix of numbers"),
        (mat({"X": X, "y": Y})[:-20], "damaged"),
        (xlsx(ROWS)[:-20], "damaged"),
        (xlsx([]), "no rows"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked by a password"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "cannot read this as a"),
    ],
    ids=range(7),
)
def test_refusals(content, complaint, read):
    with pytest.raises(InputError, match=complaint):
        read(content)


@pytest.mark.parametrize("form", ["Coursera", "sparse", "cells of words", "structure", "xlsx"])
def test_damage_anywhere_never_crashes(form, read, seeds):
    whole = xlsx(ROWS) if form == "xlsx" else mat(VARIABLES[form])
    refused = 0
    for seed in seeds(60):
        rng, content = np.random.default_rng(seed), bytearray(whole)
        content[rng.integers(124, len(whole))] = rng.integers(256)
        try:
            read(bytes(content))
        except InputError:
            refused += 1
    assert refused >= 5
