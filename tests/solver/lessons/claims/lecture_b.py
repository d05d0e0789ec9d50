"""Lecture B."""

import numpy as np

from marginlab.solver.solution import Role
from marginlab.solver.study.duality import both_routes, explain
from marginlab.solver.study.geometry import forces, slack_segments
from marginlab.solver.study.path import c_path
from marginlab.solver.study.weak_duality import attempt, with_alpha

from .case import near, step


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
