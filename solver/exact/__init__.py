"""Homework: exact answers, the working, a check of one's own answer, and worksheets.

Results are plain, picklable data. sympy is loaded only for square roots and typed formulas.
"""
