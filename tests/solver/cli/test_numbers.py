"""Fractions, decimal commas and exact zeros, wherever the command line writes a number."""

import re

QUIZ = "2,2,1\n3,3,1\n4,1,1\n0,0,-1\n1,1,-1\n2.5,2.5,-1\n"


def test_fractions_reach_the_polynomial_the_notes_and_the_witness(marginlab, tmp_path):
    def solved(points, *options, status=0):
        (tmp_path / "p.csv").write_text(points.replace(" ", "\n"))
        return marginlab("solve", "p.csv", "--fractions", *options, status=status).stdout

    curved = "1,0,-1 0,1,-1 0,-1,-1 -1,0,1 0,2,1 0,-2,1 -2,0,1"
    f = "f(x) = (8/9)x₁² + (2/3)x₂² − (16/9)x₁ − 5/3"
    assert f in solved(curved, "--hard", "--kernel", "poly")
    assert "any b in [−1, 2/3]" in solved("0,0,-1 1,0,1", "--C", "1/3")
    assert "(1/2, 1/2)" in solved("0,0,1 1,1,1 0,1,-1 1,0,-1", "--hard", status=3)


def test_exported_tables(marginlab, tmp_path):
    def exported(name, *options):
        marginlab("export", "p.csv", name, *options)
        return (tmp_path / name).read_text("utf-8-sig")

    (tmp_path / "p.csv").write_text(QUIZ)
    assert "$19/36$" in exported("t.tex", "--fractions")
    assert "\n6,2.5,2.5,-1,-0.5,1,1.5," in exported("t.csv", "--fractions")
    assert "\n6;2,5;2,5;-1;-0,5;1;1,5;" in exported("t.csv", "--decimal-comma")
    assert re.search(r"^Duality gap +0$", marginlab("solve", "p.csv").stdout, re.MULTILINE)
