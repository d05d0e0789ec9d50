"""Worked solutions and worksheets."""

import pickle
import shutil
import subprocess

import numpy as np
import pytest
import ziamath

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.homework.printout_latex import printout_latex
from marginlab.solver.homework.printouts import (
    key_printout,
    worked_solution_printout,
    worksheet_printout,
)
from marginlab.solver.homework.worksheets import (
    Student,
    WorksheetPlan,
    exercise_statement,
    make_exercises,
)
from marginlab.solver.working.notation import Paragraph
from marginlab.solver.working.worked_solution import worked_solution
from tests.solver.exact import cases
from tests.solver.exact.cases import optimum_of, problem_of, seeded

DRAGGED = np.random.default_rng(0).normal(size=(12, 2))
PROBLEMS = {
    "four": cases.FOUR,
    "seven": cases.SEVEN,
    "murphy": cases.MURPHY,
    "quiz": cases.QUIZ,
    "interval": cases.INTERVAL,
    "squared": cases.SQUARED,
    "no bias": cases.NO_BIAS,
    "weights": seeded(1, "weights"),
    "all": seeded(2, "all", cases.QUADRATIC),
    "w = 0": problem_of(cases.XOR, 10),
    "rbf": problem_of(cases.XOR, None, Kernel("rbf")),
    "roots": problem_of([(0, 0, -1), (1 + 2**0.5, 1, 1)]),
    "waves": cases.FOUR.replace(C=1, kernel=Kernel("transform", phi="sin(pi*x1/4); abs(-x2)^1.5")),
    "svr": cases.SVR,
    "svr with no free α": cases.NO_FREE,
    "svr with w = 0": cases.WIDE_TUBE,
    "svr with ε = 0": cases.SVR.replace(epsilon=0),
    "svr with rbf": cases.SVR.replace(kernel=Kernel("rbf")),
    "dragged": Problem(DRAGGED * 1e-3, [1, -1] * 6, 1e5),
}
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def steps(problem):
    return {step.title: step for step in worked_solution(optimum_of(problem)).steps}


def written(step):
    """All of a step, without LaTeX's spacing and braces."""
    text = " | ".join(getattr(line, "text", line.latex) for line in step.lines).replace(
        r"\alpha ", "α"
    )
    text = text.replace(r"\tfrac", r"\frac")
    for noise in (r"\\", r"\qquad", r"\quad", r"\;", r"\,", " ", "{", "}", "_"):
        text = text.replace(noise, "")
    return text


def compiled(tmp_path, latex):
    (tmp_path / "it.tex").write_text(latex, "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "it.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout


def test_the_four_points_in_stages():
    found = steps(cases.FOUR)
    assert "(2)&-2w1-2w2-b\\ge1" in written(found["The constraints"])
    assert "0&0&0&00&8&4&60&4&4&60&6&6&9" in written(found["The Gram matrix"])
    dual = r"α1+α2+α3+α4-\frac12(8α2^2+4α3^2+9α4^2-8α2α3-12α2α4+12α3α4)"
    assert dual in written(found["The dual"])
    assert "Point4liesbeyond" in written(found["The roles"])
    system = "(1)&-b=1(2)&8α2-4α3-b=1(3)&-4α2+4α3+b=1(0)&-α1-α2+α3=0"
    assert system in written(found["The linear system"])
    for line in ("(2)-(1):&8α2-4α3=0", "(3)+(1):&-4α2+4α3=2", "&2α3=2", "(3)&α3=1"):
        assert line in written(found["The elimination"])
    assert r"(\frac12,\frac12,1,0)" in written(found["The multipliers"])
    assert r"\frac\sqrt22" in written(found["The margin"])
    assert found["The weights"].highlighted_points == (0, 1, 2)
    assert found["The bias and the classifier"].highlighted_points == (0,)


def test_the_dual_with_squared_slack():
    dual = r"α1+α2+α3-\frac12(2.5α1^2+2.5α2^2+1.5α3^2+2α1α3-2α2α3)"
    assert dual in written(steps(cases.SQUARED)["The dual"])


def test_multipliers_at_C_move_to_the_right():
    assert "18α2+15α3-6α5+b=4" in written(steps(cases.QUIZ)["The linear system"])


def test_whole_families_are_given():
    seven = steps(cases.SEVEN)
    assert "0≤t≤14/27" in written(seven["The multipliers"])
    assert r"z1=1,z2=\sqrt2x1,z3=\sqrt2x2,z4=x1^2,z5=\sqrt2x1x2,z6=x2^2" in written(
        seven["The feature space"]
    )
    bias = steps(cases.INTERVAL)["The bias and the classifier"]
    assert r"-1\leb\le\frac110" in written(bias)
    assert bias.highlighted_points == (0, 3)


def test_rounding_is_owned_up_to():
    notes = [
        worked_solution(optimum_of(PROBLEMS[name])).rounding_note
        for name in ("four", "rbf", "dragged")
    ]
    assert [("rounded" in note) for note in notes] == [False, True, True]


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_window_can_typeset_every_formula(name):
    worked = worked_solution(optimum_of(PROBLEMS[name]))
    assert pickle.loads(pickle.dumps(worked)) == worked
    for line in (line for step in worked.steps for line in step.lines):
        if isinstance(line, Paragraph):
            assert "\\" not in line.text
        else:
            # A command that it does not know is passed through, not refused.
            assert "\\" not in ziamath.zmath.tex2mml(line.latex)


@needs_tex
def test_every_kind_of_working_compiles(tmp_path):
    optimum_of(cases.MURPHY)
    documents = [
        printout_latex(worked_solution_printout(solve(each)))
        for each in (*PROBLEMS.values(), problem_of(cases.XOR))
    ]
    head, mark, _ = documents[0].partition(r"\begin{document}")
    bodies = [each.partition(mark)[2].replace(r"\end{document}", "") for each in documents]
    compiled(tmp_path, head + mark + "".join(bodies) + r"\end{document}")


@needs_tex
@pytest.mark.parametrize("kinds", [("hard", "soft", "kernel"), ("svr",)])
def test_a_worksheet_hides_what_its_key_shows(tmp_path, kinds):
    roster = [Student(r"[1]_%\\input{x}", "Zoë & 李 $")]
    exercises = [make_exercises(WorksheetPlan(kind, roster=roster))[0] for kind in kinds]
    sheet, key = (
        printout_latex(worksheet_printout(exercises)),
        printout_latex(key_printout(exercises, workings=True)),
    )
    for giveaway in (r"\qbezier", r"\framebox", "The multipliers"):
        assert giveaway in key and giveaway not in sheet
    compiled(tmp_path, sheet)
    compiled(tmp_path, key)


def test_a_kernel_exercise_tells_coordinates_from_points():
    asked = exercise_statement(cases.SEVEN)
    assert "√2x₁x₂" in asked.text and r"\sqrt{2}x_1x_2" in asked.latex
