"""What is true of a scene, found with Clarabel, LIBSVM and none of the product's numerics."""

from functools import cached_property
from itertools import product

import numpy as np
from scipy.optimize import linprog, minimize_scalar
from sklearn import svm
from sklearn.calibration import _sigmoid_calibration
from sklearn.metrics import roc_auc_score

from marginlab.solver.learning.splits import stratified_folds
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import with_fresh_test_points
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
            height = _HEIGHTS[kernel.phi_formulas[2]]
            return A @ B.T + np.outer(height(A), height(B))
        return {
            "linear": A @ B.T,
            "poly": (kernel.gamma * A @ B.T + kernel.coef0) ** kernel.degree,
            "rbf": np.exp(-kernel.gamma * squares),
            "custom": squares,
        }[kernel.name]

    @cached_property
    def separable(self):
        return separable(self.X if self.kernel.is_linear else self.K(self.X, self.X), self.y)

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
        assert self.kernel.is_linear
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

    def dichotomies(self, rho):
        def reaches(y):
            line = Truth(self.scene.but(hard=True, kernel=type(self.kernel)()), self.X, y)
            return abs(y.sum()) == self.N or (line.separable and 1 / line.norm >= rho - CLOSE)

        return sum(reaches(np.array(y)) for y in product((-1.0, 1.0), repeat=self.N))

    @property
    def fresh_error(self):
        """On a sample of its own, so it agrees only to a few points in a hundred."""
        fresh = with_fresh_test_points(self.scene.data, 8000, stream=7)
        X, y = fresh.X[self.N :], 2.0 * fresh.labels[self.N :] - 1
        return np.mean(y * self.f(X) <= 0)

    def held_out_f(self, folds):
        f = np.empty(self.N)
        for out in (folds == fold for fold in np.unique(folds)):
            f[out] = Truth(self.scene, self.X[~out], self.y[~out]).f(self.X[out])
        return f

    @property
    def fold_errors(self):
        return (self.y * self.held_out_f(stratified_folds(self.scene.data.labels, 10)) <= 0).sum()

    @property
    def platt(self):
        f = self.held_out_f(stratified_folds((self.y > 0).astype(np.int32), 5))
        return tuple(_sigmoid_calibration(f, self.y))

    @property
    def test_auc(self):
        data, rows = self.scene.data, self.scene.data.rows_for(Use.TEST)
        return len(rows), roc_auc_score(data.labels[rows], self.f(data.X[rows]))

    @property
    def radius(self):
        return np.sqrt(self.K(self.X, self.X).diagonal().max())

    def after(self, steps):
        """w and b after so many steps of the scene's algorithm, from the lesson's formulas."""
        settings, X, y, C = self.scene.display.algorithm, self.X, self.y, self.C
        w, b, rate, n = np.zeros(2), 0.0, settings.rate, -1
        for t in range(1, steps + 1):
            m, n = y * (X @ w + b), (n + 1) % self.N
            if settings.name == "perceptron":
                n = next(k % self.N for k in range(n, n + self.N) if m[k % self.N] <= 0)
                w, b = w + rate * y[n] * X[n], b + rate * y[n]
            elif settings.name == "subgradient":
                w, b = w - rate * (w - C * y[m < 1] @ X[m < 1]), b + rate * C * y[m < 1].sum()
            else:
                pegasos = settings.name == "pegasos"
                shrink, gain = (1 / t, C * self.N / t) if pegasos else (rate / self.N, rate * C)
                gain = gain if m[n] < 1 - 1e-12 else 0
                w, b = (1 - shrink) * w + gain * y[n] * X[n], b + gain * y[n]
        return w, b

    def objective_after(self, steps):
        w, b = self.after(steps)
        return w @ w / 2 + self.C * np.maximum(0, 1 - self.y * (self.X @ w + b)).sum()

    def dual_at(self, alpha):
        return alpha.sum() - (alpha * self.y) @ self.K(self.X, self.X) @ (alpha * self.y) / 2

    def smo(self, *pairs):
        """α after D is maximised numerically along each pair of rows in turn, with no clipping."""
        alpha, eye = np.zeros(self.N), np.eye(self.N)
        for i, j in pairs:
            along = eye[j] - self.y[i] * self.y[j] * eye[i]
            alpha = (
                alpha
                + along
                * minimize_scalar(
                    lambda size, start, way: -self.dual_at(start + size * way), args=(alpha, along)
                ).x
            )
        return alpha

    @cached_property
    def libsvm(self):
        """For the kinds other than C-SVC."""
        return LibsvmTruth(self.model, self.K(self.X, self.X), self.y)


class LibsvmTruth:
    """`coefficients` are α·y, or α − α*. `excess` is positive at each point that has slack."""

    def __init__(self, model, K, y):
        kind, settings = {
            "epsilon-svr": (svm.SVR, {"C": model.C, "epsilon": model.epsilon}),
            "nu-svr": (svm.NuSVR, {"C": model.C, "nu": model.nu}),
            "nu-svc": (svm.NuSVC, {"nu": model.nu}),
            "one-class": (svm.OneClassSVM, {"nu": model.nu}),
        }[model.type]
        fitted = kind(kernel="precomputed", tol=1e-9, **settings).fit(K, y)
        self.coefficients = np.zeros(len(K))
        self.coefficients[fitted.support_] = fitted.dual_coef_[0]
        self.f = K @ self.coefficients + fitted.intercept_[0]
        self.support_vectors = np.count_nonzero(abs(self.coefficients) > CLOSE)
        if model.type.endswith("svr"):
            self.epsilon = model.epsilon
            if model.type == "nu-svr":  # the support vector nearest to f is on the tube's edge
                self.epsilon = abs(y - self.f)[fitted.support_].min()
            self.excess = abs(y - self.f) - self.epsilon
        else:
            self.excess = 1 - y * self.f if model.type == "nu-svc" else -self.f
        self.margin_errors = np.count_nonzero(self.excess > 10 * CLOSE)
