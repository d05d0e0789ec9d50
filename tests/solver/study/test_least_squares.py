import numpy as np
from scipy.optimize import minimize

from marginlab.solver import Kernel, Problem
from marginlab.solver.study.loss import LeastSquares


def test_with_a_kernel_it_minimises_the_regularised_squared_loss():
    rng = np.random.default_rng(0)
    X, t, kernel = rng.normal(size=(9, 1)), rng.normal(size=9), Kernel("poly", degree=3)
    Z = kernel.family.feature_map(X)

    def objective(u):
        return u[1:] @ u[1:] / 2 + 2 * np.sum((t - Z @ u[1:] - u[0]) ** 2)

    u = minimize(objective, np.zeros(1 + Z.shape[1]), tol=1e-12).x
    fit = LeastSquares(Problem(X, t, 2, kernel, type="epsilon-svr"))
    assert np.allclose(fit.f, Z @ u[1:] + u[0], atol=1e-5)
