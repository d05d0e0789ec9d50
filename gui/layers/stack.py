"""Lists the plot's layers, such as the grid and the points, from back to front."""

from .boundary import BoundaryLines, Regions, SketchLines
from .box_3d import Box3D
from .classes import ClassRegions
from .distance import DistanceAndW
from .forces import ForceArrows
from .grid import GridLines
from .heat_map import HeatMap, ProbabilityShading
from .hulls import ConvexHulls, InseparabilityProof
from .ink import InkLayer
from .layer import Layer
from .lesson_marks import LessonMarks
from .logistic import LogisticLine
from .new_points import NewPoints, PredictionTerms
from .noise import NoiseCircles
from .own_boundary import YourFormula, YourLine
from .perceptron import PerceptronLines
from .point_numbers import PointNumbers
from .points import Highlights, Points
from .robustness import Robustness
from .saved_boundaries import SavedBoundaries
from .slack import SlackSegments
from .support_vectors import RetrainedBoundary, SupportOnly
from .tube import LeastSquaresFit, Tube

LAYERS: list[type[Layer]] = [
    HeatMap,
    ProbabilityShading,
    Regions,
    ClassRegions,
    GridLines,
    Box3D,
    Robustness,
    SupportOnly,
    InseparabilityProof,
    ConvexHulls,
    NoiseCircles,
    SlackSegments,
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
    RetrainedBoundary,
    PointNumbers,
    ForceArrows,
    DistanceAndW,
    LessonMarks,
    InkLayer,
    Highlights,
]
