"""What "optimal" means, written out apart from the product's own certificate."""

from fractions import Fraction

import clarabel
import mpmath
import numpy as np
from scipy import sparse

WIDE = np.longdouble
EPS = np.finfo(float).eps


def assert_optimal(X, y, C, solution):
    assert solution.status == "optimal"
    X, w, alpha = X.astype(WIDE), solution.w.astype(WIDE), solution.alpha.astype(WIDE)
    centred = X - X.mean(axis=0)
    m = y * (X @ w + solution.b)
    rounding = 8 * EPS * (np.abs(X) @ np.abs(w) + abs(solution.b))
    tol = 1e-7 * min(1, np.abs(centred @ w).max()) + rounding
    C = np.inf if C is None else C
    assert ((alpha >= 0) & (alpha <= C)).all()
    assert (alpha[m > 1 + tol] == 0).all()
    assert (alpha[m < 1 - tol] == C).all()
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    allowed = 1e-7 * np.abs(w).max() + 1e-12 * (alpha @ np.abs(centred)).max()
    assert np.abs(w - (alpha * y) @ centred).max() <= allowed
    assert (np.abs(solution.xi - np.maximum(0, 1 - m)) <= tol + EPS * solution.xi).all()


def assert_hulls_meet(X, y, solution):
    assert solution.status == "not_separable"
    rows, weights = solution.hull_overlap.rows, solution.hull_overlap.weights
    assert (weights >= 0).all()
    radius = np.linalg.norm(X - X.mean(axis=0), axis=1).max()
    for label in (1, -1):
        mine = y[rows] == label
        assert abs(weights[mine].sum() - 1) < 1e-12
        miss = np.linalg.norm(weights[mine] @ X[rows[mine]] - solution.hull_overlap.point)
        assert miss <= 2e-10 * radius + 8 * EPS * np.abs(X).max()


def assert_right(X, y, C, solution):
    """Either verdict carries its own proof, so no reference answer is needed."""
    if solution.status == "not_separable":
        assert C is None
        assert_hulls_meet(X, y, solution)
    else:
        assert_optimal(X, y, C, solution)


def assert_same_table(one, other, tolerance=1e-8):
    assert one.status == other.status
    if one.optimum:
        a, b = one.optimum, other.optimum
        assert np.abs(a.alpha - b.alpha).max() <= tolerance * a.alpha.max()
        assert np.allclose(a.margins, b.margins, rtol=tolerance, atol=tolerance)
        assert np.allclose(a.b_range, b.b_range, rtol=tolerance, atol=tolerance)
        assert (a.roles == b.roles).all()
        assert a.alpha_unique == b.alpha_unique


def exactly(value):
    fraction = Fraction(float(value)).limit_denominator(10**6)
    assert abs(fraction - Fraction(float(value))) <= 1e-11 * max(1, abs(value))
    return fraction


def assert_exactly_optimal(X, y, C, solution):
    """The answer is a set of small fractions that meets the KKT conditions with no tolerance."""
    points, labels = [[int(v) for v in row] for row in X], [int(v) for v in y]
    w, b = [exactly(v) for v in solution.w], exactly(solution.b)
    alpha = [exactly(v) for v in solution.alpha]
    assert sum(a * s for a, s in zip(alpha, labels, strict=True)) == 0
    for axis in (0, 1):
        terms = zip(alpha, labels, points, strict=True)
        assert w[axis] == sum(a * s * x[axis] for a, s, x in terms)
    lows, highs = [], []
    for a, s, x, flag in zip(alpha, labels, points, solution.optimum.support, strict=True):
        score = w[0] * x[0] + w[1] * x[1]
        assert a >= 0 and (C is None or a <= C) and flag == (a > 0)
        if a != C:
            assert s * (score + b) >= 1
            (lows if s > 0 else highs).append(s - score)
        if a > 0:
            assert s * (score + b) <= 1
            (highs if s > 0 else lows).append(s - score)
    assert [exactly(v) for v in solution.optimum.b_range] == [max(lows), min(highs)]
    assert b == (max(lows) + min(highs)) / 2


def clarabel_qp(A, c, equalities, inequalities):
    """Minimise ½uᵀAu + cᵀu subject to Eu = e and Gu ≤ g."""
    (E, e), (G, g) = equalities, inequalities
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    cones = [clarabel.ZeroConeT(len(e)), clarabel.NonnegativeConeT(len(g))]
    rows = sparse.csc_matrix(np.vstack([E, G]))
    solver = clarabel.DefaultSolver(sparse.csc_matrix(A), c, rows, np.append(e, g), cones, settings)
    return np.array(solver.solve().x)


def box(n, C):
    if C is None:
        return -np.eye(n), np.zeros(n)
    return np.vstack([-np.eye(n), np.eye(n)]), np.append(np.zeros(n), np.full(n, C))


def costs(problem):
    weights = np.ones(len(problem.y)) if problem.weights is None else problem.weights
    return (problem.C or np.inf) * weights


def assert_kkt_of_variant(problem, K, solution):
    assert solution.status == "optimal"
    alpha, y, C = solution.alpha, problem.y, costs(problem)
    m = y * (K @ (alpha * y) + solution.b)
    tol = 1e-7 + 1e-14 * (np.abs(K) @ alpha)
    assert (np.abs(solution.xi - np.maximum(0, 1 - m)) <= tol).all()
    assert (alpha >= 0).all() and (alpha[m > 1 + tol] == 0).all()
    if problem.loss == "squared" and problem.C:
        assert (np.abs(alpha / (2 * C) - np.maximum(0, 1 - m)) <= tol).all()
    else:
        assert (alpha <= C).all() and (alpha == C)[m < 1 - tol].all()
    assert abs(alpha @ y) <= 1e-9 * alpha.sum() if problem.bias else solution.b == 0


def clarabel_objective(problem, K):
    """The least value of the primal, in u = [b; w; ξ], on any factor of K."""
    values, vectors = np.linalg.eigh(K)
    Z = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-14 * values[-1]]
    y, (n, d) = problem.y, Z.shape
    C = costs(problem) if problem.C else np.empty(0)
    squared = problem.loss == "squared"
    A = np.diag(np.r_[0, np.ones(d), 2 * C * squared])
    c = np.r_[np.zeros(1 + d), C * (not squared)]
    margins = np.column_stack([y, y[:, None] * Z, np.eye(n, len(C))])
    signs = np.eye(len(C) * (not squared), len(c), 1 + d)  # a square keeps ξ ≥ 0 by itself
    G = -np.vstack([margins, signs])
    held = np.eye(int(not problem.bias), len(c))
    u = clarabel_qp(
        A, c, (held, np.zeros(len(held))), (G, np.r_[-np.ones(n), np.zeros(len(signs))])
    )
    return u @ A @ u / 2 + c @ u


@mpmath.workprec(2000)
def assert_polynomial_is_exact(problem, solution):
    """Solves the answer's roles again in 2,000 bits. They must be optimal there, with the same α.

    Where α is not unique, that has no one solution, and the objectives alone are compared.
    """
    assert solution.status == "optimal"
    kernel, best, y = problem.kernel, solution.optimum, problem.y.astype(int).tolist()
    X, C = mpmath.matrix(problem.X.tolist()), mpmath.mpf(problem.C or "inf")
    K = X * X.T
    if not kernel.is_linear:
        K = K.apply(lambda dot: (kernel.gamma * dot + kernel.coef0) ** kernel.degree)
    free = np.flatnonzero(best.support & ~best.bounded).tolist()
    beta = mpmath.matrix([C * s if full else 0 for s, full in zip(y, best.bounded, strict=True)])
    b = mpmath.mpf(best.b)
    if free and not best.alpha_unique:
        assert best.duality_gap <= 1e-7 * best.primal_objective
        return
    if free:
        held = K * beta
        A = mpmath.matrix([[K[i, j] for j in free] + [1] for i in free] + [[1] * len(free) + [0]])
        *found, b = mpmath.lu_solve(A, [y[i] - held[i] for i in free] + [-sum(beta)])
        for row, value in zip(free, found, strict=True):
            beta[row] = value
    f = K * beta
    for n, sign in enumerate(y):
        alpha, m = beta[n] * sign, sign * (f[n] + b)
        assert 0 <= alpha <= C and abs(best.alpha[n] - alpha) <= 1e-6 * alpha
        assert (alpha == 0 or m <= 1 + 1e-7) and (alpha == C or m >= 1 - 1e-7)
        assert abs(best.margins[n] - m) <= 1e-6 * max(1, abs(m))


def gram(problem):
    return problem.kernel.family.gram(problem.X, problem.X)


def dual_of(problem):
    """The textbook's dual of each kind: minimise ½aᵀQa − rᵀa with Ea = e and 0 ≤ a ≤ bound, as
    (signs, r, bound, e). E's rows are the signs and, for ν, ones."""
    y, n, nu, C = problem.y, len(problem.y), problem.nu, costs(problem)
    both = np.repeat([1.0, -1.0], n)
    return {
        "nu-svc": (y, np.zeros(n), np.full(n, 1 / n), [0, nu]),
        "epsilon-svr": (both, np.r_[y, -y] - problem.epsilon, np.r_[C, C], [0] * problem.bias),
        "nu-svr": (both, np.r_[y, -y], np.r_[C, C], [0, problem.C * nu * n]),
        "one-class": (np.ones(n), np.zeros(n), np.ones(n), [nu * n]),
    }[problem.type]


def assert_agrees_with_clarabel(solution):
    assert solution.status == "optimal"
    problem, best = solution.problem, solution.optimum
    signs, r, bound, e = dual_of(problem)
    unit = 1.0
    if best.alpha_star is not None:  # Clarabel's tolerances suit numbers near 1
        r, unit = r - signs * problem.y.mean() * problem.bias, np.ptp(problem.y) or 1
    copies = len(signs) // len(problem.y)
    Q = np.outer(signs, signs) * np.tile(gram(problem), (copies, copies))
    size = min(bound.max(), 1e3 * unit)
    E, eye = np.array([signs, signs**2])[: len(e)], np.eye(len(r))
    box = np.vstack([-eye, eye]), np.r_[0 * bound, bound / size]
    if problem.squared_loss:
        Q, box = Q + np.diag(1 / (2 * bound)), (-eye, 0 * bound)
    a = size * clarabel_qp(Q * size / unit, -r / unit, (E, np.divide(e, size)), box)
    expected, found = r @ a - a @ Q @ a / 2, [best.primal_objective, best.dual_objective]
    if problem.type == "nu-svc":  # undo the division by ρ
        found = [-((best.norm / (len(a) * (best.equivalent_C or 1))) ** 2) / 2]
    assert np.allclose(found, expected, rtol=1e-6, atol=1e-8 * max(size * unit, a.sum() * unit))


def published(solution):
    """α, each constraint's residual yf − r, and α's bound, in the reported scale."""
    problem, best = solution.problem, solution.optimum
    f, n = best.boundary(problem.X), len(problem.y)
    if best.alpha_star is not None:
        residual = np.r_[f - problem.y, problem.y - f] + best.epsilon
        return np.r_[best.alpha, best.alpha_star], residual, problem.C
    if problem.type == "one-class":
        return best.alpha, f, 1
    return best.alpha, problem.y * f - bool(best.equivalent_C), best.equivalent_C or 1 / n


def assert_kkt_of_kind(solution):
    assert solution.status == "optimal"
    problem, best = solution.problem, solution.optimum
    (alpha, residual, bound), (signs, _, old_bound, e) = published(solution), dual_of(problem)
    beta, K = (alpha * signs).reshape(-1, len(problem.y)).sum(axis=0), gram(problem)
    spread = np.ptp(problem.y) if best.alpha_star is not None else 1
    tol = 1e-7 * spread + 1e-13 * (np.abs(K).max() * alpha.sum() + abs(best.b))
    assert np.ptp(K @ beta - best.boundary(problem.X)) <= tol
    assert ((alpha >= 0) & (alpha <= bound)).all()
    assert (alpha[residual > tol] == 0).all() and (alpha[residual < -tol] == bound).all()
    xi = best.xi if best.xi_star is None else np.r_[best.xi, best.xi_star]
    assert (np.abs(xi - np.maximum(0, -residual)) <= tol).all()
    missed = np.array([alpha @ signs, alpha.sum()])[: len(e)] - np.multiply(e, bound / old_bound[0])
    if problem.type == "nu-svr" and not best.epsilon:
        missed[1] = max(missed[1], 0)
    assert np.abs(missed).max() <= 1e-9 * alpha.sum()
    if "nu" in problem.kind.parameters and best.epsilon != 0 and best.norm:
        share = problem.nu * len(problem.y)
        assert best.margin_errors - 1e-9 <= share <= best.support.sum() + 1e-9


@mpmath.workprec(2000)
def assert_roles_are_exact(solution):
    """For a polynomial kernel and a unique α: the answer's active set, solved again in 2,000 bits,
    is optimal there and has the same α."""
    problem, kernel = solution.problem, solution.problem.kernel
    (alpha, _, bound), (signs, r, true_bound, e) = published(solution), dual_of(problem)
    X = mpmath.matrix(np.tile(problem.X, (len(signs) // len(problem.y), 1)).tolist())
    K = np.array((X * X.T).tolist())
    Q = (kernel.gamma * K + kernel.coef0) ** kernel.degree * np.outer(signs, signs)
    exact = np.array([mpmath.mpf(true_bound[0]) * int(full) for full in alpha == bound])
    free, E = (alpha > 0) & (alpha < bound), np.array([signs, signs**2])[: len(e)]
    if solution.optimum.epsilon == 0:
        E, e = E[:1], e[:1]
    A = np.block([[Q[free][:, free], E[:, free].T], [E[:, free], np.zeros((len(e), len(e)))]])
    right = np.r_[(r - Q @ exact)[free], e - E @ exact]
    found = np.array(list(mpmath.lu_solve(mpmath.matrix(A.tolist()), right.tolist())))
    exact[free] = found[: free.sum()]
    spare = Q @ exact - r + found[free.sum() :] @ E
    assert (spare[alpha == 0] >= -1e-30).all() and (spare[alpha == bound] <= 1e-30).all()
    assert np.allclose(alpha / bound, exact.astype(float) / true_bound, rtol=1e-6, atol=0)
