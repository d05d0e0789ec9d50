"""How one point looks: its class's shape, and a ring if it is a support vector."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from marginlab.gui.drawing.canvas import NO_BRUSH
from marginlab.gui.look.theme import Theme, faded
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.solution import Optimum

Styles = NDArray[np.int8]
"""For each point, 2 × its ring + (1 if it is positive). Ring 0 is none."""

RING_SIZES = 24
BOUNDED = RING_SIZES + 1
_MOST_LARGE_RINGS = 12  # more would bury a curved boundary, so all shrink in proportion


def styles(y: Floats, optimum: Optimum | None) -> Styles:
    codes = (y > 0).astype(np.int8)
    if optimum:
        codes += optimum.bounded * np.int8(2 * BOUNDED)
        free = (optimum.support & ~optimum.bounded).nonzero()[0]
        share = np.sqrt(optimum.alpha[free] / optimum.alpha.max())  # area shows α
        share *= min(1, math.sqrt(_MOST_LARGE_RINGS / max(len(free), 1)))
        codes[free] += 2 * np.ceil(share * RING_SIZES).clip(1, RING_SIZES).astype(np.int8)
    return codes


@dataclass(frozen=True)
class Marker:
    theme: Theme
    radius: float

    @classmethod
    def for_count(cls, theme: Theme, count: int) -> "Marker":
        """Markers shrink as they get crowded."""
        radius = next((r for most, r in ((60, 6), (400, 4.5), (4000, 3)) if count <= most), 1.8)
        return cls(theme, radius * theme.scale)

    @property
    def reach(self) -> int:
        """No marker paints farther from its centre."""
        return math.ceil(self.ring_radius(BOUNDED) + self.radius / 4 + 1)

    @property
    def selected_radius(self) -> float:
        return self.radius + 4.5 * self.theme.scale

    def ring_radius(self, ring: int) -> float:
        largest = 3.0 if self.radius > 5 * self.theme.scale else 2.3
        return self.radius * (1.5 + (largest - 1.5) * min(ring, RING_SIZES) / RING_SIZES)

    def draw(self, painter: QPainter, at: QPointF, style: int, covering: bool = False) -> None:
        """A point that is `covering` one of the other class is drawn small, so that both show."""
        ring, positive = divmod(style, 2)
        colour = self.theme.positive if positive else self.theme.negative
        if ring:
            self.draw_ring(painter, at, self.ring_radius(ring), colour, ring == BOUNDED)
        radius = self.radius * (0.55 if covering else 1)
        painter.setPen(QPen(faded(self.theme.paper, 0.8), self.radius / 8))
        painter.setBrush(faded(colour, 0.92))
        if positive:
            painter.drawEllipse(at, radius, radius)
        else:
            half = 0.86 * radius
            painter.drawRect(QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half))

    def draw_ring(
        self, painter: QPainter, at: QPointF, radius: float, colour: str, bounded: bool
    ) -> None:
        """A free support vector's ring is bold and hollow; a bounded one's is thin and shaded."""
        if bounded:
            painter.setPen(QPen(faded(colour, 0.8), self.radius / 6))
            painter.setBrush(faded(colour, 0.16))
        else:
            painter.setPen(QPen(QColor(self.theme.ink), max(self.radius / 3, 1)))
            painter.setBrush(NO_BRUSH)
        painter.drawEllipse(at, radius, radius)
