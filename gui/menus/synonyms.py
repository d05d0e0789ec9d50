"""Words that users search for, where MarginLab says something else.

The words for one command or view alone are declared with it, as its `keywords`.
"""

SYNONYMS = {
    "standardise": "normalise scale scaling rescale preprocess",
    "open": "import load read excel xlsx spreadsheet csv upload",
    "export": "download",
    "figure": "image picture screenshot",
    "examples": "dataset generate toy",
    "lessons": "tutorial course lecture quiz",
    "predict": "query classify inference",
    "rbf": "gaussian radial",
    "bias": "intercept offset",
    "weights": "imbalanced unbalanced balanced",
    "boundary": "hyperplane",
    "regression": "svr",
    "novelty": "anomaly outlier",
    "classes": "multiclass",
    "tune": "hyperparameter",
    "mark": "grade grading",
    "exact": "fraction fractions surd rational",
    "presenting": "projector slideshow fullscreen",
    "spray": "brush",
    "pen": "draw annotate",
    "theme": "colour color preferences settings mode",
    "keys": "shortcuts keyboard hotkeys",
    "manual": "documentation guide",
    "delete": "remove",
    "quit": "exit",
}
