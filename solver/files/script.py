"""A short standalone script that sets up the scene's own QP with scipy, to take home."""

from dataclasses import astuple

from ..errors import InputError
from ..scene import Names, Scene
from .cells import tidy

_POINTS = '''"""A {margin}-margin support vector machine, solved in the {formulation}. Made by MarginLab.

Needs numpy and scipy. The QP is handed over whole, which suits up to a few hundred points.
"""

import numpy as np
from scipy.optimize import minimize

{names}points = np.array([  # x1, x2, y
{points}])
X, y = points[:, :2], points[:, 2]
n = len(y)
C = {C}
'''

_FEATURES = """
# The optimiser needs numbers near 1. Centring the points and dividing both axes by one s
# poses the same problem, with C*s^2 for C, s*w for w and s^2*alpha for alpha.
centred = {X} - {X}.mean(axis=0)
s = np.sqrt((centred**2).sum(axis=1).mean()) or 1.0
Z, c = centred / s, C * s**2
"""

_FACTOR = """
# The kernel. Any factor K = Phi Phi^T gives coordinates in which the problem is linear.
K = {K}
values, vectors = np.linalg.eigh(K)
keep = values > 1e-15 * values.max()
Phi = vectors[:, keep] * np.sqrt(values[keep])
"""

_GRAM = {
    "poly": "({k.gamma!r} * X @ X.T + {k.coef0!r}) ** {k.degree}",
    "rbf": "np.exp(-{k.gamma!r} * ((X[:, None] - X) ** 2).sum(axis=2))",
}

_DUAL = """
# Dual: maximise sum(alpha) - 1/2 alpha^T Q alpha, with y.alpha = 0 and 0 <= alpha <= C.
A = y[:, None] * Z
Q = A @ A.T
result = minimize(
    lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
    np.zeros(n),
    jac=True,
    bounds=[(0, c)] * n,
    constraints={"type": "eq", "fun": lambda a: y @ a, "jac": lambda a: y},
    method="SLSQP",
    options={"ftol": 1e-16, "maxiter": 5000},
)
alpha = result.x
"""


def python_script(scene: Scene) -> str:
    raise InputError("unfinished")
