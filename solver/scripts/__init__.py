"""Exports standalone Python scripts that solve the scene's problem with scipy or scikit-learn."""
