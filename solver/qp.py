"""A quadratic programme (QP), with operations to shift it, scale it and fix some variables."""

from dataclasses import dataclass, replace

from .basics.arrays import Floats, Mask


@dataclass(frozen=True)
class QP:
    """Minimise ½uᵀAu + cᵀu subject to Pu ≥ r (or Pu = r) and lower ≤ u ≤ upper."""

    A: Floats
    c: Floats
    P: Floats
    r: Floats
    equality: bool
    lower: Floats
    upper: Floats

    def shifted(self, origin: Floats) -> "QP":
        """The same problem in u − origin."""
        return replace(
            self,
            c=self.c + self.A @ origin,
            r=self.r - self.P @ origin,
            lower=self.lower - origin,
            upper=self.upper - origin,
        )

    def without_variables(self, held: Mask) -> "QP":
        """The problem in the other variables, while these are held at 0."""
        if (kept := ~held).all():
            return self
        return replace(
            self,
            A=self.A[kept][:, kept],
            c=self.c[kept],
            P=self.P[:, kept],
            lower=self.lower[kept],
            upper=self.upper[kept],
        )

    def lagrangian(self, multipliers: Floats, kept: slice = slice(None)) -> "QP":
        """The Lagrangian: each constraint is taken off the objective, times its multiplier. One
        that is `kept` still binds, and its true multiplier is then this one plus the new one."""
        return replace(self, c=self.c - multipliers @ self.P, P=self.P[kept], r=self.r[kept])

    def scaled(self, units: Floats, objective_unit: float, constraint_unit: float) -> "QP":
        """The same problem in u/units, with the objective and the constraints in their units."""
        return replace(
            self,
            A=self.A * (units[:, None] * (units / objective_unit)),
            c=self.c * (units / objective_unit),
            P=self.P * (units / constraint_unit),
            r=self.r / constraint_unit,
            lower=self.lower / units,
            upper=self.upper / units,
        )
