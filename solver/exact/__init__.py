"""Homework: exact answers, the working, a check of one's own answer, and worksheets.

Results are plain, picklable data.
"""
