"""What each step of the built-in lessons claims, worked out afresh by the solver.

A claim maps a phrase, exactly as the step has it, to the values of the numbers in that phrase, in
order; or, for a phrase with no numbers, to whether it is true. Points count from 1, as in the text.
"""

import math
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.ndimage import label

from solver import solve
from solver.lectures.duality import both_routes, explain
from solver.lectures.generalisation import on_fresh_points
from solver.lectures.geometry import forces, hulls, slack_segments
from solver.lectures.own_line import judge, line_of, scaled
from solver.lectures.path import c_path
from solver.lectures.perceptron import perceptron_lines
from solver.lectures.polynomial import polynomial_terms
from solver.lectures.qp import programme
from solver.lectures.removal import without
from solver.lectures.robustness import compare
from solver.lectures.shattering import shatter
from solver.lectures.weak_duality import attempt, with_alpha
from solver.numbers import show_sum
from solver.solution import Role


class Case:
    """A scene, with the attributes of the scene and of its optimum."""

    def __init__(self, scene):
        self.scene, self.problem = scene, scene.problem()

    @cached_property
    def solution(self):
        return solve(self.problem, self.scene.formulation, self.scene.method)

    def __getattr__(self, name):
        return getattr(self.scene if hasattr(self.scene, name) else self.solution.optimum, name)

    def but(self, **changes):
        return Case(replace(self.scene, **changes))

    def tuned(self, **changes):
        return self.but(kernel=replace(self.kernel, **changes))

    def drag(self, point, to):
        return Case(self.scene.moved(np.array([point - 1]), to))

    def delete(self, point):
        return Case(self.scene.without(np.array([point - 1])))

    def click(self, at, label=1):
        return Case(self.scene.added(at, label))

    @property
    def test_percent(self):
        return 100 * on_fresh_points(self.solution.optimum, self.recipe).test_error

    def regions(self):
        """How many connected pieces the two sides of the boundary have, near the points."""
        f = self.boundary.on_grid(*[np.linspace(-2.5, 2.5, 120)] * 2)
        return label(f > 0)[1] + label(f < 0)[1]


def near(a, b):
    return np.allclose(a, b, rtol=0, atol=1e-9)


def triangles():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (60, 3))
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def closest_pair(X):
    return min(math.dist(a, b) for a, b in combinations(X, 2))


CLAIMS = {}


def step(title):
    return lambda claims: CLAIMS.setdefault(title, claims)


# Lecture A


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


# Lecture B


@step("The Lagrangian")
def _(s):
    moved = s.drag(2, (1, 2.5))
    return {"the sum vanishes": near(explain(moved.solution.optimum).lagrangian.margin_term, 0)}


@step("w is made of the points")
def _(s):
    return {
        "α = (1/2, 1/2, 1, 0)": s.alpha,
        "a weighted sum of the points": near((s.alpha * s.y) @ s.X, s.w),
        "the same total α": near(s.alpha @ s.y, 0),
    }


@step("α is a force")
def _(s):
    found, slid = forces(s.solution.optimum), s.drag(6, s.X[5] + (-0.3, 0.4))
    return {
        "The pushes cancel": near(found.net_force, 0),
        "do not turn the plank": near(found.net_torque, 0),
        "Points 1 and 2 share the load equally, with α = 1": np.unique(s.alpha[:2].round(9)),
        "more and more of the load": slid.alpha[1] > s.alpha[1],
    }


@step("The dual problem")
def _(s):
    return {
        "D has no minimum": attempt(s.problem, 1000 * s.alpha).objective < -1e5,
        "the primal and the dual agree": both_routes(s.problem).gap < 1e-9,
        "Σα = 2 and ‖w‖² = 2": (s.alpha.sum(), s.norm**2),
    }


@step("Getting b back")
def _(s):
    scores, shifted = s.X @ s.w, s.but(X=s.X + np.array([1, 0]))
    return {
        "w = (1, −1)": s.w,
        "up to w·x = 0": scores[s.y < 0].max(),
        "starts at w·x = 2": scores[s.y > 0].min(),
        "b changes, and w does not": near(shifted.w, s.w) and not near(shifted.b, s.b),
    }


@step("Most α are zero")
def _(s):
    return {
        "Most α are zero": s.support.mean() < 0.5,
        "αₙ = 0 or mₙ = 1": (s.alpha[~s.on_margin].max(), s.margins[s.support].max()),
        "its α leave zero": s.alpha[2] == 0 < s.drag(3, (1.1, 1.4)).alpha[2],
        "the 10 points": len(s.y),
    }


@step("The soft margin")
def _(s):
    found = slack_segments(s.solution.optimum)
    return {
        "Point 5 has m = −1/2": s.margins[4],
        "past its own margin line": near(
            np.hypot(*(found.points - found.feet).T), s.xi[found.rows] / s.norm
        ),
        "what point 5 does to the band": s.but(hard=True).margin < s.margin / 4,
    }


@step("C sets the price")
def _(s):
    low, high = s.but(C=0.01), s.but(C=100)
    return {
        "These classes overlap": s.but(hard=True).solution.status == "not_separable",
        "down to 0.01, then up to 100": (low.C, high.C),
        "the band narrows": high.margin < s.margin,
        "the band widens": low.margin > s.margin,
        "more points have a say": low.support.sum() > s.support.sum(),
    }


@step("The soft dual: α in a box")
def _(s):
    return {
        "which is 1/4 here": np.unique(s.alpha[s.xi > 0]),
        "its α falls to zero": s.alpha[3] == s.C and s.drag(4, (3.5, 1.5)).alpha[3] == 0,
    }


@step("The role of each point")
def _(s):
    roles = (Role.BEYOND, Role.CANDIDATE, Role.ON_MARGIN, Role.INSIDE, Role.MISCLASSIFIED)
    assert tuple(s.roles[:5]) == roles
    passed = {s.drag(1, (x, 0)).roles[0] for x in np.linspace(4, -3, 36)}
    return {
        "Point 1 is beyond the margin, with α = 0": s.alpha[0],
        "Point 2 is on it, but only a candidate: α = 0": s.alpha[1],
        "Point 3 is on it and pushes, with α = 1/8": s.alpha[2],
        "Point 4 is inside, with ξ = 1/2": s.xi[3],
        "Point 5 is misclassified, with ξ = 3/2": s.xi[4],
        "Both of those have α = C": s.bounded[3:5].all(),
        "watch its role change": passed == set(roles[:4]),
    }


@step("From soft to hard")
def _(s):
    hard = s.but(hard=True)
    return {
        "α = (1/2, 1/2, 1, 0)": hard.alpha,
        "as large as the largest α": near(c_path(s.X, s.y).hard_from, hard.alpha.max()),
        "until the line stops changing": not near(s.w, hard.w) and near(s.but(C=2).w, hard.w),
    }


@step("A zero gap is a proof")
def _(s):
    tries = [with_alpha(s.problem, s.alpha, row, a) for row in range(4) for a in (0, 0.3, 2)]
    best = max(attempt(s.problem, alpha).objective for alpha in tries)
    return {"P = 1": s.primal_objective, "no larger than": best <= s.primal_objective + 1e-12}


@step("How a solver gets there")
def _(s):
    return {"step by step": s.solution.run.iterations > 1, "The gap proves": s.gap < 1e-12}


# Cases that look like bugs


@step("b is not unique")
def _(s):
    freed = s.but(C=1)
    return {
        "every α equals C": s.bounded.all(),
        "from −1/2 to 1/2": s.b_range,
        "takes the midpoint": near(s.b, np.mean(s.b_range)),
        "Set C to 1. Both α come free, at 1/2": (freed.C, *np.unique(freed.alpha.round(9))),
        "only b = 0 is left": np.unique(np.round(freed.b_range, 9)),
    }


@step("A point with α = 0 moves the line")
def _(s):
    rest = s.delete(2)
    return {
        "A point with α = 0": s.alpha.min(),
        "Point 2 has α = 0": s.alpha[1],
        "−1/4 to 1/2": s.b_range,
        "the interval widens": np.ptp(rest.b_range) > np.ptp(s.b_range),
        "from 1/8 to 0": (s.b, rest.b),
        "while w stays": near(rest.w, s.w),
    }


@step("α is not unique")
def _(s):
    rest, other = s.delete(2), np.insert(s.delete(2).alpha, 1, 0)
    assert near(attempt(s.problem, other).objective, s.dual_objective) and not s.alpha_unique
    return {
        "four legs": s.support.sum(),
        "α = (1/2, 0, 1/2, 0)": other,
        "α = (1/4, 1/4, 1/4, 1/4)": s.alpha,
        "the same table": near(s.but(formulation="primal").alpha, s.but(method="smo").alpha),
        "the line stays": near([*rest.w, rest.b], [*s.w, s.b]),
        "the upper pair": (rest.X[rest.support, 1] > 0).all(),
    }


@step("There is no line: w = 0")
def _(s):
    return {
        "no line: w = 0": s.norm,
        "w = 0 and b = 1": (s.norm, s.b),
        "a line appears": s.drag(4, (2, 1.5)).norm > 0,
    }


@step("No line, and no favourite")
def _(s):
    tipped = s.click((0.1, -0.05))
    return {
        "Again w = 0": s.norm,
        "from −1 to 1": s.b_range,
        "The midpoint is b = 0": s.b,
        "its class wins everywhere": tipped.norm == 0 < tipped.b,
        "Every point has ξ = 1": np.unique(s.xi.round(9)),
    }


@step("The hulls touch")
def _(s):
    return {
        "The place (0, 0)": s.solution.witness.point,
        "The smallest gap is enough": s.drag(4, (-0.001, 0)).solution.status == "optimal",
    }


@step("Separable, yet misclassified")
def _(s):
    hard = s.but(hard=True)
    return {
        "A line could separate": hard.errors == 0,
        "point 5 is on the wrong side": np.flatnonzero(s.margins < 0).tolist() == [4],
        "at C = 1/2": s.C,
        "only from C* on": near(s.but(C=hard.alpha.max()).w, hard.w)
        and not near(s.but(C=0.99 * hard.alpha.max()).w, hard.w),
    }


@step("Nothing to solve yet")
def _(s):
    return {
        "nothing to separate": s.solution.status == "needs_both_classes",
        "only α = 0": with_alpha(s.problem, np.zeros(3), 0, 1.0).max(),
        "add a point of the class −1": -s.y[0],
    }


# Kernels


@step("No line can do XOR")
def _(s):
    return {
        "they cross at (0, 0)": s.solution.witness.point,
        "the sign of the product": near(s.y, -np.sign(s.X.prod(axis=1))),
        "the optimum is w = 0": s.but(hard=False).norm,
    }


@step("Change the coordinates")
def _(s):
    return {"the pair of axes": near(s.boundary(np.array([[0, 5], [0, -1], [2, 0], [-3, 0.0]])), 0)}


@step("Straight there, curved here")
def _(s):
    w = s.boundary.weights
    return {"an ellipse": (w * s.b < 0).all(), "the 44 points": len(s.y)}


@step("Lift a line onto a parabola")
def _(s):
    w = s.boundary.weights
    return {
        "two cuts": np.count_nonzero(np.diff(s.y[s.X[:, 0].argsort()])),
        "x² = 5/2": -s.b / w[1],
        "the band narrows": s.drag(3, (1.5, 0)).margin < s.margin,
    }


@step("The kernel trick")
def _(s):
    K = s.kernel.family.gram(s.X, s.X).round(9)
    return {
        "6 features": s.kernel.family.features(s.X).shape[1],
        "9 on the diagonal": np.unique(np.diag(K)),
        "1 elsewhere": np.unique(K[~np.eye(4, dtype=bool)]),
        "x' + 1)": s.kernel.coef0,
        "All the α start equal": near(s.alpha, s.alpha[0]),
    }


@step("Predict with the kernel too")
def _(s):
    return {"−x₁x₂": show_sum(polynomial_terms(s.solution.optimum))}


@step("The margin still limits the fit")
def _(s):
    higher = s.tuned(degree=6)
    sizes = [(c.kernel.degree, c.kernel.family.features(c.X).shape[1]) for c in (s, higher)]
    return {
        "Degree 4 means 15 features": sizes[0],
        "degree to 6, for 28 features": sizes[1],
        "the curve stays calm": s.regions() == 2,
        "rests on few points": s.support.mean() < 0.25,
        "still a simple loop": higher.regions() == 2,
    }


@step("A bump on every support vector")
def _(s):
    broad, design = s.tuned(gamma=0.01), np.column_stack([s.X, np.ones(len(s.y))])
    f = broad.boundary(s.X)
    bend = f - design @ np.linalg.lstsq(design, f)[0]
    return {"Set γ to 0.01": broad.kernel.gamma, "nearly straight": np.ptp(bend) < 0.05 * np.ptp(f)}


@step("Test on fresh points")
def _(s):
    return {
        "With γ = 1 it gets 2 of the 42": (s.kernel.gamma, s.errors, len(s.y)),
        "about 6%": s.test_percent,
    }


@step("A large γ overfits")
def _(s):
    lone = s.click((1.0, -0.8))
    return {
        "With γ = 50": s.kernel.gamma,
        "0 training errors": s.errors,
        "all 42 points": s.support.sum() * s.support.all(),
        "about 20%": s.test_percent,
        "an island of its own": s.boundary(lone.X)[-1] < 0 < lone.margins[-1] and lone.errors == 0,
    }


@step("Choose γ yourself")
def _(s):
    sharp, middle, broad = tried = [s.tuned(gamma=gamma) for gamma in (10, 1, 0.01)]
    return {
        "set γ to 10, 1 and 0.01": [case.kernel.gamma for case in tried],
        "Too small a γ": broad.test_percent > 2 * middle.test_percent,
        "too large a γ": s.test_percent > sharp.test_percent > middle.test_percent,
        "favours the largest γ": s.errors <= sharp.errors <= middle.errors <= broad.errors,
    }
