"""Reads and writes LIBSVM's format: “label 1:x₁ 2:x₂”, where a value left out is 0."""

import re
from array import array
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene

from .cells import to_number, to_numbers
from .limits import check_shape
from .raw_table import RawColumn, RawTable, skip_warning

# SVMlight's query, slack group and cost factor may stand among the features.
_SVMLIGHT_KEYS = ("qid", "sid", "cost")
_KEY_PAIRS = rf"(\s+({'|'.join(_SVMLIGHT_KEYS)}):\S+)*"
_ROW = re.compile(rf"\s*[^\s:,;]+(,\d+)*{_KEY_PAIRS}\s+\d+:[^\s:]+{_KEY_PAIRS}(\s+\d+:|\s*$)")
_BATCH_SIZE = 100_000  # values turned into numbers at a time, as texts take too much room
_SYMMETRY_TOLERANCE = 1e-3  # relative; a precomputed kernel may be written with few digits


def is_libsvm(text: list[str]) -> bool:
    rows = [row for line in text[:200] if len((row := line.partition("#")[0]).split()) > 1]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) >= max(1, len(rows))


def read_libsvm(text: list[str]) -> RawTable:
    """The dense table of these lines: a column for each index, and then the label."""
    start = next(i for i, line in enumerate(text) if _ROW.match(line.partition("#")[0]))
    data = {n: row for n, line in enumerate(text, 1) if (row := line.partition("#")[0].strip())}
    # Above the first point there may be a title or a count. A label alone is a row of zeros.
    known = {"0", "1", "+1", "-1", *(row.split()[0] for n, row in data.items() if n > start > 0)}
    titles = [n for n in range(1, start + 1) if n in data and data[n] not in known]
    for n in titles:
        del data[n]
    check_shape(len(data), sum(line.count(":") for line in data.values()) // len(data))
    labels, costs, counts, indices, values, texts = [], [], [], array("i"), [], list[str]()
    for number, line in data.items():
        label, cells, cost = _read_row(number, line)
        labels.append(label)
        costs.append(cost)
        counts.append(len(cells))
        indices.extend(cells)
        texts += cells.values()
        if len(texts) > _BATCH_SIZE or len(labels) == len(data):
            values.append(to_numbers(texts))
            texts = []
    used = np.asarray(indices)
    first = min(1, int(used.min()))  # scikit-learn counts from 0
    width = int(used.max()) + 1 - first
    check_shape(len(labels), width + 1)
    X = np.zeros((width, len(labels)))
    X[used - first, np.arange(len(labels)).repeat(counts)] = np.concatenate(values)
    if first == 0 and _is_precomputed_kernel(X):
        raise InputError(
            "This is a precomputed kernel for LIBSVM: each row has its serial number and then its "
            "kernel values. MarginLab needs the points' features, and computes the kernel itself."
        )
    # The label follows the features, so that a feature's column number is its index.
    columns = [RawColumn(f"x{i}", x) for i, x in enumerate(X, 1)] + [RawColumn("label", labels)]
    warnings = [skip_warning(titles, "line", "A row is like “label 1:x₁ 2:x₂”.")] if titles else []
    if any(costs):
        columns.append(RawColumn("cost", [cost or "1" for cost in costs]))
        if (columns[-1].numbers != 1).any():
            warnings.append("The “cost:” factors are not used: every point has the same C.")
    table = RawTable(columns, list(data), "line", tuple(warnings), label_column=width)
    ignored = frozenset(range(width + 1, len(columns)))
    return replace(table, ignored_columns=ignored, libsvm_indices=range(first, first + width))


def _read_row(number: int, line: str) -> tuple[str, dict[int, str], str]:
    """The line's label, its values by their indices, and its cost factor or ""."""
    label, *pairs = line.split()
    if ":" in label:
        raise InputError(f"Line {number} does not start with a label.")
    if "," in label:
        raise InputError(
            f"Line {number} has several labels, {quoted(label)}. MarginLab takes one label for "
            "each point, so it cannot read multi-label data."
        )
    cells, extras = {}, {}
    for pair in pairs:
        index, colon, value = pair.partition(":")
        if index in _SVMLIGHT_KEYS:
            extras[index] = value
        elif not (colon and index.isdecimal() and len(index) < 10):
            raise InputError(f"Line {number} has {quoted(pair)} in place of index:value.")
        elif (i := int(index)) in cells:
            raise InputError(f"Line {number} has an index twice.")
        else:
            cells[i] = value
    return label, cells, extras.get("cost", "")


def _is_precomputed_kernel(columns: Floats) -> bool:
    """Whether the first of these n + 1 columns counts the n rows, and the rest are symmetric."""
    n = columns.shape[1]
    if len(columns) != n + 1 or not np.array_equal(columns[0], np.arange(1, n + 1)):
        return False
    return np.allclose(columns[1:], columns[1:].T, rtol=_SYMMETRY_TOLERANCE)


def with_zero_columns(table: RawTable, indices: range) -> RawTable:
    """The table with a column for each of these indices too. Those that it lacked are 0."""
    own = table.libsvm_indices
    whole = range(min(own.start, indices.start), max(own.stop, indices.stop))
    check_shape(table.n_rows, len(whole) + 1)
    zeros = np.zeros(table.n_rows)
    cells = (table.columns[i - own.start].cells if i in own else zeros for i in whole)
    columns = [RawColumn(f"x{place}", each) for place, each in enumerate(cells, 1)]
    columns += table.columns[len(own) :]
    added = len(whole) - len(own)
    ignored = frozenset(i + added for i in table.ignored_columns)
    table = replace(table, columns=columns, libsvm_indices=whole, ignored_columns=ignored)
    return replace(table, label_column=(table.label_column or 0) + added)


def libsvm_labels(scene: Scene) -> list[str]:
    """What is written for each class, or "" for one that takes no part.

    LIBSVM's classes are whole numbers. Other names become ±1, or are numbered from 1.
    """
    names, pair = scene.data.classes, scene.class_pair
    if len(scene.class_pairs) > 1:
        labels = [str(number) for number in range(1, len(names) + 1)]
    else:
        labels = ["-1" if pair.negative in (None, code) else "" for code in range(len(names))]
        labels[pair.positive] = "+1"
    numbers = {code: to_number(names[code]) for code, label in enumerate(labels) if label}
    whole = {number for number in numbers.values() if number.is_integer()}
    if len(whole) == len(numbers) == len(set(labels) - {""}) and whole != {-1, 1}:
        return [f"{numbers[code]:.0f}" if label else "" for code, label in enumerate(labels)]
    return labels


def libsvm_text(scene: Scene, use: Use = Use.TRAINING) -> str:
    """A line for each of the training rows, or each of the test rows."""
    data, labels, lines = scene.data, libsvm_labels(scene), []
    rows = [row for row in data.rows_for(use).tolist() if labels[data.labels[row]]]
    X = data.X[rows]
    # A reader learns the number of features from the last, so that one is written even as 0.
    written = (X != 0) | (len(X.T) <= 2)
    written[:, -1] = True
    starts = [labels[code] for code in data.labels[rows].tolist()]
    if data.targets is not None:
        starts = list(map(repr, data.targets[rows].tolist()))
    for start, x, wanted in zip(starts, X, written, strict=True):
        pairs = zip((wanted.nonzero()[0] + 1).tolist(), x[wanted].tolist(), strict=True)
        lines.append(" ".join([start, *(f"{i}:{value!r}" for i, value in pairs)]) + "\n")
    return "".join(lines)
