"""Synonyms for the command search box (Ctrl+F), so that typing “sklearn” finds “scikit-learn”.

The words for one command or view alone are declared with it, as its `keywords`.
"""

FILLERS = {"a", "an", "the", "of", "to", "my", "how", "do", "i", "data"}
"""Typed words that are ignored beside others."""

SYNONYMS = {
    "standardise": "normalise scale scaling rescale preprocess",
    "open": "import load read excel xlsx spreadsheet csv upload",
    "export": "download",
    "scikit": "sklearn",
    "figure": "image picture screenshot",
    "examples": "dataset generate toy",
    "lessons": "tutorial course lecture quiz",
    "predict": "query classify inference",
    "rbf": "gaussian radial",
    "bias": "intercept offset",
    "options": "imbalanced unbalanced balanced",
    "boundary": "hyperplane",
    "regression": "svr",
    "novelty": "anomaly outlier",
    "classes": "multiclass ovr ovo",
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
