"""Moves a lesson from one slide's scene (its data, model and display settings) to the next: merges
in the student's own edits, and interpolates between the two scenes for animation."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.scene import Scene


def merge_edits(now: Scene, before: Scene, after: Scene) -> Scene:
    """A three-way merge: the student's scene `now`, with the changes from `before` to `after`."""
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
        same_points = before.data.standardized(False).same_as(after.data.standardized(False))
        if same_points and not now.data.same_as(before.data):
            changes["data"] = now.data.standardized(after.data.scaling is not None)
    if not after.but(saved_boundaries=before.saved_boundaries).same_as(after):
        changes["saved_boundaries"] = after.saved_boundaries
    try:
        return now.but(**changes)
    except InputError:  # the two changes do not go together
        return after


def interpolate(start: Scene, end: Scene, t: float) -> Scene:
    """The scene that lies the fraction `t` (0 to 1) of the way from `start` to `end`."""
    old, new = start.model, end.model
    changes: dict[str, Any] = {"display": _interpolated(start.display, end.display, t)}
    if start.data.X.shape == end.data.X.shape and not start.data.has_same_rows(end.data):
        changes["X"] = start.data.X + t * (end.data.X - start.data.X)
    if not (old.hard or new.hard) and old.C != new.C:
        changes["C"] = old.C * (new.C / old.C) ** t
    if old.kernel != new.kernel == replace(old.kernel, gamma=new.kernel.gamma):
        gamma = old.kernel.gamma * (new.kernel.gamma / old.kernel.gamma) ** t
        changes["kernel"] = replace(new.kernel, gamma=gamma)
    return end.but(**changes)


def _interpolated(old: Any, new: Any, t: float) -> Any:
    """Interpolates each float within tuples and dataclasses. Anything else jumps to `new`."""
    if isinstance(old, float) and isinstance(new, float):
        return old + t * (new - old)
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return tuple(_interpolated(a, b, t) for a, b in zip(old, new, strict=True))
    if is_dataclass(new) and not isinstance(new, type) and type(old) is type(new):
        pairs = {f.name: (getattr(old, f.name), getattr(new, f.name)) for f in fields(new)}
        return replace(new, **{name: _interpolated(a, b, t) for name, (a, b) in pairs.items()})
    return new
