"""The one-class SVM, which encloses all but a fraction ν of unlabelled points in f(x) ≥ 0:

    minimise ½‖w‖² + Σξₙ + νNb  subject to  f(xₙ) ≥ −ξₙ,  ξₙ ≥ 0.

This is LIBSVM's scaling. Books write ρ = −b, and divide the objective by νN.
"""

import numpy as np

from marginlab.solver.general import GeneralProblem
from marginlab.solver.tasks import NOVELTY

from .kind import Kind, ProblemInputs


class OneClass(Kind):
    identifier, title, task = "one-class", "One-class SVM", NOVELTY
    parameters = ("nu", "weights")
    role_names = (
        "inside the boundary",
        "on the boundary, candidate only",
        "on the boundary",
        "outlier",
    )

    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        return GeneralProblem(
            problem.X,
            problem.kernel,
            np.ones(len(problem.X)),
            C=1.0,
            weights=problem.weights,
            delta=problem.nu * problem.total_weight,
        )
