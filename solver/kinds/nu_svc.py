"""ν-SVC, in which ν bounds the fraction of margin errors from above, and that of support vectors
from below:

    minimise ½‖w‖² − νρ + (1/N)Σξₙ  subject to  yₙf(xₙ) ≥ ρ − ξₙ,  ξₙ ≥ 0,  ρ ≥ 0.

As in LIBSVM, the answer is reported after dividing by ρ. It is then C-SVC's with C = 1/(Nρ).
"""

from dataclasses import replace

import numpy as np

from marginlab.solver.general import Candidate, GeneralProblem

from .c_svc import CSVC
from .kind import Fit, ProblemInputs


class NuSVC(CSVC):
    identifier, title = "nu-svc", "ν-SVC"
    parameters = ("nu", "weights")

    def largest_nu(self, problem: ProblemInputs) -> float:
        """Twice the smaller class's share: each class carries half of Σα = ν, and αₙ ≤ 1/N."""
        sizes = np.bincount(problem.y > 0, problem.weights, minlength=2)
        return 2 * float(sizes.min()) / (problem.total_weight or 1)

    def reduce(self, problem: ProblemInputs) -> GeneralProblem:
        """C-SVC's problem with C = 1/N, and with ρ as a variable. `solve` has refused an infeasible
        ν, so the limit here only removes rounding."""
        C, nu = 1 / problem.total_weight, min(problem.nu, self.largest_nu(problem))
        return replace(super().reduce(problem), C=C, rho=0.0, alpha_sum=nu)

    def interpret(self, answer: Candidate) -> Fit:
        """The answer divided by ρ, read as that of the equivalent C-SVC."""
        if not (rho := answer.rho):  # then f = 0 but for rounding, and there is no classifier
            flat = replace(answer, boundary=replace(answer.boundary.scaled(0), b=0.0))
            return replace(super().interpret(flat), rho_range=answer.rho_range)
        equivalent = replace(answer.problem, C=answer.problem.C / rho, rho=1.0, alpha_sum=None)
        room = [[answer.bias_leeway[:, 0].max(), answer.bias_leeway[:, 1].min()]]
        scaled = replace(
            answer,
            problem=equivalent,
            boundary=answer.boundary.scaled(1 / rho),
            rho=1.0,
            alpha=np.where(answer.bounded, equivalent.upper_bounds, answer.alpha / rho),
            known_norm=answer.norm / rho,
            bias_leeway=np.array(room) / rho,
        )
        vars(scaled)["f"] = answer.f / rho  # a second pass over the kernel would add nothing
        fit = super().interpret(scaled)
        return replace(fit, rho_range=answer.rho_range, equivalent_C=equivalent.C)
