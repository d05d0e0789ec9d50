"""Code templates for the exported Python script that trains an SVM with scipy (scipy_script.py).

PRIMAL and DUAL are the textbook's QPs, each for one call of scipy. WORKING_SET_DUAL optimises a
few α at a time, and serves large problems and every other kind of SVM.
"""

HEADER_AND_POINTS = '''\
"""{title}, solved in the {formulation} by scipy. Made by MarginLab."""

import numpy as np
from scipy.optimize import {imports}

{remarks}points = np.array([  # {columns}
{points}])
X, n = points[:, :{d}], len(points)
{labels}
C = {C}
'''

EXTREME_C = "# With this C in these units scipy may stop short, so trust few digits.\n"

KERNEL = """

def kernel(A, B):
    {body}

"""
LINEAR_KERNEL = "kernel = np.inner  # the linear kernel, A @ B.T\n"
KERNEL_BODIES = {
    "poly": "return ({k.gamma} * A @ B.T + {k.coef0}) ** {k.degree}",
    "rbf": "return np.exp(-{k.gamma} * ((A[:, None] - B) ** 2).sum(axis=2))",
    "sigmoid": "return np.tanh({k.gamma} * A @ B.T + {k.coef0})",
    "custom": "dot, dist = A @ B.T, np.linalg.norm(A[:, None] - B, axis=2)\n"
    "    return 0 * dot + {formula}",
}

FEATURE_MAP = """

def phi(X):
    {variables} = X.T
    return np.column_stack([{phi}])

"""

FACTORISE_GRAM = """
# Any factor K = X X^T gives features in which the problem is linear.
values, vectors = np.linalg.eigh(kernel(X, X))
X = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-15 * values.max()]
"""

CENTRE_POINTS = """
# Moving the origin to the centre changes only b, and saves digits.
centre = X.mean(axis=0)
X = X - centre
"""

PRIMAL = """
# The primal: minimise 1/2 w.w + C sum(xi), subject to y (w.x + b) >= r - xi and xi >= 0.
# scipy needs numbers near 1, so its variables are u = [b, s*w, xi], with s the size of the data.
r, s, d = 1, np.sqrt((X**2).sum(axis=1).mean()) or 1.0, X.shape[1]
slacks = 0 if C == np.inf else n  # a hard margin has no xi
q = np.r_[0, np.ones(d), np.zeros(slacks)]
p = np.r_[0, np.zeros(d), np.full(slacks, C * s**2)]
G = np.c_[y, y[:, None] * X / s, np.eye(n, slacks)]
u, size = np.r_[0, np.zeros(d), np.ones(slacks)], p.max() or 1.0
for attempt in range(2):  # the second knows the size of the objective
    u = minimize(
        lambda u: ((q @ u**2 / 2 + p @ u) / size, (q * u + p) / size),
        u,
        jac=True,
        bounds=[(None, None)] * (1 + d) + [(0, None)] * slacks,
        constraints={"type": "ineq", "fun": lambda u: G @ u - r, "jac": lambda u: G},
        method="SLSQP",
        options={"ftol": 1e-16, "maxiter": 500},
    ).x
    size = q @ u**2 / 2 + p @ u or 1.0
w = u[1 : 1 + d] / s
score = X @ w
"""

HINGE_BIAS = """
# Given w, the hinge loss is least for any b between these two; they are usually equal.
positives = int((y > 0).sum())
b = np.sort(y * r - score)[positives - 1 : positives + 1].mean()
"""

TWO_CONSTRAINTS_PER_POINT = """
# Each point has two constraints: one with y = +1 for alpha, and one with y = -1 for alpha*.
X, t, y = np.r_[X, X], np.r_[t, t], np.repeat([1.0, -1.0], n)
"""

DUAL = """
# The dual: minimise 1/2 alpha.Q alpha - r.alpha, subject to y.alpha = 0 and 0 <= alpha <= C.
K = kernel(X, X)
Q, r = np.outer(y, y) * K, {r}
# scipy needs numbers near 1, so its variables are u = alpha / unit.
unit = min(C, 1 / (Q.diagonal().mean() or 1.0))
alpha = unit * minimize(
    lambda u: (unit * u @ Q @ u / 2 - r @ u, unit * Q @ u - r),
    np.zeros(len(y)),
    jac=True,
    bounds=Bounds(0, C / unit),
    constraints=LinearConstraint(y, 0, 0),
    method="SLSQP",
    options={{"ftol": 1e-16, "maxiter": 500}},
).x
score = K @ (alpha * y)
"""

WORKING_SET_DUAL = """
# The dual: minimise 1/2 alpha.Q alpha - r.alpha, where Q = y y^T * K + diag(ridge), subject to
# 0 <= alpha <= upper and, in each group of constraints, sum(y * alpha) = that group's total.
m = len(y)
r, ridge, upper = (np.broadcast_to(each, m) for each in ({r}, {ridge}, {upper}))
groups, totals = np.array([{groups}]), [{totals}]
alpha, score = np.zeros(m), np.zeros(m)  # score is w.Phi(x), which is f without b
unit = {unit}  # about the size of f
{start}for _ in range(200 + m):
    # The KKT conditions. Each constraint limits b from below, from above, or from both sides.
    limit = y * (r - ridge * alpha) - score
    at_least = np.where(groups & np.where(y > 0, alpha < upper, alpha > 0), limit, -np.inf)
    at_most = np.where(groups & np.where(y > 0, alpha > 0, alpha < upper), limit, np.inf)
    low, high = at_least.max(axis=1), at_most.min(axis=1)
    violation = {violation}
    if violation < 1e-8 * min(unit, np.ptp(score)) + 1e-11 * unit:
        break
    # Each round gives scipy only the worst violators and some free alpha, and holds the others.
    worst = np.argsort(np.r_[-at_least, at_most])[:, :10]
    S = np.union1d(worst, np.flatnonzero((0 < alpha) & (alpha < upper))[:30])
    K = kernel(X, X[S])
    Q = np.outer(y[S], y[S]) * K[S] + np.diag(ridge[S])
    # scipy needs numbers near 1, so its variables are u = (the change in alpha) / step.
    step = min(upper.min(), violation / (Q.diagonal().mean() or 1.0))
    b = {shift}
    Q, p = Q * step / violation, y[S] * (b - limit[S]) / violation
    least, most = -alpha[S] / step, (upper - alpha)[S] / step
    u = minimize(
        lambda u: (u @ Q @ u / 2 + p @ u, Q @ u + p),
        np.zeros(len(S)),
        jac=True,
        bounds=Bounds(least, most.clip(max=1e12)),
{equalities}        method="SLSQP",
        options={{"ftol": 1e-16, "maxiter": 500}},
    ).x
    score += K @ (step * u * y[S])
    alpha[S] = np.select([u < least + 1e-9, u > most - 1e-9], [0, upper[S]], alpha[S] + step * u)
    if alpha.max() * K.max() > 1e15 * unit:  # no digits are left
        break
"""

FEASIBLE_START = """\
for group, total in zip(groups, totals):  # a start that meets the equalities
    alpha[group] = (abs(total) - np.cumsum(upper[group]) + upper[group]).clip(0, upper[group])
for S in np.flatnonzero(alpha)[:, None]:
    score += kernel(X, X[S]) @ (alpha * y)[S]
"""

BIAS_GUESS = "np.minimum(low, high).clip(limit.min()) @ groups[:, S]  # a guess, to keep p small"
EQUALITIES = "        constraints=LinearConstraint((groups * y)[:, S], 0, 0),\n"

GROUP_BIASES = """
# b may be anywhere from low to high. Take the middle or, if one end is infinite, the other.
biases = np.where(np.isinf(low), high, low) / 2 + np.where(np.isinf(high), low, high) / 2
"""
BIAS_BY_EQUALITY_COUNT = (  # for no equality, one and two
    "b = 0\n",
    GROUP_BIASES + "b = biases[0]\n",
    GROUP_BIASES + "b, rho = biases.mean(), (biases[1] - biases[0]) / 2  # they are b -/+ rho\n",
)
DIVIDE_BY_RHO = "alpha, score, b = alpha / rho, score / rho, b / rho  # so the margin is f = 1\n"

CHECK_MARGIN = """\
if not (y * f).min() > 0.99:
    raise SystemExit("scipy found no hard margin. Are the classes separable?")
"""

PRINT_W = """\
w[abs(w) * abs(X).max(axis=0) < 1e-7 * abs(score).max()] = 0  # less is scipy's rounding
print(f"w = ({', '.join(f'{each:.8g}' for each in w)})")
"""
PRINT_B = 'print(f"b = {b if abs(b) > 1e-7 * abs(f).max() else 0:.8g}")\n'
PRINT_ALPHA = """\
for row in np.flatnonzero(alpha > 1e-6 * alpha.max())[:20]:  # the first support vectors
    print(f"{'alpha' if row < n else 'alpha*'} of point {row % n + 1}: {alpha[row]:.6g}")
"""

COMPARISON = """
# scipy can stop short and call it success, so compare with the answer that MarginLab certified.
certified = points[:, -1]
if np.allclose(f, certified, rtol=1e-3, atol=1e-3 * min({unit}, abs(certified).max() or 1)):
    print("At every point, f agrees with the certified result to three digits.")
else:
    off = abs(f - certified).max()
    print(f"WARNING: this differs from the certified result, by up to {{off:.3g}} in f.")
    print("Certified: {certified}.")
"""
NO_COMPARISON = 'print("WARNING: this script carries no certified result to compare with.")\n'
