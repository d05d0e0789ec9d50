"""A short standalone script that sets up the scene's own QP with scipy, to take home."""

import ast
import re
from dataclasses import astuple

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import spelled
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.scene import Names, Scene
from marginlab.solver.solution import Optimum

from .cells import tidy
from .choosing import is_lopsided

WHOLE = 200
"""Up to this many points, the script hands scipy the QP in one piece."""

_POINTS = '''\
"""A {margin}-margin support vector machine, solved in the {formulation}. Made by MarginLab."""

import numpy as np
from scipy.optimize import minimize

{remarks}points = np.array([  # x1, x2, y{fourth}
{points}])
X, y = points[:, :2], points[:, 2]
n = len(y)
C = {C}
'''

_EXTREME = "# With this C in these units scipy may stop short, so trust few digits of the answer.\n"

_GRAM = {
    "poly": "({k.gamma} * A @ B.T + {k.coef0}) ** {k.degree}",
    "rbf": "np.exp(-{k.gamma} * ((A[:, None] - B) ** 2).sum(axis=2))",
}

_KERNEL = """

def kernel(A, B):
    return {gram}

"""

_TRANSFORM = """
x1, x2 = X.T
X = np.column_stack([{z1}, {z2}])  # the transform Phi
"""

_FACTOR = """
# Any factor K = X X^T gives features in which the problem is linear.
values, vectors = np.linalg.eigh(kernel(X, X))
X = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-15 * values.max()]
"""

_CENTRE = """
# Moving the origin to the centre changes only b, and saves digits.
centre = X.mean(axis=0)
X = X - centre
"""

_PRIMAL = """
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

_DUAL = """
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

_DUAL_IN_ROUNDS = """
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

_BIAS = """
# Given w, the hinge loss is least for any b between these two; they are usually equal.
positives = int((y > 0).sum())
b = np.sort(y - score)[positives - 1 : positives + 1].mean()
f = score + b
"""

_CHECK_MARGIN = """\
if not (y * f).min() > 0.99:
    raise SystemExit("scipy found no hard margin. Are the classes separable?")
"""

_SHOW_W = """\
w[abs(w) * abs(X).max(axis=0) < 1e-7 * abs(score).max()] = 0  # less is scipy's rounding
print(f"w = ({w[0]:.8g}, {w[1]:.8g})")
"""
_SHOW_B = 'print(f"b = {b if abs(b) > 1e-7 * abs(f).max() else 0:.8g}")\n'
_SHOW_ALPHA = """\
for row in np.flatnonzero(alpha > 1e-6 * alpha.max())[:20]:  # the first support vectors
    print(f"alpha of point {row + 1}: {alpha[row]:.6g}")
"""

_COMPARE = """
# scipy can stop short and call it success, so compare with the answer that MarginLab certified.
certified = points[:, 3]
if np.allclose(f, certified, rtol=1e-3, atol=1e-3 * min(1, abs(certified).max() or 1)):
    print("At every point, f agrees with the certified result to three digits.")
else:
    off, errors = abs(f - certified).max(), (y * f <= 0).sum()
    print(f"WARNING: this differs from the certified result, by up to {{off:.3g}} in f.")
    print(f"Errors here: {{errors}}. Certified: {certified}.")
"""
_UNCHECKED = 'print("WARNING: this script carries no certified result to compare with.")\n'

_NUMPY_NAMES = {"x": "x1", "x1": "x1", "x2": "x2", "ln": "np.log"}


def python_script(scene: Scene, optimum: Optimum | None) -> str:
    kernel, n = scene.model.kernel, len(scene.data)
    if abs(scene.training.y.sum()) == n:
        raise InputError("A script needs points of both classes.")
    if kernel.name not in ("linear", "transform", *_GRAM):
        raise InputError(f"A script cannot be written for the {kernel.name} kernel.")
    primal = scene.model.formulation == "primal" and n <= WHOLE
    gram = _GRAM.get(kernel.name)
    centred = primal or not gram

    parts = [_points(scene, optimum, "primal" if primal else "dual")]
    if gram:
        parts += [_KERNEL.format(gram=gram.format(k=kernel)), _FACTOR * primal]
    elif kernel.name == "transform":
        parts.append(_TRANSFORM.format(z1=_numpy(kernel.z1), z2=_numpy(kernel.z2)))
    parts.append(_CENTRE * centred)
    if primal:
        parts.append(_primal(scene.model.hard))
    elif n <= WHOLE and not is_lopsided(scene):
        parts.append(_DUAL.format(K="kernel(X, X)" if gram else "X @ X.T"))
    else:
        parts.append(_DUAL_IN_ROUNDS.format(K="kernel(X, X[S])" if gram else "X @ X[S].T"))
    if centred and not primal:
        parts.append("w = (alpha * y) @ X\n")
    parts += [
        _BIAS,
        _CHECK_MARGIN * (scene.model.hard and not optimum),
        "b -= w @ centre\n" * centred,
    ]
    parts += ["\n", _SHOW_W * (not gram), _SHOW_B, _SHOW_ALPHA * (not primal)]
    return "".join([*parts, _comparison(optimum) if optimum else _UNCHECKED])


def _comparison(optimum: Optimum) -> str:
    certified = f"{counted(optimum.errors, 'error')}, b = {optimum.b + 0.0:.8g}"
    if optimum.w is not None:
        certified += ", w = ({:.8g}, {:.8g})".format(*optimum.w + 0.0)
    return _COMPARE.format(certified=certified)


def _points(scene: Scene, optimum: Optimum | None, formulation: str) -> str:
    names = zip(
        ("x1", "x2", "y = +1", "y = -1"), astuple(scene.names), astuple(Names()), strict=True
    )
    # repr leaves nothing in a name that could end the comment.
    remarks = "".join(f"# {key}: {tidy(name)!r}\n" for key, name, plain in names if name != plain)
    if (
        not scene.model.hard
        and not 1e-6 < scene.model.C * scene.training.X.var(axis=0).sum() < 1e10
    ):
        remarks += _EXTREME
    rows = [
        f"{x1!r}, {x2!r}, {y:+.0f}"
        for x1, x2, y in np.c_[scene.training.X, scene.training.y].tolist()
    ]
    if optimum:
        certified = (scene.training.y * optimum.margins + 0.0).tolist()
        rows = [f"{row}, {f:.8g}" for row, f in zip(rows, certified, strict=True)]
    return _POINTS.format(
        margin="hard" if scene.model.hard else "soft",
        formulation=formulation,
        remarks=remarks,
        fourth=", and the certified f(x)" if optimum else "",
        points="".join(f"    [{row}],\n" for row in rows),
        C="np.inf" if scene.model.hard else repr(scene.model.C),
    )


def _primal(hard: bool) -> str:
    if hard:
        return _PRIMAL.format(objective="1/2 w.w, with y (w.x + b) >= 1", xi="", slacks="0")
    objective = "1/2 w.w + C sum(xi), with y (w.x + b) >= 1 - xi and xi >= 0"
    return _PRIMAL.format(objective=objective, xi=", xi", slacks="n")


def _numpy(formula: str) -> str:
    """A formula as code. Its kernel has already checked that it is only arithmetic."""
    code = ast.unparse(ast.parse(spelled(formula), mode="eval"))
    code = re.sub(r"\b[a-z]\w*", lambda name: _NUMPY_NAMES.get(name[0], f"np.{name[0]}"), code)
    return code if re.search(r"\bx", code) else f"np.full(n, {code})"
