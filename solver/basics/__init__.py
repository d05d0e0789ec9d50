"""Shared utilities: array types, errors, parsing of numbers and formulas, and cancellation."""
