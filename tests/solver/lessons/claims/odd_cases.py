"""Cases that look like bugs."""

import numpy as np

from marginlab.solver.study.weak_duality import attempt, with_alpha

from .case import near, step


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
