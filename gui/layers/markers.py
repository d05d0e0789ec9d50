"""Draws the marker of one data point. Its shape and colour show its class, a ring around it marks a
support vector, and a cross marks a misclassified point."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from marginlab.gui.drawing.canvas import NO_BRUSH, SOLID
from marginlab.gui.drawing.palette import class_colour
from marginlab.gui.look.theme import Theme, faded
from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.kinds.kind import Role
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import Optimum

Styles = NDArray[np.int16]
"""One integer for each point, which encodes its marker. It is the sum of the class's code, `RING`
times the ring's size, and any flags: `HOLLOW` (a test point), `WRONG` (crossed) and `FAINT`."""

HOLLOW, WRONG, FAINT, RING = 64, 128, 256, 512
RING_SIZES = 24
BOUNDED = RING_SIZES + 1
"""The ring size that stands for α = C. Size 0 is no ring, and sizes 1 to 24 grow with α."""

PLAIN_RING = RING * 4
"""The ring of a support vector whose α is hidden."""

_MOST_ROOMY = 60  # points; beyond this, markers are small
_MOST_LARGE_RINGS = 12  # more would bury a curved boundary, so all shrink in proportion


def _regular_polygon(corners: int, size: float, turn: float) -> list[complex]:
    return [size * 1j ** (4 * (k + turn) / corners - 1) for k in range(corners)]


_PLUS = [corner * 1j**k for k in range(4) for corner in (1.15 - 0.42j, 1.15 + 0.42j, 0.42 + 0.42j)]
_OUTLINES: tuple[list[complex], ...] = (
    _regular_polygon(4, 1.22, 0.5),
    [],  # a circle
    _regular_polygon(3, 1.35, 0),
    _regular_polygon(4, 1.25, 0),
    _regular_polygon(3, 1.35, 0.5),
    _PLUS,
    _regular_polygon(5, 1.15, 0),
    _regular_polygon(3, 1.35, 0.75),
    _regular_polygon(3, 1.35, 0.25),
    _regular_polygon(6, 1.1, 0),
)


def ring_styles(alpha: Floats, ringed: Mask, bounded: Mask) -> Styles:
    """The ring of each point. Its area shows α, unless α is at its upper bound."""
    marks = np.where(bounded, RING * BOUNDED, 0).astype(np.int16)
    free = (ringed & ~bounded).nonzero()[0]
    share = np.sqrt(alpha[free] / alpha.max())
    share *= min(1, math.sqrt(_MOST_LARGE_RINGS / max(len(free), 1)))
    # Small markers have fewer sizes: finer steps would not show, and each change is repainted.
    step = 1 if len(alpha) <= _MOST_ROOMY else 3
    marks[free] = RING * step * np.ceil(share * RING_SIZES / step).clip(1, RING_SIZES / step)
    return marks


def answer_styles(optimum: Optimum, display: Display) -> Styles:
    """The ring and the cross of each training point, unless `display` hides them."""
    marks = np.zeros(len(optimum.alpha), np.int16)
    if display.shows(Part.RINGS, Part.ALPHA):
        alpha = optimum.alpha if optimum.alpha_star is None else optimum.alpha + optimum.alpha_star
        marks += ring_styles(alpha, optimum.support, optimum.bounded)
    elif display.shows(Part.RINGS):
        marks[optimum.support] = PLAIN_RING
    if display.shows(Part.CROSSES):
        outliers = not optimum.task.has_labels
        marks[optimum.roles >= (Role.INSIDE if outliers else Role.ON_BOUNDARY).value] += WRONG
    return marks


@dataclass(frozen=True)
class Marker:
    """Draws points of this radius in pixels, each as its code in `Styles` says."""

    theme: Theme
    radius: float

    @classmethod
    def for_count(cls, theme: Theme, count: int) -> "Marker":
        """The marker for a plot of this many points. Markers shrink as they get crowded."""
        sizes = ((24, 7), (_MOST_ROOMY, 6), (400, 4.5), (4000, 3))
        return cls(theme, next((r for most, r in sizes if count <= most), 1.8) * theme.scale)

    @property
    def _is_large(self) -> bool:
        return self.radius > 5 * self.theme.scale

    @property
    def max_radius(self) -> int:
        """The farthest that any marker paints from its centre, in pixels."""
        return math.ceil(self.ring_radius(BOUNDED) + self.radius / 4 + 1)

    def ring_radius(self, ring: int) -> float:
        largest = 2.6 if self._is_large else 2.2
        return self.radius * (1.55 + (largest - 1.55) * min(ring, RING_SIZES) / RING_SIZES)

    def radius_of(self, style: int) -> float:
        """The radius of a marker of this style, with its ring or its cross."""
        ringed = self.ring_radius(style // RING) if style >= RING else self.radius
        return max(ringed, 2 * self.radius) if style & WRONG else ringed

    def draw(self, painter: QPainter, at: QPointF, style: int, covering: bool = False) -> None:
        """Draw one point. If it is `covering` one of another class it is small, so both show."""
        if ring := style // RING:
            self.draw_ring(painter, at, self.ring_radius(ring), ring == BOUNDED)
        if style & WRONG:
            self.draw_cross(painter, at, 1.7 * self.radius)
        radius, code = self.radius * (0.55 if covering else 1), style % HOLLOW
        colour, paper = class_colour(self.theme, code), self.theme.paper
        if style & FAINT:
            colour = self.theme.tint(colour, 0.35).name()
        if style & HOLLOW:
            radius *= 0.85
            painter.setPen(QPen(QColor(colour), max(self.radius / 3.2, 1)))
            painter.setBrush(faded(paper, 0.85))
        else:
            painter.setPen(QPen(faded(paper, 0.85), self.radius / 6))
            painter.setBrush(faded(colour, 1 if self._is_large else 0.9))
        # Ten colours and ten shapes. Each further ten classes pair them differently.
        if outline := _OUTLINES[(code + code // len(_OUTLINES)) % len(_OUTLINES)]:
            painter.drawPolygon([at + QPointF(z.real, z.imag) * radius for z in outline])
        else:
            painter.drawEllipse(at, radius, radius)

    def draw_ring(self, painter: QPainter, at: QPointF, radius: float, bounded: bool) -> None:
        """Draw a support vector's ring: filled if α = C, and faint if the plot is crowded."""
        ink = self.theme.ink
        if bounded:
            painter.setPen(QPen(faded(ink, 0.75 if self._is_large else 0.35), self.radius / 6))
            painter.setBrush(faded(ink, 0.15 if self._is_large else 0.06))
        else:
            painter.setPen(QPen(QColor(ink), max(self.radius / 3.2, 1.2)))
            painter.setBrush(NO_BRUSH)
        painter.drawEllipse(at, radius, radius)

    def draw_cross(self, painter: QPainter, at: QPointF, reach: float) -> None:
        colour, width = QColor(self.theme.bad), self.radius / 2.1
        painter.setPen(QPen(colour, width, SOLID, Qt.PenCapStyle.RoundCap))
        for arm in (QPointF(reach, reach), QPointF(reach, -reach)):
            painter.drawLine(QLineF(at - arm, at + arm))
