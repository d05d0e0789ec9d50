"""Certified support vector machines in the plane. These names are the public interface."""

from .errors import InputError
from .kernels import Kernel
from .pipeline import solve
from .problem import Problem
from .solution import Solution, Status

__all__ = ["InputError", "Kernel", "Problem", "Solution", "Status", "solve"]
