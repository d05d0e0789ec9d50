"""Kernels."""

import numpy as np

from marginlab.solver.basics.numbers import show_sum
from marginlab.solver.study.polynomial import polynomial_terms

from .case import near, step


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
