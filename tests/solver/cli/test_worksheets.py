"""Setting and marking a class's homework, from the command line."""

import csv
import hashlib
import html
import io
import json
import math
import re
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pypdf
import pytest

from marginlab.solver import InputError, Problem, solve
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.homework import exercises
from marginlab.solver.homework.exercises import EXERCISE_KINDS, MAX_DENOMINATOR
from marginlab.solver.homework.marking import Submission, mark_students
from marginlab.solver.homework.marking_files import mark_files, read_roster
from marginlab.solver.homework.worksheets import Student, WorksheetPlan, make_exercises

# Of the points and C that version 1.0.0 wrote for `worksheet --seed 7`.
RELEASED = {
    ("hard", 30): "0ae23dd391fb8739",
    ("soft", 15): "b92e00a157ec7ad1",
    ("kernel", 8): "96cf082a8f2b58ac",
}


def write_table(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def key_in(path):
    return json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize(("kind", "variants"), RELEASED)
def test_a_released_command_gives_the_same_exercises(marginlab, tmp_path, kind, variants):
    marginlab("worksheet", "w.json", "--kind", kind, "--variants", variants, "--seed", 7)
    listed = [[each["points"], each["C"]] for each in key_in(tmp_path / "w.json")]
    assert hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16] == RELEASED[kind, variants]


@pytest.mark.parametrize("kind", EXERCISE_KINDS)
def test_a_roster_gets_different_exercises_of_one_size(kind):
    roster = [Student(letter) for letter in "abcde"]
    made = make_exercises(WorksheetPlan(kind, seed=3, roster=roster))
    assert len({frozenset(map(tuple, each.json()["points"])) for each in made}) == 5
    for each in made:
        assert (len(each.problem.y), each.optimum.support.sum()) == EXERCISE_KINDS[
            kind
        ].default_sizes
        alpha = [Fraction(x.text) for x in each.answer.alpha + each.answer.alpha_star]
        assert math.lcm(*(x.denominator for x in alpha)) <= MAX_DENOMINATOR
        assert each.answer.alpha_family is None and len(set(each.answer.b_range)) == 1
    first = make_exercises(WorksheetPlan(kind, seed=3, roster=roster[:1]))
    assert first[0].problem == made[0].problem


def test_the_numbers_of_points_and_support_vectors_can_be_fixed():
    for each in make_exercises(WorksheetPlan("hard", 5, points=7, support_vectors=2)):
        assert (len(each.problem.y), each.optimum.support.sum()) == (7, 2)


@pytest.mark.parametrize(
    ("plan", "limit"),
    [
        ({"kind": "easy"}, "hard, soft"),
        ({"variants": 0}, "1 to 1,000"),
        ({"variants": 1001}, "1 to 1,000"),
        ({"points": 9}, "4 to 8"),
        ({"support_vectors": 4}, "2 to 3"),
        ({"kind": "soft", "points": 4, "support_vectors": 4}, "at most 3"),
    ],
)
def test_a_number_out_of_range_is_refused_with_its_limit(plan, limit):
    with pytest.raises(InputError, match=limit):
        WorksheetPlan(**plan)


def test_a_class_of_150_is_set_answered_and_marked(marginlab, tmp_path):
    ids = [f"{number:05}" for number in range(150)]
    write_table(tmp_path / "class.csv", [("ID", "Name"), *((id, f"Student {id}") for id in ids)])
    marginlab("worksheet", "key.json", "--roster", "class.csv")
    key = key_in(tmp_path / "key.json")
    assert [each["id"] for each in key] == ids
    assert len({frozenset((x, y) for x, y, _ in each["points"]) for each in key}) == 150

    rows, expected = [("Timestamp", "id", "w", "b", "alpha", "margin")], []
    for number, variant in enumerate(key):
        exact = variant["exact"]
        w, b, alpha, margin = ", ".join(exact["w"]), exact["b"], exact["alpha"], exact["margin"]
        right = [True] * 4
        match number % 6:
            case 1:  # the same answer in other words
                w, b = (
                    "({})x1 + ({})x2".format(*exact["w"]),
                    f"{parse_number(b):.3f}".replace(".", ","),
                )
                alpha, margin = (
                    [f"{parse_number(x):.2e}" for x in alpha],
                    f"{parse_number(margin):.4f}",
                )
            case 2:
                margin, right[3] = f"2*({margin})+0*sqrt(1)", False
            case 3:
                b, right[1] = str(Fraction(b) + 100), False
            case 4:
                alpha, right[2] = ["=HYPERLINK(A1)"], False
            case 5:
                right = [False] * 4
        if number % 6 != 5:
            rows.append(("2026-03-01 10:00", variant["id"], w, b, ", ".join(alpha), margin))
        expected.append(right)
    earlier, stranger = ("", ids[0], "9, 9", "", "", ""), ("", "999", *rows[1][2:])
    write_table(tmp_path / "answers.csv", [rows[0], earlier, *rows[:0:-1], stranger])

    done = marginlab("mark", "key.json", "answers.csv", "--json")
    assert [each["id"] for each in done.json] == ids
    assert [[each[part] for part in rows[0][2:]] for each in done.json] == expected
    assert [each["score"] for each in done.json] == [sum(right) / 4 for right in expected]
    assert "2/‖w‖" in done.json[2]["feedback"] and "HYPERLINK" in done.json[4]["feedback"]
    assert ids[5] in done.stderr and "“999”" in done.stderr

    marks = mark_files(tmp_path / "key.json", tmp_path / "answers.csv")
    assert [row.id for row in marks.unknown_rows] == ["999"]
    assert [each.student.id for each in marks.students if len(each.submissions) > 1] == ids[:1]
    assert [each.student.id for each in marks.students if not each.is_readable] == ids[4::6]
    assert [count for _, count in marks.mistake_counts] == [25, 25]


@pytest.fixture
def small_key(tmp_path):
    """The first has many optimal α, and the second many optimal b."""
    square, four = (
        [[0, 0, -1], [0, 2, -1], [2, 0, 1], [2, 2, 1]],
        [[0, 0, -1], [2, 2, -1], [2, 0, 1], [3, 0, 1]],
    )
    variants = [
        {"id": "007", "points": square, "C": None},
        {"id": "=1+1", "points": four, "C": 0.1},
    ]
    (tmp_path / "key.json").write_text(
        json.dumps([v | {"kernel": {"name": "linear"}} for v in variants])
    )


ANSWERS = [("id", "b", "α"), ("007", "-1", "1/2; 0; 1/2; 0"), ("=1+1", "0,05", "")]


@pytest.mark.parametrize("name", ["comma.csv", "semicolon.csv", "tab.txt", "book.xlsx"])
def test_any_optimum_passes_in_a_table_as_it_is_saved(marginlab, tmp_path, small_key, name):
    if name == "book.xlsx":
        book = openpyxl.Workbook()
        for row in ANSWERS:
            book.active.append(row)
        book.active["A3"].data_type, book.active["B3"] = "s", 0.05
        book.save(tmp_path / name)
    else:
        write_table(tmp_path / name, ANSWERS, delimiter={"c": ",", "s": ";", "t": "\t"}[name[0]])
    table = list(csv.reader(io.StringIO(marginlab("mark", "key.json", name).stdout)))
    assert [row[:-1] for row in table] == [
        ["id", "b", "alpha", "score"],
        ["007", "true", "true", "1.0"],
        ["'=1+1", "true", "false", "0.5"],
    ]


def test_a_row_with_stray_commas_is_flagged_and_the_rest_are_marked(tmp_path, small_key):
    (tmp_path / "a.csv").write_text("id,w,b\n007,1 0,-1\n=1+1,3/10, -1/5,0\n")
    marks = mark_files(tmp_path / "key.json", tmp_path / "a.csv")
    assert [(each.score, not each.is_readable) for each in marks.students] == [
        (1, False),
        (0, True),
    ]


def test_bad_files_are_refused_by_name(marginlab, tmp_path, small_key):
    write_table(tmp_path / "twice.csv", [("id",), ("01",), ("1",), ("01",)])
    write_table(tmp_path / "nameless.csv", [("who", "b"), ("1", "2")])
    assert "“01”" in marginlab("worksheet", "w.json", "--roster", "twice.csv", status=2).stderr
    assert "twice.csv" in marginlab("mark", "key.json", "twice.csv", status=2).stderr
    assert "nameless.csv" in marginlab("mark", "key.json", "nameless.csv", status=2).stderr
    assert "twice.csv" in marginlab("mark", "twice.csv", "key.json", status=2).stderr


def test_check_reads_the_key_and_takes_every_part(marginlab, small_key):
    answer = ["--id", "007", "--alpha", "0,1/2,0,1/2", "--line", "x1-1", "--json", "--margin"]
    assert marginlab("check", "key.json", *answer, "1").json["optimal"]
    parts = marginlab("check", "key.json", *answer, "2", status=1).json["parts"]
    assert {name: part["optimal"] for name, part in parts.items()} == {
        "alpha": True,
        "line": True,
        "margin": False,
    }
    assert "--id" in marginlab("check", "key.json", "--margin", "1", status=2).stderr
    marginlab("check", "key.json", "--id", "007", status=2)


def test_sheets_carry_the_roster_and_the_key_a_line_for_each(marginlab, tmp_path):
    roster = [("id", "name"), ("007", "Zoë $x$ **b** <i>"), ("A_1", "")]
    write_table(tmp_path / "class.csv", roster)
    for _ in range(2):  # its own keys may be replaced
        marginlab("worksheet", "w.pdf", "--roster", "class.csv", "--points", 8, "--no-workings")
    sheets = pypdf.PdfReader(tmp_path / "w.pdf").pages
    [key] = pypdf.PdfReader(tmp_path / "w-key.pdf").pages
    for page, (id, name) in zip(sheets, roster[1:], strict=True):
        assert id + "Name:" + name.replace(" ", "") in "".join(page.extract_text().split())
        assert id in key.extract_text()
    assert [each["id"] for each in key_in(tmp_path / "w-key.json")] == ["007", "A_1"]
    (tmp_path / "w-key.json").write_text("[]")
    marginlab("worksheet", "w.pdf", status=2)


@pytest.mark.parametrize("kind", ["soft", "svr"])
def test_moodle_questions_accept_the_exact_answers_when_rounded(marginlab, tmp_path, kind):
    write_table(tmp_path / "class.csv", [("id",), ("<b>&",), ("2",)])
    for name in ("w.xml", "w.json"):
        marginlab("worksheet", name, "--kind", kind, "--roster", "class.csv")
    category, *questions = ElementTree.parse(tmp_path / "w.xml").getroot()
    assert category.get("type") == "category"
    for question, variant in zip(questions, key_in(tmp_path / "w.json"), strict=True):
        assert question.get("type") == "cloze" and "<" not in question.findtext("name/text")
        assert html.unescape(question.findtext("name/text")).endswith(variant["id"])
        assert "KKT" in question.findtext("generalfeedback/text")
        exact = variant["exact"]
        wanted = [
            *exact["w"],
            exact["b"],
            *exact["alpha"],
            *exact.get("alpha_star", [exact["margin"]]),
        ]
        wanted = np.array([parse_number(each) for each in wanted])
        boxes = re.findall(
            r"\{1:NUMERICAL:=(-?[\d.]+):([\d.]+)\}", question.findtext("questiontext/text")
        )
        values, tolerances = np.array(boxes, float).T
        assert values == pytest.approx(wanted) and (tolerances <= abs(wanted) / 20).all()
        assert (abs([float(f"{x:.2g}") for x in wanted] - values) <= tolerances + 1e-12).all()


def test_a_set_of_points_comes_again_only_where_the_release_had_it(monkeypatch):
    first, other, spare = (each.optimum for each in make_exercises(WorksheetPlan("hard", 3)))
    relabelled = solve(first.problem.replace(y=-first.problem.y)).optimum
    drawn = {"0": [first, relabelled, other], "0 spare": [first, spare]}
    monkeypatch.setattr(exercises, "_draw_exercises", lambda kind, seed, *sizes: iter(drawn[seed]))
    assert [*exercises.random_exercises("hard", 0, as_released=True)] == [first, relabelled, other]
    assert [*exercises.random_exercises("hard", 0)] == [first, spare, other]


@pytest.mark.parametrize("heading", ["id", "id2", "ID1", "Student ID"])
def test_a_form_s_own_numbering_is_not_the_id(tmp_path, small_key, heading):
    start = ("ID", "Start time", "Completion time", "Email", "Name")
    row = ("1", "3/1/26 10:00", "3/1/26 10:05", "anonymous", "")
    write_table(tmp_path / "a.csv", [(*start, heading, "b"), (*row, "007", "'-1")])
    assert mark_files(tmp_path / "key.json", tmp_path / "a.csv").students[0].score == 1
    write_table(tmp_path / "a.csv", [(*start, "b"), (*row, "-1")])
    with pytest.raises(InputError, match="heading id"):
        mark_files(tmp_path / "key.json", tmp_path / "a.csv")


@pytest.mark.parametrize("text", ["id\n#12\n007\n", "# Week 3\nid,name\n#12,A\n007,B\n"])
def test_an_id_may_start_with_a_hash(tmp_path, text):
    (tmp_path / "class.csv").write_text(text)
    assert [each.id for each in read_roster(tmp_path / "class.csv")] == ["#12", "007"]


def test_latex_prints_a_name_whole_or_says_that_it_cannot(marginlab, tmp_path):
    write_table(tmp_path / "class.csv", [("id", "name"), ("s1", "Łucja Zoë"), ("s2", "Ming 李")])
    done = marginlab("worksheet", "w.tex", "--roster", "class.csv", "--no-workings")
    sheets = (tmp_path / "w.tex").read_text()
    assert r"\L{}ucja Zo\"{e}" in sheets and "Ming" not in sheets
    assert "s2" in done.stderr and "s1" not in done.stderr
    write_table(tmp_path / "class.csv", [("id",), ("李1",), ("2",)])
    marginlab("worksheet", "w.tex", "--roster", "class.csv", status=2)


def test_an_answer_with_only_w_is_drawn(tmp_path, small_key):
    write_table(tmp_path / "a.csv", [("id", "w"), ("007", "2, 1")])
    boundary, *_ = (
        mark_files(tmp_path / "key.json", tmp_path / "a.csv").students[0].boundary_to_draw()
    )
    assert [*boundary.weights, boundary.b] == pytest.approx([2, 1, -3])


def test_a_name_with_no_font_is_left_blank_in_a_pdf(marginlab, tmp_path):
    unassigned = "\U000e0fff\U0003fff0"
    write_table(tmp_path / "c.csv", [("id", "name"), ("s1", "Zoë"), ("s2", f"Ming {unassigned}")])
    done = marginlab("worksheet", "w.pdf", "--roster", "c.csv", "--no-workings")
    first, second = (page.extract_text() for page in pypdf.PdfReader(tmp_path / "w.pdf").pages)
    assert "Zoë" in first and "Ming" not in second
    assert "s2" in done.stderr and "s1" not in done.stderr


@pytest.mark.parametrize(
    ("known", "given", "marked"),
    [
        (["007", "08"], ["7"], ["007"]),
        (["007", "07"], ["7"], []),
        (["007", "7"], ["7"], ["7"]),
        (["007"], ["007", "7"], ["007"]),
        (["A13", "B2"], ["a13"], ["A13"]),
        (["Ab", "aB"], ["ab", "aB"], ["aB"]),
    ],
)
def test_an_id_with_other_zeros_or_capitals_is_matched_if_there_is_no_doubt(known, given, marked):
    problem = Problem([[0], [2]], [-1, 1])
    rows = [Submission(id, line, {"b": "-1"}) for line, id in enumerate(given)]
    marks = mark_students([(Student(id), problem) for id in known], rows)
    assert [each.student.id for each in marks.students if each.score] == marked
    assert len(marks.unknown_rows) == len(given) - len(marked)


def test_a_spreadsheet_s_error_is_not_a_blank_answer(tmp_path, small_key):
    book = openpyxl.Workbook()
    for row in [("id", "w", "b"), (7, "#NAME?", -1)]:
        book.active.append(row)
    assert book.active["B2"].data_type == "e"
    book.save(tmp_path / "a.xlsx")
    student = mark_files(tmp_path / "key.json", tmp_path / "a.xlsx").students[0]
    assert not student.is_readable and student.score == 0.5 and "#NAME?" in student.feedback
