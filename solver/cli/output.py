"""A solution as the command line prints it: for people, or as JSON."""

import json
import math
import unicodedata
from typing import Any

from marginlab.solver.basics.numbers import Fractions
from marginlab.solver.files.cells import tidy
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Role, Solution
from marginlab.solver.text import report
from marginlab.solver.text.table import Column, Table, headings

_RESULTS = ("w", "b", "margin", "primal_objective", "dual_objective", "b_range", "alpha_unique")
_LEFT_ALIGNED = (Column.SUPPORT, Column.ROLE)


def solution_text(scene: Scene, solution: Solution, fractions: Fractions = False) -> str:
    status = report.status_sentence(solution, scene.names, fractions)
    blocks = ["\n".join([status, *report.notes(solution, fractions)])]
    if solution.optimum:
        results = report.results(solution, fractions)
        width = max(_width(label) for label, _ in results)
        blocks.append("\n".join(f"{_pad(label, width, True)}  {text}" for label, text in results))
        blocks.append(report.work_sentence(solution))
        blocks.append(_table_text(Table(scene, solution.optimum), fractions))
    return "\n\n".join(filter(None, blocks))


def solution_json(scene: Scene, solution: Solution, more: dict[str, Any] | None = None) -> str:
    """Every key is there whatever the status; what was not found is null."""
    data: dict[str, Any] = {"status": solution.status.value} | dict.fromkeys(_RESULTS)
    found: dict[str, list[Any]] = {
        key: [None] * len(scene.data) for key in ("alpha", "xi", "support", "role")
    }
    if optimum := solution.optimum:
        roles = [role.text for role in Role]
        data |= {
            "w": None if optimum.w is None else (optimum.w + 0.0).tolist(),
            "b": _finite(optimum.b),
            "margin": _finite(optimum.margin),
            "primal_objective": _finite(optimum.primal_objective),
            "dual_objective": _finite(optimum.dual_objective),
            "b_range": [_finite(end) for end in optimum.b_range],
            "alpha_unique": bool(optimum.alpha_unique),
        }
        found = {
            "alpha": optimum.alpha.tolist(),
            "xi": optimum.xi.tolist(),
            "support": optimum.support.tolist(),
            "role": [roles[role] for role in optimum.roles.tolist()],
        }
    if witness := solution.witness:
        data["witness"] = {
            "rows": (witness.rows + 1).tolist(),
            "weights": witness.weights.tolist(),
            "point": None if witness.point is None else witness.point.tolist(),
        }
    columns = {"x": scene.training.X.tolist(), "y": scene.training.y.astype(int).tolist()} | found
    rows = zip(*columns.values(), strict=True)
    data["points"] = [dict(zip(columns, row, strict=True)) for row in rows]
    return json.dumps(data | (more or {}), allow_nan=False)


def _finite(value: float | None) -> float | None:
    return float(value) + 0.0 if value is not None and math.isfinite(value) else None


def _table_text(table: Table, fractions: Fractions) -> str:
    columns = []
    for column, heading in zip(Column, headings(table.names), strict=True):
        cells = [heading, *(table.text(row, column, fractions) for row in range(table.size))]
        # Names come from the user's file, and may hold what a terminal takes for commands.
        named = {cell: tidy(cell) for cell in (set(cells) if column == Column.Y else [heading])}
        cells = [named.get(cell, cell) for cell in cells]
        width = max(map(_width, cells))
        columns.append([_pad(cell, width, column in _LEFT_ALIGNED) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _pad(text: str, width: int, left: bool) -> str:
    gap = " " * (width - _width(text))
    return text + gap if left else gap + text


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two places."""
    if text.removeprefix("−").isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
