"""The worked solution: each step from the points to the KKT check, as prose and formulas."""
