"""The files that a monkey finds in its folder."""

import numpy as np

TABLES = ["flowers.csv", "houses.csv", "pair.csv"]
"""Each has a heading, an ID in its first column, and a test file beside it."""


def write_files(folder):
    (folder / "data.txt").write_text("0 0 a\n1 2 a\n3 1 b\n4 4 b\n2 1,5 a\n")
    (folder / "broken.marginlab").write_text('{"format": ')
    (folder / "roster.csv").write_text("id,name\ns1,One\ns2,Two\n")
    rng = np.random.default_rng(0)
    for ending, count in ((".csv", 18), ("-test.csv", 6)):
        codes = np.arange(count) % 3
        a, b, c = (rng.normal(size=(count, 3)) + 2 * np.eye(3)[codes]).round(2).T
        flowers = {"length": a, "width": b, "mass": (900 + 70 * c).round()}
        houses = {"area": (90 + 20 * a).round(), "side": np.resize(["north", "south"], count)}
        for name, columns in {
            "flowers": flowers | {"species": np.take(["oak", "ash", "elm"], codes)},
            "houses": houses | {"price": (3 * a + b / 3).round(2)},
            "pair": {"u": a, "v": (40 * b).round(1), "label": np.where(codes, "no", "yes")},
        }.items():
            columns = {"id": [f"r{n}" for n in range(count)]} | columns
            rows = [columns, *zip(*columns.values(), strict=True)]
            write_rows(folder / f"{name}{ending}", rows)


def write_rows(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def rows_by_schema(path, schema):
    """The features that one of `TABLES` has in the schema's columns, read without MarginLab."""
    _, *rows = (line.split(",") for line in path.read_text().splitlines())

    def values(cell, column):
        return [float(cell == level) for level in column.levels] or [float(cell)]

    return [[x for i in schema.features for x in values(row[i], schema.columns[i])] for row in rows]
