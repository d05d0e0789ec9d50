import json
import shutil
import subprocess

import pytest

FOUR = "0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "four.csv").write_text(FOUR)
    (tmp_path / "xor.csv").write_text("0,0,-1\n0,1,1\n1,0,1\n1,1,-1\n")
    (tmp_path / "hinge.csv").write_text("1.1,3.1,1\n1,1,-1\n4,2,-1\n")


def words(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.check_output(["pdftotext", path, "-"]).decode()


def test_solve_exactly(marginlab):
    assert marginlab("solve", "four.csv", "--hard", "--exact", "--json").json["exact"] == {
        "w": ["1", "-1"],
        "b": "-1",
        "margin": "sqrt(2)/2",
        "alpha": ["1/2", "1/2", "1", "0"],
    }
    assert "√2/2" in marginlab("solve", "four.csv", "--hard", "--exact").stdout


def test_without_an_exact_form_it_says_why(marginlab):
    done = marginlab("solve", "xor.csv", "--kernel", "rbf", "--exact", "--json")
    assert done.json["exact"] is None and "no exact form" in done.stderr


def test_check(marginlab):
    done = marginlab("check", "four.csv", "--hard", "--alpha", "0.5,1/2,1,0", "--json")
    assert done.json["optimal"] and done.json["objective"] == 1
    done = marginlab("check", "hinge.csv", "--line", "1,1,-4", "--json", status=1)
    assert [point["xi"] for point in done.json["points"]] == pytest.approx([0.8, 0, 3])
    done = marginlab("check", "four.csv", "--hard", "--alpha", "-1/2,-1/2,1,0", status=1)
    assert "products αₙyₙ" in done.stdout
    assert "4 numbers" in marginlab("check", "four.csv", "--alpha", "1,1", status=2).stderr


def test_worksheets_and_their_key(marginlab, tmp_path):
    marginlab("worksheet", "w.json", "--kind", "soft", "--variants", "2", "--seed", "5")
    listed = json.loads((tmp_path / "w.json").read_text())
    assert [set(each) for each in listed] == [{"id", "points", "C", "kernel", "exact"}] * 2
    marginlab("worksheet", "w.pdf", "--kind", "soft", "--variants", "2", "--seed", "5")
    sheet, key = words(tmp_path / "w.pdf"), words(tmp_path / "w-key.pdf")
    assert sheet.count("\f") == 2 and "variant 2 (seed 5)" in sheet and "KKT check" not in sheet
    assert key.count("The KKT check") == 2
    assert ".pdf .tex .json" in marginlab("worksheet", "w.png", status=2).stderr


def test_regression(marginlab, tmp_path):
    (tmp_path / "fit.csv").write_text("x,target\n0,0\n1,2\n2,1\n3,5\n")
    fit = ["fit.csv", "--C", "1/8", "--epsilon", "1/4", "--type"]
    exact = marginlab("solve", *fit, "epsilon-svr", "--exact", "--json").json["exact"]
    assert (exact["w"], exact["alpha_star"]) == (["1/4"], ["1/8", "0", "1/8", "0"])
    marginlab("check", *fit, "epsilon-svr", "--alpha", "-1/8,1/8,-1/8,1/8", "--line", "x/4+1")
    marginlab("check", *fit, "epsilon-svr", "--line", "x/4", status=1)
    marginlab("export", fit[0], "out.tex", "--worked", *fit[1:], "epsilon-svr")
    assert r"\frac{19}{32}" in (tmp_path / "out.tex").read_text()
    assert "ε-SVR" in marginlab("check", *fit, "nu-svr", "--line", "x", status=2).stderr


def test_the_worked_solution(marginlab, tmp_path):
    marginlab("export", "four.csv", "out.tex", "--hard", "--worked")
    assert r"\frac{\sqrt{2}}{2}" in (tmp_path / "out.tex").read_text()
    marginlab("export", "xor.csv", "out.pdf", "--hard", "--worked", status=3)
    assert "not separable" in words(tmp_path / "out.pdf")
    assert ".pdf .tex" in marginlab("export", "four.csv", "out.png", "--worked", status=2).stderr


@pytest.mark.parametrize("kind", ["nu-svc", "nu-svr", "one-class"])
def test_the_other_kinds_say_that_they_are_not_covered(marginlab, tmp_path, kind):
    (tmp_path / "p.csv").write_text("x1,x2,label\n0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n")
    problem = ["p.csv", "--type", kind, "--kernel", "poly"]
    solved = marginlab("solve", *problem, "--exact", "--json")
    assert solved.json["exact"] is None
    for done in (
        solved,
        marginlab("check", *problem, "--margin", 1, status=2),
        marginlab("export", *problem, "w.tex", "--worked", status=2),
    ):
        assert "C-SVC or ε-SVR" in done.stderr


def test_thirteen_points_are_too_many_for_the_working(marginlab, tmp_path):
    (tmp_path / "p.csv").write_text("".join(f"{n},0,{(-1) ** n}\n" for n in range(13)))
    assert "12" in marginlab("export", "p.csv", "w.tex", "--worked", status=2).stderr
