"""The optimum in fractions and square roots, verified with exact arithmetic."""
