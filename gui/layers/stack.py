"""Lists the plot's layers from back to front. Each draws one thing, such as the grid or the
points."""

from .boundary import BoundaryLines, Regions, SketchLines
from .box import Box
from .classes import ClassRegions
from .distance import Distance
from .forces import ForceArrows
from .grid import GridLines
from .heat_map import HeatMap, ProbabilityShading
from .hulls import ConvexHulls, HullsMeet
from .ink import Ink
from .layer import Layer
from .lesson_marks import LessonMarks
from .logistic import LogisticLine
from .new_points import NewPoints, PredictionTerms
from .noise import NoiseCircles
from .numbers import PointNumbers
from .own_formula import YourFormula
from .own_line import YourLine
from .perceptron import PerceptronLines
from .points import Highlights, Points
from .robustness import Jitter
from .saved_boundaries import SavedBoundaries
from .slack import Slack
from .support_only import SupportOnly
from .tube import LeastSquaresFit, Tube
from .without import Without

LAYERS: list[type[Layer]] = [
    HeatMap,
    ProbabilityShading,
    Regions,
    ClassRegions,
    GridLines,
    Box,
    Jitter,
    SupportOnly,
    HullsMeet,
    ConvexHulls,
    NoiseCircles,
    Slack,
    PerceptronLines,
    LogisticLine,
    SavedBoundaries,
    BoundaryLines,
    YourFormula,
    YourLine,
    SketchLines,
    PredictionTerms,
    Points,
    LeastSquaresFit,
    Tube,  # over the points, which crowd around f
    NewPoints,
    Without,
    PointNumbers,
    ForceArrows,
    Distance,
    LessonMarks,
    Ink,
    Highlights,
]
