"""What the plot shows: overlays, hidden items and axis ranges. None of it affects training."""

from dataclasses import dataclass, field

from marginlab.solver.basics.errors import InputError

from .camera import CameraPose
from .class_pair import ClassPair
from .ink import MAX_EXTENT, MAX_MARKS, PlotMark, Stroke, TextLabel
from .parts import all_hidden_parts
from .study_settings import AlgorithmSettings, StudySettings

_MAX_JITTER = 10


@dataclass(frozen=True)
class ViewRange:
    """The part of the plane that is shown."""

    left: float
    right: float
    bottom: float
    top: float
    equal_aspect: bool = True

    def check(self) -> None:
        for low, high in ((self.left, self.right), (self.bottom, self.top)):
            if not -MAX_EXTENT <= low < high <= MAX_EXTENT:
                raise InputError(
                    "“view” needs left < right and bottom < top, "
                    f"each up to {MAX_EXTENT:g} in size."
                )


@dataclass(frozen=True)
class Display:
    overlays: frozenset[str] = frozenset()
    """The names of the optional layers that are switched on."""
    hidden: frozenset[str] = frozenset()
    """The hidden items, named as in `parts.py`. Ask `shows`, because one can hide another."""
    own_line: tuple[float, float, float] | None = None
    """(w₁, w₂, b) of the user's own line."""
    own_formula: str = ""
    """The user's own f(x), or an equation, as it was typed."""
    revealed: bool = False
    """Whether the optimum is shown beside the user's own line."""
    jitter: float = 0.5
    """The robustness overlay's noise, as a fraction of the points' spread."""
    rho: float = 0.0
    """The least margin that counts, where a lesson shows every dichotomy of the points."""
    algorithm: AlgorithmSettings = field(default_factory=AlgorithmSettings)
    step: int = 1
    """How many steps the training algorithm has taken in its study view."""
    study: StudySettings = field(default_factory=StudySettings)
    view: ViewRange | None = None
    """The part of the plane that the plot shows. None fits the plot to the points."""
    axes: tuple[int, int] | None = None
    """The features on the horizontal and vertical axes. None lets the plot choose a projection."""
    solid: bool = False
    """Whether three features are seen in three dimensions, in place of `axes`."""
    shown: ClassPair | None = None
    """Where several classes make several problems, the one whose α and ξ are shown."""
    side_by_side: bool = False
    """Whether each saved boundary has a panel of its own."""
    pose: CameraPose = field(default_factory=CameraPose)
    """The camera for the 3-D pictures of feature space and of points with three features."""
    caption: bool = False
    """Whether the settings are written under the plot, and so in figures."""
    strokes: tuple[Stroke, ...] = ()
    notes: tuple[TextLabel, ...] = ()
    marks: tuple[PlotMark, ...] = ()

    def __post_init__(self) -> None:
        if self.own_line and not max(map(abs, self.own_line)) <= MAX_EXTENT:
            raise InputError(f"“own_line” must be [w1, w2, b], each up to {MAX_EXTENT:g} in size.")
        if not 0 <= self.jitter <= _MAX_JITTER:
            raise InputError(f"“jitter” must be from 0 to {_MAX_JITTER}.")
        if not 0 <= self.rho <= MAX_EXTENT:
            raise InputError(f"“rho” must be from 0 to {MAX_EXTENT:g}.")
        if self.step < 0:
            raise InputError("“step” must be 0 or more.")
        if self.view:
            self.view.check()
        if max(len(self.strokes), len(self.notes), len(self.marks)) > MAX_MARKS:
            raise InputError(f"A plot holds up to {MAX_MARKS} each of strokes, labels and marks.")

    def shows(self, *parts: str) -> bool:
        """Whether all of these can be seen."""
        return all_hidden_parts(self.hidden).isdisjoint(parts)
