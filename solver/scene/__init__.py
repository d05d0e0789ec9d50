"""The *scene*, the document that a user edits and saves (data, SVM settings and display), with the
example data sets and the geometry that the plot needs."""
