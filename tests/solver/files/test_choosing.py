"""Which columns and classes are used, and when the user is asked."""

import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.files import limits
from marginlab.solver.files.choosing import Ambiguous, Choice
from marginlab.solver.files.reading import read_dataset, read_pasted
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.display import View
from marginlab.solver.scene.scene import Names, Scene

FLOWERS = """length,width,height,Species
5.1,3.5,1.4,rose
4.9,3.0,1.5,Rose
7.0,3.2,4.7,tulip
6.4,,4.5,tulip
6.3,3.3,6.0,lily
"""


def test_the_summary_says_what_was_used(read):
    imported = read("mass,speed,kind\n1.5,2,cat\n3,4.5,dog\n")
    assert imported.summary == (
        "2 points: x₁ is column 1 (mass), x₂ is column 2 (speed); "
        "in column 3 (kind), “dog” is +1 and “cat” is −1."
    )
    assert imported.scene.names == Names("mass", "speed", "dog", "cat")
    assert imported.choice == Choice((1, 2), 3, "dog", "cat")
    assert read("x1,x2,y\n1.5,2,+1\n3,4.5,-1\n").scene.names == Names()


def test_every_feature_and_class_is_taken_unless_some_are_chosen(read):
    imported = read(FLOWERS)
    data = imported.scene.data
    assert (data.features, data.classes) == (
        ("length", "width", "height"),
        ("lily", "rose", "tulip"),
    )
    assert data.labels.tolist() == [1, 1, 2, 0] and data.X[-1].tolist() == [6.3, 3.3, 6]
    assert "3 features from columns 1 (length)" in imported.summary
    assert read(FLOWERS, **vars(imported.choice)).scene.same_as(imported.scene)


def test_a_column_of_words_gives_a_feature_for_each(read):
    data = read("sex,height,bought\nM,1.8,0\nF,1.6,1\n", features=(1, 2), label=3).scene.data
    assert data.features == ("sex = F", "sex = M", "height")
    assert data.X.tolist() == [[0, 1, 1.8], [1, 0, 1.6]]


def test_a_question_names_the_choices_and_suggests_a_complete_answer(read):
    text = "a,b,kind\n" + "".join(f"{n}.5,1.5,c{n % 11:02}\n" for n in range(22))
    with pytest.raises(Ambiguous) as raised:
        read(text)
    for part in ("11 classes", "“c00”, “c01”", "up to 10", "(--positive)"):
        assert part in str(raised.value)
    y = read(text, **vars(raised.value.suggestion)).scene.training.y
    assert y.tolist() == ([1] + [-1] * 10) * 2


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("1.5,2.5,yes\n3.5,4.5,no\n5.5,6.5,yse\n1,2,yes\n3,4,no\n", "line 3 has the class “yse”"),
        ("1.5,2.5,-\n3.5,4.5,1\n5.5,6.5,-1\n1,2,1\n3,4,-1\n", "line 1 has the class “-”"),
    ],
)
def test_a_mistyped_label_is_pointed_out(text, slip, read):
    assert [slip in warning for warning in read(text).warnings] == [True]


def test_one_against_the_rest_and_against_one(read):
    rest = read(FLOWERS, features=("HEIGHT", "1"), positive="ROSE")
    assert rest.scene.data.X.tolist() == [[1.4, 5.1], [1.5, 4.9], [4.7, 7], [4.5, 6.4], [6, 6.3]]
    assert rest.scene.training.y.tolist() == [1, 1, -1, -1, -1]
    assert rest.scene.names == Names("height", "length", "rose", "the rest")
    assert rest.warnings == ()  # the gap is in a column that is not used

    one = read(FLOWERS, features=(2,), label="species", positive="lily", negative="tulip")
    assert one.scene.data.X.tolist() == [[3.2], [3.3]]
    assert one.scene.training.y.tolist() == [-1, 1]
    assert one.warnings == ("Skipped line 5: a value is missing.",)


def test_either_of_two_classes_decides_the_other(read):
    text = "9.0000000e+00 0.5 1.5\n1.0000000e+00 2.5 3.5\n"
    assert read(text).scene.training.y.tolist() == [1, -1]
    assert read(text, positive="1").scene.training.y.tolist() == [-1, 1]
    assert read(text, negative="9.0").scene.training.y.tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("choice", "complaint"),
    [
        ({"features": ("weight",)}, r"no column “weight”. The columns are 1 \(length\)"),
        ({"features": (0, 1)}, "no column “0”"),
        ({"features": (1, "length")}, "among the features twice"),
        ({"features": (1, 2), "label": 2}, "a feature and the label"),
        ({"positive": "daisy"}, "no class “daisy”. The classes are “lily”"),
        ({"positive": "rose", "negative": "Rose"}, "must differ"),
    ],
)
def test_a_choice_that_cannot_be_met(choice, complaint, read):
    with pytest.raises(InputError, match=complaint):
        read(FLOWERS, **choice)


@pytest.mark.parametrize(
    "text",
    [
        "sex,height,bought\nM,1.8,0\nF,1.6,1\nF,1.7,0\n",
        "5.1,3.5,1,yes\n4.9,3.1,0,yes\n6.2,2.8,0,no\n",
    ],
)
def test_real_ambiguity_is_a_question(text, read):
    with pytest.raises(Ambiguous):
        read(text)


@pytest.mark.parametrize(
    ("text", "label", "rival"),
    [
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0\n", 3, 1),
        ("-1 0 0\n1 0 1\n1 1 0\n-1 1 1\n", 1, 3),
        ("1 2 3\n-1 0 1\n1 4 2\n-1 1 1\n", 1, 3),
    ],
)
def test_another_possible_label_is_mentioned(text, label, rival, read):
    imported = read(text)
    assert imported.choice.label == label
    assert imported.warnings == (f"Column {rival} could also be the label (--label {rival}).",)


@pytest.mark.parametrize(("label", "y"), [("1", 1), ("-1", -1), ("0", -1), ("no", -1), ("cat", 1)])
def test_a_single_class_keeps_its_sign(label, y, read):
    assert read(f"0.5,1.5,{label}\n2.5,3.5,{label}\n").scene.training.y.tolist() == [y, y]


def test_standardising_is_offered_but_never_done_unasked(read):
    text = "age,salary,bought\n20,30000,0\n40,90000,1\n30,60000,1\n"
    raw, scaled = read(text), read(text, standardize=True)
    assert raw.lopsided and raw.scene.data.X[0].tolist() == [20, 30000]
    assert not scaled.lopsided and "standardised" in scaled.summary
    assert np.allclose(scaled.scene.data.X.T, [-(1.5**0.5), 1.5**0.5, 0])


def test_standardising_leaves_a_constant_feature_at_zero_and_forgets_the_view():
    scene = Scene.standardized(
        Scene.of([[1, 0.1], [3, 0.1], [2, 0.1]], [1, -1, 1], view=View(0, 1, 0, 1))
    )
    assert scene.data.X[:, 1].tolist() == [0, 0, 0]
    assert scene.display.view is None


def test_the_point_limit_is_exact(read):
    text = "a,b,c\n" + "0.5,2,1\n1.5,4,0\n" * (MAX_POINTS // 2)
    assert len(read(text).scene.training.y) == MAX_POINTS
    with pytest.raises(InputError, match="limit is 200,000 points; there are 200,001"):
        read(text + "5,6,1\n")


def test_the_size_limit(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"big\.csv: .* limit of 100 MB"):
        read_dataset(tmp_path / "big.csv")
    with pytest.raises(InputError, match="10,000 columns"):
        read_pasted("1," * 20_000)


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_a_path_that_is_no_file(name, tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_dataset(tmp_path / name)
