"""The iterates of scipy's two methods, on the whole QP as the lectures write it."""

from contextlib import suppress

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.dual import dual
from marginlab.solver.engine.optimisers import minimise
from marginlab.solver.methods import METHODS
from marginlab.solver.primal import primal
from marginlab.solver.problem import Problem

from .algorithms import Algorithm, Iterate
from .weak_duality import best_b

MAX_POINTS, MAX_FEATURES = 200, 200


class ScipyMethod(Algorithm):
    """scipy cannot be paused, so it runs to its end first, and `step` reads what it did."""

    visits_in_turn = False

    def __init__(self, problem: Problem, method: str, on_dual: bool) -> None:
        super().__init__(problem, np.arange(len(problem.y)))
        self.dual = on_dual
        if self.N > MAX_POINTS or (problem.d > MAX_FEATURES and not on_dual):
            raise InputError(
                f"The steps of {METHODS[method]} are shown for up to {MAX_POINTS} points, and in "
                f"the primal for up to {MAX_FEATURES} features. Choose another algorithm."
            )
        if on_dual:
            self.K = problem.kernel.family.gram(self.X, self.X)
            qp = dual(self.K, self.y, problem.costs, problem.squared, problem.bias)
        else:
            qp = primal(self.X, self.y, problem.costs, problem.squared)
            qp = qp if problem.bias else qp.holding(np.arange(len(qp.c)) == 0)
        self._reports: list[tuple[Floats, Floats]] = []
        with suppress(ValueError, np.linalg.LinAlgError):  # scipy met an overflow of its own
            minimise(qp, method, lambda u, alpha: self._reports.append((u.copy(), alpha.copy())))

    def step(self, now: Iterate) -> Iterate | None:
        if now.number == len(self._reports):
            return None
        (u, multipliers), number = self._reports[now.number], now.number + 1
        if not self.dual:
            u = u if self.problem.bias else np.append(0, u)
            return Iterate(number, number * self.N, multipliers, u[1 : 1 + self.problem.d], u[0])
        w = None if now.w is None else (u * self.y) @ self.X
        scores = self.K @ (u * self.y)
        # The dual has no b, so each α is shown with the b that suits it best.
        return Iterate(number, number * self.N, u, w, best_b(self.problem, scores), scores=scores)
