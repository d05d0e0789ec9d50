"""LIBSVM's and svm-toy's text: “label 1:x₁ 2:x₂”, where a value left out is 0."""

import re

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.scene import Scene

from .cells import quoted, to_numbers
from .dataset import DataColumn, Dataset, skipped
from .limits import check_shape

_ROW = re.compile(r"\s*[^\s:,;]+\s+(qid:\d+\s+)?\d+:[^\s:]+(\s+\d+:|\s*$)")


def is_libsvm(text: list[str]) -> bool:
    rows = [row for line in text[:200] if len((row := line.partition("#")[0]).split()) > 1]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) >= max(1, len(rows))


def read_libsvm(text: list[str]) -> Dataset:
    start = next(i for i, line in enumerate(text) if _ROW.match(line.partition("#")[0]))
    data = {n: row for n, line in enumerate(text, 1) if (row := line.partition("#")[0].strip())}
    # Above the first point there may be a title or a count. A label alone is a row of zeros.
    known = {"0", "1", "+1", "-1", *(row.split()[0] for n, row in data.items() if n > start > 0)}
    titles = [n for n in range(1, start + 1) if n in data and data[n] not in known]
    for n in titles:
        del data[n]
    check_shape(len(data), sum(line.count(":") for line in data.values()) // len(data))
    labels, rows, indices, values = [], [], [], []
    for place, (number, line) in enumerate(data.items()):
        label, *pairs = line.split()
        if ":" in label:
            raise InputError(f"Line {number} does not start with a label.")
        labels.append(label)
        for pair in pairs:
            index, colon, value = pair.partition(":")
            if index == "qid":
                continue
            if not (colon and index.isdecimal() and len(index) < 10):
                raise InputError(f"Line {number} has {quoted(pair)} in place of index:value.")
            rows.append(place)
            indices.append(int(index))
            values.append(value)

    first = min(1, min(indices))  # scikit-learn counts from 0
    width = max(indices) + 1 - first
    check_shape(len(labels), width)
    places = (np.array(indices) - first) * len(labels) + rows
    if (counts := np.bincount(places)).max() > 1:
        raise InputError(f"Line {list(data)[counts.argmax() % len(labels)]} has an index twice.")
    X = np.zeros((width, len(labels)))
    X.flat[places] = to_numbers(values)
    # The label goes last, so that a feature's column number is its index.
    columns = [DataColumn(f"x{i}", x) for i, x in enumerate(X, 1)] + [DataColumn("label", labels)]
    warning = skipped(titles, "line", "a row is like “label 1:x₁ 2:x₂”")
    return Dataset(columns, list(data), warnings=(warning,) if titles else (), label=width)


def libsvm_text(scene: Scene) -> str:
    points = zip(scene.X.tolist(), scene.y.tolist(), strict=True)
    return "".join(f"{y:+.0f} 1:{x1!r} 2:{x2!r}\n" for (x1, x2), y in points)
