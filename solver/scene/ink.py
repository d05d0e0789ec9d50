"""Annotations (*ink*) on the plot: pen strokes, text labels, arrows and circles. They are stored in
data coordinates, so they follow the points when the user pans or zooms."""

from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError

from .class_pair import ClassPair

Place = tuple[float, float]

MAX_MARKS, MAX_STROKE_POINTS, MAX_LABEL_LENGTH = 200, 2000, 200
MAX_EXTENT = 1e100  # of any coordinate on the plot


@dataclass(frozen=True)
class Viewpoint:
    """One way to project more than two features onto the plot. Ink is shown only in the projection
    where it was drawn, because in any other it would lie beside other points."""

    axes: tuple[int, int] | None = None
    """The two features that are plotted, if the user chose them."""
    solid: bool = False
    """Whether three features are plotted in 3-D."""
    along_w_of: ClassPair | None = None
    """With several classes, the pair whose w is one axis of the plot."""


@dataclass(frozen=True)
class Stroke:
    places: tuple[Place, ...]
    viewpoint: Viewpoint | None = None
    """Without one, it is always seen."""

    def __post_init__(self) -> None:
        if not 0 < len(self.places) <= MAX_STROKE_POINTS:
            raise InputError(f"A stroke of the pen needs from 1 to {MAX_STROKE_POINTS:,} places.")
        _check_places(*self.places)


@dataclass(frozen=True)
class TextLabel:
    text: str
    """One line of plain text."""
    at: Place
    """The middle of its left edge."""
    viewpoint: Viewpoint | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", " ".join(self.text.split()))
        if not 0 < len(self.text) <= MAX_LABEL_LENGTH:
            raise InputError(f"A text label needs from 1 to {MAX_LABEL_LENGTH} characters.")
        _check_places(self.at)


@dataclass(frozen=True)
class PlotMark:
    """A named point, an arrow or a circle. Its places are lesson expressions, such as `x[3]`."""

    at: str
    label: str = ""
    """Markdown."""
    to: str = ""
    """With this, it is an arrow from `at`."""
    radius: str = ""
    """With this, it is a circle round `at`."""
    colour: str = ""

    def __post_init__(self) -> None:
        if len(self.label) > MAX_LABEL_LENGTH:
            raise InputError(f"A mark's label has up to {MAX_LABEL_LENGTH} characters.")


def _check_places(*places: Place) -> None:
    if not all(abs(x) <= MAX_EXTENT and abs(y) <= MAX_EXTENT for x, y in places):
        raise InputError(f"A place on the plot must be [x, y], each up to {MAX_EXTENT:g} in size.")
