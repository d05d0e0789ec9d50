"""Python scripts to take home, which solve the scene's problem with scipy or scikit-learn."""
