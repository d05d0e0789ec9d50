"""Text as people really save it gives the clean file's points."""

import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.files.importing import import_table
from marginlab.solver.files.raw_table import AmbiguousFile
from marginlab.solver.files.reading import read_pasted
from marginlab.solver.scene.scene import DisplayNames

POINTS = [
    (1.5, -2.25, 1),
    (0, 3.5, -1),
    (-4.75, 0, 1),
    (2, 6, -1),
    (10.5, 0.125, -1),
    (0.25, 7.5, 1),
    (3.5, 1.75, 1),
]
WORDS = {1: "yes", -1: "no"}


def rows(form, labels=None, comma=False):
    """The points, each in this form: a and b are the features, y the label, i counts from 0."""
    lines = []
    for i, (a, b, y) in enumerate(POINTS):
        label = labels[y] if labels else y
        lines.append(form.format(a=a, b=b, y=label, i=i, n=i + 1, k=(37 * i + 11) % 50) + "\n")
    return "".join(lines).replace(".", ",") if comma else "".join(lines)


CSV = rows("{a},{b},{y}")
TSV = rows("{a}\t{b}\t{y}")
SPACED = rows("{a} {b} {y}")
EUROPEAN = rows("{a};{b};{y}", comma=True)

FORMS = {
    "commas": CSV,
    "no last newline": CSV.strip(),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "csv.writer on Windows": CSV.replace("\n", "\r\r\n"),
    "tabs": TSV,
    "doubled tabs": rows("{a}\t\t{b}\t\t{y}"),
    "uneven tabs": TSV.replace("0\t3.5", "0\t\t3.5").replace("2\t6\t", "2\t\t6\t\t"),
    "tabs and spaces": rows("{a} \t{b}\t {y}"),
    "a space and a tab": rows("{a} {b}\t{y}"),
    "some rows with spaces": TSV.replace("2\t6\t", "2   6   "),
    "indented by tabs": rows("\t{a}\t{b}\t{y}"),
    "spaces": SPACED,
    "no-break spaces": rows("{a}\xa0{b}\xa0{y}"),
    "aligned": rows("  {a:8.3f}  {b:8.3f}  {y:3d}"),
    "MATLAB -ascii": rows("{y:16.7e}{a:16.7e}{b:16.7e}"),
    "Fortran": rows("{a:14.5E}{b:14.5E}{y:4d}").replace("E", "D"),
    "savetxt": "# x1 x2 label\n" + rows("{a:.18e} {b:.18e} {y:.18e}"),
    "bars": rows("{a}|{b}|{y}"),
    "Markdown": "| a | b | class |\n|---|--:|:-:|\n" + rows("| {a} | {b} | {y} |"),
    "padded commas": "a , b , c\n" + rows("{a:6} , {b:6} , {y:3}"),
    "full-width commas": rows("{a}，{b}，{y}"),
    "semicolons": rows("{a};{b};{y}"),
    "decimal commas": EUROPEAN,
    "decimal commas, header": "Länge, cm;Breite, cm;Klasse\n" + EUROPEAN,
    "decimal commas, padded": rows("{a:.3f}; {b:.3f}; {y:.1f}", comma=True),
    "decimal commas, tabs": rows("{a}\t{b}\t{y}", comma=True),
    "decimal commas, spaces": rows("{a} {b} {y}", comma=True),
    "decimal commas, exponents": rows("{a:.3E};{b:.3E};{y}", comma=True),
    "decimal commas, quoted": rows('"{a}"|"{b}"|{y}', comma=True).replace("|", ","),
    "sep=": "sep=;\na;b;c\n" + EUROPEAN,
    "trailing commas": "a,b,c,\n" + rows("{a},{b},{y},"),
    "trailing commas below the header": "a,b,c\n" + rows("{a},{b},{y},"),
    "trailing tabs": rows("{a}\t{b}\t{y}\t"),
    "MATLAB rows": rows("{a} {b} {y};"),
    "Excel's empty cells": ";;;;\n;a;b;c;\n" + rows(";{a};{b};{y};", comma=True) + ";;;;\n" * 3,
    "all quoted": '"a","b","c"\n' + rows('"{a}","{b}","{y}"'),
    "rows quoted whole": '"a,b,c"\n' + rows('"{a},{b},{y}"'),
    "tuples": rows("({a}, {b}, {y})"),
    "Python lists": rows("    [{a}, {b}, {y}],"),
    "numpy's repr": repr(np.array(POINTS)),
    "Python assignment": "data = np.array([" + rows("[{a}, {b}, {y}],").strip(",\n") + "])",
    "MATLAB assignment": "D = [" + rows("{a}, {b}, {y};").strip(";\n") + "];",
    "MATLAB script": "D = [\n" + rows("{a} {b} {y};") + "];",
    "pairs and labels": rows("({a}, {b}) {y:+}"),
    "nested tuples": rows("(({a}, {b}), {y}),"),
    "labels with brackets": rows("{a},{b},{y}", {1: "yes (sure)", -1: "no (sure)"}),
    "on its side, without names": "\n".join(
        " ".join(map(str, row)) for row in np.transpose(POINTS)
    ),
    "header on two lines": '"length\n(cm)","width\n(cm)",kind\n' + CSV,
    "header with spaces": "petal length   petal width   the kind\n" + rows("{a:<15}{b:<14}{y}"),
    "title": "Homework 3 data\n\nx1,x2,y\n" + CSV,
    "title with commas": "CS 156, fall 2024, week 8\nx1;x2;y\n" + EUROPEAN,
    "title padded by Excel": "Table 2: measurements,,\n,,\na,b,c\n" + CSV,
    "title without header": "Problem set 4\n" + SPACED,
    "long preamble": "Some words about the data, and more.\n" * 12 + "a\tb\tc\n" + TSV,
    "comments": "# made in 2020\n% by hand\n\n" + CSV.replace("\n", "\n\n// more\n", 1),
    "comments at line ends": CSV.replace("\n", "  # a note, or two\n", 2),
    "R write.csv": '"","a","b","c"\n' + rows('"{n}",{a},{b},"{y}"', WORDS),
    "R write.csv2": '"";"a";"b";"c"\n' + rows('"{k}";{a};{b};{y}', comma=True),
    "R write.table": '"V1" "V2" "V3"\n' + rows('"{k}" {a} {b} {y}'),
    "R write.table, tabs": "a\tb\tc\n" + rows("{n}\t{a}\t{b}\t{y}", {1: "TRUE", -1: "FALSE"}),
    "R named rows": '"","a","b","am"\n' + rows('"car {k}",{a},{b},{y}'),
    "R read and written again": '"","X","a","b","c"\n' + rows('"{n}",{n},{a},{b},{y}'),
    "R printed": "      x.1   x.2  y\n" + rows("{n} {a:7} {b:6} {y:2}"),
    "pandas": ",a,b,c\n" + rows("{i},{a},{b},{y}"),
    "pandas shuffled": ",a,b,c\n" + rows("{k},{a},{b},{y}"),
    "pandas twice": ",Unnamed: 0,a,b,c\n" + rows("{i},{k},{a},{b},{y}"),
    "pandas, no header": rows("{i},{a},{b},{y}"),
    "pandas, label first": ",label,a,b\n" + rows("{i},{y},{a},{b}"),
    "Kaggle": "Id,a,b,Species\n" + rows("{n},{a},{b},{y}", WORDS),
    "customer ids": "CustomerID,a,b,Purchased\n" + rows("156{k},{a},{b},{y}", {1: 1, -1: 0}),
    "names": "name,a,b,sick\n" + rows("P{k},{a},{b},{y}"),
    "another text column": "sex,a,b,bought\n" + rows("M,{a},{b},{y}").replace("M", "F", 3),
    "notes": "a,b,c,notes\n" + rows("{a},{b},{y},").replace(",\n", ",odd one\n", 1),
    "the label twice": "".join(f"{a},{b},{y},{WORDS[y]}\n" for a, b, y in POINTS),
    "remarks": "a,b,c,Remarks\n" + rows("{a},{b},{y},ok", WORDS).replace("ok", "late", 2),
    "x, y, label": "x,y,label\n" + CSV,
    "x, y, z": "x,y,z\n" + CSV,
    "x, y, color": "x,y,color\n" + rows("{a},{b},{y}", {1: "red", -1: "blue"}),
    "label first": rows("{y},{a},{b}"),
    "label first, named": "y,x1,x2\n" + rows("{y},{a},{b}"),
    "label between": "a,class,b\n" + rows("{a},{y},{b}", WORDS),
    "x2 before x1": "x2,x1,y\n" + rows("{b},{a},{y}"),
    "+1": rows("{a:+},{b:+},{y:+}"),
    "0/1": rows("{a},{b},{y}", {1: 1, -1: 0}),
    "1/2": rows("{a},{b},{y}", {1: 2, -1: 1}),
    "2/4": rows("{a},{b},{y}", {1: 4, -1: 2}),
    "9/10": rows("{a},{b},{y}", {1: 10, -1: 9}),
    "colours": rows("{a},{b},{y}", {1: "#FF0000", -1: "#0000FF"}),
    "invisible marks": "\ufeff" + CSV.replace("3.5", "3.5\u200b"),
    "Ctrl-Z": rows("{y} 1:{a} 2:{b}") + "\x1a",
    "+/-": rows("{a},{b},{y}", {1: "+", -1: "-"}),
    "1.0 and 1": CSV.replace(",1\n", ",1.0\n", 1).replace(",1\n", ",+1\n", 1),
    "mixed case": rows("{a},{b},{y}", WORDS).replace("yes", "YES ", 1).replace("no", "No", 1),
    "labels of two words": rows("{a} {b} {y}", {1: "spam", -1: "not spam"}),
    "labels with one word in common": "a b kind\n" + rows("{a} {b} class {y}", WORDS),
    "a constant word": "a b set kind\n" + rows("{a} {b} train {y}", WORDS),
    "numbered labels": rows("{a} {b} {y}", {1: "class 2", -1: "class 1"}),
    "labels with commas": rows('{a},{b},"{y}"', {1: "b, late", -1: "a, early"}),
    "UCI adult": rows("{a}, {b}, {y}", {1: ">50K.", -1: "<=50K."}),
    "on its side": "".join(
        "\t".join(map(str, row)) + "\n" for row in zip(("x₁", "x₂", "y"), *POINTS, strict=True)
    ),
    "Unicode minus": CSV.replace("-", "−"),
    "dashes from Word": TSV.replace("-", "–"),
    "no leading zero": CSV.replace(",0.", ",.").replace("\n0.", "\n."),
    "accounting": rows("{a},{b},{y}").replace("-2.25", "(2.25)").replace("-4.75", "(4.75)"),
    "LIBSVM": rows("{y:+} 1:{a} 2:{b} "),
    "LIBSVM without zeros": rows("{y} 1:{a} 2:{b}").replace(" 1:0 ", " ").replace(" 2:0\n", "\n"),
    "LIBSVM with tabs": rows("{y}\t1:{a}\t2:{b}"),
    "scikit-learn's LIBSVM": "# Column indices are zero-based\n#\n" + rows("{y} 0:{a} 1:{b}"),
    "SVMlight": rows("{y} qid:3 1:{a} 2:{b} # point {n}"),
    "svm-toy": rows("{y} 1:{a:f} 2:{b:f}", {1: 2, -1: 1}),
    "ARFF": "% about\n@RELATION r\n\n@ATTRIBUTE 'petal length' REAL\n@attribute b\tnumeric\n"
    "@attribute kind {no, yes}\n\n@DATA\n%\n" + rows("{a},{b},{y}", WORDS),
    "ARFF, quoted": "@relation r\n@attribute a real\n@attribute b real\n"
    "@attribute c {'a b','c, d'}\n@data\n" + rows("{a}, {b}, '{y}'", {1: "c, d", -1: "a b"}),
    "ARFF, class first": "@relation r\n@attribute class {no,yes}\n@attribute a real\n"
    "@attribute b real\n@data\n" + rows("{y} {a} {b}", WORDS),
    "ARFF, weights": "@relation r\n@attribute a real\n@attribute b real\n@attribute c {-1,1}\n"
    "@data\n" + rows("{a},{b},{y},{{2}}"),
    "ARFF, sparse": "@relation r\n@attribute a real\n@attribute b real\n@attribute c {no,yes}\n"
    "@data\n" + rows("{{0 {a}, 1 {b}, 2 {y}}}", WORDS).replace(", 2 no", "").replace("0 0, ", ""),
    "KEEL": "@relation banana\n@attribute At1 real [-3.09, 2.81]\n@attribute At2 real[-2.39,3.19]\n"
    "@attribute Kind{-1.0, 1.0}\n@inputs At1, At2\n@outputs Kind\n@data\n"
    + rows("{a}, {b}, {y:.1f}"),
    "KEEL, an unused attribute": "@relation r\n@attribute A real\n@attribute K real\n"
    "@attribute B real\n@attribute C {1,-1}\n@inputs A, B\n@outputs C\n@data\n"
    + rows("{a}, {k}, {b}, {y}"),
    "Orange": "a\tb\tkind\nc\tc\td\n\t\tclass\n" + rows("{a}\t{b}\t{y}", WORDS),
    "Orange with values and metas": "kind\ta\tb\tage\nno yes\tcontinuous\tcontinuous\tc\n"
    "class\t\t\tmeta\n" + rows("{y}\t{a}\t{b}\t{k}", WORDS),
    "Orange with numbered classes": "a\tb\tkind\nc\tc\t-1 1\n\t\tclass\n" + TSV,
    "Orange without flags": "a\tb\tkind\nc\tcontinuous\td\n\t\t\n" + TSV,
    "Orange as CSV": "kind,a,b\ndiscrete,c,c\nclass,,\n" + rows("{y},{a},{b}"),
    "Orange, one line": "C#a\tC#b\tcD#kind\tmC#age\n" + rows("{a}\t{b}\t{y}\t{k}"),
    "Octave": "# Created by Octave 6.1.0\n# name: X\n# type: matrix\n# rows: 7\n# columns: 2\n"
    + rows(" {a} {b}")
    + "\n\n# name: y\n# type: matrix\n# rows: 7\n# columns: 1\n"
    + rows(" {y}"),
    "Octave, other types": "# name: X\n# type: global matrix\n# ndims: 2\n 7 2\n"
    + rows(" {a}")
    + rows(" {b}")
    + "\n\n# name: y\n# type: bool matrix\n# ndims: 2\n 7 1\n"
    + rows(" {y}", {1: 1, -1: 0}),
}


def assert_clean(imported):
    scene = imported.scene
    assert np.column_stack([scene.data.X, scene.training.y]).tolist() == [
        list(point) for point in POINTS
    ]


@pytest.mark.parametrize("form", FORMS)
def test_forms(form, read):
    imported = read(FORMS[form])
    assert_clean(imported)
    assert imported.warnings == ()
    assert_clean(import_table(read_pasted(FORMS[form])))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("0,1,2\n" + CSV, "Read line 1 as the columns' names"),
        (",0,1,2\n" + rows("{i},{a},{b},{y}"), "Read line 1 as the columns' names"),
        ("0,1,label\n" + CSV, "Read line 1 as the columns' names"),
        ("length,width,class\n(cm),(cm),\n" + CSV, "line 2"),
        ("2019,2020,class\n" + CSV, "Read line 1 as the columns' names"),
        ("7 2\n" + SPACED, "line 1"),
        ("7\n" + SPACED, "line 1"),
        ("7 2 1\n" + SPACED, "Read line 1 as the number of points"),
        ("Week 3\n7\n" + rows("{y} 1:{a} 2:{b}"), "lines 1 and 2"),
        ("7,2,no,yes\n" + CSV, "line 1"),
        ("a,b,c\n" + CSV + "Total,13,\n", "line 9"),
        ("a,b,c\n" + CSV + "Source: the lecture\n", "line 9"),
        ("a,b,c\n" + CSV + "a,b,c\n", "line 9"),
        ("a,b,c\n1,,1\n" + CSV + "NA,2,1\n?,2,1\n1,2,\n", "lines 2, 10, 11 and 12. A value is"),
        ("1,,1\n" + CSV, "line 1. A value is missing"),
        ("?,?,1\n" + CSV, "line 1. A value is missing"),
        ("1\t\t1\n" + TSV, "line 1"),
        ("\t2\t1\n" + TSV, "line 1"),
        ("# c\n\n" + SPACED + "1 1\n", "line 10"),
        (CSV + "1,2\n", "line 8"),
        (CSV + "1,5,2,5,1\n", "line 8. The other rows have 3 cells"),
        ("1.o,2,1\n" + CSV, "line 1. “1.o” is not a finite number"),
        (CSV + "inf,2,1\n1e999,2,1\nnan,1,1\n", "lines 8 and 9"),
        (CSV + "1_0,2,1\n", "line 8"),
        (CSV + "#N/A,2,1\n#DIV/0!,1,1\n#NAME?,1,1\n", "8"),
        (EUROPEAN + "#NV;2;1\n", "line 8"),
        (rows("{y} 1:{a} 2:{b}") + "1 1:nan 2:3\n", "line 8"),
        (FORMS["KEEL"] + "<null>, 1, 1.0\n1, 1, <null>\n", "lines 15 and 16"),
        (FORMS["Orange"] + "1\t?\tyes\n1\t2\t~\n", "lines 11 and 12"),
    ],
)
def test_a_row_that_is_left_out_is_reported_by_its_line(text, warning, read):
    imported = read(text)
    assert_clean(imported)
    assert warning in " ".join(imported.warnings)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            (encoding, ("długość", "重さ", "да", "нет"))
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
        ),
        ("utf-16-le", ("Größe", "Länge", "groß", "klein")),
        ("utf-16-be", ("Größe", "Länge", "groß", "klein")),
        ("cp1252", ("Größe", "Länge", "groß", "klein")),
        ("cp1252", ("durée", "température", "reçu", "échec")),
        ("cp1250", ("długość", "szerokość", "nie", "tak")),
        ("cp1251", ("рост", "вес", "да", "нет")),
        ("gbk", ("密度", "含糖率", "否", "是")),
        ("big5", ("身高", "體重", "女", "男")),
        ("cp932", ("身長", "体重", "いいえ", "はい")),
        ("cp949", ("키", "몸무게", "아니오", "예")),
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_encodings(encoding, names, delimiter, read):
    x1, x2, negative, positive = names
    text = f"{x1},{x2},label\n" + rows("{a},{b},{y}", {1: positive, -1: negative})
    content = text.replace(",", delimiter).replace("\n", "\r\n").encode(encoding)
    unicode = encoding.startswith("utf")
    recognised = unicode or encoding in ("cp1252", "gbk", "cp949")
    try:
        said = " ".join(read(content).warnings)
    except AmbiguousFile as question:
        said = str(question)
    assert ("--encoding" in said) != unicode
    imported = read(content, encoding="" if recognised else encoding)
    assert_clean(imported)
    assert imported.scene.names == DisplayNames(x1, x2, positive, negative)


def test_a_letter_far_down_the_file_is_decoded(read):
    assert read("1.25,2.5,a\n" * 40_000 + "3,4,é\n").scene.names.positive == "é"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('1.5,"1,234.5",0\n2,"12,000",1\n', [1234.5, 12_000]),
        ('25,"1,234,000",0\n30,"45,000",1\n', [1_234_000, 45_000]),
        ("1.5\t1,234\t0\n2\t950\t1\n", [1234, 950]),
        ("1,5;1.234,5;0\n2;12.000;1\n", [1234.5, 12_000]),
        ("1,5;1 234,5;0\n2;12 000;1\n", [1234.5, 12_000]),
        ("1,5;1\xa0234,5;0\n2;12\u202f000;1\n", [1234.5, 12_000]),
        ("1.5;1'234.5;0\n2;12’000;1\n", [1234.5, 12_000]),
        ("0,125\t1,234\t0\n2,500\t12,000\t1\n", [1.234, 12]),
        ("0.125;1.234;0\n2.500;12.000;1\n", [1.234, 12]),
        ('1.5,"$1,234.50",0\n2,-$12,1\n', [1234.5, -12]),
        ("1,5;1.234,50 €;0\n2;-12,00 €;1\n", [1234.5, -12]),
        ("1.5,45%,0\n2,12.3%,1\n", [0.45, 0.123]),
        ("1.5,1/2,0\n2,-3/4,1\n", [0.5, -0.75]),
        ("1.5,0.1000000000000000055,0\n2,5e-324,1\n", [0.1, 5e-324]),
    ],
)
def test_ways_to_write_a_number(text, values, read):
    imported = read(text)
    assert imported.scene.data.X[:, 1].tolist() == values
    assert imported.warnings == ()


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("25\t45,000\t0\n30\t52,500\t1\n", "Read “45,000” as 45000"),
        ("25;45,000;0\n30;52,500;1\n", "Read “45,000” as 45."),
        ("25;45.000;0\n30;52.500;1\n", "Read “45.000” as 45."),
        ("a,b,c\n1,2 kg,0\n2,3 kg,1\n3,4 kg,1\n", "column 2 (b)"),
    ],
)
def test_a_doubtful_reading_is_not_silent(text, warning, read):
    assert warning in " ".join([read(text).summary, *read(text).warnings])


@pytest.mark.parametrize(
    "text",
    [
        "1.5,0\n2.5,1\n4,1\n",
        "1,5;0\n2,5;1\n4;1\n",
        "1,5 0\n2,5 1\n4 1\n",
        "x,y\n1.5,-1\n2.5,1\n4,1\n",
        "no\t1.5\nyes\t2.5\nyes\t4\n",
        ",hours,pass\n0,1.5,0\n1,2.5,1\n2,4,1\n",
        "My data\nClass 1,1.5\nClass 2,2.5\nClass 2,4\n",
        '"x" "kind"\n"1" 1.5 "a"\n"2" 2.5 "b"\n"3" 4 "b"\n',
        "-1 1:1.5\n1 1:2.5\n1 1:4\n",
    ],
)
def test_one_feature(text, read):
    imported = read(text)
    assert imported.scene.data.X.tolist() == [[1.5], [2.5], [4]]
    assert imported.scene.training.y.tolist() == [-1, 1, 1]
    assert "x₁ is column" in imported.summary and "x₂" not in imported.summary


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    "table",
    [
        [[0, 0, -1], [0, 1, 1], [1, 0, 1], [1, 1, -1]],
        [[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, -1]],
        [[0, 1, 1], [1, 1, -1]],
        [[1, 5, 1], [2, 3, 1], [3, 9, -1], [4, 4, -1]],
        [[1, 200, 1], [2, 300, -1], [12, 450, -1]],
        [[2, 3, 1]],
    ],
)
def test_blackboard_tables_have_the_label_last(table, delimiter, read):
    scene = read("".join(delimiter.join(map(str, row)) + "\n" for row in table)).scene
    assert np.column_stack([scene.data.X, scene.training.y]).tolist() == table


def test_a_title_is_not_taken_for_a_header_over_row_names(read):
    scene = read("My data\n86 46 A\n17 62 B\n49 91 B\n").scene
    assert scene.data.X.tolist() == [[86, 46], [17, 62], [49, 91]]


def test_a_libsvm_file_may_start_with_the_origin(read):
    assert read("2\n3 1:1 2:1\n2 2:4\n").scene.data.X.tolist() == [[0, 0], [1, 1], [0, 4]]


def test_a_stray_nul_does_no_harm(read):
    assert len(read(CSV * 20 + "1,2,1\0\n").scene.training.y) == 141


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("# only a remark\n", "no rows"),
        ("a,b,c\n", "no rows"),
        ("Dear class,\nthe data will follow.\n", "Each row should be like"),
        ("1.5\n2.5\n", "Each row should be like"),
        ("<!DOCTYPE html>\n<html><body>404: Not Found</body></html>\n", "Each row should be like"),
        (rows("{a},{b}"), "Column 2 does not look like classes"),
        (rows("{a},{b},{k}.5"), "Column 3 does not look like classes"),
        ('1,2,1\n3,4,"a\n5,6,0\n', "Line 2 opens a quotation mark"),
        (CSV + "1e13,0,1\n", "Line 8 has the value 1e\\+13"),
        ("1 1:2 2:3\n-1 1:2 2:4\n1 1:2 oops\n", "Line 3 has “oops”"),
        ("1 1:2 2:3\n-1 1:2 1:4\n", "Line 2"),
        ("1 1:2 999999999:3\n", "limit"),
        ("@relation r\n@attribute a real\n", "no @data"),
        ("@relation r\n@attribute a real\n@data\n1,2\n", "line 4. The header names 1"),
        ("@relation r\n@attribute a real\n@data\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "picture"),
        (b"\x1f\x8b\x08\x00" + bytes(range(256)), "unpack"),
    ],
)
def test_what_is_not_data_is_refused(content, complaint, read):
    with pytest.raises(InputError, match=f"(?i){complaint}"):
        read(content)
