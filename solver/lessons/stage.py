"""How one beat's scene becomes the next: what is carried over, and the way between them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.choices import with_kernel
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line


def carried(now: Scene, before: Scene, after: Scene) -> Scene:
    """`now`, changed as `before` was to make `after`. Its other edits are kept."""
    if now.same_as(before):
        return after
    changes: dict[str, Any] = {}
    for part in ("model", "display"):
        for name in (each.name for each in fields(getattr(now, part))):
            ours, old, new = (getattr(getattr(scene, part), name) for scene in (now, before, after))
            if old != new:
                sets = isinstance(new, frozenset)
                changes[name] = ours - (old - new) | (new - old) if sets else new
    if not before.data.same_as(after.data):
        changes["data"] = after.data
    if not after.but(saved_boundaries=before.saved_boundaries).same_as(after):
        changes["saved_boundaries"] = after.saved_boundaries
    try:
        return now.but(**changes)
    except InputError:  # the two changes do not go together
        return after


def between(start: Scene, end: Scene, share: float) -> Scene:
    """`end`, with its points, its view and its other numbers only so far on from `start`'s."""
    old, new = start.model, end.model
    changes: dict[str, Any] = {"display": _mixed(start.display, end.display, share)}
    if start.data.X.shape == end.data.X.shape and not start.data.same_rows(end.data):
        changes["X"] = start.data.X + share * (end.data.X - start.data.X)
    if not (old.hard or new.hard) and old.C != new.C:
        changes["C"] = old.C * (new.C / old.C) ** share
    if old.kernel != new.kernel == replace(old.kernel, gamma=new.kernel.gamma):
        gamma = old.kernel.gamma * (new.kernel.gamma / old.kernel.gamma) ** share
        changes["kernel"] = replace(new.kernel, gamma=gamma)
    return end.but(**changes)


def _mixed(old: Any, new: Any, share: float) -> Any:
    if isinstance(old, float) and isinstance(new, float):
        return old + share * (new - old)
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return tuple(_mixed(a, b, share) for a, b in zip(old, new, strict=True))
    if is_dataclass(new) and not isinstance(new, type) and type(old) is type(new):
        names = (each.name for each in fields(new))
        return replace(new, **{n: _mixed(getattr(old, n), getattr(new, n), share) for n in names})
    return new


@dataclass(frozen=True)
class Slider:
    """A number that a beat lets the class change. It takes only round values."""

    label: str
    stops: tuple[float, ...]
    read: Callable[[Scene], float]
    write: Callable[[Scene, float], Scene]

    def nearest(self, scene: Scene) -> int:
        return int(np.abs(np.subtract(self.stops, min(self.read(scene), self.stops[-1]))).argmin())


def _decades(low: int, high: int) -> tuple[float, ...]:
    leading = (1, 1.5, 2, 2.5, 3, 4, 5, 7)
    return (*(float(f"{a}e{power}") for power in range(low, high) for a in leading), 10.0**high)


def _scale(scene: Scene) -> float:
    """The larger of |w₁| and |w₂|, so that round values of it make round weights."""
    return float(np.abs(own_line.line_of(scene).weights).max())


def _rescaled(scene: Scene, scale: float) -> Scene:
    k = scale / (_scale(scene) or 1)
    return own_line.with_line(scene, own_line.scaled(own_line.line_of(scene), k))


SLIDERS = {
    "C": Slider(
        "C", _decades(-2, 2), lambda s: math.inf if s.model.hard else s.model.C, Scene.with_C
    ),
    "gamma": Slider(
        "γ", _decades(-2, 2), lambda s: s.model.kernel.gamma, lambda s, v: with_kernel(s, gamma=v)
    ),
    "degree": Slider(
        "degree",
        tuple(range(1, 9)),
        lambda scene: scene.model.kernel.degree,
        lambda scene, degree: with_kernel(scene, degree=degree),
    ),
    "rho": Slider(
        "ρ", tuple(n / 20 for n in range(21)), lambda s: s.display.rho, lambda s, v: s.but(rho=v)
    ),
    "scale": Slider("scale", _decades(-1, 1), _scale, _rescaled),
}
