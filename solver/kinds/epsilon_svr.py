"""ε-SVR, regression in which an error of up to ε costs nothing:

    minimise ½‖w‖² + CΣ(ξₙ + ξₙ*)  subject to  tₙ − f(xₙ) ≤ ε + ξₙ,  f(xₙ) − tₙ ≤ ε + ξₙ*.

tₙ is the target. In the common form of `general.py`, each point gives two constraints (*rows*):
y = +1 for its α, and y = −1 for its α*.
"""

from dataclasses import replace

import numpy as np

from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.tasks import REGRESSION

from .kind import Fit, Kind, ProblemInputs


class EpsilonSVR(Kind):
    identifier, title, task = "epsilon-svr", "ε-SVR", REGRESSION
    parameters: tuple[str, ...] = ("C", "epsilon", "loss", "bias", "weights")
    role_names = (
        "inside the tube",
        "on the tube, candidate only",
        "on the tube",
        "outside the tube",
    )

    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        n = len(problem.X)
        points = np.tile(np.arange(n), 2)
        return GeneralProblem(
            problem.X,
            problem.kernel,
            np.repeat([1.0, -1.0], n),
            C=problem.C or 1.0,
            weights=None if problem.weights is None else problem.weights[points],
            rho=-problem.epsilon,
            targets=problem.y[points],
            point_of_row=points,
            squared_loss=problem.squared_loss,
            bias=problem.bias,
        )

    def interpret(self, answer: Candidate) -> Fit:
        rows = super().interpret(answer)
        alpha, alpha_star = rows.alpha.reshape(2, -1)
        xi, xi_star = rows.xi.reshape(2, -1)
        return replace(
            rows,
            alpha=alpha,
            alpha_star=alpha_star,
            xi=xi,
            xi_star=xi_star,
            epsilon=abs(answer.rho),
            margins=rows.margins.reshape(2, -1).min(axis=0),
            on_margin=rows.on_margin.reshape(2, -1).any(axis=0) & (xi + xi_star == 0),
            bounded=np.logical_or(*rows.bounded.reshape(2, -1)),
        )

    def margin_levels(self, fit: Fit) -> tuple[float, ...]:
        epsilon = fit.epsilon or 0.0
        return -epsilon, epsilon
