"""The one-class SVM, which encloses all but a fraction ν of unlabelled points in f(x) ≥ 0:

    minimise ½‖w‖² + Σξₙ + νNb  subject to  f(xₙ) ≥ −ξₙ,  ξₙ ≥ 0.

This is LIBSVM's scaling. Books write ρ = −b, and divide the objective by νN.
"""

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
        """The problem in the form of `general.py`, with every y = 1, C = 1 and Σα = νN."""
        weights, delta = problem.weights, problem.nu * problem.total_weight
        return GeneralProblem(problem.X, problem.kernel, problem.y, 1.0, weights, delta=delta)
