"""The steps of a solve; `solver.pipeline` puts them in order."""
