"""What `tune` prints."""

import json
import math
from argparse import Namespace
from typing import Any

from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.grid import SCALE, Grid, scale_gamma
from marginlab.solver.learning.tuning import Search, Tally, Validation
from marginlab.solver.scene.scene import Scene

from .layout import tabulated

_TITLES = {"C": "C", "gamma": "γ", "degree": "degree"}


def search_for(scene: Scene, args: Namespace) -> Search:
    grid = Grid(args.tried_C or (), args.tried_gamma or (), args.tried_degree or ())
    counted = isinstance(args.folds, int)
    how = (
        Validation("folds", args.folds, args.repeats, seed=args.seed)
        if counted
        else Validation(args.folds)
    )
    return Search(scene.data, scene.model, grid, how)


def tally_json(search: Search, tally: Tally) -> str:
    cells, folds = _cells(search, tally), search.folds()
    data = {
        "grid": cells,
        "best": None if tally.best is None else cells[tally.best],
        "folds": None if folds is None else (folds + 1).tolist(),
    }
    return json.dumps(data, allow_nan=False)


def tally_text(search: Search, tally: Tally) -> str:
    cells, repeated = _cells(search, tally), tally.repeats > 1
    keys = [key for key in _TITLES if key == "C" or cells[0][key] is not None]

    def values(cell: dict[str, Any]) -> list[str]:
        return ["hard" if cell[key] is None else show(cell[key]) for key in keys]

    rows = [[*(_TITLES[key] for key in keys), "errors", "rate", *["best in"] * repeated]]
    for place, (cell, rate, picks) in enumerate(zip(cells, tally.rates, tally.picks, strict=True)):
        if place in tally.failures:
            scores = [tally.failures[place].replace("_", " "), ""]
        else:
            scores = [f"{cell['errors']:,} of {cell['count']:,}", f"{rate:.2%}"]
        rows.append([*values(cell), *scores, *[f"{picks:,} of {tally.repeats:,}"] * repeated])
    if tally.best is None:
        return f"{tabulated(rows, 0)}\n\nNo setting has an optimum in every fold."
    pairs = zip(keys, values(cells[tally.best]), strict=True)
    best = ", ".join(f"{_TITLES[key]} = {value}" for key, value in pairs)
    ties = f" {len(tally.tied):,} settings tie, and this is the smallest." * (len(tally.tied) > 1)
    return f"{tabulated(rows, 0)}\n\nFewest errors: {best}.{ties}"


def _cells(search: Search, tally: Tally) -> list[dict[str, Any]]:
    scale = scale_gamma(search.data, search.model)
    return [
        {
            "C": None if math.isinf(setting.C) else setting.C,
            "gamma": scale if setting.gamma == SCALE else setting.gamma,
            "degree": setting.degree,
            "errors": None if place in tally.failures else int(tally.errors[place]),
            "count": None if place in tally.failures else int(tally.counts[place]),
        }
        for place, setting in enumerate(tally.settings)
    ]
