"""The study tabs. They are listed here, without Qt, because lesson files name them too."""

TABS = {
    "duality": "Primal and Dual",
    "qp": "QP",
    "path": "C Path",
    "solver": "Solver",
    "shattering": "Shattering",
    "features": "Feature Space",
    "gram": "Gram Matrix",
    "generalisation": "Generalisation",
}
"""Each name is a module in gui/tabs/ with a class `Page`, and comes with the tab's title."""
