"""What each step of the built-in lessons claims, worked out afresh by the solver.

A claim maps a phrase, exactly as the step has it, to the values of the numbers in that phrase, in
order; or, for a phrase with no numbers, to whether it is true. Points count from 1, as in the text.
"""

from . import kernels, lecture_a, lecture_b, odd_cases
from .case import CLAIMS, Case

__all__ = ["CLAIMS", "Case", "kernels", "lecture_a", "lecture_b", "odd_cases"]
