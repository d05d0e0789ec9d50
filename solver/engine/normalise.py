"""Prepares a problem for the numerical methods, with explicit features or with K alone."""

from marginlab.solver.general import GeneralProblem

from .feature_space import FeatureSpace
from .gram_space import GramSpace
from .space import Space


def normalise(problem: GeneralProblem) -> Space:
    """The problem's dual as a `Space`: a `FeatureSpace`, centred and scaled, if Φ(x) can be listed,
    and otherwise a `GramSpace`, which uses only the kernel matrix K."""
    family = problem.kernel.family
    if family.uses_feature_map(problem.X.shape[1]):
        return FeatureSpace(problem, family.feature_map(problem.X))
    return GramSpace(problem)
