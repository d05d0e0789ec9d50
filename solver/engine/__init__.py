"""The numerical methods that solve an SVM. `solver.pipeline` calls them in order."""
