"""The items (*parts*) of the plot and of the solution that a teacher can hide and later reveal,
such as the margins or α. Saved files and lessons refer to them by these names.

A value is hidden as a quantity, not in one place: every view asks `Display.shows` before it
writes one, and writes `HIDDEN_NUMBER` in its place.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

HIDDEN_NUMBER = "?"


class Part(StrEnum):
    # What the plot draws of the answer
    BOUNDARY = "boundary"
    MARGINS = "margins"
    """The lines f = ±1, and the region between them."""
    SHADING = "shading"
    RINGS = "rings"
    SLACK = "slack"
    """The segments; their numbers are `XI`."""
    CROSSES = "crosses"
    """On the misclassified points."""

    # The answer's values
    STATUS = "status"
    """Whether there is an optimum, and the proof if there is none."""
    W = "w"
    B = "b"
    WIDTH = "width"
    """The margin 1/‖w‖, the width 2/‖w‖, and ‖w‖."""
    OBJECTIVE = "objective"
    SUPPORT = "support"
    """Which points are support vectors, and how many."""
    ERRORS = "errors"
    """Which points are misclassified, and how many."""
    F = "f"
    """f(x) and y·f(x), and a point's distance from the boundary."""
    ALPHA = "alpha"
    XI = "xi"
    ROLE = "role"
    PREDICTION = "prediction"
    """The prediction for a new point, or for the place under the mouse."""
    KEY_NUMBERS = "key_numbers"
    """Every number that an overlay or a saved boundary writes on the plot or in the legend."""

    # The rest
    COORDINATES = "coordinates"
    """The table's columns of features."""
    Y = "y"
    """The table's column of labels."""
    POINT_NUMBERS = "point_numbers"
    GRID = "grid"
    LEGEND = "legend"
    SAVED_BOUNDARIES = "pins"
    INK = "ink"
    """The pen's strokes and the text labels."""


PICTURE_PARTS = (Part.BOUNDARY, Part.MARGINS, Part.SHADING, Part.RINGS, Part.SLACK, Part.CROSSES)
VALUE_PARTS = (
    *(Part.STATUS, Part.W, Part.B, Part.WIDTH, Part.OBJECTIVE, Part.SUPPORT, Part.ERRORS),
    *(Part.F, Part.ALPHA, Part.XI, Part.ROLE, Part.PREDICTION, Part.KEY_NUMBERS),
)
ANSWER_PARTS = frozenset({*PICTURE_PARTS, *VALUE_PARTS})
"""With all of these hidden, the bare points are left."""

_GIVEN_AWAY_BY: dict[str, tuple[Part, ...]] = {
    Part.SUPPORT: (Part.RINGS, Part.ALPHA, Part.ROLE),
    Part.ERRORS: (Part.CROSSES, Part.ROLE),
    Part.PREDICTION: (Part.F,),
}
"""Hiding a value also hides what would state it outright. What it can be worked out from stays."""


def part_for_class(code: int) -> str:
    """The name that hides one class's points. They still train."""
    return f"class_{code}"


@lru_cache(maxsize=32)
def all_hidden_parts(hidden: frozenset[str]) -> frozenset[str]:
    """The hidden parts, together with the parts that would give their values away."""
    return hidden.union(*(_GIVEN_AWAY_BY.get(name, ()) for name in hidden))


def hidden_after_revealing(hidden: frozenset[str], parts: Iterable[str]) -> frozenset[str]:
    """What is left hidden once these parts, and the values that they state, can be seen."""
    wanted = set(parts)
    stated = {value for value, tellers in _GIVEN_AWAY_BY.items() if wanted.intersection(tellers)}
    return hidden - wanted - stated
