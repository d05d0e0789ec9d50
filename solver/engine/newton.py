"""Newton's method for equations in a few unknowns u, where α = clip(k(r − Pu), 0, C):

    Au + c = Pᵀα

The two sides differ by the gradient of a convex, piecewise quadratic function, so with a line
search Newton's method converges from anywhere. Each step is a few passes over the points.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.watch import checkpoint


@dataclass
class ClippedSystem:
    P: Floats
    r: Floats
    A: Floats
    c: Floats
    k: float
    C: float

    def solve(self, u: Floats, tolerance: float, max_steps: int = 60) -> tuple[Floats, Floats]:
        """Return u and α. Stops when a step would move no α by more than `tolerance`."""
        P, A, k, C = self.P, self.A, self.k, self.C
        unclipped = k * (self.r - P @ u)
        alpha = unclipped.clip(0, C)
        for _ in range(max_steps):
            checkpoint("Newton's method is placing the margin")
            smooth = A @ u + self.c
            gradient = smooth - alpha @ P
            sloped = P.T[:, (alpha == unclipped).nonzero()[0]]
            hessian = A + k * (sloped @ sloped.T)
            # Damping gives a direction even where too few points are on their slopes.
            diagonal = hessian.diagonal()
            hessian += np.diag(np.where(diagonal > 0, 1e-12 * diagonal, 1e-6 * k) + 1e-18 * k)
            direction = -np.linalg.solve(hessian, gradient)
            shift = P @ direction
            if k * np.abs(shift).max() <= tolerance:
                return u + direction, (unclipped - k * shift).clip(0, C)
            line = (float(direction @ smooth), float(direction @ A @ direction))
            t, unclipped, alpha = self._search(unclipped, shift, line, float(direction @ gradient))
            if t == 0:
                break
            u = u + t * direction
        return u, alpha

    def _search(
        self, start: Floats, shift: Floats, line: tuple[float, float], first_slope: float
    ) -> tuple[float, Floats, Floats]:
        """Find where the slope along the step is nearly 0, by false position and halving."""
        low, high = (0.0, first_slope), (1.0, np.inf)
        t = 1.0
        for attempt in range(80 if first_slope < 0 else 0):
            unclipped = start - (t * self.k) * shift
            alpha = unclipped.clip(0, self.C)
            slope = line[0] + t * line[1] - float(alpha @ shift)
            if abs(slope) <= -0.25 * first_slope or (t == 1 and slope < 0):
                return t, unclipped, alpha
            low, high = ((t, slope), high) if slope < 0 else (low, (t, slope))
            if attempt % 2 == 0:
                t = low[0] + (high[0] - low[0]) * low[1] / (low[1] - high[1])
            else:
                t = (low[0] + high[0]) / 2 if low[0] else high[0] / 8
        return 0.0, start, start.clip(0, self.C)
