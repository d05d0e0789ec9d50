"""Chooses how the engine sees a problem: through its features, or through K alone."""

from marginlab.solver.general import GeneralProblem

from .feature_space import FeatureSpace
from .gram_space import GramSpace
from .space import Space


def normalise(problem: GeneralProblem) -> Space:
    """The problem as a `Space`, centred and scaled so that its numbers are near 1."""
    family = problem.kernel.family
    if family.listed(problem.X.shape[1]):
        return FeatureSpace(problem, family.features(problem.X))
    return GramSpace(problem)
