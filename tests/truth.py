"""What is true of a scene in the plane, found with Clarabel and none of the product's numerics."""

from functools import cached_property
from itertools import product

import numpy as np
from scipy.optimize import linprog

from marginlab.solver.learning.splits import stratified_folds
from marginlab.solver.scene.examples import fresh_rows
from tests.judge import clarabel_qp

CLOSE = 1e-5
_HEIGHTS = {"x1*x2": lambda X: X.prod(axis=1), "x1^2 + x2^2": lambda X: (X**2).sum(axis=1)}


def separable(Z, y):
    rows = -y[:, None] * np.column_stack([Z, np.ones(len(y))])
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(y)), bounds=(None, None)).success


class Truth:
    def __init__(self, scene, X=None, y=None):
        """With X and y in place of the scene's own points."""
        self.scene, self.model, self.kernel = scene, scene.model, scene.model.kernel
        self.X, self.y = (scene.training.X, scene.training.y) if X is None else (X, y)
        self.N, self.C = len(self.y), np.inf if self.model.hard else self.model.C

    def K(self, A, B):
        kernel, squares = self.kernel, ((A[:, None] - B[None]) ** 2).sum(axis=2)
        if kernel.name == "transform":
            height = _HEIGHTS[kernel.coordinates[2]]
            return A @ B.T + np.outer(height(A), height(B))
        return {
            "linear": A @ B.T,
            "poly": (kernel.gamma * A @ B.T + kernel.coef0) ** kernel.degree,
            "rbf": np.exp(-kernel.gamma * squares),
            "custom": squares,
        }[kernel.name]

    @cached_property
    def separable(self):
        return separable(self.X if self.kernel.linear else self.K(self.X, self.X), self.y)

    @cached_property
    def bounds(self):
        sizes = np.array([(self.y == each).sum() for each in self.y])
        return self.C * (self.N / (2 * sizes) if self.model.balanced else np.ones(self.N))

    @cached_property
    def alpha(self):
        assert np.inf > self.C or self.separable, "There is no optimum to speak of."
        Q, eye = self.K(self.X, self.X) * np.outer(self.y, self.y), np.eye(self.N)

        def solved_in(unit):
            rows = np.vstack([-eye, eye * unit / self.bounds])
            box = rows, np.repeat([0.0, 1.0], self.N)
            return unit * clarabel_qp(np.triu(Q * unit), -np.ones(self.N), (self.y[None], [0]), box)

        return solved_in(min(1, solved_in(1).max()))  # a tiny α would drown in the tolerance

    @cached_property
    def support(self):
        return self.alpha > CLOSE * self.alpha.max()

    @cached_property
    def b_range(self):
        votes = self.y - self.K(self.X, self.X) @ (self.alpha * self.y)
        may_grow, positive = self.alpha < (1 - CLOSE) * self.bounds, self.y > 0
        lows = votes[np.where(positive, may_grow, self.support)]
        return lows.max(), votes[np.where(positive, self.support, may_grow)].min()

    @property
    def b(self):
        return np.mean(self.b_range)

    def f(self, X):
        return self.K(X, self.X) @ (self.alpha * self.y) + self.b

    @property
    def w(self):
        assert self.kernel.linear
        return (self.alpha * self.y) @ self.X

    @property
    def norm(self):
        signed = self.alpha * self.y
        return np.sqrt(max(signed @ self.K(self.X, self.X) @ signed, 0))

    @property
    def m(self):
        return self.y * self.f(self.X)

    @property
    def xi(self):
        return np.maximum(0, 1 - self.m)

    @property
    def errors(self):
        return (self.m <= CLOSE).sum()

    @property
    def P(self):
        return self.norm**2 / 2 + (self.bounds @ self.xi if np.inf > self.C else 0)

    @property
    def D(self):
        return self.alpha.sum() - self.norm**2 / 2

    def but(self, **changes):
        return Truth(self.scene.but(**changes))

    def without(self, row):
        return Truth(self.scene, np.delete(self.X, row, 0), np.delete(self.y, row))

    @property
    def own_m(self):
        *w, b = self.scene.display.own_line
        return self.y * (self.X @ w + b)

    @property
    def own_margin(self):
        return self.own_m.min() / np.hypot(*self.scene.display.own_line[:2])

    def labellings(self, rho):
        def reaches(y):
            line = Truth(self.scene.but(hard=True, kernel=type(self.kernel)()), self.X, y)
            return abs(y.sum()) == self.N or (line.separable and 1 / line.norm >= rho - CLOSE)

        return sum(reaches(np.array(y)) for y in product((-1.0, 1.0), repeat=self.N))

    @property
    def fresh_error(self):
        """On a sample of its own, so it agrees only to a few points in a hundred."""
        fresh = fresh_rows(self.scene.data, 8000, stream=7)
        X, y = fresh.X[self.N :], 2.0 * fresh.labels[self.N :] - 1
        return np.mean(y * self.f(X) <= 0)

    @property
    def fold_errors(self):
        folds, errors = stratified_folds(self.scene.data.labels, 10), 0
        for out in (folds == fold for fold in np.unique(folds)):
            f = Truth(self.scene, self.X[~out], self.y[~out]).f(self.X[out])
            errors += (self.y[out] * f <= 0).sum()
        return errors
