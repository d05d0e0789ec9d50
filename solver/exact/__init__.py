"""Homework: exact answers, the working, a check of one's own answer, and worksheets.

Results are plain, picklable data. sympy is loaded by the first exact computation, not by an import.
"""
