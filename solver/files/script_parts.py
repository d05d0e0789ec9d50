"""The pieces that a take-home script is put together from."""

POINTS = '''\
"""A {margin}-margin support vector machine, solved in the {formulation}. Made by MarginLab."""

import numpy as np
from scipy.optimize import minimize

{remarks}points = np.array([  # {features}, y{fourth}
{points}])
X, y = points[:, :{d}], points[:, {d}]
n = len(y)
C = {C}
'''

EXTREME = "# With this C in these units scipy may stop short, so trust few digits of the answer.\n"

GRAM = {
    "poly": "({k.gamma} * A @ B.T + {k.coef0}) ** {k.degree}",
    "rbf": "np.exp(-{k.gamma} * ((A[:, None] - B) ** 2).sum(axis=2))",
    "sigmoid": "np.tanh({k.gamma} * A @ B.T + {k.coef0})",
    "custom": "{formula}",
}

KERNEL = """

def kernel(A, B):
{pairs}    return {gram}

"""

PAIRS = "    dot, dist = A @ B.T, np.linalg.norm(A[:, None] - B, axis=2)\n"

TRANSFORM = """
{variables} = X.T
X = np.column_stack([{phi}])  # the transform Phi
"""

FEATURE_MAP = """

def phi(X):
    {variables} = X.T
    return np.column_stack([{phi}])

"""

FACTOR = """
# Any factor K = X X^T gives features in which the problem is linear.
values, vectors = np.linalg.eigh(kernel(X, X))
X = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-15 * values.max()]
"""

CENTRE = """
# Moving the origin to the centre changes only b, and saves digits.
centre = X.mean(axis=0)
X = X - centre
"""

PRIMAL = """
# The primal: minimise {objective}.
# scipy needs numbers near 1, so its variables are u = [b, s*w{xi}], with s the size of the data.
s = np.sqrt((X**2).sum(axis=1).mean()) or 1.0
d, slacks = X.shape[1], {slacks}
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
        constraints={{"type": "ineq", "fun": lambda u: G @ u - 1, "jac": lambda u: G}},
        method="SLSQP",
        options={{"ftol": 1e-16, "maxiter": 500}},
    ).x
    size = q @ u**2 / 2 + p @ u or 1.0
w = u[1 : 1 + d] / s
score = X @ w
"""

DUAL = """
# The dual: minimise 1/2 alpha.Q alpha - sum(alpha), with y.alpha = 0 and 0 <= alpha <= C.
# scipy needs numbers near 1, so its variables are u = alpha / unit.
K = {K}
Q = np.outer(y, y) * K
unit = min(C, 1 / (K.diagonal().mean() or 1.0))
alpha = unit * minimize(
    lambda u: (unit * u @ Q @ u / 2 - u.sum(), unit * Q @ u - 1),
    np.zeros(n),
    jac=True,
    bounds=[(0, C / unit)] * n,
    constraints={{"type": "eq", "fun": lambda u: y @ u, "jac": lambda u: y}},
    method="SLSQP",
    options={{"ftol": 1e-16, "maxiter": 1000}},
).x
score = K @ (alpha * y)
"""

DUAL_IN_ROUNDS = """
# The dual: minimise 1/2 alpha.Q alpha - sum(alpha), with y.alpha = 0 and 0 <= alpha <= C.
# In one piece it is too much for scipy, so each round solves it for a few alpha and holds the rest.
alpha, score = np.zeros(n), np.zeros(n)
for _ in range(200 + n):
    t = y - score  # the b that would put each point on its margin
    at_least = np.where(np.where(y > 0, alpha < C, alpha > 0), t, -np.inf)
    at_most = np.where(np.where(y > 0, alpha > 0, alpha < C), t, np.inf)
    error = at_least.max() - at_most.min()
    if error < 1e-8 * min(1, np.ptp(score)) + 1e-11:
        break
    free = np.flatnonzero((0 < alpha) & (alpha < C))
    S = np.unique(np.r_[np.argsort(-at_least)[:10], np.argsort(at_most)[:10], free[:30]])
    K = {K}
    # scipy needs numbers near 1, so its variables are u = (the change in alpha) / unit.
    unit = min(C, error / (K[S].diagonal().mean() or 1.0))
    Q, p = np.outer(y[S], y[S]) * K[S] * unit / error, y[S] * (at_most.min() - t[S]) / error
    low, high = -alpha[S] / unit, (C - alpha[S]) / unit
    u = minimize(
        lambda u: (u @ Q @ u / 2 + p @ u, Q @ u + p),
        np.zeros(len(S)),
        jac=True,
        bounds=np.c_[low, high.clip(max=1e12)],
        constraints={{"type": "eq", "fun": lambda u: y[S] @ u, "jac": lambda u: y[S]}},
        method="SLSQP",
        options={{"ftol": 1e-16, "maxiter": 200}},
    ).x
    score += K @ (unit * u * y[S])
    alpha[S] = np.select([u < low + 1e-9, u > high - 1e-9], [0, C], alpha[S] + unit * u)
    if alpha.max() * K.max() > 1e15:  # no digits are left
        break
"""

VARIANT = """
# The dual: minimise 1/2 alpha.Q alpha - sum(alpha). Each point has a C of its own.
C = C * np.where(y > 0, {positive!r}, {negative!r})
K = {K}
Q, upper = np.outer(y, y) * K{diagonal}
# scipy needs numbers near 1, so its variables are u = alpha / unit.
unit = min(upper.min(), 1 / (Q.diagonal().mean() or 1.0))
alpha = unit * minimize(
    lambda u: (unit * u @ Q @ u / 2 - u.sum(), unit * Q @ u - 1),
    np.zeros(n),
    jac=True,
    bounds=np.c_[np.zeros(n), upper / unit],
{equality}    method="SLSQP",
    options={{"ftol": 1e-16, "maxiter": 1000}},
).x
score = K @ (alpha * y)
"""

EQUALITY = '    constraints={"type": "eq", "fun": lambda u: y @ u, "jac": lambda u: y},\n'

VARIANT_BIAS = """
# The b that would put each point on its margin. Those whose alpha can move limit it.
t = y * (1{slack}) - score
rises, falls = alpha < upper * (1 - 1e-7), alpha > 1e-7 * alpha.max()
b = (t[np.where(y > 0, rises, falls)].max() + t[np.where(y > 0, falls, rises)].min()) / 2
f = score + b
"""

NO_BIAS = "b, f = 0, score  # without a bias, y.alpha is free\n"

BIAS = """
# Given w, the hinge loss is least for any b between these two; they are usually equal.
positives = int((y > 0).sum())
b = np.sort(y - score)[positives - 1 : positives + 1].mean()
f = score + b
"""

CHECK_MARGIN = """\
if not (y * f).min() > 0.99:
    raise SystemExit("scipy found no hard margin. Are the classes separable?")
"""

SHOW_W = """\
w[abs(w) * abs(X).max(axis=0) < 1e-7 * abs(score).max()] = 0  # less is scipy's rounding
print(f"w = ({', '.join(f'{each:.8g}' for each in w)})")
"""
SHOW_B = 'print(f"b = {b if abs(b) > 1e-7 * abs(f).max() else 0:.8g}")\n'
SHOW_ALPHA = """\
for row in np.flatnonzero(alpha > 1e-6 * alpha.max())[:20]:  # the first support vectors
    print(f"alpha of point {row + 1}: {alpha[row]:.6g}")
"""

COMPARE = """
# scipy can stop short and call it success, so compare with the answer that MarginLab certified.
certified = points[:, -1]
if np.allclose(f, certified, rtol=1e-3, atol=1e-3 * min(1, abs(certified).max() or 1)):
    print("At every point, f agrees with the certified result to three digits.")
else:
    off, errors = abs(f - certified).max(), (y * f <= 0).sum()
    print(f"WARNING: this differs from the certified result, by up to {{off:.3g}} in f.")
    print(f"Errors here: {{errors}}. Certified: {certified}.")
"""
UNCHECKED = 'print("WARNING: this script carries no certified result to compare with.")\n'
