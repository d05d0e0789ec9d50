"""Lecture A."""

import math
from itertools import combinations

import numpy as np

from marginlab.solver.study.geometry import hulls
from marginlab.solver.study.own_line import judge, line_of, scaled
from marginlab.solver.study.perceptron import perceptron_lines
from marginlab.solver.study.qp import programme
from marginlab.solver.study.removal import without
from marginlab.solver.study.robustness import compare
from marginlab.solver.study.shattering import shatter

from .case import near, step


def triangles():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (60, 3))
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def closest_pair(X):
    return min(math.dist(a, b) for a, b in combinations(X, 2))


@step("Many lines separate the points")
def _(s):
    lines = perceptron_lines(s.X, s.y)
    margins = [line.margin for line in lines]
    moved = s.drag(3, (3.5, 3))
    return {
        "Five orders": len(lines),
        "five different lines": len(set(np.round(margins, 6))),
        "as soon as none is left": all(line.converged for line in lines),
        "the perceptron's lines change": not near(
            margins, [line.margin for line in perceptron_lines(moved.X, moved.y)]
        ),
    }


@step("Find the fattest line")
def _(s):
    verdict = judge(line_of(s.scene), s.problem)
    return {"makes no mistakes, but it is thin": 0 < verdict.margin < s.margin / 2}


@step("Fat lines tolerate noise")
def _(s):
    return {"here it is 0.5": s.margin, "circle shrink": s.drag(6, (0.7, 1.1)).margin < s.margin}


@step("Fat means robust")
def _(s):
    rates = compare(s.X, s.y, s.jitter, s.boundary, line_of(s.scene)).error_rates
    return {
        "perfect on the original points": len(judge(line_of(s.scene), s.problem).errors) == 0,
        "fewer errors than the thin line": rates["svm"] < rates["own"],
        "fewer than the perceptron": rates["svm"] < rates["perceptron"],
    }


@step("The distance to a line")
def _(s):
    return {"1.6x₁ + 1.2x₂ − 2.8 = 0": (*s.w, s.b, 0), "point 5, at (3, 1)": s.X[4]}


@step("One line has many scales")
def _(s):
    line = line_of(s.scene)
    least = judge(line, s.problem).functional_margin
    canonical = judge(scaled(line, 1 / least), s.problem)
    return {
        "the least mₙ equal 1": canonical.functional_margin,
        "The least mₙ is now 4": least,
        "Set k to 1/4": 1 / least,
    }


@step("The hard-margin problem")
def _(s):
    return {
        "if no mₙ were equal to 1": s.margins.min(),
        "The margin starts at 0.5": s.margin,
        "watch w grow": s.drag(3, (1.1, 1.4)).norm > s.norm,
    }


@step("The four-point example")
def _(s):
    written = programme(s.problem).constraints
    return {
        "four-point": len(s.y),
        "Point 1, at (0, 0) in the class −1": (*s.X[0], s.y[0]),
        "Point 3, at (2, 0) in the class +1": (*s.X[2], s.y[2]),
        "−b ≥ 1": written[0],
        "2w₁ + b ≥ 1": written[2],
    }


@step("Solve it by hand")
def _(s):
    qp = programme(s.problem)
    (first, least), (second, most) = ((qp.P[r].sum(0), qp.r[r].sum()) for r in ([0, 2], [1, 2]))
    assert near(first, (0, 2, 0)) and near(second, (0, 0, -2))
    return {
        "points 1 and 3: w₁ ≥ 1": least / first[1],
        "points 2 and 3: w₂ ≤ −1": most / second[2],
        "w = (1, −1)": s.w,
        "b = −1": s.b,
        "point 4 by hand: its left side is 2": s.margins[3],
        "1/√2": s.margin,
    }


@step("Only the nearest points matter")
def _(s):
    moves = [without(s.solution, np.array([row])).moved for row in range(4)]
    return {
        "Points 1, 2 and 3 lie on the margin": s.on_margin.tolist() == [True, True, True, False],
        "Any other point can be deleted": moves == [True, True, True, False],
    }


@step("The gap between the hulls")
def _(s):
    found = hulls(s.X, s.y)
    return {
        "exactly that wide": near(math.dist(*found.bridge), s.width),
        "cuts the segment in half": near(s.boundary(found.bridge), (-1, 1)),
        "No line can separate": s.drag(6, (1.8, 1.7)).solution.status == "not_separable",
    }


@step("It is a quadratic programme")
def _(s):
    qp, more = programme(s.problem), programme(s.click((3, 1)).problem)
    return {
        "A = diag(0, 1, 1)": np.diag(qp.A),
        "c = 0": np.unique(qp.c),
        "pₙ = yₙ[1, xₙ]": np.unique(qp.P[:, 0] * s.y),
        "rₙ = 1": np.unique(qp.r),
        "P gains a row, and A stays": len(more.P) == len(qp.P) + 1 and near(more.A, qp.A),
    }


@step("Regularisation reversed")
def _(s):
    tighter = s.but(hard=False, C=0.4)
    return {"a wider band, with points inside it": tighter.margin > s.margin and tighter.xi.any()}


@step("Fat lines can do less")
def _(s):
    squeezed = np.array([s.X[0], s.X[1], (s.X[1] + s.X[2]) / 2 + (0.5, 0)])
    return {
        "three points": len(s.y),
        "all 8 labellings": shatter(s.X, 0).count,
        "labellings drop out": shatter(squeezed, 0.5).count < shatter(s.X, 0.5).count,
    }


@step("Where shattering stops")
def _(s):
    limit = shatter(s.X, 0).shattered_up_to
    assert all(closest_pair(X) <= closest_pair(s.X) for X in triangles())
    return {
        "three points": len(s.y),
        "at most √3 apart": closest_pair(s.X),
        "above √3/2": closest_pair(s.X) / 2,
        "ρ = 3/4": limit,
        r"\frac{3}{4}": limit,
        "past 0.75: only 2 labellings": (limit, shatter(s.X, limit + 0.01).count),
        "No other triangle": all(shatter(X, 0).shattered_up_to <= limit for X in triangles()),
    }


@step("Four points are too many")
def _(s):
    lab = shatter(s.X, 0)
    return {
        "Four points": len(s.y),
        "four points": len(s.y),
        "14 of 16": (lab.count, len(lab.labellings)),
        "always has no line": not shatter(np.vstack([s.X[:3], (0.1, 0)]), 0).shattered,
        "d + 1": lab.vc_bound - s.X.shape[1],
    }


@step("The VC bound")
def _(s):
    limit = shatter(s.X, 0).shattered_up_to
    return {
        "ρ = 3/4": limit,
        "about 2.78": 1 / limit**2 + 1,
        "3 points are shattered": len(s.y) * shatter(s.X, limit).shattered,
        "up to 1, and the bound falls from 3 to 2": (
            1,
            *(shatter(s.X, r).vc_bound for r in (0.5, 1)),
        ),
    }
