"""C-SVC, the standard soft-margin classifier:

    minimise ½‖w‖² + CΣξₙ  subject to  yₙf(xₙ) ≥ 1 − ξₙ,  ξₙ ≥ 0.

Its variants are the hard margin, a weight for each point, the squared loss, and b = 0.
"""

import math

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.tasks import CLASSIFICATION

from .kind import Fit, Kind, ProblemInputs, Role, zero_tolerance


class CSVC(Kind):
    identifier, title, task = "c-svc", "C-SVC", CLASSIFICATION
    parameters: tuple[str, ...] = ("hard", "C", "loss", "bias", "weights")

    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        """Returns C-SVC in the general form that is solved for every type of SVM."""
        return GeneralProblem(
            problem.X,
            problem.kernel,
            problem.y,
            C=problem.C or math.inf,
            weights=problem.weights,
            rho=1.0,
            squared_loss=problem.squared_loss,
            bias=problem.bias,
        )

    def interpret(self, answer: Candidate) -> Fit:
        """Returns the answer in C-SVC's terms. A margin that is 0 but for rounding is set to 0."""
        fit = super().interpret(answer)
        on_boundary = (np.abs(fit.f) <= zero_tolerance(fit.f, fit.boundary.b)) & ~fit.on_margin
        fit.margins[on_boundary] = 0
        if not answer.problem.squared_loss:
            fit.xi[on_boundary] = answer.rho
        return fit

    def margin_levels(self, fit: Fit) -> tuple[float, ...]:
        return -1.0, 1.0

    def roles(self, fit: Fit) -> NDArray[np.int8]:
        roles = super().roles(fit)
        roles[fit.margins == 0] = Role.ON_BOUNDARY
        roles[fit.margins < 0] = Role.MISCLASSIFIED
        return roles
