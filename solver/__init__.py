"""Certified support vector machines. These names are the public interface."""

if __name__ == "solver":  # imported from a checkout
    from .basics.checkout import alias_package

    alias_package(__name__)
else:
    from .basics.errors import InputError
    from .kernels import Kernel
    from .pipeline import solve
    from .problem import Problem
    from .solution import Solution, Status

__all__ = ["InputError", "Kernel", "Problem", "Solution", "Status", "solve"]
