"""ν-SVR, which finds ε itself. At most a fraction ν of the points lie outside the tube:

minimise ½‖w‖² + C(νNε + Σ(ξₙ + ξₙ*))  subject to the constraints of ε-SVR, and ε ≥ 0.
"""

from dataclasses import replace

from marginlab.solver.general import Candidate, GeneralProblem

from .epsilon_svr import EpsilonSVR
from .kind import Fit, ProblemInputs


class NuSVR(EpsilonSVR):
    identifier, title = "nu-svr", "ν-SVR"
    parameters = ("C", "nu", "weights")

    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        """The general problem of ε-SVR, but with ρ = −ε as a variable."""
        tube = super().reduce(problem)
        alpha_sum = tube.C * problem.nu * problem.total_weight
        return replace(tube, rho=0.0, alpha_sum=alpha_sum, max_rho=0.0)

    def interpret(self, answer: Candidate) -> Fit:
        low, high = answer.rho_range
        return replace(super().interpret(answer), rho_range=(abs(high), abs(low)))
