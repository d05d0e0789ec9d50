"""The study tabs. They are listed here, without Qt, because lesson files name them too."""

from typing import NamedTuple

TOPICS = {
    "geometry": "Geometry",
    "optimising": "The optimisation",
    "kernels": "Kernels",
    "learning": "Learning",
}


class Listing(NamedTuple):
    title: str
    topic: str
    icon: str
    """The name of a Lucide icon."""
    about: str
    """A few words, for someone who has never opened it."""


TABS = {
    "duality": Listing("Primal and Dual", "optimising", "scale", "Both problems, KKT, your own α"),
    "qp": Listing("QP", "optimising", "brackets", "The matrices that a solver takes"),
    "path": Listing("C Path", "optimising", "chart-line", "Every α, as C changes"),
    "solver": Listing("Solver", "optimising", "footprints", "The optimiser, step by step"),
    "shattering": Listing("Shattering", "learning", "split", "Fat lines fit fewer labellings"),
    "features": Listing("Feature Space", "kernels", "spline", "Where the boundary is straight"),
    "gram": Listing("Gram Matrix", "kernels", "grid-3x3", "K for each pair of points"),
    "generalisation": Listing("Generalisation", "learning", "target", "Errors on unseen points"),
    "homework": Listing("Homework", "optimising", "notebook-pen", "The working, a check, practice"),
    "lift": Listing("Lift and 3-D", "kernels", "box", "The points rise; a plane cuts them"),
    "weights": Listing("Weight Space", "geometry", "circle-dot", "Each point is a constraint on w"),
    "along_w": Listing("What w Is", "geometry", "move-up-right", "A sum of arrows, and a ruler"),
    "loss": Listing("Loss", "geometry", "trending-down", "Hinge, squared, 0/1 and logistic"),
    "tuning": Listing("Choosing C and γ", "learning", "sliders-horizontal", "Cross-validation"),
    "trials": Listing("Trials", "learning", "dices", "Do fat lines generalise better?"),
}
"""Each name is a module in gui/tabs/ with a class `Page`. The first nine get Alt+1 to Alt+9."""
