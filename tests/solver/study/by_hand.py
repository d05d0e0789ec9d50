"""The training algorithms written out plainly, as a judge. Given fractions, they are exact."""

from itertools import count


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def primal_steps(name, X, y, C, rate, order=None, bias=True):
    """Yields the points used (from 0), w and b."""
    N, w, b = len(y), [0] * len(X[0]), 0
    order, visits = order or range(N), 0
    for t in count(1):
        n = order[visits % N]
        if name == "perceptron":
            turn = [order[(visits + k) % N] for k in range(N)]
            wrong = [k for k in turn if y[k] * (dot(w, X[k]) + b) <= 0]
            if not wrong:
                return
            n, visits = wrong[0], visits + turn.index(wrong[0])
        visits, rows = visits + 1, [n]
        if name == "subgradient":
            rows = [k for k in range(N) if y[k] * (dot(w, X[k]) + b) < 1]
        used = [k for k in rows if y[k] * (dot(w, X[k]) + b) < 1]
        yx = [sum(y[k] * X[k][j] for k in used) for j in range(len(w))]
        ys, both = sum(y[k] for k in used) * bias, list(zip(w, yx, strict=True))
        if name == "perceptron":
            w, b = [v + rate * s for v, s in both], b + rate * ys
        elif name == "subgradient":
            w, b = [v - rate * (v - C * s) for v, s in both], b + rate * C * ys
        elif name == "sgd":
            w, b = [v - rate * (v / N - C * s) for v, s in both], b + rate * C * ys
        else:
            eta = 1 / (1 / (C * N) * t)
            w, b = [v * (t - 1) / t + eta * s if v else eta * s for v, s in both], b + eta * ys
        yield rows, w, b


def smo_step(K, y, C, alpha, b, i, j):
    """α and b after Platt's update of this pair."""
    Ei, Ej = (dot([a * s for a, s in zip(alpha, y, strict=True)], K[n]) + b - y[n] for n in (i, j))
    if y[i] == y[j]:
        L, H = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        L, H = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    new = list(alpha)
    new[j] = min(H, max(L, alpha[j] + y[j] * (Ei - Ej) / (K[i][i] + K[j][j] - 2 * K[i][j])))
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    di, dj = y[i] * (new[i] - alpha[i]), y[j] * (new[j] - alpha[j])
    b1, b2 = b - Ei - di * K[i][i] - dj * K[i][j], b - Ej - di * K[i][j] - dj * K[j][j]
    free = [value for n, value in ((i, b1), (j, b2)) if 1e-12 < new[n] < C - 1e-12]
    return new, free[0] if free else (b1 + b2) / 2
