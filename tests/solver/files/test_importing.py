"""Which columns and classes are used, and when the user is asked."""

from functools import partial

import numpy as np
import pytest

from marginlab.solver import InputError
from marginlab.solver.files import limits
from marginlab.solver.files.importing import AmbiguousImport, ImportChoice
from marginlab.solver.files.reading import read_pasted, read_table
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.model import MAX_CLASSES
from marginlab.solver.scene.scene import DisplayNames, Scene
from marginlab.solver.tasks import NOVELTY, REGRESSION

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
        "Read 2 points. x₁ is column 1 (mass). x₂ is column 2 (speed). "
        "In column 3 (kind), “dog” is +1 and “cat” is −1."
    )
    assert imported.scene.names == DisplayNames("mass", "speed", "dog", "cat")
    assert imported.choice == ImportChoice((1, 2), 3, "dog", "cat", ids=())
    assert read("x1,x2,y\n1.5,2,+1\n3,4.5,-1\n").scene.names == DisplayNames()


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
    text = "a,b,kind\n" + "".join(f"{n}.5,1.5,c{n // 2:02}\n" for n in range(2 * MAX_CLASSES + 2))
    with pytest.raises(AmbiguousImport) as raised:
        read(text)
    for part in ("“c00”, “c01”", "(--positive)"):
        assert part in str(raised.value)
    y = read(text, **vars(raised.value.suggestion)).scene.training.y
    assert y.tolist() == [1, 1] + [-1] * 2 * MAX_CLASSES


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
    assert rest.scene.names == DisplayNames("height", "length", "rose", "the rest")
    assert rest.warnings == ()  # the gap is in a column that is not used

    one = read(FLOWERS, features=(2,), label="species", positive="lily", negative="tulip")
    assert one.scene.data.X.tolist() == [[3.2], [3.3]]
    assert one.scene.training.y.tolist() == [-1, 1]
    assert one.warnings == ("Skipped line 5. A value is missing.",)


def test_either_of_two_classes_decides_the_other(read):
    text = "9.0000000e+00 0.5 1.5\n1.0000000e+00 2.5 3.5\n"
    read = partial(read, label=1)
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
        ({"positive": "daisy"}, "no class “daisy”.* “lily”"),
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
        "mpg,doors,origin,name\n" + "".join(f"{n}.5,{n % 4},{n % 3},car{n}\n" for n in range(20)),
        "5.1,3.5,1,yes\n4.9,3.1,0,yes\n6.2,2.8,0,no\n",
    ],
)
def test_real_ambiguity_is_a_question(text, read):
    with pytest.raises(AmbiguousImport):
        read(text)


@pytest.mark.parametrize("label", ["", ",label"])
def test_a_feature_does_not_stand_in_for_labels_that_are_missing(label, read):
    with pytest.raises(InputError, match="--labels"):
        read(f"length,width{label}\n0,0\n1,0\n0,1\n3,3\n4,5\n3,4\n")


def table(heading, row, rows=40):
    return heading + "\n" + "".join(",".join(map(str, row(n))) + "\n" for n in range(rows))


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0\n", "feature feature label"),
        ("1 2 3\n-1 0 1\n1 4 2\n-1 1 1\n", "label feature feature"),
        ("a,b,kind\n0,0,cat\n0,2,cat\n2,0,dog\n2,2,dog\n", "feature feature label"),
        (
            table("x,y,depth,class", lambda n: (n / 3, n / 7, n / 9, n % 2)),
            "feature " * 3 + "label",
        ),
        (table("one,a,b,label", lambda n: (1, n / 7, n / 9, n % 2)), "feature " * 3 + "label"),
        (table("a,age,b,sick", lambda n: (n / 3, n % 5, n / 9, n % 2)), "feature " * 3 + "label"),
        (
            table("fruit_label,fruit_name,mass", lambda n: (n % 3, "abc"[n % 3], n / 7), 6),
            "label unused feature",
        ),
        (
            table("a,b,code,species", lambda n: (n / 3, n / 7, n % 3, "abc"[n % 3])),
            "feature feature unused label",
        ),
        (
            table("sky,wind,class", lambda n: ("abc"[n % 3], "de"[n % 2], "fg"[n % 5 < 2])),
            "feature feature label",
        ),
        (
            table(
                "doors,wind,class", lambda n: ((2, 4, "more")[n % 3], "de"[n % 2], "fg"[n % 5 < 2])
            ),
            "feature feature label",
        ),
        *(
            (table(f"a,{name},label", lambda n: (n / 3, 2000 + 3 * n, n % 2)), "feature id label")
            for name in ("Student No", "Roll No", "S.No", "Serial", "Sample code number")
        ),
        (table("a,Reynolds number,y", lambda n: (n / 3, 9 * n, n % 2)), "feature feature label"),
    ],
)
def test_the_roles_that_are_inferred(text, roles, read):
    imported = read(text)
    columns = imported.scene.data.schema.columns
    assert [column.role for column in columns] == roles.split()
    for number, column in enumerate(columns, 1):
        if column.role in ("id", "unused"):
            assert f"Left out column {number} ({column.name})" in imported.summary


def test_a_continuous_last_column_is_a_candidate_and_can_be_a_target(read):
    text = table("rooms,river,age,price", lambda n: (n / 7, n % 2, n / 3, 10 + n / 2))
    with pytest.raises(AmbiguousImport, match=r"2 \(river\) and 4 \(price\).*epsilon-svr"):
        read(text)
    with pytest.raises(AmbiguousImport) as question:
        read(text, label="price")
    for data in (read(text, task=REGRESSION), read(text, **vars(question.value.suggestion))):
        assert data.scene.data.targets.tolist() == [10 + n / 2 for n in range(40)]
    assert read(text, threshold="median").scene.training.y.tolist() == [-1] * 20 + [1] * 20
    assert read(text, threshold=28.5).scene.training.y.tolist() == [-1] * 38 + [1] * 2
    assert len(read(text, task=NOVELTY).scene.data.features) == 4


def test_two_coordinates_alone_suggest_novelty_detection(read):
    with pytest.raises(AmbiguousImport) as question:
        read("x1,x2\n0,0\n2,0\n0,2\n2,2\n")
    assert question.value.suggestion.task is NOVELTY


@pytest.mark.parametrize(("label", "y"), [("1", 1), ("-1", -1), ("0", -1), ("no", -1), ("cat", 1)])
def test_a_single_class_keeps_its_sign(label, y, read):
    assert read(f"0.5,1.5,{label}\n2.5,3.5,{label}\n").scene.training.y.tolist() == [y, y]


def test_standardising_is_offered_but_never_done_unasked(read):
    text = "age,salary,bought\n20,30000,0\n40,90000,1\n30,60000,1\n"
    raw, scaled = read(text), read(text, standardize=True)
    assert raw.scene.data.has_uneven_scales and raw.scene.data.X[0].tolist() == [20, 30000]
    assert not scaled.scene.data.has_uneven_scales and "standardised" in scaled.summary
    assert np.allclose(scaled.scene.data.X.T, [-(1.5**0.5), 1.5**0.5, 0])


def test_standardising_leaves_a_constant_feature_at_zero_and_forgets_the_view():
    scene = Scene.standardized(
        Scene.of([[1, 0.1], [3, 0.1], [2, 0.1]], [1, -1, 1], view=ViewRange(0, 1, 0, 1))
    )
    assert scene.data.X[:, 1].tolist() == [0, 0, 0]
    assert scene.display.view is None


def test_the_point_limit_is_exact(read):
    text = "a,b,label\n" + "0.5,2,1\n1.5,4,0\n" * (MAX_POINTS // 2)
    assert len(read(text).scene.training.y) == MAX_POINTS
    with pytest.raises(InputError, match="limit is 200,000 points; there are 200,001"):
        read(text + "5,6,1\n")


def test_the_size_limit(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"big\.csv: .* limit of 100 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(InputError, match="10,000 columns"):
        read_pasted("1," * 20_000)


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_a_path_that_is_no_file(name, tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / name)
